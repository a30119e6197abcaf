"""Looks for a point that meets the conditions and at which a relation fails."""

from collections.abc import Iterable, Sequence
from itertools import islice
from math import inf
from typing import NamedTuple

import sympy
from mpmath import mp

from kb.verify.relations.balls import Diverges, maybe_zero, sign, size
from kb.verify.relations.budget import attempt
from kb.verify.relations.evaluation import Evaluation, Point, switches
from kb.verify.relations.reading import PRECISION, Meter, Reading, slack
from kb.verify.relations.sampling import Sampler, complexity, fits, simpler
from kb.verify.relations.terms import CALCULUS, Node, Term, free, having, minus


class Finding(NamedTuple):
    point: Point
    reading: Reading


class Effort(NamedTuple):
    """A search stops at either. Counting steps rather than seconds makes it repeatable."""

    points: int
    steps: int


GLANCE, CROSS_CHECK, THOROUGH = Effort(40, 6_000), Effort(150, 15_000), Effort(1500, 100_000)


def _weight(point: Point) -> float:
    return sum(map(complexity, point.values()))


class Search:
    def __init__(self, relation: Term, conditions: Sequence[Term] = (), *, as_sympy: bool = False) -> None:
        """With `as_sympy`, a point where a side is undefined is skipped, unless something diverges there."""
        self.meter = Meter(relation, as_sympy)
        self.conditions = [Meter(condition) for condition in conditions]
        self.sampler = Sampler(relation, conditions, moderate=self.meter.limiting)
        self.found: dict[str, list[Finding]] = {
            "true": [],
            "false": [],
            "undefined": [],
            "tied": [],
            "unsure": [],
        }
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
        reading = self.meter.read(point, closely=len(self.found["true"]) < 3)
        if self.meter.as_sympy and reading.fault and not isinstance(reading.fault, Diverges):
            reading = reading._replace(state="unsure")
        self.found[reading.state].append(Finding(point, reading))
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
        draws = 4 * effort.points + 200
        for point in islice(self._stream, draws):
            self.visit(point)
            tested = len(self.found["true"]) + len(self.found["undefined"])
            # A few points are worth waiting for, however much each costs.
            allowed = effort.steps * (1 if tested >= 4 else 10) if tested else 600_000
            if self.found["false"] or tested >= effort.points or self.steps > allowed:
                return

    def dig(self) -> None:
        """The search for what has no proof: at edges, on many points, and where the margin is thinnest."""
        self.sampler.add_edges(switches(self.meter.relation))
        self.run(THOROUGH)
        if not self.found["false"] and not self.meter.limiting:
            self._descend()

    def _descend(self) -> None:
        near = [
            f
            for f in self.found["true"]
            if all(f.point[s].is_Rational for s in self._reals()) and slack(f.reading) < inf
        ]
        starts: list[Finding] = []
        # The thinnest margin in each of several bands of size, as most lie where the sides merely approach.
        for finding in sorted(near, key=lambda finding: slack(finding.reading)):
            sizes = [abs(finding.point[symbol]) for symbol in self._reals()]
            if all(1e-3 < each < 1e4 for each in sizes) and all(self._apart(finding, s) for s in starts):
                starts.append(finding)
        allowed = self.steps + THOROUGH.steps // 2
        for point, reading in starts[:8] if self._reals() else []:
            step = sympy.Rational(1, 8)
            for _ in range(60):
                moves = [{**point, s: point[s] + way * step} for s in self._reals() for way in (1, -1)]
                tried = [Finding(p, r) for p in self._fitting(moves) if (r := self.visit(p))]
                if self.found["false"] or self.steps > allowed:
                    return
                best = min(tried, key=lambda finding: slack(finding.reading), default=None)
                if best and slack(best.reading) < slack(reading):
                    point, reading = best
                elif (step := step / 4) < 1e-9:
                    break

    def _reals(self) -> list[Node]:
        return [symbol for symbol in self.sampler.numbers if symbol.is_real and not symbol.is_integer]

    def _apart(self, one: Finding, other: Finding) -> bool:
        pairs = [(float(one.point[symbol]), float(other.point[symbol])) for symbol in self._reals()]
        return any(abs(a - b) > 0.3 * max(abs(a), abs(b), 0.5) for a, b in pairs)

    def _fitting(self, points: Iterable[Point]) -> list[Point]:
        return [self.sampler.completed(p) for p in points if all(fits(s, p[s]) for s in self.sampler.numbers)]

    def crossing(self) -> tuple[Point, Node] | None:
        """A point beside which something that must not be zero changes sign, and that term.

        No sample lands on the root of cos(x) - x, but `cos(x) != x` is false all the same.
        """
        relation = self.meter.relation
        if having(relation, "Or") or self.meter.limiting:
            return None
        guards = [minus(*part.args) for part in having(relation, "!=")]
        guards += [p.args[0] for p in having(relation, "Pow") if getattr(p.args[1], "is_negative", False)]
        guards += [switches(wave)[0] for wave in having(relation, "tan", "sec", "cot", "csc")]
        points = sorted((finding.point for finding in self.found["true"]), key=_weight)[:100]
        for guard in guards:
            if free(guard) <= set(self.sampler.symbols) and not having(guard, *CALCULUS):
                root = attempt(1, lambda: self._root(guard, points))  # noqa: B023
                if root:
                    return root, guard
        return None

    def _root(self, guard: Node, points: list[Point]) -> Point | None:
        def value(point: Point) -> object:
            with mp.workprec(PRECISION):
                return attempt(0.1, lambda: Evaluation(point).value(guard, {}))

        def side(point: Point) -> int:
            number = value(point)
            return 0 if number is None or maybe_zero(number) else sign(number)

        sides = {way: [point for point in points if side(point) == way][:3] for way in (1, -1)}
        for above, below in ((a, b) for a in sides[1] for b in sides[-1]):
            below = {**above, **{symbol: below[symbol] for symbol in self._reals()}}
            if side(below) >= 0:
                continue
            for _ in range(80):
                middle = {**above, **{s: (above[s] + below[s]) / 2 for s in self._reals()}}
                above, below = (middle, below) if side(middle) > 0 else (above, middle)
            ends = [value(above), value(below)]
            if all(end is not None and size(end) < 1e-15 for end in ends) and self._surrounded(above):
                return above
        return None

    def _surrounded(self, point: Point) -> bool:
        """Whether the conditions hold around the point, and do not just leave out the root."""
        shifts = [
            {**point, **{s: point[s] + sympy.Rational(way, 10**9) for s in self._reals()}} for way in (1, -1)
        ]
        edges = [gap for c in self.conditions for gap in switches(c.relation)]
        with mp.workprec(PRECISION):
            clear = all(size(Evaluation(point).value(gap, {})) > 1e-12 for gap in edges)
        return clear and len(self._fitting(shifts)) == 2 and all(map(self._meets, shifts))

    def simplest(self, state: str) -> Finding | None:
        """The simplest point in that state, after trying simpler ones."""
        if not self.found[state]:
            return None

        def best() -> Finding:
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

    def doubt(self) -> Finding | None:
        """A small point at which a strict comparison could not be told from an equality."""

        def small(value: Node) -> bool:
            return isinstance(value, sympy.Lambda) or bool(value == 0 or 0.05 < abs(value) <= 4)

        tied = [finding for finding in self.found["tied"] if all(map(small, finding.point.values()))]
        plain = [f for f in tied if _weight(f.point) < 20 * len(f.point) + 1]
        return min(plain, key=lambda finding: _weight(finding.point), default=None)
