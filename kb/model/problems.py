"""What can be wrong, and where."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal, NamedTuple

Severity = Literal["error", "warning"]
KeyPath = tuple[str | int, ...]
"""The keys and indexes that lead to a value in a record, such as `("claims", "C1", "assumes", 0)`."""


@dataclass(frozen=True, order=True)
class Problem:
    """A fault at a place in a file. Lines and columns count from 1."""

    file: str
    line: int
    column: int
    severity: Severity
    code: str
    message: str

    def __str__(self) -> str:
        return f"{self.file}:{self.line}:{self.column}: {self.severity}: {self.message} [{self.code}]"


class Finding(NamedTuple):
    """A fault in a record's meaning. `store` turns it into a `Problem` by looking up its position."""

    record: str
    path: KeyPath
    severity: Severity
    code: str
    message: str
    near: str = ""
    """Text inside the value to point at, when the value is long."""


class KbError(Exception):
    """A refusal to show without a traceback. `status` is 1 for a faulty record, 2 for an unusable call."""

    def __init__(self, message: str, *, status: int = 2, problems: Iterable[Problem] = ()) -> None:
        super().__init__(message)
        self.status = status
        self.problems = tuple(problems)


def nearest(word: str, choices: Iterable[str], least: int = 50) -> str:
    """The ending "; did you mean 'x'?" for a message, or nothing when no choice is `least` percent alike."""
    from rapidfuzz import fuzz, process

    best = process.extractOne(word, list(choices), scorer=fuzz.ratio, processor=str.lower, score_cutoff=least)
    return f"; did you mean '{best[0]}'?" if best else ""
