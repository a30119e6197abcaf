"""Induction on the symbol that a check names."""

from collections.abc import Sequence
from contextlib import suppress

from kb.kernel.inference import both
from kb.prover.draft import CALCULUS, FAILURES, Draft, Stuck
from kb.prover.instances import specialised
from kb.prover.polynomials import root_of_linear
from kb.prover.rewriting import sides
from kb.terms.binding import bind, body_at, substituted, whenever
from kb.terms.term import Term, conjuncts, make, number


def least_value(draft: Draft, n: Term) -> Term:
    """The largest number that an integer is known to reach."""
    cuts = {0, 1}
    for gap in sides(*(fact for fact in draft.facts if n in fact.free)):
        with suppress(*FAILURES):
            if (root := root_of_linear(gap, n)).head == "number":
                cuts |= {int(root.value), int(root.value) + 1}
    for cut in sorted(cuts, reverse=True):
        if draft.can(make(">=", n, cut)):
            return number(cut)
    raise Stuck


def by_induction(
    draft: Draft, claim: Term, n: Term, conditions: Sequence[Term], steps: Sequence[Term]
) -> Term:
    """Of "the conditions on n imply the claim". The steps hold for n alone, so each case proves them anew."""
    least, moving = least_value(draft, n), both(*(each for each in conditions if n in each.free))
    function = bind("lambda", n, whenever(None, moving, claim))

    def case(outer: Draft, value: Term, before: Term | None = None) -> Term:
        assumed, shown = body_at(function, value).args
        inner = outer.inner(None, assumed)
        if before:
            inner.facts += conjuncts(specialised(inner, body_at(function, before)))
        for step, at in (
            (step, at) for step in steps if n in step.free for at in filter(None, (before, value))
        ):
            if inner.can(moved := substituted(step, {n: at}), CALCULUS - 1):
                inner.facts += conjuncts(moved)
        return outer.close(inner, None, assumed, inner.prove(shown, CALCULUS - 1))

    case(draft, least)
    k = draft.variable("integer", function)
    assumed = both(make(">=", k, least), body_at(function, k))
    step = draft.inner(k, assumed)
    draft.close(step, k, assumed, case(step, k + 1, k))
    return specialised(draft, draft.apply("induction", function, least, n))
