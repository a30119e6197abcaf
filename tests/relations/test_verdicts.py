"""What an inline check says, and not only whether it passes."""

import pytest
import sympy

from kb.relations import proof
from kb.relations.decision import decide

from relations import kind, question


@pytest.mark.parametrize(
    ("asked", "words"),
    [
        (question("x**2 >= x"), "at x = 1/2, the left side is 1/4 and the right is 1/2"),
        (question("(n - 17)**2 > 0"), "at n = 17,"),
        (question("sqrt(1 - x**2) > 0", "-1 < x <= 1"), "at x = 1,"),
        (question("n < 10**9"), "at n = 1e9,"),
        (question("log(p) < 1000"), "at p = exp(1000),"),
        (
            question("exp(x) == exp(x) + 1e-25"),
            "the left side is 1 and the right is 1.0000000000000000000000001",
        ),
        (question("x/x == 1"), "x/x is undefined at x = 0"),
        (question("sqrt(x) >= 0"), "sqrt(x) is not real at x = -1"),
        (question("Sum(2**k, (k, 0, oo)) == -1"), "diverges"),
    ],
    ids=lambda value: value["holds"] if isinstance(value, dict) else "",
)
def test_a_failure_names_its_simplest_point(asked, words):
    verdict = decide(asked)
    assert verdict.outcome == "failed"
    assert words in verdict.message


@pytest.mark.parametrize(
    ("holds", "outcome", "words"),
    [
        ("x**2 + y**2 >= 2*x*y", "proved", "Proved by z3"),
        ("sin(x)**2 == (1 - cos(2*x))/2", "proved", "cross-checked on"),
        ("(1 + 1/n)**n < E", "tested", "points; not proved"),
        ("cos(x) != x", "undecided", "near x = 0.739"),
    ],
)
def test_it_says_how_much_was_shown(holds, outcome, words):
    verdict = decide(question(holds))
    assert kind(verdict) == outcome
    assert words in verdict.message


def test_conditions_that_nothing_meets_prove_nothing():
    verdict = decide(question("x == 5", "x > 1", "x < 0"))
    assert verdict.outcome == "broken"
    assert "vacuously" in verdict.message


def test_a_wrong_proof_by_sympy_is_caught(monkeypatch):
    monkeypatch.setattr(proof, "closed", lambda expr: sympy.Rational(1, 2) + sympy.Rational(1, 10**20))
    asked = question("Integral(t, (t, 0, 1)) == 1/2 + 1e-20")
    assert decide(asked).outcome == "failed"


@pytest.mark.parametrize(
    ("holds", "outcome", "words"),
    [
        ("x**3 >= 0", "passed", "at x = -1"),
        ("x**2 >= 0", "failed", "'sign' is not needed"),
        ("cosh(x) <= exp(x**2/2)", "broken", "No counterexample was found"),
    ],
)
def test_without_passes_only_on_a_counterexample(holds, outcome, words):
    verdict = decide(question(holds, goal="without", dropped="sign"))
    assert verdict.outcome == outcome
    assert words in verdict.message


def test_a_point_with_no_value_refutes_nothing():
    assert decide(question("x/x == 1", goal="refute")).outcome == "broken"
    assert decide(question("x/x == 2", goal="refute")).outcome == "passed"


def test_a_counterexample_may_not_meet_an_assumption_in_words():
    verdict = decide(question("x**3 >= 0", conditions={"nice": ""}))
    assert verdict.outcome == "broken"
    assert "'nice'" in verdict.message


def test_the_hint_names_only_an_assumption_that_repairs():
    verdict = decide(question("x**3 >= 0", spare={"small": "x < 1", "sign": "x >= 0"}))
    assert verdict.message.endswith("Assuming 'sign' would repair it.")
