"""A file's text, line by line, between the disk and a browser."""

import re
from collections import Counter
from difflib import SequenceMatcher
from typing import NamedTuple

BOM = "\ufeff"
MARKERS = ("<<<<<<< on disk\n", "=======\n", ">>>>>>> your draft\n")

_LINE = re.compile(r"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+")
_ENDING = re.compile(r"\r\n|\r|\n")


class _Edit(NamedTuple):
    start: int
    end: int
    lines: list[str]


def as_typed(text: str) -> str:
    """What a textarea makes of a file: no BOM, and LF alone."""
    return _ENDING.sub("\n", text.removeprefix(BOM))


def as_stored(typed: str, original: str) -> str:
    """Undo `as_typed`. An untouched line keeps its own ending, and a new one takes the file's usual."""
    usual = Counter(_ENDING.findall(original) or "\n").most_common(1)[0][0]
    lines = _LINE.findall(original.removeprefix(BOM))
    for edit in reversed(_edits(original, typed)):
        lines[edit.start : edit.end] = [line.replace("\n", usual) for line in edit.lines]
    return BOM * original.startswith(BOM) + "".join(lines)


def merged(base: str, disk: str, draft: str) -> str:
    """Both sides' edits of `base`. Where they touch the same lines, both versions stand between `MARKERS`."""
    base, disk, draft = (as_typed(text).removesuffix("\n") + "\n" for text in (base, disk, draft))
    lines = _lines(base)
    sides = _edits(base, disk), _edits(base, draft)
    for start, end in reversed(_regions(sides[0] + sides[1])):
        theirs, mine = (_applied(lines, start, end, edits) for edits in sides)
        if theirs == lines[start:end]:
            lines[start:end] = mine
        elif mine in (lines[start:end], theirs):
            lines[start:end] = theirs
        else:
            lines[start:end] = [MARKERS[0], *theirs, MARKERS[1], *mine, MARKERS[2]]
    return "".join(lines)


def marked(base: str, text: str) -> list[tuple[str, bool]]:
    """Each line of the text, and whether it differs from `base`."""
    changed = {number for edit in _edits(text, base) for number in range(edit.start, edit.end)}
    return [(line, number in changed) for number, line in enumerate(_lines(text))]


def _lines(text: str) -> list[str]:
    return _LINE.findall(as_typed(text))


def _edits(before: str, after: str) -> list[_Edit]:
    new = _lines(after)
    steps = SequenceMatcher(None, _lines(before), new).get_opcodes()
    return [_Edit(start, end, new[low:high]) for step, start, end, low, high in steps if step != "equal"]


def _regions(edits: list[_Edit]) -> list[tuple[int, int]]:
    """The stretches that are edited. Edits share one when they overlap, or when their order is in doubt."""
    regions: list[tuple[int, int]] = []
    for start, end, _ in sorted(edits):
        low, high = regions[-1] if regions else (-1, -1)
        if start < high or (start == high and (start == end or low == high)):
            regions[-1] = low, max(high, end)
        else:
            regions.append((start, end))
    return regions


def _applied(lines: list[str], start: int, end: int, edits: list[_Edit]) -> list[str]:
    part = lines[start:end]
    for edit in reversed(edits):
        if start <= edit.start and edit.end <= end:
            part[edit.start - start : edit.end - start] = edit.lines
    return part
