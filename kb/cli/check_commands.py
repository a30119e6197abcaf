"""`kb verify`, `kb confirm` and `kb mutate`."""

import os
import signal
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from threading import Event
from typing import TYPE_CHECKING, Annotated

import typer

from kb.cli.terminal import AsJson, Strict, print_json, progress, say, styled
from kb.model.digests import unwrapped
from kb.model.problems import KbError
from kb.model.status import NOT_PASSING, OUTCOMES
from kb.notation.plurals import counted
from kb.project import Project, load
from kb.store.settings import find_root

if TYPE_CHECKING:
    from kb.runner.altered_relations import RelationMutation
    from kb.runner.run import Run

app = typer.Typer()

Addresses = Annotated[list[str] | None, typer.Argument(help="Records or statements. All, if none is given.")]
INTERRUPTED = 130


@contextmanager
def _interruptible() -> Iterator[Event]:
    """Ctrl-C sets the event rather than raising, so that finished results are kept."""
    stop = Event()
    before = {
        number: signal.signal(number, lambda *_: stop.set()) for number in (signal.SIGINT, signal.SIGTERM)
    }
    try:
        yield stop
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)


@app.command()
def verify(
    addresses: Addresses = None,
    everything: Annotated[bool, typer.Option("--all", help="Run the passing checks again too.")] = False,
    workers: Annotated[str, typer.Option("-n", metavar="N", help="Processes to run in, or 'auto'.")] = "",
    tx: Annotated[list[str] | None, typer.Option(metavar="SPEC", help="A pytest-xdist worker.")] = None,
    timeout: Annotated[float | None, typer.Option(metavar="SECONDS", help="The limit for one check.")] = None,
    locked: Annotated[bool, typer.Option("--locked", help="Never write kb.lock or certificates.")] = False,
    watch: Annotated[bool, typer.Option("--watch", help="Stay, and run what each edit touches.")] = False,
    strict: Strict = False,
    as_json: AsJson = False,
) -> None:
    """Run the checks that are not yet passing."""
    from kb.cli.verify_summary import summarise
    from kb.runner.run import verify as run_verify

    if workers and not (workers.isdecimal() or workers == "auto"):
        raise KbError(f"-n takes a number of processes or 'auto', not '{workers}'")
    if timeout is not None and not 0 < timeout <= 1e6:
        raise KbError("--timeout takes a number of seconds above 0, up to a million")
    if watch and as_json:
        raise KbError("--watch prints many results and --json prints one; choose one")
    outcomes = OUTCOMES if everything else NOT_PASSING
    with _interruptible() as stop:
        run_checks = partial(
            run_verify,
            addresses=addresses or (),
            workers=workers,
            tx=tx or (),
            timeout=timeout,
            locked=locked,
            stop=stop,
        )
        with progress("Verifying") as advance:
            run = run_checks(load(), outcomes=outcomes, progress=advance)
        faulty = summarise(run, strict=strict, as_json=as_json)
        if watch and not stop.is_set():
            _watch(run, partial(run_checks, outcomes=("pending",)), stop, strict=strict)
            return
    raise typer.Exit(INTERRUPTED if run.interrupted else int(faulty))


def _watch(run: "Run", run_pending: Callable[[Project], "Run"], stop: Event, *, strict: bool) -> None:
    from kb.cli.verify_summary import summarise
    from kb.store.watcher import changes

    def state(project: Project) -> object:
        return project.problems, {
            a: (s.verification_reason, s.suspect) for a, s in project.report.statements.items()
        }

    say(styled("Watching for edits. Ctrl-C stops.", dim=True))
    for _ in changes(run.project.root, stop):
        try:
            earlier, run = run, run_pending(load(previous=run.project))
        except KbError as error:
            say(error, err=True)
            continue
        if run.ran or state(run.project) != state(earlier.project):
            summarise(run, strict=strict, as_json=False, only_news=True)


@app.command()
def confirm(
    addresses: Annotated[list[str], typer.Argument(help="Records or statements.")], as_json: AsJson = False
) -> None:
    """Accept that a changed statement's checks still match it, and that its routes still hold."""
    from kb.edit import confirmation

    confirmed = confirmation.confirm(find_root(Path()), addresses)
    if as_json:
        print_json({"confirmed": confirmed})
        return
    for address, changes in confirmed.items():
        say("Confirmed ", styled(address, bold=True), f": {', '.join(changes)}.")
    if not confirmed:
        say("Nothing to confirm: no checked statement here has changed, and no premise of one.")


@app.command()
def mutate(
    addresses: Annotated[list[str] | None, typer.Argument(help="Records, statements or formulas.")] = None,
    workers: Annotated[int, typer.Option("-n", metavar="N", min=1, help="Processes to run in.")] = min(
        os.cpu_count() or 1, 4
    ),
    everything: Annotated[bool, typer.Option("--all", help="Try what is unchanged again too.")] = False,
    as_json: AsJson = False,
) -> None:
    """Test the checks: run them on small wrong versions of each formula and relation."""
    from kb.runner import mutation

    project = load()
    if project.errors:
        raise KbError("mend the errors first", status=1, problems=project.errors)
    with _interruptible() as stop, progress("Mutating", logged=True) as advance:
        trial = mutation.mutate(
            project,
            addresses or (),
            workers=workers,
            everything=everything,
            progress=advance,
            checking=partial(advance, stage="Checking the true formulas"),
            altering=partial(advance, stage="Altering formulas"),
            stop=stop,
        )
    if stop.is_set():
        raise KbError("interrupted; the next `kb mutate` goes on from here", status=INTERRUPTED)
    faults = [address for address, found in trial.formulas.items() if mutation.is_fault(found)]
    if as_json:
        formulas = {
            a: {k: v for k, v in found.items() if k != "basis"} for a, found in trial.formulas.items()
        }
        print_json({"formulas": formulas, "not_passing": trial.not_passing, "relations": trial.relations})
    else:
        for address, found in trial.formulas.items():
            mark = styled("✗", "red") if address in faults else styled("✓", "green")
            rejected = (
                f"rejects {found['mutants'] - len(found['survivors'])} of {found['mutants']} altered formulas"
            )
            say(mark, " ", styled(address, bold=True), f": {rejected}", " (marked loose)" * found["loose"])
            for change in found["survivors"]:
                say(f"    survived: {change}")
        _print_relations(trial.relations)
        for address in trial.not_passing:
            say(
                styled("✗", "red"),
                f" {address} has a check that does not pass as it is; run `kb verify {address}`",
            )
        say(f"{counted(len(trial.formulas), 'formula')} tried, {len(faults)} at fault.")
    raise typer.Exit(int(bool(faults or trial.not_passing)))


def _print_relations(relations: "dict[str, list[RelationMutation]]") -> None:
    tried = [(address, found) for address, each in relations.items() for found in each]
    if slack := [(address, found) for address, found in tried if found["survivors"]]:
        say(styled("Altered relations that also pass. These are no fault, but may show slack:", bold=True))
    for address, found in slack:
        say("  ", styled(address, bold=True), f": {unwrapped(found['holds'])}")
        for change in found["survivors"]:
            say(f"    also passes: {change}")
    if tried:
        count, passing, undecided = (
            sum(found["mutants"] for _, found in tried),
            sum(len(found["survivors"]) for _, found in tried),
            sum(found["undecided"] for _, found in tried),
        )
        say(
            f"{counted(len(tried), 'relation')} altered in {counted(count, 'way')}: "
            f"{passing} passing, {undecided} undecided."
        )
