"""`kb init` and `kb import`."""

import shlex
from pathlib import Path
from typing import Annotated, Literal

import typer

from kb.cli.terminal import (
    AsJson,
    Strict,
    has_fault,
    print_json,
    print_problems,
    problems_json,
    progress,
    say,
)
from kb.notation.plurals import counted

app = typer.Typer()


@app.command()
def init(
    folder: Annotated[Path, typer.Argument(metavar="[DIR]", help="Where to start it.")] = Path(),
) -> None:
    """Start a project with a small example. Nothing is overwritten."""
    from kb.edit.new_project import start

    started = start(folder)
    for name in started.written:
        say("wrote ", folder / name)
    for name in started.kept:
        say("kept  ", folder / name, ", which was there already")
    move = "" if folder.resolve() == Path.cwd() else f"cd {shlex.quote(str(folder))} && "
    say(f"Next: {move}kb verify && kb serve")


@app.command("import")
def import_(
    paths: Annotated[
        list[Path], typer.Argument(metavar="PATH...", help="Files (.md, .qmd, .txt, .tex, .bib) or folders.")
    ],
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Say what would happen; write nothing.")] = False,
    prefer: Annotated[
        Literal["kb", "source"] | None, typer.Option(help="Settle each conflict in favour of this side.")
    ] = None,
    structure: Annotated[
        bool | None,
        typer.Option(
            "--structure/--no-structure",
            help="Make entries of the bullets under Assumptions, Key results and Bearing on the record. "
            "A record remembers the choice.",
            show_default=False,
        ),
    ] = None,
    strict: Strict = False,
    as_json: AsJson = False,
) -> None:
    """Bring in LaTeX, Markdown, Quarto, plain text or BibTeX. Importing again keeps what you added in kb."""
    from kb.importers.batch import import_paths
    from kb.store.settings import find_root

    root = find_root(Path())
    with progress("Importing") as advance:
        outcome = import_paths(
            root, paths, dry_run=dry_run, prefer=prefer, structured=structure, advance=advance
        )
    if as_json:
        print_json(vars(outcome) | {"problems": problems_json(outcome.problems), "dry_run": dry_run})
    else:
        print_problems(outcome.problems)
        groups = {
            "created": outcome.created,
            "updated": outcome.updated,
            "placeholder": outcome.placeholders,
            "image": outcome.images,
        }
        if dry_run or sum(map(len, groups.values())) <= 20:
            for word, ids in groups.items():
                for record_id in ids:
                    say(f"{word:<12}{record_id}")
        errors = sum(problem.severity == "error" for problem in outcome.problems)
        say(
            f"{len(outcome.created):,} created, {len(outcome.updated):,} updated, ",
            f"{len(outcome.unchanged):,} unchanged, {counted(len(outcome.placeholders), 'placeholder')}; ",
            f"{counted(errors, 'error')}, {counted(len(outcome.problems) - errors, 'warning')}",
            ". This was a dry run: nothing was written." if dry_run else "",
        )
    raise typer.Exit(has_fault(outcome.problems, strict=strict))
