"""Statements and their routes, with every reference resolved."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property, lru_cache
from typing import NamedTuple

from kb.model.address import name_of
from kb.model.outline import Outline, RouteOutline
from kb.model.problems import Finding, KeyPath
from kb.model.records import STATEMENT_GROUPS
from kb.reasoning.flow import ordered, reachable
from kb.reasoning.index import Index
from kb.reasoning.routes import NOTHING, ResolvedRoute

Resolved = Mapping[KeyPath, Sequence[str]]
"""The addresses under each of a record's keys that refer to something."""


@lru_cache(maxsize=4096)
def _plain_route(route: RouteOutline) -> ResolvedRoute:
    return ResolvedRoute(route.by, (), NOTHING, NOTHING, (), route.at, route.text)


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
        self.references: dict[str, Resolved] = {}
        self.implies: dict[str, Sequence[str]] = {}
        """What each assumption directly implies."""
        self.nodes: dict[str, Node] = {}
        self.premises: dict[str, list[str]] = {}
        """Over all routes. Only statements that have premises are keys."""
        self.users: dict[str, list[str]] = {}
        self._stands_for: dict[str, Sequence[str]] = {}
        """For a statement, what it assumes; for an assumption, what it implies. Absent if nothing."""
        self._grown: dict[tuple[str, ...], frozenset[str]] = {(): NOTHING}
        for record_id, outline in index.records.outlines.items():
            self.references[record_id] = resolved = {
                key.path: index.addresses(key, record_id, self.findings) for key in outline.references
            }
            self._read_assumptions(outline, resolved)
        for record_id, outline in index.records.outlines.items():
            self._read_statements(record_id, outline, self.references[record_id])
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
            if not self._stands_for.keys().isdisjoint(key):
                addresses = reachable(key, self._stands_for.get)
            group_of = self.index.groups.get
            found = self._grown[key] = frozenset(
                [a for a in addresses if group_of(a) not in STATEMENT_GROUPS]
            )
        return found

    def _read_assumptions(self, outline: Outline, resolved: Resolved) -> None:
        for address, group in outline.groups.items():
            if group == "assumptions":
                self.implies[address] = implied = resolved.get((group, name_of(address), "implies"), ())
                if implied:
                    self._stands_for[address] = implied
        shared = resolved.get(("assumes",))
        for statement in outline.statements:
            stated = resolved.get((statement.group, statement.name, "assumes"), ())
            if shared and statement.group != "definitions":
                stated = (*shared, *stated)
            if stated:
                self._stands_for[statement.address] = stated

    def _read_statements(self, record_id: str, outline: Outline, resolved: Resolved) -> None:
        # Most statements refer to nothing but their assumptions.
        linked = {path[1] for path in resolved if len(path) > 2 and path[2] != "assumes"}
        for statement in outline.statements:
            address, group, name = statement.address, statement.group, statement.name
            stated = self.grown(self._stands_for.get(address, ()))
            if name not in linked:
                routes = tuple(map(_plain_route, statement.routes))
                self.nodes[address] = Node(record_id, group, name, stated, routes, (), ())
                continue
            routes = tuple(
                self._route(route, resolved, (group, name, "support", number))
                for number, route in enumerate(statement.routes)
            )
            if premises := list(dict.fromkeys(premise for route in routes for premise in route.uses)):
                self.premises[address] = premises
                for premise in premises:
                    self.users.setdefault(premise, []).append(address)
            parts, sharpens = (resolved.get((group, name, key), ()) for key in ("parts", "sharpens"))
            self.nodes[address] = Node(record_id, group, name, stated, routes, parts, sharpens)

    def _route(self, route: RouteOutline, resolved: Resolved, path: KeyPath) -> ResolvedRoute:
        return ResolvedRoute(
            route.by,
            tuple(resolved.get((*path, "uses"), ())),
            self.grown(resolved.get((*path, "assumes"), ())),
            self.grown(resolved.get((*path, "discharges"), ())),
            tuple(resolved.get((*path, "cites"), ())),
            route.at,
            route.text,
        )
