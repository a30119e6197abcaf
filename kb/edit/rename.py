"""Gives a record, or a name in one, a new address, and takes along everything that refers to it."""

import re
from pathlib import Path
from typing import Any

from kb.edit import certificates, lock_lines
from kb.edit.changes import Changes
from kb.edit.long_form import edited, put, read_long
from kb.edit.meaning import check_name, formula_texts, importers
from kb.edit.moves import Move
from kb.model.address import ID, NAME, canonical, join, name_of, record_of, split
from kb.model.problems import KbError
from kb.model.shapes import record_shape, texts
from kb.model.traits import read_trait
from kb.notation.quotations import occurrences
from kb.project import Project
from kb.store.checkcode import read_check_files
from kb.store.folders import real
from kb.store.records import RecordFile


def rename(project: Project, old: str, new: str, earlier: Changes | None = None) -> Changes:
    """`new` is an ID for a record, and a name (or an address in the same record) for anything else.

    `old` may be the path of a record, which tells apart two that have one ID.
    `earlier` has the changes that `project` already stands for, as it holds no certificates itself.
    """
    if project.lock.problems:
        raise KbError("kb.lock has errors; mend those first", status=1, problems=project.lock.problems)
    named = project.files.get(old)
    if named and (rivals := [f.path for f in project.files.values() if f.id == named.id and f is not named]):
        return _parted(project.with_changes(dict.fromkeys(rivals)), named, new)
    move = planned_move(project, named.id if named else old, new)
    changes: dict[str, bytes | None] = {}
    for record_id, file in project.by_id.items():
        at_home = record_id == record_of(move.old)
        if not at_home and not _may_mention(file, move):
            continue
        if record_id not in project.report.records:
            raise KbError(f"{file.path} may refer to {move.old}, but has errors; mend those first", status=1)
        long = followed(file, move)
        content = edited(file.content, _renamed(long, move) if at_home else long)
        if record_id == move.old:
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
    if name and slash and report.resolve(record) != home:
        raise KbError(f"a name stays in its record, so {old} cannot become {new}")
    if name and not NAME.fullmatch(word):
        raise KbError(f"'{word}' cannot be a name: use letters, digits and _, with - or . between them")
    new = join(home, word) if name else canonical(new)
    holder = new if new in project.by_id else report.resolve(word, home if name else "")
    if new == old or holder not in (None, old):
        raise KbError(f"{new} is taken" + (f": it stands for {holder}" if holder != new else ""), status=1)
    if report.groups[old] in ("symbols", "formulas"):
        check_name(report, old, word)
    return Move(report, old, new)


def mentions_in_checks(project: Project, old: str) -> list[str]:
    """The lines of check code that name an address, as `file:line: text`. No edit ever changes code."""
    home, name = split(old)
    quoted = rf"""|["']{re.escape(name)}["']""" if name else ""
    pattern = re.compile(rf"(?<![\w-]){re.escape(old)}(?![\w-]|\.\w){quoted}")
    return [
        f"{path}:{number}: {line.strip()}"
        for path, content in read_check_files(project.root).items()
        if path.endswith(".py") and home.encode() in content
        for number, line in enumerate(content.decode(errors="replace").split("\n"), 1)
        if pattern.search(line)
    ]


def _may_mention(file: RecordFile, move: Move) -> bool:
    """Saves rewriting each of many records. A reference from another record always holds an ID."""
    home = record_of(move.old)
    content = file.content.lower()
    return any(name.lower().encode() in content for name in (home, *move.report.entry(home).formerly))


def followed(file: RecordFile, move: Move) -> dict[str, Any]:
    """The record in long form, with all that referred to the old address referring to the new."""
    assert file.record
    long = read_long(file.content)
    for path, role, text in texts(file.record):
        match role.kind:
            case "reference" if role.to == "property":
                name = read_trait(text).property
                put(long, path, text.rstrip().removesuffix(name) + move.reference(name, file.id))
            case "reference":
                put(long, path, move.reference(text, file.id))
            case "formula" | "relation" | "symbol":
                hidden = file.record.formulas[str(path[1])].parameters if path[0] == "formulas" else ()
                if name_of(move.old) not in hidden:
                    put(long, path, move.formula(text, file.id))
            case "type" | "law" if "(" in text:
                head, bracket, arguments = long["symbols"][path[1]][path[2]].partition("(")
                put(long, path, head + bracket + move.formula(arguments, file.id))
            case "prose" | "place":
                put(long, path, move.prose(text, file.id))
            case "quotation":
                put(long, path, _quoted(text, file, str(path[1]), move))
    for group, name, _ in file.record.statements():
        for check in long[group][name].get("checks", ()):
            _follow_keys(check, "where", file.id, move)
            for given in check.get("given", ()):
                theirs = move.report.resolve(given["statement"], file.id) or ""
                _follow_keys(given, "with", record_of(theirs), move)
    return long


def _follow_keys(entry: dict[str, Any], key: str, within: str, move: Move) -> None:
    """Of a mapping from the symbols of a record to their values."""
    if key in entry:
        entry[key] = {move.formula(symbol, within): value for symbol, value in entry[key].items()}


def _quoted(text: str, file: RecordFile, name: str, move: Move) -> str:
    """A correction's words change as its target's do, so that it stays open or applied."""
    assert file.record
    bearing = file.record.bearings[name]
    home = record_of(move.report.resolve(bearing.target, file.id) or file.id)
    if home == record_of(move.old):
        for source in formula_texts(move.report.entry(home)):
            if occurrences(source, bearing.quote) or occurrences(source, bearing.suggest):
                return move.formula(text, home)
    return move.prose(text, home)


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
