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


def changes(root: Path, stop: Event | None = None) -> Iterator[set[str]]:
    """The paths that changed, from the root, a batch at a time."""
    not_litter = watchfiles.DefaultFilter()

    def relative(path: str) -> str:
        return Path(path).relative_to(root).as_posix()

    def matters(change: watchfiles.Change, path: str) -> bool:
        name = relative(path)
        wanted = name in _FILES or name.partition("/")[0] in _FOLDERS
        return wanted and not_litter(change, name) and not name.endswith(".tmp")

    batches = watchfiles.watch(
        root, watch_filter=matters, debounce=400, stop_event=stop, ignore_permission_denied=True
    )
    for batch in batches:
        yield {relative(path) for _, path in batch}
