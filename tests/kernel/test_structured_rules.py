"""The rules and normal forms for vectors, matrices, chance and growth conclude nothing false.

Rows are as in `test_side_conditions`, and `~X` is a random variable.
"""

import copy
import random
import sys
from contextlib import suppress
from functools import cache

import pytest
from array_oracle import EQUATIONS, MATRICES, SUMS, agree, grown, point_from, value
from kernel import test_side_conditions as scalars

from kb.falsifier.trials import Trials
from kb.formulas.mutants import mutants
from kb.kernel import inference
from kb.kernel.algebra import Algebra
from kb.kernel.certificate import check, check_proof
from kb.kernel.inference import Refusal
from kb.kernel.rules import RULES
from kb.prover.draft import CALCULUS
from kb.prover.proofs import holds
from kb.relations.certification import sound_goal
from kb.relations.decision import decide
from kb.terms import chance
from kb.terms.binding import bind
from kb.terms.errors import FormulaError
from kb.terms.goal import Goal, relation
from kb.terms.prefix import from_prefix, prefix
from kb.terms.question import scope_of
from kb.terms.reader import read
from kb.terms.scope import Scope
from kb.terms.term import TRUE, make, symbol

from relations import LANGUAGE, question, suite

# fmt: off
TYPES = {
    "a": "real", "c": "real", "t": "real", "i": "integer", "m": "positive integer", "n": "positive integer",
    "u": "vector", "v": "vector", "f": "function", "phi": "function -> vector", "M": "matrix(2, 2)",
    "A": "matrix(n, n)", "B": "matrix(n, n)", "G": "matrix(m, n)", "x": "matrix(n, 1)", "y": "matrix(n, 1)",
    "X": "random", "Y": "random", "Z": "random", "V": "random vector", "S": "function -> random",
}
SCOPE = Scope(TYPES, {})
COIN, SURE = "@(law:Bernoulli (lambda:outcome::w (apply:0 {} #0)) {})".format, "has_law(X, Bernoulli(1))"
FAIR, LONG, APART = "has_law(X, Bernoulli(1/2))", "has_law(X, Exponential(1))", "independent(X, Y)"
POISSON = "@(law:Poisson (lambda:outcome::w (apply:0 Y #0)) 1/2)"
SAMPLE = "@(iid (lambda:integer::i (lambda:outcome::w {})))".format
PREMISES = [
    ("(<= (exp", "dominated", "Expectation(exp(2*X))", "~1", (LONG,)),
    ("(<= (neg (neg", "dominated", "Expectation(-exp(2*X))", "~1", (LONG,)),
    ("(defined", "dominated", "Expectation(exp(2*X))", "~exp(2*X)", (LONG,)),
    ("(independent", "images", "independent(X**2, Y)", APART),
    ("(!= m n)", "images", "independent(S(m), S(n))", "iid(S)", ("iid(S)",)),
    ("(same_law", "copies", "~X**2", ["~X", "~Y"]),
    ("(independent", "copies", "~X*Y", ["~X", "~X"], ["~Y", "~Z"], (APART, "same_law(Y, Z)")),
    ("(independent", "copies", "~X*Z", ["~X", "~X"], ["~Z", "~Y"], (APART, "same_law(Z, Y)")),
    ("(law", "restated", COIN("X", 1), COIN("X", 1)),
    ("Y #0", "restated", COIN("X", 1), COIN("Y", 1), (SURE,)),
    ("(== 1 0)", "restated", COIN("X", 1), COIN("X", 0), (SURE,)),
    ("Y #0", "determined", COIN("X", 1), COIN("Y", 1), (SURE,)),
    ("Y #0", "determined", COIN("Y", 1), COIN("X", 1), (SURE,)),
    ("(== 1 0)", "determined", COIN("X", 1), COIN("Y", 0), (SURE, "has_law(Y, Bernoulli(0))")),
    ("(law", "density", "Expectation(X)", COIN("X", 1)),
    ("(defined", "density", "Expectation(1/X)", COIN("X", "1/2"), (FAIR,)),

    ("(defined", "ratio", "BigO(n**2, n, n)"),
    ("(oo)) 0)", "ratio", "LittleO(n, n, n)"),
    ("(oo)) 1)", "ratio", "Asymptotic(2*n, n, n)"),
    ("(Abs", "bounded", "BigO(n**2, n, n)", "i -> ", "1"),
    ("(Abs", "bounded", "LittleO(n, n, n)", "i -> ", "1"),
    ("(Limit", "bounded", "BigO(n, 1, n)", "i -> 1 > Abs(i)", "1"),
    ("(BigO", "bounded", "BigO(n, 1, n)", "i -> ", "1", "BigO(n, 1, n)"),
    ("(** #0 2)", "chain", "BigO(n**2, n, n)", "BigO(n, n, n)"),
    ("(** #0 2)", "chain", "BigO(n, n, n)", "BigO(n, 1/n**2, n)"),

    ("(<= 3 1)", "spread", "Sum(1, (i, 3, 1))"),
    ("(defined", "spread", "Sum(a/a, (i, 1, 2))"),
    ("(defined (/", "spread", "Expectation(X/X)"),
    ("(defined (Expectation", "spread", "Expectation(a*exp(2*X))", (LONG,)),
    ("(forall", "extremal >=", "mineig(A)", "0"),
    ("(forall", "extremal >", "mineig(A.T*A)", "0"),
    ("(forall", "extremal <=", "opnorm(A)", "1"),
    ("(>= -1 0)", "extremal <=", "opnorm(eye(n))", "-1"),
    ("(defined", "entrywise", "M**-1"),
    ("(!= (det A) 0)", "lemma det-singular", "A", "n", ("psd(A)",)),
]
GUARDS = [
    ("nothing of independence", "images", APART, "same_law(X, Y)", ("same_law(X, Y)",)),
    ("does not follow", "images", "same_law(X, Y)", APART, (APART,)),
    ("in another way", "images", "independent(X, Z)", APART, (APART,)),
    ("share a variable", "images", "independent(X, X + Y)", APART, (APART,)),
    ("another member", "images", SAMPLE("(apply:0:0 S 1 #0)"), "iid(S)", ("iid(S)",)),
    ("the function moves", "images", SAMPLE("(* #1 (apply:0:0 S #1 #0))"), "iid(S)", ("iid(S)",)),
    ("in another way", "copies", "~X*Z", ["~X", "~Y"], ("same_law(X, Y)",)),
    ("one family", "restated", COIN("Y", "1/2"), POISSON, ("has_law(Y, Bernoulli(1/2))",)),
    ("one family", "determined", COIN("X", "1/2"), POISSON, (FAIR, "has_law(Y, Poisson(1/2))")),
    ("in another way", "density", "Expectation(Y)", COIN("X", 1), (SURE,)),
    ("not a bound", "bounded", "Asymptotic(0, n, n)", "i -> ", "1"),
    ("another scale", "bounded", "BigO(n, 1, n)", "i -> ", "1", "BigO(n, n, n)"),
    ("another scale", "bounded", "LittleO(n, n, n)", "i -> ", "1", "BigO(n, n, n)"),
    ("do not link", "chain", "BigO(n, n, n)", "BigO(1, 1, n)"),
    ("no extreme", "extremal <=", "trace(eye(n))", "1"),
    ("not defined by entries", "entrywise", "mineig(M)"),
    ("may be zero", "arithmetic", "A*B != 0", [], [], ["A != 0", "B != 0"], ("A != 0", "B != 0")),
    ("not one word", "arithmetic", "A == B", ["2*A == B"], ("2*A == B",)),
    ("does not hold", "arithmetic", "A*B == B*A", []),
    ("does not hold", "arithmetic", "trace(A*B*A.T) == trace(B*A*A.T)", []),
]
# fmt: on


def term(source):
    if isinstance(source, list):
        return make("list", *map(term, source))
    if source.startswith("@"):
        return from_prefix(source[1:], {name: symbol(name, kind) for name, kind in TYPES.items()})
    if source.startswith("~"):
        return chance.variable(term(source[1:]))
    name, arrow, body = source.partition(" -> ")
    if arrow:
        return bind("lambda", symbol(name, TYPES[name]), term(body) if body else TRUE)
    return read(source, SCOPE, shaped=True)


def inferred(rule, args):
    """The conditions, the premises one by one, and the conclusion."""
    conditions, args = (args[-1], args[:-1]) if isinstance(args[-1], tuple) else ((), args)
    name, _, word = rule.partition(" ")
    premises, conclusion = RULES[name](word, *map(term, args))
    parts = dict.fromkeys(part for premise in premises for part in scalars.separately(premise))
    return tuple(relation(each, SCOPE) for each in conditions), list(parts), conclusion


def unproved(premises, conditions):
    return [prefix(each) for each in premises if not holds(each, conditions, 5, CALCULUS)]


def is_false(claim, conditions):
    claim = make("==", *claim.args * 2) if claim.head == "defined" else chance.almost_surely(claim)
    return Trials(Goal(claim, conditions)).run(60, thorough=True).kind in ("false", "undefined")


@pytest.mark.parametrize("row", PREMISES, ids=scalars.label)
def test_a_premise_alone_stops_a_false_conclusion(row):
    words, rule, *args = row
    conditions, premises, conclusion = inferred(rule, args)
    [failing] = [each for each in premises if words in prefix(each) and each not in conditions]
    assert unproved([each for each in premises if each != failing], conditions) == []
    assert is_false(conclusion, conditions)


@pytest.mark.parametrize("row", GUARDS, ids=scalars.label)
def test_a_guard_alone_stops_a_false_conclusion(row, monkeypatch):
    words, rule, *args = row
    with pytest.raises(Refusal, match=words):
        inferred(rule, args)
    require = inference.require
    with monkeypatch.context() as patch:
        for name, module in sys.modules.items():
            if name.startswith("kb.kernel") and hasattr(module, "require"):
                patch.setattr(module, "require", lambda holds, why: require(holds or words in why, why))
        conditions, premises, conclusion = inferred(rule, args)
    assert unproved(premises, conditions) == []
    assert is_false(conclusion, conditions)


def test_a_sample_starts_at_one():
    _, premises, _ = inferred("images", ["independent(S(0), S(1))", "iid(S)"])
    assert term("0 >= 1") in premises


def test_a_density_gives_no_expectation_that_converges_only_conditionally():
    law = "@(law:Exponential (lambda:outcome::w (apply:0 X #0)) 1)"
    _, premises, _ = inferred("density", ["Expectation(exp(X)*sinc(X))", law])
    assert any(each.head == "or" and "(defined (Integral" in prefix(each) for each in premises)


@pytest.mark.parametrize(
    ("words", "member", "fact"),
    [
        ("an index is random", "(apply:0:0 S (floor (apply:0 Y #0)) #0)", "independent(S, Y)"),
        ("an index moves", "(Sum:integer::i (apply:0:0 S #0 #1) 1 2)", "iid(S)"),
    ],
)
def test_a_member_is_independent_only_at_a_fixed_index(words, member, fact):
    other = prefix(term("~S(1)" if fact == "iid(S)" else "~Y"))
    with pytest.raises(Refusal, match=words):
        inferred("images", [f"@(independent (lambda:outcome::w {member}) {other})", fact])


def test_every_rule_with_a_side_condition_has_a_row():
    rows = PREMISES + GUARDS + scalars.PREMISES + scalars.GUARDS
    assert {row[1].split()[0] for row in rows} == set(RULES) - {"typed"}


def asked(holds, *conditions, law="Normal(0, p)", **changes):
    symbols = {**TYPES, "p": "positive", "Z": f"random ~ {law}"}
    return question(holds, *conditions, symbols=symbols, **changes)


SAME_INTEGRAL = "Integral({0}, (t, 0, 1)) == Integral({0}, (t, 0, 1))".format
NESTED = {"formulas": {"g": "a + c", "h": "g(1)"}, "parameters": {"g": ["c"], "h": ["a"]}}
OTHER_LAW = {"A1": {"symbols": {"Z": "random ~ Normal(0, sd)"}, "formulas": {"sd": "2"}}}
MISREAD = [
    asked("a <= 1", law="Bernoulli(a)", steps=["Expectation(Z) == a"]),
    asked("p*Expectation(Z**2) > 0", where={"p": "t"}),
    asked("Derivative(Expectation(Z**2), p) == 0"),
    asked("Limit(Expectation(Z)/n, n, oo) == 0", law="Binomial(n, 1/2)"),
    asked("Limit(trace(A)/n, n, oo) == 0"),
    asked("BigO(Variance(Z), 1, n)", law="Normal(0, sd)", formulas={"sd": "n"}),
    asked("BigO(1, p, n)", where={"p": "1/n"}),
    asked("BigO(1, p, n)", "p == 1/n"),
    asked("BigO(1, p, n)", "p == 1/n"),
    asked("Limit(n*p, n, oo) == oo", where={"p": "1/n"}),
    asked(SAME_INTEGRAL("inner(phi(t), u/a)")),
    asked(SAME_INTEGRAL("norm(phi(t)/a)")),
    asked("h(5) == 6", **NESTED),
    asked("Variance(Z) == 4", "Z == Z", law="Normal(0, sd)", formulas={"sd": "1"}, foreign=OTHER_LAW),
]


@pytest.mark.parametrize("false", MISREAD, ids=lambda false: false["holds"])
def test_a_false_relation_is_not_read_as_a_true_one(false):
    with suppress(FormulaError):
        goal = sound_goal(false)
        assert not all(holds(claim, goal.usable(goal.hypotheses), 1, CALCULUS) for claim in goal.claims)


def test_a_given_does_not_prove_that_a_chosen_value_has_its_type():
    given = {"statement": "NOTE-1/positive", "question": asked("p > 0"), "values": {}}
    goal = sound_goal(asked("p > 5", where={"p": "-1"}, given=[given]))
    steps = [["specialise", prefix(goal.given[0])], ["z3", "(> -1 5)", "(list)", "(> -1 0)"]]
    with pytest.raises(Refusal, match="not known"):
        check(goal, {"point": {}, "meets": [], "proof": steps})


def test_z3_is_told_nothing_of_a_norm_that_may_have_no_value():
    """Both conditions hold at u = 0, a = 0, c = -1."""
    equation, either = conditions = term("inner(u, u) == c*a**2"), term("a == 0 or norm(u/a) >= 0")
    with pytest.raises(Refusal):
        check_proof([["z3", "(>= c 0)", f"(list {prefix(equation)})", prefix(either)]], [], conditions)


@pytest.mark.parametrize("at_zero", ["BigO(t*n, 1, n)", "same_law(X, X + t)", "ForAll(t*c == 0, c)"])
def test_a_choice_is_not_steady_while_a_property_moves(at_zero):
    with pytest.raises(Refusal):
        inferred("continuous", [f"Limit(Piecewise((1, {at_zero}), (0, True)), t, 0, '+')"])


@pytest.mark.parametrize("seed", range(4))
def test_a_normal_form_of_matrices_has_the_value_of_its_term(seed):
    draw, tried = random.Random(seed), 0
    for _ in range(100):
        source = grown(draw.choice("NNQCU"), MATRICES, draw, 3)
        equations = draw.sample(EQUATIONS, draw.randrange(len(EQUATIONS)))
        with suppress(Refusal):
            form = Algebra(map(term, equations)).normal(term(source))
            assert all(agree(term(source), form, point_from(at)) for at in range(3)), (source, equations)
            tried += 1
    assert tried > 80


@pytest.mark.parametrize("seed", range(4))
def test_spreading_sums_and_expectations_keeps_their_value(seed):
    draw, tried = random.Random(seed), 0
    scope = Scope(TYPES | {"t": "integer"}, {})
    for _ in range(60):
        start = draw.choice(["Expectation(N*N)", "Expectation(U)", "Sum(N*N, R)", "Sum(Sum(N*U, R), R)"])
        source = grown(start, SUMS, draw, 2)
        with suppress(Refusal):
            premises, conclusion = RULES["spread"]("", read(source, scope))
            for at in range(3):
                point = point_from(at) | {"i": 2, "t": 1, "outcome'": at}
                ranges = [each.args for each in premises if each.head == "<="]
                if all(value(low, point) <= value(high, point) for low, high in ranges):
                    assert agree(*conclusion.args, point), source
                    tried += 1
    assert tried > 80


PROVABLE = [
    "inner(u, v) == (norm(u + v)**2 - norm(u - v)**2)/4",
    "(A*B)**-1 == B**-1*A**-1",
    "pd(G.T*G + lam*eye(n))",
    "Variance(X + Y) == Variance(X) + Variance(Y)",
    "Expectation(Z**2) == mu**2 + s**2",
    "BigO(3*n**2 + a*n + b, n**2, n)",
]


@cache
def proof_of(holds):
    true = next(each for label, each in suite(LANGUAGE) if label and each["holds"] == holds)
    return true, decide(true).certificate


@pytest.mark.parametrize("source", PROVABLE)
def test_a_certificate_is_refused_for_every_false_mutant(source):
    true, certificate = proof_of(source)
    assert check(sound_goal(true), certificate)
    others = [true | {"holds": mutant.source} for mutant in mutants(source, scope_of(true))]
    others += [true | {"conditions": true["conditions"] | {name: ""}} for name in true["conditions"]]
    assert others
    for other in others:
        with suppress(Refusal, FormulaError):
            goal = sound_goal(other)
            check_proof(certificate["proof"], goal.claims, goal.hypotheses)
            assert not is_false(goal.relation, goal.hypotheses), other


JUNK = [
    None, 3, "", [], {}, "(and)", "(zero:vector)", "(identity:matrix[n,1])", "space'", "#0", "outcome",
    "(lambda:outcome::w #0)", "(table:matrix[2,2] 1)", "Normal 0 -1", ["spread", "n"], ["images", "(and)"],
]  # fmt: skip


@pytest.mark.parametrize("source", PROVABLE)
def test_a_damaged_certificate_is_a_refusal_and_never_a_crash(source):
    true, certificate = proof_of(source)
    goal, draw = sound_goal(true), random.Random(0)
    for _ in range(40):
        holder = root = [copy.deepcopy(certificate)]
        key = 0
        while isinstance(holder[key], dict | list) and holder[key] and draw.random() < 0.9:
            holder = holder[key]
            key = draw.choice(list(holder) if isinstance(holder, dict) else range(len(holder)))
        holder[key] = draw.choice(JUNK)
        with suppress(Refusal):
            assert check(goal, root[0])[-1].fact == goal.relation
