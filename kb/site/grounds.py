"""Which parts of a statement's support are certified, and which rest on someone's word."""

from kb.reasoning.flow import reachable
from kb.reasoning.report import Report
from kb.reasoning.statements import StatementReport

_KINDS = ("certified", "proved", "cited", "argued", "unsupported")


def grounds(report: Report, statement: StatementReport) -> dict[str, list[str]]:
    """Its parts and premises, near or far, by what each rests on. Definitions are left out."""

    def beneath(address: str) -> list[str]:
        found = report.statements.get(address)
        # What is certified needs nothing that its other routes use.
        if found is None or (found.certified and found is not statement):
            return []
        return [*found.parts, *report.premises(address)]

    by_kind: dict[str, list[str]] = {kind: [] for kind in _KINDS}
    for found in map(report.statements.get, reachable([statement.address], beneath)[1:]):
        if found and found.kind != "definition":
            by_kind[_kind(found)].append(found.address)
    return {kind: addresses for kind, addresses in by_kind.items() if addresses}


def _kind(statement: StatementReport) -> str:
    if statement.standing != "supported":
        return "unsupported"
    if statement.verification == "proved":
        return "certified" if statement.certified else "proved"
    is_theirs = any(route.by == "citation" or route.cites for route in statement.routes)
    return "cited" if is_theirs else "argued"
