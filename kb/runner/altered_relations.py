"""For `kb mutate`: small changes to the relation of an inline check. One that still passes shows slack."""

from collections.abc import Collection, Iterable, Mapping
from functools import partial
from typing import NamedTuple, TypedDict

from kb.formulas.mutants import Mutant, mutants
from kb.model.results import RunOutcome
from kb.model.status import NOT_PASSING
from kb.reasoning.statements import StatementReport
from kb.relations.equivalence import equivalent
from kb.runner.earlier_trials import EarlierTrials
from kb.runner.jobs import Job
from kb.runner.supervisor import BRIEF
from kb.terms.parser import parse
from kb.terms.question import Question, scope_of
from kb.terms.scope import Scope
from kb.terms.source import SUM, binding, unparse
from kb.terms.term import Term

SECONDS = 5
"""For one altered relation."""
LONG, FEW = 60, 6
"""A relation of more characters is slow to decide, so it gets only so many versions."""


class RelationMutation(TypedDict):
    holds: str
    mutants: int
    survivors: list[str]
    undecided: int
    """How many neither passed nor failed in their time."""


class Altered(NamedTuple):
    statement: str
    question: Question
    versions: dict[str, Mutant]
    """By the key of the result."""

    def job(self, timeout: float, done: Collection[str] = ()) -> Job:
        # Steps would reject a change only because they no longer lead to it, and nobody reads a hint.
        # An assumption in words cannot excuse a counterexample here: it is the relation that is on trial.
        conditions = {name: text for name, text in self.question["conditions"].items() if text}
        plain: Question = {**self.question, "conditions": conditions, "spare": {}}
        plain.pop("steps", None)
        inline: dict[str, Question] = {
            f"{self.statement}::{key}": {**plain, "holds": mutant.source}
            for key, mutant in self.versions.items()
            if key not in done
        }
        return Job(runs=[], inline=inline, timeout=min(timeout, SECONDS), options=BRIEF)

    def mutation(self, results: Mapping[str, RunOutcome]) -> RelationMutation:
        holds, scope = self.question["holds"], scope_of(self.question)
        # One that failed is not the same as the original, so only the others need comparing.
        outcomes = [
            (mutant.change, results[key])
            for key, mutant in self.versions.items()
            if results[key] == "failed" or not _same(parse(holds), parse(mutant.source), scope)
        ]
        return RelationMutation(
            holds=holds,
            mutants=len(outcomes),
            survivors=[change for change, outcome in outcomes if outcome == "passed"],
            undecided=sum(outcome == "broken" for _, outcome in outcomes),
        )


def of(statements: Iterable[StatementReport], earlier: EarlierTrials) -> list[Altered]:
    """For each of their inline checks that passes by holding."""
    found = []
    for statement in statements:
        for check in statement.checks:
            if (
                (question := check.question)
                and question["goal"] == "hold"
                and check.outcome not in NOT_PASSING
            ):
                made = earlier.once(question, partial(mutants, question["holds"], scope_of(question)))
                versions = [Mutant(*each) for each in made]
                versions = versions[:FEW] if len(question["holds"]) > LONG else versions
                keyed = {f"holds:{number}": mutant for number, mutant in enumerate(versions)}
                found += [Altered(statement.address, question, keyed)] if keyed else []
    return found


def _same(one: Term, other: Term, scope: Scope) -> bool:
    """Side by side, since any two relations that always hold are equivalent as a whole."""
    is_logic = one.head == "call" and one.value in ("ForAll", "Implies", "Equivalent")
    if one == other or not (is_logic or min(binding(one), binding(other)) < SUM):
        return one == other or equivalent(unparse(one), unparse(other), scope)
    return (one.head, one.value, len(one.args)) == (other.head, other.value, len(other.args)) and all(
        _same(*pair, scope) for pair in zip(one.args, other.args, strict=True)
    )
