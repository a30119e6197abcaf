"""Infinite sums, limits and derivatives, from values alone. Each has an error estimate, or raises."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from itertools import accumulate, pairwise
from math import comb, prod
from typing import Any

from mpmath import mp, mpf

from kb.relations.balls import (
    Ball,
    Diverges,
    Undefined,
    Unsure,
    Value,
    ball,
    inverse,
    is_complex,
    maybe_zero,
    sign,
    size,
)
from kb.relations.functions import apply
from kb.relations.quadrature import Function, integral

FIRST_TERMS = 64
MAX_TERMS = 4096


def series(f: Function, digits: int, *, waves: bool) -> Value:
    """f(0) + f(1) + ... With `waves`, a few terms of one sign do not show that all have it.

    Extrapolation sums divergent series too, so terms far out are looked at first.
    """
    terms = [ball(f(Fraction(k))) for k in range(FIRST_TERMS)]
    far = dict(_far_terms(f))
    _rule_out_divergence(far, waves)
    # By Cauchy's condensation, k times the term at k stands for the part of the sum near k.
    masses = {k: k * max(map(size, pair)) for k, pair in far.items()}
    cutoff = mp.fsum(map(size, terms)) * mpf(10) ** -digits

    def beyond(start: int) -> Any:
        return max((mass for k, mass in masses.items() if k >= start), default=0)

    if beyond(MAX_TERMS) <= cutoff + beyond(0) * mpf(10) ** -digits:
        for length in range(FIRST_TERMS, MAX_TERMS if far else 0, 16):
            rest = length * max(map(size, terms[-16:])) + beyond(length)
            if rest <= cutoff:
                return sum(terms) + Ball(mpf(0), 10 * rest)
            terms += [ball(f(Fraction(k))) for k in range(length, length + 16)]
            cutoff += mp.fsum(map(size, terms[-16:])) * mpf(10) ** -digits
        raise Unsure
    steady = _common_sign(terms[-16:]) != 0
    sizes = list(masses.values()) if steady else [mass / k for k, mass in masses.items()]
    with suppress(Unsure):
        if max(sizes[1:], default=0) <= sizes[0] * (1 if steady else 10):  # No hump is still to come.
            return extrapolated(terms)
    if not steady or waves:
        raise Unsure
    return sum(terms) + _smooth_tail(f, digits)


def _far_terms(f: Function) -> Iterator[tuple[int, list[Value]]]:
    with suppress(Unsure):
        for power in (6, 8, 10, 12, 16, 24, 32, 48, *(mp.prec * share // 8 for share in (2, 3, 4, 6))):
            pair = [ball(f(Fraction(2**power + j))) for j in (0, 1)]
            if power > 6 and all(maybe_zero(each) and each.radius * 2**power > 1e-40 for each in pair):
                return  # Cancellation has taken every digit.
            yield 2**power, pair


def _rule_out_divergence(far: dict[int, list[Value]], waves: bool) -> None:
    last = list(far.items())[-3:]
    if len(last) < 3 or last[0][0] < 2**24 or any(all(map(maybe_zero, pair)) for _, pair in last):
        return
    direction = 0 if waves else _common_sign([each for _, pair in last for each in pair])
    sizes = [max(map(size, pair)) * (k if direction else 1) for k, pair in last]
    if all(b >= a * (0.01 if waves and sizes[0] > 1e-3 else 1 - mpf(1e-15)) for a, b in pairwise(sizes)):
        raise Diverges(direction)


def _common_sign(values: Sequence[Value]) -> int:
    signs = {0 if is_complex(value) or maybe_zero(value) else sign(value) for value in values}
    return signs.pop() if len(signs) == 1 else 0


def extrapolated(terms: Sequence[Value]) -> Value:
    """The sum of a convergent series from its first terms, by Levin's transform, or else by Shanks's."""
    mids = [ball(each).mid for each in terms if not maybe_zero(each)]
    if len(mids) < 16:
        raise Unsure
    sums, noise = list(accumulate(mids)), mp.fsum(ball(each).radius for each in terms)

    def levin(n: int) -> Any:
        weights = [(-1) ** j * comb(n, j) * mpf(j + 1) ** (n - 2) / mids[j] for j in range(n + 1)]
        return mp.fdot(weights, sums[: n + 1]) / mp.fsum(weights)

    def by_levin() -> list[Any]:
        return [levin(n) for n in range(len(mids) - 1, 6, -3)]

    def by_shanks() -> list[Any]:
        return [row[-1] for row in mp.shanks(sums)[1::2]][::-1]

    for method in (by_levin, by_shanks):
        with suppress(ZeroDivisionError):
            # Only the highest orders have seen every term.
            best, *others = method()[:3] or [0]
            error = 100 * max((abs(best - other) for other in others), default=mp.inf)
            if error < 1e-9 * max(map(abs, sums)):
                return Ball(best, error + 100 * noise)
    raise Unsure


def _smooth_tail(f: Function, digits: int) -> Value:
    """The sum after the first terms, as an integral with Gregory's corrections."""
    try:
        total = integral(f, Fraction(FIRST_TERMS), None, [], digits)
    except Undefined:
        raise Unsure from None  # The terms need not make sense between whole numbers.
    differences, weights = [f(Fraction(FIRST_TERMS + k)) for k in range(30)], [Fraction(-1)]
    while differences:
        parts = (weight * Fraction((-1) ** j, j + 2) for j, weight in enumerate(reversed(weights)))
        weights.append(sum(parts, Fraction(0)))
        correction = -weights[-1] * differences[0]
        total += correction
        differences = [b - a for a, b in pairwise(differences)]
    return total + Ball(mpf(0), 100 * size(correction))


def product(f: Function, digits: int, *, waves: bool) -> Value:
    """f(0) * f(1) * ..."""

    def logarithm(k: Value) -> Value:
        factor = f(k + 16)
        if not is_complex(factor) and sign(factor) <= 0:
            raise Unsure
        return apply("log", factor)

    first = prod(f(Fraction(k)) for k in range(16))
    try:
        return first if first == 0 else first * apply("exp", series(logarithm, digits, waves=waves))
    except Diverges as divergence:
        if divergence.direction < 0:
            return Fraction(0)
        raise Diverges(divergence.direction * _common_sign([first])) from None


def oscillating(f: Function, start: Value, phases: list[Function], digits: int) -> Value:
    """The integral to infinity, as a series of half waves. Each phase must grow at a steady rate."""
    rates = [abs(phase(start + 2) - phase(start + 1)) for phase in phases]
    later = [abs(phase(start + 8) - phase(start + 7)) for phase in phases]
    if not rates or not all(maybe_zero(a - b) for a, b in zip(rates, later, strict=True)):
        raise Unsure
    step = Ball(+mp.pi) * inverse(max(rates, key=size))

    def wave(k: Value) -> Value:
        return integral(f, start + k * step, start + (k + 1) * step, [], digits)

    def height(k: int) -> Any:
        return max(size(wave(k + Fraction(j, 2))) for j in range(2))

    near, far = height(26), height(2**100)
    if far > near / 2:
        raise Diverges
    terms = [wave(k) for k in range(28)]
    if far * (2**96 if _common_sign(terms[-8:]) else 10) > near:
        raise Unsure
    return extrapolated(terms)


def limit(f: Function) -> Value:
    """The limit of f(n) as n grows. A fraction that it is given is a whole number."""
    precision = mp.prec
    # Sizes such as 2**(2**50) settle logarithms, but only where nothing cancels.
    with suppress(Unsure):
        return _settled([[f(Ball(mp.ldexp(1, 2 ** (50 * j))))] for j in (1, 2, 3)])
    with suppress(Unsure), mp.workprec(4 * precision):
        starts = [2 ** (precision * j // 4) for j in (1, 2, 3)]
        return _settled([[f(Fraction(start + k)) for k in (0, 1, 2, 5)] for start in starts])
    values = [f(Fraction(n)) for n in range(4, 44)]
    steps = [b - a for a, b in pairwise(values)]
    if all(map(maybe_zero, steps)):
        return values[-1] + Ball(mpf(0), max(map(size, steps)))
    if size(steps[-1]) * (2.5 if _common_sign(steps[-8:]) else 1.2) > size(steps[len(steps) // 2 - 2]):
        raise Unsure
    return values[0] + extrapolated(steps)


def _settled(groups: list[list[Value]]) -> Value:
    """The limit, from groups of neighbouring values that are ever further out."""
    first, middle, last = (ball(group[0]) for group in groups)
    if any(ball(each).radius > 1e-30 * max(1, size(each)) for group in groups for each in group):
        raise Unsure
    early, late = size(middle - first), max(size(each - middle) for each in groups[2])
    if late <= early / 16 or late <= 1e-30 * max(size(last), 1e-10):
        return Ball(last.mid, 2 * late)
    spreads = [max(size(each - group[0]) for each in group) for group in groups]
    if spreads[2] > max(spreads[0], size(last), 1e-20) / 100:
        raise Diverges(_common_sign(groups[2]) if size(last) > 100 * size(middle) else 0)
    if late >= 0.9 * early and size(first) < size(middle) < size(last) and late > size(last) / 100:
        raise Diverges(_common_sign([middle, last]))
    raise Unsure


def common_limit(paths: list[Function]) -> Value:
    """The limit along each of the paths on which the function has values."""
    values, directions, faults = [], set(), []
    for path in paths:
        try:
            values.append(limit(path))
        except Diverges as divergence:
            directions.add(divergence.direction)
        except Undefined as fault:
            faults.append(fault)
    if directions:
        raise Diverges(directions.pop() if len(directions) == 1 and not values else 0)
    if not values:
        raise faults[0]
    if not all(maybe_zero(value - values[0]) for value in values):
        raise Undefined("depends on the side")
    return values[0]


def derivative(f: Function, order: int, fine: int) -> Value:
    """The derivative of f at 0, by steps of 2**-fine to both sides, which disagree at a corner."""

    def quotient(step: Fraction) -> Value:
        terms = ((-1) ** (order - j) * comb(order, j) * f(j * step) for j in range(order + 1))
        return sum(terms) * inverse(step**order)

    with mp.workprec(mp.prec + order * fine):
        coarse_right, coarse_left, right, left = (
            quotient(Fraction(way, 2**power)) for power in (fine * 2 // 3, fine) for way in (1, -1)
        )
        drift = size(right - coarse_right) + size(left - coarse_left)
        if not maybe_zero(right - left) and size(right - left) > size(coarse_right - coarse_left) / 2:
            raise Undefined
        if not maybe_zero(right - coarse_right) and size(right) > 1e6 * size(coarse_right):
            raise Undefined
        return right + Ball(mpf(0), 2 * drift)
