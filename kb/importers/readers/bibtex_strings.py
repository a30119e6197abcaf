"""The values of BibTeX fields, joined up and with `@string` names written out, within limits."""

import re
from collections.abc import Sequence

from bibtexparser.model import Block, String

from kb.importers.drafts import bad_file
from kb.notation.bibtex_text import is_balanced

_MONTHS = "January February March April May June July August September October November December"
_MAX_IN_A_VALUE = 100_000
_MAX_IN_A_FILE = 10_000_000
"""The characters that names may stand for. A large file may have ten times its length."""


class Strings:
    """Raises `KbError` for a file that is past a limit."""

    def __init__(self, file: str, length: int, definitions: Sequence[String]) -> None:
        self._file, self._limit, self._added = file, max(_MAX_IN_A_FILE, 10 * length), 0
        self._values = {month[:3].lower(): month for month in _MONTHS.split()}
        for string in definitions:
            self._values[string.key.lower()] = self.value(string.value, string) or ""

    def value(self, source: str, block: Block) -> str | None:
        """`"A " # name # {B}` joined up, which bibtexparser leaves undone. None if it is not of that form."""
        pieces, added = [], 0
        for part in _parts(source):
            if part[:1] + part[-1:] in ("{}", '""') and is_balanced(part[1:-1] + " "):
                if part[0] == '"' and re.search(r'"\s+\w+\s*=\s*"', part):
                    return None
                pieces.append(part[1:-1])
            elif re.search(r'[{}"=]', part):
                return None
            else:
                pieces.append(self._values.get(part.lower(), part))
                added += len(pieces[-1])
        self._added += added
        if added > _MAX_IN_A_VALUE or self._added > self._limit:
            limit, where = (
                (_MAX_IN_A_VALUE, "one value") if added > _MAX_IN_A_VALUE else (self._limit, "the file")
            )
            message = f"@string names stand for more than {limit:,} characters in {where}, which is the limit"
            raise bad_file(self._file, (block.start_line or 0) + 1, "limit", message)
        return "".join(pieces)


def _parts(source: str) -> list[str]:
    """What stands between the `#` signs that join."""
    parts, start, depth, quoted = [], 0, 0, False
    for sign in re.finditer(r'[{}#]|(?<!\\)"', source):
        depth += (sign[0] == "{") - (sign[0] == "}")
        quoted ^= sign[0] == '"' and depth == 0
        if sign[0] == "#" and depth == 0 and not quoted:
            parts.append(source[start : sign.start()].strip())
            start = sign.end()
    return [*parts, source[start:].strip()]
