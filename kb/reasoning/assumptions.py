"""How statements use their assumptions, keeping apart: by some routes, by every route, and not droppable."""

from collections.abc import Mapping, Sequence
from typing import Literal, NamedTuple

from kb.model.address import natural
from kb.reasoning.check_reports import CheckReport
from kb.reasoning.graph import Graph
from kb.reasoning.statements import StatementReport


class Counterexample(NamedTuple):
    statement: StatementReport
    number: int
    """Its place among the statement's checks, from 1."""
    check: CheckReport


class Use(NamedTuple):
    assumption: str
    routes: Literal["every", "some", "stated", ""]
    """`stated` when the statement is not supported, and so has no route to speak of."""
    hidden: bool
    implied_by: list[str]
    counterexamples: list[Counterexample]
    """The statement's own, or failing that its parts'."""


def strongest(graph: Graph, assumptions: frozenset[str]) -> list[str]:
    """Without those that follow from the others."""
    if len(assumptions) < 2:
        return list(assumptions)
    return sorted(assumptions - _implied(graph, assumptions).keys(), key=natural)


def uses(
    graph: Graph, statements: Mapping[str, StatementReport], address: str, some: frozenset[str]
) -> list[Use]:
    """`some` are the assumptions that only some of its derivations need."""
    statement = statements[address]
    every: Literal["every", "stated"] = "every" if statement.standing == "supported" else "stated"
    own = _counterexamples([statement])
    of_parts = _counterexamples([statements[p] for p in statement.parts if p in statements])
    implied = _implied(graph, statement.needs)
    found = [
        Use(
            assumption,
            every if assumption in statement.needs else "some" if assumption in some else "",
            assumption in statement.needs and assumption not in statement.assumes,
            implied.get(assumption, []),
            own.get(assumption) or of_parts.get(assumption, []),
        )
        for assumption in {*statement.needs, *some, *own}
        if assumption in graph.implies
    ]
    return sorted(found, key=lambda use: (use.routes != every, bool(use.implied_by), natural(use.assumption)))


def _implied(graph: Graph, assumptions: frozenset[str]) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for stronger in sorted(assumptions):
        for weaker in graph.implies.get(stronger, ()):
            # Of two that imply each other, neither is the weaker.
            if stronger not in graph.grown((weaker,)):
                found.setdefault(weaker, []).append(stronger)
    return found


def _counterexamples(statements: Sequence[StatementReport]) -> dict[str, list[Counterexample]]:
    found: dict[str, list[Counterexample]] = {}
    for statement in statements:
        for number, check in enumerate(statement.checks, 1):
            if check.without:
                found.setdefault(check.without, []).append(Counterexample(statement, number, check))
    return found
