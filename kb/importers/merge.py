"""A three-way merge of a record with its source, field by field.

The third side is the record's `imported`: a hash of each field as the source last gave it.
"""

import re
from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from kb.model.digests import digest

Side = Literal["kb", "source"]
Hashes = dict[str, str]
"""By a field's path, such as `claims/C1/text`."""

_SET = re.compile(r"tags|source|formerly|history|links/[^/]+")
"""Lists whose items come and go one by one."""
_ROUTES = re.compile(r"claims/[^/]+/support")
_WHOLE = re.compile(r"(?:claims|promote_when)/[^/]+(?:/support)?")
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
    if isinstance(value, list) and _ROUTES.fullmatch(path):
        # A source gives one route at most.
        return hashes(value[0], path) | ({f"{path}/others": item_hash(value[1:])} if value[1:] else {})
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
    """Claims that the source has dropped but others refer to."""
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
        return {path: old for path, old in self.base.items() if _is_within(path, outer)}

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
        if isinstance(ours, list) and _ROUTES.fullmatch(path):
            return self._routes(path, ours, theirs[0] if theirs else None)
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
        kept = {key: item for item in ours if (key := item_hash(item)) in given or key not in was}
        return (
            list(({**kept} | {key: item for key, item in given.items() if key not in was}).values()) or None
        )

    def _routes(self, path: str, ours: list[Any], theirs: dict[str, Any] | None) -> list[Any] | None:
        """The imported route is known by its text, wherever it now stands among the user's."""
        texts = (self.base.get(f"{path}/text"), theirs and item_hash(theirs["text"]))
        at = next((n for n, route in enumerate(ours) if item_hash(route.get("text")) in texts), len(ours))
        route = self._value(path, ours[at] if at < len(ours) else None, theirs)
        return [*ours[:at], *filter(None, [route]), *ours[at + 1 :]] or None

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
