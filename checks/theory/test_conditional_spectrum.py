"""INFERENCE-002: the conditional embedding U of a Gaussian pair, beside its operator T on L²."""

import mpmath
import numpy as np
import sympy as sp
from kernels import gaussian, gram_array
from laws import normal_nodes
from pairs import gaussian_singular_values
from plots import chart
from scipy.linalg import eigh
from sympy import Rational, oo

import kb
from kb import expect

d, omega = sp.symbols("d omega", real=True)
SIZES = (10, 20, 40)
RHO, S, G = Rational(-4, 5), Rational(3, 2), 2


def toeplitz(kernel):
    """The Gram matrix on 0, …, 39 of a function of d, in mpmath's working precision."""
    values = [mpmath.mpf(kernel.subs(d, gap).evalf(mpmath.mp.dps)) for gap in range(max(SIZES))]
    return np.array(values)[abs(gram_array(np.subtract, range(len(values))))]


def solve_lower(L, column):
    solved = []
    for i, value in enumerate(column):
        solved.append((value - mpmath.fdot(L[i], solved)) / L[i][i])
    return solved


def sections(overlap, s):
    """The squared singular values of each Uₙ, largest first.

    They are the eigenvalues of L⁻¹ M L⁻ᵀ, where LLᵀ is the Gram matrix of γ_s. Forming that product
    needs 60 digits. L is triangular, so each section is a leading block of the largest.
    """
    with mpmath.workdps(60):
        L = mpmath.cholesky(mpmath.matrix(toeplitz(gaussian(s, sp.exp)(d, 0)))).tolist()
        half = [solve_lower(L, column) for column in toeplitz(overlap)]
        whitened = np.array([solve_lower(L, row) for row in zip(*half, strict=True)], dtype=float)
    return [np.linalg.eigvalsh(whitened[:n, :n])[::-1] for n in SIZES]


def norms(overlap, s):
    return np.array([spectrum[0] for spectrum in sections(overlap, s)])


def test_overlap():
    """M(x, x′) = E γ_g(Y, Y′), for Y and Y′ drawn from the two conditional laws."""
    rho = float(RHO)
    for x, other in ((0.0, 0.0), (1.0, -0.5), (2.0, 5.0)):
        (y, w), (z, v) = normal_nodes(rho * x, 1 - rho**2), normal_nodes(rho * other, 1 - rho**2)
        closed = kb.formula("INFERENCE-002/overlap", rho=RHO, g=G, d=x - other)
        expect.close(w @ gram_array(gaussian(G), y, z) @ v, float(closed), label=f"at {x} and {other}")


def test_spectral_ratio():
    """The Fourier transform of M over that of γ_s is the multiplier."""
    s, g, rate = sp.symbols("s g a", positive=True)
    bell = sp.integrate(sp.exp(-rate * d**2) * sp.cos(omega * d), (d, 0, oo))

    def transform(kernel):
        """Both kernels are multiples of exp(−ad²), so one integral serves."""
        height = kernel.subs(d, 0)
        return height * bell.subs(rate, sp.cancel(-kernel.diff(d) / (2 * d * kernel)))

    for rho in (RHO, Rational(1, 2)):
        overlap = kb.formula("INFERENCE-002/overlap", rho=rho, g=g, d=d)
        ratio = transform(overlap) / transform(gaussian(s, sp.exp)(d, 0))
        multiplier = kb.formula("INFERENCE-002/multiplier", rho=rho, s=s, g=g, omega=omega)
        expect.identical(ratio, multiplier, label=f"ρ = {rho}")


def test_independence_leaves_no_spectral_density():
    """At ρ = 0, M does not depend on the points, and is not zero."""
    overlap = kb.formula("INFERENCE-002/overlap", rho=0, g=G, d=d)
    expect.identical(overlap.diff(d), 0, label="constant")
    expect.less(0, overlap, label="positive")


def test_norms_of_the_sections():
    """‖Uₙ‖² from Gram matrices, against the mean of the multiplier over the best function's spectrum."""
    overlap = kb.formula("INFERENCE-002/overlap", rho=RHO, g=G, d=d)
    by_gram = norms(overlap, S)

    multiplier = sp.lambdify(omega, kb.formula("INFERENCE-002/multiplier", rho=RHO, s=S, g=G, omega=omega))
    frequency = np.linspace(-8, 8, 401)
    density = np.exp(-((float(S) * frequency) ** 2) / 2)
    waves = np.cos(gram_array(np.subtract, range(max(SIZES)))[:, :, None] * frequency)
    energy, gain = waves @ density, waves @ (density * multiplier(frequency))
    by_fourier = [eigh(gain[:n, :n], energy[:n, :n], eigvals_only=True)[-1] for n in SIZES]

    expect.close(by_gram, by_fourier)
    expect.close(by_gram.round(5), [1.50537, 1.60462, 1.64671], label="the digits stated")
    expect.less(by_gram, float(kb.formula("INFERENCE-002/peak", rho=RHO, s=S, g=G)), label="below the peak")


def test_sections_grow_for_a_wide_kernel():
    """‖Uₙ‖² at ρ = 1/2, s = 4, g = 1, against power iteration on K⁻¹M."""
    overlap = kb.formula("INFERENCE-002/overlap", rho=Rational(1, 2), g=1, d=d)
    by_whitening, by_iteration = norms(overlap, 4), []
    with mpmath.workdps(60):
        K, M = toeplitz(gaussian(4, sp.exp)(d, 0)), toeplitz(overlap)
        for n in SIZES:
            inverse = np.array(mpmath.inverse(mpmath.matrix(K[:n, :n])).tolist())
            a = (-1) ** np.arange(n)
            for _ in range(12):
                a = inverse @ (M[:n, :n] @ a)
            by_iteration.append(float(a @ M[:n, :n] @ a / (a @ K[:n, :n] @ a)))
    expect.close(by_whitening, by_iteration, rtol=1e-6)
    rounded = [round(value, places) for value, places in zip(by_whitening, (1, 0, -6), strict=True)]
    expect.close(rounded, [120.9, 25768, 4.9e7], label="the digits stated")


def test_sections_grow_under_independence():
    """At ρ = 0, M is a constant c, so ‖Uₙ‖² is c times the least squared norm 1ᵀK⁻¹1 that interpolates 1."""
    overlap = kb.formula("INFERENCE-002/overlap", rho=0, g=1, d=d)
    least = [np.linalg.solve(gram_array(gaussian(1), range(n)), np.ones(n)).sum() for n in SIZES]
    by_whitening = norms(overlap, 1)
    expect.close(by_whitening, float(overlap) * np.array(least))
    expect.close(by_whitening.round(3), [2.617, 4.921, 9.528], label="the digits stated")


def test_the_edge_of_the_condition():
    """When ρ²s² = τ, M is a multiple of γ_s, and every section has that multiple as its squared norm."""
    rho, g = Rational(1, 2), sp.Symbol("g", positive=True)
    s = sp.sqrt(kb.formula("INFERENCE-002/width", rho=rho, g=g)) / rho
    overlap = kb.formula("INFERENCE-002/overlap", rho=rho, g=g, d=d)
    peak = kb.formula("INFERENCE-002/peak", rho=rho, s=s, g=g)
    expect.identical(overlap, peak * gaussian(s, sp.exp)(d, 0))
    expect.close(norms(overlap.subs(g, 1), sp.sqrt(10)), [float(peak.subs(g, 1))] * 3, label="at g = 1")


def test_spectra_of_t_and_u():
    """The count of squared singular values above half the peak grows as Szegő's theorem predicts."""
    spectra = sections(kb.formula("INFERENCE-002/overlap", rho=RHO, g=G, d=d), S)
    half = float(kb.formula("INFERENCE-002/peak", rho=RHO, s=S, g=G)) / 2
    counts = [int(np.sum(spectrum > half)) for spectrum in spectra]

    multiplier = sp.lambdify(omega, kb.formula("INFERENCE-002/multiplier", rho=RHO, s=S, g=G, omega=omega))
    share = np.mean(multiplier(np.linspace(-np.pi, np.pi, 10001)) > half)
    expect.at_most(abs(np.array(counts) - share * np.array(SIZES)), 1, label="distance from the prediction")
    expect.exact(counts, [2, 4, 7], label="the counts stated")

    of_t = gaussian_singular_values(float(RHO)) ** 2
    expect.exact(int(np.sum(of_t > half)), 1, label="the count for T")

    figure, axes = chart("index, from 0", "squared singular value", xticks=range(0, 16, 3))
    axes.plot(of_t[:16], "o-", color="black", markersize=4, label="T on L²")
    for n, spectrum, marker in zip(SIZES, spectra, "s^D", strict=True):
        axes.plot(spectrum[:16], marker + "--", markersize=4, linewidth=1, label=f"U on {n} points")
    for level, name in ((2 * half, "m(0)"), (half, "m(0)/2")):
        axes.axhline(level, color="grey", linestyle=":", linewidth=1)
        axes.annotate(name, (15.6, level), (0, -11), textcoords="offset points", ha="right")
    axes.legend(frameon=False, loc=(0.68, 0.53))
    expect.figure(
        figure,
        "One Gaussian pair, ρ = −0.8. The squared singular values of T fall geometrically. Those of the "
        "sections of U (s = 1.5, g = 2) crowd up towards m(0) = 5/3 as points are added.",
    )


def test_hermite_polynomials_are_eigenfunctions():
    """E Heₙ(ρx + √(1 − ρ²) ξ) = ρⁿ Heₙ(x), using only the moments of the standard normal ξ."""
    x, xi, rho = sp.symbols("x xi rho", real=True)
    averaged, scaled = [], []
    for n in range(7):
        terms = sp.Poly(sp.hermite_prob(n, rho * x + sp.sqrt(1 - rho**2) * xi), xi).terms()
        averaged.append(sum(factor * sp.factorial2(k - 1) for (k,), factor in terms if k % 2 == 0))
        scaled.append(rho**n * sp.hermite_prob(n, x))
    expect.identical(averaged, scaled)


def test_singular_values_of_t():
    """The singular values of the kernel K⁺ on quadrature nodes, against the formula."""
    for rho in (Rational(1, 2), RHO):
        stated = [float(kb.formula("INFERENCE-002/singular_value", rho=rho, n=n)) for n in range(12)]
        expect.close(gaussian_singular_values(float(rho))[:12], stated, label=f"ρ = {rho}")
