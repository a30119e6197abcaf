"""The site gives the whole answer, and a reader keeps their place in it."""

import re
from typing import get_args

import pytest
from playwright.sync_api import expect

from kb.model.address import natural
from kb.model.records import Strength
from kb.model.status import STATUSES
from kb.notation.html import plain
from kb.reasoning import next_steps, worklist

PHONE = {"width": 390, "height": 800}


def listed(place):
    return place.locator("[data-ref]").evaluate_all("all => all.map(one => one.dataset.ref)")


def overlap(one, other):
    return all(
        one[start] < other[start] + other[size] and other[start] < one[start] + one[size]
        for start, size in (("x", "width"), ("y", "height"))
    )


def test_what_if_lists_all_by_record_from_where_the_reader_came(shipped, visit):
    impact = shipped.json("impact", "NOTE-838/integrable")
    page = visit(shipped, "THEORY-009/C3/")
    page.locator(".kb-breakages tr:has([data-ref='NOTE-838/integrable'])").get_by_text("drop it").click()
    falls = page.locator(".kb-verdict section").first
    expect(falls).to_contain_text(f"Falls ({len(impact['lost'])})")
    expect(falls.locator(".kb-name")).to_have_text(["THEORY-009", "NOTE-838", "THEORY-003"])
    assert listed(falls)[0] == "THEORY-009/C3"
    assert sorted(listed(falls)) == sorted(impact["lost"])
    spared = page.locator(".kb-verdict section", has_text="discharges")
    assert sorted(listed(spared)) == sorted(impact["discharging"])
    assert "NOTE-838/bochner" in listed(page.locator(".kb-graph figcaption .kb-fate"))


def test_another_record_s_page_gives_the_same_answer(shipped, visit):
    page = visit(shipped, "THEORY-003/?without=NOTE-838/integrable")
    expect(page.locator("#C1")).to_contain_text("Falls")
    falls = listed(page.locator(".kb-verdict section").first)
    assert sorted(falls) == sorted(shipped.json("impact", "NOTE-838/integrable")["lost"])


def test_the_graph_says_who_discharges_the_assumption(shipped, visit):
    page = visit(shipped, "NOTE-838/?without=NOTE-838/bounded-functional")
    expect(page.locator(".kb-node[data-ref='NOTE-838/riesz'] .kb-fate")).to_have_text("✗ Falls")
    expect(page.locator(".kb-node[data-ref='NOTE-838/C2'] .kb-fate")).to_contain_text("discharges it")
    page.goto("NOTE-838/C2/")
    expect(page.locator(".kb-graph figcaption")).to_contain_text("that of C2 discharges bounded-functional")


def test_the_work_list_has_next_steps(shipped, visit):
    page = visit(shipped, "work/")
    steps = page.locator(".kb-next tbody tr")
    expect(steps.locator(".kb-badge")).to_have_text(["unmet condition"] * 3 + ["open question"])
    expect(steps.first).to_contain_text(re.compile("A close reading of LIT-248.*relation: confirms", re.S))


def test_promotion_names_every_obstacle(box, body):
    claims = "{C1: {text: It is 3., checks: [{holds: 1 + 1 == 3, refutes: true}]}}"
    box.record("THEORY-1", f"title: One\nclaims: {claims}")
    box.kb("verify")
    promotion = plain(body("THEORY-1/").partition("Promotion</h2>")[2])
    assert re.search("no conditions under promote_when.*THEORY-1/C1 is refuted and not withdrawn", promotion)
    assert "Nothing needs attention" not in body("work/") + body("")


def test_the_legend_has_every_word(box, body):
    box.record("NOTE-1", "title: One")
    ids = set(re.findall(r'<div id="([^"]+)"', body("legend/")))
    lives = {f"{kind.lower()}-{status}" for kind, statuses in STATUSES.items() for status in statuses}
    assert ids >= {*get_args(Strength), *lives, *worklist.KINDS, *next_steps.KINDS}


@pytest.mark.parametrize("url", ["", "NOTE-838/", "records/theory/"])
def test_each_count_opens_exactly_what_it_counts(shipped, visit, url):
    page = visit(shipped, url)
    links = page.locator("a[href*='?status='], a[href*='?resting=']")
    counts = dict(links.evaluate_all("all => all.map(one => [one.href, parseInt(one.textContent)])"))
    assert len(counts) >= 3
    for target, count in list(counts.items())[:14]:
        is_table = "claims/" in target
        page.goto(target + "&rows=200" * is_table)
        expect(page.locator("output")).to_contain_text(re.compile(f"^{count} of"))
        rows = ".kb-claims tbody tr" if is_table else ".kb-fold[data-address]:visible"
        expect(page.locator(rows)).to_have_count(count)


def test_sort_by_address_sorts_by_address(shipped, visit):
    expected = sorted(shipped.load().report.statements, key=lambda address: natural(address.lower()))
    page = visit(shipped, "claims/")
    addresses = page.locator(".kb-claims td > .kb-name")
    expect(addresses).to_have_text(expected[:100])
    page.get_by_label("Sort by").select_option("address, reversed")
    expect(addresses).to_have_text(expected[:-31:-1])


def come_back(page, how, link):
    """Leaves by a link, or reloads, and waits until the link is where it was in the window."""
    link.evaluate("link => link.scrollIntoView({block: 'center'})")
    top = link.bounding_box()["y"]
    if how == "back":
        with page.expect_navigation():
            link.click()
        page.go_back()
    else:
        page.reload()
    is_back = "([link, top]) => Math.abs(link.getBoundingClientRect().top - top) < 2"
    page.wait_for_function(is_back, arg=[link.element_handle(), top])


@pytest.mark.parametrize("how", ["back", "reload"])
def test_the_table_returns_with_its_rows(shipped, visit, how):
    page = visit(shipped, "claims/?kind=result")
    rows = page.locator(".kb-claims tbody tr")
    for count in (60, 90):
        page.get_by_role("button", name="Show more").click()
        expect(rows).to_have_count(count)
    address = rows.nth(80).locator("a").first.inner_text()
    come_back(page, how, page.locator(f".kb-filtered td > .kb-name > [data-ref='{address}']"))
    expect(rows).to_have_count(90)


@pytest.mark.parametrize("how", ["back", "reload"])
def test_a_record_returns_with_its_folds_filter_and_graph(shipped, visit, how):
    page = visit(shipped, "NOTE-838/#riesz")
    page.get_by_label("Filter").fill("kernel")
    for name in ("riesz", "aronszajn", "kernel-table", "energy-distance"):
        page.locator(f"#{name} > summary").click()
    page.get_by_label("Zoom in").click()
    width = page.locator(".kb-graph svg").bounding_box()["width"]
    come_back(page, how, page.locator("#energy-distance").get_by_text("Why believe it?"))
    opened = page.locator(".kb-fold[open]").evaluate_all("all => all.map(one => one.id)")
    assert opened == ["aronszajn", "kernel-table", "energy-distance"]
    expect(page.get_by_label("Filter")).to_have_value("kernel")
    expect(page.locator(".kb-graph svg")).to_have_css("width", re.compile(f"^{int(width)}"))


def test_back_within_a_page_undoes_what_if(shipped, visit):
    page = visit(shipped, "NOTE-838/")
    page.locator(".kb-contents").get_by_text("Claims").click()
    page.get_by_label("What if we drop").select_option("NOTE-838/riesz")
    expect(page.locator("#C1")).to_contain_text("Falls")
    page.go_back()
    expect(page.locator("[data-fate]")).to_have_count(0)


@pytest.mark.parametrize("viewport", [None, PHONE])
def test_a_preview_keeps_off_the_graph(shipped, visit, viewport):
    page = visit(shipped, "NOTE-838/C2/", **{"viewport": viewport} if viewport else {})
    view, preview = page.locator(".kb-graph-view"), page.get_by_role("tooltip")
    for name in ("C2", "riesz", "bochner-integral"):
        page.locator(f".kb-node[data-ref='NOTE-838/{name}']").hover()
        expect(preview).to_contain_text(name)
        expect(preview).to_be_in_viewport(ratio=0.99)
        assert not overlap(preview.bounding_box(), view.bounding_box())


def test_a_click_goes_through_a_preview(shipped, visit):
    page = visit(shipped, "NOTE-838/C2/")
    page.locator(".kb-route [data-ref='NOTE-838/embedding']").first.hover()
    expect(page.get_by_role("tooltip")).to_be_visible()
    below = page.locator(".kb-route [data-ref='NOTE-838/reproducing']").first.bounding_box()
    assert overlap(page.get_by_role("tooltip").bounding_box(), below)
    page.mouse.click(below["x"] + below["width"] / 2, below["y"] + below["height"] / 2)
    expect(page).to_have_url("NOTE-838/reproducing/")


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_a_phone_s_graph_starts_legible_around_its_subject(shipped, visit, scheme):
    page = visit(shipped, "NOTE-838/C2/", viewport=PHONE, color_scheme=scheme)
    page.locator(".kb-graph").evaluate("graph => graph.scrollIntoView()")
    expect(page.locator(".kb-node-centre")).to_be_in_viewport(ratio=0.99)
    assert (
        min(
            page.locator(".kb-graph text").evaluate_all(
                "all => all.map(one => one.getBoundingClientRect().height)"
            )
        )
        >= 10
    )
    page.get_by_label("Fit the whole graph").click()
    assert page.locator(".kb-graph-view").evaluate("view => view.scrollWidth - view.clientWidth") == 0
