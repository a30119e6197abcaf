"""Finds the markers that git leaves in a file that it could not merge."""

import re

ADVICE = "git left a merge conflict here: keep the lines that you want, and delete the marker lines"

_MARKERS = ("<<<<<<< ", "||||||| ", ">>>>>>> ")
_DIVIDER = re.compile(r"^=======\r?$", re.MULTILINE)
_CONFLICT = re.compile(r"^<{7} .*?(?:^>{7} |\Z)", re.MULTILINE | re.DOTALL)
_TITLE = re.compile(r"^title *:", re.MULTILINE | re.IGNORECASE)


def first_marker(text: str) -> int | None:
    """The line of the first marker, from 1. `=======` alone is none: it may underline a Markdown heading."""
    text = "\n" + text
    starts = [start for marker in _MARKERS if (start := text.find("\n" + marker)) >= 0]
    return text.count("\n", 0, min(starts) + 1) if starts else None


def first_divider(text: str) -> int | None:
    """The line of a `=======` whose fellow markers were deleted, for a file that does not parse."""
    return text.count("\n", 0, found.start()) + 1 if (found := _DIVIDER.search(text)) else None


def record_advice(record_id: str, text: str) -> str:
    """Two titles suggest two records that were given the same ID."""
    conflicts = (_DIVIDER.split(conflict, 1) for conflict in _CONFLICT.findall(text))
    if not any(len(sides) == 2 and all(map(_TITLE.search, sides)) for sides in conflicts):
        return ADVICE
    return (
        f"{ADVICE}. If each branch filed a different record as {record_id}: `git merge --abort`, "
        f"`kb rename {record_id} NEW-ID`, commit, and merge again"
    )
