"""The Hilbert–Schmidt independence criterion."""

from itertools import product

import numpy as np
from embeddings import hsic, inner, mmd_squared
from examples import PHI, PSI, TABLE, show_table
from kernels import dirac, gram, linear, separation, signed_dirac, tensor
from laws import empirical, independent, joint_law, marginals
from operators import centred_cross_covariance, kernel_of
from plots import chart
from spaces import gaussian_features
from sympy import Rational, symbols

import kb
from kb import expect


def any_joint_law(xs, ys):
    """A law whose weights are symbols. The last is whatever the others leave."""
    *cells, last = product(xs, ys)
    weights = {(x, y): symbols(f"p{x}{y}") for x, y in cells}
    return weights | {last: 1 - sum(weights.values())}


def departure(joint):
    """Σ (p(x, y) − p(x)p(y))², which is 0 exactly under independence."""
    apart = independent(*marginals(joint))
    return sum((joint.get(pair, 0) - weight) ** 2 for pair, weight in apart.items())


def test_hsic_is_the_squared_norm_of_the_centred_operator():
    """The three kernel expectations, against the sum of the squared entries of the centred operator."""
    show_table()
    k, l, (p_x, p_y) = kernel_of(PHI), kernel_of(PSI), marginals(TABLE)
    kernel_form = kb.formula(
        "NOTE-838/hsic_expansion",
        kl_joint=inner(tensor(k, l), TABLE, TABLE),
        kl_mixed=inner(tensor(k, l), TABLE, independent(p_x, p_y)),
        k_PP=inner(k, p_x, p_x),
        l_PP=inner(l, p_y, p_y),
    )

    expect.exact(kernel_form, sum(entry**2 for entry in centred_cross_covariance(PHI, PSI, TABLE)))


def test_dirac_hsic_is_the_squared_departure_from_independence():
    """Under Dirac kernels HSIC is Σ (p(x, y) − p(x)p(y))², for every law on a 2 × 3 table."""
    joint = any_joint_law(range(2), range(3))

    expect.identical(hsic(dirac, dirac, joint), departure(joint))


def test_gaussian_hsic_against_correlation():
    """The closed form against ‖C_XY‖², with the centred operator written out in 60 basis functions."""
    correlations = [Rational(i, 10) for i in range(-9, 10)]
    x = np.linspace(-9, 9, 181)
    features = gaussian_features(x, 60)

    def squared_norm(rho):
        joint = np.exp(-(x[:, None] ** 2 - 2 * rho * np.outer(x, x) + x**2) / (2 * (1 - rho**2)))
        joint /= joint.sum()
        centred = joint - np.outer(joint.sum(axis=1), joint.sum(axis=0))
        return np.sum((features @ centred @ features.T) ** 2)

    closed = [kb.formula("NOTE-838/gaussian_hsic", rho=rho) for rho in correlations]
    norms = [squared_norm(float(rho)) for rho in correlations]

    expect.close(closed, norms, atol=1e-20)
    draw_hsic(correlations, closed, norms)


def draw_hsic(correlations, closed, norms):
    figure, axes = chart(r"correlation $\rho$", "HSIC")
    axes.plot(correlations, closed, label="closed form")
    axes.plot(
        correlations, norms, "o", fillstyle="none", label=r"$\|C_{XY}\|^2_{\mathrm{HS}}$, from its matrix"
    )
    axes.legend(frameon=False, loc="upper center")
    expect.figure(
        figure,
        "HSIC of a Gaussian pair, with Gaussian kernels of width 1. It is zero only at ρ = 0, where the pair "
        "is independent, and it ignores the sign of ρ.",
    )


def test_indefinite_kernel_gives_a_negative_hsic():
    """With |x − y| on X, the kernel form is negative on the table."""
    show_table()
    expect.less(hsic(separation, linear, TABLE), 0)


def test_linear_kernel_misses_a_parabola():
    """Y = X² depends on X, but a linear kernel on X sees nothing, whichever kernel Y has."""
    parabola = empirical([(x, x**2) for x in (-1, 0, 1)])

    expect.less(0, departure(parabola), label="the pair is dependent")
    expect.exact([hsic(linear, l, parabola) for l in (linear, dirac)], [0, 0], label="HSIC")


def test_indefinite_kernel_hides_dependence():
    """diag(1, −1) ⊗ Dirac embeds joint laws injectively, yet gives a coin and its copy an HSIC of 0."""
    cells = list(product((0, 1), repeat=2))

    expect.exact(
        gram(tensor(signed_dirac, dirac), cells).rank(), len(cells), label="the embedding is injective"
    )
    expect.exact(hsic(signed_dirac, dirac, empirical([(0, 0), (1, 1)])), 0, label="HSIC")


def test_binary_hsic_is_a_squared_determinant():
    """For two binary variables with linear kernels, HSIC is the squared determinant of their table."""
    joint = any_joint_law((0, 1), (0, 1))
    weights = {f"p{x}{y}": weight for (x, y), weight in joint.items()}

    expect.identical(hsic(linear, linear, joint), kb.formula("NOTE-838/table_hsic", **weights))


def test_binary_hsic_works_without_a_characteristic_product():
    """Linear kernels confuse two laws on {0, 1}², yet their HSIC vanishes only under independence."""
    one, other = (joint_law((0, 1), (0, 1), rows) for rows in ([(1, 2), (3, 4)], [(3, 1), (2, 4)]))
    joint = any_joint_law((0, 1), (0, 1))

    expect.exact(mmd_squared(tensor(linear, linear), one, other), 0, label="MMD² between two different laws")
    expect.identical(4 * hsic(linear, linear, joint), departure(joint), label="4 HSIC against the departure")
