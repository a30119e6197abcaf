"""`kb mutate`: do the checks notice when a formula is wrong?"""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import ExitStack, closing
from functools import partial
from itertools import takewhile
from pathlib import Path
from queue import SimpleQueue
from threading import Event
from typing import NamedTuple, TypeVar

from kb.formulas.mutants import Mutant, mutants, with_parameters
from kb.model.address import record_of, split
from kb.model.results import Mutation, Result, RunOutcome
from kb.model.status import NOT_PASSING
from kb.project import Project
from kb.reasoning.check_reports import CheckReport
from kb.reasoning.report import Report
from kb.relations.equivalence import equivalent
from kb.runner import altered_relations
from kb.runner.altered_relations import Altered, RelationMutation
from kb.runner.earlier_trials import EarlierTrials, is_late, is_verdict
from kb.runner.jobs import Job, Tally
from kb.runner.results import job_for, with_results
from kb.runner.run import Progress, run_job
from kb.runner.supervisor import BRIEF, SERIAL, Supervisor
from kb.store import atomic
from kb.store.results import read_results, write_mutations
from kb.terms.question import Question, names_of, scope_of

T = TypeVar("T")


class Trial(NamedTuple):
    formulas: dict[str, Mutation]
    not_passing: list[str]
    """The statements with a check that fails on the true formulas, and so can reject nothing."""
    relations: dict[str, list[RelationMutation]]
    """By statement. An altered relation may well be true too, so none of these is a fault."""


def _silent(done: int, total: int) -> None:
    pass


def mutate(
    project: Project,
    addresses: Iterable[str] = (),
    *,
    workers: int = 1,
    everything: bool = False,
    progress: Progress = _silent,
    checking: Progress = _silent,
    altering: Progress = _silent,
    stop: Event | None = None,
) -> Trial:
    """Addresses name formulas, or the statements and records whose checks are to be tried.

    What an earlier run found is not tried again while it is current, unless `everything` is.
    `checking` and `altering` hear of the two stages before the versions are tried.
    """
    stop, report = stop or Event(), project.report
    earlier = EarlierTrials(project, ignored=everything)
    targets = {report.address(address) for address in addresses}
    named = {address for address in targets if report.groups[address] == "formulas"}
    asked = report.select(targets - named) if targets else list(report.statements.values())
    grounds = report.with_givens(asked)
    needed = {each.address for each in grounds}
    needed |= {each.address for each in report.implications_behind(grounds)}
    # Which checks read a formula is known only once they have run.
    project = _checked(
        project, {s.address for s in report.checked} if named else needed, earlier, checking, stop
    )
    report = project.report

    statements = [report.statements[statement.address] for statement in asked]
    reads = named | {address for s in statements for check in s.checks for address in check.reads}
    reads |= {address for address in report.readers if record_of(address) in targets}
    formulas = [a for a in sorted(set(map(report.origin, reads))) if report.groups.get(a) == "formulas"]

    def unless_stopped(items: Iterable[T]) -> Iterable[T]:
        return takewhile(lambda _: not stop.is_set(), items)

    homes = {check.key: s.record for s in report.statements.values() for check in s.checks}
    tried: dict[str, _FormulaTrial] = {}
    for address in unless_stopped(formulas):
        tried[address] = _FormulaTrial(project, address, homes, earlier)
        altering(len(tried), len(formulas))
    timeout = project.settings.timeout
    relations = [
        _RelationTrial(each, timeout, earlier)
        for each in altered_relations.of(unless_stopped(statements), earlier)
    ]
    tasks = [task for each in tried.values() for task in each.tasks]
    tasks += [task for each in relations for task in each.tasks]
    if tasks and not stop.is_set():
        _try_all(project.root, tasks, workers, progress, stop)
    if stop.is_set():
        return Trial({}, [], {})

    # A Lean check reads no formula.
    not_passing = [
        s.address for s in statements if any(c.outcome in NOT_PASSING and not c.check.lean for c in s.checks)
    ]
    trial = Trial({address: each.mutation for address, each in tried.items()}, not_passing, {})
    for each in relations:
        trial.relations.setdefault(each.relation.statement, []).append(each.mutation)
    if not targets:
        earlier.forget_unused()
    return trial


def is_fault(mutation: Mutation) -> bool:
    """A loose bound may have survivors, as long as something is rejected."""
    survivors = len(mutation["survivors"])
    return survivors > 0 and not (mutation["loose"] and survivors < mutation["mutants"])


def _checked(
    project: Project, needed: Collection[str], earlier: EarlierTrials, progress: Progress, stop: Event
) -> Project:
    """With results on the true formulas for the checks that were not passing. No status rests on them."""
    implying, ran = project.report.implications.keys() & needed, dict[str, Result]()

    def run(project: Project, holders: Collection[str], outcomes: Collection[str]) -> Project:
        project = earlier.with_checks(project)
        job = job_for(project, lambda of, c: of.address in holders and c.own_outcome in outcomes)
        job |= {"timeout": project.settings.timeout, "options": SERIAL}
        ran.update(results := run_job(project, job, progress, stop).results)
        return with_results(project, results) if results else project

    # As in `kb verify`, what a check may assume depends on the implications.
    project = run(run(project, implying, ["pending"]), {*needed} - implying, NOT_PASSING)
    if ran:
        earlier.keep_checks(project, ran)
    return project


class _Task(NamedTuple):
    job: Job
    finish: Callable[[dict[str, Result]], None]


class _FormulaTrial:
    def __init__(
        self, project: Project, address: str, homes: Mapping[str, str], earlier: EarlierTrials
    ) -> None:
        self._project, self._address, self._earlier = project, address, earlier
        report = project.report
        self._basis = report.mutation_basis(address)
        # Only a `without` check may give a symbol a value outside its type.
        dropped = [check.without for check in report.readers.get(address, {}).values()]
        self._survives: dict[Mutant, bool | None] = {}
        self.tasks: list[_Task] = []
        for mutant in _versions(report, address, earlier):
            job = _job(project, address, mutant, homes)
            # The time limit follows how long the checks last took.
            key = [self._basis, dropped, job | {"timeout": 0}]
            self._survives[mutant] = earlier.get(key)
            if self._survives[mutant] is None:
                self.tasks.append(_Task(job, partial(self._finish, mutant, key)))
        self._store()

    @property
    def mutation(self) -> Mutation:
        return Mutation(
            mutants=len(self._survives),
            survivors=[mutant.change for mutant, survives in self._survives.items() if survives],
            loose=bool(self._project.report.entry(self._address).loose),
            basis=self._basis,
        )

    def _finish(self, mutant: Mutant, key: object, results: dict[str, Result]) -> None:
        self._survives[mutant] = all(result["outcome"] == "passed" for result in results.values())
        # One that hangs would cost its whole time limit on every run.
        if all(is_verdict(result) or is_late(result) for result in results.values()):
            ended = {node: result for node, result in results.items() if is_verdict(result)}
            self._earlier.put(key, self._survives[mutant], ended)
        self._store()

    def _store(self) -> None:
        """For the site, once every version has been tried."""
        root, stored = self._project.root, self._project.results["mutations"].get(self._address)
        if None not in self._survives.values() and self.mutation != stored:
            with atomic.writing(root):
                write_mutations(root, read_results(root)["mutations"] | {self._address: self.mutation})


class _RelationTrial:
    def __init__(self, relation: Altered, timeout: float, earlier: EarlierTrials) -> None:
        self.relation, self._earlier = relation, earlier
        self._key = [relation.question, relation.versions]
        self._outcomes: dict[str, RunOutcome] = earlier.get(self._key) or {}
        job = relation.job(timeout, done=self._outcomes)
        self.tasks = [_Task(job, self._finish)] if job["inline"] else []

    @property
    def mutation(self) -> RelationMutation:
        key = [self._key, sorted(self._outcomes.items())]
        return self._earlier.once(key, lambda: self.relation.mutation(self._outcomes))

    def _finish(self, results: dict[str, Result]) -> None:
        # Some versions always run out of so short a time. That is kept as what it is: undecided.
        kept = {key: r["outcome"] for key, r in results.items() if is_verdict(r) or is_late(r)}
        self._earlier.put(self._key, self._outcomes | kept)
        self._outcomes |= {key: result["outcome"] for key, result in results.items()}


def _versions(report: Report, address: str, earlier: EarlierTrials) -> list[Mutant]:
    record_id, name = split(address)
    source, scope = report.formula_source(address), report.scope(record_id)
    parameters = scope.parameters.get(name, ())

    def unequal() -> list[Mutant]:
        inside = with_parameters(source, scope, parameters)
        return [m for m in mutants(source, scope, parameters) if not equivalent(source, m.source, inside)]

    # A name that the record declares is not put in as a function or a constant.
    key = [source, report.formula_digest(address), dict(scope.symbols), [*scope.formulas, *scope.imports]]
    return [Mutant(*each) for each in earlier.once(key, unequal)]


def _try_all(root: Path, tasks: Sequence[_Task], workers: int, progress: Progress, stop: Event) -> None:
    """Each task is finished in this thread, as soon as its job is."""
    idle: SimpleQueue[Supervisor] = SimpleQueue()

    def work(job: Job) -> dict[str, Result]:
        supervisor, tally = idle.get(), Tally(job, {})
        try:
            supervisor.complete(job, tally)
        finally:
            idle.put(supervisor)
        tally.settle(root)
        return tally.results

    with ExitStack() as stack:
        for _ in range(workers):
            idle.put(stack.enter_context(closing(Supervisor(root, stop))))
        pool = ThreadPoolExecutor(workers)
        stack.callback(pool.shutdown, cancel_futures=True)
        waiting = {pool.submit(work, task.job): task for task in tasks}
        progress(0, len(tasks))
        for done, future in enumerate(as_completed(waiting), 1):
            # A job that was cut short has not shown that its version survives.
            if stop.is_set():
                return
            waiting.pop(future).finish(future.result())
            progress(done, len(tasks))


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
