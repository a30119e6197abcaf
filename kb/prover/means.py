"""The value of an expectation: by linearity, by independence, as that of a copy, or from a law."""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from itertools import combinations, permutations

from kb.kernel.algebra import normal
from kb.kernel.inference import defined, equal
from kb.kernel.rules.termwise import spread
from kb.kernel.spreading import monomials_of
from kb.prover import distributions
from kb.prover.citing import use
from kb.prover.distributions import draws, facts_about
from kb.prover.draft import FAILURES, Draft, Stuck, first
from kb.prover.instances import instantiate
from kb.prover.polynomials import listed
from kb.prover.reduction import as_in, has_powers_of_roots, under
from kb.terms.binding import bind, body_at
from kb.terms.prefix import order
from kb.terms.term import ONE, Term, having, joined, make, number, replaced, with_args
from kb.terms.types import is_linear


def evaluate(draft: Draft, node: Term) -> Term:
    instantiate(draft, node)
    outcome = draft.variable("outcome")
    body = body_at(node, outcome)
    is_spoken_of = any(
        f.head == "forall" and f.value[0] == "outcome" and having(f, "==") for f in draft.facts
    )
    attempts = [partial(under, draft, node)] * (is_spoken_of or has_powers_of_roots(node))
    if having(body, "exp", "Abs", "if") and len(draws(body, outcome)) > 1:
        attempts.append(partial(distributions.by_normal_part, draft, node, outcome))
    if spread("", node).conclusion.args[1] != node:
        # A sum whose range may be empty cannot be spread, but may have a value.
        attempts += [
            partial(draft.apply, "spread", node),
            *[partial(under, draft, node)] * bool(having(body, "Sum")),
        ]
    else:
        ways = (
            _by_indices,
            _by_independence,
            distributions.evaluate,
            _by_copies,
            _by_exponentials,
            _by_conjuncts,
        )
        attempts += [partial(way, draft, node, outcome) for way in ways]
    return first(*attempts)


def _may_be_independent(draft: Draft) -> bool:
    return any(having(fact, "independent", "iid") for fact in draft.facts)


def _by_indices(draft: Draft, node: Term, outcome: Term) -> Term:
    """Two members of a sequence may be the same one. A delta then chooses between the two values."""
    members = [each for each in draws(body_at(node, outcome), outcome) if len(each.args) == 3]
    for a, b in combinations(members, 2) if _may_be_independent(draft) else ():
        if a.args[0] != b.args[0] or draft.can(make("!=", a.args[1], b.args[1])):
            continue
        same = equal(a.args[1], b.args[1])
        merged = bind("Expectation", outcome, replaced(body_at(node, outcome), {b: a}))
        if draft.can(same):
            return _as(draft, node, merged)
        split, delta = draft.apply("either", same), make("KroneckerDelta", *same.args)
        draft.prove(defined(merged))
        alike, apart = (draft.inner(None, case) for case in split.args)
        alike.sought = apart.sought = draft.sought - {node}
        claim = equal(node, delta * merged + (ONE - delta) * apart.evaluate(node).args[1])
        for inner, case, name in zip(
            (alike, apart), split.args, ("delta-equal", "delta-unequal"), strict=True
        ):
            facts = [inner.evaluate(node), use(inner, name, z=same.args[0], w=same.args[1])]
            draft.close(inner, None, case, inner.apply("arithmetic", claim, listed(*facts)))
        return draft.apply("cases", claim, split)
    raise Stuck


def _by_independence(draft: Draft, node: Term, outcome: Term) -> Term:
    if not _may_be_independent(draft):
        raise Stuck
    body = body_at(node, outcome)
    factors = [each for each in next(monomials_of(body)) if outcome in each.free]
    splits = [("mean-inner", body.args[0], body.args[1])] if body.head == "inner" else []
    for drawn in draws(body, outcome):
        own = [each for each in factors if drawn.args[0] in each.free]
        for group in ([each for each in own if drawn in draws(each, outcome)], own):
            if rest := [each for each in factors if each not in group]:
                pair = sorted((joined("*", group), joined("*", rest)), key=lambda each: is_linear(each.sort))
                splits.append(("mean-multiple" if is_linear(body.sort) else "mean-product", pair[0], pair[1]))
    for factor in factors if not is_linear(body.sort) else ():
        rest = [each for each in factors if each != factor]
        if rest and set(draws(factor, outcome)).isdisjoint(draws(joined("*", rest), outcome)):
            splits.append(("mean-product", joined("*", [factor] * factors.count(factor)), joined("*", rest)))
    for name, first_part, second_part in dict.fromkeys(splits):
        with suppress(*FAILURES):
            one, other = (bind("lambda", outcome, each) for each in (first_part, second_part))
            draft.prove(make("independent", one, other))
            given = {"X": one, "Y": other, "V": other} if name != "mean-inner" else {"V": one, "W": other}
            return as_in(draft, node, use(draft, name, **given))
    raise Stuck


def _by_exponentials(draft: Draft, node: Term, outcome: Term) -> Term:
    body = body_at(node, outcome)
    if body.head != "exp":
        raise Stuck
    factors = [make("exp", joined("*", each)) for each in monomials_of(body.args[0])]
    fixed = [each for each in factors if outcome not in each.free]
    if not fixed and len(draws(body, outcome)) < 2:
        raise Stuck
    return _as(draft, node, bind("Expectation", outcome, joined("*", factors)))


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
    if any(fact.args[0] == drawn.args[0] for fact in facts_about(draft, "iid")):
        yield from (make("apply", drawn.args[0], number(i), outcome, value=(0, 0)) for i in range(1, 5))
        return
    kin = {drawn}
    for fact in facts_about(draft, "same_law"):
        pair = {body_at(each, outcome) for each in fact.args}
        kin |= pair if drawn in pair else set()
    yield from sorted(kin, key=order)


def _by_conjuncts(draft: Draft, node: Term, outcome: Term) -> Term:
    """The indicator of several events at once is the product of theirs."""
    body = body_at(node, outcome)
    if body.head != "if" or body.args[0].head != "and" or not _may_be_independent(draft):
        raise Stuck
    factors = [with_args(body, event, *body.args[1:]) for event in body.args[0].args]
    return _as(draft, node, bind("Expectation", outcome, joined("*", factors)))


def _as(draft: Draft, node: Term, other: Term) -> Term:
    return as_in(draft, node, draft.prove(equal(other, other)))
