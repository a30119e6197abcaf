"""The `kb` command: parses, calls, prints. Heavy imports wait inside the commands that need them."""

import gc
import os
import sys
from typing import Annotated

import typer

from kb.cli import (
    check_commands,
    deduce_command,
    derivation_commands,
    edit_commands,
    export_command,
    import_commands,
    proof_commands,
    site_commands,
    status_commands,
)
from kb.cli.encodings import leave_ascii_locale, spell_out_unprintables
from kb.cli.terminal import print_refusal
from kb.model.problems import KbError

app = typer.Typer(
    help="A proof-tracking knowledge base with executable checks.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for module in (
    status_commands,
    derivation_commands,
    deduce_command,
    check_commands,
    proof_commands,
    site_commands,
    edit_commands,
    import_commands,
    export_command,
):
    app.add_typer(module.app)


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        typer.echo(f"kb {version('proof-kb')}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Print kb's version.")
    ] = False,
) -> None:
    pass


def main() -> None:
    leave_ascii_locale()
    spell_out_unprintables()
    # Loading makes millions of objects and no garbage; looking for it would double the time.
    gc.set_threshold(5_000_000)
    try:
        app(prog_name="kb")
    except KbError as error:
        print_refusal(error, as_json="--json" in sys.argv)
        sys.exit(error.status)
    except SystemExit as ending:
        # Taking 10,000 records apart object by object would add a fifth to a quick command.
        sys.stdout.flush()
        sys.stderr.flush()
        os._exit(int(ending.code or 0))
