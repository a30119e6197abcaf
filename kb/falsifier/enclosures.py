"""Rigorous balls for long sums, for integrals over a finite range, and for derivatives."""

from functools import lru_cache
from typing import TYPE_CHECKING

from flint import acb, arb, ctx, fmpq

from kb.falsifier.values import NoValue, Unsure, Value, radius, size
from kb.kernel.inference import both
from kb.kernel.slopes import slope_of
from kb.kernel.values import NAN, ball_of
from kb.terms.domains import domain, instance, is_real_call
from kb.terms.sorts import BINDERS
from kb.terms.term import Term, having, symbol, with_args
from kb.terms.types import is_linear

if TYPE_CHECKING:
    from kb.falsifier.evaluation import Evaluation

_DISC_BITS = 16
VAST = 10**9
"""A range that ends beyond this is integrated over the logarithm."""


def in_blocks(ev: "Evaluation", node: Term, t: Term, body: Term, start: int, stop: int) -> Value:
    """All but the first 500 terms. Each block is its length times a ball that holds all of its terms."""
    total, offset = acb(node.head == "Product"), 500
    share = max(1, 1500 // (stop - start).bit_length())
    while start + offset < stop:
        length = min(max(1, offset // share), stop - start - offset)
        term = acb(ev.at(body, t, acb(arb(start + offset).union(arb(start + offset + length - 1)))))
        total = total + term * length if node.head == "Sum" else total * (term.log() * length).exp()
        offset += length
    return total


def integral(ev: "Evaluation", t: Term, body: Term, low: Value, high: Value) -> Value:
    """By Arb's rigorous quadrature, which must be told where the integrand is not analytic."""

    def integrand(z: Value, analytic: bool) -> Value:
        try:
            return acb(_continued(ev, body, t, z) if analytic else ev.at(body, t, z))
        except (NoValue, Unsure):
            return NAN

    if any(t in part.free for part in having(body, *BINDERS)):
        raise Unsure
    if not all(
        integrand(acb(end) + acb(arb(0, 1e-25), arb(0, 1e-25)), True).is_finite() for end in (low, high)
    ):
        raise Unsure
    bits = min(ctx.prec * 3 // 4, 20 + ev.digits * 4 * ctx.prec // 256)
    how = {"rel_tol": arb(2) ** -bits, "abs_tol": arb(2) ** -ctx.prec, "eval_limit": 40 * bits}
    if acb(high).real > VAST * size(low).max(1):
        turn = acb(size(low).max(1))
        found = acb.integral(integrand, low, turn, **how) + acb.integral(
            lambda u, analytic: integrand(u.exp(), analytic) * u.exp(),
            turn.log(),
            acb(high).log(),
            **how | {"rel_tol": arb(2) ** -48},
        )
    else:
        found = acb.integral(integrand, low, high, **how)
    if not found.is_finite() or not radius(found) < 1e-12 * max(size(found), arb(1e-20)):
        raise Unsure
    return found


def derivative(ev: "Evaluation", t: Term, body: Term, point: Term, order: int) -> Value:
    """By Cauchy's formula on a small circle, within a disc on which the body is analytic."""
    if any(t in part.free for part in having(body, *BINDERS)):
        raise Unsure
    disc, count = arb(2) ** -_DISC_BITS, order + 1
    most = size(_continued(ev, body, t, acb(ev.value(point)) + acb(arb(0, disc), arb(0, disc))))
    bits = (ctx.prec + _DISC_BITS * order) // count + 1
    with ctx.workprec(ctx.prec + order * (bits + _DISC_BITS)):
        circle, centre = disc * arb(2) ** -bits, acb(ev.value(point))
        turns = [acb(fmpq(2 * j, count)).exp_pi_i() for j in range(count)]
        total = sum((_continued(ev, body, t, centre + circle * w) * w for w in turns), acb(0))
        # So many points cannot tell this coefficient from every count-th later one.
        error = arb(0, size(2 * most * arb(2) ** (_DISC_BITS * order - bits * count)))
        found = (total / count / circle**order + acb(error, error)) * arb.fac_ui(order)
    if not found.is_finite():
        raise Unsure
    return found


def _continued(ev: "Evaluation", term: Term, t: Term, z: Value) -> Value:
    """On a complex ball, if it is analytic there and has values on the real points of it."""
    if is_linear(term.sort):
        raise Unsure
    if t not in term.free or term == t:
        return z if term == t else acb(ev.value(term))
    ev.steps += 1
    if ev.steps > ev.allowed or term.head == "if":
        raise Unsure
    args = [_continued(ev, arg, t, z) for arg in term.args]
    if term.head in ("+", "-", "*", "/", "neg"):
        return ball_of(term.head, *args)
    if term.head in _PIECEWISE and is_real_call(term):
        return _PIECEWISE[term.head](*args, analytic=True)
    entry = slope_of(term)
    if entry is None or entry.analytic is None:
        raise Unsure
    if any(slope is None and t in arg.free for slope, arg in zip(entry.partials, term.args, strict=True)):
        raise Unsure
    for parts, condition in zip(
        (args, [acb(arg.real) for arg in args]), _conditions(term, entry.analytic), strict=True
    ):
        given = {
            symbol(f"#{at}", sort): part
            for at, part in enumerate(parts)
            for sort in ("integer", "real", "complex")
        }
        if not ev.is_true_of(condition, given):
            raise Unsure
    return ball_of(term.head, *args)


_PIECEWISE = {
    "Abs": acb.real_abs,
    "sign": acb.real_sgn,
    "floor": acb.real_floor,
    "Max": acb.real_max,
    "Min": acb.real_min,
}


@lru_cache(maxsize=1024)
def _conditions(call: Term, analytic: str) -> tuple[Term, Term]:
    """In names for its arguments: where it is analytic, and where it has a real value."""
    off_line = Term(
        call.head, tuple(symbol(f"#{at}", "complex") for at in range(len(call.args))), sort="complex"
    )
    names = [arg if arg.head == "number" else symbol(f"#{at}", arg.sort) for at, arg in enumerate(call.args)]
    return instance(analytic, off_line), domain(with_args(call, *names)) if is_real_call(call) else both()
