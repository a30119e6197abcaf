"""What a reader should know of a check that passed, although its outcome stands."""

from collections.abc import Collection, Mapping

from kb.reasoning.check_reports import CheckReport


def with_conditions(report: CheckReport, assumes: Collection[str], shown: Mapping[str, str]) -> CheckReport:
    """Says where a supporting check gave values that its statement's assumptions rule out."""
    results = [result for result in report.results.values() if "breaks" in result]
    if not results or report.outcome != "passed" or report.check.without or report.check.refutes:
        return report
    broken = {address: values for result in reversed(results) for address, values in result["breaks"].items()}
    notes = [
        f"It gave {broken[address]}, which breaks the condition of {address}."
        for address in sorted(broken)
        if address in assumes
    ]
    # Its values were tried only against the conditions that the statement had then.
    untried = any(a in shown and a not in result["shown"] for a in assumes for result in results)
    return _noted(report, notes, untried)


def with_libraries(report: CheckReport, installed: Mapping[str, str]) -> CheckReport:
    """Says where a library that it used is now at another version."""
    if report.outcome != "passed":
        return report
    notes, due = {}, False
    for result in report.results.values():
        for name, at_home in result.get("libraries", {}).items():
            then, now = result["versions"][name], installed.get(name, "")
            if now != then:
                here = f"{name} {now} is installed" if now else "that is not installed"
                notes[name] = f"It ran with {name} {then}, and {here} here."
                # A remote worker's version may differ for good.
                due |= now != at_home
    return _noted(report, list(notes.values()), due)


def _noted(report: CheckReport, notes: list[str], due: bool) -> CheckReport:
    if not notes and not due:
        return report
    message = "\n".join(filter(None, [report.message, *notes]))
    return report._replace(message=message, notes=(*report.notes, *notes), due=report.due or due)
