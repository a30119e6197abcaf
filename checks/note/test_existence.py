"""When a law has an embedding, and what the embedding is."""

import mpmath
from embeddings import inner
from kernels import gaussian, gram_array, linear, minimum, separation
from laws import empirical, expectation, normal_nodes
from spaces import slope_product
from sympy import Rational, integrate, oo, pi, sqrt, summation, symbols

import kb
from kb import expect

x, t = symbols("x t", positive=True)


def test_uniform_embedding_represents_expectation():
    """For min(x, y) and the uniform law, μ is ∫ k(x, t) dt, and ∫ f′μ′ = ∫ f for each quartic in H."""
    mu = kb.formula("NOTE-838/uniform_embedding", x=x)
    f = sum(c * x**i for i, c in enumerate(symbols("c1:5"), start=1))

    expect.identical(mu, integrate(t, (t, 0, x)) + integrate(x, (t, x, 1)), label="μ against ∫ k dP")
    expect.identical(slope_product(f, mu, x), integrate(f, (x, 0, 1)), label="⟨f, μ⟩ against E f(X)")


def test_gaussian_embedding_represents_expectation():
    """⟨f, μ⟩ = E f(X) for f = exp(−x²/2) sin x and X ∼ N(0.7, 0.5).

    In this space ⟨f, g⟩ = Σ j! aⱼbⱼ, where aⱼ and bⱼ are the Taylor coefficients of f and g times exp(x²/2).
    """
    k, normal = gaussian(exp=mpmath.exp), dict(zip(*normal_nodes(0.7, 0.5, count=30), strict=True))

    def f(x):
        return mpmath.exp(-(x**2) / 2) * mpmath.sin(x)

    def mu(t):
        return expectation(lambda x: k(t, x), normal)

    def coefficients(g):
        return mpmath.taylor(lambda t: g(t) * mpmath.exp(t**2 / 2), 0, 20)

    pairs = zip(coefficients(f), coefficients(mu), strict=True)
    product = sum(mpmath.factorial(j) * a * b for j, (a, b) in enumerate(pairs))

    expect.close(product, mpmath.quad(lambda x: f(x) * mpmath.npdf(x, 0.7, 0.5**0.5), [-9, 0, 9]))


def test_cauchy_law_has_no_embedding():
    """Under the linear kernel, E k(X, 1) = E X. For the Cauchy law both halves of that integral diverge."""
    y = symbols("y", real=True)
    integrand = linear(y, 1) / (pi * (1 + y**2))

    expect.exact([integrate(integrand, (y, -oo, 0)), integrate(integrand, (y, 0, oo))], [-oo, oo])


def test_indefinite_kernel_breaks_cauchy_schwarz():
    """For |x − y| and a fair coin, (E k₀(X))² exceeds ‖k₀‖² ‖μ‖², so E k₀(X) is not ⟨k₀, μ⟩."""
    coin = empirical([0, 1])
    mean = expectation(lambda x: separation(0, x), coin)

    expect.less(separation(0, 0) * inner(separation, coin, coin), mean**2)


def test_simple_functions_converge_to_the_embedding():
    """The squared distance from μ to its average over n midpoints, for min(x, y) and the uniform law."""
    mu = kb.formula("NOTE-838/uniform_embedding", x=x)
    sizes = range(1, 6)

    def error(n):
        rounded = empirical([Rational(2 * i + 1, 2 * n) for i in range(n)])
        mixed = expectation(lambda point: mu.subs(x, point), rounded)
        return inner(minimum, rounded, rounded) - 2 * mixed + slope_product(mu, mu, x)

    expect.exact([error(n) for n in sizes], [kb.formula("NOTE-838/midpoint_error", n=n) for n in sizes])


def test_embedding_without_a_second_moment():
    """Under the linear kernel, the density 2/x³ on [1, ∞) has E √k finite and E k infinite."""
    density = 2 / x**3

    expect.identical(integrate(linear(x, t) * density, (x, 1, oo)), linear(2, t), label="μ is k₂, so is in H")
    expect.exact(integrate(linear(x, x) * density, (x, 1, oo)), oo, label="E k(X, X)")


def test_embedding_without_a_first_moment():
    """For k(i, j) = i² 1[i = j] and P(i) = 6/(πi)², E √k diverges while ‖μ‖² = Σ k(i, i) P(i)² is finite."""
    i = symbols("i", positive=True, integer=True)
    diagonal, weight = i**2, 6 / (pi * i) ** 2

    expect.exact(summation(sqrt(diagonal) * weight, (i, 1, oo)), oo, label="E √k(X, X)")
    expect.exact(summation(diagonal * weight**2, (i, 1, oo)), 6 / pi**2, label="‖μ‖²")


def test_inner_product_of_gaussian_embeddings():
    """The closed form against E γ_s(X, Y), by Gauss–Hermite quadrature in both variables."""
    for s, m_p, v_p, m_q, v_q in [(2, 0, 1, 1, 2), (1.5, -1, 0.5, 2, 3), (3, 0.7, 2.5, 0.2, 0.25)]:
        (xs, p), (ys, q) = normal_nodes(m_p, v_p), normal_nodes(m_q, v_q)
        closed = kb.formula("NOTE-838/gaussian_inner", s=s, m_P=m_p, v_P=v_p, m_Q=m_q, v_Q=v_q)

        expect.close(closed, p @ gram_array(gaussian(s), xs, ys) @ q, label=f"s = {s}")
