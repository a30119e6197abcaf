"""Zeros that no formula gives, found where a function changes sign."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import pairwise

from flint import acb, arb, ctx, fmpq

from kb.falsifier.values import Function, NoValue, Unsure, Value, may_be_zero, sign, size


def crossings(f: Function, grid: list[Value], *, whole: bool = False) -> Iterator[Value]:
    """A ball around each zero between neighbours of the grid. With `whole`, only zeros at integers."""
    signs = {}
    for x in grid:
        with suppress(NoValue, Unsure):
            x = fmpq(x.floor()) if whole else x
            signs[x] = sign(f(x))
    for (low, before), (high, after) in pairwise(pair for pair in signs.items() if pair[1]):
        if before != after:
            with suppress(NoValue, Unsure):
                yield _whole_zero(f, low, high, after) if whole else _zero(f, low, high, after)


def _whole_zero(f: Function, low: Value, high: Value, rising: int) -> Value:
    while high - low > 1:
        middle = fmpq(((low + high) / 2).floor())
        if may_be_zero(value := f(middle)):
            return middle
        low, high = (low, middle) if sign(value) == rising else (middle, high)
    raise Unsure


def _zero(f: Function, low: Value, high: Value, rising: int) -> Value:
    """By bisection, and then by secants, which gain digits faster."""
    for _ in range(30):
        middle = (low + high) / 2
        low, high = (low, middle) if sign(f(middle)) == rising else (middle, high)
    a, b = acb(low).mid(), acb(high).mid()
    width = size(b).max(size(a)) * arb(2) ** (24 - ctx.prec)
    for _ in range(12):
        at_a, at_b = acb(f(a)).mid(), acb(f(b)).mid()
        if size(b - a) < width or at_a == at_b:
            break
        a, b = b, (b - at_b * (b - a) / (at_b - at_a)).mid()
    if sign(f(b - width)) * sign(f(b + width)) != -1:
        raise Unsure
    return acb(b.real + arb(0, width))
