"""Builds sympy objects from terms, never from text, and terms from sympy objects."""

import operator
from collections.abc import Callable, Mapping
from dataclasses import replace
from fractions import Fraction
from functools import reduce
from types import MappingProxyType
from typing import Any, TypeAlias

import sympy
from sympy.core.function import AppliedUndef

from kb.formulas.shapes import has_shapes
from kb.formulas.usage import require_sound
from kb.model.problems import nearest
from kb.symbolic import matrices
from kb.terms.binding import bind, body_at
from kb.terms.errors import FormulaError
from kb.terms.reader import is_shaped, read
from kb.terms.scope import Scope
from kb.terms.sorts import COMPLEX, SIGNS, is_branched
from kb.terms.term import Term, joined, make, negated, number, symbol
from kb.terms.types import is_linear, type_of
from kb.terms.vocabulary import CONSTANTS, RANGED, SCALAR_FUNCTIONS

Expr: TypeAlias = Any
"""A sympy object."""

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
_ASSUMPTIONS = {
    "positive integer": {"positive": True, "integer": True},
    "nonnegative integer": {"nonnegative": True, "integer": True},
    **{kind: {kind: True} for kind in ("real", "positive", "nonnegative", "integer", "complex")},
}
_CLASSES = {"+": "Add", "*": "Mul", "**": "Pow", "and": "And", "or": "Or", "list": "Tuple"}
_OF_TABLES = ("Matrix", "entry", "eye", "transpose", "trace", "det")
_SPOKEN = {"Expectation": "an expectation or a probability", "forall": "'ForAll'", "law": "'has_law'"}


def _of_numbers(name: str) -> Expr:
    """sympy's own gcd and lcm read symbols as polynomials, so that gcd(m, n) is 1. These wait for numbers."""

    def evaluate(_: type, a: Expr, b: Expr) -> Expr:
        return getattr(sympy, name)(a, b) if a.is_Rational and b.is_Rational else None

    return type(name, (sympy.Function,), {"eval": classmethod(evaluate)})


_DIVISORS = {name: _of_numbers(name) for name in ("gcd", "lcm")}


def to_sympy(
    source: str,
    scope: Scope,
    values: Mapping[str, object] = _NOTHING,
    vet: Callable[[Mapping[Term, Any]], None] = lambda given: None,
) -> Expr:
    """The formula as a sympy object, with values put in by symbol name. Raises `FormulaError`.

    `vet` sees the values first, as sympy objects.
    """
    scope, given = given_values(source, scope, values)
    vet(given)
    try:
        result = build(read(source, scope), given, expand=bool(given), shaped=True)
    except (TypeError, ValueError, AttributeError, NotImplementedError) as error:
        # These are the ways in which sympy refuses a matrix.
        if isinstance(error, FormulaError) or not has_shapes(source, scope):
            raise
        raise FormulaError(f"sympy cannot work it out: {error}") from error
    # Bound variables get their own names back, unless that would capture a symbol.
    taken = set().union(*(getattr(value, "free_symbols", ()) for value in given.values()))
    names = {bound: sympy.Symbol(bound.name, **bound.assumptions0) for bound in result.atoms(sympy.Dummy)}
    return result.xreplace({bound: name for bound, name in names.items() if not {bound, name} & taken})


def given_values(source: str, scope: Scope, values: Mapping[str, object]) -> tuple[Scope, dict[Term, Any]]:
    """The scope to read a sound formula in, and the values as sympy objects. Raises `FormulaError`."""
    if is_shaped(scope.expand(source), scope):
        # A parameter has no type of its own, so it takes the shape of its value.
        tables = {n: v for n, v in values.items() if scope.symbols.get(n) == "real" and _is_table(v)}
        shapes = {n: matrices.as_matrix(v, f"the value of '{n}'").shape for n, v in tables.items()}
        scope = replace(scope, symbols={**scope.symbols, **{n: f"matrix{s}" for n, s in shapes.items()}})
    given = matrices.with_sizes(dict(_given(name, value, scope) for name, value in values.items()))
    require_sound(source, scope)
    return scope, given


def _is_table(value: object) -> bool:
    return isinstance(value, list | tuple) or bool(getattr(value, "shape", ()))


def _given(name: str, value: Any, scope: Scope) -> tuple[Term, Any]:
    if name not in scope.symbols:
        raise FormulaError(f"'{name}' is not a declared symbol{nearest(name, scope.symbols)}", name)
    kind = type_of(scope.symbols[name])
    if kind.random:
        raise FormulaError(f"'{name}' is random, so it takes no value", name)
    if not kind.called:
        value = (matrices.as_matrix if is_linear(kind.sort) else _sympified)(value, f"the value of '{name}'")
    elif not callable(value):
        raise FormulaError(f"'{name}' is a function, so it takes a callable or a sympy Lambda", name)
    return symbol(name, scope.symbols[name]), value


def _sympified(value: object, what: str) -> Expr:
    try:
        return sympy.sympify(value, strict=True)  # Strict refuses text.
    except sympy.SympifyError:
        raise FormulaError(f"{what} must be a number or a sympy object, not {type(value).__name__}") from None


def build(
    term: Term, values: Mapping[Term, Any] = _NOTHING, *, expand: bool = False, shaped: bool = False
) -> Expr:
    """The term as a sympy object. With `expand`, sums and products of known length are written out.

    Vectors and matrices that have shapes are refused unless `shaped`, as sympy's word on them proves nothing.
    """

    def inner(part: Term) -> Expr:
        return build(part, values, expand=expand, shaped=shaped)

    if is_linear(term.sort) and not shaped:
        raise FormulaError("sympy is not asked about vectors and matrices")
    match term.head, term.args:
        case "symbol", _ if term in values:
            return values[term]
        case "symbol", _ if term.sort == "vector" or term.value[1] == "function -> vector":
            raise FormulaError(f"sympy has no vector of any dimension: give '{term.name}' a value", term.name)
        case "symbol", _ if is_linear(term.sort):
            return sympy.MatrixSymbol(term.name, *matrices.dimensions(term.sort, values, inner))
        case "symbol", _:
            name, kind = term.value
            if kind not in (*_ASSUMPTIONS, "function"):
                raise FormulaError(f"sympy has no form for the random '{name}'", name)
            return (
                sympy.Function(name, real=True)
                if kind == "function"
                else sympy.Symbol(name, **_ASSUMPTIONS[kind])
            )
        case "number", _:
            return sympy.Rational(term.value)
        case head, _ if head in CONSTANTS:
            return getattr(sympy, head)
        case head, _ if head in (*RANGED, "Limit", "Derivative"):
            found = _binder(term, values, expand, shaped)
            is_empty = is_linear(term.sort) and found is sympy.S.Zero
            return inner(make("zero", value=term.sort)) if is_empty else found
        case "apply", [function, *arguments] if not any(term.value):
            value = inner(function)(*map(inner, arguments))
            return (matrices.as_matrix if is_linear(term.sort) else _sympified)(
                value, f"what '{function.name}' returns"
            )
        case "table", entries:
            return sympy.ImmutableMatrix(
                *matrices.dimensions(term.sort, values, inner), [*map(inner, entries)]
            )
        case "zero" | "identity" | "ones", _:
            return matrices.constant(term.head, *matrices.dimensions(term.sort, values, inner))
        case "inner" | "norm" | "opnorm" | "mineig" | "index", operands:
            return matrices.operation(term.head, [*map(inner, operands)])
        case "if", [condition, first, second]:
            # A branch that is ruled out is not built, as it may have no value.
            if (truth := inner(condition)) in (sympy.true, sympy.false):
                return inner(first if truth else second)
            rest = inner(second)
            pieces = () if second.head == "undefined" else rest.args if rest.is_Piecewise else [(rest, True)]
            return sympy.Piecewise((inner(first), truth), *pieces)
        case "undefined", _:
            return sympy.nan
        case "real", [value]:
            return inner(value)
        case "neg" | "-" | "/", args:
            *firsts, last = map(inner, args)
            last = _combined("Pow", [last, sympy.S.NegativeOne]) if term.head == "/" else -last
            return _combined("Mul" if term.head == "/" else "Add", [*firsts, last])
        case "not", [denied]:
            return sympy.Not(inner(denied))
        case head, _ if head not in SCALAR_FUNCTIONS and head not in (*SIGNS, *_CLASSES, *_OF_TABLES):
            raise FormulaError(f"sympy has no form for {_SPOKEN.get(head, repr(head))}")
    args = term.args
    if term.head in SCALAR_FUNCTIONS and (default := SCALAR_FUNCTIONS[term.head].default):
        args = args[:-1] if args[-1] == number(Fraction(default)) else args
    return _combined(_CLASSES.get(term.head, term.head), [inner(arg) for arg in args])


def _binder(term: Term, values: Mapping[Term, Any], expand: bool, shaped: bool) -> Expr:
    assert term.variable
    name, kind = term.variable.name.rstrip("'"), term.variable.value[1]
    stand_in = symbol(f"{name}#{len(values)}", kind)
    rest = [build(arg, values, expand=expand, shaped=shaped) for arg in term.args[1:]]

    def body(value: Expr) -> Expr:
        return build(body_at(term, stand_in), {**values, stand_in: value}, expand=expand, shaped=shaped)

    if term.head == "Derivative" and rest[0].is_Symbol and term.args[1] not in term.args[0].free:
        if term.args[1] not in values or isinstance(rest[0], sympy.Dummy) or "#" in term.args[1].name:
            return sympy.Derivative(body(rest[0]), (rest[0], rest[1]))
    depth = sum(isinstance(value, sympy.Dummy) and value.name == name for value in values.values())
    variable = sympy.Dummy(name, dummy_index=depth, **_ASSUMPTIONS[kind])
    if term.head == "Derivative":
        return sympy.Derivative(body(variable), (variable, rest[1])).doit().subs(variable, rest[0])
    if term.head == "Limit":
        return sympy.Limit(body(variable), variable, rest[0], term.value[1])
    low, high = rest
    if expand and term.head != "Integral" and low.is_Integer and high.is_Integer:
        _allow(high - low < MAX_TERMS, f"a {term.head} of more than {MAX_TERMS:,} terms")
        return _combined(
            "Add" if term.head == "Sum" else "Mul", [body(sympy.Integer(k)) for k in range(low, high + 1)]
        )
    return getattr(sympy, term.head)(body(variable), (variable, low, high))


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
    if head == "eye" and not args[0].is_number:
        return sympy.Identity(args[0])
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


def from_sympy(expr: Expr, symbols: Mapping[Expr, Term], *, imaginary: bool) -> Term:
    """The term for a sympy expression in these symbols. Raises `FormulaError` if there is none."""

    def inner(part: Expr) -> Term:
        return from_sympy(part, symbols, imaginary=imaginary)

    head = type(expr).__name__
    if expr in symbols:
        return symbols[expr]
    if expr.is_Rational:
        return number(Fraction(int(expr.p), int(expr.q)))
    for name in CONSTANTS:
        if expr == getattr(sympy, name) or expr == -sympy.oo == -getattr(sympy, name):
            return make(name) if expr != -sympy.oo else -make(name)
    if isinstance(expr, AppliedUndef) and expr.func in symbols:
        return make("apply", symbols[expr.func], *map(inner, expr.args), value=(0,) * len(expr.args))
    if head in (*RANGED, "Limit", "Derivative"):
        return _bound_from_sympy(expr, symbols, imaginary)
    if head == "Piecewise":
        term = make("undefined")
        for value, condition in reversed(expr.args):
            term = (
                inner(value) if condition == sympy.true else make("if", inner(condition), inner(value), term)
            )
        return term
    if head == "Not":
        return negated(inner(expr.args[0]))
    head = expr.rel_op if isinstance(expr, sympy.Rel) else {v: k for k, v in _CLASSES.items()}.get(head, head)
    if head not in (*SIGNS, *_CLASSES, *SCALAR_FUNCTIONS) or (head in ("*", "**") and not commutes(expr)):
        raise FormulaError(f"a formula cannot say {str(expr)[:60]}")
    args = list(map(inner, expr.args))
    if head in ("<", "<=", ">", ">=") or (head in SCALAR_FUNCTIONS and SCALAR_FUNCTIONS[head].real_only):
        args = [make("real", arg) for arg in args]
    if head in ("Min", "Max"):
        return reduce(lambda a, b: make(head, a, b), args)
    if head in SCALAR_FUNCTIONS and len(args) < SCALAR_FUNCTIONS[head].arity:
        args.append(number(Fraction(SCALAR_FUNCTIONS[head].default)))
    if head in ("+", "*"):
        return joined(head, args)
    return make(head, *args, value=COMPLEX if imaginary and is_branched(head) else None)


def commutes(expr: Expr) -> bool:
    """sympy's own `is_commutative` is unsure of whatever holds a `Limit`."""
    leaves = expr.atoms(sympy.Symbol, AppliedUndef, sympy.MatrixExpr, sympy.Atom)
    return not expr.is_Matrix and all(leaf.is_commutative is not False for leaf in leaves)


def kind_of(variable: Expr) -> str:
    """The narrowest type of ours that holds all of a sympy symbol's values."""
    fitting = (kind for kind, facts in _KINDS if all(getattr(variable, f"is_{fact}") for fact in facts))
    return next(fitting, "complex")


_KINDS = [
    (kind, _ASSUMPTIONS[kind]) for kind in ("positive integer", "integer", "positive", "nonnegative", "real")
]


def _bound_from_sympy(expr: Expr, symbols: Mapping[Expr, Term], imaginary: bool) -> Term:
    head = type(expr).__name__
    if head == "Limit":
        body, bound, point, side = expr.args
        rest, side = [point], "+-" if point.is_infinite else str(side)
        sort = "integer" if bound.is_integer and point.is_infinite else "real"
        sort = "complex" if side == "+-" and not point.is_infinite and not bound.is_real else sort
    elif head == "Derivative":
        *earlier, (bound, order) = expr.variable_count
        if order.is_Integer and 1 < order <= 12:
            earlier, order = [*earlier, (bound, order - 1)], sympy.S.One
        body = sympy.Derivative(expr.expr, *earlier) if earlier else expr.expr
        rest, side, sort = [bound, order], "", "real" if bound.is_real else "complex"
    else:
        *earlier, (bound, *rest) = expr.limits
        body = expr.func(expr.function, *earlier) if earlier else expr.function
        side, sort = "", "real" if head == "Integral" else "integer"
    if not bound.is_Symbol or (head != "Limit" and len(rest) != 2):
        raise FormulaError(f"a formula cannot say {str(expr)[:60]}")
    variable = symbol(f"{bound.name}{chr(39) * (len(symbols) + 1)}", sort)
    ends = [from_sympy(end, symbols, imaginary=imaginary) for end in rest]
    return bind(
        head, variable, from_sympy(body, {**symbols, bound: variable}, imaginary=imaginary), *ends, side=side
    )
