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
        home = max(clashing, key=lambda a: (any(item.object == subject for item in deductions.stated[a]), a))
        yield at(home, "error", "contradiction", message)
    if deductions.gave_up:
        yield at(min(deductions.stated), "warning", "undecided-facts", TOO_HARD)


def tasks(
    deductions: Deductions, statements: Mapping[str, StatementReport]
) -> Iterator[tuple[str, str, str]]:
    """For each statement that is not established, and that the rest already settles."""
    for address, items in deductions.stated.items():
        is_refuted = statements[address].verification == "refuted"
        if statements[address].standing not in ("open", "undermined") and not is_refuted:
            continue
        answers = [deductions.settled(item) for item in items]
        pairs = zip(items, answers, strict=True)
        if against := {each: item for item, answer in pairs for each in answer.objects}:
            # One that a check sets out to refute is on record as false already.
            if not any(check.check.refutes for check in statements[address].checks):
                beyond = {
                    each: deductions.witnessed(each, item.premises, item.conclusions).needs
                    - statements[address].assumes
                    for each, item in against.items()
                }
                fewest = min(beyond.values(), key=len)
                words = some_of([each for each in against if beyond[each] <= fewest])
                words += f", assuming {some_of(sorted(fewest))}" if fewest else ""
                yield "has-counterexample", address, f"what it states is false of {words}"
        elif all(answer.argument for answer in answers):
            because, needs, _ = deductions.grounds(
                a for each in answers if each.argument for a in each.argument.because
            )
            words = f"follows from {some_of(because, 8)}" if because else "is true by logic alone"
            if more := sorted(needs - statements[address].assumes):
                words += f", if it also assumes {some_of(more)}"
            if not is_refuted:
                yield "already-follows", address, f"what it states {words}"
            elif not more:
                yield "refuted-yet-follows", address, f"what it states {words}; one side is wrong"
