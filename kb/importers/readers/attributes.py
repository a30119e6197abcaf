"""Pandoc's attributes, such as `{#sec-intro .unnumbered}`. Their labels are what `@sec-intro` refers to."""

import re
from typing import NamedTuple

from kb.importers import prose
from kb.importers.drafts import Draft
from kb.notation.equations import ENVIRONMENTS
from kb.notation.scanning import mathematics

_PART = re.compile(
    r"""#(?P<label>\w[\w:.-]*+)|\.(?P<class>[A-Za-z][\w-]*+)|-"""
    r"""|(?P<key>[A-Za-z][\w-]++)=(?P<value>"[^"\n]*+"|'[^'\n]*+'|[^\s"'{}]++)"""
)
_BRACES = rf"\{{ *+(?:(?:{_PART.pattern}) *+)++\}}"
_ATTACHED = re.compile(
    rf"(?:^(?:#{{1,6}} +(?P<heading>[^\n]{{1,300}}?)|(?:Table)?: [^\n]{{1,1000}}?)"
    r" *(?=\{[^\n]{1,500}\} *$)"
    rf"|\]\([^()\n]{{1,500}}\))(?P<braces>{_BRACES})",
    re.MULTILINE,
)
"""To a heading, a caption, an image or a link."""
_BLOCK_ID = re.compile(r"(?:^| )\^[A-Za-z0-9][A-Za-z0-9-]{3,60}$", re.MULTILINE)
"""Obsidian's."""
_CELL_LABEL = re.compile(r"""^(?:#|//|%%)\| *label: *["']?((?:fig|tbl|lst)-[\w-]+)""", re.MULTILINE)
"""Quarto's, for what a cell of code gives."""
_EQUATION_LABEL = re.compile(r"\s{0,9}\{ *#(eq[-:][\w:.-]+) *\}")
_CLOSER = re.compile(rf"(?:\\end\{{(?:{'|'.join(ENVIRONMENTS)})\*?\}}\s*)?(?:\$\$|\\\])?$")


class Attributes(NamedTuple):
    label: str
    classes: list[str]
    values: dict[str, str]


def read(source: str) -> Attributes:
    """Of a div, which may also have just a word, as in `::: theorem`."""
    if not source.startswith("{"):
        word, _, title = source.replace("\t", " ").partition(" ")
        return Attributes("", [word.lower()], {"title": title.strip(" :")})
    parts = list(_PART.finditer(source[:2000]))
    return Attributes(
        next((as_name(part["label"]) for part in parts if part["label"]), ""),
        [part["class"].lower() for part in parts if part["class"]],
        {part["key"]: part["value"].strip("\"'") for part in parts if part["key"]},
    )


def as_name(label: str) -> str:
    """pandoc-crossref's `thm:a` is Quarto's `thm-a`."""
    return label.replace(":", "-").rstrip(".-")


def take(draft: Draft, body: str) -> str:
    """The body without the attributes of its headings, images and equations, which kb would show as text."""
    kept = []

    def detach(found: prose.Found) -> str:
        attributes = read(braces := found.part("braces"))
        if attributes.label:
            draft.labels.setdefault(attributes.label, found.part("heading"))
        if braces != f"{{#{attributes.label}}}":
            kept.append(braces)
        return found.part().removesuffix(braces).rstrip()

    def detach_block_id(found: prose.Found) -> str:
        draft.labels[found.part().strip()] = ""
        return ""

    body = prose.substitute(_BLOCK_ID, detach_block_id, body)
    if "{" not in body:
        return body
    draft.labels |= dict.fromkeys(_CELL_LABEL.findall(body), "")
    body = prose.substitute(_ATTACHED, detach, _with_equations_labelled(draft, body))
    if kept:
        draft.keep("attributes", kept)
    return body


def _with_equations_labelled(draft: Draft, body: str) -> str:
    changes = []
    for span in mathematics(body) if "#eq" in body else ():
        if span.display and (label := _EQUATION_LABEL.match(body, span.end)):
            closer = _CLOSER.search(body, max(span.start + 2, span.end - 40), span.end)
            assert closer
            draft.labels[name := as_name(label[1])] = ""
            changes.append((closer.start(), label.end(), rf"\label{{{name}}}{closer[0]}"))
    return prose.spliced(body, changes)
