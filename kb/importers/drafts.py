"""A record as its source gives it, before it meets the project."""

import re
import unicodedata
from dataclasses import dataclass, field
from typing import Any

from kb.model.address import ID, canonical
from kb.model.digests import digest
from kb.model.problems import KbError, Problem, Severity

NUMBERED = re.compile(r"[A-Za-z][A-Za-z0-9]*-(?:\d+|tmp\w+)")


@dataclass
class Draft:
    file: str
    text: str
    """What it was read from, for finding lines."""
    line: int = 1
    """Where that text starts in the file."""
    format: str = "note"
    """`note` or `bibtex`. One never updates a record from the other, whose fields it would delete."""
    id: str = ""
    data: dict[str, Any] = field(default_factory=dict)
    """A record in its long form."""
    loose: dict[str, Any] = field(default_factory=dict)
    """Front matter that becomes links or `extra`, once it is known which kinds of record exist."""
    problems: list[Problem] = field(default_factory=list)

    @property
    def formerly(self) -> list[str]:
        return list(self.data.get("formerly", ()))

    def keep(self, key: str, value: Any) -> None:
        """Put what has no other place under `extra`."""
        extra = self.data.setdefault("extra", {})
        extra[unused(key, extra, "_{}")] = value

    def report(self, severity: Severity, code: str, message: str, near: str = "") -> None:
        self.problems.append(Problem(self.file, self.line_of(near), 1, severity, code, message))

    def line_of(self, words: str) -> int:
        return self.line + self.text.count("\n", 0, max(self.text.find(words), 0))


def bad_file(file: str, line: int, code: str, message: str) -> KbError:
    return KbError(message, status=1, problems=[Problem(file, line, 1, "error", code, message)])


def unused(name: str, taken: dict[str, Any], suffix: str) -> str:
    """The name, numbered from 2 if it is taken."""
    number, free = 1, name
    while free in taken:
        number += 1
        free = name + suffix.format(number)
    return free


def as_id(word: str) -> str | None:
    """`note-12` and `LIT-doe2020` are IDs. `my-notes` only has the shape of one."""
    plain = NUMBERED.fullmatch(word) or word.partition("-")[0].isupper()
    return canonical(word) if plain and ID.fullmatch(word) else None


def literature_id(key: str) -> str:
    """The citation key alone gives it, so that it does not depend on the order or the company of entries."""
    is_id = key.upper().startswith("LIT-") and ID.fullmatch(key)
    return canonical(key) if is_id else f"LIT-{slug(key) or digest(key)}"


def slug(text: str) -> str:
    return "-".join(re.findall(r"\w+", unicodedata.normalize("NFC", text)))[:120].strip("-")
