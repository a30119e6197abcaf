"""The words that a statement's statuses give. Counts and filters share them, and so agree."""

from collections import Counter
from collections.abc import Iterable

from kb.model.status import BEST_FIRST, DOUBTFUL, MARKS
from kb.reasoning.report import Report
from kb.reasoning.statements import StatementReport


def status_words(report: Report, s: StatementReport) -> tuple[str, ...]:
    """A false reading is out on purpose, so it is only `refuted`. A definition needs no check."""
    words: list[str] = [s.verification] if s.checks or s.group != "definitions" else []
    words += [s.standing] * (s.verification != "refuted") + ["certified"] * s.certified
    return (*words, *(report.marks(s.address) if s.at_risk or s.suspect or s.parts else ()))


def tally(report: Report, statements: Iterable[StatementReport]) -> dict[str, int]:
    """How many have each word, best first."""
    counts = Counter(word for s in statements for word in status_words(report, s))
    return {word: counts[word] for word in (*BEST_FIRST, "certified", *MARKS) if counts[word]}


def among(counts: dict[str, int], *words: str) -> dict[str, int]:
    return {word: count for word, count in counts.items() if word in words}


def one_word(report: Report, s: StatementReport) -> str:
    """What a reader most needs to know, where there is room for one status. Empty for a sound definition."""
    words = status_words(report, s)
    worst_first = ("refuted", "out", *DOUBTFUL, *MARKS, "undermined", "open", "pending")
    if fault := next((word for word in worst_first if word in words), ""):
        return fault
    if report.tone(s.address) == "warn":
        return "doubt"
    return "certified" if s.certified else s.verification if s.verification in words else ""
