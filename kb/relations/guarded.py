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
from math import isqrt

import sympy

from kb.falsifier.edges import solutions, switches
from kb.falsifier.points import fitted
from kb.falsifier.readings import Meter
from kb.kernel.inference import both, defined, equal
from kb.kernel.slopes import continuity
from kb.prover.certificates import holds
from kb.prover.draft import CALCULUS as FULL_EFFORT
from kb.prover.draft import FAILURES
from kb.prover.polynomials import is_whole_power
from kb.symbolic.budget import attempt
from kb.symbolic.conversion import Expr, build, from_sympy
from kb.terms.binding import opened, substituted
from kb.terms.goal import Goal
from kb.terms.term import (
    CALCULUS,
    COMPLEX,
    INFINITIES,
    INFINITY,
    ONE,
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
    for node in having(relation, *CALCULUS):
        if (
            not node.free
            and not node.loose
            and _is_regular(node, deadline)
            and (closed := attempt(_left(deadline, 3), build(node).doit)) is not None
        ):
            with suppress(*FAILURES):
                form = _term(closed, node)
                reading = Meter(equal(node, form), deadline).read({})
                if not having(form, *CALCULUS) and reading.state == "true" and reading.digits >= 12:
                    forms[node] = form
    return replaced(relation, forms)


def _is_regular(node: Term, deadline: float) -> bool:
    """sympy cancels what has no value, and takes a complex limit along the real line."""
    t, body = opened(node)
    if node.head in ("Limit", "Derivative"):
        is_real = "complex" not in (body.sort, t.sort)
        return is_real or (node.args[1] not in INFINITIES and _is_meromorphic(body, t))
    ends = [(end, way) for end, way in zip(node.args[1:], (1, -1), strict=True) if end not in INFINITIES]
    if node.head == "Integral":
        # It is improper at the few places that can be named.
        places = [
            x for gap in switches(body) for x in solutions(gap, t) if not x.free and x.sort != "complex"
        ]
        inside = [make(">", (t - end) * way, 0) for end, way in ends]
        inside += [make("!=", t, x) for x in places if fitted(t, x)]
    else:
        inside = [make(">=", (t - end) * way, 0) for end, way in ends]
    low, high = node.args[1:]
    if low == INFINITY or high == -INFINITY or (len(ends) == 2 and not holds(make("<=", low, high))):
        return False
    return holds(defined(body), inside, _left(deadline, 1.5), FULL_EFFORT)


def _is_meromorphic(term: Term, t: Term, *, may_divide: bool = True) -> bool:
    """Such a function has a limit from every direction if it has one along a line."""
    if t not in term.free or term == t:
        return True
    if term.head == "/" or (is_whole_power(term) and term.args[1].value < 0):
        is_plain = may_divide or (term.head == "/" and t not in term.args[1].free)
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
