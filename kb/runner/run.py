"""`kb verify`: runs the checks that are not yet passing, and stores what they show."""

from collections.abc import Callable, Collection, Sequence
from contextlib import closing
from threading import Event
from typing import NamedTuple

from kb.model.status import NOT_PASSING
from kb.project import Project
from kb.runner.jobs import Job, Tally
from kb.runner.results import job_for, record
from kb.runner.supervisor import SERIAL, Supervisor
from kb.store.certificates import conflicts

Progress = Callable[[int, int], None]


class Run(NamedTuple):
    project: Project
    """With the new results."""
    statements: list[str]
    """Those asked for, and their givens."""
    implying: list[str]
    """The assumptions whose implications were asked for with them."""
    ran: set[str]
    """The keys of the checks that ran."""
    interrupted: bool
    mended: list[str]
    """The files of certificates that had a merge conflict."""
    lean_obstacle: str
    """Why the Lean checks that were due did not run."""


def verify(
    project: Project,
    addresses: Sequence[str] = (),
    *,
    outcomes: Sequence[str] = NOT_PASSING,
    workers: str = "",
    tx: Sequence[str] = (),
    timeout: float | None = None,
    locked: bool = False,
    progress: Progress = lambda done, total: None,
    stop: Event | None = None,
) -> Run:
    """Run the checks that have one of these `outcomes`. `workers` and `tx` are xdist's `-n` and `--tx`."""
    report, stop = project.report, stop or Event()
    statements = report.with_givens(report.select(addresses)) if addresses else report.statements.values()
    chosen = [statement.address for statement in statements]
    settings = Job(runs=[], inline={}, timeout=timeout or project.settings.timeout)
    settings["options"] = _distribution(workers, tx)

    def run(project: Project, holders: Collection[str], wanted: Sequence[str]) -> Tally:
        job = job_for(project, lambda of, c: of.address in holders and (c.own_outcome in wanted or c.due))
        return run_job(project, settings | job, progress, stop)

    # What a check may assume depends on the implications, so those are decided first.
    named = set(map(report.address, addresses))
    implying = {each.address for each in report.implications_behind(statements)}
    implying |= {a for a, each in report.implications.items() if not named or each.record in named}
    # One that is false or undecided fails no run, so it may stay that way, and is not worth trying each time.
    again = outcomes if "passed" in outcomes else ["pending"]
    project = record(project, run(project, implying, again).results, locked=True)
    tally = run(project, set(chosen), outcomes)
    conflicted = {problem.file for problem in conflicts(project.root)}
    names = _due_in_lean(project, chosen, outcomes)
    obstacle = project.surroundings.lean.obstacle if names else ""
    results, ran = tally.results, tally.answered
    if names and not obstacle and not stop.is_set():
        from kb.runner.lean.checks import run_lean

        progress(len(ran), len(tally.wanted) + len(names))
        found = run_lean(project, names, timeout or project.settings.lean_timeout, stop)
        results, ran = results | found, ran | found.keys()
    project = record(project, results, locked=locked)
    mended = sorted(conflicted and conflicted - {problem.file for problem in conflicts(project.root)})
    # A rename may have overtaken the run.
    chosen = [a for a in map(project.report.resolve, chosen) if a and a in project.report.statements]
    return Run(project, chosen, sorted(implying), ran, stop.is_set(), mended, obstacle)


def _due_in_lean(project: Project, addresses: Sequence[str], outcomes: Sequence[str]) -> set[str]:
    statements = filter(None, map(project.report.statements.get, addresses))
    checks = (c for statement in statements for c in statement.checks if c.check.lean)
    return {c.check.lean for c in checks if c.runnable and c.outcome in outcomes}


def with_implications(project: Project) -> Project:
    """Decide and store those that are pending, for a run that kb does not lead."""
    job = job_for(
        project, lambda holder, c: holder.address in project.report.implications and c.outcome == "pending"
    )
    job |= {"timeout": project.settings.timeout, "options": SERIAL}
    return record(project, run_job(project, job, lambda done, total: None, Event()).results, locked=True)


def run_job(project: Project, job: Job, progress: Progress, stop: Event) -> Tally:
    """Stores nothing."""
    tally = Tally(job, {path: file.digest for path, file in project.code.items()})

    def advance() -> None:
        progress(len(tally.answered), len(tally.wanted))

    if tally.wanted:
        advance()
        with closing(Supervisor(project.root, stop, advance)) as supervisor:
            supervisor.complete(job, tally)
    tally.settle(project.root)
    return tally


def _distribution(workers: str, tx: Sequence[str]) -> list[str]:
    if not tx and workers in ("", "0"):
        return SERIAL
    options = ["--dist=load", *(word for spec in tx for word in ("--tx", spec))] if tx else ["-n", workers]
    # Unless told otherwise, xdist gives up after a few lost workers.
    return ["-p", "xdist", *options, "--max-worker-restart=1000000"]
