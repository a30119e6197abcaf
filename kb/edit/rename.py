"""Gives a record, or a name in one, a new address, and takes along everything that refers to it."""

from pathlib import Path
from typing import Any

from kb.edit import certificates, lock_lines
from kb.edit.changes import Changes
from kb.edit.following import concerned, followed
from kb.edit.long_form import edited
from kb.edit.meaning import check_name, importers
from kb.edit.moves import Move
from kb.edit.transfer import transfer
from kb.model.address import ID, NAME, canonical, join, name_of, record_of, split
from kb.model.problems import KbError
from kb.model.shapes import record_shape
from kb.project import Project
from kb.store.folders import real
from kb.store.records import RecordFile


def rename(project: Project, old: str, new: str, earlier: Changes | None = None) -> Changes:
    """`new` is an ID for a record, and a name or an address for anything else.

    `old` may be the path of a record, which tells apart two that have one ID.
    `earlier` has the changes that `project` already stands for, as it holds no certificates itself.
    """
    if project.lock.problems:
        raise KbError("kb.lock has errors; mend those first", status=1, problems=project.lock.problems)
    named = project.files.get(old)
    if named and (rivals := [f.path for f in project.files.values() if f.id == named.id and f is not named]):
        return _parted(project.with_changes(dict.fromkeys(rivals)), named, new)
    move = planned_move(project, named.id if named else old, new)
    if "/" in move.old and record_of(move.new) != record_of(move.old):
        return transfer(project, move.old, move.new)
    changes: dict[str, bytes | None] = {}
    for file in concerned(project, move):
        long, at_home = followed(file, move), file.id == record_of(move.old)
        content = edited(file.content, _renamed(long, move) if at_home else long)
        if file.id == move.old:
            changes |= _refiled(project, file, move.new, content)
        elif content != file.content:
            changes[file.path] = content
    after = project.with_changes(changes)
    others = importers(move, after.report)
    for record_id in (record_of(move.old), *others):
        changes |= certificates.followed(project, move, record_id, earlier or {})
    symbols = {join(other, name_of(move.old)): join(other, name_of(move.new)) for other in others}
    return {**changes, **lock_lines.carried(project, after, lambda a: symbols.get(a) or move.address(a))}


def _parted(project: Project, file: RecordFile, new: str) -> Changes:
    """The ID stays in use, so references from elsewhere are left to the record that keeps it."""
    move = planned_move(project, file.id, new)
    content = edited(file.content, followed(file, move))
    return {**_refiled(project, file, move.new, content), **lock_lines.shared(project, move.address)}


def _refiled(project: Project, file: RecordFile, record_id: str, content: bytes) -> Changes:
    own = real((project.root / file.path).parent) / Path(file.path).name
    for link in (project.root / path for path in project.files):
        if link.is_symlink() and real(link) == own:
            raise KbError(
                f"{link.relative_to(project.root)} is a link to {file.path}, and would be left dangling"
            )
    folder, suffix = file.path.rpartition("/")[0], file.path.rpartition(".")[2]
    return {file.path: None, f"{folder}/{record_id}.{suffix}": content}


def planned_move(project: Project, old: str, new: str) -> Move:
    """The two addresses in full, or the reason why the new one cannot be used."""
    report = project.report
    old = report.address(old)
    home, name = split(old)
    record, slash, word = new.rpartition("/")
    if not name and (not ID.fullmatch(new) or len(new) > 100):
        raise KbError(f"'{new}' cannot be an ID: write a kind, a dash and a number, such as THEORY-001")
    if name and slash and (home := report.address(record)) != record_of(old):
        if home not in report.records:
            raise KbError(f"'{new}' cannot be an address: write a record's ID, a slash and a name")
        if old not in report.statements:
            raise KbError(f"only a statement can move to another record, so {old} cannot become {new}")
    if name and not NAME.fullmatch(word):
        raise KbError(f"'{word}' cannot be a name: use letters, digits and _, with - or . between them")
    new = join(home, word) if name else canonical(new)
    holder = new if new in project.by_id else report.resolve(word, home if name else "")
    if new == old or holder not in (None, old):
        raise KbError(f"{new} is taken" + (f": it stands for {holder}" if holder != new else ""), status=1)
    if report.groups[old] in ("symbols", "formulas"):
        check_name(report, old, word)
    return Move(report, old, new)


def _renamed(long: dict[str, Any], move: Move) -> dict[str, Any]:
    if "/" not in move.old:
        return with_former(long, move.old, move.new)
    group, old, new = move.report.groups[move.old], name_of(move.old), name_of(move.new)
    if keeps_former_names(group):
        long[group][old] = with_former(long[group][old], old, new)
    return long | {group: {new if name == old else name: entry for name, entry in long[group].items()}}


def keeps_former_names(group: str) -> bool:
    return "formerly" in record_shape().at(group).at(0).fields


def with_former(entry: dict[str, Any], old: str, new: str) -> dict[str, Any]:
    return entry | {
        "formerly": [*(name for name in entry.get("formerly", ()) if name not in (old, new)), old]
    }
