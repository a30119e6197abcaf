"""The colour that a statement or a check may wear. Green is only for what passed and still stands."""

from collections import Counter

from kb.reasoning.report import Report
from kb.reasoning.statements import StatementReport
from kb.reasoning.verification import CheckReport

TONES = {
    word: tone
    for tone, words in {
        "good": "proved tested passed met applied ready",
        "sound": "supported",
        "bad": "failing failed broken out",
        "warn": "stale doubt pending undermined lost open-correction hidden-assumption",
        "false": "refuted counterexample",
    }.items()
    for word in words.split()
}


def tone_of(report: Report, statement: StatementReport) -> str:
    tone = TONES.get(statement.verification, "plain")
    if tone in ("false", "bad"):
        return tone
    if statement.standing == "out":
        return "bad"
    if statement.standing == "undermined" or report.doubts(statement.address):
        return "warn"
    return "plain" if statement.standing == "open" and tone == "good" else tone


def verdict(check: CheckReport) -> str:
    """Its outcome, except that passing by breaking a statement should not read as support for it."""
    breaks = check.without or check.check.refutes
    return "counterexample" if breaks and check.outcome == "passed" else check.outcome


def checks_in_words(statement: StatementReport) -> str:
    """Such as "2 passed (symbolic, numeric), 1 counterexample"."""
    methods = dict.fromkeys(c.method for c in statement.checks if c.method and verdict(c) == "passed")
    counts = Counter(map(verdict, statement.checks))
    endings = {"passed": f" ({', '.join(methods)})", "counterexample": "s" * (counts["counterexample"] > 1)}
    return ", ".join(f"{count} {word}{endings.get(word, '')}" for word, count in counts.items())
