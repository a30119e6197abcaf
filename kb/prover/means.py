"""The value of an expectation: by linearity, by independence, as that of a copy, or from a law."""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from itertools import combinations, permutations

from kb.kernel.algebra import normal
from kb.kernel.inference import defined, equal
from kb.kernel.rules import RULES
from kb.kernel.spreading import monomials_of
from kb.prover import laws_of_chance
from kb.prover.citing import use
from kb.prover.draft import ALGEBRA, FAILURES, Draft, Stuck, first
from kb.prover.equations import by_reducing, reduced, rewriter
from kb.prover.instances import instantiate
from kb.prover.laws_of_chance import draws, facts_about
from kb.prover.polynomials import listed, size
from kb.prover.reduction import as_in, reduce, under
from kb.terms.binding import bind, body_at
from kb.terms.prefix import order
from kb.terms.term import ONE, TRUE, Term, having, joined, make, number, replaced
from kb.terms.types import is_linear


def evaluate(draft: Draft, node: Term) -> Term:
    instantiate(draft, node)
    outcome = draft.variable("outcome")
    body = body_at(node, outcome)
    attempts = []
    if any(
        fact.head == "forall" and fact.value[0] == "outcome" and having(fact, "==") for fact in draft.facts
    ):
        attempts.append(partial(under, draft, node))
    if having(body, "exp", "Abs", "if") and len(draws(body, outcome)) > 1:
        attempts.append(partial(laws_of_chance.by_normal_part, draft, node, outcome))
    if RULES["spread"]("", node).conclusion.args[1] != node:
        attempts.append(partial(draft.apply, "spread", node))
    else:
        ways = (
            _by_indices,
            _by_independence,
            laws_of_chance.evaluate,
            _by_copies,
            _by_splitting_exponentials,
        )
        attempts += [partial(way, draft, node, outcome) for way in ways]
    return first(*attempts)


def _by_indices(draft: Draft, node: Term, outcome: Term) -> Term:
    """Two members of a sequence may be the same one. A delta then chooses between the two values."""
    members = [each for each in draws(body_at(node, outcome), outcome) if len(each.args) == 3]
    for a, b in combinations(members, 2) if facts_about(draft, "iid", "independent") else ():
        if a.args[0] != b.args[0] or draft.can(make("!=", a.args[1], b.args[1])):
            continue
        same = equal(a.args[1], b.args[1])
        merged = bind("Expectation", outcome, replaced(body_at(node, outcome), {b: a}))
        if draft.can(same):
            return as_in(draft, node, draft.prove(equal(merged, merged)))
        split, delta = draft.apply("either", same), make("KroneckerDelta", *same.args)
        inners = [draft.inner(None, case) for case in split.args]
        values = []
        for inner, own in zip(inners, (merged, node), strict=True):
            inner.sought = inner.sought - {node}
            inner.prove(defined(own))
            reduce(inner, own)
            values.append(reduced(inner, own))
        claim = equal(node, delta * values[0] + (ONE - delta) * values[1])
        for inner, case, name in zip(inners, split.args, ("delta-equal", "delta-unequal"), strict=True):
            inner.prove(defined(claim))
            rewriter(inner).add_equation(use(inner, name, z=same.args[0], w=same.args[1]))
            reduce(inner, claim)
            draft.close(inner, None, case, by_reducing(inner, claim))
        return draft.apply("cases", claim, split)
    raise Stuck


def _by_independence(draft: Draft, node: Term, outcome: Term) -> Term:
    if not facts_about(draft, "iid", "independent", "forall"):
        raise Stuck
    body = body_at(node, outcome)
    factors = [each for each in next(monomials_of(body)) if outcome in each.free]
    splits = [("mean-inner", *body.args)] if body.head == "inner" else []
    for drawn in draws(body, outcome):
        own = [each for each in factors if drawn.args[0] in each.free]
        for group in ([each for each in own if drawn in draws(each, outcome)], own):
            if rest := [each for each in factors if each not in group]:
                pair = sorted((joined("*", group), joined("*", rest)), key=lambda each: is_linear(each.sort))
                splits.append(("mean-multiple" if is_linear(body.sort) else "mean-product", *pair))
    for name, *pair in dict.fromkeys(splits):
        with suppress(*FAILURES):
            one, other = (bind("lambda", outcome, each) for each in pair)
            draft.prove(make("independent", one, other))
            given = {"X": one, "Y": other, "V": other} if name != "mean-inner" else {"V": one, "W": other}
            return as_in(draft, node, use(draft, name, **given))
    raise Stuck


def _by_splitting_exponentials(draft: Draft, node: Term, outcome: Term) -> Term:
    body = body_at(node, outcome)
    if body.head != "exp":
        raise Stuck
    factors = [make("exp", joined("*", each)) for each in monomials_of(body.args[0])]
    fixed = [each for each in factors if outcome not in each.free]
    if not fixed and len(draws(body, outcome)) < 2:
        raise Stuck
    other = bind("Expectation", outcome, joined("*", factors))
    return as_in(draft, node, draft.prove(equal(other, other)))


def _by_copies(draft: Draft, node: Term, outcome: Term) -> Term:
    """As that of the first variables with the same joint law."""
    body = body_at(node, outcome)
    drawn = draws(body, outcome)
    options = []
    for turn in permutations(drawn) if len(drawn) <= 4 else ():
        copies: dict[Term, Term] = {}
        for each in turn:
            copies[each] = next((c for c in _copies(draft, each, outcome) if c not in copies.values()), each)
        options.append((normal(bind("Expectation", outcome, replaced(body, copies))), copies))
    target, copies = min(options, key=lambda option: order(option[0]), default=(node, {}))
    if target == node:
        raise Stuck
    function = partial(bind, "lambda", outcome)
    pairs = [listed(function(old), function(new)) for old, new in copies.items()]
    one, other = draft.apply("copies", function(body), *pairs).args
    name, x, y = ("mean-of-vector-copy", "V", "W") if is_linear(body.sort) else ("mean-of-copy", "X", "Y")
    if not draft.knows(defined(node)):
        return use(draft, name, **{x: one, y: other})
    use(draft, "vector-copy-back" if x == "V" else "copy-back", **{x: one, y: other})
    return equal(*use(draft, name, **{x: other, y: one}).args[::-1])


def _copies(draft: Draft, drawn: Term, outcome: Term) -> Iterator[Term]:
    if make("iid", drawn.args[0]) in facts_about(draft, "iid") if len(drawn.args) == 3 else False:
        yield from (make("apply", drawn.args[0], number(i), outcome, value=(0, 0)) for i in range(1, 5))
        return
    kin = {drawn}
    for fact in facts_about(draft, "same_law"):
        pair = {body_at(each, outcome) for each in fact.args}
        kin |= pair if drawn in pair else set()
    yield from sorted(kin, key=order)


def finite(draft: Draft, node: Term) -> Term:
    """That an expectation is finite: as the rest of a known one is, or by a bound."""
    with draft.seeking(("finite", node)):
        outcome = draft.variable("outcome")
        body, others = body_at(node, outcome), []
        for other in draft.context.valued:
            if other.head == "Expectation" and set(draws(body, outcome)) & set(
                draws(body_at(other, outcome), outcome)
            ):
                others.append(body_at(other, outcome))
        others.sort(key=size)
        near = [other for other in others if set(draws(other, outcome)) <= set(draws(body, outcome))]
        attempts = [partial(_as_part, draft, node, outcome, other) for other in near]
        attempts += [
            partial(_bounded, draft, node, outcome, *bound) for bound in _bounds(draft, body, outcome, others)
        ]
        attempts += [partial(_as_part, draft, node, outcome, other) for other in others if other not in near]
        return first(*attempts)


def _as_part(draft: Draft, node: Term, outcome: Term, other: Term) -> Term:
    body, function = body_at(node, outcome), partial(bind, "lambda", outcome)
    if other.sort != body.sort and is_linear(other.sort) | is_linear(body.sort):
        raise Stuck
    shares = [
        joined("*", [each for each in factors if outcome not in each.free])
        for factors in monomials_of(other)
        if normal(joined("*", [each for each in factors if outcome in each.free])) == normal(body)
    ]
    share = ONE if normal(other) == normal(body) else normal(joined("+", shares))
    draft.prove(make("!=", share, 0))
    rest = normal(other - share * body)
    draft.prove(defined(bind("Expectation", outcome, rest)))
    parts = listed(ONE / share, function(other)), listed(-ONE / share, function(rest))
    return draft.apply("linear", node, function(TRUE), *parts)


def _bounds(draft: Draft, body: Term, outcome: Term, others: list[Term]) -> Iterator[tuple[str, Term]]:
    def square(term: Term) -> Term:
        return make("inner", term, term) if is_linear(term.sort) else term**2

    if body.head in ("if", "sin", "cos") or (body.head == "exp" and having(body, "**", "inner")):
        yield "", ONE
    factors = [each for each in next(monomials_of(body), []) if outcome in each.free]
    if factors[1:] or body.head == "inner":
        half = len(factors) // 2
        pair = (
            body.args if body.head == "inner" else (joined("*", factors[:half]), joined("*", factors[half:]))
        )
        if pair[0] != pair[1]:
            yield "", square(pair[0]) + square(pair[1])
    for each in (*factors, *(body.args if body.head in ("Abs", "norm") else ())):
        if each != body and (body.head in ("Abs", "norm") or having(body, "if")):
            yield "size", each
    limits = [
        side
        for fact in facts_about(draft, "forall")
        for each in having(fact, "<=", "<", ">=", ">")
        for side in each.args
        if not side.loose and fact.value[0] == "outcome"
    ]
    if limits and not having(body, "exp", "log", "/"):
        yield "", joined("+", [ONE, *(each**2 for each in dict.fromkeys(limits))]) ** max(len(factors), 1)
    for other in others:
        if not is_linear(other.sort) and having(other, "**", "inner"):
            inner = body.args[0] if body.head in ("Abs", "norm") else body
            yield "", ONE + square(inner)
            break


def _bounded(draft: Draft, node: Term, outcome: Term, word: str, bound: Term) -> Term:
    draft.prove(defined(bind("Expectation", outcome, bound)))
    return draft.apply(f"dominated {word}".strip(), node, bind("lambda", outcome, bound), effort=ALGEBRA)
