"""An import that is repeated is quick, and says what a full one would."""

import shutil

import pytest

from kb.importers import batch
from kb.store import cache

NOTE = r"""
---
status: pondered
answered_by: NOTE-2
---
# NOTE-1: One

See [[tail bounds]], THEORY-007 and [@doe]. $\R$ ![a](a.svg) ![b](b.svg) ![c](c.png)
"""


@pytest.fixture
def parses(monkeypatch):
    """An item for each import that parsed its sources."""
    calls, parsed = [], batch.parsed
    monkeypatch.setattr(batch, "parsed", lambda *args: calls.append(1) or parsed(*args))
    return calls


@pytest.fixture
def imported(box):
    box.write("in/NOTE-1.md", NOTE)
    box.write("in/NOTE-2.md", "---\nanswers: NOTE-1\n---\n# NOTE-2: Two\n\nAfter NOTE-1.\n")
    box.write("in/NOTE-3.md", "# NOTE-3: Three\n\n## Assumptions\n\n- It is $\\nosuch$ smooth.\n")
    box.write("in/NOTE-4.md", b"\xff")
    box.write("in/refs.bib", "@article{roe, title = {A title}}")
    box.write("in/a.svg", "<svg/>")
    box.write("in/preamble.sty", r"\newcommand{\R}{\mathbb{R}}")
    assert box.bring().placeholders == ["THEORY-007"]
    return box


def in_full(box, **options):
    shutil.rmtree(box.root / "build/cache")
    return box.bring(dry_run=True, **options)


def test_the_second_import_parses_nothing_and_reports_the_same(imported, parses):
    quick = imported.bring()
    assert not parses
    assert quick.unchanged == ["NOTE-1", "NOTE-2", "NOTE-3", "LIT-roe"]
    assert {"encoding", "image", "kept-aside", "unknown-reference"} <= {p.code for p in quick.problems}
    assert quick == in_full(imported)
    assert parses


CHANGES = {
    "a source": lambda box: box.edit("in/NOTE-3.md", "Three", "Drei"),
    "a source that is mended": lambda box: box.write("in/NOTE-4.md", "# NOTE-4: Four"),
    "a source that has gone": lambda box: (box.root / "in/refs.bib").unlink(),
    "a new source": lambda box: box.write("in/tail bounds.md", "# Tails"),
    "a record that is broken": lambda box: box.write(box.path("NOTE-3"), "title: ["),
    "a deleted record": lambda box: (box.root / box.path("NOTE-3")).unlink(),
    "a deleted placeholder": lambda box: (box.root / box.path("THEORY-007")).unlink(),
    "a record that a link now means": lambda box: box.record("LIT-doe", "title: Doe"),
    "an image": lambda box: box.write("in/a.svg", "<svg></svg>"),
    "an image that was missing": lambda box: box.write("in/b.svg", "<svg/>"),
    "an image on the site": lambda box: box.write("site/c.png", b"png"),
    "a deleted copy": lambda box: shutil.rmtree(box.root / "site"),
    "the vault's macros": lambda box: box.edit("in/preamble.sty", "mathbb", "mathbf"),
    "the settings": lambda box: box.write("pyproject.toml", "[tool.kb]\nmacros = ['\\def\\nosuch{x}']"),
}


@pytest.mark.parametrize("change", CHANGES)
def test_a_change_is_noticed(imported, change):
    before = imported.bring()
    CHANGES[change](imported)
    assert before != imported.bring(dry_run=True) == in_full(imported)


def test_options_and_another_kb_are_noticed(imported, parses, monkeypatch):
    assert imported.bring(structured=True, dry_run=True).updated == ["NOTE-1", "NOTE-2", "NOTE-3"]
    monkeypatch.setattr(cache, "installation", lambda: "another")
    imported.bring()
    assert len(parses) == 2


def test_a_conflict_is_reported_each_time(imported, parses):
    imported.edit(imported.path("NOTE-3"), "Three", "Trois")
    imported.edit("in/NOTE-3.md", "Three", "Drei")
    imported.edit("in/NOTE-2.md", "Two", "Zwei")
    assert imported.bring().updated == ["NOTE-2"]
    quick = imported.bring()
    assert len(parses) == 1
    assert "conflict" in {problem.code for problem in quick.problems}
    assert quick == in_full(imported)


def test_a_placeholder_can_give_the_second_import_work(box):
    box.write("in/NOTE-1.md", "# NOTE-1: One\n\nAs in [@doe2020].\n")
    box.write("in/NOTE-2.md", "# NOTE-2: Two\n\nAs in LIT-doe2020.\n")
    assert box.bring().placeholders == ["LIT-doe2020"]
    assert box.bring().updated == ["NOTE-1"]


def test_a_damaged_cache_costs_only_time(imported):
    before = imported.bring()
    imported.write("build/cache/imports.sqlite", b"damaged")
    assert imported.bring() == before
