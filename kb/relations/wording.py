"""Writes points and values for people."""

from decimal import Decimal, localcontext
from fractions import Fraction

import sympy
from mpmath import mp

from kb.formulas.syntax import unparse
from kb.relations.balls import Ball, Value, ball, bits, maybe_zero, size
from kb.relations.evaluation import Point
from kb.relations.meter import PRECISION, Reading
from kb.relations.search import Search
from kb.relations.terms import Expr, Node

MAX_DIGITS = 45


def brief(text: str) -> str:
    return text if len(text) <= 120 else f"{text[:119]}…"


def written(node: Node, otherwise: str = "a side") -> str:
    return brief(unparse(node.written)) if getattr(node, "written", None) else otherwise


def at(point: Point) -> str:
    """Such as " at x = 1, n = 2", or nothing for a relation between constants."""
    parts = [
        f"{name(*value.variables)} = {value.expr}"
        if isinstance(value, sympy.Lambda)
        else f"{name} = {_exact(value)}"
        for name, value in sorted(point.items(), key=lambda item: str(item[0]))
    ]
    return f" at {', '.join(parts)}" if parts else ""


def near(point: Point) -> str:
    rounded = {name: v.evalf(10) if v.is_Number and not v.is_Integer else v for name, v in point.items()}
    return at(rounded).replace(" at ", " near ", 1)


def _exact(value: Expr) -> str:
    if not value.is_Rational or max(abs(value.p), value.q) < 1000 or 10**200 % value.q:
        return str(value)
    with localcontext(prec=500):
        number = (Decimal(value.p) / value.q).normalize()
    return f"{number:f}" if -7 < number.adjusted() < 9 else f"{number:e}".replace("+", "")


def sides(reading: Reading) -> tuple[str, str]:
    """Both values, with enough digits to show where they part."""
    with mp.workprec(PRECISION):
        digits = 6
        if reading.gap is not None and not maybe_zero(reading.gap):
            shared = mp.log10((size(reading.left) + size(reading.right)) / size(reading.gap))
            digits = int(min(max(digits, shared + 3), MAX_DIGITS))
        return _number(reading.left, digits), _number(reading.right, digits)


def _number(value: Value, digits: int) -> str:
    if isinstance(value, float):
        return "oo" if value > 0 else "-oo"
    if isinstance(value, Fraction) and bits(value) < (100 if value.denominator == 1 else 24):
        return str(value)
    if isinstance(value, Ball) and maybe_zero(value) and value.radius < 1e-6:
        return "0"
    mid = ball(value).mid
    if not mid.imag:
        return brief(mp.nstr(mid.real, digits))
    parts = [part if abs(part) > ball(value).radius else mp.zero for part in (mid.real, mid.imag)]
    return f"{mp.nstr(parts[0], digits)} + {mp.nstr(parts[1], digits)}*I".replace("+ -", "- ")


def failure(point: Point, reading: Reading) -> str:
    """What is wrong at the point, as the end of a sentence."""
    if reading.fault:
        return f"{written(reading.fault.part)} {reading.fault.how}{at(point)}"
    left, right = sides(reading)
    place = f" in {reading.comparison.place}" if reading.comparison.place else ""
    hidden = reading.gap is not None and 0 < size(reading.gap) < size(reading.left) * 10**-MAX_DIGITS
    by = f", and they differ by {_number(abs(reading.gap), 3)}" if hidden else ""
    where = f"{at(point)}{place}, ".lstrip() if point or place else ""
    return f"{where}the left side is {left} and the right is {right}{by}"


def tested(search: Search) -> str:
    """Such as "200 points, to 30 digits"."""
    count, skipped = len(search.found["true"]), len(search.found["unsure"]) + len(search.found["tied"])
    text = f"{count:,} point{'s' * (count != 1)}"
    if search.digits < mp.inf:
        text += f", to {int(search.digits)} digits or more"
    return text + (f" ({skipped:,} more could not be computed closely enough)" if skipped else "")
