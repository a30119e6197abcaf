"""One-sided verdicts on a mean or a probability.

The sample gives an interval. A bound fails if all of that is on its wrong side, and passes if none of it is
further there than the slack. Between the two the sample is too small to say.
"""

import math
from typing import NamedTuple

import numpy as np
from scipy.special import betainccinv, betaincinv, ndtr, stdtr

from kb.expect.comparison import Comparison
from kb.expect.samples import ENOUGH, digits, floats, spread
from kb.expect.sides import Side

__tracebackhide__ = True


class _Finding(NamedTuple):
    estimate: float
    low: float
    high: float
    bound: float
    slack: float
    basis: str


def mean(comparison: Comparison, slack: float | None, sigmas: float, seed: str) -> None:
    columns = _columns(comparison)
    if (count := len(columns[0][0])) < ENOUGH:
        raise comparison.undecided(
            f"{count} samples say too little of their own spread; take {ENOUGH} or more"
        )
    sign, findings = 1 if comparison.relation == "≤" else -1, []
    for samples, bound, where in columns:
        basis = f"mean of {count:,} samples{where}, {seed}"
        if samples.min() == samples.max():
            comparison.left, comparison.right = Side((), [float(samples[0])]), Side((), [bound])
            if sign * (samples[0] - bound) > 0 and not math.isclose(samples[0], bound):
                comparison.settle(False, f"{basis}; all are equal, and on the wrong side of the bound")
            raise comparison.undecided(
                f"{basis}; all are equal; use expect.at_most for what is not random, and "
                "expect.probability_at_most for an event"
            )
        found = spread(samples)
        found.require_trust(comparison, basis)
        low, high = (found.average + found.reach(each) for each in (-sigmas, sigmas))
        findings.append(
            _Finding(found.average, low, high, bound, abs(bound) / 2 if slack is None else slack, basis)
        )
    rate = min(len(columns) * stdtr(count - 1, -sigmas), 1)
    method = f"{sigmas:g} standard errors, widened for skew"
    _settle(comparison, findings, "mean", method, f"about {rate:.1g}, or more with a long tail")


def probability(comparison: Comparison, slack: float | None, sigmas: float, seed: str) -> None:
    columns, level, findings = _columns(comparison), float(ndtr(-sigmas)), []
    for events, bound, where in columns:
        if not np.isin(events, (0, 1)).all():
            raise comparison.undecided("pass True or False for each trial, such as errors > epsilon")
        count, hits = len(events), int(events.sum())
        basis = f"{hits:,} of {count:,} trials{where}, {seed}"
        allowed = max(min(bound, 1 - bound), 0) / 2 if slack is None else slack
        if bound + allowed >= 1:
            raise comparison.undecided(
                f"{basis}; every probability is at most {bound + allowed:g}, so this could not fail"
            )
        if bound > 0 and bound**count >= level:
            needed = math.floor(math.log(level) / math.log(bound)) + 1
            raise comparison.undecided(f"{basis}; with fewer than {needed:,} trials this could not fail")
        low = betaincinv(hits, count - hits + 1, level) if hits else 0
        high = betainccinv(hits + 1, count - hits, level) if hits < count else 1
        findings.append(_Finding(hits / count, float(low), float(high), bound, allowed, basis))
    rate = min(len(columns) * level, 1)
    # Rounded up, as it is a bound.
    unit = 10.0 ** (math.floor(math.log10(rate)) - 1)
    shown = f"at most {math.ceil(rate / unit) * unit:.2g}"
    _settle(comparison, findings, "probability", "exact binomial interval", shown)


def _columns(comparison: Comparison) -> list[tuple[np.ndarray, float, str]]:
    """Each one's samples, its bound, and words that point at it."""
    left, right = comparison.left, comparison.right
    if not left.shape:
        comparison.settle(False, "one number is no sample; pass the samples, not their mean")
    samples, bounds = floats(comparison, left), floats(comparison, right)
    if right.shape not in ((), left.shape[1:]):
        comparison.settle(
            False,
            f"the shapes differ, {left.shape} against {right.shape}; give a row for each run, "
            "and one bound or a bound for each column",
        )
    row, table = Side(left.shape[1:], []), samples.reshape(len(samples), -1).T
    bounds = np.broadcast_to(bounds, row.shape).ravel()
    return [
        (column, float(bounds[at]), f" in column {row.place(at)} of {len(table):,}" if row.shape else "")
        for at, column in enumerate(table)
    ]


def _settle(comparison: Comparison, findings: list[_Finding], noun: str, method: str, rate: str) -> None:
    """On the column that fares worst."""
    at_most = comparison.relation == "≤"

    def excesses(found: _Finding) -> tuple[float, float]:
        """The least and the most by which the bound may be broken."""
        low, high = found.low - found.bound, found.high - found.bound
        return (low, high) if at_most else (-high, -low)

    def badness(found: _Finding) -> tuple[bool, bool, bool, float]:
        least, most = excesses(found)
        return least > 0, most > found.slack, most > 0, most / (found.high - found.low or 1)

    worst = max(findings, key=badness)
    is_refuted, is_vague, is_open, _ = badness(worst)
    comparison.left = Side((), [worst.estimate])
    if comparison.right.shape:
        comparison.right = Side((), [worst.bound])
    shown = f".{digits(worst.estimate, worst.high - worst.low or 1)}g"
    # A failure rests on one end of the interval, and a pass on the other.
    limit = f"at most {worst.high:{shown}}" if at_most != is_refuted else f"at least {worst.low:{shown}}"
    detail = f"{worst.basis}; the sample shows that the {noun} is {limit} ({method})"
    if is_refuted:
        comparison.settle(False, f"{detail}; false-alarm rate {rate}")
    most = excesses(worst)[1]
    if is_vague:
        advice = "take more samples" if worst.slack else "take more samples, or state a slack"
        raise comparison.undecided(
            f"{detail}, so the bound could be out by {most:.3g}, more than the slack of "
            f"{worst.slack:.3g}; {advice}"
        )
    if is_open:
        comparison.relation = "≲" if at_most else "≳"
        detail += f", so the bound is not contradicted, but could be out by {most:.3g}"
        if others := sum(excesses(found)[1] > 0 for found in findings) - 1:
            detail += f", and is not shown in {others:,} more of the columns"
    else:
        detail += ", which is within the bound" + ", as in every column" * (len(findings) > 1)
    comparison.settle(True, f"{detail}; false-alarm rate {rate}")
