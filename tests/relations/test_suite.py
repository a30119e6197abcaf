"""The labelled relations in benchmarks/relations.txt. Whether a true one is proved depends on the machine."""

import pytest

from kb.relations.decision import decide

from relations import kind, suite

SUITE = list(suite())


def labelled(truth):
    return [pytest.param(asked, id=asked["holds"]) for label, asked in SUITE if label == truth]


def test_it_has_a_hundred_of_each():
    assert min(len(labelled(True)), len(labelled(False))) >= 100


@pytest.mark.parametrize("asked", labelled(False))
def test_no_false_relation_is_green(asked):
    assert kind(decide(asked)) in ("failed", "undecided")


@pytest.mark.parametrize("asked", labelled(True))
def test_no_true_relation_fails(asked):
    verdict = decide(asked)
    assert verdict.outcome != "failed", verdict.message
