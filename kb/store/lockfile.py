"""`kb.lock`: for each statement, what it and its premises said when they were last accepted."""

import re
from pathlib import Path
from typing import NamedTuple

from kb.model.lock import PURPOSES, VERSION, LockLine, LockLines, Purpose
from kb.model.problems import Problem
from kb.store.atomic import replace
from kb.store.folders import real
from kb.store.journal import on_disk

_LINE = re.compile(r"(\S+/\S+)\s+v(\d{1,9})((?:\s+\S+=[0-9a-f]+(?:,[0-9a-f]+)*)+)")
_MARKER = re.compile(r"<{7}|\|{7}|={7}|>{7}")
_PREMISE, _DROPPED, _LEAN = "uses:", "used:", "lean:"
_CONFLICT = (
    "git left a merge conflict here: delete the marker lines, keep the lines of both sides, and run "
    "`kb verify`. The line `kb.lock merge=union` in .gitattributes has git do so itself"
)


class Lock(NamedTuple):
    lines: LockLines
    problems: list[Problem]


def read_lock(root: Path) -> Lock:
    try:
        return parse_lock(on_disk(root / "kb.lock") or b"")
    except OSError as error:
        return Lock({}, [Problem("kb.lock", 1, 1, "error", "lock", f"cannot be read: {error.strerror}")])


def parse_lock(content: bytes) -> Lock:
    lines: dict[str, list[LockLine]] = {}
    problems = []
    for number, line in enumerate(content.decode("utf-8-sig", "replace").splitlines(), 1):
        if line.strip() and (cause := _read_line(line.strip(), lines)):
            problems.append(Problem("kb.lock", number, 1, "error", "lock", cause))
    # One conflict has three markers, and one piece of advice serves every conflict.
    later = [problem for problem in problems if problem.message == _CONFLICT][1:]
    return Lock(lines, sorted({*problems}.difference(later)))


def _read_line(text: str, lines: dict[str, list[LockLine]]) -> str | None:
    if _MARKER.match(text):
        return _CONFLICT
    if not (match := _LINE.fullmatch(text)):
        return "this is not a line of kb.lock; restore the file from version control"
    address, version, words = match[1], int(match[2]), match[3].split()
    if not 1 <= version <= VERSION:
        return f"this fingerprint is version {version}, and this kb reads up to version {VERSION}; upgrade kb"
    parts, premises, dropped, lean = {}, {}, {}, {}
    checks: dict[Purpose, list[str]] = {}
    for word in words:
        key, _, value = word.rpartition("=")
        if key.startswith(_PREMISE):
            premises[key.removeprefix(_PREMISE)] = value
        elif key.startswith(_DROPPED):
            dropped[key.removeprefix(_DROPPED)] = value
        elif key.startswith(_LEAN):
            lean[key.removeprefix(_LEAN)] = value
        elif key in PURPOSES:
            checks[key] = value.split(",")
        else:
            parts[key] = value
    line, earlier = LockLine(parts, checks, premises, version, dropped, lean), lines.setdefault(address, [])
    if line in earlier:
        return None
    if version == 1 and any(other.version == 1 for other in earlier):
        earlier.clear()
        return f"{address} has two different lines; delete one"
    earlier.append(line)
    return None


def write_lock(root: Path, lines: LockLines) -> None:
    """Call it while `writing`."""
    replace(real(root / "kb.lock"), format_lock(lines, like=on_disk(root / "kb.lock")))


def format_lock(lines: LockLines, like: bytes | None = None) -> bytes:
    """With the line ends of `like`. Blank lines part the rows, as git cannot merge changes that touch."""
    rows = sorted(_row(address, line) for address, each in lines.items() for line in each)
    return "\n".join(rows).encode().replace(b"\n", b"\r\n" if b"\r\n" in (like or b"") else b"\n")


def _row(address: str, line: LockLine) -> str:
    words = [f"{part}={value}" for part, value in sorted(line.parts.items())]
    words += [f"{purpose}={','.join(line.checks[purpose])}" for purpose in PURPOSES if purpose in line.checks]
    for prefix, digests in ((_LEAN, line.lean), (_PREMISE, line.premises), (_DROPPED, line.dropped)):
        words += [f"{prefix}{key}={value}" for key, value in sorted(digests.items())]
    return f"{address} v{line.version} {' '.join(words)}\n"
