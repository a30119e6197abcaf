"""Counts the brackets that TeX leaves open. The library's search for their ends doubles with each one."""

import re
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass

_NAMES = r"(?:[aA]ngle|ang|[bB]race|brack(?:et)?|paren(?:thesis)?|[vV]ert|floor|ceil|group|moustache)"
_SIZE = r"\\[bB]igg?"
_ANY = r"(?![A-Za-z])\s*(?:\\[A-Za-z]+|\\?.)"
_END = "(?![A-Za-z])"
_TOKEN = re.compile(
    rf"(?P<enter>\{{|\\left{_ANY}|\\begin(?:group)?{_END})|(?P<leave>\}}|\\right{_ANY}|\\end(?:group)?{_END})"
    rf"|(?P<open>[(\[]|\\\{{|{_SIZE}l{_ANY}|\\(?:ll?{_NAMES}|[ul]lcorner){_END})"
    rf"|(?P<close>[)\]⟩⌋⌉⟧]|\\\}}|{_SIZE}r{_ANY}|\\(?:rr?{_NAMES}|[ul]rcorner){_END})"
    rf"|(?P<row>&|\\\\|\\(?:color|[a-z]+style|over|atop|choose|brace|brack){_END})"
    rf"|(?:{_SIZE}m?|\\middle){_ANY}|%[^\n]*|\\[A-Za-z]+|\\?\S",
    re.DOTALL,
)


@dataclass
class _Group:
    open: int = 0
    stuck: int = 0
    """Those that the groups inside it left open."""
    owed: int = 0
    """The arguments that its last commands still take."""


def most_unclosed(tex: str, arity: Callable[[str], int]) -> int:
    """The most in one row. A bracket closes none outside its group, and none if it is an argument."""
    groups, most = [_Group()], 0
    for token in _TOKEN.finditer(tex):
        group, kind, text = groups[-1], token.lastgroup, token[0]
        is_argument, group.owed = group.owed > 0, max(group.owed - 1, 0)
        if kind == "enter":
            groups.append(_Group())
        elif kind == "leave" and len(groups) > 1:
            groups.pop()
            groups[-1].stuck += group.open + group.stuck
        elif kind == "open" or unicodedata.category(text[0]) == "Ps":
            group.open += 1
        elif kind == "close":
            group.open -= group.open > 0 and not is_argument
        elif kind == "row":
            most, groups[-1] = max(most, group.open + group.stuck), _Group()
        elif text in ("^", "_") or text.startswith("\\"):
            group.owed += arity(text)
    return max(most, sum(group.open + group.stuck for group in groups))
