"""Equations between matrices: the laws of inverses, determinants and entries, and their consequences."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import partial
from itertools import product

from kb.kernel.algebra import normal
from kb.kernel.inference import defined, equal
from kb.kernel.words import Word, sizes, spelled
from kb.prover.citing import congruent, note, use
from kb.prover.draft import FAILURES, QUICK, Draft, Stuck
from kb.prover.equations import by_reducing, heaviness, is_zero, orient, reduced, rewriter
from kb.prover.polynomials import listed, summands
from kb.terms.matrices import MAX_ORDER
from kb.terms.term import ONE, ZERO, Term, conjuncts, having, joined, make, number, zero
from kb.terms.types import is_linear, shape_of

MAX_OVERLAP = 9
"""The length of a word that two equations both rewrite."""

AS_SUMS, _WRITTEN_OUT = ("as sums",), ("written out",)
"""Marks in a draft: that traces become sums of entries, and that matrices of constant size become tables."""


def write_out(draft: Draft) -> None:
    """From now on. The known equations are then told to z3 entry by entry."""
    if _WRITTEN_OUT not in draft.done:
        draft.done = {each for each in draft.done if each[0] != "law"} | {_WRITTEN_OUT}
    for fact in (fact for fact in draft.facts if fact.head == "==" and _is_small(fact.args[0])):
        for i, j in product(*(range(1, int(n) + 1) for n in shape_of(fact.args[0].sort))):
            entries = [make("index", side, i, j) for side in fact.args]
            for entry in entries:
                note(draft, partial(draft.apply, "entrywise", entry))
            note(draft, partial(congruent, draft, *entries))


def _is_small(term: Term) -> bool:
    shape = shape_of(term.sort)
    return bool(shape) and all(n.isdecimal() and int(n) <= MAX_ORDER for n in shape)


def weights(draft: Draft, term: Term) -> dict[Word, Term]:
    algebra = rewriter(draft)
    return {word: algebra.term(weight) for word, weight in algebra.words.form(term).items()}


def inverses(term: Term) -> list[Term]:
    return [
        part
        for part in having(term, "**")
        if is_linear(part.sort) and part.args[1] == -ONE and not part.loose
    ]


def with_transpose(draft: Draft, fact: Term) -> bool:
    if not orient(draft, fact):
        return False
    with suppress(*FAILURES):
        turned = congruent(draft, *(make("transpose", side) for side in fact.args))
        # Spelled out, or the equation just added would make its sides the same.
        orient(draft, draft.prove(equal(*map(normal, turned.args))))
    return True


def rewrite(draft: Draft, atom: Term, company: Sequence[Term]) -> bool:
    """Adds the equations that an atom obeys."""
    inner = atom.args[0]
    if atom.head == "**":
        return atom in inverses(atom) and _inverse(draft, atom, company)
    if having(atom, "table") or (_WRITTEN_OUT in draft.done and _is_small(inner)):
        with suppress(*FAILURES):
            if rewriter(draft).normal((fact := draft.apply("entrywise", atom)).args[1]) != atom:
                return rewriter(draft).add_equation(fact)
    (word, weight), *more = weights(draft, inner).items()
    if atom.head in ("trace", "index"):
        word = inner.args if inner.head == "*" else (inner,)
    if atom.head == "det":
        return orient(draft, _determinant(draft, inner))
    if atom.head in ("norm", "opnorm") and not more and weight != ONE:
        plain = spelled(word, inner.sort)
        return rewriter(draft).add_equation(use(draft, f"{atom.head}-scale", t=weight, e=plain, G=plain))
    if atom.head == "index" and word[1:]:
        fact = use(
            draft, "product-entries", G=word[0], K=joined("*", word[1:]), j=atom.args[1], k=atom.args[2]
        )
        return rewriter(draft).add_equation(fact)
    if atom.head == "trace" and AS_SUMS in draft.done:
        turned = word if sizes(word)[0] != "1" else (*word[1:], word[0])
        return rewriter(draft).add_equation(use(draft, "trace-entries", A=joined("*", turned)))
    return False


def split_power(draft: Draft, power: Term) -> bool:
    """Takes the constant out of a symbolic exponent. What is left commutes with the base."""
    base, exponent = power.args
    constant = number(sum((c for c, part in summands(exponent) if part == ONE), Fraction(0)))
    rest = normal(exponent - constant)
    laws = [(rest, constant)] * (constant != ZERO) + [(rest, ONE), (ONE, rest)]
    return bool(sum(orient(draft, use(draft, "matrix-power-add", A=base, j=j, k=k)) for j, k in laws))


def _inverse(draft: Draft, atom: Term, company: Sequence[Term]) -> bool:
    base = atom.args[0]
    # As it was written, it is known to have a value.
    written = [each for term in company for each in inverses(term) if draft.knows(defined(each))]
    base = next((each.args[0] for each in written if reduced(draft, each) == atom), base)
    return _invert(draft, base)


def _invert(draft: Draft, a: Term) -> bool:
    return bool(sum(with_transpose(draft, fact) for fact in conjuncts(use(draft, "inverse", A=a))))


def _determinant(draft: Draft, inner: Term) -> Term:
    parts = weights(draft, inner)
    (word, weight), *more = parts.items()
    if more:
        scale = parts.get((), ONE)
        if scale == ONE:
            raise Stuck
        return use(draft, "det-scale", t=scale, A=inner / scale)
    if weight != ONE:
        return use(draft, "det-scale", t=weight, A=spelled(word, inner.sort))
    if len(word) > 1:
        return by_product(draft, word)
    if word[0].head == "**":
        return use(draft, "det-power", A=word[0].args[0], k=word[0].args[1])
    return use(draft, "det-transpose", A=word[0].args[0] if word[0].head == "transpose" else word[0])


def by_product(draft: Draft, word: Word) -> Term:
    """The determinant of a word that is a product of two square ones."""
    ends = sizes(word) if all(shape_of(each.sort) for each in word) else [""]
    if ends[0] != ends[-1] or ends[0] not in ends[1:-1]:
        raise Stuck
    cut = ends.index(ends[0], 1)
    return use(draft, "det-product", A=joined("*", word[:cut]), B=joined("*", word[cut:]))


def rules(draft: Draft) -> list[tuple[Word, Term]]:
    """Each word that is rewritten, with the fact that says so."""
    sides = ((fact.args[0], fact) for fact in draft.equations if shape_of(fact.args[0].sort))
    return [(left.args if left.head == "*" else (left,), fact) for left, fact in sides]


def complete(draft: Draft, most: int, gap: Term | None = None) -> None:
    """Where two equations rewrite one word differently, the results are equal too (Knuth and Bendix)."""
    # What is invertible can be cancelled.
    for word, fact in rules(draft):
        if len(word) == 2 and fact.args[1].head == "identity" and not inverses(fact):
            with suppress(*FAILURES):
                draft.instances += conjuncts(use(draft, "one-sided-inverse", A=word[0], B=word[1]))
    for fact in (*draft.facts, *draft.instances):
        if fact.head == "!=" and fact.args[0].head == "det" and ("invert", fact) not in draft.done:
            draft.done.add(("invert", fact))
            with suppress(*FAILURES):
                _invert(draft, fact.args[0].args[0])
    while most > 0 and not (gap and is_zero(reduced(draft, gap))):
        new = [each for each in _overlaps(rules(draft)) if each not in draft.done]
        if not new:
            return
        for overlap in sorted(new, key=lambda each: (len(each[0]), heaviness(each[0]))):
            draft.done.add(overlap)
            draft.check_time()
            with suppress(*FAILURES):
                if _resolve(draft, *overlap):
                    most -= 1
                    break


Overlap = tuple[Word, Term, Term, int]
"""A word that starts with one fact's left side, and holds another's from some place on."""


def _overlaps(known: list[tuple[Word, Term]]) -> Iterator[Overlap]:
    for left, one in known:
        for right, other in known:
            for at in range(one is other, len(left)):
                word = (*left, *right[len(left) - at :])
                if word[at : at + len(right)] == right and len(word) <= MAX_OVERLAP:
                    yield word, one, other, at


def _resolve(draft: Draft, word: Word, one: Term, other: Term, at: int) -> bool:
    lengths = [len(fact.args[0].args) if fact.args[0].head == "*" else 1 for fact in (one, other)]
    places = [((), one, word[lengths[0] :]), (word[:at], other, word[at + lengths[1] :])]
    claim = equal(*(joined("*", [*before, fact.args[1], *after]) for before, fact, after in places))
    if is_zero(reduced(draft, claim.args[0] - claim.args[1])):
        return False
    witness = (
        listed(sign, *before, fact, *after)
        for sign, (before, fact, after) in zip((-ONE, ONE), places, strict=True)
    )
    draft.apply("arithmetic", claim, listed(), listed(), *witness)
    if set(weights(draft, claim.args[0] - claim.args[1])) == {()}:
        claim = congruent(draft, *(make("trace", side) for side in claim.args))
        draft.hints.append(claim)
    return orient(draft, claim)


def by_equations(draft: Draft, claim: Term, effort: int) -> Term:
    """That two vectors or matrices are equal."""
    gap = claim.args[0] - claim.args[1]
    with suppress(*FAILURES):
        return _by_clearing(draft, claim, 2)
    if _is_small(gap):
        with suppress(*FAILURES):
            written = draft.apply("entrywise", gap)
            for entry in written.args[1].args:
                draft.prove(equal(entry, 0), effort)
            nothing = make("table", *[0] * len(written.args[1].args), value=gap.sort)
            same = congruent(draft, written.args[1], nothing)
            return draft.apply("arithmetic", claim, listed(), listed(), listed(written), listed(same))
    complete(draft, 30 if effort > 1 else 6, gap)
    return by_reducing(draft, claim)


def _by_clearing(draft: Draft, claim: Term, depth: int) -> Term:
    """Multiplies by the matrices whose inverses stand at either end."""
    gap = claim.args[0] - claim.args[1]
    if is_zero(reduced(draft, gap)) or not depth:
        return by_reducing(draft, claim)
    ends = {(word[end], end) for word in weights(draft, gap) if word for end in (0, -1)}
    ends = {(atom, end) for atom, end in ends if atom in inverses(atom)}
    for inverse, end in sorted(ends, key=lambda pair: (heaviness(pair[:1]), pair[1]), reverse=True)[:3]:
        with suppress(*FAILURES):
            way = -1 if end else 1
            cleared = equal(make("*", *(inverse.args[0], gap)[::way]), zero(gap.sort))
            _by_clearing(draft, cleared, depth - 1)
            unit = conjuncts(use(draft, "inverse", A=inverse.args[0]))[end + 1]
            witness = listed(*(inverse, cleared)[::way]), listed(-ONE, *(unit, gap)[::way])
            return draft.apply("arithmetic", claim, listed(), listed(), *witness, effort=QUICK)
    raise Stuck
