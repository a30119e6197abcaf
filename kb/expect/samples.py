"""What the statistical verdicts share: reading samples, and how far their mean can be trusted."""

import math
from typing import NamedTuple

import numpy as np

from kb.expect.comparison import Comparison
from kb.expect.sides import Side

__tracebackhide__ = True
ENOUGH = 30
"""Samples, to judge their tails and their skew."""


class Spread(NamedTuple):
    """Of samples that are not all equal."""

    size: int
    average: float
    error: float
    skew: float
    carriers: float
    """About how many of them make the spread."""

    def require_trust(self, comparison: Comparison, basis: str) -> None:
        if self.size >= ENOUGH and self.carriers < self.size**0.25:
            raise comparison.undecided(
                f"{basis}; about {self.carriers:.0f} of them make nearly all the spread, so the standard "
                "error cannot be trusted; take more samples, or average a bounded quantity"
            )

    def reach(self, sigmas: float) -> float:
        """How far above the average the true mean may lie, or below it for negative `sigmas`.

        A sample that lacks the rare large values has a low mean and a low standard error at once. Hall's
        cubic transformation of Student's statistic allows for that, and is used only where it widens.
        """
        a, statistic = self.skew / (3 * math.sqrt(self.size)), -sigmas
        # The inverse of t + a t² + a² t³/3 + a/2, in a form that needs no division by a.
        root = math.cbrt(1 + 3 * a * (statistic - a / 2))
        corrected = 3 * (statistic - a / 2) / (root * root + root + 1)
        return math.copysign(max(abs(corrected), abs(sigmas)), sigmas) * self.error


def spread(samples: np.ndarray) -> Spread:
    # Scaled, so that no sum or square overflows or vanishes.
    count, scale = len(samples), float(np.abs(samples).max())
    scaled = samples / scale
    deviations = scaled - scaled.mean()
    squares = deviations**2
    return Spread(
        count,
        float(scaled.mean()) * scale,
        math.sqrt(squares.sum() / (count - 1) / count) * scale,
        float((squares * deviations).mean() / squares.mean() ** 1.5),
        float(squares.sum() ** 2 / (squares**2).sum()),
    )


def floats(comparison: Comparison, side: Side) -> np.ndarray:
    """Fails for a side that is empty or not finite."""
    try:
        array = np.array(side.items, dtype=float).reshape(side.shape)
    except (TypeError, OverflowError):
        raise comparison.undecided("the samples and the value must be real, and fit a float") from None
    if not array.size:
        comparison.settle(False, "a side is empty, so nothing was compared")
    if not (finite := np.isfinite(array)).all():
        where = f"; at {side.place(int(finite.argmin()))}" if side.shape else ""
        comparison.settle(False, f"{array.item(int(finite.argmin()))} is not a finite number{where}")
    return array


def digits(average: float, reach: float) -> int:
    """Enough to tell the ends of an interval apart."""
    return min(max(3 + math.ceil(math.log10(abs(average) / reach + 1)), 4), 17)
