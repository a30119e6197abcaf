"""Typesets what a record declares: symbols, formulas and the lines of a derivation."""

from markupsafe import Markup, escape

from kb.model.spellings import signature
from kb.notation.html import as_source, typeset
from kb.notation.tex import aligned, law_tex, term_tex
from kb.reasoning.pieces import formula_piece
from kb.reasoning.report import Report
from kb.reasoning.statements import StatementReport
from kb.terms.errors import FormulaError
from kb.terms.term import Term
from kb.terms.types import LAW, law_of, shape_of


def definition(report: Report, address: str) -> Markup:
    source = report.formula_source(address)
    try:
        return typeset(formula_piece(report, address).tex, source=source)
    except FormulaError:
        return as_source(source)


def called(report: Report, address: str, label: str) -> str:
    """A formula's label with its parameters."""
    return signature(label, getattr(report.entry(report.origin(address)), "parameters", ()))


def formulas_of(report: Report, statement: StatementReport) -> list[str]:
    """Those that its checks read, each under the first of its addresses."""
    found: dict[str, str] = {}
    for check in statement.checks:
        for address in check.reads:
            found.setdefault(report.origin(address), address)
    return list(found.values())


def letter(report: Report, name: str, record_id: str) -> Markup:
    """A symbol or a size alone, whatever its type."""
    if not name.isidentifier():
        return escape(name)
    return typeset(term_tex(Term("name", (), name), report.scope(record_id)), source=name)


def type_words(report: Report, name: str, record_id: str) -> Markup:
    scope = report.scope(record_id)
    kind = scope.symbols[name]
    if sizes := shape_of(kind):
        return Markup("{} × {} matrix").format(*(letter(report, size, record_id) for size in sizes))
    words = escape(kind.partition(LAW)[0].replace("->", "→"))
    if not (law := law_of(kind)):
        return words
    try:
        return Markup("{}, with law {}").format(words, typeset(law_tex(law, scope), source=law))
    except FormulaError:
        return Markup("{}, with law {}").format(words, as_source(law))


def sides(report: Report, source: str, record_id: str) -> tuple[Markup, Markup]:
    """A line of a derivation, cut before its relation sign."""
    try:
        left, right = aligned(source, report.scope(record_id))
    except FormulaError:
        return Markup(), as_source(source)
    # The empty group keeps the space that a sign has between two things.
    return typeset(left, source=source) if left else Markup(), typeset("{}" + right, source=source)
