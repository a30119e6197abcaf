"""A formula at arrays of values. Each entry is what its own values would give, one at a time."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from typing import Any

import numpy as np
import sympy

from kb.symbolic.conversion import Expr, given_values, to_sympy
from kb.symbolic.rounding import evaluated, rounded
from kb.terms.errors import FormulaError
from kb.terms.reader import read
from kb.terms.scope import Scope
from kb.terms.sorts import NUMBERS
from kb.terms.term import SPACE, Term, conjuncts, symbol

_TOLERANCE, _NEGLIGIBLE = 1e-9, 1e-300
_MAX_SUSPECTS = 200


def at_arrays(
    source: str,
    scope: Scope,
    values: Mapping[str, object],
    names: list[str],
    vet: Callable[[Mapping[Term, Any]], None],
) -> np.ndarray:
    """`names` are those whose values are arrays. Raises `FormulaError`."""
    arrays = {name: _array(name, values[name]) for name in names}
    fixed = {name: value for name, value in values.items() if name not in arrays}
    try:
        shape = np.broadcast_shapes(*(array.shape for array in arrays.values()))
    except ValueError:
        shapes = ", ".join(f"'{name}' is {array.shape}" for name, array in arrays.items())
        raise FormulaError(f"the arrays do not broadcast: {shapes}") from None
    typed, given = given_values(source, scope, fixed)
    for name, array in arrays.items():
        if (each := symbol(name, typed.symbols[name])) in given:
            raise FormulaError(f"'{name}' is the size of a matrix that has a value, so it takes no array")
        given[each] = array
    vet(given)
    term, spread = read(source, typed), dict(zip(arrays, np.broadcast_arrays(*arrays.values()), strict=True))
    is_exact = any(array.dtype == object for array in arrays.values())
    if not is_exact and (missing := sorted(each.name for each in term.free - given.keys() - {SPACE})):
        raise FormulaError(f"with an array, every symbol needs a value, and '{missing[0]}' has none")

    def entry(at: tuple[int, ...]) -> Any:
        point = {name: array.item(at) for name, array in spread.items()}
        try:
            found = to_sympy(source, scope, fixed | point)
            found = np.array(found.as_explicit(), dtype=object) if _is_matrix(found) else found
            return found if is_exact else np.vectorize(evaluated, [complex])(found)
        except (TypeError, ValueError) as error:  # These are the ways in which sympy refuses a value.
            where = ", ".join(f"{name} = {value}" for name, value in point.items())
            raise FormulaError(f"at {where}: {error}") from error

    if not all(shape):
        return np.empty(shape, object if is_exact else bool if term.sort == "relation" else float)
    if is_exact or term.sort not in (*NUMBERS, "relation"):
        entries = [entry(at) for at in np.ndindex(shape)]
        if len(sizes := set(map(np.shape, entries))) > 1:
            raise FormulaError("its matrices differ in size, so they do not make an array")
        result = np.array(entries, dtype=object if is_exact else complex).reshape(shape + sizes.pop())
    else:
        value, error = (np.broadcast_to(part, shape) for part in rounded(term, given))
        result = value.astype(complex)
        is_sure = np.isfinite(value) & (error <= _TOLERANCE * abs(value) + _NEGLIGIBLE)
        for at in map(tuple, np.argwhere(~is_sure)):
            result[at] = entry(at)
    if is_exact or result.imag.any():
        return result
    return result.real.astype(bool if term.sort == "relation" else float)


def _is_matrix(found: Expr) -> bool:
    return bool(getattr(found, "is_Matrix", False))


def _array(name: str, value: Any) -> np.ndarray:
    """A copy, as the check may change its own before the conditions are read."""
    if not isinstance(value, np.ma.MaskedArray):
        with suppress(ValueError):  # It is ragged, or sympy refuses an entry.
            array: np.ndarray = np.array(value)
            if array.dtype == object:
                array[...] = np.frompyfunc(lambda x: sympy.sympify(x, strict=True), 1, 1)(array)
                if all(isinstance(x, sympy.Expr) and not x.is_Matrix for x in array.flat):
                    return array
            elif array.dtype.kind in "iufc":
                return array.astype({"f": float, "c": complex}.get(array.dtype.kind, array.dtype))
    raise FormulaError(f"the value of '{name}' must be an array of numbers, with no mask and no ragged rows")


def extremes(array: np.ndarray) -> list[Expr]:
    """If any entry is outside a type of numbers, one of these is."""
    if array.dtype == object or not array.size:
        return list(array.flat)
    real = array.real
    places = [~np.isfinite(array), array.imag != 0, real == real.min(), real != np.rint(real)]
    return [sympy.sympify(array.item(place.argmax())) for place in places]


def suspects(condition: Term, values: Mapping[Term, Any]) -> Iterator[dict[Term, Any]]:
    """Single points of the arrays at which a condition may be false, the likeliest first."""
    arrays = {each: value for each, value in values.items() if isinstance(value, np.ndarray)}
    spread = dict(zip(arrays, np.broadcast_arrays(*arrays.values()), strict=True))
    shape = np.broadcast(*arrays.values()).shape
    for part in conjuncts(condition) if all(shape) else ():
        truth, error = (np.broadcast_to(each, shape).ravel() for each in rounded(part, values))
        places = np.r_[np.flatnonzero((truth == 0) & (error == 0)), np.flatnonzero(error != 0)]
        for at in places[:_MAX_SUSPECTS]:
            yield {**values, **{each: sympy.sympify(array.item(at)) for each, array in spread.items()}}
