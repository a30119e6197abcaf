"""What is worth knowing about inner products and norms: which squares to complete, and which bounds apply."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import combinations, islice, product

from kb.kernel.inference import defined
from kb.kernel.words import Word, sizes, spelled
from kb.prover.citing import hint
from kb.prover.draft import ALGEBRA, FAILURES, Draft
from kb.prover.equations import is_zero, reduced
from kb.prover.matrices import inverses, weights
from kb.prover.polynomials import atoms, coefficients, fraction, is_atom, size
from kb.prover.reduction import known, present, sides_of
from kb.terms.term import ONE, ZERO, Term, having, joined, make
from kb.terms.types import is_linear, matrix, shape_of

MOST_VECTORS = 6


def hints(draft: Draft, claim: Term, *, thorough: bool) -> None:
    facts = [fact for fact in known(draft) if not fact.free.isdisjoint(claim.free)]
    parts = list(dict.fromkeys([*present(draft, [claim]), *present(draft, facts)]))
    products = [part for part in parts if part.head in ("inner", "trace")]
    metrics = _metrics(draft, facts, parts)
    bases: dict[Term | None, list[Term]] = {None: []}
    for atom in products:
        for metric, vector in _as_square(draft, atom, metrics):
            bases.setdefault(metric, []).append(vector)
    gaps = [
        each.args[0] - each.args[1]
        for each in (claim, *facts)
        if each.args[1:] and each.args[0].sort == "real"
    ]
    gaps = [gap for gap in gaps if any(atom in products for atom in atoms(reduced(draft, gap)))]
    forms = gaps[:1] + [gaps[0] + other * sign for other in gaps[1:8] for sign in (-1, 1)]
    for metric, basis in bases.items():
        for vector in (*(v for form in forms for v in _completed(draft, form, metric, basis)), *basis):
            _square(draft, metric, vector)
    for metric, vector in product(metrics, [vector for basis in bases.values() for vector in basis]):
        _square(draft, metric, vector)
    written = _written(draft, [claim, *facts])
    for vector in written:
        _square(draft, None, vector)
    _norms(draft, [part for part in parts if part.head == "norm"])
    for part in parts:
        if part.head == "opnorm":
            _operator_norm(draft, part.args[0], parts)
        elif part.head == "index" and part.args[1] == part.args[2] and metrics:
            hint(draft, "diagonal-entry", A=part.args[0], k=part.args[1])
    for metric in metrics:
        _against_metric(draft, metric, products, bases.get(metric, []))
    if thorough:
        own = _written(draft, [claim])
        for one, other in islice(((a, b) for a, b in combinations(own, 2) if a.sort == b.sort), 15):
            for metric in bases:
                _square(draft, metric, one - other)
        pairs = [each.args for each in having(claim, "inner") if not each.loose]
        for one, other in [*pairs, *(pair for atom in products for pair in _halves(atom))][:8]:
            hint(draft, "cauchy-schwarz", e=one, h=other)
        for metric in (None, *metrics):
            for one, other in combinations(own, 2):
                with suppress(*FAILURES):
                    _square(draft, metric, one + other)


def _written(draft: Draft, relations: Sequence[Term]) -> list[Term]:
    """The vectors whose lengths or products the relations speak of."""
    sides = [side for relation in relations for side in sides_of(relation)]
    found = [a for side in sides for each in having(side, "inner", "norm") for a in each.args if not a.loose]
    found += [
        relation.args[0] - relation.args[1] for relation in relations if is_linear(relation.args[0].sort)
    ]
    found += [each for side in sides for each in side.free if "1" in shape_of(each.sort)]
    return list({reduced(draft, each): each for each in found}.values())[: 2 * MOST_VECTORS]


def _metrics(draft: Draft, facts: Sequence[Term], parts: Sequence[Term]) -> list[Term]:
    """The matrices whose least eigenvalue something is known of."""
    found = [each.args[0] for fact in facts for each in having(fact, "mineig") if not each.loose]
    found += [part.args[0] for part in parts if part.head == "mineig"]
    for inverse in dict.fromkeys(each for part in parts if part.head == "trace" for each in inverses(part)):
        if hint(draft, "inverse-definite", A=inverse.args[0]):
            draft.hints.append(make(">", make("mineig", inverse.args[0]), 0))
            found += [inverse, inverse.args[0]]
    return list({reduced(draft, each): each for each in found}.values())


def _square(draft: Draft, metric: Term | None, vector: Term) -> None:
    with suppress(*FAILURES):
        if not is_zero(reduced(draft, vector)) and hint(draft, "square-nonnegative", e=vector) and metric:
            hint(draft, "rayleigh", A=metric, H=vector)


def _turns(atom: Term) -> list[Word]:
    word = atom.args[0].args if atom.args[0].head == "*" else (atom.args[0],)
    return [word] if sizes(word)[0] == "1" else [word[at:] + word[:at] for at in range(len(word))]


def _halves(atom: Term) -> Iterator[tuple[Term, ...]]:
    """Pairs whose inner product it is."""
    if atom.head == "inner":
        yield atom.args
        return
    word = _turns(atom)[0]
    square = matrix(sizes(word)[0], sizes(word)[0])
    for cut in range(len(word) > 1, len(word)):
        yield make("transpose", spelled(word[:cut], square)), spelled(word[cut:], square)


def _as_square(draft: Draft, atom: Term, metrics: Sequence[Term]) -> Iterator[tuple[Term | None, Term]]:
    """Each metric and vector whose square holds this atom."""
    if atom.head == "inner":
        yield from ((None, side) for side in atom.args[:1] if side == atom.args[1])
        return
    for word in _turns(atom):
        square = matrix(sizes(word)[0], sizes(word)[0])
        for cut in range(len(word) // 2, len(word) + (sizes(word)[0] != "1")):
            vector = spelled(word[cut:], square)
            for metric in (None, *metrics):
                # The vector of an inverse is also one of the matrix itself.
                ways = [
                    vector,
                    *([word[cut - 1] * vector] if metric and cut and word[cut - 1].head == "**" else []),
                ]
                for each in ways:
                    with suppress(*FAILURES):
                        if atom in atoms(reduced(draft, _product(metric, each, each)), deep=False):
                            yield metric, each


def _product(metric: Term | None, one: Term, other: Term) -> Term:
    return make("inner", one, metric * other if metric else other)


def _completed(draft: Draft, form: Term, metric: Term | None, basis: list[Term]) -> Iterator[Term]:
    """The vectors that completing the squares of a quadratic form gives, one after another."""
    basis = list(dict.fromkeys(reduced(draft, each) for each in basis))[:MOST_VECTORS]

    def weight(one: Term, other: Term) -> Term:
        with suppress(*FAILURES):
            unit = reduced(draft, _product(metric, one, other))
            atom = next(each for each in (*atoms(unit, deep=False), unit) if is_atom(each) or each is unit)
            if is_atom(atom) and len(parts := coefficients(form, atom)) == 2:
                return reduced(draft, parts[1] / coefficients(unit, atom)[1])
        return ZERO

    for at, lead in enumerate(basis):
        with suppress(*FAILURES):
            form = reduced(draft, form)
            if (own := weight(lead, lead)) != ZERO:
                shares = [
                    (reduced(draft, weight(lead, v) / own / 2), v)
                    for v in basis[at + 1 :]
                    if v.sort == lead.sort
                ]
                vector = joined("+", [lead, *(share * v for share, v in shares if share != ZERO)])
                form = form - own * _product(metric, vector, vector)
                scale = joined("*", list({fraction(share)[1] for share, _ in shares} - {ONE}))
                if vector != lead and size(vector) < 80:
                    yield reduced(draft, scale * vector)


def _norms(draft: Draft, norms: Sequence[Term]) -> None:
    vectors = [each.args[0] for each in norms][:MOST_VECTORS]
    for vector in vectors:
        hint(draft, "norm-nonnegative", e=vector)
        (word, weight), *more = weights(draft, vector).items()
        if more:
            part = weight * spelled(word, vector.sort)
            hint(draft, "triangle", e=part, h=reduced(draft, vector - part))
        elif vector.head == "Sum":
            summand = make("lambda", vector.args[0], value=vector.value, variable=vector.variable)
            hint(draft, "triangle-sum", phi=summand, j=vector.args[1], k=vector.args[2])
    for one, other in combinations(vectors, 2):
        for sign in (1, -1) if one.sort == other.sort else ():
            if reduced(draft, make("norm", one + other * sign)) in norms:
                hint(draft, "triangle", e=one, h=other * sign)
    for one, other in combinations(vectors, 2):
        hint(draft, "cauchy-schwarz", e=one, h=other)


def _operator_norm(draft: Draft, a: Term, parts: Sequence[Term]) -> None:
    hint(draft, "opnorm-nonnegative", G=a)
    (word, weight), *more = weights(draft, a).items()
    if more:
        hint(draft, "opnorm-triangle", G=weight * spelled(word, a.sort), F=a - weight * spelled(word, a.sort))
    for cut in range(1, len(word)) if not more else ():
        hint(draft, "opnorm-product", G=joined("*", word[:cut]), K=joined("*", word[cut:]))
    for name, other in (
        ("opnorm-transpose", make("transpose", a)),
        ("opnorm-gram", make("transpose", a) * a),
    ):
        if reduced(draft, make("opnorm", other)) in parts:
            hint(draft, name, G=a)
    letters = {
        letter for part in parts for letter in part.free if shape_of(letter.sort)[:1] == shape_of(a.sort)[1:]
    }
    operands = [
        *sorted(letters, key=lambda each: each.name),
        *(part.args[0] for part in parts if part.head == "norm"),
    ]
    for operand in operands:
        with suppress(*FAILURES):
            image = a * operand
            if any(
                each in parts
                for each in atoms(reduced(draft, make("norm", image) * (ONE + make("norm", image))))
            ):
                if hint(draft, "opnorm-bound", G=a, K=operand):
                    hint(draft, "norm-nonnegative", e=image)
                    hint(draft, "norm-nonnegative", e=operand)
            if reduced(draft, make("inner", operand, image)) in parts:
                hint(draft, "opnorm-bound", G=a, K=operand)
                hint(draft, "cauchy-schwarz", e=operand, h=image)
                hint(draft, "norm-nonnegative", e=operand)
    if reduced(draft, make("inner", a, a)) in parts or reduced(draft, make("norm", a)) in parts:
        hint(draft, "opnorm-frobenius", G=a)
        hint(draft, "norm-nonnegative", e=a)
    if len(set(shape_of(a.sort))) == 1 and reduced(draft, make("trace", a)) in parts:
        hint(draft, "opnorm-trace", A=a)
    if a in inverses(a) and hint(draft, "opnorm-inverse", A=a.args[0]):
        least = make("mineig", a.args[0])
        bounds = [weights(draft, a.args[0]).get((), ZERO)]
        draft.hints += [
            make(">=", least, bound) for bound in bounds if draft.can(make(">=", least, bound), ALGEBRA)
        ]


def _against_metric(draft: Draft, metric: Term, products: Sequence[Term], basis: Sequence[Term]) -> None:
    for one, other in combinations(dict.fromkeys(basis), 2):
        hint(draft, "weighted-cauchy-schwarz", A=metric, H=one, J=other)
    for other in (each.args[0] for fact in known(draft) for each in having(fact, "mineig") if not each.loose):
        with suppress(*FAILURES):
            if draft.can(defined(other)) and reduced(draft, make("trace", metric * other)) in products:
                hint(draft, "trace-of-product", A=other, B=metric)
                _square(draft, metric, make("identity", value=metric.sort))
