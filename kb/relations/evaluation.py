"""The value of a term at a point, computed without sympy's calculus so that it can check sympy's."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from fractions import Fraction
from functools import lru_cache, partial

import sympy
from mpmath import mp

from kb.relations import limits
from kb.relations.balls import (
    Ball,
    Diverges,
    Undefined,
    Unsure,
    Value,
    bounded,
    inverse,
    is_complex,
    maybe_zero,
    real,
    sign,
    whole,
)
from kb.relations.budget import attempt
from kb.relations.functions import apply, approximately
from kb.relations.matrices import power_entry
from kb.relations.quadrature import Function, integral
from kb.relations.symbolic import build
from kb.relations.terms import (
    BINDERS,
    CALCULUS,
    INFINITIES,
    SIGNS,
    Expr,
    Node,
    Term,
    depth,
    free,
    from_sympy,
    having,
    minus,
    switches,
    walk,
)

Point = Mapping[Expr, Expr]
"""An exact sympy number for each symbol, and a Lambda for each function symbol."""
Bound = Mapping[Expr, Value]
"""The values of the variables of the enclosing sums, integrals and limits."""
MAX_TERMS = 3000
_WAVES = ("sin", "cos", "tan", "sinc", "besselj", "bessely", "Mod", "frac")


class Exhausted(Exception):
    """The point has used up its steps."""


@dataclass
class Evaluation:
    point: Point
    imaginary: bool = False
    """Whether values may leave the real line."""
    backwards: bool = False
    """Whether a sum from 3 to 1 is minus the term at 2, as in sympy, rather than empty."""
    digits: int = 32
    """What integrals and series aim for."""
    allowed: int = 30_000
    """How many steps it may take."""
    exact_tries: int = 0
    """How often sympy may be asked in vain whether a value that rounding blurs is really a fraction."""
    steps: int = 0
    _leaves: dict[tuple[Expr, int], Value] = field(default_factory=dict)

    def value(self, node: Node, bound: Bound) -> Value:
        """Raises `Undefined`, `Unsure` or `Exhausted`."""
        if not isinstance(node, Term):
            return self._leaf(node, bound)
        self.steps += 1
        if self.steps > self.allowed:
            raise Exhausted
        try:
            result = bounded(self._term(node, bound))
            return result if self.imaginary else real(result)
        except Undefined as fault:
            if fault.part is None and node.written:
                fault.part = node
            raise

    def _leaf(self, leaf: Expr, bound: Bound) -> Value:
        if leaf in bound:
            return bound[leaf]
        key = (leaf, mp.prec)
        if key in self._leaves:
            return self._leaves[key]
        if leaf in self.point:
            value = Evaluation({}, imaginary=True).value(from_sympy(self.point[leaf]), {})
        elif leaf.is_Rational:
            value = Fraction(leaf.p, leaf.q)
        elif leaf.is_NumberSymbol:
            value = Ball(mp.mpf(leaf._as_mpf_val(mp.prec)))
        elif leaf == sympy.I:
            value = Ball(mp.mpc(0, 1))
        else:
            return self._foreign(leaf, bound)
        return self._leaves.setdefault(key, value)

    def _foreign(self, leaf: Expr, bound: Bound) -> Value:
        """A sympy expression that formulas cannot write."""
        if leaf.has(sympy.Integral, sympy.Sum, sympy.Product, sympy.Limit):
            raise Unsure
        self.steps += 50
        inner = {name: value.mid if isinstance(value, Ball) else value for name, value in bound.items()}
        value = approximately(leaf.subs({**self.point, **inner}))
        if not mp.isfinite(value):
            raise Unsure
        return Ball(value, mp.ldexp(abs(value) + 1, -mp.prec // 2))

    def _term(self, node: Term, bound: Bound) -> Value:
        match node.head, node.args:
            case "Add" | "Mul", (first, *rest):
                total = self.value(first, bound)
                for arg in rest:
                    value = self.value(arg, bound)
                    total = total + value if node.head == "Add" else total * value
                return total
            case "Sum" | "Product" | "Integral" | "Limit" | "Derivative", (body, variable, *rest):
                method = getattr(self, f"_{node.head.lower()}")
                return method(node, lambda t: self.value(body, {**bound, variable: t}), *rest, bound)
            case "apply", (function, *args):
                sample = self.point[function]
                values = [self.value(arg, bound) for arg in args]
                return self.value(_body(sample), dict(zip(sample.variables, values, strict=True)))
            case "Piecewise", pieces:
                for value, condition in (piece.args for piece in pieces):
                    if self._truth(condition, bound):
                        return self.value(value, bound)
                raise Undefined
        function = power_entry if node.head == "entry" else partial(apply, node.head)
        values = [self.value(arg, bound) for arg in node.args]
        try:
            result = function(*values)
        except Unsure:
            if not self.exact_tries:
                raise
            values = [self.sharpened(arg, value, bound) for arg, value in zip(node.args, values, strict=True)]
            try:
                return function(*values)
            except Unsure:
                return self._exactly(node, bound)
        self.steps += 3 * isinstance(result, Ball)
        return result

    def _truth(self, condition: Node, bound: Bound) -> bool:
        if not isinstance(condition, Term):
            return bool(condition)
        if condition.head in SIGNS:
            gap = self.sharpened(minus(*condition.args), self.value(minus(*condition.args), bound), bound)
            return sign(abs(gap) if condition.head in ("==", "!=") else gap) in SIGNS[condition.head]
        parts = (self._truth(part, bound) for part in condition.args)
        return any(parts) if condition.head == "Or" else all(parts) != (condition.head == "Not")

    def sharpened(self, node: Node, value: Value, bound: Bound) -> Value:
        """The value as a fraction, if it is next to a whole number and sympy shows it to be one."""
        with suppress(Unsure):
            if (
                isinstance(value, Ball)
                and value.radius < 1e-9
                and maybe_zero(value - Ball(mp.nint(value.mid)))
            ):
                return self._exactly(node, bound)
        return value

    def _exactly(self, node: Node, bound: Bound) -> Value:
        if (
            not self.exact_tries
            or having(node, *CALCULUS)
            or any(isinstance(v, Ball) for v in bound.values())
        ):
            raise Unsure
        values = {**self.point, **{name: sympy.Rational(value) for name, value in bound.items()}}
        self.steps += 30
        number = attempt(0.6, lambda: _plainest(build(node, values)))
        if number is sympy.zoo:
            raise Undefined
        if number is None or not number.is_Rational:
            self.exact_tries -= 1
            self.steps += 1000
            raise Unsure
        return Fraction(number.p, number.q)

    def _index(self, end: Node, bound: Bound) -> int:
        index = whole(self.sharpened(end, self.value(end, bound), bound))
        if index is None:
            raise Undefined("has a limit that is not a whole number")
        return index

    def _finite_range(self, low: Node, high: Node, bound: Bound) -> tuple[Iterator[Fraction], bool]:
        """The indexes, and whether they count negatively."""
        start, stop = self._index(low, bound), self._index(high, bound) + 1
        backwards = self.backwards and stop < start
        if (start - stop if backwards else stop - start) > MAX_TERMS:
            raise Unsure
        return map(Fraction, range(stop, start) if backwards else range(start, stop)), backwards

    def _sum(self, node: Term, f: Function, low: Node, high: Node, bound: Bound) -> Value:
        total = Fraction(0)
        if low not in INFINITIES and high not in INFINITIES:
            indexes, backwards = self._finite_range(low, high, bound)
            for k in indexes:
                total = bounded(total + f(k))
            return -total if backwards else total
        series = partial(limits.series, digits=self.digits, waves=_oscillates(node))
        return sum(map(series, self._rays(f, low, high, bound)))

    def _product(self, node: Term, f: Function, low: Node, high: Node, bound: Bound) -> Value:
        total = Fraction(1)
        if low not in INFINITIES and high not in INFINITIES:
            indexes, backwards = self._finite_range(low, high, bound)
            for k in indexes:
                total = bounded(total * f(k))
            return inverse(total) if backwards else total
        for ray in self._rays(f, low, high, bound):
            total *= limits.product(ray, self.digits, waves=_oscillates(node))
        return total

    def _rays(self, f: Function, low: Node, high: Node, bound: Bound) -> list[Function]:
        """An infinite range of terms as one or two sequences that start at 0."""
        if low == sympy.oo or high == -sympy.oo:
            raise Undefined
        if low not in INFINITIES:
            start = self._index(low, bound)
            return [lambda k: f(start + k)]
        end = -1 if high in INFINITIES else self._index(high, bound)
        return [lambda k: f(end - k), *[f] * (high in INFINITIES)]

    def _integral(self, node: Term, f: Function, low: Node, high: Node, bound: Bound) -> Value:
        def along(part: Node, way: int) -> Function:
            return lambda t: self.value(part, {**bound, node.args[1]: t if way > 0 else -t})

        def outward(start: Value, way: int, end: Value | None = None) -> Value:
            g, switches = along(node.args[0], way), [along(part, way) for part in _switches(node)]
            try:
                return integral(g, way * start, end, switches, self.digits)
            except (Unsure, Diverges):
                if end is not None or not _oscillates(node):
                    raise
            phases = [along(wave.args[-1], way) for wave in _waves(node)]
            return limits.oscillating(g, way * start, phases, self.digits)

        if low in INFINITIES and high in INFINITIES:
            halves = outward(Fraction(0), 1) + outward(Fraction(0), -1)
            return halves * ((INFINITIES[high] - INFINITIES[low]) // 2)
        if low in INFINITIES or high in INFINITIES:
            start, way = (high, INFINITIES[low]) if low in INFINITIES else (low, INFINITIES[high])
            return outward(self.value(start, bound), way) * (-way if low in INFINITIES else way)
        a, b = self.value(low, bound), self.value(high, bound)
        if is_complex(a) or is_complex(b):
            raise Unsure
        way = sign(b - a)
        return way * outward(a, way, way * b) if way else Fraction(0)

    def _limit(self, node: Term, f: Function, point: Node, sides: str, bound: Bound) -> Value:
        variable = node.args[1]
        # Off the whole numbers, at which sin(pi*x) would seem to settle.
        uneven = Fraction(1) if variable.is_integer or having(node, "Sum", "Product") else Fraction(113, 97)
        if point in INFINITIES:
            return limits.limit(lambda n: f(INFINITIES[point] * uneven * n))
        ways = [{"+": sympy.S.One, "-": -sympy.S.One}[side] for side in sides]
        ways += [sympy.I] * (len(ways) == 2 and not variable.is_real)

        def path(way: Expr, n: Value) -> Value:
            return f(self.value(point, bound) + self.value(way, {}) * inverse(uneven * n))

        return limits.common_limit([partial(path, way) for way in ways])

    def _derivative(self, node: Term, f: Function, order: Node, bound: Bound) -> Value:
        times = self._index(order, bound)
        if times < 0:
            raise Undefined
        if times > 12:
            raise Unsure
        # A step that is fine enough for the difference would magnify the error of an integral or series.
        steps = self.digits * 3 // (times + 1) if depth(node) else mp.prec * 3 // 4
        return limits.derivative(lambda step: f(self.value(node.args[1], bound) + step), times, steps)


def _plainest(number: Expr) -> Expr:
    return number if number.is_Atom or (number := number.expand()).is_Atom else sympy.simplify(number)


@lru_cache(maxsize=256)
def _body(sample: Expr) -> Node:
    return from_sympy(sample.expr)


def _waves(node: Term) -> list[Term]:
    return [wave for wave in having(node.args[0], *_WAVES) if node.args[1] in free(wave)]


def _oscillates(node: Term) -> bool:
    return bool(_waves(node)) or any(part == sympy.I for part in walk(node))


@lru_cache(maxsize=256)
def _switches(node: Term) -> list[Node]:
    inner = {binder.args[1] for binder in having(node.args[0], *BINDERS)}
    usable = [
        part for part in switches(node.args[0]) if not having(part, *CALCULUS) and not free(part) & inner
    ]
    return [part for part in usable if node.args[1] in free(part)]
