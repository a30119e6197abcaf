"""A formula at arrays gives what it gives one point at a time."""

import json
from fractions import Fraction

import numpy as np
import pytest
import sympy
from sympy import Rational

import kb
from kb.symbolic import arrays

SYMBOLS = """
  {n: integer, T: positive integer, x: real, y: real, s: positive, z: complex, f: function, v: vector,
   d: positive integer, A: "matrix(d, d)"}
"""


@pytest.fixture
def at(box):
    def call(source, name="g", **values):
        box.record("NOTE-1", f"title: t\nsymbols:{SYMBOLS}formulas:\n  {name}: {json.dumps(source)}\n")
        return box.load().formula("NOTE-1/g", **values)

    return call


WHOLE = [-3, -1, 0, 1, 2, 7, 30]
REAL = [-2.5, -1.0, 0.0, 0.1, 0.3, 1.0, 7.25]


@pytest.mark.parametrize(
    "source",
    [
        "n**20 + 2**n + n**-2 + x",
        "(-1)**n*x**n",
        "x/x + n/n",
        "sqrt(x) + log(n)",
        "x**(1/3) + asin(x)",
        "floor(10*x) + ceiling(n/3) + frac(x) + sign(n) + Abs(x)",
        "Mod(3**Abs(n*5), 7) + x % 1 + Mod(n, -2)",
        "sin(10**n) + cos(x) + tan(x) + atan(n) + tanh(x)",
        "(10**n + 1/3) - 10**n",
        "(sqrt(1 + exp(-n*40)) - 1)*exp(n*40)",
        "exp(n*40)/(1 + exp(n*40))",
        "Piecewise((1/x, x > 0), (n, n < 0), (0, True))",
        "Piecewise((x, n >= 1))",
        "Min(x, n, 1) + Max(x, 1/3)",
        "factorial(n) + gamma(x) + erf(x) + erfc(n)",
        "binomial(n, 2) + harmonic(Abs(n))*x + Heaviside(x)",
        "Sum(1/i**2, (i, 1, n)) + Sum(x**i, (i, 0, n)) + Sum(i, (i, n, 5)) + Sum(x, (i, 1, 3))",
        "Product(1 - x/i, (i, 1, n)) + Product(i, (i, 1, n))",
        "Sum(Product(1 - 1/(j + 1), (j, i, n))/i, (i, 1, n)) + Sum(Sum(i*j, (j, 1, i)), (i, 1, n))",
        "Sum(1/(i - 2), (i, 1, n))",
        "Derivative(x**3, x) + n*I",
    ],
)
def test_each_entry_is_what_its_own_values_give(at, box, source):
    found, project = at(source, n=np.array(WHOLE)[:, None], x=REAL), box.load()
    assert found.shape == (7, 7)
    for (row, column), entry in np.ndenumerate(found):
        one = project.formula("NOTE-1/g", n=WHOLE[row], x=REAL[column]).evalf(20, maxn=1000)
        wanted = np.nan if one.has(sympy.nan, sympy.zoo) else complex(one)
        assert entry == pytest.approx(wanted, rel=1e-10, abs=1e-300, nan_ok=True), (WHOLE[row], REAL[column])


def test_whole_numbers_neither_overflow_nor_round_unnoticed(at):
    assert at("n**40", n=np.array([10], np.int8)) == pytest.approx([1e40])
    assert at("2**(-n) - n", n=np.array([1, 2], np.uint8)).tolist() == [-0.5, -1.75]
    assert at("Mod(n, 2) + (-1)**n", n=np.array([2**60, 2**60 + 1])).tolist() == [1, 0]
    assert at("(n + 1)**2 - n**2 - 2*n", n=[10**9]).tolist() == [1]
    assert at("factorial(n)/factorial(n - 1)", n=[5, 500]) == pytest.approx([5, 500])


def test_a_relation_gives_truth_values_and_is_exact_at_a_tie(at):
    found = at("n/49*49 == n and not n/10 > 3/10", n=range(6))
    assert (found.dtype, found.tolist()) == (bool, [True] * 4 + [False] * 2)
    with pytest.raises(kb.KbError, match="at n = 0"):
        at("1/n < 1", n=range(3))


def test_exact_entries_give_exact_results(at):
    assert at("1/x", x=[Fraction(2, 3), Rational(1, 5), 7]).tolist() == [Rational(3, 2), 5, Rational(1, 7)]
    assert at("3**n", n=np.array([1, 99], dtype=object)).tolist() == [3, 3**99]


def test_the_shape_is_that_of_the_arrays_even_if_the_formula_ignores_them(at):
    assert at("s", s=2, x=np.zeros((2, 1)), y=(1, 2, 3)).tolist() == [[2.0] * 3] * 2
    assert at("x", x=[]).shape == (0,)
    assert at("x", x=np.array(2)) == sympy.Integer(2)


def test_vectors_matrices_and_functions_keep_their_meaning(at):
    assert at("norm(v)", v=np.array([3, 4])) == 5
    assert at("x*norm(v) + norm(x*v)", v=[3, 4], x=[1, -2]).tolist() == [10, 0]
    assert at("A**n", A=[[1, 1], [0, 1]], n=[2, -1]).tolist() == [[[1, 2], [0, 1]], [[1, -1], [0, 1]]]
    assert at("Sum(f(i), (i, 1, T))", f=lambda i: 2 * i, T=[1, 3]).tolist() == [2, 12]
    assert at("p**2", "g(p)", p=[1, 2]).tolist() == [1, 4]
    assert at("inner(p, p)", "g(p)", p=[1, 2]) == 5
    assert at("z**2", z=[1j, 1 + 1j]).tolist() == [-1, 2j]


@pytest.mark.parametrize(
    ("source", "values", "words"),
    [
        ("T", {"T": np.arange(50)}, "'T' is declared positive integer, and was given the entry 0"),
        ("n", {"n": [1, 2.5, 3]}, "the entry 2.5"),
        ("s", {"s": [[1, 2], [-1, 3]]}, "the entry -1"),
        ("s", {"s": [Rational(1, 2), Rational(-1, 2)]}, "the entry -1/2"),
        ("x", {"x": [1, np.nan]}, "the entry nan"),
        ("x", {"x": [1, np.inf]}, "the entry oo"),
        ("x", {"x": [1, 1j]}, r"the entry 1.0\*I"),
        ("x*s", {"x": [1], "s": -1}, "was given -1"),
        ("x + y", {"x": [1, 2]}, "'y' has none"),
        ("x + y", {"x": [1, 2], "y": [1, 2, 3]}, r"'x' is \(2,\), 'y' is \(3,\)"),
        ("x + y", {"x": [1], "y": sympy.Symbol("t")}, "at x = 1"),
        ("x", {"x": ["1"]}, "array of numbers"),
        ("x", {"x": [Fraction(1), "1"]}, "array of numbers"),
        ("x", {"x": [None]}, "array of numbers"),
        ("x", {"x": [True]}, "array of numbers"),
        ("x", {"x": [[1], [1, 2]]}, "array of numbers"),
        ("x", {"x": np.ma.array([1, 2], mask=[0, 1])}, "no mask"),
        ("x", {"xx": [1]}, "not a declared symbol"),
        ("d*trace(A)", {"A": [[1]], "d": [1, 2]}, "size of a matrix"),
        ("eye(d)", {"d": [1, 2]}, "differ in size"),
    ],
)
def test_bad_values_are_refused(at, source, values, words):
    with pytest.raises(kb.KbError, match=words):
        at(source, **values)


@pytest.mark.parametrize(
    "source",
    [
        "(1 - s/2)**T + s*log(T + 1)/sqrt(T)",
        "Sum(s/i, (i, 1, T))",
        "Piecewise((1, T % 2 == 0), (floor(T/3), True))",
    ],
)
def test_an_ordinary_bound_needs_sympy_at_no_entry(at, monkeypatch, source):
    monkeypatch.setattr(arrays, "to_sympy", None)
    assert np.isfinite(at(source, T=np.arange(1, 2000), s=Rational(1, 10))).all()
