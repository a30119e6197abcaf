"""Search finds what is there, and only that: with a document for each statement, and for each record."""

import re
import subprocess
import sys

import pytest
from playwright.sync_api import expect

from kb.site import search as indexing
from kb.site.build import build
from kb.site.urls import url_of

from accessibility import violations
from sandbox import Sandbox

FIRST_HITS = """async (queries) => {
    const { find } = await import(new URL("assets/kb/js/queries.js", location));
    const firsts = {};
    for (const query of queries) {
        for await (const { hits } of find(query)) firsts[query] = (await hits[0]?.())?.url ?? null;
    }
    return firsts;
}"""


def search(page, query):
    """The URLs of the rows that a query shows. The dialog stays open."""
    page.keyboard.press("Control+k")
    page.get_by_role("combobox", name="Search").fill(query)
    expect(status(page)).to_have_text(re.compile("hit|Nothing"), timeout=60_000)
    return rows(page)


def status(page):
    return page.get_by_role("dialog").get_by_role("status")


def rows(page):
    found = page.locator("#kb-found a").evaluate_all("links => links.map(link => link.href)")
    return [re.sub("^http://[^/]+/(some/prefix/)?", "", url) for url in found]


def built(box, most):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(indexing, "_ONE_BY_ONE", most)
        build(box.load())
    return box


@pytest.fixture(scope="module", params=["by statement", "by record"])
def record(request, tmp_path_factory):
    if request.param == "by statement":
        return request.getfixturevalue("shipped")
    box = Sandbox(tmp_path_factory.mktemp("by-record"))
    box.copy_shipped_record()
    return built(box, 0)


@pytest.fixture(scope="module", params=[2000, 0], ids=["by statement", "by record"])
def small(request, tmp_path_factory):
    box = Sandbox(tmp_path_factory.mktemp("small"))
    box.record(
        "NOTE-1",
        """
        title: Burrows
        formerly: OLD-1
        symbols: {x: real, p: real}
        assumptions:
          deep-soil: {text: The soil is deep., formerly: old-soil}
        claims:
          wrong:
            title: Wombat wombat
            text: Wombat, wombat.
            checks: {holds: x > 0, refutes: true}
          right:
            text: By day and by night, in all weathers and in each season, a wombat digs.
            formerly: [first-try, wrong]
          odds: The probability of $d\\mu$ lies between the gamma tails of k-means, says Gödel.
          thm-1.2: One.
          thm-12: Another.
        """,
    )
    box.record("LIT-1", "title: Let $p$ and $b$ be as above\n")
    for n in range(2, 62):
        box.record(f"NOTE-{n}", f"title: Number {n}\nclaims: {{C1: A numbat.}}\n")
    box.write("mkdocs.yml", "plugins: {kb: {manual: docs}}\n")
    box.write("docs/index.md", "# Wombat\n\nWombat wombat wombat.\n")
    return built(box, request.param)


def test_every_name_and_address_comes_first(record, visit):
    report = record.load().report
    main = {*report.statements, *report.assumptions, *report.deductions.objects}
    wanted = {}
    for address in sorted(report.groups, key=lambda address: address not in main):
        url = url_of(report, address)
        record_id, _, name = address.partition("/")
        wanted[address] = {url}
        if address in main:
            wanted[f"{record_id.lower()} {name.upper().replace('-', ' ')}"] = {url}
        if address in main or len(name) > 8:
            wanted.setdefault(name, set()).add(url)
    # A formula does not come before a statement of its name.
    assert wanted["hsic"] == {url_of(report, "NOTE-838/hsic")}
    firsts = visit(record).evaluate(FIRST_HITS, list(wanted))
    assert len(firsts) > 800
    assert {query: url for query, url in firsts.items() if url not in wanted[query]} == {}


def test_names_words_and_symbols(record, visit):
    page = visit(record, "legend/")
    for query in ("energy-distance", "Energy Distance", "note 838 energy distance", "NOTE-838/energy-dista"):
        assert search(page, query)[0] == "NOTE-838/energy-distance/", query
    assert search(page, "NOTE-838 C1")[0] == "NOTE-838/C1/"
    assert search(page, "THEORY-003")[0] == "THEORY-003/"
    assert "LIT-260/" in search(page, "Scholkopf")
    assert search(page, "mu") == search(page, "μ") != []
    assert "NOTE-838/mercer/" in search(page, "Mercer expansion")
    page.keyboard.press("Escape")
    page.keyboard.press("/")
    page.keyboard.type("note-838/c2")
    page.keyboard.press("Enter")
    expect(page).to_have_url("NOTE-838/C2/")


def test_a_word_that_is_nowhere_gives_no_hit(record, visit):
    page = visit(record)
    junk = ["banana", "xylophone", "kernelx", "banana split", "kernel banana", "kernel ж", "kers", "μbanana"]
    for query in [*junk, "NOTE-838/banana", "NOTE-99999", "energy-banana", '"kernel banana"', "?!", "/"]:
        assert search(page, query) == [], query
        expect(status(page)).to_have_text("Nothing found.")


def test_a_word_is_found_as_it_is_typed_and_inflected(small, visit):
    page = visit(small)
    begun = ["probability"[:length] for length in range(3, 12)]
    for query in [*begun, "probabilities", "tail", "gamm", "γ", "mu", "k-means", "godel", '"gamma tails"']:
        assert search(page, query) == ["NOTE-1/#odds"], query
    assert search(page, '"tails gamma"') == []
    # Its stem is `be`, which also starts `between`.
    assert search(page, "being") == ["LIT-1/"]
    search(page, "godel probabilities")
    expect(page.locator("#kb-found mark")).to_have_text(["probability", "Gödel"])


def test_former_names_and_names_that_are_nearly_alike(small, visit):
    wanted = {
        "first try": "NOTE-1/#right",
        "OLD-1": "NOTE-1/",
        "old-1/First-Try": "NOTE-1/#right",
        "OLD-1 old soil": "NOTE-1/#deep-soil",
        "NOTE-1/wrong": "NOTE-1/wrong/",
        "THM 1.2": "NOTE-1/#thm-1.2",
        "THM 12": "NOTE-1/#thm-12",
        "NOTE-6 c1": "NOTE-6/#C1",
        "NOTE-6 numbat": "NOTE-6/#C1",
        "NOTE-6 wombat": None,
    }
    assert visit(small).evaluate(FIRST_HITS, list(wanted)) == wanted


def test_the_true_comes_before_the_false_and_records_before_the_manual(small, visit):
    assert search(visit(small), "wombat") == ["NOTE-1/#right", "NOTE-1/wrong/", "manual/"]


@pytest.mark.parametrize("query", ["numbat", "C1"])
def test_the_count_is_the_number_of_rows_that_can_be_shown(small, visit, query):
    page = visit(small)
    first = search(page, query)
    expect(status(page)).to_have_text("10 of 60 hits")
    page.get_by_role("button", name="Show more").click()
    expect(status(page)).to_have_text("50 of 60 hits")
    expect(page.get_by_role("option", selected=True)).to_have_id("kb-found-10")
    for _ in range(40):
        page.keyboard.press("ArrowDown")
    expect(status(page)).to_have_text("60 hits")
    expect(page.get_by_role("button", name="Show more")).to_be_hidden()
    assert rows(page)[:10] == first
    assert sorted(rows(page)) == sorted(f"NOTE-{n}/#C1" for n in range(2, 62))


def test_kb_serve_searches_the_record_as_it_is_now(box, browser):
    box.record("NOTE-1", "title: One\nclaims: {deep-burrow: A wombat.}\n")
    command = [sys.executable, "-m", "kb", "serve", "--port", "0"]
    with subprocess.Popen(command, cwd=box.root, stdout=subprocess.PIPE, text=True) as server:
        try:
            with browser.new_context() as context:
                page = context.new_page()
                page.goto(re.search(r"http://\S+/", server.stdout.readline())[0] + "NOTE-1/")
                assert search(page, "Deep burrow") == search(page, "womb") == ["NOTE-1/#deep-burrow"]
                assert search(page, "numbat") == []
                box.record("NOTE-1", "title: Two\nclaims: {high-nest: A numbat.}\n")
                expect(page.locator("h1")).to_have_text("Two", timeout=60_000)
                assert search(page, "numb") == search(page, "note-1 high nest") == ["NOTE-1/#high-nest"]
                assert search(page, "wombat") == search(page, "NOTE-1/deep-burrow") == []
        finally:
            server.terminate()


@pytest.mark.parametrize(("scheme", "width"), [("light", 1280), ("dark", 390)])
def test_axe_finds_nothing_in_the_dialog(shipped, visit, scheme, width):
    page = visit(shipped, color_scheme=scheme, viewport={"width": width, "height": 800})
    for query in ("kernel", "banana"):
        search(page, query)
        assert violations(page, ".kb-search") == []
    page.get_by_role("button", name="Close").click()
    expect(page.get_by_role("dialog")).to_be_hidden()
