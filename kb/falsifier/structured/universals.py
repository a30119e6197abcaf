"""`ForAll`: false by a witness, and true only by cases that cover it, by algebra or by a proof."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache, reduce
from itertools import combinations_with_replacement
from math import comb
from operator import add, mul
from random import Random
from typing import TYPE_CHECKING, NamedTuple

from flint import fmpq, fmpq_mat

from kb.falsifier.structured import draws, outcomes
from kb.falsifier.structured.degrees import degree, squared
from kb.falsifier.structured.matrices import entries, is_rational, is_semidefinite, like, middle, term_of
from kb.falsifier.structured.setting import arguments, is_endless, offset, unwrapped
from kb.falsifier.structured.world import ELSEWHERE, SLOTS
from kb.falsifier.values import NoValue, Unsure, Value, radius
from kb.prover.draft import CALCULUS
from kb.prover.proofs import holds
from kb.terms.binding import body_at
from kb.terms.chance import is_random
from kb.terms.domains import domain
from kb.terms.sorts import BINDERS, REALS, SIGNS
from kb.terms.term import OUTCOME, TRUE, Term, conjuncts, having, joined, make, replaced, walk, zero

if TYPE_CHECKING:
    from kb.falsifier.structured.valuation import Valuation

MAX_CASES = 400
MAX_COORDINATES = 16
PROOF_STEPS = 3000
"""What asking the prover is counted as."""


class Cases(NamedTuple):
    variable: Term
    body: Term
    values: Iterable[Value]
    complete: bool
    """Whether it holds everywhere if it holds at these."""


def cases(ev: "Valuation", node: Term, *, witnesses: bool = False) -> Cases:
    """Unless only `witnesses` will do, a word stands for all the arguments that share a cell of a table."""
    if node.value[0] == "outcome":
        return Cases(OUTCOME, body_at(node, OUTCOME), outcomes.every(typical=True), True)
    t, body = ev.opened(node)
    guard, claim = body.args if body.head == "implies" else (TRUE, body)
    ends = _ends(ev, t, guard, [t])
    if t.sort == "integer":
        span = ends if len(ends) == 2 else _window(ev, t, body)
        if span and span[1] - span[0] <= MAX_CASES:
            return Cases(t, body, map(fmpq, range(int(span[0].floor()), int(span[1].ceil()) + 1)), True)
    elif not witnesses and _is_only_in_tables(ev, t, claim):
        wholes = map(fmpq, range(ev.world.reach + 1 if t.sort in REALS else 0))
        return Cases(t, claim, [*wholes, *SLOTS, ELSEWHERE], True)
    return Cases(t, body, _samples(ev, t, ends), False)


def _ends(ev: "Valuation", t: Term, guard: Term, moving: list[Term]) -> list[Value]:
    """A lower and an upper bound on a variable, or those of them that it has."""
    found = {}
    for each in conjuncts(guard):
        if each.head[0] in "<>" and each.args[0] == t and each.args[1].free.isdisjoint(moving):
            with suppress(NoValue):
                end, way = ev.value(each.args[1]), 1 if each.head[0] == "<" else -1
                found[way] = end if is_rational(end) else middle(end + way * 2 * radius(end))
    return [found[way] for way in sorted(found)]


def _is_table(ev: "Valuation", call: Term) -> bool:
    """Whether it calls a finite table, or a random sequence whose members are alike beyond some point."""
    world, function = ev.world, call.args[0]
    is_finite = function in world.setting.quantified or (is_random(function) and world.style(function).alike)
    return is_finite and not any(call.value) and not world.rule(function) and not world.formula(function)


def _is_only_in_tables(ev: "Valuation", t: Term, claim: Term) -> bool:
    users = [part for part in walk(claim) if t in part.args]
    return all(part.head == "apply" and _is_table(ev, part) for part in users)


def _window(ev: "Valuation", t: Term, body: Term) -> tuple[Value, Value] | None:
    """Nothing changes beyond these ends, if the variable is only shifted, compared and looked up."""
    marks, widest = [fmpq(0), fmpq(1)], 0
    for part in walk(body):
        shifts = [offset(arg, t) for arg in part.args]
        widest = max([widest, *(abs(shift) for shift in shifts if shift)])
        is_lookup = part.head == "apply" and _is_table(ev, part)
        is_used = any(shift is not None for shift in shifts) and offset(part, t) is None
        if is_used and not is_lookup and part.head not in SIGNS:
            return None
        if is_lookup and not (is_random(part.args[0]) and ev.world.style(part.args[0]).alike):
            marks.append(fmpq(ev.world.reach))
        # Any other index may meet this one, and any number that it is compared with is a landmark.
        others = arguments(part) if is_lookup and is_random(part.args[0]) else part.args * is_used
        for other in others if is_random(part.args[0] if is_lookup else t) or not is_lookup else ():
            if offset(other, t) is None and other.head != "bound":
                if other.loose or other.sort != "integer" or not other.free.isdisjoint((t, OUTCOME)):
                    return None
                marks.append(ev.value(other))
    is_bent = any(part.loose and part.args and part.sort == "integer" for part in walk(body))
    if is_bent or having(body, "Sum", "Product", "lambda") or not all(map(is_rational, marks)):
        return None
    inner = [node for node in having(body, "forall") if node.value[0] != "outcome"]
    margin = (2 * widest + 2) * (1 + len(inner))
    return min(marks) - margin, max(marks) + margin


def _samples(ev: "Valuation", t: Term, ends: list[Value]) -> list[Value]:
    """The same ones each time, so that a reading can be repeated."""
    world = replace(ev.world, rng=Random(ev.world.theme + len(ev.bound)))
    is_nested = any(each != OUTCOME for each in ev.bound)
    found = [
        world.drawn(t.sort, world.rng.choice((*draws.COLUMNS, "spiked")), t)
        for _ in range(3 if is_nested else 6)
    ]
    if t.sort == "integer":
        found += [end.floor() + fmpq(step) for end in ends or [fmpq(0)] for step in (0, 1, 2, 3, -1, 7, 30)]
    elif t.sort == "real":
        found += [end + fmpq(step, 1000) for end in ends for step in (0, 1, -1)]
        shares = [fmpq(1, 2), fmpq(world.rng.randint(1, 19), 20)] * (len(ends) == 2)
        found = [ends[0] + (ends[1] - ends[0]) * share for share in shares] + found
    alike = [each for each in world.setting.symbols if each.sort == t.sort and not world.rule(each)]
    return found + [world.cell(each) for each in alike[:2]]


def truth(ev: "Valuation", node: Term) -> bool:
    t, body, values, complete = cases(ev, node)
    complete = complete and not (is_endless(node) and outcomes.runs_along(ev, node))
    doubt: Exception | None = None
    was_sampled, ev.sampled = ev.sampled, False
    for value in values:
        try:
            with ev.given({t: value}):
                if not ev.truth(body):
                    # Without its guard, or at a word, a failure is not a witness.
                    if node.value[0] in ("integer", "outcome") or not complete:
                        ev.sampled |= was_sampled
                        return False
                    raise Unsure
        except (NoValue, Unsure) as fault:
            doubt = doubt or fault
            if not ev.allowed:
                raise
    is_sampled, ev.sampled = ev.sampled, was_sampled
    if doubt or is_sampled or not (complete or is_established(ev, node)):
        raise Unsure
    return True


def is_established(ev: "Valuation", node: Term) -> bool:
    variables, guard, claim = unwrapped(node, *ev.bound)
    with suppress(NoValue, Unsure):
        if OUTCOME not in variables and all(
            _holds_as_quadratic(ev, variables, guard, c) for c in conjuncts(claim)
        ):
            return True
    constant = ev.constant(node)
    ev.steps += PROOF_STEPS * bool(constant)
    return constant is not None and ev.steps < ev.allowed and _is_proved(constant, ())


@lru_cache(maxsize=1024)
def _is_proved(claim: Term, hypotheses: tuple[Term, ...]) -> bool:
    return holds(claim, hypotheses, 0.2, CALCULUS)


def _holds_as_quadratic(ev: "Valuation", variables: list[Term], guard: Term, claim: Term) -> bool:
    """A polynomial of degree 2 is never negative just if its matrix is positive semidefinite."""
    if claim.head not in SIGNS or claim.head == "!=":
        return False
    small, large = claim.args[::-1] if claim.head[0] == ">" else claim.args
    spans = {
        t: ends for t in variables if t.sort == "real" and len(ends := _ends(ev, t, guard, variables)) == 2
    }
    share = next(iter(spans), None)
    others = [each for each in variables if each != share]
    moving, gap = dict.fromkeys(others, 1).get, large - small
    if degree(ev.world, gap, moving) > 2:
        # Norms are compared by their squares, which unlike those of roots have values just where they do.
        gap, rest = (
            squared(large) - squared(small),
            [f for f in _factors(large) if f.head not in ("norm", "Abs")],
        )
        roots = [part for part in having(claim, "**") if part.args[1].sort != "integer"]
        if claim.head == "==" or any(part.free.intersection(variables) for part in (*rest, *roots)):
            return False
        if degree(ev.world, gap, moving) > 2 or not ev.truth(make(">=", joined("*", rest), 0)):
            return False
    order = degree(ev.world, gap, {share: 1}.get)
    if order > 4 or any(v.sort == "complex" for v in variables):
        return False
    # Along a range, as for convexity, the matrix is a weighted mean of its Bernstein coefficients.
    n = int(order)
    nodes, forms = [fmpq(k, n or 1) for k in range(n + 1)], []
    for x in nodes:
        with ev.given({share: spans[share][0] * (1 - x) + spans[share][1] * x} if share else {}):
            forms.append(_form(ev, others, gap, claim))
    basis = fmpq_mat([[comb(n, k) * x**k * (1 - x) ** (n - k) for k in range(n + 1)] for x in nodes])
    means = [reduce(add, map(mul, forms, row)) for row in basis.inv().tolist()]
    return all(map(is_semidefinite, means))


def _form(ev: "Valuation", variables: list[Term], gap: Term, claim: Term) -> Value:
    """The matrix of a quadratic, in 1 and the coordinates of its variables."""
    origins = [ev.value(zero(v.sort)) for v in variables]
    count = sum(len(entries(each)) for each in origins)
    if count > MAX_COORDINATES:
        raise Unsure

    def at(*places: int) -> Value:
        flat = iter([fmpq(places.count(k)) for k in range(1, count + 1)])
        values = [like(origin, [next(flat) for _ in entries(origin)]) for origin in origins]
        with ev.given(dict(zip(variables, values, strict=True))):
            found = [ev.value(each) for each in (*claim.args, gap)][-1]
        if not is_rational(found) or (claim.head == "==" and any(x != 0 for x in entries(found))):
            raise Unsure
        return entries(found)[0]

    values = {pair: at(*pair) for pair in combinations_with_replacement(range(count + 1), 2)}
    form, centre = fmpq_mat(count + 1, count + 1), values[0, 0]
    for (i, j), value in values.items():
        form[i, j] = form[j, i] = (value - values[0, i] - values[0, j] + centre) / 2
    for i in range(1, count + 1):
        form[0, i] = form[i, 0] = (values[0, i] - centre - form[i, i]) / 2
    form[0, 0] = centre - fmpq(int("=" not in claim.head), 10**9)
    return form


def _factors(term: Term) -> Iterator[Term]:
    if term.head == "*" and term.sort in REALS:
        yield from (factor for arg in term.args for factor in _factors(arg))
    else:
        yield term


def is_total(ev: "Valuation", term: Term, moving: set[Term], guard: Term) -> bool:
    """Whether it has a value for all values of the moving variables that meet the guard."""
    if term.sort == "function" or term in moving:
        return True
    if term.free.isdisjoint(moving):
        return (ev.truth(make("defined", term))) if term.sort == "relation" else ev.value(term) is not None
    if term.head in BINDERS or not all(is_total(ev, arg, moving, guard) for arg in term.args):
        return False
    need = TRUE if term.head == "if" or term.sort == "relation" else domain(term)
    if need.free.isdisjoint(moving):
        return ev.truth(need)
    fixed = {
        each: term_of(ev.value(each)) for each in (need.free | guard.free) - moving if each.sort in REALS
    }
    return _is_proved(replaced(need, fixed), (replaced(guard, fixed),))
