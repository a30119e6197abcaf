"""A typed term as text, such as `(>= (exp x) (+ 1 x))`, which is how certificates hold terms.

Unlike a formula, it says each operation's reading, and has no limit that a proof could outgrow.
"""

import re
from collections.abc import Iterator, Mapping
from fractions import Fraction
from functools import lru_cache

from kb.terms.errors import FormulaError
from kb.terms.matrices import OF_MATRICES
from kb.terms.sorts import BINDERS
from kb.terms.term import Term, make, number, symbol
from kb.terms.types import is_linear

_WORD = re.compile(r"\([^\s()]+|\)|[^\s()]+")
_NUMBER = re.compile(r"-?[0-9]+(/[1-9][0-9]*)?")


def prefix(term: Term, *, named: bool = True) -> str:
    """Unless `named`, equal terms give equal texts."""
    match term.head:
        case "symbol":
            return term.name
        case "number":
            return str(term.value)
        case "bound":
            return f"#{term.value}"
        case head if head in BINDERS:
            marks = [*term.value, term.variable.name.rstrip("'") if named and term.variable else ""]
        case _:
            marks = term.value if term.head == "apply" else [term.value] if term.value else []
    parts = [prefix(arg) if named else order(arg) for arg in term.args]
    return f"({' '.join([':'.join([term.head, *map(str, marks)]), *parts])})"


@lru_cache(maxsize=16384)
def order(term: Term) -> str:
    """A sort key that is the same in every process."""
    return prefix(term, named=False)


def from_prefix(text: str, symbols: Mapping[str, Term]) -> Term:
    """Only these symbols may be named. Raises `FormulaError`."""
    words = iter(_WORD.findall(text))
    try:
        term = _read(next(words), words, symbols, ())
    except (StopIteration, LookupError, ValueError) as error:
        raise FormulaError(f"'{text[:60]}' is not a term here: {error}") from None
    if next(words, None):
        raise FormulaError(f"'{text[:60]}' is more than one term")
    return term


def with_symbol_renamed(text: str, old: str, new: str) -> str:
    text = re.sub(rf"(?<=[\[,]){re.escape(old)}(?=[\],])", lambda _: new, text)  # As a size.
    return _WORD.sub(lambda word: new if word[0] == old else word[0], text)


def _read(word: str, words: Iterator[str], symbols: Mapping[str, Term], bound: tuple[Term, ...]) -> Term:
    if _NUMBER.fullmatch(word):
        return number(Fraction(word) if "/" in word else int(word))
    if word[0] == "#" and word[1:].isdecimal():
        return Term("bound", (), int(word[1:]), bound[int(word[1:])].sort)
    if word[0] != "(":
        return symbols[word]
    head, *marks = word[1:].split(":")
    variable, value = None, ":".join(marks) or None
    args: list[Term] = []
    if head in BINDERS:
        sort, _, name = marks
        variable = symbol(name if name.isidentifier() else "t", sort)
        args.append(_read(next(words), words, symbols, (variable, *bound)))
    while (word := next(words)) != ")":
        args.append(_read(word, words, symbols, bound))
    if head in OF_MATRICES and not (args and is_linear(args[0].sort)):
        raise ValueError("a matrix has a shape")
    if variable:
        return make(head, *args, value=(marks[0], marks[1]), variable=variable)
    return make(head, *args, value=tuple(map(int, marks)) if head == "apply" else value)
