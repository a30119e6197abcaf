import json
import subprocess
import sys
from decimal import Decimal
from fractions import Fraction

import mpmath
import numpy as np
import pytest
import sympy as sp
from sympy import Matrix, Rational, cos, oo, pi, sin, sqrt

from kb import expect
from kb.expect.evidence import Undecided
from kb.notation.mathml import mathml

x = sp.Symbol("x", real=True)
nan, inf = float("nan"), float("inf")
HIDDEN_ONE = sin(1) ** 2 + cos(1) ** 2
ALL = ["identical", "exact", "close", "at_most", "less", "different", "mean"]
with mpmath.workdps(50):
    ROOT, NEAR_ROOT = mpmath.sqrt(2), mpmath.sqrt(2) + mpmath.mpf("1e-35")


@pytest.mark.parametrize(
    ("name", "a", "b", "options", "method"),
    [
        ("identical", (x + 1) ** 2, x**2 + 2 * x + 1, {}, "symbolic"),
        ("identical", Matrix([[sin(x) ** 2, 0]]), [[1 - cos(x) ** 2, 0]], {}, "symbolic"),
        ("identical", sp.Poly(x**2 - 1), (x - 1) * (x + 1), {}, "symbolic"),
        ("identical", oo, oo, {}, "symbolic"),
        ("exact", [Fraction(1, 3), np.int8(2)], (Rational(1, 3), 2), {}, "exact"),
        ("exact", np.eye(2, dtype=int), sp.Identity(2), {}, "exact"),
        ("exact", np.array([Fraction(1, 2)]), [Rational(1, 2)], {}, "exact"),
        ("exact", (1 + sqrt(2)) ** 2, 3 + 2 * sqrt(2), {}, "exact"),
        ("exact", [10**5000], [10**5000], {}, "exact"),
        ("close", 0.1 + 0.2, Fraction(3, 10), {}, "numeric"),
        ("close", np.zeros((2, 2)), sp.zeros(2), {}, "numeric"),
        ("close", [1e-17, 1j], [0, sp.I], {"atol": 1e-15}, "numeric"),
        ("close", ROOT, sqrt(2), {"rtol": 1e-45}, "numeric"),
        ("close", mpmath.matrix([[mpmath.pi]]), [[np.pi]], {}, "numeric"),
        ("close", np.longdouble(1) / 3, Decimal(1) / 3, {}, "numeric"),
        ("close", 10**400 + 1, 10**400, {}, "numeric"),
        ("at_most", [1, Fraction(3, 2)], Fraction(3, 2), {}, "exact"),
        ("at_most", HIDDEN_ONE, 1, {}, "exact"),
        ("at_most", 0, np.array([[0.0, 1e-300]]), {}, "numeric"),
        ("less", pi, Rational(22, 7), {}, "exact"),
        ("less", sqrt(2), sqrt(2 + Rational(1, 10**200)), {}, "exact"),
        ("less", ROOT, NEAR_ROOT, {}, "numeric"),
        ("less", float(2**53), 2**53 + 1, {}, "numeric"),
        ("different", [1, 10**30], [1, 10**30 + 1], {}, "exact"),
        ("different", sqrt(x**2), x, {}, "symbolic"),
        ("different", 1e-9, 5e-9, {}, "numeric"),
        ("different", [0.0, 0.01], [0, 0], {}, "numeric"),
    ],
)
def test_passes(sheet, name, a, b, options, method):
    getattr(expect, name)(a, b, label="words", **options)
    [evidence] = json.loads(json.dumps(sheet.evidence))
    assert (evidence["method"], evidence["holds"], evidence["label"]) == (method, True, "words")
    assert all(mathml(evidence[key]) for key in evidence if key.endswith("_tex"))


@pytest.mark.parametrize(
    ("name", "a", "b", "options", "words"),
    [
        ("identical", sqrt(x**2), x, {}, "sqrt|Abs"),
        ("identical", [x, x / 2.0], [x, x / 2.0], {}, "floating-point"),
        ("identical", oo, -oo, {}, "differ"),
        ("identical", x * oo, x * oo, {}, "finite"),
        ("exact", [[1, 2], [3, 4]], [[1, 2], [5, 4]], {}, r"at \[1, 0\], 3 against 5"),
        ("exact", sqrt(2), Rational(str(ROOT)), {}, "sqrt"),
        *(
            ("exact", [[half]], [[Fraction(1, 2)]], {}, "floating-point")
            for half in [0.5, np.float32(0.5), sp.Float(0.5), mpmath.mpf(0.5), Decimal("0.5"), 0.5 + 0j]
        ),
        ("exact", np.eye(2), sp.eye(2), {}, "floating-point"),
        ("close", 1e-9, 5e-9, {}, "relative difference 0.8"),
        ("close", [1e9, 1.0], [1e9, 1.001], {}, r"at \[1\].*1 of 2"),
        ("close", 1e-17, 0, {}, "state an atol"),
        ("close", 1e-3, 0, {"atol": 1e-6}, "absolute tolerance 1e-06"),
        ("close", ROOT, NEAR_ROOT, {"rtol": 1e-40}, "e-36"),
        ("close", Fraction(1, 10**400), Fraction(5, 10**400), {}, "0.8"),
        ("close", 1.7e308, -1.7e308, {}, "relative difference 2"),
        ("close", 1 + 1j, 1 - 1j, {}, "relative"),
        ("close", np.ones(3), 1.0, {}, "shapes"),
        ("close", oo, oo, {}, "finite"),
        ("at_most", [1.0, 3.0], 2, {}, r"greater by 1; at \[1\]"),
        ("at_most", Rational(22, 7), pi, {}, "greater"),
        ("at_most", 1, oo, {}, "finite"),
        ("less", 1, 1, {}, "equal"),
        ("less", 1.0, 1, {}, "margin 0"),
        ("less", HIDDEN_ONE, 1, {}, "equal"),
        ("less", 1, HIDDEN_ONE, {}, "equal"),
        ("different", HIDDEN_ONE, 1, {}, "equal"),
        ("different", 0.1 + 0.2, 0.3, {}, "must exceed"),
        ("different", [1.0, 1e-17], [1.0, -1e-17], {}, "must exceed"),
        ("different", 1e-17, 0, {}, "distance from 0"),
    ],
)
def test_fails(sheet, name, a, b, options, words):
    with pytest.raises(AssertionError, match=words) as caught:
        getattr(expect, name)(a, b, **options)
    [evidence] = sheet.evidence
    assert evidence["holds"] is False
    assert f"left:  {evidence['left']}\n  right: {evidence['right']}" in str(caught.value)


@pytest.mark.parametrize("name", ALL)
@pytest.mark.parametrize(
    ("a", "b"),
    [
        ([], []), (np.zeros((0, 3)), 1), (sp.zeros(0, 0), sp.zeros(0, 0)), ([[]], [[]]),
        ([1, nan], [2, nan]), ([1, 2, nan], 5), ([1, inf], [2, inf]), (-inf, 0), (sp.nan, sp.nan),
        (sp.zoo, sp.zoo), (sp.zoo * x, 1), (mpmath.nan, 1), (Decimal("NaN"), 1), (sin(oo), sin(oo)),
        (np.ones((3, 1), dtype=int), np.ones(3, dtype=int)), ([1], [2, 2]), ([[1], [1, 2]], [[1], [1, 2]]),
        (np.ma.array([1, 2], mask=True), [1, 2]), ([np.ma.masked], [1]), ("x + 1", "x + 1"), (["1"], ["2"]),
        (None, None), (True, True), (np.True_, 1), (x > 0, x > 0), ({1: 2}, {1: 2}), (len, len),
    ],
)  # fmt: skip
def test_nothing_passes_on(sheet, name, a, b):
    with pytest.raises((AssertionError, Undecided)):
        getattr(expect, name)(a, b)
    assert not any(evidence["holds"] for evidence in sheet.evidence)


@pytest.mark.parametrize(
    ("name", "a", "b", "words"),
    [
        ("identical", "x", x, "text"),
        ("exact", 0.1 < 0.2, True, "use assert"),
        ("close", x, 1.0, "give its symbols values"),
        ("at_most", x, x + 1, "holds"),
        ("at_most", 1j, 2.0, "no order"),
        ("less", sp.I, 1 + sp.I, "real"),
        ("less", sp.Integral(x**x, (x, 0, 1)), 1, "closed form"),
    ],
)
def test_undecided(name, a, b, words):
    with pytest.raises(Undecided, match=words):
        getattr(expect, name)(a, b)


@pytest.mark.parametrize("name", ["identical", "exact", "different"])
def test_agreement_without_proof_is_undecided(monkeypatch, name):
    monkeypatch.setattr("kb.relations.identity.identical", lambda a, b: ("undecided", "samples agree"))
    with pytest.raises(Undecided, match="samples agree"):
        getattr(expect, name)(HIDDEN_ONE, 1)


@pytest.mark.parametrize(
    ("name", "option", "values"),
    [
        ("close", "rtol", [1, inf, nan, -1e-9, "1e-9", None, np.ones(2)]),
        ("close", "atol", [inf, nan, -1]),
        ("different", "rtol", [0, 1, nan, -1]),
        ("mean", "sigmas", [0, 100, inf, nan, True]),
        ("mean", "seed", [np.random.default_rng(0), 0.5]),
        ("exact", "label", [3]),
    ],
)
def test_a_bad_option_is_named(name, option, values):
    for value in values:
        with pytest.raises((ValueError, TypeError), match=f"{option} must be"):
            getattr(expect, name)(1, 1, **{option: value})


def test_both_sides_are_recorded(sheet):
    expect.exact(Matrix([[Rational(-1, 2), 3]]), [[Fraction(-1, 2), 3]])
    expect.close(np.arange(1000.0), range(1000), atol=1e-12)
    expect.exact(10**100 + 7, 10**100 + 7)
    matrix, long, huge = sheet.evidence
    assert (matrix["left"], matrix["relation"]) == ("[[-1/2, 3]]", "=")
    assert matrix["right_tex"] == r"\begin{pmatrix} -\frac{1}{2} & 3 \end{pmatrix}"
    assert long["left"] == "[0.0, 1.0, 2.0, …, 999.0] (1000 values)"
    assert "absolute tolerance 1e-12" in long["detail"]
    assert huge["left"] == "10000000000000000000…00000000000000000007 (101 digits)"


def test_an_atol_that_covers_both_sides_says_so(sheet):
    expect.close(1e-9, 5e-9, atol=1e-8)
    assert "both sides are within that tolerance of 0" in sheet.evidence[0]["detail"]


def test_plain_numbers_load_no_heavy_library():
    code = (
        "import sys; from kb import expect; expect.exact(1, 1); expect.close(1.0, 1.0); expect.less(1, 2);"
        "print([name for name in ('sympy', 'scipy', 'numpy', 'matplotlib') if name in sys.modules])"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "[]"


def test_an_integral_that_sympy_gets_wrong_is_not_taken_on_trust():
    # Its value is 2; sympy 1.14 says 1.
    integral = sp.Integral(abs(sin(x) * cos(x)), (x, 0, 2 * pi))
    for compare in (expect.exact, expect.close, expect.at_most):
        with pytest.raises((AssertionError, Undecided)):
            compare(integral, 1)
