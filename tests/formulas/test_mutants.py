import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kb.formulas.mutants import MAX_MUTANTS, Mutant, mutants
from kb.formulas.shapes import shape_fault
from kb.formulas.usage import faults
from kb.terms.parser import parse
from kb.terms.source import unparse


def test_a_change_is_described(scope):
    assert Mutant("1 + N*dl", "`N/dl` → `N*dl` (× for ÷)") in mutants("1 + N/dl", scope)


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("3*x**2 - y", ["4*x**2 - y", "3*x**2 + y", "3*x**3 - y", "3/x**2 - y", "3*x**2", "3*y**2 - x"]),
        ("x", ["2*x", "-x", "x**2"]),
        ("x*y", ["2*x*y", "x/y", "x"]),
        ("0", ["1"]),
        ("0.25", ["0.50"]),
        ("x <= y", ["x >= y", "x < y", "2*x <= y"]),
        ("x == 1 and small", ["x != 1 and small", "x == 1 or small"]),
        ("small", ["not small"]),
        ("sqrt(sin(x))", ["sin(x)", "sqrt(cos(x))"]),
        ("Sum(i, (i, 1, n))", ["Sum(i, (i, 2, n))", "Sum(i, (i, 1, n - 1))"]),
    ],
)
def test_each_kind_of_slip_is_made(scope, source, expected):
    assert set(expected) <= {mutant.source for mutant in mutants(source, scope)}


def test_a_long_formula_still_gets_every_kind_from_all_over(scope):
    found = mutants(" + ".join(f"{k}*x**{k}/y" for k in range(10, 40)), scope)
    changes = " ".join(mutant.change for mutant in found)
    assert len(found) == MAX_MUTANTS
    for words in ["− for +", "÷", "term dropped", "swapped", "exponent", "11 for 10", "doubled"]:
        assert words in changes
    assert any(
        f"{k}*x**{k}/y" not in mutant.source and "10*x**10/y" in mutant.source
        for mutant in found
        for k in range(25, 39)
    )


@settings(derandomize=True, database=None, deadline=None, max_examples=60)
@given(data=st.data())
def test_mutants_are_valid_distinct_and_repeatable(scope, sources, data):
    source = data.draw(sources)
    found = mutants(source, scope)
    assert 0 < len(found) <= MAX_MUTANTS
    assert len({unparse(parse(source)), *(mutant.source for mutant in found)}) == len(found) + 1
    assert len({mutant.change for mutant in found}) == len(found)
    assert not any(faults(mutant.source, scope, relation=False) for mutant in found)
    assert mutants(source, scope) == found


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("inner(u, v)", ["inner(u, u)", "inner(v, v)", "norm(u)*norm(v)"]),
        ("norm(A*B)", ["opnorm(A*B)", "norm(B*A)", "norm(A.T*B)"]),
        ("C.T*C", ["C*C.T"]),
        ("A[1, n]", ["A[n, 1]"]),
        ("Variance(X)", ["Expectation(X)", "Variance(X**2)"]),
        ("psd(A)", ["pd(A)", "not psd(A)"]),
        ("BigO(n, t, n)", ["LittleO(n, t, n)", "BigO(t, n, n)"]),
        ("ForAll(x[i] > 0, (i, 1, n))", ["ForAll(x[i] > 0, (i, 2, n))", "ForAll(x[i] > 0, (i, 1, n - 1))"]),
        ("Implies(t > 0, small(t))", ["Implies(small(t), t > 0)", "Equivalent(t > 0, small(t))"]),
    ],
)
def test_slips_of_vectors_chance_and_logic_keep_their_shapes(wide, source, expected):
    found = {mutant.source for mutant in mutants(source, wide)}
    assert set(expected) <= found
    assert [each for each in found if shape_fault(each, wide)] == []


def test_parameters_are_mutated_as_what_they_may_be(wide):
    of_numbers = {mutant.source for mutant in mutants("a - b", wide, ["a", "b"])}
    of_vectors = {mutant.source for mutant in mutants("norm(a - b)", wide, ["a", "b"])}
    assert {"b - a", "a**2 - b"} <= of_numbers
    assert "norm(a + b)" in of_vectors and "norm(a**2 - b)" not in of_vectors
