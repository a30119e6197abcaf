"""Reads one side of a comparison, whichever library made it, as a shape and a flat list of numbers."""

import cmath
import sys
from decimal import Decimal
from fractions import Fraction
from numbers import Integral
from typing import Any, NamedTuple

from kb.expect.evidence import Undecided

Scalar = Any
"""An int, Fraction, float, complex or Decimal, an mpmath number, or a sympy expression."""
_MAX_DIMENSIONS = 32


class Side(NamedTuple):
    shape: tuple[int, ...]
    items: list[Scalar]

    def place(self, at: int) -> str:
        """The index, such as `[1, 0]`, of the item at a flat position."""
        index = []
        for size in reversed(self.shape):
            at, along = divmod(at, size)
            index.append(along)
        return str(index[::-1])


def is_a(value: object, module: str, *classes: str) -> bool:
    """`isinstance` without the import: no value comes from a library that is not loaded."""
    loaded = sys.modules.get(module)
    return loaded is not None and isinstance(value, tuple(getattr(loaded, name) for name in classes))


def is_symbolic(item: Scalar) -> bool:
    return is_a(item, "sympy", "Expr")


def is_rational(item: Scalar) -> bool:
    return type(item) in (int, Fraction)


def is_float(item: Scalar) -> bool:
    """Whether the item is, or holds, a floating-point number of any library."""
    if type(item) is float:
        return True
    return bool(item.has(sys.modules["sympy"].Float)) if is_symbolic(item) else not is_rational(item)


def is_infinity(item: Scalar) -> bool:
    """Whether the item is sympy's `oo` or `-oo`."""
    return is_a(item, "sympy.core.numbers", "Infinity", "NegativeInfinity")


def is_finite(item: Scalar) -> bool:
    """False for NaN and for infinities. An expression is taken as finite unless it plainly is not."""
    if isinstance(item, float | complex):
        return cmath.isfinite(item)
    if isinstance(item, Decimal):
        return item.is_finite()
    if is_symbolic(item):
        sympy = sys.modules["sympy"]
        factors = {factor for term in sympy.Add.make_args(item) for factor in sympy.Mul.make_args(term)}
        return not (item.has(sympy.nan, sympy.zoo, sympy.AccumBounds) or factors & {sympy.oo, -sympy.oo})
    return is_rational(item) or bool(sys.modules["mpmath"].isfinite(item))


def read(value: Any, *, truths: bool = False, level: int = 0) -> Side:
    """Raises `Undecided` for what is not numbers. With `truths`, True and False count as 1 and 0."""
    if is_a(value, "numpy.ma", "MaskedArray"):
        raise Undecided("a masked array hides some of its entries; pass .compressed() or .filled(...)")
    if is_a(value, "sympy", "MatrixExpr") and all(isinstance(size, Integral) for size in value.shape):
        value = value.as_explicit()
    if is_a(value, "sympy", "MatrixBase", "NDimArray") or is_a(value, "mpmath", "matrix"):
        value = value.tolist()
    elif hasattr(value, "__array__") and not is_a(value, "sympy", "Basic"):
        import numpy

        array = numpy.asarray(value)
        if array.dtype.kind in "iufc" and array.dtype.char not in "gG":
            return Side(array.shape, array.ravel().tolist())
        if array.dtype.kind == "b" and truths:
            return Side(array.shape, array.ravel().astype(int).tolist())
        if array.dtype.kind not in "fcbO":
            raise Undecided(f"an array of {array.dtype} is not numbers, so it cannot be compared")
        value = array.tolist()
    if isinstance(value, list | tuple | range) or is_a(value, "sympy", "Tuple"):
        if level > _MAX_DIMENSIONS:
            raise Undecided(f"a side is nested more than {_MAX_DIMENSIONS} deep, which is the limit")
        return _stacked([read(part, truths=truths, level=level + 1) for part in value])
    return Side((), [_scalar(value, truths)])


def _stacked(parts: list[Side]) -> Side:
    shapes = sorted({part.shape for part in parts}) or [()]
    if len(shapes) > 1:
        raise Undecided(f"a side mixes the shapes {shapes[0]} and {shapes[1]}; compare its parts one by one")
    return Side((len(parts), *shapes[0]), [item for part in parts for item in part.items])


def _scalar(value: Any, truths: bool) -> Scalar:
    if isinstance(value, bool) or is_a(value, "sympy.logic.boolalg", "BooleanAtom"):
        if truths:
            return int(bool(value))
        # Nothing shows how a truth value was reached, so it cannot count as exact evidence.
        raise Undecided(f"{value} is not a number; compare the quantities behind it, or use assert")
    if isinstance(value, str | bytes):
        raise Undecided(
            f"{value[:40]!r} is text, which is never read as mathematics; pass numbers or symbols"
        )
    for plain in (int, float, complex, Fraction, Decimal):
        if isinstance(value, plain):
            return plain(value)  # type: ignore[arg-type]
    if is_a(value, "numpy", "longdouble", "clongdouble"):
        return _long_double(value)
    if is_a(value, "sympy", "Poly"):
        value = value.as_expr()
    if is_a(value, "sympy", "Rational"):
        return int(value.p) if value.q == 1 else Fraction(int(value.p), int(value.q))
    if is_symbolic(value) and not value.is_Matrix:
        return value
    if is_a(value, "mpmath.ctx_mp_python", "mpnumeric"):
        return value
    raise Undecided(
        f"a value of type {type(value).__name__} cannot be compared; "
        "pass numbers, sympy expressions, or lists, arrays or explicit matrices of them"
    )


def _long_double(value: Any) -> Scalar:
    import mpmath

    with mpmath.workprec(128):
        real, imaginary = mpmath.mpf(str(value.real)), mpmath.mpf(str(value.imag))
        return mpmath.mpc(real, imaginary) if imaginary else real
