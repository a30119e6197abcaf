"""Sums and products: term by term, by telescoping, by the table, or as limits."""

from contextlib import suppress

from kb.kernel.algebra import normal
from kb.kernel.inference import both, defined, equal
from kb.kernel.ranges import check_ends, is_finite, span
from kb.kernel.rules.sums import shift, swap
from kb.kernel.rules.termwise import successor
from kb.prover import hints, limits, patterns
from kb.prover.draft import FAILURES, Draft, Stuck, first
from kb.prover.integrals import alike, termwise
from kb.prover.polynomials import listed, root_of_linear
from kb.prover.rewriting import simplified
from kb.terms.binding import bind, body_at
from kb.terms.prefix import order
from kb.terms.sorts import SIGNS
from kb.terms.term import INFINITIES, INFINITY, ZERO, Term, having, make, number, with_args

MAX_WRITTEN_OUT = 12
MAX_MOVES = 2
"""How often a range may be moved in search of a lemma."""


def by_range(draft: Draft, node: Term) -> Term:
    """Of a finite range that is empty or short, whatever the terms are."""
    low, high = check_ends(node, "Sum", "Product")
    length = normal(high - low + 1)
    if draft.can(make("<", high, low)):
        return draft.apply("empty", node)
    if draft.can(equal(low, high)):
        return draft.apply("single", node)
    if length.head == "number" and length.value <= MAX_WRITTEN_OUT:
        return _cut(draft, node, normal(low + length.value // 2 - 1))
    raise Stuck


def evaluate(draft: Draft, node: Term, moves: int = MAX_MOVES) -> Term:
    low, high = check_ends(node, "Sum", "Product")
    k = draft.variable("integer", node)
    if is_finite(node):
        with suppress(*FAILURES):
            return by_range(draft, node)
    elif low in INFINITIES:
        if high in INFINITIES:
            return _cut(draft, node, number(-1))
        return _shifted(draft, node, "shift -", high, moves)
    inside = draft.inner(k, span(node, k)[0])
    if having(node.args[0], "Sum", "Product", "Integral", "Abs", "Max", "Min", "if", "KroneckerDelta"):
        with suppress(*FAILURES):
            return _around_switch(draft, node, k)
        with suppress(*FAILURES):
            if (plain := simplified(inside, body_at(node, k), "light")) != normal(body_at(node, k)):
                return alike(draft, node, k, plain)
    attempts = [lambda: patterns.by_lemma(draft, node)] if node.head == "Sum" else []
    if is_finite(node):
        attempts.append(lambda: _telescoped(draft, inside, node, k))
    if node.head == "Sum":
        attempts.append(lambda: termwise(draft, node, k))
        attempts += [lambda: _moved(draft, node, moves - 1)] * (
            moves > 0 and (not is_finite(node) or bool(having(node, "binomial")))
        )
    if not is_finite(node) and moves == MAX_MOVES:
        attempts.append(lambda: _as_limit(draft, node))
    if is_finite(node) and node.head == "Sum":
        attempts.append(lambda: _swapped(draft, node))
    return first(*attempts)


def _part(node: Term, low: Term, high: Term) -> Term:
    return with_args(node, node.args[0], low, high)


def _cut(draft: Draft, node: Term, middle: Term) -> Term:
    low, high = node.args[1:]
    draft.prove(both(defined(_part(node, low, middle)), defined(_part(node, successor(middle), high))))
    return draft.apply("split", node, middle)


def _around_switch(draft: Draft, node: Term, k: Term) -> Term:
    """Cut just before or just after the one index at which a delta or a comparison switches."""
    low, high = node.args[1:]
    for delta in having(body_at(node, k), "KroneckerDelta", *SIGNS):
        place = root_of_linear(delta.args[0] - delta.args[1], k)
        for cut, lies_inside in ((normal(place - 1), make("<", low, place)), (place, equal(low, place))):
            if draft.can(lies_inside) and (high == INFINITY or draft.can(make("<=", place, high))):
                return _cut(draft, node, cut)
    raise Stuck


def _telescoped(draft: Draft, inside: Draft, node: Term, k: Term) -> Term:
    for function in hints.partial_sums(inside, node.head, body_at(node, k), k, node.args[1]):
        with suppress(*FAILURES):
            return draft.apply("telescope ==", node, bind("lambda", k, function))
    raise Stuck


def _shifted(draft: Draft, node: Term, rule: str, offset: Term, moves: int) -> Term:
    other = shift(rule.partition(" ")[2], node, offset, ZERO).premises[-1].args[0]
    k = draft.variable("integer", node)
    tidy = bind(
        node.head,
        k,
        body_at(other, k),
        *(end if end in INFINITIES else normal(end) for end in other.args[1:]),
    )
    draft.values[tidy] = evaluate(draft, tidy, moves)
    return draft.apply(rule, node, offset, tidy)


def _moved(draft: Draft, node: Term, moves: int) -> Term:
    """From where the lemmas start: by adding first terms, by leaving one out, or by a shift."""
    low = node.args[1]
    for start in (ZERO, number(1)):
        steps = normal(low - start)
        if steps != ZERO:
            with suppress(*FAILURES):
                if steps.head == "number" and 0 < steps.value <= MAX_WRITTEN_OUT:
                    return _as_tail(draft, node, start)
            with suppress(*FAILURES):
                return _shifted(draft, node, "shift", steps, moves)
    raise Stuck


def _as_tail(draft: Draft, node: Term, start: Term) -> Term:
    low, high = node.args[1:]
    whole, head = _part(node, start, high), _part(node, start, low - 1)
    draft.prove(defined(head))
    draft.values[whole] = patterns.by_lemma(draft, whole)
    cut = draft.apply("split", whole, low - 1)
    return draft.apply("arithmetic", equal(node, whole - head), listed(), listed(), listed(number(-1), cut))


def _as_limit(draft: Draft, node: Term) -> Term:
    n = draft.variable("integer")
    partial = bind("Limit", n, _part(node, node.args[1], n), INFINITY, side="+-")
    return draft.apply("series", node, limits.evaluate(draft, partial).args[1])


def _swapped(draft: Draft, node: Term) -> Term:
    """Into one order, so that two orders meet."""
    other = swap("", node).conclusion.args[1]
    if order(normal(other)) >= order(normal(node)):
        raise Stuck
    return draft.apply("swap", node)
