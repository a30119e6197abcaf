"""Rewrites a relation as `and` and `or` of comparisons between numbers, with matrices written out."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import reduce
from math import isqrt
from typing import Any

import sympy

from kb.formulas.errors import FormulaError
from kb.formulas.syntax import unparse
from kb.relations.balls import MAX_BITS, Unsure, Value, bounded, whole
from kb.relations.terms import SIGNS, Node, Term, over, term

Rows = list[list[Node]]
MAX_ORDER = 6
OPPOSITE = {"==": "!=", "!=": "==", "<": ">=", "<=": ">", ">": "<=", ">=": "<", "And": "Or", "Or": "And"}


def scalar(relation: Term, *, negated: bool = False) -> Term:
    """Raises `FormulaError` where shapes do not fit."""
    if relation.head == "Not":
        return scalar(relation.args[0], negated=not negated)
    head = OPPOSITE[relation.head] if negated else relation.head
    if head not in SIGNS:
        return Term(head, tuple(scalar(part, negated=negated) for part in relation.args))
    left, right = map(entries, relation.args)
    if not isinstance(left, list) and not isinstance(right, list):
        return Term(head, (left, right), relation.written)
    _require(head in ("==", "!="), relation, "matrices are compared with == or != only")
    _require(_shape(left) == _shape(right), relation, "the sides differ in shape")
    pairs = [(i, j) for i in range(len(left)) for j in range(len(left[0]))]
    each = [
        Term(head, (left[i][j], right[i][j]), relation.written, f"entry {i + 1}, {j + 1}") for i, j in pairs
    ]
    return Term("And" if head == "==" else "Or", tuple(each))


def entries(node: Node) -> Any:
    """A term with no matrix in it, or rows of them."""
    if not isinstance(node, Term):
        return node
    if node.head == "Matrix":
        rows = [[entries(entry) for entry in row.args] for row in node.args[0].args]
        _require(not any(isinstance(e, list) for row in rows for e in row), node, "an entry must be a number")
        return rows
    args = [entries(arg) for arg in node.args]
    shapes = [_shape(arg) for arg in args]
    if node.head == "eye":
        _require(args[0] in range(1, MAX_ORDER + 1), node, f"the size must be a number from 1 to {MAX_ORDER}")
        return _identity(int(args[0]))
    if not any(shapes):
        _require(node.head not in ("det", "trace", "transpose"), node, "a matrix is needed")
        return Term(node.head, tuple(args), node.written)
    return _of_matrices(node, args, shapes)


def _of_matrices(node: Term, args: list[Any], shapes: list[tuple[int, ...]]) -> Any:
    first, square = args[0], len(set(shapes[0])) == 1
    _require(
        max(map(max, filter(None, shapes))) <= MAX_ORDER, node, f"the limit is {MAX_ORDER} rows and columns"
    )
    match node.head, shapes:
        case "Add", [a, b] if a == b:
            return [
                [term("Add", *pair) for pair in zip(*rows, strict=True)] for rows in zip(*args, strict=True)
            ]
        case "Mul", [(_, columns), (rows, _)] if columns == rows:
            return _times(first, args[1])
        case "Mul", [(), _] | [_, ()]:
            factor, matrix = sorted(args, key=_shape)
            return _each(matrix, lambda entry: term("Mul", factor, entry))
        case "Pow", [_, ()] if square:
            return _power(first, args[1], node)
        case "transpose", _:
            return [list(column) for column in zip(*first, strict=True)]
        case "trace", _ if square:
            return term("Add", *(row[i] for i, row in enumerate(first)))
        case "det", _ if square:
            return _determinant(first)
        case "Sum" | "Integral" | "Limit" | "Derivative" | "conjugate", [_, *rest] if not any(rest):
            return _each(first, lambda entry: Term(node.head, (entry, *args[1:]), node.written))
    _require(False, node, "the shapes do not fit, or this cannot be done to a matrix")


def _require(fits: bool, node: Term, why: str) -> None:
    if not fits:
        raise FormulaError(f"in '{unparse(node.written)}', {why}" if node.written else why)


def _shape(value: Any) -> tuple[int, ...]:
    return (len(value), len(value[0])) if isinstance(value, list) else ()


def _each(matrix: Rows, change: Callable[[Node], Node]) -> Rows:
    return [[change(entry) for entry in row] for row in matrix]


def _identity(order: int) -> Rows:
    return [[sympy.Integer(int(i == j)) for j in range(order)] for i in range(order)]


def _times(a: Rows, b: Rows) -> Rows:
    def dot(row: list[Node], column: Sequence[Node]) -> Node:
        return term("Add", *(term("Mul", *pair) for pair in zip(row, column, strict=True)))

    return [[dot(row, column) for column in zip(*b, strict=True)] for row in a]


def _cofactor(matrix: Rows, i: int, j: int) -> Node:
    minor = [row[:j] + row[j + 1 :] for row in matrix[:i] + matrix[i + 1 :]]
    return term("Mul", (-1) ** (i + j), _determinant(minor) if minor else 1)


def _determinant(matrix: Rows) -> Node:
    return term("Add", *(term("Mul", entry, _cofactor(matrix, 0, j)) for j, entry in enumerate(matrix[0])))


def _power(matrix: Rows, exponent: Node, node: Term) -> Rows:
    places = range(len(matrix))
    if isinstance(exponent, sympy.Integer) and exponent < 0:
        determinant = _determinant(matrix)
        matrix = [[over(_cofactor(matrix, j, i), determinant) for j in places] for i in places]
        matrix = _each(matrix, lambda e: Term(e.head, e.args, node.written) if isinstance(e, Term) else e)
        exponent = -exponent
    if exponent in (1, 2, 3):
        return reduce(_times, [matrix] * int(exponent))
    flat = [entry for row in matrix for entry in row]
    return [[term("entry", exponent, i, j, *flat) for j in places] for i in places]


def power_entry(exponent: Value, row: Fraction, column: Fraction, *flat: Value) -> Value:
    """The value of an `entry` term: one entry of a matrix's power."""
    times, order = whole(exponent), isqrt(len(flat))
    if times is None or not 0 <= times <= MAX_BITS // 100:
        raise Unsure
    vector = [Fraction(j == row) for j in range(order)]
    for _ in range(times):
        vector = [bounded(sum(x * flat[i * order + j] for i, x in enumerate(vector))) for j in range(order)]
    return vector[int(column)]
