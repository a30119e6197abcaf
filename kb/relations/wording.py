"""Writes points, values and readings for people."""

from decimal import Decimal, localcontext
from math import inf

from flint import acb, ctx

from kb.falsifier.evaluation import Point
from kb.falsifier.points import approximately
from kb.falsifier.readings import PRECISION, Reading
from kb.falsifier.search import Search
from kb.falsifier.values import NOT_REAL, Value, is_exact, may_be_zero, radius, size
from kb.formulas.display import source_of, variable_of
from kb.terms.binding import body_at
from kb.terms.goal import Goal
from kb.terms.term import COMPLEX, Term, walk

MAX_DIGITS = 45


def brief(text: str) -> str:
    return text if len(text) <= 120 else f"{text[:119]}…"


def written(term: Term | None, otherwise: str = "a side") -> str:
    return brief(source_of(term)) if term and term.written else otherwise


def at(point: Point) -> str:
    """Such as " at x = 1, n = 2", or nothing for a relation between constants."""
    parts = [_assignment(each.name, point[each]) for each in sorted(point, key=lambda each: each.name)]
    return f" at {', '.join(parts)}" if parts else ""


def _assignment(name: str, value: Term) -> str:
    variables = []
    while value.head == "lambda":
        variables.append(variable_of(value))
        value = body_at(value, variables[-1])
    return (
        f"{name}({', '.join(each.name for each in variables)}) = {_exact(value)}"
        if variables
        else f"{name} = {_exact(value)}"
    )


def near(point: Point) -> str:
    values = {each.name: approximately(value) for each, value in point.items()}
    return " near " + ", ".join(
        f"{name} = {float(value):.10g}" for name, value in sorted(values.items()) if value is not None
    )


def _exact(value: Term) -> str:
    if (
        value.head != "number"
        or max(map(abs, value.value.as_integer_ratio())) < 1000
        or 10**200 % value.value.denominator
    ):
        return source_of(Term(value.head, value.args, value.value, value.sort))
    with localcontext(prec=2000):
        number = (Decimal(value.value.numerator) / value.value.denominator).normalize()
    return f"{number:f}" if -7 < number.adjusted() < 9 else f"{number:e}".replace("+", "")


def sides(reading: Reading) -> tuple[str, str]:
    """Both values, with enough digits to show where they part."""
    with ctx.workprec(PRECISION):
        digits = 6
        if reading.gap is not None and not may_be_zero(reading.gap):
            shared = float(((size(reading.left) + size(reading.right)) / size(reading.gap)).log()) / 2.3026
            digits = int(min(max(digits, shared + 3), MAX_DIGITS))
        return _number(reading.left, digits), _number(reading.right, digits)


def _number(value: Value, digits: int) -> str:
    if isinstance(value, float):
        return "oo" if value > 0 else "-oo"
    if is_exact(value) and value.height_bits() < (100 if value.q == 1 else 24):
        return str(value)
    ball = acb(value)
    if ball.contains(0) and radius(ball) < 1e-6:
        return "0"
    real, imaginary = (
        "0" if part.contains(0) else part.mid().str(digits, radius=False) for part in (ball.real, ball.imag)
    )
    text = real if imaginary == "0" else f"{real} + {imaginary}*I".replace("+ -", "- ")
    return brief(("about " if radius(ball) > size(ball) * 10**-digits else "") + text)


def failure(point: Point, reading: Reading) -> str:
    """What is wrong at the point, as the end of a sentence."""
    if reading.fault:
        return f"{written(reading.fault.part)} {reading.fault.how}{at(point)}"
    if reading.left is None:
        return f"{written(reading.comparison, 'it')} is false{at(point)}"
    left, right = sides(reading)
    origin = reading.comparison.written
    place = f" in entry {origin.value[0]}, {origin.value[1]}" if origin and origin.head == "entry" else ""
    hidden = reading.gap is not None and 0 < size(reading.gap) < size(reading.left) * 10**-MAX_DIGITS
    by = f", and they differ by {_number(acb(abs(acb(reading.gap))), 3)}" if hidden else ""
    where = f"{at(point)}{place}, ".lstrip() if point or place else ""
    return f"{where}the left side is {left} and the right is {right}{by}"


def how_read(goal: Goal, reading: Reading) -> str:
    """A sentence on the real or complex reading, where that may be the surprise."""
    if (
        reading.fault
        and reading.fault.how == NOT_REAL
        and not any(p.sort == "complex" for p in walk(goal.relation))
    ):
        return " It is read as real, since it mentions neither I nor a complex symbol."
    if any(part.value == COMPLEX for part in walk(goal.relation)):
        return " It is read as complex, with principal values, since it mentions I or a complex symbol."
    return ""


def tested(search: Search) -> str:
    """Such as "200 points, to 30 digits"."""
    count, skipped = len(search.found["true"]), len(search.found["unsure"]) + len(search.found["tied"])
    text = f"{count:,} point{'s' * (count != 1)}"
    if search.digits < inf:
        text += f", to {int(search.digits)} digits or more"
    return text + (f" ({skipped:,} more could not be computed closely enough)" if skipped else "")
