"""What a build made, kept for the next one. Losing it costs only time."""

import json
import os
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from kb.model.digests import digest_bytes
from kb.store.atomic import replace


class Made(NamedTuple):
    key: str
    reads: Sequence[str]
    """The records that it depends on."""
    files: Mapping[str, str]
    """The stamp of each, by its path in the site."""
    value: str
    """A record's digest of what search finds in it, the words of a part of the index, or a table's rows."""


class Receipt(NamedTuple):
    signatures: Mapping[str, Sequence[str]]
    portions: Mapping[str, Made]


def read_receipt(file: Path, setting: str) -> Receipt | None:
    """None unless it is whole, and from a build with this setting."""
    with suppress(OSError):
        seal, _, body = file.read_bytes().partition(b"\n")
        if seal == _seal(setting, body):
            signatures, portions = json.loads(body)
            return Receipt(signatures, {name: Made(*made) for name, made in portions.items()})
    return None


def write_receipt(file: Path, setting: str, receipt: Receipt) -> None:
    body = json.dumps(receipt, separators=(",", ":")).encode()
    with suppress(OSError):
        file.parent.mkdir(exist_ok=True)
        replace(file, _seal(setting, body) + b"\n" + body)


def _seal(setting: str, body: bytes) -> bytes:
    return digest_bytes(setting.encode() + body).encode()


def stamp_of(status: os.stat_result) -> str:
    """It outlasts a move, and no other change."""
    return f"{hash((status.st_size, status.st_mtime_ns, status.st_ino)):x}"


def stamps_in(folder: Path) -> dict[str, str] | None:
    """Of every file, by path. None if there is a link or anything else that no build makes."""
    found, waiting = {}, [""]
    for inside in waiting:
        with os.scandir(f"{folder}/{inside}") as entries:
            for entry in entries:
                if entry.is_dir(follow_symlinks=False):
                    waiting.append(f"{inside}{entry.name}/")
                elif entry.is_file(follow_symlinks=False):
                    found[inside + entry.name] = stamp_of(entry.stat())
                else:
                    return None
    return found
