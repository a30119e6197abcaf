"""Makes all that refers to an old address refer to the new."""

from collections.abc import Iterator
from typing import Any

from kb.edit.long_form import put, read_long
from kb.edit.meaning import formula_texts
from kb.edit.moves import Move
from kb.model.address import name_of, record_of
from kb.model.outline import place
from kb.model.problems import KbError
from kb.model.shapes import texts
from kb.model.traits import read_trait
from kb.notation.quotations import occurrences
from kb.project import Project
from kb.store.records import RecordFile


def concerned(project: Project, move: Move) -> Iterator[RecordFile]:
    """Saves rewriting each of many records. A reference from another record always holds an ID."""
    report, home = move.report, record_of(move.old)
    earlier = (old for _, _, s in report.entry(home).statements() for old in s.formerly if "/" in old)
    homes = {home, *filter(None, (report.resolve(record_of(old)) for old in earlier))}
    ids = [name.lower().encode() for each in homes for name in (each, *report.entry(each).formerly)]
    for record_id, file in project.by_id.items():
        if record_id in homes or any(map(file.content.lower().__contains__, ids)):
            if record_id not in report.records:
                raise KbError(
                    f"{file.path} may refer to {move.old}, but has errors; mend those first", status=1
                )
            yield file


def followed(file: RecordFile, move: Move) -> dict[str, Any]:
    """The record in long form, with all that referred to the old address referring to the new."""
    assert file.record
    long = read_long(file.content)
    for path, role, text in texts(file.record):
        move = move.at(place(file.id, path)[1])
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
    home = record_of(target := move.report.resolve(bearing.target, file.id) or file.id)
    if home == record_of(move.old):
        for source in formula_texts(move.report.entry(home)):
            if occurrences(source, bearing.quote) or occurrences(source, bearing.suggest):
                return move.formula(text, home)
    return move.at(target).prose(text, home)
