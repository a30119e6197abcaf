"""Takes the lines of `kb.lock` along when something is renamed. What was stale or suspect stays so."""

from collections.abc import Callable, Mapping
from operator import eq
from typing import TypeVar

from kb.edit.changes import Changes, content_of
from kb.model.address import join, name_of, record_of
from kb.model.digests import digest
from kb.model.lock import LockLine, with_address
from kb.model.records import Statement
from kb.project import Project
from kb.store.lockfile import format_lock

Readdress = Callable[[str], str]
T = TypeVar("T")
_OF_NAMES = ("reads:", "symbol:")


def readdressed(project: Project, new: Readdress) -> Changes:
    """For an edit that may also change what the statements say."""
    return _changes(project, new, lambda address, line: line.readdressed(new))


def inherited(project: Project, changes: Changes) -> Changes:
    """For records that were rewritten freely. An entry was renamed if its like stands under another name."""
    files, moves = project.with_changes(changes).files, dict[str, str]()
    for path in changes.keys() & project.files.keys():
        file, record = project.files[path], files[path].record
        if file.record and record:
            old, new = ({name: s for _, name, s in each.statements()} for each in (file.record, record))
            found = _renamed(old, new, _likeness) | _renamed(file.record.assumptions, record.assumptions, eq)
            moves |= {join(file.id, was): join(file.id, now) for was, now in found.items()}
    return readdressed(project, lambda address: moves.get(address, address)) if moves else {}


def _renamed(old: Mapping[str, T], new: Mapping[str, T], likeness: Callable[[T, T], int]) -> dict[str, str]:
    """The most alike pair off first. One that keeps its name and anything else is not renamed."""
    kept = {name for name in old.keys() & new.keys() if likeness(old[name], new[name])}
    gone, come = ([name for name in each if name not in kept] for each in (old, new))
    pairs = sorted((-likeness(old[was], new[now]), was, now) for was in gone for now in come)
    found: dict[str, str] = {}
    for alike, was, now in pairs:
        if alike and was not in found and now not in found.values():
            found[was] = now
    return found


def _likeness(old: Statement, new: Statement) -> int:
    is_argued_alike = old.support == new.support and any(route.uses for route in old.support)
    return (old.text == new.text) + any(check in new.checks for check in old.checks) + is_argued_alike


def shared(project: Project, new: Readdress) -> Changes:
    """For two records that had one ID. Which line is whose is not known, so each gets them all."""
    lines = project.lock.lines
    copies = {new(a): [line.readdressed(new) for line in each] for a, each in lines.items() if new(a) != a}
    return (
        {"kb.lock": format_lock({**lines, **copies}, like=content_of(project, "kb.lock"))} if copies else {}
    )


def carried(before: Project, after: Project, new: Readdress, transferred: str = "") -> Changes:
    """For an edit that changes names alone, even where those stand in texts and formulas.

    `transferred` is a statement that goes to another record.
    """

    def carry(address: str, line: LockLine) -> LockLine:
        then = now = LockLine()
        if address in before.report.statements and new(address) in after.report.statements:
            then, now = (
                before.report.agreements.current(address),
                after.report.agreements.current(new(address)),
            )
        marks = {}
        if then.parts and now.parts:
            marks = dict(
                zip(before.report.check_marks(address), after.report.check_marks(new(address)), strict=True)
            )
        parts = _carried(line.parts, then.parts, now.parts, lambda part: with_address(part, new))
        if address == transferred and line.parts:
            parts = _rehomed(parts, then.parts, now.parts, record_of(new(address)))
        return line.readdressed(new)._replace(
            parts=parts,
            checks={purpose: sorted(marks.get(m, m) for m in each) for purpose, each in line.checks.items()},
            premises=_carried(line.premises, then.premises, now.premises, new),
        )

    return _changes(before, new, carry)


def _rehomed(
    agreed: Mapping[str, str], then: Mapping[str, str], now: Mapping[str, str], record_id: str
) -> dict[str, str]:
    """The names in its complete checks are now another record's, and may count under other parts."""
    found = {part: value for part, value in agreed.items() if not part.startswith(_OF_NAMES)}
    found |= {part: value for part, value in now.items() if part.startswith(_OF_NAMES)}
    for part in (part for part in {**agreed, **then} if part.startswith(_OF_NAMES)):
        if agreed.get(part) != then.get(part):
            here = with_address(part, lambda address: join(record_id, name_of(address)))
            found.pop(here, None)
            found |= {here: agreed[part]} if part in agreed else {}
    return found


def _changes(project: Project, new: Readdress, carry: Callable[[str, LockLine], LockLine]) -> Changes:
    old = project.report.agreements.lineage.everything()
    # A line left behind by something deleted gives way to the new holder of its address.
    taken = {new(address) for address in (*project.report.statements, *old) if new(address) != address}
    lines = {
        new(address): [carry(address, line) for line in each]
        for address, each in old.items()
        if address not in taken or new(address) != address
    }
    if lines == old or project.lock.problems:
        return {}
    return {"kb.lock": format_lock(lines, like=content_of(project, "kb.lock"))}


def _carried(
    agreed: Mapping[str, str], then: Mapping[str, str], now: Mapping[str, str], new: Readdress
) -> dict[str, str]:
    """Each part that matched still does, and each that did not still does not."""
    found = {}
    for part, value in agreed.items():
        if then.get(part) == value:
            found[new(part)] = now.get(new(part), value)
        else:
            found.setdefault(new(part), digest(value) if now.get(new(part)) == value else value)
    return found
