"""Parses a formula against a whitelist. Nothing in it is ever run.

A tree holds only these nodes: `Name`; `Constant` (an int, a `Decimal`, a bool for `Piecewise`, or a limit's
direction); `BinOp` (+ - * / % @ **); `UnaryOp` (+ - not); `BoolOp`; `Compare`; `Attribute` (`.T`); `Call` of
a name, without keywords; `Tuple` and `List`. `Scope.faults` checks that each stands where it can.
"""

import ast
from collections.abc import Callable
from decimal import Decimal
from functools import lru_cache
from typing import Any

from kb.formulas.errors import FormulaError
from kb.formulas.magnitude import MAX_DIGITS, check_magnitude
from kb.formulas.source import unparse
from kb.formulas.tokens import Token, tokens
from kb.formulas.vocabulary import CONSTANTS, FUNCTIONS

__all__ = ["CONSTANTS", "FUNCTIONS", "FormulaError", "parse", "unparse"]

MAX_LENGTH = 2000
MAX_DEPTH = 100
"""Low enough that any walker may recurse."""
TOO_DEEP = f"is nested more than {MAX_DEPTH} deep, which is the limit; each term of a long sum is one level"


@lru_cache(maxsize=4096)
def parse(source: str) -> ast.expr:
    """The formula's tree, which is shared and must not be changed. Raises `FormulaError`."""
    if len(source) > MAX_LENGTH:
        raise FormulaError(f"the formula has {len(source):,} characters; the limit is {MAX_LENGTH:,}")
    words = tokens(source)
    if not words:
        raise FormulaError("the formula is empty")
    _check_brackets(words)
    skeleton = _skeleton(words)
    if depth(skeleton) > MAX_DEPTH:
        raise FormulaError(f"the formula {TOO_DEEP}")
    tree = _fill(skeleton, words)
    check_magnitude(tree)
    return tree


def children(node: ast.expr) -> list[ast.expr]:
    return [child for child in ast.iter_child_nodes(node) if isinstance(child, ast.expr)]


def depth(tree: ast.expr) -> int:
    levels, row = 0, [tree]
    while row:
        levels, row = levels + 1, [child for node in row for child in children(node)]
    return levels


def rebuilt(node: ast.expr, change: Callable[[ast.expr], ast.expr]) -> ast.expr:
    """A copy of the node with `change` applied to each of its children."""
    fields: dict[str, Any] = {}
    for field, value in ast.iter_fields(node):
        if isinstance(value, list):
            fields[field] = [change(item) if isinstance(item, ast.expr) else item for item in value]
        else:
            fields[field] = change(value) if isinstance(value, ast.expr) else value
    return type(node)(**fields)


def _check_brackets(words: list[Token]) -> None:
    opened: list[str] = []
    for word in words:
        if word.text in ("(", "["):
            opened.append(word.text)
        elif word.text in (")", "]") and (not opened or opened.pop() + word.text not in ("()", "[]")):
            raise FormulaError(f"'{word.text}' has no matching opening bracket", word.text)
        if len(opened) > MAX_DEPTH:
            raise FormulaError(f"the formula {TOO_DEEP}")
    if opened:
        raise FormulaError(f"'{opened[-1]}' is never closed", opened[-1])


def _skeleton(words: list[Token]) -> ast.expr:
    """Python's parse, with `_3` standing for the word at index 3.

    Python would round decimals, reserve `lambda`, and read `ℓ` as `l`, so it sees no name or number.
    """
    pieces = [word.text if word.kind in ("sign", "logic") else f"_{at}" for at, word in enumerate(words)]
    try:
        # One word to a line, so that an error's line number finds its word.
        return ast.parse("(" + "\n".join(pieces) + "\n)", mode="eval").body
    except (RecursionError, MemoryError):
        raise FormulaError(f"the formula {TOO_DEEP}") from None
    except SyntaxError as error:
        at = (error.lineno or 1) - 1
        if at >= len(words):
            raise FormulaError(f"something is missing after '{words[-1].text}'", words[-1].text) from None
        raise FormulaError(f"'{words[at].text}' cannot stand here", words[at].text) from None


def _fill(node: ast.expr, words: list[Token]) -> ast.expr:
    """The skeleton with its words put back."""
    match node:
        case ast.Name(id=slot):
            return _leaf(words[int(slot[1:])])
        case ast.Attribute(value=value, attr=slot):
            if (name := words[int(slot[1:])].text) != "T":
                message = f"'.{name}' cannot be used: write functions bare, as in sqrt(x) or det(A)"
                raise FormulaError(f"{message}; only '.T' follows a dot", f".{name}")
            return ast.Attribute(_fill(value, words), "T", ast.Load())
        case ast.Call(keywords=[_, *_]) | ast.Starred():
            raise FormulaError("something is missing before '*'", "*")
        case ast.BinOp() | ast.UnaryOp() | ast.BoolOp() | ast.Compare() | ast.Tuple() | ast.List():
            return rebuilt(node, lambda child: _fill(child, words))
        case ast.Call(func=function, args=arguments):
            return _call(_fill(function, words), [_fill(argument, words) for argument in arguments])
    raise FormulaError("this is not part of the formula syntax")


def _call(function: ast.expr, arguments: list[ast.expr]) -> ast.Call:
    if not isinstance(function, ast.Name):
        text = unparse(function)
        raise FormulaError(f"'{text}' is not a function: write '*' before the bracket", text)
    match function.id, arguments:
        case "Matrix", [ast.List(elts=entries)] if not any(isinstance(e, ast.List) for e in entries):
            # As in sympy, a flat list is a column.
            arguments = [ast.List([ast.List([entry], ast.Load()) for entry in entries], ast.Load())]
    return ast.Call(function, arguments, [])


def _leaf(word: Token) -> ast.expr:
    if word.kind == "number":
        return ast.Constant(_number(word.text))  # type: ignore[arg-type]
    if word.kind == "direction":
        return ast.Constant(word.text[1:-1])
    if word.text in ("True", "False"):
        return ast.Constant(word.text == "True")
    return ast.Name(word.text, ast.Load())


def _number(text: str) -> int | Decimal:
    if text.replace("_", "").isdecimal():
        return int(text)
    if abs(int(text.lower().partition("e")[2] or 0)) > MAX_DIGITS:
        raise FormulaError(f"'{text[:60]}' is out of range: the limit is {MAX_DIGITS:,} digits", text)
    return Decimal(text)
