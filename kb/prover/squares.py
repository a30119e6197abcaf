"""Which squares to complete, so that a quadratic form in some vectors is seen to have a sign.

A *metric* is a matrix P whose least eigenvalue is known of, for the square `inner(v, P*v)`, or None.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import combinations, islice, product

from kb.kernel.algebra import normal
from kb.kernel.words import Word, sizes, spelled
from kb.prover.citing import hint
from kb.prover.draft import FAILURES, Draft
from kb.prover.equations import is_zero, reduced
from kb.prover.matrices import inverses
from kb.prover.polynomials import atoms, coefficients, fraction, size
from kb.prover.reduction import sides_of
from kb.terms.term import ONE, ZERO, Term, having, joined, make
from kb.terms.types import is_linear, matrix, shape_of

MOST_VECTORS = 6
Metric = Term | None


def hints(draft: Draft, claim: Term, facts: Sequence[Term], parts: Sequence[Term], *, thorough: bool) -> None:
    """`parts` are those of the claim and the facts."""
    products = [part for part in parts if part.head in ("inner", "trace")]
    metrics = _metrics(draft, facts, parts)
    bases: dict[Metric, list[Term]] = {metric: [] for metric in (None, *metrics)}
    for metric, vector in (pair for atom in products for pair in _as_square(draft, atom, metrics)):
        bases[metric].append(vector)
    gaps = [each.args[0] - each.args[1] for each in (claim, *facts) if each.args[0].sort == "real"]
    gaps = [gap for gap in gaps if any(atom in products for atom in atoms(reduced(draft, gap)))]
    forms = gaps[:1] + [gaps[0] + other * sign for other in gaps[1:8] for sign in (-1, 1)]
    for metric, basis in bases.items():
        for vector in (vector for form in forms for vector in _completed(draft, form, metric, basis)):
            _square(draft, metric, vector)
    vectors = dict.fromkeys(
        [*(vector for basis in bases.values() for vector in basis), *_written(draft, claim, *facts)]
    )
    for metric, vector in product(bases, vectors):
        _square(draft, metric, vector)
    for metric in metrics:
        _of_metric(draft, metric, metrics, parts)
    if not thorough:
        return
    own = _written(draft, claim)
    pairs = list(islice(((a, b) for a, b in combinations(own, 2) if a.sort == b.sort), 15))
    for metric, sign, (one, other) in product(bases, (-1, 1), pairs):
        _square(draft, metric, one + other * sign)
    for vector in own:
        _square(draft, None, _residual(draft, vector, own))
    written = [each.args for each in having(claim, "inner") if not each.loose]
    for one, other in [*written, *(pair for atom in products for pair in halves(atom))][:8]:
        hint(draft, "cauchy-schwarz", e=one, h=other)
    for metric in metrics:
        for one, other in islice(combinations(dict.fromkeys([*bases[metric], *own]), 2), 6):
            hint(draft, "weighted-cauchy-schwarz", A=metric, H=one, J=other)


def _written(draft: Draft, *relations: Term) -> list[Term]:
    """The vectors that the relations speak of."""
    sides = [side for relation in relations for side in sides_of(relation)]
    found = [
        arg for side in sides for each in having(side, "inner", "norm") for arg in each.args if not arg.loose
    ]
    found += [
        relation.args[0] - relation.args[1] for relation in relations if is_linear(relation.args[0].sort)
    ]
    columns = {each for side in sides for each in side.free if shape_of(each.sort)[1:] == ("1",)}
    found += sorted(columns, key=lambda each: each.name)
    return list({reduced(draft, each): each for each in found}.values())[: 2 * MOST_VECTORS]


def _metrics(draft: Draft, facts: Sequence[Term], parts: Sequence[Term]) -> list[Term]:
    found = [each.args[0] for fact in facts for each in having(fact, "mineig") if not each.loose]
    found += [part.args[0] for part in parts if part.head == "mineig"]
    for fact in (fact for fact in facts if fact.head == "!=" and fact.args[0].head == "det"):
        # A Gram matrix that is invertible is definite.
        if (a := fact.args[0].args[0]).head == "*":
            found += [a] * hint(draft, "det-singular", A=a)
    for inverse in dict.fromkeys(each for part in parts if part.head == "trace" for each in inverses(part)):
        if hint(draft, "inverse-definite", A=inverse.args[0]):
            draft.hints.append(make(">", make("mineig", inverse.args[0]), 0))
            found += [inverse, inverse.args[0]]
    return list({reduced(draft, each): each for each in found}.values())


def _of_metric(draft: Draft, metric: Term, metrics: Sequence[Term], parts: Sequence[Term]) -> None:
    for other in metrics:
        if other.sort == metric.sort and reduced(draft, make("trace", other * metric)) in parts:
            hint(draft, "trace-of-product", A=other, B=metric)
            hint(draft, "opnorm-trace", A=other)
            _square(draft, metric, make("identity", value=metric.sort))
    for entry in (part for part in parts if part.head == "index" and part.args[0] == metric):
        j, k = entry.args[1:]
        hint(draft, "diagonal-entry" if j == k else "off-diagonal-entry", A=metric, j=j, k=k)


def _square(draft: Draft, metric: Metric, vector: Term) -> None:
    fits = not metric or shape_of(vector.sort)[:1] == shape_of(metric.sort)[:1]
    if (
        fits
        and not is_zero(reduced(draft, vector))
        and hint(draft, "square-nonnegative", e=vector)
        and metric
    ):
        hint(draft, "rayleigh", A=metric, H=vector)


def _residual(draft: Draft, vector: Term, others: Sequence[Term]) -> Term:
    """What is left of it beside the vectors whose lengths are known."""
    lengths = {
        v: reduced(draft, make("inner", v, v)) for v in others if v != vector and v.sort == vector.sort
    }
    along = [make("inner", vector, v) / n * v for v, n in lengths.items() if n.head == "number" and n != ZERO]
    return vector - joined("+", along) if along else vector


def _turns(trace: Term) -> Iterator[tuple[Word, str]]:
    """Each spelling of its word, with that word's sort."""
    word = trace.args[0].args if trace.args[0].head == "*" else (trace.args[0],)
    for at, rows in enumerate(sizes(word)[: 1 if sizes(word)[0] == "1" else -1]):
        yield word[at:] + word[:at], matrix(rows, rows)


def halves(atom: Term) -> Iterator[tuple[Term, ...]]:
    """Pairs whose inner product it is."""
    if atom.head == "inner":
        yield atom.args
        return
    word, sort = next(_turns(atom))
    for cut in range(len(word) > 1, len(word)):
        yield normal(make("transpose", spelled(word[:cut], sort))), spelled(word[cut:], sort)


def _as_square(draft: Draft, atom: Term, metrics: Sequence[Term]) -> Iterator[tuple[Metric, Term]]:
    """Each metric and vector whose square holds this atom."""
    if atom.head == "inner":
        yield from ((None, side) for side in atom.args[:1] if side == atom.args[1])
        return
    for word, sort in _turns(atom):
        for cut, metric in product(
            range(len(word) // 2, len(word) + (sizes(word)[0] != "1")), (None, *metrics)
        ):
            # The square of v under an inverse is that of inverse*v under the matrix itself.
            is_inverse = metric and cut and word[cut - 1].head == "**"
            for vector in (spelled(word[at:], sort) for at in (cut, cut - 1)[: 1 + bool(is_inverse)]):
                with suppress(*FAILURES):
                    if atom in atoms(reduced(draft, _product(metric, vector, vector)), deep=False):
                        yield metric, vector


def _product(metric: Metric, one: Term, other: Term) -> Term:
    return make("inner", one, metric * other if metric else other)


def _weight(draft: Draft, form: Term, product_: Term) -> Term:
    """How often the form holds an inner product, as far as its first atom tells."""
    with suppress(*FAILURES, ValueError):
        unit = reduced(draft, product_)
        atom = min((a for a in atoms(unit, deep=False) if a.head in ("inner", "trace")), key=size)
        _, slope = coefficients(form, atom)
        return reduced(draft, slope / coefficients(unit, atom)[1])
    return ZERO


def _completed(draft: Draft, form: Term, metric: Metric, basis: Sequence[Term]) -> Iterator[Term]:
    """The vectors that completing the squares of a quadratic form gives, one after another."""
    basis = list(dict.fromkeys(reduced(draft, each) for each in basis))[:MOST_VECTORS]
    for at, lead in enumerate(basis):
        with suppress(*FAILURES):
            form, rest = reduced(draft, form), [each for each in basis[at + 1 :] if each.sort == lead.sort]
            own = _weight(draft, form, _product(metric, lead, lead))
            shares = [reduced(draft, _weight(draft, form, _product(metric, lead, v)) / own / 2) for v in rest]
            vector = joined(
                "+", [lead, *(share * v for share, v in zip(shares, rest, strict=True) if share != ZERO)]
            )
            form = form - own * _product(metric, vector, vector)
            if vector != lead and size(vector) < 80:
                # Cleared of divisors, it surely has a value.
                yield reduced(
                    draft, joined("*", [*dict.fromkeys([ONE, *(fraction(s)[1] for s in shares)]), vector])
                )
