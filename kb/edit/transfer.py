"""Moves a statement to another record, and changes nothing that it or any other says."""

from typing import Any

from kb.edit import belongings, certificates, lock_lines, preservation
from kb.edit.changes import Changes
from kb.edit.following import concerned, followed
from kb.edit.long_form import edited
from kb.edit.moves import Transfer
from kb.edit.transplant import as_written, without_comments
from kb.model.address import join, record_of, relative, split
from kb.model.outline import place
from kb.project import Project
from kb.reasoning.report import Report


def transfer(project: Project, old: str, new: str) -> Changes:
    """Raises `KbError`, naming what is in the way, if the meaning cannot be kept."""
    report, group = project.report, project.report.groups[old]
    (home, name), (other, word) = split(old), split(new)
    move = Transfer(report, old, new, _labels(report, old, new))
    source, target = project.by_id[home], project.by_id[other]
    longs = {file.path: followed(file, move) for file in (*concerned(project, move), target)}
    left, joined = longs.pop(source.path), longs.pop(target.path)
    needs = belongings.needed(report, old, new, left.get("symbols", {}))

    entry = left[group][name]
    entry["formerly"] = _former(entry, old, new)
    if needs.assumes:
        entry["assumes"] = [
            *(move.at(old).reference(a, home) for a in needs.assumes),
            *entry.get("assumes", ()),
        ]
    # It is rewritten where it stands, so that its own lines can then be taken across.
    rewritten = edited(source.content, left)
    del left[group][name]
    left = {key: value for key, value in left.items() if key != group or value}

    for key, entries in ((group, {word: entry}), ("symbols", needs.symbols), ("formulas", needs.formulas)):
        joined |= {key: joined.get(key, {}) | entries} if entries else {}
    joined |= {"macros": [*joined.get("macros", ()), *needs.macros]} if needs.macros else {}
    content = as_written(edited(target.content, joined), (group, word), rewritten, name)
    for symbol in needs.symbols:
        content = as_written(content, ("symbols", symbol), source.content, symbol)

    changes: dict[str, bytes | None] = {
        source.path: edited(without_comments(rewritten, (group, name)), left),
        target.path: content,
        **{path: edited(project.files[path].content, long) for path, long in longs.items()},
    }
    changes = {path: each for path, each in changes.items() if each != project.files[path].content}
    after = project.with_changes(changes)
    # The errors of one that does not load are reported when the edit is refused.
    if after.report.records.keys() != report.records.keys():
        return changes
    preservation.check_meanings(move, after.report)
    lock = lock_lines.carried(project, after, move.address, old)
    preservation.check_agreements(move, after.with_changes(lock).report)
    return {**changes, **certificates.transferred(project, move), **lock}


def _former(entry: dict[str, Any], old: str, new: str) -> list[str]:
    """A bare name would be taken for one in its new record."""
    earlier = [each if "/" in each else join(record_of(old), each) for each in entry.get("formerly", ())]
    return [relative(each, record_of(new)) for each in dict.fromkeys([*earlier, old]) if each != new]


def _labels(report: Report, old: str, new: str) -> frozenset[str]:
    home, other = record_of(old), record_of(new)
    labels = {
        name for name, each in report.conventions(home).labels.items() if place(home, each.path)[1] == old
    }
    for label in sorted(labels & report.conventions(other).labels.keys()):
        raise preservation.refusal(old, f"{other} also has an equation with the label '{label}'; change one")
    return frozenset(labels)
