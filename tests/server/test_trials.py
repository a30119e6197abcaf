"""A relation is typeset and decided while it is typed."""

import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from playwright.sync_api import expect

from kb.cli.asking import asked
from kb.model.problems import KbError
from kb.server import decider
from kb.server.decider import Decider

from server.steps import card, edit, files, held, press, until, words, yaml_tab

RECORD = """
title: T
symbols: {x: real}
formulas: {square: x**2}
assumptions:
  big: {text: b, condition: x > 1}
  bold: {text: b, condition: x > 0, implies: [big]}
claims:
  lemma: {text: l, checks: [{holds: x**2 >= 0, complete: true}]}
  C: {text: c, assumes: [ASSUMED], checks: [CHECK]}
"""


def trial(page):
    return page.get_by_role("group", name="As kb reads it")


def tried(server, check, assumed=""):
    text = RECORD.replace("CHECK", check).replace("ASSUMED", assumed)
    read = server.call("relation", id="NOTE-99", text=text, at=["claims", "C", "checks", 0])
    return words(server.call("decide", ticket=read["ticket"])["html"] if read["ticket"] else read["html"])


def test_a_new_relation_is_typeset_and_decided_from_the_draft_and_nothing_is_written(served, page):
    served.record("NOTE-1", "title: T\n")
    before, results = files(served.box), served.box.load().results
    edit(page, served, "NOTE-1")
    press(page, "Add claim")
    press(page, "Add check")
    page.keyboard.type("x**2 >= x")
    expect(trial(page)).to_contain_text("'x' is not declared")
    card(page, "C1").get_by_label("Statement", exact=True).fill("c")
    press(page, "Declare x")
    expect(trial(page).locator("math msup")).to_be_visible()
    expect(trial(page).get_by_text("Counterexample")).to_be_visible()

    press(page, "Add assumption")
    page.get_by_label("As a condition").fill("x > 1")
    expect(card(page, "A1").locator(".kbe-trial math")).to_contain_text("1")
    card(page, "C1").get_by_label("Assumes", exact=True).fill("A1")
    page.get_by_label("Relation to check").focus()
    expect(trial(page).locator(".kb-badge.kb-good")).to_be_visible()

    page.get_by_label("Relation to check").fill("x^2 >= x")
    expect(trial(page).locator(".kb-badge")).to_have_count(0)
    expect(trial(page)).to_contain_text("**")
    assert (files(served.box), served.box.load().results) == (before, results)


def test_an_older_answer_never_shows(served, page):
    served.record("THEORY-2")
    edit(page, served, "THEORY-2")
    relation, badge = page.get_by_label("Relation to check"), trial(page).locator(".kb-badge")
    relation.focus()
    expect(trial(page).locator(".kb-good")).to_be_visible()
    with held(page, "decide") as waiting:
        relation.fill("x > 5")
        assert not badge.is_visible()
        until(page, lambda: waiting)
        older = waiting.pop()
        answer = older.fetch()
        assert "Counterexample" in answer.text()
        relation.fill("x > -5")
    expect(trial(page).locator(".kb-good")).to_be_visible()
    with page.expect_event("requestfinished", lambda request: request == older.request):
        older.fulfill(response=answer)
    page.evaluate("fetch('/').then((response) => response.text())")
    assert "Counterexample" not in trial(page).text_content()


def test_the_yaml_tab_decides_the_relation_at_the_caret(served, page):
    served.record("THEORY-3")
    edit(page, served, "THEORY-3")
    source = yaml_tab(page)
    source.focus()
    source.evaluate("(area) => area.setSelectionRange(...Array(2).fill(area.value.indexOf('<= x') + 4))")
    page.keyboard.type(" - 1")
    expect(trial(page).get_by_text("Counterexample")).to_be_visible()
    page.keyboard.press("Control+Home")
    expect(trial(page)).to_have_count(0)


@pytest.mark.parametrize(
    ("check", "assumed", "phrase"),
    [
        ("{holds: square >= x}", "", "failed Counterexample"),
        ("{holds: square >= x, without: big}", "big", "counterexample Counterexample"),
        ("{holds: square >= 0, without: big}", "big", "failed 'big' is not needed"),
        ("{holds: x > 0, where: {x: -1}}", "", "failed"),
        ("{holds: square >= 0, steps: [x > 3]}", "", "failed Line 1 is wrong"),
        ("{holds: x**2 > -1, given: lemma}", "", "on trust lemma, which kb has not certified. conditional"),
        ("{holds: x > 1}", "bold", "on trust that bold implies big, which kb has not certified. conditional"),
        ("{holds: square >= x, without: big}", "", "does not assume 'big'"),
        ("{holds: x + 1}", "", "relation"),
        ("{holds: x > 0, complete: true, refutes: true}", "", "exclude one another"),
        ("{holds: x > 0, steps: [x >]}", "", "undecided It cannot be read"),
    ],
)
def test_the_verdict_says_no_more_than_was_shown(served, check, assumed, phrase):
    assert phrase in tried(served, check, assumed)


@pytest.mark.parametrize(
    "place",
    [
        {"at": []},
        {"at": ["claims", "C", "checks", 7]},
        {"at": ["claims", "D", "checks", 0]},
        {"at": ["title", "C", "checks", 0]},
        {"caret": [-5, 10**9]},
    ],
)
def test_a_place_without_a_relation_has_no_answer(served, place):
    for text in (RECORD.replace("CHECK", "{holds: x > 0}"), "title: 'broken", "claims: [a]"):
        assert served.call("relation", id="NOTE-99", text=text, **place) == {"html": "", "ticket": None}
    served.call("decide", status=422, ticket="unknown")


def test_markup_in_a_relation_stays_text(served):
    text = RECORD.replace("CHECK", "{holds: '<b id=mine>'}")
    html = served.call("relation", id="NOTE-99", text=text, at=["claims", "C", "checks", 0])["html"]
    assert "&lt;b id=mine" in html
    assert "<b id" not in html


@pytest.fixture
def stalling(monkeypatch, tmp_path):
    """In the deciding process, the relation `1 < 2` never ends. The file appears once it has begun."""
    (tmp_path / "sitecustomize.py").write_text(
        "import pathlib, time\nfrom kb.relations import decision\nreal = decision.decide\n"
        "def decide(question, seconds):\n"
        "    if question['holds'] == '1 < 2':\n"
        f"        pathlib.Path({str(tmp_path / 'begun')!r}).touch()\n"
        "        time.sleep(10**6)\n"
        "    return real(question)\n"
        "decision.decide = decide\n"
    )
    monkeypatch.setenv("PYTHONPATH", str(tmp_path), prepend=":")
    return tmp_path / "begun"


def question(relation):
    return asked(relation, [], [], [], "", [])


def test_a_search_that_overruns_is_stopped_as_undecided(stalling):
    with closing(Decider(threading.Event(), seconds=0.2)) as decide:
        assert decide(question("1 < 2"))["message"].startswith("Undecided: the search was stopped")
        decide.seconds = 600
        assert decide(question("1 > 2"))["word"] == "failed"


@pytest.mark.parametrize("cause", ["a newer relation", "the server's end"])
def test_a_slow_search_gives_way(served, stalling, monkeypatch, cause):
    monkeypatch.setattr(decider, "_PATIENCE", 0)
    ending = threading.Event()
    with ThreadPoolExecutor(1) as pool, closing(Decider(ending, seconds=600)) as decide:
        slow = pool.submit(decide, question("1 < 2"))
        served.until(stalling.exists)
        if cause == "a newer relation":
            assert decide(question("1 > 2"))["word"] == "failed"
        else:
            ending.set()
        assert isinstance(slow.exception(60), KbError)
