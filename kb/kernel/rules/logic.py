"""Rules that hold whatever the functions mean. `and` and `or` need none: see `Context.find`."""

from kb.kernel.inference import Inference, both, defined, equal, require
from kb.terms.binding import body_at, opened, whenever
from kb.terms.domains import type_fact
from kb.terms.sorts import BINDERS, COMPLEX
from kb.terms.term import Term, is_within, make, negated, walk
from kb.terms.types import is_linear


def typed(_: str, variable: Term) -> Inference:
    """A symbol has the sign that its type gives it."""
    require(variable.head == "symbol", "only a symbol has a type")
    return Inference([], type_fact(variable, variable))


def either(_: str, relation: Term) -> Inference:
    """A relation whose sides have values is true or false."""
    return Inference([defined(relation)], make("or", relation, negated(relation)))


def cases(_: str, claim: Term, disjunction: Term) -> Inference:
    """What follows in each of some cases, one of which holds, is true."""
    require(disjunction.head == "or", "cases need a disjunction")
    return Inference([disjunction, *(whenever(None, case, claim) for case in disjunction.args)], claim)


def specialise(_: str, fact: Term, *value: Term) -> Inference:
    """What holds whenever a condition does holds for a value that meets it."""
    require(fact.head == ("forall" if value else "implies"), "this is not a general fact")
    implication = body_at(fact, *value) if value else fact
    require(implication.head == "implies", "this is not a general fact")
    return Inference([fact, *map(defined, value), implication.args[0]], implication.args[1])


def congruence(_: str, one: Term, other: Term) -> Inference:
    """A function has equal values at equal arguments."""
    require((one.head, one.value) == (other.head, other.value), "the functions differ")
    is_value = is_within(one, "complex") or is_linear(one.sort)
    require(one.head not in (*BINDERS, "if") and is_value, "this is not a function's value")
    same = both(*(equal(a, b) for a, b in zip(one.args, other.args, strict=True) if a != b))
    return Inference([defined(one), defined(other)], whenever(None, same, equal(one, other)))


def branch(which: str, choice: Term) -> Inference:
    """A choice is its first branch where its condition is true, and its second where that is false."""
    require(choice.head == "if", "this is not a choice")
    condition, first, second = choice.args
    value = first if which == "first" else second
    return Inference(
        [condition if which == "first" else negated(condition), defined(value)], equal(choice, value)
    )


def principal(_: str, call: Term) -> Inference:
    """Where a root, a logarithm or the like has a real value, that is also its principal value."""
    require(call.value is None and is_within(call, "real"), "this is not read as real")
    return Inference([defined(call)], equal(make(call.head, *call.args, value=COMPLEX), call))


def polynomial(_: str, function: Term) -> Inference:
    """A polynomial is smooth."""
    for part in walk(function):
        is_power = part.head == "**" and part.args[1].head == "number" and part.args[1].sort == "integer"
        is_plain = part.head in ("lambda", "bound", "number", "+", "-", "*", "neg")
        require(is_plain or (is_power and part.args[1].value >= 0), "this is not a polynomial")
    return Inference([], make("smooth", function))


def induction(_: str, claim: Term, least: Term, value: Term) -> Inference:
    """What holds for an integer, and passes from each integer on to the next, holds for all from there on."""
    require(claim.head == "lambda" and claim.value[0] == "integer", "induction is over the integers")
    n, hypothesis = opened(claim, least)
    step = whenever(n, both(make(">=", n, least), hypothesis), body_at(claim, n + 1))
    return Inference([body_at(claim, least), step, make(">=", value, least)], body_at(claim, value))
