RECORD = """
title: t
symbols:
  n: positive integer
  x: real
formulas:
  total: n*(n + 1)/2
  bound:
    text: x**2 + 3
claims:
  sum:
    text: $\\formula{total}$
    checks: checks/test_a.py::test_sum
  roomy:
    text: $\\formula{bound}$
    checks:
      holds: x**2 <= bound
"""
CHECK = """
import kb
TOTAL = kb.formula("NOTE-1/total", n={0})
def test_sum(): kb.expect.exact(TOTAL, sum(range({0} + 1)))
"""


def test_a_weak_check_has_survivors_and_nothing_is_changed(box):
    box.record("NOTE-1", RECORD)
    box.write("checks/test_a.py", CHECK.format(1))
    found = box.json("mutate", "NOTE-1/sum", status=1)["formulas"]
    assert list(found) == ["NOTE-1/total"]
    assert 0 < len(found["NOTE-1/total"]["survivors"]) < found["NOTE-1/total"]["mutants"]
    assert box.statement("NOTE-1/sum").verification == "pending"
    assert not (box.root / "kb.lock").exists()


def test_a_sharp_check_rejects_all_until_it_is_edited(box):
    box.record("NOTE-1", RECORD)
    box.write("checks/test_a.py", CHECK.format(7))
    box.kb("verify")
    assert "survived" not in box.kb("mutate", "NOTE-1/total")
    assert box.load().report.mutation("NOTE-1/total")["mutants"] > 4
    box.write("checks/test_a.py", CHECK.format(1))
    box.kb("verify")
    assert box.load().report.mutation("NOTE-1/total") is None


def test_loose_excuses_survivors_only_if_something_is_rejected(box):
    box.record("NOTE-1", RECORD)
    assert "survived" in box.kb("mutate", "NOTE-1/roomy", status=1)
    box.edit("records/NOTE-1.yaml", "+ 3", "+ 3\n    loose: Any constant will do.")
    assert "survived" in box.kb("mutate", "NOTE-1/roomy")
    box.edit("records/NOTE-1.yaml", "x**2 <= bound", "bound == bound")
    box.edit("records/NOTE-1.yaml", "x**2 + 3", "x + 3")
    box.kb("mutate", "NOTE-1/roomy", status=1)


def test_a_failing_check_rejects_nothing(box):
    box.record("NOTE-1", RECORD.replace("/2", "/3"))
    box.write("checks/test_a.py", CHECK.format(7))
    found = box.json("mutate", "NOTE-1/sum", status=1)
    assert found["not_passing"] == ["NOTE-1/sum"]
    assert len(found["formulas"]["NOTE-1/total"]["survivors"]) == found["formulas"]["NOTE-1/total"]["mutants"]


def test_a_formula_that_no_check_reads_is_a_warning(box):
    box.record("NOTE-1", RECORD)
    box.write("checks/test_a.py", CHECK.format(7))
    assert box.load().problems == []
    box.write("checks/test_a.py", "def test_sum(): assert 1")
    assert [(problem.code, problem.line) for problem in box.load().problems] == [("unread-formula", 6)]
