"""Each kind of page and dialog of the editor passes axe-core and fits a phone, in both themes."""

import json

import pytest
from playwright.sync_api import expect

from accessibility import violations
from server.conftest import THEORY
from server.steps import edit, press, yaml_tab

WIDTH = 360


@pytest.fixture(params=["light", "dark"])
def scheme(request, page):
    page.emulate_media(color_scheme=request.param)
    page.set_viewport_size({"width": WIDTH, "height": 740})
    return request.param


def inspect(page, selector):
    page.locator(selector).wait_for()
    assert violations(page, selector) == []
    assert page.evaluate("document.documentElement.scrollWidth") <= WIDTH
    assert page.locator(selector).evaluate("(element) => element.scrollWidth <= element.clientWidth")


def test_the_edit_page(served, page, scheme):
    file = served.record(f"THEORY-edit{scheme}")
    other = page.context.new_page()
    for tab in (page, other):
        edit(tab, served, file.stem)
    other.get_by_label("Summary", exact=True).fill("Elsewhere.")
    page.get_by_label("As a condition").fill("y > 0")
    page.get_by_role("button", name="Declare y").wait_for()
    inspect(page, "#kb-editor")

    press(page, "Declare y")
    page.get_by_label("Status", exact=True).select_option("active")
    page.get_by_label("Relation to check").fill(" + ".join(["x**2"] * 12) + " >= x")
    expect(page.locator(".kbe-trial .kb-badge")).to_be_visible()
    inspect(page, "#kb-editor")
    for name, leave in (("Review and save", "Cancel"), ("Discard", "Cancel")):
        press(page, name)
        inspect(page, "dialog.kbe")
        press(page, leave)

    source = yaml_tab(page)
    source.focus()
    source.evaluate("(area) => area.setSelectionRange(...Array(2).fill(area.value.indexOf('>= x') + 4))")
    page.keyboard.type(" - 1")
    expect(page.locator(".kbe-bar .kb-badge")).to_be_visible()
    inspect(page, "#kb-editor")

    served.box.edit(f"records/{file.name}", "A first summary.", "Theirs.")
    page.get_by_role("button", name="Continue with mine").wait_for()
    inspect(page, "#kb-editor")
    press(page, "Continue with mine")
    page.get_by_text("Set aside", exact=True).click()
    inspect(page, "#kb-editor")


def test_the_dialogs_and_panels_of_a_page(served, page, scheme):
    more = "<= x\n      - {holds: x + 1 > 0, without: domain}\n"
    file = served.record(f"THEORY-page{scheme}", THEORY.replace("<= x\n", more))
    bearing = {"target": file.stem, "relation": "corrects", "quote": r"\le", "suggest": "<"}
    served.record(f"NOTE-{scheme}", json.dumps({"title": "T", "bearings": {"sign": bearing}}))
    page.goto(f"{served.url}{file.stem}/")
    press(page, "Verify")
    expect(page.locator("#kb-verdicts")).to_contain_text("Finished")
    inspect(page, ".kbe-corner")
    inspect(page, "#kb-actions")

    served.box.edit(f"records/{file.name}", "for all x", "for each x")
    for name, phrase in (
        ("Confirm upper", "Counterexample"),
        (f"Apply NOTE-{scheme}/sign", "open → "),
        ("Promote", "cannot be promoted"),
    ):
        press(page, name)
        expect(page.get_by_role("dialog")).to_contain_text(phrase)
        inspect(page, "dialog.kbe")
        page.keyboard.press("Escape")

    page.goto(served.url)
    press(page, "New")
    inspect(page, "dialog.kbe")
    page.keyboard.press("Escape")
    served.box.edit(f"records/{file.name}", "summary: A", "summary: a: A")
    expect(page.locator("#kb-errors")).to_contain_text("1 error")
    inspect(page, ".kbe-corner")
    served.record(file.stem)
