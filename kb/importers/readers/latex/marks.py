"""What is not yet words. A numbered mark keeps its place in the text until the whole paper is known."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple, TypeVar

from kb.model.problems import Problem

MARK = re.compile("\ue010(\\d+)\ue011")
RESERVED = re.compile("[\ue010-\ue01f]")


class Place(NamedTuple):
    file: str
    line: int


@dataclass(eq=False)
class Mark:
    place: Place
    source: str
    """Its LaTeX."""


@dataclass(eq=False)
class Code(Mark):
    text: str
    is_block: bool = False
    cause: str = ""
    """Why it is shown as source, if the paper does not show it so. It is reported when it is shown."""


@dataclass(eq=False)
class Maths(Mark):
    tex: str
    display: bool


@dataclass(eq=False)
class Link(Mark):
    url: str
    words: str = ""


@dataclass(eq=False)
class Picture(Mark):
    name: str


@dataclass(eq=False)
class Label(Mark):
    name: str
    kind: str = ""
    shown: str = ""
    """Of an item or a figure, which has no entry to lead to."""


@dataclass(eq=False)
class Ref(Mark):
    command: str
    labels: list[str]


@dataclass(eq=False)
class Cite(Mark):
    command: str
    keys: list[str]
    before: str
    after: str


@dataclass(eq=False)
class Key(Mark):
    r"""Says something of what holds it, and shows nothing: `\uses`, `\lean`, `\title`."""

    key: str
    raw: str
    text: str


@dataclass(eq=False)
class Heading(Mark):
    level: int
    """0 for a chapter."""
    title: str
    is_numbered: bool


@dataclass(eq=False)
class Footnote(Mark):
    body: str


@dataclass(eq=False)
class Block(Mark):
    """A theorem and its like, a proof, or an item of a bibliography."""

    environment: str
    title: str
    body: str


M = TypeVar("M", bound=Mark)


@dataclass
class Marks:
    every: list[Mark] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)

    def add(self, mark: Mark) -> str:
        self.every.append(mark)
        return f"\ue010{len(self.every) - 1}\ue011"

    def verbatim(self, markdown: str) -> str:
        """Markdown that nothing escapes or breaks."""
        return self.add(Mark(Place("", 0), markdown))

    def at(self, match: re.Match[str]) -> Mark:
        return self.every[int(match[1])]

    def within(self, text: str, kind: type[M]) -> Iterator[M]:
        """Also in its footnotes, and not in its blocks."""
        for mark in map(self.at, MARK.finditer(text)):
            if isinstance(mark, kind):
                yield mark
            if isinstance(mark, Footnote):
                yield from self.within(mark.body, kind)

    def keys(self, text: str, key: str) -> list[Key]:
        return [mark for mark in self.within(text, Key) if mark.key == key]

    def replaced(self, text: str, by: Callable[[Mark], str]) -> str:
        return MARK.sub(lambda match: by(self.at(match)), text)

    def restored(self, text: str) -> str:
        """With the LaTeX of each mark."""
        return self.replaced(text, lambda mark: mark.source)

    def warn(self, place: Place, code: str, message: str) -> None:
        self.problems.append(Problem(*place, 1, "warning", code, message))

    def kept(self, place: Place, source: str, cause: str) -> str:
        """What cannot be converted stays as source, and is reported."""
        self.warn(place, "kept-as-source", f"{cause}, and is kept as source")
        return self.add(Code(place, source, source))


def listed(text: str) -> list[str]:
    """The labels, keys or names between commas."""
    return [" ".join(item.split()) for item in text.split(",") if item.strip()]
