"""From a project to a job, and from results back into `build/`, `kb.lock` and `certificates/`."""

from collections.abc import Callable, Mapping
from dataclasses import replace

from kb.model.lock import LockLines
from kb.model.results import Result, file_of
from kb.project import Project, load
from kb.reasoning.check_reports import CheckReport
from kb.reasoning.report import Holder
from kb.runner import certificates
from kb.runner.jobs import Job, holders
from kb.store import atomic
from kb.store.certificates import write_certificates
from kb.store.lockfile import Lock, write_lock
from kb.store.results import merged, write_checks


def job_for(project: Project, wanted: Callable[[Holder, CheckReport], bool]) -> Job:
    checks = {
        check.key: (holder, check)
        for holder in project.report.checked
        for check in holder.checks
        if check.runnable and not check.check.lean and wanted(holder, check)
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
    """Store results. Unless `locked`, keep their certificates, and bring `kb.lock` up to date.

    Returns the project as it is by now, which an edit during the run may have changed.
    """
    if not new and (locked or (_renewed(project, {}) is None and not certificates.outdated_files(project))):
        return project
    new = certificates.rechecked(project, new)
    with atomic.writing(project.root):
        # Another run may have stored its own results since this project was loaded.
        now = load(project.root, previous=project)
        if now.results != project.results:
            project = replace(project, results=now.results)
        ran = with_results(project, new)
        is_same = (now.files, now.code, now.lock) == (ran.files, ran.code, ran.lock)
        now = ran if is_same else replace(now, results=ran.results)
        if new:
            write_checks(now.root, _still_wanted(now))
        if locked:
            return now
        if (lines := _renewed(now, {} if is_same else _first_passes(ran, now))) is not None:
            write_lock(now.root, lines)
            now = replace(now, lock=Lock(lines, []))
        for record_id, wanted in certificates.outdated_files(now).items():
            write_certificates(now.root, record_id, wanted)
    return now


def _renewed(project: Project, more: LockLines) -> LockLines | None:
    """None if `kb.lock` is to stay as it is."""
    if project.lock.problems:
        return None
    lines = {**project.report.renewed_lock(), **more}
    return None if lines == project.lock.lines else lines


def _first_passes(ran: Project, now: Project) -> LockLines:
    """A first pass is for the words that a statement had when the run began."""
    return {
        address: lines
        for address, lines in ran.report.renewed_lock().items()
        if address in now.report.statements
        and all(project.report.agreements.changed(address) is None for project in (ran, now))
    }


def _still_wanted(project: Project) -> dict[str, Result]:
    """Results are dropped with their file or inline check, but not while a record fails to load."""
    report, results = project.report, project.results["checks"]
    if report.unloaded:
        return results
    keys = {check.key for holder in report.checked for check in holder.checks}
    return {key: result for key, result in results.items() if key in keys or file_of(key) in project.code}
