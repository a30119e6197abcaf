"""What a check about vectors, matrices, chance or a derivation says, and what is refused as misleading."""

import pytest

from kb.falsifier.trials import Trials
from kb.kernel.inference import Refusal
from kb.relations.certification import certified, certified_steps, sound_goal, supposing
from kb.relations.decision import decide

from relations import kind, question

SYMBOLS = {
    **dict.fromkeys("act", "real"),
    **dict.fromkeys(("L", "eta", "rho"), "positive"),
    **dict.fromkeys("mn", "positive integer"),
    "k": "nonnegative integer",
    **dict.fromkeys("uvxy", "vector"),
    **dict.fromkeys("AB", "matrix(n, n)"),
    "M": "matrix(2, 2)",
    **dict.fromkeys("fr", "function"),
    "g": "function -> vector",
    **dict.fromkeys("XY", "random"),
    "S": "function -> random",
    "Z": "random ~ Normal(0, L)",
    "W": "random ~ Normal(0, 1)",
}
SMOOTH = "ForAll(f(y) <= f(x) + inner(g(x), y - x) + L/2*norm(y - x)**2, x, y)"
DESCENT = "f(u - g(u)/L) <= f(u) - norm(g(u))**2/(2*L)"


def ask(holds, *conditions, **changes):
    return question(holds, *conditions, symbols=SYMBOLS, **changes)


def label(value):
    return value["holds"] if isinstance(value, dict) else ""


@pytest.mark.parametrize(
    "asked",
    [
        ask("M**2 - trace(M)*M + det(M)*eye(2) == 0"),
        ask("psd(Matrix([[1, a], [a, 1]]))", "-1 <= a <= 1"),
        ask("B*A == eye(n)", "A*B == eye(n)"),
        ask("(eye(n) - A)*Sum(A**i, (i, 0, k)) == eye(n) - A**(k + 1)", induction="k"),
        ask("Derivative(log(det(A + t*B)), t) == trace((A + t*B)**-1*B)", "pd(A + t*B)"),
        ask("Integral(norm(u + t*v)**2, (t, 0, 1)) == norm(u)**2 + inner(u, v) + norm(v)**2/3"),
        ask("Implies(u != v, norm((u - v)/norm(u - v)) == 1)"),
        ask("f(u - f(u)/f(v)*v) == 0", "ForAll(f(x - a*y) == f(x) - a*f(y), a, x, y)", "f(v) != 0"),
        ask("Implies(independent(X, Y), Covariance(X, Y) == 0)"),
        ask("Variance(Sum(S(i), (i, 1, n))/n) == L**2/n", "iid(S)", "Variance(S(1)) == L**2"),
        ask("has_law(Z/L, Normal(0, 1))"),
        ask("BigO(f(n) + r(n), n**2, n)", "BigO(f(n), n, n)", "BigO(r(n), n**2, n)"),
        ask("mineig(A + B) >= mineig(A) + mineig(B)"),
        ask("Abs(opnorm(A) - opnorm(B)) <= opnorm(A - B)"),
        ask("opnorm((eye(n) - A)**-1) <= 1/(1 - opnorm(A))", "opnorm(A) < 1"),
        ask("pd(B.T*A*B)", "pd(A)", "invertible(B.T*B)"),
        ask("Expectation(Abs(X*Y)) <= sqrt(Expectation(X**2)*Expectation(Y**2))"),
        ask("Sum(f(i), (i, 1, n)) <= r(1) - r(n + 1) + n", "ForAll(r(k + 1) <= r(k) - f(k) + 1, k)"),
        ask("Limit(Variance(Sum(S(i), (i, 1, n))/n), n, oo) == 0", "iid(S)", "Variance(S(1)) <= 1"),
        ask("a == 2*t", where={"a": "t + t"}),
        ask("eta == L**2", where={"eta": "Variance(Z)"}),
    ],
    ids=label,
)
def test_it_is_certified_and_its_certificate_is_accepted_again(asked):
    verdict = decide(asked)
    assert kind(verdict) == "certified", verdict.message
    assert certified(asked, verdict.certificate)["outcome"] == "passed"


@pytest.mark.parametrize(
    ("asked", "words"),
    [
        (ask("A*B == B*A"), "n = 2, the left side is [["),
        (ask("trace(A)**2 <= 20*norm(A)**2"), "n = 21, the left side is 441"),
        (ask("Variance(X + Y) == Variance(X) + Variance(Y)"), "probability  X  Y"),
        (ask("Implies(a > 0, a**2 > 2*a)"), "to a**2 > 2*a: at a = 1, the left side is 1 and the right is 2"),
        (ask("not a > 0 or a**2 > 2*a"), "to a**2 > 2*a: at a = 1, the left side is 1 and the right is 2"),
        (ask("r(k + 2) <= rho**2*r(k)", "r(k + 1) <= rho*r(k)"), "write ForAll(..., k)"),
        (ask("eta*L <= 2", "eta <= 1/L", where={"eta": "2/L"}), "must meet the condition 'A1'"),
        (ask("eta**2 >= 0", where={"eta": "a"}), "value of eta must exist and be positive"),
        (ask("Derivative(norm(t*u), t) == norm(u)"), "t = -1"),
        (ask("independent(Z, W)"), "standard_normal"),
        (ask("W > -9"), "an outcome with W = -"),
        (ask("X < 0.999", "has_law(X, Uniform(0, 1))"), "an outcome with X = "),
        (ask("X < 100", "has_law(X, Poisson(1))"), "an outcome with X = 300"),
        (ask("Expectation(S(0)) == Expectation(S(1))", "iid(S)"), "The law of S(0)"),
        (ask("Expectation(S(1)*S(2)) == 1/2", "iid(S)", "has_law(S(1), Uniform(0, 1))"), "left side is 1/4"),
        (ask("Variance(S(n)) == 2", "ForAll(has_law(S(i), Normal(0, 1)), (i, 1, n))"), "left side is 1 "),
    ],
    ids=label,
)
def test_a_failure_says_why(asked, words):
    verdict = decide(asked)
    assert verdict.outcome == "failed"
    assert words in verdict.message


@pytest.mark.parametrize(
    ("asked", "words"),
    [
        (ask("u + 1 == u"), "a number cannot be added to a vector"),
        (ask("A*M == A"), "a matrix(n, n) cannot be multiplied by a matrix(2, 2)"),
        (ask("A >= B"), "write psd(B - A)"),
        (ask("I + A == A"), "the identity is eye(n)"),
        (ask("det(Matrix([[A, B], [B, A]])) == 0"), "numbers, not blocks"),
        (ask("Derivative((A + t*B)**-1, t) == 0"), "take an entry, a trace or an inner product"),
        (ask("Sum(A**i, (i, 0, oo)) == 0"), "done to numbers only"),
        (ask("rank(A) <= n"), "write invertible(A.T*A)"),
        (ask("f(u) == f(a)"), "arguments of two kinds"),
        (ask("Expectation(S(a)) == 0"), "must be integers"),
        (ask("Expectation(X**2) < oo"), "supposed finite"),
        (ask("trace(A) >= 0", induction="n"), "size of a matrix"),
        (ask("ForAll(trace(A) >= 0, n)"), "the type of 'A' mentions 'n'"),
        (ask("Derivative(Variance(Z), L) == 0"), "the type of 'Z' mentions 'L'"),
        (ask("Derivative(Variance(X), L) == 0", "has_law(X, Normal(0, L))"), "tie 'X' to 'L'"),
        (ask("BigO(1, eta, m)", "eta == c", "c == 1/m"), "tie 'eta' to 'm'"),
        (ask("BigO(1, eta, m)", where={"eta": "1/m"}), "which is bound there"),
        (ask("Implies(eta == 1/m, BigO(1, eta, m))"), "tie 'eta' to 'm'"),
        (ask("BigO(1, eta, m)", where={"m": "k + 1", "eta": "1/(k + 1)"}), "cannot be given a value"),
        (ask("Variance(Z) > 0", where={"L": "1 + Variance(X)"}), "cannot depend on a random symbol"),
        (ask("Expectation(X**2) + 1 < oo"), "supposed finite"),
        (
            ask("a < 1", "a < Integral(sin(exp(exp(t))), (t, 0, oo)) - 5", goal="refute", where={"a": "L"}),
            "not proved to be allowed",
        ),
        (ask("ForAll(s > 5, (s, 1/4, 3/4))"), "declare 's'"),
        (ask("norm(u) > 5", "norm(u) < 0"), "hold vacuously"),
    ],
    ids=label,
)
def test_what_would_mislead_is_refused(asked, words):
    verdict = decide(asked)
    assert verdict.outcome == "broken"
    assert words in verdict.message


def test_a_wrong_line_fails_a_true_conclusion():
    lines = ["norm(u - v)**2 >= 0", "norm(u - v)**2 == norm(u)**2 - inner(u, v) + norm(v)**2", "norm(u) >= 0"]
    asked = ask("2*inner(u, v) <= norm(u)**2 + norm(v)**2", steps=lines)
    verdict = decide(asked)
    assert verdict.outcome == "failed"
    assert verdict.message.startswith("Line 2 is wrong. Counterexample: at u = (")
    marks = [(step["outcome"], step["certified"]) for step in verdict.steps]
    assert marks == [("passed", True), ("failed", False), ("passed", False)]
    assert certified_steps(asked, verdict.partial) == 1
    with pytest.raises(Refusal):
        certified_steps(asked, verdict.partial | {"steps": 2})


def test_the_open_goal_is_named_and_a_step_closes_it():
    asked = ask("norm(g(u))**2 <= 2*L*(f(u) - c)", SMOOTH, "ForAll(f(x) >= c, x)")
    verdict = decide(asked)
    assert kind(verdict) == "tested"
    assert "could not close norm(g(u))**2 <= 2*L*(f(u) - c)" in verdict.message
    assert kind(decide(asked | {"steps": [DESCENT]})) == "certified"


def test_a_step_that_is_only_tested_certifies_nothing_after_it():
    bound = "norm(g(u))**2 <= 2*L*(f(u) - c)"
    verdict = decide(ask("norm(g(u))**2/L <= 2*(f(u) - c)", SMOOTH, "ForAll(f(x) >= c, x)", steps=[bound]))
    assert kind(verdict) == "tested"
    assert "Line 1 is not certified" in verdict.message


def test_what_is_supposed_finite_is_said():
    assert "Expectation(X), Variance(X) are finite" in decide(ask("Variance(X) >= 0")).message
    assert "supposed" not in decide(ask("Variance(Z) == L**2")).message


def test_what_is_supposed_finite_is_said_with_its_values_put_in():
    moment = {"formulas": {"moment": "1 + Expectation(X**2)"}, "parameters": {"moment": ["X"]}}
    words = supposing(sound_goal(ask("moment(X) + moment(exp(Y)) > 0", **moment)))
    assert "Expectation(X**2), Expectation(exp(Y)**2) are finite" in words
    words = supposing(sound_goal(ask("Expectation(X**2) >= 0", where={"X": "2*X"})))
    assert "Expectation((2*X)**2) is finite" in words


def test_a_constant_factor_does_not_make_a_named_law_supposed_finite():
    assert decide(ask("Expectation(exp(W**2)*(1 + Probability(X > 0))) > 0")).outcome == "failed"


def test_the_growth_of_a_sample_with_a_law_is_undecided():
    asked = question("BigO(S(n), n, n)", symbols=SYMBOLS | {"S": "function -> random ~ Normal(0, 1)"})
    assert decide(asked, seconds=10).message.startswith("Undecided: no proof was found")


@pytest.mark.parametrize(
    ("condition", "words"),
    [
        ("ForAll(Implies(Abs(t) <= 1, Expectation(exp(t*X)) <= 9), t)", "t with Abs(t) <= 1."),
        ("ForAll(Expectation(exp(t*X)) <= 9 or t > 1, t)", "t with t <= 1."),
        ("ForAll(Piecewise((Expectation(exp(t*X)), t < 1), (0, True)) <= 9, t)", "t with t < 1."),
        ("Integral(Expectation(exp(t*X)), (t, -oo, 1)) <= 9", "t with t < 1."),
        ("ForAll(Expectation(exp(t*X)) > 0, t)", "t."),
        ("Limit(Expectation(X**n), n, oo) == 0", "n with n > 0."),
        ("BigO(Expectation(X**n), 1, n)", "n with n > 0."),
        ("ForAll(ForAll(Expectation(exp(t*X)) <= 2, (a, t**2, 1)), t)", "t, a with a >= t**2 and a <= 1."),
        (
            "Sum(Expectation(X**k), (k, 1, floor(Limit(2 + 1/t, t, oo)))) > 0",
            "k with k >= 1 and k <= floor(Limit(2 + 1/t, t, oo)).",
        ),
    ],
)
def test_an_expectation_is_supposed_finite_only_where_it_is_read(condition, words):
    assert supposing(sound_goal(ask("a == a", condition))).endswith(f"is finite for every {words}")


@pytest.mark.parametrize(
    "asked",
    [
        ask("Limit(Sum(S(i), (i, 1, n))/n, n, oo) == Expectation(S(1))", "iid(S)"),
        ask("LittleO(Sum(S(i), (i, 1, n)), n, n)", "iid(S)", "Expectation(S(1)) == 0"),
        ask("Probability(ForAll(S(i) == 0, (i, 1, oo))) == 0", "iid(S)", "Probability(S(1) == 0) < 1"),
        ask("not ForAll(S(i) == S(1), (i, 1, oo))", "iid(S)", "Variance(S(1)) > 0"),
    ],
    ids=label,
)
def test_one_path_of_an_endless_sequence_refutes_nothing(asked):
    assert decide(asked, seconds=6).outcome != "failed"


@pytest.mark.parametrize(
    "asked",
    [
        ask("Expectation(X) == Integral(Probability(X > t), (t, 0, oo))", "X >= 0"),
        ask("Variance(S(1)) >= -c**2", "ForAll(has_law(S(i), Poisson(a)), (i, 1, k))"),
    ],
    ids=label,
)
def test_samples_bear_it_out(asked):
    assert Trials(sound_goal(asked)).run(60, thorough=False).kind == "tested"


def test_a_few_points_are_no_test():
    goal = sound_goal(ask("Expectation(exp(-(Z - W)**2)) == 1/sqrt(1 + 2*(L**2 + 1))", "independent(Z, W)"))
    trials = Trials(goal)
    trials._try(trials._new_world((2,), 1))
    assert trials.run(0, thorough=False).words.endswith("only 1 point could be tried.")
