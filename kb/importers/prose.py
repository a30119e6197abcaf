"""Finds the prose in a draft, and rewrites it around its code and mathematics."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from typing import Any, NamedTuple

from kb.model.roles import STATEMENTS
from kb.notation.scanning import running_text
from kb.notation.spans import CODE_OR_MATH, span_of

Place = tuple[dict[str, Any], str]
"""A piece of prose, as its holder and its key."""


class Found(NamedTuple):
    """A match whose groups give the text as it is, with any code and mathematics in them."""

    match: re.Match[str]
    text: str

    def part(self, group: str | int = 0) -> str:
        return self.text[slice(*self.match.span(group))]

    @property
    def before(self) -> str:
        return self.text[max(self.match.start() - 1, 0) : self.match.start()]

    @property
    def after(self) -> str:
        return self.text[self.match.end() : self.match.end() + 1]


def places(data: dict[str, Any]) -> list[Place]:
    """Each piece of prose that a reader can give. Titles come first."""
    return [*titles(data), *passages(data)]


def titles(data: dict[str, Any]) -> list[Place]:
    return [(holder, "title") for holder in (data, *_entries(data, *STATEMENTS)) if "title" in holder]


def passages(data: dict[str, Any]) -> list[Place]:
    """The prose that may have several paragraphs."""
    entries = _entries(data, "assumptions", *STATEMENTS, "bearings", "promote_when")
    routes = [route for entry in entries for route in entry.get("support", ())]
    found = [
        (data, "summary"),
        *((data["sections"], heading) for heading in data.get("sections", ())),
        *((entry, "text") for entry in (*entries, *routes)),
        *((revision, "note") for revision in data.get("history", ())),
    ]
    return [(holder, key) for holder, key in found if key in holder]


def _entries(data: dict[str, Any], *groups: str) -> list[dict[str, Any]]:
    return [entry for group in groups for entry in data.get(group, {}).values()]


def find(pattern: re.Pattern[str], text: str) -> Iterator[Found]:
    """The matches outside code and mathematics."""
    if pattern.search(text):
        yield from (Found(match, text) for match in pattern.finditer(masked(text)))


def substitute(pattern: re.Pattern[str], replace: Callable[[Found], str], text: str) -> str:
    return spliced(text, ((*found.match.span(), replace(found)) for found in find(pattern, text)))


def spliced(text: str, changes: Iterable[tuple[int, int, str]]) -> str:
    """Each change has a start, an end and new words. They are in order."""
    pieces, done = [], 0
    for start, end, words in changes:
        pieces += [text[done:start], words]
        done = end
    return "".join([*pieces, text[done:]])


@lru_cache(maxsize=4)
def masked(text: str) -> str:
    """As long as the text, with a filler for code and mathematics."""

    def hide(match: re.Match[str]) -> str:
        return "\1" * len(match[0]) if match[0][0] == "`" or span_of(match) else match[0]

    return CODE_OR_MATH.sub(hide, running_text(text))
