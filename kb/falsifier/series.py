"""Infinite sums and products, from their terms. Both methods look far out before they believe a tail."""

from contextlib import suppress
from functools import cache, partial
from itertools import pairwise
from math import prod

from flint import acb, arb, ctx, fmpq

from kb.falsifier.extrapolation import levin, wynn
from kb.falsifier.growth import has_faded, keeps_up
from kb.falsifier.quadrature import integral
from kb.falsifier.values import (
    Diverges,
    Function,
    NoValue,
    Unsure,
    Value,
    blurred,
    common_sign,
    may_be_zero,
    radius,
    sign,
    size,
)

FIRST_TERMS = 64
MAX_TERMS = 4096
DIGITS = 36


def series(f: Function, probes: list[int], *, waves: bool, beats: bool, second: bool) -> Value:
    """f(0) + f(1) + ... With `waves`, a few terms of one sign do not show that all have it.

    It is cut short only if negligible at the `probes` too, and extrapolated only with no slow `beats`.
    """
    terms = [acb(f(fmpq(k))) for k in range(FIRST_TERMS)]
    far = _far_terms(f, second)
    _rule_out_divergence(f, far, waves)
    # By Cauchy's condensation, k times the term at k stands for the part of the sum near k.
    masses = {k: k * max(map(size, group)) for k, group in far.items()}

    def beyond(start: int) -> Value:
        return max((mass for k, mass in masses.items() if k >= start), default=arb(0))

    def cutoff() -> Value:
        return sum(map(size, terms)) * arb(10) ** -(DIGITS + 10 * second)

    if len(far) < 3:
        raise Unsure
    if beyond(MAX_TERMS) <= cutoff() + beyond(0) * arb(10) ** -DIGITS:
        for length in range(FIRST_TERMS, MAX_TERMS, 32):
            if (rest := length * max(map(size, terms[-16:])) + beyond(length)) <= cutoff():
                if all(size(f(fmpq(k))) <= cutoff() for k in probes if k >= length):
                    return blurred(sum(terms), 10 * rest)
            terms += [acb(f(fmpq(k))) for k in range(length, length + 32)]
        raise Unsure
    if len(far) < 4 or beats:
        raise Unsure
    steady = common_sign(terms[-16:]) != 0 and not waves
    sizes = [mass if steady else mass / k for k, mass in masses.items()]
    # A hump is still to come, or the terms were not seen to fall.
    if not (max(sizes[3:]) <= max(sizes[:3]) and sizes[-1] < min(sizes[0] / 2, sizes[-2] * 0.999)):
        raise Unsure
    if not waves and not second:
        with suppress(Unsure):
            return levin(terms)
    if steady:
        with suppress(Unsure, NoValue):
            return sum(terms) + _smooth_tail(f, second)
    return _windowed(f, second)


def _far_terms(f: Function, second: bool) -> dict[int, list[Value]]:
    found = {}
    with suppress(Unsure):
        for power in (6, 8, 10, 12, 16, 24, 32, 48, 64, 128, 384, 768, 1536):
            start = (3 if second else 2) * 2 ** (power - 1)
            with ctx.workprec(ctx.prec + 2 * power):
                group = [acb(f(fmpq(start + j))) for j in (0, 1, 2, 5)]
            if all(map(may_be_zero, group)) and max(map(size, group)) * start > 1e-40:
                break  # Cancellation has taken every digit.
            found[start] = group
    return found


def _rule_out_divergence(f: Function, far: dict[int, list[Value]], waves: bool) -> None:
    last = list(far.items())[-3:]
    largest = [max(group, key=size) for _, group in last]
    if len(last) < 3 or last[0][0] < 2**24 or not all(radius(each) < size(each) * 1e-30 for each in largest):
        return
    direction = 0 if waves else common_sign([each for _, group in last for each in group])
    # Terms that do not vanish, or that are of one sign and no smaller than 1/k or 1/(k*log(k)).
    scales: list[Function] = [lambda k: k, lambda k: k * acb(k).log()] if direction else [lambda _: 1]
    for scale in scales:
        sizes = [(k, size(each * scale(k))) for (k, _), each in zip(last, largest, strict=True)]
        least = min(each for _, each in sizes)
        # Where the furthest terms cannot be had, as near a radius of convergence, only a steep rise counts.
        is_plain = last[-1][0] >= 2**1535 or size(largest[-1]) > 1000 * size(largest[0])
        if is_plain and (keeps_up(sizes, 1e-50) or (waves and least > 0.3)):
            raise Unsure if has_faded(partial(_scaled, f, scale), least) else Diverges(direction)


def _scaled(f: Function, scale: Function, k: Value) -> Value:
    return f(k) * scale(k)


def _smooth_tail(f: Function, second: bool) -> Value:
    """The sum after the first terms, as an integral with Gregory's corrections."""
    total = integral(f, [fmpq(FIRST_TERMS)], endless=True, digits=DIGITS - 4, second=second)
    differences, weights = [acb(f(fmpq(FIRST_TERMS + k))) for k in range(30)], [fmpq(-1)]
    while differences:
        weights.append(sum(weight * fmpq((-1) ** j, j + 2) for j, weight in enumerate(reversed(weights))))
        correction = -weights[-1] * differences[0]
        total += correction
        differences = [b - a for a, b in pairwise(differences)]
    return blurred(total, 100 * size(correction))


def _windowed(f: Function, second: bool) -> Value:
    """Cut off smoothly, the sum loses its waves, and its error falls as powers of the length."""
    windows = _windows(second)
    terms = [acb(f(fmpq(k))) for k in range(len(windows[-1]))]
    sums = [sum(w * term for w, term in zip(window, terms, strict=False)) for window in windows]
    return blurred(wynn(sums), sum(map(size, terms)) * 1e-33)


@cache
def _windows(second: bool) -> list[list[Value]]:
    with ctx.workprec(192):
        lengths = [(190 if second else 160) * arb(2) ** (arb(j) / 4) for j in range(13)]
        return [[((k / n - 1) * 9).erfc().mid() / 2 for k in range(2 * int(float(n)))] for n in lengths]


def product(f: Function, probes: list[int], *, waves: bool, beats: bool, second: bool) -> Value:
    """f(0) * f(1) * ..."""

    def logarithm(k: Value) -> Value:
        factor = acb(f(k + 16))
        if not factor.real > 0:
            raise Unsure
        return factor.log()

    first = prod(f(fmpq(k)) for k in range(16))
    try:
        return (
            first
            if first == 0
            else first
            * series(logarithm, [k - 16 for k in probes], waves=waves, beats=beats, second=second).exp()
        )
    except Diverges as divergence:
        if divergence.direction < 0:
            return fmpq(0)
        if divergence.direction > 0:
            raise Diverges(sign(first)) from None
        raise Unsure from None
