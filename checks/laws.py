"""Plain probability. A finite law is a dict from points to weights; a joint law's points are pairs."""

from collections import Counter
from itertools import product
from math import prod

import numpy as np
from numpy.polynomial.hermite_e import hermegauss
from sympy import Rational


def law(points, odds):
    """The law whose weights are in the ratio of the integers `odds`."""
    return {x: Rational(odd, sum(odds)) for x, odd in zip(points, odds, strict=True)}


def empirical(sample):
    """The law of one draw from the sample. For distinct points, the uniform law."""
    counts = Counter(sample)
    return law(counts, counts.values())


def joint_law(xs, ys, rows):
    """The joint law whose weights are in the ratio of a table of integers, with X down the rows."""
    return law(product(xs, ys), [odd for row in rows for odd in row])


def expectation(f, p):
    return sum(weight * f(x) for x, weight in p.items())


def image(f, p):
    """The law of f(X)."""
    weights = {}
    for x, weight in p.items():
        weights[f(x)] = weights.get(f(x), 0) + weight
    return weights


def marginals(joint):
    return image(lambda pair: pair[0], joint), image(lambda pair: pair[1], joint)


def swapped(joint):
    """The law of (Y, X)."""
    return image(lambda pair: pair[::-1], joint)


def given(joint, x):
    """The law of Y given X = x."""
    row = {y: weight for (first, y), weight in joint.items() if first == x}
    return {y: weight / sum(row.values()) for y, weight in row.items()}


def independent(*laws):
    """The joint law of one independent draw from each."""
    return {xs: prod(p[x] for p, x in zip(laws, xs, strict=True)) for xs in product(*laws)}


def normal_nodes(mean=0, variance=1, count=120):
    """Gauss–Hermite points, and weights that sum to 1, standing for N(mean, variance)."""
    points, weights = hermegauss(count)
    return mean + np.sqrt(variance) * points, weights / weights.sum()
