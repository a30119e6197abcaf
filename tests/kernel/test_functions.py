"""A function is one entry in each of a few tables. They are complete, and they agree with mpmath."""

from fractions import Fraction
from itertools import islice

import pytest
from flint import acb, arb, fmpq

from kb.kernel.inference import Refusal, both
from kb.kernel.slopes import SLOPES, continuity, differentiated
from kb.kernel.values import BALLS, enclosure, exact
from kb.terms.domains import is_exact
from kb.terms.sorts import COMPLEX, is_branched
from kb.terms.term import make, symbol
from kb.terms.vocabulary import SCALAR_FUNCTIONS

from oracle import FUNCTIONS, NoValue, in_domain, mp, points, truth, value

NO_SLOPE = "arg KroneckerDelta gcd lcm factorial2 beta binomial rf ff catalan harmonic zeta fibonacci lucas"
"""The kernel does not differentiate these."""


def calls():
    for name in ["**", *SCALAR_FUNCTIONS]:
        entry = SCALAR_FUNCTIONS.get(name)
        for sort in ("real", "complex")[: 1 if entry and entry.real_only else 2]:
            args = [symbol(letter, sort) for letter in "uv"[: entry.arity if entry else 2]]
            call = make(name, *args, value=COMPLEX if sort == "complex" and is_branched(name) else None)
            yield pytest.param(call, id=f"{name}, {sort}")


def inside(call, most):
    """With one argument, all of the oracle's points that lie in its domain."""
    found = (point for point in points(call.free, 900) if in_domain(call, point))
    return islice(found, most if len(call.args) > 1 else None)


def is_near(a, b, digits=25):
    return abs(a - b) <= mp.mpf(10) ** -digits * (1 + abs(a))


def ball_of(x):
    return acb(*(arb(mp.nstr(part, 80)) for part in (mp.re(mp.mpmathify(x)), mp.im(mp.mpmathify(x)))))


def test_the_tables_are_complete():
    assert set(SCALAR_FUNCTIONS) <= set(BALLS) & set(FUNCTIONS)
    assert set(SCALAR_FUNCTIONS) - set(SLOPES) == set(NO_SLOPE.split())
    assert all(len(entry.partials) == SCALAR_FUNCTIONS[name].arity for name, entry in SLOPES.items())


@pytest.mark.parametrize("call", list(calls()))
def test_a_function_has_its_value_throughout_its_domain(call):
    enclosed = 0
    for point in inside(call, 60):
        expected = value(call, point)
        ball = enclosure(call, {each: ball_of(x) for each, x in point.items()}, 200)
        if ball.is_finite():
            enclosed += 1
            assert ball.overlaps(ball_of(expected) * arb(1, 1e-25) + acb(arb(0, 1e-25), arb(0, 1e-25))), point
        if all(isinstance(x, int | Fraction) for x in point.values()):
            found = exact(
                call.head, [fmpq(point[arg].numerator, point[arg].denominator) for arg in call.args]
            )
            assert found is None or is_near(mp.mpf(int(found.p)) / int(found.q), expected), point
    assert enclosed > 3


@pytest.mark.parametrize("call", [each for each in calls() if is_exact(each.values[0])])
def test_an_exact_domain_leaves_nothing_out(call):
    for point in points(call.free, 120):
        if not in_domain(call, point) and call.head not in ("arg", "atan2"):  # mpmath says 0 at the origin.
            with pytest.raises(NoValue):
                value(call, point)


def ways_to_move(call):
    for x in call.args:
        try:
            yield x, *differentiated(call, x)
        except Refusal:
            continue


@pytest.mark.parametrize("call", [each for each in calls() if any(ways_to_move(each.values[0]))])
def test_a_slope_is_the_derivative_from_every_side(call):
    step, tried = mp.mpf(10) ** -25, 0
    for x, slope, conditions in ways_to_move(call):
        for point in inside(call, 12):
            if truth(both(*conditions), point) and in_domain(slope, point):
                tried += 1
                here, expected = value(call, point), value(slope, point)
                for way in (1, -1, mp.j, -mp.j)[: 4 if x.sort == "complex" else 2]:
                    there = value(call, {**point, x: mp.mpmathify(point[x]) + way * step})
                    assert is_near(expected, (there - here) / (way * step), 12), (point, way)
    assert tried > 2


@pytest.mark.parametrize("call", [each for each in calls() if each.values[0].head not in NO_SLOPE.split()])
def test_where_it_is_said_to_be_continuous_it_has_near_values_on_every_side(call):
    step = mp.mpf(10) ** -25
    for x in call.args:
        try:
            conditions = both(*continuity(call, x, inside=True))
        except Refusal:
            continue
        for point in inside(call, 8):
            if truth(conditions, point):
                for way in (1, -1, mp.j, -mp.j)[: 4 if x.sort == "complex" else 2]:
                    near = {**point, x: mp.mpmathify(point[x]) + way * step}
                    assert in_domain(call, near), (point, way)
                    assert is_near(value(call, point), value(call, near), 10), (point, way)
