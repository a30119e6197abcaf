"""Which lines of `kb.lock` are each statement's, how it differs from them, and what they should become."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache, cached_property, partial

from kb.model.address import join, name_of, record_of, split
from kb.model.lock import PURPOSES, LockLine, LockLines, Purpose
from kb.reasoning import fingerprints
from kb.reasoning.check_reports import CheckReport
from kb.reasoning.graph import Graph

_PASSED = ("passed", "stale")


class Agreements:
    def __init__(self, graph: Graph, lock: LockLines) -> None:
        self.graph, self.index, self._lock = graph, graph.index, lock
        self.said = cache(partial(fingerprints.said, graph))
        self._accepted, self._ranked = cache(self._as_it_is), cache(self._by_distance)
        self._lines = {address: each for address, each in lock.items() if address in graph.nodes}
        self.strays: dict[str, Sequence[LockLine]] = {}
        """The lines that are no statement's: it was deleted, or its record did not load."""
        for address in sorted(lock.keys() - self._lines.keys()):
            if (present := self.index.resolve(address)) not in graph.nodes:
                self.strays[address] = lock[address]
            elif present:
                # A version 1 line gives way to one under the present address, as it always has.
                own = self._lines.get(present, ())
                is_filed = any(line.parts for line in own)
                self._lines[present] = [*own, *(x for x in lock[address] if x.version > 1 or not is_filed)]
        self._bequeath(lock)

    def lines(self, address: str) -> list[LockLine]:
        """With every address as it is now."""
        return [line.readdressed(self._present) for line in self._lines.get(address, ())]

    def everything(self) -> dict[str, Sequence[LockLine]]:
        return self.strays | {address: self.lines(address) for address in self._lines}

    def current(self, address: str) -> LockLine:
        """The line that `kb confirm` would write."""
        premises = self._unreadable(address) | self._saying(address)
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
        for address, premises in self.graph.premises.items() if self._lines else ():
            lines = self._lines.get(address, ())
            if len(lines) == 1 and all(lines[0].premises.get(p) == self.said(p) for p in premises):
                continue
            heard = self.heard(address)
            if suspects := [p for p, then in heard.items() if self.said(p) not in (*then, None)]:
                found[address] = tuple(suspects)
        return found

    def heard(self, address: str) -> dict[str, list[str]]:
        """What each of its accepted premises said then."""
        then = self._noted(address)
        # One that was renamed with no `formerly` has vanished, and a new one stands in its place.
        vanished = [premise for premise in then if self._has_vanished(premise)]
        found = {
            premise: [then[premise]]
            if premise in then
            else [then[old] for old in vanished if _are_kin(old, premise) and premise not in self._known]
            or self._let_go.get((record_of(address), premise), [])
            for premise in self._premises(address)
        }
        return {premise: said for premise, said in found.items() if said}

    def renewed(self, checks_of: Callable[[str], Sequence[CheckReport]]) -> dict[str, Sequence[LockLine]]:
        """The lines after an ordinary run, which accepts what is new and never what has changed."""
        found = dict(self.strays)
        checked = filter(self.graph.nodes.__contains__, self.index.marked("checked"))
        for address in {*self._lines, *self.graph.premises, *checked}:
            line, premises = self._renewed(address, checks_of(address)), self._renewed_premises(address)
            # Taking a changed premise out for a while does not accept it.
            dropped = {
                premise: then
                for premise, then in self._noted(address).items()
                if premise not in premises and self.said(premise) not in (then, None)
            }
            # A version 1 line that does not match stays just as it is.
            *old, line = [line, LockLine()] if line.version == 1 else [line]
            lines = [*old, line._replace(premises=premises, dropped=dropped)]
            if kept := [line for line in lines if line.parts or line.premises or line.dropped]:
                found[address] = kept
        return found

    def _renewed(self, address: str, checks: Sequence[CheckReport]) -> LockLine:
        if not (found := self._nearest(address)):
            return self._accepted(address) if any(c.own_outcome in _PASSED for c in checks) else LockLine()
        (line, changed), now = found, self._accepted(address)
        if line.version == 1:
            return line if changed or self.index.unloaded else now
        # Counterexamples are noted as they pass. Without any, a new check leaves the line alone.
        known = _marks(line).difference(line.checks.get("supports", ()))
        noted = now._replace(
            checks=fingerprints.purposes(
                [
                    c.check
                    for c in checks
                    if not c.seeks_failure
                    or c.own_outcome in _PASSED
                    or fingerprints.mark_of(c.check) in known
                ]
            )
        )
        if (known or _counterexamples(noted)) and not any(fingerprints.turned(line, noted)):
            line = line._replace(checks=noted.checks)
        return line if changed else line._replace(parts=now.parts)

    def _renewed_premises(self, address: str) -> dict[str, str]:
        found, heard = self._unreadable(address), self.heard(address)
        for premise, now in self._saying(address).items():
            then = heard.get(premise, [now])
            found[premise] = now if now in then else then[0]
        return found

    def _saying(self, address: str) -> dict[str, str]:
        return {premise: said for premise in self._premises(address) if (said := self.said(premise))}

    def _unreadable(self, address: str) -> dict[str, str]:
        """A mistyped premise must not make kb forget the one that was meant."""
        return {} if all(map(self.said, self._premises(address))) else self._noted(address)

    def _noted(self, address: str) -> dict[str, str]:
        """The premises of its nearest line, and those that only another line has."""
        lines = self._lines.get(address, ())
        lines = [line for line, _ in reversed(self._ranked(address))] if len(lines) > 1 else lines
        noted = (item for line in lines for item in (*line.dropped.items(), *line.premises.items()))
        return {self._present(premise): said for premise, said in noted}

    @cached_property
    def _known(self) -> set[str]:
        """The statements that plainly had their names before."""
        return set(self._lock).union(*(line.premises for lines in self._lock.values() for line in lines))

    @cached_property
    def _let_go(self) -> dict[tuple[str, str], list[str]]:
        """By record, the premises that a line has and its statement does not use, as after renumbering."""
        found: dict[tuple[str, str], list[str]] = {}
        for address in self._lines:
            used = self._premises(address)
            for premise, said in (item for line in self.lines(address) for item in line.premises.items()):
                if premise not in used:
                    found.setdefault((record_of(address), premise), []).append(said)
        return found

    def _as_it_is(self, address: str) -> LockLine:
        checks = fingerprints.purposes(self.index.entry(address).checks)
        return LockLine(fingerprints.fingerprint(self.graph, address), checks)

    def _nearest(self, address: str) -> tuple[LockLine, tuple[str, ...]] | None:
        return next((found for found in self._ranked(address) if found[0].parts), None)

    def _by_distance(self, address: str) -> list[tuple[LockLine, tuple[str, ...]]]:
        """Its lines, the nearest first, each with how its parts differ."""
        if not (lines := self.lines(address)):
            return []
        now = self._accepted(address) if any(line.parts for line in lines) else LockLine()
        # A line that knows of more counterexamples is the later word, and an older one must not undo it.
        if (most := max(map(_counterexamples, lines))) and lines[1:]:
            checks = _pooled(lines, now)
            lines = [x._replace(checks=checks) if x.parts and x.version > 1 else x for x in lines]

        def distance(found: tuple[LockLine, tuple[str, ...]]) -> tuple[int, ...]:
            line, changed = found
            unheard = sum(self.said(premise) != said for premise, said in line.premises.items())
            return not line.parts, _counterexamples(line) < most, len(changed), unheard, -line.version

        found = [(x, fingerprints.changes(self.index, x, now) if x.parts else ()) for x in lines]
        return sorted(found, key=distance) if found[1:] else found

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
        reworded = cache(partial(self._reworded, lock))
        candidates = [*self.index.marked("checked"), *(self.graph.premises if kin else ())]
        for heir in dict.fromkeys(a for a in candidates if a not in self._lines and a in self.graph.nodes):
            earlier = list(self._former(heir))
            keys = [record_of(heir), *(f"/{name_of(address)}" for address in earlier)]
            keys += map(fingerprints.mark_of, self.index.entry(heir).checks if kin else ())
            earlier += [address for key in keys for address in kin.get(key, ())]
            earlier = [address for address in earlier if address in lock]
            if not earlier and not reworded(record_of(heir)):
                continue
            now = self.current(heir)
            # After renumbering, another statement stands under its old name. That one keeps the line too.
            earlier += [a for a, own in reworded(record_of(heir)).items() if _likeness(lock[a], now) > own]
            old = max(earlier, key=lambda address: _likeness(lock[address], now), default="")
            if old and _likeness(lock[old], now):
                move = partial(self._moved, record_of(old), record_of(heir))
                self._lines[heir] = [line.readdressed(move) for line in lock[old]]
                self.strays.pop(old, None)

    def _reworded(self, lock: LockLines, record_id: str) -> dict[str, int]:
        """Those of a record's statements whose text is not their line's, with what the two still share."""
        return {
            address: _likeness(lock[address], self.current(address))
            for address, *_ in self.index.records.outlines[record_id].statements
            if any(
                line.parts and line.parts.get("text") != self._accepted(address).parts["text"]
                for line in lock.get(address, ())
            )
        }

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


def _pooled(lines: Sequence[LockLine], now: LockLine) -> dict[Purpose, Sequence[str]]:
    """The checks of several lines, with the counterexamples of each. A renamed one counts once."""
    found = dict(max(lines, key=_counterexamples).checks)
    for purpose in PURPOSES[1:]:
        each = [line.checks.get(purpose, ()) for line in lines]
        if marks := max(sorted(_marks(now) & set().union(*each)), *each, key=len):
            found[purpose] = marks
    return found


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
