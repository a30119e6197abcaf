"""A record's formula as TeX, alike on the site, in a notebook and in an export."""

from typing import TYPE_CHECKING

from kb.model.address import split
from kb.notation.layout import Piece
from kb.notation.tex import piece

if TYPE_CHECKING:
    from kb.reasoning.report import Report


def formula_piece(report: "Report", address: str) -> Piece:
    """Of a formula or a condition, in the letters of the record that writes it. Raises `FormulaError`."""
    record_id, name = split(report.origin(address))
    scope = report.scope(record_id)
    return piece(report.formula_source(address), scope, scope.parameters.get(name, ()))
