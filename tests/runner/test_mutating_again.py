"""`kb mutate` keeps what it finds, and tries again only what has changed."""

import time
from functools import partial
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

    mutate.jobs = []
    monkeypatch.setattr(Supervisor, "complete", lambda *args: mutate.jobs.append(args[1]) or complete(*args))
    return mutate


def altered(jobs):
    return {address for job in jobs for address in job.get("altered", ())}


def test_a_second_run_starts_no_check_until_something_changes(box, run, monkeypatch):
    first, count = run(), len(run.jobs)
    assert first.relations and len(first.formulas) == 3
    with monkeypatch.context() as patch:
        for module in (mutation, mutation.altered_relations):
            patch.setattr(module, "equivalent", None)
            patch.setattr(module, "mutants", lambda *_: pytest.fail("the versions were made again"))
        assert (run(), run.jobs) == (first, [])
    assert box.statement("NOTE-1/count").verification == "pending"
    assert (run(everything=True), len(run.jobs)) == (first, count)
    box.verify()
    assert (run(), run.jobs) == (first, [])

    box.edit("records/NOTE-1.yaml", "x > 1", "x > 2")
    assert run().relations != first.relations
    assert altered(run.jobs) == {"NOTE-1/square"}


def test_a_verdict_goes_with_what_it_rests_on(box, run, monkeypatch):
    box.edit("records/NOTE-1.yaml", "n + step", "step")
    box.write(
        "checks/test_a.py",
        "import kb\ndef test_next(): assert kb.formula('NOTE-1/next') < int(open('n.txt').read())",
    )
    record = partial(partial, box.edit, "records/NOTE-1.yaml")
    for change in (
        lambda: None,
        record("next: step", "next: -step"),
        record('step: "1"', 'step: "2"'),
        record("next: -step", "next: {text: -step, loose: Any will do.}"),
        partial(box.edit, "checks/test_a.py", "<", "<="),
        partial(box.edit, "n.txt", "5", "6"),
        partial(monkeypatch.setattr, cache, "installation", lambda: "another"),
    ):
        change()
        found = run("NOTE-1/next").formulas["NOTE-1/next"]
        assert sum("altered" in job for job in run.jobs) == found["mutants"] > 0


def test_what_only_a_wrong_formula_leads_to_counts_too(box, run):
    code = 'assert int(pathlib.Path("m.txt").read_text()) == kb.formula("NOTE-1/" + "other")'
    box.write("m.txt", "4")
    box.write("checks/test_a.py", CHECK.format(code))
    assert not run("NOTE-1/step").formulas["NOTE-1/step"]["survivors"]
    box.edit("records/NOTE-1.yaml", '"3"', '"4"')
    assert run("NOTE-1/step").formulas["NOTE-1/step"]["survivors"]
    box.write("m.txt", "5")
    assert not run("NOTE-1/step").formulas["NOTE-1/step"]["survivors"]


def test_a_crash_is_tried_again(box, run, monkeypatch):
    box.write("checks/test_a.py", CHECK.format("if value == 7 and os.environ['BUSY']: os._exit(1)"))
    monkeypatch.setenv("BUSY", "yes")
    before = run("NOTE-1/step").formulas["NOTE-1/step"]["survivors"]
    monkeypatch.setenv("BUSY", "")
    after = run("NOTE-1/step").formulas["NOTE-1/step"]["survivors"]
    assert [job["altered"] for job in run.jobs] == [{"NOTE-1/step": "2"}]
    assert len(after) == len(before) + 1


def test_a_timeout_is_kept_and_leaves_a_relation_undecided(box, run, monkeypatch):
    def time_out(supervisor, job, tally):
        run.jobs.append(job)
        for key in tally.wanted:
            tally.started[key] = time.monotonic() - job["timeout"]
            tally.lose(key, "")

    box.verify()
    monkeypatch.setattr(Supervisor, "complete", time_out)
    first = run("NOTE-1/grows")
    (relation,) = first.relations["NOTE-1/grows"]
    assert relation["undecided"] == relation["mutants"] > 0
    assert run("NOTE-1/grows") == first
    assert run.jobs == []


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
    assert list(run("NOTE-1/count").formulas) == ["NOTE-1/next", "NOTE-1/step"]
    assert (altered(run.jobs), len(run.jobs)) == ({"NOTE-1/step"}, total - done)


def test_a_log_shows_progress_in_few_lines(box, run):
    first, second = (box.run("kb", "mutate", "NOTE-1/step", "--json") for _ in range(2))
    lines = [line.split() for line in first.stderr.splitlines() if line.startswith("Mutating: ")]
    assert 2 <= len(lines) <= 11
    assert (lines[0][1], lines[-1][1]) == ("0", lines[-1][3])
    assert (second.stdout, second.stderr) == (first.stdout, "")
