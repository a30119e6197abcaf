"""The commands that edit records."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from kb.cli.terminal import AsJson, print_json, say, say_for_file, styled
from kb.model.address import record_of
from kb.model.problems import KbError
from kb.notation.plurals import counted
from kb.store.folders import real

if TYPE_CHECKING:
    from kb.edit.changes import Changes, Preview
    from kb.project import Project

app = typer.Typer()

DryRun = Annotated[
    bool, typer.Option("--dry-run", help="Write nothing: show the diff and the statuses that would change.")
]
Address = Annotated[str, typer.Argument(help="A record's ID, or ID/name.")]
_COLOURS = {"+": "green", "-": "red", "@": "cyan"}


@app.command()
def new(
    kind: Annotated[str, typer.Argument(help="theory, note, question, lit, or a kind of your own.")],
    title: Annotated[str, typer.Argument(help="One line that says what it is about.")],
    record_id: Annotated[
        str,
        typer.Option("--id", metavar="ID", help="Such as THEORY-042 or THEORY-sgd. Else the next number."),
    ] = "",
    dry_run: DryRun = False,
    as_json: AsJson = False,
) -> None:
    """File a new record, and print its ID."""
    from kb.edit import operations, write_schema

    if not dry_run:
        write_schema(_root())
    done = _commit(lambda project: operations.new(project, kind, title, record_id)[1], dry_run)
    (path,) = done.changes
    record_id = done.after.files[path].id
    if dry_run or as_json:
        _report(done, dry_run, as_json, id=record_id, file=path)
    else:
        say(record_id)
        say(f"Wrote {path}.", err=True)


@app.command("set")
def set_value(
    address: Address,
    key: Annotated[str, typer.Argument(help="Such as status, sections.Scope, tags.+ or claims.C2.text.")],
    value: Annotated[str, typer.Argument(help="Text; for a list, 'a, b'. An empty value removes the key.")],
    note: Annotated[str, typer.Option(help="Add this to the record's history.")] = "",
    dry_run: DryRun = False,
    as_json: AsJson = False,
) -> None:
    """Change one value in a record. Put -- before a value that starts with a dash."""
    from kb.edit import operations

    done = _commit(lambda project: operations.set_value(project, address, key, value, note), dry_run)
    _report(done, dry_run, as_json, warnings=done.warnings)


@app.command()
def rename(
    old: Annotated[str, typer.Argument(help="A record's ID or its file, or ID/name.")],
    new: Annotated[str, typer.Argument(help="The new ID or name. A statement may go to OTHER-ID/name.")],
    dry_run: DryRun = False,
    as_json: AsJson = False,
) -> None:
    """Rename a record or a name, or move a statement to another record, and follow every reference to it."""
    from kb.edit import belongings, leftovers, rename

    root = _root()
    file = real(Path(old).parent) / Path(old).name
    old = file.relative_to(root).as_posix() if file.is_file() and file.is_relative_to(root) else old
    warnings: list[str] = []

    def plan(project: "Project") -> "Changes":
        changes = rename.rename(project, old, new)
        warnings.extend(
            f"{path} was a link; the new file is a copy, and {real(root / path)} is left as it is"
            for path, content in changes.items()
            if content is None and (root / path).is_symlink()
        )
        return changes

    done = _commit(plan, dry_run)
    address = done.before.files[old].id if old in done.before.files else done.before.report.address(old)
    before, after = done.before.report, done.after.report
    brought: list[str] = []
    if address in before.statements:
        moved = rename.planned_move(done.before, address, new).new
        brought = belongings.gained(before, after, record_of(moved))
        warnings += belongings.cautions(before, address, record_of(moved))
    mentions = leftovers.mentions_in_checks(done.before, address)
    prose = leftovers.mentions_in_prose(done.before, done.after, address, new.rpartition("/")[2])
    _report(done, dry_run, as_json, mentions=mentions, prose=prose, brought=brought, warnings=warnings)
    for heading, lines in (
        ("It brings along what it needs:", brought),
        ("kb does not edit check code. These lines have the old name:", mentions),
        ("kb does not edit your own words and TeX. These lines may have the old name:", prose),
    ):
        if lines and not as_json:
            say(heading)
            for line in lines:
                say("  ", line)
    if not (dry_run or as_json) and any(change.after == "pending" for change in done.statuses):
        say("Run `kb verify` for what is now pending.")


@app.command()
def promote(
    theory: Annotated[str, typer.Argument(help="The theory's ID.")],
    dry_run: DryRun = False,
    as_json: AsJson = False,
) -> None:
    """Make a theory active, once its conditions are met."""
    from kb.edit import operations

    _report(_commit(lambda project: operations.promote(project, theory), dry_run), dry_run, as_json)


@app.command()
def apply(
    address: Annotated[str, typer.Argument(help="The bearing that makes the correction, as ID/name.")],
    only: Annotated[
        list[str] | None,
        typer.Option(metavar="N,N", help="These occurrences alone, as --dry-run numbers them."),
    ] = None,
    dry_run: DryRun = False,
    as_json: AsJson = False,
) -> None:
    """Put a correction's suggested words in place of those that it quotes."""
    from kb.edit import corrections, operations

    numbers = _numbers(",".join(only)) if only else None
    done = _commit(lambda project: operations.apply(project, address, numbers), dry_run)
    places = corrections.places(done.before.report, address)
    chosen = corrections.chosen(places, numbers)
    listed = [place.as_json() | {"chosen": place in chosen} for place in places]
    if len(places) > 1 and not as_json:
        say(f"The quote stands in {len(places)} places", "; --only chooses among them" * dry_run, ":")
        for each in listed:
            words = each["before"], styled(f"[{each['quote']}]", bold=True), each["after"]
            say(f"  {each['number']}  {each['key']}: ", *words, "" if each["chosen"] else "  (left as it is)")
    _report(done, dry_run, as_json, occurrences=listed)


def _numbers(text: str) -> list[int]:
    words = text.replace(",", " ").split()
    if not all(word.isdecimal() and len(word) < 10 for word in words):
        raise KbError(f"--only takes the numbers of occurrences, as in 1,3, not '{text}'")
    return list(map(int, words))


@app.command()
def schema(as_json: AsJson = False) -> None:
    """Print the JSON Schema of a record. In a project, also write it to build/ for text editors."""
    import json
    from contextlib import suppress

    from kb.edit import write_schema
    from kb.model.schema import json_schema

    # The schema is the same outside a project, and in one that is read-only.
    with suppress(KbError):
        write_schema(_root())
    typer.echo(json.dumps(json_schema(), indent=None if as_json else 2))


def _root() -> Path:
    from kb.store.settings import find_root

    return find_root(Path())


def _commit(plan: Callable[["Project"], "Changes"], dry_run: bool) -> "Preview":
    from kb.edit.changes import commit

    return commit(_root(), plan, dry_run=dry_run)


def _report(done: "Preview", dry_run: bool, as_json: bool, **more: Any) -> None:
    for warning in more.get("warnings", ()):
        say(styled("warning: ", "yellow", bold=True), warning, err=True)
    if as_json:
        statuses = [change._asdict() for change in done.statuses]
        print_json(
            {"dry_run": dry_run, "files": list(done.changes), "diff": done.diff, "statuses": statuses} | more
        )
        return
    if dry_run:
        for line in done.diff.split("\n")[:-1]:
            say_for_file(line.removesuffix("\r"), _COLOURS.get(line[:1], ""))
    else:
        for path, content in done.changes.items():
            say(f"{'Removed' if content is None else 'Wrote'} {path}.")
    for address, field, before, after in done.statuses:
        say(f"  {address}  {field}: {before or 'none'} -> ", styled(after or "none", bold=True))
    if not done.changes:
        say("Nothing to change.")
    elif dry_run:
        say(f"Dry run: {counted(len(done.changes), 'file')} would change, and nothing was written.")
