"""`kb export`."""

import json
import sys
from pathlib import Path
from typing import Annotated, Literal

import typer

from kb.cli.terminal import say
from kb.model.problems import KbError
from kb.notation.plurals import counted

app = typer.Typer()


@app.command()
def export(
    form: Annotated[
        Literal["json", "bibtex", "pages", "latex"], typer.Option("--format", help="What to write.")
    ] = "json",
    output: Annotated[
        Path | None,
        typer.Option(
            "--output",
            "-o",
            help="A file, in place of standard output; for pages, a folder (build/pages); "
            "for latex, a folder (build/latex) or a .tex file.",
        ),
    ] = None,
) -> None:
    """Write the records as JSON or LaTeX, the literature as BibTeX, or the site as plain Markdown."""
    from kb.exporters import single_file
    from kb.project import load

    project = load()
    if project.errors:
        raise KbError("the records have errors, so nothing was exported", status=1, problems=project.errors)
    if form == "pages":
        from kb.exporters.pages import export_pages

        folder = output or project.root / "build" / "pages"
        say(f"Wrote {counted(export_pages(project, folder), 'page')} and mkdocs.yml to {folder}")
        return
    if form == "latex":
        from kb.exporters.latex import export_latex

        exported = export_latex(project, output or project.root / "build" / "latex")
        say(f"Wrote {exported.document} and {exported.package}")
        for record_id, count in exported.as_source.items():
            say(f"{record_id}: {counted(count, 'formula')} could not be typeset, and will print as source")
        return
    if form == "bibtex":
        from kb.exporters.bibliography import as_bibtex

        text = as_bibtex(project.report)
    else:
        text = json.dumps(single_file.as_json(project), indent=2) + "\n"
    if output and str(output) != "-":
        single_file.write(project, output, text)
        say(f"Wrote {output}")
    else:
        sys.stdout.buffer.write(text.encode())
