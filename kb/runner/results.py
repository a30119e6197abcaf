"""From a project to a job, and from results back into `build/`, `kb.lock` and `certificates/`."""

from collections.abc import Callable, Mapping
from dataclasses import replace

from kb.model.results import Fingerprint, Result, file_of
from kb.project import Project
from kb.reasoning.check_reports import CheckReport
from kb.reasoning.statements import StatementReport
from kb.runner import certificates
from kb.runner.jobs import Job, holders
from kb.store import atomic
from kb.store.certificates import write_certificates
from kb.store.lockfile import Lock, read_lock, write_lock
from kb.store.results import merged, read_results, write_checks


def job_for(project: Project, wanted: Callable[[StatementReport, CheckReport], bool]) -> Job:
    checks = {
        check.key: (statement, check)
        for statement in project.report.statements.values()
        for check in statement.checks
        if check.runnable and wanted(statement, check)
    }
    stored = certificates.to_try(
        project, {s.address: s for s, check in checks.values() if check.question}.values()
    )
    return Job(
        certificates={
            f"{checks[key][0].address}::{key}": entry for key, entry in stored.items() if key in checks
        },
        runs=[key for key, (_, check) in checks.items() if not check.question],
        inline={
            f"{s.address}::{key}": check.question for key, (s, check) in checks.items() if check.question
        },
    )


def with_results(project: Project, new: Mapping[str, Result]) -> Project:
    """The project as it would be with these results, which came from running it as it is."""
    report = project.report
    shown: dict[str, dict[str, str]] = {}
    for address, statement in report.statements.items():
        for check in statement.checks:
            shown.setdefault(check.key, {}).update(report.shown_digests(address))
    for key, result in new.items():
        result["shown"] = {a: digest for run in holders(key) for a, digest in shown.get(run, {}).items()}
    checks = merged(project.results["checks"], dict(new))
    return replace(project, results={"checks": checks, "mutations": project.results["mutations"]})


def record(project: Project, new: Mapping[str, Result], *, locked: bool = False) -> Project:
    """Store results. Unless `locked`, keep their certificates, and give each first pass a `kb.lock` line."""
    if not new and (
        locked or not (_first_passes(project, project.lock) or certificates.outdated_files(project))
    ):
        return project
    new = certificates.rechecked(project, new)
    with atomic.writing(project.root):
        # Another run may have stored its own since this project was loaded.
        stored, lock = read_results(project.root), read_lock(project.root)
        if stored != project.results:
            project = replace(project, results=stored)
        project = replace(with_results(project, new), lock=lock)
        if new:
            write_checks(project.root, _still_wanted(project))
        if not locked and (lines := _first_passes(project, lock)):
            write_lock(project.root, lock.lines | lines)
            project = replace(project, lock=Lock(lock.lines | lines, []))
        for record_id, wanted in {} if locked else certificates.outdated_files(project).items():
            write_certificates(project.root, record_id, wanted)
    return project


def _first_passes(project: Project, lock: Lock) -> dict[str, Fingerprint]:
    if lock.problems:
        return {}
    report = project.report
    return {
        address: report.fingerprint(address)
        for address, statement in report.statements.items()
        if address not in lock.lines and any(check.own_outcome == "stale" for check in statement.checks)
    }


def _still_wanted(project: Project) -> dict[str, Result]:
    """Results are dropped with their file or inline check, but not while a record fails to load."""
    report, results = project.report, project.results["checks"]
    if report.unloaded:
        return results
    keys = {check.key for statement in report.statements.values() for check in statement.checks}
    return {key: result for key, result in results.items() if key in keys or file_of(key) in project.code}
