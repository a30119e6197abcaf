def front(lines, body=""):
    return f"---\ntitle: T\n{lines}\n---\n{body}"


def test_look_alikes_are_neither_links_nor_placeholders(box):
    lines = "dataset: CIFAR-10\nsource: [LIT-1, ARXIV-1408.1164]\nextends: [ANTH-LIT-606]"
    body = "GPT-4, `NOTE-9`, NOTE-taking, [ANTH-LIT-6](https://example.org/LIT-6.md)"
    note = box.one(front(lines, body))
    assert box.outcome.placeholders == ["LIT-1"]
    assert (note.source, note.links, note.sections["Preamble"]) == (("LIT-1",), {}, body)
    assert note.extra == {"dataset": "CIFAR-10", "source": ["ARXIV-1408.1164"], "extends": ["ANTH-LIT-606"]}


def test_a_relative_link_shows_that_its_kind_exists(box):
    note = box.one(front("grounds: CASE-2", "[CASE-1](../cases.d/CASE-1.md)/[[CASE-3]], a CASE-4-like one"))
    assert box.outcome.placeholders == ["CASE-1", "CASE-2", "CASE-3", "CASE-4"]
    assert note.links == {"grounds": ("CASE-2",)}
    assert note.sections["Preamble"] == "CASE-1/ CASE-3, a CASE-4-like one"


def test_what_only_resembles_an_address_passes_lint(box):
    note = box.one("# T\n\nNOTE-2/C9, NOTE-taking-101, NOTE-3/4 and NOTE-2/NOTE-3")
    assert note.sections["Preamble"] == r"NOTE-2\/C9, NOTE\-taking-101, NOTE-3/4 and NOTE-2/NOTE-3"


def test_links_between_files_without_ids(box):
    box.write("in/a note.md", "See [this](sub/b.md#C1) and [that](../elsewhere.md).")
    box.write("in/sub/b.md", "## Claims\n| id | claim |\n|-|-|\n| C1 | x |")
    box.bring()
    assert box.get("NOTE-a-note").sections["Preamble"] == "See this (NOTE-b/C1) and [that](../elsewhere.md)."
    assert box.bring("in/a note.md").updated == []


def test_a_later_kind_gives_earlier_mentions_their_placeholders(box):
    box.one("# T\n\nSee CASE-7.")
    box.write("later/CASE-1.md", "# A case")
    assert box.bring("later").placeholders == ["CASE-7"]
    assert box.load().problems == []


def test_a_placeholder_gives_way_and_keeps_what_was_added(box):
    box.one(front("paper: LIT-1"))
    assert box.get("LIT-1").placeholder
    box.edit(box.path("LIT-1"), "\nplaceholder:", "\nvenue: Mine\nplaceholder:")
    box.write("in/LIT-1.md", front("published: 2016-05-31"))
    assert box.bring().created == ["LIT-1"]
    paper = box.get("LIT-1")
    assert (paper.placeholder, paper.title, paper.year, paper.venue) == (False, "T", "2016", "Mine")


def test_placeholders_for_former_ids_give_way_too(box):
    box.one(front("extends: [NOTE-tmpa, NOTE-tmpb, NOTE-2]"))
    box.write("in/NOTE-2.md", front("formerly: [NOTE-tmpa, NOTE-tmpb]"))
    box.bring()
    assert (list(box.load().by_id), box.load().problems) == (["NOTE-1", "NOTE-2"], [])


def test_a_stored_reverse_stays_only_until_its_forward_arrives(box):
    box.one(front("answered_by: [THEORY-1, THEORY-2]"), "QUESTION-1.md")
    assert box.get("QUESTION-1").links == {"answered_by": ("THEORY-1", "THEORY-2")}
    box.write("in/THEORY-1.md", front("answers: QUESTION-1"))
    box.bring("in/THEORY-1.md")
    assert box.get("QUESTION-1").links == {"answered_by": ("THEORY-2",)}
    box.write("in/THEORY-2.md", front("answers: QUESTION-1"))
    box.bring()
    before = box.snapshot()
    assert box.get("QUESTION-1").links == {}
    assert box.bring().updated == []
    assert box.snapshot() == before
