"""A name that is changed in the form is followed as `kb rename` follows it."""

import shutil

import pytest
from playwright.sync_api import expect

from sandbox import Sandbox
from server.conftest import THEORY
from server.steps import card, draft_of, edit, files, press, save, words, yaml_tab

USER = """
title: A user
summary: See THEORY-{0}/upper.
claims:
  C:
    text: c
    assumes: [THEORY-{0}/domain]
    support:
      - uses: [THEORY-{0}/upper]
"""


def rename(page, old, new):
    card(page, old).get_by_label("Name", exact=True).first.fill(new)
    page.keyboard.press("Tab")


def renamed(draft, group, old, new):
    entry = next(entry for entry in draft["form"][group] if entry["name"] == old)
    entry |= {"name": new, "naming": {"was": old, "used": old}}
    return draft


def test_the_form_writes_the_files_that_kb_rename_would(served, page, tmp_path):
    served.record("THEORY-1", THEORY.replace("A first summary.", "See THEORY-1/upper."))
    served.record("NOTE-1", USER.format(1))
    served.verify("THEORY-1")
    twin = Sandbox(tmp_path / "twin")
    shutil.copytree(served.box.root, twin.root, dirs_exist_ok=True)
    edit(page, served, "THEORY-1")
    for old, new in (("x", "t"), ("domain", "above"), ("upper", "tangent")):
        twin.rename(f"THEORY-1/{old}", new)
        rename(page, old, new)
    expect(page.get_by_label("Relation to check")).to_have_value("log(1 + t) <= t")
    expect(page.get_by_label("Summary", exact=True)).to_have_value("See THEORY-1/tangent.")
    page.reload()
    press(page, "Review and save")
    dialog = page.get_by_role("dialog")
    for path in ("records/THEORY-1.yaml", "records/NOTE-1.yaml", "certificates/THEORY-1.json", "kb.lock"):
        expect(dialog.locator("p", has_text="4 files change")).to_contain_text(path)
    expect(dialog.locator("ins", has_text="uses: [THEORY-1/tangent]")).to_have_count(1)
    press(dialog, "Save")
    page.locator("#kb-page").wait_for()
    ours, theirs = (
        {p: c for p, c in files(box).items() if p.parts[0] != "build"} for box in (served.box, twin)
    )
    assert ours == theirs
    assert served.box.json("audit", "THEORY-1")["accepted"] == ["THEORY-1/tangent"]


def test_a_rename_outlives_the_yaml_tab_a_conflict_and_a_second_thought(served, page):
    file, user = served.record("THEORY-2"), served.record("NOTE-2", USER.format(2))
    edit(page, served, "THEORY-2")
    rename(page, "upper", "first")
    assert "uses: [first]" in yaml_tab(page).input_value()
    served.box.edit("records/THEORY-2.yaml", "A first summary.", "Theirs.")
    press(page, "Combine both")
    page.get_by_role("tab", name="Form").click()
    rename(page, "first", "second")
    save(page)
    assert "uses: [THEORY-2/second]" in user.read_text()
    assert "uses: [second]" in file.read_text()
    assert served.box.statement("THEORY-2/second").statement.formerly == ("upper",)


def test_a_name_that_was_never_saved_is_followed_and_the_caret_stays(served, page):
    file = served.record("NOTE-3", "title: T\n")
    edit(page, served, "NOTE-3")
    press(page, "Add assumption")
    condition = page.get_by_label("As a condition")
    condition.fill("x > 0")
    press(page, "Declare x")
    card(page, "x").get_by_label("Name").fill("theta")
    condition.click()
    expect(condition).to_have_value("theta > 0")
    page.keyboard.type(".5")
    save(page)
    assert "condition: theta > 0.5" in file.read_text()
    assert "formerly" not in file.read_text()


def test_a_picker_that_has_the_focus_follows_too(served, page):
    file = served.record("THEORY-30")
    edit(page, served, "THEORY-30")
    claim = card(page, "upper")
    card(page, "domain").get_by_label("Name").fill("above")
    claim.get_by_label("Assumes", exact=True).focus()
    expect(claim.locator(".kbe-chip")).to_have_text("above×")
    expect(claim.get_by_label("Assumes", exact=True)).to_be_focused()
    save(page)
    assert "[domain]" not in file.read_text()


def test_a_new_entry_under_a_removed_ones_name_is_no_rename(served, page):
    served.record("NOTE-4", "title: T\nclaims: {C1: Old.}\n")
    user = served.record("NOTE-40", "title: T\nassumes: [NOTE-4/C1]\n")
    edit(page, served, "NOTE-4")
    press(page, "Remove this claim")
    press(page, "Add claim")
    page.keyboard.type("Something else.")
    rename(page, "C1", "other")
    expect(page.get_by_role("list", name="Problems")).to_contain_text("records/NOTE-40.yaml")
    assert "NOTE-4/C1" in user.read_text()


@pytest.mark.parametrize(
    ("group", "old", "new", "cause"),
    [
        ("symbols", "x", "log", "already has a meaning"),
        ("symbols", "x", "a-b", "cannot be a name in a formula"),
        ("claims", "upper", "two words", "cannot be a name"),
        ("claims", "upper", "earlier", "is taken"),
    ],
)
def test_what_kb_rename_refuses_is_refused_at_the_name(served, group, old, new, cause):
    served.record("THEORY-5", THEORY.replace("  corollary:", "  corollary:\n    formerly: earlier"))
    before, draft = files(served.box), renamed(draft_of(served, "THEORY-5"), group, old, new)
    (problem,) = served.call("preview", **draft)["problems"]
    assert cause in problem["message"]
    assert problem["path"] == [group, new, "name"]
    served.call("save", status=422, **draft)
    assert files(served.box) == before


def test_a_symbol_is_followed_into_the_names_under_where(served, page):
    check = "{holds: x > 0, where: {x: y + 1}}"
    file = served.record(
        "NOTE-6",
        f"title: T\nsymbols: {{x: real, y: positive}}\nclaims: {{C: {{text: c, checks: [{check}]}}}}",
    )
    edit(page, served, "NOTE-6")
    page.get_by_role("group", name="symbol x").get_by_label("Name").fill("z")
    page.keyboard.press("Tab")
    expect(page.get_by_role("group", name="Where").get_by_label("Name")).to_have_value("z")
    save(page)
    assert "{holds: z > 0, where: {z: y + 1}}" in file.read_text()


def test_the_review_lists_check_code_that_has_the_old_name(served):
    served.record("THEORY-7")
    served.box.write("checks/helper.py", "ADDRESS = 'THEORY-7/upper'\n")
    draft = renamed(draft_of(served, "THEORY-7"), "claims", "upper", "tangent")
    served.until(lambda: "checks/helper.py:1" in words(served.call("preview", **draft)["review"]))


@pytest.mark.parametrize("naming", ["x", {"was": 1}, [1]])
def test_a_malformed_naming_is_refused(served, naming):
    served.record("THEORY-8")
    draft = draft_of(served, "THEORY-8")
    draft["form"]["claims"][0]["naming"] = naming
    assert "does not fit" in served.call("save", status=422, **draft)["error"]
