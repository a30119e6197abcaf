"""The lemma table, whose entries are axioms."""

import tomllib
from functools import cache
from importlib.resources import files
from typing import Any, NamedTuple

from kb.kernel.inference import require
from kb.terms.goal import relation
from kb.terms.scope import Scope
from kb.terms.term import TRUE, Term


class Lemma(NamedTuple):
    variables: tuple[Term, ...]
    """In the order of their names."""
    condition: Term
    relation: Term


@cache
def table() -> dict[str, Any]:
    """The types of the variables, and the lemmas by topic."""
    return tomllib.loads(files("kb.kernel").joinpath("lemmas.toml").read_text(encoding="utf-8"))


@cache
def entries() -> dict[str, dict[str, str]]:
    return {name: entry for topic in table()["topics"] for name, entry in topic["lemmas"].items()}


@cache
def lemma_named(name: str) -> Lemma:
    require(name in entries(), f"there is no lemma '{name[:40]}'")
    entry, scope = entries()[name], Scope(table()["variables"], {})
    condition = relation(entry["if"], scope) if "if" in entry else TRUE
    holds = relation(entry["holds"], scope)
    return Lemma(tuple(sorted(holds.free | condition.free, key=lambda each: each.name)), condition, holds)
