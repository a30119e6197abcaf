"""`kb verify`, `kb audit` and `kb mutate` on givens, steps, parameters and imports."""

import shutil

from derivation_records import write

from kb.model.results import StepResult, blank
from kb.runner.certificates import rechecked

LINES = """
title: t
symbols: {x: real}
claims:
  C:
    text: t
    checks:
      - holds: x**2 + 1 >= 2*x
        complete: true
        steps:
          - (x - 1)**2 >= 0
          - (x - 1)**2 == x**2 - 2*x - 1
          - x**2 - 2*x + 1 >= 0
"""


def test_one_run_settles_a_statement_and_its_givens(box):
    found = write(box).json("verify", "NOTE-2/C1")["statements"]
    assert {address: s["certified"] for address, s in found.items()} == {
        "NOTE-2/C1": True,
        "NOTE-1/tail": True,
    }
    assert found["NOTE-2/C1"]["checks"][0]["given"] == []
    assert [step["certified"] for step in found["NOTE-2/C1"]["checks"][0]["steps"]] == [True, True]
    assert box.load().lock.lines.keys() == found.keys()

    shutil.rmtree(box.root / "build")
    assert box.json("audit", "NOTE-2/C1")["accepted"] == ["NOTE-2/C1", "NOTE-1/tail"]
    assert box.statement("NOTE-2/C1").certified

    box.edit("records/NOTE-1.yaml", "The square is smaller.", "The square is less.")
    said = box.kb("verify", "NOTE-2/C1", status=1)
    assert "kb confirm NOTE-1/tail" in said
    assert "kb confirm NOTE-2/C1" not in said
    box.kb("confirm", "NOTE-1/tail")
    assert box.statement("NOTE-2/C1").certified


def test_certificates_follow_a_symbol_into_the_records_that_import_it(box):
    write(box).kb("verify")
    box.kb("rename", "NOTE-1/eps", "delta")
    assert box.json("audit")["accepted"] == ["NOTE-1/tail", "NOTE-2/C1", "NOTE-2/C2"]


def test_audit_rejects_a_certificate_on_a_circle_of_givens(box):
    box.record("NOTE-1", "title: t\nclaims:\n  C: {text: t, checks: {holds: 1 < 2, complete: true}}")
    box.kb("verify")
    box.edit("records/NOTE-1.yaml", "complete: true", "complete: true, given: C")
    assert "circle" in box.json("audit", status=1)["reasons"]["NOTE-1/C"]


def test_the_wrong_line_is_named(box):
    box.record("NOTE-1", LINES)
    for command, status in (("verify", 1), ("show", 0)):
        rows = box.kb(command, "NOTE-1/C", status=status).splitlines()
        assert [row.split()[1] for row in rows if "line 1  " in row or "line 2  " in row] == [
            "certified",
            "failed",
        ]


def test_a_workers_word_certifies_no_step(box):
    box.record("NOTE-1", LINES)
    key = box.statement("NOTE-1/C").checks[0].key
    claimed = blank("failed", "") | {"steps": [StepResult(outcome="passed", certified=True, message="")]}
    assert not rechecked(box.load(), {key: claimed})[key]["steps"][0]["certified"]
    assert rechecked(box.load(), {key: claimed | {"partial": {"proof": []}}})[key]["outcome"] == "broken"


def test_a_formula_is_altered_in_the_records_that_import_it(box):
    box.record("NOTE-1", "title: t\nformulas:\n  d(a, b): (a - b)**2")
    box.record(
        "NOTE-2",
        """
        title: t
        symbols: {x: real, y: real}
        formulas:
          gap: {from: NOTE-1/d}
        claims:
          C: {text: t, checks: {holds: 'gap(x, y) == x**2 - 2*x*y + y**2'}}
        """,
    )
    ((address, found),) = box.json("mutate", "NOTE-2/gap")["formulas"].items()
    assert (address, found["survivors"]) == ("NOTE-1/d", [])
    assert found["mutants"] > 2


def test_an_altered_relation_that_passes_is_listed_and_is_no_fault(box):
    box.record(
        "NOTE-1",
        """
        title: t
        symbols: {x: real}
        claims:
          slack: {text: t, checks: {holds: x**2 + 5 >= 2*x}}
          tight: {text: t, checks: {holds: (x - 1)**2 == x**2 - 2*x + 1}}
        """,
    )
    found = box.json("mutate")["relations"]
    ((slack,), (tight,)) = found["NOTE-1/slack"], found["NOTE-1/tight"]
    assert 0 < len(slack["survivors"]) < slack["mutants"]
    assert (tight["survivors"], tight["undecided"]) == ([], 0)


def test_a_python_check_reads_an_import_and_fills_its_parameters(box):
    write(box).write(
        "checks/test_k.py",
        """
        import kb

        def test_k():
            assert kb.formula("NOTE-2/kernel", lam=1, y=1) == 1
        """,
    )
    box.record("NOTE-3", "title: t\nclaims: {C: {text: t, checks: checks/test_k.py}}")
    box.kb("verify", "NOTE-3")
    assert box.statement("NOTE-3/C").checks[0].reads == ("NOTE-1/k", "NOTE-2/kernel")
