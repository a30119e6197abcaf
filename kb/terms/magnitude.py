"""Refuses constants such as `9**9**9**9` from an estimate of their size, before anything computes them."""

import math
import operator
from collections.abc import Callable, Mapping
from fractions import Fraction

from kb.terms.errors import FormulaError
from kb.terms.source import unparse
from kb.terms.term import Term

MAX_DIGITS = 4000
"""Python prints no integer of more than 4,300 digits."""
MAX_ORDER = 1000
"""Of a polynomial or an identity matrix, whose size does not show in one number."""

_ARITHMETIC: dict[str, Callable[[Fraction, Fraction], Fraction]] = {
    "+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv, "%": operator.mod,
}  # fmt: skip
_TAME: dict[str, Callable[..., Fraction | int]] = {
    "Abs": abs, "floor": math.floor, "ceiling": math.ceil, "Min": min, "Max": max,
    "Rational": operator.truediv, "Mod": operator.mod,
    "sqrt": lambda x: _power(x, Fraction(1, 2)), "cbrt": lambda x: _power(x, Fraction(1, 3)),
    "root": lambda x, n: _power(x, 1 / n),
}  # fmt: skip
_NAMED = {"pi": Fraction(22, 7), "E": Fraction(19, 7), "GoldenRatio": Fraction(13, 8)}
_ORDERED = ("eye", "legendre", "hermite", "chebyshevt", "chebyshevu", "laguerre", "polygamma", "bernoulli")


def _factorial_digits(n: float) -> float:
    return math.lgamma(abs(n) + 1) / math.log(10)


def _falling_digits(n: float, k: float) -> float:
    return abs(k) * math.log10(max(abs(n), abs(k), 1))


def _binomial_digits(n: float, k: float) -> float:
    k = min(abs(k), abs(n - k))
    return _falling_digits(n, k) - _factorial_digits(k)


_DIGITS: dict[str, Callable[..., float]] = {
    "factorial": _factorial_digits,
    "gamma": lambda x: _factorial_digits(x - 1),
    "factorial2": lambda n: _factorial_digits(n) / 2,
    "binomial": _binomial_digits,
    "rf": _falling_digits,
    "ff": _falling_digits,
    "exp": lambda x: max(x, 0) / math.log(10),
    "fibonacci": lambda n: 0.21 * abs(n),
    "lucas": lambda n: 0.21 * abs(n),
    "catalan": lambda n: 0.61 * abs(n),
}
"""Roughly how many digits each fast-growing function's value has."""
_FRACTION_DIGITS: dict[str, Callable[..., float]] = {
    "harmonic": lambda n, power=1: 0.44 * abs(n * power),
    "digamma": lambda n: 0.44 * abs(n),
    "zeta": lambda s, shift=1: _factorial_digits(s),
    "loggamma": _factorial_digits,
}
"""The same for functions whose value is small, but which sympy writes with a huge number inside."""


def check_magnitude(tree: Term) -> None:
    """Raises `FormulaError` if some constant part of the tree is too large to compute."""
    _estimate(tree, _NAMED)


def _estimate(node: Term, named: Mapping[str, Fraction | None]) -> Fraction | None:
    """The rough value of a constant, or None where it is unknown."""
    if node.head == "name":
        return named.get(node.value)
    if node.head == "use":
        values = [_estimate(argument, named) for argument in node.args[1:]]
        return _estimate(node.args[0], {**named, **dict(zip(node.value.parameters, values, strict=False))})
    parts = [_estimate(child, named) for child in node.args]
    try:
        value = _combine(node, parts)
        _allow(_digits(value or Fraction(0)))
    except OverflowError:
        text = unparse(node)
        raise FormulaError(
            f"'{text[:60]}' is too large to compute: the limit is {MAX_DIGITS:,} digits for a constant, "
            f"and {MAX_ORDER:,} for an order",
            text,
        ) from None
    except (ZeroDivisionError, TypeError):
        return None  # An undefined value, or a wrong number of arguments, is reported elsewhere.
    return value


def _combine(node: Term, parts: list[Fraction | None]) -> Fraction | None:
    match node.head, parts:
        case "number", _:
            return Fraction(node.value)
        case "neg" | "pos" | "not", [Fraction() as value]:
            return -value if node.head == "neg" else value
        case "**", [Fraction() as base, Fraction() as exponent]:
            return _power(base, exponent)
        case head, [Fraction() as left, Fraction() as right] if head in _ARITHMETIC:
            return _ARITHMETIC[head](left, right)
        case "call", [Fraction() as order, *_] if node.value in _ORDERED:
            if abs(order) > MAX_ORDER:
                raise OverflowError
        case "call", _ if None not in parts:
            return _call(node.value, [part for part in parts if part is not None])
    return None


def _call(name: str, arguments: list[Fraction]) -> Fraction | None:
    if name in _TAME:
        return Fraction(_TAME[name](*arguments))
    if name in _DIGITS:
        return _with_digits(_DIGITS[name](*map(float, arguments)))
    if name in _FRACTION_DIGITS:
        _allow(_FRACTION_DIGITS[name](*map(float, arguments)))
    return None


def _power(base: Fraction, exponent: Fraction) -> Fraction:
    if abs(base) in (0, 1):
        return base if exponent.numerator % 2 else abs(base)
    _allow(_digits(base) * abs(float(exponent)))
    if exponent.denominator == 1:
        return base**exponent.numerator
    return _with_digits(float(exponent) * (math.log10(abs(base.numerator)) - math.log10(base.denominator)))


def _digits(value: Fraction) -> float:
    return math.log10(max(abs(value.numerator), value.denominator))


def _with_digits(digits: float) -> Fraction:
    _allow(abs(digits))
    return Fraction(f"{10 ** (digits % 1):.3f}e{math.floor(digits)}")


def _allow(digits: float) -> None:
    if not digits <= MAX_DIGITS:
        raise OverflowError
