"""Floors on the labelled relations in `benchmarks/`. Whether one of them is proved depends on the machine."""

import pytest

from kb.relations.decision import decide

from relations import SUITE, TEXTBOOK, kind, suite

SHARES = 4
"""The false relations and the textbook's are dealt into so many tests, each with the same floor."""


def labelled(truth, path=SUITE):
    return [asked for label, asked in suite(path) if label == truth]


def outcomes(questions):
    return {
        " | ".join([asked["holds"], *asked["conditions"].values()]): kind(decide(asked))
        for asked in questions
    }


def having(found, *kinds):
    return [relation for relation, outcome in found.items() if outcome in kinds]


def test_the_files_are_whole():
    assert (len(labelled(True)), len(labelled(False)), len(labelled(True, TEXTBOOK))) == (264, 301, 150)


@pytest.mark.parametrize("share", range(SHARES))
def test_no_false_relation_is_green_and_nearly_all_are_refuted(share):
    found = outcomes(labelled(False)[share::SHARES])
    assert having(found, "certified", "proved", "tested") == []
    assert len(having(found, "failed")) >= 0.95 * len(found), having(found, "undecided")


@pytest.mark.parametrize("share", range(SHARES))
def test_no_true_relation_fails_and_nearly_all_are_green(share):
    found = outcomes(labelled(True)[share::SHARES])
    assert having(found, "failed") == []
    assert len(having(found, "undecided")) <= 0.05 * len(found), having(found, "undecided")


@pytest.mark.parametrize("share", range(SHARES))
def test_a_textbook_fact_is_green_and_most_are_certified(share):
    found = outcomes(labelled(True, TEXTBOOK)[share::SHARES])
    assert having(found, "failed", "undecided") == []
    assert len(having(found, "certified")) >= 0.8 * len(found), having(found, "proved", "tested")
