"""`states` in the form."""

from server.steps import edit, save

RECORD = """
title: A field
properties:
  compact: It is compact.
  small: It is small.
objects:
  line: The line.
claims:
  C1:
    text: The line is large.
    states: {object: line, has: [not small]}
"""


def test_the_picker_offers_a_propertys_absence(served, page):
    file = served.record("NOTE-1", RECORD)
    before = file.read_text()
    edit(page, served, "NOTE-1")
    page.locator('.kbe-card[data-name="C1"]').get_by_label("Has", exact=True).fill("not comp")
    page.get_by_role("option", name="not compact").click()
    save(page)
    assert file.read_text() == before.replace("not small", "not small, not compact")
