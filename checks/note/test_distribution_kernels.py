"""Kernels whose points are probability laws."""

import numpy as np
from embeddings import inner, mmd_squared
from examples import P, Q, show_points, twins
from kernels import gram, minimum, polynomial
from sympy import Matrix, Rational, exp

from kb import expect

SHARES = [Rational(i, 4) for i in range(5)]
MIXTURES = [{x: share * P[x] + (1 - share) * Q[x] for x in P} for share in SHARES]


def gaussian_on_laws(k):
    return lambda p, q: exp(-mmd_squared(k, p, q) / 2)


def test_linear_kernel_on_laws_misses_a_square():
    """On the mixtures tP + (1 − t)Q, the space of κ holds the affine functions of t, and not t²."""
    show_points()
    kappa = gram(lambda p, q: inner(minimum, p, q), MIXTURES)
    affine = Matrix([[1, t] for t in SHARES])
    square = Matrix([t**2 for t in SHARES])

    expect.at_most(0, kappa.eigenvals(multiple=True), label="the eigenvalues of κ")
    expect.exact(kappa.row_join(affine).rank(), affine.rank(), label="the space is the affine functions")
    expect.less(kappa.rank(), kappa.row_join(square).rank(), label="t² adds a dimension")


def test_gaussian_kernel_on_laws_fits_any_values():
    """On the same mixtures the Gaussian of the MMD has a positive-definite Gram matrix."""
    K = np.array(gram(gaussian_on_laws(minimum), MIXTURES), dtype=float)

    expect.less(1e-9, np.linalg.eigvalsh(K), label="the eigenvalues, well clear of rounding")


def test_gaussian_kernel_on_laws_confuses_twins():
    """Built on (1 + xy)², the Gram matrix of two different laws is singular: no function parts them."""
    expect.exact(gram(gaussian_on_laws(polynomial(2)), twins(2)).det(), 0)
