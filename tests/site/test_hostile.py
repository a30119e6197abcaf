"""Text stays text, in every field and in everything that scripts make of it."""

import pytest
import yaml
from playwright.sync_api import expect

from sandbox import Sandbox

TEXT = (
    "needle\"'></title></script></textarea><img src=x onerror=hit() class=hit>{{7*7}} [a](javascript:hit())"
)
CHECKS = f"""
from kb import expect

def test_fails():
    # {TEXT}
    expect.table([{TEXT!r}], [[{TEXT!r}]], {TEXT!r})
    expect.exact(1, 2, label={TEXT!r})
"""


@pytest.fixture(scope="module")
def hostile(tmp_path_factory):
    box = Sandbox(tmp_path_factory.mktemp("hostile"))
    route = {"text": TEXT, "at": TEXT, "uses": "__config"}
    check = {"run": "checks/test_it.py::test_fails", "scope": TEXT}
    statement = dict.fromkeys(("text", "title", "at", "untestable"), TEXT)
    facts = [{"if": "p", "then": "not __q"}, {"object": "ö", "has": "p"}]
    record = dict.fromkeys(
        ("title", "status", "summary", "authors", "year", "venue", "doi", "arxiv"), TEXT
    ) | {
        "url": "javascript:hit()",
        "tags": [TEXT, "../..", "C", "C++"],
        "formerly": [TEXT, "../../escaped"],
        "links": {TEXT: "QUESTION-1", "answers": "QUESTION-1"},
        "sections": {TEXT: f"{TEXT}\n\n$\\text{{{TEXT}}}$\n\n```{TEXT}\n{TEXT}\n```"},
        "symbols": {"x": {"tex": TEXT}},
        "formulas": {"f": {"text": "x", "loose": TEXT}},
        "assumptions": {"kb-page": {"text": TEXT, "at": TEXT, "untestable": TEXT}},
        "properties": {"p": dict.fromkeys(("text", "title", "at", "formerly"), TEXT), "__q": TEXT},
        "objects": {"ö": dict.fromkeys(("text", "title", "at", "formerly"), TEXT)},
        "definitions": {"__config": statement | {"states": facts}, "gone": {"text": TEXT, "withdrawn": TEXT}},
        "claims": {
            "é": statement | {"support": route, "checks": check, "assumes": "kb-page", "formerly": TEXT}
        },
        "bearings": {
            "b": {"target": "QUESTION-1", "relation": "corrects", "text": TEXT, "at": TEXT}
            | {"quote": TEXT, "suggest": f"not {TEXT}"}
        },
        "promote_when": TEXT,
        "history": {"version": TEXT, "note": TEXT},
        "extra": {TEXT: [TEXT]},
    }
    box.record("LIT-1", yaml.safe_dump(record).encode())
    box.record("QUESTION-1", yaml.safe_dump({"title": TEXT}).encode())
    box.write("checks/test_it.py", CHECKS)
    assert "failing" in box.kb("verify", status=1)
    box.kb("build")
    return box


def test_no_file_holds_the_markup(hostile, dead_links):
    files = [*hostile.root.glob("build/site/**/*.html"), *hostile.root.glob("build/site/data/rows/*")]
    for file in files:
        for markup in ("<img src=x", '="javascript:', "</textarea>"):
            assert markup not in file.read_text("utf-8"), file
    assert "{{7*7}}" in hostile.read("build/site/LIT-1/é/index.html")
    assert "{{7*7}}" in hostile.read("build/site/read/LIT-1/index.html")
    assert not list(hostile.root.rglob("escaped"))
    assert dead_links(hostile) == []


def test_previews_search_and_the_table_show_it_as_text(hostile, visit):
    page = visit(hostile, "LIT-1/?without=LIT-1/__config")
    expect(page.locator("h1")).to_have_text(TEXT)
    expect(page).to_have_title(f"LIT-1 {TEXT} - {hostile.root.name}")
    expect(page.locator(".kb-verdict")).to_contain_text("LIT-1 é")
    page.locator(".kb-facts [data-ref='LIT-1/__config']").hover()
    expect(page.get_by_role("tooltip")).to_contain_text(TEXT)
    page.keyboard.press("/")
    page.keyboard.insert_text("onerror")
    expect(page.locator("#kb-found a").first).to_contain_text("<img src=x onerror")
    expect(page.locator(".hit")).to_have_count(0)
    page.goto("claims/")
    page.locator("select[name=tag]").select_option(TEXT)
    expect(page.locator("output")).to_have_text("3 of 3 statements")
    expect(page.locator(".kb-claims")).to_contain_text(TEXT)
    expect(page.locator(".hit")).to_have_count(0)


def test_the_table_and_its_search_show_it_as_text(hostile, visit):
    page = visit(hostile, "deductions/?q=p, not __q")
    expect(page.locator(".kb-ask li")).to_contain_text("<img src=x")
    page.locator(".kb-grid td a").last.click()
    expect(page.locator(".kb-derived")).to_contain_text("<img src=x")
    expect(page.locator(".hit")).to_have_count(0)
