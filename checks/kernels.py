"""Kernels, as functions of two points, and their Gram matrices. Exact points give exact values."""

import numpy as np
from sympy import Matrix, Rational


def linear(x, y):
    return x * y


def minimum(x, y):
    """The covariance of Brownian motion. Its space has f(0) = 0 and ⟨f, g⟩ = ∫ f′g′."""
    return min(x, y)


def dirac(x, y):
    return int(x == y)


def distance(x, y):
    return Rational(1, 2) * (abs(x) + abs(y) - abs(x - y))


def polynomial(degree):
    return lambda x, y: (1 + x * y) ** degree


def gaussian(width=1, exp=np.exp):
    """exp(−(x − y)²/2s²), on arrays. Pass the `exp` of sympy or mpmath for exact or long values."""
    return lambda x, y: exp(-((x - y) ** 2) / (2 * width**2))


def tensor(k, l):
    """The product kernel k ⊗ l, on pairs."""
    return lambda a, b: k(a[0], b[0]) * l(a[1], b[1])


def separation(x, y):
    """|x − y|, which is symmetric but not positive definite."""
    return abs(x - y)


def signed_dirac(x, y):
    """diag(1, −1) on {0, 1}, which is invertible but not positive definite."""
    return (-1) ** x * dirac(x, y)


def gram(k, rows, columns=None):
    """The sympy matrix of k(x, y), with x down the rows."""
    return Matrix([[k(x, y) for y in (rows if columns is None else columns)] for x in rows])


def gram_array(k, rows, columns=None):
    """The same in floating point, for a kernel that takes arrays."""
    return k(np.asarray(rows)[:, None], np.asarray(rows if columns is None else columns)[None, :])
