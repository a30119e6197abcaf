"""Gathers what an inline check depends on, so that its result can be filed under exactly that."""

from collections.abc import Mapping

from kb.model.address import join, record_of, relative
from kb.model.digests import digest
from kb.model.records import Check
from kb.reasoning.graph import Graph, Node
from kb.terms.question import Names, Question, scope_of


def pose(graph: Graph, node: Node, check: Check, dropped: str | None) -> Question:
    index = graph.index
    scope = index.scope(node.record)
    conditions, foreign = {}, {}
    # A name that stands for a formula here cannot be the same thing as a symbol there.
    types = {**scope.symbols, **dict.fromkeys(scope.formulas, "")}
    for assumption in sorted(node.assumes - {dropped}):
        name, condition = relative(assumption, node.record), index.formula_source(assumption)
        if condition and record_of(assumption) != node.record:
            theirs = index.scope(record_of(assumption)).reach(condition)
            if all(types.get(symbol, kind) == kind for symbol, kind in theirs.symbols.items()):
                types |= theirs.symbols
                foreign[name] = Names(symbols=dict(theirs.symbols), formulas=dict(theirs.formulas))
            else:
                condition = ""
        conditions[name] = condition
    spare = {
        name: assumption.condition
        for name, assumption in index.records[node.record].assumptions.items()
        if assumption.condition and join(node.record, name) not in node.assumes
    }
    reached = scope.reach(
        check.holds, *(text for name, text in conditions.items() if name not in foreign), *spare.values()
    )
    return Question(
        holds=check.holds,
        goal="without" if check.without else "refute" if check.refutes else "hold",
        dropped=relative(dropped or "", node.record),
        conditions=conditions,
        spare=spare,
        symbols=dict(reached.symbols),
        formulas=dict(reached.formulas),
        foreign=foreign,
    )


def key_of(question: Question, shown: Mapping[str, str], engine: str) -> str:
    """Names of records and assumptions stay out of it, so that renaming them keeps the result."""
    conditions = [
        scope_of(question, name).digest(text) if text else "" for name, text in question["conditions"].items()
    ]
    relation = scope_of(question).digest(question["holds"])
    return "holds:" + digest(relation, question["goal"], sorted(conditions), sorted(shown.values()), engine)


def formulas_read(question: Question) -> list[str]:
    """The names of the record's own formulas that bear on the answer."""
    own = [text for name, text in question["conditions"].items() if name not in question.get("foreign", {})]
    return list(scope_of(question).reach(question["holds"], *own).formulas)
