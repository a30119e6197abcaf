"""The points at which a relation is tried: small ones, edges, constants that it mentions, and wide scales."""

import random
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, lru_cache
from itertools import count, cycle, islice
from math import log2

import sympy
from sympy import Integer, Rational

from kb.relations.budget import attempt
from kb.relations.evaluation import Point
from kb.relations.symbolic import build
from kb.relations.terms import CALCULUS, Expr, Node, Term, free, from_sympy, having, minus, walk

_TRAITS = (
    *("integer", "real", "positive", "nonnegative", "negative", "nonpositive", "nonzero"),
    *("even", "odd", "prime", "rational", "irrational", "imaginary"),
)


def complexity(value: Expr) -> float:
    """Low for what a person would try first."""
    if isinstance(value, sympy.Lambda):
        return float(sympy.count_ops(value.expr) + len(value.expr.free_symbols))
    if value.is_Rational:
        digits = len(str(abs(value.p) % 10**100).rstrip("0"))
        return log2(abs(value.p) + 1) + 1.3 * log2(value.q) + 0.3 * bool(value.p < 0) + digits * (digits > 3)
    return 5 + sum(complexity(arg) for arg in value.args) / 2


@lru_cache(maxsize=256)
def _traits(symbol: Expr) -> list[str]:
    return [f"is_{trait}" for trait in _TRAITS if getattr(symbol, f"is_{trait}")]


def fits(symbol: Expr, value: Expr) -> bool:
    """Whether the value is of the symbol's type."""
    return bool(value.is_finite) and all(getattr(value, trait) for trait in _traits(symbol))


@cache
def _small() -> list[Expr]:
    fractions = {Rational(p, q) for q in (1, 2, 3, 4, 10) for p in range(-5, 6)}
    others = [
        sympy.pi,
        sympy.pi / 2,
        -sympy.pi,
        -sympy.pi / 2,
        2 * sympy.pi,
        sympy.pi / 4,
        sympy.E,
        1 / sympy.E,
    ]
    plane = [a + b * sympy.I for a in (0, 1, -1, Rational(1, 2), -2) for b in (1, -1, 4, Rational(-1, 3))]
    return sorted({*fractions, *map(Integer, range(-12, 13)), *others, *plane}, key=_order)


def _order(value: Expr) -> tuple[float, str]:
    return complexity(value), str(value)


def _functions(arity: int, smooth: bool) -> list[Expr]:
    names = (
        sympy.symbols("t u v w", real=True)[:arity] if arity <= 4 else sympy.symbols(f"t:{arity}", real=True)
    )
    t = sum((at + 1) * name for at, name in enumerate(names))
    bodies = [
        0,
        1,
        -1,
        t,
        -t,
        t**2,
        1 - t,
        t + 2,
        -(t**2),
        t**3,
        sympy.exp(t),
        sympy.exp(-t),
        sympy.sin(3 * t),
    ]
    bodies += [1 / (1 + t**2), sympy.exp(-(t**2)), t**3 - 3 * t + 1, sympy.atan(t), Rational(1, 2), 2]
    bodies += [sympy.Mul(*names), sympy.Add(*names), (names[0] - names[-1]) ** 2]
    bodies += [] if smooth else [abs(t), sympy.sign(t), sympy.sqrt(abs(t))]
    return sorted({sympy.Lambda(tuple(names), body) for body in bodies}, key=_order)


def conjuncts(relation: Term) -> list[Term]:
    return [c for part in relation.args for c in conjuncts(part)] if relation.head == "And" else [relation]


def _solutions(gap: Expr, symbol: Expr) -> list[Node]:
    """Where the gap may be zero. Every point is checked afterwards, so a wrong one does no harm."""
    plain = sympy.Dummy(real=symbol.is_real)
    found = attempt(
        0.2, lambda: sympy.solve(gap.xreplace({symbol: plain}), plain, check=False, simplify=False)
    )
    return [
        from_sympy(value) for value in found or [] if isinstance(value, sympy.Expr) and value.count_ops() < 40
    ]


class Sampler:
    def __init__(self, relation: Term, conditions: Sequence[Term], *, moderate: bool) -> None:
        """With `moderate`, it stays within the sizes at which integrals and limits can be trusted."""
        whole = Term("And", (relation, *conditions))
        self.symbols = sorted(free(whole), key=str)
        self.numbers = [symbol for symbol in self.symbols if isinstance(symbol, sympy.Symbol)]
        self.inside: list[Point] = []
        """Points known to meet the conditions, near which others are drawn."""
        self.small = {
            symbol: [v for v in _small() if fits(symbol, v)] or [Integer(1)] for symbol in self.numbers
        }
        for call in having(whole, "apply"):
            self.small[call.args[0]] = _functions(
                len(call.args) - 1, smooth=bool(having(whole, "Derivative"))
            )
        self._random = random.Random(0)
        self._powers = (1, 2, 3, 6, 7) if moderate else (1, 2, 3, 4, 6, 7, 9, 12, 18, 26, 40, 100)
        self._constants = sorted({leaf for leaf in walk(whole) if isinstance(leaf, Rational)}, key=complexity)
        self._edges: list[tuple[Expr, Node]] = []
        self._pins: list[tuple[Expr, list[Node]]] = []
        self._pin([part for condition in conditions for part in conjuncts(condition) if part.head == "=="])

    def _pin(self, equations: list[Term]) -> None:
        """Solves each equation for one symbol, since no random point would meet it."""
        solved: dict[Expr, Expr] = {}
        for equation in equations:
            gap = attempt(0.2, lambda: build(minus(*equation.args), expand=True).subs(list(solved.items())))  # noqa: B023
            if gap is None or having(equation, "Mod", "floor", "gcd"):
                continue
            unknowns = [symbol for symbol in reversed(self.numbers) if gap.has(symbol)]
            for symbol in sorted(unknowns, key=lambda s: (bool(s.is_integer), gap.diff(s).has(s))):
                if values := _solutions(gap, symbol):
                    self._pins.insert(0, (symbol, values))
                    solved[symbol] = build(values[0])
                    break

    def add_edges(self, gaps: Iterable[Node]) -> None:
        """Draws later points at and beside the zeros of these terms too."""

        def work() -> None:
            for gap in gaps:
                if not having(gap, *CALCULUS, "apply", "entry") and free(gap) <= set(self.numbers):
                    expr = attempt(0.1, lambda: build(gap))  # noqa: B023
                    for symbol in sorted(free(expr), key=str)[:3]:
                        self._edges += [(symbol, value) for value in _solutions(expr, symbol)]

        attempt(0.8, work)

    def completed(self, point: Point) -> Point:
        """The point, moved onto the equations among the conditions."""
        point = dict(point)
        for symbol, values in self._pins:
            self._move(point, symbol, self._random.choice(values), Integer(0))
        return point

    def _move(self, point: dict[Expr, Expr], symbol: Expr, target: Node, offset: Expr) -> None:
        def work() -> Expr:
            value = build(target, point) + offset
            value = sympy.floor(value) if symbol.is_integer else value
            return value if not value.free_symbols and fits(symbol, value) and abs(value) < 10**200 else None

        if (value := attempt(0.1, work)) is not None:
            point[symbol] = value

    def grid(self) -> Iterator[Point]:
        """Every combination of small values, simplest first."""

        def ranked(symbols: list[Expr], total: int) -> Iterator[Point]:
            pool = self.small[symbols[0]]
            if len(symbols) == 1:
                yield from ({symbols[0]: value} for value in pool[total : total + 1])
                return
            for rank, value in enumerate(pool[: total + 1]):
                yield from ({symbols[0]: value, **rest} for rest in ranked(symbols[1:], total - rank))

        for total in range(sum(map(len, self.small.values()))):
            yield from ranked(self.symbols, total)

    def points(self) -> Iterator[Point]:
        """An endless mixture, so that however few can be afforded, they are of every kind."""
        if not self.symbols:
            yield {}
            return
        kinds = [self._scattered, self._tiny, self._near_edge, self._near_inside, self._wide]
        streams = [self.grid(), self._counting(), *(iter(kind, None) for kind in kinds)]
        for stream in cycle(streams):
            yield from map(self.completed, islice(stream, 1))

    def astronomical(self) -> Iterator[Point]:
        """One symbol at a time, so large or so small that even its logarithm is far out."""
        for symbol in self.numbers:
            sizes = [sympy.exp(way * 10**power) for power in (3, 4, 7) for way in (1, -1)]
            for size in [Integer(10) ** 1000] if symbol.is_integer else sizes:
                yield from ({symbol: value} for value in (size, -size) if fits(symbol, value))

    def _counting(self) -> Iterator[Point]:
        """Each symbol at every whole number in turn."""
        counted = [symbol for symbol in self.numbers if symbol.is_integer] or self.numbers
        for n in count(2) if counted else ():
            for symbol in counted:
                for value in (Integer(n), Integer(-n)) if n <= 128 else (Integer(n),):
                    if fits(symbol, value):
                        yield {**self._scattered(), symbol: value}
            if n > 10_000:
                return

    def _scattered(self) -> dict[Expr, Expr]:
        return {symbol: self._ordinary(symbol) for symbol in self.symbols}

    def _tiny(self) -> Point:
        """Further into the grid than counting gets, when there are many symbols."""
        return {symbol: self._random.choice(self.small[symbol][:7]) for symbol in self.symbols}

    def _ordinary(self, symbol: Expr) -> Expr:
        if symbol in self.numbers and not symbol.is_integer and self._random.random() < 0.6:
            parts = [
                Rational(self._random.randint(-999, 999), self._random.choice((1000, 250, 100))) for _ in "ri"
            ]
            value = parts[0] + (0 if symbol.is_real else parts[1] * sympy.I)
            return self._either_sign(symbol, value)
        return self._random.choice(self.small[symbol])

    def _either_sign(self, symbol: Expr, value: Expr) -> Expr:
        fitting = (each for each in (value, -value) if fits(symbol, each))
        return next(fitting, self.small[symbol][0])

    def _offset(self, symbol: Expr) -> Expr:
        steps = [1, 1, 2] if symbol.is_integer else [Rational(1, 10**power) for power in (0, *self._powers)]
        return self._random.choice((0, 1, -1)) * sympy.S(self._random.choice(steps))

    def _wide(self) -> Point:
        point = self._scattered()
        for symbol in self._random.sample(self.numbers, self._random.randint(0, len(self.numbers))):
            scale = Integer(10) ** (self._random.choice(self._powers) * self._random.choice((1, -1)))
            scale = 1 / scale if symbol.is_integer and scale < 1 else scale
            value = scale * self._random.choice((1, -1)) * self._random.randint(1, 9)
            point[symbol] = self._either_sign(symbol, value + self._random.randint(0, int(scale.q == 1)))
        return point

    def _near_edge(self) -> Point:
        point = (
            dict(self._random.choice(self.inside))
            if self.inside and self._random.random() < 0.3
            else self._scattered()
        )
        for symbol in self._random.sample(
            self.numbers, min(len(self.numbers), self._random.choice((1, 1, 2, 3)))
        ):
            constant = self._random.choice([*self._constants, Integer(0), Integer(1)])
            targets = [
                constant,
                constant,
                -constant,
                1 / (constant or Integer(1)),
                self._random.choice(self.numbers),
            ]
            edges = [value for other, value in self._edges if other == symbol]
            target = self._random.choice(edges if edges and self._random.random() < 0.7 else targets)
            self._move(point, symbol, target, self._offset(symbol))
        return point

    def _near_inside(self) -> Point:
        """A step from a known point, or between two, which reaches into narrow domains."""
        if not self.inside or not self.numbers:
            return self._scattered()
        point, other = dict(self._random.choice(self.inside)), self._random.choice(self.inside)
        if self._random.random() < 0.4:
            share = Rational(self._random.randint(1, 9), 10)
            moves = {symbol: (other[symbol] - point[symbol]) * share for symbol in self.numbers}
        else:
            symbol = self._random.choice(self.numbers)
            moves = {
                symbol: self._random.choice((self._offset(symbol), point[symbol], self._ordinary(symbol)))
            }
        for symbol, move in moves.items():
            if complexity(point[symbol] + move) < 400 and (point[symbol] + move).count_ops() < 8:
                self._move(point, symbol, symbol, move)
        return point


def simpler(symbol: Expr, value: Expr, small: list[Expr]) -> list[Expr]:
    """Values to try in place of this one, simplest first."""
    options = set(small)
    if not isinstance(value, sympy.Lambda) and value.is_real and 10**-300 < abs(value) < 10**300:
        exact = value if value.is_Rational else Rational(value.evalf(60))
        size = int(log2(abs(exact.p)) * 0.30103 - log2(exact.q) * 0.30103)
        for unit in (Integer(10) ** (size - digits) for digits in range(-1, 45)):
            options |= {sympy.floor(exact / unit) * unit, sympy.ceiling(exact / unit) * unit}
        options |= {sympy.sign(exact) * Integer(10) ** power for power in range(-abs(size), abs(size) + 1)}
        options |= {exact.limit_denominator(most) for most in (10, 100, 1000)}
        options |= {sympy.sign(exact) * Integer(n) for n in range(130)} | {
            exact - sympy.sign(exact),
            exact / 2,
        }
        options = {option for option in options if fits(symbol, option)}
    return sorted((option for option in options if complexity(option) < complexity(value)), key=_order)
