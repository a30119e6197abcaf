"""What the document says besides the records' own words: statuses, checks, formulas and bearings."""

from collections.abc import Iterator

from kb.exporters.latex.characters import code, escaped
from kb.exporters.latex.prose import Prose
from kb.model.address import join, record_of
from kb.model.status import tone
from kb.notation.tex import tex
from kb.reasoning.check_reports import CheckReport
from kb.reasoning.pieces import formula_piece
from kb.reasoning.records import RecordReport
from kb.reasoning.statements import StatementReport
from kb.site.declarations import called
from kb.site.wording import check_title


def note(*paragraphs: str) -> str:
    """It is printed, and never imported."""
    text = "\n\n".join(filter(None, paragraphs))
    return text and rf"\kbnote{{{text}}}"


class Notes:
    def __init__(self, prose: Prose) -> None:
        self.prose, self.report = prose, prose.report

    def statuses(self, found: StatementReport) -> str:
        words = [_badge(found.standing, tone(found.standing))]
        if found.checks or found.kind != "definition":
            verification = found.verification + ", certified" * found.certified
            words.append(_badge(verification, self.report.tone(found.address)))
        words += [_badge(mark, tone(mark)) for mark in self.report.marks(found.address)]
        return r"\quad ".join([escaped(found.address), *words])

    def of_statement(self, found: StatementReport) -> Iterator[str]:
        yield self.prose.linked(self.report.trust(found.address))
        for item in self.report.deductions.stated.get(found.address, ()):
            yield escaped(f"It states: {item}.")
        if found.statement.withdrawn:
            yield f"Withdrawn: {self.prose.line(found.statement.withdrawn, found.record)}"
        if hidden := self.report.strongest(found.needs - found.assumes):
            yield self.prose.linked(f"It also needs {', '.join(hidden)}, which it does not state.")
        yield from (self._check(check, found.record) for check in found.checks)

    def of_assumption(self, address: str) -> Iterator[str]:
        if self.report.formula_source(address):
            yield f"As a condition: {self._formula(address)}."

    def of_record(self, found: RecordReport) -> Iterator[str]:
        record = found.record
        if record.placeholder:
            yield "This only stands in for a record that an import referred to."
        for link in found.links:
            if link.relation != "source":
                yield self.prose.linked(f"{link.relation}: {link.target}.")
        for bearing in found.open_corrections:
            yield self.prose.linked(f"A correction to it is open: {bearing.address}.")
        if record.symbols:
            symbols = (
                f"{self._relation(name, found.id)}, {escaped(symbol.kind)}"
                for name, symbol in record.symbols.items()
            )
            yield rf"\textbf{{Symbols.}} {'; '.join(symbols)}."
        for name in record.formulas:
            address = join(found.id, name)
            yield f"{code(called(self.report, address, name))}: {self._formula(address)}"
        for group, noun in (("properties", "Property"), ("objects", "Object")):
            for name, subject in getattr(record, group).items():
                title = subject.title and f" ({self.prose.line(subject.title, found.id)})"
                head = rf"\textbf{{{noun} {escaped(join(found.id, name))}}}{title}."
                yield f"{head} {self.prose.noted(subject.text, found.id)}"

    def closing(self, found: RecordReport) -> Iterator[str]:
        for each in found.bearings:
            bearing = each.bearing
            place = f" ({bearing.at})" * bool(bearing.at)
            head = self.prose.linked(f"{bearing.relation.capitalize()} {each.target}{place}.")
            yield rf"\textbf{{{head}}} {self.prose.noted(bearing.text, found.id)}"
            if each.correction:
                yield escaped(
                    f"The correction of “{bearing.quote}” to “{bearing.suggest}” is {each.correction}."
                )
        for condition in found.conditions:
            state = self.prose.linked(f"{'Met' if condition.met else 'Not met'}: {condition.reason}.")
            yield rf"\textbf{{To be promoted.}} {self.prose.noted(condition.text, found.id)} {state}"

    def _check(self, found: CheckReport, record_id: str) -> str:
        check = found.check
        manner = [
            found.verdict,
            found.method,
            check.complete and "complete",
            found.without and f"without {found.without}",
        ]
        if check.holds:
            subject = self._relation(check.holds, record_id)
        else:
            subject = code(check.lean) if check.lean else escaped(check_title(check.run))
        head = self.prose.linked(f"Check ({', '.join(word for word in manner if word)}):")
        return f"{head} {subject}. {self.prose.line(check.scope, record_id)}"

    def _relation(self, source: str, record_id: str) -> str:
        return self.prose.formula(lambda: tex(source, self.report.scope(record_id)), source, record_id)

    def _formula(self, address: str) -> str:
        source = self.report.formula_source(address)
        return self.prose.formula(lambda: formula_piece(self.report, address).tex, source, record_of(address))


def _badge(words: str, colour: str) -> str:
    return rf"\textcolor{{kb{colour}}}{{\textbf{{{words}}}}}"
