"""What would move the record forward, when nothing in it is broken."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from kb.model.address import record_of
from kb.model.status import GREEN
from kb.reasoning.promotion import ConditionReport, confirmations
from kb.reasoning.records import RecordReport
from kb.reasoning.statements import StatementReport

KINDS = ("unmet-condition", "refuted-claim", "open-question", "no-argument", "no-route")
_CLOSED = ("rejected", "superseded")
_TO_GET_GREEN = {
    "unchecked": "link a check to {}",
    "pending": "run `kb verify {}`",
    "stale": "reread the checks of {0}, and run `kb confirm {0}`",
    "failing": "mend {} or its failing check",
    "broken": "mend the check of {} that gave no verdict",
}


class NextStep(NamedTuple):
    kind: str
    address: str
    reason: str
    advice: str
    """Plain text, with what to type between backticks."""


def next_steps(
    records: Mapping[str, RecordReport], statements: Mapping[str, StatementReport]
) -> list[NextStep]:
    steps = [
        step
        for record in records.values()
        if record.status not in _CLOSED
        for step in (*_of_record(record, records, statements), *_of_statements(record))
    ]
    return sorted(steps, key=lambda step: KINDS.index(step.kind))


def _of_record(
    record: RecordReport, records: Mapping[str, RecordReport], statements: Mapping[str, StatementReport]
) -> Iterator[NextStep]:
    for condition in record.conditions:
        if not condition.met:
            advice = how_to_meet(condition, records, statements)
            yield NextStep("unmet-condition", condition.address, condition.reason, advice)
    for claim in record.refuted_claims if record.is_candidate else ():
        advice = "Correct it, or say under `withdrawn` why it is no longer asserted."
        yield NextStep("refuted-claim", claim.address, f"it keeps {record.id} from promotion", advice)
    if record.status == "open" and record.kind == "QUESTION":
        answers = dict.fromkeys(link.origin for link in record.links_in if link.relation == "answers")
        yield NextStep(
            "open-question",
            record.id,
            f"it is open, with an answer in {', '.join(answers)}" if answers else "no record answers it",
            f"If that settles it, run `kb set {record.id} status answered`."
            if answers
            else f"Give the record that answers it `links: {{answers: {record.id}}}`.",
        )


def _of_statements(record: RecordReport) -> Iterator[NextStep]:
    for s in record.statements:
        if s.standing == "out" or s.verification == "proved":
            continue
        for route in s.routes:
            if route.by == "proof" and not (route.text or route.cites or route.at):
                advice = "Write the argument in the route's `text`, or say where it is with `cites` and `at`."
                yield NextStep("no-argument", s.address, "a route says `by: proof`, and gives none", advice)
                break
        if s.group == "results" and not s.routes and not any(check.check.refutes for check in s.checks):
            yield _routeless(s, record)


def _routeless(result: StatementReport, record: RecordReport) -> NextStep:
    # A paper's `at` is its own number for the result.
    has_source = record.kind == "LIT" or any(link.relation == "source" for link in record.links)
    if has_source or (record.kind != "PAPER" and result.statement.at):
        advice = "If the source establishes it, add `support: [{by: citation}]`."
        return NextStep("no-route", result.address, "it is cited, and has no route", advice)
    advice = "Add its argument under `support`, or `by: citation` if a source establishes it."
    return NextStep("no-route", result.address, "it has no route", advice)


def how_to_meet(
    condition: ConditionReport, records: Mapping[str, RecordReport], statements: Mapping[str, StatementReport]
) -> str:
    if condition.requires:
        words = "; ".join(task for each in condition.requires for task in _to_settle(each, statements))
        return f"{words[:1].upper()}{words[1:]}."
    for origin in confirmations(condition.address, records[record_of(condition.address)].bearings_in):
        if records[origin].status not in _CLOSED:
            return f"Once you have read {origin}, run `kb set {origin} status read`."
    return (
        f"Give another record a bearing with `target: {condition.address}` and `relation: confirms`, "
        "or list under the condition's `requires` the statements that would settle it."
    )


def _to_settle(address: str, statements: Mapping[str, StatementReport]) -> Iterator[str]:
    statement = statements.get(address)
    if statement is None:
        yield f"mend the record of {address}, which did not load"
    elif statement.standing == "out":
        yield f"require something else in place of {address}, as {statement.standing_reason}"
    else:
        if statement.standing != "supported":
            yield f"give {address} a route that stands ({statement.standing_reason})"
        if statement.verification not in GREEN:
            yield _TO_GET_GREEN[statement.verification].format(address)
