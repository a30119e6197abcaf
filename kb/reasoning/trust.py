"""How far to trust a statement, in one sentence."""

from kb.model.status import DOUBTFUL, Tone, tone
from kb.reasoning.statements import StatementReport, some_of

_STANDING = {
    "supported": "Supported",
    "undermined": "Undermined",
    "open": "Not established",
    "out": "Do not rely on this",
}
_VERIFICATION = {
    "refuted": "",
    "failing": "it is failing, as ",
    "broken": "it is not verified, as ",
    "pending": "it is not verified, as ",
    "stale": "its checks may no longer match it, as ",
    "proved": "",
    "tested": "",
    "unchecked": "",
}


def is_doubtful(statement: StatementReport) -> bool:
    return statement.standing == "out" or statement.verification in DOUBTFUL


def trouble(statement: StatementReport) -> str:
    """The one word for what is wrong with a doubtful statement."""
    return (
        "out"
        if statement.standing == "out" and statement.verification != "refuted"
        else statement.verification
    )


def tone_of(statement: StatementReport, *, doubted: bool) -> Tone:
    """The colour that it may wear. Green is only for what passed and still stands."""
    own = tone(statement.verification)
    if own in ("false", "bad"):
        return own
    if statement.standing == "out":
        return "bad"
    if statement.standing == "undermined" or doubted:
        return "warn"
    return "plain" if statement.standing == "open" and own == "good" else own


def sentence(
    statement: StatementReport, doubts: list[StatementReport], unchecked: list[StatementReport]
) -> str:
    clauses = [f"{_STANDING[statement.standing]}: {statement.standing_reason}"]
    if statement.statement.untestable and not statement.checks:
        clauses.append("no computation can test it")
    elif statement.checks or statement.kind != "definition":
        clauses.append(_VERIFICATION[statement.verification] + statement.verification_reason)
    if unchecked:
        clauses.append(f"its part {some_of([part.address for part in unchecked])} is unchecked")
    if doubts:
        clauses.append(f"but among its premises {some_of([f'{s.address} is {trouble(s)}' for s in doubts])}")
    return "; ".join(clauses) + "."
