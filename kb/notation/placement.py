"""Puts each formula into the TeX around it, in brackets unless its neighbours are known to need none."""

import re
from collections.abc import Callable
from itertools import takewhile

from kb.notation.definitions import DEFINES
from kb.notation.layout import (
    AND,
    ATOM,
    MODULO,
    NOT,
    OR,
    POWER,
    PRODUCT,
    QUANTIFIER,
    RELATION,
    SLASH,
    SUM,
    Piece,
)  # fmt: skip
from kb.notation.mathml import MAX_LENGTH
from kb.notation.rows import Kind, Mark, Place, Rows
from kb.notation.spans import CODE_OR_MATH, FORMULA, span_of
from kb.terms.errors import FormulaError
from kb.terms.parser import parse

# How tightly a formula must bind to stand after, or before, each kind of thing. Any other asks for an atom.
_EITHER_SIDE = {
    Kind.SEPARATOR: QUANTIFIER, Kind.ARROW: OR, Kind.CONNECTIVE: NOT, Kind.RELATION: MODULO,
    Kind.PLUS: SUM, Kind.TIMES: PRODUCT, Kind.OPERAND: PRODUCT,
}  # fmt: skip
_AFTER = _EITHER_SIDE | {
    Kind.OPEN: QUANTIFIER, Kind.CLOSE: PRODUCT, Kind.MINUS: SLASH, Kind.BIG: SLASH, Kind.SLASH: POWER,
}  # fmt: skip
_BEFORE = _EITHER_SIDE | {
    Kind.CLOSE: QUANTIFIER, Kind.MINUS: SUM,
    **dict.fromkeys((Kind.OPEN, Kind.SLASH, Kind.BIG, Kind.FUNCTION), PRODUCT),
}  # fmt: skip
_BINDS = {
    "or": OR, "and": AND, "not": NOT, "compare": RELATION, "%": MODULO, "+": SUM, "-": SUM, "/": SLASH,
    "*": PRODUCT, "@": PRODUCT, "neg": SLASH, "pos": SLASH, "**": SLASH, ".T": POWER,
}  # fmt: skip
"""In source, `x**2` would take in a factor written after it, as `x/2` would."""
_EDGE = Mark(Kind.SEPARATOR)
_MAY_BE_OPERATORS = ("d", "D", "E", r"\Delta", "Δ", r"\delta", "δ")
_FRACTION = re.compile(r"\\[dtc]?frac")

# What outside dollars reads as arithmetic. The left is matched backwards. Stars may be Markdown's emphasis.
_PROSE_LEFT = re.compile(
    r"(?P<sign>[ ]?[+/×·÷±−^=<>≤≥√∑∫∇]|-(?!\s*(?:\n|$))|[ ][-*][ ](?=[^\s>])|\*+(?=[^\W_]|[)}$]))"
    r"|(?P<factor>[^\W_]|[)\]]|[ ]?\}|[ ]\d(?![^\W\d]))"
)
_PROSE_RIGHT = re.compile(
    r"(?P<hyphen>-(?=[^\W\d_]{2}))"
    r"|(?P<sign>[ ]?[-+/×·÷±−^=<>≤≥]|[!'′²³]|_(?=[^\W_]|\{)|[ ]\*[ ]|\*+(?=[^\W_]|[(\\$]))"
    r"|(?P<factor>[^\W_]|\(|[ ]?(?=\\formula))"
)
_MATH_BEFORE = re.compile(r"\$([^$]+)\$ ?$")
_MATH_AFTER = re.compile(r" ?\$([^$]+)\$")
_SPAN = re.compile(f"{CODE_OR_MATH.pattern}|{FORMULA.pattern}", re.DOTALL)

Written = Callable[[str], Piece | None]
"""What a formula's name stands for. With None, the `\\formula` stays."""


def in_prose(text: str, written: Written) -> str:
    """The text as it was typed, with each `\\formula` outside code written out."""

    def replaced(span: re.Match[str]) -> str:
        if not (tex := found.tex if (found := span_of(span)) else span["name"] and span[0]):
            return span[0]
        return span[0].replace(tex, placed(tex, written, neighbours(text, *span.span()), typeset=False))

    return _SPAN.sub(replaced, text) if "\\formula" in text else text


def source_piece(source: str) -> Piece:
    """A formula in its own syntax, for a terminal."""
    try:
        term = parse(source)
    except FormulaError:
        return Piece(source.strip(), QUANTIFIER)
    is_scientific = term.head == "number" and "e" in source.lower()
    return Piece(source.strip(), SLASH if is_scientific else _BINDS.get(term.head, ATOM))


def placed(tex: str, written: Written, beside: tuple[str, str], *, typeset: bool = True) -> str:
    """With each `\\formula` written out. `beside` is from `neighbours`."""
    if "\\formula" not in tex or len(tex) > MAX_LENGTH:
        return tex
    before, after = beside
    whole = f"{before} {tex} {after}"
    pieces = {match[0]: written(match["name"]) for match in FORMULA.finditer(whole)}
    # A macro's text may end up anywhere.
    places = {} if DEFINES.search(tex) else Rows(whole).places

    def fitted(match: re.Match[str]) -> str:
        if not (piece := pieces[match[0]]):
            return match[0]
        place = places.get(match.start() + len(before) + 1) or Place([Mark(Kind.UNKNOWN)] * 3, 1, False)
        left, right = _nearest(place, -1), _nearest(place, 1)
        if other := pieces.get(left.text):
            left = left._replace(text=other.tex)
        text = piece.tex if _fits_after(left, piece) and _fits_before(piece, right) else piece.bracketed().tex
        # Braces would stop the line from breaking, so they go only where TeX takes one argument.
        is_base = right.text in ("^", "_")
        if place.is_argument or (typeset and (is_base or left.kind is Kind.UNKNOWN)):
            return f"{{{text}}}"
        start, end = match.span()
        return _gap(tex[start - 1 : start], text) + text + _gap(text, tex[end : end + 8])

    return FORMULA.sub(fitted, tex)


def neighbours(text: str, start: int, end: int) -> tuple[str, str]:
    """TeX that stands for what prose has on each side of a formula or of a pair of dollars."""
    before, after = text[max(start - 200, 0) : start], text[end : end + 200]
    left, right = _PROSE_LEFT.match(before[::-1]), _PROSE_RIGHT.match(after)
    if not text.startswith("\\formula", start):
        # Dollars set mathematics apart, unless a sign joins it to more: $a$/$b$.
        left, right = (side if side and side[0] in tuple("/×·^*-−") else None for side in (left, right))
        return _as_tex(left), _as_tex(right)
    earlier, later = _MATH_BEFORE.search(before), _MATH_AFTER.match(after)
    return earlier[1] if earlier else _as_tex(left), later[1] if later else _as_tex(right)


def _as_tex(found: re.Match[str] | None) -> str:
    if not found:
        return ""
    if found.lastgroup == "hyphen":
        return "*"  # As in (1 + x)-smooth.
    if found["sign"]:
        # Outside dollars a `^` raises nothing, so it is an unknown sign.
        return "?" if found[0].strip() in ("^", "_", "**") else found[0].strip()
    return "?" if found[0].isalpha() else "1"


def _nearest(place: Place, step: int) -> Mark:
    row, index, _ = place
    apart = False
    for at in range(index + step, len(row) if step > 0 else -1, step):
        mark = row[at]
        if mark.kind in (Kind.BREAK, Kind.CELL):
            apart |= mark.kind is Kind.CELL or _starts_anew(row, at)
        elif apart:
            return mark if mark.kind in (Kind.PLUS, Kind.MINUS, Kind.TIMES, Kind.SLASH) else _EDGE
        elif step > 0 or mark.kind is not Kind.SCRIPT:
            return mark  # What follows `\log_2` follows `\log`.
    return _EDGE


def _starts_anew(row: list[Mark], at: int) -> bool:
    """Whether the line after this break is a relation with a left side of its own."""
    line = list(takewhile(lambda mark: not mark.text.startswith("\\\\"), row[at + 1 :]))
    return row[at].text != "&" and any(m.kind is Kind.RELATION for m in line) and line[0].text != "&"


def _fits_after(left: Mark, piece: Piece) -> bool:
    least = ATOM if left.text in _MAY_BE_OPERATORS else _AFTER.get(left.kind, ATOM)
    if least >= SUM and piece.tex.startswith(("-", "+")):
        return False
    is_fraction = bool(_FRACTION.match(piece.tex))
    if left.kind in (Kind.OPERAND, Kind.CLOSE):
        if piece.tex[0].isdigit() or (is_fraction and left.text[-1:].isdigit()):
            return False
    return piece.binds >= least and not (is_fraction and left.kind is Kind.SLASH)


def _fits_before(piece: Piece, right: Mark) -> bool:
    least = _BEFORE.get(right.kind, ATOM)
    if piece.tex[-1].isdigit() and right.kind is Kind.OPERAND:
        if right.text.isdigit() or right.text == "." or _FRACTION.match(right.text):
            return False
    if right.text == "_" and piece.has_subscript:
        return False
    return piece.binds >= least and not (piece.greedy and least > SUM)


def _gap(left: str, right: str) -> str:
    """Keeps `\\eta` and `x` from becoming `\\etax`."""
    return " " if left[-1:].isalnum() and (right[:1].isalnum() or right == "\\formula") else ""
