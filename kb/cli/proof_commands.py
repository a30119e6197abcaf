"""`kb check` and `kb audit`."""

from typing import Annotated

import typer

from kb.cli.terminal import AsJson, badge, print_json, print_problems, problems_json, say, styled
from kb.notation.plurals import counted
from kb.project import load

app = typer.Typer()


# A relation may start with a minus sign, and then may hold an h.
@app.command(context_settings={"ignore_unknown_options": True, "help_option_names": ["--help"]})
def check(
    relation: Annotated[str, typer.Argument(help="Such as 'log(1 + x) <= x'.")],
    lets: Annotated[
        list[str] | None, typer.Option("--let", metavar="'x: TYPE'", help="Other names are real.")
    ] = None,
    conditions: Annotated[
        list[str] | None, typer.Option("--if", metavar="RELATION", help="A condition.")
    ] = None,
    steps: Annotated[
        list[str] | None, typer.Option("--step", metavar="RELATION", help="A line of a derivation.")
    ] = None,
    induction: Annotated[
        str, typer.Option(metavar="NAME", help="The integer on which to argue by induction.")
    ] = "",
    values: Annotated[
        list[str] | None, typer.Option("--where", metavar="'x: VALUE'", help="A value for a symbol.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Decide one relation, with no project."""
    from kb.cli.asking import asked
    from kb.relations.decision import decide

    verdict = decide(asked(relation, lets or [], conditions or [], steps or [], induction, values or []))
    certified = verdict.certificate is not None
    if as_json:
        found = {
            "outcome": verdict.outcome,
            "method": verdict.method,
            "certified": certified,
            "message": verdict.message,
        }
        print_json(found | ({"steps": list(verdict.steps)} if steps else {}))
    else:
        for text, step in zip(steps or [], verdict.steps if steps else [], strict=False):
            word = "certified" if step["certified"] else step["outcome"]
            say(badge(word, len("certified")), f"  {' '.join(text.split())}")
        say(badge(verdict.word), f"  {verdict.message}")
    raise typer.Exit(int(verdict.outcome != "passed"))


@app.command()
def audit(
    addresses: Annotated[
        list[str] | None, typer.Argument(help="Records or statements. All, if none is given.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Check the stored certificates against the records. Runs none of the project's code."""
    from kb.runner.audit import audit as run_audit

    project = load()
    found = run_audit(project, addresses or ())
    if as_json:
        lists = {"accepted": found.accepted, "rejected": list(found.rejected), "missing": found.missing}
        lists["skipped"] = found.skipped
        print_json(lists | {"reasons": found.rejected, "problems": problems_json(project.errors)})
    else:
        for address, reason in found.rejected.items():
            say(styled("✗ rejected", "red"), f" {address}: {reason}")
        for address in found.missing:
            say(f"○ missing  {address}")
        print_problems(project.errors, err=True)
        totals = ", ".join(
            f"{len(getattr(found, kind)):,} {kind}" for kind in ("accepted", "rejected", "missing")
        )
        say(f"{counted(len({*found.accepted, *found.rejected, *found.missing}), 'statement')}: {totals}.")
        if found.skipped:
            skipped = counted(len(found.skipped), "statement")
            say(f"Skipped the Lean checks of {skipped}: they run the project's code. `kb verify` runs them.")
        if found.rejected or found.missing:
            say("`kb verify` looks for new certificates.")
    raise typer.Exit(int(bool(found.rejected or project.errors)))
