import signal
import subprocess
import sys
import time

import pytest

INLINE = """
title: t
symbols:
  x: real
formulas:
  square: x**2 + 2*x + 1
assumptions:
  positive:
    condition: x > 0
  large:
    condition: x > 5
    implies: positive
results:
  expansion:
    text: $(x+1)^2 = \\formula{square}$
    checks:
      - holds: (x + 1)**2 == square
        complete: true
  myth:
    text: Squares are larger.
    support: Everyone says so.
    checks:
      - holds: x**2 >= x
        refutes: true
claims:
  cube:
    text: $x^3 > 0$
    assumes: positive
    support:
      - uses: myth
    checks:
      - holds: x**3 > 0
        without: positive
"""


def wait_for(condition):
    for _ in range(1200):
        if condition():
            return
        time.sleep(0.1)
    pytest.fail("it never happened")


def start(box, *args):
    return subprocess.Popen(
        [sys.executable, "-m", "kb", *args], cwd=box.root, stdout=subprocess.PIPE, text=True
    )


@pytest.mark.parametrize("command", ["kb verify", "pytest checks"])
def test_inline_checks(box, command):
    box.record("NOTE-1", INLINE)
    if command != "kb verify":
        (box.root / "checks").mkdir()
    box.run(*command.split())
    found = {s.name: (s.standing, s.verification) for s in box.load().report.statements.values()}
    assert found == {
        "expansion": ("supported", "proved"),
        "myth": ("out", "refuted"),
        "cube": ("undermined", "unchecked"),
    }
    assert "NOTE-1/myth is refuted" in box.load().report.trust("NOTE-1/cube")
    box.edit("records/NOTE-1.yaml", "x > 0", "x > 1")
    assert box.statement("NOTE-1/cube").verification == "pending"
    assert box.statement("NOTE-1/expansion").verification == "proved"


def test_a_failing_inline_check_gives_the_counterexample_and_a_hint(box):
    box.record("NOTE-1", INLINE.replace("        refutes: true\n", ""))
    output = box.kb("verify", "NOTE-1/myth", status=1)
    assert "x = 1/2" in output and "large" in output and "kb verify NOTE-1/myth" in output


@pytest.mark.parametrize(("assumes", "words"), [("large", "which implies it"), ("[]", "does not assume")])
def test_without_must_be_possible(box, assumes, words):
    box.record("NOTE-1", INLINE.replace("assumes: positive", f"assumes: {assumes}"))
    (error,) = box.load().errors
    assert words in error.message
    assert box.statement("NOTE-1/cube").verification == "broken"


def test_a_failure_shows_the_claim_both_sides_and_the_command(box, linked):
    linked("from kb import expect\ndef test_sum(): expect.exact(20 + 21, 42)")
    box.write("checks/test_other.py", "def test_stray(): assert 1")
    output = box.kb("verify", status=1)
    for words in (
        "NOTE-1/sum: Claim sum.",
        "41",
        "42",
        "pytest checks/test_a.py::test_sum",
        "no record links",
    ):
        assert words in output


def test_the_projects_pytest_settings_cannot_leave_checks_out(box, linked, outcomes):
    linked("def test_a(): assert 0\ndef test_b(): assert 1")
    box.write("pytest.ini", "[pytest]\naddopts = -x -k test_a\ntestpaths = elsewhere")
    box.kb("verify", status=1)
    assert outcomes() == {"a": "failed", "b": "passed"}


def test_ctrl_c_keeps_the_finished_results(box, linked, outcomes):
    linked(
        """
        import time
        def test_a(): assert 1
        def test_b():
            time.sleep(1)
            open("begun", "w")
            time.sleep(999)
        """
    )
    with start(box, "verify") as process:
        wait_for((box.root / "begun").exists)
        process.send_signal(signal.SIGINT)
        assert process.wait() == 130
    assert outcomes() == {"a": "passed", "b": "pending"}


def test_watch_runs_only_what_an_edit_touched(box, linked, outcomes):
    linked("import os\ndef test_a(): assert os.system('printf a >> log')")
    linked("def test_b(): assert 0", "NOTE-2", "checks/test_b.py")
    with start(box, "verify", "--watch") as process:
        next(line for line in process.stdout if "Watching" in line)
        wait_for(
            lambda: box.write("checks/test_b.py", "def test_b(): assert 1") and outcomes()["b"] == "passed"
        )
        process.send_signal(signal.SIGINT)
        assert process.wait() == 0
    assert box.read("log") == "a"


def test_workers_that_share_no_folder_give_a_serial_runs_results(box, linked, tmp_path):
    box.record("NOTE-9", INLINE)
    box.write("checks/data/helper.py", "X = 3")
    linked(
        """
        import os, kb
        from matplotlib.figure import Figure
        from data.helper import X
        def test_formula(): kb.expect.exact(kb.formula("NOTE-9/square", x=X), 16)
        def test_dies(): os._exit(1)
        def test_figure():
            figure = Figure()
            figure.subplots().plot([1, X])
            kb.expect.figure(figure, "A line.")
            assert X
        def test_place(): assert os.path.exists("only-here")
        """
    )
    box.write("only-here", "")

    def results(*options):
        box.kb("verify", "--all", *options, status=1)
        stored = box.load().results["checks"]
        assert stored.pop("checks/test_a.py::test_dies")["outcome"] == "broken"
        at_home = stored.pop("checks/test_a.py::test_place")["outcome"] == "passed"
        return at_home, {key: result | {"seconds": 0} for key, result in stored.items()}

    at_home, serial = results()
    assert at_home and "<svg" in serial["checks/test_a.py::test_figure"]["figures"][0]["svg"]
    assert results(
        "--tx", f"popen//chdir={tmp_path / 'one'}", "--tx", f"popen//chdir={tmp_path / 'two'}"
    ) == (False, serial)


def test_a_worker_that_cannot_start_is_reported(box, linked):
    linked("def test_a(): assert 1")
    assert "no worker could be started" in box.kb("verify", "--tx", "popen//python=/no/such/python", status=2)


def test_other_pytest_runs_are_left_alone(box):
    box.write("checks/test_a.py", "def test_a(): assert 1")
    box.write(
        "tests/test_b.py", "import sys\ndef test_b(): assert not {'kb.model', 'pydantic'} & set(sys.modules)"
    )
    box.run("pytest", "tests")
    assert not (box.root / "build").exists()


def test_a_shared_check_counts_alike_in_both_totals(box):
    box.write("checks/test_sum.py", "def test_sum():\n    assert 1 + 1 == 2\n")
    claim = "{text: A sum., checks: checks/test_sum.py::test_sum}"
    box.record("NOTE-1", f"title: t\nclaims:\n  C1: {claim}\n  C2: {claim}\n")
    assert "2 checks: 2 passed. Ran 2." in box.kb("verify")
