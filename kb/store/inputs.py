"""What checks draw on besides the records, as it is now: the project's other files, and libraries."""

import hashlib
import json
import os
import platform
import re
import stat
from collections.abc import Iterable
from contextlib import suppress
from functools import cached_property
from importlib import metadata
from pathlib import Path
from time import time_ns

from kb.model.digests import digest
from kb.model.results import Result, Surroundings
from kb.store.folders import pieces, read_file
from kb.store.lean import build_inputs, read_setup

_LITTER = re.compile(
    r"__pycache__|\.(pytest|mypy|ruff)_cache|\.hypothesis|\.ipynb_checkpoints|\.lake"
    r"|\.DS_Store|\..*\.sw.|.*~|\.#.*|#.*#"
)
_FOREIGN = (".git", ".cache", "site-packages")
_WRITTEN_BY_KB = ("build", "kb.lock", "certificates")
_ENGINE = Path(__file__).resolve().parents[1]
_LARGE = 100_000
SETTLED = 2 * 10**9
"""Nanoseconds after which another edit must change a file's times, on the coarsest file system."""


def is_litter(name: str) -> bool:
    return bool(_LITTER.fullmatch(name))


class Inputs:
    """Paths are from the root, with forward slashes. The state of what is not there is empty."""

    def __init__(self, root: Path, *untracked: str) -> None:
        self.root, self._store = root, root / "build/cache/digests.json"
        self._tracked = {".": True, **dict.fromkeys((*_WRITTEN_BY_KB, *untracked), False)}
        self._unsaved = False

    def is_tracked(self, path: str) -> bool:
        if path not in self._tracked:
            folder, _, name = path.rpartition("/")
            self._tracked[path] = self.is_tracked(folder or ".") and not (
                is_litter(name)
                or name in _FOREIGN
                or self.root / path == _ENGINE
                or any(os.path.lexists(self.root / path / mark) for mark in ("pyvenv.cfg", "conda-meta"))
            )
        return self._tracked[path]

    def state(self, how: str, path: str) -> str:
        """Of all that a check can learn of a path in one way: by `read`, `list`, `stat` or `lean`."""
        file = self.root / path
        try:
            if how == "lean":
                paths = (os.path.relpath(each, self.root) for each in build_inputs(file))
                return digest({each: state for each in paths if (state := self.state("read", each))})
            if how == "list":
                return digest(self.names(path))
            found = file.stat()
            if how == "read" and stat.S_ISREG(found.st_mode):
                return self._content(path, found)
            size = found.st_size if stat.S_ISREG(found.st_mode) else None
            return digest(stat.S_IFMT(found.st_mode), size, file.is_symlink() and str(file.readlink()))
        except PermissionError:
            return "forbidden"
        except OSError:
            return ""

    def names(self, folder: str) -> list[str]:
        prefix = "" if folder == "." else f"{folder}/"
        return sorted(
            file.name for file in (self.root / folder).iterdir() if self.is_tracked(prefix + file.name)
        )

    def _content(self, path: str, found: os.stat_result) -> str:
        """A large file is read again only when its size or times have changed."""
        stamp = f"{found.st_ino} {found.st_size} {found.st_mtime_ns} {found.st_ctime_ns} "
        if found.st_size >= _LARGE and (known := self._large.get(path, "")).startswith(stamp):
            return known.removeprefix(stamp)
        settled = time_ns() - max(found.st_mtime_ns, found.st_ctime_ns) > SETTLED
        content = hashlib.sha256()
        for piece in pieces(self.root / path):
            content.update(piece)
        state = content.hexdigest()[:12]
        if found.st_size >= _LARGE and settled:
            self._large[path], self._unsaved = stamp + state, True
        return state

    @cached_property
    def _large(self) -> dict[str, str]:
        with suppress(OSError, ValueError, AttributeError):
            return {path: str(known) for path, known in json.loads(read_file(self._store)).items()}
        return {}

    def save(self) -> None:
        """Keep the digests of large files. Losing them costs only time."""
        if self._unsaved:
            self._unsaved = False
            with suppress(OSError):
                self._store.parent.mkdir(parents=True, exist_ok=True)
                self._store.unlink(missing_ok=True)
                self._store.write_text(json.dumps(self._large), encoding="utf-8")


def installed(library: str) -> str:
    """Its version, or nothing."""
    try:
        return platform.python_version() if library == "python" else metadata.version(library) or ""
    except (metadata.PackageNotFoundError, OSError, ValueError, KeyError):
        return ""


def files_used(results: Iterable[Result]) -> set[str]:
    return set[str]().union(*(result.get("files", ()) for result in results))


def read_surroundings(root: Path, results: Iterable[Result], lean: str) -> Surroundings:
    inputs, results = Inputs(root), list(results)
    files = {use: inputs.state(*use.split(" ", 1)) for use in files_used(results)}
    inputs.save()
    libraries = set[str]().union(*(result.get("libraries", ()) for result in results))
    return Surroundings(files, {name: installed(name) for name in libraries}, read_setup(root, lean))
