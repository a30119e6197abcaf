"""A route with its references resolved."""

from typing import NamedTuple

from kb.model.records import By

NOTHING: frozenset[str] = frozenset()


class ResolvedRoute(NamedTuple):
    """A route. `assumes` and `discharges` have grown by `implies`."""

    by: By
    uses: tuple[str, ...]
    assumes: frozenset[str]
    discharges: frozenset[str]
    cites: tuple[str, ...]
    at: str
    text: str


ROUTE_WORDS = {
    "proof": "a proof",
    "sketch": "a sketch of a proof",
    "citation": "a citation",
    "inference": "the record's own inference",
    "experiment": "an experiment",
    "check": "its complete check",
}
