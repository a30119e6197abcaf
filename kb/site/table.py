"""The table of all statements, as data that a script can filter and sort without loading every row.

A column is a file with one character for each row. The rows themselves come in small shards.
"""

from collections.abc import Callable
from functools import cached_property
from typing import Any, get_args

from kb.model.address import kind_of
from kb.model.records import Kind, Strength
from kb.model.status import MARKS, URGENT_FIRST
from kb.reasoning.report import Report
from kb.reasoning.statements import StatementReport

SHARD = 10
FIRST_CODE = 48
"""The character that stands for a column's first value. `table.js` has both numbers too."""
UNRATED = "unrated"
_ORDER = [*MARKS, *URGENT_FIRST, "certified", *get_args(Strength), UNRATED, *reversed(get_args(Kind))]
COLUMNS = ("status", "strength", "kind", "record", "tag")
Value = tuple[str, ...]


class StatementTable:
    def __init__(self, report: Report) -> None:
        self.report = report

    @cached_property
    def rows(self) -> list[StatementReport]:
        """Claims, then results, then definitions."""
        statements = self.report.statements.values()
        return [s for group in ("claims", "results", "definitions") for s in statements if s.group == group]

    def options(self, column: str) -> list[str]:
        words = {word for value in set(self._cells(column)) for word in value}
        return sorted(words, key=lambda word: _rank(column, (word,)))

    def column(self, column: str) -> dict[str, Any]:
        """Its distinct values in sorting order, and which of them each row has."""
        cells = self._cells(column)
        values = sorted(set(cells), key=lambda value: _rank(column, value))
        codes = {value: chr(FIRST_CODE + number) for number, value in enumerate(values)}
        return {"values": values, "rows": "".join(map(codes.__getitem__, cells))}

    def _cells(self, column: str) -> list[Value]:
        read: dict[str, Callable[[StatementReport], Value]] = {
            "status": lambda s: (
                (s.verification,)
                if s.verification == "refuted"
                else (s.verification, s.standing, *["certified"] * s.certified, *self.report.marks(s.address))
            ),
            "strength": lambda s: (s.statement.strength or UNRATED,),
            "kind": lambda s: (s.kind,),
            "record": lambda s: (kind_of(s.record),),
            "tag": lambda s: tuple(self.report.records[s.record].record.tags),
        }
        return list(map(read[column], self.rows))


def _rank(column: str, value: Value) -> Any:
    if column in ("record", "tag"):
        return not value, [word.casefold() for word in value], value
    return [_ORDER.index(word) for word in value]
