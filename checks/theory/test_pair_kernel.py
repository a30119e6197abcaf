"""THEORY-005: the kernel of T, its Hilbert–Schmidt norm, and compactness."""

import numpy as np
import sympy as sp
from laws import normal_nodes
from pairs import (
    ASYMMETRIC,
    SYMMETRIC,
    adjoint,
    any_table,
    chi_squared,
    gaussian_operator,
    gaussian_ratio,
    gaussian_singular_values,
    masses,
    operator,
)
from scipy.stats import multivariate_normal
from sympy import Rational, cos, oo, pi, sqrt

import kb
from kb import expect

x = sp.Symbol("x", real=True)

# A copied view: A is uniform on [0, 1], and A′ is A with this probability, or else an independent draw.
COPY = Rational(1, 3)
COPY_RATIO = 1 - COPY


def mean(f):
    return sp.integrate(f, (x, 0, 1))


def copied(f):
    """T f for the copied view."""
    return COPY * f + (1 - COPY) * mean(f)


def wave(n):
    return sqrt(2) * cos(n * pi * x)


def test_kernel_on_three_states():
    """Summing f against K⁺ and p gives the conditional expectation, for any table and any f."""
    J, f = any_table(), sp.Matrix(sp.symbols("f_1:4", real=True))
    p = masses(J).diagonal()
    K = sp.Matrix(
        3, 3, lambda a, b: kb.formula("THEORY-005/ratio", a=a, b=b, pair=lambda *ab: J[ab], p=lambda a: p[a])
    )
    expect.identical(K * masses(J) * f, operator(J) * f)


def test_kernel_of_a_gaussian_pair():
    """Integrating f against K⁺ and N(0, 1) gives the mean of f under the conditional law."""
    rho, points = -0.6, np.array([-1.5, 0.0, 0.4, 2.0])
    a, b = sp.symbols("a b", real=True)

    def density(a):
        return sp.exp(-(a**2) / 2) / sqrt(2 * pi)

    def joint_density(a, b):
        return sp.exp(-(a**2 - 2 * rho * a * b + b**2) / (2 * (1 - rho**2))) / (2 * pi * sqrt(1 - rho**2))

    def f(b):
        return np.sin(b + 1) + b**2

    K = sp.lambdify((a, b), kb.formula("THEORY-005/ratio", a=a, b=b, pair=joint_density, p=density))
    nodes, weights = normal_nodes(count=60)
    by_kernel = K(points[:, None], nodes) @ (weights * f(nodes))
    expect.close(by_kernel, gaussian_operator(rho, f)(points))


def test_a_copied_view_has_no_kernel():
    """For the copied view and f(x) = x², the kernel gives a constant and T does not."""
    by_kernel = mean(COPY_RATIO * x**2)
    expect.different(by_kernel, copied(x**2).subs(x, Rational(3, 4)), label="at the point 3/4")


def test_norm_on_three_states():
    """tr(T*T) = 1 + χ², for any table."""
    J = any_table()
    trace = (adjoint(J) * operator(J)).trace()
    expect.identical(trace, kb.formula("THEORY-005/squared_norm", chi=sqrt(chi_squared(J))))


def test_norm_on_one_table():
    """tr(T*T) = 1 + χ² on a table with unequal masses, where tr(TᵀT) is something else."""
    T = operator(SYMMETRIC)
    norm = kb.formula("THEORY-005/squared_norm", chi=sqrt(chi_squared(SYMMETRIC)))
    expect.exact((adjoint(SYMMETRIC) * T).trace(), norm)
    expect.different((T.T * T).trace(), norm, label="the unweighted Frobenius norm")


def test_a_copied_view_has_a_larger_norm():
    """Σ ‖T e‖² over three orthonormal functions already exceeds 1 + ∫ (K⁺ − 1)²."""
    partial_sum = sum(mean(copied(e) ** 2) for e in (1, wave(1), wave(2)))
    expect.less(kb.formula("THEORY-005/squared_norm", chi=abs(COPY_RATIO - 1)), partial_sum)


def test_finite_rank_operators_approach_it():
    """The best rank-n operator is σₙ₊₁ from T, and (n + 1) σₙ₊₁² ≤ 1 + χ² sends that to zero."""
    points, weights = normal_nodes()
    chi = np.sqrt(weights @ (gaussian_ratio(0.5, points[:, None], points) - 1) ** 2 @ weights)
    norm = float(kb.formula("THEORY-005/squared_norm", chi=chi))
    singular = gaussian_singular_values(0.5)
    ranks = np.arange(1, 13)
    expect.close(np.sum(singular**2), norm, label="the squared singular values sum to 1 + χ²")
    expect.at_most(singular[ranks], np.sqrt(norm / (ranks + 1)), label="distance to rank n")


def test_a_copied_view_is_not_compact():
    """K⁺ is constant, yet T scales every one of the orthonormal cosines √2 cos(nπx) by 1/3."""
    n, step = sp.symbols("n m", integer=True, positive=True)
    expect.identical(mean(wave(n) ** 2), 1, label="unit norm")
    # Twice the product of two cosines is the sum of those at the difference and at the sum.
    product = cos(step * pi * x) + cos((2 * n + step) * pi * x)
    expect.identical(wave(n) * wave(n + step), product, label="product of two")
    expect.identical(mean(product), 0, label="orthogonal")
    expect.identical(copied(wave(n)), wave(n) / 3, label="eigenvalue 1/3")


def test_infinite_divergence_need_not_be_compact():
    """For A′ = A with mass 2⁻ⁱ, T fixes each state's indicator, and each state adds 1 to ∫ (K⁺)²."""
    i, n = sp.symbols("i n", integer=True, positive=True)

    def p(a):
        return 2**-a

    K = kb.formula("THEORY-005/ratio", a=i, b=i, pair=lambda a, b: p(a) * sp.KroneckerDelta(a, b), p=p)
    expect.identical(K * p(i), 1, label="eigenvalue of the indicator of state i")
    expect.identical(sp.summation(K**2 * p(i) ** 2, (i, 1, n)), n, label="∫ (K⁺)² over the first n states")


def test_a_bound_on_the_ratio_bounds_the_divergence():
    """1 + χ² is at most the largest entry of K⁺ = D⁻¹JD⁻¹, with equality for identical views."""
    tables = (SYMMETRIC, ASYMMETRIC, sp.eye(3) / 3)
    norms = [kb.formula("THEORY-005/squared_norm", chi=sqrt(chi_squared(J))) for J in tables]
    bounds = [max(masses(J).inv() * J * masses(J).inv()) for J in tables]
    expect.at_most(norms, bounds)
    expect.exact(norms[-1], bounds[-1], label="identical views")


def test_a_copied_view_escapes_the_bound():
    """K⁺ = 2/3 has total mass below 1, and 1 + ∫ (K⁺ − 1)² exceeds it."""
    expect.less(COPY_RATIO, kb.formula("THEORY-005/squared_norm", chi=abs(COPY_RATIO - 1)))


def test_norm_of_a_gaussian_pair():
    """∫ (K⁺)² d(p ⊗ p) by quadrature, against the closed form."""
    points, weights = normal_nodes()
    for rho in (0.5, -0.8):
        integral = weights @ gaussian_ratio(rho, points[:, None], points) ** 2 @ weights
        expect.close(integral, float(kb.formula("THEORY-005/gaussian_norm", rho=rho)), label=f"ρ = {rho}")


def test_ratio_of_a_gaussian_pair_is_a_ratio_of_densities():
    """K⁺ is the bivariate normal density over that of two independent variables."""
    for rho, a, b in ((0.5, 0.7, -1.3), (-0.8, 1.9, 0.4), (0.3, -2.1, -0.6)):
        joint = multivariate_normal(cov=[[1, rho], [rho, 1]]).pdf([a, b])
        independent = multivariate_normal(cov=np.eye(2)).pdf([a, b])
        ratio = kb.formula("THEORY-005/gaussian_ratio", rho=rho, a=a, b=b)
        expect.close(float(ratio), joint / independent, label=f"ρ = {rho}")


def test_ratio_of_a_gaussian_pair_is_unbounded():
    """1/K⁺(a, ±a) tends to zero as a grows."""
    for rho in (Rational(1, 2), Rational(-4, 5)):
        ratio = gaussian_ratio(rho, x, sp.sign(rho) * x, sp.exp, sqrt)
        expect.exact(sp.limit(1 / ratio, x, oo), 0, label=f"ρ = {rho}")


def test_perfect_correlation_has_no_finite_norm():
    """At ρ = 1, Σ ‖T e‖² over the first n normalised Hermite polynomials is n."""
    points, weights = normal_nodes()
    basis = [np.polynomial.HermiteE.basis(n) for n in range(10)]
    gains = [weights @ gaussian_operator(1, e)(points) ** 2 / (weights @ e(points) ** 2) for e in basis]
    expect.close(np.cumsum(gains), np.arange(1, 11))
