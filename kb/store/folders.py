"""Walks and reads what a user's folders hold, whatever links, pipes and devices are among it."""

import errno
import os
import stat
from collections import Counter, deque
from collections.abc import Callable, Iterator
from pathlib import Path

_WITHOUT_WAITING = os.O_RDONLY | getattr(os, "O_NONBLOCK", 0) | getattr(os, "O_BINARY", 0)


def walk(
    top: Path,
    wanted: Callable[[str], bool] = lambda name: True,
    *,
    most: int = 1,
    on_loop: Callable[[Path], None] = lambda folder: None,
) -> Iterator[tuple[Path, list[str]]]:
    """Each folder, with the names in it that are not folders. Only `wanted` names are given or entered.

    Links are followed, but never upwards. A folder is entered by at `most` so many paths, its own first.
    """
    folders, links = deque([top]), deque[Path]()
    entered: Counter[Path] = Counter()
    while folders or links:
        folder = (folders or links).popleft()
        entered[place := real(folder)] += 1
        below = () if folder == top else (folder.parent, top)
        if entered[place] > most or any(real(b).is_relative_to(place) for b in below):
            on_loop(folder)
            continue
        try:
            with os.scandir(folder) as listing:
                entries = sorted((entry for entry in listing if wanted(entry.name)), key=lambda e: e.name)
        except OSError:
            continue
        names = []
        for entry in entries:
            if entry.is_dir(follow_symlinks=False):
                folders.append(folder / entry.name)
            elif entry.is_symlink() and os.path.isdir(entry):  # noqa: PTH112 - it never raises
                links.append(folder / entry.name)
            else:
                names.append(entry.name)
        yield folder, names


def real(path: Path) -> Path:
    """With links followed. `Path.resolve` raises `RuntimeError` at a loop, before Python 3.13."""
    return Path(os.path.realpath(path))


def is_shown(name: str) -> bool:
    return not name.startswith(".")


def pieces(file: str | Path, limit: int | None = None) -> Iterator[bytes]:
    """A file's bytes, up to its size. Raises `OSError` for a pipe or a device, which may never end."""
    descriptor = os.open(file, _WITHOUT_WAITING)
    try:
        found = os.fstat(descriptor)
        if not stat.S_ISREG(found.st_mode):
            raise OSError(errno.EINVAL, "it is not an ordinary file", str(file))
        left = found.st_size if limit is None else min(found.st_size, limit)
        while left and (piece := os.read(descriptor, min(left, 1 << 20))):
            left -= len(piece)
            yield piece
    finally:
        os.close(descriptor)


def read_file(file: str | Path, limit: int | None = None) -> bytes:
    return b"".join(pieces(file, limit))
