"""A result counts only while everything that it depends on is as it was."""

import os

import pytest

RECORD = """
title: t
symbols:
  x: real
formulas:
  inner: x + 1
  outer: 2*inner
  shown: x**2
assumptions:
  small:
    text: Small.
    condition: x < 1
definitions:
  term: A term.
claims:
  C1:
    text: It is $\\formula{shown}$ and no more.
    assumes: small
    support:
      uses: term
    checks:
      - run: checks/test_a.py::test_a
"""
FILE = "records/NOTE-1.yaml"


@pytest.fixture
def verified(box):
    box.record("NOTE-1", RECORD)
    box.write("checks/helper.py", "ONE = 1")
    box.write("checks/test_a.py", "from helper import ONE\ndef test_a(): assert ONE == 1")
    box.kb("verify")
    assert box.statement("NOTE-1/C1").verification == "tested"


def test_the_lock_line_is_a_released_format(box, verified):
    assert box.read("kb.lock") == (
        "NOTE-1/C1 v2 assumption:NOTE-1/small=78eed2e7312c definition:NOTE-1/term=4570be4e513b "
        "formula:NOTE-1/shown=4640f97082f3 text=7cae555f611d supports=09c4dc12 "
        "uses:NOTE-1/term=95185742feb3\n"
    )


def test_what_makes_a_statement_stale_or_pending(box, verified):
    for old, new, verification, change in [
        ("and no", "and\n      no", "tested", None),
        ("title: t", "title: u", "tested", None),
        ("x + 1", "x + 2", "tested", None),
        ("no more", "no less", "stale", "the text changed"),
        ("Small.", "Tiny.", "stale", "the assumption NOTE-1/small changed"),
        ("    assumes: small\n", "", "stale", "the assumption NOTE-1/small was removed"),
        ("A term.", "Another.", "stale", "the definition NOTE-1/term changed"),
        ("- run", "- complete: true\n        run", "stale", "the checks marked complete changed"),
        ("x**2", "x**3", "pending", "the formula NOTE-1/shown changed"),
        ("x < 1", "x < 2", "pending", "the assumption NOTE-1/small changed"),
    ]:
        box.record("NOTE-1", RECORD)
        box.edit(FILE, old, new)
        statement = box.statement("NOTE-1/C1")
        assert (statement.verification, statement.changed) == (verification, (change,) if change else ())


def test_only_confirm_clears_stale(box, verified):
    box.edit(FILE, "no more", "no less")
    box.edit(FILE, "test_a.py::test_a", "test_a.py::test_b")
    box.edit("checks/test_a.py", "test_a", "test_b")
    output = box.kb("verify", "--all", status=1)
    assert "the text changed" in output and "kb confirm NOTE-1/C1" in output
    box.run("pytest", "checks")
    assert box.statement("NOTE-1/C1").verification == "stale"
    assert "the text changed" in box.kb("confirm", "NOTE-1")
    assert box.statement("NOTE-1/C1").verification == "tested"


def test_a_missing_line_is_stale_when_locked(box, verified):
    (box.root / "kb.lock").unlink()
    assert box.json("verify", "--locked", status=1)["outcomes"] == {"stale": 1}
    assert not (box.root / "kb.lock").exists()
    assert box.json("verify")["ran"] == 0


def test_a_damaged_lock_is_an_error_and_is_left_alone(box, verified):
    box.write("kb.lock", "<<<<<<< ours\n")
    assert "kb.lock:1:1" in box.kb("verify", status=1)
    box.kb("confirm", "NOTE-1", status=1)
    assert box.read("kb.lock") == "<<<<<<< ours\n"


def test_damaged_results_are_pending(box, verified):
    box.edit("build/results.json", '"asserted"', '"symbolic"')
    assert box.statement("NOTE-1/C1").verification == "pending"


@pytest.mark.parametrize("file", ["checks/helper.py", "checks/test_a.py"])
def test_an_edit_of_the_same_size_and_time_is_seen(box, verified, monkeypatch, file):
    monkeypatch.delenv("PYTHONDONTWRITEBYTECODE", raising=False)
    box.run("pytest", "checks", "-p", "no:kb")
    box.kb("verify", "--all")
    before = (box.root / file).stat()
    box.edit(file, "= 1", "= 2")
    os.utime(box.root / file, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert box.statement("NOTE-1/C1").verification == "pending"
    box.kb("verify", status=1)
    assert box.statement("NOTE-1/C1").verification == "failing"


def test_a_deleted_test_is_broken(box, verified):
    box.edit("checks/test_a.py", "test_a", "test_aa")
    assert box.statement("NOTE-1/C1").verification == "broken"
    assert "did you mean 'checks/test_a.py::test_aa'" in box.kb("verify", status=1)
    assert {"missing-check", "unlinked-check"} <= {problem.code for problem in box.load().problems}
    (box.root / "checks/test_a.py").unlink()
    assert box.statement("NOTE-1/C1").verification == "broken"


def test_another_test_file_matters_only_when_it_is_imported(box, linked, outcomes):
    linked("def test_a(): assert 1")
    linked("from test_c import N\ndef test_b(): assert N", "NOTE-2", "checks/test_b.py")
    box.write("checks/test_c.py", "N = 1")
    box.kb("verify")
    box.write("checks/test_c.py", "N = 0")
    assert outcomes() == {"a": "passed", "b": "pending"}


def test_a_formula_counts_for_every_check_that_could_see_it(box, linked, outcomes):
    box.record("NOTE-9", RECORD.partition("claims")[0])
    linked(
        """
        import functools, kb
        get = functools.cache(kb.formula)
        def test_reads(): assert get("NOTE-9/outer")
        def test_cached(): assert get("NOTE-9/outer")
        def test_blind(): assert kb.formula("NOTE-9/shown")
        """
    )
    linked(
        'import kb\nF = kb.formula("NOTE-9/inner")\ndef test_module(): assert F', "NOTE-2", "checks/test_b.py"
    )
    box.kb("verify")
    box.edit("records/NOTE-9.yaml", "x + 1", "x + 2")
    assert outcomes() == {"reads": "pending", "cached": "pending", "blind": "passed", "module": "pending"}
    box.edit("records/NOTE-9.yaml", "x: real", "x: positive")
    assert outcomes()["blind"] == "pending"


def test_a_partial_run_keeps_the_others_and_is_not_whole(box, linked, outcomes):
    linked(
        'import pytest\ndef test_a(): assert 1\n@pytest.mark.parametrize("n", "xy")\ndef test_b(n): assert n'
    )
    box.run("pytest", "checks", "-k", "not test_b")
    box.run("pytest", "checks/test_a.py::test_b[x]")
    assert outcomes() == {"a": "passed", "b": "pending"}
    box.run("pytest", "checks/test_a.py::test_b[y]")
    assert outcomes() == {"a": "passed", "b": "passed"}


def test_a_run_may_name_a_file_a_class_or_a_case(box, outcomes):
    box.write(
        "checks/test_a.py",
        """
        import pytest
        class TestGood:
            def test_one(self): assert 1
        @pytest.mark.parametrize("n", [0, 1])
        def test_b(n): assert n
        """,
    )
    runs = {"file": "", "group": "::TestGood", "case": "::test_b[1]", "absent": "::test_b[7]"}
    box.record(
        "NOTE-1",
        "title: t\nclaims:\n"
        + "".join(f"  {n}:\n    text: t\n    checks: checks/test_a.py{r}\n" for n, r in runs.items()),
    )
    box.kb("verify", status=1)
    assert outcomes() == {"file": "failed", "group": "passed", "case": "passed", "absent": "broken"}


def test_adding_a_formula_that_was_missing_makes_its_reader_pending(box, linked, outcomes):
    linked('import kb\ndef test_a(): assert kb.formula("NOTE-9/f")')
    assert "there is no formula 'NOTE-9/f'" in box.kb("verify", status=1)
    box.record("NOTE-9", "title: t\nformulas:\n  f: 1 + 1")
    assert outcomes() == {"a": "pending"}
