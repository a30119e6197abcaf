"""What is `proved` on sympy's word, without a certificate.

sympy answers generically: it overlooks the parameter at which an answer changes, and the corner under a
derivative. So its word counts for these operations alone, once kb has established what stands beside each.

| sympy says | kb has shown |
|---|---|
| the value of a sum, integral or limit | no parameter, a regular body, and an estimate that agrees |
| that a difference of constants is zero | that both sides have values |
| that a difference expands to zero, by the functions' definitions | that each form on the way has a value |
| that a difference simplifies to zero | that both sides are continuous at every point allowed |

A symbolic power of a matrix, which the kernel has no rule for, is first reduced by induction.
"""

import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from itertools import product
from math import isqrt, log

import sympy

from kb.falsifier.edges import solutions, switches
from kb.falsifier.points import fitted
from kb.falsifier.readings import Meter
from kb.falsifier.values import size
from kb.kernel.inference import both, defined, equal
from kb.kernel.ranges import ordered
from kb.kernel.slopes import continuity
from kb.kernel.values import enclosure
from kb.prover.draft import CALCULUS as FULL_EFFORT
from kb.prover.draft import FAILURES
from kb.prover.polynomials import is_whole_power
from kb.prover.proofs import holds
from kb.symbolic.budget import attempt
from kb.symbolic.conversion import Expr, build, from_sympy
from kb.terms.binding import opened, substituted
from kb.terms.goal import Goal
from kb.terms.sorts import CALCULUS, COMPLEX, NUMBERS
from kb.terms.term import (
    INFINITIES,
    INFINITY,
    ONE,
    ZERO,
    Term,
    conjuncts,
    having,
    joined,
    make,
    replaced,
    symbol,
    walk,
)
from kb.terms.vocabulary import ENTIRE

_DEFINITIONS: tuple[Callable[[Expr], Expr], ...] = (
    lambda e: e,
    lambda e: e.rewrite(sympy.exp),
    lambda e: e.rewrite(sympy.log),
)
_SIMPLIFICATIONS: tuple[Callable[[Expr], Expr], ...] = (
    lambda e: sympy.simplify(e, doit=False),
    lambda e: sympy.gammasimp(sympy.expand_func(e.rewrite(sympy.gamma))).expand(),
    lambda e: sympy.simplify(sympy.expand_func(e).expand(trig=True), doit=False),
    lambda e: sympy.simplify(e.rewrite(sympy.log).rewrite(sympy.sqrt).expand(), doit=False),
    lambda e: sympy.simplify(
        sympy.sqrtdenest(sympy.expand_log(e.factor(deep=True), factor=True)), doit=False
    ),
)
_OF_CONSTANTS: tuple[Callable[[Expr], Expr], ...] = (
    lambda e: sympy.minimal_polynomial(e, polys=True).eval(0),
)
_OF_SMALL_ANGLES: tuple[Callable[[Expr], Expr], ...] = (
    lambda e: sympy.simplify(sympy.expand_trig(sympy.sin(e))),
)
"""An angle below pi whose sine is zero is zero."""
_QUOTIENTS = ("tan", "cot", "sec", "csc", "tanh", "coth", "sech", "csch", "gamma", "digamma", "zeta")
"""Of entire functions."""


def is_proved(goal: Goal, seconds: float) -> bool:
    """Only to be asked of a relation that a thorough search has found no fault in."""
    deadline = time.monotonic() + seconds
    with suppress(*FAILURES):
        relation = _with_closed_forms(_by_induction_on_powers(goal), deadline)
        return all(
            _follows(part, goal, deadline, is_new=relation != goal.relation) for part in conjuncts(relation)
        )
    return False


def _left(deadline: float, most: float) -> float:
    return min(most, deadline - time.monotonic())


def _term(expr: Expr, like: Term) -> Term:
    imaginary = expr.has(sympy.I) or any(
        part.value == COMPLEX or part.sort == "complex" for part in walk(like)
    )
    return from_sympy(expr, {build(each): each for each in like.free}, imaginary=imaginary)


def _by_induction_on_powers(goal: Goal) -> Term:
    """A**n == B(n) for every positive n, if A == B(1) and B(n)*A == B(n + 1). Any other relation stays."""
    parts = conjuncts(goal.relation)
    pairs = [sorted(part.args, key=lambda side: side.head != "entry") for part in parts if part.head == "=="]
    if len(pairs) < len(parts) or any(power.head != "entry" for power, _ in pairs):
        return goal.relation
    n, _, _, *flat = pairs[0][0].args
    places = range(isqrt(len(flat)))
    matrix = dict(zip(product(places, places), flat, strict=True))
    powers = {make("entry", n, i, j, *flat): (i, j) for i, j in matrix}
    is_free = n.head == "symbol" and not any(n in each.free for each in (*flat, *goal.hypotheses))
    if not is_free or n.value[1] != "positive integer" or {power for power, _ in pairs} != set(powers):
        return goal.relation
    closed = {powers[power]: other for power, other in pairs}
    if len(closed) < len(pairs):
        return goal.relation
    steps = [
        equal(
            joined("+", [closed[i, k] * matrix[k, j] for k in places]), substituted(closed[i, j], {n: n + 1})
        )
        for i, j in matrix
    ]
    return both(*(equal(matrix[at], substituted(closed[at], {n: ONE})) for at in matrix), *steps)


def _with_closed_forms(relation: Term, deadline: float) -> Term:
    forms = {}
    for node in having(relation, "Sum", "Product", "Integral", "Limit"):
        if (
            not node.free
            and not node.loose
            and _is_regular(node, deadline)
            and (closed := attempt(_left(deadline, 3), build(node).doit)) is not None
        ):
            with suppress(*FAILURES):
                form = _term(closed, node)
                if having(form, *CALCULUS):
                    continue
                reading = Meter(equal(node, form), deadline).read({})
                if reading.state == "true" and reading.digits >= 12 + _spread(node, form):
                    forms[node] = form
    return replaced(relation, forms)


def _spread(*terms: Term) -> float:
    """How many powers of ten their constants span. A small term would hide sympy's error in it."""
    constants = [part for term in terms for part in walk(term) if part.sort in NUMBERS]
    constants = [each for each in constants if not each.loose and not having(each, *CALCULUS, "oo")]
    sizes = [size(ball) for each in constants if not (ball := enclosure(each, {}, 256)).contains(0)]
    powers = [0, *(float(each.log()) / log(10) for each in sizes)]
    return max(powers) - min(powers)


def _is_regular(node: Term, deadline: float) -> bool:
    """sympy cancels what has no value, and takes a complex limit along the real line."""
    t, body = opened(node)
    if node.head == "Limit":
        point, side = node.args[1], node.value[1]
        if point not in INFINITIES and _is_meromorphic(body, t):
            return True
        if "complex" in (body.sort, t.sort):
            return False
        if point in INFINITIES:
            regions = [make(">", t * INFINITIES[point], 1000)]
        else:
            regions = [
                ordered("<", ZERO, (t - point) * (1 if way == "+" else -1), ONE / 1000) for way in side
            ]
    else:
        low, high = node.args[1:]
        if low == INFINITY or high == -INFINITY or not holds(ordered("<=", low, high)):
            return False
        regions = [ordered("<=", low, t, high)]
        if node.head == "Integral":
            # It is improper at the few places that can be named.
            places = [x for gap in switches(body) for x in solutions(gap, t) if not x.free]
            avoided = [make("!=", t, x) for x in places if x.sort != "complex" and fitted(t, x)]
            regions = [both(ordered("<", low, t, high), *avoided)]
    return all(holds(defined(body), [each], _left(deadline, 1.5), FULL_EFFORT) for each in regions)


def _is_meromorphic(term: Term, t: Term, *, may_divide: bool = True) -> bool:
    """Such a function has values all around a point, and a finite limit along a line is one in the plane."""
    if t not in term.free or term == t:
        return True
    if term.head == "/" or (is_whole_power(term) and term.args[1].value < 0):
        is_plain = may_divide or (term.head == "/" and t not in term.args[1].free)
    elif term.head in _QUOTIENTS:
        return may_divide and _is_meromorphic(term.args[0], t, may_divide=False)
    else:
        is_plain = term.head in ("+", "-", "*", "neg", *ENTIRE) or is_whole_power(term)
    may_divide = may_divide and term.head not in ENTIRE
    return is_plain and all(_is_meromorphic(arg, t, may_divide=may_divide) for arg in term.args)


def _follows(claim: Term, goal: Goal, deadline: float, *, is_new: bool) -> bool:
    def shown(what: Term) -> bool:
        return holds(what, goal.hypotheses, _left(deadline, 1.5), FULL_EFFORT)

    def vanishes(expr: Expr, routes: tuple[Callable[[Expr], Expr], ...]) -> bool:
        return any(attempt(_left(deadline, 1), partial(route, expr)) == 0 for route in routes)

    if (is_new or claim is not goal.relation) and shown(claim):
        return True
    if claim.head != "==" or having(claim, *CALCULUS, "oo", "if", "entry") or not shown(defined(claim)):
        return False
    # sympy takes these for odd, which at 0 they are not.
    if not all(shown(make("!=", call.args[0], 0)) for call in having(claim, "acot", "acoth")):
        return False
    gap = claim.args[0] - claim.args[1]
    if (difference := attempt(_left(deadline, 1), lambda: build(gap))) is None:
        return False
    for rewrite in _DEFINITIONS:
        form = attempt(_left(deadline, 0.5), partial(rewrite, difference))
        if form is not None and vanishes(form, (lambda e: e.as_numer_denom()[0].expand(),)):
            with suppress(*FAILURES):
                if form == 0 or shown(defined(_term(form, gap))):
                    return True
    if not gap.free:
        is_angle = bool(having(gap, "atan", "acot")) and shown(make("<", make("Abs", gap), 3))
        return vanishes(difference, _SIMPLIFICATIONS + _OF_CONSTANTS + _OF_SMALL_ANGLES * is_angle)
    # An identity that holds near a point holds at it, if the sides are continuous there.
    # Integers have no "near", so they become reals.
    reals = {
        n: symbol(n.name, "positive" if n.value[1] == "positive integer" else "real")
        for n in gap.free
        if n.sort == "integer"
    }
    smooth = substituted(gap, reals)
    conditions = [c for x in smooth.free if x.sort != "function" for c in continuity(smooth, x, inside=True)]
    if not shown(substituted(both(*conditions), {real: n for n, real in reals.items()})):
        return False
    return vanishes(attempt(_left(deadline, 1), lambda: build(smooth)), _SIMPLIFICATIONS)
