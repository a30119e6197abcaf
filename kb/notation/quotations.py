"""Finds a correction's words in a text, as whole words."""

import re
import unicodedata
from collections.abc import Iterator

_UNSPACED = (
    "CJK", "IDEOGRAPHIC", "HIRAGANA", "KATAKANA", "HALFWIDTH", "HANGUL", "BOPOMOFO",
    "THAI", "LAO", "KHMER", "MYANMAR", "TIBETAN",
)  # fmt: skip
"""Scripts in which no space need end a word, by how Unicode's names for their letters begin."""
_COMMAND = re.compile(r"(?<!\\)(?:\\\\)*+\\[A-Za-z]+\Z")
_ESCAPE = re.compile(r"(?<!\\)(?:\\\\)*+\\\Z")
_NUMBER = re.compile(r"\d\.\d")
_JOINED = re.compile(r"[^\W_]_+[^\W_]")
_REACH = 80
"""How far around a place to look, so that a long text costs no more for each occurrence."""


def occurrences(text: str, quote: str, suggest: str = "") -> list[tuple[int, int]]:
    """Where a quote stands, however it is wrapped, except inside the wording that replaces it."""
    mended = list(_spans(text, suggest))
    return [
        (start, end)
        for start, end in _spans(text, quote)
        if not any(a <= start and end <= b for a, b in mended)
    ]


def replaced(text: str, spans: list[tuple[int, int]], words: str) -> str:
    r"""With a space wherever a TeX command would run into a letter: `a<b` becomes `a\le b`."""
    for start, end in sorted(spans, reverse=True):
        text = _joined(text[:start], _joined(words, text[end:]))
    return text


def _joined(left: str, right: str) -> str:
    runs_on = _COMMAND.search(left[-_REACH:]) and re.match("[A-Za-z]", right)
    return f"{left} {right}" if runs_on else left + right


def _spans(text: str, words: str) -> Iterator[tuple[int, int]]:
    pattern, at = re.compile(r"\s+".join(map(re.escape, words.split()))), 0
    while pattern.pattern and (match := pattern.search(text, at)):
        is_whole = not _is_inside_a_word(text, match.start()) and not _is_inside_a_word(text, match.end())
        if is_whole:
            yield match.span()
        at = match.end() if is_whole else match.start() + 1


def _is_inside_a_word(text: str, at: int) -> bool:
    """A TeX command, a decimal number and a name with underscores are each one word."""
    before, after = text[max(at - _REACH, 0) : at], text[at : at + _REACH]
    if not before or not after or after[0].isspace():
        return False
    if _ESCAPE.search(before) or unicodedata.category(after[0]).startswith("M"):
        return True
    if _COMMAND.search(before):
        return after[0].isascii() and after[0].isalpha()
    if _is_letter(before[-1]) and _is_letter(after[0]):
        return True
    near = before + after
    return any(
        (match := pattern.match(near, start)) and match.end() > len(before)
        for pattern in (_NUMBER, _JOINED)
        for start in range(max(len(before) - 3, 0), len(before))
    )


def _is_letter(character: str) -> bool:
    """A digit or an accent counts, but not a superscript."""
    category = unicodedata.category(character)
    is_unspaced = unicodedata.name(character, "").startswith(_UNSPACED)
    return (category[0] in "LM" or category == "Nd") and not is_unspaced
