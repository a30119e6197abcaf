"""The equations that a proof rewrites with, and how a known equation becomes one of them."""

from collections.abc import Iterable, Iterator
from contextlib import suppress

from kb.kernel.algebra import Algebra
from kb.kernel.inference import equal
from kb.kernel.words import MEASURES, Word, spelled
from kb.prover.draft import FAILURES, QUICK, Draft, Stuck
from kb.prover.polynomials import atoms, coefficients, listed
from kb.terms.prefix import order
from kb.terms.sorts import BINDERS
from kb.terms.term import ZERO, Term, make, walk
from kb.terms.types import is_linear


class Rewriter(Algebra):
    """An algebra that can take an equation back, and tell which ones it needed."""

    def __init__(self, equations: Iterable[Term] = ()) -> None:
        super().__init__(equations := list(equations))
        self.equations = equations

    def add_equation(self, equation: Term) -> bool:
        try:
            self.use(equation)
            self.normal(equation.args[0])
        except FAILURES:
            self.__dict__.pop("words", None)
            Algebra.__init__(self, self.equations)
            return False
        self.equations.append(equation)
        return True

    def fired(self, terms: Iterable[Term]) -> list[Term]:
        """The equations that normalising these terms calls on, and perhaps a few more."""
        self._forms, self._normal, self.words.forms = {}, {}, {}
        for term in terms:
            self.normal(term)
        return [
            each for each in self.equations if each.args[1] in self._forms or each.args[1] in self.words.forms
        ]

    def cited(self, *terms: Term) -> Term:
        fewer = self.fired(terms)
        with suppress(*FAILURES):
            algebra = Algebra(fewer)
            if all(algebra.normal(term) == self.normal(term) for term in terms):
                return listed(*fewer)
        return listed(*self.equations)


def rewriter(draft: Draft) -> Rewriter:
    """The draft's own, whose list of equations is the draft's."""
    if draft.algebra is None:
        draft.algebra = Rewriter(draft.equations)
        draft.equations = draft.algebra.equations
    algebra: Rewriter = draft.algebra
    return algebra


def reduced(draft: Draft, term: Term) -> Term:
    return rewriter(draft).normal(term)


def is_zero(term: Term) -> bool:
    return term == ZERO or term.head == "zero"


def by_reducing(draft: Draft, claim: Term) -> Term:
    """An equation whose sides have one normal form."""
    if draft.knows(claim):
        return claim
    if not is_zero(reduced(draft, gap := claim.args[0] - claim.args[1])):
        raise Stuck
    return draft.apply("arithmetic", claim, rewriter(draft).cited(gap))


def orient(draft: Draft, fact: Term) -> bool:
    """Solves an equation for its heaviest part. False if that says nothing new, or cannot be done."""
    algebra, gap = rewriter(draft), fact.args[0] - fact.args[1]
    with suppress(*FAILURES):
        form = algebra.normal(gap)
        if _is_definition(fact, algebra):
            return algebra.add_equation(fact)
        for lead, weight in _words(algebra, form) if is_linear(gap.sort) else _atoms(form):
            if lead.head == "norm":
                other = weight * lead * 2 - form
                product = equal(form * other, 0)
                draft.apply("arithmetic", product, algebra.cited(gap), listed(), listed(fact, other))
                return orient(draft, product)
            if draft.can(nonzero := make("!=", weight, 0), QUICK):
                solved = equal(lead, algebra.normal(lead - form / weight))
                cited = algebra.cited(gap, *solved.args)
                draft.apply(
                    "arithmetic", solved, cited, listed(nonzero if weight.free else weight), listed(fact)
                )
                return algebra.add_equation(solved)
    return False


def _is_definition(fact: Term, algebra: Algebra) -> bool:
    left, right = fact.args
    is_name = left.head == "apply" or (left.head == "symbol" and left.sort != "integer")
    own = left.args[0] if left.args else left
    return is_name and algebra.normal(left) == left and own not in algebra.normal(right).free


def heaviness(word: Word) -> tuple[object, ...]:
    """An order that products keep, in which inverses outweigh all else, so that rewriting removes them."""
    letters = [(len(order(atom)), order(atom)) for atom in word]
    inverses = [letter for letter, atom in zip(letters, word, strict=True) if atom.head == "**"]
    return sorted(inverses, reverse=True), len(word), letters


def _words(algebra: Algebra, form: Term) -> Iterator[tuple[Term, Term]]:
    weights = {word: algebra.term(weight) for word, weight in algebra.words.form(form).items()}
    for word, weight in weights.items():
        # A symbol that stands alone is defined by the equation.
        rest = [atom for other in weights if other != word for atom in other] + list(weights.values())
        if len(word) == 1 and word[0].head == "symbol" and not any(word[0] in each.free for each in rest):
            yield word[0], weight
    if lead := max(weights, key=heaviness, default=()):
        yield spelled(lead, form.sort), weights[lead]


def _atoms(form: Term) -> Iterator[tuple[Term, Term]]:
    def weight(atom: Term) -> tuple[object, ...]:
        is_plain = atom.head == "symbol" and atom.sort == "real"
        return atom.head in (*BINDERS, *MEASURES), is_plain, "'" in order(atom), len(order(atom)), order(atom)

    for atom in sorted(atoms(form, deep=False), key=weight, reverse=True):
        with suppress(*FAILURES, ValueError):
            rest, slope, *higher = coefficients(form, atom)
            if atom.head in ("symbol", "apply", *BINDERS, *MEASURES) and not higher:
                if atom not in walk(rest + slope) and all(a.head == "symbol" for a in atoms(slope)):
                    yield atom, slope
