"""The limit of a sequence from its first terms. Each method estimates its error from its own last orders."""

from itertools import accumulate, pairwise
from math import comb

from flint import acb, arb

from kb.falsifier.values import Unsure, Value, blurred, may_be_zero, radius, size


def levin(terms: list[Value]) -> Value:
    """The sum of a convergent series, by Levin's u-transform."""
    mids = [acb(each).mid() for each in terms if not may_be_zero(each)]
    if len(mids) < 16:
        raise Unsure
    sums = list(accumulate(mids))

    def order(n: int) -> Value:
        weights = [(-1) ** j * comb(n, j) * arb(j + 1) ** (n - 2) / mids[j] for j in range(n + 1)]
        return (sum((w * s for w, s in zip(weights, sums, strict=False)), acb(0)) / sum(weights)).mid()

    return _settled([order(len(mids) - back) for back in (1, 4, 7)], sums, sum(map(radius, terms)))


def wynn(sums: list[Value]) -> Value:
    """The limit of a sequence whose error is a sum of geometric ones, by Wynn's epsilon algorithm."""
    noise, steps = max(map(radius, sums)), [size(b - a) for a, b in pairwise(sums)]
    floor = 100 * noise + size(sums[-1]) * 1e-40
    if steps[-1] <= floor and steps[-2] <= floor:
        return blurred(sums[-1], floor)
    # It would find a limit for a sequence that runs away, too.
    if max(steps[-2:]) > 0.999 * max(steps[-5:-2]):
        raise Unsure
    before, column, estimates = [acb(0)] * len(sums), [acb(each).mid() for each in sums], []
    for order in range(1, len(sums)):
        before, column = (
            column,
            [(c + 1 / (b - a)).mid() for c, (a, b) in zip(before[1:], pairwise(column), strict=False)],
        )
        if not all(each.is_finite() for each in column):
            break
        if order % 2 == 0 and len(column) > 2:
            estimates.append((size(column[-1] - column[-2]) + size(column[-1] - column[-3]), column[-3:]))
    if not estimates:
        raise Unsure
    return _settled(min(estimates, key=lambda each: each[0].mid())[1][::-1], sums, noise)


def _settled(estimates: list[Value], sums: list[Value], noise: Value) -> Value:
    error = 100 * max(size(estimates[0] - other) for other in estimates[1:])
    if not error < 1e-9 * max(map(size, sums)):
        raise Unsure
    return blurred(estimates[0], error + 100 * noise)
