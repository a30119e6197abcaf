"""Cuts text into the terms that search compares. `words.js` does the same to a query.

Pagefind is given only these terms, since it cuts a text and a query at different marks.
"""

import re
import unicodedata
from functools import lru_cache

_NAMES = (
    "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi omicron pi rho - sigma tau "
    "upsilon phi chi psi omega"
)
GREEK = {name: chr(ord("α") + number) for number, name in enumerate(_NAMES.split()) if name != "-"}
_WORD = re.compile(r"[^\W_µΆ-ώ]+|[Ά-ώ]{4,}|[µΆ-ώ]")
"""A Greek letter is a symbol, unless it is part of a Greek word."""


def words(text: str) -> list[str]:
    """In lower case, without accents."""
    return list(map(_folded, _WORD.findall(unicodedata.normalize("NFC", text))))


@lru_cache(maxsize=65536)
def _folded(word: str) -> str:
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", word).lower())) or "0"


def terms(text: str) -> list[str]:
    """Its words, with each Greek letter's name turned into the letter."""
    return [GREEK.get(word, word) for word in words(text)]


def key(role: str, name: str) -> str:
    """One term for a whole name. Pagefind takes `ǂ` for a letter, so no word is a key or stems to one."""
    return "ǂ".join(["", role, *terms(name), ""])
