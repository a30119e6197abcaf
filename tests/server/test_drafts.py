"""All that is typed outlives a reload, its tab, and another tab's save."""

import json

import pytest
from playwright.sync_api import expect

from server.steps import card, edit, held, press, save, until, yaml_tab


def summary(page):
    return page.get_by_label("Summary", exact=True)


def tabs(page, server, record_id, count):
    opened = [page.context.new_page() for _ in range(count)]
    for tab in opened:
        edit(tab, server, record_id)
    return opened


def returned(page, how):
    """The same page after a reload, or in a new tab once its own is closed."""
    if how == "reload":
        page.reload()
        return page
    url = page.url
    page.close()
    page = page.context.new_page()
    page.goto(url)
    return page


def test_a_closed_tabs_draft_outlives_another_tabs_save(served, page):
    file = served.record("THEORY-1")
    one, other = tabs(page, served, "THEORY-1", 2)
    card(one, "corollary").get_by_label("Statement", exact=True).fill("From A.")
    summary(other).fill("From B.")
    one.close()
    save(other)
    other.get_by_role("link", name="Edit (unsaved draft)").click()
    press(other, "Combine both")
    save(other)
    assert "From A." in file.read_text()
    assert "From B." in file.read_text()
    assert other.evaluate("Object.keys(localStorage).filter((key) => key.includes(':draft:'))") == []


def test_each_closed_tabs_draft_can_be_reached_and_discarded_alone(served, page):
    served.record("THEORY-2")
    one, other = tabs(page, served, "THEORY-2", 2)
    yaml_tab(one).fill("title: 'unfinished")
    summary(other).fill("Newer.")
    one.close()
    other.close()
    edit(page, served, "THEORY-2")
    expect(summary(page)).to_have_value("Newer.")
    press(page, "Switch to it")
    expect(page.get_by_label("YAML source")).to_have_value("title: 'unfinished")
    press(page, "Discard")
    press(page.get_by_role("dialog"), "Discard")
    page.get_by_role("link", name="Edit (unsaved draft)").click()
    expect(summary(page)).to_have_value("Newer.")
    expect(page.get_by_role("button", name="Switch to it")).to_have_count(0)


def test_a_switch_that_fails_costs_neither_draft(served, page):
    served.record("THEORY-20")
    edit(page, served, "THEORY-20")
    (other,) = tabs(page, served, "THEORY-20", 1)
    summary(other).fill("Theirs.")
    other.close()
    page.route("**/_kb/api/open", lambda route: route.abort(), times=1)
    press(page, "Switch to it")
    expect(page.locator("[data-part=notice]")).to_contain_text("kb serve is not running")
    summary(page).fill("Mine.")
    for expected in ("Theirs.", "Mine."):
        press(page, "Switch to it")
        expect(summary(page)).to_have_value(expected)


def test_an_open_tab_keeps_the_draft_that_another_took_over(served, page):
    served.record("THEORY-3")
    (one,) = tabs(page, served, "THEORY-3", 1)
    summary(one).fill("First.")
    edit(page, served, "THEORY-3")
    expect(summary(page)).to_have_value("First.")
    summary(page).fill("Second.")
    page.get_by_role("button", name="Switch to it").wait_for()
    one.close()
    press(page, "Switch to it")
    expect(summary(page)).to_have_value("First.")


@pytest.mark.parametrize("how", ["reload", "close"])
def test_a_history_note_is_kept(served, page, how):
    file = served.record(f"THEORY-note{how}")
    edit(page, served, file.stem)
    summary(page).fill("Changed.")
    press(page, "Review and save")
    page.get_by_label("History note").fill("Why it changed.")
    save(returned(page, how))
    assert file.read_text().count("note: Why it changed.") == 1


@pytest.mark.parametrize("how", ["reload", "close", "stay"])
def test_a_tag_without_enter_is_kept_and_saved(served, page, how):
    file = served.record(f"NOTE-tag{how}", "title: T\ntags: [old]\n")
    edit(page, served, file.stem)
    page.get_by_label("Tags").press_sequentially("new")
    if how != "stay":
        page = returned(page, how)
    save(page)
    assert file.read_text() == "title: T\ntags: [old, new]\n"


@pytest.mark.parametrize("how", ["reload", "close"])
def test_a_heading_without_text_is_kept_and_never_dropped_in_silence(served, page, how):
    file = served.record(f"NOTE-heading{how}", "title: T\n")
    edit(page, served, file.stem)
    press(page, "Add section")
    page.get_by_label("Heading").fill("Scope")
    expect(page.get_by_role("list", name="Problems")).to_contain_text("the section 'Scope' is empty")
    page = returned(page, how)
    page.get_by_role("tab", name="YAML").click()
    expect(page.locator("[data-part=notice]")).to_contain_text("the section 'Scope' is empty")
    card(page, "Scope").get_by_label("Text").fill("Reals only.")
    save(page)
    assert file.read_text() == "title: T\nsections:\n  Scope: Reals only.\n"


@pytest.mark.parametrize("how", ["reload", "close"])
def test_a_new_records_title_is_kept_until_it_is_filed(served, page, how):
    page.goto(served.url)
    press(page, "New")
    page.get_by_label("Title").fill("Half a thought")
    page.get_by_label("Kind", exact=True).select_option("QUESTION")
    page = returned(page, how)
    press(page, "New")
    press(page, "Create")
    expect(page.locator("#kb-editor h1")).to_contain_text("QUESTION-")
    expect(page.get_by_label("Title", exact=True)).to_have_value("Half a thought")
    page.goto(served.url)
    press(page, "New")
    expect(page.get_by_label("Title")).to_have_value("")


def test_typing_while_the_file_is_being_read_again_is_kept(served, page):
    served.record("THEORY-4")
    edit(page, served, "THEORY-4")
    expect(page.locator(".kbe-bar")).to_contain_text("No changes.")
    with held(page, "convert") as waiting:
        served.box.edit("records/THEORY-4.yaml", "So $", "Hence $")
        until(page, lambda: waiting)
        summary(page).fill("Meanwhile.")
    expect(page.get_by_role("region", name="Your draft")).to_contain_text("Meanwhile.")


def test_versions_that_two_tabs_set_aside_are_both_kept(served, page):
    served.record("THEORY-5")
    opened = tabs(page, served, "THEORY-5", 2)
    for number, tab in enumerate(opened):
        summary(tab).fill(f"Tab {number}.")
    served.box.edit("records/THEORY-5.yaml", "A first summary.", "Theirs.")
    for number, tab in enumerate(opened):
        expect(tab.locator(".kbe-aside")).to_have_count(number)
        press(tab, "Continue with the disk's")
        expect(summary(tab)).to_have_value("Theirs.")
    edit(page, served, "THEORY-5")
    expect(page.locator(".kbe-aside")).to_contain_text(["Tab 0.", "Tab 1."])


@pytest.mark.parametrize("storage", ["localStorage", "sessionStorage"])
def test_a_draft_in_the_first_format_still_opens(served, page, storage):
    file = served.record(f"NOTE-{storage}", "title: T\n")
    old = {"base": "title: T\n", "text": "title: T\n", "form": {"title": "T", "summary": "Kept."}}
    page.goto(served.url)
    key = f"kb:{served.state()['project']}:draft:{file.stem}"
    page.evaluate(f"([key, text]) => {storage}.setItem(key, text)", [key, json.dumps(old)])
    edit(page, served, file.stem)
    save(page)
    assert file.read_text() == "title: T\nsummary: Kept.\n"
    edit(page, served, file.stem)
    expect(page.locator(".kbe-bar")).to_contain_text("No changes.")
