"""Takes certificates along when a record, a statement, a symbol or a formula is renamed or moved."""

from contextlib import suppress
from typing import Any

from kb.edit.changes import Changes, content_of
from kb.edit.moves import Move
from kb.model.address import name_of, record_of
from kb.model.problems import KbError
from kb.project import Project
from kb.store.certificates import Certificates, Damaged, format_certificates, parse_certificates, path_of
from kb.terms.prefix import with_symbol_renamed


def followed(project: Project, move: Move, record_id: str, earlier: Changes) -> Changes:
    """Those of the record in which the move is made, or of one that imports the symbol."""
    path, old, new = path_of(record_id), name_of(move.old), name_of(move.new)
    if (content := earlier.get(path) or content_of(project, path)) is None:
        return {}
    if not old:
        return {path: None, path_of(move.new): content}
    with suppress(Damaged, RecursionError):
        before = parse_certificates(content, path)
        is_symbol = move.report.groups[move.old] == "symbols"
        moved = {new if name == old else name: entries for name, entries in before.items() if name != new}
        after = {
            name: [
                (_renamed(entry, old, new) if is_symbol else entry)
                | {"holds": move.formula(str(entry.get("holds")), record_id)}
                for entry in entries
            ]
            for name, entries in (before if is_symbol else moved).items()
        }
        if after != before:
            return {path: format_certificates(after)}
    return {}


def transferred(project: Project, move: Move) -> Changes:
    """Those of a statement that goes to another record. A certificate names no record."""
    if not any(check.holds for check in move.report.entry(move.old).checks):
        return {}
    source, target = (path_of(record_of(address)) for address in (move.old, move.new))
    if (entries := (left := _stored(project, source)).pop(name_of(move.old), None)) is None:
        return {}
    joined = _stored(project, target) | {name_of(move.new): entries}
    return {source: format_certificates(left), target: format_certificates(joined)}


def _stored(project: Project, path: str) -> Certificates:
    try:
        return {} if (content := content_of(project, path)) is None else parse_certificates(content, path)
    except Damaged as damage:
        raise KbError(f"{damage}; mend that first", status=1) from None


def _renamed(value: Any, old: str, new: str, *, key: str = "") -> Any:
    """In every term, and among the point's names. A step's first word is its rule."""
    if isinstance(value, str):
        return with_symbol_renamed(value, old, new)
    if isinstance(value, dict):
        names = {old: new} if key == "point" else {}
        return {names.get(k, k): v if k == "let" else _renamed(v, old, new, key=k) for k, v in value.items()}
    if isinstance(value, list):
        return [
            item if at == 0 and isinstance(item, str) else _renamed(item, old, new)
            for at, item in enumerate(value)
        ]
    return value
