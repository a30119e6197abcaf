"""Vectors, matrices, chance, logic and growth, as lint reads them."""

import pytest

from kb.formulas.outline import free_names
from kb.formulas.shapes import shape_fault
from kb.formulas.usage import faults, law_faults
from kb.terms.parser import parse


@pytest.mark.parametrize(
    "source",
    [
        "ForAll(A[i, j] >= 0, (i, 1, n), (j, i, n))",
        "ForAll(inner(u, A[1, 1]*v) <= f(t), u, v, t, A)",
        "Implies(psd(A) and invertible(A), Equivalent(pd(A), mineig(A) > 0))",
        "BigO(k(n, 0), rate/n, n) or not small(t)",
        "Probability(X > t or not X < Y) <= Variance(X)",
        "iid(S) and independent(S, X, Y + 1) and same_law(S(1), X) and has_law(X, Normal(0, s))",
        "k(u, phi(t)) <= x.T*A*x + x[1]",
    ],
)
def test_a_sound_relation_has_no_fault(wide, source):
    assert faults(source, wide, relation=True) == []
    assert shape_fault(source, wide, relation=True) is None


@pytest.mark.parametrize(
    ("source", "near", "words"),
    [
        ("E(X) > 0", "E", "Expectation(X)"),
        ("E[X] > 0", "E", "Expectation(X)"),
        ("P(X > 0) > 0", "P", "Probability("),
        ("dot(u, v) > 0", "dot", "inner(u, v)"),
        ("t[1] > 0", "t[1]", "t_1"),
        ("u[1] > 0", "u[1]", "matrix(n, 1)"),
        ("S[1] > 0", "S[1]", "round brackets"),
        ("A[1, 2, 3] > 0", "A[1, 2, 3]", "A[i, j]"),
        ("A(1, 2) > 0", "A", "A[i, j]"),
        ("X(1) > 0", "X", "'function -> random'"),
        ("phi == u", "phi", "needs an argument"),
        ("k > 0", "k", "k(a, b)"),
        ("k(t) > 0", "k", "2 arguments, not 1"),
        ("small(t) + 1 > 0", "small(t)", "is a relation"),
        ("rate(t) > 0", "rate", "takes no arguments"),
        ("psd(A) + 1 > 0", "psd(A)", "is a relation"),
        ("Probability(X) > 0", "X", "not a relation"),
        ("Implies(t, t > 0)", "t", "not a relation"),
        ("ForAll(w > 0, w)", "w", "declare it"),
        ("ForAll(X > 0, X)", "X", "number, vector or matrix"),
        ("ForAll(t > 0, (t, 1))", "ForAll", "(variable, from, to)"),
        ("Sum(1, (u, 1, n)) > 0", "u", "already has a meaning"),
        ("BigO(t, t, u)", "u", "integer or real symbol"),
        ("iid(X)", "iid", "function -> random"),
        ("same_law(S, X)", "S", "needs an argument"),
        ("X == Normal(0, 1)", "Normal", "has_law"),
        ("has_law(X, Gaussian(0, 1))", "Gaussian", "did you mean 'Normal'"),
        ("has_law(X, Normal(0))", "Normal", "2 arguments"),
        ("has_law(X, Poisson(Y))", "Y", "is random"),
    ],
)
def test_a_fault_is_located_and_explained(wide, source, near, words):
    (fault,) = faults(source, wide, relation=True)
    assert fault.near == near and words in fault.message


def test_parameters_are_bound_and_hide_symbols(wide):
    assert faults("a*f + S[1]", wide, relation=None, parameters=["a", "f", "S"]) == []
    assert "is a formula" in faults("1", wide, relation=None, parameters=["rate"])[0].message


@pytest.mark.parametrize("name", ["f", "k", "small"])
def test_only_a_value_may_be_a_bare_function(wide, name):
    assert faults(name, wide, relation=None) and not faults(name, wide, relation=None, function=True)


def test_a_law_is_one_call(wide):
    assert law_faults("Uniform(-s, rate)", wide) == []
    assert "not a law" in law_faults("2*Normal(0, 1)", wide)[0].message
    assert "is random" in law_faults("Normal(Z, 1)", wide)[0].message


@pytest.mark.parametrize(
    ("source", "names"),
    [
        ("Sum(i*j, (i, 1, j), (j, 1, n))", "n"),
        ("ForAll(i < j, (i, 1, n), (j, 1, i))", "n"),
        ("ForAll(x < i, x, (i, 1, i))", "ix"),
        ("Limit(f(x), x, a) + Derivative(b, y)", "aby"),
    ],
)
def test_free_names(source, names):
    assert free_names(parse(source)) == set(names)
