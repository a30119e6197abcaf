"""Whether values are provably outside their symbols' types, or provably break a condition."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from typing import Any

import sympy

from kb.symbolic.budget import attempt
from kb.symbolic.conversion import Expr, build
from kb.terms.reader import read
from kb.terms.scope import Scope
from kb.terms.term import SPACE, Term
from kb.terms.types import LAW, type_of

Values = Mapping[Term, Any]

_ROUNDING = 1e-9
_SECONDS = 5
"""For one condition at all of a check's values."""


def outside_types(values: Values) -> list[str]:
    """Each in words."""
    found = []
    for symbol, value in values.items():
        kind = symbol.value[1].partition(LAW)[0]
        if symbol != SPACE and not type_of(kind).called:
            entries = value.flat() if isinstance(value, sympy.MatrixBase) else [value]
            if _is_array(value):
                from kb.symbolic.arrays import extremes

                entries = extremes(value)
            wrong = next((x for x in entries if _is_outside(x, kind)), None)
            if wrong is not None:
                given = f"{'the entry ' * (wrong is not value)}{_text(wrong)}"
                found.append(f"'{symbol.name}' is declared {kind}, and was given {given}")
    return found


def _is_array(value: Expr) -> bool:
    return hasattr(value, "dtype")


def _is_outside(value: Expr, kind: str) -> bool:
    if not isinstance(value, sympy.Expr) or value.is_Matrix:
        return False
    sort, sign = type_of(kind)[:2]
    if value is sympy.nan or (value.is_complex if sort == "complex" else value.is_real) is False:
        return True
    if sort == "integer" and (not float(value).is_integer() if value.is_Float else value.is_integer is False):
        return True
    return bool(sign) and (value.is_positive if sign == ">" else value.is_nonnegative) is False


def breaking(condition: str, scope: Scope, tried: Iterable[Values]) -> str:
    """The first values at which the condition is false, in words. One that cannot be read says nothing."""

    def search() -> str:
        term, names = read(condition, scope), scope.reach(condition).symbols
        named = (
            {s: v for s, v in values.items() if s == SPACE or names.get(s.name) == s.value[1]}
            for values in tried
        )
        distinct = dict.fromkeys(tuple(point.items()) for values in named for point in _points(term, values))
        for values in distinct:
            words = [(symbol.name, value) for symbol, value in values if symbol != SPACE]
            with suppress(Exception):  # sympy gives up with errors of every type.
                if words and _is_false(term, dict(values)):
                    return ", ".join(f"{name} = {_text(value)}" for name, value in words)
        return ""

    return attempt(_SECONDS, search) or ""


def _points(condition: Term, values: Values) -> Iterator[Values]:
    if any(map(_is_array, values.values())):
        from kb.symbolic.arrays import suspects

        yield from suspects(condition, values)
    else:
        yield values


def _is_false(term: Term, values: Values) -> bool:
    if term.head in ("and", "or"):
        return (any if term.head == "and" else all)(_is_false(part, values) for part in term.args)
    if build(term, values, expand=True, shaped=True) is not sympy.false:
        return False
    if term.head not in ("==", "<=", ">=") or not any(value.has(sympy.Float) for value in values.values()):
        return True
    # Floats that meet a condition exactly seldom do after rounding.
    sides = [build(side, values, expand=True, shaped=True) for side in term.args]
    entries = [sympy.Matrix(side).flat() if side.is_Matrix else [side] for side in sides]
    return any(abs(a - b) > _ROUNDING * max(1, abs(a), abs(b)) for a, b in zip(*entries, strict=True))


def _text(value: Expr) -> str:
    text = str(sympy.sstr(value.tolist() if isinstance(value, sympy.MatrixBase) else value, full_prec=False))
    return text if len(text) <= 80 else f"{text[:79]}…"
