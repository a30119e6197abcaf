"""Statements and their routes, with every reference resolved."""

from collections.abc import Collection, Iterable
from functools import cached_property
from typing import NamedTuple

from kb.model.problems import Finding, KeyPath
from kb.model.records import STATEMENT_GROUPS, By, Record, Statement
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


class Node(NamedTuple):
    record: str
    group: str
    name: str
    statement: Statement
    assumes: frozenset[str]
    """Its own, its record's and those of the statements that it names, grown by `implies`."""
    routes: tuple[ResolvedRoute, ...]
    parts: tuple[str, ...]
    sharpens: tuple[str, ...]


class Graph:
    def __init__(self, index: Index) -> None:
        self.index = index
        self.findings: list[Finding] = []
        self.implies: dict[str, tuple[str, ...]] = {}
        """What each assumption directly implies."""
        self._stands_for: dict[str, tuple[str, ...]] = {}
        self._grown: dict[tuple[str, ...], frozenset[str]] = {(): NOTHING}
        for record_id, record in index.records.items():
            self._read_assumptions(record_id, record)

        self.nodes = {
            f"{record_id}/{name}": self._node(record_id, group, name, statement)
            for record_id, record in index.records.items()
            for group, name, statement in record.statements()
        }
        self.premises: dict[str, list[str]] = {}
        """Over all routes. Only statements that have premises are keys."""
        self.users: dict[str, list[str]] = {}
        for address, node in self.nodes.items():
            if premises := [premise for route in node.routes for premise in route.uses]:
                self.premises[address] = premises = list(dict.fromkeys(premises))
                for premise in premises:
                    self.users.setdefault(premise, []).append(address)
        inner, self.cycles = ordered(self.premises)
        self.order = [address for address in self.nodes if address not in self.premises] + inner
        self.rank = {address: rank for rank, address in enumerate(inner)}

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

    def grown(self, addresses: tuple[str, ...]) -> frozenset[str]:
        """The assumptions that a list stands for, and all that they imply."""
        if addresses not in self._grown:
            reached = reachable(addresses, lambda a: self.implies.get(a) or self._stands_for.get(a))
            groups = self.index.groups
            self._grown[addresses] = frozenset(a for a in reached if groups.get(a) not in STATEMENT_GROUPS)
        return self._grown[addresses]

    def _read_assumptions(self, record_id: str, record: Record) -> None:
        for name, assumption in record.assumptions.items():
            path = ("assumptions", name, "implies")
            self.implies[f"{record_id}/{name}"] = self._list(
                assumption.implies, record_id, path, ("assumptions",)
            )
        shared = self._list(record.assumes, record_id, ("assumes",), ASSUMABLE)
        for group, name, statement in record.statements():
            own = statement.assumes and self._list(
                statement.assumes, record_id, (group, name, "assumes"), ASSUMABLE
            )
            if stated := own if group == "definitions" else shared + own:
                self._stands_for[f"{record_id}/{name}"] = stated

    def _node(self, record_id: str, group: str, name: str, statement: Statement) -> Node:
        routes = []
        for number, route in enumerate(statement.support):
            here = (group, name, "support", number)
            uses = route.uses and self._list(route.uses, record_id, (*here, "uses"), STATEMENT_GROUPS)
            cites = route.cites and self._list(route.cites, record_id, (*here, "cites"), CITABLE)
            assumes = discharges = NOTHING
            if route.assumes or route.discharges:
                assumes = self.grown(self._list(route.assumes, record_id, (*here, "assumes"), ASSUMABLE))
                discharges = self.grown(
                    self._list(route.discharges, record_id, (*here, "discharges"), ASSUMABLE)
                )
            routes.append(ResolvedRoute(route.by, uses, assumes, discharges, cites, route.at, route.text))
        parts, sharpens = statement.parts, statement.sharpens
        if parts or sharpens:
            parts = self._list(parts, record_id, (group, name, "parts"), STATEMENT_GROUPS)
            sharpens = self._list(sharpens, record_id, (group, name, "sharpens"), STATEMENT_GROUPS)
        stated = self.grown(self._stands_for.get(f"{record_id}/{name}", ()))
        return Node(record_id, group, name, statement, stated, tuple(routes), parts, sharpens)

    def _list(
        self, references: tuple[str, ...], within: str, path: KeyPath, wanted: Collection[str]
    ) -> tuple[str, ...]:
        return self.index.addresses(references, within, path, wanted, self.findings)
