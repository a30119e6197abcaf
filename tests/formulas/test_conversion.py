"""Vectors, matrices and formulas with parameters, as a pytest check reads them."""

import pytest
import sympy
from sympy import Matrix

from kb.symbolic.conversion import to_sympy
from kb.terms.errors import FormulaError
from kb.terms.scope import Scope

A = [[2, 1], [0, 3]]


@pytest.mark.parametrize(
    ("source", "values", "expected"),
    [
        ("trace(A*A.T) - norm(A)**2 + det(A) + n", {"A": A}, 8),
        ("A**-1*A + ones(n, n) - eye(n)", {"A": Matrix(A)}, sympy.ones(2, 2)),
        ("x.T*A*x + A[1, 2]*x[2]", {"A": A, "x": [1, 2]}, 18),
        ("Sum(A[i, i], (i, 1, n))", {"A": A}, 5),
        ("opnorm(A) + mineig(A)", {"A": [[-4, 0], [0, 3]]}, 0),
        ("psd(A)", {"A": [[2, 1], [1, 2]]}, True),
        ("psd(A)", {"A": A}, False),
        ("inner(u, v)/norm(u)", {"u": [3, 4], "v": [5, 0]}, 3),
        ("u + Sum(phi(i), (i, 1, n - 1))", {"u": [1, 1], "phi": lambda i: [i, 0], "n": 3}, Matrix([4, 1])),
        ("u + Sum(phi(i), (i, 1, n - 1))", {"u": [1, 1], "phi": lambda i: [i, 0], "n": 1}, Matrix([1, 1])),
        ("k(u, 2*u)*rate", {"u": [1, 1], "s": 2}, sympy.exp(-2) / 2),
    ],
)
def test_values_are_put_in(wide, source, values, expected):
    assert to_sympy(source, wide, values) == expected


def test_a_matrix_with_no_value_is_a_matrix_symbol(wide):
    n = sympy.Symbol("n", positive=True, integer=True)
    a = sympy.MatrixSymbol("A", n, n)
    assert to_sympy("A.T*A + eye(n)", wide) == a.T * a + sympy.Identity(n)
    assert to_sympy("trace(A) + det(A)", wide) == sympy.Trace(a) + sympy.Determinant(a)


def test_a_parameter_takes_the_shape_of_its_value():
    assert to_sympy("norm(a) + a[1]", Scope({"a": "real"}, {}), {"a": [3, 4]}) == 8


@pytest.mark.parametrize(
    ("source", "values", "words"),
    [
        ("Expectation(X)", {}, "an expectation"),
        ("X + 1", {}, "random 'X'"),
        ("t", {"X": 1}, "is random"),
        ("not iid(S)", {}, "'iid'"),
        ("ForAll(t > 0, t)", {}, "'ForAll'"),
        ("BigO(n, n, n)", {}, "'BigO'"),
        ("norm(u)", {}, "give 'u' a value"),
        ("opnorm(A)", {}, "'opnorm'"),
        ("A*B", {"A": A, "B": sympy.eye(3)}, "3×3"),
        ("A", {"A": A, "n": 3}, "2×2"),
        ("A", {"A": "x"}, "must be a sympy matrix"),
        ("A[3, 1]", {"A": A}, "not from 1 to 2"),
        ("A[0, 1]", {"A": A}, "not from 1 to 2"),
        ("A**-1", {"A": [[1, 1], [1, 1]]}, "not invertible"),
        ("u + phi(1)", {"u": [1], "phi": lambda i: [1, 2]}, "mismatch"),
    ],
)
def test_what_sympy_cannot_say_is_refused(wide, source, values, words):
    with pytest.raises(FormulaError, match=words):
        to_sympy(source, wide, values)
