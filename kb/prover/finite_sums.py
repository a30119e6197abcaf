"""The value of a finite sum of arbitrary terms, for which no formula is to be expected."""

from collections.abc import Sequence
from functools import partial

from kb.kernel.algebra import normal
from kb.kernel.inference import defined, equal
from kb.kernel.ranges import is_finite
from kb.kernel.rules.termwise import spread
from kb.kernel.spreading import monomials_of
from kb.prover import sums
from kb.prover.draft import Draft, Stuck, first
from kb.prover.polynomials import listed, size
from kb.prover.reduction import has_powers_of_roots, under
from kb.terms.binding import bind, body_at, substituted, with_body
from kb.terms.term import ONE, Term, having, joined
from kb.terms.types import is_linear

_ARBITRARY = ("apply", "index", "Expectation", "inner", "trace", "KroneckerDelta")


def is_arbitrary(node: Term) -> bool:
    is_sum = node.head == "Sum" and is_finite(node)
    return is_sum and (
        is_linear(node.sort) or not node.args[0].loose or bool(having(node.args[0], *_ARBITRARY))
    )


def evaluate(draft: Draft, node: Term) -> Term:
    ways = [under] if _may_be_rewritten(node, draft.facts) else []
    is_short = normal(node.args[2] - node.args[1]).head == "number"
    ways = [*[sums.by_range] * is_short, *ways, _telescoped, _spread, _unshifted]
    last = sums.evaluate if having(node, "KroneckerDelta") and not is_linear(node.sort) else sums.by_range
    return first(*(partial(way, draft, node) for way in (*ways, last)))


def _may_be_rewritten(node: Term, facts: Sequence[Term]) -> bool:
    equations = [each for fact in facts if fact.head == "forall" for each in having(fact, "==")]
    # Only a function is rewritten that an equation defines, or that it ties to others.
    sides = [each.args[0] if each.args[0].head == "apply" else each for each in equations]
    functions = {call.args[0] for side in sides for call in having(side, "apply")}
    products = (entry for entry in having(node, "index") if entry.args[0].head != "symbol")
    is_spoken_of = not functions.isdisjoint(node.free)
    return (
        is_spoken_of or has_powers_of_roots(node) or any(products) or bool(having(node, "Expectation", "if"))
    )


def _telescoped(draft: Draft, node: Term) -> Term:
    k = draft.variable("integer", node)
    parts = [normal(joined("*", factors)) for factors in monomials_of(body_at(node, k))]
    later = [part for part in parts if normal(-substituted(part, {k: k - 1})) in parts]
    if not later or 2 * len(later) != len(parts):
        raise Stuck
    return draft.apply("telescope ==", node, bind("lambda", k, joined("+", later)))


def _unshifted(draft: Draft, node: Term) -> Term:
    """The sum of f(k + 1) by that of f(k), so that the two can cancel."""
    k = draft.variable("integer", node)
    body, earlier = body_at(node, k), normal(body_at(node, k - 1))
    if size(earlier) >= size(normal(body)):
        raise Stuck
    gaps = with_body(node, k, body - earlier)
    ends, parts = draft.apply("telescope ==", gaps, bind("lambda", k, body)), _spread(draft, gaps)
    claim = equal(node, normal(node - parts.args[1] + ends.args[1]))
    return draft.apply("arithmetic", claim, listed(), listed(), listed(ends), listed(-ONE, parts))


def _spread(draft: Draft, node: Term) -> Term:
    if spread("", node).conclusion.args[1] == node:
        raise Stuck
    if not draft.knows(defined(node)):
        draft.apply("exists", node)
    return draft.apply("spread", node)
