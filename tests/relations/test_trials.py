"""The search for counterexamples among vectors, matrices, laws and functions, with no prover to help it."""

import pytest

from kb.falsifier.trials import Trials, is_structured
from kb.relations.equivalence import equivalent
from kb.relations.investigation import investigate
from kb.terms.binding import substituted
from kb.terms.goal import goal_of
from kb.terms.scope import Scope
from kb.terms.term import SPACE

from relations import LANGUAGE, question, suite

SYMBOLS = {
    **dict.fromkeys("kmn", "positive integer"),
    **dict.fromkeys("abcxy", "real"),
    **dict.fromkeys(("C", "L", "eps", "eta", "s"), "positive"),
    **dict.fromkeys("uvz", "vector"),
    **dict.fromkeys("AB", "matrix(n, n)"),
    **dict.fromkeys(("X", "Y", "X2", "Y2"), "random"),
    **dict.fromkeys("frw", "function"),
    **dict.fromkeys("gp", "function -> vector"),
    "t": "nonnegative integer",
    "S": "function -> random",
    "V": "function -> random vector",
    "N": "random ~ Normal(0, 1)",
    "D": "function -> random ~ Normal(0, s)",
}
SMOOTH = "ForAll(f(v) <= f(u) + inner(g(u), v - u) + L/2*norm(v - u)**2, u, v)"
DESCENT = "ForAll(p(t + 1) == p(t) - eta*g(p(t)), t)"
CONVEX = "ForAll(f(c*u + (1 - c)*v) <= c*f(u) + (1 - c)*f(v), u, v, (c, 0, 1))"
TAIL = (
    "Probability(norm(Sum(V(i), (i, 1, n))/n - Expectation(V(1))) > sqrt(C/n) + eps) <= exp(-n*eps**2/(2*C))"
)
BOUNDED = "ForAll(norm(V(k))**2 <= C, k)"


def goal(holds, *conditions):
    return goal_of(question(holds, *conditions, symbols=SYMBOLS))


def search(asked, *, far=True):
    """With time to spare, so that only its count of steps limits it. Unless `far`, a first pass will do."""
    trials = Trials(asked)
    found = trials.run(30, thorough=False)
    is_open = found.kind == "undecided" or (far and found.kind == "tested")
    return trials.run(60, thorough=True) if is_open else found


def labelled():
    for label, asked in suite(LANGUAGE):
        if is_structured(read := goal_of(asked)):
            yield pytest.param(label, read, id=asked["holds"][:60])


@pytest.mark.parametrize(("label", "asked"), list(labelled()))
def test_a_false_relation_is_refuted_and_a_true_one_is_tested(label, asked):
    found = [search(asked._replace(relation=claim), far=not label) for claim in reversed(asked.claims)]
    kinds = {each.kind for each in found}
    assert kinds == {"tested"} if label else kinds & {"false", "undefined"}, [each.words for each in found]


@pytest.mark.parametrize(
    "case",
    [
        (TAIL, "iid(V)", BOUNDED),
        (
            "2*Expectation(Abs(X - Y)) >= Expectation(Abs(X - X2)) + Expectation(Abs(Y - Y2))",
            *("independent(X, Y, X2, Y2)", "same_law(X, X2)", "same_law(Y, Y2)"),
        ),
        ("Expectation(X**4) >= 1", "Expectation(X) == 0", "Variance(X) == 1"),
        ("Probability(Abs(Sum(D(i), (i, 1, n))/n) > eps) <= 2*exp(-n*eps**2/(2*s**2))", "iid(D)"),
        ("same_law(N, -N)",),
        ("Expectation((X - N)**2) == 2", "same_law(X, N)", "independent(X, N)"),
        ("f(p(t + 1)) <= f(p(t))", SMOOTH, DESCENT, "eta <= 2/L"),
        ("r(t) == fibonacci(t)", "ForAll(r(t + 2) == r(t + 1) + r(t), t)", "r(0) == 0", "r(1) == 1"),
        ("norm(Expectation(p(X))) <= 1", "ForAll(norm(p(x)) <= 1, x)"),
        ("psd(exp(a)*A.T*A)",),
        ("Expectation(Max(N, 0)) == 1/sqrt(2*pi)",),
        ("inner(u - v, u + v) == 0", "norm(u) == norm(v)"),
        ("BigO(sin(n), 1, n)",),
        ("BigO(Sum(1/i, (i, 1, n)), log(n), n)",),
        # Each of these conditions holds at most samples, and the claim is false only where it does not.
        ("L >= 1000", "ForAll(L*x**2 - 2*x + 1/1000 >= 0, x)"),
        ("w(500) >= 0", "ForAll(w(t) >= 0, t)"),
        ("r(40) <= 1", "ForAll(r(t + 1) == r(t) + c, t)", "ForAll(r(t) <= 1, t)"),
    ],
    ids=lambda case: case[0][:50],
)
def test_it_is_tested(case):
    found = search(goal(*case), far=False)
    assert found.kind == "tested", found.words


@pytest.mark.parametrize(
    "case",
    [
        (TAIL, "iid(V)"),
        (TAIL, BOUNDED),
        ("Expectation(X**4) <= 9", "Expectation(X) == 0", "Variance(X) == 1"),
        ("Expectation((X + N)**2) == Expectation(X**2) + 1",),
        ("f(p(t + 1)) <= f(p(t))", SMOOTH, DESCENT),
        ("f(z/2) >= (f(z) + f(0*z))/2", CONVEX),
        ("norm(u)*norm(v) > inner(u, v)", "u != 0", "v != 0"),
        ("BigO(n*sin(n), 1, n)",),
        ("BigO(Sum(1/i, (i, 1, n)), 1, n)",),
    ],
    ids=lambda case: case[0][:50],
)
def test_it_is_refuted(case):
    found = search(goal(*case))
    assert found.kind == "false", found.words


@pytest.mark.parametrize(
    ("case", "reason"),
    [
        (("A*B == B*A", "n == 1"), "only in size 1"),
        (("norm(u + v) == norm(v)", "norm(u) == 0"), "only where u is 0"),
        (("Expectation(X**2) == Expectation(X)**2", "Variance(X) == 0"), "only where X is constant"),
        (("Implies(norm(u) < 0, u == v)",), "its premise held at no point"),
        (("ForAll(A[i, i] == 7, (i, n + 1, n))",), "its premise held at no point"),
        (("u == v", "norm(u) < 0"), "no point was found"),
        # Every sample of x meets this, and still it is not true.
        (("u == v", "ForAll((x - 1000*pi)**2 > 1/1000, x)"), "no point was found"),
    ],
)
def test_what_was_not_really_tried_is_undecided(case, reason):
    found = Trials(goal(*case)).run(30, thorough=False)
    assert found.kind == "undecided" and reason in found.words


def test_a_counterexample_can_be_checked_by_hand():
    found = search(goal("A*B == B*A"))
    assert found.exact and "n = 2" in found.where and set(found.left + found.right) <= set("[], 01-")
    assert found == search(goal("A*B == B*A"))


def test_a_law_is_shown_as_a_table():
    _, title, head, *rows = search(goal("Variance(X + Y) == Variance(X) + Variance(Y)")).words.splitlines()
    assert (title, head.split(), len(rows)) == ("The law of X, Y:", ["probability", "X", "Y"], 2)


def test_a_false_implication_shows_its_conclusion():
    found = search(goal("Implies(norm(u) == norm(v), u == v)"))
    assert found.words.startswith("Counterexample to u == v:") and found.left != found.right


def test_a_witness_is_named():
    assert "ForAll's k = 3" in search(goal("ForAll(k**2 <= 2**k, k)")).words


def test_an_infinite_expectation_under_a_law_has_no_value():
    found = search(goal("Expectation(exp(N**2)) > 0"))
    assert found.kind == "undefined" and "numerical" in found.words


def test_an_expectation_that_is_supposed_finite_is_not_blamed():
    found = Trials(goal("Expectation(X**2/N**2) >= 0")).run(4, thorough=True)
    assert found.kind in ("tested", "undecided")


def test_the_points_inside_are_closed_terms():
    asked = goal("f(u) <= trace(A)", SMOOTH, "pd(A)")
    trials = Trials(asked)
    trials.run(30, thorough=False)
    assert trials.inside[0][SPACE].head == "zero"
    for point in trials.inside:
        assert not any(substituted(condition, point).free for condition in asked.conditions)


@pytest.mark.parametrize(
    ("one", "other", "same"),
    [
        ("trace(A*B)", "trace(B*A)", True),
        ("A*B", "B*A", False),
        ("A*A**-1", "eye(n)", False),
        ("sqrt(s)*u + v", "v + u*sqrt(s)", True),
        ("Variance(X - Y)", "Variance(Y - X)", True),
        ("X + Y", "X - Y", False),
        ("(X - Y)**2", "(Y - X)**2", True),
        ("norm(u - v) <= s", "s >= norm(v - u)", True),
        ("A*B == B*A", "A*B == -B*A", False),
        ("ForAll(norm(g(u) - u) <= L, u)", "ForAll(norm(u - g(u)) <= L, u)", True),
        ("BigO(f(n), 1/n, n)", "BigO(f(n), 1/n**2, n)", False),
        ("independent(X + Y, X2)", "independent(Y + X, X2)", True),
    ],
)
def test_equivalence(one, other, same):
    assert equivalent(one, other, Scope(SYMBOLS, {})) == same


@pytest.mark.parametrize(
    "case",
    [
        ("t > 0",),
        ("Implies(a**2 > b**2, a > b)",),
        ("Equivalent(a**2 > 1, a > 1)",),
        ("smooth(f)",),
        ("not smooth(f)",),
        ("f(1) == f(-1)", "not smooth(f)"),
    ],
)
def test_the_scalar_search_reads_the_new_types_and_connectives(case):
    assert not is_structured(asked := goal(*case))
    assert investigate(asked).kind == "false"
