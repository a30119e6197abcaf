"""TeX as tokens, and the ways in which a command takes its arguments from them."""

import re
from collections.abc import Iterable, Sequence

from math_core import LatexError

__all__ = ["TOKEN", "LatexError", "LimitError", "Stream", "Tokens", "is_command", "tokenize", "written"]

Tokens = list[str]

TOKEN = re.compile(
    r"\\(?:@?[A-Za-z][A-Za-z@]*|.)?|%[^\n]*(?:\n[ \t]*(?![ \t]*\n))?|\s+|#[#\d]|[^\W_]+|.", re.DOTALL
)
_WORD = re.compile(r"\\@?[A-Za-z]")


class LimitError(LatexError):
    """TeX that is too long or too deep."""


def tokenize(tex: str) -> Tokens:
    """Without comments. A run of letters or of spaces is one token."""
    return [token for token in TOKEN.findall(tex) if token[0] != "%"]


def is_command(token: str) -> bool:
    """One that is spelt with letters, and so takes the spaces after it."""
    return bool(_WORD.match(token))


def written(tokens: Iterable[str]) -> str:
    pieces = [""]
    for token in filter(None, tokens):
        if pieces[-1][:1] == "\\" and (token[0].isalpha() or token[0] == "@") and is_command(pieces[-1]):
            pieces.append(" ")
        pieces.append(token)
    return "".join(pieces)


class Stream:
    """Tokens that are still to be read. Raises `LatexError` for an argument that is missing or unclosed."""

    def __init__(self, tokens: Sequence[str]) -> None:
        self.rest = list(reversed(tokens))

    def __bool__(self) -> bool:
        return bool(self.rest)

    def take(self) -> str:
        return self.rest.pop()

    def push(self, tokens: Sequence[str]) -> None:
        self.rest += reversed(tokens)

    def peek(self) -> str:
        """The next token that is no space, short of a new paragraph."""
        for token in reversed(self.rest):
            if not token.isspace() or token.count("\n") > 1:
                return token
        return ""

    def skip_spaces(self) -> None:
        while self.rest and self.rest[-1].isspace() and self.rest[-1].count("\n") < 2:
            self.take()

    def skip(self, token: str) -> bool:
        """Take this token if it comes next."""
        if self.peek() != token:
            return False
        self.skip_spaces()
        return bool(self.take())

    def single(self) -> str:
        """One token as TeX has it, so one letter of a word."""
        if not self.rest:
            raise LatexError("an argument is missing")
        if len(word := self.rest[-1]) > 1 and word[0].isalnum():
            self.rest[-1:] = word[1:], word[0]
        return self.take()

    def argument(self) -> Tokens:
        while self.rest and self.rest[-1].isspace():
            self.take()
        if self.peek() == "}":
            raise LatexError("an argument is missing")
        token = self.single()
        return self.until("}") if token == "{" else [token]

    def word(self) -> str:
        """An argument that is a name."""
        return written(self.argument()).strip()

    def optional(self) -> Tokens | None:
        return self.until("]") if self.skip("[") else None

    def until(self, end: str) -> Tokens:
        """All before this token, outside braces. The token is taken too."""
        found: Tokens = []
        depth = 0
        while self.rest and depth >= 0:
            token = self.single() if end.isalnum() else self.take()
            if depth == 0 and (token == end or (token.isspace() and end.isspace())):
                return found
            depth += (token == "{") - (token == "}")
            found.append(token)
        raise LatexError(f"a '{end}' is missing")
