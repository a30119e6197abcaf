"""Old versions of records that lie behind links and in submodules."""

import os
import shutil

import pytest

from kb.history import as_markdown, since
from kb.old_wordings import OldWordings
from kb.store.checkout import checkout

from sandbox import Sandbox

LEMMA = "title: L\nclaims: {lemma: {text: First., assumes: THEORY-1/small, support: [{by: proof}]}}\n"
THEORY = """
title: T
assumptions: {small: It is small.}
claims: {main: {text: Main., support: [{uses: NOTE-1/lemma}]}}
"""
OUTSIDE = "it links to a place outside the repository"


@pytest.fixture(autouse=True)
def repository(box):
    box.record("THEORY-1", THEORY)
    box.git("init")


def link(box, path, target):
    (box.root / path).unlink(missing_ok=True)
    (box.root / path).symlink_to(target)


def library(box, name="library"):
    other = Sandbox(box.root.parent / name)
    other.git("init")
    other.record("NOTE-1", LEMMA)
    other.commit()
    return other


def add_submodule(box, other, path):
    box.git("-c", "protocol.file.allow=always", "submodule", "add", str(other.root), path)
    box.git("-c", "protocol.file.allow=always", "submodule", "update", "--init", "--recursive")


def linked_folder(box):
    link(box, "records/linked", "../shelf [a]")
    return box.write("shelf [a]/deep/NOTE-1.yaml", LEMMA)


def linked_file(box):
    link(box, "records/NOTE-1.yaml", "../lemma.txt")
    return box.write("lemma.txt", LEMMA)


def chain_of_links(box):
    link(box, "records/linked", box.root / "latest/deep/..")
    link(box, "latest", "../project/shelf")
    return box.write("shelf/deep/NOTE-1.yaml", LEMMA)


def linked_records(box):
    (box.root / "records").rename(box.root / "shelf")
    link(box, "records", "shelf")
    return box.write("shelf/NOTE-1.yaml", LEMMA)


def submodule(box):
    add_submodule(box, library(box), "records/library")
    return box.root / "records/library/records/NOTE-1.yaml"


def link_into_a_nested_submodule(box):
    outer = Sandbox(box.root.parent / "outer")
    outer.git("init")
    add_submodule(outer, library(box), "inner")
    outer.commit()
    add_submodule(box, outer, "vendor")
    link(box, "records/NOTE-1.yaml", "../vendor/inner/records/NOTE-1.yaml")
    return box.root / "vendor/inner/records/NOTE-1.yaml"


LAYOUTS = [
    linked_folder,
    linked_file,
    chain_of_links,
    linked_records,
    submodule,
    link_into_a_nested_submodule,
]


def commit_with(box, file):
    """In each repository from the file's to the project's."""
    for folder in file.parents:
        if folder.is_relative_to(box.root) and (folder / ".git").exists():
            box.git("-C", str(folder), "add", "-A")
            box.git("-C", str(folder), "commit", "--allow-empty", "-m", "Work")


def reword(file, old, new):
    file.write_text(file.read_text().replace(old, new))


def compared(box, ref="HEAD"):
    found = since(box.load(), ref)
    return {each.address: each.changed for each in found.changes}, found.not_compared


def said(box):
    old = OldWordings(box.load(), [box.statement("THEORY-1/main")])
    return [then and then.text for then, _ in old.of("THEORY-1/main", "NOTE-1/lemma")]


@pytest.mark.parametrize("layout", LAYOUTS)
def test_only_real_changes_are_listed(box, layout):
    commit_with(box, file := layout(box))
    assert as_markdown(since(box.load(), "HEAD")) == "No statement has changed since HEAD.\n"
    reword(file, "First.", "Second.")
    reword(file, "claims: {", "claims: {new: New., ")
    expected = ({"NOTE-1/lemma": ["text"], "NOTE-1/new": ["added"]}, {})
    assert compared(box) == expected
    commit_with(box, file)
    assert (compared(box), compared(box, "HEAD~")) == (({}, {}), expected)


@pytest.mark.parametrize("layout", LAYOUTS)
def test_the_old_wording_is_found(box, layout):
    file = layout(box)
    box.verify()
    commit_with(box, file)
    for old, new in [("First.", "Second."), ("Second.", "Third.")]:
        reword(file, old, new)
        commit_with(box, file)
    assert said(box) == ["First."]
    box.edit("records/THEORY-1.yaml", "It is small.", "It is tiny.")
    box.commit()
    assert sorted(said(box)) == ["First.", "It is small."]


def test_a_link_is_read_as_it_pointed_then(box):
    linked_folder(box)
    box.write("second/deep/NOTE-1.yaml", LEMMA.replace("First.", "Second."))
    box.write("second/deep/NOTE-2.yaml", "title: N\nclaims: {new: New.}")
    box.verify()
    box.commit()
    link(box, "records/linked", "../second")
    box.commit()
    assert compared(box, "HEAD~") == ({"NOTE-1/lemma": ["text"], "NOTE-2/new": ["added"]}, {})
    assert said(box) == ["First."]


def test_a_tangle_is_read_as_it_is_from_the_disk(box):
    linked_folder(box)
    box.write("records/z/NOTE-2.yaml", "title: t")
    box.write("records/.hidden/NOTE-3.yaml", "title: t")
    box.write(os.fsdecode(b"records/caf\xe9\n/NOTE-4.yml"), "title: t")
    links = {"a": "z", "z/up": "..", "top": "..", "all": "/", "self": "self", "to": "no", "again": "linked"}
    for name, target in (links | {"paper.pdf": box.write("../paper.pdf", "")}).items():
        link(box, f"records/{name}", target)
    box.git("add", "-A")
    box.git("commit", "-qm", "Work")
    files = box.load().files
    assert checkout(box.root, "HEAD", files) == ({path: file.content for path, file in files.items()}, {})
    assert len(files) == 4


@pytest.mark.parametrize(("path", "target"), [("records/out", "."), ("records/NOTE-1.yaml", "NOTE-1.yaml")])
def test_a_link_out_of_the_repository_is_named(box, path, target):
    file = box.write("../outside/NOTE-1.yaml", LEMMA)
    box.commit()
    link(box, path, file.parent / target)
    assert compared(box)[0]["NOTE-1/lemma"] == ["added"]
    box.verify()
    box.commit()
    assert box.kb("status", "--since", "HEAD") == (
        "No statement that could be compared has changed since HEAD.\n\n"
        f"### Not compared (1)\n\n- **{path}**: {OUTSIDE}\n"
    )
    box.edit("records/THEORY-1.yaml", "Main.", "Chief.")
    assert compared(box) == ({"THEORY-1/main": ["text"]}, {path: OUTSIDE})
    assert box.json("status", "--since", "HEAD")["not_compared"] == {path: OUTSIDE}
    box.edit("records/THEORY-1.yaml", "It is small.", "It is tiny.")
    assert said(box) == ["It is small."]


def test_another_repository_gives_the_old_wording(box):
    other = library(box)
    link(box, "records/library", other.root / "records")
    box.verify()
    other.edit("records/NOTE-1.yaml", "First.", "Second.")
    box.commit()
    assert said(box) == ["First."]


def test_a_linked_lock(box):
    box.record("NOTE-1", LEMMA)
    box.verify()
    box.edit("records/NOTE-1.yaml", "First.", "Second.")
    for target, unknown in [(box.root / "kept.lock", {}), (box.root.parent / "lock", {"kb.lock": OUTSIDE})]:
        shutil.copy(box.root / "kb.lock", target)
        link(box, "kb.lock", target)
        box.commit()
        found = since(box.load(), "HEAD")
        assert (found.suspect, found.not_compared) == ({}, unknown)


@pytest.mark.parametrize("ignored", ["/records/linked", "/shelf*", "deep/"])
def test_what_git_ignores_is_named(box, ignored):
    linked_folder(box)
    box.write(".gitignore", ignored)
    box.commit()
    box.record("NOTE-2", "title: N\nclaims: {new: New.}")
    changes, unknown = compared(box)
    assert changes == {"NOTE-2/new": ["added"]} and list(unknown.values()) == ["git ignores it"]


def test_a_submodule_that_is_moved_emptied_or_removed(box):
    submodule(box)
    box.commit()
    box.git("mv", "records/library", "records/moved")
    assert compared(box) == ({}, {})
    box.commit()
    box.git("submodule", "deinit", "records/moved")
    changes, unknown = compared(box)
    assert not changes and "is not checked out" in unknown["records/moved"]
    box.git("rm", "records/moved")
    changes, unknown = compared(box)
    assert changes["NOTE-1/lemma"] == ["removed"] and not unknown


def test_a_submodule_whose_commit_is_absent_is_named(box):
    submodule(box)
    box.commit()
    box.git("update-index", "--cacheinfo", f"160000,{'1' * 40},records/library")
    box.git("commit", "-m", "Pinned")
    reason = "its submodule was at commit 111111111111, which is not here; fetch it"
    assert compared(box) == ({}, {"records/library": reason})


def test_a_submodule_is_sought_only_where_git_keeps_them(box):
    submodule(box)
    box.edit(".gitmodules", '"records/library"', '"../../../library/.git"')
    box.commit()
    shutil.rmtree(box.root / "records/library")
    assert list(compared(box)[1]) == ["records/library"]
