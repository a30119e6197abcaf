"""Steps that the browser tests share."""


def press(where, name):
    where.get_by_role("button", name=name, exact=True).click()


def edit(page, server, record_id):
    page.goto(f"{server.url}_kb/edit/{record_id}/")
    page.get_by_role("button", name="Review and save").wait_for()


def save(page):
    press(page, "Review and save")
    press(page.get_by_role("dialog"), "Save")
    page.locator("#kb-page").wait_for()


def yaml_tab(page):
    page.get_by_role("tab", name="YAML").click()
    return page.get_by_label("YAML source")
