"""`kb mutate` keeps what it finds, and tries again only what has changed."""

from threading import Event

import pytest

from kb.runner import mutation
from kb.runner.supervisor import Supervisor
from kb.store import cache

RECORD = """
title: t
symbols:
  n: positive integer
  x: real
assumptions:
  large: {text: Large., condition: x > 1}
formulas:
  step: "1"
  next: n + step
  other: "3"
  square: x**2
claims:
  count:
    text: Counting.
    checks: checks/test_a.py::test_next
  grows:
    text: Growing.
    assumes: large
    checks:
      holds: square > x
"""
CHECK = """
import os, pathlib, kb
def test_next():
    value = kb.formula("NOTE-1/next", n=int(pathlib.Path("n.txt").read_text()))
    if value != int(pathlib.Path("n.txt").read_text()) + 1:
        {}
    assert value > 0
"""


@pytest.fixture
def run(box, monkeypatch):
    """Mutates in this process. Its `jobs` are those that the last call sent to pytest."""
    box.record("NOTE-1", RECORD)
    box.write("n.txt", "5")
    box.write("checks/test_a.py", CHECK.format("assert False"))
    complete = Supervisor.complete

    def mutate(*addresses, **options):
        mutate.jobs = []
        return mutation.mutate(box.load(), addresses, **options)

    monkeypatch.setattr(Supervisor, "complete", lambda *args: mutate.jobs.append(args[1]) or complete(*args))
    return mutate


def altered(jobs):
    return {address for job in jobs for address in job.get("altered", ())}


def test_a_second_run_starts_no_check_until_something_changes(box, run, monkeypatch):
    first, count = run(), len(run.jobs)
    assert first.relations and len(first.formulas) == 3
    with monkeypatch.context() as patch:
        for module in (mutation, mutation.altered_relations):
            patch.delattr(module, "equivalent")
        assert (run(), run.jobs) == (first, [])
    assert box.statement("NOTE-1/count").verification == "pending"
    assert (run(everything=True), len(run.jobs)) == (first, count)
    box.verify()
    assert (run(), run.jobs) == (first, [])

    box.edit("records/NOTE-1.yaml", "x > 1", "x > 2")
    assert run().relations != first.relations
    assert altered(run.jobs) == {"NOTE-1/square"}


@pytest.mark.parametrize(
    "edit",
    [
        ("records/NOTE-1.yaml", "n + step", "step + n"),
        ("records/NOTE-1.yaml", 'step: "1"', "step: 2 - 1"),
        ("records/NOTE-1.yaml", "positive integer", "integer"),
        ("records/NOTE-1.yaml", "n + step", "{text: n + step, loose: Any will do.}"),
        ("checks/test_a.py", "assert False", "pass"),
        ("n.txt", "5", "6"),
    ],
)
def test_a_verdict_goes_with_what_it_rests_on(box, run, edit):
    run("NOTE-1/next")
    box.edit(*edit)
    found = run("NOTE-1/next").formulas["NOTE-1/next"]
    assert sum("altered" in job for job in run.jobs) == found["mutants"] > 0


def test_a_verdict_goes_with_the_kb_that_gave_it(run, monkeypatch):
    first, count = run("NOTE-1/next"), len(run.jobs)
    monkeypatch.setattr(cache, "_installation", lambda: "another")
    assert (run("NOTE-1/next"), len(run.jobs)) == (first, count)


@pytest.mark.parametrize(
    ("code", "edit"),
    [
        ('assert pathlib.Path("m.txt").read_text() == "4"; return', ("m.txt", "3", "4")),
        ('assert kb.formula("NOTE-1/" + "other") == 4; return', ("records/NOTE-1.yaml", '"3"', '"4"')),
    ],
)
def test_what_only_a_wrong_formula_leads_to_counts_too(box, run, code, edit):
    box.write("m.txt", "3")
    box.write("checks/test_a.py", CHECK.format(code))
    assert not run("NOTE-1/next").formulas["NOTE-1/next"]["survivors"]
    box.edit(*edit)
    assert run("NOTE-1/next").formulas["NOTE-1/next"]["survivors"]


@pytest.mark.parametrize("mishap", ["os._exit(1)", "__import__('time').sleep(60)"])
def test_a_crash_or_a_timeout_is_tried_again(box, run, monkeypatch, mishap):
    box.write("pyproject.toml", "[tool.kb]\ntimeout = 8")
    box.write("checks/test_a.py", CHECK.format(f"if value == 4 and os.environ['BUSY']: {mishap}"))
    monkeypatch.setenv("BUSY", "yes")
    before = run("NOTE-1/next").formulas["NOTE-1/next"]["survivors"]
    monkeypatch.setenv("BUSY", "")
    after = run("NOTE-1/next").formulas["NOTE-1/next"]["survivors"]
    assert [job["altered"] for job in run.jobs] == [{"NOTE-1/next": "n - step"}]
    assert len(after) == len(before) + 1


def test_an_interrupted_run_keeps_each_formula_that_it_finished(box, run):
    box.verify()
    stop, seen = Event(), []

    def progress(done, total):
        seen.append((done, total))
        if box.load().report.mutation("NOTE-1/next"):
            stop.set()

    assert run("NOTE-1/count", progress=progress, stop=stop).formulas == {}
    done, total = seen[-1]
    assert box.load().report.mutation("NOTE-1/step") is None
    rest = run("NOTE-1/count")
    assert (altered(run.jobs), len(run.jobs)) == ({"NOTE-1/step"}, total - done)
    assert rest == run("NOTE-1/count", everything=True)


def test_a_log_shows_progress_in_few_lines(box, run):
    first, second = (box.run("kb", "mutate", "NOTE-1/next", "--json") for _ in range(2))
    lines = [line.split() for line in first.stderr.splitlines() if line.startswith("Mutating: ")]
    assert 2 <= len(lines) <= 11
    assert (lines[0][1], lines[-1][1]) == ("0", lines[-1][3])
    assert (second.stdout, second.stderr) == (first.stdout, "")
