"""Gathers what an inline check depends on, so that its result can be filed under exactly that."""

from collections.abc import Mapping

from kb.formulas.question import Question
from kb.formulas.scope import Scope
from kb.model.address import join, record_of, relative
from kb.model.digests import digest
from kb.model.records import Check
from kb.reasoning.graph import Graph, Node


def pose(graph: Graph, node: Node, check: Check, dropped: str | None) -> Question:
    index = graph.index
    scope = index.scope(node.record)
    conditions = {}
    for assumption in sorted(node.assumes - {dropped}):
        condition = index.formula_source(assumption)
        if condition and record_of(assumption) != node.record:
            theirs = index.scope(record_of(assumption)).reach(condition)
            if _agree(scope, theirs):
                scope = Scope({**scope.symbols, **theirs.symbols}, {**scope.formulas, **theirs.formulas})
            else:
                condition = ""
        conditions[relative(assumption, node.record)] = condition
    spare = {
        name: assumption.condition
        for name, assumption in index.records[node.record].assumptions.items()
        if assumption.condition and join(node.record, name) not in node.assumes
    }
    reached = scope.reach(check.holds, *conditions.values(), *spare.values())
    return Question(
        holds=check.holds,
        goal="without" if check.without else "refute" if check.refutes else "hold",
        dropped=relative(dropped or "", node.record),
        conditions=conditions,
        spare=spare,
        symbols=dict(reached.symbols),
        formulas=dict(reached.formulas),
    )


def _agree(ours: Scope, theirs: Scope) -> bool:
    """Another record's condition applies only if the names that both records use mean the same."""
    mine, other = {**ours.symbols, **ours.formulas}, {**theirs.symbols, **theirs.formulas}
    return all(mine.get(name, meaning) == meaning for name, meaning in other.items())


def key_of(question: Question, shown: Mapping[str, str]) -> str:
    """Names of records and assumptions stay out of it, so that renaming them keeps the result."""
    scope = Scope(question["symbols"], question["formulas"])
    conditions = sorted(scope.digest(source) if source else "" for source in question["conditions"].values())
    return "holds:" + digest(
        scope.digest(question["holds"]), question["goal"], conditions, sorted(shown.values())
    )


def formulas_read(question: Question) -> list[str]:
    """The names of the formulas that bear on the answer."""
    scope = Scope(question["symbols"], question["formulas"])
    return list(scope.reach(question["holds"], *question["conditions"].values()).formulas)
