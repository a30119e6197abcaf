"""The paths that a reader takes through the shipped record, in Chromium, under a URL prefix."""

import re

import pytest
from playwright.sync_api import expect

from accessibility import SERIOUS, violations

PAGES = [
    "", "NOTE-838/", "NOTE-838/C6/", "NOTE-838/energy-equals-mmd/", "THEORY-003/", "QUESTION-052/",
    "LIT-260/", "claims/", "records/theory/", "tags/", "tags/operators/", "work/", "legend/",
    "manual/formulas/", "INFERENCE-001/convex/", "legend/lemmas/", "read/THEORY-003/",
    "THEORY-003/?without=NOTE-838/integrable#C1", "deductions/?q=characteristic",
    "NOTE-838/sinc/#NOTE-838/is-dense-in-lq", "NOTE-838/is-universal/",
]  # fmt: skip


@pytest.mark.parametrize("scripts", [True, False])
def test_from_home_to_the_evidence_for_c2(shipped, visit, scripts):
    page = visit(shipped, java_script_enabled=scripts)
    page.get_by_role("link", name="NOTE-838", exact=True).first.click()
    expect(page.locator("#C2")).to_contain_text(
        re.compile("strong.*supported.*tested.*riesz.*integrable", re.S)
    )
    expect(page.locator(".kb-whatif")).to_be_visible(visible=scripts)
    page.locator("#C2 > summary").click()
    page.get_by_role("link", name="Evidence for C2").click()
    check = page.locator("#check-1")
    expect(check).to_be_in_viewport()
    expect(check).to_contain_text(re.compile(r"symbolic\s+passed.*Ran in .* sympy \d", re.S))
    expect(check.locator(".kb-sides").first.locator("> span:has(math)")).to_have_count(2)
    check.get_by_text("Source").click()
    expect(check.locator("pre")).to_contain_text("expect.identical")
    expect(page.locator(".kb-breakages tr", has_text="strongly measurable")).to_contain_text("some routes")
    expect(page.locator("[id='-foundations'] ~ ul").first).to_contain_text("Riesz representation")
    fonts = page.evaluate("[...document.fonts].filter(f => f.status == 'loaded').map(f => f.family)")
    assert "STIX Two Math" in fonts


def test_from_home_to_a_lemma_of_a_certified_proof(shipped, visit):
    page = visit(shipped)
    page.get_by_role("link", name="1 of them certified").click()
    expect(page.locator(".kb-claims tbody tr")).to_have_count(1)
    page.get_by_role("link", name="INFERENCE-001/convex").click()
    page.locator("#check-1").get_by_role("link", name="exp-positive").click()
    expect(page.locator("#exp-positive")).to_be_in_viewport()


def test_every_link_and_anchor_resolves(shipped, dead_links):
    assert dead_links(shipped) == []


def test_no_page_shows_raw_tex(shipped):
    pages = list((shipped.root / "build/site").rglob("*.html"))
    assert len(pages) > 100
    assert [page for page in pages if "kb-source" in page.read_text("utf-8")] == []


def test_what_if_gives_the_answer_of_kb_impact(shipped, visit):
    impact = shipped.json("impact", "NOTE-838/riesz")
    page = visit(shipped, "NOTE-838/")
    page.get_by_label("What if we drop").select_option("NOTE-838/riesz")
    expect(page.locator("#C1")).to_contain_text("Falls")
    for fate in ("lost", "kept"):
        marked = page.locator(f".kb-fold[data-fate={fate}]")
        addresses = marked.evaluate_all("all => all.map(one => one.dataset.address)")
        assert set(addresses) == {a for a in impact[fate] if a.startswith("NOTE-838/")}
    page.reload()
    expect(page.locator("#C1")).to_contain_text("Falls")
    expect(page.locator("#C2")).to_contain_text("own inference, now also assuming strongly-measurable")
    page.get_by_role("button", name="Restore").click()
    expect(page.locator("[data-fate]")).to_have_count(0)
    page.locator(".kb-matrix [data-without='NOTE-838/iid']").click()
    expect(page.locator(".kb-verdict")).to_contain_text("NOTE-838 C6")


def test_the_graph_zooms_pans_and_leads_on(shipped, visit):
    page = visit(shipped, "NOTE-838/C2/")
    view, svg = page.locator(".kb-graph-view"), page.locator(".kb-graph svg")
    assert page.locator(".kb-edge-alternative").count() >= 2
    before = svg.bounding_box()["width"]
    for _ in range(3):
        page.get_by_label("Zoom in").click()
    assert svg.bounding_box()["width"] > 2 * before
    view.hover()
    left = view.evaluate("view => view.scrollLeft")
    page.mouse.down()
    page.mouse.move(view.bounding_box()["x"] + 250, page.viewport_size["height"] / 2, steps=5)
    page.mouse.up()
    assert view.evaluate("view => view.scrollLeft") > left
    page.get_by_label("Fit the whole graph").click()
    assert view.evaluate(
        "view => [view.scrollWidth - view.clientWidth, view.scrollHeight - view.clientHeight]"
    ) == [0, 0]
    svg.locator("[data-ref='NOTE-838/riesz']").click()
    expect(page.locator("h1")).to_have_text("Riesz representation")


def test_a_link_previews_on_hover_and_on_focus(shipped, visit):
    page = visit(shipped, "NOTE-838/C2/")
    page.locator(".kb-route [data-ref='NOTE-838/riesz']").hover()
    expect(page.get_by_role("tooltip")).to_contain_text("Every bounded linear functional")
    page.keyboard.press("Escape")
    expect(page.get_by_role("tooltip")).to_be_hidden()
    page.mouse.move(0, 0)
    page.locator(".kb-route [data-ref='LIT-260']").focus()
    expect(page.get_by_role("tooltip")).to_contain_text("Muandet")


def test_a_link_opens_a_folded_result(shipped, visit):
    expect(visit(shipped, "NOTE-838/#riesz").locator("#riesz .kb-text")).to_be_in_viewport()


def test_questions_and_literature(shipped, visit):
    page = visit(shipped, "QUESTION-052/")
    expect(page.locator("[id='-answers'] + ul")).to_contain_text("THEORY-005")
    expect(page.locator("#kb-page")).to_contain_text(re.compile("What is left.*spans that tie.*Claims", re.S))
    page.goto("LIT-260/")
    expect(page.locator("a[href='https://arxiv.org/abs/1605.09522']")).to_be_visible()
    expect(page.locator("a[href='https://doi.org/10.1561/2200000060']")).to_be_visible()
    expect(page.locator("[id='-references'] + ul")).to_contain_text("NOTE-838")


def test_a_figure_is_a_file_inverted_in_the_dark(shipped, visit):
    figure = visit(shipped, "NOTE-838/C6/", color_scheme="dark").locator(".kb-figure img").first
    assert figure.evaluate("image => image.naturalWidth") > 100
    expect(figure).to_have_css("filter", re.compile("invert"))


def test_the_dark_theme_prints_dark_ink(shipped, visit):
    page = visit(shipped, "THEORY-005/", color_scheme="dark")
    page.emulate_media(media="print")
    expect(page.locator("#C1 .kb-text")).to_have_css("color", "rgb(28, 35, 48)")


def test_print_shows_what_is_folded_and_no_controls(shipped, visit):
    page = visit(shipped, "NOTE-838/")
    page.emulate_media(media="print")
    assert page.locator("#riesz .kb-text").evaluate("text => text.checkVisibility()")
    expect(page.locator("#kb-page :is(button, select):visible")).to_have_count(0)


def test_no_page_is_wider_than_a_phone(shipped, visit):
    page = visit(shipped, viewport={"width": 360, "height": 740})
    for url in [*PAGES, "read/NOTE-838/"]:
        page.goto(url or "./")
        assert page.evaluate("document.documentElement.scrollWidth") == 360, url


@pytest.mark.parametrize(("scheme", "width"), [("light", 1280), ("dark", 390)])
@pytest.mark.parametrize("url", PAGES)
def test_axe_finds_nothing_serious(shipped, visit, url, scheme, width):
    page = visit(shipped, url, color_scheme=scheme, viewport={"width": width, "height": 800})
    page.wait_for_load_state("networkidle")
    assert violations(page, impacts=SERIOUS) == []
