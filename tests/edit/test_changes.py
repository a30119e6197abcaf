import errno
import itertools
import os
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

import kb.project
from kb.edit.changes import commit, preview
from kb.edit.operations import set_value
from kb.edit.rename import rename
from kb.model.problems import KbError
from kb.store.atomic import writing

from sandbox import Sandbox

KILLED_RENAME = """
import os, sys
from pathlib import Path
from kb.edit.changes import commit
from kb.edit.rename import rename

steps = int(sys.argv[1])

def die(event, arguments):
    global steps
    if event in ("os.rename", "os.remove", "os.rmdir") and "records" in str(arguments[0]):
        if ".tmp" not in str(arguments[0]) or event == "os.rename":
            steps -= 1
    if steps < 0:
        os._exit(9)

sys.addaudithook(die)
commit(Path.cwd(), lambda project: rename(project, "NOTE-1", "NOTE-9"))
"""


def fill(box):
    box.record("NOTE-1", "title: One\nclaims:\n  C1: True.\n")
    box.record("NOTE-2", "title: Two\nsource: NOTE-1\n")
    box.write("kb.lock", "NOTE-1/C1 v1 text=00\n")
    return box


def seen(project):
    return {path: file.content for path, file in project.files.items()}, project.lock.lines


def on_disk(box):
    files = (file for file in box.root.rglob("*") if file.is_file())
    return {
        str(f.relative_to(box.root)): f.read_bytes()
        for f in files
        if f.relative_to(box.root).parts[0] != "build"
    }


def renaming(project):
    return rename(project, "NOTE-1", "NOTE-9")


def test_a_kill_at_any_step_leaves_the_old_state_or_the_new(tmp_path):
    model = fill(Sandbox(tmp_path / "model"))
    old, old_files = seen(model.load()), on_disk(model)
    new, new_files = seen(commit(model.root, renaming).after), on_disk(model)
    states = []
    for step in itertools.count():
        box = fill(Sandbox(tmp_path / str(step)))
        status = subprocess.run([sys.executable, "-c", KILLED_RENAME, str(step)], cwd=box.root).returncode
        assert status in (0, 9)
        shutil.rmtree(box.root / "build")
        left = on_disk(box)
        states.append(seen(box.load()))
        assert on_disk(box) == left, "reading must not write"
        with writing(box.root):
            assert (states[-1], on_disk(box)) in [(old, old_files), (new, new_files)]
        if status == 0:
            break
    assert states[0] == old and states[-4:] == [new] * 4


def test_recovery_keeps_what_was_typed_after_the_kill(box):
    subprocess.run([sys.executable, "-c", KILLED_RENAME, "4"], cwd=fill(box).root)
    assert "NOTE-9" in box.load().by_id and "NOTE-1" in box.read("records/NOTE-2.yaml")
    box.edit("records/NOTE-2.yaml", "Two", "Typed")
    with writing(box.root):
        assert box.load().report.records["NOTE-2"].record.title == "Typed"
    assert not box.load().errors


@pytest.mark.parametrize("step", range(4))
def test_a_full_disk_changes_nothing(box, monkeypatch, step):
    before, calls = on_disk(fill(box)), itertools.count()

    def fsync(descriptor):
        if next(calls) >= step:
            raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", fsync)
    with pytest.raises(KbError, match="No space left"):
        commit(box.root, renaming)
    assert on_disk(box) == before


def test_a_reader_overtaken_by_an_edit_reads_again(box, monkeypatch):
    fill(box)
    read_lock = kb.project.read_lock

    def overtaken(root):
        monkeypatch.undo()
        commit(root, renaming)
        return read_lock(root)

    monkeypatch.setattr(kb.project, "read_lock", overtaken)
    project = box.load()
    assert list(project.by_id) == ["NOTE-2", "NOTE-9"] and list(project.lock.lines) == ["NOTE-9/C1"]


def test_processes_and_threads_at_once_lose_no_edit(box):
    fill(box)

    def add_tag(tag):
        commit(box.root, lambda project: set_value(project, "NOTE-1", "tags.+", tag))

    with ThreadPoolExecutor(12) as pool:
        ids = [pool.submit(box.run, "kb", "new", "note", "Title") for _ in range(3)]
        jobs = [pool.submit(box.kb, "set", "NOTE-1", "tags.+", tag) for tag in "abcd"]
        jobs += [pool.submit(add_tag, tag) for tag in "efghi"]
    for job in jobs:
        job.result()
    assert sorted(job.result().stdout for job in ids) == ["NOTE-3\n", "NOTE-4\n", "NOTE-5\n"]
    assert sorted(box.load().report.records["NOTE-1"].record.tags) == list("abcdefghi")


@pytest.mark.parametrize("path", ["records/NOTE-2.yaml", "records/NOTE-9.yaml", "kb.lock"])
def test_a_save_from_a_text_editor_is_never_overwritten(box, path):
    def plan(project):
        changes = renaming(project)
        box.write(path, "\n")
        return changes

    before = on_disk(fill(box))
    with pytest.raises(KbError, match="changed on disk"):
        commit(box.root, plan)
    assert on_disk(box) == before | {path: b""}


def test_only_added_errors_refuse_an_edit(box):
    fill(box).record("NOTE-3", "title: Three\nsource: NOTE-77\n")
    commit(box.root, lambda project: set_value(project, "NOTE-3", "status", "read"))
    commit(box.root, lambda project: rename(project, "NOTE-3", "NOTE-4"))
    before = on_disk(box)
    with pytest.raises(KbError) as refusal:
        commit(box.root, lambda project: set_value(project, "NOTE-4", "source.+", "NOTE-88"))
    assert refusal.value.status == 1
    assert ["NOTE-88" in problem.message for problem in refusal.value.problems] == [True]
    assert on_disk(box) == before


@pytest.mark.parametrize(
    "path", ["checks/x.py", "records/../X-1.yaml", "records/x.py", "records/out/X-1.yaml"]
)
def test_only_records_and_the_lock_are_written(box, tmp_path, path):
    (tmp_path / "outside").mkdir()
    (box.root / "records" / "out").symlink_to(tmp_path / "outside")
    with pytest.raises(KbError, match="cannot write"):
        commit(box.root, lambda project: {path: b"title: x\n"})


def test_a_file_keeps_its_mode(box):
    file = box.record("NOTE-1", "title: One\n")
    file.chmod(0o640)
    commit(box.root, lambda project: set_value(project, "NOTE-1", "title", "Two"))
    assert (file.read_text(), file.stat().st_mode & 0o777) == ("title: Two\n", 0o640)


def test_a_preview_names_what_would_fall(box):
    box.record(
        "NOTE-1", "title: T\nclaims:\n  A: {text: a, support: why}\n  B: {text: b, support: {uses: A}}\n"
    )
    project = box.load()
    planned = preview(project, set_value(project, "NOTE-1/A", "withdrawn", "Wrong."))
    assert planned.statuses == [
        ("NOTE-1/A", "standing", "supported", "out"),
        ("NOTE-1/B", "standing", "supported", "undermined"),
    ]
    assert "+  A: {text: a, support: why, withdrawn: Wrong.}\n" in planned.diff
