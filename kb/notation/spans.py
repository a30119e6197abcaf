"""The stretches of Markdown that mean something to kb. Lint and the site share these patterns."""

import re
from bisect import bisect
from collections.abc import Callable
from typing import NamedTuple

from kb.model.problems import KeyPath
from kb.notation.equations import ENVIRONMENTS

Mention = tuple[KeyPath, str, bool]
"""Where prose refers to something, the words that it uses, and whether they stand in a `\\formula`."""

_WORDS = (
    r"\\(?:[a-z]*text[a-z]*|[fmh]box|emph|tag\*?)\s*"
    r"\{(?:[^{}\\]++|\\.|\{(?:[^{}\\]++|\\.|\{(?:[^{}]++|\{[^{}]*+\})*+\})*+\})*+\}"
)
"""Text inside mathematics, where a dollar sign ends nothing."""
MATH = re.compile(
    rf"\$\$(?P<display>(?:[^$\\]++|{_WORDS}|\\.)++)\$\$"
    # No space just inside the dollars, and no digit just after, so that "$5 or $6" stays money.
    rf"|\$(?!\s)(?P<inline>(?:[^$\\\n]++|{_WORDS}|\\.|\n(?!\n))++)(?<!\s)\$(?!\d)",
    re.DOTALL,
)
"""Between dollar signs."""
_BARE = "|".join((*ENVIRONMENTS, "displaymath", "subequations", "aligned", "cases", "array", ".?matrix"))
_BACKSLASHED = (
    rf"\\\((?P<round>(?:[^\\\n]++|{_WORDS}|\\[^()]|\n(?!\n))++)\\\)"
    r"|\\\[(?P<square>(?:[^\\]++|\\[^\[\]])++)\\\]"
    rf"|\\(?P<bare>begin\{{(?P<environment>(?:{_BARE})\*?)\}}"
    r"(?:[^\\]++|\\(?!(?:begin|end)\{(?P=environment)\}).)*+\\end\{(?P=environment)\})"
)
_ESCAPED_WORDS = {
    "round": re.compile(r"(?=.*[^\W\d]{4})[^\\^_=+<>|{}]*", re.DOTALL),
    "square": re.compile(
        r"(?=.*[^\W\d]{3})[^\\^_=+<>|{}]*|(?:(?:[A-Z]{2}|pp?\. ?)?\d[\d\s,;.–-]*+)?[\s.…]*", re.DOTALL
    ),
}
"""Programs that write Markdown escape brackets so: `\\[12\\]`, `\\(optional\\)`."""
_INDEX = re.compile(r"\w\\\[[\w ,:+-]+")
"""And so `a\\[i+1\\]`."""
FORMULA = re.compile(r"\\formula\s*\{\s*(?P<name>[^{}\s]+)\s*\}")
EQREF = re.compile(r"\\(?P<style>eq|[cC]|auto)?ref\s*\{\s*(?P<label>[^{}\n]{1,200}?)\s*\}")
"""An equation of another record is `ID#label`."""
WIKI = re.compile(r"!?\[\[(?P<target>[^\[\]|\n\\]{1,200})(?:\\?\|(?P<alias>[^\[\]\n]{1,200}))?\]\]")
MENTION = re.compile(r"(?<![\w/.-])[A-Z][A-Z0-9]*+-\w+(?:[./-]\w+)*")
"""Anything shaped like an ID or address. `ANTH-LIT-606` does not mention `LIT-606`."""

_CODE = re.compile(r"`(?<!``)(?P<ticks>`{0,31}+)(?!`)(?s:.+?)(?<!`)`(?P=ticks)(?!`)")
"""It looks behind only after its first character, so that a search can skip ahead to that. Each length of
an unclosed run costs a search to the end, so the lengths are bounded."""
CODE_OR_MATH = re.compile(rf"\\[$`\\]|{_CODE.pattern}|{MATH.pattern}|{_BACKSLASHED}", re.DOTALL)
_CLOSING = {"inline": 1, "display": 2, "round": 2, "square": 2, "bare": 0}


class Span(NamedTuple):
    """Mathematics in a text. `start` and `end` take in its delimiters."""

    start: int
    end: int
    tex: str
    display: bool


def without_code(text: str) -> str:
    """A backtick inside mathematics is TeX's opening quote, and starts no code."""
    return CODE_OR_MATH.sub(lambda m: m[0] if m["ticks"] is None else " ", text) if "`" in text else text


def rewritten_outside_code(
    text: str, pattern: re.Pattern[str], rewrite: Callable[[re.Match[str]], str]
) -> str:
    code = (m.span() for m in CODE_OR_MATH.finditer(text) if m["ticks"] is not None) if "`" in text else ()
    edges = [edge for span in code for edge in span]
    return pattern.sub(lambda m: m[0] if bisect(edges, m.start()) % 2 else rewrite(m), text)


def span_of(match: re.Match[str]) -> Span | None:
    """For a match of a pattern that holds `CODE_OR_MATH`."""
    for kind in ("inline", "display", "round", "square", "bare"):
        if tex := match[kind]:
            if kind in _ESCAPED_WORDS and _ESCAPED_WORDS[kind].fullmatch(tex):
                return None
            if kind == "square" and _INDEX.fullmatch(
                match.string, max(match.start() - 1, 0), match.end(kind)
            ):
                return None
            # Each way in starts with a plain character, which lets a search skip ahead to it.
            tex = f"\\{tex}" if kind == "bare" else tex
            return Span(match.start(), match.end(kind) + _CLOSING[kind], tex, kind not in ("inline", "round"))
    return None


def shown_formulas(text: str) -> list[str]:
    return FORMULA.findall(without_code(text)) if "\\formula" in text else []


def longest_known(mention: str, resolve: Callable[[str], str | None]) -> tuple[str, str] | None:
    """The longest start of a mention that names something, and its address: `NOTE-1` in `NOTE-1-style`."""
    ends = [match.end() for match in re.finditer(r"\w+", mention[:200])][1:]
    for end in reversed(ends):
        if address := resolve(mention[:end]):
            return mention[:end], address
    return None
