"""Writes several files so that all of them change, or none."""

import json
import os
import shutil
from collections.abc import Mapping
from pathlib import Path

from kb.model.problems import KbError
from kb.store import journal
from kb.store.atomic import replace


def write_all(root: Path, changes: Mapping[str, bytes | None], expected: Mapping[str, bytes | None]) -> None:
    """Call it while `writing`. Each file must still hold what is `expected`; None stands for no file."""
    # New files come first, so that a renamed record is never missing to a program other than kb.
    paths = sorted(changes, key=lambda path: (changes[path] is None, expected[path] is not None))
    files = {path: journal.target(root, path) for path in paths}
    folder = root / journal.FOLDER
    folder.mkdir()
    try:
        for number, path in enumerate(paths):
            _check_writable(path, files[path])
            if (content := changes[path]) is not None:
                replace(folder / str(number), content)
                if files[path].exists():
                    shutil.copymode(files[path], folder / str(number))
        # Last of all, since a text editor takes no lock.
        for path, file in files.items():
            if journal.on_disk(file) != expected[path]:
                raise KbError(
                    f"{path} changed on disk meanwhile, so nothing was written; try again", status=1
                )
        rows = [(path, journal.seal(expected[path]), changes[path] is None) for path in paths]
        replace(root / journal.JOURNAL, json.dumps(rows).encode())
    finally:
        if not (root / journal.JOURNAL).exists():
            shutil.rmtree(folder, ignore_errors=True)
    journal.flush_folder(folder)
    try:
        journal.finish(root)
    except OSError as error:
        raise KbError(
            f"the edit is saved in {journal.FOLDER}, but cannot all be put in place: {error.strerror}. "
            "kb reads it from there, and its next write will finish it"
        ) from None


def _check_writable(path: str, file: Path) -> None:
    folder = next(parent for parent in file.parents if parent.exists())
    if not (folder.is_dir() and os.access(folder, os.W_OK)) or (
        file.exists() and not os.access(file, os.W_OK)
    ):
        raise KbError(f"cannot write {path}: it or its folder is read-only")
