"""Open pages follow the files."""

from playwright.sync_api import expect

from server.steps import save


def test_a_page_refreshes_in_place(served, page):
    sections = "".join(f"  Part {number}: Words.\n" for number in range(30))
    served.record("NOTE-1", f"title: T\nsummary: Before.\nextra: {{a: b}}\nsections:\n{sections}")
    page.goto(f"{served.url}NOTE-1/")
    page.get_by_text("Other fields").click()
    page.evaluate("scrollTo(0, 500); document.addEventListener('kb:refresh', () => window.heard = true)")

    served.box.edit("records/NOTE-1.yaml", "Before.", "After.")
    expect(page.locator("#kb-page")).to_contain_text("After.")
    assert page.evaluate("[window.heard, scrollY]") == [True, 500]
    expect(page.locator("details", has_text="Other fields")).to_have_attribute("open", "")


def test_a_broken_file_shows_its_error_over_the_last_good_page(served, page):
    served.record("NOTE-2", "title: T\nsummary: Good.\n")
    page.goto(f"{served.url}NOTE-2/")
    served.record("NOTE-2", "title: T\nsummary: Bad: colon.\n")
    for _ in ("in place", "after a reload"):
        expect(page.locator("#kb-errors")).to_contain_text("records/NOTE-2.yaml:2:13")
        expect(page.locator("#kb-page")).to_contain_text("Good.")
        page.reload()
    served.record("NOTE-2", "title: T\nsummary: Mended.\n")
    expect(page.locator("#kb-page")).to_contain_text("Mended.")
    expect(page.locator("#kb-errors")).to_be_empty()


def test_checks_and_written_pages_are_watched(served):
    served.record("NOTE-3", "title: T\nclaims: {C: {text: c, checks: [checks/test_a.py::test_a]}}")
    assert "there is no Python file" in served.get("/NOTE-3/C/")
    served.box.write("checks/test_a.py", "def test_a():\n    assert 1\n")
    served.until(lambda: "it has never run" in served.get("/NOTE-3/C/"))
    served.box.write("site/about.md", "# About\n\nWritten by hand.\n")
    served.until(lambda: "Written by hand." in served.get("/about/"))


def test_a_project_that_starts_broken_can_be_mended(unstarted, page):
    box = unstarted.box
    box.record("NOTE-1", "title: T\nsummary: Bad: colon.\n")
    box.write("mkdocs.yml", "site_name: [\n")
    box.write("pyproject.toml", "[tool.kb]\ntimeuot = 5\n")
    page.goto(f"{unstarted.start().url}NOTE-1/")
    errors = page.locator("#kb-errors")
    expect(errors).to_contain_text("pyproject.toml:2")
    expect(errors).to_contain_text("mkdocs.yml:2")

    box.write("pyproject.toml", "")
    box.write("mkdocs.yml", "site_name: Mended\n")
    expect(page.locator(".md-header")).to_contain_text("Mended")
    expect(page.get_by_role("heading", name="NOTE-1 has errors")).to_be_visible()
    errors.get_by_role("link", name="Fix it").click()
    expect(page.locator("[data-problem]")).to_have_text("summary: Bad: colon.")
    page.get_by_label("YAML source").fill("title: T\nsummary: 'Good: colon.'\n")
    save(page)
    expect(page.locator("#kb-page")).to_contain_text("Good: colon.")
