"""That a matrix is invertible, and what else is worth knowing about a determinant."""

from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from itertools import product

from kb.kernel.inference import defined, equal
from kb.kernel.words import spelled
from kb.prover.citing import hint, note, use
from kb.prover.draft import ALGEBRA, FAILURES, Draft, Stuck, first
from kb.prover.equations import is_zero, reduced, rewriter
from kb.prover.matrices import by_equations, by_product, inverses, rules, weights
from kb.prover.polynomials import listed, size
from kb.prover.reduction import reduce
from kb.terms.term import Term, having, joined, make
from kb.terms.types import is_linear


def invertible(draft: Draft, claim: Term) -> Term:
    """`det(A) != 0`."""
    return first(*(partial(way, draft, claim) for way in (_as_known, _by_factors, _by_inverse, _as_definite)))


def _nonzero(a: Term) -> Term:
    return make("!=", make("det", a), 0)


def _from(draft: Draft, claim: Term, *facts: Term) -> Term:
    sides = (side for fact in (claim, *facts) for side in fact.args)
    return draft.apply("z3", claim, rewriter(draft).cited(*sides), *facts)


def _as_known(draft: Draft, claim: Term) -> Term:
    """As another spelling of it or of its transpose is."""
    (a,) = claim.args[0].args
    known = [
        fact.args[0].args[0]
        for fact in draft.context.facts
        if fact.head == "!=" and fact.args[0].head == "det"
    ]
    known += [each.args[0] for each in draft.context.valued if each.head == "**" and each in inverses(each)]
    for spelling, other in product((a, make("transpose", a)), known):
        if other.sort == a.sort and reduced(draft, other) == reduced(draft, spelling):
            if not draft.knows(fact := _nonzero(other)):
                use(draft, "inverse", A=other)
                use(draft, "one-sided-inverse", A=other, B=other**-1)
            if spelling is not a:
                return _from(draft, claim, fact, use(draft, "det-transpose", A=a))
            cited = rewriter(draft).cited(fact.args[0], claim.args[0])
            return draft.apply("arithmetic", claim, cited, listed(), listed(fact))
    raise Stuck


def _by_factors(draft: Draft, claim: Term) -> Term:
    (a,) = claim.args[0].args
    if a.head != "*":
        raise Stuck
    if not is_linear(a.args[0].sort):
        fact = use(draft, "det-scale", t=a.args[0], A=joined("*", a.args[1:]))
    else:
        fact = by_product(draft, a.args)
    return _from(draft, claim, fact, *(draft.prove(make("!=", each, 0)) for each in fact.args[1].args))


def _by_inverse(draft: Draft, claim: Term) -> Term:
    """The other side of the equation to be proved may be its inverse, and so may its transpose."""
    (a,) = claim.args[0].args
    identity = make("identity", value=a.sort)
    sides = [side for each in having(draft.about, "==") for side in each.args if side.sort == a.sort]
    for other in (*sides, make("transpose", a)):
        with suppress(*FAILURES):
            if not other.loose and all(each.args[0] != a for each in inverses(other)):
                draft.prove(defined(other))
                reduce(draft, equal(a * other, identity))
                by_equations(draft, equal(a * other, identity), ALGEBRA)
                return use(draft, "one-sided-inverse", A=a, B=other)
    raise Stuck


def _as_definite(draft: Draft, claim: Term) -> Term:
    (a,) = claim.args[0].args
    turned = make("transpose", a)
    has_diagonal = () in weights(draft, a) and (
        set(weights(draft, turned + a)) == {()} or any(having(fact, "opnorm") for fact in draft.facts)
    )
    if not (
        has_diagonal or is_zero(reduced(draft, turned - a)) or draft.knows(make(">", make("mineig", a), 0))
    ):
        raise Stuck
    return use(draft, "det-positive", A=a)


def hints(draft: Draft, claim: Term, parts: Sequence[Term]) -> None:
    matrices = [part.args[0] for part in parts if part.head == "det"]
    for word, _ in rules(draft):
        note(draft, partial(by_product, draft, word))
    for a in matrices:
        hint(draft, "det-transpose", A=a)
        if len(weights(draft, a)) > 1:
            _as_product(draft, a, matrices)
            _by_sylvester(draft, a)
        if claim.head not in ("==", "!="):
            _bounds(draft, a, parts)


def _as_product(draft: Draft, a: Term, others: Sequence[Term]) -> None:
    """Multiplied by a matrix, or taken between one and its inverse, it may become one of the others."""
    letters = dict.fromkeys(letter for word in weights(draft, a) for letter in word if letter.sort == a.sort)
    inverted = [each.args[0] if each.head == "**" else each**-1 for each in letters]
    usable = [each for each in inverted if each.head != "**" or draft.knows(_nonzero(each.args[0]))]
    for factor in dict.fromkeys(each for each in (*others, *usable) if each.sort == a.sort):
        for pair in ((factor, a), (a, factor)):
            with suppress(*FAILURES):
                reduce(draft, whole := make("*", *pair))
                if reduced(draft, whole) in others or size(reduced(draft, whole)) < size(a):
                    hint(draft, "det-product", A=pair[0], B=pair[1])
                elif factor in usable and any(
                    reduced(draft, o * factor - whole).head == "zero" for o in others
                ):
                    hint(draft, "det-product", A=pair[0], B=pair[1])
                    for other in others:
                        hint(draft, "det-product", A=other, B=factor)


def _by_sylvester(draft: Draft, a: Term) -> None:
    for word, weight in weights(draft, a).items():
        rest = reduced(draft, a - weight * spelled(word, a.sort))
        is_plain = set(weights(draft, rest)) == {()} or draft.knows(_nonzero(rest)) or rest.head == "symbol"
        for cut in range(1, len(word)) if is_plain else ():
            hint(draft, "sylvester", A=rest, H=weight * joined("*", word[:cut]), G=joined("*", word[cut:]))


def _bounds(draft: Draft, a: Term, parts: Sequence[Term]) -> None:
    if not (hint(draft, "det-positive", A=a) or hint(draft, "det-nonnegative", A=a)):
        return
    if any(part.head == "trace" for part in parts):
        hint(draft, "log-det", A=a)
        hint(draft, "det-mean", A=a)
    if any(part.head == "Product" for part in parts):
        hint(draft, "hadamard", A=a)
    for other in (part.args[0] for part in parts if part.head == "det" and part.args[0].sort == a.sort):
        if size(other) < size(a):
            hint(draft, "det-superadditive", A=other, B=a - other)
