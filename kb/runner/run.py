"""`kb verify`: runs the checks that are not yet passing, and stores what they show."""

from collections.abc import Callable, Sequence
from contextlib import closing
from threading import Event
from typing import NamedTuple

from kb.model.status import NOT_PASSING
from kb.project import Project
from kb.runner.jobs import Job, Tally
from kb.runner.results import job_for, record
from kb.runner.supervisor import SERIAL, Supervisor

Progress = Callable[[int, int], None]


class Run(NamedTuple):
    project: Project
    """With the new results."""
    statements: list[str]
    """Those asked for, and their givens, that have checks."""
    ran: set[str]
    """The keys of the checks that ran."""
    interrupted: bool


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
    chosen = [statement.address for statement in statements if statement.checks]
    wanted = set(chosen)
    job = job_for(
        project, lambda s, check: s.address in wanted and (check.own_outcome in outcomes or check.due)
    )
    job["timeout"] = timeout or project.settings.timeout
    job["options"] = _distribution(workers, tx)
    tally = run_job(project, job, progress, stop)
    return Run(record(project, tally.results, locked=locked), chosen, tally.answered, stop.is_set())


def run_job(project: Project, job: Job, progress: Progress, stop: Event) -> Tally:
    """Stores nothing."""
    tally = Tally(job, {path: file.digest for path, file in project.code.items()})

    def advance() -> None:
        progress(len(tally.answered), len(tally.wanted))

    if tally.wanted:
        advance()
        with closing(Supervisor(project.root, stop, advance)) as supervisor:
            supervisor.complete(job, tally)
    return tally


def _distribution(workers: str, tx: Sequence[str]) -> list[str]:
    if not tx and workers in ("", "0"):
        return SERIAL
    options = ["--dist=load", *(word for spec in tx for word in ("--tx", spec))] if tx else ["-n", workers]
    # Unless told otherwise, xdist gives up after a few lost workers.
    return ["-p", "xdist", *options, "--max-worker-restart=1000000"]
