"""A record arranged as a paper: what is numbered, and in which order."""

import re
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import takewhile

from markupsafe import escape

from kb.model.address import join, name_of, natural, record_of, relative
from kb.notation.spans import shown_formulas
from kb.reasoning.flow import ordered, reachable
from kb.reasoning.records import RecordReport
from kb.reasoning.report import Report
from kb.reasoning.statements import StatementReport
from kb.site.cross_references import NUMBERED
from kb.site.urls import ROOT, anchor
from kb.terms.scope import Scope

_NOTATION = re.compile(r"\b(notations?|conventions?|setting|set-?up)\b", re.IGNORECASE)
# Users' text cannot match these, since its quotes are escaped.
_TO_AN_ENTRY = re.compile(f'<a href="{ROOT}[^"]*"( data-ref="([^"]+)"[^>]*>)([^<]*)')
_TO_AN_EQUATION = re.compile(f'<a href="{ROOT}[^"#]*#(-equation-[0-9a-f]+)"')


class Reading:
    def __init__(self, report: Report, record: RecordReport) -> None:
        self.report, self.record = report, record
        order = self._in_order()
        self.definitions = list(takewhile(lambda s: s.kind == "definition", order))
        rest = order[len(self.definitions) :]
        self.false_readings = list(takewhile(lambda s: s.verification == "refuted", reversed(rest)))[::-1]
        self.statements = rest[: len(rest) - len(self.false_readings)]
        self.numbers = self._numbered(order) | {a: f"A{n}" for n, a in enumerate(self.assumptions, 1)}
        """What each statement and assumption is called, by address."""

    def sections(self, *, on_notation: bool) -> list[tuple[int, str, str]]:
        """Each with its place in the record, its heading and its text."""
        found = enumerate(self.record.record.sections.items(), 1)
        return [(n, *section) for n, section in found if bool(_NOTATION.search(section[0])) == on_notation]

    @cached_property
    def assumptions(self) -> list[str]:
        """Its own, and then those of other records that the page names."""
        report, record = self.report, self.record
        named = {
            assumption
            for s in record.statements
            for group in (
                s.assumes,
                s.needs - s.assumes,
                *(a for r in s.routes for a in (r.assumes, r.discharges)),
            )
            for assumption in report.strongest(group)
        }
        foreign = (a for a in named if record_of(a) != record.id and a in report.assumptions)
        return [join(record.id, name) for name in record.record.assumptions] + sorted(foreign, key=natural)

    @property
    def symbols(self) -> list[list[str]]:
        """Grouped by type."""
        by_type: dict[str, list[str]] = {}
        for name in filter(self._printed.symbols.__contains__, self.record.record.symbols):
            by_type.setdefault(self._printed.symbols[name], []).append(name)
        return list(by_type.values())

    @property
    def functions(self) -> dict[str, Sequence[str]]:
        """The formulas with parameters, which a relation prints by name."""
        names = (*self._printed.formulas, *self._printed.imports)
        return {name: found for name in names if (found := self._printed.parameters_of(name))}

    @cached_property
    def _printed(self) -> Scope:
        """What the formulas on the page use."""
        record = self.record.record
        texts = [record.summary, *record.sections.values(), *(a.text for a in record.assumptions.values())]
        sources = [a.condition for a in record.assumptions.values() if not a.text]
        for s in self.record.statements:
            texts += [s.statement.text, *(route.text for route in s.routes)]
            for check in (c.check for c in s.checks if c.proves or c.check.refutes):
                sources += [check.holds, *check.steps, *check.where, *check.where.values()]
        sources += (name for text in texts for name in shown_formulas(text) if name in record.formulas)
        return self.report.scope(self.record.id).reach(*filter(None, sources))

    def in_order(self, assumptions: frozenset[str]) -> list[str]:
        """By number, without those that follow from the others."""
        return sorted(self.report.strongest(assumptions), key=lambda a: natural(self.numbers.get(a) or a))

    def place(self, address: str) -> str:
        """Its anchor on this page. Another record's assumption may share a name with one of ours."""
        return (
            anchor(name_of(address)) if record_of(address) == self.record.id else f"-{self.numbers[address]}"
        )

    def localised(self, html: str) -> str:
        """Links to what is on this page stay on it, and a bare address becomes its number."""

        def to_entry(link: re.Match[str]) -> str:
            attributes, address, words = link.groups()
            if address not in self.numbers:
                return link[0]
            if words in (address, relative(address, self.record.id)):
                words = escape(self.numbers[address])
            return f'<a href="#{self.place(address)}"{attributes}{words}'

        here = set(re.findall(r' id="(-equation-[0-9a-f]+)"', html))
        html = _TO_AN_EQUATION.sub(lambda link: f'<a href="#{link[1]}"' if link[1] in here else link[0], html)
        return _TO_AN_ENTRY.sub(to_entry, html)

    def _in_order(self) -> list[StatementReport]:
        """As written, but for what must come earlier, also by way of another record."""
        report = self.report
        own = {s.address: s for s in self.record.statements}

        def beneath(address: str) -> list[str]:
            found = (*report.premises(address), *report.statements[address].parts)
            return [each for each in found if each in report.statements]

        edges = {address: beneath(address) for address in reachable(own, beneath)}
        late: set[str] = set()
        for address in ordered(edges)[0]:
            if (address in own and own[address].kind != "definition") or not late.isdisjoint(edges[address]):
                late.add(address)
        starts = sorted(own, key=lambda a: (a in late, own[a].verification == "refuted"))
        return [own[a] for a in ordered({a: edges[a] for a in starts} | edges)[0] if a in own]

    def _numbered(self, statements: Iterable[StatementReport]) -> dict[str, str]:
        """A paper keeps its own numbers, which its prose uses."""
        ours = {s.address: f"{s.kind.capitalize()} {n}" for n, s in enumerate(statements, 1)}
        theirs = {s.address: s.statement.at for s in self.record.statements}
        is_numbered = all(map(NUMBERED.fullmatch, theirs.values())) and len(set(theirs.values())) == len(
            theirs
        )
        return theirs if self.record.kind == "PAPER" and is_numbered else ours
