"""The stretches of Markdown that mean something to kb. Lint and the site share these patterns."""

import re
from collections.abc import Callable, Iterator

from kb.model.problems import KeyPath

Mention = tuple[KeyPath, str, bool]
"""Where prose refers to something, the words that it uses, and whether they stand in a `\\formula`."""

MATH = re.compile(
    r"\$\$(?P<display>(?:[^$\\]++|\\.)++)\$\$"
    # No space just inside the dollars, and no digit just after, so that "$5 or $6" stays money.
    r"|\$(?!\s)(?P<inline>(?:[^$\\\n]++|\\.|\n(?!\n))++)(?<!\s)\$(?!\d)",
    re.DOTALL,
)
FORMULA = re.compile(r"\\formula\s*\{\s*(?P<name>[^{}\s]+)\s*\}")
DEFINES = re.compile(r"\\(?:(?:re)?newcommand|providecommand|g?def|let)(?![A-Za-z])")
"""A command that defines a macro."""
MENTION = re.compile(r"(?<![\w/.-])[A-Z][A-Z0-9]*+-\w+(?:[./-]\w+)*")
"""Anything shaped like an ID or address. `ANTH-LIT-606` does not mention `LIT-606`."""

CODE = re.compile(r"`(?<!``)(?P<ticks>`{0,31}+)(?!`)(?s:.+?)(?<!`)`(?P=ticks)(?!`)")
"""It looks behind only after its first character, so that a search can skip ahead to that. Each length of
an unclosed run costs a search to the end, so the lengths are bounded."""
CODE_OR_MATH = re.compile(rf"\\[$`\\]|{CODE.pattern}|{MATH.pattern}", re.DOTALL)


def without_code(text: str) -> str:
    return CODE.sub(" ", text) if "`" in text else text


def mathematics(text: str) -> Iterator[str]:
    """The TeX between dollar signs, outside code."""
    for match in CODE_OR_MATH.finditer(text):
        if tex := match["inline"] or match["display"]:
            yield tex


def shown_formulas(text: str) -> list[str]:
    return FORMULA.findall(without_code(text)) if "\\formula" in text else []


def longest_known(mention: str, resolve: Callable[[str], str | None]) -> tuple[str, str] | None:
    """The longest start of a mention that names something, and its address: `NOTE-1` in `NOTE-1-style`."""
    ends = [match.end() for match in re.finditer(r"\w+", mention[:200])][1:]
    for end in reversed(ends):
        if address := resolve(mention[:end]):
            return mention[:end], address
    return None


def occurrences(text: str, quote: str, suggest: str = "") -> list[tuple[int, int]]:
    """Where a quote stands, however it is wrapped, except inside the wording that replaces it."""

    def spans(words: str) -> list[tuple[int, int]]:
        pattern = r"\s+".join(map(re.escape, words.split()))
        return [match.span() for match in re.finditer(pattern, text)] if pattern else []

    mended = spans(suggest)
    return [
        (start, end) for start, end in spans(quote) if not any(a <= start and end <= b for a, b in mended)
    ]
