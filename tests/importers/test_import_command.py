import pytest


@pytest.mark.parametrize(
    ("content", "line", "cause"),
    [
        (b"---\ntitle: T\nsummary: a: b\n---\n", 3, "unquoted ': '"),
        (b"---\ntitle: T\ntitle: U\n---\n", 3, "duplicate key"),
        (b"\n---\ntitle: T\n", 2, "no closing"),
        (b"---\n- a\n---\n", 2, "'key: value'"),
        (b"# T\n\ncaf\xe9\n", 3, "UTF-8"),
        ("# T".encode("utf-16-le"), 1, "UTF-8"),
        (b" \n", 1, "empty"),
        (b"x" * 1_000_001, 1, "1 MB"),
        (b"# T\n\n$\\formula{gone}$", 1, "unknown formula 'gone'"),
        (b"---\nid: NOTE-1\n---\n", 1, "also given by"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_is_reported_and_the_rest_go_in(box, content, line, cause):
    box.write("in/NOTE-1.md", "---\ntitle: Good\nextends: NOTE-2\n---\n")
    box.write("in/NOTE-2.md", content)
    outcome = box.bring()
    (problem,) = outcome.problems
    assert (problem.file, problem.line, problem.severity) == (str(box.root / "in/NOTE-2.md"), line, "error")
    assert cause in problem.message
    assert (outcome.created, outcome.placeholders, box.load().problems) == (["NOTE-1"], ["NOTE-2"], [])


def test_the_command(box):
    box.sample("NOTE-009.txt")
    box.write("in/README.md", "# About")
    box.write("in/NOTE-2.md", "---\n")
    dry = box.json("import", "in", "--dry-run", status=1)
    assert (dry["created"], dry["placeholders"], box.snapshot()) == (["NOTE-009"], ["LIT-044"], {})
    said = box.kb("import", "in", status=1)
    assert "in/NOTE-2.md:1:1: error: the front matter" in said
    assert "1 created, 0 updated, 0 unchanged, 1 placeholder; 1 error, 1 warning" in said
    assert "1 unchanged" in box.kb("import", "in/NOTE-009.txt")
    assert "no file or folder" in box.kb("import", "nowhere", status=2)


def test_a_record_with_errors_is_not_merged_into(box):
    box.one("# T")
    box.edit(box.path("NOTE-1"), "title:", "titel:")
    before = box.snapshot()
    assert "has errors" in box.bring().problems[0].message
    assert box.snapshot() == before
