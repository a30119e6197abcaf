"""What needs no Lean: its checks stay pending, all else works, and stored results are held to kb.lock."""

from threading import Event

import pytest

from kb.model.lean import Declaration, lean_key
from kb.model.results import blank
from kb.runner.jobs import Job, Tally
from kb.runner.results import record
from kb.store.inputs import Inputs
from kb.store.watcher import changes

pytestmark = pytest.mark.usefixtures("without_lean")

MIXED = """
title: t
symbols: {x: real}
formulas: {square: x**2}
claims:
  C1: {text: One., checks: [{lean: Paper.one, complete: true}]}
  C2: {text: Two., checks: [{lean: Paper.two}, {holds: square == x*x}]}
  C3: {text: Three., checks: [{holds: x**2 >= 0, complete: true}]}
"""


def lean_passes(paper, *, locked=False, **meanings):
    """Store what a run of Lean would, for theorems with these names and digests."""
    project = paper.load()
    common = {
        "method": "lean",
        "files": {"lean formal": Inputs(paper.root).state("lean", "formal")},
        "engine": project.surroundings.lean.engine,
        "toolchain": "",
    }
    results = {
        lean_key(name): blank("passed", "")
        | common
        | {"declaration": Declaration(statement="<b>", term="True", is_proof=True, meaning=meaning)}
        for name, meaning in meanings.items()
    }
    record(project, results, locked=locked)


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ('lean = "formal"', "Lean is not installed"),
        ('lean = "elsewhere"', "'elsewhere', which has no lakefile"),
        ("", "Lean project is set"),
    ],
)
def test_they_stay_pending_with_one_message(paper, settings, words):
    paper.write("pyproject.toml", f"[tool.kb]\n{settings}\n")
    paper.record("NOTE-1", MIXED)
    assert paper.kb("verify", status=1).count(words) == 1
    assert paper.states() == {"C1": "pending", "C2": "pending", "C3": "proved"}
    assert words in paper.check("C1").message
    assert paper.load().problems == []


def test_other_commands_pass_over_them(paper):
    paper.record("NOTE-1", MIXED)
    paper.kb("verify", "NOTE-1/C3")
    paper.kb("mutate")
    assert "Skipped the Lean checks of 2 statements" in paper.kb("audit")
    found = paper.json("audit")
    assert (found["skipped"], found["missing"]) == (["NOTE-1/C1", "NOTE-1/C2"], [])


@pytest.mark.parametrize(
    ("check", "words"),
    [
        ("{lean: a, holds: 1 < 2}", "exactly one of 'run', 'holds' and 'lean'"),
        ("{lean: a, steps: 1 < 2}", "'steps' goes with 'holds', and not with 'lean'"),
    ],
)
def test_a_check_is_one_thing(paper, check, words):
    paper.record("NOTE-1", f"title: t\nclaims:\n  C1: {{text: One., checks: [{check}]}}\n")
    assert words in paper.load().errors[0].message


def test_a_proof_in_lean_does_not_certify_a_relation_that_is_given(paper):
    paper.record(
        "NOTE-1",
        """
        title: t
        claims:
          lemma:
            text: A cosine.
            checks:
              - {lean: one, complete: true}
              - {holds: "cos(pi/5) == (1 + sqrt(5))/4", complete: true}
          corollary: {text: More., checks: [{holds: 1 < 2, given: lemma, complete: true}]}
        """,
    )
    paper.verify()
    lean_passes(paper, one="aa")
    assert [check.certified for check in paper.statement("NOTE-1/lemma").checks] == [True, False]
    corollary = paper.statement("NOTE-1/corollary")
    assert (corollary.verification, corollary.certified) == ("proved", False)


def test_taking_a_check_out_for_a_while_accepts_nothing(paper):
    paper.claims(C1={"lean": "one"})
    lean_passes(paper, one="aa")
    paper.claims(C1={"holds": "1 < 2"})
    paper.verify()
    paper.claims(C1={"lean": "one"})
    lean_passes(paper, one="bb")
    assert paper.states() == {"C1": "stale"}


def test_a_statement_confirmed_before_its_proof_ran_is_pinned_by_an_ordinary_run(paper):
    paper.claims(C1="one")
    paper.confirm("NOTE-1")
    lean_passes(paper, one="aa", locked=True)
    assert paper.states() == {"C1": "stale"}
    paper.verify()
    assert paper.states() == {"C1": "proved"}


@pytest.mark.parametrize(("now", "state"), [("aa", "proved"), ("bb", "proved"), ("cc", "stale")])
def test_after_a_merge_either_line_will_do(paper, now, state):
    paper.claims(C1="one")
    lean_passes(paper, one="aa")
    line = paper.read("kb.lock")
    paper.write("kb.lock", line + line.replace("=aa\n", "=bb\n"))
    assert len(paper.load().lock.lines["NOTE-1/C1"]) == 2
    paper.write("formal/src/Paper.lean", "-- merged")
    paper.verify()
    lean_passes(paper, one=now)
    assert paper.states() == {"C1": state}


def test_a_worker_cannot_speak_for_lean(paper):
    paper.claims(C1="one")
    lean_passes(paper, one="aa")
    tally = Tally(Job(runs=[], inline={}), {})
    tally.hear("result", lean_key("one"), paper.load().results["checks"][lean_key("one")])
    record(paper.load(), tally.results)
    assert paper.states() == {"C1": "pending"}


def test_the_watcher_sees_a_source_change_and_a_new_one(paper):
    paper.module("Paper.Deep.One", "")
    paper.claims(C1="one")
    lean_passes(paper, one="aa")
    stop = Event()
    batches = changes(paper.root, stop)
    next(batches)
    paper.module("Paper.Deep.One", "-- edited")
    assert "formal/src/Paper/Deep/One.lean" in next(batches)
    paper.module("Paper.Deep.Two", "")
    assert "formal/src/Paper/Deep" in next(batches)
    stop.set()


def test_lakes_own_folder_is_not_walked(paper):
    paper.write("checks/formal/.lake/packages/tool/test_theirs.py", "def test_it(): pass")
    assert paper.load().code == {}
