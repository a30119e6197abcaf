"""The verdict on a rate: the slope of a straight line through the logarithms of sizes and errors."""

import math

import numpy as np
from scipy.special import stdtr

from kb.expect.comparison import Comparison
from kb.expect.samples import ENOUGH, floats, spread
from kb.expect.sides import Side

__tracebackhide__ = True
_MIN_SIZES, _MIN_SPAN = 5, 10


def rate(comparison: Comparison, side: Side, tolerance: float, sigmas: float, seed: str) -> None:
    """`side` holds the sizes, and the comparison's left the errors."""
    sizes, errors, exponent = _numbers(comparison, side)
    if 0 < abs(exponent) <= tolerance:
        raise comparison.undecided(f"a tolerance of {tolerance:g} cannot tell this rate from none at all")
    runs = errors.reshape(-1, len(sizes))
    x, means = np.log(sizes), (runs / len(runs)).sum(axis=0)
    if means.min() <= 0:
        raise comparison.undecided(
            f"the error at size {sizes[means.argmin()]:g} is not positive, so it has no log"
        )
    y, basis = np.log(means), f"log-log slope over {len(sizes)} sizes from {sizes.min():g} to {sizes.max():g}"
    whole = _weights(x, np.ones(len(x), bool))
    # A floor or a change of regime bends the end of the curve, which the whole fit averages away.
    upper = x >= min(np.median(x), np.sort(x)[-3])
    if errors.ndim == 2:
        basis, freedom = f"{basis}, of the mean of {len(runs):,} runs, {seed}", len(runs) - 1
    else:
        basis, freedom = f"{basis}, {seed}", len(x) - 2

    def fit(weights: np.ndarray) -> tuple[float, float, float]:
        slope = float(weights @ y)
        if errors.ndim == 1:
            residuals = y - y.mean() - (whole @ y) * (x - x.mean())
            reach = sigmas * math.sqrt(residuals @ residuals / freedom * (weights @ weights))
            return slope, slope - reach, slope + reach
        # What each run does to the slope. So the errors within a run may depend on each other.
        effects = runs / means @ weights
        if effects.min() == effects.max():
            raise comparison.undecided(f"{basis}; all runs are equal, so pass one of them")
        found = spread(effects)
        found.require_trust(comparison, basis)
        return slope, slope + found.reach(-sigmas), slope + found.reach(sigmas)

    (slope, low, high), (last, last_low, last_high) = fit(whole), fit(_weights(x, upper))
    comparison.left = Side((), [slope])
    least, most = exponent - tolerance, exponent + tolerance
    detail = (
        f"{basis}; interval [{low:.4g}, {high:.4g}] ({sigmas:g} standard errors), "
        f"against {exponent:.4g} ± {tolerance:g}; "
        f"from size {sizes[upper].min():g} on, {last:.4g} in [{last_low:.4g}, {last_high:.4g}]; "
        f"false-alarm rate about {min(2 * stdtr(freedom, -sigmas), 1):.1g}"
        + (", if the points scatter independently about a line" if errors.ndim == 1 else "")
    )
    if max(low, last_low) > most or min(high, last_high) < least:
        comparison.settle(False, detail)
    if low < least or high > most:
        raise comparison.undecided(
            f"{detail}; the interval reaches outside the tolerance, so take more runs or larger sizes"
        )
    comparison.settle(True, f"{detail}; it says nothing of other sizes")


def _weights(x: np.ndarray, used: np.ndarray) -> np.ndarray:
    """The least-squares slope through these points is the sum of their heights with these weights."""
    centred = np.where(used, x - x[used].mean(), 0)
    return np.asarray(centred / (centred @ centred))


def _numbers(comparison: Comparison, side: Side) -> tuple[np.ndarray, np.ndarray, float]:
    sizes, errors, exponent = (floats(comparison, each) for each in (side, comparison.left, comparison.right))
    if sizes.ndim != 1 or exponent.ndim or errors.ndim > 2 or errors.shape[-1:] != sizes.shape:
        raise comparison.undecided(
            f"the sizes have shape {sizes.shape} and the errors {errors.shape}; pass a flat list of sizes, "
            "an error for each or a row of them for each run, and one exponent"
        )
    if len(set(sizes)) < max(len(sizes), _MIN_SIZES) or not 0 < sizes.min() <= sizes.max() / _MIN_SPAN:
        raise comparison.undecided(
            f"a rate needs {_MIN_SIZES} or more different sizes above 0 that span a factor of {_MIN_SPAN}"
        )
    if errors.ndim == 2 and len(errors) < ENOUGH:
        raise comparison.undecided(
            f"{len(errors)} runs say too little of their spread; take {ENOUGH} or more"
        )
    return sizes, errors, float(exponent)
