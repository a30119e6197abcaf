"""Resolves a formula in its own record, and gives each part its sort."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cache, reduce
from itertools import pairwise

from kb.terms.binding import bind
from kb.terms.errors import FormulaError
from kb.terms.scope import Scope
from kb.terms.source import unparse
from kb.terms.term import (
    COMPLEX,
    INFINITIES,
    ONE,
    TRUE,
    ZERO,
    Term,
    having,
    is_branched,
    joined,
    make,
    negated,
    number,
    symbol,
)
from kb.terms.types import TYPES
from kb.terms.vocabulary import CONSTANTS, FUNCTIONS, RANGED, SCALAR_FUNCTIONS

MAX_ORDER = 12
"""A derivative of constant order up to this is read as one derivative inside another."""


def read(source: str, scope: Scope, *, imaginary: bool | None = None) -> Term:
    """The typed term that a formula writes. Raises `FormulaError`.

    Its roots, logarithms and the like are complex if it mentions `I` or a complex symbol, and else real.
    """
    written = scope.expand(source)
    if imaginary is None:
        names = {part.value for part in having(written, "name")}
        imaginary = any(scope.symbols.get(name, "complex" * (name == "I")) == "complex" for name in names)
    return _Reader(scope.symbols, {}, imaginary).read(written)


@cache
def pattern(source: str, *sorts: str, imaginary: bool = False) -> Term:
    """A formula from one of kb's own tables, whose `u` and `v` have these sorts. An empty one is true."""
    scope = Scope(dict(zip("uv", sorts, strict=False)), {})
    return read(source, scope, imaginary=imaginary) if source else TRUE


@dataclass(frozen=True)
class _Reader:
    kinds: Mapping[str, str]
    bound: Mapping[str, Term]
    imaginary: bool
    depth: int = 0

    def read(self, node: Term) -> Term:
        return replace(self._read(node), written=node)

    def _read(self, node: Term) -> Term:
        match node.head, node.args:
            case "name", _:
                return self._name(node.value)
            case "number", _:
                return number(Fraction(node.value))
            case "call", arguments:
                return self._call(node.value, arguments)
            case "compare", sides:
                links = zip(node.value, pairwise(sides), strict=True)
                return joined("and", [self._comparison(sign, pair) for sign, pair in links])
        args = [self.read(arg) for arg in node.args]
        match node.head, args:
            case "pos", [operand]:
                return operand
            case "neg", [operand]:
                return -operand
            case "not", [operand]:
                return negated(operand)
            case "/", [Term("number", value=top), Term("number", value=bottom)] if bottom:
                return number(top / bottom)
        return self._make({"%": "Mod", "@": "*", ".T": "transpose"}.get(node.head, node.head), *args)

    def _name(self, name: str) -> Term:
        if name in self.bound:
            return self.bound[name]
        if name in self.kinds:
            return symbol(name, self.kinds[name])
        if name not in CONSTANTS:
            raise FormulaError(f"'{name}' is not declared under 'symbols'", name)
        return make(name)

    def _comparison(self, sign: str, sides: tuple[Term, Term]) -> Term:
        args = [self.read(side) if sign in ("==", "!=") else make("real", self.read(side)) for side in sides]
        return replace(make(sign, *args), written=Term("compare", sides, (sign,)))

    def _make(self, head: str, *args: Term) -> Term:
        if head in SCALAR_FUNCTIONS and SCALAR_FUNCTIONS[head].real_only:
            args = tuple(make("real", arg) for arg in args)
        return make(head, *args, value=COMPLEX if self.imaginary and is_branched(head) else None)

    def _call(self, name: str, arguments: tuple[Term, ...]) -> Term:
        if name in self.kinds or name in self.bound:
            args = [make("real", self.read(argument)) for argument in arguments]
            return make("apply", self._name(name), *args, value=(0,) * len(args))
        if len(arguments) not in FUNCTIONS.get(name, ()):
            raise FormulaError(f"'{name}' cannot be called so", name)
        if name in RANGED:
            return self._ranged(name, arguments[0], arguments[1:])
        if name == "Limit":
            return self._limit(*arguments)
        if name == "Derivative":
            return self._derivative(arguments[0], arguments[1:])
        if name == "Piecewise":
            return reduce(self._piece, reversed(arguments), make("undefined"))
        return self._function(name, [self.read(argument) for argument in arguments])

    def _function(self, name: str, args: list[Term]) -> Term:
        match name, args:
            case "sqrt" | "cbrt", [x]:
                return self._make("**", x, number(Fraction(1, 2 if name == "sqrt" else 3)))
            case "root", [x, n]:
                return self._make("**", x, self._function("Rational", [ONE, n]))
            case "Rational", [top, bottom]:
                plain = top.head == bottom.head == "number" and bottom != ZERO
                return number(top.value / bottom.value) if plain else top / bottom
            case "log", [x, base]:
                return self._make("log", x) / self._make("log", base)
            case "Min" | "Max", _:
                return reduce(lambda a, b: self._make(name, a, b), args)
            case _, [x] if name in SCALAR_FUNCTIONS and SCALAR_FUNCTIONS[name].default:
                return self._make(name, x, number(Fraction(SCALAR_FUNCTIONS[name].default)))
        return self._make(name, *args)

    def _piece(self, rest: Term, piece: Term) -> Term:
        value, condition = piece.args
        return (
            self.read(value)
            if condition.value is True
            else make("if", self.read(condition), self.read(value), rest)
        )

    def _binding(self, name: str, kinds: list[str]) -> tuple[Term, "_Reader"]:
        """A bound variable keeps its declared type only if that is one of the kinds that fit its range."""
        kind = self.kinds[name] if self.kinds.get(name) in kinds else kinds[0]
        # Its primes keep it apart from the declared symbol, and from an outer variable of its name.
        variable = symbol(name + "'" * (self.depth + 1), kind)
        return variable, replace(self, bound={**self.bound, name: variable}, depth=self.depth + 1)

    def _ranged(self, head: str, body: Term, spans: tuple[Term, ...]) -> Term:
        if not spans:
            return self.read(body)
        name, *ends = spans[-1].args
        low, high = (make("real", self.read(end)) if head != "Integral" else self.read(end) for end in ends)
        if head == "Integral":
            kinds = ["real", *["positive", "nonnegative"] * (_sign(low) != "" and _sign(high) != "")]
        else:
            kinds = ["integer", *["positive integer"] * (_sign(low) == ">")]
        variable, inner = self._binding(name.value, kinds)
        return bind(head, variable, inner._ranged(head, body, spans[:-1]), low, high)

    def _limit(self, body: Term, name: Term, towards: Term, written_side: Term | None = None) -> Term:
        point, side = self.read(towards), written_side.value if written_side else "+-"
        kinds = ["complex"] if point.sort == "complex" else ["real"]
        if point in INFINITIES or side == "+-":
            kinds += ["complex", *["integer", "positive integer"] * (point in INFINITIES)]
        if point == ZERO and not written_side and self.kinds.get(name.value) in ("positive", "nonnegative"):
            side = "+"
        if point.sort == "complex" and side != "+-":
            # One side of a complex point is the side of a real step from it.
            step, inner = self._binding(name.value, ["real"])
            moved = replace(inner, bound={**inner.bound, name.value: point + step})
            return bind("Limit", step, moved.read(body), ZERO, side=side)
        if point.sort != "complex" and (_sign(point) == ">" or (point == ZERO and side == "+")):
            kinds += ["positive", "nonnegative"]
        variable, inner = self._binding(name.value, kinds)
        return bind("Limit", variable, inner.read(body), point, side="+-" if point in INFINITIES else side)

    def _derivative(self, body: Term, steps: tuple[Term, ...]) -> Term:
        match steps:
            case []:
                return self.read(body)
            case [*earlier, Term("name") as name, Term("number") as times] | [
                *earlier,
                Term("tuple", [name, times]),
            ]:
                order = self.read(times)
            case [*earlier, Term("name") as name]:
                order = ONE
            case _:
                raise FormulaError(f"'{unparse(steps[-1])}' cannot stand here")
        point = self._name(name.value)
        variable, inner = self._binding(
            name.value, ["complex"] if point.sort == "complex" else ["real", "positive"]
        )
        term = inner._derivative(body, tuple(earlier))
        if order.head == "number" and order.value in range(1, MAX_ORDER + 1):
            for _ in range(int(order.value) - 1):
                term = bind("Derivative", variable, term, variable, ONE)
            order = ONE
        return bind("Derivative", variable, term, point, order)


def _sign(term: Term) -> str:
    """How a plain number or symbol compares with zero: ">", ">=", or nothing."""
    if term.head == "number":
        return ">" if term.value > 0 else ">=" * (term.value == 0)
    return TYPES[term.value[1]][1] if term.head == "symbol" else ">" * (term.head in ("oo", "pi", "E"))
