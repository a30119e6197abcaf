"""A proof by z3 is only as good as what it is told about the functions, so each line is tried here."""

import itertools
from fractions import Fraction

import pytest
import sympy

from kb.formulas.scope import Scope
from kb.relations import facts
from kb.relations.matrices import scalar
from kb.relations.meter import Meter
from kb.relations.terms import Term, free, read, replaced

SCOPE = Scope(dict.fromkeys("uvwyz", "real"), {})
SIZES = [Fraction(1, 1000), Fraction(1, 3), Fraction(1, 2), Fraction(9, 10), 1, Fraction(3, 2), 2, 3, 4, 30]
VALUES = [0, *SIZES, *(-size for size in SIZES)]
FEW = [0, Fraction(1, 3), Fraction(-1, 3), Fraction(5, 2), Fraction(-5, 2), 1, -1]


def call(name, first="u"):
    if name == "Pow":
        return f"{first}**w"
    return f"{name}({first}, w)" if facts.ARITY.get(name) == 2 else f"{name}({first})"


def readings(source, name=None, grid=VALUES):
    """The state at every point of a grid, with y and z standing for the function's values."""
    relation = scalar(read(source, SCOPE))
    for symbol in free(relation):
        if name and symbol.name in "yz":
            relation = replaced(relation, symbol, read(call(name, "u" if symbol.name == "y" else "v"), SCOPE))
    assert isinstance(relation, Term)
    meter, symbols = Meter(relation), sorted(free(relation), key=str)
    for values in itertools.product(map(sympy.Rational, grid), repeat=len(symbols)):
        yield (
            dict(zip(map(str, symbols), values, strict=True)),
            meter.read(dict(zip(symbols, values, strict=True))).state,
        )


@pytest.mark.parametrize(
    ("name", "fact"),
    [(name, fact) for table in (facts.FACTS, facts.PAIRS) for name, lines in table.items() for fact in lines],
)
def test_a_fact_holds(name, fact):
    found = list(readings(fact, name))
    assert [point for point, state in found if state in ("false", "undefined")] == []
    assert sum(state == "true" for _, state in found) > 0.8 * len(found)


@pytest.mark.parametrize(("name", "domain"), [*facts.DOMAINS.items(), *facts.SAFE.items()])
def test_a_function_has_a_value_where_it_is_said_to(name, domain):
    # Comparing it at all needs a real value.
    relation = f"not ({domain}) or {call(name)} < 10**1000"
    found = list(readings(relation, grid=FEW if name in facts.ARITY else VALUES))
    assert [point for point, state in found if state in ("false", "undefined")] == []
    assert sum(state == "true" for _, state in found) > 0.8 * len(found)


@pytest.mark.parametrize(("name", "rewritten"), [*facts.REWRITES.items(), *facts.REWRITES_OF_TWO.items()])
def test_a_rewriting_keeps_the_value(name, rewritten):
    original = f"{name}(u, w)" if name in facts.REWRITES_OF_TWO else f"{name}(u)"
    states = [state for _, state in readings(f"{original} == {rewritten}")]
    assert "false" not in states
    assert states.count("true") > 0.8 * len(states)
