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
    """A proof of its own makes up for a changed premise."""
    return (
        statement.standing == "out"
        or statement.verification in DOUBTFUL
        or (bool(statement.suspect) and statement.verification != "proved")
    )


def trouble(statement: StatementReport) -> str:
    """The one word for what is wrong with a doubtful statement."""
    if statement.verification == "refuted" or (
        statement.verification in DOUBTFUL and statement.standing != "out"
    ):
        return statement.verification
    return "out" if statement.standing == "out" else "suspect"


def marks(statement: StatementReport, faulty_parts: list[StatementReport]) -> list[str]:
    """The warnings that go wherever its statuses do. One that is failing or false has said enough."""
    is_settled = statement.verification in ("failing", "refuted")
    return [
        *["at risk"] * (statement.at_risk and not is_settled),
        *["suspect"] * bool(statement.suspect),
        *dict.fromkeys(f"part {part.verification}" for part in faulty_parts if not is_settled),
    ]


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
    statement: StatementReport,
    doubts: list[StatementReport],
    parts: list[StatementReport],
    unimplied: list[str],
) -> str:
    """`parts` are those that are worth a word."""
    clauses = [f"{_STANDING[statement.standing]}: {statement.standing_reason}"]
    if statement.statement.untestable and not statement.checks:
        clauses.append("no computation can test it")
    elif statement.checks or statement.kind != "definition":
        clauses.append(_VERIFICATION[statement.verification] + statement.verification_reason)
    for word in dict.fromkeys(part.verification for part in parts):
        clauses.append(f"its part {some_of([p.address for p in parts if p.verification == word])} is {word}")
    if statement.suspect:
        clauses.append(f"it is suspect, as {changed_premises(statement)}")
    if doubts:
        clauses.append(f"but among its premises {some_of([f'{s.address} is {trouble(s)}' for s in doubts])}")
    if unimplied:
        clauses.append(f"a premise needs {some_of(unimplied)}, which kb could not prove from what it assumes")
    if "at risk" in marks(statement, []):
        clauses.append("it is at risk, as every derivation goes through a statement that is failing")
    return "; ".join(clauses) + "."


def changed_premises(statement: StatementReport) -> str:
    verb = "has" if len(statement.suspect) == 1 else "have"
    return f"{some_of(statement.suspect)} {verb} changed since its route was accepted"
