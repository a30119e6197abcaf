"""The one text that a paper becomes. Its groups are balanced, and each part knows its file and line."""

from bisect import bisect_right

from kb.importers.drafts import bad_file
from kb.importers.readers.latex.definitions import Definitions
from kb.importers.readers.latex.marks import Marks, Place
from kb.importers.readers.latex.theorems import Theorems
from kb.notation.tokens import is_command

MAX_DEPTH = 60
"""Of groups, and of files within files."""


class Flat:
    def __init__(self, marks: Marks, definitions: Definitions, theorems: Theorems) -> None:
        self._marks, self._definitions, self._theorems = marks, definitions, theorems
        self.open: list[str] = []
        """Each environment's name, or `{`."""
        self._opened: list[Place] = []
        self._pieces: list[str] = []
        self._starts: list[int] = []
        self._places: list[Place] = []
        self._length = 0

    def text(self) -> str:
        self._close_groups(0)
        return "".join(self._pieces)

    def place(self, offset: int) -> Place:
        return self._places[max(bisect_right(self._starts, offset) - 1, 0)]

    def add(self, text: str, place: Place) -> None:
        if text[:1].isalpha() and self._pieces and is_command(self._pieces[-1]):
            text = " " * self._pieces[-1][-1].isalpha() + text
        if not self._places or self._places[-1] != place:
            self._starts.append(self._length)
            self._places.append(place)
        self._pieces += filter(None, [text])
        self._length += len(text)

    def keep(self, source: str, cause: str, place: Place) -> None:
        self.add(self._marks.kept(place, source, cause), place)

    def enter(self, name: str, place: Place) -> None:
        if len(self.open) >= MAX_DEPTH:
            raise bad_file(*place, "limit", f"this is nested more than {MAX_DEPTH} deep, which is the limit")
        self.open.append(name)
        self._opened.append(place)
        self._definitions.enter()
        self.add(name if name == "{" else rf"\begin{{{name}}}", place)

    def leave(self, name: str, place: Place) -> None:
        closer = "}" if name == "{" else rf"\end{{{name}}}"
        if name not in (self.open[-1:] if name == "{" else self.open):
            return self.keep(closer, f"this {closer} closes nothing", place)
        self._close_groups(len(self.open) - self.open[::-1].index(name))
        del self.open[-1], self._opened[-1]
        self._definitions.leave()
        return self.add(closer, place)

    def _close_groups(self, depth: int) -> None:
        while len(self.open) > depth:
            name, place = self.open[-1], self._opened[-1]
            cause = "this { is never closed" if name == "{" else rf"this \begin{{{name}}} has no \end"
            # A statement would take in all that follows it.
            if name == "proof" or self._theorems.get(name):
                raise bad_file(*place, "syntax", cause)
            self._marks.warn(place, "syntax", cause)
            self.leave(name, place)
