"""Whether a sample meets a condition, and whether the relation is true in it."""

from collections.abc import Iterator
from contextlib import suppress
from math import inf
from typing import NamedTuple, get_args

from kb.falsifier.evaluation import signs_of
from kb.falsifier.readings import MARGIN, Reading, State, reading_of
from kb.falsifier.structured import universals
from kb.falsifier.structured.matrices import combined, entries
from kb.falsifier.structured.valuation import Valuation
from kb.falsifier.values import NoValue, Unsure, Value, may_be_zero, radius, size
from kb.terms.sorts import SIGNS
from kb.terms.term import OUTCOME, Term
from kb.terms.types import is_linear


class Miss(NamedTuple):
    """The part of a condition that is not surely true, with the values of its bound variables."""

    part: Term
    bound: dict[Term, Value]


def miss(ev: Valuation, condition: Term) -> Miss | None:
    whole = Miss(condition, {**ev.bound})
    with suppress(NoValue, Unsure):
        if not ev.bound and _is_met_by_rule(ev, condition):
            return None
        if condition.head == "and":
            return next(filter(None, (miss(ev, part) for part in condition.args)), None)
        if condition.head == "implies":
            with suppress(NoValue):
                return miss(ev, condition.args[1]) if ev.truth(condition.args[0]) else None
            return None
        if condition.head == "forall":
            return _miss_among(ev, condition, whole)
        if ev.truth(condition) and not ev.sampled and not ev.doubtful:
            return None
    return whole


def _is_met_by_rule(ev: Valuation, condition: Term) -> bool:
    for symbol, rule in ev.world.setting.rules.items():
        if rule.condition == condition and ev.world.rule(symbol):
            if not rule.variables and OUTCOME not in rule.equation.free:
                return ev.value(symbol) is not None
            return universals.is_total(ev, rule.body, {*rule.variables, OUTCOME}, rule.guard)
    return False


def _miss_among(ev: Valuation, node: Term, whole: Miss, *, outermost: bool = True) -> Miss | None:
    t, body, values, complete = universals.cases(ev, node)
    for value in values:
        with ev.given({t: value}):
            # Within a sample, a further `ForAll` need only be sampled too: the whole is established below.
            inner = body.args[1] if body.head == "implies" else body
            if not complete and inner.head == "forall":
                is_within = inner is body or ev.truth(body.args[0])
                found = _miss_among(ev, inner, whole, outermost=False) if is_within else None
            else:
                found = miss(ev, body)
        if found:
            return found
    return None if complete or not outermost or universals.is_established(ev, node) else whole


def conditional(relation: Term) -> list[Term]:
    """The parts that say nothing unless a premise holds, or a range has something in it."""
    if relation.head in ("and", "implies"):
        parts = relation.args[relation.head == "implies" :]
        return [each for part in parts for each in conditional(part)]
    is_implication = relation.head == "or" and getattr(relation.written, "head", "") != "or"
    return [relation] * (is_implication or relation.head == "forall")


def read(ev: Valuation, relation: Term, engaged: set[Term]) -> Reading:
    """`ForAll` may be true here on samples alone. `engaged` gains each part whose premise held."""
    if relation.head in ("and", "or", "implies", "forall"):
        is_any = relation.head == "or"
        readings = []
        try:
            for reading in _parts(ev, relation, engaged):
                readings.append(reading)
                if reading.state == ("true" if is_any else "false") and reading.digits == inf:
                    break
        except (NoValue, Unsure):
            readings.append(Reading("unsure", relation))
        if is_any and len(readings) == len(relation.args) and all(r.state == "false" for r in readings[:-1]):
            engaged.add(relation)
        # An implication fails by its conclusion, which is the last of its disjuncts.
        return (max if is_any else min)(
            readings[::-1] if is_any else readings,
            key=lambda reading: (get_args(State).index(reading.state), reading.digits),
            default=Reading("false" if is_any else "true", relation),
        )
    engaged.add(relation)
    if relation.head in SIGNS and is_linear(relation.args[0].sort):
        reading = _of_matrices(ev, relation)
    else:
        reading = reading_of(relation, ev)
    if reading.digits < inf and not ev.estimated:
        with suppress(NoValue, Unsure):
            reading = reading._replace(state="true" if ev.truth(relation) else "false", digits=inf)
    return reading._replace(witness={**ev.bound})


def _parts(ev: Valuation, relation: Term, engaged: set[Term]) -> Iterator[Reading]:
    if relation.head == "forall":
        t, body, values, _ = universals.cases(ev, relation, witnesses=True)
        for value in values:
            with ev.given({t: value}):
                reading = read(ev, body, inner := set[Term]())
            if inner and inner.issuperset(conditional(body)):
                engaged.add(relation)
            yield reading
    elif relation.head == "implies":
        try:
            is_met = ev.truth(relation.args[0])
        except NoValue:
            is_met = False
        if is_met:
            yield read(ev, relation.args[1], engaged)
    else:
        yield from (read(ev, part, engaged) for part in relation.args)


def _of_matrices(ev: Valuation, comparison: Term) -> Reading:
    try:
        left, right = map(ev.value, comparison.args)
    except NoValue as fault:
        return Reading("undefined", comparison, fault=fault)
    except Unsure:
        return Reading("unsure", comparison)
    gap = max(entries(combined("-", left, right)), key=lambda each: (not may_be_zero(each), size(each)))
    wants_equal = comparison.head == "=="
    state: State = "true" if may_be_zero(gap) == wants_equal else "false"
    if may_be_zero(gap) and signs_of(gap) != {0}:
        state = "unsure" if not size(gap) < 1e-8 else "true" if wants_equal else "tied"
    elif ev.estimated and not may_be_zero(gap) and not size(gap) > MARGIN * radius(gap):
        state = "unsure"
    return Reading(state, comparison, left, right, gap)
