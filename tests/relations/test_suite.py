"""Floors on the labelled relations in `benchmarks/`. Whether one of them is proved depends on the machine."""

import pytest

from kb.relations.decision import decide

from relations import LANGUAGE, SUITE, TEXTBOOK, kind, suite

SHARES = 4
"""The false relations and the textbook's are dealt into so many tests, each with the same floor."""


def labelled(truth, path=SUITE):
    return [asked for label, asked in suite(path) if label == truth]


def outcomes(questions):
    return {title(asked): kind(decide(asked)) for asked in questions}


def title(asked):
    extras = [f"{key}: {asked[key]}" for key in ("steps", "induction", "where") if key in asked]
    return " | ".join([asked["holds"], *asked["conditions"].values(), *extras])


def having(found, *kinds):
    return [relation for relation, outcome in found.items() if outcome in kinds]


def test_the_files_are_whole():
    assert (len(labelled(True)), len(labelled(False)), len(labelled(True, TEXTBOOK))) == (264, 301, 150)
    assert (len(labelled(True, LANGUAGE)), len(labelled(False, LANGUAGE))) == (145, 119)


def test_a_line_has_its_extras_and_the_latest_types_of_the_symbols_that_it_reaches(tmp_path):
    path = tmp_path / "relations.txt"
    path.write_text(
        "let n, k: positive integer\n"
        "let A, T: real\n"
        "true | A == A\n"
        "let A: matrix(n, n)\n"
        "false | A.T == k*A | k > 1 | step: A == A; step: k > 0; induction: k; where A: eye(2)\n",
        encoding="utf-8",
    )
    (_, first), (_, second) = suite(path)
    assert first["symbols"] == {"A": "real"}
    assert second["symbols"] == {"A": "matrix(n, n)", "k": "positive integer", "n": "positive integer"}
    assert second["conditions"] == {"A1": "k > 1"}
    assert second["steps"] == ["A == A", "k > 0"]
    assert (second["induction"], second["where"]) == ("k", {"A": "eye(2)"})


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


@pytest.mark.parametrize("share", range(SHARES))
def test_no_false_relation_of_the_wider_language_is_green(share):
    found = outcomes(labelled(False, LANGUAGE)[share::SHARES])
    assert having(found, "certified", "proved", "tested") == []


@pytest.mark.parametrize("share", range(SHARES))
def test_no_true_relation_of_the_wider_language_fails_and_most_are_certified(share):
    found = outcomes(labelled(True, LANGUAGE)[share::SHARES])
    assert having(found, "failed") == []
    assert len(having(found, "certified")) >= 0.7 * len(found), having(found, "proved", "tested", "undecided")


@pytest.mark.parametrize("seconds", [0.5, 3])
def test_a_false_relation_is_not_tested_for_want_of_time(seconds):
    """It holds at s = 1, the first point, and each point is slow."""
    (asked,) = (each for each in labelled(False) if each["holds"].endswith("== sqrt(2*pi*s)"))
    assert kind(decide(asked, seconds=seconds)) in ("failed", "undecided")
