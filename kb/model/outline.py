"""A record without its prose.

Reasoning about a whole project reads only outlines, which load several times faster than records.
So a cached record is rebuilt only when someone looks inside it.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import compress
from typing import Any, NamedTuple, Self

from kb.model.address import join
from kb.model.digests import text_digest
from kb.model.problems import KeyPath
from kb.model.records import SILENT, By, Record
from kb.model.roles import NAMED_GROUPS, RECORD, TARGETS
from kb.model.shapes import Filled, filled
from kb.model.traits import read_trait

References = dict[str, dict[str, Sequence[str]]]
"""Targets by key, such as `support/0/uses`, and then by the address of the entry that has the key."""
_DEFINING = ("ommand", "cmd", "\\def", "\\gdef", "\\let", "\\Declare")
"""One of these is in each command that defines a macro."""
_MARKS = ("checked", "withdrawn", "strong", "untestable", "stating")


def place(record_id: str, path: KeyPath) -> tuple[str, str]:
    """The key and the address under which a reference at this path is filed."""
    if path[0] in NAMED_GROUPS:
        return "/".join(map(str, path[2:])), join(record_id, str(path[1]))
    return "/".join(map(str, path)), record_id


class RouteOutline(NamedTuple):
    by: By
    at: str
    text: str
    inferred: bool


class StatementOutline(NamedTuple):
    address: str
    group: str
    name: str
    routes: Sequence[RouteOutline]


class Outline(NamedTuple):
    status: str
    formerly: Sequence[str]
    groups: Mapping[str, str]
    """The group of each address in the record."""
    statements: Sequence[StatementOutline]
    references: Mapping[str, References]
    """By what they may point to. The record's own names have become addresses, where no ID could be meant."""
    marks: Mapping[str, str]
    """Any of `_MARKS`, and for an assumption `conditioned` or `silent`."""
    wordings: Mapping[str, str]
    """The digest of each statement and assumption that has no formula, equation, condition or `states`."""
    tags: Sequence[str]
    strengths: Sequence[str | None]
    """Of its statements, in their order."""
    has_former_names: bool
    has_bearings: bool
    has_conditions: bool
    may_have_macros: bool
    arrivals: Sequence[Sequence[str]]
    """For each statement that came from another record: its address there, and its address now."""

    @classmethod
    def from_json(cls, data: list[Any]) -> Self:
        """The inverse of dumping it, which leaves only lists."""
        status, formerly, groups, statements, *rest = data
        make = tuple.__new__  # Twice as fast as the constructors, and a warm load is mostly this.
        statements = [
            make(StatementOutline, (address, group, name, [make(RouteOutline, route) for route in routes]))
            for address, group, name, routes in statements
        ]
        return cls(status, formerly, groups, statements, *rest)


def outline_of(record_id: str, record: Record, keys: Sequence[Filled]) -> Outline:
    # A name that is used twice is an error; until it is mended, it means its first use.
    groups = {name: group for group in reversed(NAMED_GROUPS) for name in getattr(record, group)}
    local = {name: join(record_id, name) for name in groups}
    references: dict[str, References] = {}
    for path, role, value in keys:
        if role.to:
            targets = [value] if isinstance(value, str) else value
            if role.to == "property":
                targets = [read_trait(target).property for target in targets]
            if RECORD not in TARGETS[role.to]:
                targets = [local.get(target, target) for target in targets]
            key, holder = place(record_id, path)
            references.setdefault(role.to, {}).setdefault(key, {}).setdefault(holder, targets)
    statements, strengths = [], []
    marks, texts = {}, {}
    has_former_names = any(each.formerly for each in (*record.properties.values(), *record.objects.values()))
    for name, a in record.assumptions.items():
        if groups[name] != "assumptions":
            continue
        if a.untestable or a.condition:
            kind = "silent" if a.condition == SILENT else "conditioned"
            marks[local[name]] = " ".join(compress(("untestable", kind), (a.untestable, a.condition)))
        if a.text and not a.condition:
            texts[local[name]] = a.text
    for group, name, s in record.statements():
        if groups[name] != group:
            continue
        strengths.append(s.strength)
        has_former_names |= bool(s.formerly)
        if not s.states:
            texts[local[name]] = s.text
        routes = [RouteOutline(route.by, route.at, route.text, route.inferred) for route in s.support]
        statements.append(StatementOutline(local[name], group, name, routes))
        if s.checks or s.withdrawn or s.untestable or s.states or s.strength == "strong":
            applies = (s.checks, s.withdrawn, s.strength == "strong", s.untestable, s.states)
            marks[local[name]] = " ".join(compress(_MARKS, applies))
    prose = "".join([text for _, role, text in keys if role.kind == "prose"])
    return Outline(
        status=record.status,
        formerly=record.formerly,
        groups={local[name]: group for name, group in groups.items()},
        statements=statements,
        references=references,
        marks=marks,
        wordings={address: text_digest(text) for address, text in texts.items() if not _may_refer(text)},
        tags=record.tags,
        strengths=strengths,
        has_former_names=has_former_names,
        has_bearings=bool(record.bearings),
        has_conditions=bool(record.promote_when),
        may_have_macros=bool(record.macros) or any(map(prose.__contains__, _DEFINING)),
        arrivals=[
            (old, local[name]) for _, name, s in record.statements() for old in s.formerly if "/" in old
        ],
    )


def _may_refer(text: str) -> bool:
    return "\\formula" in text or ("ref" in text and "\\" in text)


class Filed:
    """An outline, and its record on demand."""

    def __init__(self, outline: Outline, fetch: Callable[[], Record]) -> None:
        self.outline, self._fetch = outline, fetch

    @classmethod
    def of(cls, record_id: str, record: Record, keys: Sequence[Filled] = ()) -> Self:
        """`keys` saves a second walk, for a caller that has made one."""
        return cls(outline_of(record_id, record, keys or filled(record)), lambda: record)

    @cached_property
    def record(self) -> Record:
        return self._fetch()


class Shelf(Mapping[str, Record]):
    """Records by ID, with their outlines."""

    def __init__(self, filed: Mapping[str, Filed]) -> None:
        self._filed = filed
        self.outlines = {record_id: item.outline for record_id, item in filed.items()}
        self._opened: set[str] = set()
        self._held: set[str] = set()

    @classmethod
    def of(cls, records: Mapping[str, Record]) -> Self:
        return records if isinstance(records, cls) else cls({k: Filed.of(k, r) for k, r in records.items()})

    def __getitem__(self, record_id: str) -> Record:
        self._opened.add(record_id)
        return self._filed[record_id].record

    def opened(self) -> set[str]:
        """The records that have been looked into since the last call."""
        found, self._opened = self._opened, set()
        self._held |= found
        return found

    @property
    def held(self) -> int:
        return len(self._held | self._opened)

    def close(self) -> None:
        """Frees every record until it is next wanted."""
        for filed in filter(None, map(self._filed.get, self.opened() | self._held)):
            vars(filed).pop("record", None)
        self._held.clear()

    def __contains__(self, record_id: object) -> bool:
        return record_id in self._filed

    def __iter__(self) -> Iterator[str]:
        return iter(self._filed)

    def __len__(self) -> int:
        return len(self._filed)
