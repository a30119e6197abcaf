"""The dollars and the TeX in a draft: money is escaped, macros are gathered, and faults are reported."""

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from kb.importers import prose
from kb.importers.drafts import Draft
from kb.model.roles import Role
from kb.model.shapes import Filled
from kb.model.spellings import as_definitions
from kb.notation.definitions import DEFINES, Macro, read_all
from kb.notation.macros import defined_in
from kb.notation.mathml import MAX_LENGTH, LatexError
from kb.notation.scanning import mathematics
from kb.notation.spans import Span
from kb.reasoning.lint.tex import tex_findings

_NOT_TEX = re.compile(
    r"\d[\d.,]*+[kKMB]?(?:,? [a-z]{2,} [^\\=^_{}+<>]*|[^\\=^_{}]*[%&#][^\\=^_{}]*)"  # $5 in US$, $5 & 6$
    r"|[^\\^{}]*(?:\w\w|\d)[/:(–]"  # $HOME/$PATH
)
_RAW = re.compile(
    rf"^```+ *\{{=(?:la)?tex\}}\n(?P<fenced>[^`]++)^```+$|^(?P<bare>(?={DEFINES.pattern}).++(?:\n.++)*+)",
    re.MULTILINE,
)
"""Pandoc passes these to LaTeX."""


def escape_money(text: str) -> str:
    """Dollars around what reads as money or a path are only dollars."""
    # Escaping one pair can pair up two others.
    for _ in range(20):
        spans = [span for span in mathematics(text) if text[span.start] == "$" and _is_no_formula(span)]
        if not spans:
            break
        text = prose.spliced(
            text, ((s.start, s.end, re.sub(r"(?<!\\)\$", r"\\$", text[s.start : s.end])) for s in spans)
        )
    return text


def _is_no_formula(span: Span) -> bool:
    return not span.display and len(span.tex) <= MAX_LENGTH and bool(_NOT_TEX.fullmatch(span.tex))


def gather_macros(draft: Draft) -> None:
    """From the front matter and the prose. What only defines macros leaves its section."""
    known: dict[str, Macro] = {}
    sources: dict[str, str] = {}

    def define(tex: str) -> bool:
        """Whether the TeX does nothing else."""
        found = defined_in(tex, known)
        for name, macro in found.items():
            if r"\formula" in macro.body:
                return False
            if known.get(name, macro) != macro:
                message = f"{name} is defined in two ways; the last holds for the whole record"
                draft.report("warning", "tex", message, tex.strip().partition("\n")[0])
            known[name], sources[name] = macro, macro.source
        with suppress(LatexError):
            return bool(list(read_all(tex, {})))
        return False

    if (given := draft.loose.get("macros")) and all(isinstance(each, str) for each in as_definitions(given)):
        if define("\n".join(as_definitions(given))):
            del draft.loose["macros"]
    for text in filter(DEFINES.search, _strings(draft.loose)):
        define(text)
    sections = draft.data.get("sections", {})
    for holder, key in prose.passages(draft.data):
        if DEFINES.search(text := holder[key]):
            spent = [(start, end, "") for start, end, tex in _definitions(draft, text) if define(tex)]
            if holder is sections and spent:
                holder[key] = prose.spliced(text, spent).strip("\n")
                if not holder[key].strip():
                    del holder[key]
    if sources:
        draft.data["macros"] = list(sources.values())
    if not sections:
        draft.data.pop("sections", None)


def _definitions(draft: Draft, text: str) -> Iterator[tuple[int, int, str]]:
    """The stretches of TeX that may define something, in order."""
    hidden = prose.masked(text)
    found = [(span.start, span.end, span.tex) for span in mathematics(text) if DEFINES.search(span.tex)]
    for raw in _RAW.finditer(text):
        if raw["fenced"] or hidden[raw.start()] == "\\":
            found.append((*raw.span(), raw["fenced"] or raw["bare"]))
            if raw["bare"] and not defined_in(raw["bare"], {}):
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


def report_faults(draft: Draft, shared: tuple[str, ...]) -> None:
    """What `kb lint` will say of the TeX, at its line in the source. `shared` are the project's macros."""
    texts = [holder[key] for holder, key in prose.places(draft.data)]
    keys: list[Filled] = [((), Role("prose"), text) for text in texts if "$" in text or "\\" in text]
    if keys:
        keys.append(((), Role("macros"), tuple(draft.data.get("macros", ()))))
        for finding in tex_findings(draft.id, keys, shared):
            # An error leaves the source out, and is reported then.
            if finding.severity == "warning":
                draft.report("warning", finding.code, finding.message, finding.near)
