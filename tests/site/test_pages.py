"""What pages say, and above all when they may be green."""

import re

import pytest

from kb.kernel.rules import RULES
from kb.notation.html import plain
from kb.site.proofs import REASONS
from kb.site.wording import headings

CHECKS = """
def test_holds():
    assert 1 + 1 == 2

def test_fails():
    assert 1 + 1 == 3
"""
RECORD = """
title: One
results:
  lemma: {text: The lemma., support: {by: citation}}
  half: {text: The other half., support: {by: citation}}
  precise: {text: The careful wording., sharpens: C1}
claims:
  C1:
    text: The claim.
    parts: [half]
    support: {by: proof, uses: [lemma]}
    checks: checks/test_it.py::test_holds
"""


@pytest.fixture
def note(box):
    box.write("checks/test_it.py", CHECKS)
    box.record("NOTE-1", RECORD)
    return box


def card(html, name):
    return re.search(rf'<(section|details) [^>]*id="{name}".*?</\1>', html, re.S)[0]


def test_only_a_current_pass_is_green(note, body):
    def green():
        return ["kb-good" in body(url) for url in ("", "NOTE-1/", "NOTE-1/C1/", "claims/", "records/note/")]

    assert not any(green())
    note.kb("verify")
    assert all(green())
    note.edit("records/NOTE-1.yaml", "The claim.", "A bolder claim.")
    assert not any(green())
    assert "Stale: " in plain(body("NOTE-1/C1/"))


def test_a_failing_premise_shows_on_what_rests_on_it(note, body):
    note.edit("records/NOTE-1.yaml", "The lemma.,", "The lemma., checks: 'checks/test_it.py::test_fails',")
    note.kb("verify", status=1)
    assert "Among its premises, lemma is failing" in plain(body("NOTE-1/C1/"))
    assert "kb-good" not in card(body("NOTE-1/"), "C1")
    assert "1 + 1" in plain(card(body("NOTE-1/lemma/"), "check-1"))
    assert "NOTE-1/lemma: its check failed" in plain(body(""))


def test_a_refuted_reading_is_set_apart_and_is_neither_red_nor_green(note, body):
    check = "checks: {run: 'checks/test_it.py::test_holds', refutes: true}"
    note.edit("records/NOTE-1.yaml", "results:", f"results:\n  wrong: {{text: It is 3., {check}}}")
    note.kb("verify")
    assert "False readings" in body("NOTE-1/")
    assert not re.search(r"kb-(good|bad)\b", body("NOTE-1/wrong/"))


def test_a_claim_names_its_unchecked_half_and_shows_its_precise_version(note, body):
    page = body("NOTE-1/")
    assert re.search("half unchecked.*this record’s own.*The careful wording", plain(card(page, "C1")))
    assert re.search("own precise version of.*The claim", plain(card(page, "precise")))
    assert "Its part NOTE-1/half is unchecked" in plain(body("claims/"))


def test_the_matrix_keeps_three_things_apart_and_mutation_is_reported(box, body):
    box.record(
        "NOTE-1",
        r"""
        title: One
        symbols: {x: real}
        formulas: {size: x}
        assumptions:
          positive: {condition: x > 0}
          handy: It helps.
        claims:
          C1:
            text: $|x| = \formula{size}$
            assumes: positive
            support: [{by: proof}, {by: sketch, assumes: handy}]
            checks: [{holds: Abs(x) == size}, {holds: Abs(x) == size, without: positive}]
        """,
    )

    def cell(name):
        row = re.search(rf'<tr data-address="NOTE-1/{name}">.*?</tr>', body("NOTE-1/"), re.S)[0]
        return re.findall(r'aria-label="([^",]*)', row)

    assert cell("positive") == ["used by every route", "its counterexample is pending"]
    box.kb("verify")
    assert cell("positive") == ["used by every route", "counterexample without it"]
    assert cell("handy") == ["used by some routes"]
    count = box.json("mutate")["formulas"]["NOTE-1/size"]["mutants"]
    assert f"rejects {count} of {count} altered formulas" in body("NOTE-1/C1/")


def test_placeholders_extra_and_many_backlinks(box, body):
    box.record("LIT-1", "title: Awaited\nplaceholder: true\nextra: {shelf: third}\n")
    for number in range(101):
        box.record(f"NOTE-{number}", "title: See LIT-1\n")
    assert re.search("A placeholder.*All 101 references.*shelf ?third", plain(body("LIT-1/")))
    assert "NOTE-100" in body("backlinks/LIT-1/page/2/")


def test_a_certified_statement_shows_its_badge_and_its_proof(box, body):
    box.record(
        "NOTE-1",
        """
        title: One
        symbols: {x: real}
        claims:
          C1: {text: A tangent., checks: [{holds: exp(x) >= 1 + x, complete: true}]}
          C2: {text: More than a square., checks: [{holds: x**2 >= 0}]}
        """,
    )
    box.kb("verify")
    page = body("NOTE-1/C1/")
    assert "certified" in card(body("NOTE-1/"), "C1")
    assert "certified" not in card(body("NOTE-1/"), "C2")
    assert "legend/lemmas/#exp-tangent" in page
    assert 'id="exp-tangent"' in body("legend/lemmas/")


def test_every_rule_has_words():
    assert set(REASONS) == {*RULES, "condition", "given", "supposed", "assume", "show"}


def test_a_paper_leads_with_its_theorems_and_says_what_was_inferred(box, body):
    box.record(
        "PAPER-1",
        """
        title: One
        sections: {'On $x^2$': Words.}
        results:
          lemma: A lemma.
          main: {text: The theorem., support: {by: proof, uses: lemma, inferred: true}}
        claims:
          guess: {text: A guess., support: {by: plan, uses: lemma}}
        """,
    )
    html = body("PAPER-1/")
    assert [plain(words) for _, words in headings(html)] == [
        "Results",
        "Claims",
        "What rests on what",
        "On x^2",
    ]
    assert "<math" in re.search('<nav class="kb-contents".*?</nav>', html, re.S)[0]
    assert "inferred from its references" in card(html, "main")
    assert "Planned, with no argument yet" in card(html, "guess")
    assert "Inferred from the argument" in body("PAPER-1/main/")
