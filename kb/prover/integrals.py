"""Integrals: by an antiderivative, by the table, or in pieces."""

from contextlib import suppress

from kb.kernel.algebra import normal
from kb.kernel.inference import both, defined, equal
from kb.kernel.ranges import is_finite, ordered, span
from kb.prover import hints, limits, patterns
from kb.prover.draft import ALGEBRA, FAILURES, Draft, Stuck, first, stuck
from kb.prover.polynomials import listed, root_of_linear, split_by
from kb.prover.rewriting import simplified
from kb.prover.samples import seen_signs
from kb.terms.binding import bind, body_at, with_body
from kb.terms.sorts import SIGNS
from kb.terms.term import INFINITIES, INFINITY, ONE, TRUE, ZERO, Term, having, make, with_args


def evaluate(draft: Draft, node: Term) -> Term:
    low, high = node.args[1:]
    if low == INFINITY or high == -INFINITY or (is_finite(node) and draft.can(make(">", low, high))):
        return draft.apply("reverse", node)
    if is_finite(node) and draft.can(equal(high, low)):
        return draft.apply("empty", node)
    t = draft.variable("real", node)
    inside = draft.inner(t, span(node, t)[0])
    body = body_at(node, t)
    with suppress(*FAILURES):
        return _in_pieces(draft, inside, node, t)
    if having(body, "Abs", "Max", "Min", "if", "sign", "Heaviside", "Integral", "Sum"):
        with suppress(*FAILURES):
            if (plain := simplified(inside, body, "light")) != normal(body):
                return alike(draft, node, t, plain)
    return first(
        lambda: (
            patterns.by_lemma(draft, node) if not is_finite(node) or (low, high) == (ZERO, ONE) else stuck()
        ),
        lambda: (
            draft.briefly(lambda: termwise(draft, node, t))
            if (low, high) == (-INFINITY, INFINITY)
            else stuck()
        ),
        lambda: _by_antiderivative(draft, inside, node, t),
        lambda: termwise(draft, node, t),
    )


def alike(draft: Draft, node: Term, t: Term, body: Term) -> Term:
    """The node's value, through another body that equals its own."""
    other = with_body(node, t, body)
    draft.prove(defined(other))
    return draft.apply("alike", node, bind("lambda", t, body), bind("lambda", t, TRUE), other)


def termwise(draft: Draft, node: Term, t: Term) -> Term:
    """By linearity, for a sum or an integral."""
    body = body_at(node, t)
    pairs = split_by(body, t)
    if len(pairs) == 1 and pairs[0][0] == ONE:
        raise Stuck
    # What is supposed to exist is known only as it was written.
    kin = [each for each in draft.context.valued if each.head == node.head and each.args[1:] == node.args[1:]]
    written = {normal(other): other for other in (body_at(each, t) for each in kin)}
    terms = [listed(c, bind("lambda", t, written.get(normal(function), function))) for c, function in pairs]
    return draft.apply("linear", node, bind("lambda", t, TRUE), *terms)


def _in_pieces(draft: Draft, inside: Draft, node: Term, t: Term) -> Term:
    """Cut where the integrand changes its form."""
    body, (low, high) = body_at(node, t), node.args[1:]
    gaps = [part.args[0] for part in having(body, "Abs", "sign", "Heaviside")]
    gaps += [part.args[0] - part.args[1] for part in having(body, "Max", "Min", *SIGNS)]
    for gap in (gap for gap in gaps if t in gap.free and not gap.loose):
        with suppress(*FAILURES):
            cut = root_of_linear(gap, t)
            if not any(end not in INFINITIES and normal(end - cut) == ZERO for end in (low, high)):
                within = both(ordered("<=", low, cut), ordered("<=", cut, high))
                if draft.can(within, ALGEBRA):
                    draft.prove(
                        defined(
                            with_args(node, node.args[0], low, cut) + with_args(node, node.args[0], cut, high)
                        )
                    )
                    return draft.apply("split", node, cut)
                if seen_signs(gap, inside.samples) >= {1, -1}:
                    draft.doubt(within)
    raise Stuck


def _by_antiderivative(draft: Draft, inside: Draft, node: Term, t: Term) -> Term:
    low, high = node.args[1:]
    for primitive in hints.antiderivatives(inside, body_at(node, t), t):
        function = bind("lambda", t, primitive)
        with suppress(*FAILURES):
            if is_finite(node):
                return draft.apply("antiderivative", node, function)
        with suppress(*FAILURES):
            if is_finite(node) and not draft.can(make("<", low, high), ALGEBRA):
                draft.doubt(
                    make("<", low, high) if not draft.can(make(">=", low, high)) else equal(low, high)
                )
                continue
            ends = [
                bind("Limit", t, primitive, end, side="+-" if end in INFINITIES else side)
                for end, side in ((low, "+"), (high, "-"))
            ]
            return draft.apply(
                "improper", node, function, *(limits.evaluate(draft, end).args[1] for end in ends)
            )
    raise Stuck
