"""No edit and no way of renaming keeps a green that a person did not vouch for."""

import shutil
import threading

import pytest

from kb.edit.changes import commit
from kb.runner import run
from kb.server import drafts

from sandbox import Sandbox

FILE = "records/NOTE-1.yaml"
RECORD = """
title: t
symbols:
  x: real
  n: positive integer
formulas:
  inner: x**2
  outer: inner + 1
  spare: x + 2
  value: n + 1
assumptions:
  small: {text: Small., condition: x < 1}
  smooth: All is smooth.
claims:
  whole:
    text: It is positive.
    checks: [{holds: outer > 0, complete: true}]
  chosen:
    text: It is above one.
    checks: [{holds: x > 1, where: {x: value}, complete: true}]
  part:
    text: It is above x.
    assumes: smooth
    checks: [{holds: spare > x}]
  bounded:
    text: It is bounded.
    assumes: small
    checks:
      - run: checks/test_a.py::test_for
      - {run: checks/test_a.py::test_against, without: small}
  wrong:
    text: It is wrong.
    checks:
      - {run: checks/test_a.py::test_wrong, refutes: true}
"""
TESTS = "".join(f"def test_{name}(): assert 1\n" for name in ("for", "against", "wrong", "other"))


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    box = Sandbox(tmp_path_factory.mktemp("original"))
    box.record("NOTE-1", RECORD)
    box.write("checks/test_a.py", TESTS)
    box.verify()
    return box


@pytest.fixture
def box(box, original):
    shutil.copytree(original.root, box.root, dirs_exist_ok=True)
    return box


def changed(box):
    return {s.name: s.changed for s in box.load().report.statements.values() if s.changed}


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("inner: x**2", "inner: x**4", {"whole": ("the formula NOTE-1/outer changed",)}),
        ("n + 1", "n + 2", {"chosen": ("the formula NOTE-1/value changed",)}),
        ("inner: x**2", "inner: (x ** 2)", {}),
        ("x + 2", "x + 3", {}),
        ("All is smooth.", "{text: All is smooth., condition: TRUE}", {}),
        (", without: small", "", {"bounded": ("a check lost its 'without'",)}),
        ("test_against, without: small", "test_other", {"bounded": ("a check lost its 'without'",)}),
        ("test_against", "test_other", {}),
        ("- {run: checks/test_a.py::test_against, without: small}", "", {}),
        ("test_for", "test_other", {}),
        (", refutes: true", "", {"wrong": ("a check lost its 'refutes'",)}),
        ("test_wrong, refutes: true", "test_other", {"wrong": ("a check lost its 'refutes'",)}),
    ],
)
def test_what_counts_as_a_change(box, old, new, expected):
    box.edit(FILE, old, new)
    assert changed(box) == expected


def test_a_narrower_type_is_stale_until_confirmed(box):
    box.edit(FILE, "x: real", "x: positive")
    after = box.verify()
    assert [after[f"NOTE-1/{name}"].verification for name in ("whole", "chosen", "part")] == [
        "stale", "stale", "tested",
    ]  # fmt: skip
    assert after["NOTE-1/chosen"].changed == ("the type of NOTE-1/x changed",)
    box.confirm("NOTE-1/whole")
    assert box.statement("NOTE-1/whole").verification == "proved"


def test_two_checks_cannot_swap_their_purposes(box):
    box.edit(FILE, "test_for", "TEST")
    box.edit(FILE, "test_against", "test_for")
    box.edit(FILE, "TEST", "test_against")
    assert box.verify()["NOTE-1/bounded"].verification == "stale"


def test_a_counterexample_that_was_added_later_is_held_to_its_purpose(box):
    lock = box.read("kb.lock")
    box.edit(FILE, "[{holds: spare > x}]", "[{holds: spare > x}, checks/test_a.py::test_for]")
    assert box.verify()["NOTE-1/part"].verification == "tested" and box.read("kb.lock") == lock
    box.edit(FILE, "test_for]", "test_for, {run: checks/test_a.py::test_against, without: smooth}]")
    assert box.verify()["NOTE-1/part"].verification == "tested"
    box.edit(FILE, ", without: smooth", "")
    assert box.verify()["NOTE-1/part"].verification == "stale"


def by_hand(box, *, formerly):
    box.write("records/NOTE-2.yaml", box.read(FILE) + "formerly: NOTE-1\n" * formerly)
    (box.root / FILE).unlink()


def in_the_editor(box, old, new):
    draft = drafts.OpenRecord(id="NOTE-1", base=box.read(FILE), text=box.read(FILE).replace(old, new))
    commit(box.root, lambda project: drafts.plan(project, draft))


@pytest.mark.parametrize(
    ("renaming", "address"),
    [
        (lambda box: box.rename("NOTE-1", "NOTE-2"), "NOTE-2/bounded"),
        (lambda box: box.rename("NOTE-1/x", "t"), "NOTE-1/bounded"),
        (lambda box: by_hand(box, formerly=True), "NOTE-2/bounded"),
        (lambda box: by_hand(box, formerly=False), "NOTE-2/bounded"),
        (lambda box: box.edit(FILE, "  bounded:", "  held:\n    formerly: bounded"), "NOTE-1/held"),
        (lambda box: box.edit(FILE, "  bounded:", "  held:"), "NOTE-1/held"),
        (lambda box: box.edit(FILE, "  bounded:", "  Bounded:"), "NOTE-1/Bounded"),
        (lambda box: in_the_editor(box, "  bounded:", "  held:"), "NOTE-1/held"),
    ],
)
def test_stale_follows_every_kind_of_rename_and_nothing_else_goes_stale(box, renaming, address):
    box.edit(FILE, "It is bounded.", "It is unbounded.")
    renaming(box)
    box.confirm(address.partition("/")[0] + "/whole")
    statements = box.verify()
    assert {a: s.changed for a, s in statements.items() if s.changed} == {address: ("the text changed",)}
    assert statements[address].verification == "stale"
    assert box.load().lock.lines.keys() == statements.keys()


def test_the_editor_moves_the_line_as_it_saves_even_one_of_version_1(box):
    box.write("kb.lock", "NOTE-1/bounded v1 text=00\n")
    in_the_editor(box, "  bounded:", "  held:")
    assert box.read("kb.lock") == "NOTE-1/held v1 text=00\n"


def test_a_former_name_that_was_taken_again_still_passes_its_line_on(box):
    box.edit(FILE, "It is bounded.", "It is unbounded.")
    box.edit(FILE, "  bounded:", "  bounded: Another.\n  held:\n    formerly: bounded")
    assert box.verify()["NOTE-1/held"].verification == "stale"


def test_a_new_statement_does_not_take_the_line_of_an_unrelated_one(box):
    box.edit(FILE, "  whole:\n    text: It is positive.", "  fresh:\n    text: It is above -1.")
    box.edit(FILE, "outer > 0", "outer > -1")
    assert box.verify()["NOTE-1/fresh"].verification == "proved"


def during_the_run(monkeypatch, edit):
    real = run.run_job

    def overtaken(project, job, *more):
        tally = real(project, job, *more)
        if tally.results:
            # In a thread, as it would be in another process: the run must not hold the write lock.
            (editing := threading.Thread(target=edit)).start()
            editing.join()
        return tally

    monkeypatch.setattr(run, "run_job", overtaken)


def test_a_run_that_a_rename_overtakes_writes_under_the_new_id(box, monkeypatch):
    for name in ("build", "certificates"):
        shutil.rmtree(box.root / name)
    box.edit("kb.lock", box.read("kb.lock").split("\n\n")[3] + "\n\n", "")
    box.edit(FILE, "It is bounded.", "It is unbounded.")
    assert "NOTE-1/whole" not in box.load().lock.lines
    during_the_run(monkeypatch, lambda: box.rename("NOTE-1", "NOTE-2"))
    statements = box.verify()
    assert "NOTE-1" not in box.read("kb.lock")
    assert [file.name for file in (box.root / "certificates").iterdir()] == ["NOTE-2.json"]
    assert [statements[f"NOTE-2/{name}"].verification for name in ("whole", "bounded")] == ["proved", "stale"]


def test_a_first_pass_is_for_the_words_that_the_run_began_with(box, monkeypatch):
    shutil.rmtree(box.root / "build")
    (box.root / "kb.lock").unlink()
    during_the_run(monkeypatch, lambda: box.edit(FILE, "It is bounded.", "It is unbounded."))
    box.verify()
    assert changed(box) == {"bounded": ("the text changed",)}


@pytest.mark.parametrize("edit", [in_the_editor, lambda box, old, new: box.edit(FILE, old, new)])
def test_renumbering_does_not_clear_stale(box, edit):
    box.edit(FILE, "It is positive.", "It is above 400.")
    edit(box, "  whole:", "  whole: A new one.\n  second:")
    assert box.verify()["NOTE-1/second"].verification == "stale"


def test_an_assumption_that_the_editor_renames_makes_nothing_stale(box):
    in_the_editor(box, "small", "tiny")
    assert changed(box) == {}


def test_a_counterexample_is_noted_while_another_does_not_pass(box):
    others = "{run: checks/test_a.py::test_other, refutes: true}, {holds: x == x, without: smooth}"
    box.edit(FILE, "[{holds: spare > x}]", f"[{{holds: spare > x}}, {others}]")
    assert [c.outcome for c in box.verify()["NOTE-1/part"].checks] == ["passed", "passed", "failed"]
    box.edit(FILE, ", {holds: x == x, without: smooth}", "")
    assert changed(box) == {}
    box.edit(FILE, "test_other, refutes: true", "test_other")
    assert changed(box) == {"part": ("a check lost its 'refutes'",)}


def test_a_check_that_was_added_earlier_is_not_taken_for_a_turned_counterexample(box):
    box.edit(FILE, "::test_for", "::test_for\n      - run: checks/test_a.py::test_other")
    box.verify()
    box.edit(FILE, "- {run: checks/test_a.py::test_against, without: small}", "")
    assert changed(box) == {}
