"""An inline check with everything that it depends on, as plain JSON."""

from typing import Literal, NotRequired, TypedDict

from kb.terms.scope import Scope


class Names(TypedDict):
    symbols: dict[str, str]
    """The type of each symbol that is reached."""
    formulas: dict[str, str]
    """The text of each formula that is reached."""


class Question(Names):
    holds: str
    goal: Literal["hold", "refute", "without"]
    """`refute` and `without` pass by finding a counterexample."""
    dropped: str
    """The name of the assumption that `without` drops."""
    conditions: dict[str, str]
    """The assumptions in force, by name. The condition is empty for one that has none."""
    spare: dict[str, str]
    """The conditions of the record's other assumptions, one of which may repair a failing relation."""
    foreign: NotRequired[dict[str, Names]]
    """What the names mean in each condition that comes from another record."""


def scope_of(question: Question, assumption: str = "") -> Scope:
    """What the names mean in an assumption's condition, or else in the relation."""
    names = question.get("foreign", {}).get(assumption, question)
    return Scope(names["symbols"], names["formulas"])
