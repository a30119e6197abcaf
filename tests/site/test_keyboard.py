"""Every kind of page by keyboard alone: a skip link, a menu that works, and no stop that cannot be seen."""

import pytest
from playwright.sync_api import expect

from kb.site.build import build

from accessibility import violations
from sandbox import Sandbox

PHONE, TABLET, DESKTOP = ({"width": width, "height": 700} for width in (390, 1000, 1400))
PAGES = ["./", "NOTE-1/", "NOTE-1/C1/", "plain/", "manual/", "manual/deep/"]
LONG = "".join(f"## Part {n}\n\n[A link](#part-{n}).\n\n" + "Words.\n\n" * 8 for n in range(4))
FOCUSED = """() => {
    const stop = document.activeElement;
    if (stop === document.body) return null;
    const onTop = ({ x, y, width, height }) => {
        const top = document.elementFromPoint(x + width / 2, y + height / 2);
        // A checkbox or a radio button lies over its label, and lets the pointer through.
        const labelled = stop.labels?.length && top?.closest("label");
        return width > 4 && height > 4 && (stop.contains(top) || labelled);
    };
    const seen = stop.checkVisibility({ opacityProperty: true }) && [...stop.getClientRects()].some(onTop);
    return { seen: Boolean(seen), html: stop.outerHTML.slice(0, 120) };
}"""


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    box = Sandbox(tmp_path_factory.mktemp("keyboard"))
    box.record(
        "NOTE-1", "title: One\nresults: {r: A result.}\nclaims:\n  C1: {text: So., support: {uses: r}}\n"
    )
    box.write("mkdocs.yml", "theme: {features: [navigation.top]}\nplugins: {kb: {manual: docs}}\n")
    box.write("site/plain.md", "No heading, and [one link](manual/index.md).\n")
    box.write("docs/index.md", "# Manual\n\nSee [more](deep.md).\n")
    box.write("docs/deep.md", f"# Deep\n\n{LONG}")
    for n in range(25):
        box.write(f"docs/page-{n}.md", f"# Page {n}\n")
    build(box.load())
    return box


def focused(page):
    """What has the focus, once it has slid into view or has had ample time to."""
    for _ in range(50):
        if (stop := page.evaluate(FOCUSED)) is None or stop["seen"]:
            break
        page.wait_for_timeout(100)
    return stop


def walk(page, key="Tab", most=150):
    """The stops from here to the end of the page, or until they come round again."""
    stops = []
    for _ in range(most):
        page.keyboard.press(key)
        if (stop := focused(page)) is None:
            break
        assert stop["seen"], (page.url, stop["html"])
        stops.append(stop["html"])
    return stops


def tab_to(page, target):
    for _ in range(40):
        page.keyboard.press("Tab")
        if target.evaluate("target => target === document.activeElement"):
            return
    raise AssertionError(f"Tab does not reach {target}")


@pytest.mark.parametrize(
    ("viewport", "options"),
    [
        (PHONE, {"color_scheme": "dark"}),
        (PHONE, {"java_script_enabled": False}),
        (TABLET, {}),
        (DESKTOP, {}),
    ],
)
def test_every_stop_can_be_seen(site, visit, viewport, options):
    page = visit(site, viewport=viewport, **options)
    for url in PAGES:
        page.goto(url)
        stops = walk(page)
        assert 3 < len(stops) < 150
        # Past the last stop, Chromium may or may not go round again, so the way back starts on that stop.
        lap = [*stops, stops[0]].index(stops[0], 1)
        page.goto(url)
        assert len(walk(page, most=lap)) == lap
        assert 3 < len(walk(page, "Shift+Tab")) < 150


@pytest.mark.parametrize(("viewport", "scripts"), [(PHONE, True), (DESKTOP, True), (DESKTOP, False)])
def test_the_first_stop_skips_to_the_content(site, visit, viewport, scripts):
    page = visit(site, viewport=viewport, java_script_enabled=scripts)
    for url in PAGES:
        page.goto(url)
        page.keyboard.press("Tab")
        expect(page.get_by_role("link", name="Skip to content")).to_be_focused()
        page.keyboard.press("Enter")
        page.keyboard.press("Tab")
        expect(page.locator("#kb-page :focus")).to_have_count(1)


@pytest.mark.parametrize("url", ["NOTE-1/", "plain/", "manual/deep/"])
def test_the_menu_opens_holds_the_focus_and_closes(site, visit, url):
    page = visit(site, url, viewport=PHONE)
    button, menu = page.get_by_label("Menu", exact=True), page.locator(".md-nav--primary")
    for opening, closing in (("Enter", "Escape"), ("Space", "Enter")):
        tab_to(page, button)
        page.keyboard.press(opening)
        expect(button).to_have_attribute("aria-expanded", "true")
        expect(menu).to_be_in_viewport(ratio=0.9)
        expect(page.get_by_label("Close the menu")).to_be_in_viewport()
        for key in ("Tab", "Shift+Tab"):
            assert len(walk(page, key, most=45)) == 45
        page.keyboard.press(closing)
        expect(button).to_be_focused()
        expect(menu).to_be_hidden()
        page.keyboard.press("Shift+Tab")


def test_the_menu_leads_into_a_section_and_to_a_heading(site, visit):
    page = visit(site, viewport=PHONE)
    menu = page.locator(".md-nav--primary")
    page.get_by_label("Menu", exact=True).press("Enter")
    tab_to(page, menu.locator("label[tabindex='0']"))
    page.keyboard.press("Space")
    tab_to(page, menu.get_by_role("link", name="Deep"))
    with page.expect_navigation(url="**/manual/deep/"):
        page.keyboard.press("Enter")
    page.get_by_label("Menu", exact=True).press("Enter")
    tab_to(page, menu.get_by_role("link", name="Part 2"))
    page.keyboard.press("Enter")
    expect(menu).to_be_hidden()
    page.keyboard.press("Tab")
    expect(page.locator("#part-2 + p a")).to_be_focused()


def test_the_menu_works_without_scripts(site, visit):
    page = visit(site, "NOTE-1/", viewport=PHONE, java_script_enabled=False)
    page.keyboard.press("Tab")
    page.keyboard.press("Space")
    assert any("manual/deep/" in stop for stop in walk(page))


def test_a_wider_window_closes_the_menu(site, visit):
    page = visit(site, viewport=PHONE)
    page.get_by_label("Menu", exact=True).click()
    expect(page.locator(".md-content")).to_have_attribute("inert", "")
    page.set_viewport_size(DESKTOP)
    expect(page.locator("[inert]")).to_have_count(0)
    expect(page.get_by_label("Menu", exact=True)).to_be_hidden()


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_axe_finds_nothing_in_the_open_menu(site, visit, scheme):
    page = visit(site, viewport=PHONE, color_scheme=scheme)
    for url in ("NOTE-1/", "manual/deep/"):
        page.goto(url)
        page.get_by_label("Menu", exact=True).click()
        page.evaluate("Promise.allSettled(document.getAnimations().map(each => each.finished))")
        assert violations(page) == []
