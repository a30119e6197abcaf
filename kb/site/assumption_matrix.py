"""The table of assumptions against statements, cut to fit a page."""

from collections.abc import Sequence
from typing import NamedTuple

from kb.reasoning.assumptions import Use
from kb.reasoning.report import Report
from kb.reasoning.statements import StatementReport

MOST_ROWS, MOST_COLUMNS = 60, 24


class Matrix(NamedTuple):
    columns: Sequence[StatementReport]
    rows: dict[str, list[Use | None]]
    columns_left_out: int
    rows_left_out: int


def matrix(report: Report, statements: Sequence[StatementReport]) -> Matrix:
    columns = statements[:MOST_COLUMNS]
    rows: dict[str, list[Use | None]] = {}
    for number, statement in enumerate(columns):
        for use in report.uses(statement.address):
            rows.setdefault(use.assumption, [None] * len(columns))[number] = use
    shown = dict(list(rows.items())[:MOST_ROWS])
    return Matrix(columns, shown, len(statements) - len(columns), len(rows) - len(shown))
