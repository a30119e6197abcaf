"""Which lines of `kb.lock` are each statement's, how it differs from them, and what they should become."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial

from kb.model.address import join, name_of, record_of, split
from kb.model.lock import LockLine, LockLines
from kb.reasoning import fingerprints
from kb.reasoning.check_reports import CheckReport
from kb.reasoning.graph import Graph

_PASSED = ("passed", "stale")


class Agreements:
    def __init__(self, graph: Graph, lock: LockLines) -> None:
        self.graph, self.index = graph, graph.index
        self.said = cache(partial(fingerprints.said, graph))
        self._lines = {address: each for address, each in lock.items() if address in graph.nodes}
        self.strays: dict[str, Sequence[LockLine]] = {}
        """The lines that are no statement's: it was deleted, or its record did not load."""
        for address in sorted(lock.keys() - self._lines.keys()):
            if (present := self.index.resolve(address)) not in graph.nodes:
                self.strays[address] = lock[address]
            elif present and not any(line.parts for line in self._lines.get(present, ())):
                self._lines[present] = [*self._lines.get(present, ()), *lock[address]]
        self._bequeath(lock)

    def lines(self, address: str) -> list[LockLine]:
        """With every address as it is now."""
        return [line.readdressed(self._present) for line in self._lines.get(address, ())]

    def everything(self) -> dict[str, Sequence[LockLine]]:
        return self.strays | {address: self.lines(address) for address in self._lines}

    def current(self, address: str) -> LockLine:
        """The line that `kb confirm` would write."""
        premises = {premise: said for premise in self._premises(address) if (said := self.said(premise))}
        if "checked" not in self.index.marks.get(address, ""):
            return LockLine(premises=premises)
        return self._accepted(address)._replace(premises=premises)

    def changed(self, address: str) -> tuple[str, ...] | None:
        """How it differs from what its checks were accepted for. None if they never were."""
        found = self._nearest(address)
        return found[1] if found else None

    def suspects(self) -> dict[str, tuple[str, ...]]:
        """For each statement that has any, the premises that have changed since its route was accepted."""
        found = {}
        for address in filter(self.graph.premises.__contains__, self._lines):
            heard = self.heard(address)
            if suspects := [p for p, then in heard.items() if self.said(p) not in (*then, None)]:
                found[address] = tuple(suspects)
        return found

    def heard(self, address: str) -> dict[str, list[str]]:
        """What each of its accepted premises said then."""
        then: dict[str, list[str]] = {}
        for line in self._lines.get(address, ()):
            for premise, said in line.premises.items():
                then.setdefault(self._present(premise), []).append(said)
        # One that was renamed with no `formerly` has vanished, and a new one stands in its place.
        vanished = [premise for premise in then if self._has_vanished(premise)]
        found = {
            premise: then.get(premise) or [s for old in vanished if _are_kin(old, premise) for s in then[old]]
            for premise in self._premises(address)
        }
        return {premise: said for premise, said in found.items() if said}

    def renewed(self, checks_of: Callable[[str], Sequence[CheckReport]]) -> dict[str, Sequence[LockLine]]:
        """The lines after an ordinary run, which accepts what is new and never what has changed."""
        found = dict(self.strays)
        checked = filter(self.graph.nodes.__contains__, self.index.marked("checked"))
        for address in {*self._lines, *self.graph.premises, *checked}:
            line, premises = self._renewed(address, checks_of(address)), self._renewed_premises(address)
            # A version 1 line that does not match stays just as it is.
            lines = (
                [line, LockLine(premises=premises)]
                if line.version == 1
                else [line._replace(premises=premises)]
            )
            if kept := [line for line in lines if line.parts or line.premises]:
                found[address] = kept
        return found

    def _renewed(self, address: str, checks: Sequence[CheckReport]) -> LockLine:
        if not (found := self._nearest(address)):
            return self._accepted(address) if any(c.own_outcome in _PASSED for c in checks) else LockLine()
        (line, changed), now = found, self._accepted(address)
        if line.version == 1:
            return line if changed or self.index.unloaded else now
        # Counterexamples are noted as they come. Other new checks leave the line alone.
        is_news = {**line.checks, "supports": ()} != {**now.checks, "supports": ()}
        have_passed = all(check.own_outcome in _PASSED for check in checks if check.seeks_failure)
        if is_news and have_passed and not any(fingerprints.turned(line, now)):
            line = line._replace(checks=now.checks)
        return line if changed else line._replace(parts=now.parts)

    def _renewed_premises(self, address: str) -> dict[str, str]:
        heard, premises = self.heard(address), self._premises(address)
        found = {}
        if not all(map(self.said, premises)):
            # A mistyped premise must not make kb forget the one that was meant.
            found = {premise: said for line in self.lines(address) for premise, said in line.premises.items()}
        for premise in premises:
            if now := self.said(premise):
                then = heard.get(premise, [now])
                found[premise] = now if now in then else then[0]
        return found

    def _accepted(self, address: str) -> LockLine:
        checks = fingerprints.purposes(self.index.entry(address).checks)
        return LockLine(fingerprints.fingerprint(self.graph, address), checks)

    def _nearest(self, address: str) -> tuple[LockLine, tuple[str, ...]] | None:
        if not (lines := [line for line in self.lines(address) if line.parts]):
            return None
        now = self._accepted(address)
        found = [(line, fingerprints.changes(self.index, line, now)) for line in lines]
        # A line that knows of more counterexamples is the later word, and an older one must not undo it.
        most = max(map(_counterexamples, lines))
        return min(found, key=lambda f: (_counterexamples(f[0]) < most, len(f[1]), -f[0].version))

    def _premises(self, address: str) -> list[str]:
        """Of its recorded routes. What a check takes as given is checked again instead."""
        return list(dict.fromkeys(p for route in self.graph.nodes[address].routes for p in route.uses))

    def _present(self, address: str) -> str:
        if address in self.index.groups:
            return address
        record_id, name = split(address)
        return self.index.resolve(address) or join(self.index.resolve(record_id) or record_id, name)

    def _has_vanished(self, address: str) -> bool:
        return address not in self.graph.nodes and record_of(address) not in self.index.unloaded

    def _bequeath(self, lock: LockLines) -> None:
        """A statement with no line takes that of one which it plainly used to be."""
        # Strays are found by their record or their name, and if the whole record is gone by a check too.
        kin: dict[str, list[str]] = {}
        for address in filter(self._has_vanished, self.strays):
            home = record_of(self._present(address))
            marks = () if home in self.index.records else (m for line in lock[address] for m in _marks(line))
            for key in (home, f"/{name_of(address)}", *marks):
                kin.setdefault(key, []).append(address)
        candidates = [*self.index.marked("checked"), *(self.graph.premises if kin else ())]
        for heir in dict.fromkeys(a for a in candidates if a not in self._lines and a in self.graph.nodes):
            earlier = list(self._former(heir))
            keys = [record_of(heir), *(f"/{name_of(address)}" for address in earlier)]
            keys += map(fingerprints.mark_of, self.index.entry(heir).checks if kin else ())
            earlier += [address for key in keys for address in kin.get(key, ())]
            if not (earlier := [address for address in earlier if address in lock]):
                continue
            now = self.current(heir)
            old = max(earlier, key=lambda address: _likeness(lock[address], now))
            if _likeness(lock[old], now):
                move = partial(self._moved, record_of(old), record_of(heir))
                self._lines[heir] = [line.readdressed(move) for line in lock[old]]
                self.strays.pop(old, None)

    def _former(self, address: str) -> Iterator[str]:
        """Its earlier addresses, which others may have taken since."""
        record_id, name = split(address)
        for old_id in (record_id, *self.index.records.outlines[record_id].formerly):
            yield from (join(old_id, old) for old in (name, *self.index.entry(address).formerly))

    def _moved(self, old_id: str, new_id: str, address: str) -> str:
        is_left_behind = record_of(address) == old_id and self._present(address) not in self.index.groups
        return join(new_id, name_of(address)) if is_left_behind else address


def _counterexamples(line: LockLine) -> int:
    return len(line.checks.get("without", ())) + len(line.checks.get("refutes", ()))


def _are_kin(one: str, other: str) -> bool:
    return record_of(one) == record_of(other) or name_of(one) == name_of(other)


def _marks(line: LockLine) -> set[str]:
    return {mark for each in line.checks.values() for mark in each}


def _likeness(lines: Sequence[LockLine], now: LockLine) -> int:
    """How much old lines share with a statement: its words and its checks, or else its premises."""

    def premises(line: LockLine) -> set[str]:
        return {*map(name_of, line.premises), *line.premises.values()}

    return sum(
        sum(line.parts.get(part, "") == now.parts.get(part) for part in ("text", "complete"))
        + len(_marks(line) & _marks(now) if line.parts else premises(line) & premises(now))
        for line in lines
    )
