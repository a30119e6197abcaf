"""`kb confirm`: a person's word that a statement's checks still match it, and that its routes still hold."""

from collections.abc import Callable, Iterable
from pathlib import Path

from kb.model.address import record_of
from kb.model.problems import KbError
from kb.project import load
from kb.reasoning.report import Report
from kb.reasoning.statements import StatementReport
from kb.store import atomic
from kb.store.lockfile import write_lock


def confirm(
    root: Path, addresses: Iterable[str], insist: Callable[[Report], None] = lambda report: None
) -> dict[str, tuple[str, ...]]:
    """Update these statements' lines in `kb.lock`. Returns what had changed in each that needed it.

    `insist` may raise, to refuse a project that is no longer as a person saw it.
    """
    with atomic.writing(root):
        project = load(root)
        report, agreements = project.report, project.report.agreements
        if project.lock.problems:
            raise KbError("mend kb.lock first", status=1, problems=project.lock.problems)
        insist(report)
        confirmed = {s.address: news for s in report.select(addresses) if (news := _news(report, s))}
        if confirmed:
            kept = {
                address: lines
                for address, lines in agreements.lineage.everything().items()
                if address in report.statements or record_of(address) in report.unloaded
            }
            write_lock(root, kept | {address: [agreements.current(address)] for address in confirmed})
    return confirmed


def _news(report: Report, statement: StatementReport) -> tuple[str, ...]:
    has_no_line = statement.checks and report.agreements.changed(statement.address) is None
    return (
        *(["it had no line in kb.lock"] if has_no_line else statement.changed),
        *(f"the premise {premise} changed" for premise in statement.suspect),
    )
