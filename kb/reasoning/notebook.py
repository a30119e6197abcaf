"""A statement, an assumption or a formula, as a notebook shows it."""

from contextlib import suppress
from typing import TYPE_CHECKING

from kb.model.address import natural, record_of
from kb.model.problems import KbError
from kb.notation.notebook import code, literal, mathematics, prose
from kb.notation.tokens import LatexError
from kb.reasoning.pieces import Text, piece_if_sound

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
        if found := piece_if_sound(report, address):
            formal = mathematics(found.tex, display=display)
    return f"{words} ({formal})" if words and not display else f"{words}\n\n{formal}".strip()


def _prose(report: "Report", words: str, record_id: str) -> str:
    text = Text(report, words.strip(), record_id)
    return prose(text.source, lambda span: text.written_out(span, text.source)[0])
