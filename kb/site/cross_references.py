r"""Where `[[ID#name]]` and `\eqref{label}` in a record's prose lead, and what they say."""

import re
from typing import NamedTuple

from kb.model.address import join, record_of
from kb.model.digests import digest
from kb.model.outline import place
from kb.reasoning.report import Report
from kb.site.urls import url_of

NUMBERED = re.compile(r"(?P<kind>[^\W\d]+(?: [^\W\d]+)?) (?P<number>(?:[A-Z]|\d+)(?:\.\d+)*)")
"""An `at` such as "Lemma 2.1"."""
_LISTED = r"\.?\s+(?:\[\[[^\[\]]+\]\][\s,–-]*(?:(?:and|or|to)\s+)?)*$"


class Target(NamedTuple):
    url: str
    words: str
    address: str = ""
    """Empty for what has no address of its own."""
    record_id: str = ""
    """Of the record that holds a section or an equation."""


def wiki_target(report: Report, link: re.Match[str], within: str) -> Target | None:
    """For a match of `spans.WIKI`. A file's name, as in `[[tail bounds]]`, means the note made from it."""
    name, _, part = (each.strip() for each in link["target"].partition("#"))
    home = report.resolve(name or within) or report.resolve("NOTE-" + "-".join(re.findall(r"\w+", name)))
    if not home:
        return None
    address = report.resolve(join(home, part)) if part else home
    words = link["alias"] or (f"{name} › {part}" if name and part else name or part)
    if address:
        before = link.string[max(link.start() - 400, 0) : link.start()]
        return Target(
            url_of(report, address), link["alias"] or _number(report, address, before) or words, address
        )
    headings = [heading.casefold() for heading in report.entry(record_of(home)).sections]
    anchor = f"#-section-{headings.index(part.casefold()) + 1}" if part.casefold() in headings else ""
    return Target(f"{record_of(home)}/{anchor}", words, record_id=record_of(home))


def _number(report: Report, address: str, before: str) -> str:
    """ "Lemma 2.1", or "2.1" if the prose has just said "Lemma"."""
    if not (at := NUMBERED.fullmatch(getattr(report.entry(address), "at", ""))):
        return ""
    is_said = re.search(rf"\b(?:{re.escape(at['kind'][:3])}\w*|thms?){_LISTED}", before, re.IGNORECASE)
    return at["number"] if is_said else at[0]


def equation_target(report: Report, label: str, within: str) -> Target | None:
    """Its words are TeX's text."""
    if not (found := report.equation(label, within)):
        return None
    record_id, name, equation = found
    page = url_of(report, place(record_id, equation.path)[1]).partition("#")[0]
    return Target(f"{page}#{equation_anchor(record_id, name)}", equation.tag, record_id=record_id)


def equation_anchor(record_id: str, label: str) -> str:
    """A page may show the equations of several records."""
    return f"-equation-{digest(record_id, label)[:8]}"
