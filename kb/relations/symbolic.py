"""Builds sympy objects from terms, never from text."""

import operator
from collections.abc import Mapping
from functools import reduce
from types import MappingProxyType
from typing import Any

import sympy

from kb.formulas.errors import FormulaError
from kb.formulas.scope import Scope
from kb.model.problems import nearest
from kb.relations.terms import SIGNS, Expr, Node, Term, read, symbol

MAX_TERMS = 10_000
"""Of a sum or product that is written out."""
MAX_BITS = 10**6
"""Of a power of numbers."""
MAX_ARGUMENT = 20_000
"""Of the functions below, which sympy works out digit by digit at whole numbers."""
_GROWING = {
    *("factorial", "factorial2", "gamma", "loggamma", "digamma", "polygamma", "lowergamma", "uppergamma"),
    *("fibonacci", "lucas", "catalan", "bernoulli", "harmonic", "zeta", "eye", "rf", "ff"),
    *("legendre", "hermite", "chebyshevt", "chebyshevu", "laguerre"),
}
_NOTHING: Mapping[Any, Any] = MappingProxyType({})


def _of_numbers(name: str) -> Expr:
    """sympy's own gcd and lcm read symbols as polynomials, so that gcd(m, n) is 1. These wait for numbers."""

    def evaluate(_: type, a: Expr, b: Expr) -> Expr:
        return getattr(sympy, name)(a, b) if a.is_Rational and b.is_Rational else None

    return type(name, (sympy.Function,), {"eval": classmethod(evaluate)})


_DIVISORS = {name: _of_numbers(name) for name in ("gcd", "lcm")}


def to_sympy(source: str, scope: Scope, values: Mapping[str, object] = _NOTHING) -> Expr:
    """The formula as a sympy object, with values put in by symbol name. Raises `FormulaError`."""
    given = {}
    for name, value in values.items():
        if name not in scope.symbols:
            raise FormulaError(f"'{name}' is not a declared symbol{nearest(name, scope.symbols)}", name)
        if scope.symbols[name] != "function":
            value = _sympified(value, f"the value of '{name}'")
        elif not callable(value):
            raise FormulaError(f"'{name}' is a function, so it takes a callable or a sympy Lambda", name)
        given[symbol(name, scope.symbols[name])] = value
    result = build(read(source, scope), given, expand=bool(given))
    # Bound variables get their own names back, unless that would capture a symbol.
    taken = set().union(*(getattr(value, "free_symbols", ()) for value in given.values()))
    names = {bound: sympy.Symbol(bound.name, **bound.assumptions0) for bound in result.atoms(sympy.Dummy)}
    return result.xreplace({bound: name for bound, name in names.items() if not {bound, name} & taken})


def _sympified(value: object, what: str) -> Expr:
    try:
        return sympy.sympify(value, strict=True)  # Strict refuses text.
    except sympy.SympifyError:
        raise FormulaError(f"{what} must be a number or a sympy object, not {type(value).__name__}") from None


def build(node: Node, values: Mapping[Expr, Any] = _NOTHING, *, expand: bool = False) -> Expr:
    """The term as a sympy object. With `expand`, sums and products of known length are written out."""
    if not isinstance(node, Term):
        return values.get(node, node)

    def inner(part: Node, more: Mapping[Expr, Any] = values) -> Expr:
        return build(part, more, expand=expand)

    def without(variable: Expr) -> dict[Expr, Any]:
        return {key: value for key, value in values.items() if key != variable}

    match node.head, node.args:
        case "Sum" | "Product" | "Integral" as head, (body, variable, low, high):
            low, high = inner(low), inner(high)
            if expand and head != "Integral" and low.is_Integer and high.is_Integer:
                _allow(high - low < MAX_TERMS, f"a {head} of more than {MAX_TERMS:,} terms")
                terms = [inner(body, {**values, variable: sympy.Integer(k)}) for k in range(low, high + 1)]
                return _combined("Add" if head == "Sum" else "Mul", terms)
            return getattr(sympy, head)(inner(body, without(variable)), (variable, low, high))
        case "Limit", (body, variable, point, direction):
            return sympy.Limit(inner(body, without(variable)), variable, inner(point), direction)
        case "Derivative", (body, variable, order):
            slope = sympy.Derivative(inner(body, without(variable)), (variable, inner(order)))
            return slope.doit().subs(variable, values[variable]) if variable in values else slope
        case "apply", (function, *arguments):
            return _sympified(inner(function)(*map(inner, arguments)), f"what '{function}' returns")
        case "Piecewise", pieces:
            # A branch that is ruled out is not built, as it may have no value.
            pairs = [(value, inner(condition)) for value, condition in (piece.args for piece in pieces)]
            last = next(
                (at for at, (_, condition) in enumerate(pairs) if condition == sympy.true), len(pairs)
            )
            return sympy.Piecewise(*((inner(v), c) for v, c in pairs[: last + 1] if c != sympy.false))
    return _combined(node.head, [inner(arg) for arg in node.args])


def _combined(head: str, args: list[Expr]) -> Expr:
    if head in SIGNS:
        return sympy.Rel(*args, head)
    if head == "Matrix":
        return sympy.ImmutableMatrix([list(row) for row in args[0]])
    if head == "entry":  # Of a power of a matrix.
        exponent, row, column, *entries = args
        order = sympy.sqrt(len(entries))
        _allow(not exponent.is_number or abs(exponent) <= MAX_ARGUMENT, "this power")
        return (sympy.Matrix(order, order, entries) ** exponent)[row, column]
    if head in ("closed", "same"):  # A form that sympy found, and what it was found for.
        return args[0]
    if head == "eye":
        _allow(args[0].is_Integer and 0 < args[0] <= 1000, f"eye({args[0]})")
        return sympy.eye(args[0]).as_immutable()
    if head in ("Add", "Mul", "Pow") and any(getattr(arg, "is_Matrix", False) for arg in args):
        return reduce(getattr(operator, head.lower()), args)
    if head in _DIVISORS:
        return _DIVISORS[head](*args)
    if head == "Pow" and args[0].is_number and args[1].is_Rational:
        size = max((max(abs(n.p), n.q).bit_length() - 1 for n in args[0].atoms(sympy.Rational)), default=0)
        _allow(size * abs(args[1]) <= MAX_BITS, "this power")
    if head in _GROWING or head == "binomial":
        order = args[0] if head not in ("rf", "ff", "binomial") else args[1]
        _allow(not order.is_Rational or abs(order) <= MAX_ARGUMENT, f"{head} beyond {MAX_ARGUMENT:,}")
    return getattr(sympy, head)(*args)


def _allow(small: bool, what: str) -> None:
    if not small:
        raise FormulaError(f"{what} is too large to write out")
