"""Each record's place among the others, and whether it may be promoted."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from kb.model.address import kind_of, record_of
from kb.model.outline import Outline, Shelf
from kb.model.problems import Finding
from kb.model.records import Record
from kb.model.spellings import fold_word
from kb.model.status import GREEN
from kb.reasoning.bearings import BearingReport, Link, read_bearings, read_links
from kb.reasoning.graph import Graph
from kb.reasoning.promotion import ConditionReport, read_conditions
from kb.reasoning.statements import StatementReport


@dataclass(slots=True)
class RecordReport:
    id: str
    status: str
    shelf: Shelf = field(repr=False, compare=False)
    statements: list[StatementReport] = field(default_factory=list)
    links: list[Link] = field(default_factory=list)
    links_in: list[Link] = field(default_factory=list)
    bearings: list[BearingReport] = field(default_factory=list)
    bearings_in: list[BearingReport] = field(default_factory=list)
    conditions: list[ConditionReport] = field(default_factory=list)

    @property
    def record(self) -> Record:
        """As it was written."""
        return self.shelf[self.id]

    @property
    def outline(self) -> Outline:
        return self.shelf.outlines[self.id]

    @property
    def kind(self) -> str:
        return kind_of(self.id)

    @property
    def met(self) -> int:
        return sum(condition.met for condition in self.conditions)

    @property
    def open_corrections(self) -> list[BearingReport]:
        """Those that others have made to this record."""
        return [bearing for bearing in self.bearings_in if bearing.correction == "open"]

    @property
    def is_candidate(self) -> bool:
        """Whether it is a theory that awaits promotion."""
        return self.kind == "THEORY" and self.status in ("proposed", "deferred")

    @property
    def refuted_claims(self) -> list[StatementReport]:
        """Those that it still asserts."""
        refuted = (s for s in self.statements if s.verification == "refuted" and s.kind == "claim")
        return [claim for claim in refuted if not claim.statement.withdrawn]

    @property
    def obstacles(self) -> list[str]:
        """Why it cannot be promoted. Empty when it is ready."""
        if self.kind != "THEORY":
            return ["only a theory can be promoted"]
        if not self.is_candidate:
            return [f"it is {self.status}"]
        unmet = [f"{c.address} is not met: {c.reason}" for c in self.conditions if not c.met]
        refuted = [f"{s.address} is refuted and not withdrawn" for s in self.refuted_claims]
        return (unmet if self.conditions else ["it has no conditions under promote_when"]) + refuted

    @property
    def unsettled(self) -> list[tuple[str, str]]:
        """The claims that are not both supported and checked, and the unmet conditions, with reasons."""
        found = []
        for s in self.statements:
            if s.group == "claims" and s.standing != "out":
                if s.standing != "supported":
                    found.append((s.address, s.standing_reason))
                elif s.verification not in GREEN:
                    found.append((s.address, s.verification_reason))
        return found + [(c.address, c.reason) for c in self.conditions if not c.met]

    def as_json(self) -> dict[str, Any]:
        return {
            "title": self.record.title,
            "status": self.status,
            "promotion": {"met": self.met, "of": len(self.conditions)},
            "open_corrections": len(self.open_corrections),
        }


def status_of(record_id: str, written: str, statuses: Mapping[str, tuple[str, ...]]) -> str:
    return fold_word(written) or statuses.get(kind_of(record_id), ("",))[0]


def judge_records(
    graph: Graph,
    statements: Mapping[str, StatementReport],
    statuses: Mapping[str, str],
    findings: list[Finding],
) -> dict[str, RecordReport]:
    index = graph.index
    records = {key: RecordReport(key, status, index.records) for key, status in statuses.items()}
    for statement in statements.values():
        records[statement.record].statements.append(statement)
    for link in read_links(graph):
        records[link.origin].links.append(link)
        if target := records.get(record_of(link.target)):
            target.links_in.append(link)
    for bearing in read_bearings(graph, findings):
        records[record_of(bearing.address)].bearings.append(bearing)
        if target := records.get(record_of(bearing.target)):
            target.bearings_in.append(bearing)
    for key, record in records.items():
        if index.records.outlines[key].has_conditions:
            record.conditions += read_conditions(graph, key, statements, record.bearings_in, statuses)
    return records
