"""The points at which a relation is tried: small ones, edges, constants that it mentions, and wide scales."""

import random
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import cache, lru_cache
from itertools import count, cycle, islice
from math import floor, inf, log2

from flint import acb, ctx

from kb.falsifier.edges import solutions, switches
from kb.falsifier.evaluation import Evaluation, Point
from kb.falsifier.values import NoValue, Unsure, is_exact, size
from kb.kernel.algebra import normal
from kb.prover.draft import FAILURES
from kb.terms.binding import bind, substituted
from kb.terms.domains import type_fact
from kb.terms.prefix import order
from kb.terms.reader import read
from kb.terms.scope import Scope
from kb.terms.term import (
    ONE,
    PI,
    ZERO,
    I,
    Term,
    conjuncts,
    having,
    is_within,
    joined,
    make,
    number,
    replaced,
    symbol,
    walk,
)


def complexity(value: Term) -> float:
    """Low for what a person would try first."""
    if value.head != "number":
        return (
            5 * (value.head not in ("lambda", "bound"))
            + 1.5 * (value.head == "bound")
            + sum(map(complexity, value.args)) / 2
        )
    top, bottom = value.value.as_integer_ratio()
    digits = len(str(abs(top) % 10**100).rstrip("0"))
    return log2(abs(top) + 1) + 1.3 * log2(bottom) + 0.3 * int(top < 0) + digits * (digits > 3)


def _rank(value: Term) -> tuple[float, str]:
    return complexity(value), order(value)


@lru_cache(maxsize=65536)
def fitted(variable: Term, value: Term) -> Term | None:
    """The value in its plainest form, if it surely exists and is of the symbol's type."""
    with suppress(NoValue, Unsure, *FAILURES), ctx.workprec(256):
        ev = Evaluation({}, 2000, inf)
        found = ev.value(value)
        value = number(Fraction(int(found.p), int(found.q))) if is_exact(found) else normal(value)
        if is_within(value, variable.sort) and ev.truth(type_fact(variable, value)):
            return value
    return None


def approximately(value: Term) -> Fraction | None:
    """Of a real value that is of a moderate size."""
    if value.head == "number" or not is_within(value, "real"):
        return value.value if value.head == "number" else None
    with suppress(NoValue, Unsure), ctx.workprec(256):
        ball = acb(Evaluation({}, 2000, inf).value(value))
        if 1e-300 < size(ball) < 1e300:
            mantissa, exponent = ball.real.mid().man_exp()
            return int(mantissa) * Fraction(2) ** int(exponent)
    return None


@cache
def _small() -> list[Term]:
    fractions = {Fraction(p, q) for q in (1, 2, 3, 4, 10) for p in range(-5, 6)} | set(
        map(Fraction, range(-12, 13))
    )
    others = [
        *(PI * times for times in (1, Fraction(1, 2), -1, Fraction(-1, 2), 2, Fraction(1, 4))),
        make("E"),
        ONE / make("E"),
    ]
    plane = [I * b + a for a in (0, 1, -1, Fraction(1, 2), -2) for b in (1, -1, 4, Fraction(-1, 3))]
    return sorted({*map(number, fractions), *map(normal, others + plane)}, key=_rank)


_BODIES = """0, 1, -1, s, -s, s**2, 1 - s, s + 2, -s**2, s**3, exp(s), exp(-s), sin(3*s), 1/(1 + s**2),
    exp(-s**2), s**3 - 3*s + 1, atan(s), 1/2, 2, 3, c, -c, c*s, -c*s, c*s**2, c*s*(2 - s), c*sin(c*s), 1/c,
    s/c"""
_ROUGH = "Abs(s), sign(s), sqrt(Abs(s)), KroneckerDelta(s,0)"
_WILD = "Piecewise((0,s==0),(1/s**3,True)), Piecewise((0,s==0),(sin(1/s),True)), exp(s**4)"
"""For limits, which are all that would notice."""


@lru_cache(maxsize=64)
def functions(arity: int, sources: str = f"{_BODIES}, {_ROUGH}", large: int = 10) -> list[Term]:
    """`large` is above every constant in the relation."""
    names = [symbol("tuvw"[at] if at < 4 else f"t{at}", "real") for at in range(arity)]
    values = {
        symbol("s", "real"): joined("+", [n * (at + 1) if at else n for at, n in enumerate(names)]),
        symbol("c", "real"): number(large),
    }
    scope = Scope({"s": "real", "c": "real"}, {})
    bodies = [replaced(read(source, scope), values) for source in re.split(r",\s+", sources)]
    bodies += [joined("*", names), joined("+", names), (names[0] - names[-1]) ** 2] * (arity > 1)
    for name in reversed(names):
        bodies = [bind("lambda", name, body) for body in bodies]
    return sorted(set(bodies), key=_rank)


class Sampler:
    def __init__(self, relation: Term, conditions: Sequence[Term], *, moderate: bool) -> None:
        """With `moderate`, it stays within the sizes at which integrals and series can be estimated."""
        whole = make("and", relation, *conditions)
        self.symbols = sorted(whole.free, key=lambda each: each.name)
        self.numbers = [each for each in self.symbols if each.sort != "function"]
        self.inside: list[Point] = []
        """Points known to meet the conditions, near which others are drawn."""
        self._constants = sorted({part for part in walk(whole) if part.head == "number"}, key=_rank)
        self.small = {each: [v for v in _small() if fitted(each, v)] for each in self.numbers}
        large = 10 ** len(
            str(max((floor(abs(c.value)) for c in self._constants if abs(c.value) < 10**300), default=0))
        )
        kinds = [_BODIES]
        if not having(whole, "Derivative"):
            kinds += [_ROUGH, _WILD] if having(whole, "Limit") else [_ROUGH]
        for each in self.symbols:
            if each.sort == "function":
                arity = next(
                    (len(call.args) - 1 for call in having(whole, "apply") if call.args[0] == each), 1
                )
                self.small[each] = functions(arity, ", ".join(kinds), large)
        self._random = random.Random(0)
        self._powers = (1, 2, 3, 6, 7) if moderate else (1, 2, 3, 4, 6, 7, 9, 12, 18, 26, 40, 100)
        gaps = [gap for part in (*conditions, relation) for gap in switches(part)][:60]
        self._edges = list(
            dict.fromkeys(
                (x, v) for gap in gaps for x in self.numbers if x in gap.free for v in solutions(gap, x)
            )
        )
        self._pins: list[tuple[Term, tuple[Term, ...]]] = []
        self._pin([part for condition in conditions for part in conjuncts(condition) if part.head == "=="])

    def _pin(self, equations: list[Term]) -> None:
        """Solves each equation for one symbol, since no random point would meet it."""
        for equation in equations:
            with suppress(*FAILURES):
                gap = equation.args[0] - equation.args[1]
                for pinned, values in reversed(self._pins):
                    gap = substituted(gap, {pinned: values[0]})
                options = [(x, solutions(gap, x)) for x in reversed(self.numbers) if x in gap.free]
                if options := [option for option in options if option[1]]:
                    self._pins.insert(0, min(options, key=lambda o: (o[0].sort == "integer", len(o[1]))))

    def completed(self, point: Point) -> Point:
        """The point, moved onto the equations among the conditions."""
        point = dict(point)
        for pinned, values in self._pins:
            self._move(point, pinned, self._random.choice(values))
        return point

    def _move(
        self, point: dict[Term, Term], variable: Term, target: Term, offset: Fraction = Fraction(0)
    ) -> bool:
        with suppress(*FAILURES):
            near = substituted(target, point) + offset
            value = fitted(variable, make("floor", near) if variable.sort == "integer" else near)
            if value and complexity(value) < 1500 and sum(1 for _ in walk(value)) < 60:
                point[variable] = value
                return True
        return False

    def grid(self) -> Iterator[Point]:
        """Every combination of small values, simplest first."""

        def ranked(symbols: list[Term], total: int) -> Iterator[Point]:
            pool = self.small[symbols[0]]
            if len(symbols) == 1:
                yield from ({symbols[0]: value} for value in pool[total : total + 1])
                return
            for rank, value in enumerate(pool[: total + 1]):
                yield from ({symbols[0]: value, **rest} for rest in ranked(symbols[1:], total - rank))

        for total in range(sum(map(len, self.small.values()))):
            yield from ranked(self.symbols, total)

    def on_edges(self) -> Iterator[Point]:
        """Exactly where some part vanishes, which is where a general rule has its exceptions."""
        for turn in range(3):
            for variable, target in self._edges[:60]:
                point = dict(self._random.choice(self.inside)) if self.inside else self._scattered()
                point = (
                    point
                    if turn
                    else {each: values[min(1, len(values) - 1)] for each, values in self.small.items()}
                )
                if self._move(point, variable, target):
                    yield self.completed(point)

    def points(self) -> Iterator[Point]:
        """An endless mixture, so that however few can be afforded, they are of every kind."""
        if not self.symbols:
            yield {}
            return
        kinds = [self._scattered, self._tiny, self._near_edge, self._near_inside, self._wide]
        streams = [self.grid(), self._counting(), *(iter(kind, None) for kind in kinds)]
        for stream in cycle(streams):
            yield from map(self.completed, islice(stream, 1))

    def far_out(self, logarithms: Sequence[int]) -> Iterator[Point]:
        """One symbol at a time, so large or so small that even its logarithm is far out."""
        for variable in self.numbers:
            sizes = [make("exp", way * each) for each in logarithms for way in (1, -1)]
            for value in (
                [number(10**power) for power in (5, 9, 20, 100, 1000)]
                if variable.sort == "integer"
                else sizes
            ):
                yield from ({variable: v} for v in (value, -value) if fitted(variable, v))

    def _counting(self) -> Iterator[Point]:
        """Each symbol at every whole number in turn."""
        counted = [each for each in self.numbers if each.sort == "integer"] or self.numbers
        for n in islice(count(2), 10_000 if counted else 0):
            for variable in counted:
                for value in (number(n), number(-n)) if n <= 128 else (number(n),):
                    if fitted(variable, value):
                        yield {**self._scattered(), variable: value}

    def _scattered(self) -> dict[Term, Term]:
        return {each: self._ordinary(each) for each in self.symbols}

    def _tiny(self) -> Point:
        """Further into the grid than counting gets, when there are many symbols."""
        return {each: self._random.choice(self.small[each][:7]) for each in self.symbols}

    def _ordinary(self, variable: Term) -> Term:
        if variable.sort in ("real", "complex") and self._random.random() < 0.6:
            a, b = (
                Fraction(self._random.randint(-999, 999), self._random.choice((1000, 250, 100))) for _ in "ri"
            )
            return self._either_sign(variable, number(a) if variable.sort == "real" else I * b + a)
        return self._random.choice(self.small[variable])

    def _either_sign(self, variable: Term, value: Term) -> Term:
        return fitted(variable, value) or fitted(variable, -value) or self.small[variable][0]

    def _offset(self, variable: Term) -> Fraction:
        steps = (
            [Fraction(n) for n in (1, 1, 2)]
            if variable.sort == "integer"
            else [Fraction(1, 10**power) for power in (0, *self._powers)]
        )
        return Fraction(self._random.choice((0, 1, -1)) * self._random.choice(steps))

    def _wide(self) -> Point:
        point = self._scattered()
        for variable in self._random.sample(self.numbers, self._random.randint(0, len(self.numbers))):
            scale = Fraction(10) ** (self._random.choice(self._powers) * self._random.choice((1, -1)))
            scale = 1 / scale if variable.sort == "integer" and scale < 1 else scale
            value = scale * self._random.choice((1, -1)) * self._random.randint(1, 9)
            point[variable] = self._either_sign(
                variable, number(value + self._random.randint(0, int(scale >= 1)))
            )
        return point

    def _near_edge(self) -> Point:
        point = (
            dict(self._random.choice(self.inside))
            if self.inside and self._random.random() < 0.3
            else self._scattered()
        )
        for variable in self._random.sample(
            self.numbers, min(len(self.numbers), self._random.choice((1, 1, 2, 3)))
        ):
            constant = self._random.choice([*self._constants, ZERO, ONE])
            targets = [constant, constant, -constant, ONE / constant, self._random.choice(self.numbers)]
            edges = [value for other, value in self._edges if other == variable]
            target = self._random.choice(edges if edges and self._random.random() < 0.7 else targets)
            self._move(point, variable, target, self._offset(variable))
        return point

    def _near_inside(self) -> Point:
        """A step from a known point, or between two, which reaches into narrow domains."""
        if not self.inside or not self.numbers:
            return self._scattered()
        point, other = dict(self._random.choice(self.inside)), self._random.choice(self.inside)
        if self._random.random() < 0.4:
            share = Fraction(self._random.randint(1, 9), 10)
            moves = {each: (other[each] - point[each]) * share for each in self.numbers}
        else:
            each = self._random.choice(self.numbers)
            moves = {
                each: self._random.choice((number(self._offset(each)), point[each], self._ordinary(each)))
            }
        for variable, move in moves.items():
            if (
                complexity(point[variable]) + complexity(move) < 400
                and sum(1 for _ in walk(point[variable])) < 10
            ):
                self._move(point, variable, variable + move)
        return point


def simpler(variable: Term, value: Term, small: list[Term]) -> list[Term]:
    """Values to try in place of this one, simplest first."""
    options = set(small)
    if (exact := approximately(value)) and 1e-300 < abs(exact) < 1e300:
        magnitude, sign = (
            int((log2(abs(exact.numerator)) - log2(exact.denominator)) * 0.30103),
            1 if exact > 0 else -1,
        )
        units = [Fraction(10) ** (magnitude - digits) for digits in range(-1, 45)]
        near = {(floor(exact / unit) + up) * unit for unit in units for up in (0, 1)}
        near |= {sign * Fraction(10) ** power for power in range(-abs(magnitude), abs(magnitude) + 1)}
        near |= {exact.limit_denominator(most) for most in (10, 100, 1000)}
        near |= {Fraction(sign * n) for n in range(130)} | {exact - sign, exact / 2}
        options |= {number(each) for each in near if fitted(variable, number(each))}
    return sorted((option for option in options if complexity(option) < complexity(value)), key=_rank)
