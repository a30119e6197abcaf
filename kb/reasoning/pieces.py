"""A record's mathematics as TeX, alike on the site, in a notebook and in an export."""

from contextlib import suppress
from functools import cached_property
from re import Match
from typing import TYPE_CHECKING

from kb.model.address import split
from kb.notation.layout import Piece
from kb.notation.placement import neighbours, placed
from kb.notation.spans import EQREF, Span, shown_formulas
from kb.notation.tex import piece
from kb.terms.errors import FormulaError

if TYPE_CHECKING:
    from kb.reasoning.report import Report


def formula_piece(report: "Report", address: str) -> Piece:
    """Of a formula or a condition, in the letters of the record that writes it. Raises `FormulaError`."""
    record_id, name = split(report.origin(address))
    scope = report.scope(record_id)
    return piece(report.formula_source(address), scope, scope.parameters.get(name, ()))


def piece_if_sound(report: "Report", address: str) -> Piece | None:
    with suppress(FormulaError):
        return formula_piece(report, address) if report.formula_source(address) else None
    return None


class Text:
    """One text of a record."""

    def __init__(self, report: "Report", source: str, record_id: str) -> None:
        self.report, self.source, self.record_id = report, source, record_id

    def written_out(self, span: Span, within: str) -> tuple[str, dict[str, str]]:
        """A span's TeX with no macro, formula or reference left, and its labels' tags.

        `within` is the text as it was scanned. Raises `LatexError`, as for a faulty formula.
        """
        tex, labels, _ = self.report.conventions(self.record_id).prepared(self.source, span)
        beside = neighbours(within, span.start, span.end)
        return placed(EQREF.sub(self._number, tex), self._piece, beside), labels

    def _number(self, reference: Match[str]) -> str:
        found = self.report.equation(reference["label"], self.record_id)
        tag = found[2].tag if found else "??"
        return rf"\text{{({tag})}}" if reference["style"] else rf"\text{{{tag}}}"

    @cached_property
    def _formulas(self) -> set[str]:
        """A macro could spell out another, which no fingerprint would cover."""
        return set(shown_formulas(self.source))

    def _piece(self, name: str) -> Piece | None:
        if name not in self._formulas:
            return None
        home = self.record_id if self.record_id in self.report.records else ""
        return piece_if_sound(self.report, self.report.resolve(name, home) or "")
