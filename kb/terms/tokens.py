"""Splits a formula into words, and recognises the habits of handwritten mathematics and TeX."""

import re
import unicodedata
from itertools import pairwise
from typing import NamedTuple

from kb.terms.errors import FormulaError

_RAISED = "⁰¹²³⁴⁵⁶⁷⁸⁹⁻"
_DIGITS = r"[0-9]+(?:_[0-9]+)*"
_TOKEN = re.compile(
    rf"""(?P<number>(?:{_DIGITS}(?:\.(?:{_DIGITS})?)?|\.{_DIGITS})(?:[eE][-+]?[0-9]+)?)
      | (?P<logic>(?:and|or|not)\b)
      | (?P<name>[^\W\d{_RAISED}][^\W{_RAISED}]*)
      | (?P<direction>'(?:\+|-|\+-)'|"(?:\+|-|\+-)")
      | (?P<stray>//|=<|=>|<>|===|<<|>>)
      | (?P<sign>\*\*|[=!<>]=|[-+*/%@<>()\[\],.])
      | (?P<other>[{_RAISED}]+|\\[A-Za-z]*|\S)""",
    re.VERBOSE,
)
_LIMIT_KEYWORD = re.compile(r"""\bdir\s*=\s*(?=['"])""")

_SAME_MEANING = {
    "≤": "<=", "⩽": "<=", "=<": "<=", "≥": ">=", "⩾": ">=", "≠": "!=", "<>": "!=", "=": "==", "===": "==",
    "−": "-", "–": "-", "—": "-", "×": "*", "·": "*", "⋅": "*", "∗": "*", "÷": "/", "∞": "oo",
    "&": "and", "∧": "and", "∨": "or", "~": "not", "¬": "not", "{": "(", "}": ")",
}  # fmt: skip
_ADVICE = {
    "^": "write '**' for a power, as in x**2",
    "!": "write factorial(n) for n!",
    "|": "write Abs(x) for |x|, norm(u) for a vector, and 'or' between relations",
    "//": "write floor(a/b)",
    "=>": "write '>=', or Implies(p, q) for an implication",
    "‖": "write norm(u)",
    "⟨": "write inner(u, v)",
    "∀": "write ForAll(relation, (i, 1, n))",
    "⇒": "write Implies(p, q)",
    "⇔": "write Equivalent(p, q)",
    "√": "write sqrt(x)",
    "∑": "write Sum(term, (i, 1, n))",
    "∫": "write Integral(f, (x, a, b))",
    "'": "write Derivative(f(x), x) for f'(x); the only quoted text is a limit's '+' or '-'",
    "$": "a formula is Python syntax, not TeX, so leave out the dollar signs",
    "\\": "a formula is Python syntax, not TeX: write a/b, sqrt(x), alpha",
}


class Token(NamedTuple):
    kind: str
    text: str
    start: int
    end: int


def tokens(source: str) -> list[Token]:
    """The words of a formula. Raises `FormulaError` at the first that cannot be there."""
    # sympy's `Limit(..., dir='+')` means the same without the keyword.
    plain = _LIMIT_KEYWORD.sub(lambda keyword: " " * len(keyword[0]), source)
    found = [Token(match.lastgroup or "", match[0], *match.span()) for match in _TOKEN.finditer(plain)]
    for token in found:
        if token.kind in ("stray", "other"):
            raise FormulaError(f"'{token.text}' cannot be used: {_advice(token.text)}", token.text)
    for left, right in pairwise(found):
        _check_neighbours(left, right, source[left.start : right.end])
    return found


def _advice(text: str) -> str:
    if text in _SAME_MEANING:
        return f"write '{_SAME_MEANING[text]}'"
    if text[0] in _RAISED:
        return f"write '**{unicodedata.normalize('NFKC', text).replace('−', '-')}'"
    if not text.isprintable():
        return f"delete this invisible character, U+{ord(text[0]):04X}"
    general = "a formula holds numbers, names, arithmetic, comparisons and calls"
    return _ADVICE.get(text) or _ADVICE.get(text[0], general)


def _check_neighbours(left: Token, right: Token, near: str) -> None:
    if left.kind not in ("number", "name") and left.text not in (")", "]"):
        return
    if right.text == "if":
        raise FormulaError("'if' cannot be used: write Piecewise((a, x > 0), (b, True))", near)
    if right.text == "for":
        raise FormulaError("'for' cannot be used: write Sum(term, (i, 1, n))", near)
    if right.kind in ("number", "name") or (right.text == "(" and left.kind != "name"):
        fix = f"'{left.text}*{right.text}'"
        if left.kind == "number" and right.text == "j":
            fix += f", or '{left.text}*I' for an imaginary number"
        raise FormulaError(f"an operator is missing in '{' '.join(near.split())}': write {fix}", near)
