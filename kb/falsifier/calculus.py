"""The value at a point of a sum, a product, an integral, a limit or a derivative."""

from contextlib import suppress
from functools import lru_cache, partial, reduce
from operator import add, mul
from typing import TYPE_CHECKING, Any

from flint import acb, arb, ctx, fmpq

from kb.falsifier import limits, quadrature, series
from kb.falsifier.edges import solutions, switches
from kb.falsifier.values import (
    Diverges,
    Function,
    NoValue,
    Unsure,
    Value,
    is_exact,
    may_be_zero,
    radius,
    sign,
    size,
)
from kb.kernel.inference import Refusal, both
from kb.kernel.slopes import differentiated, slope_of
from kb.kernel.values import NAN, ball_of
from kb.prover.polynomials import is_whole_power
from kb.terms.binding import derivative, opened, substituted
from kb.terms.domains import domain, instance, is_real_call
from kb.terms.errors import FormulaError
from kb.terms.term import BINDERS, INFINITIES, Term, having, symbol, walk, with_args

if TYPE_CHECKING:
    from kb.falsifier.evaluation import Evaluation

MAX_TERMS = 3000
"""Of a finite sum that is added up. A longer one is enclosed in blocks."""
MAX_LANDMARK = 30_000
"""How far out in a series something may still happen."""
MAX_ORDER = 8
"""Of a derivative."""
_WAVES = ("sin", "cos", "tan", "sinc", "besselj", "bessely", "Mod", "frac", "floor", "ceiling")
_opened = lru_cache(maxsize=1024)(opened)


def value(ev: "Evaluation", node: Term) -> Value:
    t, body = _opened(node, *ev.bound)
    way = {"Integral": _integral, "Limit": _limit, "Derivative": _derivative}.get(node.head, _sum)
    return way(ev, node, t, body)


def _index(ev: "Evaluation", end: Term) -> int:
    index = ev.sharpened(end, ev.value(end))
    if is_exact(index) and index.q == 1:
        return int(index)
    raise NoValue("has a limit that is not a whole number") if not acb(index).contains_integer() else Unsure


def _landmarks(ev: "Evaluation", body: Term, t: Term) -> list[Value]:
    """The real places at which the body may change its form."""
    found = []
    for gap in switches(body):
        for root in solutions(gap, t) if t in gap.free and not having(gap, *BINDERS) else ():
            with suppress(NoValue, Unsure):
                if acb(place := ev.value(root)).imag.is_zero():
                    found.append(place)
    return found


def _oscillates(body: Term, t: Term) -> bool:
    """Of complex terms, only a rational function is sure not to."""
    moving = [part for part in walk(body) if t in part.free and part.args]
    if body.sort != "complex":
        return any(part.head in _WAVES for part in moving)
    return not all(part.head in ("+", "-", "*", "/", "neg") or is_whole_power(part) for part in moving)


def _sum(ev: "Evaluation", node: Term, t: Term, body: Term) -> Value:
    low, high = node.args[1:]
    combine, total = (add, fmpq(0)) if node.head == "Sum" else (mul, fmpq(1))

    def over(indexes: range) -> Value:
        result = total
        for k in indexes:
            result = combine(result, ev.at(body, t, fmpq(k)))
            result = acb(result) if is_exact(result) and result.height_bits() > 4000 else result
        return result

    def along(first: int, way: int, k: Value) -> Value:
        return ev.at(body, t, first + way * k)

    if low not in INFINITIES and high not in INFINITIES:
        start, stop = _index(ev, low), _index(ev, high) + 1
        if stop - start <= MAX_TERMS:
            return over(range(start, stop))
        return combine(over(range(start, start + 500)), _in_blocks(ev, node, t, body, start, stop))
    if INFINITIES.get(low) == 1 or INFINITIES.get(high) == -1:
        return total
    rays = (
        [(_index(ev, low), 1)]
        if low not in INFINITIES
        else [(-1, -1), (0, 1)]
        if high in INFINITIES
        else [(_index(ev, high), -1)]
    )
    parts = []
    for start, way in rays:
        reach = max((way * (float(acb(place).real) - start) for place in _landmarks(ev, body, t)), default=0)
        if reach > MAX_LANDMARK or _hides_switch(body, t):
            raise Unsure
        skipped = int(reach) + 2 if reach > 8 else 0
        parts.append(over(range(start, start + way * skipped, way)))
        ev.estimated = True
        tail = series.series if node.head == "Sum" else series.product
        terms = partial(along, start + way * skipped, way)
        parts.append(tail(terms, waves=_oscillates(body, t), second=ev.second))
    return reduce(combine, parts)


def _hides_switch(body: Term, t: Term) -> bool:
    """Whether it has a jump whose place cannot be found, and that no sample of the tail would meet."""
    jumps = [
        each.args[0] - each.args[1] for each in having(body, "KroneckerDelta", "==", "!=") if not each.loose
    ]
    return any(t in gap.free and not solutions(gap, t) and not having(gap, *_WAVES) for gap in jumps)


def _in_blocks(ev: "Evaluation", node: Term, t: Term, body: Term, start: int, stop: int) -> Value:
    """All but the first 500 terms. Each block is its length times a ball that holds all of its terms."""
    total, offset = acb(node.head == "Product"), 500
    share = max(1, 1500 // (stop - start).bit_length())
    while start + offset < stop:
        length = min(max(1, offset // share), stop - start - offset)
        term = acb(ev.at(body, t, acb(arb(start + offset).union(arb(start + offset + length - 1)))))
        total = total + term * length if node.head == "Sum" else total * (term.log() * length).exp()
        offset += length
    return total


def _integral(ev: "Evaluation", node: Term, t: Term, body: Term) -> Value:
    ends = node.args[1:]
    if all(end in INFINITIES for end in ends):
        halves = _outward(ev, t, body, fmpq(0), 1) + _outward(ev, t, body, fmpq(0), -1)
        return halves * ((INFINITIES[ends[1]] - INFINITIES[ends[0]]) // 2)
    if any(end in INFINITIES for end in ends):
        far, near, order = (ends[0], ends[1], -1) if ends[0] in INFINITIES else (ends[1], ends[0], 1)
        return _oriented(
            INFINITIES[far] * order, lambda _: _outward(ev, t, body, ev.value(near), INFINITIES[far])
        )
    low, high = map(ev.value, ends)
    length = ev.sharpened(ends[1] - ends[0], high - low)
    if length == 0:
        return fmpq(0)
    if not (way := sign(length)) or not all(acb(end).imag.is_zero() for end in (low, high)):
        raise Unsure
    with suppress(Unsure):
        return _enclosed(ev, t, body, low, high)
    return _oriented(way, lambda _: _outward(ev, t, body, low, way, way * high))


def _oriented(way: int, work: Function) -> Value:
    try:
        return way * work(None)
    except Diverges as divergence:
        divergence.direction *= way
        raise


def _outward(
    ev: "Evaluation", t: Term, body: Term, start: Value, way: int, end: Value | None = None
) -> Value:
    """From a start, in the direction of `way`, in which `end` is measured too."""

    def along(part: Term) -> Function:
        return lambda x: ev.at(part, t, way * x)

    if not acb(start).imag.is_zero():
        raise Unsure
    ev.estimated = True
    cuts = [way * start]
    for place in sorted((way * place for place in _landmarks(ev, body, t)), key=lambda x: acb(x).real.mid()):
        if sign(place - cuts[-1]) > 0 and (end is None or sign(end - place) > 0):
            cuts.append(place)
    waves = [along(wave.args[-1]) for wave in having(body, *_WAVES[:6]) if t in wave.free and not wave.loose]
    how: dict[str, Any] = {"digits": ev.digits, "second": ev.second}
    try:
        return quadrature.integral(along(body), cuts + [end] * (end is not None), endless=end is None, **how)
    except (Unsure, Diverges):
        if end is not None or not _oscillates(body, t):
            raise
    # Each phase must grow at a steady rate.
    rates, later = (
        [abs(acb(phase(cuts[-1] + k + 1) - phase(cuts[-1] + k))) for phase in waves] for k in (1, 7)
    )
    if not rates or not all(a.overlaps(b) and a > 0 for a, b in zip(rates, later, strict=True)):
        raise Unsure
    head = quadrature.integral(along(body), cuts, endless=False, **how)
    return head + quadrature.oscillating(along(body), cuts[-1], arb.pi() / max(rates, key=size), **how)


def _enclosed(ev: "Evaluation", t: Term, body: Term, low: Value, high: Value) -> Value:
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
    found = acb.integral(
        integrand, low, high, rel_tol=arb(2) ** -bits, abs_tol=arb(2) ** -ctx.prec, eval_limit=40 * bits
    )
    if not found.is_finite() or not radius(found) < 1e-12 * max(size(found), arb(1e-20)):
        raise Unsure
    return found


def _continued(ev: "Evaluation", term: Term, t: Term, z: Value) -> Value:
    """On a complex ball, if it is analytic there and has values on the real points of it."""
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
        if not type(ev)({}, 1000, ev.deadline, bound=given).truth(condition):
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


def _horizon(ev: "Evaluation", node: Term) -> int:
    """The length in bits of the largest or smallest constant part."""
    most = 0.0
    for part in walk(node):
        if (
            not part.loose
            and part is not node
            and part.sort in ("integer", "real", "complex")
            and part.head not in BINDERS
        ):
            with suppress(NoValue, Unsure):
                if not may_be_zero(found := ev.value(part)):
                    most = max(most, min(10**6, abs(float(size(found).log())) / 0.69))
    return int(most)


def _limit(ev: "Evaluation", node: Term, t: Term, body: Term) -> Value:
    point, (over, sides) = node.args[1], node.value
    ev.estimated = True
    how: dict[str, Any] = {"horizon": _horizon(ev, node), "second": ev.second}

    def along(way: Value, n: Value) -> Value:
        return ev.at(body, t, way * n if point in INFINITIES else ev.value(point) + way / n)

    if point in INFINITIES:
        whole = over == "integer" or any(
            t in end.free for each in having(body, "Sum", "Product") for end in each.args[1:]
        )
        found = limits.limit(partial(along, INFINITIES[point]), whole=whole, **how)
        if over == "complex":
            # Whether it must hold in every direction or only along the line is not for a test to settle.
            try:
                limits.common_limit([partial(along, way) for way in _ways("+-", over)], need_all=True, **how)
            except NoValue:
                raise Unsure from None
        return found
    paths: list[Function] = [partial(along, way) for way in _ways(sides, over)]
    return limits.common_limit(paths, need_all=over == "complex", **how)


def _ways(sides: str, over: str) -> list[Value]:
    off_line = [acb(0, 1), acb(0, -1), acb(1, 1), acb(-3, 1)] if over == "complex" else []
    return [fmpq(1 if side == "+" else -1) for side in sides] + off_line


@lru_cache(maxsize=256)
def _slope(body: Term, t: Term) -> tuple[Term, Term] | None:
    with suppress(Refusal, FormulaError):
        slope, conditions = differentiated(body, t)
        return slope, both(*conditions)
    return None


def _derivative(ev: "Evaluation", node: Term, t: Term, body: Term) -> Value:
    order = _index(ev, node.args[2])
    if order < 0:
        raise NoValue
    if order > MAX_ORDER:
        raise Unsure
    for _ in range(order - 1):
        body = derivative(body, t)
    point = node.args[1]
    there = _at_point(body, t, point)
    centre = ev.value(there)
    if order == 0:
        return centre
    with suppress(Unsure, NoValue):
        if (found := _slope(body, t)) and ev.truth(_at_point(found[1], t, point)):
            return ev.value(_at_point(found[0], t, point))
    ev.estimated = True

    def quotient(step: Value) -> Value:
        return (ev.at(body, t, ev.value(point) + step) - ev.value(there)) / step

    if any(t in part.free for part in having(body, "Integral", "Sum", "Limit", "Derivative", "Product")):
        return limits.coarse_derivative(quotient, second=ev.second)
    paths: list[Function] = [
        partial(lambda way, n: quotient(way / n), way) for way in _ways("+-", node.value[0])
    ]
    return limits.common_limit(paths, need_all=True, horizon=_horizon(ev, node), second=ev.second)


@lru_cache(maxsize=1024)
def _at_point(term: Term, t: Term, point: Term) -> Term:
    return substituted(term, {t: point})
