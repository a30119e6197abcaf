"""The maximum mean discrepancy as a supremum, a norm and a metric."""

from itertools import permutations, product

import numpy as np
from embeddings import inner, mmd_squared
from examples import POINTS, A, B, P, Q, show_points, show_samples
from kernels import gaussian, gram, gram_array, minimum, polynomial, separation, signed_dirac
from laws import empirical, expectation, law, normal_nodes
from plots import GREY, chart
from scipy.optimize import minimize
from scipy.stats import norm
from spaces import broken_line_product, gaussian_features
from sympy import Matrix, Rational, diff, hessian, oo, solve, sqrt, summation, symbols

import kb
from kb import expect


def test_supremum_is_the_distance_between_embeddings():
    """The largest E_P f − E_Q f over broken lines with ∫ f′² = 1, against the kernel expansion."""
    show_points()
    f, multiplier = dict(zip(POINTS, symbols("f:3"), strict=True)), symbols("t")
    gap = expectation(f.get, P) - expectation(f.get, Q)
    constraint = broken_line_product(POINTS, f.values(), f.values()) - 1
    unknowns = [*f.values(), multiplier]
    critical = solve([diff(gap - multiplier * constraint, u) for u in unknowns], unknowns, dict=True)
    k_pp, k_pq, k_qq = inner(minimum, P, P), inner(minimum, P, Q), inner(minimum, Q, Q)
    expansion = kb.formula("NOTE-838/mmd_expansion", k_PP=k_pp, k_PQ=k_pq, k_QQ=k_qq)

    expect.exact(max(gap.subs(point) for point in critical), sqrt(expansion))


def test_optimiser_finds_the_same_supremum():
    """A search over the unit ball of the Gaussian space, in 50 coordinates, reaches ‖μ_P − μ_Q‖."""
    points = (-2, -0.5, 0, 1, 2.5)
    p, q = law(points, (1, 4, 2, 0, 3)), law(points, (3, 1, 1, 4, 2))
    gaps = gaussian_features(points, 50) @ [float(p[x] - q[x]) for x in points]
    ball = {"type": "ineq", "fun": lambda f: 1 - f @ f}
    best = minimize(lambda f: -f @ gaps, np.zeros(50), method="SLSQP", constraints=ball, tol=1e-13)

    expect.close(-best.fun, sqrt(mmd_squared(gaussian(), p, q)), rtol=1e-7)


def test_mmd_separates_exactly_when_embedding_is_injective():
    """On four points, MMD² is flat in as many directions as fix the embedding, the first d moments."""
    points, step, degrees = (0, 1, 3, 4), symbols("a:3"), range(1, 5)
    p = law(points, (1, 2, 3, 5))
    q = {x: p[x] + change for x, change in zip(points, [*step, -sum(step)], strict=True)}
    flat = [len(hessian(mmd_squared(polynomial(d), p, q), step).nullspace()) for d in degrees]
    unseen = [len(gram(lambda power, x: x**power, range(d + 1), points).nullspace()) for d in degrees]

    expect.exact(flat, unseen)


def test_witness_attains_the_mmd():
    """For N(0, 1) and N(1, 2), the unit vector along μ_P − μ_Q has a gap in expectations equal to the MMD."""
    k, (xs, p), (ys, q) = gaussian(), normal_nodes(0, 1), normal_nodes(1, 2)
    k_pp = kb.formula("NOTE-838/gaussian_inner", s=1, m_P=0, v_P=1, m_Q=0, v_Q=1)
    k_pq = kb.formula("NOTE-838/gaussian_inner", s=1, m_P=0, v_P=1, m_Q=1, v_Q=2)
    k_qq = kb.formula("NOTE-838/gaussian_inner", s=1, m_P=1, v_P=2, m_Q=1, v_Q=2)
    length = np.linalg.norm(gaussian_features(xs, 120) @ p - gaussian_features(ys, 120) @ q)

    def witness(t):
        return (gram_array(k, t, xs) @ p - gram_array(k, t, ys) @ q) / length

    expansion = kb.formula("NOTE-838/mmd_expansion", k_PP=k_pp, k_PQ=k_pq, k_QQ=k_qq)

    expect.close(p @ witness(xs) - q @ witness(ys), sqrt(expansion))
    draw_witness(witness)


def draw_witness(witness):
    t = np.linspace(-4.5, 6, 200)
    figure, axes = chart("$x$", "density, and value of $f$")
    axes.plot(t, norm.pdf(t, 0, 1), "--", label="$P = N(0, 1)$")
    axes.plot(t, norm.pdf(t, 1, np.sqrt(2)), ":", label="$Q = N(1, 2)$")
    axes.plot(t, witness(t), linewidth=2.2, label="witness $f$")
    axes.axhline(0, color=GREY, linewidth=0.8)
    axes.legend(frameon=False)
    expect.figure(
        figure,
        "The witness is the function of norm 1 whose expectations differ most. It is a smoothed difference "
        "of the two densities, positive where P has more mass and negative where Q has.",
    )


def test_indefinite_kernel_gives_a_negative_mmd():
    """With |x − y| as kernel the expansion of MMD² is negative, so it is no squared norm."""
    show_samples()
    expect.less(mmd_squared(separation, empirical(A), empirical(B)), 0)


def test_indefinite_kernel_hides_a_difference():
    """diag(1, −1) embeds each law on two points differently, yet gives every pair an MMD² of 0."""
    p, q = symbols("p q")

    expect.exact(gram(signed_dirac, (0, 1)).rank(), 2, label="the embedding is injective")
    expect.identical(mmd_squared(signed_dirac, {0: p, 1: 1 - p}, {0: q, 1: 1 - q}), 0, label="MMD²")


def test_triangle_inequality():
    """Among ten laws, distinct ones are apart and no detour is shorter: (c² − a² − b²)/2 ≤ ab, squared."""
    laws = [law(POINTS, odds) for odds in product(range(4), repeat=3) if sum(odds) == 3]
    square = Matrix([[mmd_squared(minimum, p, q) for q in laws] for p in laws]).tolist()
    sides = [(square[i][j], square[j][k], square[i][k]) for i, j, k in permutations(range(len(laws)), 3)]

    expect.less(0, min(a for a, _, _ in sides), label="the smallest MMD²")
    expect.at_most([(c - a - b) ** 2 / 4 for a, b, c in sides], [a * b for a, b, _ in sides])


def test_unbounded_kernel_puts_a_law_at_infinity():
    """Under i² 1[i = j], MMD² from P(i) ∝ i^(−3/2) to the mass at 1 is at least Σ i² P(i)² over i ≥ 2."""
    i = symbols("i", positive=True, integer=True)
    odds = i ** Rational(-3, 2)

    expect.less(summation(odds, (i, 1, oo)), 3, label="the weights can be normalised")
    expect.exact(summation(i**2 * odds**2, (i, 2, oo)), oo, label="MMD²")


def test_mmd_between_shifted_gaussians():
    """The closed form against ‖μ_P − μ_Q‖², summed over an orthonormal basis."""
    shifts = (1, -0.4, 2.5)

    def embedding(mean):
        nodes, weights = normal_nodes(mean)
        return gaussian_features(nodes, 120) @ weights

    expect.close(
        [kb.formula("NOTE-838/shift_mmd", m=m) for m in shifts],
        [np.sum((embedding(0) - embedding(m)) ** 2) for m in shifts],
    )
