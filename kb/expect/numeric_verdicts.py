"""Verdicts on sides that are compared as approximate numbers."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from decimal import Decimal
from fractions import Fraction
from typing import Any

from kb.expect.comparison import Comparison
from kb.expect.sides import Scalar, is_symbolic

__tracebackhide__ = True
_SPARE_DIGITS = 40
_SAFE_FLOAT = 1e300
"""Below this, a difference of floats cannot overflow."""


def close(comparison: Comparison, rtol: float, atol: float) -> None:
    with _alike(comparison, rtol) as pairs:
        errors = [abs(a - b) for a, b in pairs]
        sizes = [max(abs(a), abs(b)) for a, b in pairs]
        relative = [error / size if error > atol else 0 for error, size in zip(errors, sizes, strict=True)]
        worst = max(range(len(pairs)), key=relative.__getitem__)
        detail = f"relative tolerance {rtol:g}" + (f", absolute tolerance {atol:g}" if atol else "")
        if relative[worst] > rtol:
            detail += f"; relative difference {_rounded(relative[worst])}{comparison.where(worst)}"
            if len(pairs) > 1:
                detail += (
                    f"; {sum(error > rtol for error in relative):,} of {len(pairs):,} values are outside"
                )
            if 0 in pairs[worst] and not atol:
                detail += "; nothing is relatively close to 0, so state an atol if this is rounding"
        elif atol:
            detail += f"; largest difference {_rounded(max(errors))}"
            if max(sizes) <= atol:
                detail += "; both sides are within that tolerance of 0"
        else:
            detail += f"; largest relative difference {_rounded(relative[worst])}"
        comparison.settle(bool(relative[worst] <= rtol), detail)


def apart(comparison: Comparison, rtol: float) -> None:
    with _alike(comparison, rtol) as pairs:
        errors = [abs(a - b) for a, b in pairs]
        worst = max(range(len(pairs)), key=errors.__getitem__)
        # Against the largest entry, or rounding in an entry that should be 0 would count as a difference.
        sizes = [max(map(abs, side)) for side in zip(*pairs, strict=True)]
        gap = errors[worst] / max(sizes) if all(sizes) else errors[worst]
        measure = "relative difference" if all(sizes) else "distance from 0"
        detail = f"{measure} {_rounded(gap)}, which must exceed {rtol:g}{comparison.where(worst)}"
        comparison.settle(bool(gap > rtol), detail)


def ordered(comparison: Comparison, *, strict: bool) -> None:
    with _alike(comparison, 0) as pairs:
        if any(a.imag or b.imag for a, b in pairs):
            raise comparison.undecided("complex numbers have no order; compare abs(...) or the real parts")
        margins = [b.real - a.real for a, b in pairs]
        worst = min(range(len(pairs)), key=margins.__getitem__)
        margin = margins[worst]
        words = "the left is greater by" if margin < 0 else "smallest margin" if len(pairs) > 1 else "margin"
        detail = f"{words} {_rounded(abs(margin))}{comparison.where(worst)}"
        comparison.settle(bool(margin > 0 if strict else margin >= 0), detail)


@contextmanager
def _alike(comparison: Comparison, rtol: float) -> Iterator[list[tuple[Any, Any]]]:
    """The pairs in one kind of arithmetic, which loses none of their digits that `rtol` could see."""
    pairs = list(comparison.pairs())
    items = comparison.left.items + comparison.right.items
    if all(map(_fits_float, items)):
        yield pairs
    elif all(isinstance(item, int | float | Fraction | Decimal) for item in items):
        yield [(Fraction(a), Fraction(b)) for a, b in pairs]
    else:
        import mpmath

        with mpmath.workdps(_SPARE_DIGITS + math.ceil(-math.log10(rtol or 1e-20))):
            yield [(_precise(a, comparison), _precise(b, comparison)) for a, b in pairs]


def _fits_float(item: Scalar) -> bool:
    if isinstance(item, float | complex):
        return abs(item.real) < _SAFE_FLOAT > abs(item.imag)
    return isinstance(item, int) and abs(item) <= 2**53


def _precise(item: Scalar, comparison: Comparison) -> Any:
    import mpmath

    if is_symbolic(item):
        # Quadrature, because sympy's closed form of an integral is sometimes wrong.
        parts = item.doit(integrals=False).evalf(mpmath.mp.dps).as_real_imag()
        if not all(part.is_Number for part in parts):
            raise comparison.undecided(
                "a side is not a number; give its symbols values, or use expect.identical"
            )
        if not all(part.is_finite for part in parts):
            comparison.settle(False, "a side does not evaluate to a finite number")
        return mpmath.mpc(*parts)
    if isinstance(item, Fraction | Decimal):
        return mpmath.fdiv(*item.as_integer_ratio())
    return mpmath.mpmathify(item)


def _rounded(number: Any) -> str:
    """Three digits, also outside the range of a float."""
    if not number or 1 / _SAFE_FLOAT < number < _SAFE_FLOAT:
        return f"{float(number):.3g}"
    import mpmath

    return str(mpmath.nstr(mpmath.mpmathify(number), 3))
