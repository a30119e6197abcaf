"""Verdicts on sides that hold no floating-point number."""

from typing import Any

from kb.expect.comparison import Comparison
from kb.expect.sides import Scalar, is_float, is_infinity, is_rational

__tracebackhide__ = True
_MAX_DIGITS = 2000


def equal(comparison: Comparison) -> None:
    comparison.require_numbers(infinity=True)
    for at, pair in enumerate(comparison.pairs()):
        if any(map(is_float, pair)):
            advice = "write Fraction(1, 2) or Rational(1, 2) for 0.5, or use expect.close"
            comparison.settle(False, f"a side holds a floating-point number ({advice}){comparison.where(at)}")
    difference = _first_difference(comparison)
    comparison.settle(not difference, difference)


def unequal(comparison: Comparison) -> None:
    difference = _first_difference(comparison)
    comparison.settle(bool(difference), difference or "the sides are equal")


def ordered(comparison: Comparison, *, strict: bool) -> None:
    for at, (a, b) in enumerate(comparison.pairs()):
        sign = (b > a) - (b < a) if is_rational(a) and is_rational(b) else _sign_of_gap(comparison, at)
        if sign < strict:
            fault = "the left is greater" if sign else "the sides are equal"
            comparison.settle(False, fault + comparison.where(at))
    comparison.settle(True)


def _first_difference(comparison: Comparison) -> str:
    """How the sides differ, or nothing when they are equal."""
    doubt = ""
    for at, (a, b) in enumerate(comparison.pairs()):
        verdict, detail = _identity(a, b)
        if verdict == "different":
            return (detail or "the sides differ") + comparison.where(at)
        if verdict != "proved":
            doubt = doubt or (detail or "the difference does not reduce") + comparison.where(at)
    if doubt:
        raise comparison.undecided(doubt)
    return ""


def _identity(a: Scalar, b: Scalar) -> tuple[str, str]:
    if all(is_rational(item) or is_infinity(item) for item in (a, b)):
        return ("proved" if a == b else "different"), ""
    from kb.relations.identity import identical

    return identical(_expression(a), _expression(b))


def _expression(item: Scalar) -> Any:
    import sympy

    return sympy.Rational(item.numerator, item.denominator) if is_rational(item) else item


def _sign_of_gap(comparison: Comparison, at: int) -> int:
    """The sign of right minus left."""
    import sympy

    a, b = (_expression(item).doit(integrals=False) for item in comparison.pair(at))
    where = comparison.where(at)
    if not (a.is_number and b.is_number):
        raise comparison.undecided(f"a side has symbols; give them values, or use a `holds:` check{where}")
    if sympy.Tuple(a, b).has(sympy.Integral, sympy.Sum, sympy.Product, sympy.Limit):
        raise comparison.undecided(f"a side is not in closed form; compare its .evalf(){where}")
    if not all(side.is_real or side.evalf(50).is_real for side in (a, b)):
        raise comparison.undecided(f"a side is not a finite real number{where}")
    rough, fine = ((b - a).evalf(digits, maxn=_MAX_DIGITS) for digits in (30, 60))
    # What is left of a cancellation changes with the precision. A true gap does not.
    if fine.is_comparable and rough.is_comparable and abs(rough - fine) < abs(fine) * 1e-20:
        return 1 if fine > 0 else -1
    if _identity(*comparison.pair(at))[0] == "proved":
        return 0
    raise comparison.undecided(f"the sides agree to many digits, but are not proved equal{where}")
