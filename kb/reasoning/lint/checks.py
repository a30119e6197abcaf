"""Whether `induction`, `where` and `given` name what they must. A check with such a fault cannot run."""

from collections.abc import Collection, Iterator

from kb.model.address import record_of
from kb.model.problems import Finding, KeyPath, nearest
from kb.model.records import Check
from kb.reasoning.graph import Graph, Node
from kb.reasoning.questions import complete_relations, givens_of, offered, symbols_in
from kb.terms.types import type_of


def derivation_faults(graph: Graph, node: Node, number: int, check: Check) -> Iterator[Finding]:
    """One with no code has been reported already, as a bad reference."""

    def fault(code: str, message: str, *path: str | int) -> Finding:
        place: KeyPath = (node.group, node.name, "checks", number, *path)
        return Finding(node.record, place, "error", code, message)

    symbols = graph.index.scope(node.record).symbols
    if (name := check.induction) and name not in symbols:
        yield fault("induction", _unknown("induction", name, symbols), "induction")
    elif name and type_of(symbols[name]).sort != "integer":
        yield fault("induction", f"induction needs an integer, and '{name}' is {symbols[name]}", "induction")
    elif name in check.where:
        yield fault(
            "induction", f"'where' gives '{name}' a value, so there is no induction on it", "induction"
        )
    for name in check.where:
        if name not in symbols:
            yield fault("where", _unknown("where", name, symbols), "where", name)
    for at, (address, given) in enumerate(zip(givens_of(graph, node, number), check.given, strict=True)):
        if address not in graph.nodes:
            yield fault("", f"its given '{given.statement}' is not a statement that loaded")
        elif (count := len(complete_relations(graph, address))) != 1:
            message = f"a given needs exactly one complete 'holds', and {address} has {count or 'none'}"
            yield fault("given", message, "given", at, "statement")
        elif given.with_:
            theirs = {*graph.index.scope(record_of(address)).symbols, *symbols_in(offered(graph, address))}
            for name in given.with_:
                if name not in theirs:
                    yield fault("given", _unknown("with", name, theirs, address), "given", at, "with", name)


def _unknown(key: str, name: str, symbols: Collection[str], owner: str = "this record") -> str:
    return f"'{key}' names '{name}', which is not a symbol of {owner}{nearest(name, sorted(symbols))}"
