"""How each statement differs from its lines of `kb.lock`, and what they should become."""

from collections.abc import Callable, Sequence
from functools import cache, cached_property, partial

from kb.model.address import record_of
from kb.model.lock import PURPOSES, LockLine, LockLines, Purpose
from kb.reasoning import fingerprints
from kb.reasoning.check_reports import CheckReport
from kb.reasoning.graph import Graph
from kb.reasoning.lean import Declarations, Pins, Stated
from kb.reasoning.lineage import Lineage

_PASSED = ("passed", "stale")


class Agreements:
    def __init__(self, graph: Graph, lock: LockLines, declarations: Declarations) -> None:
        self.graph, self.index, self._declarations = graph, graph.index, declarations
        self.said = cache(partial(fingerprints.said, graph))
        self._accepted, self._ranked = cache(self._as_it_is), cache(self._by_distance)
        self.lineage = Lineage(graph, lock, self._now)

    def current(self, address: str) -> LockLine:
        """The line that `kb confirm` would write."""
        now = self._now(address)
        lean = self._stated(address).confirmed(self._pins(address))
        return now._replace(premises={**self._unreadable(address), **now.premises}, lean=lean)

    def _now(self, address: str) -> LockLine:
        line = self._accepted(address) if "checked" in self.index.marks.get(address, "") else LockLine()
        return line._replace(premises=self._saying(address))

    def changed(self, address: str) -> tuple[str, ...] | None:
        """How it differs from what its checks were accepted for. None if they never were."""
        found = self._nearest(address)
        return found[1] if found else None

    def _pins(self, address: str) -> Pins:
        """Those of its nearest line, and those that only another line has."""
        return {mark: said for line, _ in reversed(self._ranked(address)) for mark, said in line.lean.items()}

    def restated(self, address: str) -> dict[str, str]:
        """How its Lean statements differ from those that were accepted, by the mark of each check."""
        stated, pins = self._stated(address), self._pins(address)
        return stated.additions(pins) | stated.changes(pins) if self._nearest(address) else {}

    def _stated(self, address: str) -> Stated:
        is_checked = "checked" in self.index.marks.get(address, "")
        return self._declarations.stated(self.index.entry(address).checks if is_checked else ())

    def suspects(self) -> dict[str, tuple[str, ...]]:
        """For each statement that has any, the premises that have changed since its route was accepted."""
        found = {}
        for address, premises in self.graph.premises.items() if self.lineage.filed else ():
            lines = self.lineage.filed.get(address, ())
            if len(lines) == 1 and all(lines[0].premises.get(p) == self.said(p) for p in premises):
                continue
            heard = self.heard(address)
            if suspects := [p for p, then in heard.items() if self.said(p) not in (*then, None)]:
                found[address] = tuple(suspects)
        return found

    def heard(self, address: str) -> dict[str, list[str]]:
        """What each of its accepted premises said then."""
        then = self._noted(address)
        found = {
            premise: [then[premise]]
            if premise in then
            else [then[old] for old in then if self.lineage.may_be_renamed(old, premise)]
            or self._let_go.get((record_of(address), premise), [])
            for premise in self._premises(address)
        }
        return {premise: said for premise, said in found.items() if said}

    def renewed(self, checks_of: Callable[[str], Sequence[CheckReport]]) -> dict[str, Sequence[LockLine]]:
        """The lines after an ordinary run, which accepts what is new and never what has changed."""
        found = dict(self.lineage.strays)
        checked = filter(self.graph.nodes.__contains__, self.index.marked("checked"))
        for address in {*self.lineage.filed, *self.graph.premises, *checked}:
            line, premises = self._renewed(address, checks_of(address)), self._renewed_premises(address)
            # Taking a changed premise out for a while does not accept it.
            dropped = {
                premise: then
                for premise, then in self._noted(address).items()
                if premise not in premises and self.said(premise) not in (then, None)
            }
            # A version 1 line that does not match stays just as it is.
            *old, line = [line, LockLine()] if line.version == 1 else [line]
            line = line._replace(premises=premises, dropped=dropped)
            lines = [*old, *(self._with_pins(address, line) if line.parts else [line])]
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
        known = line.marks.difference(line.checks.get("supports", ()))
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

    def _with_pins(self, address: str, line: LockLine) -> list[LockLine]:
        """Only Lean can choose between the lines that a merge has left, so they stay until it has run."""
        stated, pins = self._stated(address), self._pins(address)
        rivals = [] if stated.is_known else [x for x, _ in self._ranked(address) if x.parts == line.parts]
        found = (stated.renewed(each) for each in (pins, *({**pins, **x.lean} for x in rivals)))
        distinct = sorted({tuple(sorted(each.items())) for each in found})
        return [line._replace(lean=dict(each)) for each in distinct]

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
        lines = self.lineage.filed.get(address, ())
        lines = [line for line, _ in reversed(self._ranked(address))] if len(lines) > 1 else lines
        noted = (item for line in lines for item in (*line.dropped.items(), *line.premises.items()))
        return {self.lineage.present(premise): said for premise, said in noted}

    @cached_property
    def _let_go(self) -> dict[tuple[str, str], list[str]]:
        """By record, the premises that a line has and its statement does not use, as after renumbering."""
        found: dict[tuple[str, str], list[str]] = {}
        for address in self.lineage.filed:
            used = self._premises(address)
            for premise, said in (
                item for line in self.lineage.lines(address) for item in line.premises.items()
            ):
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
        if not (lines := self.lineage.lines(address)):
            return []
        now = self._accepted(address) if any(line.parts for line in lines) else LockLine()
        # A line that knows of more counterexamples is the later word, and an older one must not undo it.
        if (most := max(map(_counterexamples, lines))) and lines[1:]:
            checks = _pooled(lines, now)
            lines = [x._replace(checks=checks) if x.parts and x.version > 1 else x for x in lines]

        def distance(found: tuple[LockLine, tuple[str, ...]]) -> tuple[int, ...]:
            line, changed = found
            unheard = sum(self.said(premise) != said for premise, said in line.premises.items())
            differences = len(changed) + len(self._stated(address).changes(line.lean))
            return not line.parts, _counterexamples(line) < most, differences, unheard, -line.version

        found = [(x, fingerprints.changes(self.index, x, now) if x.parts else ()) for x in lines]
        return sorted(found, key=distance) if found[1:] else found

    def _premises(self, address: str) -> list[str]:
        """Of its recorded routes. What a check takes as given is checked again instead."""
        return list(dict.fromkeys(p for route in self.graph.nodes[address].routes for p in route.uses))


def _counterexamples(line: LockLine) -> int:
    return len(line.checks.get("without", ())) + len(line.checks.get("refutes", ()))


def _pooled(lines: Sequence[LockLine], now: LockLine) -> dict[Purpose, Sequence[str]]:
    """The checks of several lines, with the counterexamples of each. A renamed one counts once."""
    found = dict(max(lines, key=_counterexamples).checks)
    for purpose in PURPOSES[1:]:
        each = [line.checks.get(purpose, ()) for line in lines]
        if marks := max(sorted(now.marks & set().union(*each)), *each, key=len):
            found[purpose] = marks
    return found
