"""What records do to each other: sources, links, bearings and corrections."""

from collections.abc import Iterator
from itertools import chain
from typing import Any, Literal, NamedTuple

from kb.model.address import join, name_of
from kb.model.problems import Finding, KeyPath
from kb.model.records import Bearing
from kb.notation.quotations import occurrences
from kb.reasoning.graph import Graph
from kb.reasoning.index import Index

Correction = Literal["open", "applied", "lost"]
"""`lost` when neither the quote nor the suggestion is in the target."""


class Link(NamedTuple):
    origin: str
    relation: str
    """A key of `links`, or `source`."""
    target: str


class BearingReport(NamedTuple):
    address: str
    bearing: Bearing
    target: str
    correction: Correction | None


def read_links(graph: Graph) -> Iterator[Link]:
    for record_id, outline in graph.index.records.outlines.items():
        for key in chain.from_iterable(outline.references.values()):
            if key == "source" or key.startswith("links/"):
                targets = graph.targets(key, record_id)
                yield from (Link(record_id, key.removeprefix("links/").lower(), to) for to in targets)


def read_bearings(graph: Graph, findings: list[Finding]) -> Iterator[BearingReport]:
    index = graph.index
    for record_id, outline in index.records.outlines.items():
        for name, bearing in index.records[record_id].bearings.items() if outline.has_bearings else ():
            path = ("bearings", name)
            (target,) = graph.targets("target", join(record_id, name))
            correction = None
            if bearing.relation == "corrects" and target in index.groups:
                correction = _correction(index, target, bearing)
            if correction == "lost":
                message = f"neither this correction's 'quote' nor its 'suggest' is in {target}"
                findings.append(Finding(record_id, (*path, "quote"), "warning", "lost-correction", message))
            yield BearingReport(join(record_id, name), bearing, target, correction)


def _correction(index: Index, target: str, bearing: Bearing) -> Correction:
    texts = [text for _, text in correctable_texts(index, target)]
    if any(occurrences(text, bearing.quote, bearing.suggest) for text in texts):
        return "open"
    return "applied" if any(occurrences(text, bearing.suggest) for text in texts) else "lost"


def correctable_texts(index: Index, target: str) -> Iterator[tuple[KeyPath, str]]:
    """The texts in which a correction's quote counts, in order, with their paths in the target's record."""
    name = name_of(target)
    unread = {"history", "extra", "imported"}
    data = index.entry(target).model_dump(by_alias=True, exclude_defaults=True, exclude=unread)
    stack: list[tuple[KeyPath, Any]] = [((index.groups[target], name) if name else (), data)]
    while stack:
        path, value = stack.pop()
        if isinstance(value, str):
            # A correction quotes the wrong words without asserting them.
            if not (path[0] == "bearings" and path[-1] in ("quote", "suggest")):
                yield path, value
        elif isinstance(value, dict | tuple):
            items = value.items() if isinstance(value, dict) else enumerate(value)
            stack += reversed([((*path, key), item) for key, item in items])
