"""The types that a symbol can be declared with, and the sorts of terms.

A sort is `integer`, `real`, `complex`, `vector`, `matrix[rows,columns]`, `outcome`, `function`, `relation` or
`list`. A bare `matrix` has no checked shape: it is written out in numbers before anything is proved of it.
"""

import re
from functools import cache
from typing import NamedTuple

from kb.terms.errors import FormulaError


class Type(NamedTuple):
    sort: str
    sign: str = ""
    """How it compares with zero."""
    gives: str = ""
    """The sort of a function's values."""
    random: bool = False
    """A random symbol is a function whose last argument is the outcome."""
    called: bool = False
    """Whether it is written with arguments."""


TYPES: dict[str, Type] = {
    "real": Type("real"),
    "positive": Type("real", ">"),
    "nonnegative": Type("real", ">="),
    "integer": Type("integer"),
    "positive integer": Type("integer", ">"),
    "nonnegative integer": Type("integer", ">="),
    "complex": Type("complex"),
    "vector": Type("vector"),
    "function": Type("function", gives="real", called=True),
    "function -> vector": Type("function", gives="vector", called=True),
    "random": Type("function", gives="real", random=True),
    "random vector": Type("function", gives="vector", random=True),
    "function -> random": Type("function", gives="real", random=True, called=True),
    "function -> random vector": Type("function", gives="vector", random=True, called=True),
}
"""There is also `matrix(rows, columns)`, whose sizes are numbers or the names of positive integers."""
LAW = " ~ "
"""In a scope, a symbol's law follows its type: `random ~ Normal(0, 1)`."""
_MATRIX = re.compile(r"matrix[(\[]([1-9][0-9]{0,2}|[^\W\d]\w*), ?([1-9][0-9]{0,2}|[^\W\d]\w*)[)\]]")


@cache
def type_of(kind: str) -> Type:
    """Of a declared type, or of a variable that has only a sort. Raises `FormulaError`."""
    kind = kind.partition(LAW)[0]
    if kind in TYPES:
        return TYPES[kind]
    if sizes := shape_of(kind):
        return Type(matrix(*sizes))
    if kind != "outcome":
        raise FormulaError(f"'{kind}' is not a type", kind)
    return Type(kind)


def law_of(kind: str) -> str:
    return kind.partition(LAW)[2]


@cache
def shape_of(kind: str) -> tuple[str, ...]:
    """The rows and columns of a matrix's type or sort, and nothing for any other."""
    found = _MATRIX.fullmatch(kind)
    return found.groups() if found else ()


def matrix(rows: str, columns: str) -> str:
    return f"matrix[{rows},{columns}]"


def is_linear(sort: str) -> bool:
    """Whether it is a vector, or a matrix of a known shape."""
    return sort == "vector" or sort.startswith("matrix[")
