"""Writes an export of several files, and never over a file that someone else wrote or changed."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from kb.model.digests import digest_bytes
from kb.model.problems import KbError
from kb.project import Project
from kb.store.folders import real

_MANIFEST = ".kb-export"
"""A hash and a path for each file written, so that the next export can tell its own files from yours."""


class Folder:
    def __init__(self, path: Path, *, shared: bool) -> None:
        self._path, self._manifest = path, path / _MANIFEST
        self._earlier: dict[str, str] = {}
        if self._manifest.is_file():
            rows = (row.partition(" ") for row in self._manifest.read_text("utf-8", "replace").splitlines())
            self._earlier = {
                name: seal for seal, _, name in rows if real(path / name).is_relative_to(real(path))
            }
        elif not shared and path.exists() and (not path.is_dir() or any(path.iterdir())):
            raise KbError(f"{path} is neither empty nor an earlier export; choose another --output")

    def replace(self, files: dict[str, bytes]) -> None:
        """What an earlier export wrote besides these is removed."""
        self._write(files, kept={})

    def add(self, files: dict[str, bytes]) -> None:
        self._write(files, kept={name: seal for name, seal in self._earlier.items() if name not in files})

    def _write(self, files: dict[str, bytes], kept: dict[str, str]) -> None:
        folder, seals = self._path, {name: digest_bytes(content) for name, content in files.items()}
        present = {
            name: digest_bytes(file.read_bytes())
            for name in self._earlier | seals
            if name not in kept and (file := folder / name).is_file()
        }
        for name, seal in present.items():
            if seal not in (self._earlier.get(name), seals.get(name)):
                raise KbError(
                    f"{folder / name} is not as an export left it; move it, or choose another --output"
                )
        for name in files.keys() - present.keys():
            if (folder / name).exists() or (folder / name).is_symlink():
                raise KbError(f"{folder / name} is not a regular file; move it, or choose another --output")
        folder.mkdir(parents=True, exist_ok=True)
        # An export that is cut short must still be known for one.
        self._manifest.touch()
        for name in present.keys() - files.keys():
            (folder / name).unlink()
        for name, content in files.items():
            if present.get(name) != seals[name]:
                (folder / name).parent.mkdir(parents=True, exist_ok=True)
                (folder / name).write_bytes(content)
        rows = (f"{seal} {name}\n" for name, seal in sorted((kept | seals).items()))
        self._manifest.write_text("".join(rows), "utf-8", "replace")


@contextmanager
def export_folder(project: Project, path: Path, *, shared: bool = False) -> Iterator[Folder]:
    """It must be new, empty or an earlier export, unless it is `shared` with the user's own files."""
    if any(real(path).is_relative_to(project.root / name) for name in ("records", "checks", "site")):
        raise KbError(f"{path} is part of the project; choose another --output")
    try:
        yield Folder(path, shared=shared)
    except OSError as error:
        raise KbError(f"cannot write {error.filename or path}: {error.strerror}") from None
