"""Statements and their routes, with every reference resolved."""

from collections.abc import Iterable, Sequence
from functools import cached_property, lru_cache
from typing import NamedTuple

from kb.model.outline import RouteOutline
from kb.model.problems import Finding
from kb.model.records import STATEMENT_GROUPS
from kb.reasoning.flow import ordered, reachable
from kb.reasoning.index import Index
from kb.reasoning.routes import NOTHING, ResolvedRoute


@lru_cache(maxsize=4096)
def _plain_route(route: RouteOutline) -> ResolvedRoute:
    return ResolvedRoute(route.by, (), NOTHING, NOTHING, (), *route[1:])


@lru_cache
def _route_keys(number: int) -> list[str]:
    return [f"support/{number}/{key}" for key in ("uses", "assumes", "discharges", "cites")]


class Node(NamedTuple):
    record: str
    group: str
    name: str
    assumes: frozenset[str]
    """Its own, its record's and those of the statements that it names, grown by `implies`."""
    routes: tuple[ResolvedRoute, ...]
    parts: Sequence[str]
    sharpens: Sequence[str]


class Graph:
    def __init__(self, index: Index) -> None:
        self.index = index
        self.findings: list[Finding] = []
        self.references = index.references(self.findings)
        implies = self.references.get("implies", {})
        self.implies = {a: implies.get(a, ()) for a, group in index.groups.items() if group == "assumptions"}
        """What each assumption directly implies."""
        self.nodes: dict[str, Node] = {}
        self.premises: dict[str, list[str]] = {}
        """Over all routes and givens. Only statements that have premises are keys."""
        self.givens: dict[str, list[str]] = {}
        """Over all checks. Only statements that have givens are keys."""
        self.users: dict[str, list[str]] = {}
        self.stands_for = implies | self._stated()
        """For a statement, what it assumes; for an assumption, what it implies. Absent if nothing."""
        self._grown: dict[tuple[str, ...], frozenset[str]] = {(): NOTHING}
        self._read_statements()
        self._read_givens()
        order, self.cycles = ordered(self.premises)
        self.rank = {address: rank for rank, address in enumerate(order)}
        """The place of each statement that has premises, after those premises."""

    @cached_property
    def assumers(self) -> dict[str, list[str]]:
        """For each assumption, the statements that state it or have a route that does."""
        assumers: dict[str, list[str]] = {}
        for address, node in self.nodes.items():
            for assumption in node.assumes.union(*(route.assumes for route in node.routes)):
                assumers.setdefault(assumption, []).append(address)
        return assumers

    def in_order(self, addresses: Iterable[str]) -> list[str]:
        """The statements among these, premises first."""
        return sorted(
            filter(self.nodes.__contains__, addresses), key=lambda address: self.rank.get(address, -1)
        )

    def grown(self, addresses: Sequence[str]) -> frozenset[str]:
        """The assumptions that a list stands for, and all that they imply."""
        if (found := self._grown.get(key := tuple(addresses))) is None:
            if not self.stands_for.keys().isdisjoint(key):
                addresses = reachable(key, self.stands_for.get)
            group_of = self.index.groups.get
            found = self._grown[key] = frozenset(
                [a for a in addresses if group_of(a) not in STATEMENT_GROUPS]
            )
        return found

    def with_parts(self, address: str) -> list[str]:
        """A statement, then its parts and theirs."""
        return reachable([address], lambda whole: filter(self.nodes.__contains__, self.nodes[whole].parts))

    def targets(self, key: str, holder: str) -> Sequence[str]:
        """The addresses under one key of an entry."""
        return self.references.get(key, {}).get(holder, ())

    def _stated(self) -> dict[str, Sequence[str]]:
        stated = dict(self.references.get("assumes", {}))
        for record_id, outline in self.index.records.outlines.items():
            for statement in outline.statements if (shared := stated.pop(record_id, ())) else ():
                if statement.group != "definitions":
                    stated[statement.address] = (*shared, *stated.get(statement.address, ()))
        return stated

    def _read_statements(self) -> None:
        parts, sharpens = self.references.get("parts", {}), self.references.get("sharpens", {})
        # Most routes refer to nothing.
        linked = set[str]().union(*(of for key, of in self.references.items() if key.startswith("support/")))
        for record_id, outline in self.index.records.outlines.items():
            for address, group, name, written in outline.statements:
                routes = (
                    self._routes(address, written) if address in linked else tuple(map(_plain_route, written))
                )
                stated = self.grown(self.stands_for.get(address, ()))
                self.nodes[address] = Node(
                    record_id, group, name, stated, routes, parts.get(address, ()), sharpens.get(address, ())
                )

    def _read_givens(self) -> None:
        for key, holders in self.references.items():
            if key.startswith("checks/") and "/given/" in key:
                for address in filter(self.nodes.__contains__, holders):
                    self.givens.setdefault(address, []).extend(holders[address])
        for address, givens in self.givens.items():
            premises = self.premises.setdefault(address, [])
            for given in givens:
                if given not in premises:
                    premises.append(given)
                    self.users.setdefault(given, []).append(address)

    def _routes(self, address: str, written: Sequence[RouteOutline]) -> tuple[ResolvedRoute, ...]:
        routes, premises = [], dict[str, None]()
        for number, route in enumerate(written):
            uses, assumes, discharges, cites = [self.targets(key, address) for key in _route_keys(number)]
            assumed = self.grown(assumes) if assumes else NOTHING
            discharged = self.grown(discharges) if discharges else NOTHING
            routes.append(ResolvedRoute(route.by, tuple(uses), assumed, discharged, tuple(cites), *route[1:]))
            premises |= dict.fromkeys(uses)
        if premises:
            self.premises[address] = list(premises)
            for premise in premises:
                self.users.setdefault(premise, []).append(address)
        return tuple(routes)
