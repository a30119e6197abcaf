"""What records do to each other: sources, links, bearings, corrections and promotion."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, Literal, NamedTuple

from kb.model.address import kind_of, record_of
from kb.model.problems import Finding, KeyPath
from kb.model.records import NAMED_GROUPS, STATEMENT_GROUPS, Bearing
from kb.model.spellings import fold_word
from kb.notation.spans import occurrences
from kb.reasoning.index import RECORD, Index
from kb.reasoning.statements import StatementReport

ANYTHING = (RECORD, *NAMED_GROUPS)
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


class ConditionReport(NamedTuple):
    address: str
    text: str
    requires: Sequence[str]
    met: bool
    reason: str


def status_of(record_id: str, written: str, statuses: Mapping[str, tuple[str, ...]]) -> str:
    return fold_word(written) or statuses.get(kind_of(record_id), ("",))[0]


def read_links(index: Index, findings: list[Finding]) -> Iterator[Link]:
    for record_id, record in index.records.outlines.items():
        for target in index.addresses(record.source, record_id, ("source",), ANYTHING, findings):
            yield Link(record_id, "source", target)
        for relation, targets in record.links.items():
            for target in index.addresses(targets, record_id, ("links", relation), ANYTHING, findings):
                yield Link(record_id, relation.lower(), target)


def read_bearings(index: Index, findings: list[Finding]) -> Iterator[BearingReport]:
    for record_id, outline in index.records.outlines.items():
        for name, bearing in index.records[record_id].bearings.items() if outline.has_bearings else ():
            path = ("bearings", name)
            (target,) = index.addresses([bearing.target], record_id, (*path, "target"), ANYTHING, findings)
            correction = None
            if bearing.relation == "corrects" and target in index.groups:
                correction = _correction(index, target, bearing)
            if correction == "lost":
                message = f"neither this correction's 'quote' nor its 'suggest' is in {target}"
                findings.append(Finding(record_id, (*path, "quote"), "warning", "lost-correction", message))
            yield BearingReport(f"{record_id}/{name}", bearing, target, correction)


def _correction(index: Index, target: str, bearing: Bearing) -> Correction:
    texts = [text for _, text in correctable_texts(index, target)]
    if any(occurrences(text, bearing.quote, bearing.suggest) for text in texts):
        return "open"
    return "applied" if any(occurrences(text, bearing.suggest) for text in texts) else "lost"


def correctable_texts(index: Index, target: str) -> Iterator[tuple[KeyPath, str]]:
    """The texts in which a correction's quote counts, with their paths in the target's record."""
    name = target.partition("/")[2]
    data = index.entry(target).model_dump(exclude_defaults=True, exclude={"history", "extra", "imported"})
    stack: list[tuple[KeyPath, Any]] = [((index.groups[target], name) if name else (), data)]
    while stack:
        path, value = stack.pop()
        if isinstance(value, str):
            # A correction quotes the wrong words without asserting them.
            if not (path[0] == "bearings" and path[-1] in ("quote", "suggest")):
                yield path, value
        elif isinstance(value, dict | tuple):
            items = value.items() if isinstance(value, dict) else enumerate(value)
            stack += [((*path, key), item) for key, item in items]


def read_conditions(
    index: Index,
    record_id: str,
    statements: Mapping[str, StatementReport],
    bearings: list[BearingReport],
    statuses: Mapping[str, str],
    findings: list[Finding],
) -> Iterator[ConditionReport]:
    for name, condition in index.records[record_id].promote_when.items():
        address, path = f"{record_id}/{name}", ("promote_when", name, "requires")
        requires = index.addresses(condition.requires, record_id, path, STATEMENT_GROUPS, findings)
        met, reason = _required(requires, statements) if requires else _confirmed(address, bearings, statuses)
        yield ConditionReport(address, condition.text, requires, met, reason)


def _required(requires: Sequence[str], statements: Mapping[str, StatementReport]) -> tuple[bool, str]:
    short = []
    for address in requires:
        if address not in statements:
            short.append(f"{address} did not load")
        elif statements[address].standing != "supported":
            short.append(f"{address} is {statements[address].standing}")
        elif statements[address].verification not in ("tested", "proved"):
            short.append(f"{address} is {statements[address].verification}")
    return not short, ", ".join(short) or f"{', '.join(requires)}: supported, and tested or proved"


def _confirmed(address: str, bearings: list[BearingReport], statuses: Mapping[str, str]) -> tuple[bool, str]:
    reason = "no other record confirms it"
    for bearing in bearings:
        origin = record_of(bearing.address)
        if (
            bearing.target != address
            or bearing.bearing.relation != "confirms"
            or origin == record_of(address)
        ):
            continue
        status = statuses[origin]
        if status in ("rejected", "superseded") or (kind_of(origin) == "NOTE" and status != "read"):
            reason = f"{origin} confirms it, but is {status}"
        else:
            return True, f"confirmed by {origin}"
    return False, reason
