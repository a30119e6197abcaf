"""A `Report` that notes which records are asked about, so that a build knows what each page rests on."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any

from kb.reasoning.report import Report

EVERYTHING = "*"
"""Noted for a question about the whole project, and for any that this file does not know."""
_BY_ADDRESS = {
    "conventions", "doubts", "entry", "equation", "faulty_parts", "formula_source", "impact", "left_out",
    "marks", "mutation", "origin", "parts_to_mention", "premises", "resolve", "scope", "tone", "trust",
    "users", "uses", "why",
}  # fmt: skip
"""When an answer changes, `changes.py` names a record among its arguments or in the answer itself."""
_TABLES = {"assumptions", "counterexamples", "groups", "records", "statements"}
"""The same, by key."""
_COVERED = {"deductions", "discharging", "how_to_meet", "implications", "strongest"}
"""`changes.py` names the record whose page asks, or starts the site afresh."""


class Watching:
    """Stands in for the report. Records are noted by their IDs in lower case, whether or not they exist."""

    def __init__(self, report: Report) -> None:
        self._report = report
        self._asked: set[str] = set()
        vars(self).update({name: self._noting(getattr(report, name)) for name in _BY_ADDRESS})
        vars(self).update({name: _Table(getattr(report, name), self._asked.add) for name in _TABLES})
        vars(self).update({name: getattr(report, name) for name in _COVERED})

    def __getattr__(self, name: str) -> Any:
        self._asked.add(EVERYTHING)
        return getattr(self._report, name)

    def taken(self) -> set[str]:
        """What has been read since the last call."""
        asked = self._asked | self._report.shelf.opened()
        self._asked.clear()
        ids = {
            each.partition("/")[0].partition("#")[0].strip().lower()
            for each in asked
            if isinstance(each, str)
        }
        return {each for each in ids if "-" in each or each == EVERYTHING}

    def _noting(self, method: Callable[..., Any]) -> Callable[..., Any]:
        def noting(*arguments: str) -> Any:
            self._asked.update(arguments)
            answer = method(*arguments)
            if method.__name__ in ("resolve", "origin", "equation") and answer:
                self._asked.add(answer if isinstance(answer, str) else answer[0])
            return answer

        return noting


class _Table(Mapping[str, Any]):
    def __init__(self, table: Mapping[str, Any], note: Callable[[str], None]) -> None:
        self._table, self._note = table, note

    def __getitem__(self, key: str) -> Any:
        self._note(key)
        return self._table[key]

    def get(self, key: str, default: Any = None) -> Any:
        self._note(key)
        return self._table.get(key, default)

    def __contains__(self, key: Any) -> bool:
        self._note(key)
        return key in self._table

    def __iter__(self) -> Iterator[str]:
        self._note(EVERYTHING)
        return iter(self._table)

    def __len__(self) -> int:
        self._note(EVERYTHING)
        return len(self._table)

    def values(self) -> Any:
        self._note(EVERYTHING)
        return self._table.values()
