"""What a check asks: at every point that meets its conditions, its relation has a value and is true."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from kb.terms import chance
from kb.terms.binding import bind, substituted, total, whenever
from kb.terms.domains import type_fact
from kb.terms.errors import FormulaError
from kb.terms.matrices import scalar
from kb.terms.question import Given, Question, scope_of
from kb.terms.reader import is_shaped, read
from kb.terms.scope import Scope
from kb.terms.sorts import NUMBERS, REALS, SIGNS
from kb.terms.suppositions import suppositions
from kb.terms.term import (
    INFINITIES,
    INFINITY,
    OUTCOME,
    SPACE,
    TRUE,
    Term,
    having,
    is_within,
    joined,
    make,
    rebuilt,
    size,
    symbol,
)
from kb.terms.types import LAW, is_linear, law_of, shape_of, type_of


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

    @property
    def hypotheses(self) -> tuple[Term, ...]:
        return self.conditions + self.supposed

    @property
    def claims(self) -> tuple[Term, ...]:
        """All that a certificate proves."""
        return (*(claim for _, claim in self.obligations), *self.steps, self.relation)


def goal_of(question: Question) -> Goal:
    """Each text is resolved in its own record. Raises `FormulaError`."""
    scope = scope_of(question)
    holds, *steps = (relation(text, scope) for text in (question["holds"], *question.get("steps", ())))
    written = {name: text for name, text in question["conditions"].items() if text}
    conditions = {name: relation(text, scope_of(question, name)) for name, text in written.items()}
    givens = [(given, goal_of(given["question"])) for given in question.get("given", ())]
    cited = [_instance(given, theirs, scope) for given, theirs in givens]
    laws: dict[Term, Term] = {}
    texts = (question["holds"], *question.get("steps", ()), *question.get("where", {}).values())
    texts += tuple(text for given, _ in givens for text in given["values"].values())
    for names in (scope.reach(*texts), *(scope_of(question, name).reach(written[name]) for name in written)):
        laws |= dict(_laws(names))

    terms = [holds, *steps, *conditions.values(), *laws.values(), *cited]
    _check_calls(terms)
    values, obligations = {}, []
    for name, text in question.get("where", {}).items():
        each = _declared(name, scope)
        values[each], fits = _value(each, text, scope, terms)
        obligations.append((f"the value of {name} must exist and be {_a(each.value[1])}", fits))
    chosen = {f"'{name}' must hold": c for name, c in conditions.items() if not c.free.isdisjoint(values)}
    chosen |= {f"{each.name} must have its law": law for each, law in laws.items() if each in values}
    obligations += [(words, substituted(claim, values)) for words, claim in chosen.items()]
    assumed = [substituted(law, values) for each, law in laws.items() if each not in values]
    assumed += [c for c in conditions.values() if c.free.isdisjoint(values)]

    found = goal(substituted(holds, values), assumed, frozenset(laws))
    induction = _declared(question["induction"], scope) if question.get("induction") else None
    if induction:
        _check_induction(induction, scope.reach(*texts, *written.values()), found)
    return found._replace(
        steps=tuple(substituted(step, values) for step in steps),
        obligations=tuple(obligations),
        given=tuple(substituted(each, values) for each in cited),
        induction=induction,
    )


def goal(holds: Term, conditions: Iterable[Term] = (), lawful: frozenset[Term] = frozenset()) -> Goal:
    conditions = tuple(conditions)
    means = (each for term in (*conditions, holds) for each in chance.finite_means(term, lawful))
    return Goal(holds, conditions, tuple(dict.fromkeys([*suppositions(holds), *means])))


def relation(source: str, scope: Scope) -> Term:
    term = expression(source, scope, written_out=True)
    if term.sort != "relation":
        raise FormulaError(f"'{source}' is not a relation")
    return chance.almost_surely(_without_infinite_order(term))


def expression(source: str, scope: Scope, *, written_out: bool = False) -> Term:
    """A term whose shapes fit. Matrices of numbers alone are written out, if the result is not a matrix."""
    if is_shaped(scope.expand(source), scope):
        return read(source, scope)
    try:
        term = read(source, scope)
        if term.sort == "matrix" and not written_out:
            scalar(make("==", term, term))
            return term
        return scalar(term)
    except FormulaError as error:
        try:
            return read(source, scope, shaped=True)  # As for eye(n), or a matrix that serves as a number.
        except FormulaError:
            raise error from None


def _a(kind: str) -> str:
    return kind if kind in ("real", "positive", "nonnegative", "complex") else f"of the type {kind}"


def _declared(name: str, scope: Scope) -> Term:
    if name not in scope.symbols:
        raise FormulaError(f"'{name}' is not declared under 'symbols'", name)
    return symbol(name, scope.symbols[name].partition(LAW)[0])


def _laws(scope: Scope) -> Iterator[tuple[Term, Term]]:
    """What each declared law says. In a sequence, every member has it."""
    for name, kind in scope.symbols.items():
        if law := law_of(kind):
            index = symbol(f"i{'_' * max(map(len, [*scope.symbols, *scope.formulas]))}", "integer")
            member = f"{name}({index.name})" if type_of(kind).called else name
            inner = replace(scope, symbols={**scope.symbols, index.name: "integer"})
            valid, has = read(f"has_law({member}, {law})", inner).args
            i = symbol("i'", "integer")
            said = substituted(make("and", has, chance.support(has)), {index: i})
            yield (
                _declared(name, scope),
                make("and", valid, whenever(i, TRUE, said) if i in said.free else said),
            )


def _check_calls(terms: Sequence[Term]) -> None:
    seen: dict[tuple[Term, int], list[str]] = {}
    for call in (call for term in terms for call in having(term, "apply")):
        sorts = ["real" if arg.sort in REALS else arg.sort for arg in call.args[1:]]
        if seen.setdefault((call.args[0], len(sorts)), sorts) != sorts:
            name = call.args[0].name
            raise FormulaError(f"'{name}' is given arguments of two kinds, such as numbers and vectors", name)


def _check_induction(n: Term, scope: Scope, found: Goal) -> None:
    if n.sort != "integer":
        raise FormulaError(f"induction is over integers, and '{n.name}' is not one", n.name)
    bind("lambda", n, make("and", found.relation, *found.conditions))  # It refuses the size of a matrix.
    for name, kind in scope.symbols.items():
        if law_of(kind) and n.name in scope.reach(law_of(kind)).symbols:
            raise FormulaError(f"the law of '{name}' mentions '{n.name}', which therefore cannot vary", name)


def _value(variable: Term, text: str, scope: Scope, uses: Sequence[Term]) -> tuple[Term, Term]:
    """A symbol's value, and the claim that this exists and has the symbol's type."""
    kind = type_of(variable.value[1])
    if kind.called and scope.symbols.get(text.strip(), "").partition(LAW)[0] == variable.value[1]:
        return _declared(text.strip(), scope), TRUE
    arguments: list[Term] = []
    if kind.called:
        calls = [call for term in uses for call in having(term, "apply") if call.args[0] == variable]
        sorts = [arg.sort for arg in calls[0].args[1:] if arg.sort != "outcome"] if calls else ["integer"]
        sorts = ["real" if sort in REALS and not kind.random else sort for sort in sorts]
        arguments = [symbol(f"argument_{at}_", sort) for at, sort in enumerate(sorts)]
        scope = replace(scope, symbols={**scope.symbols, **dict(each.value for each in arguments)})
        text = f"{text}({', '.join(each.name for each in arguments)})"
    sort = kind.gives or kind.sort
    value = read(text, scope, shaped=True) if is_linear(sort) else expression(text, scope)
    value = make("real", value) if sort in REALS else value
    fits = value.sort in NUMBERS if sort in NUMBERS else is_linear(value.sort)
    if not fits or (OUTCOME in value.free and not kind.random):
        raise FormulaError(f"'{text}' cannot be the value of '{variable.name}', a {variable.value[1]}", text)
    for argument in reversed([*arguments, *[OUTCOME] * kind.random]):
        value = bind("lambda", argument, value)
    if kind.sort == "function":
        return value, total(value)
    whole = value if is_within(value, sort) or is_linear(sort) else make("floor", value)
    return whole, make("and", make("==", whole, value), type_fact(variable, value))


def _instance(given: Given, theirs: Goal, scope: Scope) -> Term:
    """Their relation, wherever the values have their types and meet their hypotheses."""
    said = whenever(None, make("and", *theirs.hypotheses), theirs.relation)
    symbols = sorted(said.free - {SPACE}, key=lambda each: each.name)
    texts: Mapping[str, str] = {s.name: s.name for s in symbols if s.name in scope.symbols} | given["values"]
    try:
        pairs = {
            each: _value(each, texts[each.name], scope, [said]) for each in symbols if each.name in texts
        }
        values = {each: value for each, (value, _) in pairs.items()}
        for each, (value, _) in pairs.items():
            for old, new in zip(shape_of(each.sort), shape_of(value.sort), strict=False):
                if not old.isdecimal() and old not in given["values"]:
                    values[size(old)] = size(new)
        condition, claim = substituted(said, values).args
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
