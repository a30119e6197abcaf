import pytest

from kb.site.content import Content

from sandbox import Sandbox

RECORD = """
title: t
claims:
  bad: {text: Bad., support: {by: proof}, checks: {holds: 1 == 2}}
  sound: {text: Sound., support: {by: proof}}
  wrong: {text: Wrong., checks: {holds: 1 == 3, refutes: true}}
  above: {text: Above., support: {uses: [bad, sound]}, checks: {holds: 1 == 1}}
  far: {text: Far., support: [{uses: above}, {uses: bad}, {uses: wrong}]}
  either: {text: Either., support: [{uses: bad}, {uses: sound}]}
  proved: {text: Proved., support: {uses: bad}, checks: {holds: 2 == 2, complete: true}}
  unsupported: {text: Open., support: {uses: [bad, wrong]}}
  whole: {text: Whole., parts: [half, sound], support: {by: proof}, checks: {holds: 3 == 3}}
  half: {text: Half., parts: [bad, wrong]}
"""


@pytest.fixture(scope="module")
def box(tmp_path_factory):
    box = Sandbox(tmp_path_factory.mktemp("risk"))
    box.record("NOTE-1", RECORD)
    box.verify()
    return box


def test_only_what_has_no_other_derivation_is_at_risk(box):
    statements = box.json("status")["statements"]
    at_risk = {address[7:]: s["standing"] for address, s in statements.items() if s["at_risk"]}
    assert at_risk == dict.fromkeys(["bad", "above", "far"], "supported")


def test_the_terminal_shows_it(box):
    (row,) = [line for line in box.kb("status").split("\n") if line.startswith("  above")]
    assert row.endswith("! at risk")
    why = box.kb("why", "NOTE-1/far")
    assert "it is at risk" in why and "NOTE-1/above  ✓ supported ✓ tested  ! at risk" in why
    assert box.json("why", "NOTE-1/far")["at_risk"]


def test_a_whole_names_its_faulty_parts_and_is_not_green(box):
    report = box.load().report
    assert "its part NOTE-1/bad is failing; its part NOTE-1/wrong is refuted" in report.trust("NOTE-1/whole")
    assert (report.marks("NOTE-1/whole"), report.tone("NOTE-1/whole")) == (
        ["part failing", "part refuted"],
        "warn",
    )


def test_the_site_shows_it_with_the_badges(box):
    content = Content(box.load())
    for url in ("NOTE-1/", "NOTE-1/above/", "NOTE-1/bad/", "claims/"):
        assert "kb-is-at-risk" in content.page(url).body
    assert "tested, at risk" in content.page("NOTE-1/far/").body
    assert "kb-is-part-failing" in content.page("NOTE-1/whole/").body
    assert (
        "kb-is-at-risk" not in content.page("NOTE-1/either/").body.partition("</h1>")[2].partition("<h2")[0]
    )
