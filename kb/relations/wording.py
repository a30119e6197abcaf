"""Writes points, values and readings for people."""

from decimal import Decimal, localcontext
from math import inf

from flint import acb

from kb.falsifier.evaluation import Point
from kb.falsifier.figures import MAX_DIGITS, brief, number_words, sides, written
from kb.falsifier.points import approximately
from kb.falsifier.readings import Reading
from kb.falsifier.search import Search
from kb.falsifier.values import NOT_REAL, size
from kb.formulas.display import as_written, source_of, variable_of
from kb.terms.binding import body_at
from kb.terms.goal import Goal
from kb.terms.sorts import COMPLEX
from kb.terms.source import unparse
from kb.terms.term import Term, walk

__all__ = ["at", "brief", "failure", "how_read", "near", "sides", "tested", "written"]


def claim(term: Term) -> str:
    """As it now stands, which may not be as it was written."""
    text = unparse(as_written(term))
    return text if len(text) <= 400 else f"{text[:399]}…"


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
    by = f", and they differ by {number_words(acb(abs(acb(reading.gap))), 3)}" if hidden else ""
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
