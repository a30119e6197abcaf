"""The table of objects against properties, and the pages behind it."""

import re

import pytest
from playwright.sync_api import expect

from kb.notation.html import plain
from kb.site import portions
from kb.site.content import Content, sections

from accessibility import SERIOUS, violations

FIELD = """
title: A field
properties: {a: A., b: B., c: C., d: D.}
objects: {x: X., y: Y.}
results:
  ab: {text: T., support: S., states: {if: a, then: b}}
  ba: {text: T., support: S., states: {if: b, then: a}}
  acd: {text: T., support: S., states: {if: [a, b, c], then: d}}
  of-x: {text: T., support: S., states: {object: x, has: [a, not d]}}
  of-y: {text: T., support: S., states: {object: y, has: [d, not c]}}
"""


def test_a_cell_opens_its_derivation_and_its_weakest_link(shipped, visit):
    page = visit(shipped, "deductions/")
    cell = page.locator(".kb-grid a[href$='polynomial-on-interval/#NOTE-838/is-universal']")
    cell.click()
    dialog = page.get_by_role("dialog", name="Polynomial on an interval: not universal")
    expect(dialog.locator("li").last).to_have_text(
        "compact, not characteristic ⇒ not universal characteristic-criteria"
    )
    expect(dialog).to_contain_text(re.compile(r"Needs.*positive-definite.*Weakest link", re.S))
    assert violations(page, ".kb-derived", SERIOUS) == []
    page.keyboard.press("Escape")
    expect(cell).to_be_focused()
    cell.click()
    dialog.get_by_role("link", name="characteristic-criteria").first.click()
    expect(page.locator("h1")).to_have_text("Three ways to be characteristic")


def test_without_scripts_a_cell_leads_to_its_derivation(shipped, visit):
    page = visit(shipped, "deductions/", java_script_enabled=False)
    page.locator(".kb-grid a[href$='sinc/#NOTE-838/is-bounded']").click()
    page.locator(":target > summary").click()
    expect(page.locator(":target li").last).to_have_text("translation-invariant ⇒ bounded bounded-kernels")


@pytest.mark.parametrize(
    ("query", "words"),
    [
        ("Characteristic, not universal", r"1 object\s*Minimum.*Not settled for Gaussian"),
        (
            "is-universal, compact, ¬characteristic",
            r"Impossible.*characteristic-criteria; assuming NOTE-838/bounded",
        ),
        (
            "universal, not compact",
            r"No object is known.*kb deduce --if 'NOTE-838/is-universal' --if 'not NOTE",
        ),
        ("universl", "There is no property “universl”"),
    ],
)
def test_the_search_for_objects(shipped, visit, query, words):
    page = visit(shipped, "deductions/")
    page.get_by_label("Find objects that are").fill(query)
    expect(page.locator(".kb-ask [role=status]")).to_contain_text(re.compile(words))
    page.reload()
    expect(page.locator(".kb-ask [role=status]")).to_contain_text(re.compile(words))


def test_the_search_box_takes_a_list_of_properties(shipped, visit):
    page = visit(shipped, "legend/")
    page.get_by_role("button", name="Search").click()
    page.get_by_role("combobox", name="Search").fill("characteristic, not universal")
    expect(page.get_by_role("option").first).to_contain_text("Minimum")
    page.keyboard.press("Enter")
    expect(page.locator(".kb-ask li")).to_contain_text("Minimum")


def test_each_implication_has_its_converse_and_its_witnesses(box, body):
    box.record("NOTE-1", FIELD)
    text = re.sub(r"\s+", "", plain(body("deductions/")))
    for words in (
        "a ⇒ b Converse known by ba Without a open",
        "a, b, c ⇒ d Converse refuted by y (not c) Without a still holds by ba, acd",
        "Without c fails for x",
    ):
        assert words.replace(" ", "") in text


def test_a_premise_in_doubt_marks_what_follows_from_it(box, body):
    box.record("NOTE-1", FIELD.replace("ab: {", "ab: {checks: {holds: 1 < 0}, "))
    box.verify()
    assert re.findall(r'#NOTE-1/(\w)" class="kb-warn">(..)', body("deductions/")) == [
        ("b", "✓!"),
        ("c", "✗!"),
    ]
    assert re.search(r"Weakest link\s*ab\s*supported\s*failing", plain(body("NOTE-1/x/")))


def test_a_live_site_shows_a_contradiction_and_survives_bad_references(box):
    slip = "  slip: {text: T., support: S., states: [{object: x, has: c}, {if: [a, typo], then: not no}]}\n"
    box.record("NOTE-1", FIELD + slip + "  open: {text: T., states: {object: z, has: typo}}\n")
    pages = {page.url: plain(page.body) for page in portions.pages(Content(box.load()))}
    assert "cannot all be true, so nothing is deduced of NOTE-1/x" in pages["NOTE-1/x/"]
    assert "not c" in pages["NOTE-1/y/"]


def test_a_large_table_has_pages_and_a_renamed_object_redirects(box, dead_links):
    properties = "".join(f"  p{n}: P.\n" for n in range(60))
    objects = "".join(f"  o{n}: O.\n" for n in range(90))
    facts = [f"{{if: p{n}, then: p{n + 1}}}" for n in range(59)]
    facts += [f"{{object: o{n}, has: p{59 * bool(n)}}}" for n in range(90)]
    results = f"results:\n  all: {{text: T., support: S., states: [{', '.join(facts)}]}}"
    box.record("NOTE-1", f"title: T\nproperties:\n{properties}objects:\n{objects}{results}")
    box.rename("NOTE-1/o1", "one")
    box.kb("build")
    assert "NOTE-1/o89/#NOTE-1/p59" in box.read("build/site/deductions/page/2/index.html")
    assert box.read("build/site/deductions/implications/index.html").count("Converse") == 59
    assert "NOTE-1/one/" in box.read("build/site/NOTE-1/o1/index.html")
    assert dead_links(box) == []


def test_a_project_with_no_properties_has_no_table(box):
    box.record("NOTE-1", "title: T\nobjects: {x: X.}")
    assert "deductions/" not in sections(box.load())
    assert [
        page.url for page in portions.pages(Content(box.load())) if "deductions" in page.url + page.body
    ] == []


def test_each_object_in_a_contradiction_has_its_own_notice_and_nothing_open(box):
    slips = "[{object: x, has: [c, not c]}, {object: y, has: [a, not a]}]"
    box.record("NOTE-1", FIELD.split("  ab:")[0] + f"  slip: {{text: T., support: S., states: {slips}}}")
    content = Content(box.load())
    pages = {page.url: plain(page.body) for page in portions.pages(content)}
    for name in "xy":
        assert f"slip cannot be true, so nothing is deduced of NOTE-1/{name}" in pages[f"NOTE-1/{name}/"]
    assert not any("Open" in pages[f"NOTE-1/{name}/"] for name in "xya")
    assert pages["deductions/"].count("in a contradiction") == 2


def test_among_many_fields_only_its_own_are_open(box, body):
    box.record("NOTE-1", FIELD)
    names = "{" + ", ".join(f"#{n}: T." for n in range(301)) + "}"
    box.record(
        "NOTE-2", f"title: T\nproperties: {names.replace('#', 'p')}\nobjects: {names.replace('#', 'o')}"
    )
    assert re.search(r"Open\s*2[^·]*a · b\s*What is stated", plain(body("NOTE-1/y/")))
    assert re.search(r"Open\s*1\s*y\s*Implications", plain(body("NOTE-1/a/")))


def test_the_search_keeps_signs_and_reads_titles_as_written(shipped, visit):
    page = visit(shipped, "deductions/")
    titles = {"Compact": "", "k_ω,1-space": r"$k_{\omega,1}$-space", "Size = c": ""}
    field = {"properties": [{"address": "N-1/p", "title": t, "source": s} for t, s in titles.items()]}
    queries = ["not k_ω,1-space, compact,", "size=c, k_omega,1 space", "~compact", "size < c"]
    script = """async ([field, queries]) => {
        const { read } = await import(new URL("../assets/kb/js/traits.js", location));
        return queries.map((query) => read(field, query).literals ?? null);
    }"""
    assert page.evaluate(script, [field, queries]) == [[-2, 1], [3, 2], None, None]


def test_mathematics_in_a_turned_heading_is_upright(shipped, visit):
    page = visit(shipped, "deductions/")
    script = """(grid) => {
        grid.classList.add("kb-dense");
        const heading = grid.querySelector("th + th a");
        heading.innerHTML = "<math><mi>a</mi><mi>b</mi></math>-space";
        return [...heading.querySelectorAll("mi")].map((each) => each.getBoundingClientRect().x);
    }"""
    first, second = page.locator(".kb-grid").evaluate(script)
    assert first < second
