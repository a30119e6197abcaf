"""A record without its prose.

Reasoning about a whole project reads only outlines, which load several times faster than records.
So a cached record is rebuilt only when someone looks inside it.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import compress
from typing import NamedTuple, Self

from kb.model.records import NAMED_GROUPS, By, Record

References = Sequence[str]
"""As written, except that the record's own names have become addresses."""
RouteOutline = tuple[By, References, References, References, References, str, str]
"""by, uses, assumes, discharges, cites, at, text"""
StatementOutline = tuple[str, str, str, References, Sequence[RouteOutline], References, References]
"""address, group, name, assumes, support, parts, sharpens"""


class Outline(NamedTuple):
    """Plain JSON."""

    status: str
    formerly: Sequence[str]
    source: References
    links: Mapping[str, References]
    assumes: References
    groups: Mapping[str, str]
    """The group of each address in the record."""
    implies: Mapping[str, References]
    """For each of its assumptions."""
    statements: Sequence[StatementOutline]
    marks: Mapping[str, str]
    """For each address that has any: whether it is `checked`, `withdrawn`, `strong` or `untestable`."""
    has_bearings: bool
    has_conditions: bool


def outline_of(record_id: str, record: Record) -> Outline:
    # A name that is used twice is an error; until it is mended, it means its first use.
    groups = {name: group for group in reversed(NAMED_GROUPS) for name in getattr(record, group)}
    local = {name: f"{record_id}/{name}" for name in groups}
    assumptions = {local[name]: a for name, a in record.assumptions.items() if groups[name] == "assumptions"}

    def qualified(references: References) -> References:
        return references and [local.get(reference, reference) for reference in references]

    statements: list[StatementOutline] = []
    marks = {address: "untestable" for address, assumption in assumptions.items() if assumption.untestable}
    for group, name, s in record.statements():
        if groups[name] != group:
            continue
        routes = [
            (r.by, qualified(r.uses), qualified(r.assumes), qualified(r.discharges), r.cites, r.at, r.text)
            for r in s.support
        ]
        statements.append((local[name], group, name, qualified(s.assumes), routes, s.parts, s.sharpens))
        if s.checks or s.withdrawn or s.untestable or s.strength == "strong":
            applies = (s.checks, s.withdrawn, s.strength == "strong", s.untestable)
            marks[local[name]] = " ".join(compress(("checked", "withdrawn", "strong", "untestable"), applies))
    return Outline(
        status=record.status,
        formerly=record.formerly,
        source=record.source,
        links=record.links,
        assumes=qualified(record.assumes),
        groups={local[name]: group for name, group in groups.items()},
        implies={address: qualified(assumption.implies) for address, assumption in assumptions.items()},
        statements=statements,
        marks=marks,
        has_bearings=bool(record.bearings),
        has_conditions=bool(record.promote_when),
    )


class Filed:
    """An outline, and its record on demand."""

    def __init__(self, outline: Outline, fetch: Callable[[], Record]) -> None:
        self.outline, self._fetch = outline, fetch

    @classmethod
    def of(cls, record_id: str, record: Record) -> Self:
        return cls(outline_of(record_id, record), lambda: record)

    @cached_property
    def record(self) -> Record:
        return self._fetch()


class Shelf(Mapping[str, Record]):
    """Records by ID, with their outlines."""

    def __init__(self, filed: Mapping[str, Filed]) -> None:
        self._filed = filed
        self.outlines = {record_id: item.outline for record_id, item in filed.items()}

    @classmethod
    def of(cls, records: Mapping[str, Record]) -> Self:
        return records if isinstance(records, cls) else cls({k: Filed.of(k, r) for k, r in records.items()})

    def __getitem__(self, record_id: str) -> Record:
        return self._filed[record_id].record

    def __contains__(self, record_id: object) -> bool:
        return record_id in self._filed

    def __iter__(self) -> Iterator[str]:
        return iter(self._filed)

    def __len__(self) -> int:
        return len(self._filed)
