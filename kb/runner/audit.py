"""`kb audit`: checks the stored certificates against today's records.

It searches for nothing, imports no sympy and runs none of the project's Python.
"""

import time
from collections.abc import Sequence
from contextlib import closing
from dataclasses import replace
from functools import cache, partial
from typing import NamedTuple

from kb.kernel.inference import Refusal
from kb.model.results import Result, blank
from kb.project import Project
from kb.reasoning.check_reports import CheckReport
from kb.reasoning.implications import Implying
from kb.reasoning.report import Holder
from kb.relations.certification import certified
from kb.runner.certificates import paired
from kb.runner.confinement import Confined, Overrun
from kb.store import atomic
from kb.store.certificates import Certificate, Damaged, read_certificates
from kb.store.results import read_results, write_checks

SECONDS = 20
"""For one certificate."""


class Audit(NamedTuple):
    accepted: list[str]
    rejected: dict[str, str]
    """With the reason."""
    missing: list[str]
    """Those with a complete inline check, or an implication, that has no certificate."""
    skipped: list[str]
    """Those with a Lean check, since building a Lean project runs its code."""


def audit(project: Project, addresses: Sequence[str] = ()) -> Audit:
    """Records what it finds among the results, and writes nothing else."""
    report = project.report
    statements = report.with_givens(report.select(addresses)) if addresses else report.statements.values()
    implying = report.implications_behind(statements) if addresses else list(report.implications.values())
    with closing(Confined(certified, SECONDS)) as kernel:
        auditor = _Auditor(project, kernel)
        for each in implying:
            auditor.look_at(each, each)
        # Only what the kernel has just accepted is taken to be implied.
        keys = [check.key for each in implying for check in each.checks]
        decided = {key: auditor.results.get(key) or blank("broken", "") for key in keys}
        sure = _with(project, project.results["checks"] | decided).report if keys else report
        hoped = _with(project, {}).report if decided.keys() - auditor.results.keys() else sure
        for address in (statement.address for statement in statements if statement.checks):
            auditor.look_at(sure.statements[address], hoped.statements[address])
    _record(project, auditor.results, auditor.refused)
    return auditor.found


def _with(project: Project, checks: dict[str, Result]) -> Project:
    return replace(project, results={"checks": checks, "mutations": {}})


class _Auditor:
    def __init__(self, project: Project, kernel: Confined[Result]) -> None:
        self.kernel, self.found = kernel, Audit([], {}, [], [])
        self.read = cache(partial(read_certificates, project.root))
        self.results: dict[str, Result] = {}
        self.refused: set[str] = set()

    def look_at(self, holder: Holder, hoped: Holder) -> None:
        """`hoped` is the same with every implication taken on trust."""
        pairs, damage = list(paired(holder, {})), ""
        try:
            pairs = list(paired(holder, self.read(holder.record))) if pairs else []
        except Damaged as error:
            damage = str(error)
        is_implying, is_accepted, is_missing = isinstance(holder, Implying), False, False
        for (check, entry), (other, _) in zip(pairs, paired(hoped, {}), strict=True):
            if entry is None and not damage:
                is_missing |= is_implying or check.check.complete
            elif not (cause := damage or self._refusal(check, entry)):
                is_accepted = True
            elif not damage and other.key != check.key and not self._refusal(other, entry):
                # It rests on an implication that has no certificate.
                is_missing = True
            else:
                self.found.rejected.setdefault(holder.address, cause)
                self.refused.add(check.key)
        if any(check.check.lean for check in holder.checks):
            self.found.skipped.append(holder.address)
        if holder.address not in self.found.rejected:
            self.found.accepted.extend([holder.address] * (is_accepted and not is_implying))
            self.found.missing.extend([holder.address] * is_missing)

    def _refusal(self, check: CheckReport, entry: Certificate | None) -> str:
        if not check.runnable:
            return check.message
        start = time.perf_counter()
        try:
            self.results[check.key] = self.kernel(check.question, entry)
        except (Refusal, Overrun) as refusal:
            return str(refusal) or "the kernel refuses it"
        self.results[check.key]["seconds"] = time.perf_counter() - start
        return ""


def _record(project: Project, results: dict[str, Result], refused: set[str]) -> None:
    """A check that was certified, and whose certificate is refused, must run again."""
    if results or refused:
        with atomic.writing(project.root):
            old = read_results(project.root)["checks"]
            kept = {key: result for key, result in old.items() if key not in refused or "proof" not in result}
            write_checks(project.root, kept | results)
