"""An edit of several files that is decided, and perhaps not yet all in place.

Its new files wait in a hidden folder under `records/`, since `build/` may be deleted at any time.
The edit is decided at the moment when the journal appears beside them. From then on readers take
the waiting files for the real ones, and whoever holds the write lock next puts them in place.
"""

import json
import os
import re
import shutil
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from kb.model.digests import digest_bytes
from kb.model.problems import KbError
from kb.store.folders import real

FOLDER = "records/.kb-edit"
JOURNAL = f"{FOLDER}/journal.json"
_LAST = "build/last-edit.json"
_RECORD = re.compile(r"records(?:/[^./\\\0][^/\\\0]*)+\.(?i:ya?ml)")
CERTIFICATES = re.compile(r"certificates/[^./\\\0][^/\\\0]*\.json")


def target(root: Path, path: str) -> Path:
    """The file that a path from the root stands for, if it is one that an edit may write."""
    if path != "kb.lock" and not _RECORD.fullmatch(path) and not CERTIFICATES.fullmatch(path):
        raise KbError(
            f"cannot write {path}: an edit writes only YAML files under records/, certificates and kb.lock"
        )
    file = real(root / path)
    if not (file == real(root) / path or file.is_relative_to(real(root / "records"))):
        raise KbError(f"cannot write {path}: a link leads from it to {file}, outside records/")
    return file


def on_disk(file: Path) -> bytes | None:
    try:
        return file.read_bytes()
    except FileNotFoundError:
        return None


def seal(content: bytes | None) -> str | None:
    return None if content is None else digest_bytes(content)


def waiting(root: Path) -> dict[str, bytes | None]:
    """What a reader must lay over the files. Ask before reading them."""
    changes = {}
    for path, draft in _unfinished(root):
        # A draft that has gone is in place by now.
        with suppress(FileNotFoundError):
            changes[path] = draft.read_bytes() if draft else None
    return changes


def moment(root: Path) -> list[tuple[int, int] | None]:
    """Differs from an earlier one if an edit of several files was decided or finished in between."""
    marks: list[tuple[int, int] | None] = []
    for path in (JOURNAL, _LAST):
        try:
            status = (root / path).stat()
            marks.append((status.st_ino, status.st_mtime_ns))
        except OSError:
            marks.append(None)
    return marks


def finish(root: Path) -> None:
    """Put a decided edit in place, and clear away an undecided one. Call it while `writing`."""
    if not (root / FOLDER).exists():
        return
    folders = set()
    for path, draft in list(_unfinished(root)):
        file = target(root, path)
        folders.add(file.parent)
        if draft:
            file.parent.mkdir(parents=True, exist_ok=True)
            _move(draft, file)
        else:
            # A link goes, and not what it leads to.
            (root / path).unlink(missing_ok=True)
    for folder in folders:
        flush_folder(folder)
    if (root / JOURNAL).exists():
        _move(root / JOURNAL, root / _LAST)
    shutil.rmtree(root / FOLDER)


def flush_folder(folder: Path) -> None:
    """Make its renames outlast a power cut, on the systems that allow it."""
    with suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def _move(source: Path, file: Path) -> None:
    # Two steps only if they are on different disks, where the first is a copy that can be cut short.
    if source.stat().st_dev == file.parent.stat().st_dev:
        source.replace(file)
    else:
        (beside := file.with_name(f".{file.name}.tmp")).unlink(missing_ok=True)
        shutil.copy2(source, beside)
        beside.replace(file)
        source.unlink()


def _unfinished(root: Path) -> Iterator[tuple[str, Path | None]]:
    """Each path with its draft, or None to delete it. A file that someone has changed since is theirs."""
    try:
        for number, (path, old, deleted) in enumerate(json.loads(on_disk(root / JOURNAL) or b"[]")):
            draft = root / FOLDER / str(number)
            if (deleted or draft.exists()) and seal(on_disk(target(root, path))) == old:
                yield path, None if deleted else draft
    except (ValueError, TypeError, OSError) as error:
        raise KbError(f"{JOURNAL} cannot be used ({error}); delete {FOLDER} to go on without it") from None
