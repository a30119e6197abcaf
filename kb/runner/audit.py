"""`kb audit`: checks the stored certificates against today's records.

It searches for nothing, imports no sympy and runs none of the project's Python.
"""

import time
from collections.abc import Sequence
from contextlib import closing
from typing import NamedTuple

from kb.kernel.inference import Refusal
from kb.model.results import Result
from kb.project import Project
from kb.relations.certification import certified
from kb.runner.certificates import paired
from kb.runner.confinement import Confined, Overrun
from kb.store import atomic
from kb.store.certificates import Certificates, Damaged, read_certificates
from kb.store.results import read_results, write_checks

SECONDS = 20
"""For one certificate."""


class Audit(NamedTuple):
    accepted: list[str]
    rejected: dict[str, str]
    """With the reason."""
    missing: list[str]
    """Those with a complete inline check, or an implication, that has no certificate."""


def audit(project: Project, addresses: Sequence[str] = ()) -> Audit:
    """Records what it finds among the results, and writes nothing else."""
    with closing(Confined(certified, SECONDS)) as kernel:
        return _audit(project, addresses, kernel)


def _audit(project: Project, addresses: Sequence[str], kernel: Confined[Result]) -> Audit:
    report, found = project.report, Audit([], {}, [])
    files: dict[str, Certificates | Damaged] = {}
    results: dict[str, Result] = {}
    refused: set[str] = set()
    holders = report.checked
    if addresses:
        statements = report.with_givens(report.select(addresses))
        holders = [*statements, *report.implications_behind(statements)]
    for holder in holders:
        if not any(check.question for check in holder.checks):
            continue
        if holder.record not in files:
            try:
                files[holder.record] = read_certificates(project.root, holder.record)
            except Damaged as damage:
                files[holder.record] = damage
        stored = files[holder.record]
        pairs = list(paired(holder, {} if isinstance(stored, Damaged) else stored))
        for check, entry in pairs:
            assert check.question
            start = time.perf_counter()
            try:
                if isinstance(stored, Damaged):
                    raise Refusal(str(stored))
                if entry is not None and not check.runnable:
                    raise Refusal(check.message)
                if entry is not None:
                    results[check.key] = kernel(check.question, entry)
                    results[check.key]["seconds"] = time.perf_counter() - start
            except (Refusal, Overrun) as refusal:
                found.rejected.setdefault(holder.address, str(refusal))
                refused.add(check.key)
        if holder.address not in found.rejected:
            is_implying = holder.address in report.implications
            if not is_implying and any(entry is not None for _, entry in pairs):
                found.accepted.append(holder.address)
            if any((is_implying or c.check.complete) and entry is None for c, entry in pairs):
                found.missing.append(holder.address)
    _record(project, results, refused)
    return found


def _record(project: Project, results: dict[str, Result], refused: set[str]) -> None:
    """A check that was certified, and whose certificate is refused, must run again."""
    if results or refused:
        with atomic.writing(project.root):
            old = read_results(project.root)["checks"]
            kept = {key: result for key, result in old.items() if key not in refused or "proof" not in result}
            write_checks(project.root, kept | results)
