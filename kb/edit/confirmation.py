"""`kb confirm`: a person's word that a statement's checks still match it."""

from collections.abc import Iterable
from pathlib import Path

from kb.model.address import record_of
from kb.model.problems import KbError
from kb.project import load
from kb.store import atomic
from kb.store.lockfile import write_lock


def confirm(root: Path, addresses: Iterable[str]) -> dict[str, tuple[str, ...]]:
    """Update these statements' lines in `kb.lock`. Returns what had changed in each that needed it."""
    with atomic.writing(root):
        project = load(root)
        report, lines = project.report, project.lock.lines
        if project.lock.problems:
            raise KbError("mend kb.lock first", status=1, problems=project.lock.problems)
        confirmed = {
            statement.address: statement.changed or ("it had no line in kb.lock",)
            for statement in report.select(addresses)
            if statement.changed or (statement.checks and statement.address not in lines)
        }
        if confirmed:
            kept = {
                address: line
                for address, line in lines.items()
                if address in report.statements or record_of(address) in report.unloaded
            }
            write_lock(root, kept | {address: report.fingerprint(address) for address in confirmed})
    return confirmed
