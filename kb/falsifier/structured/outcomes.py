"""Expectations and independence, by going through the outcomes of a few independent sources of chance."""

from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import combinations
from math import inf, prod
from typing import TYPE_CHECKING, Any

from flint import fmpq

from kb.falsifier.structured import laws
from kb.falsifier.structured.degrees import degree
from kb.falsifier.structured.laws import FINITE, Law
from kb.falsifier.structured.matrices import combined, from_key, is_rational, key_of, term_of
from kb.falsifier.structured.setting import arguments, member
from kb.falsifier.values import NoValue, Unsure, Value, is_exact, may_be_zero
from kb.terms.binding import bind, body_at, with_body
from kb.terms.chance import is_random, mean
from kb.terms.sorts import REALS
from kb.terms.term import OUTCOME, Term, having, joined, make, number, replaced

if TYPE_CHECKING:
    from kb.falsifier.structured.valuation import Valuation

MERGED = 4
"""A sum of so many independent terms is taken as one source, whose law is their convolution."""


class Entangled(Exception):
    """A source that went into such a sum is needed again."""


@dataclass(eq=False)
class Outcome:
    """Only the sources that a term reads are drawn, so an endless sequence costs only what is used."""

    plan: list[int] = field(default_factory=list)
    """Which value each source takes, in the order in which they are read. Later ones take their first."""
    degree: float | None = None
    """Of the term, in the variables that take infinitely many values."""
    merging: bool = False
    typical: bool = False
    """Whether a few values may stand for infinitely many."""
    weight: Value = field(default_factory=lambda: fmpq(1))
    chosen: dict[Hashable, Value] = field(default_factory=dict)
    widths: list[int] = field(default_factory=list)
    spent: set[Hashable] = field(default_factory=set)
    shown: dict[tuple[Term, tuple[Value, ...]], Value] = field(default_factory=dict)

    def pick(self, source: Hashable, law: Law) -> Value:
        if source in self.spent:
            raise Entangled
        if source not in self.chosen:
            at = len(self.widths)
            self.chosen[source], chance = law[self.plan[at] if at < len(self.plan) else 0]
            self.widths.append(len(law))
            self.weight *= chance
        return self.chosen[source]


def every(**how: Any) -> Iterator[Outcome]:
    """Each must be used before the next is asked for, since that shows which sources matter."""
    plan: list[int] = []
    while True:
        yield (outcome := Outcome(plan, **how))
        plan = [*plan, *[0] * len(outcome.widths)][: len(outcome.widths)]
        while plan and plan[-1] + 1 == outcome.widths[len(plan) - 1]:
            plan.pop()
        if not plan:
            return
        plan[-1] += 1


def drawn(ev: "Valuation", function: Term, places: list[Value]) -> Value:
    world, outcome = ev.world, ev.bound[OUTCOME]
    style = world.style(function)
    if function in world.setting.laws:
        standard, value = laws.written(ev, function, places)
        is_sampled = outcome.typical and standard.family not in FINITE
        ev.sampled |= is_sampled
        law = laws.typical(standard.family) if is_sampled else laws.nodes(*standard[2:], outcome.degree)
        found = ev.at(value, standard.variable, outcome.pick(standard, law))
    else:
        index = key_of(places[0]) if len(places) == 1 else tuple(map(key_of, places))
        total = style.turn
        for source in style.sources:
            name = (source, index if places and style.apart else None)
            total += outcome.pick(name, list(enumerate(world.law(source))))
        # `iid` says nothing of the members before the first.
        is_early = world.theme % 2 and places and is_exact(places[0]) and places[0] < 1
        at = [world.place(function, place) for place in places if not style.alike] or ["early"] * bool(
            is_early
        )
        owner = world.setting.twins.get(function, function)
        found = ev.cell(owner, (*at, total % len(world.law(style.sources[0]))))
    outcome.shown[function, tuple(places)] = found
    ev.seen[function, tuple(places)] = None
    return found


def runs_along(ev: "Valuation", node: Term) -> bool:
    """Whether, at one outcome, it runs along a sequence of independent members. A few say nothing of all."""
    calls = [call for call in having(node, "apply") if call.loose and call.args[-1] == OUTCOME]
    return any(ev.world.style(call.args[0]).apart or ev.world.rule(call.args[0]) for call in calls)


def expectation(ev: "Valuation", node: Term) -> Value:
    body = body_at(node, OUTCOME)
    most = _degree(ev, body)
    body = laws.integral(ev, body) if most == inf else body

    def total(*, merging: bool) -> Value:
        found = None
        for outcome in every(degree=most if most < inf else None, merging=merging):
            value = ev.at(body, OUTCOME, outcome)
            share = combined("*", value, outcome.weight)
            found = share if found is None else combined("+", found, share)
        return found

    try:
        return total(merging=most < inf)
    except Entangled:
        return total(merging=False)


def written_out(ev: "Valuation", integral: Term) -> Term:
    """With a weighted sum for each expectation that its variable moves, so that the jumps can be seen."""
    t, body = ev.opened(integral)
    means = [each for each in having(body, "Expectation") if t in each.free and not each.loose]
    if not means or ev.world.setting.laws:
        return integral
    inner, parts = body_at(means[0], OUTCOME), []
    draws = [call for call in having(inner, "apply") if call.args[-1] == OUTCOME]
    if any(call.loose or t in call.free for call in draws):
        return integral
    for outcome in every():
        values = {call: term_of(ev.at(call, OUTCOME, outcome)) for call in draws}
        parts.append(term_of(outcome.weight) * replaced(inner, values))
    return with_body(integral, t, replaced(body, {means[0]: joined("+", parts)}))


def _degree(ev: "Valuation", body: Term, inside: tuple[Term, ...] = ()) -> float:
    """In the variables that take infinitely many values."""
    world = ev.world

    def moving(part: Term) -> float | None:
        if OUTCOME not in part.free:
            return 0
        function = part.args[0] if part.head == "apply" else part
        if function in inside:
            return 1
        if is_random(function) and (rule := world.rule(function)):
            found = _degree(ev, rule.body, (*inside, function))
            return inf if found > 1 and rule.variables else found
        if function in world.setting.laws:
            standard, value = laws.written(ev, function, [])
            own = {standard.variable: 1}
            return 0 if standard.family in FINITE else degree(world, value, own.get)
        return None

    return degree(world, body, moving) if world.setting.laws else 0


def merged_sum(ev: "Valuation", node: Term, indexes: range) -> Value:
    """A sum of independent terms, which has far fewer values than outcomes. None for any other."""
    outcome = ev.bound[OUTCOME]
    with ev.given({OUTCOME: "any"}):
        key = ev.key(node)
    if not outcome.merging or len(indexes) < MERGED or key is None:
        return None
    if (key, outcome.degree) not in ev.memory:
        try:
            ev.memory[key, outcome.degree] = _convolved(ev, node, indexes, outcome.degree)
        except Entangled:
            ev.memory[key, outcome.degree] = None
    if (found := ev.memory[key, outcome.degree]) is None:
        return None
    law, sources = found
    if key not in outcome.chosen and not sources.isdisjoint({*outcome.chosen, *outcome.spent}):
        raise Entangled
    outcome.spent |= sources
    return outcome.pick(key, law)


def _convolved(ev: "Valuation", node: Term, indexes: range, most: float | None) -> tuple[Law, set[Hashable]]:
    t, body = ev.opened(node)
    total: dict[Hashable, Value] = {}
    spent: set[Hashable] = set()
    for k in indexes:
        with ev.given({t: fmpq(k)}):
            law, sources = _joint(ev, [body], spent, degree=most)
        spent |= sources
        sums: dict[Hashable, Value] = Counter()
        for (value,), p in law.items():
            for old, q in total.items():
                sums[key_of(from_key(old) + from_key(value))] += p * q
            ev.steps += len(total)
        total = sums or {value: p for (value,), p in law.items()}
    return [(from_key(value), p) for value, p in total.items()], spent


def _joint(
    ev: "Valuation", terms: Sequence[Term], spent: set[Hashable] | None = None, **how: Any
) -> tuple[dict[Any, Value], set[Hashable]]:
    """The joint law of some terms, and the sources that they read."""
    law: dict[Any, Value] = Counter()
    sources: set[Hashable] = set()
    for outcome in every(spent=spent or set(), **how):
        values = [ev.at(term, OUTCOME, outcome) for term in terms]
        if spent is not None and not all(map(is_rational, values)):
            raise Entangled
        law[tuple(map(key_of, values))] += outcome.weight
        sources |= outcome.chosen.keys()
        ev.steps += 1
    return law, sources


def truth(ev: "Valuation", relation: Term) -> bool:
    try:
        if relation.head == "law":
            return _has_moments(ev, relation.args[0], laws.moments(ev, relation))
        return _truth(ev, relation.head, relation.args)
    except NoValue:
        raise Unsure from None


def _truth(ev: "Valuation", head: str, args: Sequence[Term]) -> bool:
    world = ev.world
    if head == "iid":
        if args[0].head == "symbol" and not world.rule(args[0]):
            style = world.style(args[0])
            if style.apart and (style.alike or args[0] in world.setting.laws):
                return True
        pair = [_member(args[0], 1), _member(args[0], 2)]
        if not (_truth(ev, "same_law", pair) and _truth(ev, "independent", pair)):
            return False
    elif head == "same_law":
        one, other = (world.setting.laws.get(member(arg) or arg) for arg in args)
        if one and other and one.value == other.value not in FINITE:
            return all(ev.truth(make("==", *pair)) for pair in zip(one.args[1:], other.args[1:], strict=True))
        if any(_degree(ev, body_at(arg, OUTCOME)) for arg in args):
            return _has_moments(ev, args[0], _moments(ev, args[1]))
        first, second = (dict(_joint(ev, [body_at(arg, OUTCOME)])[0]) for arg in args)
        return first == second
    elif head == "independent":
        firsts = [_member(arg, 1) for arg in args]
        if not any(_meet(*pair) for pair in combinations([_sources(ev, arg) for arg in args], 2)):
            was_sampled = ev.sampled
            for each in firsts:  # So that each has values, and is shown.
                for outcome in every(typical=True):
                    ev.at(body_at(each, OUTCOME), OUTCOME, outcome)
            ev.sampled = was_sampled
            return True
        terms = [body_at(each, OUTCOME) for each in firsts]
        if any(_degree(ev, term) for term in terms) and not _moments_factor(ev, terms):
            return False
        joint, margins = _joint(ev, terms)[0], [_joint(ev, [term])[0] for term in terms]
        is_product = all(
            p == prod(margin[(x,)] for margin, x in zip(margins, values, strict=True))
            for values, p in joint.items()
        )
        if not is_product or firsts == list(args):
            return is_product
    raise Unsure


def _moments_factor(ev: "Valuation", terms: Sequence[Term]) -> bool:
    def gap(x: Term, y: Term) -> Value:
        return ev.value(mean(x * y) - mean(x) * mean(y))

    pairs = combinations([term for term in terms if term.sort in REALS], 2)
    return all(may_be_zero(gap(x**k, y**k)) for x, y in pairs for k in (1, 2))


def _moments(ev: "Valuation", variable: Term) -> list[Value]:
    x = body_at(variable, OUTCOME)
    return [ev.value(mean(x**k)) for k in laws.ORDERS]


def _has_moments(ev: "Valuation", variable: Term, moments: list[Value]) -> bool:
    """A few moments can tell laws apart, but are only evidence that they are the same."""
    is_alike = all(may_be_zero(a - b) for a, b in zip(_moments(ev, variable), moments, strict=True))
    ev.sampled |= is_alike
    return is_alike


def _member(sample: Term, index: int) -> Term:
    """Of a sequence. A single variable is its own."""
    if sample.head == "symbol":
        return bind("lambda", OUTCOME, make("apply", sample, number(index), OUTCOME, value=(0, 0)))
    return sample if sample.value[0] == "outcome" else body_at(sample, index)


def _sources(ev: "Valuation", term: Term, inside: frozenset[Term] = frozenset()) -> set[tuple[int, Any]]:
    """All that it may read, each with its index in a sequence. `...` is every index."""
    found: set[tuple[int, Any]] = set()
    for call in [term] if term.head == "symbol" else having(term, "apply"):
        function, places = (call.args[0], arguments(call)) if call.args else (call, [])
        if is_random(function) and function not in inside:
            style = ev.world.style(function)
            if rule := ev.world.rule(function):
                found |= _sources(ev, rule.body, inside | {function})
            is_known = len(places) == 1 and not (places[0].loose or inside or rule)
            index = key_of(ev.value(places[0])) if is_known and style.apart else ...
            found |= {(source, index) for source in style.sources if not rule or rule.variables}
    return found


def _meet(one: set[tuple[int, Any]], other: set[tuple[int, Any]]) -> bool:
    return any(a == b and (i is ... or j is ... or i == j) for a, i in one for b, j in other)
