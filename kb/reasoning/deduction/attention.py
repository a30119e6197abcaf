"""What deduction adds to lint and to the work list."""

from collections.abc import Iterator, Mapping

from kb.model.problems import Finding, Severity
from kb.reasoning.deduction.deductions import Deductions
from kb.reasoning.statements import StatementReport, some_of

TOO_HARD = (
    "z3 gave up on what the facts under 'states' allow, so consequences and contradictions may be missing"
)


def findings(deductions: Deductions, statements: Mapping[str, StatementReport]) -> Iterator[Finding]:
    def at(address: str, severity: Severity, code: str, message: str) -> Finding:
        s = statements[address]
        return Finding(s.record, (s.group, s.name, "states"), severity, code, message)

    for subject, clashing in deductions.contradictions:
        message = ", ".join(sorted(clashing)) + (" cannot all be true" if clashing[1:] else " cannot be true")
        message += f" of {subject}" if subject else " of any object"
        message += f"; correct or withdraw {'one' if clashing[1:] else 'it'}"
        home = max(a for a in clashing if any(item.object == subject for item in deductions.stated[a]))
        yield at(home, "error", "contradiction", message)
    if deductions.gave_up:
        yield at(min(deductions.stated), "warning", "undecided-facts", TOO_HARD)


def tasks(
    deductions: Deductions, statements: Mapping[str, StatementReport]
) -> Iterator[tuple[str, str, str]]:
    """For each statement that is not established, and that the rest already settles."""
    for address, items in deductions.stated.items():
        if statements[address].standing not in ("open", "undermined"):
            continue
        answers = [deductions.settled(item) for item in items]
        if against := dict.fromkeys(each for answer in answers for each in answer.objects):
            # One that a check sets out to refute is on record as false already.
            if not any(check.check.refutes for check in statements[address].checks):
                yield "has-counterexample", address, f"what it states is false of {some_of(against)}"
        elif all(answer.argument for answer in answers):
            because, needs, _ = deductions.grounds(
                a for each in answers if each.argument for a in each.argument.because
            )
            words = f"follows from {some_of(because, 8)}" if because else "is true by logic alone"
            if beyond := sorted(needs - statements[address].assumes):
                words += f", if it also assumes {some_of(beyond)}"
            yield "already-follows", address, f"what it states {words}"
