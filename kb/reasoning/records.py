"""Each record's place among the others, and whether it may be promoted."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from kb.model.address import kind_of, record_of
from kb.model.problems import Finding
from kb.model.records import Record
from kb.reasoning.bearings import (
    BearingReport,
    ConditionReport,
    Link,
    read_bearings,
    read_conditions,
    read_links,
)
from kb.reasoning.index import Index
from kb.reasoning.statements import StatementReport


@dataclass(slots=True)
class RecordReport:
    id: str
    status: str
    shelf: Mapping[str, Record] = field(repr=False, compare=False)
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
    def obstacles(self) -> list[str]:
        """Why it cannot be promoted. Empty when it is ready."""
        if self.kind != "THEORY":
            return ["only a theory can be promoted"]
        if self.status not in ("proposed", "deferred"):
            return [f"it is {self.status}"]
        unmet = [f"{c.address} is not met: {c.reason}" for c in self.conditions if not c.met]
        refuted = [
            f"{s.address} is refuted and not withdrawn"
            for s in self.statements
            if s.kind == "claim" and s.verification == "refuted" and not s.statement.withdrawn
        ]
        return (unmet if self.conditions else ["it has no conditions under promote_when"]) + refuted

    def as_json(self) -> dict[str, Any]:
        return {
            "title": self.record.title,
            "status": self.status,
            "promotion": {"met": self.met, "of": len(self.conditions)},
            "open_corrections": len(self.open_corrections),
        }


def judge_records(
    index: Index,
    statements: Mapping[str, StatementReport],
    statuses: Mapping[str, str],
    findings: list[Finding],
) -> dict[str, RecordReport]:
    records = {key: RecordReport(key, status, index.records) for key, status in statuses.items()}
    for statement in statements.values():
        records[statement.record].statements.append(statement)
    for link in read_links(index, findings):
        records[link.origin].links.append(link)
        if target := records.get(record_of(link.target)):
            target.links_in.append(link)
    for bearing in read_bearings(index, findings):
        records[record_of(bearing.address)].bearings.append(bearing)
        if target := records.get(record_of(bearing.target)):
            target.bearings_in.append(bearing)
    for key, record in records.items():
        if index.records.outlines[key].has_conditions:
            record.conditions += read_conditions(
                index, key, statements, record.bearings_in, statuses, findings
            )
    return records
