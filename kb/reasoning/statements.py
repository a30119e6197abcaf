"""Each statement's standing and verification, with the reasons."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any, NamedTuple

from kb.model.records import STATEMENT_GROUPS, Kind, Record, Statement
from kb.model.status import Standing, Verification
from kb.reasoning.graph import Graph, Node
from kb.reasoning.routes import ROUTE_WORDS, ResolvedRoute
from kb.reasoning.support import Support, would_stand
from kb.reasoning.verification import UNCHECKED, Checked, CheckReport, Outcomes


class StatementReport(NamedTuple):
    address: str
    record: str
    group: str
    name: str
    assumes: frozenset[str]
    """What it states, grown by `implies`."""
    routes: tuple[ResolvedRoute, ...]
    parts: Sequence[str]
    sharpens: Sequence[str]
    verification: Verification
    verification_reason: str
    checks: tuple[CheckReport, ...]
    changed: tuple[str, ...]
    """How it differs from its line in `kb.lock`."""
    standing: Standing
    standing_reason: str
    needs: frozenset[str]
    """The assumptions that every derivation needs."""
    shelf: Mapping[str, Record]

    @property
    def statement(self) -> Statement:
        """As it was written."""
        entries: dict[str, Statement] = getattr(self.shelf[self.record], self.group)
        return entries[self.name]

    @property
    def kind(self) -> Kind:
        return STATEMENT_GROUPS[self.group]

    @property
    def certified(self) -> bool:
        return self.verification == "proved" and any(c.check.complete and c.certified for c in self.checks)

    def as_json(self) -> dict[str, Any]:
        return {
            "kind": self.kind,
            "text": self.statement.text,
            "strength": self.statement.strength,
            "standing": self.standing,
            "standing_reason": self.standing_reason,
            "verification": self.verification,
            "certified": self.certified,
            "verification_reason": self.verification_reason,
            "needs": sorted(self.needs),
            "changed": list(self.changed),
            "checks": [check.as_json() for check in self.checks],
        }


def judge(
    graph: Graph, outcomes: Outcomes, rejected: Collection[str]
) -> tuple[dict[str, StatementReport], Support]:
    index = graph.index
    checked = {address: outcomes.of(address) for address in index.marked("checked") if address in graph.nodes}
    out = {a: "it is refuted" for a, found in checked.items() if found.verification == "refuted"}
    for record_id in rejected:
        out |= {s.address: "its record is rejected" for s in index.records.outlines[record_id].statements}
    out |= dict.fromkeys(index.marked("withdrawn"), "it is withdrawn")
    disputed = {address for address, found in checked.items() if any(c.check.refutes for c in found.checks)}
    proved = {address for address, found in checked.items() if found.verification == "proved"}
    support = Support(graph, out.keys() | disputed, proved)
    otherwise = would_stand(support, out)

    statements = {}
    standing: Standing
    for address, node in graph.nodes.items():
        needs = support.needs.get(address)
        if needs is not None:
            standing, reason = "supported", _why_supported(support, address, node)
        elif address in out:
            standing, reason = "out", out[address]
        else:
            standing = "open" if otherwise.get(address) is None else "undermined"
            reason = "a check sets out to refute it" if address in disputed else _why_not(support, node, out)
        found: Checked = checked.get(address, UNCHECKED)
        needs = node.assumes if needs is None else needs
        statements[address] = StatementReport._make(
            (address, *node, *found, standing, reason, needs, index.records)
        )
    return statements, support


def _why_supported(support: Support, address: str, node: Node) -> str:
    if not node.routes and node.group == "definitions":
        return "it is a definition"
    if len(node.routes) == 1 and address not in support.proved:
        return _BY_ONE[node.routes[0].by]
    kinds: list[str] = [route.by for route in node.routes if None not in map(support.needs.get, route.uses)]
    kinds += ["check"] * (address in support.proved)
    return "it rests on " + ", or on ".join(ROUTE_WORDS[kind] for kind in dict.fromkeys(kinds))


_BY_ONE = {kind: f"it rests on {words}" for kind, words in ROUTE_WORDS.items()}


def _why_not(support: Support, node: Node, out: Mapping[str, str]) -> str:
    if not node.routes:
        return "no argument for it is recorded"
    missing = dict.fromkeys(p for route in node.routes for p in route.uses if support.needs.get(p) is None)
    named = [f"{premise} is {'out' if premise in out else 'not supported'}" for premise in missing]
    return "each route has a premise that does not stand: " + some_of(named)


def some_of(items: Collection[str], most: int = 4) -> str:
    """A list for a sentence, cut short when it is long."""
    shown = [item for item, _ in zip(items, range(most), strict=False)]
    return ", ".join(shown) + (f" and {len(items) - most} more" if len(items) > most else "")
