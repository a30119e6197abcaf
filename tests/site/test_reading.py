"""A record read as a paper, and its overview."""

import re

import pytest
from playwright.sync_api import expect

from kb.notation.html import plain
from kb.site.reading import Reading

RECORD = r"""
title: One
sections:
  Remarks: See NOTE-1/main and \eqref{sum}.
  Notation: We write $g$ for the gap.
symbols: {x: positive, unused: integer}
formulas: {size: 2*x}
assumptions:
  small: The step is small.
definitions:
  built: {text: The limit that the lemma gives., support: {by: proof, uses: lemma}}
  term: A term.
results:
  main:
    text: $\formula{size}$ is large.
    assumes: [small, NOTE-2/smooth]
    support: {by: proof, uses: [NOTE-2/bridge, term], text: Cross the bridge.}
  lemma:
    text: '\begin{equation} a = b \label{sum} \end{equation}'
    support: {by: proof, uses: early}
  early: {text: It comes first., support: {by: citation, at: Thm 9}}
  late: {text: Nothing shows it.}
"""
OTHER = """
title: Two
assumptions: {smooth: All is smooth.}
results: {bridge: {text: A bridge., support: {uses: NOTE-1/late}}}
"""


@pytest.fixture
def note(box):
    box.record("NOTE-1", RECORD)
    box.record("NOTE-2", OTHER)
    return box


def test_it_has_a_paper_s_order_and_numbers(note, body):
    html = body("read/NOTE-1/")
    headings = [plain(text) for text in re.findall(r"<h2 [^>]*>(.*?)</h2>", html)]
    assert headings == ["Notation", "Assumptions", "Definitions", "Statements", "Remarks"]
    entries = re.findall(r'data-address="NOTE-1/(\w+)".*?<h3>(.*?)</h3>', html, re.S)
    assert entries == [
        ("term", "Definition 1"), ("early", "Result 2"), ("lemma", "Result 3"), ("built", "Definition 4"),
        ("late", "Result 5"), ("main", "Result 6"),
    ]  # fmt: skip


def test_it_says_assumptions_and_proofs_in_words(note, body):
    text = plain(body("read/NOTE-1/"))
    assert re.search("x: positive.*A1 ?The step is small.*A2 ?All is smooth. From NOTE-2", text)
    assert "unused" not in text
    assert "Assuming A1 (small), A2 (smooth)" in text
    assert "Proof. From NOTE-2/bridge, Definition 1. Cross the bridge." in text
    assert "From Result 2. The argument is not written down." in text
    assert "Nothing shows it. No argument for it is recorded." in text


def test_its_links_stay_on_the_page(note, body):
    html = body("read/NOTE-1/")
    remarks = html.partition("Remarks</h2>")[2]
    assert "See Result 6 and (1)" in plain(remarks)
    targets = re.findall(r'href="([^"]*)"', remarks)
    assert len(targets) == 2
    assert all(target[0] == "#" and f'id="{target[1:]}"' in html for target in targets)


@pytest.mark.parametrize(
    ("kind", "numbers"), [("PAPER", "Lemma 2.1 Theorem 1"), ("NOTE", "Result 1 Result 2")]
)
def test_only_a_paper_keeps_its_own_numbers(box, body, kind, numbers):
    results = "{a: {text: A., at: Theorem 1, support: {uses: b}}, b: {text: B., at: Lemma 2.1}}"
    box.record(f"{kind}-1", f"title: One\nresults: {results}")
    assert " ".join(re.findall("<h3>(.*?)</h3>", body(f"read/{kind}-1/"))) == numbers


def test_it_explains_the_properties_and_objects_that_its_statements_speak_of(box, body):
    box.record("NOTE-1", "title: T\nproperties: {odd: Two does not divide it.}\nobjects: {one: The unit.}")
    assert re.search("odd.*Two does not divide it.*one.*The unit", plain(body("read/NOTE-1/")), re.DOTALL)


def test_a_circle_of_routes_loses_no_statement(box, body):
    box.record(
        "NOTE-1",
        "title: One\nresults: {a: {text: A., support: {uses: b}}, b: {text: B., support: {uses: a}}}",
    )
    assert sorted(re.findall('data-address="NOTE-1/(.)"', body("read/NOTE-1/"))) == ["a", "b"]


def test_the_one_mark_is_the_worst_thing_known(box, body):
    box.record(
        "NOTE-1",
        """
        title: One
        results:
          wrong: {text: A., support: {by: citation}, checks: [{holds: 1 > 2}]}
          after: {text: B., support: {uses: wrong}, checks: [{holds: 2 > 1}]}
          either: {text: C., support: [{uses: wrong}, {by: citation}], checks: [{holds: 2 > 1}]}
          bare: {text: D., checks: [{holds: 2 > 1}]}
          sure: {text: E., checks: [{holds: 2 > 1, complete: true}]}
        """,
    )
    box.kb("verify", status=1)
    marks = re.findall(r'class="kb-badge kb-(\w+) [^>]*>([^<]*)', body("read/NOTE-1/"))
    assert marks == [
        ("bad", "failing"), ("warn", "at risk"), ("warn", "premise in doubt"), ("plain", "open"),
        ("good", "certified"),
    ]  # fmt: skip


def test_no_shipped_statement_comes_before_what_it_uses(shipped):
    report = shipped.load().report
    for record in report.records.values():
        reading = Reading(report, record)
        order = [s.address for s in (*reading.definitions, *reading.statements, *reading.false_readings)]
        assert sorted(order) == sorted(s.address for s in record.statements)
        for place, address in enumerate(order):
            assert not set(report.premises(address)) & set(order[place:]), address


@pytest.mark.parametrize("scripts", [True, False])
def test_from_the_overview_through_a_proof_and_back(shipped, visit, scripts):
    page = visit(shipped, "NOTE-838/", java_script_enabled=scripts)
    page.get_by_role("link", name="Read as a paper").click()
    expect(page.locator("#C2 .kb-badge")).to_have_text("tested")
    page.locator("#C2 [data-ref='NOTE-838/riesz']").click()
    expect(page).to_have_url("read/NOTE-838/#riesz")
    expect(page.locator("#riesz")).to_be_in_viewport()
    page.locator("#riesz .kb-badge").click()
    expect(page).to_have_url("NOTE-838/riesz/")


def test_it_prints_as_dark_text_that_fits_the_paper(shipped, visit):
    page = visit(shipped, "read/NOTE-838/", color_scheme="dark", viewport={"width": 660, "height": 900})
    page.emulate_media(media="print")
    expect(page.locator("#C2 .kb-stated")).to_have_css("color", "rgb(28, 35, 48)")
    expect(page.locator(":is(.md-header, .kb-contents, .kb-trail):visible")).to_have_count(0)
    cut = "all => all.filter(one => one.scrollWidth > one.clientWidth + 1).map(one => one.textContent)"
    assert page.locator(".kb-line, .kb-display, .kb-scroll, .kb-theorem").evaluate_all(cut) == []


def test_the_overview_has_a_short_row_for_each_statement_and_filters_them(shipped, visit):
    page = visit(shipped, "NOTE-838/")
    rows = page.locator(".kb-fold[data-address]:visible")
    total = len(shipped.load().report.records["NOTE-838"].statements)
    expect(rows).to_have_count(total)
    assert max(rows.evaluate_all("all => all.map(one => one.offsetHeight)")) < 60
    page.get_by_label("Filter").fill("ENERGY distance")
    page.get_by_label("Status").select_option("refuted")
    expect(rows).to_have_text([re.compile("energy-equals-mmd")])
    expect(page.locator(".kb-row-filter output")).to_have_text(f"1 of {total} statements")
    page.get_by_role("button", name="Open all").click()
    expect(page.locator(".kb-fold[open]")).to_have_count(1)
    page.evaluate("location.hash = 'riesz'")
    expect(page.locator("#riesz .kb-text")).to_be_in_viewport()


def test_a_counterexample_shows_its_inputs_and_the_true_version(shipped, visit):
    page = visit(shipped, "NOTE-838/energy-equals-mmd/")
    expect(page.locator("#check-1 tbody tr")).to_have_text(["first sample01247", "second sample10339"])
    page.locator(".kb-beside", has_text="The true version").get_by_role("link").first.click()
    expect(page).to_have_url("NOTE-838/energy-distance/")
    expect(page.locator(".kb-head")).to_contain_text("It corrects the false reading energy-equals-mmd")


def test_counterexamples_beside_a_green_badge_say_that_they_drop_an_assumption(shipped, visit):
    expect(visit(shipped, "NOTE-838/").locator("#C2")).to_contain_text(
        "2 counterexamples that drop an assumption"
    )
