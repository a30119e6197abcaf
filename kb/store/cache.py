"""Parsed records and finished work, kept between runs. Losing or damaging them costs only time."""

import json
import re
import sqlite3
import zlib
from collections.abc import Iterable
from contextlib import closing, suppress
from functools import cache
from hashlib import sha256
from importlib import metadata
from pathlib import Path
from typing import Any

from kb.model.digests import digest
from kb.store.engine import package_digest, reader_digest
from kb.store.inputs import installed
from kb.store.settings import Settings


class Cache:
    """Each row is sealed with a hash of the file, of the row itself and of the code that made it."""

    def __init__(self, root: Path, settings: str, name: str = "records") -> None:
        self._file = root / "build" / "cache" / f"{name}.sqlite"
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

    def save(self, paths: Iterable[str] | None = None) -> None:
        """Write what is new. If there are `paths`, forget every file but these."""
        gone = [] if paths is None else [(path,) for path in self._rows.keys() - paths]
        new, self._new = self._new, []
        if not new and not gone:
            return
        try:
            self._file.parent.mkdir(parents=True, exist_ok=True)
            with closing(sqlite3.connect(self._file)) as db, db:
                db.execute("PRAGMA synchronous = OFF")
                db.execute("CREATE TABLE IF NOT EXISTS files (path PRIMARY KEY, seal, payload)")
                db.executemany("DELETE FROM files WHERE path = ?", gone)
                db.executemany("REPLACE INTO files VALUES (?, ?, ?)", new)
        except (sqlite3.Error, OSError, UnicodeError):
            self._discard()

    def _seal(self, path: str, content: bytes, payload: bytes) -> bytes:
        return sha256(b"%b %a %d %b" % (self._stamp, path, zlib.crc32(payload), content)).digest()

    def _discard(self) -> None:
        with suppress(OSError):
            self._file.unlink()


class Memo:
    """What earlier runs found, until kb, its libraries or the settings change. Keys and values are JSON."""

    def __init__(self, root: Path, name: str, settings: Settings) -> None:
        self._cache = Cache(root, settings.model_dump_json() + installation(), name)
        self._used: set[str] = set()

    def get(self, key: object) -> Any:
        return json.loads(self._cache.get(*self._place(key)) or "null")

    def put(self, key: object, value: object) -> None:
        """It is written at once, so that it outlasts a kill."""
        self._cache.put(*self._place(key), json.dumps(value).encode())
        self._cache.save()

    def forget_unused(self) -> None:
        self._cache.save(self._used)

    def _place(self, key: object) -> tuple[str, bytes]:
        self._used.add(name := digest(key))
        return name, json.dumps(key).encode()


@cache
def installation() -> str:
    """The digest of kb and of its libraries' versions."""
    required = (re.split(r"[^\w.-]", line)[0] for line in metadata.requires("proof-kb") or ())
    return digest(package_digest(), {name: installed(name) for name in ("python", *required)})
