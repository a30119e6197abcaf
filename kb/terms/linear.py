"""Reads the operations on vectors and on matrices that have shapes."""

from collections.abc import Sequence

from kb.terms.binding import size_name
from kb.terms.errors import FormulaError
from kb.terms.sorts import REALS
from kb.terms.term import ONE, ZERO, Term, make, zero
from kb.terms.types import is_linear, matrix, shape_of


def as_number(term: Term) -> Term:
    """A matrix with one entry serves as that entry."""
    return make("trace", term) if term.sort == matrix("1", "1") else term


def operation(head: str, args: Sequence[Term]) -> Term | None:
    """None if it is an operation on numbers. Raises `FormulaError` where the shapes do not fit."""
    match head, args:
        case "eye", [n]:
            return as_number(make("identity", value=matrix(size_name(n), size_name(n))))
        case "ones", _:
            return as_number(make("ones", value=matrix(*map(size_name, args))))
        case "Matrix", [rows]:
            shape = matrix(str(len(rows.args)), str(len(rows.args[0].args)))
            entries = [entry for row in rows.args for entry in row.args]
            if any(is_linear(entry.sort) for entry in entries):
                raise FormulaError("the entries of a Matrix are numbers, not blocks")
            return as_number(make("table", *entries, value=shape))
        case "symmetric", [a]:
            return _checked("==", _checked("transpose", a), a)
        case "psd" | "pd", [a]:
            least = make(">=" if head == "psd" else ">", _checked("mineig", a), 0)
            return make("and", make("==", make("transpose", a), a), least) if is_linear(a.sort) else least
        case "invertible", [a]:
            return make("!=", _checked("det", a), 0)
        case "index", [a, i] if "1" in shape_of(a.sort):
            return _checked(head, a, *((i, ONE) if shape_of(a.sort)[1] == "1" else (ONE, i)))
        case "/", [a, b] if shape_of(b.sort):
            return _checked("*", a, _checked("**", b, -ONE))
        case "==" | "!=" | "if", [*first, a, b] if ZERO in (a, b):
            args = [*first, *(zero(other.sort) if own == ZERO else own for own, other in ((a, b), (b, a)))]
    if head in (*_OF_ONE_ENTRY, "index") or (head != "list" and any(is_linear(arg.sort) for arg in args)):
        return _checked(head, *args)
    return None


_OF_ONE_ENTRY = {
    **dict.fromkeys(("transpose", "trace", "det", "mineig"), ""),
    **{"norm": "Abs", "opnorm": "Abs", "inner": "*"},
}
"""What each comes to for a number."""


def _checked(head: str, *args: Term) -> Term:
    if head in _OF_ONE_ENTRY and any(arg.sort == "complex" for arg in args):
        raise FormulaError("vectors and matrices are real")
    if head in _OF_ONE_ENTRY and all(arg.sort in REALS for arg in args):
        return make(_OF_ONE_ENTRY[head], *args) if _OF_ONE_ENTRY[head] else args[0]
    try:
        return as_number(make(head, *args))
    except FormulaError:
        raise FormulaError(_fault(head, [_described(arg.sort) for arg in args])) from None


def _described(sort: str) -> str:
    if shape := shape_of(sort):
        return f"a matrix({', '.join(shape)})"
    return {"integer": "a number", "real": "a number", "complex": "a complex number"}.get(sort, f"a {sort}")


def _fault(head: str, kinds: list[str]) -> str:
    match head, kinds:
        case "+" | "-", [a, b] if "a complex number" in kinds:
            return "vectors and matrices are real; the identity is eye(n), not I"
        case "+" | "-", [a, b]:
            return f"{b} cannot be {'added to' if head == '+' else 'taken from'} {a}"
        case "*", ["a vector", "a vector"]:
            return "two vectors cannot be multiplied: write inner(u, v)"
        case "*" | "/", [a, b]:
            return f"{a} cannot be {'multiplied' if head == '*' else 'divided'} by {b}"
        case "==" | "!=", [a, b]:
            return f"{a} cannot be compared with {b}"
        case "<" | "<=" | ">" | ">=", _:
            return "only numbers are ordered: for matrices, write psd(B - A)"
        case "**", [a, _]:
            return f"{a} cannot be raised to this power: only a square matrix can, and to a whole one"
        case "index", _:
            return "an entry is written A[i, j], of a matrix and two integers"
        case "trace" | "det" | "mineig", [a]:
            return f"a square matrix is needed, not {a}"
    return f"'{head}' cannot be applied to {' and '.join(kinds)}"
