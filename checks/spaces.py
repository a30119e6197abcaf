"""Two reproducing kernel Hilbert spaces, described without their kernels."""

from itertools import pairwise

import numpy as np
from sympy import Rational, diff, integrate


def slope_product(f, g, x):
    """∫ f′g′ over [0, 1], for expressions in x. This is the inner product that goes with min(x, y)."""
    return integrate((diff(f, x) * diff(g, x)).expand(), (x, 0, 1))


def broken_line_product(knots, f, g):
    """∫ f′g′, for the broken lines that start at the origin and take the values f and g at the knots."""
    steps = zip(pairwise([0, *knots]), pairwise([0, *f]), pairwise([0, *g]), strict=True)
    return sum((f1 - f0) * (g1 - g0) * Rational(1, x1 - x0) for (x0, x1), (f0, f1), (g0, g1) in steps)


def gaussian_features(points, count, width=1):
    """Row j holds uʲ exp(−u²/2)/√j! at u = x/width: an orthonormal basis of the Gaussian kernel's space."""
    u = np.asarray(points) / width
    return np.cumprod([np.exp(-(u**2) / 2), *(u / np.sqrt(j) for j in range(1, count))], axis=0)


def gaussian_moments(count, width=1):
    """μ_P and the uncentred C_XX in that basis, for P = N(0, 1), by the trapezoid rule."""
    x, step = np.linspace(-12, 12, 961, retstep=True)
    weights = step * np.exp(-(x**2) / 2) / np.sqrt(2 * np.pi)
    features = gaussian_features(x, count, width)
    return features @ weights, (features * weights) @ features.T
