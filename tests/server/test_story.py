"""What a person does in the browser, from an empty project to a promoted theory."""

import json

from playwright.sync_api import expect

from server.steps import press


def test_five_minutes_from_nothing_to_a_verified_claim(unstarted, page):
    server = unstarted.start()
    page.goto(server.url)
    press(page, "New")
    page.get_by_label("Title").fill("Bounds on the logarithm")
    page.keyboard.press("Enter")

    press(page, "Add assumption")
    page.keyboard.type("$x > -1$")
    page.get_by_label("As a condition").fill("x > -1")
    press(page, "Declare x")

    press(page, "Add claim")
    page.keyboard.type(r"$\log(1+x) \le x$")
    claim = page.get_by_role("group", name="claim C1")
    claim.get_by_label("Assumes", exact=True).click()
    claim.get_by_role("option", name="A1").click()
    press(claim, "Add check")
    page.keyboard.type("log(1 + x) <= x")
    preview = page.get_by_role("region", name="Preview")
    expect(preview.locator("p", has_text="Check:").locator("math")).to_contain_text("log")

    press(page, "Review and save")
    dialog = page.get_by_role("dialog")
    expect(dialog.locator("ins", has_text="holds")).to_have_text("+      - holds: log(1 + x) <= x")
    dialog.get_by_label("History note").fill("State the bound.")
    press(dialog, "Save and verify")

    expect(page.locator("#kb-verdicts")).to_contain_text("Finished: 1 tested")
    expect(page.locator("#kb-page #C1")).to_contain_text("tested")
    report = server.box.load().report
    assert report.statements["THEORY-001/C1"].needs == {"THEORY-001/A1"}
    assert report.records["THEORY-001"].record.history[-1].note == "State the bound."
    assert server.box.read("kb.lock").startswith("THEORY-001/C1 ")


def test_an_edit_goes_stale_and_is_confirmed_corrected_and_promoted(served, page):
    served.record("THEORY-1")
    served.verify("THEORY-1")
    correction = {"target": "THEORY-1/upper", "relation": "corrects", "quote": "all x", "suggest": "x > -1"}
    served.record("NOTE-1", json.dumps({"title": "A reading", "bearings": {"wording": correction}}))
    page.goto(f"{served.url}THEORY-1/")
    dialog = page.get_by_role("dialog")

    press(page, "Apply NOTE-1/wording")
    expect(dialog).to_contain_text("THEORY-1/upper goes stale")
    expect(dialog).to_contain_text("THEORY-1 is no longer ready to promote")
    press(dialog, "Apply")
    expect(page.locator("#kb-page #upper")).to_contain_text("for x > -1")

    press(page, "Promote")
    expect(dialog).to_contain_text("THEORY-1/upper is stale")
    press(dialog, "Close")

    press(page, "Confirm upper")
    expect(dialog).to_contain_text("the text changed")
    press(dialog, "Confirm")
    expect(page.get_by_role("button", name="Confirm upper")).to_have_count(0)

    press(page, "Promote")
    expect(dialog.locator("ins").first).to_have_text("+status: active")
    press(dialog, "Promote")
    expect(page.get_by_role("button", name="Promote", exact=True)).to_have_count(0)
    assert served.box.load().report.records["THEORY-1"].status == "active"


def test_verify_shows_progress_and_then_the_counterexample(served, page):
    served.record(
        "THEORY-2", "title: T\nsymbols: {x: real}\nclaims: {C: {text: c, checks: [holds: x**2 >= x]}}"
    )
    page.goto(f"{served.url}THEORY-2/C/")
    press(page, "Verify")
    expect(page.get_by_role("progressbar")).to_be_visible()
    expect(page.locator("#kb-verdicts")).to_contain_text("Finished: 1 failing")
    message = served.box.statement("THEORY-2/C").checks[0].message
    assert "x = " in message
    expect(page.locator("#kb-verdicts pre")).to_have_text(message)
