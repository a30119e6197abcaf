"""The files of a paper, as tokens that know their lines. Nothing outside the paper's folder is read."""

import os
import re
import unicodedata
from bisect import bisect_right
from collections.abc import Iterable, Sequence
from pathlib import Path
from textwrap import dedent

from kb.importers.drafts import bad_file
from kb.importers.readers.latex.blocks import escaped
from kb.importers.readers.latex.marks import RESERVED, Code, Label, Link, Marks, Place
from kb.importers.text_files import read_text
from kb.notation.equations import labels_in
from kb.notation.tokens import TOKEN, Stream
from kb.store.folders import real

MAX_BYTES = 5_000_000
"""Of all the files of one paper, each as often as it is read."""

_LISTINGS = r"[A-Za-z]*[vV]erbatim|lstlisting|minted|alltt|comment|filecontents"
_DRAWINGS = (
    r"tikzpicture|tikzcd|pspicture|picture|xy|forest|algorithmic|algorithm|algorithm2e|tabbing|prooftree"
)
_LITERAL = re.compile(
    rf"\\begin\s*\{{(?P<environment>(?:(?P<listing>{_LISTINGS})|{_DRAWINGS})\*?)\}}"
    r"(?P<inside>(?:(?!\\begin\{(?P=environment)\}).)*?)\\end\s*\{(?P=environment)\}"
    r"|\\(?:verb\*?|lstinline)(?P<fence>[^\sA-Za-z{}\[\\])(?!#\d)(?P<verb>[^\n]{0,1000}?)(?P=fence)"
    r"|\\lstinline\{(?!#\d)(?P<braced>[^{}\n]{1,1000})\}"
    r"|\\(?P<link>url|href)\s*\{(?!#)(?P<url>(?:[^{}#\n]|#(?!\d)){1,2000})\}"
    rf"|{TOKEN.pattern}",
    re.DOTALL,
)
_SETTINGS = re.compile(r"\A(?:\[[^\]\n]*\])?(?:\{\w+\})?")


class File(Stream):
    """What TeX would not read as tokens, such as `verbatim`, is a mark."""

    def __init__(self, path: Path, text: str, marks: Marks) -> None:
        self.path, self._marks = path, marks
        text = RESERVED.sub("\ufffd", unicodedata.normalize("NFC", text))
        self._line_starts = [0, *(found.end() for found in re.finditer("\n", text))]
        found = [match for match in _LITERAL.finditer(text) if match[0][0] != "%"]
        super().__init__([self._literal(match) if match.lastindex else match[0] for match in found])
        self._offsets = [len(text), *(match.start() for match in reversed(found))]
        self._unread = len(self.rest)
        self._taken: list[str] = []

    @property
    def unread(self) -> int:
        """How many of the tokens that are left are the file's own, and not a macro's."""
        self._unread = min(self._unread, len(self.rest))
        return self._unread

    def push(self, tokens: Sequence[str]) -> None:
        self._unread = self.unread
        super().push(tokens)

    def take(self) -> str:
        self._taken.append(super().take())
        return self._taken[-1]

    def note(self) -> None:
        """What is taken from now on can be given back."""
        self._taken = []

    def give_back(self) -> int:
        """So that the arguments of a command that cannot be read are not lost with it. How many tokens."""
        self.push(self._taken)
        return len(self._taken)

    @property
    def place(self) -> Place:
        """Of the last token that was taken from the file."""
        return self._place(self._offsets[min(self.unread + 1, len(self._offsets) - 1)])

    def _place(self, offset: int) -> Place:
        return Place(str(self.path), bisect_right(self._line_starts, offset))

    def _literal(self, match: re.Match[str]) -> str:
        place, source = self._place(match.start()), match[0]
        if match["link"]:
            return self._marks.add(Link(place, source, re.sub(r"\\(?=[_%&#~])", "", match["url"].strip())))
        if match["fence"] or match["braced"]:
            return self._marks.add(Code(place, source, match["braced"] or match["verb"]))
        if match["listing"] in ("comment", "filecontents"):
            return " "
        cause = "" if match["listing"] else f"the environment {match['environment']} cannot be converted"
        inside = (
            _SETTINGS.sub("", match["inside"])
            if match["listing"] in ("lstlisting", "minted")
            else match["inside"]
        )
        text = dedent(inside if match["listing"] else source).strip("\n").rstrip()
        kind = "Algorithm" if "algorithm" in match["environment"] else "Figure"
        labels = [Label(place, "", name, kind, escaped(name)) for name in labels_in(source) if cause]
        return "".join(map(self._marks.add, (Code(place, source, text, True, cause), *labels)))


class Folder:
    def __init__(self, main: Path, marks: Marks) -> None:
        self.path, self._marks = main.parent, marks
        self._real = real(self.path)
        self._size = 0
        self.read: set[Path] = set()
        """The real path of each file."""

    def find(self, name: str, suffixes: Iterable[str], near: Iterable[Path] = ()) -> Path | None:
        """A name is meant from the paper's folder, or failing that from one of those `near`."""
        paths = (
            Path(os.path.normpath(folder / (name + s))) for folder in (self.path, *near) for s in suffixes
        )
        return next((path for path in paths if os.path.isfile(path) and self.holds(path)), None)  # noqa: PTH113

    def holds(self, path: Path) -> bool:
        return real(path).is_relative_to(self._real)

    def why_not(self, name: str) -> str:
        return f"'{name}' " + (
            "is not found" if self.holds(self.path / name) else "is outside the paper's folder"
        )

    def open(self, path: Path) -> File:
        self.read.add(real(path))
        text = read_text(path, MAX_BYTES)
        # An empty file costs time too.
        self._size += len(text) + 1000
        if self._size > MAX_BYTES:
            message = f"with this file the paper is larger than {MAX_BYTES // 10**6} MB, which is the limit"
            raise bad_file(str(path), 1, "limit", message)
        return File(path, text, self._marks)
