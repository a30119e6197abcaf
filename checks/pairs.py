"""Laws on pairs of views, and their operator T f(a) = E[f(A′) | A = a] on L²(p).

A finite pair law is its joint table J, a sympy matrix with A down the rows.
"""

import numpy as np
import sympy as sp
from laws import normal_nodes


def table(*rows):
    """The joint table whose entries are in the ratio of these integers."""
    return sp.Matrix(rows) / sum(map(sum, rows))


SYMMETRIC = table((3, 1, 0), (1, 1, 1), (0, 1, 4))
ASYMMETRIC = table((1, 3, 0), (1, 0, 2), (2, 0, 3))
DIRECTED = table((1, 1, 0, 0), (0, 0, 1, 1), (1, 1, 0, 0), (0, 0, 1, 1))


def any_table(circulation=None):
    """The general table on three states with equal marginals: symmetric, plus a flow round the cycle."""
    a, b, c, p, q, flow = sp.symbols("a b c p q t", positive=True)
    symmetric = sp.Matrix([[p - a - b, a, b], [a, q - a - c, c], [b, c, 1 - p - q - b - c]])
    cycle = sp.Matrix([[0, 1, -1], [-1, 0, 1], [1, -1, 0]])
    return symmetric + (flow if circulation is None else circulation) * cycle


def masses(J):
    """D = diag(p), the Gram matrix of L²(p)."""
    return sp.diag(*(J * sp.ones(J.cols, 1)))


def operator(J):
    """T, whose row a is the law of A′ given A = a."""
    return sp.Matrix([J.row(a) / sum(J.row(a)) for a in range(J.rows)])


def adjoint(J):
    """T* = D⁻¹TᵀD, the adjoint in L²(p)."""
    D = masses(J)
    return sp.diag(*(1 / mass for mass in D.diagonal())) * operator(J).T * D


def chi_squared(J):
    """Pearson's Σ (observed − expected)²/expected, with p ⊗ p expected."""
    p = masses(J).diagonal()
    return sum((J[a, b] - p[a] * p[b]) ** 2 / (p[a] * p[b]) for a, b in np.ndindex(J.shape))


def gaussian_ratio(rho, a, b, exp=np.exp, sqrt=np.sqrt):
    """K⁺ of a Gaussian pair: the density of N(ρa, 1 − ρ²) at b, over that of N(0, 1)."""
    variance = 1 - rho**2
    return exp(b**2 / 2 - (b - rho * a) ** 2 / (2 * variance)) / sqrt(variance)


def gaussian_operator(rho, f):
    """T f for a Gaussian pair, by averaging f over the conditional law N(ρa, 1 − ρ²)."""
    noise, weights = normal_nodes(0, 1 - rho**2)
    return lambda a: f(np.add.outer(rho * a, noise)) @ weights


def gaussian_singular_values(rho):
    """Those of √wᵢ K⁺ᵢⱼ √wⱼ on Gauss–Hermite nodes, which is T in an orthonormal basis."""
    points, weights = normal_nodes()
    ratio = gaussian_ratio(rho, points[:, None], points[None, :])
    return np.linalg.svdvals(np.sqrt(np.outer(weights, weights)) * ratio)
