"""The limit of a function of a growing number, from its values far out."""

import random
from contextlib import suppress
from functools import reduce
from itertools import pairwise
from math import log2

from flint import acb, arb, ctx, fmpq

from kb.falsifier.extrapolation import levin, wynn
from kb.falsifier.growth import has_faded, outermost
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
    size,
)

NEAR_HORIZON = 8
"""In bits. With no larger constant, the first two thousand values show where a sequence goes."""


def scattered(bits: int, pairs: int, *, whole: bool, seed: int) -> list[Value]:
    """Irregular numbers, so that no period is in step with them, and in pairs, so that a parity shows."""
    rng = random.Random(3 * bits + seed)
    starts = [rng.getrandbits(bits + j) | 1 << bits for j in range(pairs)]
    return [fmpq(n + j) if whole else fmpq(97 * n + rng.randrange(97), 97) for n in starts for j in (0, 1)]


def is_squeezed(f: Function, bits: int) -> bool:
    """Whether balls around the values shrink to a point, or move off to infinity."""
    with suppress(NoValue, Unsure):
        near, far = (acb(f(fmpq(2 ** (bits * scale)))) for scale in (1, 16))
        return bool(radius(far) <= max(radius(near) / 4, arb(1e-60)) or far.abs_lower() > 2 * size(near))
    return False


def limit(f: Function, *, whole: bool, horizon: int, second: bool) -> Value:
    """`horizon` is the length in bits of the largest number in f. The second method shares no point."""
    try:
        found = _estimate(f, whole, horizon, second)
    except Diverges as divergence:
        if not _goes_on(f, divergence):
            raise Unsure from None
        raise
    if (last := outermost(f)) is not None and not last.overlaps(blurred(found, 1e-9 * (1 + size(found)))):
        # Only a limit that is neared as slowly as 1/log(log(x)) is still so far off.
        if radius(found) < 1e-9 or not last.overlaps(blurred(found, 10 * radius(found))):
            raise Unsure
    return found


def _goes_on(f: Function, divergence: Diverges) -> bool:
    """Whether nothing shows that it comes to rest further out."""
    with suppress(NoValue, Unsure):
        if divergence.direction and has_faded(f, f(acb(arb(2) ** 768))):
            return False
    last = outermost(f)
    with suppress(NoValue, Unsure), ctx.workprec(1000):
        before = max(size(f(acb(arb(2) ** (2**500) * odd))) for odd in (1, 3))
        return last is None or bool(size(last) > before * (1.1 if divergence.direction else 0.5) > 1e-100)
    return last is None or bool(size(last) > 1e-100)


def _estimate(f: Function, whole: bool, horizon: int, second: bool) -> Value:
    base = max(48, 3 * horizon) * (3 if second else 2) // 2
    if base > 2000:
        raise Unsure

    def group(bits: int, pairs: int) -> list[Value]:
        return [acb(f(n)) for n in scattered(bits, pairs, whole=whole, seed=second)]

    found = None
    with suppress(Unsure), ctx.workprec(ctx.prec + 70 * base):
        try:
            found = _settled([group(base * scale, 4) for scale in (1, 4, 16)], giant=False)
        except (Unsure, Diverges):
            # It takes many points to tell a steady swing from one that dies slowly.
            found = _settled([group(base * scale, 24) for scale in (1, 4, 16)], giant=False)
    if found is None or radius(found) > 1e-30:
        # Sizes such as 2**(2**50) settle logarithms, but only where nothing cancels.
        powers, groups = [2 ** ((40 + 10 * second) * j) for j in (1, 2, 3)], []
        with suppress(Unsure, NoValue):
            groups = [[acb(f(acb(arb(2) ** n * odd))) for odd in (1, 3, 5)] for n in powers]
        with suppress(Unsure):
            if groups:
                return _settled(groups, giant=True)
    if found is None and horizon > NEAR_HORIZON:
        raise Unsure
    return extrapolated(f, second=second) if found is None else found


def _settled(groups: list[list[Value]], *, giant: bool) -> Value:
    """From groups of neighbouring values that are ever further out."""
    if any(not radius(each) <= 1e-30 * max(arb(1), size(each)) for group in groups for each in group):
        raise Unsure
    last = groups[2][0]
    early, late = (max(size(each - last) for each in group) for group in groups[:2])
    spreads = [size(reduce(acb.union, group).rad()) * 2 for group in groups]
    if max(late, spreads[2]) <= early / 4 or max(late, spreads[2]) <= 1e-60:
        return blurred(last, 2 * max(late, spreads[2]))
    least = [min(acb(each).abs_lower() for each in group) for group in groups]
    most = [max(map(size, group)) for group in groups]
    growth = 1.2 if giant else 1000
    if least[2] > growth * most[1] and least[1] > growth * most[0]:
        raise Diverges(common_sign(groups[1] + groups[2]))
    if not giant and spreads[2] > 1e-20 and spreads[2] > 0.8 * spreads[0] and spreads[2] > most[2] / 1000:
        if common_sign(groups[2]) == 0 or least[2] < 1.2 * most[0]:
            raise Diverges(0, "does not settle")
    raise Unsure


def extrapolated(f: Function, *, second: bool) -> Value:
    """For what cannot be computed far out, such as a long sum."""
    doubling = [acb(f(fmpq((2 if second else 3) << j))) for j in range(11 if second else 10)]
    found = None
    if not second:
        values = [acb(f(fmpq(n))) for n in range(4, 44)]
        steps = [b - a for a, b in pairwise(values)]
        if size(steps[-1]) * (2.5 if common_sign(steps[-8:]) else 1.2) <= size(steps[len(steps) // 2 - 2]):
            with suppress(Unsure):
                found = values[0] + levin(steps)
    found = wynn(doubling) if found is None else found
    # Odd indexes must get there too, and nothing may have changed on the way.
    near, far = (max((acb(f(fmpq(n + j))) - found).abs_lower() for j in (0, 1)) for n in (40, 2900))
    if far > near / 4:
        raise Unsure
    return found


def common_limit(paths: list[Function], *, need_all: bool, horizon: int, second: bool) -> Value:
    """The limit along each path. Unless all are needed, one with no values on it is left out."""
    values, directions, faults = [], set(), []
    for path in paths:
        try:
            values.append(limit(path, whole=False, horizon=horizon, second=second))
        except Diverges as divergence:
            directions.add(divergence.direction)
            how = divergence.how
        except NoValue as fault:
            faults.append(fault)
    if faults and (need_all or len(faults) == len(paths)):
        raise faults[0]
    if directions:
        raise (
            Diverges(directions.pop(), how)
            if len(directions) == 1 and not values
            else NoValue("depends on the direction")
        )
    for value in values[1:]:
        if not may_be_zero(gap := value - values[0]):
            raise NoValue("depends on the direction") if size(gap) > 1000 * radius(gap) else Unsure
    return values[0]


def coarse_derivative(quotient: Function, room: arb, *, second: bool) -> Value:
    """From difference quotients of what is itself an estimate, whose error a fine step would magnify."""
    if not room > 1e-300:
        raise Unsure
    scale = 2 ** -round(log2(float(room)))
    steps = [fmpq(1, (10**power + 7) * scale) for power in ((4, 7, 10) if second else (3, 6, 9))]
    pairs = [[acb(quotient(way * step)) for way in (1, -1)] for step in steps]
    (right, left), (near_right, near_left) = pairs[1:]
    gap = size(near_right - near_left)
    if gap > size(right - left) / 100 + 10 * radius(near_right - near_left):
        raise NoValue("depends on the direction") if gap > 0.9 * size(right - left) else Unsure
    roughest, rough, fine = ((a + b) / 2 for a, b in pairs)
    if (fine - rough).abs_lower() > size(rough - roughest) / 100:
        raise Unsure
    return blurred(fine, size(fine - rough) / 100 + gap * 1e-3)
