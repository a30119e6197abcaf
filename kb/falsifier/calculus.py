"""The value at a point of a sum, a product, an integral, a limit or a derivative."""

from contextlib import suppress
from dataclasses import replace
from functools import lru_cache, partial, reduce
from itertools import product
from operator import add, mul
from typing import TYPE_CHECKING, Any

from flint import acb, arb, ctx, fmpq

from kb.falsifier import enclosures, limits, quadrature, series
from kb.falsifier.landmarks import (
    SMOOTH_WAVES,
    WAVES,
    constants,
    has_slow_beat,
    hides_switch,
    horizon,
    landmarks,
    oscillates,
    steady_rates,
)
from kb.falsifier.values import (
    NOT_WHOLE,
    Diverges,
    Function,
    NoValue,
    Unsure,
    Value,
    is_exact,
    may_be_zero,
    sign,
    size,
)
from kb.kernel.inference import Refusal, both
from kb.kernel.slopes import differentiated
from kb.terms.binding import body_at, derivative, opened, substituted
from kb.terms.errors import FormulaError
from kb.terms.sorts import SIGNS
from kb.terms.term import INFINITIES, ONE, Term, having

if TYPE_CHECKING:
    from kb.falsifier.evaluation import Evaluation

MAX_TERMS = 3000
"""Of a finite sum that is added up. A longer one is enclosed in blocks."""
MAX_LANDMARK = 30_000
"""How far out in a series something may still happen."""
MAX_ORDER, MAX_ANALYTIC_ORDER = 8, 40
"""Of a derivative."""
_POLES_TO_THE_LEFT = ("gamma", "factorial", "digamma", "polygamma", "loggamma", "beta", "binomial")
_OFF_LINE = ((0, 1), (0, -1), (1, 1), (-3, 1), (5, 1), (-2, -3), (9, -1))
_opened = lru_cache(maxsize=1024)(opened)


def value(ev: "Evaluation", node: Term) -> Value:
    t, body = _opened(node, *ev.bound)
    way = {"Integral": _integral, "Limit": _limit, "Derivative": _derivative}.get(node.head, _sum)
    return way(ev, node, t, body)


def universal(ev: "Evaluation", node: Term) -> bool:
    """False if it fails just beside an end of its range. No number of points shows it true."""
    t, implication = _opened(node, *ev.bound)
    ends = [end for each in having(implication.args[0], *SIGNS) for end in each.args if end != t]
    step = fmpq(1) if t.sort == "integer" else fmpq(1, 10**30 + 57)
    for end, way in product(ends, (0, 1, -1)):
        with suppress(Unsure, NoValue):
            if not replace(ev, bound={**ev.bound, t: ev.value(end) + way * step}, _known={}).truth(
                implication
            ):
                return False
    raise Unsure


def _index(ev: "Evaluation", end: Term) -> int:
    index = ev.sharpened(end, ev.value(end))
    if is_exact(index) and index.q == 1:
        return int(index)
    raise NoValue(NOT_WHOLE) if not acb(index).contains_integer() else Unsure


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
        return combine(over(range(start, start + 500)), enclosures.in_blocks(ev, node, t, body, start, stop))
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
        reach = max((way * (float(acb(place).real) - start) for place in landmarks(ev, body, t)), default=0)
        if reach > MAX_LANDMARK or hides_switch(body, t):
            raise Unsure
        skipped = int(reach) + 2 if reach > 8 else 0
        parts.append(over(range(start, start + way * skipped, way)))
        ev.estimated = True
        tail = series.series if node.head == "Sum" else series.product
        terms = partial(along, start + way * skipped, way)
        # A sum cannot tell a wave from one that turns once more with each term.
        rates = steady_rates(ev, body, t, fmpq(start + way * skipped), way) or []
        has_beat = has_slow_beat([*rates, arb.pi()], arb(1), period=2 * arb.pi())
        probes = [k for k in _humps(ev, node) if k > way * start + skipped]
        probes = [k - way * start - skipped for k in probes]
        parts.append(tail(terms, probes, waves=oscillates(body, t), beats=has_beat, second=ev.second))
    return reduce(combine, parts)


def _humps(ev: "Evaluation", node: Term) -> set[int]:
    """Indexes at which a term may be large although its neighbours far and near are not."""
    sizes = [int(float(each)) for each in constants(ev, node) if series.FIRST_TERMS < each < 10**12]
    return {*sizes, *(each // 2 for each in sizes)}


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
        return enclosures.integral(ev, t, body, low, high)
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
    for place in sorted((way * place for place in landmarks(ev, body, t)), key=lambda x: acb(x).real.mid()):
        if sign(place - cuts[-1]) > 0 and (end is None or sign(end - place) > 0):
            cuts.append(place)
    how: dict[str, Any] = {"digits": ev.digits, "second": ev.second}
    try:
        return quadrature.integral(along(body), cuts + [end] * (end is not None), endless=end is None, **how)
    except (Unsure, Diverges):
        if end is not None or not oscillates(body, t):
            raise
    rates = steady_rates(ev, body, t, way * cuts[-1], way)
    if not rates or has_slow_beat(rates, max(rates, key=size)):
        raise Unsure
    head = quadrature.integral(along(body), cuts, endless=False, **how)
    return head + quadrature.oscillating(along(body), cuts[-1], arb.pi() / max(rates, key=size), **how)


def _limit(ev: "Evaluation", node: Term, t: Term, body: Term) -> Value:
    point, (over, sides) = node.args[1], node.value
    ev.estimated = True
    costly = any(t in part.free for part in having(body, "Sum", "Product", "Integral"))
    how: dict[str, Any] = {"horizon": horizon(ev, node), "second": ev.second}

    def place(way: Value, n: Value) -> Value:
        return way * n if point in INFINITIES else ev.value(point) + way / n

    def along(way: Value, n: Value) -> Value:
        try:
            return ev.at(body, t, place(way, n))
        except Diverges as inner:  # The body then has no value, which is not to tend to infinity.
            fault = NoValue(inner.how)
            fault.part = inner.part
            raise fault from None

    if point in INFINITIES:
        whole = over == "integer" or any(
            t in end.free for each in having(body, "Sum", "Product") for end in each.args[1:]
        )
        _doubt_waves(ev, t, body, partial(place, INFINITIES[point]), whole=whole, horizon=how["horizon"])
        if costly and how["horizon"] <= limits.NEAR_HORIZON:
            with suppress(Unsure):
                return limits.extrapolated(partial(along, INFINITIES[point]), second=ev.second)
        found = limits.limit(partial(along, INFINITIES[point]), whole=whole, **how)
        if over == "complex":
            # Whether it must hold in every direction or only along the line is not for a test to settle.
            try:
                limits.common_limit([partial(along, way) for way in _ways("+-", over)], need_all=True, **how)
            except NoValue:
                raise Unsure from None
        return found
    for way in _ways(sides, "real"):
        _doubt_waves(ev, t, body, partial(place, way), whole=False, horizon=how["horizon"])
    paths: list[Function] = [partial(along, way) for way in _ways(sides, over)]
    if over == "complex" and having(body, "re", "im", "conjugate"):
        # What is not analytic can have one limit along every line and another along a parabola.
        paths += [lambda n: along(1 + acb(0, 1) / n, n), lambda n: along(acb(0, 1) + 1 / n, n)]
    return limits.common_limit(paths, need_all=over == "complex", **how)


def _doubt_waves(
    ev: "Evaluation", t: Term, body: Term, place: Function, *, whole: bool, horizon: int
) -> None:
    """tan(x)/x is tiny at every sample, and has no limit. So a limit must hold at any phase of a wave."""
    waves = [part for part in having(body, *WAVES, *_POLES_TO_THE_LEFT) if t in part.free and not part.loose]
    if not waves:
        return
    bits = min(max(48, 3 * horizon), 2000)
    try:
        with ctx.workprec(ctx.prec + 70 * bits):
            places = [place(n) for n in limits.scattered(4 * bits, 3, whole=whole, seed=2)]
            ev.loosened |= (loose := {wave for wave in waves if _never_settles(ev, wave, t, places)})
            try:
                if loose and not limits.is_squeezed(lambda n: ev.at(body, t, place(n)), bits):
                    ev.doubtful = True
            finally:
                ev.loosened -= loose
    except NoValue:
        pass  # The limit itself meets the same fault.


def _never_settles(ev: "Evaluation", wave: Term, t: Term, places: list[Value]) -> bool:
    if wave.head in _POLES_TO_THE_LEFT:
        return any(acb(ev.at(arg, t, places[0])).real < -1000 for arg in wave.args)
    phase = wave.args[0] / wave.args[1] if wave.head == "Mod" else wave.args[-1]
    turn = acb.sin if wave.head in SMOOTH_WAVES else acb.sin_pi
    sizes = [abs(turn(acb(acb(ev.at(phase, t, each)).real))) for each in places]
    return wave.head in ("gcd", "lcm") or not all(abs(a - sizes[0]) < 1e-3 for a in sizes)


def _ways(sides: str, over: str) -> list[Value]:
    off_line = [acb(*way) for way in _OFF_LINE] if over == "complex" else []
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
    while order and body.head == "Derivative" and body.args[1:] == (t, ONE) and t not in body.args[0].free:
        order, body = order + 1, body_at(body, t)
    point = node.args[1]
    ev.value(point)  # It needs a value even if the body ignores it.
    centre = ev.value(_at_point(body, t, point))
    if order == 0:
        return centre
    enclosed = partial(enclosures.derivative, ev, t, body, point, order)
    if 3 < order <= MAX_ANALYTIC_ORDER:  # A lower one is better had by the rules, which may give it exactly.
        with suppress(Unsure):
            return enclosed()
    if order > MAX_ORDER:
        raise Unsure
    plain = body
    for _ in range(order - 1):
        body = derivative(body, t)
    there = _at_point(body, t, point)
    ev.value(there)
    with suppress(Unsure, NoValue):
        if (found := _slope(body, t)) and ev.truth(_at_point(found[1], t, point)):
            return ev.value(_at_point(found[0], t, point))
    with suppress(Unsure):
        return enclosed()
    ev.estimated = True

    def quotient(step: Value) -> Value:
        return (ev.at(body, t, ev.value(point) + step) - ev.value(there)) / step

    if any(t in part.free for part in having(body, "Integral", "Sum", "Limit", "Derivative", "Product")):
        # No step may cross a place where the body changes its form.
        gaps = [ev.value(point) - place for place in (fmpq(0), *landmarks(ev, plain, t))]
        room = min([arb(1), *(size(gap) for gap in gaps if not may_be_zero(gap))])
        return limits.coarse_derivative(quotient, room, second=ev.second)
    paths: list[Function] = [
        partial(lambda way, n: quotient(way / n), way) for way in _ways("+-", node.value[0])
    ]
    return limits.common_limit(paths, need_all=True, horizon=horizon(ev, node), second=ev.second)


@lru_cache(maxsize=1024)
def _at_point(term: Term, t: Term, point: Term) -> Term:
    return substituted(term, {t: point})
