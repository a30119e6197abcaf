"""Looks for a point that meets the conditions and at which a relation fails."""

from collections.abc import Sequence
from itertools import islice
from math import inf
from typing import NamedTuple, get_args

import sympy

from kb.relations.balls import Diverges
from kb.relations.evaluation import Point
from kb.relations.meter import Meter, Reading, State
from kb.relations.sampler import Sampler, complexity, fits, simpler
from kb.relations.terms import Node, Term, free, having, switches


class Sample(NamedTuple):
    point: Point
    reading: Reading


class Effort(NamedTuple):
    """A search stops at either. Counting steps rather than seconds makes it repeatable."""

    points: int
    steps: int
    least: int
    """So many points are worth several times the steps."""


GLANCE, CROSS_CHECK, THOROUGH = Effort(40, 6_000, 3), Effort(200, 15_000, 10), Effort(1200, 70_000, 10)
_SLOW = ("log", "harmonic", "digamma", "asinh", "acosh", "LambertW")


def _weight(point: Point) -> float:
    return sum(map(complexity, point.values()))


class Search:
    def __init__(self, relation: Term, conditions: Sequence[Term] = (), *, as_sympy: bool = False) -> None:
        """With `as_sympy`, a point where a side is undefined is skipped, unless something diverges there."""
        self.meter = Meter(relation, as_sympy)
        self.conditions = [Meter(condition) for condition in conditions]
        self.sampler = Sampler(relation, conditions, moderate=self.meter.limiting)
        self.found: dict[State, list[Sample]] = {state: [] for state in get_args(State)}
        self._seen: dict[tuple[object, ...], Reading | None] = {}
        self._stream = self.sampler.points()
        self.sampler.add_edges(gap for condition in conditions for gap in switches(condition))

    @property
    def steps(self) -> int:
        return sum(meter.steps for meter in (self.meter, *self.conditions))

    @property
    def digits(self) -> float:
        """To how many digits the sides agreed at worst, where only agreement was seen."""
        return min((finding.reading.digits for finding in self.found["true"]), default=inf)

    def visit(self, point: Point) -> Reading | None:
        """The reading at a point, or None if it does not meet the conditions."""
        key = tuple(point[symbol] for symbol in self.sampler.symbols)
        if key not in self._seen:
            self._seen[key] = self._reading(point) if self._meets(point) else None
        return self._seen[key]

    def _reading(self, point: Point) -> Reading:
        self.sampler.inside.append(point)
        reading = self.meter.read(point)
        if self.meter.as_sympy and reading.fault and not isinstance(reading.fault, Diverges):
            reading = reading._replace(state="unsure")
        self.found[reading.state].append(Sample(point, reading))
        return reading

    def _meets(self, point: Point) -> bool:
        if any(condition.read(point).state != "true" for condition in self.conditions):
            return False
        # In f(t) >= 0, a t that the relation leaves free to vary means every t.
        general = [condition for condition in self.conditions if having(condition.relation, "apply")]
        spare = {s for condition in general for s in free(condition.relation)} - free(self.meter.relation)
        others = (
            {**point, symbol: value}
            for symbol in self.sampler.numbers
            if symbol in spare
            for value in self.sampler.small[symbol]
        )
        return all(
            any(c.read(other).state != "true" for c in self.conditions if c not in general)
            or all(c.read(other).state == "true" for c in general)
            for other in others
        )

    def suggest(self, partial: Point) -> Reading | None:
        """Visits a point from elsewhere, which may lack some symbols."""
        point = {symbol: values[0] for symbol, values in self.sampler.small.items()}
        point |= {s: value for s, value in partial.items() if s in self.sampler.numbers and fits(s, value)}
        return self.visit(point) or self.visit(self.sampler.completed(point))

    def run(self, effort: Effort) -> None:
        """Goes on until the effort is spent or the relation is found false."""
        for point in islice(self._stream, 3 * effort.points + 200):
            tested = len(self.found["true"]) + len(self.found["undefined"])
            allowed = effort.steps * (1 if tested >= effort.least else 8) if tested else 600_000
            if self.found["false"] or tested >= effort.points or self.steps > allowed:
                return
            self.visit(point)

    def look_further(self) -> None:
        """A logarithm grows too slowly for ordinary points to show that it is unbounded."""
        if not self.meter.limiting and having(self.meter.relation, *_SLOW):
            for point in self.sampler.astronomical():
                if not self.found["false"]:
                    self.suggest(point)

    def look_closer(self) -> None:
        """Reads the first points at which the sides only seemed equal again, to over a thousand digits."""
        agreed = [finding.point for finding in self.found["true"] if finding.reading.digits < inf]
        for point in agreed[:3] if not self.meter.limiting else []:
            if (reading := self.meter.at(point, 16)).state == "false":
                self.found["false"].append(Sample(point, reading))

    def simplest(self, state: State) -> Sample | None:
        """The simplest point in that state, after trying simpler ones."""
        if not self.found[state]:
            return None

        def best() -> Sample:
            return min(self.found[state], key=lambda finding: _weight(finding.point))

        allowed = self.steps + CROSS_CHECK.steps * (4 if self.meter.limiting else 2)
        grid = (point for point in islice(self.sampler.grid(), 60) if _weight(point) < _weight(best().point))
        for point in grid if self.sampler.symbols else ():
            if self.steps < allowed:
                self.visit(self.sampler.completed(point))
        for _ in range(12):
            before = best()
            for symbol in self.sampler.symbols:
                start = best().point
                for value in simpler(symbol, start[symbol], self.sampler.small[symbol]):
                    reading = self.steps < allowed and self.visit(
                        self.sampler.completed({**start, symbol: value})
                    )
                    if reading and reading.state == state:
                        break
            if best() is before:
                break
        return best()

    def doubt(self) -> Sample | None:
        """A small point at which a strict comparison could not be told from an equality."""

        def small(value: Node) -> bool:
            return isinstance(value, sympy.Lambda) or bool(value == 0 or 0.05 < abs(value) <= 4)

        tied = [finding for finding in self.found["tied"] if all(map(small, finding.point.values()))]
        plain = [f for f in tied if _weight(f.point) < 20 * len(f.point) + 1]
        return min(plain, key=lambda finding: _weight(finding.point), default=None)
