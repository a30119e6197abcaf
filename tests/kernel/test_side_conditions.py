"""For each side condition, a false conclusion that it alone stops.

A row is a step, and words from the one premise that fails or from the guard that refuses it. `t -> body` is a
function, a Python list is a list, a text that starts with `@` is a term as a certificate holds it, and a last
tuple holds conditions.
"""

import sys

import pytest

from kb.formulas.display import as_written
from kb.kernel import inference
from kb.kernel.inference import Refusal
from kb.kernel.rules import RULES
from kb.prover.draft import CALCULUS
from kb.prover.proofs import holds
from kb.relations.investigation import investigate
from kb.terms.binding import bind, opened, whenever
from kb.terms.goal import Goal
from kb.terms.prefix import from_prefix, prefix
from kb.terms.reader import read
from kb.terms.scope import Scope
from kb.terms.source import unparse
from kb.terms.term import TRUE, conjuncts, make, symbol

from relations import TYPES

ANY, ANY_INDEX = "t -> ", "k -> "
IF_X_CANCELS = "@(implies (== (/ x x) 1) (!= x 0))"
RIGHT = "t, 0, '+'"
# fmt: off
PREMISES = [
    ("defined(1/x", "either", "1/x > 0"),
    ("x > 1 or x > 2", "cases", "x > 0", "x > 1 or x > 2"),
    ("x <= 0", "cases", "x > 0", "x > 0 or x <= 0"),
    ("ForAll", "specialise", "@(forall:real::t (implies (> #0 0) (> #0 1)))", "1"),
    ("-1 > 0", "specialise", "@(forall:real::t (implies (> #0 0) (> #0 0)))", "-1"),
    ("defined(1/x)", "specialise", "@(forall:real::t (implies (and) (== #0 #0)))", "1/x"),
    ("defined(log(x))", "congruence", "log(x)", "log(x)"),
    ("x > 0", "branch first", "Piecewise((1, x > 0), (0, True))"),
    ("x <= 0", "branch second", "Piecewise((1, x > 0), (0, True))"),
    ("defined(1/x)", "branch first", "Piecewise((1/x, p > 0), (0, True))"),
    ("defined(sqrt(x))", "principal", "sqrt(x)"),
    ("0 >= 1", "induction", "k -> k >= 1", "0", "0"),
    ("k + 1 <= 0", "induction", "k -> k <= 0", "0", "1"),
    ("-1 >= 0", "induction", "k -> k >= 0", "0", "-1"),

    ("defined(x/x", "arithmetic", "x/x == 1", []),
    ("x == 0", "arithmetic", "2*x == 0", ["x == 0"]),
    ("x > 0", "arithmetic", "2*x > 0", [], [], ["2", "x > 0"]),
    ("defined(x/x", "z3", "x/x > 0", []),
    ("x == 1", "z3", "x > 0", ["x == 1"]),
    ("x > 1", "z3", "x > 0", [], "x > 1"),
    ("defined(x/x", "z3", "x != 0", [], IF_X_CANCELS, (IF_X_CANCELS,)),
    ("-1 > 0", "lemma power-positive", "-1", "1"),
    ("4 < pi", "lemma sin-positive", "4"),
    ("defined(", "lemma sinc", "0"),
    ("Abs(2) < 1", "lemma geometric", "2"),
    ("p <= 1", "ball 64", "p < 2", ["p", "0", "1"]),
    ("-p >= -1", "ball 64", "-p > -2", ["-p", "-1", "0"]),
    ("defined(log(-1)", "ball 64", "log(-1)**0 > 0"),

    ("x != 0", "derivative", "Derivative(Abs(x), x)"),
    ("floor(x) != x", "derivative", "Derivative(floor(x), x)"),
    ("defined(log(x))", "derivative", "Derivative(log(x), x)", ("x != 0",)),
    ("cos(x) - sinc(x)", "derivative", "Derivative(sinc(x), x)"),
    ("im(z) != 0", "derivative", "Derivative(log(z), z)", ("z != 0",)),
    ("x != 0", "derivative", "Derivative(Piecewise((x, x > 0), (0, True)), x)"),
    ("x - 1 != 0", "derivative", "Derivative(Piecewise((Abs(x - 1), x > 0), (0, True)), x)", ("x > 0",)),
    ("x != 0", "derivative", "Derivative(Integral(sign(t), (t, 0, x)), x)", ("x == 0",)),
    ("x - k != 0", "derivative", "Derivative(Sum(Abs(x - k), (k, 0, 1)), x)"),
    ("'-'", "quotient", "@(Derivative:real::t (Abs #0) 0 1)", "1"),
    ("'+'", "quotient", "@(Derivative:real::t (Abs #0) 0 1)", "-1"),
    ("1 <= 0", "monotone >=", "t -> t", "1", "0"),
    ("0 < 0", "monotone >", "t -> t", "0", "0"),
    ("floor(t) != t", "monotone >", "t -> frac(t)", "0", "1"),
    ("Derivative(-t", "monotone >=", "t -> -t", "0", "1"),

    ("k == 1", "alike", "Sum(k, (k, 1, 2))", "k -> 1", ANY_INDEX, "2"),
    ("== 3", "alike", "Sum(1, (k, 1, 2))", "k -> 1", ANY_INDEX, "3"),
    ("> 0 or", "alike", "Limit(t, t, 1, '+')", "t -> 0", "t -> 0 > t", "0"),
    ("2 <= 1", "compare <=", "Sum(2, (k, 1, 2))", "k -> 1", ANY_INDEX),
    ("1 <= 0", "compare <=", "Integral(0, (t, 1, 0))", "t -> 1", ANY),
    ("defined(Sum(-1", "compare <=", "Sum(-1, (k, 0, oo))", "k -> 2**-k", ANY_INDEX),
    ("defined(Sum(1", "compare <=", "Sum(2**-k, (k, 0, oo))", "k -> 1", ANY_INDEX),
    ("k == 2", "linear", "Sum(k, (k, 1, 2))", ANY_INDEX, ["2", "k -> 1"]),
    ("defined(", "linear", "Sum(0, (k, 0, oo))", ANY_INDEX, ["1", "k -> 1"], ["-1", "k -> 1"]),
    ("5 <= 2", "split", "Sum(1, (k, 1, 2))", "5"),
    ("1 <= -2", "split", "Sum(1, (k, 1, 2))", "-3"),
    ("defined(", "split", "Sum(1, (k, 0, oo))", "3"),
    ("1 < 1", "empty", "Sum(1, (k, 1, 1))"),
    ("0 == 1", "empty", "Integral(1, (t, 1, 0))"),
    ("defined(1/k)", "exists", "Sum(1/k, (k, 0, 1))"),
    ("defined(1/t)", "exists", "Integral(1/t, (t, 0, 1))"),
    ("t != 0", "exists", "Integral(Piecewise((1/t, t > 0), (0, True)), (t, 0, 1))"),

    ("0 == 1", "single", "Sum(1, (k, 0, 1))"),
    ("defined(1/0)", "single", "Sum(1/k, (k, 0, 0))"),
    ("2 == k", "telescope ==", "Sum(2, (k, 1, 3))", "k -> k"),
    ("5 <= 1 + 1", "telescope ==", "Sum(1, (k, 5, 1))", "k -> k"),
    ("defined(", "telescope ==", "Sum(1, (k, 1, 0))", "k -> 1/k"),
    ("== 5", "shift", "Sum(k, (k, 1, 2))", "1", "5"),
    ("defined(Sum", "swap", "Sum(1/j, (j, 0, 1), (i, 0, 1))"),
    ("defined(floor", "swap", "Sum(1, (j, 1, 0), (i, 1, floor(1/x)))"),
    ("== 3", "series", "Sum(2**-k, (k, 0, oo))", "3"),

    ("Derivative(-1/t", "antiderivative", "Integral(1/t**2, (t, -1, 1))", "t -> -1/t"),
    ("Derivative(-1/t", "improper", "Integral(1/t**2, (t, -1, 1))", "t -> -1/t", "1", "-1"),
    ("'+'", "improper", "Integral(1, (t, 0, 1))", "t -> t", "-1", "1"),
    ("'-'", "improper", "Integral(1, (t, 0, 1))", "t -> t", "0", "2"),
    ("1 < 0", "improper", "Integral(1, (t, 1, 0))", "t -> 0", "0", "0"),
    ("defined(", "reverse", "Integral(1/t**2, (t, 1, -1))"),
    ("'-'", "substitution", "Integral(1, (t, 0, 1))", "t -> 2*t", "0", "1", "2"),
    ("'+'", "substitution", "Integral(1, (t, 0, 1))", "t -> t", "-1", "1", "2"),
    ("== 3", "substitution", "Integral(1, (t, 0, 1))", "t -> t", "0", "1", "3"),

    ("0 != 0", "continuous", f"Limit(sign(t), {RIGHT})"),
    ("0 > 0", "continuous", "Limit(sqrt(t), t, 0, '-')"),
    ("smooth(f)", "continuous", f"Limit(f(t), {RIGHT})"),
    ("defined(0/0)", "continuous", f"Limit(t/t, {RIGHT})"),
    ("== 2", "continuous", f"Limit(exp(t) + 1, {RIGHT})", ["t -> exp(t)", "2"]),
    ("-t > 0", "compose", f"Limit(sign(t), {RIGHT})", f"Limit(-t, {RIGHT})", ANY, "1"),
    ("t + 1", "compose", f"Limit(t, {RIGHT})", f"Limit(t + 1, {RIGHT})", ANY, "0"),
    ("== 5", "compose", f"Limit(t, {RIGHT})", f"Limit(2*t, {RIGHT})", ANY, "5"),
    ("1 <= 0", "squeeze", f"Limit(1, {RIGHT})", "t -> 0", "t -> 0", ANY, "0"),
    ("-1 >= 0", "squeeze", f"Limit(-1, {RIGHT})", "t -> 0", "t -> 0", ANY, "0"),
    ("Limit(2", "squeeze", f"Limit(1, {RIGHT})", "t -> 0", "t -> 2", ANY, "0"),
    ("Limit(0", "squeeze", f"Limit(1, {RIGHT})", "t -> 0", "t -> 2", ANY, "2"),
    ("== oo", "unbounded >", "Limit(1, t, oo)", "t -> 1"),
    ("> 0", "unbounded >", "Limit(1, t, oo)", "t -> t"),
    (" or ", "hopital", f"Limit((t + 1)/(t + 2), {RIGHT})", "t -> 1", ANY, "1"),
    ("Derivative", "hopital", f"Limit(t/t, {RIGHT})", "t -> 2", ANY, "2"),
    ("== 2", "hopital", f"Limit(t/t, {RIGHT})", "t -> 1", ANY, "2"),
    ("'-'", "sides", "Limit(sign(t), t, 0)", "1"),
    ("'+'", "sides", "Limit(sign(t), t, 0)", "-1"),
    ("t + 1 <= 0", "sides +", "Limit(sign(t) + log(t + 1), t, 0)", "1", "t -> log(t + 1)", ANY),
]
GUARDS = [
    ("the functions differ", "congruence", "exp(x)", "sin(x)"),
    ("not a polynomial", "polynomial", "t -> Abs(t)"),
    ("over the integers", "induction", "t -> floor(t) == t", "0", "1/2"),
    ("the divisor may be zero", "arithmetic", "x == 0", [], ["0"]),
    ("the signs do not give", "arithmetic", "x**2 > 0", [], [], ["x**2"]),
    ("the signs do not give", "arithmetic", "-1 >= 0", [], [], ["I**2"]),
    ("the identity does not hold", "arithmetic", "x == 0", []),
    ("not a power of one atom", "arithmetic", "x == 2", ["2*x == 2"], ("x == 1",)),
    ("z3 does not confirm", "z3", "x > 0", []),
    ("z3 does not confirm", "z3 integers", "x >= 1", [], "x > 0", ("x > 0",)),
    ("wrong sort", "lemma floor-whole", "1/2"),
    ("the boxes do not decide", "ball 64", "x > 0", ["x", "0", "1"], ("0 <= x <= 1",)),
    ("not a first derivative", "derivative", "Derivative(x**2, (x, n))"),
    ("an order moves", "derivative", "Derivative(besselj(p, 1), p)"),
    ("the range moves", "derivative", "Derivative(Sum(1, (k, 1, floor(x))), x)"),
    ("the integrand moves", "derivative", "Derivative(Integral(x*t, (t, 0, 1)), x)"),
    ("not kept", "compare <", "Sum(0, (k, 1, 0))", "k -> 1", ANY_INDEX),
    ("not kept", "compare <=", "Product(-1, (k, 1, 2))", "k -> 0", ANY_INDEX),
    ("not linear", "linear", "Product(2, (k, 1, 2))", ANY_INDEX, ["2", "k -> 1"]),
    ("the ends do not fit", "split", "Sum(1, (k, 0, 2))", "1/2"),
    ("the range is infinite", "exists", "Sum(1, (k, 0, oo))"),
    ("no such rule", "telescope <=", "Product(-1, (k, 1, 2))", "k -> 2**-k"),
    ("from a number to infinity", "series", "Sum(2**-k, (k, 0, 1))", "2"),
    ("has no value", "improper", "Integral(t, (t, -oo, oo))", "t -> t**2/2", "oo", "oo"),
    ("one side at a time", "continuous", "Limit(sqrt(t) + sqrt(-t), t, 0)", ["t -> sqrt(t)", "0"],
     ["t -> sqrt(-t)", "0"]),
    ("may have a value without", "sides +", "Limit(sign(t), t, 0)", "1", "t -> log(t)", ANY),
]
# fmt: on


def term(source):
    if isinstance(source, list):
        return make("list", *map(term, source))
    if source.startswith("@"):
        return from_prefix(source[1:], {name: symbol(name, kind) for name, kind in TYPES.items()})
    name, arrow, body = source.partition(" -> ")
    if arrow:
        return bind("lambda", symbol(name, TYPES[name]), term(body) if body else TRUE)
    return read(source, Scope(TYPES, {}))


def inferred(rule, args):
    """The conditions, the premises one by one, and the conclusion."""
    conditions, args = (args[-1], args[:-1]) if isinstance(args[-1], tuple) else ((), args)
    name, _, word = rule.partition(" ")
    premises, conclusion = RULES[name](word, *map(term, args))
    parts = [part for premise in premises for part in separately(premise)]
    return tuple(map(term, conditions)), list(dict.fromkeys(parts)), conclusion


def separately(premise):
    if premise.head != "forall":
        return (
            conjuncts(premise) if premise.head != "and" else [p for c in premise.args for p in separately(c)]
        )
    variable, implication = opened(premise)
    return [whenever(variable, implication.args[0], part) for part in conjuncts(implication.args[1])]


def is_false(conclusion, conditions):
    conditions = tuple(each for each in conditions if each.head != "implies")  # Each holds everywhere.
    if conclusion.head == "implies":
        conclusion, conditions = conclusion.args[1], (*conditions, conclusion.args[0])
    if conclusion.head == "smooth":
        t, body = opened(conclusion.args[0])
        conclusion = make("defined", bind("Derivative", t, body, symbol("x", "real"), 1))
    if conclusion.head == "defined":
        conclusion = make("==", conclusion.args[0], conclusion.args[0])
    return investigate(Goal(conclusion, conditions)).kind in ("false", "undefined")


def plain(premise):
    """Without the words in which a table wrote it."""
    return from_prefix(prefix(premise), {each.name: each for each in premise.free})


def unproved(premises, conditions):
    return [unparse(as_written(plain(each))) for each in premises if not holds(each, conditions, 3, CALCULUS)]


def label(row):
    return f"{row[1]}: {row[0]}"


@pytest.mark.parametrize("row", PREMISES, ids=label)
def test_a_premise_alone_stops_a_false_conclusion(row):
    words, rule, *args = row
    conditions, premises, conclusion = inferred(rule, args)
    [failing] = unproved(premises, conditions)
    assert words in failing
    assert is_false(conclusion, conditions)


@pytest.mark.parametrize("row", GUARDS, ids=label)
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
