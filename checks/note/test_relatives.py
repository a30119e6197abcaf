"""Energy distance, distance covariance and density estimates."""

from itertools import product

import numpy as np
from embeddings import hsic, inner, mmd_squared
from examples import A, B, show_samples
from kernels import distance, gram, separation
from laws import empirical
from scipy import stats
from sympy import Interval, Rational, eye, integrate, lambdify, ones, oo, pi, sqrt, symbols

import kb
from kb import expect

P, Q, PAIRS = empirical(A), empirical(B), empirical(zip(A, B, strict=True))


def energy(p, q):
    return 2 * inner(separation, p, q) - inner(separation, p, p) - inner(separation, q, q)


def dcov_squared(xs, ys):
    """The mean product of the entries of the two doubly centred distance matrices."""
    n = len(xs)
    centring = eye(n) - ones(n) / n
    a, b = (centring * gram(separation, points) * centring for points in (xs, ys))
    return sum(a.multiply_elementwise(b)) / n**2


def squared_distance_between_estimates(bandwidth):
    """∫ (p̂ − q̂)² by the trapezoid rule, for the two samples smoothed by N(0, bandwidth²)."""
    t = np.linspace(-25, 35, 1201)
    p_hat, q_hat = (stats.norm.pdf(t[:, None], sample, bandwidth).mean(axis=1) for sample in (A, B))
    return np.trapezoid((p_hat - q_hat) ** 2, t)


def test_distance_kernel_is_an_inner_product():
    """The kernel is the inner product in L² of the indicators of the intervals from 0 to x and to y."""
    pairs = list(product((-3, Rational(-1, 2), 0, 2, 7), repeat=2))

    def overlap(x, y):
        return (Interval(*sorted((0, x))) & Interval(*sorted((0, y)))).measure

    stated = [kb.formula("NOTE-838/distance_kernel", x=x, y=y) for x, y in pairs]

    expect.exact(stated, [overlap(x, y) for x, y in pairs], label="against the overlap")
    expect.exact(stated, [distance(x, y) for x, y in pairs], label="against the kernel that other checks use")


def test_energy_distance_is_twice_the_squared_mmd():
    """The energy distance of the two samples, from their distances and from SciPy, against the formula."""
    show_samples()
    from_mmd = kb.formula("NOTE-838/energy_in_mmd", discrepancy=sqrt(mmd_squared(distance, P, Q)))

    expect.exact(energy(P, Q), from_mmd, label="from the distances")
    expect.close(stats.energy_distance(A, B) ** 2, from_mmd, label="from SciPy, squared")


def test_energy_distance_is_not_the_squared_mmd():
    """The energy distance of the two samples differs from their MMD² under the distance kernel."""
    show_samples()
    expect.different(energy(P, Q), mmd_squared(distance, P, Q))


def test_cauchy_law_has_no_energy_distance():
    """X − 0 is Cauchy of scale 1 and X − X′ is Cauchy of scale 2. Neither has a finite absolute mean."""
    t = symbols("t", positive=True)
    absolute_means = [2 * integrate(t * scale / (pi * (scale**2 + t**2)), (t, 0, oo)) for scale in (1, 2)]

    expect.exact(absolute_means, [oo, oo])


def test_distance_covariance_is_four_times_hsic():
    """dCov² from doubly centred distances, against the formula in HSIC."""
    show_samples()
    for ys in (B, [y**2 for y in B]):
        dependence = hsic(distance, distance, empirical(zip(A, ys, strict=True)))

        expect.exact(dcov_squared(A, ys), kb.formula("NOTE-838/dcov_in_hsic", dependence=dependence))


def test_distance_covariance_is_not_hsic():
    """On the two samples, HSIC is smaller than both dCov² and dCov."""
    show_samples()
    expect.less(hsic(distance, distance, PAIRS), [dcov_squared(A, B), sqrt(dcov_squared(A, B))])


def test_doubled_kernel_changes_the_constants():
    """Under |x| + |y| − |x − y| the factors 2 and 4 both become 1."""

    def doubled(x, y):
        return 2 * distance(x, y)

    expect.exact(energy(P, Q), mmd_squared(doubled, P, Q), label="energy distance against MMD²")
    expect.exact(dcov_squared(A, B), hsic(doubled, doubled, PAIRS), label="dCov² against HSIC")


def test_distance_between_density_estimates():
    """∫ (p̂ − q̂)² is the MMD² of the two samples under the convolved kernel."""
    show_samples()
    x, y = symbols("x y", real=True)

    for h in (1, 0.4, 2.5):
        k = lambdify((x, y), kb.formula("NOTE-838/convolved_kernel", x=x, y=y, h=h))

        expect.close(squared_distance_between_estimates(h), mmd_squared(k, P, Q), label=f"h = {h}")


def test_smoother_itself_is_the_wrong_kernel():
    """With the density of N(0, 1) as both smoother and kernel, the two sides differ."""
    expect.different(squared_distance_between_estimates(1), mmd_squared(stats.norm.pdf, P, Q), rtol=0.1)
