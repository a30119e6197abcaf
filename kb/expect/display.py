"""Writes a side for people: abbreviated text, and TeX where that reads better."""

import math
from fractions import Fraction
from typing import Any

from kb.expect.sides import Scalar, Side, is_a, is_rational, is_symbolic
from kb.notation.mathml import LatexError, mathml

_MAX_TEXT = 400
_MAX_TEX = 1500
_MAX_ROW = 6
_MAX_DIGITS = 60


def text(side: Side) -> str:
    written = _shortened(_nested(side.shape, side.items))
    if "…" in written and side.shape:
        return f"{written} ({'×'.join(map(str, side.shape))} values)"
    return written


def scalar_text(item: Scalar) -> str:
    if isinstance(item, int):
        return _integer(item)
    if isinstance(item, Fraction):
        return _integer(item.numerator) + (f"/{_integer(item.denominator)}" if item.denominator > 1 else "")
    if is_a(item, "mpmath.ctx_mp_python", "_mpf", "_mpc"):
        import mpmath

        # `str` would round to whatever precision happens to be in force.
        bits = max(part._mpf_[3] for part in (item.real, item.imag))
        return str(mpmath.nstr(item, min(max(int(bits * math.log10(2)), 15), _MAX_DIGITS)))
    try:
        return _shortened(str(item))
    except ValueError:
        return "an expression with an integer too long to print"


def tex(side: Side) -> str:
    """TeX for a sympy value or a small matrix, or nothing."""
    if not side.items or len(side.shape) > 2 or max(side.shape, default=1) > _MAX_ROW:
        return ""
    if len(side.shape) < 2 and not any(is_symbolic(item) or type(item) is Fraction for item in side.items):
        return ""
    try:
        written = _laid_out(side.shape, [_scalar_tex(item) for item in side.items])
    except ValueError:
        return ""
    return written if len(written) <= _MAX_TEX and _typesets(written) else ""


def _laid_out(shape: tuple[int, ...], cells: list[str]) -> str:
    if len(shape) < 2:
        return rf"\left({', '.join(cells)}\right)" if shape else cells[0]
    rows = r" \\ ".join(" & ".join(cells[at : at + shape[1]]) for at in range(0, len(cells), shape[1]))
    return rf"\begin{{pmatrix}} {rows} \end{{pmatrix}}"


def _scalar_tex(item: Scalar) -> str:
    if is_symbolic(item):
        import sympy

        return str(sympy.latex(item))
    if is_rational(item):
        size = abs(item)
        digits = str(size) if size.denominator == 1 else rf"\frac{{{size.numerator}}}{{{size.denominator}}}"
        return f"-{digits}" if item < 0 else digits
    if item.imag:
        return f"{_scalar_tex(item.real)} {'-' if item.imag < 0 else '+'} {_scalar_tex(abs(item.imag))}i"
    mantissa, _, exponent = scalar_text(item.real).lower().partition("e")
    return rf"{mantissa} \times 10^{{{int(exponent)}}}" if exponent else mantissa


def _typesets(written: str) -> bool:
    try:
        mathml(written)
    except LatexError:
        return False
    return True


def _nested(shape: tuple[int, ...], items: list[Any]) -> str:
    if not shape:
        return scalar_text(items[0])
    count, step = shape[0], math.prod(shape[1:])
    shown = range(count) if count <= _MAX_ROW else [0, 1, 2, None, count - 1]
    parts = ["…" if at is None else _nested(shape[1:], items[at * step : (at + 1) * step]) for at in shown]
    return f"[{', '.join(parts)}]"


def _integer(number: int) -> str:
    size = abs(number)
    if size < 10**_MAX_DIGITS:
        return str(number)
    # By arithmetic, since Python refuses to print a very long integer.
    dropped = int(math.log10(size)) - 25
    head = str(size // 10**dropped)
    return f"{'-' * (number < 0)}{head[:20]}…{size % 10**20:020} ({dropped + len(head):,} digits)"


def _shortened(written: str) -> str:
    if len(written) <= _MAX_TEXT:
        return written
    return f"{written[: _MAX_TEXT * 3 // 4]} … {written[-_MAX_TEXT // 4 :]}"
