"""Finds the markers that git leaves in a file that it could not merge."""

import re

ADVICE = "git left a merge conflict here: keep the lines that you want, and delete the marker lines"

_MARKER = re.compile(r"^(?:<{7}|\|{7}|>{7})(?= |\r?$)", re.MULTILINE)


def first_marker(text: str) -> int | None:
    """The line of the first marker, from 1. `=======` alone is none: it underlines a Markdown heading."""
    # The plain searches are many times as fast, and nearly every file passes them.
    match = ("<<<<<<<" in text or ">>>>>>>" in text or "|||||||" in text) and _MARKER.search(text)
    return text.count("\n", 0, match.start()) + 1 if match else None
