"""Growth at infinity: by the limit of a ratio, by a bound, or through known rates."""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial

from kb.kernel.inference import defined
from kb.prover.draft import ALGEBRA, FAILURES, Draft, first
from kb.prover.equations import reduced
from kb.prover.reduction import reduce
from kb.terms.binding import bind, body_at
from kb.terms.term import ONE, Term, having, is_within, joined, make
from kb.terms.vocabulary import GROWTH


def prove(draft: Draft, claim: Term, effort: int) -> Term:
    n = draft.variable(claim.args[0].value[0], claim.args[0])
    near, rates = bind("lambda", n, make(">", n, 2)), _known_rates(draft, claim, effort)
    attempts = [] if having(claim, "apply") else [partial(draft.apply, "ratio", claim, effort=effort)]
    for constant in dict.fromkeys(_constants(draft, claim, n)):
        attempts.append(partial(draft.apply, "bounded", claim, near, constant, *rates, effort=min(effort, 2)))
    if claim.head == "BigO":
        attempts = [partial(draft.briefly, attempt) for attempt in attempts]
    return claim if draft.knows(claim) else first(*attempts)


def _known_rates(draft: Draft, claim: Term, effort: int) -> list[Term]:
    """The facts about growth, carried over to the claim's scale."""
    found, scale = [], claim.args[1]
    for fact in [fact for fact in (*draft.facts, *draft.instances) if fact.head in GROWTH]:
        with suppress(*FAILURES), draft.seeking(fact):
            if fact.args[1] != scale:
                link = make("BigO" if claim.head in ("BigO", fact.head) else "LittleO", fact.args[1], scale)
                fact = draft.apply("chain", fact, draft.prove(link, effort))
            found += [fact] * (claim.head in ("BigO", fact.head))
    return found


def _constants(draft: Draft, claim: Term, n: Term) -> Iterator[Term]:
    if having(claim, "Expectation", "Sum"):
        inner, ratio = draft.inner(n, make(">", n, 2)), body_at(claim.args[0], n) / body_at(claim.args[1], n)
        if inner.can(defined(ratio), ALGEBRA):
            reduce(inner, ratio)
            yield from (make("Abs", each) for each in [reduced(inner, ratio)] if n not in each.free)
    yield ONE
    symbols = sorted((each for each in claim.free if is_within(each, "real")), key=lambda each: each.name)
    yield joined("+", [ONE, *(make("Abs", each) for each in symbols)]) * 10
