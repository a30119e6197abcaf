"""The command that serves the live site."""

from pathlib import Path
from typing import Annotated

import typer

from kb.cli.terminal import say
from kb.store.settings import find_root

app = typer.Typer()


@app.command()
def serve(
    port: Annotated[int, typer.Option(min=0, max=65535, metavar="N", help="0 picks a free one.")] = 8000,
) -> None:
    """Serve the site on this machine, with an editor. Pages refresh as files change."""
    from kb.server import serving

    serving.serve(find_root(Path()), port, lambda url: say(f"Serving at {url} (Ctrl-C stops it)"))
