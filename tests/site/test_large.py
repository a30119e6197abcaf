"""A record with more in it than one page holds."""

import pytest
from playwright.sync_api import expect

from kb.site import search
from kb.site.build import build

from accessibility import SERIOUS, violations
from sandbox import Sandbox

COUNT = 130


@pytest.fixture(scope="module")
def large(tmp_path_factory):
    box = Sandbox(tmp_path_factory.mktemp("large"))
    box.record("LIT-1", "title: Much cited\nresults:\n  hub: {text: The hub., support: {by: citation}}\n")
    for n in range(1, COUNT + 1):
        box.record(
            f"NOTE-{n}",
            f"""
            title: Number {n}
            summary: After LIT-1.
            tags: [all, {"tenth" if n % 10 == 0 else "other"}]
            formerly: OLD-{n}
            claims:
              C1:
                text: Claim {n}, on {"wombats" if n == 77 else "nothing"}.
                strength: {"weak" if n == COUNT else "strong"}
                formerly: first
                support: {{uses: {f"NOTE-{n - 1}/C1" if n > 100 else "LIT-1/hub"}}}
            """,
        )
    conditions = "".join(f"  step-{n}: Do step {n}.\n" for n in range(COUNT))
    box.record("THEORY-1", f"title: Far from promotion\npromote_when:\n{conditions}")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(search, "_ONE_BY_ONE", 40)
        build(box.load())
    return box


def test_every_link_resolves(large, dead_links):
    assert dead_links(large) == []


@pytest.mark.parametrize(("scheme", "width"), [("light", 1280), ("dark", 390)])
def test_axe_finds_nothing_serious_on_the_pages_that_only_it_has(large, visit, scheme, width):
    page = visit(large, color_scheme=scheme, viewport={"width": width, "height": 800})
    for url in ("backlinks/LIT-1/", "work/next/", "claims/page/2/"):
        page.goto(url, wait_until="networkidle")
        assert violations(page, impacts=SERIOUS) == [], url


@pytest.mark.parametrize(
    ("url", "entry"),
    [
        *[(url, "NOTE-129/") for url in ("claims", "records/note", "tags/all", "work")],
        ("work/next", "step-129"),
    ],
)
def test_lists_are_cut_into_pages(large, url, entry):
    first, second = (large.read(f"build/site/{url}/{page}index.html") for page in ("", "page/2/"))
    assert (entry in first) != (entry in second)


def test_filters_and_sorting_cover_every_page_and_live_in_the_url(large, visit):
    page = visit(large, "claims/?tag=tenth")
    rows = page.locator(".kb-claims tbody tr")
    expect(rows).to_have_count(13)
    page.get_by_label("Sort by").select_option("-strength")
    expect(rows.first).to_contain_text("NOTE-130/C1")
    expect(page).to_have_url("claims/?tag=tenth&sort=-strength")
    page.goto("claims/?status=supported&kind=claim")
    expect(page.locator("output")).to_have_text("130 of 131 statements")
    page.get_by_role("button", name="Show more").click()
    expect(rows).to_have_count(60)
    page.goto("claims/?status=failing")
    expect(rows).to_have_count(0)
    page.locator("select[name=status]").select_option("")
    expect(rows).to_have_count(100)


def test_a_large_graph_says_what_it_left_out(large):
    assert "8 more distant statements" in large.read("build/site/NOTE-130/C1/index.html")
    assert "96 more dependants" in large.read("build/site/LIT-1/index.html")


def test_search_finds_a_statement_inside_a_record(large, visit):
    page = visit(large)
    page.keyboard.press("/")
    page.keyboard.type("wombat")
    page.keyboard.press("Enter")
    expect(page).to_have_url("NOTE-77/C1/")


@pytest.mark.parametrize(
    ("old", "new", "scripts"),
    [
        ("OLD-5/#first", "NOTE-5/#first", True),
        ("OLD-5/first/", "NOTE-5/C1/", True),
        ("NOTE-5/first/", "NOTE-5/C1/", False),
    ],
)
def test_former_names_redirect(large, visit, old, new, scripts):
    page = visit(large, old, java_script_enabled=scripts)
    expect(page).to_have_url(new)
    expect(page.locator("#C1 #first")).to_have_count(int("#" in old))


def test_scripts_survive_the_content_being_replaced(large, visit):
    page = visit(large, "NOTE-101/?without=NOTE-100/C1")
    page.evaluate("""async () => {
        const html = await (await fetch(location)).text();
        const fresh = new DOMParser().parseFromString(html, "text/html").getElementById("kb-page");
        document.getElementById("kb-page").replaceWith(fresh);
        document.dispatchEvent(new Event("kb:refresh"));
    }""")
    expect(page.locator("#C1")).to_contain_text("Falls")
    expect(page.get_by_label("Zoom in")).to_have_count(1)
    page.get_by_role("button", name="Restore").click()
    expect(page.locator("[data-fate]")).to_have_count(0)


def test_search_covers_every_part_of_the_index(large, visit):
    assert large.read("build/site/pagefind/parts.json") == "[1,2,3]"
    page = visit(large)
    page.keyboard.press("/")
    page.keyboard.insert_text("number")
    expect(page.locator(".kb-search [role=status]")).to_have_text(f"10 of {COUNT} hits")
    page.get_by_role("combobox", name="Search").fill("wombats")
    expect(page.get_by_role("option")).to_contain_text(["NOTE-77/C1"])
    expect(page.get_by_role("option")).to_have_count(1)
