"""Looks for a point that meets the conditions and at which a relation fails."""

import time
from collections.abc import Iterable
from contextlib import suppress
from itertools import islice
from math import inf
from typing import NamedTuple, get_args

from kb.falsifier.calculus import MAX_ORDER
from kb.falsifier.evaluation import Point
from kb.falsifier.models import model
from kb.falsifier.points import Sampler, approximately, complexity, fitted, simpler
from kb.falsifier.readings import Meter, Reading, State
from kb.prover.draft import CALCULUS, FAILURES
from kb.prover.proofs import holds
from kb.terms.binding import substituted
from kb.terms.goal import Goal
from kb.terms.term import Term, having, is_within, negated


class Sample(NamedTuple):
    point: Point
    reading: Reading


class Effort(NamedTuple):
    """A search stops at either. Counting steps rather than seconds makes it repeatable."""

    points: int
    steps: int
    least: int
    """So many points are worth several times the steps."""


GLANCE, CROSS_CHECK, THOROUGH = Effort(30, 6_000, 1), Effort(200, 30_000, 10), Effort(1200, 150_000, 10)
MAX_DEGREE = 100
_SLOW = ("log", "harmonic", "digamma", "asinh", "acosh", "LambertW", "Sum", "Product")


def weight(point: Point) -> float:
    return sum(map(complexity, point.values()))


class Search:
    def __init__(self, goal: Goal, deadline: float) -> None:
        self.goal = goal
        self.meter = Meter(goal.relation, deadline)
        self.conditions = [Meter(condition, deadline) for condition in goal.hypotheses]
        self.sampler = Sampler(goal.relation, goal.hypotheses, moderate=bool(self.meter.depth))
        self.found: dict[State, list[Sample]] = {state: [] for state in get_args(State)}
        self.unsettled: list[Sample] = []
        """The exceptional points at which nothing could be said."""
        self._seen: dict[tuple[Term, ...], Reading | None] = {}
        self._stream = self.sampler.points()

    def allow(self, deadline: float) -> None:
        for meter in (self.meter, *self.conditions):
            meter.deadline = deadline

    @property
    def steps(self) -> int:
        return sum(meter.steps for meter in (self.meter, *self.conditions))

    @property
    def is_over(self) -> bool:
        return bool(self.found["false"]) or time.monotonic() > self.meter.deadline

    @property
    def digits(self) -> float:
        """To how many digits the sides agreed at worst, where only agreement was seen."""
        return min((sample.reading.digits for sample in self.found["true"]), default=inf)

    def visit(self, point: Point) -> Reading | None:
        """The reading at a point, or None if it does not meet the conditions."""
        key = tuple(point[each] for each in self.sampler.symbols)
        if key not in self._seen:
            reading = self.meter.read(point) if all(each.is_met(point) for each in self.conditions) else None
            if time.monotonic() > self.meter.deadline and (reading is None or reading.state == "unsure"):
                return None
            self._seen[key] = reading
            if reading:
                self.sampler.inside.append(point)
                self.found[reading.state].append(Sample(point, reading))
        return self._seen[key]

    def suggest(self, partial: Point) -> Reading | None:
        """Visits a point from elsewhere, which may lack some symbols."""
        point = dict(
            self.sampler.inside[0]
            if self.sampler.inside
            else {s: v[0] for s, v in self.sampler.small.items()}
        )
        for each, value in partial.items():
            if each in point and (found := value if each.sort == "function" else fitted(each, value)):
                point[each] = found
        moved = (self.visit(self.sampler.completed(point)) for _ in range(6))
        return self.visit(point) or next(
            (reading for reading in moved if reading and reading.state != "true"), None
        )

    def ask_z3(self, *, refuting: bool) -> None:
        """For a point that meets the conditions, and perhaps one at which the relation is false too."""
        with suppress(*FAILURES):
            wanted = [*self.goal.conditions, *[negated(self.goal.relation)] * refuting]
            if partial := model(wanted, self.meter.deadline):
                self.suggest(partial)

    def run(self, effort: Effort, points: Iterable[Point] | None = None) -> None:
        """Goes on until the effort is spent or the relation is found false."""
        start = self.steps
        for point in islice(points or self._stream, 3 * effort.points + 200):
            tested = len(self.found["true"]) + len(self.found["undefined"])
            allowed = effort.steps * (1 if tested >= effort.least else 8)
            if self.is_over or (tested >= effort.points and not points) or self.steps - start > allowed:
                return
            reading = self.visit(point)
            if points and reading and reading.state in ("unsure", "tied") and not self._is_high_order(point):
                self.unsettled.append(Sample(point, reading))

    def _is_high_order(self, point: Point) -> bool:
        """Of a derivative or a special function. That it cannot be computed casts no doubt on it."""
        orders = [substituted(node.args[2], point) for node in having(self.goal.relation, "Derivative")]
        sizes = [(order, MAX_ORDER) for order in orders if not order.loose]
        sizes += [(value, MAX_DEGREE) for each, value in point.items() if each.sort == "integer"]
        return any(not -most <= (approximately(order) or 0) <= most for order, most in sizes)

    def look_further(self) -> None:
        """A logarithm, sum or integral may grow too slowly for ordinary points to show it unbounded."""
        ordered = having(self.meter.relation, "<", "<=", ">", ">=") or not having(
            self.meter.relation, "Sum", "Product"
        )
        integrals = having(self.meter.relation, "Integral")
        is_proper = self.meter.depth == 1 and any(end.free for each in integrals for end in each.args[1:])
        if ordered and (is_proper or (not self.meter.depth and having(self.meter.relation, *_SLOW))):
            for point in self.sampler.far_out((60, 400) if is_proper else (10**3, 10**4, 10**7)):
                if not self.is_over:
                    self.suggest(point)

    def look_closer(self) -> None:
        """Reads the first points at which the sides only seemed equal again, to over a thousand digits."""
        agreed = [
            s
            for s in (*self.found["true"], *self.found["tied"])
            if s.reading.digits < inf and not s.reading.estimated
        ]
        for sample in agreed[:3]:
            reading = self.meter.at(sample.point, 4 if self.meter.depth else 16, proofs=1)
            if reading.state != "unsure" and not reading.estimated:
                self.found[sample.reading.state].remove(sample)
                self.found[reading.state].append(Sample(sample.point, reading))

    def settle(self, seconds: float) -> None:
        """Asks the prover about a few of the points at which numbers could not tell."""
        deadline = time.monotonic() + seconds
        for sample in [*self.unsettled, *sorted(self.found["unsure"], key=lambda each: weight(each.point))][
            :4
        ]:
            if sample in self.found[sample.reading.state] and not self.found["false"]:
                with suppress(*FAILURES):
                    claim = substituted(self.goal.relation, sample.point)
                    ways: dict[State, Term] = {"false": negated(claim), "true": claim}
                    for state, shown in ways.items():
                        if (claim.free != self.goal.relation.free or state == "false") and holds(
                            shown, (), (deadline - time.monotonic()) / 3, CALCULUS
                        ):
                            self.found[sample.reading.state].remove(sample)
                            self.found[state].append(Sample(sample.point, Reading(state, self.goal.relation)))
                            self.unsettled = [other for other in self.unsettled if other is not sample]
                            break

    def simplest(self, state: State) -> Sample | None:
        """The simplest point in that state, after trying simpler ones. One without estimates comes first."""
        if not self.found[state]:
            return None

        def best() -> Sample:
            return min(self.found[state], key=lambda sample: (sample.reading.estimated, weight(sample.point)))

        def tried(point: Point) -> Reading | None:
            in_time = self.steps < allowed and time.monotonic() < self.meter.deadline
            return self.visit(self.sampler.completed(point)) if in_time else None

        allowed = self.steps + CROSS_CHECK.steps * 2
        for point in islice(self.sampler.grid(), 60) if self.sampler.symbols else ():
            if weight(point) < weight(best().point):
                tried(point)
        for _ in range(12):
            before = best()
            for each in self.sampler.symbols:
                start = best().point
                for value in simpler(each, start[each], self.sampler.small[each]):
                    if (reading := tried({**start, each: value})) and reading.state == state:
                        break
            if best() is before:
                break
        return best()

    def tie(self) -> Sample | None:
        """A small point at which a strict comparison could not be told from an equality."""
        return next(iter(_plain(self.found["tied"])), None)

    def plain_doubts(self) -> list[Sample]:
        """The small points at which nothing could be said, if they are too many to pass over."""
        unsure = _plain(self.found["unsure"])
        return unsure if 2 * len(unsure) > len(_plain(self.found["true"])) else []


def _plain(samples: list[Sample]) -> list[Sample]:
    def is_small(value: Term) -> bool:
        size = approximately(value)
        return not is_within(value, "real") or (size is not None and (size == 0 or 0.05 < abs(size) <= 4))

    small = [
        s for s in samples if all(map(is_small, s.point.values())) and weight(s.point) < 20 * len(s.point) + 1
    ]
    return sorted(small, key=lambda sample: weight(sample.point))
