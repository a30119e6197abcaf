"""Whether a theory's conditions for promotion are met."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from kb.model.address import join, kind_of, record_of
from kb.model.status import GREEN
from kb.reasoning.bearings import BearingReport
from kb.reasoning.graph import Graph
from kb.reasoning.statements import StatementReport


class ConditionReport(NamedTuple):
    address: str
    text: str
    requires: Sequence[str]
    met: bool
    reason: str


def read_conditions(
    graph: Graph,
    record_id: str,
    statements: Mapping[str, StatementReport],
    bearings: list[BearingReport],
    statuses: Mapping[str, str],
) -> Iterator[ConditionReport]:
    for name, condition in graph.index.records[record_id].promote_when.items():
        address = join(record_id, name)
        requires = graph.targets("requires", address)
        met, reason = _required(requires, statements) if requires else _confirmed(address, bearings, statuses)
        yield ConditionReport(address, condition.text, requires, met, reason)


def _required(requires: Sequence[str], statements: Mapping[str, StatementReport]) -> tuple[bool, str]:
    short = []
    for address in requires:
        if address not in statements:
            short.append(f"{address} did not load")
        elif statements[address].standing != "supported":
            short.append(f"{address} is {statements[address].standing}")
        elif statements[address].verification not in GREEN:
            short.append(f"{address} is {statements[address].verification}")
    return not short, ", ".join(short) or f"{', '.join(requires)}: supported, and tested or proved"


def confirmations(address: str, bearings: list[BearingReport]) -> list[str]:
    """The other records that confirm a condition, whatever their status."""
    confirming = (b for b in bearings if b.target == address and b.bearing.relation == "confirms")
    return [record_of(b.address) for b in confirming if record_of(b.address) != record_of(address)]


def _confirmed(address: str, bearings: list[BearingReport], statuses: Mapping[str, str]) -> tuple[bool, str]:
    reason = "no other record confirms it"
    for origin in confirmations(address, bearings):
        status = statuses[origin]
        if status in ("rejected", "superseded") or (kind_of(origin) == "NOTE" and status != "read"):
            reason = f"{origin} confirms it, but is {status}"
        else:
            return True, f"confirmed by {origin}"
    return False, reason
