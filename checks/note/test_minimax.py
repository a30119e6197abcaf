"""The best that any estimator can do, among the mixtures of the points 1 and 4 under min(x, y)."""

from math import comb

import numpy as np
from embeddings import mmd_squared
from examples import P
from kernels import minimum, polynomial
from laws import empirical, expectation, independent
from scipy.optimize import minimize
from scipy.stats import binom
from sympy import Interval, Rational, maximum, sqrt, symbols

import kb
from kb import expect

p = symbols("p", real=True)


def squared_error(estimate, weight):
    """‖μ̂ − μ‖², when the point 1 has the given weight and is given the estimated one."""
    return mmd_squared(minimum, {1: estimate, 4: 1 - estimate}, {1: weight, 4: 1 - weight})


GAP = sqrt(squared_error(0, 1))


def risk(estimates):
    """The expected squared error of answering `estimates[s]` when s of the draws are 1."""
    n = len(estimates) - 1
    chances = [comb(n, s) * p**s * (1 - p) ** (n - s) for s in range(n + 1)]
    return sum(chance * squared_error(e, p) for chance, e in zip(chances, estimates, strict=True)).expand()


def least_worst_risk(n):
    """The smallest t for which some n + 1 estimates have a risk of at most t at 101 values of the weight."""
    weights = np.linspace(0, 1, 101)[:, None]
    chances = binom.pmf(np.arange(n + 1), n, weights)
    within = {"type": "ineq", "fun": lambda v: v[0] - np.sum(chances * squared_error(v[1:], weights), axis=1)}
    return minimize(lambda v: v[0], np.ones(n + 2), method="SLSQP", constraints=within, tol=1e-12).fun


def test_no_estimator_beats_the_minimax_risk():
    """Minimising the worst risk over all estimators, numerically, arrives at the formula."""
    sizes = (1, 2, 4, 7)

    expect.close(
        [least_worst_risk(n) for n in sizes],
        [kb.formula("NOTE-838/minimax_risk", gap=GAP, n=n) for n in sizes],
        rtol=1e-6,
    )


def test_shrunk_estimate_has_constant_risk():
    """The risk of the shrunk estimate, a polynomial in the true weight, is the constant minimax risk."""
    for n in (1, 4, 9):
        estimates = [kb.formula("NOTE-838/shrunk_estimate", hits=s, n=n) for s in range(n + 1)]

        expect.identical(risk(estimates), kb.formula("NOTE-838/minimax_risk", gap=GAP, n=n), label=f"n = {n}")


def test_worst_case_of_the_empirical_embedding():
    """The risk of the sample frequency, maximised over the true weight."""
    sizes = (1, 4, 9)
    risks = [risk([Rational(s, n) for s in range(n + 1)]) for n in sizes]

    expect.exact(
        [maximum(polynomial_risk, p, Interval(0, 1)) for polynomial_risk in risks],
        [kb.formula("NOTE-838/empirical_risk", gap=GAP, n=n) for n in sizes],
    )


def test_constant_kernel_has_no_error():
    """Under the kernel 1, every sample of two points has exactly the embedding of the law."""
    errors = [mmd_squared(polynomial(0), empirical(sample), P) for sample in independent(P, P)]

    expect.exact(max(errors), 0)


def test_systematic_sample_beats_the_rate():
    """Draw i is 1 when (i + U)/n is below the weight, for one uniform U. The worst risk is Δ²/4n²."""
    sizes = (3, 5, 9)

    def worst_risk(n):
        # Twelve values of U are as good as all, for weights that are multiples of 1/12.
        offsets = empirical([Rational(2 * i + 1, 24) for i in range(12)])
        return max(systematic_risk(n, Rational(i, 12), offsets) for i in range(13))

    worst = [worst_risk(n) for n in sizes]

    expect.exact(worst, [GAP**2 / (4 * n**2) for n in sizes], label="the worst risk")
    expect.less(
        worst, [kb.formula("NOTE-838/minimax_risk", gap=GAP, n=n) for n in sizes], label="against minimax"
    )


def systematic_risk(n, weight, offsets):
    def frequency(u):
        return Rational(sum(1 for i in range(n) if i + u < n * weight), n)

    return expectation(lambda u: squared_error(frequency(u), weight), offsets)
