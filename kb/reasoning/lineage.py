"""Which lines of `kb.lock` are each statement's, through renames and merges."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache, cached_property, partial

from kb.model.address import join, name_of, record_of, split
from kb.model.lock import LockLine, LockLines
from kb.reasoning import fingerprints
from kb.reasoning.graph import Graph


class Lineage:
    def __init__(self, graph: Graph, lock: LockLines, now: Callable[[str], LockLine]) -> None:
        """`now` gives the line that a statement would have if it were accepted as it is."""
        self.graph, self.index, self._lock, self._now = graph, graph.index, lock, now
        self.filed = {address: each for address, each in lock.items() if address in graph.nodes}
        """By statement, as they were written."""
        self.strays: dict[str, Sequence[LockLine]] = {}
        """The lines that are no statement's: it was deleted, or its record did not load."""
        for address in sorted(lock.keys() - self.filed.keys()):
            if (present := self.index.resolve(address)) not in graph.nodes:
                self.strays[address] = lock[address]
            elif present:
                # A version 1 line gives way to one under the present address, as it always has.
                own = self.filed.get(present, ())
                is_filed = any(line.parts for line in own)
                self.filed[present] = [*own, *(x for x in lock[address] if x.version > 1 or not is_filed)]
        self._bequeath()

    def lines(self, address: str) -> list[LockLine]:
        """With every address as it is now."""
        return [line.readdressed(self.present) for line in self.filed.get(address, ())]

    def everything(self) -> dict[str, Sequence[LockLine]]:
        return self.strays | {address: self.lines(address) for address in self.filed}

    def may_be_renamed(self, old: str, new: str) -> bool:
        """With no `formerly`: one has vanished, and the other is new and has its record or its name."""
        is_kin = record_of(old) == record_of(new) or name_of(old) == name_of(new)
        return is_kin and self._has_vanished(old) and new not in self._known

    @cached_property
    def _known(self) -> set[str]:
        """The statements that plainly had their names before."""
        return set(self._lock).union(*(line.premises for lines in self._lock.values() for line in lines))

    def present(self, address: str) -> str:
        if address in self.index.groups:
            return address
        record_id, name = split(address)
        return self.index.resolve(address) or join(self.index.resolve(record_id) or record_id, name)

    def _has_vanished(self, address: str) -> bool:
        return address not in self.graph.nodes and record_of(address) not in self.index.unloaded

    def _bequeath(self) -> None:
        """A statement with no line takes that of one which it plainly used to be."""
        # Strays are found by their record or their name, and if the whole record is gone by a check too.
        lock, kin = self._lock, dict[str, list[str]]()
        for address in filter(self._has_vanished, self.strays):
            home = record_of(self.present(address))
            marks = () if home in self.index.records else (m for line in lock[address] for m in line.marks)
            for key in (home, f"/{name_of(address)}", *marks):
                kin.setdefault(key, []).append(address)
        reworded = cache(self._reworded)
        candidates = [*self.index.marked("checked"), *(self.graph.premises if kin else ())]
        for heir in dict.fromkeys(a for a in candidates if a not in self.filed and a in self.graph.nodes):
            earlier = list(self.former(heir))
            keys = [record_of(heir), *(f"/{name_of(address)}" for address in earlier)]
            keys += map(fingerprints.mark_of, self.index.entry(heir).checks if kin else ())
            earlier += [address for key in keys for address in kin.get(key, ())]
            earlier = [address for address in earlier if address in lock]
            if not earlier and not reworded(record_of(heir)):
                continue
            now = self._now(heir)
            # After renumbering, another statement stands under its old name. That one keeps the line too.
            earlier += [a for a, own in reworded(record_of(heir)).items() if _likeness(lock[a], now) > own]
            old = max(earlier, key=lambda address: _likeness(lock[address], now), default="")
            if old and _likeness(lock[old], now):
                move = partial(self._moved, record_of(old), record_of(heir))
                self.filed[heir] = [line.readdressed(move) for line in lock[old]]
                self.strays.pop(old, None)

    def _reworded(self, record_id: str) -> dict[str, int]:
        """Those of a record's statements whose text is not their line's, with what the two still share."""
        return {
            address: _likeness(self._lock[address], self._now(address))
            for address, *_ in self.index.records.outlines[record_id].statements
            if any(
                line.parts and line.parts.get("text") != self._now(address).parts.get("text")
                for line in self._lock.get(address, ())
            )
        }

    def former(self, address: str) -> Iterator[str]:
        """Its earlier addresses, which others may have taken since."""
        record_id, name = split(address)
        names = (name, *self.index.entry(address).formerly)
        for old_id in (record_id, *self.index.records.outlines[record_id].formerly):
            yield from (join(old_id, old) for old in names if "/" not in old)
        yield from (old for old in names if "/" in old)

    def _moved(self, old_id: str, new_id: str, address: str) -> str:
        is_left_behind = record_of(address) == old_id and self.present(address) not in self.index.groups
        return join(new_id, name_of(address)) if is_left_behind else address


def _likeness(lines: Sequence[LockLine], now: LockLine) -> int:
    """How much old lines share with a statement: its words and its checks, or else its premises."""

    def premises(line: LockLine) -> set[str]:
        return {*map(name_of, line.premises), *line.premises.values()}

    return sum(
        sum(line.parts.get(part, "") == now.parts.get(part) for part in ("text", "complete"))
        + len(line.marks & now.marks if line.parts else premises(line) & premises(now))
        for line in lines
    )
