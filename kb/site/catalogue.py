"""The `Report` read from other directions: by kind, by tag, by what refers to what, and by former name."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import NamedTuple

from kb.model.address import ID, NAME, join, kind_of, record_of, split
from kb.reasoning.records import RecordReport
from kb.reasoning.report import Report
from kb.reasoning.statements import StatementReport
from kb.site.traits import Traits
from kb.site.urls import figure_url, has_page, url_of
from kb.site.whatif import WhatIf

_KINDS = {"NOTE": "Notes", "THEORY": "Theories", "QUESTION": "Questions", "LIT": "Literature"}
_LONGEST_NAME = 80
"""A former name becomes a folder, and file systems limit those."""


class Reference(NamedTuple):
    origin: str
    relation: str
    target: str


def kinds_among(record_ids: Iterable[str]) -> list[str]:
    order = {"NOTE": 0, "THEORY": 1, "QUESTION": 3, "LIT": 4}
    return sorted(set(map(kind_of, record_ids)), key=lambda kind: (order.get(kind, 2), kind))


def kind_title(kind: str) -> str:
    """A short prefix is taken for an abbreviation."""
    if kind in _KINDS or len(kind) <= 3:
        return _KINDS.get(kind, kind)
    return kind.capitalize() + ("" if kind.endswith(("S", "Y", "H", "X")) else "s")


def is_remainder(heading: str) -> bool:
    """Whether a question's section says what is left of it."""
    return bool(re.search(r"\b(open|left|remains?|remaining)\b", heading, re.IGNORECASE))


def by_origin(references: Iterable[Reference]) -> dict[str, dict[str, list[Reference]]]:
    found: dict[str, dict[str, list[Reference]]] = {}
    for reference in references:
        found.setdefault(record_of(reference.origin), {}).setdefault(reference.relation, []).append(reference)
    return found


class Catalogue:
    def __init__(self, report: Report) -> None:
        self.report = report
        self.whatif = WhatIf(report)
        self.traits = Traits(report)

    @cached_property
    def kinds(self) -> dict[str, list[RecordReport]]:
        found: dict[str, list[RecordReport]] = {kind: [] for kind in kinds_among(self.report.records)}
        for record in self.report.records.values():
            found[record.kind].append(record)
        return found

    @cached_property
    def tags(self) -> dict[str, list[RecordReport]]:
        found = defaultdict(list)
        for record in self.report.records.values():
            for tag in set(record.outline.tags):
                found[tag].append(record)
        return {tag: found[tag] for tag in sorted(found, key=lambda tag: (tag.casefold(), tag))}

    @cached_property
    def has_proofs(self) -> bool:
        return any(check.has_proof for s in self.report.statements.values() for check in s.checks)

    @cached_property
    def sharpened_by(self) -> dict[str, list[StatementReport]]:
        found: dict[str, list[StatementReport]] = {}
        for statement in self.report.statements.values():
            for loose in statement.sharpens:
                found.setdefault(loose, []).append(statement)
        return found

    def true_versions(self, statement: StatementReport) -> list[StatementReport]:
        """Of a false reading: its precise versions, as far as they stand."""
        found = self.sharpened_by.get(statement.address, ()) if statement.verification == "refuted" else ()
        return [s for s in found if s.standing == "supported" and s.verification != "failing"]

    @cached_property
    def figures(self) -> dict[str, str]:
        """The SVG of each current figure, by URL."""
        return {
            figure_url(figure["svg"]): figure["svg"]
            for statement in self.report.statements.values()
            for check in statement.checks
            for result in check.results.values()
            for figure in result["figures"]
        }

    def references(self, record_id: str) -> list[Reference]:
        """All that other records say of this one, or of anything in it."""
        record = self.report.records[record_id]
        found = [Reference(link.origin, link.relation, link.target) for link in record.links_in]
        found += [Reference(b.address, b.bearing.relation, b.target) for b in record.bearings_in]
        found += self._citations.get(record_id, ())
        for statement in record.statements:
            users = self.report.users(statement.address)
            found += [Reference(user, "uses", statement.address) for user in users]
        found += self._mentions.get(record_id, ())
        return [reference for reference in dict.fromkeys(found) if record_of(reference.origin) != record_id]

    def foundations(self, address: str) -> tuple[dict[str, str], dict[str, str]]:
        """The premises at which a statement's routes end, and its weakest links, each with a few words."""
        why = self.report.why(address)
        reached = dict.fromkeys(step.address for step in why.tree if step.address != address)
        premises = filter(None, map(self.report.statements.get, reached))
        ends = [p for p in premises if not p.routes or not all(route.uses for route in p.routes)]
        weakest = {premise: ", ".join(faults) for premise, faults in why.weakest.items()}
        return {p.address: p.standing_reason for p in ends}, weakest

    def unsettled(self, record_ids: Iterable[str]) -> list[tuple[str, str]]:
        return [item for record_id in record_ids for item in self.report.records[record_id].unsettled]

    @cached_property
    def redirects(self) -> dict[str, str]:
        """From each former URL to the present one."""
        renamed = (
            r for r in self.report.records.values() if r.outline.formerly or r.outline.has_former_names
        )
        moves = [move for record in renamed for move in self._moves(record)]
        return {f"{old}/": url_of(self.report, new) for old, new in moves if old not in self.report.groups}

    def _moves(self, record: RecordReport) -> Iterator[tuple[str, str]]:
        old_ids = [
            old
            for old in record.record.formerly
            if ID.fullmatch(old) and len(old) <= _LONGEST_NAME and old not in self.report.records
        ]
        yield from ((old, record.id) for old in old_ids)
        paged = {statement.name: has_page(statement) for statement in record.statements}
        for name, is_page in (
            paged | dict.fromkeys((*record.record.properties, *record.record.objects), True)
        ).items():
            address = join(record.id, name)
            if old_ids or self.report.entry(address).formerly:
                names = self.former_names(address) + [name] * is_page
                yield from ((join(i, each), address) for i in (record.id, *old_ids) for each in names)
                yield from ((old, address) for old in self._former_addresses(address))

    def _former_addresses(self, address: str) -> Iterator[str]:
        """In the records that it has left, under each of their IDs."""
        for home, name in map(split, self.report.entry(address).formerly):
            present = self.report.resolve(home) if name else None
            ids = (present, *self.report.entry(present).formerly) if present else (home,)
            for each in ids if NAME.fullmatch(name) and len(name) <= _LONGEST_NAME else ():
                is_safe = ID.fullmatch(each) and len(each) <= _LONGEST_NAME
                if is_safe and self.report.resolve(join(each, name)) == address:
                    yield join(each, name)

    def former_names(self, address: str) -> list[str]:
        """Those that can be an anchor, and that nothing else has taken since."""
        return [
            name
            for name in dict.fromkeys(self.report.entry(address).formerly)
            if NAME.fullmatch(name)
            and len(name) <= _LONGEST_NAME
            and join(record_of(address), name) not in self.report.groups
        ]

    @cached_property
    def _citations(self) -> dict[str, list[Reference]]:
        found: dict[str, list[Reference]] = {}
        for statement in self.report.statements.values():
            for route in statement.routes:
                for cited in route.cites:
                    found.setdefault(record_of(cited), []).append(
                        Reference(statement.address, "cites", cited)
                    )
        return found

    @cached_property
    def _mentions(self) -> dict[str, list[Reference]]:
        found: dict[str, list[Reference]] = {}
        for address, origins in self.report.backlinks.items():
            found.setdefault(record_of(address), []).extend(
                Reference(o, "mentions", address) for o in origins
            )
        return found
