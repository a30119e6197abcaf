"""What the buttons show before they act, and that each acts once."""

import json

from playwright.sync_api import expect

from server.conftest import THEORY
from server.steps import card, draft_of, edit, held, press, save, until, words, yaml_tab

NORMS = (
    "title: T\nsummary: The norm of a normal matrix.\nclaims:\n  C: A norm is not a seminorm, nor a norm.\n"
)


def correction(target):
    bearing = {"target": target, "relation": "corrects", "quote": "norm", "suggest": "length"}
    return json.dumps({"title": "A reading", "bearings": {"word": bearing}})


def twice(where, name):
    where.get_by_role("button", name=name, exact=True).dblclick()


def test_the_review_chooses_among_whole_words(served, page):
    file = served.record("NOTE-1", NORMS)
    served.record("NOTE-10", correction("NOTE-1"))
    page.goto(f"{served.url}NOTE-1/")
    press(page, "Apply NOTE-10/word")
    dialog = page.get_by_role("dialog")
    boxes = dialog.get_by_role("checkbox")
    expect(boxes).to_have_count(3)
    for box in boxes.all():
        box.uncheck()
    expect(dialog).to_contain_text("choose at least one")
    expect(dialog.get_by_role("button", name="Apply")).to_be_disabled()
    boxes.first.check()
    boxes.last.check()
    expect(dialog).to_contain_text("in 2 of 3 places")
    press(dialog, "Apply")
    expect(page.locator("#kb-page")).to_contain_text("The length of a normal matrix.")
    assert "C: A norm is not a seminorm, nor a length." in file.read_text()


def test_applying_agrees_only_to_the_occurrences_that_were_shown(served):
    file = served.record("NOTE-2", NORMS)
    served.record("NOTE-20", correction("NOTE-2"))
    seen = served.call("apply", address="NOTE-20/word", only=[1])["seen"]
    served.call("apply", status=422, address="NOTE-20/word", only=[2], seen=seen)
    served.call("apply", status=422, address="NOTE-20/word", only=[4])
    assert file.read_text() == NORMS


def test_making_a_theory_active_warns_as_kb_set_does(served, page):
    served.record("THEORY-3")
    (warning,) = served.box.json("set", "THEORY-3", "status", "active", "--dry-run")["warnings"]
    edit(page, served, "THEORY-3")
    status = page.get_by_label("Status", exact=True)
    status.select_option("active")
    expect(page.locator(".kbe-field", has=status)).to_contain_text(warning)
    source = yaml_tab(page)
    assert "status: active" in source.input_value()
    press(page, "Review and save")
    expect(page.get_by_role("dialog")).to_contain_text(warning)


def test_the_warning_is_about_the_conditions_as_they_will_be_saved(served):
    served.record("THEORY-4")
    served.verify("THEORY-4")
    draft = draft_of(served, "THEORY-4")
    draft["form"]["status"] = "active"
    assert "by hand" not in served.call("preview", **draft)["review"]
    draft["form"]["promote_when"].append({"name": "read", "text": "A reading."})
    assert "THEORY-4/read is not met" in words(served.call("preview", **draft)["review"])


def test_a_save_closes_the_verdicts_that_it_outdates(served, page):
    served.record("THEORY-5")
    page.goto(f"{served.url}THEORY-5/")
    press(page, "Verify")
    panel = page.locator("#kb-verdicts")
    expect(panel).to_contain_text("Finished: 1 tested")
    edit(page, served, "THEORY-5")
    expect(panel).to_contain_text("Finished: 1 tested")
    page.get_by_label("Relation to check").fill("log(1 + x) >= x")
    page.keyboard.press("Control+s")
    press(page.get_by_role("dialog"), "Save")
    page.locator("#kb-page").wait_for()
    expect(panel).to_be_empty()
    press(page, "Verify")
    expect(panel).to_contain_text("Finished: 1 failing")


def test_confirm_tells_counterexamples_from_checks(served, page):
    more = "<= x\n      - {holds: x + 1 > 0, without: domain}\n      - {holds: x > 5, refutes: true}\n"
    served.record("THEORY-6", THEORY.replace("<= x\n", more))
    served.verify("THEORY-6")
    served.box.edit("records/THEORY-6.yaml", "for all x", "for each x")
    page.goto(f"{served.url}THEORY-6/")
    press(page, "Confirm upper")
    expect(page.get_by_role("dialog").get_by_role("listitem")).to_have_text(
        [
            "log(1 + x) <= x",
            "Counterexample without domain: x + 1 > 0",
            "Counterexample to it as it stands: x > 5",
        ]
    )


def test_a_double_click_in_the_form_acts_once(served, page):
    file = served.record("NOTE-7", "title: T\ntags: [a, b, c]\nclaims: {one: First., two: Second.}\n")
    edit(page, served, "NOTE-7")
    twice(page, "Remove a")
    twice(card(page, "one"), "Remove this claim")
    twice(page, "Add section")
    page.keyboard.type("Typed at once.")
    twice(card(page, "two"), "Add check")
    expect(page.get_by_label("Relation to check")).to_have_count(1)
    expect(page.get_by_label("Heading")).to_have_count(1)
    twice(page, "Review and save")
    page.get_by_label("History note").fill("Once.")
    twice(page.get_by_role("dialog"), "Save")
    page.locator("#kb-page").wait_for()
    record = served.box.load().report.records[file.stem].record
    assert (record.tags, list(record.claims), len(record.history)) == (("b", "c"), ["two"], 1)
    assert record.sections == {"Section 1": "Typed at once."}


def test_a_second_press_on_a_page_acts_once(served, page):
    served.record("THEORY-8", THEORY.replace("for all x", "in norm"))
    served.record("NOTE-8", correction("THEORY-8"))
    calls = []
    page.on("request", lambda request: request.method == "POST" and calls.append(request.url.split("/")[-1]))
    page.goto(f"{served.url}THEORY-8/")
    dialog = page.get_by_role("dialog")

    twice(page, "Verify")
    expect(page.locator("#kb-verdicts")).to_contain_text("Finished")
    for label, verb in (("Apply NOTE-8/word", "Apply"), ("Confirm upper", "Confirm"), ("Promote", "Promote")):
        opener = page.locator("#kb-actions").get_by_role("button", name=label)
        with held(page, verb.lower()) as waiting:
            opener.dblclick()
            until(page, lambda: waiting)
            opener.press("Enter")
        twice(dialog, verb)
        expect(opener).to_have_count(0)
        expect(dialog).to_have_count(0)
    page.goto(served.url)
    twice(page, "New")
    page.get_by_label("Title").fill("Once")
    twice(dialog, "Create")
    page.locator("#kb-editor").wait_for()
    acts = [name for name in calls if name in ("verify", "apply", "confirm", "promote", "new")]
    assert acts == ["verify", "apply", "apply", "confirm", "confirm", "promote", "promote", "new"]


def test_a_double_click_still_selects_a_word(served, page):
    file = served.record("NOTE-9", "title: T\nsummary: Old\n")
    edit(page, served, "NOTE-9")
    page.get_by_label("Summary", exact=True).dblclick(position={"x": 18, "y": 15})
    page.keyboard.type("New")
    save(page)
    assert file.read_text() == "title: T\nsummary: New\n"


def test_the_reading_view_has_its_records_buttons(served, page):
    served.record("THEORY-90")
    page.goto(f"{served.url}read/THEORY-90/")
    expect(page.get_by_role("button", name="Verify", exact=True)).to_be_visible()
    page.get_by_role("link", name="Edit", exact=True).click()
    expect(page.get_by_role("heading", name="THEORY-90")).to_be_visible()
