"""Every edit is told, whether or not the system gives notice of it."""

import os
import shutil
from threading import Event, Timer
from types import SimpleNamespace

import pytest
import watchfiles
from watchfiles._rust_notify import WatchfilesRustInternalError

from kb.store import watcher

NOT_UTF8 = os.fsdecode(b"caf\xe9")


@pytest.fixture
def told(box):
    """Starts watching, and gives a function that waits until a path is told and returns its batch."""
    deadline = Timer(60, (stop := Event()).set)
    deadline.start()

    def start():
        batches = watcher.changes(box.root, stop)
        next(batches)
        return lambda path: next(batch for batch in batches if path in batch)

    yield start
    deadline.cancel()


@pytest.fixture(params=["false", "true"], ids=["notified", "polling"])
def either_way(request, monkeypatch):
    monkeypatch.setenv("WATCHFILES_FORCE_POLLING", request.param)


def point(link, target):
    link.parent.mkdir(exist_ok=True)
    link.unlink(missing_ok=True)
    link.symlink_to(target)


def test_names_that_are_not_utf8(box, told, either_way):
    until = told()
    for path in (f"records/{NOT_UTF8}.txt", f"records/{NOT_UTF8}/NOTE-1.yaml", "records/NOTE-2.yaml"):
        for text in ("One.", "Two."):
            box.write(path, text)
            until(path)


def test_saves_within_one_second_and_an_older_file_put_back(box, told, either_way):
    file = box.record("NOTE-1", "0")
    until = told()
    for number, milliseconds in enumerate((5100, 5200, 5200, 1000), 1):
        file.write_text(str(number))
        os.utime(file, ns=(0, milliseconds * 10**6))
        until("records/NOTE-1.yaml")


def test_saves_that_a_coarse_clock_cannot_tell_apart(box, told, monkeypatch):
    file = box.record("NOTE-1", "0")
    stat, first = os.stat, file.stat()
    monkeypatch.setattr(
        os, "stat", lambda path, **how: first if str(path) == str(file) else stat(path, **how)
    )
    monkeypatch.setattr(watcher, "time_ns", lambda: first.st_ctime_ns + 10**9)
    until = told()
    file.write_text("1")
    until("records/NOTE-1.yaml")
    file.write_text("2")
    monkeypatch.setattr(watcher, "time_ns", lambda: first.st_ctime_ns + 10**10)
    until("records/NOTE-1.yaml")


@pytest.mark.parametrize("top", ["records", "checks", "site"])
def test_a_linked_file(box, told, either_way, top):
    link, path = box.root / top / "a", f"{top}/a"
    one, two = box.write("../one/a", "1"), box.write("../two/a", "1")
    point(middle := box.root / "../middle", "one")
    until = told()
    for step in (
        lambda: point(link, middle / "a"),
        lambda: one.write_text("2"),
        lambda: box.write("../one/draft", "3").replace(one),
        lambda: point(middle, "two"),
        lambda: two.write_text("4"),
        two.unlink,
        lambda: two.write_text("5"),
        lambda: point(link, one),
        link.unlink,
    ):
        step()
        until(path)


@pytest.mark.parametrize("place", ["records/linked", "checks/linked", "site"])
def test_a_linked_folder(box, told, either_way, place):
    link, one, two = box.root / place, box.write("../one/a", "1"), box.write("../two/a", "1")
    until = told()
    for step in (
        lambda: point(link, one.parent),
        lambda: one.write_text("2"),
        lambda: point(link, two.parent),
        lambda: two.write_text("3"),
        lambda: shutil.rmtree(two.parent),
        lambda: box.write("../two/a", "4"),
    ):
        step()
        until(f"{place}/a")


def test_a_second_way_to_a_folder(box, told):
    box.write("site/a/page.md", "# A")
    until = told()
    point(box.root / "site/b", "a")
    until("site/b")


def test_what_has_not_changed_is_not_told(box, told, either_way):
    point(box.root / "records/dangling", "nowhere")
    point(box.root / "records/loop", "loop")
    until = told()
    for path in ("records/.a.yaml.swp", "records/.a.yaml.tmp", "records/.git/index", "log", "records/a"):
        box.write(path, "1")
    assert until("records/a") == {"records/a"}


def test_a_notice_does_not_wait_for_the_next_look(box, told, monkeypatch):
    monkeypatch.setattr(watcher, "_REST", 10**9)
    until = told()
    for path in ("records/new/a", "records/new/a", "records/new/b", "kb.lock", "kb.lock"):
        box.write(path, os.urandom(8))
        until(path)


@pytest.mark.parametrize("error", [WatchfilesRustInternalError("No."), OSError("Too many open files")])
def test_a_lasting_error_neither_ends_the_watch_nor_spins(box, monkeypatch, error):
    steps = []

    def refuse(*folders, **options):
        steps.append("try")
        raise error

    monkeypatch.setattr(watchfiles, "watch", refuse)
    stop = SimpleNamespace(is_set=lambda: len(steps) > 100, wait=lambda time: steps.append(time >= 0.1))
    batches = watcher.changes(box.root, stop)
    next(batches)
    for text in "123":
        box.record("NOTE-1", text)
        assert next(batches) == {"records/NOTE-1.yaml"}
    assert steps == ["try", True] * 3
