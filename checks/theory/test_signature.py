"""QUESTION-052: five examples on four equally likely states, in the kinds {1, 2} and {3, 4}."""

import numpy as np
import sympy as sp
from pairs import DIRECTED, operator
from sympy import Matrix, Rational

import kb
from kb import expect

w, z = sp.symbols("w z", real=True)
ONES, KIND, WITHIN = Matrix([1, 1, 1, 1]), Matrix([1, 1, -1, -1]), Matrix([1, -1, 0, 0])


def chain(within):
    """T, whose rows sum to 1."""
    across = (1 - 2 * within) / 2
    return Matrix(4, 4, lambda i, j: within if i // 2 == j // 2 else across)


def projection(*vectors):
    span = Matrix.hstack(*map(Matrix, vectors))
    return span * (span.T * span).inv() * span.T


def top_projection(T):
    """The projection onto the eigenspaces of the two largest eigenvalues, in exact arithmetic."""
    spaces = sorted(T.eigenvects(), key=lambda space: space[0], reverse=True)
    return projection(*spaces[0][2], *spaces[1][2])


def numeric_top_projection(T):
    top = np.linalg.eigh(np.array(T, dtype=float)).eigenvectors[:, -2:]
    return top @ top.T


def kinds():
    return projection((1, 1, 0, 0), (0, 0, 1, 1))


def test_spectrum():
    """det(z − T) has the stated roots, on the constants and the kind vector."""
    T, value = chain(w), kb.formula("QUESTION-052/kind_eigenvalue", w=w)
    expect.identical(T[0, 2], kb.formula("QUESTION-052/across", w=w), label="the entry across kinds")
    expect.identical((z * sp.eye(4) - T).det(), (z - 1) * (z - value) * z**2, label="eigenvalues")
    expect.identical(T * ONES.row_join(KIND), ONES.row_join(value * KIND), label="eigenvectors")


def test_top_space_is_spanned_by_the_kinds():
    """The projection onto the top two eigenvectors is the projection onto the two indicators."""
    for within in (0.26, 0.375, 0.5):
        top = numeric_top_projection(chain(within))
        expect.close(top, np.array(kinds(), dtype=float), atol=1e-12, label=f"w = {within}")


def test_without_a_gap_the_kinds_rank_last():
    """At w = 1/4, T treats the kind vector as it treats u. At w = 1/8 the top space misses it."""
    tied = chain(Rational(1, 4))
    expect.exact(tied * KIND, tied * WITHIN, label="w = 1/4: both go to zero")
    expect.exact(
        top_projection(chain(Rational(1, 8))) * KIND, sp.zeros(4, 1), label="w = 1/8: its projection"
    )


def test_perturbed_spectrum():
    """Adding ε uuᵀ moves one zero eigenvalue, that of u, and no other."""
    epsilon = sp.Symbol("epsilon", nonnegative=True)
    T = chain(w) + epsilon * WITHIN * WITHIN.T
    kind = kb.formula("QUESTION-052/kind_eigenvalue", w=w)
    nuisance = kb.formula("QUESTION-052/nuisance_eigenvalue", epsilon=epsilon)
    expect.identical(T.charpoly().as_expr(z), (z - 1) * (z - kind) * (z - nuisance) * z, label="eigenvalues")
    expect.identical(T * WITHIN, nuisance * WITHIN, label="the eigenvector u")


def test_a_small_perturbation_keeps_the_top_space():
    """With 2ε = 3/8 below the gap 1/2, the top space stays where it was."""
    T = chain(3 / 8)
    expect.close(
        numeric_top_projection(T + 3 / 16 * WITHIN * WITHIN.T), numeric_top_projection(T), atol=1e-12
    )


def test_a_large_perturbation_moves_the_top_space():
    """With 2ε = 5/8 above the gap 1/2, u takes the place of the kind vector."""
    top = top_projection(chain(Rational(3, 8)) + Rational(5, 16) * WITHIN * WITHIN.T)
    expect.exact(top, projection(ONES, WITHIN), label="the new top space")
    expect.different(top, kinds(), label="the span of the kinds")


def test_targets_of_the_kind_survive_projection():
    """Projecting onto the top space returns any target that is constant on each kind."""
    first, second = sp.symbols("y_1 y_2", real=True)
    target = Matrix([first, first, second, second])
    expect.identical(top_projection(chain(Rational(3, 8))) * target, target)


def test_a_target_within_a_kind_is_lost():
    """The target u = (1, −1, 0, 0) is orthogonal to the top space."""
    expect.exact(top_projection(chain(Rational(3, 8))) * WITHIN, sp.zeros(4, 1))


def test_the_top_eigenpairs_rebuild_the_operator():
    """The top two terms of the spectral sum are all of T."""
    value = kb.formula("QUESTION-052/kind_eigenvalue", w=w)
    expect.identical(projection(ONES) + value * projection(KIND), chain(w))


def test_the_space_alone_does_not_discriminate():
    """Two different laws with one top space."""
    one, other = chain(Rational(3, 8)), chain(Rational(7, 16))
    expect.exact(top_projection(one), top_projection(other), label="top spaces")
    expect.different(sorted(one.eigenvals()), sorted(other.eigenvals()), label="eigenvalues")


def test_without_a_gap_the_top_eigenvalues_agree():
    """Below w = 1/4, two different laws have the same top space and act alike on it."""
    one, other = chain(Rational(1, 8)), chain(Rational(1, 16))
    top = top_projection(one)
    expect.exact(top, top_projection(other), label="top spaces")
    expect.exact(one * top, other * top, label="the operators on that space")
    expect.different(one, other, label="the whole operators")


def test_left_singular_space_of_the_directed_chain():
    """TTᵀ projects onto the states with one future, and T² onto the constants."""
    T = operator(DIRECTED)
    expect.exact(T * T.T, projection((1, 0, 1, 0), (0, 1, 0, 1)), label="the left singular space")
    expect.exact(T**2, projection(ONES), label="eigenvectors with a non-zero eigenvalue")


def test_transposing_gives_another_space():
    """TᵀT projects onto the states with one past."""
    T = operator(DIRECTED)
    expect.exact(T.T * T, projection((1, 1, 0, 0), (0, 0, 1, 1)), label="the right singular space")
    expect.different(T.T * T, T * T.T, label="right against left")
