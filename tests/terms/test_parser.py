import contextlib
import re
import subprocess
import sys
from decimal import Decimal
from pathlib import Path

import pytest
import sympy
from hypothesis import given, settings
from hypothesis import strategies as st

from kb.terms.errors import FormulaError
from kb.terms.parser import parse
from kb.terms.source import unparse
from kb.terms.vocabulary import CONSTANTS, FUNCTIONS, LAWS, SCALAR_FUNCTIONS

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=200)


def refusal(source):
    with pytest.raises(FormulaError) as caught:
        parse(source)
    return caught.value


@pytest.mark.parametrize("name", ["lambda", "in", "None", "ℓ", "ϕ", "x₁", "order", "notch", "_0"])
def test_a_name_comes_back_as_typed(name):
    assert parse(f"{name}*2").args[0].value == name


@pytest.mark.parametrize("text", ["0.1", "1e-30", ".5", "2.", "1_000.5", "0." + "1234567890" * 4])
def test_a_decimal_is_exact(text):
    value = parse(text).value
    assert type(value) is Decimal
    assert value == Decimal(text)
    assert type(parse(unparse(parse(text))).value) is Decimal


@pytest.mark.parametrize(
    ("source", "tidy"),
    [
        ("  x +\r\n\ty\n", "x + y"),
        ("007 + 1_000", "7 + 1000"),
        ("-x**2 + (-x)**2 - (a - b)", "-x**2 + (-x)**2 - (a - b)"),
        ("a**b**c / (a**b)**-c", "a**b**c/(a**b)**-c"),
        ("not (0<x<=1 or y!=2) and z==3", "not (0 < x <= 1 or y != 2) and z == 3"),
        ("Matrix([a, b]).T @ A", "Matrix([[a], [b]]).T@A"),
        ('Limit(1/x, x, 0, dir="+")', "Limit(1/x, x, 0, '+')"),
    ],
)
def test_spellings(source, tidy):
    assert unparse(parse(source)) == tidy


@pytest.mark.parametrize(
    ("source", "near", "advice"),
    [
        ("1 + 2x", "2x", "2*x"), ("2(x+1)", "2(", "2*("), ("(a)(b)", ")(", ")*("), ("a b", "a b", "a*b"),
        ("x^2", "^", "**"), ("x²", "²", "**2"), ("x = 1", "=", "=="), ("n!", "!", "factorial(n)"),
        ("|x|", "|", "Abs(x)"), ("x ≤ 1", "≤", "<="), ("a − b", "−", "'-'"), ("a × b", "×", "'*'"),
        ("a // b", "//", "floor"), ("2j", "2j", "2*I"),
        ("np.sqrt(x)", ".sqrt", "bare"),
        (r"\frac{a}{b}", r"\frac", "not TeX"), ("a if b else c", "a if", "Piecewise"),
        ("x\u200b", "\u200b", "U+200B"), ("(x + 1", "(", "never closed"), ("x) + (y", ")", "no matching"),
        ("x +", "+", "missing after"), ("x + / y", "/", "cannot stand"), (" ", "", "empty"),
    ],
)  # fmt: skip
def test_a_slip_is_located_and_its_fix_suggested(source, near, advice):
    error = refusal(source)
    assert error.near == near
    assert advice in error.message


@pytest.mark.parametrize(
    "source",
    [
        "open('f')",
        "x.__class__",
        "lambda: 1",
        "[x for x in y]",
        "f(*x)",
        "f(**x)",
        "f(x=1)",
        "x; y",
        "x # y",
        "...",
    ],
)
def test_the_rest_of_python_is_refused(source):
    assert refusal(source).message


@pytest.mark.parametrize(
    ("source", "limit"),
    [
        ("x" * 2001, "2,000"),
        *((deep, "100 deep") for deep in ["(" * 999 + "x" + ")" * 999, "-" * 1999 + "x", "x" + "+x" * 999]),
        *((deep, "100 deep") for deep in ["x" + "**x" * 666, "not " * 499 + "x", "A" + ".T" * 999]),
        *((huge, "4,000 digits") for huge in [
            "9**9**9**9", "x + 9**9**9", "1e999999999", "1e-999999999", "0.5**10**9", "2**-10**9",
            "factorial(10**10)", "factorial(factorial(20))", "gamma(1e9)", "binomial(10**9, 10**8)",
            "sqrt(2)**10**10", "exp(exp(exp(9)))", "2**(1/(1/3 - 0.3333333333))", "fibonacci(10**9)",
            "harmonic(10**9)", "10**3000*10**3000", "9**Max(1, 9**9)", "9**floor(pi**20)", "eye(10**6)",
        ]),
    ],
    ids=lambda value: value[:24],
)  # fmt: skip
def test_a_limit_is_named(source, limit):
    assert limit in refusal(source).message


@pytest.mark.parametrize(
    "source",
    [
        "2**(1000 + 1000)", "factorial(1000)", "binomial(10**9, 2)", "binomial(10000, 5000)",
        "2**0.123456789",
        "exp(-10**9)", "(-1)**10**100", "x**10**10", "1/0", "0**-1", "Sum(1/i, (i, 1, 10**10))",
    ],
)  # fmt: skip
def test_large_but_harmless_constants_are_kept(source):
    assert unparse(parse(source)) == source


@seeded
@given(data=st.data())
def test_unparse_round_trips(sources, data):
    tree = parse(data.draw(sources))
    assert repr(parse(unparse(tree))) == repr(tree)


@seeded
@given(
    st.lists(st.sampled_from([*"x9.,()[]*/-<", "**", "not ", "T", "gamma(", "root(", "0", "'+'"])) | st.text()
)
def test_any_text_parses_or_is_refused(pieces):
    with contextlib.suppress(FormulaError):
        tree = parse("".join(pieces))
        assert repr(parse(unparse(tree))) == repr(tree)


def test_every_function_of_numbers_is_sympys():
    assert [name for name in [*SCALAR_FUNCTIONS, *CONSTANTS] if not hasattr(sympy, name)] == []


def test_the_manual_lists_every_built_in_name():
    page = (Path(__file__).parents[2] / "docs/formulas.md").read_text(encoding="utf-8")
    section = page.partition("## Functions and constants")[2].partition("\n## ")[0]
    rows = "".join(line for line in section.splitlines() if line.startswith("|"))
    assert set(re.findall(r"`(\w+)", rows)) == {*FUNCTIONS, *CONSTANTS, *LAWS}


def test_formulas_import_no_sympy():
    code = "import sys, kb.notation.tex, kb.formulas.mutants; sys.exit('sympy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
