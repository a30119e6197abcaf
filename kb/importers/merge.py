"""A three-way merge of a record with its source, field by field.

The third side is the record's `imported`: a hash of each field as the source last gave it.
"""

import re
from bisect import bisect_left
from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal, NamedTuple

from kb.model.digests import digest

Side = Literal["kb", "source"]
Hashes = dict[str, str]
"""By a field's path, such as `claims/C1/text`."""

ENTRIES = ("assumptions", "definitions", "results", "claims", "bearings", "promote_when")
"""The groups of named things that a source can give."""
_ENTRY = rf"(?:{'|'.join(ENTRIES)})/[^/]+"
_SET = re.compile(rf"tags|source|formerly|history|links/[^/]+|{_ENTRY}/(?:support[^/]*/)?(?:uses|assumes)")
"""Lists whose items come and go one by one."""
_WHOLE = re.compile(rf"{_ENTRY}(?:/support[^/]*|/checks/[^/]+)?")
"""Mappings that make no sense in part, and so are deleted whole or not at all."""


class FieldConflict(NamedTuple):
    path: str
    cause: str


def item_hash(value: Any) -> str:
    return digest(value.strip() if isinstance(value, str) else value)[:8]


def hashes(value: Any, path: str = "") -> Hashes:
    if value is None:
        return {}
    if isinstance(value, dict) and (value or not path):
        found: Hashes = {}
        for key, item in value.items():
            found |= hashes(item, _below(path, key))
        return found
    if isinstance(value, list) and _SET.fullmatch(path):
        return {path: " ".join(sorted(map(item_hash, value)))}
    return {path: item_hash(value)}


def _below(path: str, key: str) -> str:
    step = key.replace("/", "%2F")
    return f"{path}/{step}" if path else step


def _is_within(path: str, outer: str) -> bool:
    return not outer or path == outer or path.startswith(f"{outer}/")


@dataclass
class Merge:
    """In every method, None stands for a field that is absent."""

    base: Hashes
    prefer: Side | None = None
    pinned: Collection[str] = ()
    """Entries that the source has dropped but others refer to."""
    as_source: Callable[[Any], Any] = lambda value: value
    """Undoes what `kb rename` did to references, which is no edit of the user's."""
    conflicts: list[FieldConflict] = field(default_factory=list)

    def record(self, ours: dict[str, Any], theirs: dict[str, Any]) -> tuple[dict[str, Any], Hashes]:
        """The merged record and its new hashes. A conflict keeps its old ones, so it is reported again."""
        new = hashes(theirs)
        if new == self.base or not ours:
            return ours or theirs, new
        merged = self._value("", ours, theirs) or {}
        for conflict in self.conflicts:
            new = {path: old for path, old in new.items() if not _is_within(path, conflict.path)}
            new |= self._was(conflict.path)
        return merged, new

    def _was(self, outer: str) -> Hashes:
        if not outer:
            return self.base
        # A paper has thousands of fields, so they are not all looked at for each.
        below = self._paths[bisect_left(self._paths, f"{outer}/") : bisect_left(self._paths, f"{outer}0")]
        return {path: self.base[path] for path in (outer, *below) if path in self.base}

    @cached_property
    def _paths(self) -> list[str]:
        return sorted(self.base)

    def _value(self, path: str, ours: Any, theirs: Any) -> Any:
        was, given = self._was(path), hashes(theirs, path)
        if given == was:
            return ours
        if path in self.pinned:
            self.conflicts.append(FieldConflict(path, "was deleted in the source, but is referred to in kb"))
            return ours
        untouched = hashes(ours, path) in (was, given) or hashes(self.as_source(ours), path) == was
        if untouched and not any(_is_within(pin, path) for pin in self.pinned):
            return theirs
        if _SET.fullmatch(path):
            return self._set(was.get(path, "").split(), ours or [], theirs or [])
        sides = [side for side in (ours, theirs) if side is not None]
        if all(isinstance(side, dict) for side in sides) and (len(sides) == 2 or not _WHOLE.fullmatch(path)):
            return self._mapping(path, ours or {}, theirs or {})
        return self._conflict(path, ours, theirs)

    def _mapping(self, path: str, ours: dict[str, Any], theirs: dict[str, Any]) -> dict[str, Any] | None:
        merged = {
            key: self._value(_below(path, key), ours.get(key), theirs.get(key)) for key in _keys(ours, theirs)
        }
        return {key: value for key, value in merged.items() if value is not None} or None

    def _set(self, was: list[str], ours: list[Any], theirs: list[Any]) -> list[Any] | None:
        given = {item_hash(item): item for item in theirs}
        kept = {key: item for item in ours if (key := self._key(item, was)) in given or key not in was}
        return (
            list(({**kept} | {key: item for key, item in given.items() if key not in was}).values()) or None
        )

    def _key(self, item: Any, was: list[str]) -> str:
        return key if (key := item_hash(item)) in was else item_hash(self.as_source(item))

    def _conflict(self, path: str, ours: Any, theirs: Any) -> Any:
        if self.prefer:
            return ours if self.prefer == "kb" else theirs
        if theirs is None:
            cause = "was deleted in the source and changed in kb"
        elif ours is None:
            cause = "was changed in the source and deleted or rewritten in kb"
        else:
            cause = "was changed both in the source and in kb"
        self.conflicts.append(FieldConflict(path, cause))
        return ours


def _keys(ours: dict[str, Any], theirs: dict[str, Any]) -> list[str]:
    """Ours, with each new key after the one that it follows in the source."""
    keys, place = list(ours), 0
    for key in theirs:
        if key not in ours:
            keys.insert(place, key)
        place = keys.index(key) + 1
    return keys
