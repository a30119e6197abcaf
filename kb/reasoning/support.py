"""Which statements are supported, and what their derivations need.

One fixed point answers both. A statement's value starts at None, "no derivation yet", and falls to
the assumptions that all of its derivations need. So support is least, and needs are greatest.
"""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field

from kb.reasoning.flow import fixed_point, reachable
from kb.reasoning.graph import Graph
from kb.reasoning.routes import NOTHING, OUTRIGHT, ResolvedRoute

Needs = frozenset[str] | None
"""None for a statement with no derivation."""


@dataclass
class Support:
    graph: Graph
    barred: Collection[str]
    """Statements that cannot be supported: those that are out or have a `refutes` check."""
    proofs: Mapping[str, tuple[ResolvedRoute, ...]]
    """The routes that checks give."""
    needs: dict[str, Needs] = field(default_factory=dict)
    _ever: dict[str, frozenset[str]] = field(default_factory=dict)

    def __post_init__(self) -> None:
        known = self.needs.get

        def evaluate(address: str) -> Needs:
            return self.common(address, self.routes(address), lambda premise, _: known(premise))

        # Most statements have one route with no premises, and then there is nothing to work out.
        unsettled = []
        for address, node in self.graph.nodes.items():
            if len(node.routes) == 1 and not (node.routes[0].uses or node.routes[0].assumes):
                stands = address not in self.barred and node.routes[0].by != "plan"
                self.needs[address] = node.assumes if stands else None
            else:
                unsettled.append(address)
        fixed_point(self.graph.in_order(unsettled), evaluate, self.needs, self.graph.users)

    def routes(self, address: str) -> Sequence[ResolvedRoute]:
        if address in self.barred:
            return ()
        node = self.graph.nodes[address]
        if node.group == "definitions" and not node.routes:
            return (OUTRIGHT,)
        return [route for route in node.routes if route.by != "plan"] + [*self.proofs.get(address, ())]

    def live_routes(self, address: str) -> list[ResolvedRoute]:
        """Those whose premises are all supported."""
        return [route for route in self.routes(address) if None not in map(self.needs.get, route.uses)]

    def common(
        self, address: str, routes: Sequence[ResolvedRoute], needs_of: Callable[[str, ResolvedRoute], Needs]
    ) -> Needs:
        """What a statement needs whichever of these routes it takes, given what their premises need."""
        common = None
        for route in routes:
            if (needs := route_needs(route, needs_of)) is not None:
                common = needs if common is None else common & needs
        if common is None:
            return None
        own = self.graph.nodes[address].assumes
        return own | common if common else own

    def ever_needs(self, address: str) -> frozenset[str]:
        """The assumptions that at least one derivation needs."""
        ever, graph = self._ever, self.graph

        def evaluate(statement: str) -> frozenset[str]:
            routes = self.live_routes(statement)
            inherited = {(premise, route.discharges) for route in routes for premise in route.uses}
            pieces = [ever.get(p, NOTHING) - gone if gone else ever.get(p, NOTHING) for p, gone in inherited]
            return NOTHING.union(*pieces, graph.nodes[statement].assumes, *(r.assumes for r in routes))

        if address not in ever:
            new = reachable([address], lambda a: [p for p in graph.premises.get(a, ()) if p not in ever])
            fixed_point(graph.in_order(new), evaluate, ever, graph.users)
        return ever[address]


def route_needs(route: ResolvedRoute, needs_of: Callable[[str, ResolvedRoute], Needs]) -> Needs:
    needs = NOTHING
    for premise in route.uses:
        if (more := needs_of(premise, route)) is None:
            return None
        needs = needs | more if needs else more
    if route.discharges:
        needs -= route.discharges
    return needs | route.assumes if route.assumes else needs


def would_stand(
    support: Support, out: Collection[str], proofs: Mapping[str, tuple[ResolvedRoute, ...]]
) -> Mapping[str, Needs]:
    """The same question if nothing were out, when checks would give these routes."""
    if not out:
        return support.needs
    return Support(support.graph, set(support.barred).difference(out), proofs).needs
