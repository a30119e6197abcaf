"""Digests of kb's own code, which change in a checkout as well as across releases."""

from functools import cache
from pathlib import Path

from kb.model.digests import digest_bytes


def reader_digest() -> str:
    """Of the code that reads a record."""
    return _digest("model", "store", "notation", "terms", "formulas", "reasoning/lint")


def engine_digest() -> str:
    """Of the code that decides a relation, and of the lemma table."""
    return _digest("terms", "kernel", "prover", "falsifier", "symbolic", "relations", "expect")


def lean_digest() -> str:
    """Of the code that asks Lean."""
    return _digest("runner/lean")


def package_digest() -> str:
    """Of all of it."""
    return _digest(".")


@cache
def _digest(*parts: str) -> str:
    package = Path(__file__).parents[1]
    found = (file for part in parts for file in (package / part).rglob("*"))
    files = sorted(file for file in found if file.suffix in (".py", ".toml", ".tex", ".lean"))
    return digest_bytes(b"".join(file.read_bytes().replace(b"\r\n", b"\n") for file in files))
