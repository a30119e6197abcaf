"""Rewrites atoms by lemmas until those that are left are, as far as can be told, independent."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import partial
from typing import Literal

from kb.kernel.algebra import Algebra, normal
from kb.kernel.inference import defined
from kb.prover.draft import FAILURES, QUICK, Draft, first
from kb.prover.equations import Rewriter
from kb.prover.kinship import align, are_kin, relate
from kb.prover.laws import closed_form, separate, unfold
from kb.prover.polynomials import atoms, coefficients, listed
from kb.terms.prefix import order
from kb.terms.sorts import BINDERS, SIGNS
from kb.terms.term import Term, make, number, walk
from kb.terms.types import is_linear

MAX_EQUATIONS = 120
Law = Callable[[Draft, Term, "list[Term]"], Term]
"""Gives a fact that rewrites an atom, which stands among some others."""
Style = Literal["light", "full", "closed"]
"""`light` only unfolds definitions, `full` splits sums and products too, and `closed` uses closed forms."""
STAGES: dict[Style, tuple[Law, ...]] = {
    "light": (unfold,),
    "full": (lambda *given: first(partial(unfold, *given), partial(separate, *given)), align, relate),
}
STAGES["closed"] = (*STAGES["full"][:1], closed_form, *STAGES["full"][1:])


class Workspace:
    """Some terms, and the equations under which they are in their simplest form."""

    def __init__(self, draft: Draft, terms: Iterable[Term], style: Style = "full") -> None:
        self.draft, self.style = draft, style
        self.algebra = Rewriter(draft.equations)
        self.terms: list[Term] = []
        self.seen: dict[Term, None] = {}
        """Every atom that has appeared, rewritten or not."""
        self._tried: set[tuple[Term, int]] = set()
        if not draft.structured:
            self._solve_assumptions()
        self.add(terms)

    @property
    def equations(self) -> list[Term]:
        return self.algebra.equations

    def add(self, terms: Iterable[Term]) -> None:
        for term in terms:
            with suppress(*FAILURES):
                self.seen |= dict.fromkeys(atoms(normal(term)))
                self.terms.append(term)
        while len(self.equations) - len(self.draft.equations) < MAX_EQUATIONS and (
            self._use_values() or self._rewrite_one()
        ):
            pass

    def simplest(self, term: Term) -> Term:
        return self.algebra.normal(term)

    def present(self) -> list[Term]:
        found: dict[Term, None] = {}
        for term in self.terms:
            with suppress(*FAILURES):
                found |= dict.fromkeys(atoms(self.simplest(term)))
        for _, value in list(self.algebra.powers.values()):
            found |= dict.fromkeys(atoms(self.simplest(value)))
        return list(found)

    def cited(self, terms: Iterable[Term], *, with_powers: bool = False) -> Term:
        """Fewer of the equations that give these terms the same forms, and perhaps say the same of powers."""
        terms, kept = list(terms), self.equations

        def effect(algebra: Algebra) -> list[object]:
            forms = [algebra.normal(term) for term in terms]
            inside = {atom for form in forms for atom in atoms(form)}
            for _ in list(algebra.powers) if with_powers else ():
                powers = {algebra.atoms[at]: algebra.normal(v) for at, (_, v) in list(algebra.powers.items())}
                inside |= {atom for base, value in powers.items() if base in inside for atom in atoms(value)}
            return [forms, {base: v for base, v in powers.items() if base in inside} if with_powers else None]

        wanted = effect(self.algebra)
        with suppress(*FAILURES):
            if self.draft.equations and effect(Algebra(fewer := self.algebra.fired(terms))) == wanted:
                kept = fewer
        for at in reversed(range(len(kept) if len(kept) < 16 else 0)):
            with suppress(*FAILURES):
                if effect(Algebra(fewer := kept[:at] + kept[at + 1 :])) == wanted:
                    kept = fewer
        return listed(*kept)

    def _use(self, equation: Term) -> bool:
        if not self.algebra.add_equation(equation):
            return False
        with suppress(*FAILURES):
            self.seen |= dict.fromkeys(atoms(normal(equation.args[1])))
        return True

    def _solve_assumptions(self) -> None:
        for fact in self.draft.facts:
            if fact.head == "==":
                with suppress(*FAILURES):
                    next(filter(self._use, self._solved(fact)), None)

    def _solved(self, equation: Term) -> Iterator[Term]:
        """For an atom in which it is linear, and which occurs nowhere else in it."""
        gap = normal(equation.args[0] - equation.args[1])
        for atom in sorted(
            atoms(gap, deep=False),
            key=lambda a: (a.head not in BINDERS, a.sort == "integer", bool(a.args), "'" in order(a)),
        ):
            with suppress(*FAILURES):
                rest, slope, *higher = coefficients(gap, atom)
                if (
                    atom.head in ("symbol", "apply", *BINDERS)
                    and not higher
                    and slope.head == "number"
                    and atom not in walk(rest)
                ):
                    solved = make("==", atom, normal(-rest / slope))
                    witness = listed(number(1 / slope.value), equation)
                    yield self.draft.apply("arithmetic", solved, listed(), listed(), witness, effort=QUICK)

    def _use_values(self) -> bool:
        """A rewriting inside a sum makes a new atom of it, which needs its value again."""
        present = set(self.present()) if self.draft.values else set()
        for node, fact in self.draft.values.items():
            with suppress(*FAILURES):
                if any(a.head == node.head for a in present) and (atom := self.simplest(node)) in present:
                    if atom.head == node.head and (atom, -1) not in self._tried:
                        self._tried.add((atom, -1))
                        return self._use(fact) or True
        return False

    def _rewrite_one(self) -> bool:
        present = self.present()
        self.seen |= dict.fromkeys(present)
        for stage, law in enumerate(STAGES[self.style]):
            for atom in present:
                # What a later stage does depends on the company, so it is asked again when that changes.
                company = hash(tuple(other for other in present if are_kin(atom, other))) if stage else 0
                if atom.head != "symbol" and (atom, stage + company) not in self._tried:
                    self._tried.add((atom, stage + company))
                    with suppress(*FAILURES):
                        if self._use(law(self.draft, atom, present)):
                            return True
        return False


def sides(*relations: Term) -> list[Term]:
    """Left minus right, for each comparison in them."""
    found = []
    for relation in relations:
        if relation.head in SIGNS:
            gap = relation.args[0] - relation.args[1]
            found.append(make("inner", gap, gap) if is_linear(gap.sort) else gap)
        elif relation.head in ("and", "or", "implies"):
            found += sides(*relation.args)
    return found


def simplified(draft: Draft, term: Term, style: Style = "full") -> Term:
    """A term that has a value, in its simplest form."""
    draft.prove(defined(term))
    return Workspace(draft, [term], style).simplest(term)
