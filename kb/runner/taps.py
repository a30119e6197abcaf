"""Tells the `Tracker` of each import, and of each file that Python opens, lists, looks for or writes."""

import builtins
import functools
import importlib
import importlib.util
import os
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import Any
from urllib.parse import parse_qs, unquote, urlsplit

import pytest

from kb.runner.tracker import Tracker

__tracebackhide__ = True

_CHANGES = {
    "os.mkdir": [(0, 2)], "os.remove": [(0, 1)], "os.rmdir": [(0, 1)], "shutil.rmtree": [(0, 1)],
    "os.rename": [(0, 2), (1, 3)], "os.link": [(1, 3)], "os.symlink": [(1, 2)],
}  # fmt: skip
"""Where each event has the paths that it changes, and their `dir_fd`s."""
_SPAWNS = ("subprocess.Popen", "os.system", "os.posix_spawn")
_EVENTS = {
    "open",
    "exec",
    "os.listdir",
    "os.scandir",
    "sqlite3.connect",
    "ctypes.dlopen",
    *_CHANGES,
    *_SPAWNS,
}
# An audit hook cannot be removed, so it looks here for someone to tell.
_trackers: list[Tracker] = []
_telling = threading.local()


def tap(tracker: Tracker, patch: pytest.MonkeyPatch) -> None:
    """Until the patch is undone. Python has no audit event for a `stat`, or for importing what is loaded."""
    _add_hook()
    patch.setitem(globals(), "_trackers", [tracker])
    patch.setattr(builtins, "__import__", _importing(builtins.__import__))
    patch.setattr(importlib, "import_module", _importing_by_name(importlib.import_module))
    for name in ("stat", "lstat", "access"):
        original = getattr(os, name)
        patch.setattr(os, name, tapped := _looking(original))
        for able in (
            os.supports_fd,
            os.supports_dir_fd,
            os.supports_follow_symlinks,
            os.supports_effective_ids,
        ):
            able.update([tapped] if original in able else [])


def _tell(what: Callable[..., Any], *details: Any) -> Any:
    """The tracker's own reading goes untold. Bad arguments are left for the real call to refuse."""
    if not _trackers or getattr(_telling, "now", False):
        return None
    _telling.now = True
    try:
        with suppress(OSError, ValueError, TypeError, ImportError):
            return what(_trackers[0], *details)
    finally:
        _telling.now = False


@functools.cache
def _add_hook() -> None:
    def hook(event: str, args: tuple[Any, ...]) -> None:
        if event in _EVENTS and _tell(_heard, sys._getframe().f_back, event, args):
            # Python then compiles the source.
            raise OSError("cached bytecode can miss an edit")

    sys.addaudithook(hook)


def _heard(tracker: Tracker, frame: Any, event: str, args: tuple[Any, ...]) -> bool:
    """Returns whether Python is about to load the cached bytecode of one of the project's modules."""
    importing = frame is not None and frame.f_code.co_filename.startswith("<frozen importlib")
    if event == "exec":
        tracker.executed(frame, args[0])
    elif event in _SPAWNS:
        tracker.spawning()
    elif event == "open" and importing:
        if (file := os.fsdecode(args[0])).endswith(".pyc"):
            return bool(tracker.places.source(importlib.util.source_from_cache(file)))
        if not args[2] & (os.O_WRONLY | os.O_RDWR):
            tracker.touched(frame, "read", file)
    elif event == "open":
        file, _, flags = args
        anew = flags & (os.O_WRONLY | os.O_TRUNC | os.O_EXCL)
        tracker.touched(frame, "write" if anew else "update" if flags & os.O_RDWR else "read", file)
    elif event in ("os.listdir", "os.scandir") and not importing:
        tracker.touched(frame, "list", args[0] or ".")
    elif event == "ctypes.dlopen" and os.sep in os.fsdecode(args[0]):
        tracker.touched(frame, "read", args[0])
    elif event == "sqlite3.connect" and (file := os.fsdecode(args[0])) not in ("", ":memory:"):
        mode = None
        if file.startswith("file:"):
            file, mode = unquote(urlsplit(file).path), parse_qs(urlsplit(file).query).get("mode")
        tracker.touched(frame, "read" if mode == ["ro"] else "update", file)
    for path, folder in _CHANGES.get(event, ()):
        # `makedirs` tries to make a folder that is there.
        if args[folder] in (None, -1) and not (event == "os.mkdir" and os.path.lexists(args[path])):
            tracker.touched(frame, "write", args[path])
    return False


def _looking(original: Callable[..., Any]) -> Callable[..., Any]:
    @functools.wraps(original)
    def tapped(path: Any, *args: Any, **options: Any) -> Any:
        if options.get("dir_fd") is None:
            _tell(Tracker.touched, sys._getframe().f_back, "stat", path)
        return original(path, *args, **options)

    tapped.__module__ = "os"  # Where pickle must find it.
    return tapped


def _importing(original: Callable[..., Any]) -> Callable[..., Any]:
    told: set[tuple[object, ...]] = set()

    def tapped(name: str, globals: Any = None, locals: Any = None, fromlist: Any = (), level: int = 0) -> Any:
        try:
            return original(name, globals, locals, fromlist, level)
        finally:
            # sympy imports inside its functions, very often.
            if (
                key := (globals.get("__file__") if globals else None, name, level, *(fromlist or ()))
            ) not in told:
                relative = "." * level + name, globals and globals.get("__package__")
                if _tell(_imported, sys._getframe().f_back, *relative, fromlist or ()) and key[0]:
                    told.add(key)

    return tapped


def _importing_by_name(original: Callable[..., Any]) -> Callable[..., Any]:
    @functools.wraps(original)
    def tapped(name: str, package: str | None = None) -> Any:
        try:
            return original(name, package)
        finally:
            _tell(_imported, sys._getframe().f_back, str(name), package, ())

    return tapped


def _imported(tracker: Tracker, frame: Any, name: str, package: str | None, parts: Any) -> bool:
    return frame is not None and tracker.imported(frame, importlib.util.resolve_name(name, package), parts)
