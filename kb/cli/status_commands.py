"""`kb lint`, `kb status` and `kb show`."""

from collections import Counter
from collections.abc import Sequence, Sized
from typing import Annotated, Any

import typer

from kb.cli.deduce_command import print_traits
from kb.cli.descriptions import (
    heading,
    headline,
    passage_words,
    print_addresses,
    print_implications,
    print_record,
    print_statement,
    print_statement_row,
    print_suspects,
)
from kb.cli.terminal import (
    AsJson,
    Strict,
    badge,
    has_fault,
    print_json,
    print_problems,
    problems_json,
    say,
    say_for_file,
    styled,
)
from kb.model.address import record_of
from kb.model.status import STANDINGS, VERIFICATIONS
from kb.model.traits import Trait
from kb.notation.plurals import counted
from kb.old_wordings import OldWordings
from kb.project import Project, load
from kb.reasoning.report import Report

app = typer.Typer()

_MOST_RECORDS = 40
_MOST_TASKS = 15


@app.command()
def lint(strict: Strict = False, as_json: AsJson = False) -> None:
    """Report every problem in the records."""
    project = load()
    problems = project.problems
    if as_json:
        print_json({"problems": problems_json(problems)})
    else:
        print_problems(problems)
        errors = len(project.errors)
        found = f"{counted(errors, 'error')}, {counted(len(problems) - errors, 'warning')}"
        say(f"{counted(len(project.files), 'record')}: {found if problems else 'no problems'}.")
    raise typer.Exit(int(has_fault(problems, strict=strict)))


@app.command()
def status(
    everything: Annotated[
        bool, typer.Option("--all", help="List every record and the whole work list.")
    ] = False,
    since: Annotated[
        str, typer.Option(metavar="GIT_REF", help="List what changed since then, as Markdown.")
    ] = "",
    strict: Strict = False,
    as_json: AsJson = False,
) -> None:
    """How the statements stand, and what needs attention."""
    project = load()
    problems = project.problems if strict else project.errors
    if since:
        from kb import history

        found = history.since(project, since)
        if as_json:
            print_json(found.as_json())
        else:
            say_for_file(history.as_markdown(found).rstrip())
    elif as_json:
        print_json(project.report.as_json() | {"problems": problems_json(problems)})
    else:
        _overview(project.report, everything=everything)
    if not as_json:
        print_problems(problems, err=True)
    raise typer.Exit(int(bool(problems)))


def _overview(report: Report, *, everything: bool) -> None:
    statements = report.statements.values()
    say(
        styled(
            f"{counted(len(report.records), 'record')}, {counted(len(statements), 'statement')}", bold=True
        )
    )
    verifications = Counter[str](statement.verification for statement in statements)
    verifications["certified"] = sum(s.certified for s in statements) if verifications["proved"] else 0
    marked = report.tally_of_marks(statements)
    for words, counts in (
        (STANDINGS, Counter[str](statement.standing for statement in statements)),
        ((*VERIFICATIONS, "certified"), verifications),
        (marked, marked),
    ):
        if counts:
            say(*(p for word in words if counts[word] for p in ("  ", badge(word), f" {counts[word]:,}")))

    if len(report.records) > _MOST_RECORDS and not everything:
        say(styled("\n`kb status --all` lists every record, and `kb show ID` gives one.", dim=True))
    else:
        for record in report.records.values():
            facts = [record.status] if record.status else []
            facts += [f"{record.met} of {len(record.conditions)} conditions met"] if record.conditions else []
            facts += (
                [counted(len(record.open_corrections), "open correction")] if record.open_corrections else []
            )
            claims = [statement for statement in record.statements if statement.kind == "claim"]
            title = (styled(record.id, bold=True), f"  {headline(report, record.id)}  ")
            say("\n" * bool(claims), *title, styled(", ".join(facts), dim=True))
            for claim in claims:
                print_statement_row(report, claim, max(len(other.name) for other in claims))

    most = None if everything else _MOST_TASKS
    heading("Needs attention, with what most rests on first" if report.work else "Nothing needs attention.")
    _print_work([(*task[:3], f"({task.weight:,} resting on it)") for task in report.work[:most]], report.work)
    if report.next_steps:
        heading("Next steps")
        _print_work(report.next_steps[:most], report.next_steps)


def _print_work(shown: Sequence[tuple[str, str, str, str]], whole: Sized) -> None:
    width = max((len(kind) for kind, *_ in shown), default=0)
    for kind, address, reason, remark in shown:
        say(f"  {kind:<{width}} {address}: {reason}  ", styled(remark, dim=True))
    if len(shown) < len(whole):
        say(styled(f"  and {len(whole) - len(shown):,} more; see `kb status --all`", dim=True))


@app.command()
def show(address: Annotated[str, typer.Argument(help="An ID, or ID/name.")], as_json: AsJson = False) -> None:
    """One record, statement or other entry."""
    project = load()
    report = project.report
    address = report.address(address)
    errors = [error for error in project.errors if error.file == project.by_id[record_of(address)].path]
    if as_json:
        print_json({"address": address, **_details(project, address)})
    elif address in report.records:
        print_record(report, report.records[address])
    elif address in report.statements:
        print_statement(report, report.statements[address])
        print_suspects(project, report.statements[address])
    else:
        say(styled(address, bold=True))
        for key, value in _details(project, address)["entry"].items():
            say(f"  {key}: {', '.join(value) if isinstance(value, list) else value}")
        if address in report.implications:
            print_implications(report.implications[address])
        if report.groups[address] == "objects":
            heading("What follows")
            print_traits(report, address)
        for title, value in (("Had by", True), ("Lacked by", False)) * (
            report.groups[address] == "properties"
        ):
            print_addresses(report, title, report.deductions.having([Trait(address, value)]))
        print_addresses(report, "Assumed by", report.users(address))
        dropped = report.counterexamples.get(address, ())
        print_addresses(
            report, "Shown to fail without it", {s.address for s, c in dropped if c.outcome == "passed"}
        )
    print_problems(errors, err=True)
    raise typer.Exit(int(bool(errors)))


def _details(project: Project, address: str) -> dict[str, Any]:
    report = project.report
    entry = {"entry": report.entry(address).model_dump(mode="json", exclude_defaults=True)}
    if record := report.records.get(address):
        statements = {statement.address: statement.as_json() for statement in record.statements}
        conditions = [condition._asdict() for condition in record.conditions]
        return record.as_json() | {"statements": statements, "conditions": conditions} | entry
    if statement := report.statements.get(address):
        more = {"trust": report.trust(address), "sometimes_needs": sorted(report.sometimes_needs(address))}
        old = OldWordings(project, [statement])
        was = {
            premise: {then.address: passage_words(then) for then, _ in old.of(address, premise) if then}
            for premise in statement.suspect
        }
        return statement.as_json() | more | {"old_wordings": was} | entry
    if report.groups[address] == "objects":
        return {"traits": report.deductions.traits(address)} | entry
    if implying := report.implications.get(address):
        return {"implications": {weaker: check.as_json() for weaker, check in implying.pairs}} | entry
    return entry
