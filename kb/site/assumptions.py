"""How statements use their assumptions, keeping apart: by some routes, by every route, and not droppable."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from kb.model.address import natural
from kb.reasoning.report import Report
from kb.reasoning.statements import StatementReport
from kb.reasoning.verification import CheckReport

MOST_ROWS, MOST_COLUMNS = 60, 24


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


class Matrix(NamedTuple):
    columns: Sequence[StatementReport]
    rows: dict[str, list[Use | None]]
    columns_left_out: int
    rows_left_out: int


def strongest(report: Report, assumptions: frozenset[str]) -> list[str]:
    """Without those that follow from the others."""
    if len(assumptions) < 2:
        return list(assumptions)
    return sorted(assumptions - _implied(report, assumptions).keys(), key=natural)


def uses(report: Report, statement: StatementReport) -> list[Use]:
    every: Literal["every", "stated"] = "every" if statement.standing == "supported" else "stated"
    some = report.sometimes_needs(statement.address)
    own = _counterexamples([statement])
    of_parts = _counterexamples([report.statements[p] for p in statement.parts if p in report.statements])
    implied = _implied(report, statement.needs)
    found = [
        Use(
            assumption,
            every if assumption in statement.needs else "some" if assumption in some else "",
            assumption in statement.needs and assumption not in statement.assumes,
            implied.get(assumption, []),
            own.get(assumption) or of_parts.get(assumption, []),
        )
        for assumption in {*statement.needs, *some, *own}
        if assumption in report.graph.implies
    ]
    return sorted(found, key=lambda use: (use.routes != every, bool(use.implied_by), natural(use.assumption)))


def matrix(report: Report, statements: Sequence[StatementReport]) -> Matrix:
    columns = statements[:MOST_COLUMNS]
    rows: dict[str, list[Use | None]] = {}
    for number, statement in enumerate(columns):
        for use in uses(report, statement):
            rows.setdefault(use.assumption, [None] * len(columns))[number] = use
    shown = dict(list(rows.items())[:MOST_ROWS])
    return Matrix(columns, shown, len(statements) - len(columns), len(rows) - len(shown))


def _implied(report: Report, assumptions: frozenset[str]) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for stronger in sorted(assumptions):
        for weaker in report.graph.implies.get(stronger, ()):
            # Of two that imply each other, neither is the weaker.
            if stronger not in report.graph.grown((weaker,)):
                found.setdefault(weaker, []).append(stronger)
    return found


def _counterexamples(statements: Sequence[StatementReport]) -> dict[str, list[Counterexample]]:
    found: dict[str, list[Counterexample]] = {}
    for statement in statements:
        for number, check in enumerate(statement.checks, 1):
            if check.without:
                found.setdefault(check.without, []).append(Counterexample(statement, number, check))
    return found
