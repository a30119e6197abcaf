"""Tries a goal about vectors, matrices, chance, growth or all points."""

import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import cycle
from math import inf, lcm
from random import Random
from typing import Literal, NamedTuple

from flint import ctx, fmpq

from kb.falsifier.figures import brief, sides, written
from kb.falsifier.points import complexity
from kb.falsifier.readings import PRECISION, Reading, agree
from kb.falsifier.structured import portrait
from kb.falsifier.structured.matrices import entries, is_matrix, is_rational, like
from kb.falsifier.structured.mending import first_miss, mended
from kb.falsifier.structured.setting import DIMENSION, Setting, split
from kb.falsifier.structured.valuation import Valuation
from kb.falsifier.structured.verdicts import conditional, miss, read
from kb.falsifier.structured.world import Style, World
from kb.falsifier.values import NoValue, Unsure, is_exact, may_be_zero, size
from kb.formulas.display import source_of
from kb.prover.draft import FAILURES
from kb.terms.chance import is_random
from kb.terms.goal import Goal
from kb.terms.term import SIGNS, TRUE, Term, conjuncts, having, joined, negated, walk
from kb.terms.types import is_linear, type_of
from kb.terms.vocabulary import GROWTH

LEAST_POINTS = 5
GLANCE, THOROUGH = (40, 25_000), (500, 400_000)
"""How many samples and steps. Counting those rather than seconds makes a search repeatable."""
SMALL = [((2,), 1), ((1, 2), 2), ((2,), 2), ((2, 3), 2), ((1, 2, 3), 3), ((2, 3), 5)]
LARGE = [((3, 4), 2), ((2, 3, 4, 5, 6), 9), ((26, 30, 36), 2), ((2, 7, 12, 17), 3)]
"""What sizes are drawn from, and how large the entries are."""


class Finding(NamedTuple):
    kind: Literal["false", "undefined", "tested", "undecided"]
    words: str
    comparison: Term = TRUE
    """The part that fails."""
    left: str = ""
    right: str = ""
    where: str = ""
    exact: bool = False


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


class Trial(NamedTuple):
    ev: Valuation
    """It has read the conditions and the relation."""
    reading: Reading

    @property
    def weight(self) -> tuple[bool, bool, float]:
        """Low for what is easiest to check by hand."""
        values = [x for value in self.ev.read.values() if value is not None for x in entries(value)]
        digits = sum(
            1 + (x != 0) * (x.height_bits() + 2 * (x.q != 1)) + (x < 0) / 3 for x in values if is_exact(x)
        )
        digits += sum(p.height_bits() for law in self.ev.world.weights.values() for p in law) / 2
        is_line = self.ev.world.cells.get((DIMENSION, ())) == 1
        return self.reading.state != "false", self.reading.estimated, digits + 20 * is_line

    @property
    def margin(self) -> float:
        _, comparison, left, right, gap, *_ = self.reading
        if comparison.head[0] not in "<>" or gap is None or may_be_zero(gap) or self.ev.steps > 3000:
            return inf
        return float(size(gap) / (size(left) + size(right)))


class Trials:
    def __init__(self, goal: Goal) -> None:
        self.goal, self.setting = goal, Setting(goal)
        self.relation = (
            joined("and", split(goal.relation)) if having(goal.relation, "Expectation") else goal.relation
        )
        self._rng = Random(0)
        self._steps, self._deadline, self._count = 0, inf, 0
        self._last: list[Valuation] = []
        self._met: list[Trial] = []
        self._true: dict[str, Trial] = {}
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
        samples = samples if self.setting.symbols or having(self.relation, "forall") else 1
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
                return self._unrefuted()
            self._deadline = max(self._deadline, time.monotonic()) + 0.2 * seconds + 0.3
            self._shrink()
            return self._refuted(self._fault)

    def _is_late(self) -> bool:
        return time.monotonic() > self._deadline

    def _spent(self) -> int:
        self._steps += sum(ev.steps + 3 for ev in self._last)
        self._last.clear()
        return self._steps

    def _valuer(self, world: World, *, second: bool = False) -> Valuation:
        depth = len(self.setting.laws) > 1
        ev = Valuation(
            {}, self._allowed, self._deadline, second=second, digits=12 if depth else 20, world=world
        )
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
            world.cells[DIMENSION, ()] = fmpq(1)
        elif self.setting.quantified and self._count % 16 == 3:
            still = [
                each for each in self.setting.symbols if is_linear(each.sort) or each in self.setting.rules
            ]
            world.styles = dict.fromkeys(still, Style("zero"))
        elif self._nearest and self._count > GLANCE[0] and rng.random() < 0.3:
            return _nudged(self._nearest.ev)
        elif self._true and self.setting.conditions and rng.random() < 0.4:
            # Styles that met the conditions once are likely to again, at another size.
            known = rng.choice(list(self._true.values())).ev.world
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
        if (
            ev.estimated
            and first_miss(lambda w: self._valuer(w, second=True), world, self.setting.conditions)[1]
        ):
            return False
        reading = read(ev, self.relation, engaged)
        is_fault = reading.state in ("false", "undefined")
        if is_fault and any(map(world.rule, self.setting.borrowers)):
            # It has left the finite spaces, on which what is supposed comes free.
            if not all(map(ev.truth, self.goal.supposed)):
                return False
        if ev.estimated and (not ev.allowed or (ev.doubtful and not is_fault)):
            reading = reading._replace(state="unsure")
        elif ev.estimated and is_fault:
            other = read(self._valuer(world, second=True), self.relation, set())
            if not agree(reading, other):
                reading = reading._replace(state="unsure")
                self._suspect = world if other.state != "true" else self._suspect
        trial = Trial(ev, reading._replace(estimated=ev.estimated))
        self._met.append(trial)
        if reading.state == "true":
            drawn = sorted(f"{s.name} {key} {x}" for (s, key), x in ev.read.items())
            drawn += [str(x) for x in (reading.witness or {}).values() if is_rational(x)]
            self._true[repr((drawn, world.weights, [world.style(f)[4:] for f, _ in ev.seen]))] = trial
            self._engaged |= engaged
            if trial.margin <= (self._nearest.margin if self._nearest else 1):
                self._nearest = trial
        elif reading.state in ("false", "undefined") and (
            not self._fault or trial.weight < self._fault.weight
        ):
            self._fault = trial
            return True
        return False

    def _shrink(self) -> None:
        """Looks among smaller samples, and then simplifies one entry at a time."""
        assert self._fault
        found = self._fault.ev.world
        sizes = [int(x) for (each, _), x in found.cells.items() if each.sort == "integer"]
        largest = max(sizes, default=0)
        for count in range(2, largest if largest > 4 else 0):
            if self._fault.ev.world is found and not self._is_late():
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
            for world in self._simpler():
                if self._spent() - start > 40_000 or self._is_late():
                    return
                with suppress(*FAILURES, NoValue, Unsure):
                    is_better |= self._judge(world)

    def _simpler(self) -> Iterator[World]:
        assert self._fault
        first = self._fault.ev.world
        even = {source: (fmpq(1, len(law)),) * len(law) for source, law in first.weights.items()}
        yield replace(first.copy(), weights=even)
        for symbols in (self.setting.symbols, *([each] for each in self.setting.symbols)):
            world = self._fault.ev.world.copy()
            own = {c: x for c, x in world.cells.items() if c[0] in symbols and c[0].sort != "integer"}
            scale = lcm(*(int(x.q) for value in own.values() for x in entries(value) if is_exact(x)))
            world.cells |= {cell: value * scale for cell, value in own.items()}
            yield from [world] * (scale > 1)
        for cell in [cell for cell in self._fault.ev.read if cell in self._fault.ev.world.cells]:
            old = self._fault.ev.world.cells[cell]
            for at in range(
                len(entries(old)) if cell[0] not in self.setting.sizes and is_rational(old) else 0
            ):
                for new in map(fmpq, (0, 1, -1, 2)):
                    world = self._fault.ev.world.copy()
                    flat = entries(world.cells[cell])
                    if flat[at] == new or len(flat) > 36:
                        break
                    flat[at] = new
                    if cell[0] in self.setting.symmetric:
                        flat[at % old.ncols() * old.ncols() + at // old.ncols()] = new
                    world.cells[cell] = like(old, flat)
                    yield world

    def _refuted(self, trial: Trial) -> Finding:
        ev, reading = trial
        ev.deadline, ev.allowed = inf, ev.steps + 100_000
        where, tables = portrait.described(ev, reading.witness or {})
        notes = " This is numerical: two methods of estimating it agree." * reading.estimated + tables
        comparison, exact = reading.comparison, not reading.estimated
        if reading.fault:
            words = f"No value: {written(reading.fault.part)} {reading.fault.how}{where}.{notes}"
            return Finding("undefined", words, reading.fault.part or comparison, "", "", where, exact)
        origin = comparison.written and comparison.written != self.goal.relation.written
        name = source_of(comparison) if comparison != self.relation or origin else ""
        start = f"Counterexample{' to ' * bool(name)}{brief(name)}:"
        if reading.left is None:
            words = f"Counterexample: {brief(source_of(comparison))} is false{where}.{notes}"
            return Finding("false", words, comparison, "", "", where, exact)
        if is_matrix(reading.left):
            flat = comparison.args[0].sort == "vector"
            left, right = (portrait.shown(side, flat=flat) for side in (reading.left, reading.right))
        else:
            left, right = sides(reading)
        words = f"{start}{where}{',' * bool(where)} the left side is {left} and the right is {right}.{notes}"
        return Finding("false", words, comparison, left, right, where, exact and is_exact(reading.gap))

    def _unrefuted(self) -> Finding:
        count, met = len(self._true), len(self._met)
        if doubt := self._doubt():
            return Finding("undecided", f"Undecided: {doubt}.")
        text = f"Tested on {count:,} point{'s' * (count != 1)}"
        sizes = [x for trial in self._true.values() for x in self._sizes(trial).values()]
        text += f", in sizes up to {max(sizes)}" if sizes else ""
        if met * 4 < self._count:
            text += f" (few samples met its conditions: {met:,} of {self._count:,})"
        return Finding("tested", f"{text}; not proved.")

    def _sizes(self, trial: Trial) -> dict[Term, int]:
        """Of its matrices, its vectors and its sums."""
        ends = {s for each in having(self.relation, "Sum", "Product") for s in each.args[2].free}
        cells = trial.ev.world.cells
        counted = [s for s in self.setting.symbols if s in self.setting.sizes | ends and s.sort == "integer"]
        return {each: int(cells[each, ()]) for each in counted if (each, ()) in cells}

    def _doubt(self) -> str:
        """Why the samples in which it is true are no test."""
        trials = list(self._true.values())
        if not self._met:
            return "no point was found that satisfies its conditions"
        if any(trial.reading.state == "tied" for trial in self._met):
            return "the sides cannot be told apart at some points"
        if self._suspect:
            return "it seems to be false, but a second method of estimating it could not confirm that"
        unsure = sum(trial.reading.state == "unsure" for trial in self._met)
        if not trials or (len(trials) < LEAST_POINTS and unsure):
            return "no proof was found, and its sides could not be computed closely enough"
        families = {law.value for law in self.setting.laws.values()}
        if (
            len(families) > 1
            and families & {"Poisson", "Binomial"}
            and not having(self.setting.whole, "independent")
        ):
            return "its variables could only be drawn as independent, which no condition says they are"
        if not self._engaged.issuperset(conditional(self.relation)):
            return "its premise held at no point that was tried"
        # It is no test of a vector that it was 0, and no test of one that was not that the size was 1.
        wide = [trial for trial in trials if min(self._sizes(trial).values(), default=2) > 1]
        wide = wide or [trial for trial in trials if max(self._sizes(trial).values(), default=2) > 1]
        if not wide:
            return "its conditions were met only in size 1"
        for each in self.setting.symbols:
            if each in self.relation.free and not any(_varies(trial, each) for trial in wide):
                trivial = "constant" if is_random(each) else "0"
                return f"its conditions were met only where {each.name} is {trivial}"
        if len(trials) < LEAST_POINTS and len(self._met) * 4 < self._count:
            return f"only {len(trials)} of {self._count:,} samples met its conditions"
        return ""


def _nudged(ev: Valuation) -> World:
    world = ev.world.copy()
    cells = [cell for cell in ev.read if cell in world.cells and cell[0].sort != "integer"]
    for cell in world.rng.sample(cells, min(len(cells), world.rng.randint(1, 2))):
        flat, step = (
            entries(world.cells[cell]),
            fmpq(world.rng.choice((1, -1)), world.rng.choice((1, 2, 4, 16))),
        )
        at = world.rng.randrange(len(flat))
        flat[at] += step * world.rng.choice((1, flat[at]))
        world.cells[cell] = like(world.cells[cell], flat)
    return world


def _varies(trial: Trial, symbol: Term) -> bool:
    """Whether a vector, matrix or function is other than 0, and a random symbol other than constant."""
    world = trial.ev.world
    if not (is_linear(symbol.sort) or symbol.sort == "function") or symbol in world.setting.laws:
        return True
    if symbol not in world.styles or world.rule(symbol):
        return True
    if not is_random(symbol) and symbol.sort == "function" and (formula := world.formula(symbol)):
        return bool(having(formula, "bound")) or any(
            x != 0 for s in formula.free for x in entries(world.cell(s)) if s.sort != "integer"
        )
    owner = world.setting.twins.get(symbol, symbol)
    values = [value for (each, _), value in trial.ev.read.items() if each == owner]
    if is_random(symbol):
        return not values or any(value != values[0] for value in values)
    return any(x != 0 for value in values for x in entries(value))
