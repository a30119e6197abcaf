"""What a check asks: at every point that meets its conditions, its relation has a value and is true."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import NamedTuple

from kb.terms.binding import body_at
from kb.terms.domains import domain
from kb.terms.errors import FormulaError
from kb.terms.matrices import scalar
from kb.terms.question import Question, scope_of
from kb.terms.reader import read
from kb.terms.scope import Scope
from kb.terms.term import (
    BINDERS,
    INFINITIES,
    INFINITY,
    NUMBERS,
    ONE,
    SIGNS,
    TRUE,
    Term,
    conjuncts,
    having,
    joined,
    make,
    rebuilt,
    walk,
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
    return Goal(holds, tuple(conditions), tuple(dict.fromkeys(_supposed(holds))))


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


def _supposed(term: Term) -> Iterator[Term]:
    """That an integral exists, or a first derivative at its point. Failing that, the function is smooth."""
    if term.head not in BINDERS:
        for arg in term.args:
            yield from _supposed(arg)
        return
    calls, integrals = _calls(term), [each for each in having(term, "Integral") if _calls(each)]
    integrated = {call for each in integrals for call in _calls(each)}
    # A sum, limit or derivative of integrals that move with its variable is supposed whole.
    if term in integrals or (any(each.loose for each in integrals) and integrated.issuperset(calls)):
        needs, exists = list(dict.fromkeys(_needs(term))), make("defined", term)
        yield make("implies", joined("and", needs), exists) if needs else exists
        return
    yield from (each for part in integrals if not part.loose for each in _supposed(part))
    is_first = term.head == "Derivative" and term.args[2] == ONE and not having(term.args[0], *BINDERS)
    if is_first and all(len(call.args) == 2 and _is_total(call.args[1]) for call in calls):
        for call in calls:
            at_point = body_at(make("lambda", call, value=term.value), term.args[1])
            yield make("defined", make("apply", *at_point.args, value=(1,)))
        return
    for node in having(term, "Derivative"):
        yield from (make("smooth", call.args[0]) for call in _calls(node) if call not in integrated)


def _needs(term: Term) -> Iterator[Term]:
    """What it needs for a value whatever its functions are, and which is therefore not to be supposed."""
    if _is_fixed(term):
        if term.sort in NUMBERS and term not in INFINITIES and not _is_total(term):
            yield make("defined", term)
    elif term.head != "if":
        for arg in term.args:
            yield from _needs(arg)
        if term.sort in NUMBERS and term.args and term.head not in (*BINDERS, "apply"):
            yield from (each for each in conjuncts(domain(term)) if each.free and _is_fixed(each))


def _is_fixed(term: Term) -> bool:
    return not term.loose and not having(term, "apply")


def _calls(binder: Term) -> list[Term]:
    """Of arbitrary functions, at something that a binder moves."""
    return [call for call in having(binder.args[0], "apply") if call.loose]


def _is_total(term: Term) -> bool:
    """Whether none of its operations can lack a value."""
    operations = [part for part in walk(term) if part.args]
    return all(domain(part) == TRUE or (part.head == "/" and _is_unit(part.args[1])) for part in operations)


def _is_unit(term: Term) -> bool:
    return term.head == "number" and term.value != 0
