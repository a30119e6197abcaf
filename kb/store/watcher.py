"""Tells when a project's files change."""

from collections.abc import Iterator
from pathlib import Path
from threading import Event

import watchfiles

_FOLDERS = ("records", "checks", "site", "docs")
_FILES = (
    "mkdocs.yml",
    "pyproject.toml",
    "conftest.py",
    "kb.lock",
    "build/results.json",
    "build/mutations.json",
)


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

    # Watching the root would take in .venv and the built site, so what lies directly in it is polled.
    before, paths, fresh = _stamps(root), set[str](), True
    while not stop.wait(0.05):
        folders = [root / name for name in _FOLDERS if before[name]]
        batches = watchfiles.watch(
            *folders, watch_filter=matters, debounce=400, rust_timeout=150, yield_on_timeout=True,
            stop_event=stop, ignore_permission_denied=True,
        )  # fmt: skip
        for batch in batches if folders else [set()]:
            now = _stamps(root)
            stamped, before = {name for name in now if now[name] != before[name]}, now
            paths |= stamped | {relative(path) for _, path in batch}
            if stamped.intersection(_FOLDERS):
                # A new folder is reported only once it is watched, or a file put in it could be missed.
                break
            if paths or fresh:
                yield paths
                paths, fresh = set(), False


def _stamps(root: Path) -> dict[str, tuple[int, ...] | None]:
    """A folder's stamp changes only when it is made, removed or replaced."""
    stamps: dict[str, tuple[int, ...] | None] = {}
    for name in (*_FOLDERS, *_FILES):
        try:
            found = (root / name).stat()
            stamps[name] = (
                (found.st_ino,) if name in _FOLDERS else (found.st_ino, found.st_mtime_ns, found.st_size)
            )
        except OSError:
            stamps[name] = None
    return stamps
