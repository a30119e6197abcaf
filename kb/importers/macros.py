"""Gathers the macros of a note: from its prose, its front matter, and the files that it draws on."""

import re
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from typing import Any

from kb.importers import prose
from kb.importers.drafts import Draft
from kb.importers.vaults import Vaults
from kb.model.spellings import as_definitions
from kb.notation.definitions import DEFINES, Macro, read_all
from kb.notation.macros import COMMAND, Budget, defined_in, reached, shared_budget
from kb.notation.mathml import LatexError
from kb.notation.scanning import mathematics
from kb.store.records import MAX_BYTES

_RAW = re.compile(
    rf"^```+ *\{{=(?:la)?tex\}}\n(?P<fenced>[^`]++)^```+$|^(?P<bare>(?={DEFINES.pattern}).++(?:\n.++)*+)",
    re.MULTILINE,
)
"""Pandoc passes these to LaTeX."""
_INCLUDE = re.compile(r"""\{\{< *include +["']?(?P<file>[^\s<>"']{1,200})["']? *>\}\}""")
_AROUND_MACROS = re.compile(
    r"^ *(?::::|```).*|^ *\\[()\[\]] *$|</?(?:div|span)[^<>]*>|<!--[^>]*-->", re.MULTILINE
)
_PREAMBLE = "preamble.sty"
"""Where the plugins for Obsidian keep the macros of a vault."""


def gather(draft: Draft, vaults: Vaults) -> None:
    """What only defines macros leaves its section."""
    known = _borrowed(draft, vaults)
    own: dict[str, Macro] = {}
    replaced, budget = list[str](), shared_budget()

    def define(tex: str) -> bool:
        """Whether the TeX does nothing else."""
        if r"\formula" in tex:
            return False
        for name, macro in defined_in(tex, known, budget).items():
            if own.get(name, macro) != macro:
                replaced.append(own[name].source)
                message = f"{name} is defined in two ways; the last holds for the whole record"
                draft.report("warning", "tex", message, tex.strip().partition("\n")[0])
            known[name] = own[name] = macro
        return _only_defines(tex)

    if (given := draft.loose.get("macros")) and all(isinstance(each, str) for each in as_definitions(given)):
        if define("\n".join(as_definitions(given))):
            del draft.loose["macros"]
    for text in filter(DEFINES.search, _strings(draft.loose)):
        define(text)
    sections = draft.data.get("sections", {})
    for holder, key in prose.passages(draft.data):
        if DEFINES.search(text := holder[key]):
            spent = [(start, end, "") for start, end, tex in _definitions(draft, text, budget) if define(tex)]
            if holder is sections and spent:
                holder[key] = prose.spliced(text, spent).strip("\n")
    emptied = [heading for heading, text in sections.items() if not text.strip()]
    for heading in emptied:
        del sections[heading]
    if headings := [heading for heading in emptied if heading != "Preamble"]:
        draft.keep("macro_sections", headings)
    if not sections:
        draft.data.pop("sections", None)
    if replaced:
        draft.keep("replaced_macros", replaced)
    if known:
        draft.data["macros"] = [macro.source for macro in known.values()]


def _borrowed(draft: Draft, vaults: Vaults) -> dict[str, Macro]:
    """Those that the note uses, of its vault's preamble and of the files that it includes."""
    offered: dict[str, Macro] = {}

    def borrow(name: str) -> bool:
        with suppress(OSError, ValueError):
            macros, has_no_more = _in_file(vaults.read(vaults.find(draft, name), MAX_BYTES))
            offered.update(macros)
            return has_no_more
        return False

    def included(found: prose.Found) -> str:
        if borrow(found.part("file")):
            return ""
        message = f"'{found.part()}' is shown as written: of another file, kb takes only the macros"
        draft.report("warning", "kept-as-source", message, found.part())
        return found.part()

    if "\\" in draft.text:
        borrow(_PREAMBLE)
    for holder, key in prose.passages(draft.data) if "{{<" in draft.text else ():
        holder[key] = prose.substitute(_INCLUDE, included, holder[key]).strip("\n")
    used = reached(set(COMMAND.findall(draft.text)), offered) if offered else {}
    return {name: macro for name, macro in offered.items() if name in used and r"\formula" not in macro.body}


@lru_cache(maxsize=8)
def _in_file(content: bytes) -> tuple[dict[str, Macro], bool]:
    """Its macros, and whether it holds nothing else."""
    tex = _AROUND_MACROS.sub("", content.decode("utf-8-sig").replace("\r\n", "\n"))
    return defined_in(tex, {}), _only_defines(tex)


def _only_defines(tex: str) -> bool:
    try:
        return bool(list(read_all(tex, {})))
    except LatexError:
        return False


def _definitions(draft: Draft, text: str, budget: Budget) -> Iterator[tuple[int, int, str]]:
    """The stretches of TeX that may define something, in order."""
    hidden = prose.masked(text)
    found = [(span.start, span.end, span.tex) for span in mathematics(text) if DEFINES.search(span.tex)]
    for raw in _RAW.finditer(text):
        if raw["fenced"] or hidden[raw.start()] == "\\":
            found.append((*raw.span(), raw["fenced"] or raw["bare"]))
            if raw["bare"] and not defined_in(raw["bare"], {}, budget):
                line = raw["bare"].partition("\n")[0]
                draft.report("warning", "tex", "this definition cannot be read, and stays as text", line)
    done = 0
    for start, end, tex in sorted(found):
        if start >= done:
            yield start, (done := end), tex


def _strings(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _strings(item)
