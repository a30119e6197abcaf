"""Printing that every command shares. Users' text is never read as markup or as control codes."""

import json
import re
import sys
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict
from typing import Annotated, Any, NoReturn, Protocol

import typer

from kb.model.problems import KbError, Problem
from kb.model.status import Tone, tone

AsJson = Annotated[bool, typer.Option("--json", help="Print one JSON object and nothing else.")]
Strict = Annotated[bool, typer.Option("--strict", help="Exit with 1 on warnings too.")]

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_INKS: dict[Tone, str] = {"good": "green", "sound": "green", "bad": "red", "false": "red", "warn": "yellow"}
_ICONS = {"good": "✓", "sound": "✓", "bad": "✗", "false": "✗", "warn": "!", "plain": "○"}
_OWN_ICONS = {"proved": "■", "certified": "◆", "broken": "!", "pending": "…", "at risk": "!"}


class Styled(str):
    """Text that `styled` has made safe and coloured."""


def styled(text: object, colour: str = "", *, bold: bool = False, dim: bool = False) -> Styled:
    if isinstance(text, Styled):
        return text
    safe = _CONTROL.sub(lambda match: ascii(match[0])[1:-1], str(text))
    if colour or bold or dim:
        safe = typer.style(safe, fg=colour or None, bold=bold or None, dim=dim or None)
    return Styled(safe)


def badge(word: str, width: int = 0, *, inked: bool = True) -> Styled:
    """A status as an icon and a word, so that colour never carries it alone."""
    icon = _OWN_ICONS.get(word) or _ICONS[tone(word)]
    return styled(f"{icon} {word:<{width}}", _INKS.get(tone(word), "") if inked else "")


def say(*pieces: object, err: bool = False) -> None:
    """Print the pieces side by side. Lines are never wrapped, so that paths and commands can be copied."""
    # Left to choose the stream, typer would write UTF-8 to one that is ASCII.
    typer.echo("".join(map(styled, pieces)), file=sys.stderr if err else sys.stdout)


def say_for_file(text: str, colour: str = "") -> None:
    """For a diff or Markdown. Redirected, it is UTF-8 like the records, whatever the output's encoding."""
    if sys.stdout.isatty():
        say(styled(text, colour))
    else:
        typer.echo(styled(text).encode())


def print_json(data: dict[str, Any]) -> None:
    sys.stdout.write(json.dumps(data) + "\n")


def print_problems(problems: Iterable[Problem], *, err: bool = False) -> None:
    for p in problems:
        severity = styled(p.severity, "red" if p.severity == "error" else "yellow", bold=True)
        say(
            f"{p.file}:{p.line}:{p.column}: ",
            severity,
            f": {p.message} ",
            styled(f"[{p.code}]", dim=True),
            err=err,
        )


def problems_json(problems: Iterable[Problem]) -> list[dict[str, Any]]:
    return [asdict(problem) for problem in problems]


def has_fault(problems: Sequence[Problem], *, strict: bool) -> bool:
    return any(strict or problem.severity == "error" for problem in problems)


def finish(errors: Sequence[Problem]) -> NoReturn:
    """After an answer, from which a record that did not load may be missing."""
    print_problems(errors, err=True)
    raise typer.Exit(int(bool(errors)))


def print_refusal(error: KbError, *, as_json: bool) -> None:
    if as_json:
        print_json({"error": str(error), "problems": problems_json(error.problems)})
    print_problems(error.problems, err=True)
    say(styled("kb: ", "red", bold=True), error, err=True)


class Advance(Protocol):
    def __call__(self, done: int, total: int, /, stage: str = ...) -> None: ...


@contextmanager
def progress(title: str, *, logged: bool = False) -> Iterator[Advance]:
    """A bar on standard error, when that is a terminal, and otherwise a few lines if it is `logged`.

    Call what it yields with (done, total), and with a `stage` to show in place of the title.
    """
    if not sys.stderr.isatty():
        yield _log(title) if logged else lambda done, total, stage="": None
        return
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeElapsedColumn

    columns = ("{task.description}", BarColumn(), MofNCompleteColumn(), TimeElapsedColumn())
    with Progress(*columns, console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task(title, total=None)
        yield lambda done, total, stage=title: bar.update(
            task, completed=done, total=total, description=stage
        )


def _log(title: str) -> Advance:
    """A line when nothing is done yet, for each tenth that takes some seconds, and then one at the end."""
    last, then = ("", 0), time.monotonic()

    def advance(done: int, total: int, stage: str = title) -> None:
        nonlocal last, then
        place, now = (stage, 10 * done // max(total, 1)), time.monotonic()
        if place != last and (not done or (done == total and stage == last[0]) or now - then > 5):
            say(f"{stage}: {done:,} of {total:,}", err=True)
            last, then = place, now

    return advance
