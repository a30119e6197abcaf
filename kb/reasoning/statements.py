"""Each statement's standing and verification, with the reasons."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any, NamedTuple

from kb.model.records import STATEMENT_GROUPS, Kind, Record, Statement
from kb.model.status import GREEN, Standing, Verification
from kb.reasoning.check_reports import CheckReport
from kb.reasoning.givens import with_givens
from kb.reasoning.graph import Graph, Node
from kb.reasoning.routes import ROUTE_WORDS, ResolvedRoute
from kb.reasoning.showing import Showing
from kb.reasoning.support import Support, would_stand
from kb.reasoning.verification import UNCHECKED, Checked, Outcomes, is_certified


class StatementReport(NamedTuple):
    address: str
    record: str
    group: str
    name: str
    assumes: frozenset[str]
    """What it states, grown by `implies`."""
    routes: tuple[ResolvedRoute, ...]
    """Those recorded, and then each check that proves it from givens."""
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
    suspect: tuple[str, ...]
    """The premises that have changed since a route that uses them was accepted."""
    at_risk: bool
    """Whether every derivation contains a statement that is failing."""
    shelf: Mapping[str, Record]
    showing: Showing

    def __repr__(self) -> str:
        return f"<{self.kind} {self.address}: {', '.join(self.statuses)}>"

    def _repr_markdown_(self) -> str:
        return self.showing.markdown(self.address)

    @property
    def statuses(self) -> list[str]:
        """With the warnings that go wherever they do."""
        return [
            self.standing,
            self.verification,
            *["certified"] * self.certified,
            *self.showing.marks(self.address),
        ]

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
        return is_certified(self.verification, self.checks)

    @property
    def idle_routes(self) -> tuple[ResolvedRoute, ...]:
        """Of its checks that have givens, and that do not prove it at present."""
        return tuple(dict.fromkeys(c.route for c in self.checks if c.given and c.route not in self.routes))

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
            "at_risk": self.at_risk,
            "suspect": list(self.suspect),
            "changed": list(self.changed),
            "checks": [check.as_json() for check in self.checks],
        }


def judge(
    graph: Graph, outcomes: Outcomes, rejected: Collection[str], showing: Showing
) -> tuple[dict[str, StatementReport], Support]:
    index = graph.index
    alone = {address: outcomes.of(address) for address in index.marked("checked") if address in graph.nodes}
    out: dict[str, str] = {}
    for record_id in rejected:
        out |= {s.address: "its record is rejected" for s in index.records.outlines[record_id].statements}
    out |= dict.fromkeys(index.marked("withdrawn"), "it is withdrawn")
    checked = alone | with_givens(graph, alone, out)
    out = {a: "it is refuted" for a, found in checked.items() if found.verification == "refuted"} | out
    disputed = {address for address, found in checked.items() if any(c.check.refutes for c in found.checks)}
    proofs = _proofs(checked)
    support = Support(graph, out.keys() | disputed, proofs)
    otherwise = would_stand(support, out, proofs | _proofs(with_givens(graph, alone, ())) if out else proofs)
    at_risk, suspects = _at_risk(support, checked), outcomes.agreements.suspects()

    statements = {}
    standing: Standing
    for address, node in graph.nodes.items():
        needs = support.needs.get(address)
        found: Checked = checked.get(address, UNCHECKED)
        if needs is not None:
            standing, reason = "supported", _why_supported(support, address, node)
        elif address in out:
            standing, reason = "out", out[address]
        else:
            standing = "open" if otherwise.get(address) is None else "undermined"
            reason = (
                "a check sets out to refute it"
                if address in disputed
                else _why_not(support, node, found, out)
            )
        needs = node.assumes if needs is None else needs
        if address in graph.givens:
            node = node._replace(routes=node.routes + tuple(r for r in proofs.get(address, ()) if r.uses))
        doubts = suspects.get(address, ()), address in at_risk
        statements[address] = StatementReport._make(
            (address, *node, *found, standing, reason, needs, *doubts, index.records, showing)
        )
    return statements, support


def _at_risk(support: Support, checked: Mapping[str, Checked]) -> set[str]:
    if not (failing := {address for address, found in checked.items() if found.verification == "failing"}):
        return set()
    without = Support(support.graph, failing.union(support.barred), support.proofs).needs
    return {a for a, needs in support.needs.items() if needs is not None and without.get(a) is None}


def _proofs(checked: Mapping[str, Checked]) -> dict[str, tuple[ResolvedRoute, ...]]:
    """A check that proves its statement from givens is a route, however little those are verified."""
    return {
        address: tuple(dict.fromkeys(check.route for check in found.checks if check.proves))
        for address, found in checked.items()
        if found.verification in GREEN and any(check.proves for check in found.checks)
    }


def _why_supported(support: Support, address: str, node: Node) -> str:
    if not node.routes and node.group == "definitions":
        return "it is a definition"
    if len(node.routes) == 1 and address not in support.proofs:
        return _BY_ONE[node.routes[0].by]
    kinds = [route.by for route in support.live_routes(address)]
    return "it rests on " + ", or on ".join(ROUTE_WORDS[kind] for kind in dict.fromkeys(kinds))


_BY_ONE = {kind: f"it rests on {words}" for kind, words in ROUTE_WORDS.items()}


def _why_not(support: Support, node: Node, found: Checked, out: Mapping[str, str]) -> str:
    routes = [route for route in node.routes if route.by != "plan"]
    routes += [check.route for check in found.checks if check.check.complete]
    missing = dict.fromkeys(p for route in routes for p in route.uses if support.needs.get(p) is None)
    if not missing:
        return "its argument is only planned" if node.routes else "no argument for it is recorded"
    named = [f"{premise} is {'out' if premise in out else 'not supported'}" for premise in missing]
    return "each route has a premise that does not stand: " + some_of(named)


def some_of(items: Collection[str], most: int = 4) -> str:
    """A list for a sentence, cut short when it is long."""
    shown = [item for item, _ in zip(items, range(most), strict=False)]
    return ", ".join(shown) + (f" and {len(items) - most} more" if len(items) > most else "")
