"""INFERENCE-001: what a feature map does to MMD, on point masses."""

import numpy as np
import sympy as sp
from embeddings import mmd_squared
from kernels import gaussian, linear
from laws import empirical
from plots import chart

import kb
from kb import expect


def pulled_back(k, h):
    return lambda x, y: k(h(x), h(y))


def separation(*features):
    """(1/18) Σᵢⱼ MMD²(i, j) for three images at these features, which may be arrays."""
    k = gaussian()
    return sum(k(a, a) - 2 * k(a, b) + k(b, b) for a in features for b in features) / 18


def maximisers(length):
    """The largest separation on a grid of 101³ points in [0, length]³, and the points that reach it."""
    axis = np.linspace(0, length, 101)
    values = separation(*np.ix_(axis, axis, axis))
    return values.max(), axis[np.argwhere(values > values.max() - 1e-12)]


def test_distance_between_point_masses():
    """MMD² is the mean of |exp(iωd) − 1|² = 2 − 2 cos ωd under the spectral measure N(0, 1) of γ."""
    d, omega = sp.symbols("d omega", real=True)
    density = sp.exp(-(omega**2) / 2) / sp.sqrt(2 * sp.pi)
    spectral = 2 - 4 * sp.integrate(sp.cos(omega * d) * density, (omega, 0, sp.oo))
    expect.identical(spectral, kb.formula("INFERENCE-001/point_mmd", d=d))


def test_cube_and_square():
    """MMD² between the point masses at ±1, from the pulled-back kernel and from the features' distance."""
    k, p, q = gaussian(exp=sp.exp), {sp.Integer(1): 1}, {sp.Integer(-1): 1}
    cube, square = pulled_back(k, lambda x: x**3), pulled_back(k, lambda x: x**2)
    expect.exact(mmd_squared(cube, p, q), kb.formula("INFERENCE-001/point_mmd", d=2), label="h = x³")
    expect.exact(mmd_squared(square, p, q), 0, label="h = x²")


def test_injective_features_with_a_linear_kernel():
    """Two different laws with one mean are at distance zero."""
    expect.exact(mmd_squared(pulled_back(linear, lambda x: x), empirical([1]), empirical([0, 2])), 0)


def test_the_best_representation_merges_two_images():
    """On [0, 1]³ the maximum has the stated value, and each maximiser has two equal features."""
    best, where = maximisers(1)
    expect.close(best, float(kb.formula("INFERENCE-001/best")), label="the maximum")
    expect.exact([len(set(point)) for point in where], [2] * 6, label="distinct features at each maximiser")

    middle = np.linspace(0, 1, 101)
    narrow, wide = separation(0, middle, 1), separation(0, 3 * middle, 3)
    expect.less(narrow[1:-1], best, label="on [0, 1], with the middle image strictly inside")
    expect.at_most(wide, wide[50], label="on [0, 3], against even spacing")

    figure, axes = chart("position of the middle image, as a share of the range", "objective ÷ its maximum")
    axes.plot(middle, narrow / best, label="features in [0, 1]")
    axes.plot(middle, wide / wide[50], "--", label="features in [0, 3]")
    axes.set_ylim(0.72, 1.01)
    axes.legend(frameon=False, loc="lower center", ncols=2)
    expect.figure(
        figure,
        "Two images sit at the ends of the range, and a third moves between them. In a narrow range the "
        "objective is largest when the third merges with another. In a wide one it prefers even spacing.",
    )


def test_a_wider_range_keeps_the_images_apart():
    """On [0, 3]³ every maximiser is an ordering of (0, 3/2, 3)."""
    best, where = maximisers(3)
    expect.close(np.sort(where), np.tile([0, 1.5, 3], (6, 1)), label="the maximisers, sorted")
    expect.less(separation(0, 0, 3), best, label="the best merged representation")
