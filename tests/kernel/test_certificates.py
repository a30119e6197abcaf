"""Whatever a certificate holds, the kernel either refuses it or concludes only what is true."""

import copy
import json
import random
import re
from contextlib import suppress
from functools import cache

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kb.formulas.mutants import mutants
from kb.kernel import certificate as checking
from kb.kernel.algebra import normal
from kb.kernel.certificate import check, check_proof
from kb.kernel.inference import Refusal
from kb.kernel.rules import RULES
from kb.relations.certification import sound_goal
from kb.relations.decision import decide
from kb.terms.errors import FormulaError
from kb.terms.prefix import from_prefix, prefix
from kb.terms.reader import read
from kb.terms.scope import Scope
from kb.terms.sorts import SIGNS
from kb.terms.term import having

from oracle import NoValue, points, truth, value
from relations import TYPES, question

PROVABLE = [
    ("x**2 + y**2 >= 2*x*y",),
    ("log(1 + x) <= x", "x > -1"),
    ("sqrt(p*q) <= (p + q)/2",),
    ("Abs(x) + Max(x, 0) >= 2*x",),
    ("exp(1) < 2.72",),
    ("sin(2*x) == 2*sin(x)*cos(x)",),
    ("2**n >= n + 1",),
    ("Sum(k**2, (k, 1, n)) == n*(n + 1)*(2*n + 1)/6",),
    ("Sum(3**-k, (k, 1, oo)) == 1/2",),
    ("Integral(t*exp(t), (t, 0, x)) == (x - 1)*exp(x) + 1",),
    ("Integral(exp(-2*t), (t, 0, oo)) == 1/2",),
    ("Derivative(x*atan(x), x) == atan(x) + x/(1 + x**2)",),
    ("Limit((3*x + 1)/(2*x + 5), x, oo) == 3/2",),
    ("Limit(sin(2*x)/x, x, 0) == 2",),
]
each_provable = pytest.mark.parametrize("texts", PROVABLE, ids=lambda texts: texts[0])


@cache
def proof_of(texts):
    return sound_goal(question(*texts)), decide(question(*texts)).certificate


def is_false_somewhere(relation, conditions):
    symbols = relation.free.union(*(each.free for each in conditions))
    inside = [point for point in points(symbols, 12)[:12] if all(truth(each, point) for each in conditions)]
    return any(truth(relation, point) is not True for point in inside)


@each_provable
def test_a_certificate_is_refused_for_every_false_mutant(texts):
    goal, certificate = proof_of(texts)
    assert check(goal, json.loads(json.dumps(certificate)))[-1].fact == goal.relation
    refused = 0
    for mutant in mutants(texts[0], Scope(TYPES, {})):
        altered = sound_goal(question(mutant.source, *texts[1:]))
        try:
            check(altered, certificate)
        except Refusal:
            refused += 1
        else:
            assert not is_false_somewhere(altered.relation, altered.conditions), mutant.source
    assert refused


_SWAPS = [
    ["0", "1", "2", "-1", "1/2", "3"],
    ["(<", "(<=", "(==", "(>=", "(>", "(!="],
    ["(+", "(-", "(*", "(/"],
]


def altered(steps, chance):
    """With one word put for another, in one place or in all."""
    words = re.split(r'([\s")]+)', json.dumps(steps))
    at, kin = chance.choice([(at, kin) for at, word in enumerate(words) for kin in _SWAPS if word in kin])
    old, new, everywhere = words[at], chance.choice(kin), chance.random() < 0.7
    return json.loads(
        "".join(new if w == old and (everywhere or i == at) else w for i, w in enumerate(words))
    )


@each_provable
def test_whatever_the_rules_conclude_from_altered_steps_is_true(texts):
    goal, certificate = proof_of(texts)
    chance, facts = random.Random(0), set()
    named = [
        goal.relation.free and read(f"{s.name} == {s.name}", Scope(TYPES, {})) for s in goal.relation.free
    ]
    for _ in range(60):
        steps = altered(certificate["proof"], chance)
        while steps:
            try:
                lines = check_proof(steps, [], [*goal.conditions, *named])
            except Refusal:
                steps = steps[: len(steps) * 2 // 3]
                continue
            facts |= {line.fact for line in lines if not line.depth and line.fact.head in SIGNS}
            break
    assert facts
    for fact in facts:
        if not having(fact, "oo") or not any(side.head in ("oo", "neg") for side in fact.args):
            assert not is_false_somewhere(fact, goal.conditions), prefix(fact)


_LEAVES = st.sampled_from(["x", "y", "z", "k", "I", "0", "1", "2", "(1/2)", "pi"])
_SHAPES = ["{} + {}", "{} - {}", "{}*{}", "{}/{}", "{}**2 + {}", "{}**-1*{}", "{}**{}", "re({})*im({})"]
_SHAPES += ["conjugate({})/{}", "sqrt({})*{}", "Abs({}) - sign({})", "log({})*cos({})"]
EXPRESSIONS = st.recursive(
    _LEAVES,
    lambda part: st.builds(
        lambda s, a, b: s.format(f"({a})", f"({b})"), st.sampled_from(_SHAPES), part, part
    ),
    max_leaves=5,
)


@given(EXPRESSIONS)
@settings(max_examples=300)
def test_a_normal_form_has_the_value_of_its_term(source):
    with suppress(FormulaError, Refusal):
        term = read(source, Scope(TYPES, {}))
        assert from_prefix(prefix(term), {each.name: each for each in term.free}) == term
        for point in points(term.free, 6)[:6]:
            try:
                expected = value(term, point)
            except (NoValue, OverflowError):
                continue
            assert abs(value(normal(term), point) - expected) <= 1e-30 * (1 + abs(expected))


_WORDS = st.sampled_from(
    [*RULES, "lemma exp-add", "ball 64", "x", "(oo)", "(list)", "(> x 0)", "#0", "(", ""]
)
JUNK = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=5) | _WORDS,
    lambda part: (
        st.lists(part, max_size=4)
        | st.dictionaries(st.sampled_from(["let", "assume", "proof", "show", "x"]), part)
    ),
    max_leaves=8,
)


@given(st.sampled_from(PROVABLE), JUNK, st.randoms(use_true_random=True))
@settings(max_examples=400)
def test_a_damaged_certificate_is_a_refusal_and_never_a_crash(texts, junk, chance):
    goal, certificate = proof_of(texts)
    holder = root = [copy.deepcopy(certificate)]
    key = 0
    while isinstance(holder[key], dict | list) and holder[key] and chance.random() < 0.85:
        holder = holder[key]
        key = chance.choice(list(holder) if isinstance(holder, dict) else range(len(holder)))
    holder[key] = junk
    with suppress(Refusal):
        assert check(goal, root[0])[-1].fact == goal.relation


ZERO_FUNCTION = "(lambda:real::t 0)"


def step(*words):
    return {"proof": [list(words)]}


def within(assumed="(and)", shown="(and)", **more):
    return {"assume": assumed, "proof": [], "show": shown, **more}


@pytest.mark.parametrize(
    ("words", "texts", "parts"),
    [
        ("not known", ["x > 0"], {}),
        ("not known", ["x > 0"], {"proof": [within("(> x 0)", "(> x 0)")]}),
        ("not known", ["x > 0"], {"proof": [within("(and)", "(> x 0)")]}),
        ("not new", ["x == x"], {"proof": [within(let=["x", "real"])]}),
        ("not a term", ["x == x"], {"proof": [within(let=["t'", "real"]), ["either", "(> t' 0)"]]}),
        ("no value for x", ["x > 0", "x > 0"], {}),
        ("not known", ["x > 1", "x > 1", "x < 0"], {"point": {"x": "2"}}),
        ("not known", ["p < 0", "p < 0"], {"point": {"p": "-1"}}),
        ("wrong sort", ["2*k == 1", "2*k == 1"], {"point": {"k": "1/2"}}),
        ("not known", ["x == 0", "x == 0", "f(1/x) == 0"],
         {"point": {"x": "0", "f": ZERO_FUNCTION}, "meets": [["polynomial", ZERO_FUNCTION]]}),
        ("cannot be applied to function", ["x == x"], step("either", "(> (apply:0 (lambda:real::s x) 0) 0)")),
        ("too large", ["x == x"], step("arithmetic", f"(== (** (+ x {'9' * 4000}) 2000) 0)", "(list)")),
        ("too high a degree", ["x == x"], step("arithmetic", "(== (** x 100000) 0)", "(list)")),
        ("too long", ["x == x"], step("either", f"(> (+{' x' * 30_000}) 0)")),
        ("too many steps", ["p == p"], {"proof": [["typed", "p"]] * (checking.MAX_STEPS + 1)}),
        ("strictly", ["x == x"], step("ball 100000", "(> (pi) 3)")),
        ("does not decide", ["x == x"], step("ball 64", "(> (polylog x 0) -1)")),
        ("does not decide", ["x == x"], step("ball 64", "(< (** 2 (** 2 (** 2 36))) 0)")),
        ("does not decide", ["x == x"], step("ball 64", f"(!= (zeta:complex (* (I) {10**24}) 1) 0)")),
        ("does not hold", ["x == x"], step("arithmetic", f"(== (rf (rf {'9' * 4000} 50) 5000) 0)", "(list)")),
    ],
)  # fmt: skip
def test_what_is_refused_and_why(words, texts, parts):
    with pytest.raises(Refusal, match=words):
        check(sound_goal(question(*texts)), {"point": {}, "meets": [], "proof": []} | parts)


def test_a_derivative_is_continuous_only_where_its_point_is():
    ghost = "(Derivative:real::s 5 (** (neg (** #0 2)) 1/2) 1)"
    steps = [["derivative", ghost.replace("#0", "0")], ["continuous", f"(Limit:real:+:t {ghost} 0)"]]
    assert check_proof(steps[:1], [])
    with pytest.raises(Refusal, match="not known"):
        check_proof(steps, [])


def test_a_zero_slope_still_needs_the_derivative_of_its_argument():
    step = ["derivative", "(Derivative:real::t (sign (apply:0 f #0)) x 1)"]
    goal = sound_goal(question("Derivative(f(x), x) == 0", "f(x) > 0"))
    assert check_proof([step], [], goal.hypotheses)
    with pytest.raises(Refusal, match="not known"):
        check_proof([step], [], goal.conditions)
