"""Where an assumption with a condition `implies` another, that is a relation which kb decides."""

from collections.abc import Collection, Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

from kb.model.address import split
from kb.model.records import Check
from kb.model.results import Result
from kb.reasoning.check_reports import CheckReport, combined
from kb.reasoning.flow import reachable
from kb.reasoning.graph import Graph
from kb.reasoning.questions import implied, key_of


class Implying(NamedTuple):
    """An assumption, as the holder of a check for each condition that it implies."""

    address: str
    record: str
    name: str
    weaker: Sequence[str]
    checks: Sequence[CheckReport]

    @property
    def pairs(self) -> list[tuple[str, CheckReport]]:
        return list(zip(self.weaker, self.checks, strict=True))


class InForce(NamedTuple):
    left_out: frozenset[str] = frozenset()
    """The assumptions that follow only by an implication that the kernel did not certify."""
    awaited: frozenset[str] = frozenset()
    """Those that follow only by one that has not been decided. They count until it is."""


class Implications:
    def __init__(self, graph: Graph, results: Mapping[str, Result], engine: str) -> None:
        self.graph, self._results, self._engine = graph, results, engine
        self._conditioned = frozenset(graph.index.marked("conditioned"))
        self._deciding = self._conditioned.union(graph.index.marked("silent"))

    @cached_property
    def all(self) -> dict[str, Implying]:
        found = {}
        for address in filter(self._deciding.__contains__, self.graph.implies):
            if weaker := [
                a for a in self._first(self.graph.implies[address], self._conditioned) if a != address
            ]:
                checks = [self._check(address, each) for each in weaker]
                found[address] = Implying(address, *split(address), weaker, checks)
        return found

    def in_force(self, statement: str) -> InForce:
        assumed = self.graph.nodes[statement].assumes
        if self.all.keys().isdisjoint(assumed):
            return InForce()
        stated = self._first([statement], self._deciding)

        def following(outcomes: Collection[str]) -> list[str]:
            def weaker(address: str) -> list[str]:
                pairs = self.all[address].pairs if address in self.all else ()
                return [each for each, check in pairs if check.has_proof or check.outcome in outcomes]

            return reachable(stated, weaker)

        hoped = frozenset(following(["pending"]))
        unproved = (assumed - hoped) & self._conditioned
        kept = reachable([statement], lambda a: () if a in unproved else self.graph.stands_for.get(a))
        return InForce(assumed.difference(kept) | unproved, hoped.difference(following(())))

    def _first(self, starts: Sequence[str], among: frozenset[str]) -> list[str]:
        """The first of these assumptions on each path. Words alone imply what they are said to."""
        found = reachable(starts, lambda a: () if a in among else self.graph.stands_for.get(a))
        return [address for address in found if address in among]

    def _check(self, stronger: str, weaker: str) -> CheckReport:
        check = Check.model_validate({"holds": self.graph.index.formula_source(weaker)})
        question = implied(self.graph, stronger, weaker, check)
        key = key_of(question, {}, self._engine)
        if key not in self._results:
            return CheckReport(check, key, "pending", "it has not been decided", question=question)
        return combined(check, key, {key: self._results[key]}, whole=True)._replace(question=question)
