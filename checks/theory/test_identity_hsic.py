"""THEORY-003: HSIC with the identity of an image, against the MMDs between images."""

from itertools import product

import numpy as np
import sympy as sp
from embeddings import hsic, inner, mmd_squared
from kernels import gaussian, gram, gram_array, linear
from laws import law, normal_nodes
from sympy import Rational

import kb
from kb import expect

IMAGES = (1, 2, 3)
UNIFORM = law(IMAGES, (1, 1, 1))
UNEQUAL = law(IMAGES, (3, 2, 1))


def labels(same, different):
    return lambda i, j: same if i == j else different


def three_valued(i, j):
    """The label kernel with values 3 and 1, raised to 2 between the first two images."""
    return 2 if {i, j} == {1, 2} else labels(3, 1)(i, j)


def any_kernel(x, y):
    return sp.Symbol(f"k_{min(x, y)}{max(x, y)}", real=True)


def point_hsic(points, weights, l):
    """HSIC(Z, Y) when image i is always represented by the i-th point, under the linear kernel."""
    return hsic(linear, l, {(z, i): weights[i] for i, z in zip(IMAGES, points, strict=True)})


def point_separation(points, weights=UNIFORM):
    """½ Σ wᵢ wⱼ MMD²(i, j) for the same images."""
    views = {i: {z: 1} for i, z in zip(IMAGES, points, strict=True)}
    terms = (weights[i] * weights[j] * mmd_squared(linear, views[i], views[j]) for i in views for j in views)
    return sum(terms) / 2


def test_identity_for_any_kernel():
    """The identity for N = 2, 3, 4 images with two views each, whatever the two kernels."""
    same, different = sp.symbols("l_same l_different", real=True)
    for N in (2, 3, 4):
        views = {i: law((2 * i - 1, 2 * i), (1, i + 1)) for i in range(1, N + 1)}
        joint = {(z, i): weight / N for i in views for z, weight in views[i].items()}
        mmd = {(i, j): sp.sqrt(mmd_squared(any_kernel, views[i], views[j])) for i in views for j in views}
        left = kb.formula("THEORY-003/separation", N=N, MMD=lambda i, j, mmd=mmd: mmd[i, j])

        # HSIC = tr(KWLW), with W = diag(w) − wwᵀ.
        w = sp.Matrix(list(joint.values()))
        W = sp.diag(*w) - w * w.T
        K = gram(any_kernel, [z for z, _ in joint])
        L = gram(labels(same, different), [i for _, i in joint])
        factor = kb.formula("THEORY-003/factor", N=N, dl=same - different)
        right = sum(K.multiply_elementwise((factor * W * L * W).applyfunc(sp.cancel)))

        expect.identical(left, right, label=f"{N} images")


def test_identity_on_three_points():
    """The identity for point masses at 0, 1, 3, with Δl = 2 so that the factor cannot hide."""
    z = {1: 0, 2: 1, 3: 3}
    left = kb.formula("THEORY-003/separation", N=3, MMD=lambda i, j: abs(z[i] - z[j]))
    right = kb.formula("THEORY-003/factor", N=3, dl=2) * point_hsic(z.values(), UNIFORM, labels(3, 1))
    expect.exact(left, right)


def test_identity_for_gaussian_views():
    """The identity for four images with normal views: MMD in closed form, HSIC by quadrature."""
    views = {1: (0, 1), 2: (1, 2), 3: (-2, 0.5), 4: (0.3, 0.1)}
    s = 2

    def overlap(i, j):
        (m, v), (n, u) = views[i], views[j]
        return s * np.exp(-((m - n) ** 2) / (2 * (s**2 + v + u))) / np.sqrt(s**2 + v + u)

    def mmd(i, j):
        return np.sqrt(overlap(i, i) - 2 * overlap(i, j) + overlap(j, j))

    left = kb.formula("THEORY-003/separation", N=4, MMD=mmd)

    z, w = np.hstack([normal_nodes(mean, variance, 40) for mean, variance in views.values()])
    W = np.diag(w / 4) - np.outer(w / 4, w / 4)
    L = np.where(gram_array(np.equal, np.repeat(list(views), 40)), 2.0, 0.5)
    dependence = np.trace(gram_array(gaussian(s), z) @ W @ L @ W)
    right = kb.formula("THEORY-003/factor", N=4, dl=Rational(3, 2)) * dependence

    expect.close(float(left), float(right))


def test_unequal_weights_break_it():
    """With probabilities (1/2, 1/3, 1/6), the right side is neither the plain nor the weighted mean."""
    right = kb.formula("THEORY-003/factor", N=3, dl=2) * point_hsic((0, 1, 3), UNEQUAL, labels(3, 1))
    expect.different(point_separation((0, 1, 3)), right, label="pairs counted equally")
    expect.different(point_separation((0, 1, 3), UNEQUAL), right, label="pairs weighted")


def test_a_third_label_value_breaks_it():
    """With a third value of the label kernel, the two sides part."""
    right = kb.formula("THEORY-003/factor", N=3, dl=2) * point_hsic((0, 1, 3), UNIFORM, three_valued)
    expect.different(point_separation((0, 1, 3)), right)


def test_a_constant_label_kernel_breaks_it():
    """With Δl = 0, HSIC is zero and the left side is not."""
    expect.exact(point_hsic((0, 1, 3), UNIFORM, labels(3, 3)), 0, label="HSIC")
    expect.less(0, point_separation((0, 1, 3)), label="left side")


def test_the_earlier_factor_is_wrong():
    """Multiplying by Δl = 2 overshoots the left side."""
    N, dl = 3, 2
    expect.different(point_separation((0, 1, 3)), N * dl * point_hsic((0, 1, 3), UNIFORM, labels(3, 1)))


def test_both_rank_representations_alike():
    """HSIC and the mean squared MMD put 64 representations in the same order, ties included."""

    def ranks(values):
        return [sorted(set(values)).index(value) for value in values]

    placements = list(product((0, 1, 3, 7), repeat=3))
    dependence = [point_hsic(points, UNIFORM, labels(3, 1)) for points in placements]
    separation = [point_separation(points) for points in placements]
    expect.exact(ranks(dependence), ranks(separation))


def test_unequal_weights_reverse_the_ranking():
    """Setting a common image apart raises HSIC more than setting a rare one further apart."""
    rare, common, l = (0, 0, 5), (4, 0, 0), labels(3, 1)
    expect.less(point_hsic(rare, UNEQUAL, l), point_hsic(common, UNEQUAL, l), label="HSIC rises")
    expect.less(point_separation(common), point_separation(rare), label="mean squared MMD falls")


def test_a_third_label_value_reverses_the_ranking():
    """HSIC prefers to keep together the two images that the label kernel counts as alike."""
    split, kept, l = (6, 0, 0), (0, 0, 5), three_valued
    expect.less(point_hsic(split, UNIFORM, l), point_hsic(kept, UNIFORM, l), label="HSIC rises")
    expect.less(point_separation(kept), point_separation(split), label="mean squared MMD falls")


def test_a_constant_label_kernel_ranks_nothing():
    """With Δl = 0, HSIC does not notice the images moving apart."""
    near, far, l = (0, 1, 3), (0, 1, 7), labels(3, 3)
    expect.exact(point_hsic(near, UNIFORM, l), point_hsic(far, UNIFORM, l), label="HSIC stays")
    expect.less(point_separation(near), point_separation(far), label="mean squared MMD rises")


def test_weighted_identity():
    """HSIC from its definition, against the distances of three embeddings from their mean."""
    a, b, same, different = sp.symbols("w_1 w_2 l_same l_different", real=True)
    w = {1: a, 2: b, 3: 1 - a - b}
    left = hsic(any_kernel, labels(same, different), {(i, i): w[i] for i in w})

    def from_the_mean(i):
        return sp.sqrt(any_kernel(i, i) - 2 * inner(any_kernel, {i: 1}, w) + inner(any_kernel, w, w))

    right = kb.formula("THEORY-003/weighted_hsic", N=3, dl=same - different, w=w.get, r=from_the_mean)
    expect.identical(sp.expand(left), sp.expand(right))


def test_a_third_label_value_breaks_the_weighted_identity():
    """With a third value of the label kernel, HSIC gains a term that the formula lacks."""
    z = {1: 0, 2: 1, 3: 3}
    centre = sum(UNEQUAL[i] * z[i] for i in z)
    right = kb.formula("THEORY-003/weighted_hsic", N=3, dl=2, w=UNEQUAL.get, r=lambda i: abs(z[i] - centre))
    expect.different(point_hsic(z.values(), UNEQUAL, three_valued), right)
