"""The table of all statements, as data that a script can filter and sort without loading every row.

A column is a file with one character for each row. The rows themselves come in small shards.
"""

from collections.abc import Callable
from functools import cache, cached_property, partial
from typing import Any, get_args

from kb.model.address import kind_of, natural, record_of
from kb.model.records import Kind, Strength
from kb.model.status import MARKS, URGENT_FIRST
from kb.reasoning.report import Report
from kb.reasoning.statements import StatementReport
from kb.reasoning.worklist import Task
from kb.site.statuses import status_words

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
        self._cells = cache(self._cells_of)

    @cached_property
    def rows(self) -> list[StatementReport]:
        return sorted(self.report.statements.values(), key=lambda s: natural(s.address.casefold()))

    def options(self, column: str) -> list[str]:
        words = {word for value in set(self._cells(column)) for word in value}
        return sorted(words, key=lambda word: _rank(column, (word,)))

    def column(self, column: str) -> dict[str, Any]:
        """Its distinct values in sorting order, and which of them each row has."""
        cells = self._cells(column)
        values = sorted(set(cells), key=lambda value: _rank(column, value))
        codes = {value: chr(FIRST_CODE + number) for number, value in enumerate(values)}
        return {"values": values, "rows": "".join(map(codes.__getitem__, cells))}

    @cached_property
    def weighty(self) -> dict[str, list[Task]]:
        """By record, the tasks on which something rests."""
        found: dict[str, list[Task]] = {}
        for task in self.report.work:
            if task.weight:
                found.setdefault(record_of(task.address), []).append(task)
        return found

    def resting(self, record_id: str) -> dict[str, list[int]]:
        """The rows that each of a record's tasks counts, by the task's address."""
        counted = {task.address: self.report.counted_by(task) for task in self.weighty[record_id]}
        return {address: sorted(map(self._places.__getitem__, found)) for address, found in counted.items()}

    @cached_property
    def _places(self) -> dict[str, int]:
        return {s.address: place for place, s in enumerate(self.rows)}

    @cached_property
    def _strengths(self) -> dict[str, str | None]:
        """From the outlines, as all the records together would take 200 MB."""
        outlines = (record.outline for record in self.report.records.values())
        return {s.address: each for o in outlines for s, each in zip(o.statements, o.strengths, strict=True)}

    def _cells_of(self, column: str) -> list[Value]:
        read: dict[str, Callable[[StatementReport], Value]] = {
            "status": partial(status_words, self.report),
            "strength": lambda s: (self._strengths[s.address] or UNRATED,),
            "kind": lambda s: (s.kind,),
            "record": lambda s: (kind_of(s.record),),
            "tag": lambda s: tuple(self.report.records[s.record].outline.tags),
        }
        return list(map(read[column], self.rows))


def shard_url(number: int) -> str:
    return f"data/rows/{number}.json"


def _rank(column: str, value: Value) -> Any:
    if column in ("record", "tag"):
        return not value, [word.casefold() for word in value], value
    return [_ORDER.index(word) for word in value]
