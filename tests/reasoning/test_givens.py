"""What a given passes on. Results are put in by hand, so that nothing here waits for a prover."""

from dataclasses import replace

import pytest

from kb.model.records import Record
from kb.model.results import CodeFile, blank
from kb.reasoning.facts import Facts
from kb.reasoning.report import Report

RESULTS = {
    "certified": blank("passed", "") | {"method": "symbolic", "proof": "{}"},
    "proved": blank("passed", "") | {"method": "symbolic"},
    "tested": blank("passed", "") | {"method": "numeric"},
    "failed": blank("failed", "false at 1"),
    "broken": blank("broken", "undecided"),
}
CITED = {"support": {"by": "citation"}}


def claim(number, *given, **more):
    return {"text": "t", "checks": {"holds": f"x < x + {number}", "complete": True, "given": given}, **more}


def report_of(claims, results=(), unlocked=(), **more):
    """Each statement's checks are certified, unless `results` names another result or `pending`."""
    record = Record.model_validate({"title": "t", "symbols": {"x": "real"}, "claims": claims, **more})
    facts = Facts({"NOTE-1": record}, {})
    before = Report(facts)
    checks = {
        check.key: RESULTS[word]
        for s in before.statements.values()
        for check in s.checks
        if (word := dict(results).get(s.name, "certified")) != "pending"
    }
    lock = {a: [before.agreements.current(a)] for a, s in before.statements.items() if s.name not in unlocked}
    return Report(replace(facts, results={"checks": checks, "mutations": {}}, lock=lock))


@pytest.mark.parametrize(
    ("given", "outcome", "verification"),
    [
        ("certified", "passed", "proved"),
        ("proved", "passed", "proved"),
        ("tested", "passed", "tested"),
        ("failed", "broken", "broken"),
        ("broken", "broken", "broken"),
        ("pending", "pending", "pending"),
    ],
)
def test_a_statement_is_no_greener_than_its_weakest_given(given, outcome, verification):
    claims = {"far": claim(4, "near"), "near": claim(3, "a", "b"), "a": claim(1), "b": claim(2, **CITED)}
    statements = report_of(claims, {"b": given}).statements
    for name, weak in (("near", "NOTE-1/b"), ("far", "NOTE-1/near")):
        found = statements[f"NOTE-1/{name}"].as_json()
        (check,) = found["checks"]
        assert (check["outcome"], found["verification"]) == (outcome, verification)
        assert found["certified"] == check["certified"] == (given == "certified")
        assert check["given"] == ([] if given == "certified" else [weak])
        assert (found["standing"] == "supported") == (outcome == "passed")
        assert weak in found["verification_reason"]
        assert (weak in check["message"]) == (given != "certified")


def test_a_stale_given_makes_the_check_stale_without_hiding_its_own_pass():
    user = report_of({"a": claim(1), "b": claim(2, "a")}, unlocked=["a"]).statements["NOTE-1/b"]
    assert (user.verification, user.checks[0].own_outcome) == ("stale", "passed")


def test_a_failure_outranks_a_given_that_has_yet_to_run():
    report = report_of({"a": claim(1), "b": claim(2, "a")}, {"a": "pending", "b": "failed"})
    assert report.statements["NOTE-1/b"].verification == "failing"


def test_a_withdrawn_given_undermines_all_that_follows_from_it():
    claims = {"a": claim(1, withdrawn="wrong"), "b": claim(2, "a"), "c": claim(3, "b")}
    _, near, far = report_of(claims).statements.values()
    assert {(s.standing, s.verification, s.certified) for s in (near, far)} == {
        ("undermined", "broken", False)
    }
    assert near.checks[0].message == "its given NOTE-1/a is out"
    assert "NOTE-1/a is out" in near.standing_reason


def test_a_broken_check_is_no_route_even_when_its_given_stands_on_a_citation():
    claims = {"a": claim(1, withdrawn="wrong"), "b": claim(2, "a", **CITED), "c": claim(3, "b")}
    assert [s.standing for s in report_of(claims).statements.values()] == ["out", "supported", "undermined"]


def test_a_circle_breaks_every_check_on_it_and_after_it():
    claims = {"a": claim(1, "b"), "b": claim(2, "a"), "after": claim(3, "b"), "own": claim(4, "own")}
    for statement in report_of(claims).statements.values():
        assert (statement.verification, statement.standing) == ("broken", "open")
        assert "circle" in statement.checks[0].message


def test_the_check_is_a_route_for_why_and_impact():
    report = report_of({"a": claim(1), "b": claim(2, "a"), "c": claim(3, "a", **CITED)})
    tree = [(step.address, step.route and step.route.by, step.live) for step in report.why("NOTE-1/b").tree]
    assert tree == [("NOTE-1/b", None, True), ("NOTE-1/b", "check", True), ("NOTE-1/a", None, True)]
    impact = report.impact("NOTE-1/a")
    assert impact.lost == ["NOTE-1/b"]
    assert impact.kept["NOTE-1/c"].routes == ("citation",)


def test_a_partial_check_shows_its_given_and_supports_nothing():
    report = report_of({"a": claim(1), "b": {"text": "t", "checks": {"holds": "x == x", "given": "a"}}})
    assert report.statements["NOTE-1/b"].standing == "open"
    assert [step.live for step in report.why("NOTE-1/b").tree if step.route] == [False]


def test_only_the_assumptions_with_no_condition_are_inherited():
    assumptions = {"sign": {"condition": "x > 0"}, "prose": {"text": "in words"}}
    claims = {"a": claim(1, assumes=["sign", "prose"]), "b": claim(2, "a")}
    assert report_of(claims, assumptions=assumptions).statements["NOTE-1/b"].needs == {"NOTE-1/prose"}


def test_a_long_chain_needs_no_recursion():
    claims = {f"c{n}": claim(n, *[f"c{n - 1}"] * bool(n)) for n in reversed(range(3000))}
    report = report_of(claims)
    assert report.statements["NOTE-1/c2999"].certified
    assert len(report.impact("NOTE-1/c0").lost) == 2999


def test_steps_that_no_run_has_reached_are_pending():
    claims = {"a": {"text": "t", "checks": {"holds": "x == x", "steps": ["x <= x"]}}}
    (check,) = report_of(claims, {"a": "pending"}).statements["NOTE-1/a"].as_json()["checks"]
    assert check["steps"] == [{"outcome": "pending", "certified": False, "message": ""}]


def test_a_relation_that_is_only_tested_proves_nothing_though_pytest_proves_its_statement():
    run = "checks/test_a.py::test_a"
    lemma = {"text": "t", "checks": [claim(1)["checks"], {"run": run, "complete": True}]}
    claims = {"a": lemma, "b": claim(2, "a")}
    record = Record.model_validate({"title": "t", "symbols": {"x": "real"}, "claims": claims})
    facts = Facts({"NOTE-1": record}, {}, code={"checks/test_a.py": CodeFile("", {run: 1}, frozenset())})
    before = Report(facts)
    a, b = (before.statements[f"NOTE-1/{name}"].checks[0].key for name in "ab")
    checks = {a: RESULTS["tested"], run: RESULTS["proved"], b: RESULTS["certified"]}
    lock = {address: [before.agreements.current(address)] for address in before.statements}
    after = Report(replace(facts, results={"checks": checks, "mutations": {}}, lock=lock))
    assert [each.verification for each in after.statements.values()] == ["proved", "tested"]


@pytest.mark.parametrize(("given", "verification"), [("certified", "refuted"), ("tested", "broken")])
def test_values_that_only_a_tested_given_allows_refute_nothing(given, verification):
    check = {"holds": "x > 1", "refutes": True, "where": {"x": "0"}, "given": "a"}
    claims = {"a": claim(1), "b": {"text": "t", "checks": check}}
    assert report_of(claims, {"a": given, "b": "proved"}).statements["NOTE-1/b"].verification == verification
