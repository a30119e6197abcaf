"""`kb check` and `kb audit`."""

from contextlib import suppress
from typing import Annotated

import typer

from kb.cli.terminal import AsJson, badge, print_json, print_problems, problems_json, say, styled
from kb.model.problems import KbError, nearest
from kb.model.spellings import fold_word
from kb.notation.plurals import counted
from kb.project import load
from kb.terms.errors import FormulaError
from kb.terms.parser import parse
from kb.terms.question import Question
from kb.terms.term import having
from kb.terms.types import TYPES
from kb.terms.vocabulary import CONSTANTS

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
    as_json: AsJson = False,
) -> None:
    """Decide one relation, with no project."""
    from kb.relations.certification import sound_goal
    from kb.relations.decision import decide

    conditions = conditions or []
    symbols = dict.fromkeys(_bare_names(relation, *conditions), "real") | _declared(lets or [])
    named = {f"condition {number}": text for number, text in enumerate(conditions, 1)}
    question = Question(
        holds=relation, goal="hold", dropped="", conditions=named, spare={}, symbols=symbols, formulas={}
    )
    try:
        if not all(map(str.strip, conditions)):
            raise FormulaError("a condition is empty")
        sound_goal(question)
    except FormulaError as error:
        advice = error.message.removesuffix("; declare it with the type function")
        if "is not a known function" in advice:
            advice += f" (to declare it, add --let '{error.near}: function')"
        raise KbError(f"the relation cannot be read: {advice}") from None
    verdict = decide(question)
    certified = verdict.certificate is not None
    if as_json:
        print_json(
            {
                "outcome": verdict.outcome,
                "method": verdict.method,
                "certified": certified,
                "message": verdict.message,
            }
        )
    else:
        green = "certified" if certified else "proved" if verdict.method == "symbolic" else "tested"
        say(badge(green if verdict.outcome == "passed" else verdict.outcome), f"  {verdict.message}")
    raise typer.Exit(int(verdict.outcome != "passed"))


def _bare_names(*sources: str) -> set[str]:
    names: set[str] = set()
    for source in sources:
        with suppress(FormulaError):
            names |= {part.value for part in having(parse(source), "name")}
    return names - set(CONSTANTS)


def _declared(lets: list[str]) -> dict[str, str]:
    declared: dict[str, str] = {}
    for let in lets:
        names, colon, kind = let.partition(":")
        if not colon or not all(name.strip().isidentifier() for name in names.split(",")):
            raise KbError(f"--let takes a name and a type, as in 'x: positive', not '{let}'")
        if (kind := fold_word(kind)) not in TYPES:
            raise KbError(
                f"'{kind}' is not a type{nearest(kind, TYPES) or '; choose from ' + ', '.join(TYPES)}"
            )
        for name in map(str.strip, names.split(",")):
            if declared.setdefault(name, kind) != kind:
                raise KbError(f"--let gives '{name}' two types: {declared[name]} and {kind}")
    return declared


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
        if found.rejected or found.missing:
            say("`kb verify` looks for new certificates.")
    raise typer.Exit(int(bool(found.rejected or project.errors)))
