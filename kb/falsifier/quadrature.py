"""Estimates of integrals that Arb cannot enclose: improper ones, and those with a singular end.

The first method is double-exponential quadrature. The second sums Gauss's rule over panels that halve towards
each end. Both test for divergence, where a library would return a number without a word.
"""

from collections.abc import Callable, Iterator
from functools import lru_cache
from itertools import accumulate, count, pairwise
from typing import NamedTuple

from flint import acb, arb, ctx

from kb.falsifier.extrapolation import levin, wynn
from kb.falsifier.growth import has_faded, keeps_up
from kb.falsifier.values import (
    Diverges,
    Function,
    Unsure,
    Value,
    blurred,
    common_sign,
    may_be_zero,
    radius,
    size,
)

MAX_HALVINGS = 6
PANELS = 36


class _Node(NamedTuple):
    value: Value
    distance: Value
    weighted: Value


def integral(f: Function, cuts: list[Value], *, endless: bool, digits: int, second: bool) -> Value:
    """From the first cut to the last, or on to infinity."""
    pieces, directions = [], set()
    for low, high in pairwise([*cuts, *[None] * endless]):
        try:
            pieces.append(_by_panels(f, low, high) if second else _double_exponential(f, low, high, digits))
        except Diverges as divergence:
            directions.add(divergence.direction)
    if directions:
        raise Diverges(directions.pop() if len(directions) == 1 else 0)
    return sum(pieces)


def oscillating(f: Function, start: Value, half_wave: Value, *, digits: int, second: bool) -> Value:
    """To infinity, as a series of half waves."""
    step = half_wave * (3 if second else 1)

    def wave(k: Value) -> Value:
        return sum(
            _gauss(f, start + step * (k + arb(j) / 3), start + step * (k + arb(j + 1) / 3)) for j in range(3)
        )

    near, far = (max(size(wave(k + arb(j) / 2)) for j in range(2)) for k in (arb(26), arb(2) ** 100))
    if far > near / 2:
        raise Unsure if has_faded(f, far / size(step) / 10) else Diverges
    head = integral(f, [start, start + step], endless=False, digits=digits, second=second)
    terms = [wave(arb(k)) for k in range(1, 30)]
    if far * (2**96 if common_sign(terms[-8:]) else 10) > near:
        raise Unsure
    return head + levin(terms)


@lru_cache(maxsize=8)
def _rule(order: int) -> list[tuple[Value, Value]]:
    with ctx.workprec(320):
        return [arb.legendre_p_root(order, k, weight=True) for k in range(order)]


def _gauss(f: Function, low: Value, high: Value) -> Value:
    middle, half = acb(low + high) / 2, acb(high - low) / 2
    rough, fine = (half * sum(weight * f(middle + half * x) for x, weight in _rule(n)) for n in (20, 28))
    # On a panel that it resolves, each further node gains as many digits as the last.
    change, scale = size(fine.mid() - rough.mid()), size(fine)
    return blurred(fine, change * (change / scale) ** 0.3 if change < scale * 1e-12 else 10 * change)


def _by_panels(f: Function, low: Value, high: Value | None) -> Value:
    length = acb(1 if high is None else (high - low) / 2)
    shares = [arb(2) ** -j for j in range(PANELS + 1)]
    ends = [[low + length * share for share in shares]]
    ends.append(
        [low + 1 / share for share in shares] if high is None else [high - length * share for share in shares]
    )
    total, directions = acb(0), []
    for edges, way in zip(ends, (-1, 1), strict=True):
        panels = [way * _gauss(f, a, b) for a, b in pairwise(edges)]
        last = [panel.mid() for panel in panels[-8:]]
        sizes = list(map(size, last))
        if (
            not last[-1].is_zero()
            and sizes[-1] > radius(panels[-1]) / 1e6
            and all(b >= a * (1 - 1e-9) for a, b in pairwise(sizes))
        ):
            directions.append(common_sign(last))
        else:
            total += wynn(list(accumulate(panels)))
    if directions:
        raise Diverges(directions[0] if len(set(directions)) == 1 else 0)
    if not radius(total) < 1e-6 * max(size(total), arb(1e-20)):
        raise Unsure
    return total


@lru_cache(maxsize=20_000)
def _node(u: float, finite: bool, precision: int) -> tuple[Value, Value]:
    """How far the node at `u` is from its end, in a unit interval or a half-line, and its weight."""
    speed = arb.pi() / 2 * arb(u).cosh()
    growth = (arb.pi() / 2 * arb(abs(u) if finite else u).sinh()).exp()
    share = 1 / (1 + growth**2)
    return (
        (share.mid(), (2 * speed * share * (1 - share)).mid())
        if finite
        else (growth.mid(), (growth * speed).mid())
    )


def _double_exponential(f: Function, low: Value, high: Value | None, digits: int) -> Value:
    length = acb(1 if high is None else high - low)

    def node(u: float) -> _Node:
        share, weight = _node(u, high is not None, ctx.prec)
        value = acb(f(high - length * share if high is not None and u > 0 else low + length * share))
        return _Node(value, size(length * share), value * weight)

    tolerance, middle = arb(10) ** -digits, node(0)
    left, right = (list(_outward(node, way, middle, tolerance)) for way in (-0.5, 0.5))
    terms = [each.weighted for each in (*reversed(left), middle, *right)]
    cutoff = sum(map(size, terms)) * tolerance
    inward = (lambda x: f(1 / x) / x) if low == 0 else None
    onward = (lambda x: f(x) * x) if high is None else None
    tails = _tail(left, cutoff, inward) + _tail(right, cutoff, onward)
    kept = [(at - len(left)) / 2 for at, weighted in enumerate(terms) if size(weighted) > cutoff] or [0]
    first, last = max(kept[0] - 0.5, -len(left) / 2), min(kept[-1] + 0.5, len(right) / 2)
    step, estimate, change = 0.5, sum(terms, acb(0)).mid() / 2, 1.0
    for halving in range(MAX_HALVINGS):
        terms += [node(first + (j + 0.5) * step).weighted for j in range(int((last - first) / step))]
        step /= 2
        scale = size(sum(map(size, terms)) * step)
        scale = scale if scale > 0 else arb(1)
        before, estimate = estimate, sum(terms, acb(0)).mid() * step
        earlier, change = change, float(size(estimate - before) / scale)
        # Once each halving doubles the digits, the last change overstates the error that is left.
        error = change**1.5 if change < min(earlier**1.5, 1e-5) else 10 * max(change, earlier / 10)
        if halving and error < tolerance + tails / scale:
            break
    if error > 1e-6:
        raise Unsure
    return length * blurred(estimate, scale * error + sum(map(radius, terms)) * step + 10 * cutoff + tails)


def _outward(node: Callable[[float], _Node], way: float, middle: _Node, tolerance: Value) -> Iterator[_Node]:
    """Nodes toward one end, until they are negligible or precision runs out."""
    total = size(middle.weighted)
    for at in count(1):
        try:
            each = node(at * way)
        except Unsure:
            if at < 5:
                raise
            return
        if at >= 5 and may_be_zero(each.value) and radius(each.weighted) > total * 1e-6:
            return
        yield each
        total += size(each.weighted)
        if at >= 60 or (at >= (12 if way > 0 else 6) and size(each.weighted) <= total * tolerance):
            return


def _tail(side: list[_Node], cutoff: Value, mass: Function | None) -> Value:
    """A bound on what lies beyond the last node. `mass` is the value times the distance, further out."""
    last = size(side[-1].weighted)
    masses = [(each.distance, size(each.value) * each.distance) for each in side[-3:]]
    if not may_be_zero(side[-1].value) and len(masses) == 3 and keeps_up(masses, 1e-9):
        if mass and has_faded(mass, masses[0][1]):
            raise Unsure
        raise Diverges(common_sign([each.value for each in side[-3:]]))
    if last <= cutoff or last <= 1e-7 * sum(size(each.weighted) for each in side):
        return last
    raise Unsure
