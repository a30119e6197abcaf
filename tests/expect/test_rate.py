from contextlib import suppress

import numpy as np
import pytest
from scipy import stats

from kb import expect
from kb.expect.evidence import Undecided

SIZES = 2 ** np.arange(2, 10)


def walks(runs, rng):
    """The squared error of a running mean, which is 1/n on average. A row follows one walk."""
    steps = rng.normal(size=(runs, len(SIZES))) * np.sqrt(np.diff(SIZES, prepend=0))
    return (steps.cumsum(axis=1) / SIZES) ** 2


def test_the_true_rate_passes_and_a_near_miss_fails(sheet):
    errors = walks(4000, np.random.default_rng(1))
    expect.rate(SIZES, errors, -1, seed=1)
    [evidence] = sheet.evidence
    assert evidence["method"] == "statistical" and float(evidence["left"]) == pytest.approx(-1, abs=0.02)
    for words in ("8 sizes from 4 to 512", "4,000 runs, seed 1", "-1 ± 0.1", "false-alarm rate about 6e-07"):
        assert words in evidence["detail"]
    for wrong in (-0.8, -1.2):
        with pytest.raises(AssertionError):
            expect.rate(SIZES, errors, wrong)


def test_one_error_for_each_size_is_ordinary_least_squares(sheet):
    errors = SIZES**-0.5 * np.exp(np.random.default_rng(1).normal(0, 0.02, 8))
    expect.rate(SIZES, errors, -0.5)
    fit = stats.linregress(np.log(SIZES), np.log(errors))
    interval = f"[{fit.slope - 5 * fit.stderr:.4g}, {fit.slope + 5 * fit.stderr:.4g}]"
    assert interval in sheet.evidence[0]["detail"] and "about 0.002, if" in sheet.evidence[0]["detail"]


def test_a_floor_at_the_end_fails_although_the_whole_slope_fits():
    errors = walks(20_000, np.random.default_rng(1)) + 0.001
    assert stats.linregress(np.log(SIZES), np.log(errors.mean(axis=0))).slope < -0.92
    with pytest.raises(AssertionError, match=r"from size 64 on, -0\.8"):
        expect.rate(SIZES, errors, -1)


@pytest.mark.parametrize(
    ("sizes", "errors", "options", "words"),
    [
        (SIZES[:4], 1 / SIZES[:4], {}, "5 or more"),
        (range(10, 20), 1 / np.arange(10, 20), {}, "factor of 10"),
        ([0, *SIZES], [1, *1 / SIZES], {}, "above 0"),
        ([4, *SIZES], [0.25, *1 / SIZES], {}, "different"),
        (SIZES, 1 / SIZES[1:], {}, "shape"),
        (SIZES, 1 / SIZES - 1 / 512, {}, "at size 512 is not positive"),
        (SIZES, 1 / SIZES, {"tolerance": 1}, "none at all"),
        (SIZES, [1 / SIZES] * 50, {}, "all runs are equal"),
        (SIZES, walks(10, np.random.default_rng(1)), {}, "30 or more"),
        (SIZES, walks(100, np.random.default_rng(1)), {}, "reaches outside the tolerance"),
    ],
)
def test_a_fit_that_shows_too_little_is_undecided(sizes, errors, options, words):
    with pytest.raises(Undecided, match=words):
        expect.rate(sizes, errors, -1, **options)


@pytest.mark.parametrize("by_run", [True, False])
def test_the_simulated_error_rates_at_the_edge_of_the_tolerance(sheet, by_run):
    """At 2 standard errors, so that errors can be counted."""
    rng = np.random.default_rng(2)
    for _ in range(1000):
        errors = walks(300, rng) if by_run else np.exp(rng.normal(0, 0.05, 8)) / SIZES
        with suppress(AssertionError, Undecided):
            expect.rate(SIZES, errors, -0.8, tolerance=0.2, sigmas=2)
    stated = float(sheet.evidence[0]["detail"].partition("rate about ")[2][:4])
    passed = sum(evidence["holds"] for evidence in sheet.evidence)
    assert 0 < (len(sheet.evidence) - passed) / 1000 <= stated * 1.2
    assert 0 < passed / 1000 <= stated / 2 * 1.2
