"""Everything that kb concludes. The terminal, the JSON and the site only print it."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

from kb.model.address import natural, record_of
from kb.model.problems import Finding, KbError
from kb.model.records import FORMAT, Record
from kb.model.results import CodeFile, Fingerprint, Mutation, Results
from kb.notation.spans import Mention, longest_known
from kb.reasoning import mutations, trust, worklist
from kb.reasoning.bearings import ConditionReport, status_of
from kb.reasoning.derivations import Why, why
from kb.reasoning.flow import reachable
from kb.reasoning.graph import Graph
from kb.reasoning.impact import Price, fallout
from kb.reasoning.index import Index
from kb.reasoning.records import RecordReport, judge_records
from kb.reasoning.statements import StatementReport, judge
from kb.reasoning.verification import CheckReport, Outcomes


@dataclass(frozen=True)
class Facts:
    """All that a `Report` is computed from."""

    records: Mapping[str, Record]
    statuses: Mapping[str, tuple[str, ...]]
    results: Results = field(default_factory=lambda: Results(checks={}, mutations={}))
    code: Mapping[str, CodeFile] = field(default_factory=dict)
    lock: Mapping[str, Fingerprint] = field(default_factory=dict)
    mentions: Mapping[str, Sequence[Mention]] = field(default_factory=dict)
    unloaded: Collection[str] = ()


class Impact(NamedTuple):
    address: str
    lost: list[str]
    kept: dict[str, Price]
    conditions: list[ConditionReport]
    """The promotion conditions that require the target, or a statement that is lost."""


class Report:
    """`records` and `statements` are by address, in reading order. The rest is computed when asked for."""

    def __init__(self, facts: Facts) -> None:
        self.facts = facts
        self.index = Index(facts.records, facts.unloaded)
        self.graph = Graph(self.index)
        self.outcomes = Outcomes(self.graph, facts.results["checks"], facts.code, facts.lock)
        statuses = {
            key: status_of(key, o.status, facts.statuses) for key, o in self.index.records.outlines.items()
        }
        rejected = {key for key, status in statuses.items() if status == "rejected"}
        self.statements: dict[str, StatementReport]
        self.statements, self.support = judge(self.graph, self.outcomes, rejected)
        self.findings: list[Finding] = self.graph.findings + self.outcomes.findings
        """The faults met on the way. `Project.problems` has these and the rest, with positions."""
        self.records: dict[str, RecordReport] = judge_records(
            self.index, self.statements, statuses, self.findings
        )

    def address(self, reference: str) -> str:
        """The address that a user means, or a `KbError` that offers the nearest."""
        if address := self.index.resolve(reference.strip().rstrip("/")):
            return address
        if record_of(reference) in self.facts.unloaded:
            raise KbError(f"{record_of(reference)} has errors and did not load; see `kb lint`", status=1)
        raise KbError(f"there is no '{reference}'{self.index.suggestion(reference)}")

    def select(self, references: Iterable[str]) -> list[StatementReport]:
        """The statements that these addresses name. An ID names all of its record's."""
        chosen: dict[str, StatementReport] = {}
        for address in map(self.address, references):
            if address not in self.records and address not in self.statements:
                raise KbError(f"{address} is neither a record nor a statement")
            group = (
                self.records[address].statements if address in self.records else [self.statements[address]]
            )
            chosen |= {statement.address: statement for statement in group}
        return list(chosen.values())

    def trust(self, address: str) -> str:
        """One plain sentence on how far to trust a statement, and why."""
        return trust.sentence(self.statements[address], self.doubts(address), self.unchecked_parts(address))

    def doubts(self, address: str) -> list[StatementReport]:
        """The premises, near or far and on any route, that are failing, broken, stale or out."""
        if address not in self._doubted:
            return []
        above = reachable(
            [address], lambda a: filter(self._doubted.__contains__, self.graph.premises.get(a, ()))
        )
        return [self.statements[a] for a in above[1:] if trust.is_doubtful(self.statements[a])]

    def unchecked_parts(self, address: str) -> list[StatementReport]:
        parts = (self.statements[part] for part in self.statements[address].parts if part in self.statements)
        return [part for part in parts if part.verification == "unchecked"]

    def sometimes_needs(self, address: str) -> frozenset[str]:
        """The assumptions that some derivations need and others avoid."""
        statement = self.statements[address]
        return (
            self.support.ever_needs(address) - statement.needs
            if statement.standing == "supported"
            else frozenset()
        )

    def why(self, reference: str) -> Why:
        address = self.address(reference)
        if address not in self.statements:
            raise KbError(f"{address} is not a statement; name a claim, a result or a definition, as ID/name")
        return why(self.statements, self.support, address, self.sometimes_needs(address))

    def impact(self, reference: str) -> Impact:
        """Suppose that a statement is out, or that an assumption is dropped."""
        address = self.address(reference)
        if address not in self.statements and address not in self.graph.implies:
            raise KbError(f"{address} is neither a statement nor an assumption; name one, as ID/name")
        found = sorted(fallout(self.support, address).items(), key=lambda item: natural(item[0]))
        lost = [other for other, price in found if price is None]
        conditions = {c.address: c for other in (address, *lost) for c in self._required_by.get(other, ())}
        return Impact(
            address, lost, {other: price for other, price in found if price}, list(conditions.values())
        )

    def mutation(self, formula: str) -> Mutation | None:
        """What `kb mutate` found for a formula, while that is current."""
        found = self.facts.results["mutations"].get(formula)
        return found if found and found["basis"] == self.mutation_basis(formula) else None

    def mutation_basis(self, formula: str) -> str:
        return mutations.basis(self.index, formula, self.readers.get(formula, {}))

    @cached_property
    def readers(self) -> dict[str, dict[str, CheckReport]]:
        """For each formula, the checks that read it, by their keys."""
        return mutations.readers(self.statements.values())

    @cached_property
    def counterexamples(self) -> dict[str, list[tuple[StatementReport, CheckReport]]]:
        """For each assumption, the checks that drop it, whatever their outcome."""
        found: dict[str, list[tuple[StatementReport, CheckReport]]] = {}
        for statement in self.statements.values():
            for check in statement.checks:
                if check.without:
                    found.setdefault(check.without, []).append((statement, check))
        return found

    @cached_property
    def backlinks(self) -> dict[str, list[str]]:
        """For each address, the other records whose prose mentions it."""
        found: dict[str, dict[str, None]] = {}
        for record_id, mentions in self.facts.mentions.items():
            for _, words, is_formula in mentions:
                known = not is_formula and longest_known(words, self.index.resolve)
                if known and record_of(known[1]) != record_id:
                    found.setdefault(known[1], {})[record_id] = None
        return {address: list(origins) for address, origins in found.items()}

    @cached_property
    def work(self) -> list[worklist.Task]:
        """What needs attention, with what most rests on first."""
        return worklist.work_list(self.graph, self.statements, self.records, self.counterexamples)

    def as_json(self) -> dict[str, Any]:
        """What `kb status --json` prints."""
        return {
            "format": FORMAT,
            "records": {key: record.as_json() for key, record in self.records.items()},
            "statements": {key: statement.as_json() for key, statement in self.statements.items()},
            "work": [task._asdict() for task in self.work],
        }

    @cached_property
    def _doubted(self) -> set[str]:
        doubtful = (address for address, statement in self.statements.items() if trust.is_doubtful(statement))
        return set(reachable(doubtful, self.graph.users.get))

    @cached_property
    def _required_by(self) -> dict[str, list[ConditionReport]]:
        found: dict[str, list[ConditionReport]] = {}
        for record in self.records.values():
            for condition in record.conditions:
                for address in condition.requires:
                    found.setdefault(address, []).append(condition)
        return found
