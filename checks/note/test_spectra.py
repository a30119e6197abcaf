"""Mercer's and Bochner's theorems, and the spectrum of the covariance operator."""

import numpy as np
from embeddings import inner
from examples import P, Q, show_points
from kernels import gaussian, gram, gram_array, linear, minimum
from laws import empirical, law, normal_nodes
from operators import covariance, kernel_of, powers
from scipy.integrate import quad
from spaces import gaussian_moments
from sympy import I, Rational, diag, exp, integrate, lambdify, symbols

import kb
from kb import expect

n, x, y, omega = symbols("n x y omega", positive=True)


def mercer_operator(k, p):
    """The matrix of f ↦ ∫ k(·, y) f(y) dP(y), acting on the values of f."""
    return gram(k, p) * diag(*p.values())


def test_mercer_eigenpairs_of_the_minimum_kernel():
    """∫ min(x, y) ψₙ(y) dy = λₙψₙ(x) on [0, 1]. ψₙ has length 1, and its sign makes it rise from 0."""
    for index in (1, 2, 3):
        eigenvalue = kb.formula("NOTE-838/mercer_eigenvalue", n=index)
        psi = kb.formula("NOTE-838/mercer_function", n=index, x=y)
        image = integrate(y * psi, (y, 0, x)) + x * integrate(psi, (y, x, 1))

        expect.identical(image, eigenvalue * psi.subs(y, x), label=f"Tψ against λψ, n = {index}")
        expect.exact(integrate(psi**2, (y, 0, 1)), 1, label=f"‖ψ‖², n = {index}")
        expect.less(0, psi.diff(y).subs(y, 0), label=f"ψ'(0), n = {index}")


def test_mercer_series_converges_uniformly():
    """After N terms the series is within 2/(π²(N − ½)) of min(x, y), which bounds the sum of the rest."""
    eigenvalue = lambdify(n, kb.formula("NOTE-838/mercer_eigenvalue", n=n))
    psi = lambdify((n, x), kb.formula("NOTE-838/mercer_function", n=n, x=x))
    terms, grid = np.arange(1.0, 2001), np.linspace(0, 1, 21)
    values = psi(terms[None, :], grid[:, None])
    series = (values * eigenvalue(terms)) @ values.T

    expect.at_most(np.abs(series - gram_array(np.minimum, grid)).max(), 2 / (np.pi**2 * (len(terms) - 1 / 2)))


def test_mercer_series_fails_off_the_support():
    """A point mass at ½ has one eigenpair, and its one term is not the kernel at (1, 1)."""
    atom = Rational(1, 2)
    [eigenvalue] = mercer_operator(minimum, {atom: 1})
    psi_at_one = minimum(1, atom) / eigenvalue  # ψ = Tψ/λ, with ψ(½) = 1

    expect.different(eigenvalue * psi_at_one**2, minimum(1, 1))


def test_mercer_series_is_not_uniform_on_the_line():
    """For γ₁ and N(0, 1), 20 terms give k(0, 0) = 1, while at (12, 12) they give almost nothing."""
    k, (nodes, weights) = gaussian(), normal_nodes()
    eigenvalues, vectors = np.linalg.eigh(gram_array(k, nodes) * np.sqrt(np.outer(weights, weights)))

    def series(point, terms):
        """Σ λψ(x)², with ψ = Tψ/λ."""
        images = (k(point, nodes) * np.sqrt(weights)) @ vectors[:, -terms:]
        return np.sum(images**2 / eigenvalues[-terms:])

    expect.close(series(0, 20), k(0, 0), rtol=1e-6, label="at (0, 0)")
    expect.less([series(12, terms) for terms in (5, 10, 20)], k(12, 12) / 1000, label="at (12, 12)")


def test_gaussian_kernel_is_the_transform_of_its_spectrum():
    """γ_s(x, y) = ∫ cos(ω(x − y)) dΛ(ω)."""
    for s, a, b in [(0.5, 0.3, 1.1), (2, -1, 2.5), (3, 4, 1.5)]:
        density = lambdify(omega, kb.formula("NOTE-838/gaussian_spectrum", s=s, omega=omega))
        transform, _ = quad(density, -30, 30, weight="cos", wvar=a - b)

        expect.close(transform, kb.formula("NOTE-838/gaussian_kernel", s=s, x=a, y=b), label=f"s = {s}")


def test_inner_product_of_characteristic_functions():
    """E k(X, Y) equals the integral against Λ of φ_P times the conjugate of φ_Q."""
    show_points()
    density = lambdify(omega, kb.formula("NOTE-838/gaussian_spectrum", s=1.5, omega=omega))

    def phi(p, frequency):
        return sum(float(weight) * np.exp(1j * frequency * point) for point, weight in p.items())

    spectral, _ = quad(lambda w: (phi(P, w) * np.conj(phi(Q, w))).real * density(w), -10, 10)

    expect.close(spectral, inner(gaussian(1.5), P, Q))


def test_linear_kernel_has_no_spectral_measure():
    """The point masses at 1 and 2 have the same |φ|² at every frequency, and different ‖μ‖²."""
    one, two = empirical([1]), empirical([2])

    expect.identical(abs(exp(I * omega)) ** 2, abs(exp(2 * I * omega)) ** 2, label="|φ|²")
    expect.different(inner(linear, one, one), inner(linear, two, two), label="‖μ‖²")


def test_gaussian_covariance_and_mercer_operator():
    """For exp(−(x − y)²) and N(0, 1), both operators have the same leading eigenvalues."""
    width = 1 / np.sqrt(2)
    _, c_xx = gaussian_moments(120, width)
    nodes, weights = normal_nodes()
    t_k = gram_array(gaussian(width), nodes) * np.sqrt(np.outer(weights, weights))
    closed = [kb.formula("NOTE-838/gaussian_eigenvalue", j=j) for j in range(6)]

    expect.close(np.linalg.eigvalsh(c_xx)[:-7:-1], closed, label="C_XX")
    expect.close(np.linalg.eigvalsh(t_k)[:-7:-1], closed, label="T_k")


def test_characteristic_polynomials_differ_by_a_power():
    """With two features on four points, T_k has the eigenvalues of C_XX and two zeros."""
    phi, p, z = powers(0, 1), law((0, 1, 3, 4), (1, 2, 3, 5)), symbols("z")

    expect.identical(mercer_operator(kernel_of(phi), p).charpoly(z), z**2 * covariance(phi, p).charpoly(z))


def test_only_the_mercer_operator_has_a_null_space():
    """For the linear kernel on three points, 0 is an eigenvalue of T_k and not of C_XX."""
    p = empirical([0, 1, 3])
    t_k, c_xx = mercer_operator(linear, p), covariance(powers(1), p)

    expect.exact(sorted(t_k.eigenvals(multiple=True)), [0, 0, *c_xx.eigenvals()], label="the spectrum of T_k")
    expect.less(0, list(c_xx.eigenvals()), label="the spectrum of C_XX")
