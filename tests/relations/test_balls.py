"""A function's value must lie within its stated error, or rounding would pass for a counterexample."""

from contextlib import suppress
from fractions import Fraction

import pytest
from mpmath import mp

from kb.relations.balls import Ball, Undefined, Unsure, ball, maybe_zero
from kb.relations.functions import apply

OF_A_POINT = (
    "exp log sqrt sin cos tan asin acos atan acot asec acsc sinh cosh tanh coth sech csch asinh acosh atanh "
    "acoth asech acsch gamma loggamma digamma harmonic erf erfc erfi erfinv zeta LambertW Ei Si Ci"
)
OF_AN_ORDER_AND_A_POINT = (
    "legendre hermite chebyshevt chebyshevu laguerre lowergamma uppergamma polygamma polylog "
    "bernoulli harmonic besselj bessely besseli besselk beta binomial rf ff"
)
POINTS = [Fraction(1, 10**12), Fraction(-9, 10), Fraction(2, 3), Fraction(43, 3)]
CALLS = [(name, ()) for name in OF_A_POINT.split()] + [
    (name, (Fraction(order),)) for name in OF_AN_ORDER_AND_A_POINT.split() for order in (2, 30)
]


@pytest.mark.parametrize(("name", "order"), CALLS)
def test_more_precision_stays_inside_the_error(name, order):
    inside = []
    for point in POINTS:
        with suppress(Unsure, Undefined):
            with mp.workprec(128):
                x = Ball(ball(point).mid, rounded=False)
                rough = apply(name, *order, x)
            with mp.workprec(512):
                inside.append(maybe_zero(rough - apply(name, *order, x)))
    assert inside
    assert all(inside)


def test_a_rough_value_is_not_served_again_as_a_fine_one():
    for bits in (64, 512):
        with mp.workprec(bits):
            assert maybe_zero(apply("Si", Fraction(1, 2)) - Ball(mp.si(0.5)))
