"""From stored results to each check's outcome and each statement's verification."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from kb.model.address import join, record_of
from kb.model.outline import place
from kb.model.problems import Finding, KeyPath
from kb.model.records import Check
from kb.model.status import Outcome, Verification
from kb.reasoning.agreements import Agreements
from kb.reasoning.check_reports import CheckReport, combined
from kb.reasoning.facts import Facts
from kb.reasoning.fingerprints import mark_of, shown_digests
from kb.reasoning.graph import Graph, Node
from kb.reasoning.implications import Implications
from kb.reasoning.lean import Declarations
from kb.reasoning.lint.checks import derivation_faults
from kb.reasoning.notes import with_libraries
from kb.reasoning.questions import givens_of, key_of, own_texts, pose, with_names
from kb.reasoning.routes import OUTRIGHT
from kb.reasoning.runs import Runs, run_key
from kb.terms.question import Question


class Checked(NamedTuple):
    verification: Verification
    reason: str
    checks: tuple[CheckReport, ...] = ()
    changed: tuple[str, ...] = ()
    """How it differs from its line in `kb.lock`."""

    @property
    def certified(self) -> bool:
        return is_certified(self.verification, self.checks)


def is_certified(verification: Verification, checks: Sequence[CheckReport]) -> bool:
    return verification == "proved" and any(c.check.complete and c.certified for c in checks)


UNCHECKED = Checked("unchecked", "no check is linked to it")


class Outcomes:
    def __init__(self, graph: Graph, facts: Facts) -> None:
        self.graph, self.results = graph, facts.results["checks"]
        self.declarations = Declarations(facts)
        self.agreements = Agreements(graph, facts.lock, self.declarations)
        self.implications = Implications(graph, self.results, facts.engine)
        self.runs = Runs(graph.index, facts)
        self.engine = facts.engine
        self.findings: list[Finding] = []

    def of(self, address: str) -> Checked:
        node = self.graph.nodes[address]
        shown, written = shown_digests(self.graph, address), self.graph.index.entry(address).checks
        checks = [self._check(node, number, check, shown) for number, check in enumerate(written)]
        if (changed := self.agreements.changed(address)) != ():
            cause = f"{', '.join(changed)} since it was confirmed" if changed else "it has no line in kb.lock"
            checks = [
                c._replace(outcome="stale", message=cause) if c.outcome == "passed" else c for c in checks
            ]
        if restated := any(check.lean for check in written) and self.agreements.restated(address):
            checks = [_held_to_its_pin(check, restated) for check in checks]
            changed = (*(changed or ()), *restated.values())
        return Checked(*verification_of(checks), tuple(checks), changed or ())

    def _check(self, node: Node, number: int, check: Check, shown: Mapping[str, str]) -> CheckReport:
        without, fault = self._dropped(node, check, (node.group, node.name, "checks", number, "without"))
        givens = givens_of(self.graph, node, number) if check.given else []
        if fault := fault or self._misnamed(node, number, check):
            report = CheckReport(check, run_key(check.run), "broken", fault, runnable=False)
        elif check.lean:
            report = self.declarations.report(check, defines=node.group == "definitions")
        else:
            report = (
                self._inline(node, check, without, givens, shown)
                if check.holds
                else self.runs.report(check, node.assumes, shown)
            )
        if givens:
            # Until they have been judged, none is trusted.
            uses = tuple(dict.fromkeys(givens))
            route = OUTRIGHT._replace(uses=uses, discharges=self._established(report.question))
            report = report._replace(route=route, uncertified=uses, unproved=uses)
        return with_libraries(report._replace(without=without), self.runs.libraries)

    def _established(self, question: Question | None) -> frozenset[str]:
        """The assumptions of its givens that have a condition, which must be proved wherever one is used."""
        return self.graph.grown(
            [
                name if "/" in name else join(record_of(given["statement"]), name)
                for given in (question.get("given", ()) if question else ())
                for name, condition in given["question"]["conditions"].items()
                if condition
            ]
        )

    def _dropped(self, node: Node, check: Check, path: KeyPath) -> tuple[str | None, str]:
        if not check.without:
            return None, ""
        graph = self.graph
        (dropped,) = graph.targets(*place(node.record, path))
        if dropped not in graph.implies:
            return dropped, f"'{check.without}' is not an assumption"
        assumed = node.assumes if check.holds else node.assumes.union(*(r.assumes for r in node.routes))
        if dropped not in assumed:
            fault = f"{node.name} does not assume '{check.without}', so a check cannot drop it"
        elif check.holds and (by := [a for a in sorted(assumed - {dropped}) if dropped in graph.grown((a,))]):
            fault = f"'{check.without}' cannot be dropped while {by[0]}, which implies it, is kept"
        else:
            return dropped, ""
        self.findings.append(Finding(node.record, path, "error", "without", fault))
        return dropped, fault

    def _misnamed(self, node: Node, number: int, check: Check) -> str:
        if not (check.induction or check.where or check.given):
            return ""
        faults = list(derivation_faults(self.graph, node, number, check))
        self.findings += [fault for fault in faults if fault.code]
        return faults[0].message if faults else ""

    def _inline(
        self, node: Node, check: Check, without: str | None, givens: list[str], shown: Mapping[str, str]
    ) -> CheckReport:
        left_out, awaited = self.implications.in_force(join(node.record, node.name))
        question = pose(self.graph, node._replace(assumes=node.assumes - left_out), check, without, givens)
        key = key_of(question, shown, self.engine)
        reads = tuple(self.graph.index.formulas_reached(node.record, *own_texts(question)))
        if key in self.results:
            report = combined(check, key, {key: self.results[key]}, whole=True)
            report = report._replace(message=with_names(report.message, question))
        else:
            report = CheckReport(check, key, "pending", "it has not run in its present form")
        if awaited and report.outcome == "passed" and question["goal"] == "hold":
            message = f"whether {min(awaited)} follows from its other assumptions has yet to be decided"
            report = report._replace(outcome="pending", message=message, method=None)
        elif left_out and report.outcome in ("failed", "broken"):
            message = f"It does not assume {', '.join(sorted(left_out))}, as kb could not prove that implied."
            report = report._replace(message=f"{report.message} {message}")
        return report._replace(question=question, reads=reads)


def _held_to_its_pin(report: CheckReport, restated: Mapping[str, str]) -> CheckReport:
    if report.outcome != "passed" or not (words := restated.get(mark_of(report.check))):
        return report
    return report._replace(outcome="stale", message=f"{words} since it was confirmed")


def verification_of(checks: Sequence[CheckReport]) -> tuple[Verification, str]:
    passed = [report for report in checks if report.outcome == "passed"]
    if any(report.check.refutes for report in passed):
        return "refuted", "a counterexample shows it false as it stands"
    faults: tuple[tuple[Outcome, Verification, str], ...] = (
        ("failed", "failing", "failed"),
        ("broken", "broken", "gave no verdict"),
        ("pending", "pending", "must still be run"),
    )
    for outcome, verification, what in faults:
        if count := sum(report.outcome == outcome for report in checks):
            faulty = [report for report in checks if report.outcome == outcome]
            if all(report.alone for report in faulty):
                return verification, faulty[0].message
            if all(report.check.lean for report in faulty):
                return verification, faulty[0].message.partition("\n")[0].rstrip(":?")
            return verification, f"{count} of its {len(checks)} checks {what}" if checks[
                1:
            ] else f"its check {what}"
    if stale := [report for report in checks if report.outcome == "stale"]:
        return "stale", stale[0].message
    if proving := [report for report in passed if report.proves]:
        best = min(proving, key=lambda report: (not report.certified, bool(report.unproved)))
        return "tested" if best.unproved else "proved", _how_proved(best)
    if count := sum(not (report.without or report.idle) for report in passed):
        return "tested", f"{count} check{'s' * (count > 1)} passed, short of proving the whole statement"
    if any(report.idle for report in passed):
        return "unchecked", "what it names in Lean is a definition, which proves nothing"
    return "unchecked", "its checks only show what breaks without an assumption"


def _how_proved(report: CheckReport) -> str:
    how = "the kernel accepted a proof" if report.has_proof else "a symbolic or exact check passed"
    if report.check.lean:
        how = f"Lean accepted a proof of {report.check.lean}"
    if report.given:
        notes = dict.fromkeys(report.uncertified, " (proved, but not certified)")
        notes |= dict.fromkeys(report.unproved, " (only tested)")
        how = f"it follows from {' and '.join(a + notes.get(a, '') for a in report.given)}: {how}"
    return f"{how}, and its author declares that it covers the whole statement"
