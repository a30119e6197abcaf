"""THEORY-009: symmetry of the pair law, and what it does for the operator."""

import numpy as np
import sympy as sp
from laws import normal_nodes
from pairs import (
    ASYMMETRIC,
    DIRECTED,
    SYMMETRIC,
    adjoint,
    any_table,
    gaussian_operator,
    masses,
    operator,
    table,
)

import kb
from kb import expect


def absolute_eigenvalues(matrix):
    return sorted((abs(value) for value in matrix.eigenvals(multiple=True)), reverse=True)


def test_symmetric_laws_on_three_states():
    """⟨f, Tg⟩ = ⟨Tf, g⟩ in L²(p), for any symmetric table and any f and g."""
    J = any_table(circulation=0)
    T, D = operator(J), masses(J)
    f, g = sp.Matrix(sp.symbols("f_1:4", real=True)), sp.Matrix(sp.symbols("g_1:4", real=True))
    expect.identical(f.dot(D * T * g), (T * f).dot(D * g))


def test_self_adjoint_is_not_a_symmetric_matrix():
    """With unequal masses, T equals its adjoint in L²(p) and differs from its transpose."""
    T = operator(SYMMETRIC)
    expect.exact(T, adjoint(SYMMETRIC))
    expect.different(T, T.T, label="the transpose")


def test_a_gaussian_pair():
    """⟨f, Tg⟩ = ⟨Tf, g⟩ for a Gaussian pair, by quadrature."""

    def f(a):
        return np.sin(a + 1)

    def g(a):
        return np.exp(a / 2) + a**3

    a, weights = normal_nodes()
    Tf, Tg = gaussian_operator(-0.6, f), gaussian_operator(-0.6, g)
    expect.close(weights @ (f(a) * Tg(a)), weights @ (Tf(a) * g(a)))


def test_an_asymmetric_law_breaks_it():
    """Equal marginals are not enough: ⟨f, Tg⟩ ≠ ⟨Tf, g⟩ for the indicators of two states."""
    T, D = operator(ASYMMETRIC), masses(ASYMMETRIC)
    f, g = sp.Matrix([1, 0, 0]), sp.Matrix([0, 1, 0])
    expect.exact(D, masses(ASYMMETRIC.T), label="equal marginals")
    expect.different(f.dot(D * T * g), (T * f).dot(D * g))


def test_defect_on_three_states():
    """DT − TᵀD is the asymmetry of the table, entry by entry."""
    J = any_table()
    T, D = operator(J), masses(J)
    asymmetry = sp.Matrix(3, 3, lambda a, b: kb.formula("THEORY-009/asymmetry", a=a + 1, b=b + 1, J=J))
    expect.identical(D * T - T.T * D, asymmetry)


def test_normal_operators():
    """The singular values of D^½ T D^−½, against the absolute eigenvalues of T."""
    symmetric, cycle = table((0, 4, 1), (4, 1, 1), (1, 1, 2)), table((1, 3, 0), (0, 1, 3), (3, 0, 1))
    for name, J in {"symmetric": symmetric, "directed cycle": cycle}.items():
        T, root = operator(J), masses(J).applyfunc(sp.sqrt)
        expect.exact(T * adjoint(J), adjoint(J) * T, label=f"{name}: normal")
        singular = np.linalg.svdvals(np.array(root * T * root.inv(), dtype=float))
        expect.close(singular, [float(value) for value in absolute_eigenvalues(T)], label=name)


def test_a_directed_chain_is_not_normal():
    """A chain that forgets everything in two steps, and keeps one bit after one."""
    T, T_star = operator(DIRECTED), adjoint(DIRECTED)
    singular = [sp.sqrt(value) for value in absolute_eigenvalues(T_star * T)]
    expect.different(T * T_star, T_star * T, label="not normal")
    expect.different(singular, absolute_eigenvalues(T), label="singular values and absolute eigenvalues")
