"""What is known at one place in a proof, and the test of whether a premise is among it."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field

from kb.kernel.algebra import normal
from kb.kernel.inference import Refusal
from kb.terms.domains import domain
from kb.terms.sorts import BINDERS, SIGNS
from kb.terms.term import INFINITIES, Term, conjuncts

Lines = frozenset[int]
"""The lines of the proof on which something rests."""
_NOTHING: Lines = frozenset()


@dataclass
class Context:
    facts: dict[Term, Lines] = field(default_factory=dict)
    valued: dict[Term, Lines] = field(default_factory=dict)
    """The terms known to have a value."""
    gaps: dict[Term, tuple[tuple[set[int], Lines], ...]] = field(default_factory=dict)
    """For the normal form of left minus right, the signs that each fact leaves it."""
    _waiting: list[Term] = field(default_factory=list)

    def inner(self) -> "Context":
        return Context(dict(self.facts), dict(self.valued), dict(self.gaps), list(self._waiting))

    def add(self, fact: Term, line: int) -> None:
        lines = frozenset([line])
        for part in (fact, *conjuncts(fact)):
            self.facts.setdefault(part, lines)
            if part.head == "defined" or is_finite_comparison(part):
                for side in part.args:
                    self._has_value(side, lines)
                self._waiting += [part] * (part.head in SIGNS)

    def _has_value(self, term: Term, lines: Lines) -> None:
        if term not in self.valued:
            self.valued[term] = lines
            for part in strict_parts(term):
                self._has_value(part, lines)

    def find(self, premise: Term) -> Lines | None:
        """The lines that make it a fact, or None if they do not."""
        if premise in self.facts:
            return self.facts[premise]
        match premise.head, premise.args:
            case "and", parts:
                return _all(self.find(part) for part in parts)
            case "or", parts:
                return next((lines for part in parts if (lines := self.find(part)) is not None), None)
            case "defined", [term]:
                return self._find_value(term)
            case _, [left, right] if is_finite_comparison(premise):
                values = _all(map(self._find_value, premise.args))
                return (
                    None
                    if values is None
                    else _all([values, self._find_sign(left - right, SIGNS[premise.head])])
                )
        return None

    def _find_value(self, term: Term) -> Lines | None:
        """A relation counts as having a value only if all of its sides have."""
        if not term.args and term.head in ("number", "symbol"):
            return _NOTHING
        if term not in self.valued:
            is_plain = term.head in (*SIGNS, "and", "or")
            parts = _all(map(self._find_value, term.args if is_plain else strict_parts(term)))
            if parts is None or (own := _NOTHING if is_plain else self.find(domain(term))) is None:
                return None
            self.valued[term] = parts | own
        return self.valued[term]

    def _find_sign(self, gap: Term, wanted: set[int]) -> Lines | None:
        with suppress(Refusal):
            form = normal(gap)
            if form.head == "zero":
                return _NOTHING if 0 in wanted else None
            if form.head == "number":
                return _NOTHING if (form.value > 0) - (form.value < 0) in wanted else None
            known = self.signs(form)
            if alone := [lines for signs, lines in known if signs <= wanted]:
                return alone[0]
            if known and set.intersection(*(signs for signs, _ in known)) <= wanted:
                return _all(lines for _, lines in known)
        return None

    def signs(self, form: Term) -> list[tuple[set[int], Lines]]:
        """What the facts say of the sign of a normal form."""
        for fact in self._waiting:
            with suppress(Refusal):
                key = normal(fact.args[0] - fact.args[1])
                self.gaps[key] = (*self.gaps.get(key, ()), (SIGNS[fact.head], self.facts[fact]))
        self._waiting = []
        opposite = [({-sign for sign in signs}, lines) for signs, lines in self.gaps.get(normal(-form), ())]
        return [*self.gaps.get(form, ()), *opposite]


def is_finite_comparison(term: Term) -> bool:
    return term.head in SIGNS and not any(side in INFINITIES for side in term.args)


def strict_parts(term: Term) -> list[Term]:
    """The parts that have a value whenever the term has."""
    if term.head in BINDERS:
        return [end for end in term.args[1:] if end not in INFINITIES]
    return [] if term.head == "if" else [arg for arg in term.args if arg.sort != "function"]


def _all(found: "Iterator[Lines | None] | list[Lines | None]") -> Lines | None:
    total = _NOTHING
    for lines in found:
        if lines is None:
            return None
        total |= lines
    return total
