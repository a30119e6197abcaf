"""Statements and their routes, with every reference resolved."""

from collections.abc import Iterable, Sequence
from functools import cached_property, lru_cache
from typing import NamedTuple

from kb.model.outline import Outline, RouteOutline
from kb.model.problems import Finding, KeyPath
from kb.model.records import STATEMENT_GROUPS, By
from kb.reasoning.flow import ordered, reachable
from kb.reasoning.index import RECORD, Index

NOTHING: frozenset[str] = frozenset()
ASSUMABLE = ("assumptions", *STATEMENT_GROUPS)
CITABLE = (RECORD, *ASSUMABLE)


class ResolvedRoute(NamedTuple):
    """A route. `assumes` and `discharges` have grown by `implies`."""

    by: By
    uses: tuple[str, ...]
    assumes: frozenset[str]
    discharges: frozenset[str]
    cites: tuple[str, ...]
    at: str
    text: str


@lru_cache(maxsize=4096)
def _plain_route(by: By, at: str, text: str) -> ResolvedRoute:
    return ResolvedRoute(by, (), NOTHING, NOTHING, (), at, text)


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
            self._read_assumptions(record_id, outline)
        for record_id, outline in index.records.outlines.items():
            self._read_statements(record_id, outline)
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

    def _read_assumptions(self, record_id: str, outline: Outline) -> None:
        resolve, findings = self.index.addresses, self.findings
        for address, implied in outline.implies.items():
            if implied:
                path = ("assumptions", address.partition("/")[2], "implies")
                implied = self._stands_for[address] = resolve(
                    implied, record_id, path, ("assumptions",), findings
                )
            self.implies[address] = implied
        shared = resolve(outline.assumes, record_id, ("assumes",), ASSUMABLE, findings)
        for address, group, name, stated, _, _, _ in outline.statements:
            stated = resolve(stated, record_id, (group, name, "assumes"), ASSUMABLE, findings)
            if shared and group != "definitions":
                stated = (*shared, *stated)
            if stated:
                self._stands_for[address] = stated

    def _read_statements(self, record_id: str, outline: Outline) -> None:
        resolve, findings = self.index.addresses, self.findings
        for address, group, name, _, support, parts, sharpens in outline.statements:
            routes: tuple[ResolvedRoute, ...] = ()
            premises: list[str] = []
            for number, (by, uses, assumes, discharges, cites, at, text) in enumerate(support):
                if uses or assumes or discharges or cites:
                    route = self._route(support[number], record_id, (group, name, "support", number))
                    premises += route.uses
                else:
                    route = _plain_route(by, at, text)
                routes += (route,)
            if premises:
                self.premises[address] = premises = list(dict.fromkeys(premises))
                for premise in premises:
                    self.users.setdefault(premise, []).append(address)
            if parts or sharpens:
                parts = resolve(parts, record_id, (group, name, "parts"), STATEMENT_GROUPS, findings)
                sharpens = resolve(sharpens, record_id, (group, name, "sharpens"), STATEMENT_GROUPS, findings)
            stated = self.grown(self._stands_for.get(address, ()))
            self.nodes[address] = Node(record_id, group, name, stated, routes, parts or (), sharpens or ())

    def _route(self, route: RouteOutline, within: str, path: KeyPath) -> ResolvedRoute:
        resolve, findings = self.index.addresses, self.findings
        by, uses, assumes, discharges, cites, at, text = route
        return ResolvedRoute(
            by,
            tuple(resolve(uses, within, (*path, "uses"), STATEMENT_GROUPS, findings)) if uses else (),
            self.grown(resolve(assumes, within, (*path, "assumes"), ASSUMABLE, findings))
            if assumes
            else NOTHING,
            self.grown(resolve(discharges, within, (*path, "discharges"), ASSUMABLE, findings))
            if discharges
            else NOTHING,
            tuple(resolve(cites, within, (*path, "cites"), CITABLE, findings)) if cites else (),
            at,
            text,
        )
