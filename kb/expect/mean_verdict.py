"""The verdict on a sample's mean."""

import math

import numpy as np
from scipy.special import stdtr

from kb.expect.comparison import Comparison
from kb.expect.sides import Side

__tracebackhide__ = True
_ENOUGH_TO_JUDGE_TAILS = 30


def mean(comparison: Comparison, sigmas: float, seed: str) -> None:
    samples, value = _numbers(comparison)
    count = len(samples)
    # Scaled, so that no sum or square overflows or vanishes.
    scale = float(np.abs(samples).max()) or 1.0
    scaled = samples / scale
    average = float(scaled.mean()) * scale
    comparison.left = Side((), [average])
    basis = f"mean of {count:,} samples, {seed}"
    if samples.min() == samples.max():
        if math.isclose(average, value):
            raise comparison.undecided(f"{basis}; all are equal, so use expect.exact or expect.close")
        comparison.settle(False, f"{basis}; all are equal, and not to the value")
    squares = (scaled - scaled.mean()) ** 2
    carriers = squares.sum() ** 2 / (squares**2).sum()
    if count >= _ENOUGH_TO_JUDGE_TAILS and carriers < count**0.25:
        raise comparison.undecided(
            f"{basis}; about {carriers:.0f} of them make nearly all the spread, so the standard error cannot "
            "be trusted; take more samples, or average a bounded quantity"
        )
    error = math.sqrt(squares.sum() / (count - 1) / count) * scale
    distance, reach = abs(average - value), sigmas * error
    digits = min(max(3 + math.ceil(math.log10(abs(average) / reach + 1)), 4), 17)
    detail = (
        f"{basis}; interval [{average - reach:.{digits}g}, {average + reach:.{digits}g}] "
        f"(±{sigmas:g} standard errors); the value is {distance / error:.3g} standard errors away; "
        f"false-alarm rate about {2 * stdtr(count - 1, -sigmas):.1g}"
    )
    if value and abs(average) <= reach:
        detail += "; the interval is too wide to tell the value from 0"
    comparison.settle(distance <= reach, detail)


def _numbers(comparison: Comparison) -> tuple[np.ndarray, float]:
    if len(comparison.left.shape) > 1 or comparison.right.shape:
        raise comparison.undecided("pass a flat list of samples and one value; test each component by itself")
    comparison.require_numbers(against_scalar=True)
    if len(comparison.left.items) < 2:
        comparison.settle(False, "one sample has no standard error; pass the samples, not their mean")
    try:
        return np.array([float(item) for item in comparison.left.items]), float(comparison.right.items[0])
    except (TypeError, OverflowError):
        raise comparison.undecided("the samples and the value must be real, and fit a float") from None
