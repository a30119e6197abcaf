"""What a check asks: at every point that meets its conditions, its relation has a value and is true."""

from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

from kb.terms.errors import FormulaError
from kb.terms.matrices import scalar
from kb.terms.question import Question, scope_of
from kb.terms.reader import read
from kb.terms.scope import Scope
from kb.terms.suppositions import suppositions
from kb.terms.term import (
    INFINITIES,
    INFINITY,
    SIGNS,
    Term,
    joined,
    make,
    rebuilt,
)


class Goal(NamedTuple):
    relation: Term
    conditions: tuple[Term, ...] = ()
    supposed: tuple[Term, ...] = ()
    """That the derivatives and integrals of arbitrary functions in the relation exist."""

    @property
    def hypotheses(self) -> tuple[Term, ...]:
        return self.conditions + self.supposed


def goal_of(question: Question) -> Goal:
    """Each text is resolved in its own record. Raises `FormulaError`."""
    conditions = [
        relation(text, scope_of(question, name)) for name, text in question["conditions"].items() if text
    ]
    return goal(relation(question["holds"], scope_of(question)), conditions)


def goal(holds: Term, conditions: Iterable[Term] = ()) -> Goal:
    return Goal(holds, tuple(conditions), tuple(dict.fromkeys(suppositions(holds))))


def relation(source: str, scope: Scope) -> Term:
    term = read(source, scope)
    if term.sort != "relation":
        raise FormulaError(f"'{source}' is not a relation")
    return _without_infinite_order(scalar(term))


def _without_infinite_order(term: Term) -> Term:
    """Leaves `side == oo` and `side == -oo` as the only comparisons with an infinite side."""
    if term.head in ("and", "or"):
        return rebuilt(term, _without_infinite_order)
    if term.head not in SIGNS or not any(side in INFINITIES for side in term.args):
        return term
    left, right = term.args
    if left in INFINITIES and right in INFINITIES:
        return replace(make(term.head, INFINITIES[left], INFINITIES[right]), written=term.written)
    side, end, way = (right, left, -1) if left in INFINITIES else (left, right, 1)
    cases = [(0, make("==", side, side)), (1, make("==", side, INFINITY)), (-1, make("==", side, -INFINITY))]
    true = [
        replace(case, written=term.written)
        for place, case in cases
        if way * max(-1, min(1, place - INFINITIES[end])) in SIGNS[term.head]
    ]
    return replace(joined("or", true) if true else make("<", 0, 0), written=term.written)
