"""Finds the files that a source refers to, without leaving the folder or vault that it is in."""

import os
import re
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar
from urllib.parse import unquote

from kb.importers.drafts import Draft
from kb.model.digests import digest_bytes
from kb.store.folders import is_shown, read_file, real

T = TypeVar("T")

_MARKS = (".obsidian", "_quarto.yml")


class Vaults:
    """All that an import learns of files other than its sources passes through here, and is noted."""

    def __init__(self, named: Sequence[Path]) -> None:
        """`named` are the files and folders that the import was given."""
        self._named = set(map(real, named))
        self._papers = {path.parent for path in self._named if path.suffix.lower() == ".tex"}
        self._tops: dict[tuple[Path, str], tuple[Path, bool]] = {}
        self._by_name: dict[Path, dict[str, list[Path]]] = {}
        self.seen: set[tuple[str, tuple[Any, ...], str]] = set()
        """Each question, as a method and its arguments, with the answer."""

    def find(self, draft: Draft, target: str, *, by_name: bool = False) -> Path:
        """With links followed. Raises `ValueError` or `OSError`, which say why there is none."""
        return self._noted(self._find, str(Path(draft.file).parent), draft.format, target, by_name)

    def read(self, file: Path, limit: int) -> bytes:
        return self._noted(self._read, str(file), limit)

    def entry(self, file: Path) -> str:
        """`file`, `other`, or nothing."""
        return self._noted(self._entry, str(file))

    def would_see(self, seen: Iterable[Sequence[Any]]) -> bool:
        """Whether the questions of an earlier import have the same answers."""
        for method, arguments, answer in seen:
            with suppress(OSError, ValueError):
                self._noted(getattr(self, method), *arguments)
            if (method, tuple(arguments), answer) not in self.seen:
                return False
        return True

    def _noted(self, ask: Callable[..., T], *arguments: object) -> T:
        try:
            found = ask(*arguments)
        except (OSError, ValueError) as error:
            self.seen.add((ask.__name__, arguments, repr(error)))
            raise
        self.seen.add(
            (ask.__name__, arguments, digest_bytes(found) if isinstance(found, bytes) else str(found))
        )
        return found

    def _read(self, file: str, limit: int) -> bytes:
        return read_file(file, limit)

    def _entry(self, file: str) -> str:
        return "file" if os.path.isfile(file) else "other" * os.path.lexists(file)  # noqa: PTH113 - it never raises

    def _find(self, near: str, kind: str, target: str, by_name: bool) -> Path:
        folder = real(Path(near))
        top, is_vault = self._top(folder, kind)
        spellings = [target, unquote(re.split(r"[#?]", target)[0]).replace("\\", "/")]
        places = [real(place) for each in spellings for place in (folder / each, top / each.lstrip("/"))]
        if found := next((file for file in places if file.is_relative_to(top) and file.is_file()), None):
            return found
        if not places[0].is_relative_to(top):
            raise ValueError(f"it lies outside {top}")
        if by_name or is_vault:
            # Obsidian finds a file anywhere in the vault, by the end of its path.
            ending = f"/{spellings[1].lower()}"
            named = self._files(top).get(ending.rpartition("/")[2], [])
            named = [file for file in named if file.as_posix().lower().endswith(ending)]
            if len(named := [file for file in named if file.is_relative_to(folder)] or named) > 1:
                raise ValueError(f"{len(named)} files have that name; give its path")
            if named and real(named[0]).is_relative_to(top):
                return real(named[0])
        raise ValueError("there is no such file")

    def _top(self, folder: Path, kind: str) -> tuple[Path, bool]:
        """The folder that a source's files must lie in, and whether it is in a vault."""
        if (folder, kind) not in self._tops:
            upwards = [folder, *folder.parents]
            marked = (above for above in upwards if any(os.path.lexists(above / mark) for mark in _MARKS))
            vault = next(marked, None)
            # A chapter's figures may lie anywhere in its paper's folder.
            tops = {folder, vault, *self._named, *(self._papers if kind == "latex" else ())}
            self._tops[folder, kind] = [above for above in upwards if above in tops][-1], bool(vault)
        return self._tops[folder, kind]

    def _files(self, top: Path) -> dict[str, list[Path]]:
        if top not in self._by_name:
            files = self._by_name[top] = {}
            for folder, folders, names in os.walk(top):
                folders[:] = filter(is_shown, folders)
                for name in names:
                    files.setdefault(name.lower(), []).append(Path(folder, name))
        return self._by_name[top]
