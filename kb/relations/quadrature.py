"""Integrals by double-exponential quadrature, with an error estimate and a test for divergence.

mpmath's `quad` returns a number for a divergent integral and loses digits at a kink, both without a word.
"""

from collections.abc import Callable, Iterator
from contextlib import suppress
from fractions import Fraction
from functools import lru_cache
from itertools import count, pairwise
from typing import Any, NamedTuple

from mpmath import mp, mpf

from kb.relations.balls import (
    Ball,
    Diverges,
    Undefined,
    Unsure,
    Value,
    ball,
    is_complex,
    maybe_zero,
    sign,
    size,
)

Function = Callable[[Value], Value]
MAX_HALVINGS = 6
MAX_ZEROS = 24


class _Sample(NamedTuple):
    value: Value
    distance: Any
    weighted: Value


def integral(f: Function, low: Value, high: Value | None, switches: list[Function], digits: int) -> Value:
    """The integral from `low` up to `high`, which is None for infinity, split where a switch is zero."""
    if is_complex(low) or is_complex(high):
        raise Unsure
    cuts = sorted(
        (zero for switch in switches for zero in _zeros(switch, low, high)), key=lambda zero: ball(zero).mid
    )
    ends = [low]
    for cut in cuts:
        if not maybe_zero(cut - ends[-1]):
            ends.append(cut)
    pieces, directions = [], set()
    for a, b in pairwise([*ends, high]):
        try:
            pieces.append(_piece(f, a, b, digits))
        except Diverges as divergence:
            directions.add(divergence.direction)
    if directions:
        raise Diverges(directions.pop() if len(directions) == 1 else 0)
    return sum(pieces)


def _zeros(switch: Function, low: Value, high: Value | None) -> list[Value]:
    def at(t: Any) -> Any:
        return ball(switch(Ball(t))).mid.real

    start = ball(low).mid
    if high is None:
        grid = [start + mpf(1.47) ** j for j in range(-20, 60, 2)]
    else:
        # Uneven, so that no node is a zero and no period is in step with it.
        shares = [1e-12, *((j / 48.3) ** 1.1 for j in range(1, 49)), 1 - 1e-12]
        grid = [start + (ball(high).mid - start) * share for share in shares]
    with suppress(Unsure, Undefined, ZeroDivisionError):
        changes = [(s, t) for (s, a), (t, b) in pairwise((t, at(t)) for t in grid) if a * b < 0]
        if len(changes) <= (MAX_ZEROS if high is not None else 4):
            zeros = [_root(at, *change) for change in changes]
            return [
                Fraction(0) if abs(z) < mp.eps * 2**20 else Ball(z, abs(z) * mp.eps * 2**20) for z in zeros
            ]
    return []


def _root(f: Callable[[Any], Any], a: Any, b: Any) -> Any:
    """By the Illinois method. mpmath's solvers return the middle of the bracket when they stop early."""
    at_a, at_b = f(a), f(b)
    for _ in range(60):
        c = b - at_b * (b - a) / (at_b - at_a)
        if abs(c - b) <= abs(b) * mp.eps * 16 or not (at_c := f(c)):
            break
        a, at_a = (b, at_b) if at_c * at_b < 0 else (a, at_a / 2)
        b, at_b = c, at_c
    return c


@lru_cache(maxsize=20_000)
def _node(u: float, finite: bool, precision: int) -> tuple[Any, Any]:
    """How far the node at `u` is from its end, in a unit interval or a half-line, and its weight."""
    growth, speed = mp.exp(mp.pi / 2 * mp.sinh(u)), mp.pi / 2 * mp.cosh(u)
    if not finite:
        return growth, growth * speed
    share = 1 / (1 + max(growth, 1 / growth) ** 2)
    return share, 2 * speed * share * (1 - share)


def _piece(f: Function, low: Value, high: Value | None, digits: int) -> Value:
    length = ball(1 if high is None else high - low)

    def sample(u: float) -> _Sample:
        share, weight = _node(u, high is not None, mp.prec)
        step = length * Ball(share)
        value = ball(f(high - step if high is not None and u > 0 else low + step))
        return _Sample(value, step.mid, Ball(value.mid * weight, value.radius * weight))

    tolerance, middle = mpf(10) ** -digits, sample(0)
    left, right = (list(_outward(sample, way, middle, tolerance)) for way in (-0.5, 0.5))
    terms = [each.weighted for each in (*reversed(left), middle, *right)]
    cutoff = sum(map(size, terms)) * tolerance
    tails = [_tail(side, cutoff) for side in (left, right)]
    kept = [(at - len(left)) / 2 for at, weighted in enumerate(terms) if size(weighted) > cutoff] or [0]
    first, last = max(kept[0] - 0.5, -len(left) / 2), min(kept[-1] + 0.5, len(right) / 2)
    step, estimate, change = 0.5, mp.fsum(each.mid for each in terms) / 2, mp.inf
    for halving in range(MAX_HALVINGS):
        terms += [sample(first + (j + 0.5) * step).weighted for j in range(int((last - first) / step))]
        step /= 2
        scale = mp.fsum(map(size, terms)) * step or mpf(1)
        before, estimate = estimate, mp.fsum(each.mid for each in terms) * step
        earlier, change = change, abs(estimate - before) / scale
        # Once each halving doubles the digits, the last change overstates the error that is left.
        error = change**1.5 if change < min(earlier**1.5, 1e-5) else 10 * max(change, earlier / 10)
        if error + tolerance < 2 * tolerance + sum(tails) / scale and halving:
            break
    if error > 1e-6:
        raise Unsure
    noise = mp.fsum(each.radius for each in terms) * step
    return length * Ball(estimate, scale * error + noise + 10 * cutoff + sum(tails))


def _outward(
    sample: Callable[[float], _Sample], way: float, middle: _Sample, tolerance: Any
) -> Iterator[_Sample]:
    """Samples toward one end, until they are negligible or precision runs out."""
    total = size(middle.weighted)
    for at in count(1):
        try:
            each = sample(at * way)
        except Unsure:
            if at < 5:
                raise
            return
        if at >= 5 and maybe_zero(each.value) and each.weighted.radius > total * 1e-6:
            return
        yield each
        total += size(each.weighted)
        if at >= 60 or (at >= 6 and size(each.weighted) <= total * tolerance):
            return


def _tail(side: list[_Sample], cutoff: Any) -> Any:
    """A bound on what lies beyond the last sample."""
    last = size(side[-1].weighted)
    if last <= cutoff or last <= 1e-7 * sum(size(each.weighted) for each in side):
        return last
    masses = [abs(each.value.mid) * each.distance for each in side[-3:]]
    if all(b >= a * (1 - mpf(1e-15)) for a, b in pairwise(masses)):
        signs = {0 if is_complex(each.value) else sign(each.value) for each in side[-3:]}
        raise Diverges(signs.pop() if len(signs) == 1 else 0)
    raise Unsure
