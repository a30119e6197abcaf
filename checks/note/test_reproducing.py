"""Riesz, Aronszajn and the reproducing property."""

import numpy as np
from embeddings import mmd_squared
from examples import POINTS
from kernels import gram, minimum, separation
from numpy.polynomial import Legendre, Polynomial
from numpy.polynomial.legendre import leggauss
from spaces import broken_line_product
from sympy import Matrix, Poly, Rational, diff, eye, hessian, integrate, limit, oo, solve, symbols

import kb
from kb import expect

x, t = symbols("x t", positive=True)


def test_every_functional_on_cubics_has_a_representer():
    """A functional with any values on 1, x, x², x³ is integration against one cubic over [0, 1]."""
    values, coefficients = Matrix(symbols("A:4")), Matrix(symbols("c:4"))
    monomials = Matrix([x**i for i in range(4)])
    products = gram(lambda i, j: Rational(1, i + j + 1), range(4))
    f, representer = coefficients.dot(monomials), products.solve(values).dot(monomials)

    expect.identical(Poly(f * representer, x).integrate().eval(1), coefficients.dot(values))


def test_representers_of_evaluation_form_the_kernel():
    """Among broken lines under ∫ f′g′, the solution g of ⟨f, g⟩ = f(x) for all f is min(x, ·)."""
    f, g = symbols("f:3"), symbols("g:3")
    product = broken_line_product(POINTS, f, g)
    solutions = [solve([diff(product - value, f_i) for f_i in f], g) for value in f]
    representers = Matrix([[solution[g_i] for g_i in g] for solution in solutions])

    expect.exact(representers, gram(minimum, POINTS), label="representers against the kernel")
    expect.less(0, [representers[:i, :i].det() for i in (1, 2, 3)], label="its leading minors")


def test_legendre_kernel_reproduces_polynomials():
    """For an orthonormal basis eⱼ of the quintics in L²[−1, 1], k_x = Σ eⱼ(x) eⱼ reproduces a quintic."""
    f = Polynomial([2, -1, 3, 0.5, -4, 1.5])
    basis = [Legendre.basis(j) * np.sqrt(j + 1 / 2) for j in range(6)]
    nodes, weights = leggauss(6)
    points = np.array([-0.8, 0.1, 1])
    products = [weights @ (f(nodes) * sum(e(point) * e(nodes) for e in basis)) for point in points]

    expect.close(products, f(points))


def test_evaluation_is_unbounded_in_l2():
    """Functions of length 1 in L²[0, 1] take arbitrarily large values at 1."""
    n = symbols("n", positive=True, integer=True)
    spike = kb.formula("NOTE-838/spike", n=n, x=x)

    expect.exact([integrate(spike.subs(n, i) ** 2, (x, 0, 1)) for i in range(1, 6)], [1] * 5, label="‖f‖²")
    expect.exact(limit(spike.subs(x, 1), n, oo), oo, label="the limit of f(1)")


def test_polynomials_lack_a_representer():
    """With the powers orthonormal, the only candidate of degree d for evaluation at ½ fails on x^(d+1)."""
    half = Rational(1, 2)

    def product(f, g):
        return sum(coefficient * Poly(g, x).nth(*power) for power, coefficient in Poly(f, x).terms())

    candidates = {d: sum((half * x) ** i for i in range(d + 1)) for d in range(1, 7)}

    expect.less(
        [product(g, g) for g in candidates.values()], 1 / (1 - half**2), label="evaluation is bounded"
    )
    expect.less(
        [product(x ** (d + 1), g) for d, g in candidates.items()],
        [half ** (d + 1) for d in candidates],
        label="⟨f, g⟩ falls short of f(½)",
    )


def test_span_of_the_kernel_carries_the_sobolev_norm():
    """The norm that min(x, y) puts on its span, fᵀK⁻¹f, is ∫ f′² for the broken line through f."""
    f = Matrix(symbols("f:3"))

    expect.identical(f.dot(gram(minimum, POINTS).solve(f)), broken_line_product(POINTS, f, f))


def test_indefinite_kernel_gives_a_negative_square():
    """If ⟨k_x, k_y⟩ were |x − y|, then ‖k₀ − k₁‖² would be negative."""
    expect.less(mmd_squared(separation, {0: 1}, {1: 1}), 0)


def test_only_one_inner_product_reproduces():
    """⟨f, k_x⟩ = f(x) has one solution for the inner product: ∫ f′g′ for k, and half of that for 2k."""
    f = symbols("f:3")
    unknown = Matrix(3, 3, symbols("m:9"))
    sobolev = hessian(broken_line_product(POINTS, f, f), f) / 2

    for scale in (1, 2):
        [solution] = solve(unknown * scale * gram(minimum, POINTS) - eye(3), list(unknown), dict=True)
        expect.exact(unknown.subs(solution), sobolev / scale, label=f"the kernel times {scale}")


def test_minimum_kernel_reproduces():
    """∫ f′(t) ∂ₜ min(x, t) dt = f(x) on [0, 1], for every quartic with f(0) = 0."""
    f = sum(c * t**i for i, c in enumerate(symbols("c1:5"), start=1))
    pieces = [(t, 0, x), (x, x, 1)]  # min(x, t) is t up to x, and x from there on
    product = sum(integrate(diff(f, t) * diff(k_x, t), (t, start, end)) for k_x, start, end in pieces)

    expect.identical(product, f.subs(t, x))
