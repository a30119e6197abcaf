"""Parses a formula against a whitelist. Nothing in it is ever run.

A term as written has these heads: `name`; `number` (an int or a `Decimal`); `word` (a bool for `Piecewise`,
or a limit's side); `+ - * / % @ **`, `neg`, `pos`; `not`, `and`, `or`; `compare`, whose value is its signs;
`.T`; `index`; `call`, whose value is the name; `tuple` and `list`. Lint checks that each stands where it can.
`Scope.expand` adds one more, `use`.
"""

import ast
from decimal import Decimal
from functools import lru_cache

from kb.terms.errors import FormulaError
from kb.terms.magnitude import MAX_DIGITS, check_magnitude
from kb.terms.source import unparse
from kb.terms.term import Term
from kb.terms.tokens import Token, tokens

MAX_LENGTH = 2000
MAX_DEPTH = 100
"""Low enough that any walker may recurse."""
TOO_DEEP = f"is nested more than {MAX_DEPTH} deep, which is the limit; each term of a long sum is one level"

_HEADS: dict[type, str] = {
    ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/", ast.Mod: "%", ast.MatMult: "@", ast.Pow: "**",
    ast.UAdd: "pos", ast.USub: "neg", ast.Not: "not", ast.And: "and", ast.Or: "or",
    ast.Eq: "==", ast.NotEq: "!=", ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">=",
}  # fmt: skip


@lru_cache(maxsize=4096)
def parse(source: str) -> Term:
    """The formula as it is written. Raises `FormulaError`."""
    if len(source) > MAX_LENGTH:
        raise FormulaError(f"the formula has {len(source):,} characters; the limit is {MAX_LENGTH:,}")
    words = tokens(source)
    if not words:
        raise FormulaError("the formula is empty")
    _check_brackets(words)
    skeleton = _skeleton(words)
    tree = _fill(skeleton, words, 1)
    check_magnitude(tree)
    return tree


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


def _fill(node: ast.expr, words: list[Token], level: int) -> Term:
    """The skeleton with its words put back."""
    if level > MAX_DEPTH:
        raise FormulaError(f"the formula {TOO_DEEP}")

    def parts(*nodes: ast.expr) -> tuple[Term, ...]:
        return tuple([_fill(each, words, level + 1) for each in nodes])

    match node:
        case ast.Name(id=slot):
            return _leaf(words[int(slot[1:])])
        case ast.Attribute(value=value, attr=slot):
            if (name := words[int(slot[1:])].text) != "T":
                message = f"'.{name}' cannot be used: write functions bare, as in sqrt(x) or det(A)"
                raise FormulaError(f"{message}; only '.T' follows a dot", f".{name}")
            return Term(".T", parts(value))
        case ast.Subscript(value=value, slice=ast.Tuple(elts=[_, *_] as places)):
            return Term("index", parts(value, *places))
        case ast.Subscript(value=value, slice=place):
            return Term("index", parts(value, place))
        case ast.Call(keywords=[_, *_]) | ast.Starred():
            raise FormulaError("something is missing before '*'", "*")
        case ast.BinOp(left=left, op=op, right=right):
            return Term(_HEADS[type(op)], parts(left, right))
        case ast.UnaryOp(op=sign, operand=operand):
            return Term(_HEADS[type(sign)], parts(operand))
        case ast.BoolOp(op=word, values=values):
            return Term(_HEADS[type(word)], parts(*values))
        case ast.Compare(left=left, ops=ops, comparators=others):
            return Term("compare", parts(left, *others), tuple(_HEADS[type(op)] for op in ops))
        case ast.Tuple(elts=items) | ast.List(elts=items):
            return Term(type(node).__name__.lower(), parts(*items))
        case ast.Call(func=function, args=arguments):
            return _call(*parts(function, *arguments))
    raise FormulaError("this is not part of the formula syntax")


def _call(function: Term, *arguments: Term) -> Term:
    if function.head != "name":
        text = unparse(function)
        raise FormulaError(f"'{text}' is not a function: write '*' before the bracket", text)
    match function.value, arguments:
        case "Matrix", [Term("list", entries)] if all(entry.head != "list" for entry in entries):
            # As in sympy, a flat list is a column.
            arguments = (Term("list", tuple(Term("list", (entry,)) for entry in entries)),)
    return Term("call", arguments, function.value)


def _leaf(word: Token) -> Term:
    if word.kind == "number":
        return Term("number", (), _number(word.text))
    if word.kind == "direction":
        return Term("word", (), word.text[1:-1])
    if word.text in ("True", "False"):
        return Term("word", (), word.text == "True")
    return Term("name", (), word.text)


def _number(text: str) -> int | Decimal:
    if text.replace("_", "").isdecimal():
        return int(text)
    if abs(int(text.lower().partition("e")[2] or 0)) > MAX_DIGITS:
        raise FormulaError(f"'{text[:60]}' is out of range: the limit is {MAX_DIGITS:,} digits", text)
    return Decimal(text)
