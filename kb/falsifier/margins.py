"""Follows an inequality to where its margin is thinnest, as a failure may be too narrow for any sample."""

from fractions import Fraction
from math import inf, log2

from flint import acb

from kb.falsifier.edges import switches
from kb.falsifier.evaluation import Point
from kb.falsifier.points import fitted
from kb.falsifier.readings import Meter, Reading
from kb.falsifier.search import Sample, Search
from kb.falsifier.values import size
from kb.terms.sorts import SIGNS
from kb.terms.term import Term, make

STEPS = 60_000
VANISHED = 1e-27
"""A margin this thin, at the bottom of a valley, is taken to reach zero."""


def _margin(reading: Reading | None) -> float:
    if (
        reading is None
        or reading.state != "true"
        or reading.gap in (None, 0)
        or reading.comparison.head == "=="
    ):
        return inf
    return float(abs(acb(reading.gap).mid()) / (size(reading.left) + size(reading.right) + 1))


def descend(search: Search) -> Point | None:
    """Adds what it finds to the search. Returns a point next to which the sides of a strict comparison meet.

    No sample lands on the root of cos(x) - x, but `cos(x) != x` is false all the same.
    """
    reals = [each for each in search.sampler.numbers if each.sort == "real"]
    # One start for each sign and size, as the thinnest margins of all lie where the sides merely approach.
    starts: dict[tuple[int, bool], Sample] = {}
    for sample in sorted(search.found["true"], key=lambda sample: _margin(sample.reading)):
        values = [sample.point[each] for each in reals]
        plain = values and all(v.head == "number" and 0.01 < abs(v.value) < 1000 for v in values)
        if plain and _margin(sample.reading) < inf:
            starts.setdefault((round(log2(max(abs(v.value) for v in values))), values[0].value > 0), sample)
    allowed = search.steps + STEPS
    for (band, _), start in sorted(starts.items(), key=lambda item: abs(item[0][0])):
        bottom = _bottom(search, start, reals, Fraction(2) ** (band - 3), allowed)
        strict = bottom and 0 not in SIGNS[bottom.reading.comparison.head]
        if bottom and strict and _is_valley(search, bottom.point, reals):
            return bottom.point
    return None


def _neighbours(search: Search, point: Point, reals: list[Term], step: Fraction) -> list[Point]:
    moves = [(each, fitted(each, point[each] + way * step)) for each in reals for way in (1, -1)]
    return [search.sampler.completed({**point, each: value}) for each, value in moves if value]


def _bottom(search: Search, start: Sample, reals: list[Term], step: Fraction, allowed: int) -> Sample | None:
    """Where the margin vanishes, if going downhill leads there."""
    here, moves = start, 0
    while not search.is_over and search.steps < allowed and moves < 6 * len(reals):
        if step < VANISHED / 1000:
            return here if _margin(here.reading) < VANISHED else None
        if _margin(here.reading) > 1000 * step:
            return None
        tried = [Sample(p, r) for p in _neighbours(search, here.point, reals, step) if (r := search.visit(p))]
        best = min([here, *tried], key=lambda sample: _margin(sample.reading))
        here, step, moves = (here, step / 8, 0) if best is here else (best, step, moves + 1)
    return None


def _is_valley(search: Search, point: Point, reals: list[Term]) -> bool:
    """Whether the margin rises on both sides, with no edge of the domain to leave the bottom out."""
    edges = [gap for condition in search.goal.conditions for gap in switches(condition)]
    edges += [each for each in reals if each.value[1] == "positive"]
    if any(not 1e-12 < _margin(Meter(make("!=", gap, 0), inf).read(point)) < inf for gap in edges):
        return False
    sides = (
        [search.visit(p) for p in _neighbours(search, point, [each], Fraction(1, 1000))] for each in reals
    )
    return any(all(1e-15 < _margin(reading) < inf for reading in pair) for pair in sides)
