"""Why the conditional embedding is regularised, and what the regularised one is."""

import numpy as np
from examples import PHI, POINTS, PSI, XS, A, B, show_samples, show_table
from kernels import gaussian, gram, gram_array, minimum, separation
from laws import empirical, law, normal_nodes
from operators import covariance, cross_covariance, kernel_of
from plots import chart
from spaces import broken_line_product, gaussian_moments
from sympy import (
    Matrix,
    Rational,
    diag,
    diff,
    exp,
    eye,
    factorial,
    gammasimp,
    limit,
    oo,
    series,
    solve,
    sqrt,
    symbols,
)

import kb
from kb import expect

x = symbols("x", real=True)
HALF = Rational(1, 2)
TWO_POINTS = law((1, 3), (1, 2))


def test_gaussian_basis_expands_the_kernel():
    """Σ eⱼ(x) eⱼ(y) = γ₁(x, y), to 40 terms."""
    basis = [kb.formula("NOTE-838/gaussian_basis", j=j, x=x) for j in range(40)]
    pairs = [(0.3, 1.1), (-1, 2.5), (2, 1.5)]

    expect.close(
        [sum(e.evalf(subs={x: a}) * e.evalf(subs={x: b}) for e in basis) for a, b in pairs],
        [kb.formula("NOTE-838/gaussian_kernel", s=1, x=a, y=b) for a, b in pairs],
    )


def test_gaussian_basis_comes_from_the_kernel():
    """eⱼ(x)/√j! is the coefficient of yʲ in γ₁(x, y) exp(y²/2), which also fixes its sign."""
    y = symbols("y", real=True)
    generating = kb.formula("NOTE-838/gaussian_kernel", s=1, x=x, y=y) * exp(y**2 / 2)

    for j in range(4):
        derived = diff(generating, y, j).subs(y, 0) / sqrt(factorial(j))
        expect.identical(derived, kb.formula("NOTE-838/gaussian_basis", j=j, x=x), label=f"j = {j}")


def test_norm_of_the_constant_diverges():
    """The coefficients of 1 = Σ cⱼeⱼ, read from a Taylor series, have squares with an infinite sum."""
    basis = [kb.formula("NOTE-838/gaussian_basis", j=j, x=x) for j in range(17)]
    taylor = series(1 / basis[0], x, n=17)
    coefficients = [taylor.coeff(x, j) * x**j * basis[0] / e for j, e in enumerate(basis)]
    n, sizes = symbols("n", positive=True, integer=True), range(1, 9)
    closed = kb.formula("NOTE-838/partial_norm", n=n)

    expect.exact(
        [sum(c**2 for c in coefficients[: 2 * i + 1]) for i in sizes], [closed.subs(n, i) for i in sizes]
    )
    expect.exact(limit(gammasimp(closed), n, oo), oo, label="the limit")


def test_constant_belongs_on_a_finite_domain():
    """On three points, some combination of the three Gaussian kernel functions is 1 everywhere."""
    k = gaussian()
    coefficients = np.linalg.solve(gram_array(k, XS), np.ones(3))

    expect.close([coefficients @ k(np.array(XS), point) for point in XS], [1, 1, 1])


def test_regularised_norm_keeps_growing():
    """‖(C_XX + λI)⁻¹μ_P‖² for γ₁ and N(0, 1), in a basis of H and from the Mercer operator on L²(P)."""
    regularisers = 10.0 ** -np.arange(1, 9)
    mu, c_xx = gaussian_moments(120)
    in_basis = [np.sum(np.linalg.solve(c_xx + lam * np.eye(120), mu) ** 2) for lam in regularisers]
    on_nodes = [norm_on_nodes(*normal_nodes(), lam) for lam in regularisers]
    three_points = [norm_on_nodes(*normal_nodes(count=3), lam) for lam in regularisers]

    expect.close(in_basis, on_nodes, rtol=1e-6, label="the two routes")
    expect.less(0.25, np.diff(in_basis), label="each factor of 10 adds more than ¼")
    expect.close(three_points[-1], three_points[-2], rtol=1e-5, label="on three points it settles")
    draw_norms(regularisers, in_basis, three_points)


def norm_on_nodes(nodes, weights, lam):
    """⟨h, T_k h⟩ in L²(P) for h = (T_k + λI)⁻¹1, which is the same squared norm."""
    root = np.sqrt(weights)
    t_k = gram_array(gaussian(), nodes) * np.outer(root, root)
    h = np.linalg.solve(t_k + lam * np.eye(len(nodes)), root)
    return h @ t_k @ h


def draw_norms(regularisers, normal, three_points):
    figure, axes = chart(r"regulariser $\lambda$", r"$\|(C_{XX} + \lambda I)^{-1}\mu_P\|^2$", xscale="log")
    axes.plot(regularisers, normal, "o-", label="$P = N(0, 1)$")
    axes.plot(regularisers, three_points, "s--", label="$P$ on three points")
    axes.set_ylim(bottom=0)
    axes.invert_xaxis()
    axes.legend(frameon=False)
    expect.figure(
        figure,
        "As λ falls, the regularised solution tries to be the constant 1. On three points it can, and its "
        "norm settles. On the line the constant is outside the space, and the norm is still rising at 10⁻⁸.",
    )


def test_regularised_inverse_is_bounded():
    """For a singular C_XX, the inverse of C_XX + λI exists and has norm exactly 1/λ."""
    regularisers = [Rational(3), HALF, Rational(1, 100)]
    inverses = [(covariance(PHI, TWO_POINTS) + lam * eye(3)).inv() for lam in regularisers]

    expect.exact([max(map(abs, m.eigenvals())) for m in inverses], [1 / lam for lam in regularisers])


def test_unregularised_inverse_fails():
    """Three features on two points give a C_XX with determinant 0."""
    expect.exact(covariance(PHI, TWO_POINTS).det(), 0)


def test_indefinite_kernel_defeats_the_regulariser():
    """For |x − y| and a fair coin, f ↦ E k(·, X) f(X) + f/2 has determinant 0."""
    operator = gram(separation, (0, 1)) * diag(HALF, HALF)

    expect.exact((operator + HALF * eye(2)).det(), 0)


def test_weights_give_the_regularised_operator():
    """Σ βᵢ l(yᵢ, ·), from a 5 × 5 Gram matrix, equals C_YX (C_XX + λI)⁻¹ k_x, from 3 × 3 operators."""
    show_samples()
    show_table()
    k, lam = kernel_of(PHI), Rational(2, 7)
    shift = kb.formula("NOTE-838/ridge_shift", n=len(A), lam=lam)
    beta = (gram(k, A) + shift * eye(len(A))).inv() * gram(k, A, [x])
    c_yx, c_xx = cross_covariance(PHI, PSI, empirical(zip(A, B, strict=True))), covariance(PHI, empirical(A))

    expect.identical(Matrix.hstack(*map(PSI, B)) * beta, c_yx * (c_xx + lam * eye(3)).inv() * PHI(x))


def ridge_prediction(targets, residual_weight):
    """The value at 3 of the broken line that minimises weight × Σ residual² + ½ ∫ f′²."""
    f = dict(zip((1, 2, 3, 4), symbols("f1:5"), strict=True))
    residuals = sum((f[point] - target) ** 2 for point, target in zip(POINTS, targets, strict=True))
    loss = residual_weight * residuals + HALF * broken_line_product(f, f.values(), f.values())
    return solve([diff(loss, value) for value in f.values()], list(f.values()))[f[3]]


def test_weights_solve_ridge_regression():
    """Σ βᵢyᵢ is the prediction at 3 of the function that minimises the mean loss, for all targets."""
    targets, shift = Matrix(symbols("y1:4")), kb.formula("NOTE-838/ridge_shift", n=3, lam=HALF)
    beta = (gram(minimum, POINTS) + shift * eye(3)).solve(gram(minimum, POINTS, [3]))

    expect.identical(beta.dot(targets), ridge_prediction(targets, Rational(1, 3)))


def test_summed_loss_has_another_minimiser():
    """When the residuals are summed, the minimiser no longer predicts Σ βᵢyᵢ."""
    targets, shift = Matrix([1, 0, 5]), kb.formula("NOTE-838/ridge_shift", n=3, lam=HALF)
    beta = (gram(minimum, POINTS) + shift * eye(3)).solve(gram(minimum, POINTS, [3]))

    expect.different(beta.dot(targets), ridge_prediction(targets, 1))
