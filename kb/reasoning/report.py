"""Everything that kb concludes. The terminal, the JSON and the site only print it."""

import weakref
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property, partial
from typing import Any, NamedTuple

from kb.model.address import natural, record_of
from kb.model.lock import LockLines
from kb.model.outline import References
from kb.model.problems import Finding, KbError, KeyPath, Problem, Severity
from kb.model.records import FORMAT, Record
from kb.model.results import Mutation
from kb.model.status import Tone
from kb.notation.conventions import Conventions, Equation
from kb.notation.spans import longest_known
from kb.reasoning import assumptions, bearings, fingerprints, mutations, trust, worklist
from kb.reasoning.agreements import Agreements
from kb.reasoning.check_reports import CheckReport
from kb.reasoning.deduction import attention
from kb.reasoning.deduction.deductions import Deductions
from kb.reasoning.derivations import Why, weaknesses, why
from kb.reasoning.facts import Facts
from kb.reasoning.flow import reachable
from kb.reasoning.graph import Graph
from kb.reasoning.impact import Price, dischargers, fallout
from kb.reasoning.implications import Implying
from kb.reasoning.index import Index
from kb.reasoning.lint import project as lint
from kb.reasoning.next_steps import NextStep, how_to_meet, next_steps
from kb.reasoning.promotion import ConditionReport
from kb.reasoning.records import RecordReport, judge_records, status_of
from kb.reasoning.showing import Showing, Shown
from kb.reasoning.statements import StatementReport, judge
from kb.reasoning.verification import Outcomes
from kb.terms.scope import Scope

Holder = StatementReport | Implying
"""Of checks."""


class Impact(NamedTuple):
    address: str
    lost: list[str]
    kept: dict[str, Price]
    conditions: list[ConditionReport]
    """The promotion conditions that require the target, or a statement that is lost."""


class Report:
    """`records` and `statements` are by address, in reading order. The rest is computed when asked for."""

    def __init__(self, facts: Facts) -> None:
        self._facts = facts
        self._index = Index(facts.records, facts.unloaded, facts.macros)
        self._graph = Graph(self._index)
        self._outcomes = Outcomes(self._graph, facts)
        statuses = {
            key: status_of(key, o.status, facts.statuses) for key, o in self._index.records.outlines.items()
        }
        rejected = {key for key, status in statuses.items() if status == "rejected"}
        self.statements: dict[str, StatementReport]
        showing = Showing(weakref.ref(self), partial(Report, facts))
        self.statements, self._support = judge(self._graph, self._outcomes, rejected, showing)
        self._findings: list[Finding] = self._graph.findings + self._outcomes.findings
        self.records: dict[str, RecordReport] = judge_records(
            self._graph, self.statements, statuses, self._findings
        )
        self.groups: Mapping[str, str] = self._index.groups
        """The group of every address that exists, such as `claims`."""
        self.shelf = self._index.records
        self.unloaded = facts.unloaded
        """The IDs of the records that were left out for their errors."""
        self.assumptions: Mapping[str, Sequence[str]] = self._graph.implies
        """What each assumption directly implies."""
        self.references: References = self._graph.references

    def with_records(self, records: Mapping[str, Record]) -> "Report":
        """What would follow if these records read otherwise."""
        return Report(replace(self._facts, records={**self._facts.records, **records})) if records else self

    def forget(self, *, beyond: int) -> None:
        """Frees what it has read of the records' prose, if that is of more than so many."""
        if self.shelf.held > beyond:
            self._index.forget()

    # What addresses mean.

    def resolve(self, reference: str, within: str = "") -> str | None:
        """The address meant, allowing for letter case and former names."""
        return self._index.resolve(reference, within)

    def address(self, reference: str) -> str:
        """The address that a user means, or a `KbError` that offers the nearest."""
        if address := self._index.resolve(reference.strip().rstrip("/")):
            return address
        if record_of(reference) in self.unloaded:
            raise KbError(f"{record_of(reference)} has errors and did not load; see `kb lint`", status=1)
        raise KbError(f"there is no '{reference}'{self._index.suggestion(reference)}")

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

    def entry(self, address: str) -> Any:
        """The record, statement, assumption or other entry at an address, as it was written."""
        return self._index.entry(address)

    def show(self, reference: str) -> Shown:
        """A statement, an assumption or a formula, typeset as it was written."""
        from kb.reasoning.notebook import markdown

        typeset = markdown(self, address := self.address(reference))
        if address in self.statements:
            return Shown(repr(self.statements[address]), typeset)
        return Shown(f"{address}: {self.formula_source(address) or self.entry(address).text}", typeset)

    def formula_source(self, address: str) -> str:
        """The text of a formula or of an assumption's condition, in the names of its `origin`. Else empty."""
        return self._index.formula_source(address)

    def formula_digest(self, reference: str) -> str:
        """Of a formula or a condition, with all that it reaches. Empty if there is none."""
        return self._index.formula_digest(reference) or ""

    def origin(self, address: str) -> str:
        """Where a formula is written out, after following `from`."""
        return self._index.origin(address)

    def formulas_reached(self, record_id: str, *sources: str) -> list[str]:
        return self._index.formulas_reached(record_id, *sources)

    def formulas_behind(self, address: str) -> list[str]:
        return self._index.formulas_behind(address)

    def altered(self, record_id: str, scope: Scope, texts: Mapping[str, str]) -> Scope:
        return self._index.altered(record_id, scope, texts)

    def scope(self, record_id: str) -> Scope:
        return self._index.scope(record_id)

    def conventions(self, record_id: str) -> Conventions:
        """Its macros and its equations. For any other word than an ID, the project's macros."""
        return self._index.conventions(record_id)

    def equation(self, label: str, within: str) -> tuple[str, str, Equation] | None:
        return self._index.equation(label, within)

    def correctable_texts(self, address: str) -> Iterator[tuple[KeyPath, str]]:
        return bearings.correctable_texts(self._index, address)

    # What rests on what, and how far to trust it.

    def premises(self, address: str) -> Sequence[str]:
        """Over all of its routes and givens."""
        return self._graph.premises.get(address, ())

    def with_givens(self, statements: Iterable[StatementReport]) -> list[StatementReport]:
        """These, and all that their checks take as given, near or far."""
        found = reachable((statement.address for statement in statements), self._graph.givens.get)
        return [self.statements[address] for address in found if address in self.statements]

    def users(self, address: str) -> Sequence[str]:
        """The statements with a route or a check that uses a statement, or that assume an assumption."""
        graph = self._graph
        return (graph.assumers if address in self.assumptions else graph.users).get(address, ())

    def uses(self, address: str) -> list[assumptions.Use]:
        return assumptions.uses(self._graph, self.statements, address, self.sometimes_needs(address))

    def strongest(self, among: frozenset[str]) -> list[str]:
        return assumptions.strongest(self._graph, among)

    def tone(self, address: str) -> Tone:
        doubted = self.doubts(address) or self.marks(address) or self._unimplied(address)
        return trust.tone_of(self.statements[address], doubted=bool(doubted))

    def marks(self, address: str) -> list[str]:
        """Any of `at risk`, `suspect`, `part failing` and `part refuted`."""
        return trust.marks(self.statements[address], self.faulty_parts(address))

    def tally_of_marks(self, statements: Iterable[StatementReport]) -> Counter[str]:
        marked = (s for s in statements if s.at_risk or s.suspect or s.parts)
        return Counter(word for statement in marked for word in self.marks(statement.address))

    def trust(self, address: str) -> str:
        """One plain sentence on how far to trust a statement, and why."""
        parts = self.parts_to_mention(address)
        return trust.sentence(self.statements[address], self.doubts(address), parts, self._unimplied(address))

    def left_out(self, address: str) -> frozenset[str]:
        """The assumptions that a statement has only by an implication that kb could not prove."""
        return self._outcomes.implications.in_force(address).left_out

    def _unimplied(self, address: str) -> list[str]:
        """Those of them that its premises need."""
        if self.statements[address].certified or not (left_out := self.left_out(address)):
            return []
        premises = filter(self.statements.__contains__, self._graph.premises.get(address, ()))
        needed = (self.statements[premise].needs - self.left_out(premise) for premise in premises)
        return sorted(left_out & frozenset[str]().union(*needed))

    def doubts(self, address: str) -> list[StatementReport]:
        """The premises, near or far and on any route, that are failing, broken, stale, suspect or out."""
        if address not in self._doubted:
            return []
        above = reachable(
            [address], lambda a: filter(self._doubted.__contains__, self._graph.premises.get(a, ()))
        )
        return [self.statements[a] for a in above[1:] if trust.is_doubtful(self.statements[a])]

    def unchecked_parts(self, address: str) -> list[StatementReport]:
        parts = (self.statements[part] for part in self.statements[address].parts if part in self.statements)
        return [part for part in parts if part.verification == "unchecked"]

    def faulty_parts(self, address: str) -> list[StatementReport]:
        """Its parts, and theirs, that are failing or refuted."""
        if not self.statements[address].parts:
            return []
        parts = (self.statements[part] for part in self._graph.with_parts(address)[1:])
        return [part for part in parts if part.verification in ("failing", "refuted")]

    def parts_to_mention(self, address: str) -> list[StatementReport]:
        return self.faulty_parts(address) + self.unchecked_parts(address)

    def sometimes_needs(self, address: str) -> frozenset[str]:
        """The assumptions that some derivations need and others avoid."""
        statement = self.statements[address]
        return (
            self._support.ever_needs(address) - statement.needs
            if statement.standing == "supported"
            else frozenset()
        )

    def why(self, reference: str) -> Why:
        address = self.address(reference)
        if address not in self.statements:
            raise KbError(f"{address} is not a statement; name a claim, a result or a definition, as ID/name")
        return why(self.statements, self._support, address, self.sometimes_needs(address))

    def impact(self, reference: str) -> Impact:
        """Suppose that a statement is out, or that an assumption is dropped."""
        address = self.address(reference)
        if address not in self.statements and address not in self.assumptions:
            raise KbError(f"{address} is neither a statement nor an assumption; name one, as ID/name")
        found = sorted(fallout(self._support, address).items(), key=lambda item: natural(item[0]))
        lost = [other for other, price in found if price is None]
        conditions = {c.address: c for other in (address, *lost) for c in self.required_by.get(other, ())}
        return Impact(
            address, lost, {other: price for other, price in found if price}, list(conditions.values())
        )

    def discharging(self, impact: Impact) -> list[str]:
        """The statements that outlive a lost premise, as their route establishes the dropped assumption."""
        if impact.address not in self.assumptions:
            return []
        return sorted(dischargers(self._support, impact.address, set(impact.lost)), key=natural)

    @cached_property
    def deductions(self) -> Deductions:
        """What follows from the supported statements' `states`."""
        return Deductions(self._index, self.statements, self._weaknesses, lambda a: a in self._doubted)

    def _weaknesses(self, address: str) -> list[str]:
        doubts = [f"its premise {s.address} is {trust.trouble(s)}" for s in self.doubts(address)[:1]]
        return doubts + weaknesses(self.statements[address], self._support)

    # What checks are held to.

    @property
    def agreements(self) -> Agreements:
        """Its reading of `kb.lock`."""
        return self._outcomes.agreements

    def renewed_lock(self) -> LockLines:
        return self.agreements.renewed(lambda address: self.statements[address].checks)

    def check_marks(self, address: str) -> list[str]:
        """How `kb.lock` knows each of its checks."""
        return [fingerprints.mark_of(check) for check in self.entry(address).checks]

    def passages(self, address: str) -> dict[str, str]:
        """The entries whose words make up what a statement says, each with a digest."""
        return {a: fingerprints.wording(self._index, a) for a in fingerprints.passages(self._graph, address)}

    @property
    def implications(self) -> Mapping[str, Implying]:
        """The assumptions whose conditions are said to imply others."""
        return self._outcomes.implications.all

    @cached_property
    def checked(self) -> list[Holder]:
        """All that has checks to run."""
        return [*(s for s in self.statements.values() if s.checks), *self.implications.values()]

    def implications_behind(self, statements: Iterable[StatementReport]) -> list[Implying]:
        assumed = frozenset[str]().union(*(statement.assumes for statement in statements))
        return [each for address, each in self.implications.items() if address in assumed]

    def shown_digests(self, address: str) -> dict[str, str]:
        return fingerprints.shown_digests(self._graph, address)

    def mutation(self, formula: str) -> Mutation | None:
        """What `kb mutate` found for a formula, while that is current."""
        found = self._facts.results["mutations"].get(formula)
        return found if found and found["basis"] == self.mutation_basis(formula) else None

    def mutation_basis(self, formula: str) -> str:
        return mutations.basis(self._index, formula, self.readers.get(formula, {}))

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

    # The project as a whole.

    def findings(self, *, with_warnings: bool) -> list[Finding]:
        """Faults between records. `Project.problems` has these and the rest, with positions."""
        facts, index = self._facts, self._index
        found = [*self._findings, *self._import_findings, *lint.unknown_formulas(facts, index)]
        if not with_warnings:
            return [finding for finding in found if finding.severity == "error"]
        found += lint.faulty_statements(self._graph, self._outcomes, self.statements.values())
        return [
            *found,
            *lint.unknown_mentions(facts, index),
            *lint.unread_formulas(facts, index, self.readers),
        ]

    def deduction_findings(self, severity: Severity) -> list[Finding]:
        """Apart from the rest, as a salvaged record may have lost a hypothesis and must take no part."""
        return [f for f in attention.findings(self.deductions, self.statements) if f.severity == severity]

    def unlinked_checks(self) -> Iterator[Problem]:
        return lint.unlinked_checks(self._facts, self.statements.values())

    @cached_property
    def backlinks(self) -> dict[str, list[str]]:
        """For each address, the other records whose prose mentions it."""
        found: dict[str, dict[str, None]] = {}
        for record_id, mentions in self._facts.mentions.items():
            for _, words, is_formula in mentions:
                known = not is_formula and longest_known(words, self._index.resolve)
                if known and record_of(known[1]) != record_id:
                    found.setdefault(known[1], {})[record_id] = None
        return {address: list(origins) for address, origins in found.items()}

    @cached_property
    def work(self) -> list[worklist.Task]:
        """What needs attention, with what most rests on first."""
        settled = attention.tasks(self.deductions, self.statements)
        return worklist.work_list(
            self._graph, self.statements, self.records, self.counterexamples, self.implications, settled
        )

    def counted_by(self, task: worklist.Task) -> list[str]:
        return worklist.counted_by(task, self._graph, self.statements, self.records)

    @cached_property
    def next_steps(self) -> list[NextStep]:
        """What is not wrong, and is not finished."""
        return next_steps(self.records, self.statements)

    def how_to_meet(self, condition: ConditionReport) -> str:
        return how_to_meet(condition, self.records, self.statements)

    def as_json(self) -> dict[str, Any]:
        """What `kb status --json` prints."""
        return {
            "format": FORMAT,
            "records": {key: record.as_json() for key, record in self.records.items()},
            "statements": {key: statement.as_json() for key, statement in self.statements.items()},
            "work": [task._asdict() for task in self.work],
            "next_steps": [step._asdict() for step in self.next_steps],
        }

    @cached_property
    def _import_findings(self) -> list[Finding]:
        return list(lint.imported_formulas(self._index))

    @cached_property
    def _doubted(self) -> set[str]:
        doubtful = (address for address, statement in self.statements.items() if trust.is_doubtful(statement))
        return set(reachable(doubtful, self._graph.users.get))

    @cached_property
    def required_by(self) -> dict[str, list[ConditionReport]]:
        found: dict[str, list[ConditionReport]] = {}
        for record in self.records.values():
            for condition in record.conditions:
                for address in condition.requires:
                    found.setdefault(address, []).append(condition)
        return found
