"""From stored results to each check's outcome and each statement's verification."""

from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any, NamedTuple

from kb.model.address import join, record_of
from kb.model.outline import place
from kb.model.problems import Finding, KeyPath, nearest
from kb.model.records import Check
from kb.model.results import (
    PROVING,
    CodeFile,
    Method,
    Result,
    covers,
    file_of,
    function_of,
    weakest,
)
from kb.model.status import Outcome, Verification
from kb.reasoning.facts import Facts
from kb.reasoning.fingerprints import changes, fingerprint, shown_digests
from kb.reasoning.graph import Graph, Node
from kb.reasoning.lint.checks import derivation_faults
from kb.reasoning.questions import givens_of, key_of, own_texts, pose
from kb.reasoning.routes import OUTRIGHT, ResolvedRoute
from kb.terms.question import Question


class StepReport(NamedTuple):
    relation: str
    outcome: Outcome
    certified: bool
    message: str


class CheckReport(NamedTuple):
    check: Check
    key: str
    """What its results are filed under: the node ID, or a digest of the inline check."""
    outcome: Outcome
    message: str
    method: Method | None = None
    without: str | None = None
    """The address of the assumption that it drops."""
    results: Mapping[str, Result] = {}
    """Its current results, by node ID: one for each case."""
    reads: tuple[str, ...] = ()
    """The addresses of the formulas that it read."""
    question: Question | None = None
    runnable: bool = True
    """False when the record itself is at fault, so that running cannot help."""
    route: ResolvedRoute = OUTRIGHT
    """What it is as an argument: it uses its givens, and establishes their conditions."""
    uncertified: tuple[str, ...] = ()
    """Those of its givens that are not certified."""
    unproved: tuple[str, ...] = ()
    """Those that are not even proved."""
    alone: Outcome | None = None
    """The outcome that it had before a given changed it."""

    @property
    def given(self) -> tuple[str, ...]:
        return self.route.uses

    @property
    def seeks_failure(self) -> bool:
        return bool(self.without or self.check.refutes)

    @property
    def own_outcome(self) -> Outcome:
        return self.alone or self.outcome

    @property
    def has_proof(self) -> bool:
        """Whether it passed by a certificate that the kernel accepted, which takes its givens on trust."""
        return self.outcome == "passed" and bool(self.question) and "proof" in self.results[self.key]

    @property
    def certified(self) -> bool:
        return self.has_proof and not self.uncertified

    @property
    def proves(self) -> bool:
        """Whether it proves its whole statement, from its givens if it has any."""
        return self.outcome == "passed" and self.check.complete and self.method in PROVING

    @property
    def steps(self) -> list[StepReport]:
        """One for each line. A line that no run has reached is pending."""
        found = self.results[self.key].get("steps", []) if self.key in self.results else []
        decided = [
            StepReport(relation, step["outcome"], step["certified"] and not self.uncertified, step["message"])
            for relation, step in zip(self.check.steps, found, strict=False)
        ]
        return decided + [StepReport(text, "pending", False, "") for text in self.check.steps[len(decided) :]]

    @property
    def verdict(self) -> str:
        """Its outcome, except that passing by breaking a statement should not read as support for it."""
        return "counterexample" if self.seeks_failure and self.outcome == "passed" else self.outcome

    def as_json(self) -> dict[str, Any]:
        return {
            "outcome": self.outcome,
            "method": self.method,
            "certified": self.certified,
            "without": self.without,
            "message": self.message,
            "run": self.check.run or None,
            "holds": self.check.holds or None,
            "scope": self.check.scope,
            "complete": self.check.complete,
            "refutes": self.check.refutes,
            "given": list(self.uncertified),
            "steps": [
                {"outcome": step.outcome, "certified": step.certified, "message": step.message}
                for step in self.steps
            ],
        }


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


def run_key(run: str) -> str:
    file, colons, rest = run.strip().partition("::")
    return file.replace("\\", "/").removeprefix("./") + colons + rest


class Outcomes:
    def __init__(self, graph: Graph, facts: Facts) -> None:
        self.graph, self.results, self.code, self.lock = (
            graph,
            facts.results["checks"],
            facts.code,
            facts.lock,
        )
        self.engine = facts.engine
        self.findings: list[Finding] = []
        self._digest = cache(graph.index.formula_digest)
        self._by_function: dict[str, dict[str, Result]] = {}
        for key, result in self.results.items():
            self._by_function.setdefault(function_of(key), {})[key] = result

    def of(self, address: str) -> Checked:
        node = self.graph.nodes[address]
        shown, written = shown_digests(self.graph, address), self.graph.index.entry(address).checks
        checks = [self._check(node, number, check, shown) for number, check in enumerate(written)]
        changed: tuple[str, ...] = ()
        if address in self.lock:
            changed = changes(self.lock[address], fingerprint(self.graph, address))
        if changed or address not in self.lock:
            cause = f"{', '.join(changed)} since it was confirmed" if changed else "it has no line in kb.lock"
            checks = [
                c._replace(outcome="stale", message=cause) if c.outcome == "passed" else c for c in checks
            ]
        return Checked(*verification_of(checks), tuple(checks), changed)

    def missing(self, run: str) -> str:
        """Why a `run` names no test, as far as reading the code can tell. Empty if it may."""
        file = file_of(run)
        if file not in self.code:
            return f"missing: there is no Python file {file} under checks/{nearest(file, self.code)}"
        tests = self.code[file].tests
        if tests is None or function_of(run) in tests or any(covers(run, test) for test in tests):
            return ""
        # A test can be made at run time, out of sight of the reading.
        if any(r["code"] == self.code[file].digest and r["source"] for r in self._stored(run).values()):
            return ""
        return f"missing: there is no test {run}{nearest(run, tests)}"

    def _check(self, node: Node, number: int, check: Check, shown: Mapping[str, str]) -> CheckReport:
        without, fault = self._dropped(node, check, (node.group, node.name, "checks", number, "without"))
        givens = givens_of(self.graph, node, number) if check.given else []
        if fault := fault or self._misnamed(node, number, check):
            report = CheckReport(check, run_key(check.run), "broken", fault, runnable=False)
        else:
            report = (
                self._inline(node, check, without, givens, shown) if check.holds else self._run(check, shown)
            )
        if givens:
            # Until they have been judged, none is trusted.
            uses = tuple(dict.fromkeys(givens))
            route = OUTRIGHT._replace(uses=uses, discharges=self._established(report.question))
            report = report._replace(route=route, uncertified=uses, unproved=uses)
        return report._replace(without=without)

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
        question = pose(self.graph, node, check, without, givens)
        key = key_of(question, shown, self.engine)
        reads = tuple(self.graph.index.formulas_reached(node.record, *own_texts(question)))
        if key in self.results:
            report = _combined(check, key, {key: self.results[key]}, whole=True)
        else:
            report = CheckReport(check, key, "pending", "it has not run in its present form")
        return report._replace(question=question, reads=reads)

    def _run(self, check: Check, shown: Mapping[str, str]) -> CheckReport:
        run = run_key(check.run)
        file = self.code.get(file_of(run))
        if file is None:
            return CheckReport(check, run, "broken", self.missing(run), runnable=False)
        stored = self._stored(run)
        outdated = {
            key: cause for key, result in stored.items() if (cause := self._outdated(result, file, shown))
        }
        current = {key: result for key, result in stored.items() if key not in outdated}
        if missing := self.missing(run):
            return CheckReport(check, run, "broken", missing)
        if not current:
            return CheckReport(check, run, "pending", next(iter(outdated.values()), "it has never run"))
        return _combined(check, run, current, whole=_is_whole(run, current, file))

    def _stored(self, run: str) -> dict[str, Result]:
        function = function_of(run)
        tests = self.code[file_of(run)].tests or {}
        functions = [function] if function in tests else [f for f in self._by_function if covers(function, f)]
        return {
            key: result
            for function in functions
            for key, result in self._by_function.get(function, {}).items()
            if key == run or (covers(run, key) and result["cases"])
        }

    def _outdated(self, result: Result, file: CodeFile, shown: Mapping[str, str]) -> str:
        if result["code"] != file.digest:
            return "its test file or a helper has changed since it ran"
        if result.get("engine") != self.engine and any(e["method"] in PROVING for e in result["evidence"]):
            return "another version of kb compared its sides"
        for address, then in result["read"].items():
            if (self._digest(address) or "") != then:
                return f"{address}, which it read, has changed since it ran"
        for address, now in shown.items():
            if result["shown"].get(address, now) != now:
                return f"{address} has changed since it ran"
        return ""


def _is_whole(run: str, results: Mapping[str, Result], file: CodeFile) -> bool:
    if run != function_of(run):
        return True
    cases: dict[str, list[int]] = {}
    for key, result in results.items():
        cases.setdefault(function_of(key), []).append(result["cases"])
    expected = [run] if run in cases else [test for test in file.tests or () if covers(run, test)]
    return cases.keys() >= set(expected) and all(len(counts) >= max(counts) for counts in cases.values())


def _combined(check: Check, key: str, results: Mapping[str, Result], *, whole: bool) -> CheckReport:
    method = weakest(result["method"] for result in results.values())
    reads = tuple(sorted({address for result in results.values() for address in result["read"]}))
    report = CheckReport(check, key, "passed", "", method, results=dict(sorted(results.items())), reads=reads)
    for outcome in ("failed", "broken"):
        for case, result in report.results.items():
            if result["outcome"] == outcome:
                which = "" if case == key else f"{case.rpartition('::')[2]}: "
                return report._replace(outcome=outcome, message=which + result["message"])
    if not whole:
        return report._replace(outcome="pending", message="only some of its cases have run", method=None)
    return report._replace(message=results[key]["message"] if key in results else "")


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
            if all(report.alone for report in checks if report.outcome == outcome):
                return verification, next(report.message for report in checks if report.outcome == outcome)
            return verification, f"{count} of its {len(checks)} checks {what}" if checks[
                1:
            ] else f"its check {what}"
    if stale := [report for report in checks if report.outcome == "stale"]:
        return "stale", stale[0].message
    if proving := [report for report in passed if report.proves]:
        best = min(proving, key=lambda report: (not report.certified, bool(report.unproved)))
        return "tested" if best.unproved else "proved", _how_proved(best)
    if count := sum(not report.without for report in passed):
        return "tested", f"{count} check{'s' * (count > 1)} passed, short of proving the whole statement"
    return "unchecked", "its checks only show what breaks without an assumption"


def _how_proved(report: CheckReport) -> str:
    how = "the kernel accepted a proof" if report.has_proof else "a symbolic or exact check passed"
    if report.given:
        notes = dict.fromkeys(report.uncertified, " (proved, but not certified)")
        notes |= dict.fromkeys(report.unproved, " (only tested)")
        how = f"it follows from {' and '.join(a + notes.get(a, '') for a in report.given)}: {how}"
    return f"{how}, and its author declares that it covers the whole statement"
