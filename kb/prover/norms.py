"""What is worth knowing about the norms and operator norms in a claim."""

from collections.abc import Sequence
from itertools import combinations, islice, permutations

from kb.kernel.words import sizes, spelled
from kb.prover.citing import function_of, hint
from kb.prover.draft import ALGEBRA, Draft
from kb.prover.equations import reduced
from kb.prover.matrices import inverses, weights
from kb.prover.squares import MOST_VECTORS, halves
from kb.terms.term import ZERO, Term, joined, make
from kb.terms.types import shape_of


def hints(draft: Draft, parts: Sequence[Term]) -> None:
    vectors = [part.args[0] for part in parts if part.head == "norm"][:MOST_VECTORS]
    operators = [part.args[0] for part in parts if part.head == "opnorm"][:MOST_VECTORS]
    for vector in vectors:
        _of_norm(draft, vector)
    for one, other in ((a, b) for a, b in combinations(vectors, 2) if a.sort == b.sort):
        for signed in (other, -other):
            if reduced(draft, make("norm", one + signed)) in parts:
                hint(draft, "norm-triangle", e=one, h=signed)
    for one, other in combinations(vectors, 2):
        hint(draft, "cauchy-schwarz", e=one, h=other)
    for a in operators:
        _of_operator(draft, a)
        _beside_others(draft, a, parts)
    for a, b in permutations(operators, 2):
        hint(draft, "opnorm-product", G=a, K=b)
        if a.sort == b.sort and any(reduced(draft, make("opnorm", c)) in parts for c in (a - b, b - a)):
            hint(draft, "opnorm-triangle", G=a - b, F=b)
            hint(draft, "opnorm-scale", t=-1, G=a - b)


def _of_norm(draft: Draft, vector: Term) -> None:
    hint(draft, "norm-nonnegative", e=vector)
    (word, weight), *more = weights(draft, vector).items()
    if more:
        part = weight * spelled(word, vector.sort)
        hint(draft, "norm-triangle", e=part, h=reduced(draft, vector - part))
    elif vector.head == "Sum":
        hint(draft, "triangle-sum", phi=function_of(vector), j=vector.args[1], k=vector.args[2])
    for cut in range(1, len(word)) if not more else ():
        hint(draft, "norm-product", G=joined("*", word[:cut]), K=joined("*", word[cut:]))


def _of_operator(draft: Draft, a: Term) -> None:
    hint(draft, "opnorm-nonnegative", G=a)
    (word, weight), *more = weights(draft, a).items()
    if more:
        part = weight * spelled(word, a.sort)
        hint(draft, "opnorm-triangle", G=part, F=a - part)
    for cut in range(1, len(word)) if not more else ():
        hint(draft, "opnorm-product", G=joined("*", word[:cut]), K=joined("*", word[cut:]))
    if not more and "1" in sizes(word) and hint(draft, "opnorm-rank-one", G=a):
        hint(draft, "norm-nonnegative", e=a)
    if a in inverses(a) and hint(draft, "opnorm-inverse", A=a.args[0]):
        # What is added along the diagonal is likely to bound the least eigenvalue.
        least, diagonal = make("mineig", a.args[0]), weights(draft, a.args[0]).get((), ZERO)
        rest = make("opnorm", diagonal * make("identity", value=a.sort) - a.args[0])
        bounds = (make(">=", least, each) for each in (diagonal, diagonal - reduced(draft, rest)))
        draft.hints += islice((bound for bound in bounds if draft.can(bound, ALGEBRA)), 1)


def _beside_others(draft: Draft, a: Term, parts: Sequence[Term]) -> None:
    def is_present(head: str, *args: Term) -> bool:
        form = reduced(draft, make(head, *args))
        return form in parts or form.head == "number"

    turned = make("transpose", a)
    for name, other in (("opnorm-transpose", turned), ("opnorm-gram", turned * a)):
        if is_present("opnorm", other):
            hint(draft, name, G=a)
    if is_present("inner", a, a) or is_present("norm", a):
        hint(draft, "opnorm-frobenius", G=a)
        hint(draft, "norm-nonnegative", e=a)
    if turned.sort == a.sort and is_present("trace", a):
        hint(draft, "opnorm-trace", A=a)
    pairs = [pair for part in parts if part.head == "trace" for pair in halves(part)]
    pairs += [(part.args[0], part.args[0]) for part in parts if part.head == "norm"]
    letters = {letter for part in parts for letter in part.free if shape_of(letter.sort)}
    operands = [*sorted(letters, key=lambda each: each.name), *(each for pair in pairs for each in pair)]
    for operand in dict.fromkeys(
        each for each in operands if shape_of(each.sort)[:1] == shape_of(a.sort)[1:]
    ):
        image = reduced(draft, a * operand)
        partners = [pair[1 - at] for pair in pairs for at in (0, 1) if reduced(draft, pair[at]) == image]
        if partners or is_present("norm", image) or is_present("inner", image, image):
            hint(draft, "opnorm-bound", G=a, K=operand)
            for each in (image, operand, *partners):
                hint(draft, "norm-nonnegative", e=each)
            for partner in partners:
                hint(draft, "cauchy-schwarz", e=partner, h=image)
