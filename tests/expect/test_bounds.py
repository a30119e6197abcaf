"""One-sided comparisons: their words, their refusals, and how often they err."""

from collections import Counter

import numpy as np
import pytest
from scipy import stats

from kb import expect
from kb.expect.evidence import Undecided

STEADY = [1, 3] * 50 + [2]
"""The mean is 2, the standard error is 0.0995, and there is no skew."""


def outcome(compare, *args, **options):
    try:
        compare(*args, **options)
    except AssertionError:
        return "failed"
    except Undecided:
        return "broken"
    return "passed"


def trials(hits, count):
    return np.arange(count) < hits


@pytest.mark.parametrize(
    ("compare", "bound", "relation", "words"),
    [
        (expect.mean_at_most, 3, "≤", "at most 2.498 (5 standard errors, widened for skew), which is within"),
        (expect.mean_at_most, 1.9, "≲", "not contradicted, but could be out by 0.598"),
        (expect.mean_at_least, 1, "≥", "the mean is at least 1.502"),
        (expect.mean_at_least, 2.1, "≳", "could be out by 0.598"),
    ],
)
def test_the_evidence_says_what_the_sample_bounds(sheet, compare, bound, relation, words):
    compare(iter(STEADY), bound, seed=7)
    [evidence] = sheet.evidence
    assert (evidence["method"], evidence["left"], evidence["relation"]) == ("statistical", "2.0", relation)
    for each in (words, "101 samples, seed 7", "false-alarm rate about 1e-06"):
        assert each in evidence["detail"]


def test_the_slack_decides_between_passing_and_too_few_samples():
    found = [outcome(expect.mean_at_most, STEADY, 2.2, slack=slack) for slack in (0, 0.29, 0.3)]
    assert found == ["broken", "broken", "passed"]
    assert outcome(expect.mean_at_most, STEADY, 2.5, slack=0) == "passed"
    assert outcome(expect.mean_at_most, STEADY, 1.5, slack=100) == "failed"
    assert outcome(expect.mean_at_least, STEADY, 2.5, slack=100) == "failed"


def test_columns_add_their_rates_and_the_worst_is_shown(sheet):
    runs = np.outer(STEADY, [1, 2, 3])
    expect.mean_at_most(runs, [9, 5, 9])
    assert (sheet.evidence[0]["left"], sheet.evidence[0]["right"]) == ("4.0", "5.0")
    assert "column [1] of 3" in sheet.evidence[0]["detail"] and "about 4e-06" in sheet.evidence[0]["detail"]
    with pytest.raises(AssertionError, match=r"column \[2\].* at least 4.507"):
        expect.mean_at_most(runs, [1.6, 9, 4])
    expect.mean_at_most(runs, [2, 4, 9])
    assert "not shown in 1 more" in sheet.evidence[-1]["detail"]


@pytest.mark.parametrize(
    ("compare", "samples", "bound", "error", "words"),
    [
        (expect.mean_at_most, [1, 2] * 10, 9, Undecided, "30 or more"),
        (expect.mean_at_most, [0.0] * 100, 1, Undecided, "all are equal"),
        (expect.mean_at_most, [2.0] * 100, 1, AssertionError, "wrong side"),
        (expect.mean_at_most, [0.0] * 999 + [1e9], 1e12, Undecided, "cannot be trusted"),
        (expect.mean_at_most, [-100, 100] * 50, 1, Undecided, "take more samples"),
        (expect.mean_at_most, [-1, 1] * 50, 0, Undecided, "state a slack"),
        (expect.mean_at_most, STEADY, np.inf, AssertionError, "not a finite"),
        (expect.mean_at_most, [*STEADY, np.nan], 9, AssertionError, r"not a finite number; at \[101\]"),
        (expect.mean_at_most, STEADY, [9] * 101, AssertionError, "shapes differ"),
        (expect.mean_at_most, [1j] * 50, 9, Undecided, "real"),
        (expect.mean_at_least, [], 0, AssertionError, "empty"),
        (expect.mean_at_least, 1.0, 0, AssertionError, "not their mean"),
        (expect.probability_at_most, [0.5] * 100, 0.9, Undecided, "True or False"),
        (expect.probability_at_most, trials(0, 100), 1, Undecided, "could not fail"),
        (expect.probability_at_most, trials(0, 21), 0.5, Undecided, "fewer than 22 trials"),
        (expect.probability_at_most, trials(0, 100), 0.01, Undecided, "at most 0.1399"),
        (expect.probability_at_most, trials(0, 100), 0, Undecided, "state a slack"),
        (expect.probability_at_most, trials(1, 100), 0, AssertionError, "at least"),
        (expect.probability_at_most, trials(0, 100), -0.1, AssertionError, "at least 0"),
    ],
)
def test_what_shows_nothing_does_not_pass(compare, samples, bound, error, words):
    with pytest.raises(error, match=words):
        compare(samples, bound)


@pytest.mark.parametrize("options", [{"slack": -1}, {"slack": np.inf}, {"slack": np.nan}, {"sigmas": 99}])
def test_options_that_would_pass_anything_are_refused(options):
    with pytest.raises(ValueError, match="must be"):
        expect.mean_at_most(STEADY, 9, **options)


def test_the_binomial_interval_is_clopper_and_pearsons(sheet):
    expect.probability_at_most(trials(30, 2000), 0.05, seed=3)
    high = stats.binomtest(30, 2000, alternative="less").proportion_ci(stats.norm.cdf(5)).high
    for words in ("30 of 2,000 trials, seed 3", f"at most {high:.4g} ", "false-alarm rate at most 2.9e-07"):
        assert words in sheet.evidence[0]["detail"]


@pytest.mark.parametrize(("count", "delta", "sigmas"), [(600, 0.3, 5), (400, 0.1, 2), (300, 0.9, 1)])
def test_the_exact_error_rates_and_power_for_a_probability(count, delta, sigmas):
    hits, level = np.arange(count + 1), stats.norm.sf(sigmas)
    found = np.array(
        [outcome(expect.probability_at_most, trials(k, count), delta, sigmas=sigmas) for k in hits]
    )

    def chance(word, truth):
        return stats.binom.pmf(hits, count, truth)[found == word].sum()

    slack = min(delta, 1 - delta) / 2
    assert level / 3 < chance("failed", delta) <= level
    assert chance("passed", delta + slack) <= level
    assert chance("passed", delta - slack) > 0.99
    assert chance("failed", delta + 2 * slack) > 0.99


@pytest.mark.parametrize("compare", [expect.mean_at_most, expect.mean_at_least])
@pytest.mark.parametrize("law", [stats.norm(1, 1), stats.chi2(1)], ids=["normal", "squared"])
def test_the_simulated_error_rates_and_power_for_a_mean(compare, law):
    """At 2.5 standard errors, so that errors can be counted. The limit is the stated rate's, at 99.9%."""
    draws = law.rvs((6000, 400), random_state=np.random.default_rng(1))
    side = 1 if compare is expect.mean_at_most else -1

    def tally(bound, draws):
        return Counter(outcome(compare, samples, bound, slack=0.5, sigmas=2.5) for samples in draws)

    tight, wrong = tally(1, draws), tally(1 - side / 2, draws)
    limit = stats.binom.ppf(0.999, 6000, stats.t.sf(2.5, 399))
    assert 1 <= tight["failed"] <= limit and tight["passed"] > 0.95 * 6000
    assert wrong["passed"] <= limit and wrong["failed"] > 0.95 * 6000
