"""Whether the shapes and sorts in a formula fit. The formula must have no fault as it is written."""

import re

from kb.terms.errors import FormulaError
from kb.terms.scope import Scope
from kb.terms.term import having
from kb.terms.types import is_linear, type_of
from kb.terms.vocabulary import GROWTH, OF_CHANCE, OF_VECTORS

_SHAPED = ("Matrix", "eye", "index", *OF_VECTORS, *OF_CHANCE)
_HINT = re.compile("|".join([r"\[", *_SHAPED]))
_BEYOND_TABLES = ("index", "use", "ForAll", "Implies", "Equivalent", *GROWTH, *OF_VECTORS, *OF_CHANCE)


def shape_fault(source: str, scope: Scope, *, relation: bool = False) -> FormulaError | None:
    """What reading the source as a typed term raises. One about numbers alone is not read, to save time."""
    if not has_shapes(source, scope):
        return None
    from kb.terms import goal, reader

    try:
        (goal.relation if relation else reader.expression)(source, scope)
    except FormulaError as error:
        return error
    return None


def has_shapes(source: str, scope: Scope) -> bool:
    """Whether it has a vector, a matrix or anything random."""
    reached = scope.reach(source)
    if any(
        kind.random or is_linear(kind.gives or kind.sort) for kind in map(type_of, reached.symbols.values())
    ):
        return True
    # A glance at the texts settles most formulas.
    may_have = reached.imports or any(map(_HINT.search, (source, *reached.formulas.values())))
    return bool(may_have) and not _operations(source, scope).isdisjoint(_SHAPED)


def is_of_tables(source: str, scope: Scope) -> bool:
    """Whether it keeps to numbers, functions and `Matrix(...)`, which a record may misuse and still load."""
    kinds = scope.reach(source).symbols.values()
    plain = all(kind == "function" or type_of(kind).sort in ("integer", "real", "complex") for kind in kinds)
    return plain and _operations(source, scope).isdisjoint(_BEYOND_TABLES)


def _operations(source: str, scope: Scope) -> set[str]:
    parts = having(scope.expand(source), "call", "index", "use")
    return {part.value if part.head == "call" else part.head for part in parts} - set(scope.symbols)
