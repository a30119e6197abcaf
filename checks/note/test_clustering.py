"""Clustering by maximising HSIC."""

from itertools import combinations

from embeddings import hsic, mmd_squared
from kernels import dirac, distance, linear
from laws import empirical
from sympy import Rational

from kb import expect

DATA = (0, 1, 2, 3, 7)
SPLITS = [
    (cluster, tuple(x for x in DATA if x not in cluster))
    for size in (1, 2)
    for cluster in combinations(DATA, size)
]


def labelled(split):
    """The law of a point and its label. The label is the cluster itself."""
    return empirical([(x, cluster) for cluster in split for x in cluster])


def sized(one, other):
    """The kernel whose matrix is Y(YᵀY)⁻¹Yᵀ."""
    return Rational(dirac(one, other), len(one))


def squared_error(split):
    return sum((x - Rational(sum(cluster), len(cluster))) ** 2 for cluster in split for x in cluster)


def test_hsic_with_labels_is_a_weighted_mmd():
    """For two clusters with shares w and 1 − w, HSIC under Dirac labels is 2w²(1 − w)² times their MMD²."""

    def weighted_mmd(one, other):
        w = Rational(len(one), len(DATA))
        return 2 * w**2 * (1 - w) ** 2 * mmd_squared(distance, empirical(one), empirical(other))

    expect.exact([hsic(distance, dirac, labelled(s)) for s in SPLITS], [weighted_mmd(*s) for s in SPLITS])


def test_hsic_and_squared_error_have_a_constant_sum():
    """With labels divided by cluster size, n² HSIC is the squared error that the split removes."""
    expect.exact(
        [len(DATA) ** 2 * hsic(linear, sized, labelled(split)) for split in SPLITS],
        [squared_error([DATA]) - squared_error(split) for split in SPLITS],
    )


def test_plain_labels_choose_another_partition():
    """The split with the largest HSIC under YYᵀ has more squared error than the k-means split."""
    chosen = max(SPLITS, key=lambda split: hsic(linear, dirac, labelled(split)))

    expect.less(min(map(squared_error, SPLITS)), squared_error(chosen))
