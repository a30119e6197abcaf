"""`expect.identical` has the guards of `holds`."""

import pytest
import sympy as sp
from sympy import Derivative, Integral, Limit, Sum, cos, exp, log, oo, sin, sqrt

from kb.relations.identity import identical

x, a = sp.symbols("x a", real=True)
p, z = sp.Symbol("p", positive=True), sp.Symbol("z")
k, n = sp.Symbol("k", integer=True), sp.Symbol("n", integer=True, positive=True)
A, B = sp.symbols("A B", commutative=False)
f, P = sp.Function("f"), sp.Function("P", positive=True)
M, N = sp.MatrixSymbol("M", 2, 2), sp.MatrixSymbol("N", 2, 2)
X = sp.IndexedBase("X", positive=True)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        (sin(z) ** 2, 1 - cos(z) ** 2),
        (log(p**2), 2 * log(p)),
        ((A + B) ** 2, A**2 + A * B + B * A + B**2),
        (A * sp.Max(x, a) + A * sp.Min(x, a), A * (x + a)),
        (M.T * N.T, (N * M).T),
        (Sum(k * n, (k, 5, 2), (n, 1, 2)), sp.S(-21)),
        (2 * Limit(sin(x) / x, x, 0), sp.S(2)),
        (Sum(k, (k, 1, n)), n * (n + 1) / 2),
        (Integral(exp(-p * x), (x, 0, oo)), 1 / p),
        (Derivative(f(x) ** 2, x), 2 * f(x) * Derivative(f(x), x)),
        (sp.airyai(x) * (x + 1), x * sp.airyai(x) + sp.airyai(x)),
    ],
    ids=str,
)
def test_what_is_the_same_is_proved(one, other):
    assert identical(one, other).verdict == "proved"


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ((A + B) ** 2, A**2 + 2 * A * B + B**2),
        (sqrt(z**2), z),
        (Limit(((3 * a - 7) * x + 1) / ((3 * a - 7) * x + 2), x, oo), sp.S.One),
        (Derivative(sp.conjugate(z), z), sp.S.One),
        (Derivative(sp.Abs(x), x), sp.sign(x)),
        (Sum(sp.KroneckerDelta(k, 100), (k, 0, oo)), sp.S.Zero),
        (Integral(exp(-x), (x, 0, 100)), sp.S.One),
    ],
    ids=str,
)
def test_what_differs_somewhere_is_different(one, other):
    assert identical(one, other).verdict == "different"


def test_functions_of_symbols_that_do_not_commute_are_left_undecided():
    assert identical(exp(A + B), exp(A) * exp(B)).verdict == "undecided"


@pytest.mark.parametrize(
    ("one", "other"),
    [
        (sp.floor(z), sp.floor(sp.re(z))),
        (sp.KroneckerDelta(f(x) ** 2, -1), sp.S.Zero),
        (sp.acosh(sp.cosh(f(x))) ** 2, f(x) ** 2),
        (Sum(1, (k, 1, sp.floor(p))), p),
        (X[k], sp.Function("X_")(k)),
    ],
    ids=str,
)
def test_no_more_is_assumed_than_sympy_was_told(one, other):
    assert identical(one, other).verdict != "proved"


@pytest.mark.parametrize(
    ("one", "other"),
    [
        (sqrt(P(x) ** 2 + 2 * P(x) + 1), P(x) + 1),
        (log(X[1] * X[2]), log(X[1]) + log(X[2])),
        (sp.Abs(f((x + 1) ** 2)), sp.Abs(f(x**2 + 2 * x + 1))),
        (M**2 - sp.Trace(M) * M + sp.Determinant(M) * sp.Identity(2), sp.ZeroMatrix(2, 2)),
        (Sum(k, (k, sp.S.Half, sp.Rational(5, 2))), sp.Rational(9, 2)),
    ],
    ids=str,
)
def test_a_difference_must_meet_all_that_sympy_was_told(one, other):
    assert identical(one, other).verdict != "different"
