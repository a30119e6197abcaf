"""A route with its references resolved."""

from typing import Literal, NamedTuple

from kb.model.records import By

NOTHING: frozenset[str] = frozenset()


class ResolvedRoute(NamedTuple):
    """A route. `assumes` and `discharges` have grown by `implies`."""

    by: By | Literal["check"]
    uses: tuple[str, ...]
    assumes: frozenset[str]
    discharges: frozenset[str]
    cites: tuple[str, ...]
    at: str
    text: str
    inferred: bool = False


OUTRIGHT = ResolvedRoute("check", (), NOTHING, NOTHING, (), "", "")
"""Of a plain definition, and of a statement that a check proves with no given."""

ROUTE_WORDS = {
    "proof": "a proof",
    "sketch": "a sketch of a proof",
    "citation": "a citation",
    "inference": "the record's own inference",
    "experiment": "an experiment",
    "plan": "a plan",
    "check": "its complete check",
}
