"""`certificates/ID.json`: for each statement of a record, the certificates of its inline checks.

Nothing here is believed. A file that cannot be read is a miss, and is written anew by the next run.
"""

import json
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from kb.model.problems import KbError, Problem
from kb.store import journal
from kb.store.atomic import replace
from kb.store.conflicts import first_marker

FORMAT = 1
MAX_BYTES = 20_000_000
_CONFLICT = (
    "git left a merge conflict here: run `kb verify`, which rewrites the file from both sides, and commit it"
)
_LINES = rb"(?:(?![<|=>]{7}).*\n)*+"
_HUNK = re.compile(rb"(?m)^<{7}.*\n(%b)(?:\|{7}.*\n%b)?={7}.*\n(%b)>{7}.*\n?" % (_LINES, _LINES, _LINES))
Certificate = dict[str, Any]
"""What the kernel checks, with the `holds` that it was found for."""
Certificates = dict[str, list[Certificate]]
"""By the statement's name."""


class Damaged(Exception):
    """The file is there, and is not a file of certificates."""

    def salvage(self) -> Certificates:
        return {}


class Conflicted(Damaged):
    def __init__(self, path: str, line: int, content: bytes) -> None:
        super().__init__(f"{path}:{line}: {_CONFLICT}")
        self.problem, self._content = Problem(path, line, 1, "warning", "merge", _CONFLICT), content

    def salvage(self) -> Certificates:
        """Those of both sides, as the kernel will check each again anyway."""
        found: Certificates = {}
        for side in (rb"\1", rb"\2"):
            with suppress(Damaged):
                for name, entries in parse_certificates(_HUNK.sub(side, self._content), "").items():
                    found.setdefault(name, []).extend(entries)
        return found


def conflicts(root: Path) -> Iterator[Problem]:
    for file in sorted((root / "certificates").glob("*.json")):
        with suppress(OSError):
            if file.is_file() and file.stat().st_size <= MAX_BYTES:
                if line := first_marker(file.read_text(encoding="utf-8", errors="replace")):
                    yield Conflicted(path_of(file.stem), line, b"").problem


def path_of(record_id: str) -> str:
    return f"certificates/{record_id}.json"


def read_certificates(root: Path, record_id: str) -> Certificates:
    """Raises `Damaged`."""
    file = root / path_of(record_id)
    try:
        if not file.exists():
            return {}
        if not file.is_file() or file.stat().st_size > MAX_BYTES:
            raise Damaged(f"{path_of(record_id)}: it is not a file of at most {MAX_BYTES // 10**6} MB")
        return parse_certificates(file.read_bytes(), path_of(record_id))
    except OSError as error:
        raise Damaged(f"{path_of(record_id)}: it cannot be read: {error.strerror}") from None


def parse_certificates(content: bytes, path: str) -> Certificates:
    if line := first_marker(content.decode(errors="replace")):
        raise Conflicted(path, line, content)
    try:
        data = json.loads(content.decode("utf-8-sig"))
    except json.JSONDecodeError as error:
        raise Damaged(f"{path}:{error.lineno}: it is not JSON: {error.msg}") from None
    except (ValueError, RecursionError):
        raise Damaged(f"{path}: it is not JSON in UTF-8") from None
    if (
        not isinstance(data, dict)
        or data.get("format") != FORMAT
        or not isinstance(data.get("statements"), dict)
    ):
        raise Damaged(f"{path}: it is not a file of certificates in format {FORMAT}")
    # A damaged entry stays, so that it is rejected rather than overlooked.
    return {
        name: [
            entry if isinstance(entry, dict) else {}
            for entry in (entries if isinstance(entries, list) else [{}])
        ]
        for name, entries in data["statements"].items()
    }


def salvaged(root: Path, record_id: str) -> Certificates:
    try:
        return read_certificates(root, record_id)
    except Damaged as damage:
        return damage.salvage()


def matched(entries: Sequence[Certificate], relations: Sequence[str]) -> list[Certificate | None]:
    """One for each of a statement's relations: the one found for it, or else one that is left over."""
    left = list(entries)

    def take(holds: str | None) -> Certificate | None:
        fitting = (
            at
            for at, entry in enumerate(left)
            if holds is None or str(entry.get("holds")).split() == holds.split()
        )
        return left.pop(at) if (at := next(fitting, None)) is not None else None

    own = [take(holds) for holds in relations]
    return [take(None) if entry is None else entry for entry in own]


def write_certificates(root: Path, record_id: str, certificates: Certificates) -> None:
    """Call it while `writing`. With none, the file goes."""
    file, content = journal.target(root, path_of(record_id)), format_certificates(certificates)
    if content is None:
        file.unlink(missing_ok=True)
        return
    try:
        file.parent.mkdir(exist_ok=True)
    except FileExistsError:
        raise KbError("cannot write certificates/: a file of that name is in the way") from None
    replace(file, content)


def format_certificates(certificates: Certificates) -> bytes | None:
    if not certificates:
        return None
    return (
        _laid_out({"format": FORMAT, "statements": dict(sorted(certificates.items()))}, "") + "\n"
    ).encode()


def _laid_out(value: Any, margin: str) -> str:
    """One step to a line, so that a diff shows which steps changed."""
    items = list(value.values()) if isinstance(value, dict) else value if isinstance(value, list) else []
    if not any(isinstance(item, dict | list) for item in items):
        return json.dumps(value)
    keys = [f"{json.dumps(key)}: " for key in value] if isinstance(value, dict) else [""] * len(items)
    rows = ",\n".join(
        f"{margin} {key}{_laid_out(item, margin + ' ')}" for key, item in zip(keys, items, strict=True)
    )
    opening, closing = "{}" if isinstance(value, dict) else "[]"
    return f"{opening}\n{rows}\n{margin}{closing}"
