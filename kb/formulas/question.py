"""An inline check with everything that it depends on, as plain JSON."""

from typing import Literal, TypedDict


class Question(TypedDict):
    holds: str
    goal: Literal["hold", "refute", "without"]
    """`refute` and `without` pass by finding a counterexample."""
    dropped: str
    """The name of the assumption that `without` drops."""
    conditions: dict[str, str]
    """The assumptions in force, by name. The condition is empty for one that has none."""
    spare: dict[str, str]
    """The conditions of the record's other assumptions, one of which may repair a failing relation."""
    symbols: dict[str, str]
    """The type of each symbol that the relation, the conditions or the spare conditions reach."""
    formulas: dict[str, str]
    """The text of each formula that they reach."""
