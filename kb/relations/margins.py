"""Follows an inequality to where its margin is thinnest, as a failure may be too narrow for any sample."""

from math import inf, log2

import sympy

from kb.relations.balls import ball, size
from kb.relations.evaluation import Point
from kb.relations.meter import Meter, Reading
from kb.relations.sampler import fits
from kb.relations.search import Sample, Search
from kb.relations.terms import SIGNS, Expr, Term, switches

STEPS = 40_000
VANISHED = 1e-27
"""A margin this thin, at the bottom of a valley, is taken to reach zero."""


def _margin(reading: Reading | None) -> float:
    if reading is None or reading.state != "true" or not reading.gap or reading.comparison.head == "==":
        return inf
    return float(abs(ball(reading.gap).mid) / (size(reading.left) + size(reading.right) + 1))


def descend(search: Search) -> Point | None:
    """Adds what it finds to the search. Returns a point next to which the sides of a strict comparison meet.

    No sample lands on the root of cos(x) - x, but `cos(x) != x` is false all the same.
    """
    reals = [symbol for symbol in search.sampler.numbers if symbol.is_real and not symbol.is_integer]
    # One start for each sign and size, as the thinnest margins of all lie where the sides merely approach.
    starts: dict[tuple[int, bool], Sample] = {}
    for finding in sorted(search.found["true"], key=lambda finding: _margin(finding.reading)):
        values = [finding.point[symbol] for symbol in reals]
        if (
            _margin(finding.reading) < inf
            and values
            and all(v.is_Rational and 0.01 < abs(v) < 1000 for v in values)
        ):
            starts.setdefault((round(log2(max(map(abs, values)))), bool(values[0] > 0)), finding)
    allowed = search.steps + STEPS
    for (band, _), start in sorted(starts.items(), key=lambda item: abs(item[0][0])):
        bottom = _bottom(search, start, reals, sympy.Integer(2) ** (band - 3), allowed)
        strict = bottom and 0 not in SIGNS[bottom.reading.comparison.head]
        if bottom and strict and _is_valley(search, bottom.point, reals):
            return bottom.point
    return None


def _neighbours(search: Search, point: Point, reals: list[Expr], step: Expr) -> list[Point]:
    moves = [(symbol, point[symbol] + way * step) for symbol in reals for way in (1, -1)]
    return [
        search.sampler.completed({**point, symbol: value}) for symbol, value in moves if fits(symbol, value)
    ]


def _bottom(search: Search, start: Sample, reals: list[Expr], step: Expr, allowed: int) -> Sample | None:
    """Where the margin vanishes, if going downhill leads there."""
    here, moves = start, 0
    while not search.found["false"] and search.steps < allowed and moves < 6 * len(reals):
        if step < VANISHED / 1000:
            return here if _margin(here.reading) < VANISHED else None
        if _margin(here.reading) > 1000 * step:
            return None
        tried = [Sample(p, r) for p in _neighbours(search, here.point, reals, step) if (r := search.visit(p))]
        best = min([here, *tried], key=lambda finding: _margin(finding.reading))
        here, step, moves = (here, step / 8, 0) if best is here else (best, step, moves + 1)
    return None


def _is_valley(search: Search, point: Point, reals: list[Expr]) -> bool:
    """Whether the margin rises on both sides, with no edge of the domain to leave the bottom out."""
    edges = [gap for condition in search.conditions for gap in switches(condition.relation)]
    edges += [symbol for symbol in reals if symbol.is_positive]
    if any(not 1e-12 < _margin(Meter(Term("!=", (gap, sympy.S.Zero))).read(point)) < inf for gap in edges):
        return False
    sides = (
        [search.visit(p) for p in _neighbours(search, point, [s], sympy.Rational(1, 1000))] for s in reals
    )
    return any(all(1e-15 < _margin(reading) < inf for reading in pair) for pair in sides)
