"""No arrangement of links, pipes and devices keeps kb from finishing."""

import os
from threading import Event

import pytest

from kb.store.watcher import changes


def tangle(folder):
    for name in "ab":
        (folder / name).mkdir(parents=True)
    links = {
        "a/b": "../b",
        "b/a": "../a",
        "a/up": "..",
        "project": "..",
        "all": "/",
        "self": "self",
        "to": "no",
    }
    for level in range(40):
        (folder / f"level{level}").mkdir()
        links |= {f"level{level}/{side}": f"../level{level + 1}" for side in "lr"}
    for name, target in links.items():
        (folder / name).symlink_to(target)
    os.mkfifo(folder / "pipe.py")
    (folder / "test_zero.py").symlink_to("/dev/zero")


def test_tangled_records_and_checks_load_run_and_are_watched(box):
    tangle(box.root / "records")
    tangle(box.root / "checks")
    box.write("checks/b/test_a.py", "def test_a(): assert 1")
    box.write(
        "elsewhere/NOTE-1.yaml", "title: t\nclaims:\n  C1: {text: t, checks: checks/b/test_a.py::test_a}"
    )
    (box.root / "records/linked").symlink_to("../elsewhere")
    assert box.load().problems == []
    assert box.json("verify")["outcomes"] == {"passed": 1}
    assert "1 passed" in box.run("pytest", "checks").stdout

    batches = changes(box.root, stop := Event())
    next(batches)
    box.write("elsewhere/NOTE-2.yaml", "title: t")
    assert "records/linked/NOTE-2.yaml" in next(batches)
    stop.set()


def test_what_is_no_ordinary_file_is_an_error(box):
    os.mkfifo(box.root / "records/NOTE-1.yaml")
    (box.root / "records/NOTE-2.yaml").symlink_to("/dev/zero")
    (box.root / "records/NOTE-3.yaml").symlink_to("nowhere")
    assert [problem.code for problem in box.load().errors] == ["unreadable"] * 3
    for name in ("1", "2", "3"):
        (box.root / f"records/NOTE-{name}.yaml").unlink()
    tangle(box.root / "notes")
    os.mkfifo(box.root / "notes/pipe.md")
    assert "not an ordinary file" in box.kb("import", "notes", status=None)
    os.mkfifo(box.root / "mkdocs.yml")
    assert "not an ordinary file" in box.kb("build", status=2)


@pytest.mark.parametrize(
    ("links", "words"),
    [
        ({"a/b": "../b", "b/a": "../a"}, "links lead round"),
        ({"a/zero.md": "/dev/zero"}, "site/a/zero.md: this is"),
    ],
)
def test_pages_without_end_are_refused(box, links, words):
    box.write("site/a/page.md", "# A")
    box.write("site/b/page.md", "# B")
    for name, target in links.items():
        (box.root / "site" / name).symlink_to(target)
    assert words in box.kb("build", status=2)


@pytest.mark.parametrize("path", [".kb.lock.tmp", "build/results.json", "build/.results.json.tmp"])
def test_kb_does_not_write_its_own_files_through_a_link(box, tmp_path, path):
    box.record("NOTE-1", "title: t\nclaims: {C1: {text: t, checks: {holds: 1 < 2}}}")
    (outside := tmp_path / "outside").write_text("mine")
    (box.root / "build").mkdir()
    (box.root / path).symlink_to(outside)
    assert box.verify()["NOTE-1/C1"].verification == "tested" and outside.read_text() == "mine"


def test_a_loop_where_kb_writes_is_named(box):
    box.record("NOTE-1", "title: t\nclaims: {C1: {text: t, checks: {holds: 1 < 2}}}")
    (box.root / "certificates").symlink_to("certificates")
    assert "certificates" in box.kb("verify", status=2)
    assert "certificates" in box.kb("export", "--format", "json", "-o", "certificates/x", status=2)
