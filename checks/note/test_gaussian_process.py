"""The embedding as a moment of a Gaussian process."""

import numpy as np
from examples import POINTS, P, show_points
from kernels import dirac, minimum
from laws import empirical, expectation
from sympy import Matrix, cos, diag, exp, integrate, oo, pi, sqrt, symbols

from kb import expect


def embedding(k, p, t):
    return expectation(lambda x: k(x, t), p)


def test_process_recovers_the_embedding(seed):
    """For Brownian motion f and an independent X ∼ P, the mean of f(X)f(t) is μ_P(t).

    Three means at five standard errors each: about two false alarms in a million seeds.
    """
    show_points()
    rng, count = np.random.default_rng(seed), 100_000
    paths = np.cumsum(rng.normal(scale=np.sqrt(np.diff([0, *POINTS])), size=(count, 3)), axis=1)
    drawn = rng.choice(3, size=count, p=[float(P[x]) for x in POINTS])
    at_x = paths[np.arange(count), drawn]

    for t, at_t in zip(POINTS, paths.T, strict=True):
        expect.mean(at_x * at_t, embedding(minimum, P, t), seed=seed, label=f"t = {t}")


def test_point_chosen_by_the_process():
    """With f(0) and f(1) independent and X the point where |f| is larger, E f(X)f(0) exceeds μ_P(0).

    Write f = (r cos θ, r sin θ). The sectors where X = 1 cancel, and the two where X = 0 are alike.
    """
    r, theta = symbols("r theta", positive=True)
    radial = integrate(r**2 * r * exp(-(r**2) / 2), (r, 0, oo))
    moment = 2 * radial * integrate(cos(theta) ** 2, (theta, -pi / 4, pi / 4)) / (2 * pi)

    expect.exact(moment - embedding(dirac, empirical([0, 1]), 0), 1 / pi, label="the excess")


def test_fixed_point_gives_a_kernel_function():
    """For Brownian motion built from independent steps, no row E f(x)f(·) is the embedding of P."""
    show_points()
    steps = Matrix([[1, 0, 0], [1, 1, 0], [1, 1, 1]]) * diag(*map(sqrt, np.diff([0, *POINTS])))
    moments = steps * steps.T
    mu = Matrix([[embedding(minimum, P, t) for t in POINTS]])

    for row, x in enumerate(POINTS):
        expect.different(moments.row(row), mu, label=f"x = {x}")
