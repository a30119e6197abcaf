"""Every line that a release wrote keeps its meaning."""

import shutil
from pathlib import Path

import pytest

RELEASED = Path(__file__).parent / "released"
FILE = "records/NOTE-1.yaml"
AS_RELEASED = {"proved": "proved", "bounded": "proved", "tested": "tested", "wrong": "refuted"}


@pytest.fixture
def old(box):
    shutil.copytree(RELEASED, box.root, dirs_exist_ok=True)
    box.write("checks/test_one.py", "def test_one(): assert 1 + 0 == 1")
    return box


def verdicts(statements):
    return {s.name: s.verification for s in statements.values() if s.checks}


def rows(box):
    return box.read("kb.lock").split("\n\n")


def test_locked_accepts_the_lines_and_an_ordinary_run_rewrites_them(old):
    old.kb("verify", "--locked")
    assert (old.root / "kb.lock").read_bytes() == (RELEASED / "kb.lock").read_bytes()
    assert verdicts(old.load().report.statements) == AS_RELEASED
    assert verdicts(old.verify()) == AS_RELEASED
    assert [row.split()[1] for row in rows(old)] == ["v2"] * 4
    old.edit(FILE, "square: x**2", "square: x**4")
    assert old.statement("NOTE-1/proved").changed == ("the formula NOTE-1/square changed",)


def test_what_was_stale_stays_stale_on_its_own_line(old):
    old.edit(FILE, "One is one.", "One is two.")
    for _ in range(2):
        assert verdicts(old.verify()) == AS_RELEASED | {"tested": "stale"}
        assert "NOTE-1/tested v1 text=59fe1f424b1a" in rows(old)
    old.edit(FILE, "constant is 4", "constant is 400")
    assert old.statement("NOTE-1/tested").suspect == ("NOTE-1/lemma",)
    old.rename("NOTE-1", "NOTE-2")
    assert old.statement("NOTE-2/tested").verification == "stale"
    old.confirm("NOTE-2/tested")
    assert [row.split()[1] for row in rows(old) if row.startswith("NOTE-2/tested")] == ["v2"]
    assert (old.statement("NOTE-2/tested").verification, old.statement("NOTE-2/tested").suspect) == (
        "tested",
        (),
    )


@pytest.mark.parametrize("upgraded", [False, True])
def test_true_in_place_of_a_dummy_condition_makes_nothing_stale(old, upgraded):
    if upgraded:
        old.verify()
    old.edit(FILE, "0 == 0", "True")
    assert verdicts(old.verify()) == AS_RELEASED


def test_two_different_old_lines_are_still_an_error(old):
    old.write("kb.lock", old.read("kb.lock") + "NOTE-1/tested v1 text=00\n")
    assert [(p.line, p.message) for p in old.load().errors] == [
        (5, "NOTE-1/tested has two different lines; delete one")
    ]
    assert old.verify()["NOTE-1/tested"].verification == "stale"


def test_a_later_version_asks_for_a_later_kb(old):
    old.edit("kb.lock", "wrong v1", "wrong v3")
    assert "kb.lock:4:1: error: this fingerprint is version 3" in old.kb("lint", status=1)
