"""Names that are changed in the form.

The browser notes two names under an entry's `naming`: `was`, its name in the file (empty if it is new),
and `used`, the one by which the rest of the form still refers to it.
"""

from collections.abc import Iterator
from typing import Any, NamedTuple

from kb.edit.draft_renames import Renames, followed_within
from kb.model.problems import KeyPath
from kb.model.roles import NAMED_GROUPS
from kb.project import Project
from kb.server.formdata import NAMING, Data, Fields, from_form, naming_of, to_form

Rewrite = tuple[KeyPath, Any]


class Written(NamedTuple):
    text: str
    renamed: Renames
    rewrites: list[Rewrite] | None
    """The fields that must change for the form to use the new names too. None if that cannot be told yet."""


def written(project: Project, path: str, text: str, form: Data, fields: Fields) -> Written:
    """The text with the form laid over it, and with its own references following its new names."""
    plain = from_form(text, form, fields)
    renamed, pending = _renames(form, "was"), _renames(form, "used")
    if not pending:
        return Written(plain, renamed, [])
    old_names = {new: old for old, new in pending.items()}
    before = from_form(text, _with_names(form, old_names), fields)
    if not (after := followed_within(project, path, before.encode(), pending)):
        return Written(plain, renamed, None)
    old, new = to_form(before, fields), to_form(after.decode(), fields)
    if not old or not new:
        return Written(plain, renamed, None)
    old, new = _with_names(old, pending), _with_names(new, pending)
    return Written(from_form(text, new, fields), renamed, list(_rewrites(old, new, fields, ())))


def noted(form: Data, renamed: Renames) -> Data:
    """For a form that was made from a text."""
    old_names = {new: old for old, new in renamed.items()}
    for entry in _entries(form):
        if entry["name"] in old_names:
            entry[NAMING] = {"was": old_names[entry["name"]], "used": entry["name"]}
    return form


def _entries(form: Data) -> Iterator[Data]:
    return (entry for group in NAMED_GROUPS for entry in form.get(group) or ())


def _renames(form: Data, key: str) -> dict[str, str]:
    pairs = ((naming_of(entry).get(key), entry["name"]) for entry in _entries(form))
    return {old: new for old, new in pairs if old and old != new}


def _with_names(form: Data, names: Renames) -> Data:
    return form | {
        group: [entry | {"name": names.get(entry["name"], entry["name"])} for entry in form[group]]
        for group in NAMED_GROUPS
        if form.get(group)
    }


def _rewrites(old: Data, new: Data, fields: Fields, path: KeyPath) -> Iterator[Rewrite]:
    if old.get("name") != new.get("name"):
        yield (*path, "name"), new["name"]
    for field in fields:
        if (before := old.get(field.key, [])) == (after := new.get(field.key, [])):
            continue
        if not field.fields:
            yield (*path, field.key), after
            continue
        for number, (one, other) in enumerate(zip(before, after, strict=False)):
            yield from _rewrites(one, other, field.fields, (*path, field.key, one.get("name", number)))
