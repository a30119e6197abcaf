"""What is not wrong and not finished, and that the advice for it works."""

import re
import shlex

import pytest


def steps(box):
    return {step.address: step for step in box.load().report.next_steps}


def follow(box, address):
    (command,) = re.findall(r"`kb ([^`]+)`", steps(box)[address].advice)
    box.kb(*shlex.split(command))


def test_routes_that_give_no_argument(box):
    box.record(
        "NOTE-1",
        """
        title: One
        definitions: {term: A term.}
        results:
          cited: {text: A., at: Thm 2}
          own: B.
          silent: {text: C., support: [{by: proof, uses: term}, {by: proof}]}
          written: {text: D., support: {by: proof, text: Expand.}}
          located: {text: E., support: {by: proof, at: Appendix A}}
          gone: {text: F., withdrawn: Wrong.}
          doubted: {text: G., checks: [{holds: 1 > 2, refutes: true}]}
        """,
    )
    box.record("THEORY-1", "title: Old\nstatus: superseded\nresults: {a: A.}\npromote_when: Never.")
    assert [step[:3] for step in box.load().report.next_steps] == [
        ("no-argument", "NOTE-1/silent", "a route says `by: proof`, and gives none"),
        ("no-route", "NOTE-1/cited", "it is cited, and has no route"),
        ("no-route", "NOTE-1/own", "it has no route"),
    ]
    assert "`support: [{by: citation}]`" in box.json("status")["next_steps"][1]["advice"]
    assert re.search("Next steps\n +no-argument +NOTE-1/silent", box.kb("status"))


def test_a_condition_that_awaits_a_reading(box):
    box.record("THEORY-1", "title: One\npromote_when: {read: A close reading.}")
    assert "`target: THEORY-1/read` and `relation: confirms`" in steps(box)["THEORY-1/read"].advice
    box.record("NOTE-1", "title: Two\nbearings: {b: {target: THEORY-1/read, relation: confirms}}")
    follow(box, "THEORY-1/read")
    assert steps(box) == {}


def test_a_condition_that_requires_a_statement(box):
    box.record("THEORY-1", "title: One\nclaims:\n  C1: {text: A.}\npromote_when: {it: {requires: C1}}")
    assert re.match("Give THEORY-1/C1 a route.*; link a check to", steps(box)["THEORY-1/it"].advice)
    box.edit("records/THEORY-1.yaml", "A.}", "A., support: {by: citation}, checks: [{holds: 2 > 1}]}")
    follow(box, "THEORY-1/it")
    box.edit("records/THEORY-1.yaml", "A.,", "Another.,")
    follow(box, "THEORY-1/it")
    assert steps(box) == {}


@pytest.mark.parametrize(("withdrawn", "kinds"), [("", ["refuted-claim"]), (", withdrawn: Wrong.", [])])
def test_a_refuted_claim_until_it_is_withdrawn(box, withdrawn, kinds):
    box.record(
        "THEORY-1",
        f"title: One\nclaims:\n  C1: {{text: A., checks: [{{holds: 1 > 2, refutes: true}}]{withdrawn}}}",
    )
    box.kb("verify")
    assert [step.kind for step in steps(box).values()] == kinds


def test_an_open_question(box):
    box.record("QUESTION-1", "title: Why?")
    assert steps(box)["QUESTION-1"].reason == "no record answers it"
    box.record("NOTE-1", "title: Because\nlinks: {answers: QUESTION-1}")
    follow(box, "QUESTION-1")
    assert steps(box) == {}
