import numpy as np
import pytest
from sympy import Rational

from kb import expect
from kb.expect.evidence import Undecided


def test_the_seed_interval_and_false_alarm_rate_are_recorded(sheet):
    # The mean is 2 and the standard error is 1/sqrt(100).
    expect.mean([1, 3] * 50 + [2], Rational(21, 10), seed=7)
    [evidence] = sheet.evidence
    assert (evidence["method"], evidence["left"], evidence["right"]) == ("statistical", "2.0", "21/10")
    for words in ["101 samples", "seed 7", "[1.502, 2.498]", "false-alarm rate about 2e-06"]:
        assert words in evidence["detail"]


def test_few_samples_state_their_higher_false_alarm_rate(sheet):
    expect.mean(iter([1.0, 2.0]), 1.5)
    assert "rate about 0.1" in sheet.evidence[0]["detail"]


@pytest.mark.parametrize("scale", [1, 1e-200, 1e200])
@pytest.mark.parametrize("law", ["uniform", "exponential", "lognormal"])
def test_the_true_mean_passes_and_a_near_miss_fails(law, scale):
    samples = getattr(np.random.default_rng(1), law)(size=20_000) * scale
    truth = {"uniform": 0.5, "exponential": 1, "lognormal": np.exp(0.5)}[law] * scale
    expect.mean(samples, truth)
    with pytest.raises(AssertionError, match=r"the value is [\d.]+ standard errors away"):
        expect.mean(samples, 1.1 * truth)


def test_an_event_counts_as_one_or_zero(sheet):
    expect.mean(np.random.default_rng(1).random(1000) < 0.3, 0.3)
    assert sheet.evidence[0]["holds"]


@pytest.mark.parametrize("samples", [1.0, [1.0], [2.0] * 100])
def test_one_sample_or_a_wrong_constant_fails(samples):
    with pytest.raises(AssertionError):
        expect.mean(samples, 1)


@pytest.mark.parametrize(
    ("samples", "words"),
    [
        ([1.0] * 100, "all are equal"),
        (np.random.default_rng(1).standard_cauchy(10_000), "cannot be trusted"),
        ([0.0] * 999 + [1e9], "cannot be trusted"),
        (np.eye(3), "flat list"),
        ([1j, 2], "real"),
    ],
)
def test_samples_without_a_usable_standard_error_are_undecided(samples, words):
    with pytest.raises(Undecided, match=words):
        expect.mean(samples, 1)


def test_an_interval_that_also_holds_zero_says_so(sheet):
    expect.mean([-100, 100] * 50, 1)
    assert "too wide" in sheet.evidence[0]["detail"]
