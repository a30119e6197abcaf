"""`kb.lock`: for each statement, the fingerprint that its checks were last agreed to match."""

import re
from pathlib import Path
from typing import NamedTuple

from kb.model.problems import Problem
from kb.model.results import Fingerprint
from kb.store.atomic import replace

_LINE = re.compile(r"(\S+/\S+)\s+v(\d+)((?:\s+\S+=[0-9a-f]+)+)")
_VERSION = "1"


class Lock(NamedTuple):
    lines: dict[str, Fingerprint]
    problems: list[Problem]


def read_lock(root: Path) -> Lock:
    file = root / "kb.lock"
    return parse_lock(file.read_bytes() if file.exists() else b"")


def parse_lock(content: bytes) -> Lock:
    lock = Lock({}, [])
    for number, line in enumerate(content.decode("utf-8-sig", "replace").splitlines(), 1):
        if line.strip() and (cause := _read_line(line.strip(), lock.lines)):
            lock.problems.append(Problem("kb.lock", number, 1, "error", "lock", cause))
    return lock


def _read_line(line: str, lines: dict[str, Fingerprint]) -> str | None:
    match = _LINE.fullmatch(line)
    if not match:
        return "this is not a line of kb.lock; finish the merge, or restore the file from version control"
    address, version, parts = match.groups()
    if version != _VERSION:
        return f"this fingerprint is version {version}, and this kb reads version {_VERSION}; upgrade kb"
    fingerprint = dict(part.rsplit("=", 1) for part in parts.split())
    if lines.setdefault(address, fingerprint) != fingerprint:
        lines[address] = {}
        return f"{address} has two different lines; delete one"
    return None


def write_lock(root: Path, lines: dict[str, Fingerprint]) -> None:
    replace(root / "kb.lock", format_lock(lines))


def format_lock(lines: dict[str, Fingerprint]) -> bytes:
    rows = []
    for address, fingerprint in lines.items():
        parts = " ".join(f"{part}={value}" for part, value in sorted(fingerprint.items()))
        rows.append(f"{address} v{_VERSION} {parts}\n")
    return "".join(sorted(rows)).encode()
