"""That an expectation is finite: as a part of one that is, or by a bound."""

from collections.abc import Iterator, Sequence
from functools import partial

from kb.kernel.algebra import normal
from kb.kernel.inference import defined
from kb.kernel.spreading import monomials_of
from kb.prover.citing import squared
from kb.prover.distributions import draws, facts_about
from kb.prover.draft import Draft, Stuck, first
from kb.prover.polynomials import listed, size
from kb.terms.binding import bind, body_at
from kb.terms.term import ONE, TRUE, ZERO, Term, having, joined, make
from kb.terms.types import is_linear


def finite(draft: Draft, node: Term) -> Term:
    with draft.seeking(("finite", node)):
        outcome = draft.variable("outcome")
        body = body_at(node, outcome)
        own = set(draws(body, outcome))
        known = [body_at(each, outcome) for each in draft.context.valued if each.head == "Expectation"]
        known = sorted((each for each in known if own & set(draws(each, outcome))), key=size)
        # One that brings in other variables may only put the question off, so it comes last.
        near = [each for each in known if own.issuperset(draws(each, outcome))]
        return first(
            *(partial(_as_part, draft, node, outcome, each) for each in near),
            *(
                partial(_bounded, draft, node, outcome, *each)
                for each in _bounds(draft, body, outcome, known)
            ),
            *(partial(_as_part, draft, node, outcome, each) for each in known if each not in near),
        )


def moving(factors: Sequence[Term], outcome: Term) -> list[Term]:
    return [factor for factor in factors if outcome in factor.free]


def _as_part(draft: Draft, node: Term, outcome: Term, whole: Term) -> Term:
    body, function = body_at(node, outcome), partial(bind, "lambda", outcome)
    shares = [
        joined("*", [factor for factor in factors if outcome not in factor.free])
        for factors in monomials_of(whole)
        if normal(joined("*", moving(factors, outcome))) == normal(body)
    ]
    if (share := ONE if normal(whole) == normal(body) else normal(joined("+", shares))) == ZERO:
        raise Stuck
    draft.prove(make("!=", share, 0))
    rest = normal(whole - share * body)
    draft.prove(defined(bind("Expectation", outcome, rest)))
    parts = listed(ONE / share, function(whole)), listed(-ONE / share, function(rest))
    return draft.apply("linear", node, function(TRUE), *parts)


def _bounds(draft: Draft, body: Term, outcome: Term, known: Sequence[Term]) -> Iterator[tuple[str, Term]]:
    """Each with the rule by which it may bound the body."""
    factors = moving(next(monomials_of(body), []), outcome)
    if all(each.head in ("if", "sin", "cos", "exp", "KroneckerDelta") for each in factors):
        yield "dominated", ONE
    if factors[1:] or body.head == "inner":
        half = len(factors) // 2
        pair = (
            body.args if body.head == "inner" else (joined("*", factors[:half]), joined("*", factors[half:]))
        )
        if pair[0] != pair[1]:
            yield "dominated", squared(pair[0]) + squared(pair[1])
    if is_linear(body.sort) and make("norm", body) in known:
        yield "dominated", make("norm", body)
    is_length = body.head in ("Abs", "norm")
    for each in body.args if is_length else factors if having(body, "if") and factors[1:] else ():
        yield "dominated size", each
    sure = [fact for fact in facts_about(draft, "forall") if having(fact, "Expectation") == []]
    limits = [side for fact in sure for each in having(fact, "<=", "<", ">=", ">") for side in each.args]
    if (limits := [side for side in dict.fromkeys(limits) if not side.loose]) and not having(
        body, "exp", "log", "/"
    ):
        yield "dominated", joined("+", [ONE, *map(squared, limits)]) ** max(len(factors), 1)
    if any(having(each, "**", "inner") for each in known):
        yield "dominated", ONE + squared(body.args[0] if is_length else body)


def _bounded(draft: Draft, node: Term, outcome: Term, rule: str, bound: Term) -> Term:
    if size(bound) > 60 or sum(isinstance(each, tuple) for each in draft.sought) > 4:
        raise Stuck
    draft.prove(defined(bind("Expectation", outcome, bound)))
    return draft.apply(rule, node, bind("lambda", outcome, bound))
