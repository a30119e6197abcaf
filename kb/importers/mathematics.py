"""The dollars and the TeX in a draft: money is escaped, and faults are reported."""

import re

from kb.importers import prose
from kb.importers.drafts import Draft
from kb.model.roles import Role
from kb.model.shapes import Filled
from kb.notation.mathml import MAX_LENGTH
from kb.notation.scanning import mathematics, running_text
from kb.notation.spans import EQREF, Span
from kb.reasoning.lint.tex import tex_findings

_NOT_TEX = re.compile(
    r"\d[\d.,]*+[kKMB]?(?:,? [a-z]{2,} [^\\=^_{}+<>]*|[^\\=^_{}]*[%&#][^\\=^_{}]*)"  # $5 in US$, $5 & 6$
    r"|[^\\^{}]*(?:\w\w|\d)[/:(–]"  # $HOME/$PATH
)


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


def report_faults(draft: Draft, shared: tuple[str, ...]) -> None:
    """What `kb lint` will say of the TeX, at its line in the source. `shared` are the project's macros."""
    pieces: dict[str, None] = {}
    for holder, key in prose.places(draft.data):
        if "$" in (text := holder[key]) or "\\" in text:
            running = running_text(text)
            pieces |= dict.fromkeys(running[span.start : span.end] for span in mathematics(text))
            pieces |= dict.fromkeys(found.part() for found in prose.find(EQREF, text))
    # Each formula is a text of its own, so that a finding's path tells which it is about.
    keys: list[Filled] = [((piece,), Role("prose"), piece) for piece in pieces]
    keys.append(((), Role("macros"), tuple(draft.data.get("macros", ()))))
    for finding in tex_findings(draft.id, keys, shared) if pieces else ():
        # An error leaves the source out, and is reported then.
        if finding.severity == "warning":
            draft.report("warning", finding.code, finding.message, str(finding.path[0]))
