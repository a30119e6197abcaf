"""The verdict on a sample's mean."""

import math

from scipy.special import stdtr

from kb.expect.comparison import Comparison
from kb.expect.samples import digits, floats, spread
from kb.expect.sides import Side

__tracebackhide__ = True


def mean(comparison: Comparison, sigmas: float, seed: str) -> None:
    if len(comparison.left.shape) > 1 or comparison.right.shape:
        raise comparison.undecided("pass a flat list of samples and one value; test each component by itself")
    comparison.require_numbers(against_scalar=True)
    if len(comparison.left.items) < 2:
        comparison.settle(False, "one sample has no standard error; pass the samples, not their mean")
    samples, value = floats(comparison, comparison.left), float(floats(comparison, comparison.right))
    basis = f"mean of {len(samples):,} samples, {seed}"
    if samples.min() == samples.max():
        comparison.left = Side((), [float(samples[0])])
        if math.isclose(samples[0], value):
            raise comparison.undecided(f"{basis}; all are equal, so use expect.exact or expect.close")
        comparison.settle(False, f"{basis}; all are equal, and not to the value")
    found = spread(samples)
    average, error = found.average, found.error
    comparison.left = Side((), [average])
    found.require_trust(comparison, basis)
    distance, reach = abs(average - value), sigmas * error
    shown = f".{digits(average, reach)}g"
    detail = (
        f"{basis}; interval [{average - reach:{shown}}, {average + reach:{shown}}] "
        f"(±{sigmas:g} standard errors); the value is {distance / error:.3g} standard errors away; "
        f"false-alarm rate about {2 * stdtr(found.size - 1, -sigmas):.1g}"
    )
    if value and abs(average) <= reach:
        detail += "; the interval is too wide to tell the value from 0"
    comparison.settle(distance <= reach, detail)
