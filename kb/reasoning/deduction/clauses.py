"""Propositional logic with reasons. A literal is a property's number, and negative for its absence.

Chaining settles nearly every question, and its proofs can be read. z3 gets what is left.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property
from heapq import heappop, heappush
from typing import NamedTuple

from kb.reasoning.deduction import solver
from kb.reasoning.flow import reachable


class Clause(NamedTuple):
    """At least one of its literals holds."""

    statement: str
    """Empty for what is only supposed."""
    literals: tuple[int, ...]
    cost: float = 0
    """Of two proofs, the cheaper is taken."""


class Proof(NamedTuple):
    """That some clauses cannot all hold."""

    clauses: list[Clause]
    gives: list[int]
    """What each gives, in order, until the last fails and gives 0. Empty if the proof is z3's."""


class Rules:
    def __init__(self, clauses: Iterable[Clause]) -> None:
        self.clauses = list(clauses)
        self.units = [clause for clause in self.clauses if len(clause.literals) == 1]
        self.weakened: dict[int, list[Clause]] = defaultdict(list)
        """For each literal, the clauses that have its opposite."""
        for clause in self.clauses:
            for literal in clause.literals:
                self.weakened[-literal].append(clause)

    def chain(self, facts: Iterable[Clause]) -> "Chain":
        """For rules that have no refutation."""
        return Chain(self, {}, {}).given([*self.units, *facts])

    def alone(self) -> "Chain":
        """With nothing known of any rule."""
        chain = self.chain(())
        chain.unsettled = self.clauses
        return chain


class Chain:
    """What the rules give from some literals, forwards and by contraposition, each by its cheapest proof."""

    def __init__(self, rules: Rules, reasons: dict[int, Clause], costs: dict[int, float]) -> None:
        """`reasons` is by the literals that hold, and `costs` by their opposites."""
        self.rules, self.reasons, self._costs = rules, reasons, costs
        self.failed: Clause | None = None
        self.unsettled: list[Clause] = []
        """The clauses in which its own additions made a literal false. Any other can hold as it did before,
        so it must be known that the shorter chain had no refutation."""

    def given(self, units: Iterable[Clause]) -> "Chain":
        """A longer chain, with these clauses of one literal."""
        chain = Chain(self.rules, dict(self.reasons), dict(self._costs))
        chain.failed = self.failed or chain._follow(units)
        return chain

    def supposing(self, literal: int) -> "Chain":
        return self.given([Clause("", (literal,))])

    def _follow(self, units: Iterable[Clause]) -> Clause | None:
        """Dijkstra's algorithm, on rules with several premises. Returns a clause that fails."""
        known, costs = self.reasons, self._costs
        waiting = sorted((unit.cost, unit.literals[0], unit) for unit in units)
        while waiting:
            cost, literal, reason = heappop(waiting)
            if literal in known:
                continue
            if -literal in known:
                return reason
            known[literal], costs[-literal] = reason, cost
            for clause in self.rules.weakened.get(literal, ()):
                if known.keys().isdisjoint(clause.literals):
                    left = [each for each in clause.literals if each not in costs]
                    if len(left) == 1:
                        total = clause.cost + sum([costs.get(each, 0) for each in clause.literals])
                        heappush(waiting, (total, left[0], clause))
                    elif left:
                        self.unsettled.append(clause)
        return None

    def against(self, failed: Clause) -> Proof:
        """For a clause whose literals are all false here."""
        gives: dict[int, None] = {}
        waiting = [-literal for literal in reversed(failed.literals)]
        while waiting:
            literal = waiting[-1]
            premises = [-each for each in self.reasons[literal].literals if each != literal]
            if missing := [premise for premise in premises if premise not in gives]:
                waiting += reversed(missing)
            else:
                gives[waiting.pop()] = None
        return Proof([*map(self.reasons.__getitem__, gives), failed], [*gives, 0])

    def refutation(self) -> Proof | None:
        """Of the rules with all that the chain was given."""
        if self.failed:
            return self.against(self.failed)
        return None if self._has_lucky_model() else self._refutations([()])[0]

    def by_cases(self) -> list[int]:
        """The further literals that its `unsettled` clauses force. It must have no refutation."""
        return solver.forced(self._open_parts) if self._left else []

    def proofs(self, literals: Sequence[int]) -> dict[int, Proof]:
        """For those that follow by cases, a refutation of each one's opposite."""
        chains = {literal: self.supposing(-literal) for literal in literals}
        found = {literal: chain.against(chain.failed) for literal, chain in chains.items() if chain.failed}
        deep = [literal for literal in literals if literal not in found]
        proofs = self._refutations([(-literal,) for literal in deep]) if deep else []
        return found | {literal: proof for literal, proof in zip(deep, proofs, strict=True) if proof}

    def _refutations(self, suppositions: Sequence[Sequence[int]]) -> list[Proof | None]:
        def proof(places: list[int]) -> Proof:
            used = [self._left[place] for place in places]
            premises = Clause("", tuple(each for c in used for each in c.literals if -each in self.reasons))
            return Proof([*self.against(premises).clauses[:-1], *used], [])

        return [proof(places) if places else None for places in solver.cores(self._open_parts, suppositions)]

    def _has_lucky_model(self) -> bool:
        """Whether guesses, none taken back, satisfy what is unsettled and all that they unsettle."""
        chain, waiting = self, list(self.unsettled)
        for clause in waiting:
            if chain.reasons.keys().isdisjoint(clause.literals):
                guesses = (chain.supposing(each) for each in clause.literals if -each not in chain.reasons)
                if not (longer := next((guess for guess in guesses if not guess.failed), None)):
                    return False
                chain = longer
                waiting += chain.unsettled
        return True

    @cached_property
    def _left(self) -> list[Clause]:
        """The unsettled clauses that do not hold yet, and all that satisfying them could unsettle."""
        known = self.reasons.keys()
        found = dict.fromkeys([clause for clause in self.unsettled if known.isdisjoint(clause.literals)])

        def onward(literal: int) -> list[int]:
            weakened = () if -literal in known else self.rules.weakened.get(literal, ())
            new = [clause for clause in weakened if clause not in found and known.isdisjoint(clause.literals)]
            found.update(dict.fromkeys(new))
            return [each for clause in new for each in clause.literals]

        reachable([each for clause in found for each in clause.literals], onward)
        return list(found)

    @property
    def _open_parts(self) -> list[list[int]]:
        return [[each for each in clause.literals if -each not in self.reasons] for clause in self._left]


def minimal(proof: Proof, clauses: Iterable[Clause]) -> Proof:
    """One from which no statement can be left out. `clauses` has all that its statements say or suppose."""
    kept = _entangled(list(clauses))
    # A chain needs each of its clauses, so only what else its statements say could shorten it.
    if proof.gives and len(kept) == len(proof.clauses):
        return proof
    for _, statement in sorted({(-c.cost, c.statement) for c in proof.clauses if c.statement}):
        rest = [clause for clause in kept if clause.statement != statement]
        if len(rest) < len(kept) and (shorter := Rules(_entangled(rest)).alone().refutation()):
            proof, used = shorter, {"", *(clause.statement for clause in shorter.clauses)}
            kept = [clause for clause in rest if clause.statement in used]
    return proof


def _entangled(clauses: list[Clause]) -> list[Clause]:
    """Without those that a literal satisfies at no cost to any other."""
    while True:
        denied = {-literal for clause in clauses for literal in clause.literals}
        rest = [clause for clause in clauses if denied.issuperset(clause.literals)]
        if len(rest) == len(clauses):
            return rest
        clauses = rest
