"""Tells when a project's files change."""

import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from threading import Event

import watchfiles

from kb.store.folders import walk
from kb.store.inputs import files_used, is_litter
from kb.store.lean import build_inputs, source_folders
from kb.store.results import read_results

_FOLDERS = ("records", "checks", "site", "docs")
_RESULTS = "build/results.json"
_FILES = ("mkdocs.yml", "pyproject.toml", "conftest.py", "kb.lock", _RESULTS, "build/mutations.json")


def changes(root: Path, stop: Event) -> Iterator[set[str]]:
    """The paths that changed, from the root, a batch at a time.

    The first batch comes as soon as watching has begun, even if it is empty, so that the caller can
    catch up on what happened before.
    """
    not_litter = watchfiles.DefaultFilter()

    def relative(path: str) -> str:
        return Path(path).relative_to(root).as_posix()

    def matters(change: watchfiles.Change, path: str) -> bool:
        return not_litter(change, relative(path)) and not path.endswith(".tmp")

    # Watching the root would take in .venv and the built site, so what lies outside `_FOLDERS` is polled.
    polled = _polled(root)
    before, paths, fresh = _stamps(root, polled), set[str](), True
    while not stop.wait(0.05):
        # Left to itself, watchfiles would follow every link.
        folders, unsure = _folders(root), True
        batches = watchfiles.watch(
            *folders, watch_filter=matters, debounce=400, rust_timeout=150, yield_on_timeout=True,
            stop_event=stop, ignore_permission_denied=True, recursive=False,
        )  # fmt: skip
        # A folder may go before it is watched.
        with suppress(FileNotFoundError):
            for batch in batches if folders else [set()]:
                now = _stamps(root, polled)
                if now[_RESULTS] != before[_RESULTS]:
                    polled = _polled(root)
                    now = _stamps(root, polled) | {_RESULTS: now[_RESULTS]}
                stamped, before = {name for name in now if now[name] != before.get(name, ())}, now
                paths |= stamped | {relative(path) for _, path in batch}
                remade = any(Path(path) in folders for change, path in batch if change != change.modified)
                if (
                    remade
                    or stamped.intersection(_FOLDERS)
                    or ((paths or unsure) and _folders(root) != folders)
                ):
                    # A new folder is reported only once it is watched, or a file put in it could be missed.
                    break
                unsure = False
                if paths or fresh:
                    yield paths
                    paths, fresh = set(), False


def _folders(root: Path) -> set[Path]:
    return {folder for name in _FOLDERS for folder, _ in walk(root / name, lambda name: not is_litter(name))}


def _polled(root: Path) -> set[str]:
    used = files_used(read_results(root)["checks"].values())
    polled = {*_FOLDERS, *_FILES, *(use.partition(" ")[2] for use in used)}
    for top in (root / use.removeprefix("lean ") for use in used if use.startswith("lean ")):
        # A folder's stamp changes when a source is added to it.
        paths = [*build_inputs(top), *(folder for folder, _ in source_folders(top))]
        polled.update(os.path.relpath(path, root) for path in paths)
    return polled


def _stamps(root: Path, names: set[str]) -> dict[str, tuple[int, ...] | None]:
    """The stamp of one of `_FOLDERS` changes only when it is made, removed or replaced."""
    stamps: dict[str, tuple[int, ...] | None] = {}
    for name in names:
        try:
            found = (root / name).stat()
            times = () if name in _FOLDERS else (found.st_mtime_ns, found.st_ctime_ns, found.st_size)
            stamps[name] = (found.st_ino, *times)
        except OSError:
            stamps[name] = None
    return stamps
