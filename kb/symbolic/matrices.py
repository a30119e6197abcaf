"""Builds sympy's matrices for the terms that have shapes. A vector is a column, once it has a value."""

from collections.abc import Callable, Mapping
from typing import Any

import sympy

from kb.terms.errors import FormulaError
from kb.terms.term import SPACE, Term, size
from kb.terms.types import shape_of

MAX_SIZE = 1000


def as_matrix(value: Any, what: str) -> Any:
    """From a sympy matrix, an array or a list. A flat list is a column."""
    if isinstance(value, sympy.MatrixExpr):
        return value
    rows = value.tolist() if hasattr(value, "tolist") else value
    try:
        table = [row if isinstance(row, list | tuple) else [row] for row in rows]
        # Strict refuses text.
        return sympy.ImmutableMatrix([[sympy.sympify(x, strict=True) for x in row] for row in table])
    except (TypeError, ValueError):
        raise FormulaError(f"{what} must be a sympy matrix, or a list of numbers or of rows") from None


def with_sizes(values: Mapping[Term, Any]) -> dict[Term, Any]:
    """Adds the sizes that the values of vectors and matrices show."""
    known = dict(values)
    for each, value in values.items():
        sizes = [SPACE, size("1")] if each.sort == "vector" else list(map(size, shape_of(each.sort)))
        for wanted, found in zip(sizes, getattr(value, "shape", ()), strict=False):
            if (
                wanted.value if wanted.head == "number" else known.setdefault(wanted, sympy.S(found))
            ) != found:
                shown = "×".join(map(str, value.shape))
                message = f"the value of '{each.name}' is {shown}, which does not fit a {each.value[1]}"
                raise FormulaError(f"{message} with the other values", each.name)
    return known


def dimensions(sort: str, values: Mapping[Term, Any], build: Callable[[Term], Any]) -> list[Any]:
    if sort == "vector" and SPACE not in values:
        raise FormulaError("sympy has no vector of any dimension: give each vector a value, such as [1, 2]")
    found = [values[SPACE], 1] if sort == "vector" else [build(size(name)) for name in shape_of(sort)]
    for each in map(sympy.S, found):
        if each.is_number and not (each.is_Integer and 0 < each <= MAX_SIZE):
            raise FormulaError(f"the size of a matrix must be from 1 to {MAX_SIZE:,}, not {each}")
    return found


def constant(head: str, rows: Any, columns: Any) -> Any:
    """`zero`, `identity` or `ones`, written out if its size is known."""
    if head == "identity":
        made = sympy.Identity(rows)
    else:
        made = (sympy.ZeroMatrix if head == "zero" else sympy.OneMatrix)(rows, columns)
    return made.as_explicit() if all(sympy.S(each).is_Integer for each in made.shape) else made


def operation(head: str, args: list[Any]) -> Any:
    """One that gives a number."""
    a = args[0]
    match head:
        case "inner" | "norm":
            product = sympy.trace(a.T * args[-1])
            return product if head == "inner" else sympy.sqrt(product)
        case "index":
            for place, last in zip(args[1:], a.shape, strict=True):
                if (place - 1).is_negative or (place - last).is_positive:
                    raise FormulaError(f"the index {place} is not from 1 to {last}")
            return a[args[1] - 1, args[2] - 1]
        case "opnorm":
            return sympy.sqrt(-_least(-a.T * a, head))
    return _least((a + a.T) / 2, head)


def _least(symmetric: Any, head: str) -> Any:
    """The least eigenvalue."""
    if not isinstance(symmetric, sympy.MatrixBase) or not all(x.is_Rational or x.is_Float for x in symmetric):
        raise FormulaError(
            f"sympy has no form for '{head}', unless every entry is a rational number or a float"
        )
    least = symmetric.applyfunc(sympy.Rational).charpoly().real_roots()[0]
    return least.evalf() if symmetric.has(sympy.Float) else least
