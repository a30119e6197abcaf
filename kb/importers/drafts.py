"""A record as its source gives it, before it meets the project."""

import re
import unicodedata
from collections import Counter
from dataclasses import dataclass, field
from typing import Any

from kb.model.address import ID, canonical
from kb.model.digests import digest
from kb.model.problems import KbError, Problem, Severity
from kb.model.roles import NAMED_GROUPS

NUMBERED = re.compile(r"[A-Za-z][A-Za-z0-9]*-(?:\d+|tmp\w+)")
NO_ARGUMENT = re.compile(
    r"[\W_]*(?:(?:to ?do|tbd|tba|wip|fixme)\b.*|(?:(?:the|this) )?(?:proof )?(?:is )?(?:an? )?"
    r"(?:sorry|missing|omitted|exercise|to be \w+|left (?:to|as|for) \w+)\b(?:[\W_]+\w+){0,2}[\W_]*)",
    re.IGNORECASE | re.DOTALL,
)
"""A proof that is only a promise."""
_MAX_WARNINGS = 500
_SMALL_WORDS = re.compile(r"an?|the|of|for|and|or|is|are|be|to|in|on|with|that|we|its?|has|have|let|if")


@dataclass
class Draft:
    file: str
    text: str
    """What it was read from, for finding lines."""
    line: int = 1
    """Where that text starts in the file."""
    format: str = "note"
    """`note`, `bibtex` or `latex`. One never updates a record from another, whose fields it would delete."""
    id: str = ""
    data: dict[str, Any] = field(default_factory=dict)
    """A record in its long form."""
    loose: dict[str, Any] = field(default_factory=dict)
    """Front matter that becomes links or `extra`, once it is known which kinds of record exist."""
    problems: list[Problem] = field(default_factory=list)
    footnotes: dict[str, str] = field(default_factory=dict)
    """By label, until it is known which texts use them."""
    labels: dict[str, str] = field(default_factory=dict)
    """Of what is no statement, each with its heading if it is a section."""
    support_cells: dict[str, str] = field(default_factory=dict)
    """By the name of each claim of a table that has a route."""
    _repeats: Counter[str] = field(default_factory=Counter)

    @property
    def formerly(self) -> list[str]:
        return list(self.data.get("formerly", ()))

    @property
    def has_errors(self) -> bool:
        return any(problem.severity == "error" for problem in self.problems)

    def keep(self, key: str, value: Any) -> None:
        """Put what has no other place under `extra`."""
        extra = self.data.setdefault("extra", {})
        extra[unused(key, extra, "_{}")] = value

    def add(self, group: str, wanted: str, entry: dict[str, Any]) -> str:
        """The entry's name, which is numbered from 2 if it is taken."""
        name = self._free(wanted, "-{}", [self.data.get(each, {}) for each in NAMED_GROUPS])
        self.data.setdefault(group, {})[name] = entry
        return name

    def add_section(self, heading: str, text: str) -> None:
        sections = self.data.setdefault("sections", {})
        sections[self._free(heading, " ({})", [sections])] = text

    def _free(self, wanted: str, suffix: str, taken: list[dict[str, Any]]) -> str:
        """As `unused`, but it goes on counting from where it last stopped."""
        name = wanted
        while any(name in names for names in taken):
            self._repeats[wanted + suffix] += 1
            name = wanted + suffix.format(self._repeats[wanted + suffix] + 1)
        return name

    def report(self, severity: Severity, code: str, message: str, near: str = "") -> None:
        # Finding a line takes a pass over the text.
        if severity == "error" or len(self.problems) < _MAX_WARNINGS:
            self.problems.append(Problem(self.file, self.line_of(near), 1, severity, code, message))
        elif len(self.problems) == _MAX_WARNINGS:
            message = f"there are more warnings than these {_MAX_WARNINGS}"
            self.problems.append(Problem(self.file, self.line, 1, "warning", "limit", message))

    def line_of(self, words: str) -> int:
        if (at := self.text.find(words)) < 0:
            # Reading may have changed the margins of its lines, or its bars.
            at = self.text.find(max(map(str.strip, re.split(r"[\n|]", words)), key=len))
        return self.line + self.text.count("\n", 0, max(at, 0))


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


def first_words(text: str) -> str:
    """As a name. Unlike a number, it still means the same entry when another is put before that."""
    words = re.findall(
        r"(?<![\\\w])[^\W\d_]{2,20}\b", re.sub(r"\$[^$]*\$|(?<![\w)])\([^()]*\)", " ", text[:300].lower())
    )
    return "-".join([word for word in words if not _SMALL_WORDS.fullmatch(word)][:3])


def slug(text: str) -> str:
    return "-".join(re.findall(r"\w+", unicodedata.normalize("NFC", text)))[:120].strip("-")
