"""Tells when a project's files change.

Only a comparison of the files' stamps says what changed. A notice from the system brings the next comparison
forward, and no more: none comes for a link's target, from some mounts, or past the limit on watches.
"""

import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from threading import Event
from time import monotonic, thread_time, time_ns

import watchfiles

from kb.store.folders import read_file, walk
from kb.store.inputs import SETTLED, files_used, is_litter
from kb.store.lean import build_inputs, source_folders
from kb.store.records import MAX_BYTES
from kb.store.results import read_results

_FOLDERS = ("records", "checks", "site", "docs")
_RESULTS = "build/results.json"
_FILES = ("mkdocs.yml", "pyproject.toml", "conftest.py", "kb.lock", _RESULTS, "build/mutations.json")
_FOREIGN = frozenset(watchfiles.DefaultFilter.ignore_dirs)
_REST = 50
"""With no notice, the time between two looks is this many times the CPU time of one."""
_LEAST_REST = 0.25

_Stamp = tuple[int, ...]


def changes(root: Path, stop: Event) -> Iterator[set[str]]:
    """The paths that changed, from the root, a batch at a time.

    The first batch is empty. It comes as soon as watching has begun, so that the caller can catch up on what
    happened before.
    """
    files = _Files(root)
    files.look()
    yield set()
    while not stop.is_set():
        for _ in _times_to_look(files, stop):
            if paths := files.look():
                yield paths


class _Files:
    """The files as they were at the last look."""

    def __init__(self, root: Path) -> None:
        self.root = root
        self.rest = _LEAST_REST
        self.folders: dict[str, _Stamp] = {}
        self.stamps: dict[str, _Stamp] = {}
        self._recent: dict[str, int | None] = {}
        """The hash of each file so new that another save might leave its stamp as it is."""
        self._results: _Stamp = ()
        self._used: set[str] = set()

    def look(self) -> set[str]:
        """What has changed since the last look."""
        began, settled = thread_time(), time_ns() - SETTLED
        try:
            folders, files = self._listed()
        except OSError:  # A link went while it was being followed.
            return set()
        # A folder counts as changed only when it is made, removed or replaced.
        self.folders = {name: self._stamp(name)[:2] for name in folders}
        stamps = {name: self._stamp(name) for name in files}
        recent = {name for name, stamp in stamps.items() if stamp and max(stamp[-2:]) > settled}
        hashes = {name: self._hash(name) for name in recent.union(self._recent)}
        stamps |= self.folders
        changed = {name for name, stamp in stamps.items() if self.stamps.get(name) != stamp}
        changed |= self.stamps.keys() - stamps.keys()
        changed |= {name for name, before in self._recent.items() if hashes[name] != before}
        self.stamps, self._recent = stamps, {name: hashes[name] for name in recent}
        self.rest = max(_LEAST_REST, _REST * (thread_time() - began))
        return changed

    def concern(self, path: str) -> bool:
        name = os.path.relpath(path, self.root).replace(os.sep, "/")
        folder, _, last = name.rpartition("/")
        return name in self.stamps or (folder in self.folders and _matters(last))

    def _listed(self) -> tuple[list[str], list[str]]:
        if (results := self._stamp(_RESULTS)) != self._results:
            self._results, self._used = results, files_used(read_results(self.root)["checks"].values())
        files = [*_FILES, *(use.partition(" ")[2] for use in self._used)]
        for top in (self.root / use.removeprefix("lean ") for use in self._used if use.startswith("lean ")):
            paths = [*build_inputs(top), *(folder for folder, _ in source_folders(top))]
            files += [os.path.relpath(path, self.root) for path in paths]
        folders = [self.root / name for name in _FOLDERS]
        for name in _FOLDERS:
            for folder, names in walk(self.root / name, _matters, on_loop=folders.append):
                folders.append(folder)
                prefix = folder.relative_to(self.root).as_posix()
                files += [f"{prefix}/{name}" for name in names]
        return [folder.relative_to(self.root).as_posix() for folder in folders], files

    def _stamp(self, name: str) -> _Stamp:
        try:
            found = os.stat(os.path.join(self.root, name))  # noqa: PTH116, PTH118 - pathlib doubles the time
        except OSError:
            return ()
        return found.st_dev, found.st_ino, found.st_size, found.st_mtime_ns, found.st_ctime_ns

    def _hash(self, name: str) -> int | None:
        with suppress(OSError):
            return hash(read_file(self.root / name, MAX_BYTES))
        return None


def _times_to_look(files: _Files, stop: Event) -> Iterator[None]:
    """At each notice, and after each rest. It ends when other folders need watching, or at an error."""
    watched, due = files.folders, 0.0
    folders = [files.root / name for name in (".", "build", *watched)]
    try:
        # watchfiles takes only UTF-8 names. Left to itself it would follow every link, and its own polling
        # reads times in whole seconds.
        for batch in watchfiles.watch(
            *(folder for folder in folders if str(folder).isprintable() and folder.is_dir()),
            watch_filter=None, debounce=400, rust_timeout=150, yield_on_timeout=True, stop_event=stop,
            ignore_permission_denied=True, recursive=False, force_polling=False,
        ):  # fmt: skip
            if monotonic() >= due or any(files.concern(path) for _, path in batch):
                yield
                due = monotonic() + files.rest
                # A folder that is made again may get its old stamp, but not its old watch.
                gone = {Path(path) for change, path in batch if change == change.deleted}
                if files.folders != watched or not gone.isdisjoint(folders):
                    return
    except (OSError, RuntimeError):
        if not stop.wait(files.rest):
            yield


def _matters(name: str) -> bool:
    return not (is_litter(name) or name in _FOREIGN or name.endswith(".tmp"))
