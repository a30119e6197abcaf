"""What needs attention, ranked by how much rests on it."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain
from typing import NamedTuple

from kb.model.address import record_of
from kb.model.status import DOUBTFUL
from kb.reasoning.check_reports import CheckReport
from kb.reasoning.flow import fixed_point, reachable
from kb.reasoning.graph import Graph
from kb.reasoning.implications import Implying
from kb.reasoning.records import RecordReport
from kb.reasoning.statements import StatementReport, some_of
from kb.reasoning.trust import changed_premises

KINDS = (
    *DOUBTFUL, "false-implication", "refuted-yet-follows", "has-counterexample", "suspect",
    "open-correction", "hidden-assumption", "pending", "undecided-implication", "already-follows",
    "unchecked-claim", "no-counterexample", "ready",
)  # fmt: skip
"""In order of urgency, which settles ties."""
_OF_IMPLICATIONS = {
    "failed": ("false-implication", "it does not imply"),
    "broken": ("undecided-implication", "kb cannot tell whether it implies"),
}


class Task(NamedTuple):
    kind: str
    address: str
    reason: str
    weight: int
    """How many statements rest on it."""


def hidden_assumptions(statement: StatementReport) -> str:
    """In words, what every route needs and the statement does not say. Empty if nothing."""
    if len(statement.needs) == len(statement.assumes):
        return ""
    hidden = statement.needs - statement.assumes
    names = some_of(sorted(hidden)) if len(hidden) < 50 else f"{len(hidden)} assumptions"
    return f"every route needs {names}, which it does not state"


def work_list(
    graph: Graph,
    statements: Mapping[str, StatementReport],
    records: Mapping[str, RecordReport],
    counterexamples: Mapping[str, Sequence[tuple[StatementReport, CheckReport]]],
    implications: Mapping[str, Implying],
    settled: Iterable[tuple[str, str, str]],
) -> list[Task]:
    """`settled` has the kind, address and reason of what deduction has found."""
    resting = _resting(graph)
    standing = [statement for statement in statements.values() if statement.standing != "out"]
    untestable = set(graph.index.marked("untestable"))
    owed = set(graph.index.marked("strong")) - untestable
    tasks = [
        Task(kind, address, reason, resting.get(address, 0).bit_count())
        for kind, address, reason in chain(_of_statements(standing, owed), settled)
    ]

    def weight(address: str) -> int:
        """The statements at an address, and all that rest on them."""
        own = _statements_at(address, statements, records)
        others = 0
        for statement in own:
            others |= resting.get(statement, 0)
        inside = sum(others >> graph.rank[a] & 1 for a in own if a in graph.rank)
        return others.bit_count() + len(own) - inside

    for record in records.values():
        for bearing in record.open_corrections:
            reason = f"{bearing.target} still says “{bearing.bearing.quote}”"
            tasks.append(Task("open-correction", bearing.address, reason, weight(bearing.target)))
        if record.conditions and not record.obstacles:
            tasks.append(Task("ready", record.id, "every promotion condition is met", weight(record.id)))
    needed = Counter(chain.from_iterable([statement.needs for statement in standing]))
    for address in graph.implies:
        if (count := needed.get(address)) and address not in counterexamples and address not in untestable:
            tasks.append(Task("no-counterexample", address, "nothing shows what breaks without it", count))
    for address, implying in implications.items():
        for weaker, check in implying.pairs:
            if check.outcome in _OF_IMPLICATIONS:
                kind, words = _OF_IMPLICATIONS[check.outcome]
                tasks.append(Task(kind, address, f"{words} {weaker}. {check.message}", needed[address]))
    urgency = {kind: rank for rank, kind in enumerate(KINDS)}
    return sorted(tasks, key=lambda task: urgency[task.kind] - len(KINDS) * task.weight)


def counted_by(
    task: Task, graph: Graph, statements: Mapping[str, StatementReport], records: Mapping[str, RecordReport]
) -> list[str]:
    """The statements that make up a task's weight."""
    address = task.address
    if address in graph.implies:
        near = reachable(graph.assumers.get(address, ()), graph.users.get)
        return [a for a in near if address in statements[a].needs and statements[a].standing != "out"]
    if address in statements:
        return reachable(graph.users.get(address, ()), graph.users.get)
    bearings = records[record_of(address)].bearings
    target = next((bearing.target for bearing in bearings if bearing.address == address), address)
    return reachable(_statements_at(target, statements, records), graph.users.get)


def _statements_at(
    address: str, statements: Mapping[str, StatementReport], records: Mapping[str, RecordReport]
) -> list[str]:
    if address in records:
        return [statement.address for statement in records[address].statements]
    return [address] * (address in statements)


def _of_statements(statements: list[StatementReport], owed: set[str]) -> Iterator[tuple[str, str, str]]:
    for s in statements:
        if s.verification == "unchecked":
            if s.address in owed and s.kind == "claim":
                yield "unchecked-claim", s.address, "a strong claim with no check"
        elif s.verification in KINDS:
            yield s.verification, s.address, s.verification_reason
        if s.suspect:
            yield "suspect", s.address, changed_premises(s)
        if hidden := hidden_assumptions(s):
            yield "hidden-assumption", s.address, hidden


def _resting(graph: Graph) -> dict[str, int]:
    """For each premise, all that rest on it, as one bit for each statement."""
    resting: dict[str, int] = {}

    def evaluate(address: str) -> int:
        bits = 0
        for user in graph.users[address]:
            bits |= resting.get(user, 0) | 1 << graph.rank[user]
        return bits

    fixed_point(graph.in_order(graph.users)[::-1], evaluate, resting, graph.premises)
    return resting
