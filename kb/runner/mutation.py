"""`kb mutate`: do the checks notice when a formula is wrong?"""

from collections.abc import Iterable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from queue import SimpleQueue
from threading import Event
from typing import NamedTuple

from kb.formulas.mutants import Mutant, mutants, with_parameters
from kb.model.address import record_of, split
from kb.model.results import Mutation, Result
from kb.model.status import NOT_PASSING
from kb.project import Project
from kb.reasoning.check_reports import CheckReport
from kb.reasoning.report import Report
from kb.relations.equivalence import equivalent
from kb.runner import altered_relations
from kb.runner.altered_relations import RelationMutation
from kb.runner.jobs import Job, Tally
from kb.runner.results import job_for, with_results
from kb.runner.run import Progress, run_job
from kb.runner.supervisor import BRIEF, SERIAL, Supervisor
from kb.store import atomic
from kb.store.results import read_results, write_mutations
from kb.terms.question import Question, names_of, scope_of


class Trial(NamedTuple):
    formulas: dict[str, Mutation]
    not_passing: list[str]
    """The statements with a check that fails on the true formulas, and so can reject nothing."""
    relations: dict[str, list[RelationMutation]]
    """By statement. An altered relation may well be true too, so none of these is a fault."""


def mutate(
    project: Project,
    addresses: Iterable[str] = (),
    *,
    workers: int = 1,
    progress: Progress = lambda done, total: None,
    stop: Event | None = None,
) -> Trial:
    """Addresses name formulas, or the statements and records whose checks are to be tried."""
    stop, report = stop or Event(), project.report
    targets = {report.address(address) for address in addresses}
    named = {address for address in targets if report.groups[address] == "formulas"}
    asked = report.select(targets - named) if targets else list(report.statements.values())
    grounds = report.with_givens(asked)
    needed = {each.address for each in grounds} | {
        each.address for each in report.implications_behind(grounds)
    }
    # Which checks read a formula is known only once they have run, here in memory.
    job = job_for(project, lambda s, c: c.own_outcome in NOT_PASSING and (bool(named) or s.address in needed))
    job |= {"timeout": project.settings.timeout, "options": SERIAL}
    project = with_results(project, run_job(project, job, progress, stop).results)
    report = project.report

    statements = [report.statements[statement.address] for statement in asked]
    formulas = named | {address for s in statements for check in s.checks for address in check.reads}
    formulas |= {address for address in report.readers if record_of(address) in targets}
    versions = {
        address: _versions(report, address)
        for address in sorted(set(map(report.origin, formulas)))
        if report.groups.get(address) == "formulas"
    }
    tasks = [(address, mutant) for address, found in versions.items() for mutant in found]
    relations = altered_relations.of(statements)
    homes = {check.key: s.record for s in report.statements.values() for check in s.checks}
    jobs = [_job(project, address, mutant, homes) for address, mutant in tasks]
    jobs += [relation.job(project.settings.timeout) for relation in relations]
    results = _try_all(project, jobs, workers, progress, stop)
    if stop.is_set():
        return Trial({}, [], {})

    passed = (all(result["outcome"] == "passed" for result in found.values()) for found in results)
    survived = {task for task, has_passed in zip(tasks, passed, strict=False) if has_passed}
    found = {
        address: Mutation(
            mutants=len(altered),
            survivors=[mutant.change for mutant in altered if (address, mutant) in survived],
            loose=bool(report.entry(address).loose),
            basis=report.mutation_basis(address),
        )
        for address, altered in versions.items()
    }
    with atomic.writing(project.root):
        write_mutations(project.root, read_results(project.root)["mutations"] | found)
    # A Lean check reads no formula.
    not_passing = [
        s.address for s in statements if any(c.outcome in NOT_PASSING and not c.check.lean for c in s.checks)
    ]
    trial = Trial(found, not_passing, {})
    for relation, outcomes in zip(relations, results[len(tasks) :], strict=True):
        trial.relations.setdefault(relation.statement, []).append(relation.mutation(outcomes))
    return trial


def is_fault(mutation: Mutation) -> bool:
    """A loose bound may have survivors, as long as something is rejected."""
    survivors = len(mutation["survivors"])
    return survivors > 0 and not (mutation["loose"] and survivors < mutation["mutants"])


def _versions(report: Report, address: str) -> list[Mutant]:
    record_id, name = split(address)
    source, scope = report.formula_source(address), report.scope(record_id)
    parameters = scope.parameters.get(name, ())
    inside = with_parameters(source, scope, parameters)
    return [m for m in mutants(source, scope, parameters) if not equivalent(source, m.source, inside)]


def _try_all(
    project: Project, jobs: Sequence[Job], workers: int, progress: Progress, stop: Event
) -> list[dict[str, Result]]:
    waiting: SimpleQueue[int | None] = SimpleQueue()
    for number in (*range(len(jobs)), *[None] * workers):
        waiting.put(number)
    results: dict[int, dict[str, Result]] = {}

    def work(_: int) -> None:
        with closing(Supervisor(project.root, stop)) as supervisor:
            for number in iter(waiting.get, None):
                tally = Tally(jobs[number], {})
                supervisor.complete(jobs[number], tally)
                results[number] = tally.results
                progress(len(results), len(jobs))

    with ThreadPoolExecutor(workers) as pool:
        list(pool.map(work, range(workers)))
    return [results[number] for number in range(len(jobs))]


def _job(project: Project, address: str, mutant: Mutant, homes: Mapping[str, str]) -> Job:
    """`homes` gives the record of each check, by its key."""
    report, altered = project.report, {address: mutant.source}
    checks = [c for c in report.readers.get(address, {}).values() if c.outcome not in NOT_PASSING]
    slowest = max((result["seconds"] for check in checks for result in check.results.values()), default=0)

    def posed(check: CheckReport, question: Question) -> Question:
        names = names_of(report.altered(homes[check.key], scope_of(question), altered))
        return {**question, **names, "spare": {}}  # Nobody reads which assumption would repair it.

    return Job(
        runs=[check.key for check in checks if not check.question],
        inline={f"{address}::{c.key}": posed(c, c.question) for c in checks if c.question},
        altered=altered,
        # A wrong formula can send a check into a computation that never ends.
        timeout=min(project.settings.timeout, 20 + 20 * slowest),
        options=[*BRIEF, "-x"],
    )
