"""What would fall with a statement, or without an assumption."""

from collections.abc import Callable, Collection, Sequence
from typing import NamedTuple

from kb.reasoning.flow import fixed_point, reachable
from kb.reasoning.routes import ResolvedRoute
from kb.reasoning.support import Needs, Support, route_needs


class Price(NamedTuple):
    """What it costs a statement to do without something."""

    routes: tuple[str, ...]
    """The kinds of route that remain. `check` is its own complete check."""
    assumptions: frozenset[str]
    """Those that it did not need before."""


def fallout(support: Support, target: str) -> dict[str, Price | None]:
    """Each supported statement with a derivation through the target, and None if it has no other."""
    graph = support.graph
    is_statement = target in graph.nodes

    def carries(premise: str, route: ResolvedRoute) -> bool:
        return premise in route.uses and target not in route.discharges

    def users(premise: str) -> list[str]:
        candidates = graph.users.get(premise, ())
        return [user for user in candidates if any(carries(premise, r) for r in support.live_routes(user))]

    def routes(address: str) -> Sequence[ResolvedRoute]:
        if address == target or target in graph.nodes[address].assumes:
            return ()
        return [route for route in support.routes(address) if target not in route.assumes]

    def needs_of(premise: str, route: ResolvedRoute) -> Needs:
        # Under a route that discharges the assumption, a premise may go on using it.
        return (
            after[premise]
            if premise in after and target not in route.discharges
            else support.needs.get(premise)
        )

    starts = [target] if is_statement else _assumers(support, target)
    region = graph.in_order(reachable((a for a in starts if support.needs.get(a) is not None), users))
    after: dict[str, Needs] = dict.fromkeys(region)
    fixed_point(region, lambda a: support.common(a, routes(a), needs_of), after, graph.users)
    return {
        address: None if needs is None else _price(support, address, needs, routes(address), needs_of)
        for address, needs in after.items()
        if address != target
    }


def dischargers(support: Support, assumption: str, lost: Collection[str]) -> set[str]:
    """Those that stand on a lost premise, since their route establishes the assumption for it."""
    users = {user for premise in lost for user in support.graph.users.get(premise, ())}

    def is_spared_by(route: ResolvedRoute) -> bool:
        if assumption not in route.discharges or assumption in route.assumes:
            return False
        return any(premise in lost for premise in route.uses)

    return {user for user in users if user not in lost and any(map(is_spared_by, support.live_routes(user)))}


def _assumers(support: Support, assumption: str) -> list[str]:
    return [
        address
        for address in support.graph.assumers.get(assumption, ())
        if assumption in support.graph.nodes[address].assumes
        or any(assumption in route.assumes for route in support.live_routes(address))
    ]


def _price(
    support: Support,
    address: str,
    needs: frozenset[str],
    routes: Sequence[ResolvedRoute],
    needs_of: Callable[[str, ResolvedRoute], Needs],
) -> Price:
    kinds = [route.by for route in routes if route_needs(route, needs_of) is not None]
    return Price(tuple(dict.fromkeys(kinds)), needs - (support.needs[address] or frozenset()))
