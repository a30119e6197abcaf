"""What a check asks: at every point that meets its conditions, its relation has a value and is true."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from kb.terms import chance, choices
from kb.terms.binding import bind, whenever
from kb.terms.errors import FormulaError
from kb.terms.question import Given, Question, scope_of
from kb.terms.reader import expression
from kb.terms.scope import Scope
from kb.terms.sorts import CALCULUS, REALS, SIGNS
from kb.terms.suppositions import finite_means, suppositions
from kb.terms.term import (
    INFINITIES,
    INFINITY,
    SPACE,
    Term,
    conjuncts,
    having,
    joined,
    make,
    rebuilt,
    size,
)
from kb.terms.types import shape_of
from kb.terms.vocabulary import GROWTH


class Goal(NamedTuple):
    relation: Term
    conditions: tuple[Term, ...] = ()
    """With the laws of its symbols."""
    supposed: tuple[Term, ...] = ()
    """That the derivatives, integrals and expectations of what is arbitrary exist."""
    steps: tuple[Term, ...] = ()
    obligations: tuple[tuple[str, Term], ...] = ()
    """What the values under `where` must meet, each with words for it."""
    given: tuple[Term, ...] = ()
    """Other statements, each as an implication from its own hypotheses."""
    induction: Term | None = None
    deferred: tuple[tuple[Term, int], ...] = ()
    """Conditions and givens that a proof may use only once it has met so many of the obligations."""

    @property
    def hypotheses(self) -> tuple[Term, ...]:
        """What some point must meet."""
        return self.conditions + self.supposed

    @property
    def claims(self) -> tuple[Term, ...]:
        """All that a certificate proves."""
        return (*(claim for _, claim in self.obligations), *self.steps, self.relation)

    def usable(self, facts: Iterable[Term]) -> list[Term]:
        """Its hypotheses or its givens, as a proof has them."""
        met = {fact: make("and", *self.claims[:count]) for fact, count in self.deferred}
        return [whenever(None, met[fact], fact) if fact in met else fact for fact in facts]


def goal_of(question: Question) -> Goal:
    """Each text is resolved in its own record. Raises `FormulaError`."""
    scope, written = scope_of(question), {name: text for name, text in question["conditions"].items() if text}
    holds, *steps = (relation(text, scope) for text in (question["holds"], *question.get("steps", ())))
    conditions = {name: relation(text, scope_of(question, name)) for name, text in written.items()}
    cited = [_instance(given, scope) for given in question.get("given", ())]
    stated = [
        scope.reach(question["holds"]),
        *(scope_of(question, n).reach(text) for n, text in written.items()),
    ]
    own = _laws(stated)
    aids = [*question.get("steps", ()), *question.get("where", {}).values()]
    aids += [text for given in question.get("given", ()) for text in given["values"].values()]
    laws = _laws([*stated, scope.reach(*aids)])
    _check_calls(terms := [holds, *steps, *conditions.values(), *laws.values(), *cited])

    where = {choices.declared(name, scope): text for name, text in question.get("where", {}).items()}
    chosen = {each: choices.value_of(each, text, scope, terms) for each, text in where.items()}
    values = {each: value for each, (value, _) in chosen.items()}
    put = partial(choices.put_in, values=values)
    assumed, obligations, deferred = [], [], []
    for each, law in ((each, law) for each, law in laws.items() if each not in values):
        if any(
            chance.is_random(s) for part in having(put(law), "law") for p in part.args[1:] for s in p.free
        ):
            # It might not exist, and would bring in that symbol's suppositions.
            raise FormulaError(f"the law of '{each.name}' cannot depend on a random symbol", each.name)
        assumed.append(put(law))
        if each not in own or not law.free.isdisjoint(values):
            # That its parameters make a law is then no part of the statement, so it is not for free.
            obligations.append((f"the law of {each.name} must exist", put(law.args[0])))
            deferred.append((put(law), len(obligations)))
    for each, (_, fits) in chosen.items():
        obligations.append((f"the value of {each.name} must exist and be {_a(each.value[1])}", fits))
        obligations += (
            [(f"the value of {each.name} must have its law", put(laws[each]))] if each in laws else []
        )
    deferred += [(put(each), len(obligations)) for each in cited if not each.free.isdisjoint(values)]
    for name, condition in conditions.items():
        if condition.free.isdisjoint(values):
            assumed.append(condition)
        else:
            obligations.append((f"the values under 'where' must meet the condition '{name}'", put(condition)))

    _check_ties(put(holds), assumed)
    found = goal(put(holds), assumed, frozenset(laws))
    n = choices.declared(question["induction"], scope) if question.get("induction") else None
    if n:
        _check_induction(n, found, laws)
    return found._replace(
        steps=tuple(map(put, steps)), obligations=tuple(obligations), given=tuple(map(put, cited)),
        induction=n, deferred=tuple(deferred),
    )  # fmt: skip


def _laws(scopes: Iterable[Scope]) -> dict[Term, Term]:
    found: dict[Term, Term] = {}
    for each, law in (pair for scope in scopes for pair in choices.laws(scope)):
        if found.setdefault(each, law) != law:
            raise FormulaError(f"'{each.name}' has different laws in two records", each.name)
    return found


def goal(holds: Term, conditions: Iterable[Term] = (), lawful: frozenset[Term] = frozenset()) -> Goal:
    conditions = tuple(conditions)
    for side in (each.args[0] for each in having(holds, "==") if each.args[1] in INFINITIES):
        means = [] if side.head in CALCULUS else having(side, "Expectation")
        if any(chance.is_random(each) for mean in means for each in mean.free - lawful):
            raise FormulaError(
                "the expectation of a symbol with no law is supposed finite, so it is never oo"
            )
    finite = (each for term in (*conditions, holds) for each in finite_means(term, lawful))
    return Goal(holds, conditions, tuple(dict.fromkeys([*suppositions(holds), *finite])))


def relation(source: str, scope: Scope) -> Term:
    term = expression(source, scope, written_out=True)
    if term.sort != "relation":
        raise FormulaError(f"'{source}' is not a relation")
    return chance.almost_surely(_without_infinite_order(term))


def _a(kind: str) -> str:
    return kind if kind in ("real", "positive", "nonnegative", "complex") else f"of the type {kind}"


def _check_calls(terms: Sequence[Term]) -> None:
    seen: dict[tuple[Term, int], list[str]] = {}
    for call in (call for term in terms for call in having(term, "apply")):
        sorts = ["real" if arg.sort in REALS else arg.sort for arg in call.args[1:]]
        if seen.setdefault((call.args[0], len(sorts)), sorts) != sorts:
            name = call.args[0].name
            raise FormulaError(f"'{name}' is given arguments of two kinds, such as numbers and vectors", name)


def _check_ties(holds: Term, conditions: Sequence[Term]) -> None:
    """A condition that ties a symbol to n speaks of one n, and not of an n that grows or moves."""
    premises = [part for each in having(holds, "or") for part in each.args[:-1] if having(each, *GROWTH)]
    parts = [part for condition in (*conditions, *premises) for part in conjuncts(condition)]
    for node in having(holds, *GROWTH, "Limit", "Derivative"):
        binder = node.args[0] if node.head in GROWTH else node
        n = binder.variable.name.rstrip("'") if binder.variable else ""
        tied = {each for part in parts for each in part.free if each.name == n}
        for part in parts * len(parts):
            tied |= part.free if not tied.isdisjoint(part.free) else set()
        # Under a limit or a derivative, a number stays as it is whatever the conditions say.
        moved = node.free if node.head in GROWTH else set(filter(chance.is_random, node.args[0].free))
        for name in sorted(each.name for each in tied & moved):
            advice = f"write {name} in terms of {n}, or state the condition with ForAll"
            raise FormulaError(f"the conditions tie '{name}' to '{n}', which varies here: {advice}", name)


def _check_induction(n: Term, found: Goal, laws: Mapping[Term, Term]) -> None:
    if n.sort != "integer":
        raise FormulaError(f"induction is over integers, and '{n.name}' is not one", n.name)
    bind("lambda", n, make("and", found.relation, *found.conditions))  # It refuses the size of a matrix.
    for each in (each for each, law in laws.items() if n in law.free):
        raise FormulaError(
            f"the law of '{each.name}' mentions '{n.name}', which therefore cannot vary", each.name
        )


def _instance(given: Given, scope: Scope) -> Term:
    """Their relation, wherever the values have their types and meet their hypotheses."""
    theirs = goal_of(given["question"])
    said = whenever(None, make("and", *theirs.hypotheses), theirs.relation)
    symbols = sorted(said.free - {SPACE}, key=lambda each: each.name)
    texts: Mapping[str, str] = {s.name: s.name for s in symbols if s.name in scope.symbols} | given["values"]
    try:
        pairs = {
            each: choices.value_of(each, texts[each.name], scope, [said])
            for each in symbols
            if each.name in texts
        }
        values = {each: value for each, (value, _) in pairs.items()}
        for each, (value, _) in pairs.items():
            for old, new in zip(shape_of(each.sort), shape_of(value.sort), strict=False):
                if not old.isdecimal() and old not in given["values"]:
                    values[size(old)] = size(new)
        condition, claim = choices.put_in(said, values).args
    except FormulaError as error:
        raise FormulaError(f"in using {given['statement']}, {error.message}", error.near) from None
    fitting = [fits for each, (value, fits) in pairs.items() if value != each and values[each] == value]
    return whenever(None, make("and", *fitting, condition), claim)


def _without_infinite_order(term: Term) -> Term:
    """Leaves `side == oo` and `side == -oo` as the only comparisons with an infinite side."""
    if term.head in ("and", "or", "not", "forall", "implies"):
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
