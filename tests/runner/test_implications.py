"""What an assumption implies is decided, and `condition: True` says that it concerns no symbol."""

import shutil

import pytest

from kb.site.content import Content

FILE = "records/NOTE-1.yaml"
RECORD = """
title: t
symbols: {eta: positive, L: positive}
assumptions:
  loose: {text: Loose., condition: eta <= 2/L, implies: tight}
  tight: {text: Tight., condition: eta <= 1/(2*L), implies: middle}
  middle: {text: In words., implies: unit}
  unit: {text: Unit., condition: eta <= 1/L}
  regular: {text: All is well., implies: unit}
claims:
  half: {text: Half., assumes: loose, checks: {holds: eta*L <= 1/2, complete: true}}
  one: {text: One., assumes: loose, checks: {holds: eta*L <= 1, complete: true}}
  two: {text: Two., assumes: loose, checks: {holds: eta*L <= 2, complete: true}}
  both: {text: Both., assumes: [loose, tight], checks: {holds: eta*L < 1, complete: true}}
  worded: {text: Worded., assumes: regular, checks: {holds: eta*L <= 1, complete: true}}
"""
HONEST = {"half": "failing", "one": "failing", "two": "proved", "both": "proved", "worded": "proved"}


def verdicts(box):
    return {s.name: s.verification for s in box.load().report.statements.values()}


def test_nothing_is_proved_from_a_false_implication(box):
    box.record("NOTE-1", RECORD)
    assert "NOTE-1/loose implies NOTE-1/tight: Counterexample" in box.kb("verify", status=1)
    assert verdicts(box) == HONEST
    assert "It does not assume NOTE-1/middle, NOTE-1/tight" in box.statement("NOTE-1/half").checks[0].message
    project = box.load()
    (task,) = [task for task in project.report.work if "implication" in task.kind]
    assert (task.kind, task.address) == ("false-implication", "NOTE-1/loose")
    assert "does not imply NOTE-1/tight. Counterexample: at L = 1, eta = 1" in task.reason
    assert "is <strong>false</strong>" in Content(project).page("NOTE-1/").body
    assert box.json("show", "NOTE-1/tight")["implications"]["NOTE-1/unit"]["certified"]
    shutil.rmtree(box.root / "build")
    assert box.json("audit")["accepted"] == ["NOTE-1/two", "NOTE-1/both", "NOTE-1/worded"]


@pytest.mark.parametrize(
    "command", [("pytest", "."), ("kb", "verify", "--locked", "NOTE-1/half", "NOTE-1/two")]
)
def test_every_way_of_running_decides_it_first(box, command):
    box.record("NOTE-1", RECORD)
    box.write("checks/helper.py", "")
    box.confirm("NOTE-1")
    box.run(*command, status=1)
    assert [verdicts(box)[name] for name in ("half", "two")] == ["failing", "proved"]


def test_a_false_one_through_words_or_across_records_is_found(box):
    box.record("NOTE-1", RECORD.replace("eta <= 1/L", "eta <= 1/(3*L)").partition("claims")[0])
    box.record(
        "NOTE-2",
        """
        title: t
        symbols: {eta: positive, L: positive}
        assumptions:
          mine: {condition: eta < 3/L, implies: NOTE-1/loose}
          silent: {text: Smooth., condition: True, implies: mine}
        """,
    )
    box.kb("verify")
    false = {task.address for task in box.load().report.work if task.kind == "false-implication"}
    assert false == {"NOTE-1/loose", "NOTE-1/tight", "NOTE-2/mine", "NOTE-2/silent"}


def test_an_audit_certifies_through_an_implication_only_with_its_certificate(box):
    box.record("NOTE-1", RECORD.replace("eta <= 2/L", "eta <= 1/(4*L)"))
    box.edit(FILE, "eta*L <= 1/2", "eta <= 1/(2*L)")
    box.verify()
    shutil.rmtree(box.root / "build")
    assert box.json("audit")["missing"] == []
    assert all(s.certified for s in box.load().report.statements.values())
    shutil.rmtree(box.root / "build")
    box.edit("certificates/NOTE-1.json", '"loose"', '"gone"')
    found = box.json("audit")
    assert "NOTE-1/half" not in found["accepted"] and found["missing"][:2] == ["NOTE-1/loose", "NOTE-1/half"]
    assert verdicts(box) == HONEST | dict.fromkeys(["half", "one", "two"], "pending")


def test_a_condition_of_true_lets_a_counterexample_count(box):
    box.record(
        "NOTE-1",
        """
        title: t
        symbols: {x: real}
        assumptions: {smooth: f is smooth.}
        claims:
          bad: {text: Bad., assumes: smooth, checks: {holds: x > 0}}
          good: {text: Good., assumes: smooth, checks: {holds: x**2 >= 0, complete: true}}
          user: {text: User., checks: {holds: x**2 + 1 > 0, given: good, complete: true}}
        """,
    )
    bad = box.verify()["NOTE-1/bad"]
    assert bad.verification == "broken" and "`condition: True`" in bad.checks[0].message
    box.edit(FILE, "f is smooth.", "{text: f is smooth., condition: true}")
    statements = box.verify()
    assert verdicts(box) == {"bad": "failing", "good": "proved", "user": "proved"}
    assert statements["NOTE-1/user"].needs == {"NOTE-1/smooth"}
    assert not box.load().errors
    assert "It says nothing of the symbols." in Content(box.load()).page("NOTE-1/").body


def test_statements_that_share_a_result_each_name_their_own_assumptions(box):
    claims = "".join(
        f"  {name}-{kind}: {{text: t, assumes: {name}, checks: {{holds: {check}}}}}\n"
        for name in ("smooth", "convex")
        for kind, check in [("false", "x > 0"), ("needless", f"x == x, without: {name}")]
    )
    box.record(
        "NOTE-1", "title: t\nsymbols: {x: real}\nassumptions: {smooth: S., convex: C.}\nclaims:\n" + claims
    )
    for statement in box.verify().values():
        assert f"'{statement.name.partition('-')[0]}'" in statement.checks[0].message


def test_a_route_says_when_it_meets_a_premises_assumption_only_by_a_false_implication(box):
    box.record(
        "NOTE-1",
        RECORD.partition("claims")[0]
        + "claims:\n"
        + "".join(
            f"  {name}-lemma: {{text: t, assumes: {name}, support: {{by: citation}}}}\n"
            f"  {name}-user: {{text: t, assumes: loose, support: {{uses: {name}-lemma}},"
            " checks: {holds: L > 0}}\n"
            for name in ("tight", "loose")
        ),
    )
    box.verify()
    report = box.load().report
    assert "a premise needs NOTE-1/middle" in report.trust("NOTE-1/tight-user")
    assert "said to be implied by" in Content(box.load()).page("NOTE-1/tight-user/").body
    assert [report.tone(f"NOTE-1/{name}-user") == "warn" for name in ("tight", "loose")] == [True, False]


def test_an_implication_that_stays_false_is_not_decided_each_time(box):
    box.record("NOTE-1", RECORD.partition("claims")[0])
    box.verify()
    before = box.load().results
    box.verify()
    assert box.load().results == before
    box.kb("verify", "--all")
    assert box.load().results != before
