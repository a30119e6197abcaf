"""The parts of a statement that its checks must match, and which of them have changed."""

from kb.model.address import record_of
from kb.model.digests import digest, unwrapped
from kb.model.records import Check
from kb.model.results import Fingerprint
from kb.notation.spans import shown_formulas
from kb.reasoning.flow import reachable
from kb.reasoning.graph import Graph


def definitions_used(graph: Graph, address: str) -> list[str]:
    """Those in its routes, and those that they use in turn."""

    def definitions(user: str) -> list[str]:
        used = (premise for route in graph.nodes[user].routes for premise in route.uses)
        return [premise for premise in used if graph.index.groups.get(premise) == "definitions"]

    return reachable([address], definitions)[1:]


def _assumptions(graph: Graph, address: str) -> list[str]:
    return sorted(filter(graph.implies.__contains__, graph.nodes[address].assumes))


def formulas_shown(graph: Graph, address: str) -> list[str]:
    """In its text, its assumptions or its definitions."""
    index = graph.index
    found = [
        index.resolve(name, record_of(holder))
        for holder in (address, *_assumptions(graph, address), *definitions_used(graph, address))
        for name in shown_formulas(index.entry(holder).text)
    ]
    return [formula for formula in dict.fromkeys(found) if formula and index.formula_source(formula)]


def shown_digests(graph: Graph, address: str) -> dict[str, str]:
    """Of its formulas and conditions. When one changes, its checks must run again."""
    shown = (*formulas_shown(graph, address), *_assumptions(graph, address))
    return {formula: found for formula in shown if (found := graph.index.formula_digest(formula))}


def fingerprint(graph: Graph, address: str) -> Fingerprint:
    """The recipe is version 1 of `kb.lock`: a change here needs a new version there."""
    index, statement = graph.index, graph.index.entry(address)
    parts = {"text": digest(unwrapped(statement.text))}
    for assumption in graph.nodes[address].assumes:
        text = index.entry(assumption).text if assumption in graph.implies else ""
        parts[f"assumption:{unwrapped(assumption).replace(' ', '_')}"] = digest(
            unwrapped(text), index.formula_digest(assumption)
        )
    for definition in definitions_used(graph, address):
        parts[f"definition:{definition}"] = digest(unwrapped(index.entry(definition).text))
    for formula in formulas_shown(graph, address):
        parts[f"formula:{formula}"] = index.formula_digest(formula) or "0"
    if complete := [_vouched_for(check) for check in statement.checks if check.complete]:
        parts["complete"] = digest(sorted(complete))
    return parts


def _vouched_for(check: Check) -> str:
    """What a check shows, and not how it argues."""
    values = "".join(f";{name}:{value}" for name, value in sorted(check.where.items()))
    return check.run or "".join((check.holds + values).split())


def changes(agreed: Fingerprint, now: Fingerprint) -> tuple[str, ...]:
    """Each difference in words, such as "the assumption THEORY-1/domain changed"."""
    words = []
    for part in sorted(agreed.keys() | now.keys(), key=lambda part: (part != "text", part)):
        if agreed.get(part) == now.get(part):
            continue
        if part == "complete":
            words.append("the checks marked complete changed")
        else:
            verb = (
                "changed" if part in agreed and part in now else "was added" if part in now else "was removed"
            )
            words.append(f"the {part.replace(':', ' ', 1)} {verb}")
    return tuple(words)
