"""A scope, and formulas that use every piece of syntax."""

import pytest
from hypothesis import strategies as st

from kb.formulas.usage import faults
from kb.terms.scope import Scope
from kb.terms.vocabulary import CONSTANTS, FUNCTIONS, RELATIONS

NAMES = ["x", "y", "n", "N", "dl", "lambda", "mu_P", "x1", "μ", "rate", "k_max", "_t", "ℓ", "é", "变量"]
STRUCTURED = {"Sum", "Product", "Integral", "Derivative", "Limit", "Piecewise", "Matrix", "Probability"}
SHAPES = [
    *(f"({{0}}) {sign} ({{1}})" for sign in ["+", "-", "*", "/", "**", "%", "@"]),
    "-({0})", "+({0})", "({0}).T", "f({0}, {1})", "Matrix([[{0}, 1], [{1}, x]])",
    "Sum({0}, (i, 1, {1}))", "Product({0}, (n, {1}, oo))", "Integral({0}, (x, 0, {1}), (y, 0, 1))",
    "Derivative({0}, x, 2, y)", "Derivative({0}, (dl, n))", "Limit({0}, x, {1}, '-')",
    "({0})[{1}, 1]", "Probability({0} < {1})",
    "Piecewise(({0}, not 0 < {1} <= x or x != 1 and y == 2), (0, True))",
]  # fmt: skip
CALLS = [
    f"{name}({', '.join(['{0}', '{1}'][:count])})"
    for name, counts in FUNCTIONS.items()
    for count in (1, 2)
    if count in counts and name not in (*STRUCTURED, *RELATIONS)
]


@pytest.fixture(scope="session")
def scope():
    formulas = {"lower": "x/(1 + x)", "total": "x + y", "small": "x < 1"}
    return Scope(dict.fromkeys(NAMES, "real") | {"f": "function"}, formulas, {"dl": r"\Delta l"})


@pytest.fixture(scope="session")
def every_construct():
    """A template for each piece of syntax and each function, with holes for two operands."""
    return SHAPES + CALLS


@pytest.fixture(scope="session")
def sources(scope):
    """A strategy for any valid expression."""
    leaves = st.sampled_from([*NAMES, *CONSTANTS, "lower", "total", "0", "2", "0.25", "1e-30", "2.5e8"])
    templates = st.sampled_from(SHAPES) | st.sampled_from(CALLS)
    grown = st.recursive(leaves, lambda part: st.builds(str.format, templates, part, part), max_leaves=10)
    return grown.filter(lambda source: not faults(source, scope, relation=False))


@pytest.fixture(scope="session")
def wide():
    """A scope with every type, a formula with parameters and two imported ones."""
    symbols = {
        **dict.fromkeys("mn", "positive integer"),
        **dict.fromkeys("uv", "vector"),
        **dict.fromkeys(("A", "B", "A_1"), "matrix(n, n)"),
        **dict.fromkeys("XY", "random"),
        **{"t": "real", "s": "positive", "C": "matrix(m, n)", "x": "matrix(n, 1)", "f": "function"},
        **{"phi": "function -> vector", "S": "function -> random", "Z": "random ~ Normal(0, s)"},
    }
    theirs = Scope({"s": "positive"}, {"speed": "1/s", "below": "a < s"}, {}, {"below": ["a"]})
    imports = {"rate": ("speed", theirs.reach("speed")), "small": ("below", theirs.reach("below"))}
    return Scope(symbols, {"k": "exp(-norm(a - b)**2)"}, {}, {"k": ["a", "b"]}, imports)
