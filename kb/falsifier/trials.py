"""Tries a goal about vectors, matrices, chance, growth or all points."""

from typing import Literal, NamedTuple

from kb.terms.goal import Goal
from kb.terms.term import TRUE, Term, walk
from kb.terms.types import is_linear, type_of
from kb.terms.vocabulary import GROWTH


class Finding(NamedTuple):
    kind: Literal["false", "undefined", "tested", "undecided"]
    words: str
    comparison: Term = TRUE
    """The part that fails."""
    left: str = ""
    right: str = ""
    where: str = ""
    exact: bool = False


def is_structured(goal: Goal) -> bool:
    """Whether it is for `Trials`. A `Search` takes the rest."""
    return any(
        is_linear(part.sort)
        or part.head in ("forall", "Expectation", *GROWTH)
        or (part.head == "symbol" and type_of(part.value[1]).random)
        for term in (goal.relation, *goal.conditions)
        for part in walk(term)
    )


class Trials:
    def __init__(self, goal: Goal) -> None:
        self.goal = goal
        self.inside: list[dict[Term, Term]] = []
        """The points found to meet the conditions, simplest first."""

    def run(self, seconds: float, *, thorough: bool) -> Finding:
        return Finding("undecided", "Undecided: it was not tried.")
