"""What is worth knowing about a determinant: its sign, and its ties to others."""

from collections.abc import Sequence
from contextlib import suppress
from itertools import product

from kb.kernel.inference import defined, equal
from kb.kernel.words import spelled
from kb.prover.citing import hint, note, use
from kb.prover.draft import ALGEBRA, FAILURES, Draft, Stuck, stuck
from kb.prover.equations import reduced, rewriter
from kb.prover.matrices import by_equations, by_product, inverses, rules, weights
from kb.prover.polynomials import listed, size
from kb.prover.reduction import reduce
from kb.terms.term import ONE, Term, having, joined, make


def invertible(draft: Draft, claim: Term) -> Term:
    """`det(A) != 0`: as another spelling is known to be, as A is positive definite, or by an inverse."""
    (a,) = claim.args[0].args
    turned = make("transpose", a)
    known = [
        each.args[0].args[0]
        for each in draft.context.facts
        if each.head == "!=" and each.args[0].head == "det"
    ]
    known += [each.args[0] for each in draft.context.valued if each.head == "**" and each in inverses(each)]
    for other, spelling in product(known, (a, turned)):
        if other.sort == a.sort and reduced(draft, other) == reduced(draft, spelling):
            if not draft.knows(fact := make("!=", make("det", other), 0)):
                use(draft, "inverse", A=other)
                use(draft, "one-sided-inverse", A=other, B=other**-1)
            witness = [listed(fact)]
            if spelling is turned:
                same = use(draft, "det-transpose", A=a)
                fact = draft.apply("z3", claim, rewriter(draft).cited(*same.args, fact.args[0]), same, fact)
            return draft.apply(
                "arithmetic", claim, rewriter(draft).cited(fact.args[0], claim.args[0]), listed(), *witness
            )
    (word, weight), *more = weights(draft, a).items() or stuck().args
    if not more and len(word) > 1:
        with suppress(*FAILURES):
            fact = by_product(draft, word)
            factors = [draft.prove(make("!=", each, 0)) for each in fact.args[1].args]
            draft.hints += [fact, *factors]
            raise Stuck
    may_be_definite = reduced(draft, turned - a).head == "zero" or draft.knows(
        make(">", make("mineig", a), 0)
    )
    if may_be_definite and draft.can(make(">", make("mineig", a), 0), ALGEBRA):
        return use(draft, "det-positive", A=a)
    identity = make("identity", value=a.sort)
    sides = [
        side
        for each in having(draft.about, "==")
        for side in each.args
        if side.sort == a.sort and not side.loose
    ]
    for other in (*sides, turned):
        with suppress(*FAILURES):
            if all(each.args[0] != a for each in inverses(other)):
                draft.prove(defined(other))
                reduce(draft, equal(a * other, identity))
                by_equations(draft, equal(a * other, identity), ALGEBRA)
                return use(draft, "one-sided-inverse", A=a, B=other)
    raise Stuck


def hints(draft: Draft, atom: Term, company: Sequence[Term], *, is_ordered: bool) -> None:
    (a,) = atom.args
    parts = weights(draft, a)
    hint(draft, "det-transpose", A=a)
    for word, _ in rules(draft):
        note(draft, lambda: by_product(draft, word))  # noqa: B023
    for word, weight in parts.items() if len(parts) > 1 else ():
        rest = reduced(draft, a - weight * spelled(word, a.sort))
        for cut in range(1, len(word)):
            if size(rest) < 12:
                hint(
                    draft, "sylvester", A=rest, H=weight * joined("*", word[:cut]), G=joined("*", word[cut:])
                )
    others = [each.args[0] for each in company if each.head == "det" and each.args[0].sort == a.sort]
    letters = {letter for word in parts for letter in word if letter.sort == a.sort}
    for factor in (
        (*others, *(x.args[0] if x.head == "**" else x**-ONE for x in letters)) if len(parts) > 1 else ()
    ):
        for pair in ((factor, a), (a, factor)):
            with suppress(*FAILURES):
                if draft.can(defined(factor)):
                    reduce(draft, whole := make("*", *pair))
                    if reduced(draft, whole) in others or size(reduced(draft, whole)) < size(a):
                        hint(draft, "det-product", A=pair[0], B=pair[1])
    if is_ordered and not hint(draft, "det-positive", A=a):
        hint(draft, "det-nonnegative", A=a)
    if is_ordered and any(each.head == "trace" for each in company):
        hint(draft, "log-det", A=a)
        hint(draft, "det-mean", A=a)
