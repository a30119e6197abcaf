"""Gathers what an inline check depends on, so that its result can be filed under exactly that."""

import re
from collections.abc import Mapping, Sequence

from kb.model.address import join, name_of, record_of, relative
from kb.model.digests import digest
from kb.model.records import SILENT, Check
from kb.reasoning.graph import Graph, Node
from kb.terms.question import Given, Names, Question, names_of, scope_of


def pose(graph: Graph, node: Node, check: Check, dropped: str | None, givens: Sequence[str]) -> Question:
    """`givens` are the addresses of the check's, each of which has one complete relation."""
    spare = {
        name: assumption.condition
        for name, assumption in graph.index.records[node.record].assumptions.items()
        if assumption.condition not in ("", SILENT) and join(node.record, name) not in node.assumes
    }
    question = _stated(graph, node, check, dropped)
    question["spare"] = spare
    if check.steps:
        question["steps"] = list(check.steps)
    if check.induction:
        question["induction"] = check.induction
    if givens:
        question["given"] = [
            Given(statement=address, question=offered(graph, address), values=dict(given.with_))
            for address, given in zip(givens, check.given, strict=True)
        ]
    scope = graph.index.scope(node.record)
    shared = _shared(question, scope.symbols)
    return {**question, **names_of(scope.reach(*own_texts(question), *spare.values(), *shared))}


def givens_of(graph: Graph, node: Node, number: int) -> list[str]:
    """The addresses that one of a statement's checks lists."""
    address = join(node.record, node.name)
    return [
        graph.targets(f"checks/{number}/given/{at}/statement", address)[0]
        for at in range(len(graph.index.entry(address).checks[number].given))
    ]


def complete_relations(graph: Graph, address: str) -> list[Check]:
    return [check for check in graph.index.entry(address).checks if check.complete and check.holds]


def offered(graph: Graph, address: str) -> Question:
    """What a statement says to a check that takes it as given."""
    (check,) = complete_relations(graph, address)
    return _alone(graph, graph.nodes[address], check)


def implied(graph: Graph, stronger: str, weaker: str, check: Check) -> Question:
    """Whether the weaker's condition, which the check holds, follows from the stronger's."""
    node = Node(record_of(weaker), "assumptions", name_of(weaker), frozenset([stronger]), (), (), ())
    return _alone(graph, node, check)


def _alone(graph: Graph, node: Node, check: Check) -> Question:
    question = _stated(graph, node, check, None)
    return {**question, **names_of(graph.index.scope(node.record).reach(*own_texts(question)))}


def _stated(graph: Graph, node: Node, check: Check, dropped: str | None) -> Question:
    """The relation and its conditions, as yet without the record's own names."""
    index = graph.index
    scope = index.scope(node.record)
    conditions: dict[str, str] = {}
    foreign: dict[str, Names] = {}
    # A name that stands for a formula here cannot be the same thing as a symbol there.
    types = {**scope.symbols, **dict.fromkeys((*scope.formulas, *scope.imports), "")}
    for assumption in sorted(node.assumes - {dropped}):
        if assumption in graph.implies and index.entry(assumption).condition == SILENT:
            continue
        name, condition = relative(assumption, node.record), index.formula_source(assumption)
        if condition and record_of(assumption) != node.record:
            theirs = index.scope(record_of(assumption)).reach(condition)
            if all(types.get(symbol, kind) == kind for symbol, kind in theirs.symbols.items()):
                types |= theirs.symbols
                foreign[name] = names_of(theirs)
            else:
                condition = ""
        conditions[name] = condition
    question = Question(
        holds=check.holds,
        goal="without" if check.without else "refute" if check.refutes else "hold",
        dropped=relative(dropped or "", node.record),
        conditions=conditions,
        spare={},
        symbols={},
        formulas={},
        foreign=foreign,
    )
    if check.where:
        question["where"] = dict(check.where)
    return question


def own_texts(question: Question) -> list[str]:
    """Those in the record's own names that bear on the answer."""
    where = question.get("where", {})
    return [
        question["holds"],
        *(text for name, text in question["conditions"].items() if name not in question.get("foreign", {})),
        *question.get("steps", ()),
        *filter(None, [question.get("induction")]),
        *where,
        *where.values(),
        *(value for given in question.get("given", ()) for value in given["values"].values()),
    ]


def symbols_in(question: Question) -> set[str]:
    return set(question["symbols"]).union(*(n["symbols"] for n in question.get("foreign", {}).values()))


def _shared(question: Question, symbols: Mapping[str, str]) -> list[str]:
    """The symbols onto which those of its givens map by name."""
    theirs = set[str]().union(*(symbols_in(given["question"]) for given in question.get("given", ())))
    return sorted(theirs.intersection(symbols))


def with_names(message: str, question: Question) -> str:
    """Checks share a result whatever their assumptions are called, so its message may name another's."""
    unconditioned = " or ".join(f"'{name}'" for name, text in question["conditions"].items() if not text)
    message = re.sub("(?<=may not meet )'.*'(?=, for want)", lambda _: unconditioned, message)
    return re.sub("^'[^']*'(?= is not needed)", lambda _: f"'{question['dropped']}'", message)


def key_of(question: Question, shown: Mapping[str, str], engine: str) -> str:
    """Names of records, assumptions and statements stay out of it, so that renaming them keeps the result."""
    return "holds:" + digest(_meaning(question), sorted(shown.values()), engine)


def _meaning(question: Question) -> object:
    of = scope_of(question).digest
    conditions = [
        scope_of(question, name).digest(text) if text else "" for name, text in question["conditions"].items()
    ]
    return [
        of(question["holds"]),
        question["goal"],
        sorted(conditions),
        [of(step) for step in question.get("steps", ())],
        "induction" in question and of(question["induction"]),
        {of(name): of(value) for name, value in question.get("where", {}).items()},
        [
            (_meaning(given["question"]), {name: of(value) for name, value in given["values"].items()})
            for given in question.get("given", ())
        ],
        [of(name) for name in _shared(question, question["symbols"])],
    ]
