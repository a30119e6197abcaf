"""`kb build` and `kb serve`."""

import os
from pathlib import Path
from typing import Annotated

import typer

from kb.cli.terminal import (
    AsJson,
    Strict,
    print_json,
    print_problems,
    problems_json,
    progress,
    say,
    styled,
)
from kb.notation.plurals import counted
from kb.store.settings import find_root

app = typer.Typer()


@app.command()
def build(
    strict: Strict = False,
    workers: Annotated[
        int | None,
        typer.Option("-n", metavar="N", min=1, help="Processes to use; one for each core if not given."),
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Bring the static site in build/site up to date. A failed build leaves the previous one in place."""
    from kb.project import load
    from kb.site.build import build as build_site

    project = load()
    with progress("Building") as advance:
        built = build_site(project, advance, strict=strict, workers=workers or _cores())
    if as_json:
        problems = problems_json(project.problems)
        print_json(
            {
                "site": str(built.folder),
                "pages": built.pages,
                "problems": problems,
                "warnings": built.warnings,
            }
        )
        return
    print_problems(project.problems, err=True)
    for warning in built.warnings:
        say(styled("warning", "yellow", bold=True), f": {warning}", err=True)
    say(f"Built {counted(built.pages, 'page')} in {built.folder}")


def _cores() -> int:
    """Those that this process may use, where the system tells."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@app.command()
def serve(
    port: Annotated[int, typer.Option(min=0, max=65535, metavar="N", help="0 picks a free one.")] = 8000,
) -> None:
    """Serve the site on this machine, with an editor. Pages refresh as files change."""
    from kb.server import lifecycle

    lifecycle.serve(find_root(Path()), port, lambda url: say(f"Serving at {url} (Ctrl-C stops it)"))
