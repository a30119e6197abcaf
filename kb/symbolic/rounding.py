"""A term at many points at once, in floats, each with an estimate from above of its rounding error."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import reduce
from math import prod
from typing import Any, NamedTuple

import numpy as np
import sympy
from scipy import special

from kb.symbolic.conversion import MAX_TERMS, Expr, build
from kb.terms.binding import body_at
from kb.terms.term import Term, symbol
from kb.terms.types import is_linear

_EPSILON, _TINY, _WHOLE = 2.0**-52, 2.0**-1070, 2.0**53
_BLOCK = 100_000
"""How many terms of a sum, over all points, are held at once."""
_COMPARISONS = {
    "==": np.equal, "!=": np.not_equal, "<": np.less, "<=": np.less_equal,
    ">": np.greater, ">=": np.greater_equal,
}  # fmt: skip
_FUNCTIONS: dict[str, tuple[Callable[..., Any], float]] = {
    **{name: (getattr(np, name), 0) for name in ("floor", "sign")},
    "ceiling": (np.ceil, 0), "Abs": (np.abs, 0), "neg": (np.negative, 0), "real": (np.positive, 0),
    "Min": (np.minimum, 0), "Max": (np.maximum, 0),
    "and": (np.minimum, 0), "or": (np.maximum, 0), "not": (lambda truth: 1 - truth, 0),
    **{name: (getattr(np, name), 4) for name in (
        "exp", "log", "sin", "cos", "tan", "asin", "acos", "atan",
        "sinh", "cosh", "tanh", "asinh", "acosh", "atanh",
    )},
    "**": (np.power, 4),
    **{name: (getattr(special, name), 1000) for name in ("gamma", "erf", "erfc")},
    "factorial": (lambda x: special.gamma(x + 1), 1000),
}  # fmt: skip
"""Each with its own error, in units of the last place."""


class Rounded(NamedTuple):
    """A truth value is 0 or 1. Where floats say nothing, the error is NaN or infinite."""

    value: Any
    error: Any


_UNKNOWN = Rounded(np.float64("nan"), np.float64("nan"))


def rounded(term: Term, values: Mapping[Term, Any]) -> Rounded:
    """Some of the values are numpy arrays, and the rest are as `build` takes them."""
    arrays = {each: value for each, value in values.items() if isinstance(value, np.ndarray)}
    with np.errstate(all="ignore"):
        return _Points(values, arrays).of(term)


def evaluated(found: Expr) -> complex:
    """NaN if it has no value. Raises `TypeError` if it is not a number."""
    if found.is_Relational or found.is_Boolean:
        return complex(bool(found.doit()))
    # Quadrature, because sympy's closed form of an integral is sometimes wrong.
    number = found if found.is_Number else found.doit(integrals=False).evalf(20, maxn=1000)
    return complex("nan") if number.has(sympy.zoo, sympy.nan) else complex(number)


@dataclass(frozen=True)
class _Points:
    values: Mapping[Term, Any]
    arrays: Mapping[Term, np.ndarray]

    def of(self, term: Term) -> Rounded:
        if term in self.arrays and (array := self.arrays[term]).dtype.kind in "iuf":
            value = array.astype(float)
            is_exact = np.isfinite(value) if array.dtype.kind == "f" else abs(value) < _WHOLE
            return Rounded(value, np.where(is_exact, 0, _EPSILON * abs(value)))
        if term.free.isdisjoint(self.arrays) or any(is_linear(arg.sort) for arg in term.args):
            return self._by_sympy(term)
        if term.head in ("Sum", "Product"):
            return self._ranged(term)
        if term.head == "if":
            truth, first, second = map(self.of, term.args)
            return _chosen(truth, first, second)
        if term.head == "Mod":
            a, b = map(self.of, term.args)
            return _apply("-", a, _apply("*", b, _apply("floor", _apply("/", a, b))))
        if term.head not in (*"+-*/", *_COMPARISONS, *_FUNCTIONS):
            return self._by_sympy(term)
        args = list(map(self.of, term.args))
        return reduce(lambda a, b: _apply(term.head, a, b), args) if args[1:] else _apply(term.head, *args)

    def _by_sympy(self, term: Term) -> Rounded:
        """One point at a time, over only the arrays that it uses."""
        used = {each: array for each, array in self.arrays.items() if each in term.free}
        points = np.broadcast(0, *used.values())
        value, error = np.full(points.size, np.nan), np.full(points.size, np.nan)
        for at, (_, *point) in enumerate(points):
            # It may lie in a branch that is ruled out. If not, the whole formula meets the fault again.
            with suppress(Exception):
                here = {each: sympy.sympify(x, strict=True) for each, x in zip(used, point, strict=True)}
                found = build(term, {**self.values, **here}, expand=True, shaped=True)
                if not (number := evaluated(found)).imag:
                    is_exact = found.is_Boolean or (
                        found.is_Number and sympy.Rational(found) == sympy.Rational(number.real)
                    )
                    value[at], error[at] = number.real, 0 if is_exact else _EPSILON * abs(number) + _TINY
        return Rounded(value.reshape(points.shape), error.reshape(points.shape))

    def _ranged(self, term: Term) -> Rounded:
        low, high = map(self.of, term.args[1:])
        if any(np.any(end.error) or np.any(end.value % 1) for end in (low, high)):
            return _UNKNOWN
        first, last = int(low.value.min()), int(high.value.max())
        if last - first >= MAX_TERMS or max(abs(first), abs(last)) >= _WHOLE:
            return _UNKNOWN
        head, neutral = ("+", 0.0) if term.head == "Sum" else ("*", 1.0)
        variable = symbol(f"#{len(self.values)}", "integer")
        body, shape = body_at(term, variable), np.broadcast(*self.arrays.values()).shape
        total = nothing = Rounded(np.float64(neutral), np.float64(0))
        if body.free.isdisjoint(self.arrays) and low.value.size == 1 and first <= last:
            # The terms are the same at every point, so one running total serves them all.
            k = np.arange(first, last + 1)
            terms = _Points({**self.values, variable: k}, {variable: k}).of(body)
            totals = [total]
            for pair in zip(*(np.broadcast_to(part, last + 1 - first) for part in terms), strict=True):
                totals.append(_apply(head, totals[-1], Rounded(*pair)))
            return Rounded(*np.array(totals).T[:, np.maximum(high.value + 1 - first, 0).astype(int)])
        step = max(_BLOCK // prod(shape), 1)
        for start in range(first, last + 1, step):
            k = np.arange(start, min(start + step, last + 1)).reshape(-1, *[1] * len(shape))
            terms = _Points({**self.values, variable: k}, {**self.arrays, variable: k}).of(body)
            within = Rounded((low.value <= k) & (k <= high.value), 0)
            for pair in zip(*np.broadcast_arrays(*_chosen(within, terms, nothing)), strict=True):
                total = _apply(head, total, Rounded(*pair))
        return total


def _chosen(truth: Rounded, first: Rounded, second: Rounded) -> Rounded:
    value, error = (np.where(truth.value == 1, a, b) for a, b in zip(first, second, strict=True))
    return Rounded(value, np.where(truth.error == 0, error, np.nan))


def _apply(head: str, *args: Rounded) -> Rounded:
    if head in _FUNCTIONS:
        return _call(head, *args)
    (a, da), (b, db) = args
    if head in _COMPARISONS:
        is_sure = (abs(a - b) > da + db) | (da + db == 0)
        return Rounded(_COMPARISONS[head](a, b).astype(float), np.where(is_sure, 0, np.nan))
    if head == "*":
        value, error = a * b, abs(a) * db + abs(b) * da + da * db
    elif head == "/":
        value = a / b
        error = (da + abs(value) * db) / np.maximum(abs(b) - db, 0)
    else:
        value, error = a + b if head == "+" else a - b, da + db
    is_exact = (abs(value) < _WHOLE) & (value == np.rint(value)) & (da + db == 0)
    if np.any(is_exact):
        is_exact = is_exact & (a == np.rint(a)) & (b == np.rint(b)) & (abs(a) < _WHOLE)
    return Rounded(value, np.where(is_exact, 0, error + _EPSILON * abs(value) + _TINY))


def _call(head: str, *args: Rounded) -> Rounded:
    """An argument's error costs what moving the argument by that much does."""
    function, units = _FUNCTIONS[head]
    middles = [arg.value for arg in args]
    value = function(*middles)
    error = units * _EPSILON * abs(value) + _TINY * bool(units)
    for at, (middle, radius) in enumerate(args):
        if np.any(radius):
            ends = (function(*middles[:at], middle + d, *middles[at + 1 :]) for d in (radius, -radius))
            # 1**NaN is 1, so an unknown radius has to be passed on by hand.
            error = error + np.maximum(*(abs(end - value) for end in ends)) + 0 * radius
    # The ends say nothing of what lies between them if the function may swing there.
    if head in ("sin", "cos", "tan"):
        error = np.where(args[0].error < 1e-3, error, np.nan)
    if head == "**":
        error = np.where((args[0].value > 0) | (args[1].error == 0), error, np.nan)
    return Rounded(value, error)
