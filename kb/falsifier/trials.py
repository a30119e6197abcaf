"""Tries a goal about vectors, matrices, chance, growth or all points."""

import time
from contextlib import suppress
from dataclasses import replace
from itertools import cycle
from math import inf
from random import Random

from flint import ctx, fmpq

from kb.falsifier.points import complexity
from kb.falsifier.readings import PRECISION, agree
from kb.falsifier.structured import portrait
from kb.falsifier.structured.findings import LEAST_POINTS, Finding, refuted, unrefuted
from kb.falsifier.structured.mending import mended
from kb.falsifier.structured.setting import DIMENSION, Setting, split
from kb.falsifier.structured.trial import Trial, simpler
from kb.falsifier.structured.valuation import Valuation
from kb.falsifier.structured.verdicts import conditional, miss, read
from kb.falsifier.structured.world import Style, World
from kb.falsifier.values import NoValue, Unsure
from kb.notation.plurals import counted
from kb.prover.draft import FAILURES
from kb.terms.chance import is_random
from kb.terms.goal import Goal
from kb.terms.sorts import SIGNS
from kb.terms.term import TRUE, Term, conjuncts, having, joined, negated, walk
from kb.terms.types import is_linear, type_of
from kb.terms.vocabulary import GROWTH

__all__ = ["Finding", "Trials", "is_structured"]

GLANCE, THOROUGH = (40, 25_000), (500, 400_000)
"""How many samples and steps. Counting those rather than seconds makes a search repeatable."""
SMALL = [((2,), 1), ((1, 2), 2), ((2,), 2), ((2, 3), 2), ((1, 2, 3), 3), ((2, 3), 5)]
LARGE = [((3, 4), 2), ((2, 3, 4, 5, 6), 9), ((26, 30, 36), 2), ((2, 7, 12, 17), 3)]
"""What sizes are drawn from, and how large the entries are."""


def is_structured(goal: Goal) -> bool:
    """Whether it is for `Trials`. A `Search` takes the rest."""
    sums = [each for condition in goal.conditions for each in having(condition, "Sum", "Product")]
    # A condition on the sum of a sequence is met by a table of values, and hardly ever by a formula.
    has_weights = any(having(each, "apply") and not having(each, "oo") for each in sums)
    return has_weights or any(
        is_linear(part.sort)
        or part.head in ("forall", "Expectation", *GROWTH)
        or (part.head == "symbol" and type_of(part.value[1]).random)
        for term in (goal.relation, *goal.conditions)
        for part in walk(term)
    )


class Trials:
    def __init__(self, goal: Goal) -> None:
        self.goal, self.setting = goal, Setting(goal)
        is_random_claim = any(map(is_random, goal.relation.free))
        self.relation = joined("and", split(goal.relation)) if is_random_claim else goal.relation
        self._rng = Random(0)
        self._steps, self._deadline, self._count = 0, inf, 0
        self._last: list[Valuation] = []
        self._met: list[Trial] = []
        self._true: list[Trial] = []
        self._engaged: set[Term] = set()
        self._fault: Trial | None = None
        self._nearest: Trial | None = None
        """Where an inequality came nearest to failing, short of equality."""
        self._suspect: World | None = None
        """Where an estimate made it false, and a second could not confirm that."""
        is_costly = self.setting.laws or having(self.setting.whole, "Integral", "Limit", "oo", *GROWTH)
        self._allowed = 500_000 if is_costly else 25_000

    @property
    def inside(self) -> list[dict[Term, Term]]:
        """The points found to meet the conditions, simplest first."""
        points = []
        for trial in sorted(self._met, key=lambda each: each.weight[-1]):
            trial.ev.deadline = trial.ev.allowed = 10**18
            with ctx.workprec(PRECISION):
                point = portrait.as_terms(trial.ev)
            if point is not None and point not in points:
                points.append(point)
            if len(points) >= 24:
                break
        return sorted(
            points, key=lambda point: sum(complexity(x) + len(list(walk(x))) for x in point.values())
        )

    def run(self, seconds: float, *, thorough: bool) -> Finding:
        """A second run goes on from the first."""
        self._deadline = time.monotonic() + 0.8 * seconds
        samples, steps = THOROUGH if thorough else GLANCE
        is_fixed = len(self.setting.symbols) <= 1 and all(
            each in self.setting.laws and not type_of(each.value[1]).called for each in self.setting.symbols
        )
        samples = 1 if is_fixed and not having(self.relation, "forall") else samples
        with ctx.workprec(PRECISION):
            start, suspect, self._suspect = self._spent(), self._suspect, None
            if suspect:
                self._try(suspect, wishing=False)
            for _, (counts, spread) in zip(range(samples), cycle(SMALL + LARGE * thorough)):
                is_short = thorough and len(self._true) < 4 * LEAST_POINTS
                if self._fault or self._is_late() or self._spent() - start > steps * (1 + 3 * is_short):
                    break
                self._try(self._new_world(counts, spread))
            if not self._fault:
                return unrefuted(self.relation, self._met, self._count, self._doubt())
            self._deadline = max(self._deadline, time.monotonic()) + 0.2 * seconds + 0.3
            self._shrink()
            return refuted(self.goal.relation, self._fault)

    def _is_late(self) -> bool:
        return time.monotonic() > self._deadline

    def _spent(self) -> int:
        self._steps += sum(ev.steps + 3 for ev in self._last)
        self._last.clear()
        return self._steps

    def _valuer(self, world: World, *, second: bool = False) -> Valuation:
        digits = 12 if len(self.setting.laws) > 1 else 20
        ev = Valuation({}, self._allowed, self._deadline, second=second, digits=digits, world=world)
        self._last.append(ev)
        return ev

    def _new_world(self, counts: tuple[int, ...], spread: int) -> World:
        rng, self._count = self._rng, self._count + 1
        world = World(
            self.setting, rng, counts, spread, theme=rng.randrange(10**6), reach=min(max(counts), 8) + 1
        )
        if self._count <= 2:
            # The plainest points are the ones that a certificate can show to meet the conditions.
            plain = Style("zero" if self._count == 1 else "identity", formula=0 if self._count == 1 else None)
            world.counts = (1,)
            world.styles = {each: plain for each in self.setting.symbols if not is_random(each)}
            world.cells = {(DIMENSION, ()): fmpq(1)} if DIMENSION in self.setting.symbols else {}
        elif self.setting.quantified and self._count % 16 == 3:
            still = [
                each for each in self.setting.symbols if is_linear(each.sort) or each in self.setting.rules
            ]
            world.styles = dict.fromkeys(still, Style("zero"))
        elif self._nearest and self._count > GLANCE[0] and rng.random() < 0.3:
            return self._nearest.nudged()
        elif self._true and self.setting.conditions and rng.random() < 0.4:
            # Styles that met the conditions once are likely to again, at another size.
            known = rng.choice(self._true).world
            world.styles = {each: style for each, style in known.styles.items() if rng.random() < 0.8}
            world.theme = known.theme
        return world

    def _wishes(self) -> list[Term]:
        """What a counterexample must meet besides: a premise, and at times the opposite of the conclusion."""
        part = self._rng.choice(conjuncts(self.relation) or [TRUE])
        with suppress(*FAILURES):
            opposite = conjuncts(negated(part))
            is_costly = self._allowed > 25_000 or opposite[-1].head not in SIGNS or opposite[-1].head == "!="
            return opposite[: len(opposite) - (is_costly or self._rng.random() < 0.7)] * (self._count % 4 > 0)
        return []

    def _try(self, world: World, *, wishing: bool = True) -> None:
        conditions = self.setting.conditions
        with suppress(*FAILURES, NoValue, Unsure):
            count, world = mended(self._valuer, world, conditions, 10)
            if count == len(conditions):
                if wishing and (wishes := self._wishes()):
                    world = mended(self._valuer, world, [*conditions, *wishes], 4)[1]
                self._judge(world)

    def _judge(self, world: World) -> bool:
        """Reads the relation, if the conditions hold. Whether that gave the best counterexample so far."""
        ev, engaged = self._valuer(world), set[Term]()
        if any(miss(ev, condition) for condition in self.setting.conditions):
            return False
        if ev.estimated and any(miss(self._valuer(world, second=True), c) for c in self.setting.conditions):
            return False
        reading = read(ev, self.relation, engaged)
        is_fault = reading.state in ("false", "undefined")
        # Only on a finite space does what is supposed come free.
        if is_fault and self.setting.laws and not all(map(ev.truth, self.goal.supposed)):
            return False
        if ev.estimated and (not ev.allowed or (ev.doubtful and not is_fault)):
            reading = reading._replace(state="unsure")
        elif ev.estimated and is_fault:
            other = read(self._valuer(world, second=True), self.relation, set())
            if not agree(reading, other):
                reading = reading._replace(state="unsure")
                self._suspect = world if other.state != "true" else self._suspect
        if reading.state == "unsure" and self._is_late():
            return False
        trial = Trial(ev, reading._replace(estimated=ev.estimated))
        self._met.append(trial)
        if reading.state == "true":
            self._true.append(trial)
            self._engaged |= engaged
            if trial.margin <= (self._nearest.margin if self._nearest else 1):
                self._nearest = trial
        elif (
            is_fault and reading.state != "unsure" and (not self._fault or trial.weight < self._fault.weight)
        ):
            self._fault = trial
            return True
        return False

    def _shrink(self) -> None:
        """Looks among smaller samples, and then simplifies one entry at a time."""
        found = self._best().world
        sizes = [int(x) for (each, _), x in found.cells.items() if each.sort == "integer"]
        largest = max(sizes, default=0)
        for count in range(2, largest if largest > 4 else 0):
            if self._best().world is found and not self._is_late():
                world = replace(found, counts=(count,), styles={**found.styles}, cells={}, slots={})
                self._try(world, wishing=False)
        start = self._spent()
        for attempt in range(60 if self.setting.symbols else 0):
            if self._spent() - start > 15_000 or self._is_late():
                break
            world = self._new_world(*SMALL[attempt % 4])
            if attempt % 2:
                world.styles, world.theme = {**found.styles}, found.theme
            self._try(world)
        is_better = True
        while is_better:
            is_better = False
            for world in simpler(self._best):
                if self._spent() - start > 40_000 or self._is_late():
                    return
                with suppress(*FAILURES, NoValue, Unsure):
                    is_better |= self._judge(world)

    def _best(self) -> Trial:
        assert self._fault
        return self._fault

    def _doubt(self) -> str:
        if self._suspect:
            return "it seems to be false, but a second method of estimating it could not confirm that"
        if 0 < len(self._true) < LEAST_POINTS and set(self.setting.symbols).difference(self.setting.laws):
            return f"no proof was found, and only {counted(len(self._true), 'point')} could be tried"
        is_engaged = self._engaged.issuperset(conditional(self.relation))
        return "" if is_engaged else "its premise held at no point that was tried"
