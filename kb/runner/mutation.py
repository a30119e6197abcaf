"""`kb mutate`: do the checks notice when a formula is wrong?"""

from collections.abc import Iterable, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from queue import SimpleQueue
from threading import Event
from typing import NamedTuple

from kb.formulas.mutants import Mutant, mutants
from kb.model.address import name_of, record_of
from kb.model.results import Mutation
from kb.model.status import NOT_PASSING
from kb.project import Project
from kb.reasoning.verification import CheckReport
from kb.relations.equivalence import equivalent
from kb.runner.jobs import Job, Tally
from kb.runner.results import job_for, with_results
from kb.runner.run import Progress, run_job
from kb.runner.supervisor import SERIAL, Supervisor
from kb.store import atomic
from kb.store.results import read_results, write_mutations


class Trial(NamedTuple):
    formulas: dict[str, Mutation]
    not_passing: list[str]
    """The statements with a check that fails on the true formulas, and so can reject nothing."""


def mutate(
    project: Project,
    addresses: Iterable[str] = (),
    *,
    workers: int = 1,
    progress: Progress = lambda done, total: None,
    stop: Event | None = None,
) -> Trial:
    """Addresses name formulas, or the statements and records whose checks' formulas are to be tried."""
    stop = stop or Event()
    targets = {project.report.address(address) for address in addresses}
    named = {address for address in targets if project.report.groups[address] == "formulas"}
    asked = {statement.address for statement in project.report.select(targets - named)}
    # Which checks read a formula is known only once they have run, here in memory.
    job = job_for(
        project,
        lambda s, check: check.outcome in NOT_PASSING and (bool(named) or not targets or s.address in asked),
    )
    job |= {"timeout": project.settings.timeout, "options": SERIAL}
    project = with_results(project, run_job(project, job, progress, stop).results)
    report = project.report

    statements = [s for s in report.statements.values() if not targets or s.address in asked]
    formulas = named | {address for s in statements for check in s.checks for address in check.reads}
    formulas |= {address for address in report.readers if record_of(address) in targets}
    versions = {
        address: _versions(project, address)
        for address in sorted(formulas)
        if report.groups.get(address) == "formulas"
    }
    tasks = [(address, mutant) for address, found in versions.items() for mutant in found]
    survived = _try_all(project, tasks, workers, progress, stop)
    found = {
        address: Mutation(
            mutants=len(altered),
            survivors=[mutant.change for mutant in altered if (address, mutant) in survived],
            loose=bool(report.entry(address).loose),
            basis=report.mutation_basis(address),
        )
        for address, altered in versions.items()
    }
    if not stop.is_set():
        with atomic.writing(project.root):
            write_mutations(project.root, read_results(project.root)["mutations"] | found)
    return Trial(found, [s.address for s in statements if any(c.outcome in NOT_PASSING for c in s.checks)])


def is_fault(mutation: Mutation) -> bool:
    """A loose bound may have survivors, as long as something is rejected."""
    survivors = len(mutation["survivors"])
    return survivors > 0 and not (mutation["loose"] and survivors < mutation["mutants"])


def _versions(project: Project, address: str) -> list[Mutant]:
    source, scope = project.report.formula_source(address), project.report.scope(record_of(address))
    return [mutant for mutant in mutants(source, scope) if not equivalent(source, mutant.source, scope)]


def _try_all(
    project: Project, tasks: list[tuple[str, Mutant]], workers: int, progress: Progress, stop: Event
) -> set[tuple[str, Mutant]]:
    waiting: SimpleQueue[tuple[str, Mutant] | None] = SimpleQueue()
    for task in (*tasks, *[None] * workers):
        waiting.put(task)
    verdicts: dict[tuple[str, Mutant], bool] = {}
    readers = project.report.readers

    def work(_: int) -> None:
        with closing(Supervisor(project.root, stop)) as supervisor:
            for address, mutant in iter(waiting.get, None):
                job = _job(address, mutant, readers.get(address, {}), project.settings.timeout)
                tally = Tally(job, {})
                supervisor.complete(job, tally)
                verdicts[address, mutant] = all(r["outcome"] == "passed" for r in tally.results.values())
                progress(len(verdicts), len(tasks))

    with ThreadPoolExecutor(workers) as pool:
        list(pool.map(work, range(workers)))
    return {task for task, survived in verdicts.items() if survived}


def _job(address: str, mutant: Mutant, readers: Mapping[str, CheckReport], timeout: float) -> Job:
    checks = [check for check in readers.values() if check.outcome not in NOT_PASSING]
    name = name_of(address)
    slowest = max((result["seconds"] for check in checks for result in check.results.values()), default=0)
    return Job(
        runs=[check.key for check in checks if not check.question],
        inline={
            f"{address}::{check.key}": question | {"formulas": question["formulas"] | {name: mutant.source}}
            for check in checks
            if (question := check.question)
        },
        altered={address: mutant.source},
        # A wrong formula can send a check into a computation that never ends.
        timeout=min(timeout, 20 + 20 * slowest),
        options=[*SERIAL, "-x"],
    )
