"""A statement, an assumption or a formula, as a notebook shows it."""

from contextlib import suppress
from re import Match
from typing import TYPE_CHECKING

from kb.model.address import natural, record_of
from kb.model.problems import KbError
from kb.notation.layout import Piece
from kb.notation.notebook import code, literal, mathematics, prose
from kb.notation.placement import neighbours, placed
from kb.notation.spans import EQREF, Span, shown_formulas
from kb.notation.tokens import LatexError
from kb.reasoning.pieces import formula_piece
from kb.terms.errors import FormulaError

if TYPE_CHECKING:
    from kb.reasoning.report import Report


def markdown(report: "Report", address: str) -> str:
    if address in report.statements:
        return _statement(report, address)
    if report.groups[address] not in ("formulas", "assumptions"):
        raise KbError(f"{address} is not a statement, an assumption or a formula; name one, as ID/name")
    return f"**{literal(address)}**\n\n{_wording(report, address, display=True)}"


def _statement(report: "Report", address: str) -> str:
    statement = report.statements[address]
    title = _prose(report, statement.statement.title, statement.record)
    parts = [f"**{literal(address)}** ({statement.kind}) {title}".strip(), _wording(report, address)]
    # Without these it would read as saying more than it does.
    parts += [
        f"*Assuming {literal(each)}:* {_wording(report, each) if each in report.groups else '(not found)'}"
        for each in sorted(statement.assumes | statement.needs, key=natural)
    ]
    statuses = " · ".join(statement.statuses)
    return "\n\n".join([*parts, f"**{statuses}**", literal(report.trust(address))])


def _wording(report: "Report", address: str, *, display: bool = False) -> str:
    is_formula = report.groups[address] == "formulas"
    words = "" if is_formula else _prose(report, report.entry(address).text, record_of(address))
    if not (source := report.formula_source(address)):
        return words
    formal = code(source)
    with suppress(LatexError):
        formal = mathematics(found.tex, display=display) if (found := _piece(report, address)) else formal
    return f"{words} ({formal})" if words and not display else f"{words}\n\n{formal}".strip()


def _piece(report: "Report", address: str) -> Piece | None:
    if report.formula_source(address):
        with suppress(FormulaError):
            return formula_piece(report, address)
    return None


def _prose(report: "Report", text: str, record_id: str) -> str:
    def number(reference: Match[str]) -> str:
        found = report.equation(reference["label"], record_id)
        tag = found[2].tag if found else "??"
        return rf"\text{{({tag})}}" if reference["style"] else rf"\text{{{tag}}}"

    def formula(name: str) -> Piece | None:
        # A macro could spell out another name, which no fingerprint would cover.
        return _piece(report, report.resolve(name, record_id) or "") if name in named else None

    def written_out(span: Span) -> str:
        tex = report.conventions(record_id).prepared(text, span).tex
        return placed(EQREF.sub(number, tex), formula, neighbours(text, span.start, span.end))

    text = text.strip()
    named = shown_formulas(text)
    return prose(text, written_out)
