"""The edit page, in a browser."""

from playwright.sync_api import expect

from server.steps import edit, press, save, yaml_tab


def summary(page):
    return page.get_by_label("Summary", exact=True)


def test_edits_to_different_lines_are_both_shown_and_combine(served, page):
    file = served.record("THEORY-1")
    before = file.read_text()
    edit(page, served, "THEORY-1")
    summary(page).fill("From the browser.")
    served.box.edit("records/THEORY-1.yaml", "So $", "From an editor, $")

    expect(page.get_by_role("region", name="On disk").locator("mark")).to_contain_text("From an editor")
    expect(page.get_by_role("region", name="Your draft").locator("mark")).to_contain_text("From the browser.")
    page.reload()
    press(page, "Combine both")
    save(page)
    both = before.replace("A first summary.", "From the browser.").replace("So $", "From an editor, $")
    assert file.read_text() == both


def test_two_tabs_that_edit_one_line_lose_neither_version(served, page):
    file = served.record("THEORY-2")
    other = page.context.new_page()
    for tab in (page, other):
        edit(tab, served, "THEORY-2")
    summary(page).fill("Mine.")
    summary(other).fill("Theirs.")
    save(other)

    page.reload()
    press(page, "Combine both")
    source = page.get_by_label("YAML source")
    both = "<<<<<<< on disk\nsummary: Theirs.\n=======\nsummary: Mine.\n>>>>>>> your draft\n"
    assert both in source.input_value()
    expect(page.get_by_role("list", name="Problems")).to_contain_text("both versions changed these lines")
    assert "summary: Theirs." in file.read_text()
    source.fill(source.input_value().replace(both, "summary: Ours.\n"))
    save(page)
    assert "summary: Ours." in file.read_text()


def test_the_version_that_is_passed_over_is_set_aside(served, page):
    file = served.record("THEORY-3")
    edit(page, served, "THEORY-3")
    summary(page).fill("Mine.")
    served.box.edit("records/THEORY-3.yaml", "A first summary.", "Theirs.")
    press(page, "Continue with mine")
    save(page)
    assert "summary: Mine." in file.read_text()
    edit(page, served, "THEORY-3")
    expect(page.locator(".kbe-aside")).to_contain_text("summary: Theirs.")


def test_a_draft_outlives_a_reload_its_tab_and_the_server(unstarted, page):
    file = unstarted.box.record("THEORY-1", "title: T\n")
    server = unstarted.start()
    edit(page, server, "THEORY-1")
    summary(page).fill("One.")
    page.reload()
    expect(summary(page)).to_have_value("One.")

    page.close()
    page = page.context.new_page()
    edit(page, server, "THEORY-1")
    expect(summary(page)).to_have_value("One.")

    token = server.token
    server.stop()
    expect(page.locator(".kbe-bar")).to_contain_text("kb serve has stopped")
    summary(page).fill("One. Two.")
    assert server.start().token != token
    expect(page.get_by_role("region", name="Changes")).to_contain_text("+summary: One. Two.")
    save(page)
    assert file.read_text() == "title: T\nsummary: One. Two.\n"
    edit(page, server, "THEORY-1")
    expect(page.locator(".kbe-bar")).to_contain_text("No changes.")


def test_both_tabs_keep_a_bom_and_crlf(served, page):
    file = served.record("THEORY-4", b"\xef\xbb\xbftitle: 'T'   # why\r\nsummary: old\r\n")
    edit(page, served, "THEORY-4")
    summary(page).fill("new")
    source = yaml_tab(page)
    source.fill(source.input_value() + "tags: [a]\n")
    page.get_by_role("tab", name="Form").click()
    expect(page.locator(".kbe-chip")).to_contain_text("a")
    save(page)
    assert file.read_bytes() == b"\xef\xbb\xbftitle: 'T'   # why\r\nsummary: new\r\ntags: [a]\r\n"


def test_an_error_is_beside_its_field_and_on_its_line_and_stops_the_save(served, page):
    served.record("THEORY-5")
    edit(page, served, "THEORY-5")
    relation = page.get_by_label("Relation to check")
    relation.fill("x^2 >= 0")
    expect(page.locator(".kbe-field", has=relation).locator(".kbe-problem")).to_contain_text("**")
    press(page, "Review and save")
    expect(relation).to_be_focused()
    expect(page.get_by_role("dialog")).to_have_count(0)
    yaml_tab(page)
    expect(page.locator("[data-problem]")).to_contain_text("holds: x^2 >= 0")


def test_pickers_and_names_work_from_the_keyboard(served, page):
    served.record("NOTE-6", "title: N\nresults:\n  tangent: Concavity.")
    served.record("THEORY-6")
    edit(page, served, "THEORY-6")
    page.get_by_role("group", name="claim corollary").get_by_label("Rests on").fill("concav")
    # Focus first brings the unfiltered list, which has it too.
    expect(page.get_by_role("listbox", name="Suggestions").get_by_role("option")).to_have_count(1)
    expect(page.get_by_role("option", name="NOTE-6/tangent")).to_be_visible()
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")
    page.get_by_role("group", name="assumption domain").get_by_label("Name").fill("above")
    page.keyboard.press("Tab")
    press(page.get_by_role("group", name="claim upper"), "Remove this claim")
    page.keyboard.press("Enter")  # Undo
    page.keyboard.press("Control+s")
    page.get_by_label("History note").press("Enter")
    page.locator("#kb-page").wait_for()

    corollary = served.box.statement("THEORY-6/corollary")
    assert corollary.routes[0].uses == ("THEORY-6/upper", "NOTE-6/tangent")
    assert corollary.needs == {"THEORY-6/above"}
    assert "assumes: [above]   # needed for the logarithm" in served.box.read("records/THEORY-6.yaml")


def test_markup_in_a_record_stays_text(served, page):
    markup = '</textarea><b id="mine">bold</b>'
    served.record("THEORY-7", f"title: '{markup}'\ntags: ['{markup}']\nsections:\n  '{markup}': '{markup}'\n")
    edit(page, served, "THEORY-7")
    page.get_by_label("Assumed throughout").locator("xpath=ancestor::details").locator("summary").click()
    page.get_by_label("Assumed throughout").fill(markup)
    page.keyboard.press("Enter")
    for name in ("Preview", "Changes", "Problems"):
        expect(page.get_by_label(name, exact=True)).to_contain_text(markup)
    assert page.locator("#mine").count() == 0
