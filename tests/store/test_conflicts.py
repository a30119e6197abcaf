import pytest

from kb.model.problems import KbError
from kb.store.conflicts import ADVICE

TWO_RECORDS = "# mine\n<<<<<<< HEAD\ntitle: A\n=======\ntitle: B\nsummary: b\n>>>>>>> other\n"


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("text", "line"),
    [
        ("title: A\n<<<<<<< HEAD\nsummary: a\n=======\nsummary: b\n>>>>>>> other\n", 2),
        ("<<<<<<< HEAD\ntitle: A\n||||||| base\ntitle: B\n=======\n>>>>>>> other\n", 1),
        ("title: 'A\n<<<<<<< HEAD\n  a\n=======\n  b\n>>>>>>> other\n  '\n", 2),
        ("title: A\nsummary: a\n>>>>>>> other\n", 3),
        ("title: A\n=======\nsummary: a\n", 2),
    ],
)
def test_a_conflict_is_one_error_at_its_first_marker(box, text, line, newline):
    box.record("NOTE-1", text.replace("\n", newline).encode())
    assert [(p.line, p.code, p.message) for p in box.load().errors] == [(line, "merge", ADVICE)]


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_two_records_with_one_id_are_told_to_rename(box, newline):
    box.record("NOTE-7", TWO_RECORDS.replace("\n", newline).encode())
    assert (
        f"records/NOTE-7.yaml:2:1: error: {ADVICE}. If each branch filed a different record as NOTE-7: "
        "`git merge --abort`, `kb rename NOTE-7 NEW-ID`, commit, and merge again [merge]"
    ) in box.kb("lint", status=1)


def test_markers_inside_a_text_block_are_text(box):
    box.record("NOTE-1", "title: A\nsummary: |\n  Head\n  =======\n  <<<<<<< HEAD\n  >>>>>>> other\n")
    assert not box.load().errors


def test_a_conflict_in_the_settings(box):
    box.write("pyproject.toml", "[tool.kb]\n<<<<<<< HEAD\ntimeout = 1\n=======\ntimeout = 2\n>>>>>>> other\n")
    with pytest.raises(KbError, match=f"pyproject.toml:2: {ADVICE}"):
        box.load()


def test_an_import_refuses_a_conflict_and_takes_an_underline(box):
    box.write("in/NOTE-1.md", "One\n=======\n\n|||||||\n")
    box.write("in/NOTE-2.md", "# Two\n\n<<<<<<< HEAD\na\n=======\nb\n>>>>>>> other\n")
    box.write("in/refs.bib", "<<<<<<< HEAD\n@misc{a, title={A}}\n=======\n>>>>>>> other\n")
    done = box.json("import", "in", status=1)
    assert done["created"] == ["NOTE-1"]
    assert [(p["line"], p["code"]) for p in done["problems"]] == [(3, "merge"), (1, "merge")]
