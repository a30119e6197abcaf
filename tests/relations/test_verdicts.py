"""What an inline check says, and not only whether it passes."""

import pytest
import sympy

from kb.prover.proofs import holds as follows
from kb.relations import guarded, investigation
from kb.relations.certification import sound_goal
from kb.relations.decision import decide
from kb.terms.goal import relation
from kb.terms.question import scope_of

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
        (question("sqrt(x)**2 == x"), "sqrt(x) is not real at x = -1. It is read as real"),
        (question("sqrt(z**2) == z"), "It is read as complex"),
        (question("Integral(exp(-x), (x, 0, 100)) == 1"), "the right is 1"),
        (question("f(0) <= 2"), "at f(t) = 3"),
        (question("Sum(sin(k)/k, (k, 1, oo)) == 1"), "This is numerical"),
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
        ("x**4 + y**4 + 2 >= 4*x*y", "certified", "by z3"),
        ("Derivative(f(x)**2, x) == 2*f(x)*Derivative(f(x), x)", "certified", "supposed that f'(x) exists"),
        ("Integral(log(t)/(1 - t), (t, 0, 1)) == -pi**2/6", "proved", "cross-checked on"),
        ("Mod(4**n, 3) == 1", "tested", "; not proved"),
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
    monkeypatch.setattr(sympy.Integral, "doit", lambda _: sympy.Rational(3, 4))
    assert not guarded.is_proved(sound_goal(question("Integral(t**t, (t, 0, 1)) == 3/4")), 20)


def test_a_fault_in_the_search_is_no_verdict(monkeypatch):
    monkeypatch.setattr(investigation.Search, "run", lambda *_: [][0])
    assert decide(question("x > 0")).outcome == "broken"


@pytest.mark.parametrize(
    ("holds", "outcome", "words"),
    [
        ("x**3 >= 0", "passed", "at x = -1"),
        ("x**2 >= 0", "failed", "'sign' is not needed"),
        ("Mod(4**n, 3) == 1", "broken", "No counterexample was found"),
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


@pytest.mark.parametrize(
    "asked",
    [
        question("Limit(g(x) + Integral(f(t), (t, 0, 1)), x, 0, '+')**2 >= 0"),
        question("Piecewise((1, x != 0), (Derivative(f(y + 1/x), y), x > 1), (0, True)) == 1"),
        question("Piecewise((0*Integral(f(t), (t, 0, 1/x)), x != 0), (5, True)) == 0"),
        question("Sum(x/x + 0*Integral(f(t), (t, 0, 1)), (k, 1, 1)) == 1"),
        question("Integral(f(x)*a/a, (x, 0, 1)) == Integral(f(x), (x, 0, 1))"),
        question("a != 0 and Integral(f(x), (x, 0, 1/a)) == Integral(f(x), (x, 0, 1/a))"),
        question("Derivative(Abs(a), a) < 2 or Integral(f(x), (x, 0, Derivative(Abs(a), a))) > 0"),
        question("trace(Matrix([[1, oo], [0, 1]])) == 2"),
        question("im(Integral(f(t), (t, 0, z))) == 0"),
        question("Limit(Matrix([[sqrt(x), sqrt(-x)]]), x, 0) == Matrix([[0, 0]])"),
        question("Piecewise((1, Matrix([[1, 1/x]]) == Matrix([[2, 0]])), (0, True)) == 0"),
    ],
    ids=lambda asked: asked["holds"],
)
def test_no_more_is_supposed_to_have_a_value_than_is_said(asked):
    assert kind(decide(asked)) not in ("certified", "proved")


@pytest.mark.parametrize(
    "holds",
    [
        "a != 0 or Integral(f(t)/(a*t), (t, 1, 2))**2 >= 0",
        "Integral(f(t)/(a*t), (t, 1, 2))*0 == 0",
        "Integral(f(t)/(a*g(t))**2, (t, 1, 2))*0 == 0",
        "Integral(f(t)/g(0), (t, 1, 2))*0 == 0",
        "a/a + 0*Integral(f(t), (t, 0, 1/(a*exp(f(0))))) == 1",
        "Integral(f(t)*sqrt(a - t), (t, 0, 1))**2 >= 0",
        "Integral(f(t)*sqrt(t), (t, a, 1))**2 >= 0",
        "Derivative(0*Integral(f(t), (t, 0, x)) + Abs(x), x)*0 == 0",
        "Piecewise((0*Integral(f(t)/(a*t), (t, 1, 2)), a != 0), (5, True)) == 0",
    ],
)
def test_what_a_body_needs_of_its_parameters_is_not_supposed(holds):
    assert decide(question(holds)).outcome == "failed"


def test_the_point_of_a_derivative_is_not_supposed_to_have_a_value():
    slope = {"formulas": {"slope": "Derivative(f(x), x)"}, "parameters": {"slope": ["x"]}}
    asked = question("b/b + 0*slope(1/b) == 1", **slope)
    assert not follows(relation("b != 0", scope_of(asked)), sound_goal(asked).hypotheses, 5)
    assert kind(decide(question("b/b + 0*slope(1/b) == 1", "b > 0", **slope))) == "certified"
    assert decide(question("b != 0 or slope(1/b) > slope(1/b)", **slope)).message.startswith("No value")


def test_what_an_integral_needs_of_its_parameters_comes_from_the_conditions():
    asked = question("Integral(2*f(x), (x, 0, 1/a)) == 2*Integral(f(x), (x, 0, 1/a))", "a > 1")
    assert kind(decide(asked)) == "certified"


def test_an_integral_that_is_supposed_to_exist_is_known_in_any_spelling():
    asked = question("Integral(2*f(t)/(1 + t**2), (t, a, b)) == 2*Integral(f(t)/(1 + t**2), (t, a, b))")
    assert kind(decide(asked)) == "certified"


def test_a_condition_with_no_value_is_not_met_even_inside_a_function():
    assert decide(question("x > 0", "x <= 0", "f(log(x)) == 0")).outcome == "broken"


@pytest.mark.parametrize("holds", ["2**(2**(2**n)) > 1", "floor(2**(2**n)) >= 1", "polylog(f(x), 0) == 0"])
def test_a_vast_argument_does_not_end_the_process(holds):
    assert decide(question(holds)).outcome == "passed"


@pytest.mark.parametrize(
    "asked",
    [
        question("gamma(z + 1) == z*gamma(z)", "im(z) != 0 or re(z) > 0 or floor(re(z)) != re(z)"),
        question("x + k != 0", "floor(2*x) != 2*x"),
        question("Sum(fibonacci(j), (j, 0, k)) == fibonacci(k + 2) - 1", "k >= 0"),
        question("gcd(i + j, j) == gcd(i, j)"),
    ],
    ids=lambda asked: asked["holds"],
)
def test_it_reasons_about_whole_numbers(asked):
    assert kind(decide(asked)) == "certified"
