"""Writes matrices of constant size out, so that a relation speaks of numbers alone."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import reduce
from typing import Any

from kb.terms.errors import FormulaError
from kb.terms.sorts import CALCULUS, SIGNS
from kb.terms.source import unparse
from kb.terms.term import ONE, Term, having, joined, make, number, with_args

Rows = list[list[Term]]
MAX_ORDER = 6
OF_MATRICES = ("Matrix", "eye", "transpose", "det", "trace")


def scalar(term: Term) -> Term:
    """Two matrices are compared entry by entry. Raises `FormulaError` where shapes do not fit."""
    found = entries(term)
    _require(isinstance(found, Term), term, "a number is needed")
    return found if isinstance(found, Term) else term


def entries(term: Term, *, in_condition: bool = False) -> Term | Rows:
    if not having(term, *OF_MATRICES):
        return term
    if term.head == "Matrix":
        return [[scalar(entry) for entry in row.args] for row in term.args[0].args]
    args: list[Any] = [entries(arg, in_condition=in_condition or term.head == "if") for arg in term.args]
    shapes = [_shape(arg) for arg in args]
    if term.head == "eye":
        fits = term.args[0].head == "number" and term.args[0].value in range(1, MAX_ORDER + 1)
        _require(fits, term, f"the size must be a number from 1 to {MAX_ORDER}")
        places = range(int(term.args[0].value))
        return [[number(int(i == j)) for j in places] for i in places]
    if not any(shapes):
        _require(term.head not in OF_MATRICES, term, "a matrix is needed")
        return with_args(term, *args)
    _require(
        max(map(max, filter(None, shapes))) <= MAX_ORDER, term, f"the limit is {MAX_ORDER} rows and columns"
    )
    if term.head == "Limit" or (in_condition and term.head in SIGNS):
        # Here it would matter that one entry has a value where another has none.
        others = [entry for arg in filter(_shape, args) for row in arg for entry in row]
        args[0] = _each(args[0], lambda entry: _needing(entry, others)) if shapes[0] else args[0]
    return _compared(term, *args) if term.head in SIGNS else _of_matrices(term, args, shapes)


def _needing(entry: Term, others: list[Term]) -> Term:
    """Times zero, the others still need their values."""
    return joined("+", [entry, *(other * 0 for other in others if other != entry and _may_lack(other))])


def _may_lack(term: Term) -> bool:
    return bool(term.args) or term.head in ("oo", "undefined")


def _compared(term: Term, left: Rows, right: Rows) -> Term:
    _require(term.head in ("==", "!="), term, "matrices are compared with == or != only")
    _require(_shape(left) == _shape(right), term, "the sides differ in shape")
    each = [
        replace(make(term.head, a, b), written=Term("entry", (term.written or term,), (i, j)))
        for i, rows in enumerate(zip(left, right, strict=True), 1)
        for j, (a, b) in enumerate(zip(*rows, strict=True), 1)
    ]
    if term.head == "==":
        return make("and", *each)
    # One entry that differs is not enough while another has no value.
    return make("and", make("or", *each), *(make("==", side, side) for part in each for side in part.args))


def _of_matrices(term: Term, args: list[Any], shapes: list[tuple[int, ...]]) -> Term | Rows:
    first, square = args[0], len(set(shapes[0])) == 1
    match term.head, shapes:
        case "+" | "-", [a, b] if a == b:
            return [
                [make(term.head, *pair) for pair in zip(*rows, strict=True)]
                for rows in zip(*args, strict=True)
            ]
        case "*", [(_, columns), (rows, _)] if columns == rows:
            return times(first, args[1])
        case "*", [(), _]:
            return _each(args[1], lambda entry: with_args(term, first, entry))
        case "/", [_, (rows, columns)] if rows == columns:
            inverse = power(args[1], -ONE, term)
            return _of_matrices(replace(term, head="*"), [first, inverse], shapes)
        case "**", [_, ()] if square:
            return power(first, args[1], term)
        case "transpose", _:
            return [list(column) for column in zip(*first, strict=True)]
        case "trace", _ if square:
            others = [entry for i, row in enumerate(first) for j, entry in enumerate(row) if i != j]
            return _needing(joined("+", [row[i] for i, row in enumerate(first)]), others)
        case "det", _ if square:
            return determinant(first)
        case head, [_, *rest] if (
            head in ("*", "/", "neg", "conjugate", *CALCULUS) and head != "Product" and not any(rest)
        ):
            return _each(first, lambda entry: with_args(term, entry, *args[1:]))
    _require(False, term, "the shapes do not fit, or this cannot be done to a matrix")
    return term


def _require(fits: bool, term: Term, why: str) -> None:
    if not fits:
        raise FormulaError(f"in '{unparse(term.written)}', {why}" if term.written else why)


def _shape(value: Term | Rows) -> tuple[int, ...]:
    return (len(value), len(value[0])) if isinstance(value, list) else ()


def _each(matrix: Rows, change: Callable[[Term], Term]) -> Rows:
    return [[change(entry) for entry in row] for row in matrix]


def times(a: Rows, b: Rows) -> Rows:
    def dot(row: list[Term], column: Sequence[Term]) -> Term:
        return joined("+", [x * y for x, y in zip(row, column, strict=True)])

    return [[dot(row, column) for column in zip(*b, strict=True)] for row in a]


def _cofactor(matrix: Rows, i: int, j: int) -> Term:
    minor = determinant([row[:j] + row[j + 1 :] for row in matrix[:i] + matrix[i + 1 :]])
    return -minor if (i + j) % 2 else minor


def determinant(matrix: Rows) -> Term:
    if len(matrix) < 2:
        return matrix[0][0] if matrix else ONE
    return joined("+", [entry * _cofactor(matrix, 0, j) for j, entry in enumerate(matrix[0])])


def power(matrix: Rows, exponent: Term, term: Term) -> Rows:
    """Past the third, an entry of the power is a term of its own, which can be tested but not proved."""
    places = range(len(matrix))
    if exponent.head == "number" and exponent.sort == "integer" and exponent.value < 0:
        divisor, exponent = determinant(matrix), -exponent
        matrix = [
            [replace(_cofactor(matrix, j, i) / divisor, written=term.written) for j in places] for i in places
        ]
    if exponent.head == "number" and exponent.value in (1, 2, 3):
        return reduce(times, [matrix] * int(exponent.value))
    flat = [entry for row in matrix for entry in row]
    return [[make("entry", exponent, i, j, *flat) for j in places] for i in places]
