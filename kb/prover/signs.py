"""The sign of a term from those of its factors and monomials, with a witness for `arithmetic`."""

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from functools import partial
from itertools import combinations

from kb.kernel.algebra import normal
from kb.kernel.inference import defined
from kb.prover.draft import FAILURES, QUICK, Draft, Stuck, first
from kb.prover.matching import about, left_matches
from kb.prover.polynomials import Monomial, factored, fraction, listed, monomials
from kb.prover.samples import seen_signs
from kb.terms.sorts import SIGNS
from kb.terms.term import ZERO, Term, is_within, make, number
from kb.terms.types import type_of

_HEADS = {frozenset(signs): head for head, signs in SIGNS.items()}
_NONE = listed()


def sign_of(draft: Draft, term: Term, effort: int = QUICK, *, strict: bool = False) -> Term:
    """The strongest fact such as `term > 0` that the samples suggest and that can be proved."""
    seen = seen_signs(term, draft.samples) - {0} if is_within(term, "real") else {1, -1}
    heads = [h for h in (">", "<", *([] if strict else [">=", "<="]), "!=") if seen <= SIGNS[h]]
    for head in heads:
        if (head == "!=" or is_within(term, "real")) and draft.can(make(head, term, 0), effort):
            return make(head, term, 0)
    raise Stuck


def atom_sign(draft: Draft, atom: Term) -> Term | None:
    """From its type, its value or a lemma."""
    if atom not in draft.signs and ("sign", atom) not in draft.failed:
        draft.failed["sign", atom] = QUICK
        with suppress(*FAILURES):
            draft.signs[atom] = _atom_sign(draft, atom)
    return draft.signs.get(atom)


def _atom_sign(draft: Draft, atom: Term) -> Term:
    if atom.head == "symbol":
        if not type_of(atom.value[1]).sign:
            raise Stuck
        return draft.apply("typed", atom)
    if not atom.free:
        for head in (">", "<", "!="):
            with suppress(*FAILURES):
                return by_ball(draft, make(head, atom, 0))
    doubts = list(draft.doubts)
    try:
        for name in about(atom.head, "sign"):
            for values in left_matches(name, atom):
                with suppress(*FAILURES):
                    return draft.apply(f"lemma {name}", *values, effort=QUICK)
    finally:
        draft.doubts[:] = doubts
    raise Stuck


def by_ball(draft: Draft, claim: Term) -> Term:
    strict = make({"<=": "<", ">=": ">"}.get(claim.head, claim.head), *claim.args)
    return first(*(partial(draft.apply, f"ball {bits}", strict) for bits in (64, 512, 4096)))


def by_signs(
    draft: Draft, claim: Term, effort: int = QUICK, equations: Term = _NONE, gap: Term | None = None
) -> Term:
    """`gap` is left minus right, under the equations."""
    gap = gap or normal(claim.args[0] - claim.args[1])
    if gap == ZERO:
        return draft.apply("arithmetic", claim, equations)
    constant, powers = factored(gap)
    if len(powers) == 1 and powers[0][1] == 1 and equations == _NONE:
        return _of_polynomial(draft, claim, gap)
    needs_strict = 0 not in SIGNS[claim.head]
    above = [number(constant)]
    below: list[Term] = []
    for factor, power in powers:
        if claim.head == "==":
            known = make("==", factor, 0)
            known = (
                known if power > 0 and draft.can(known) else factor if power > 0 else make("!=", factor, 0)
            )
        elif power > 0 and power % 2 == 0 and not needs_strict and is_within(factor, "real"):
            above.append(factor**power)
            continue
        elif claim.head == "!=" or (power % 2 == 0 and not is_within(factor, "real")):
            known = draft.prove(make("!=", factor, 0), effort)
        else:
            known = sign_of(draft, factor, effort, strict=needs_strict or power < 0)
        if known.head == "!=" and claim.head not in ("==", "!="):
            if power % 2:
                raise Stuck
            known, power = _square_is_positive(draft, known), power // 2
        (above if power > 0 else below).extend([known] * abs(power))
    return draft.apply("arithmetic", claim, equations, listed(*below), listed(*above), effort=QUICK)


def _square_is_positive(draft: Draft, nonzero: Term) -> Term:
    square = nonzero.args[0] ** 2
    draft.apply("arithmetic", make(">=", square, 0), _NONE, _NONE, listed(square), effort=QUICK)
    draft.apply("arithmetic", make("!=", square, 0), _NONE, _NONE, listed(nonzero, nonzero), effort=QUICK)
    return make(">", square, 0)


def _of_polynomial(draft: Draft, claim: Term, gap: Term) -> Term:
    """As a multiple of one or two facts, plus monomials of the right sign."""
    own = monomials(gap)
    for each in own:
        for atom, _ in each.powers:
            atom_sign(draft, atom)
    if draft.knows(claim):
        return claim
    ways: list[int] = [way for way in (1, -1) if way in SIGNS[claim.head] and is_within(gap, "real")]
    for used, rest in _remainders(draft, gap):
        for way in ways or [0]:
            with suppress(*FAILURES):
                products = [_signed(draft, each, way) for each in monomials(rest)] if rest != ZERO else []
                return draft.apply("arithmetic", claim, _NONE, _NONE, *used, *products, effort=QUICK)
    raise Stuck


def _remainders(draft: Draft, gap: Term) -> Iterator[tuple[list[Term], Term]]:
    yield [], gap
    own = {each.powers: each.coefficient for each in monomials(gap)}
    options = []
    for fact in draft.facts[-12:]:
        with suppress(*FAILURES):
            if fact.head in SIGNS and not fact.free.isdisjoint(gap.free):
                theirs = normal(fact.args[0] - fact.args[1])
                shared = [m for m in monomials(theirs) if m.powers and m.powers in own]
                if shared and fraction(theirs)[1].head == "number":
                    factor = number(own[shared[0].powers] / shared[0].coefficient)
                    options.append((listed(factor, fact), factor * theirs, shared[0].powers))
    for product, part, _ in options:
        yield [product], normal(gap - part)
    for one, other in combinations(options[-5:], 2):
        if one[2] != other[2]:
            yield [one[0], other[0]], normal(gap - one[1] - other[1])


def _signed(draft: Draft, monomial: Monomial, way: int) -> Term:
    """Factors that show the monomial to be zero or of this sign."""
    factors, sign = [number(monomial.coefficient)], _sign(monomial.coefficient)
    for atom, power in monomial.powers:
        signs = {1, 0, -1}.intersection(*(signs for signs, _ in draft.context.signs(atom)))
        if signs in ({1}, {-1}, {0, 1}, {0, -1}) and is_within(atom, "real") and power < 9:
            factors += [make(_HEADS[frozenset(signs)], atom, 0)] * power
            sign *= sum(signs) ** power
        elif power % 2 == 0 and is_within(atom, "real"):
            factors.append(atom**power)
        else:
            raise Stuck
        draft.prove(defined(atom), QUICK)
    if sign != way:
        raise Stuck
    return listed(*factors)


def _sign(value: Fraction) -> int:
    return (value > 0) - (value < 0)
