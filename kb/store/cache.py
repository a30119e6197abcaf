"""Parsed records, kept between runs. Losing or damaging the cache costs only time."""

import sqlite3
import zlib
from collections.abc import Iterable
from contextlib import closing, suppress
from hashlib import sha256
from pathlib import Path

from kb.store.engine import reader_digest


class Cache:
    """Each row is sealed with a hash of the file, of the row itself and of the code that made it."""

    def __init__(self, root: Path, settings: str) -> None:
        self._file = root / "build" / "cache" / "records.sqlite"
        self._stamp = (settings + reader_digest()).encode()
        self._rows: dict[str, tuple[bytes, bytes]] = {}
        self._new: list[tuple[str, bytes, bytes]] = []
        if self._file.exists():
            try:
                with closing(sqlite3.connect(self._file)) as db:
                    rows = db.execute("SELECT path, CAST(seal AS BLOB), CAST(payload AS BLOB) FROM files")
                    self._rows = {path: (seal, payload or b"") for path, seal, payload in rows}
            except (sqlite3.Error, UnicodeError):
                self._discard()

    def get(self, path: str, content: bytes) -> bytes | None:
        seal, payload = self._rows.get(path, (b"", b""))
        return payload if seal and seal == self._seal(path, content, payload) else None

    def put(self, path: str, content: bytes, payload: bytes) -> None:
        self._new.append((path, self._seal(path, content, payload), payload))

    def save(self, paths: Iterable[str]) -> None:
        """Write what is new, and forget every file but these."""
        gone = [(path,) for path in self._rows.keys() - paths]
        if not self._new and not gone:
            return
        try:
            self._file.parent.mkdir(parents=True, exist_ok=True)
            with closing(sqlite3.connect(self._file)) as db, db:
                db.execute("PRAGMA synchronous = OFF")
                db.execute("CREATE TABLE IF NOT EXISTS files (path PRIMARY KEY, seal, payload)")
                db.executemany("DELETE FROM files WHERE path = ?", gone)
                db.executemany("REPLACE INTO files VALUES (?, ?, ?)", self._new)
        except (sqlite3.Error, OSError, UnicodeError):
            self._discard()

    def _seal(self, path: str, content: bytes, payload: bytes) -> bytes:
        return sha256(b"%b %a %d %b" % (self._stamp, path, zlib.crc32(payload), content)).digest()

    def _discard(self) -> None:
        with suppress(OSError):
            self._file.unlink()
