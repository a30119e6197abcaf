"""Reads one formula of a paper, so that it can be set aside as it was typed."""

import re
from collections.abc import Collection
from typing import NamedTuple

from kb.importers.readers.latex.definitions import Definitions
from kb.importers.readers.latex.vocabulary import PROTECTED
from kb.notation.equations import ENVIRONMENTS
from kb.notation.macros import Spend, apply
from kb.notation.tokens import LatexError, Stream, Tokens, written

CLOSERS = {"$": "$", "$$": "$$", r"\(": r"\)", r"\[": r"\]"}
IN_A_LINE = ("$", r"\(", "math")
OWN_ENVIRONMENTS = {
    name + star for name in (*ENVIRONMENTS, "displaymath", "math", "empheq") for star in ("", "*")
}
_OF_THE_TEXT = {r"\uses", r"\lean", r"\footnote"}
_PROTECTED = PROTECTED - {r"\part", r"\and", r"\And", r"\AND", r"\home", r"\date"}


class Formula(NamedTuple):
    tex: str
    after: Tokens
    """What stood in it and belongs to the text."""


def read(
    opener: str, stream: Stream, definitions: Definitions, spend: Spend, around: Collection[str]
) -> Formula:
    """`opener` is a delimiter or an environment's name, and `around` the environments that are open.

    Raises `LatexError` if it does not end.
    """
    name = "" if opener in CLOSERS or "math" in opener else opener
    if opener.startswith("empheq"):
        stream.optional()
        name = stream.word().partition("=")[0]
    tokens, after, inner, depth = list[str](), list[str](), list[str](), 0
    while stream:
        token = stream.take()
        if token == "$" and opener == "$$" and stream.rest[-1:] == ["$"] and tokens.count("$") % 2 == 0:
            token += stream.take()
        # A brace too few costs a display only itself.
        if token == CLOSERS.get(opener) and (depth == 0 or opener not in IN_A_LINE):
            return Formula(_written(tokens, name), after)
        if token in (r"\begin", r"\end"):
            if (environment := stream.word()) == opener and token == r"\end":
                return Formula(_written(tokens, name), after)
            if token == r"\end" and environment in around and environment not in inner:
                break
            inner.append(environment)
            tokens += [token, "{", environment, "}"]
        elif (token == opener and depth == 0 and token[0] == "\\") or _ends_a_line(token, opener, depth):
            break
        elif token in _OF_THE_TEXT:
            after += [token, "{", *stream.argument(), "}"]
        elif token[0] != "\\" or token in _PROTECTED or definitions.can_stay(token):
            depth += (token == "{") - (token == "}")
            tokens.append({r"\kbformula": r"\formula", r"\leanok": ""}.get(token, token))
        elif (macro := definitions.macros[token]).is_alias:
            tokens += macro.body
        else:
            apply(macro, stream, spend)
    raise LatexError("the mathematics that starts here does not end")


def _ends_a_line(token: str, opener: str, depth: int) -> bool:
    return opener in IN_A_LINE and (token.count("\n") > 1 or (token == "}" and depth == 0))


def _written(tokens: Tokens, environment: str) -> str:
    tex = re.sub(r"(?s)\\l?eqno\s*(.*)", lambda number: rf"\tag*{{${number[1].strip()}$}}", written(tokens))
    return rf"\begin{{{environment}}}{tex}\end{{{environment}}}" if environment else tex
