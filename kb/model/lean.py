"""Lean's names, and what kb keeps of a declaration."""

import re
from typing import NamedTuple, TypedDict

from kb.model.digests import digest

_PART = re.compile(r"«([^»]*)»|([^.]+)")


def name_parts(name: str) -> list[str]:
    """`A.«b.c»` is `A` and `b.c`. Any text is some name, which Lean gets as data and never parses."""
    return [quoted or plain for quoted, plain in _PART.findall(name.strip().removeprefix("_root_."))]


def lean_key(name: str) -> str:
    """What a declaration's result is filed under."""
    return f"lean:{digest(name_parts(name))}"


class Declaration(TypedDict):
    statement: str
    """In the project's notation. Empty if that could not be loaded."""
    term: str
    """Its type as Lean's kernel has it, with nothing left implicit."""
    is_proof: bool
    meaning: str
    """The digest of its type and of the project's definitions beneath that. Empty unless it passed."""


class LeanSetup(NamedTuple):
    """What a Lean check would run with now."""

    folder: str = ""
    obstacle: str = ""
    """Why none can run."""
    version: str = ""
    """Of the installed Lean, where that can be told without running it."""
    engine: str = ""
    """The digest of kb's code that asks Lean."""
