"""Which kernels tell laws apart."""

import mpmath
import numpy as np
from embeddings import mmd_squared
from examples import twins
from kernels import dirac, gaussian, gram, linear, minimum, polynomial
from plots import chart
from scipy.integrate import quad
from sympy import Matrix, ones, symbols

import kb
from kb import expect

DEGREES = range(1, 7)


def laws_embed_injectively(k, points):
    """Whether the embeddings of the point masses are affinely independent."""
    mmd_products = gram(lambda x, y: k(x, y) - k(x, 0) - k(0, y) + k(0, 0), [x for x in points if x != 0])
    return mmd_products.det() != 0


def test_criteria_on_a_finite_set():
    """On four points, each kernel that meets a criterion embeds laws injectively."""
    points = (0, 1, 3, 4)
    kernels = {"linear": linear, "quadratic": polynomial(2), "cubic": polynomial(3)}
    kernels |= {"minimum": minimum, "Dirac": dirac, "constant": polynomial(0)}
    characteristic = [int(laws_embed_injectively(k, points)) for k in kernels.values()]
    grams = [gram(k, points) for k in kernels.values()]
    criteria = {
        "H + ℝ is everything": [int(K.row_join(ones(4, 1)).rank() == 4) for K in grams],
        "universal": [int(K.rank() == 4) for K in grams],
        "strictly positive definite": [int(K.is_positive_definite) for K in grams],
    }

    for name, met in criteria.items():
        expect.at_most(met, characteristic, label=f"{name} implies characteristic")
    expect.table(
        ["kernel", *criteria, "characteristic"],
        zip(kernels, *criteria.values(), characteristic, strict=True),
        "Six kernels on the points 0, 1, 3 and 4. A 1 means that the property holds.",
    )


def test_characteristic_but_not_universal():
    """On {0, 1, 3}, the embedding under min(x, y) gives the law back, but H has only two dimensions."""
    points = (0, 1, 3)
    K = gram(minimum, points)

    expect.exact(K.col_join(ones(1, 3)).rank(), len(points), label="μ and the total mass fix the weights")
    expect.less(K.rank(), len(points), label="the dimension of H")


def test_gaussian_kernel_sees_matched_moments():
    """Laws that share d moments have a positive MMD under γ₁, the one that its spectrum predicts.

    Their characteristic functions differ by (1 − exp(iω))^(d+1)/2^d, and the spectral measure is N(0, 1).
    """
    direct = [mmd_squared(gaussian(), *twins(d)) for d in DEGREES]

    def spectral(d):
        return mpmath.quad(lambda w: 4 * mpmath.sin(w / 2) ** (2 * d + 2) * mpmath.npdf(w), [-12, -3, 3, 12])

    expect.close(direct, [spectral(d) for d in DEGREES], label="MMD² by both routes")
    expect.less(0, direct, label="MMD² is positive")


def test_sinc_kernel_misses_high_frequencies():
    """Two densities have one characteristic function on [−1, 1], the spectrum of sinc, and differ at 3."""
    # Both densities are band-limited, so the midpoint rule errs only in cutting off the tails.
    x = np.arange(-20_000, 20_000, 0.5) + 0.25
    p = (1 - np.cos(x)) / (np.pi * x**2)
    q = p * (1 + np.cos(3 * x))

    def phi(density, frequencies):
        return [0.5 * density @ np.cos(frequency * x) for frequency in frequencies]

    seen = np.linspace(-1, 1, 9)

    expect.close(phi(p, seen), phi(q, seen), atol=1e-7, label="on [−1, 1]")
    expect.different(phi(p, [3]), phi(q, [3]), rtol=0.5, label="at 3")


def test_three_kernels_have_positive_spectra():
    """The Fourier transform of each kernel is a function that is positive everywhere."""
    frequencies = np.array([0, 0.5, 1.5, 4])
    pairs = {
        "Gaussian": (lambda r: np.exp(-(r**2) / 2), lambda w: np.sqrt(2 * np.pi) * np.exp(-(w**2) / 2)),
        "Laplacian": (lambda r: np.exp(-r), lambda w: 2 / (1 + w**2)),
        "Matérn": (lambda r: (1 + r) * np.exp(-r), lambda w: 4 / (1 + w**2) ** 2),
    }

    for name, (profile, spectrum) in pairs.items():
        transform = [2 * quad(profile, 0, 50, weight="cos", wvar=w)[0] for w in frequencies]
        expect.close(transform, spectrum(frequencies), label=name)


def test_dirac_mmd_is_euclidean_distance():
    """Under the Dirac kernel MMD² is Σ (pᵢ − qᵢ)², which is 0 only when the laws are equal."""
    p, q = symbols("p:4"), symbols("q:4")
    gap = Matrix(p) - Matrix(q)

    expect.identical(mmd_squared(dirac, dict(enumerate(p)), dict(enumerate(q))), gap.dot(gap))


def test_polynomial_kernel_is_blind_to_twins():
    """Two laws with disjoint supports have MMD 0 under (1 + xy)^d, and part only at degree d + 1."""
    at_degree = [mmd_squared(polynomial(d), *twins(d)) for d in DEGREES]
    one_higher = [mmd_squared(polynomial(d + 1), *twins(d)) for d in DEGREES]

    expect.exact(at_degree, [0] * len(DEGREES), label="MMD² at degree d")
    expect.exact(one_higher, [kb.formula("NOTE-838/polynomial_gap", d=d) for d in DEGREES], label="at d + 1")
    draw_twins(*twins(4))


def draw_twins(p, q):
    figure, axes = chart("$x$", "probability")
    for name, weights, hatch in [("$P$", p, ""), ("$Q$", q, "///")]:
        heights = [float(weight) for weight in weights.values()]
        bars = axes.bar(list(weights), heights, width=0.6, hatch=hatch, label=name)
        axes.bar_label(bars, map(str, weights.values()), padding=2)
    axes.margins(y=0.1)
    axes.legend(frameon=False)
    expect.figure(
        figure,
        "These two laws have no point in common, but share their first four moments. "
        "A polynomial kernel of degree 4 gives them the same embedding.",
    )
