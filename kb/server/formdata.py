"""A record's text to the form's data and back, and from a place in the text to a field.

The form holds named entries in lists, since JavaScript reorders keys that look like numbers.
"""

from typing import Any

import yaml
from yaml import MappingNode, Node, SequenceNode

from kb.edit.long_form import edited, long_form
from kb.model.problems import KbError, KeyPath
from kb.model.spellings import fold_key, read_signature
from kb.server.form import VALUE, Field
from kb.store.yaml.parser import parse

Data = dict[str, Any]
Fields = tuple[Field, ...]

NAMING = "naming"
"""Where the browser notes, in an entry, that its name was typed. `names.py` has the rest."""


class FormError(KbError):
    """Data that does not fit the form, or a form that cannot be written as a record."""

    def __init__(self, message: str, path: KeyPath = ()) -> None:
        super().__init__(message, status=1)
        self.path = path


def to_form(text: str, fields: Fields) -> Data | None:
    """None when the form could not show the text faithfully."""
    try:
        long = _long_form(text)
        form = _listed({field.key: long[field.key] for field in fields if field.key in long}, fields)
        _keyed(form, fields, ())
    except FormError:
        return None
    return form


def from_form(text: str, form: Data, fields: Fields) -> str:
    """The text, changed only where the form differs from it."""
    shown = {field.key for field in fields}
    new = _keyed({key: value for key, value in form.items() if key in shown}, fields, ())
    kept = {
        key: new.get(key, value) for key, value in _long_form(text).items() if key in new or key not in shown
    }
    return edited(text.encode(), kept | new).decode()


def _long_form(text: str) -> Data:
    data, faults = parse(text.removeprefix("\ufeff"))
    if faults or not isinstance(data, dict):
        raise FormError("the YAML must be mended before the form can be used")
    return long_form(data)


def _listed(entry: Any, fields: Fields) -> Data:
    if not isinstance(entry, dict) or "name" in entry or NAMING in entry:
        raise FormError("this is not an entry")
    form = dict(entry)
    for field in fields:
        value = entry.get(field.key)
        if field.widget == "list" and isinstance(value, list):
            form[field.key] = [_listed(item, field.fields) for item in value]
        elif field.widget == "named" and isinstance(value, dict):
            form[field.key] = [
                {"name": name, **_listed({VALUE: item} if _is_plain(field) else item, field.fields)}
                for name, item in value.items()
            ]
    return form


def _keyed(entry: Data, fields: Fields, path: KeyPath) -> Data:
    """Leaves out what is blank."""
    long = dict(entry)
    for field in fields:
        here, value = (*path, field.key), entry.get(field.key)
        if not value:
            continue
        if not _fits(value, field):
            raise FormError(f"'{field.key}' does not fit the form", here)
        if field.widget == "list":
            items = (_keyed(item, field.fields, (*here, number)) for number, item in enumerate(value))
            long[field.key] = list(filter(None, items))
        elif field.widget == "named":
            long[field.key] = _by_name(value, field, here)
    return {key: value for key, value in long.items() if value}


def _by_name(entries: list[Data], field: Field, path: KeyPath) -> Data:
    named: Data = {}
    for entry in entries:
        name = entry.get("name")
        if not name or not isinstance(name, str):
            raise FormError(f"this {field.noun} needs a name", (*path, "", "name"))
        if name in named:
            raise FormError(f"another {field.noun} is named '{name}'; rename one", (*path, name, "name"))
        long = _keyed({**entry, "name": "", NAMING: ""}, field.fields, (*path, name))
        if not long and "used" in naming_of(entry):
            # A record holds nothing blank, so saving would drop the name.
            raise FormError(f"the {field.noun} '{name}' is empty; fill it in, or remove it", (*path, name))
        named[name] = long.get(VALUE) if _is_plain(field) else long
    return {name: entry for name, entry in named.items() if entry}


def naming_of(entry: Data) -> dict[str, str]:
    naming = entry.get(NAMING, {})
    if not isinstance(naming, dict) or not all(isinstance(name, str) for name in naming.values()):
        raise FormError(f"'{NAMING}' does not fit the form")
    return naming


def _fits(value: Any, field: Field) -> bool:
    if not field.fields and field.widget not in ("picks", "lines"):
        return isinstance(value, str)
    return isinstance(value, list) and all(isinstance(item, dict if field.fields else str) for item in value)


def _is_plain(field: Field) -> bool:
    return field.fields[0].key == VALUE


def paths_at(text: str, places: list[tuple[int, int]], fields: Fields) -> list[KeyPath]:
    """The field at each line and column, as far as the form goes."""
    try:
        root = yaml.compose(text, yaml.CBaseLoader) if places and parse(text).data else None
    except yaml.YAMLError:
        root = None
    return [_path(root, (line - 1, column - 1), fields) for line, column in places]


def _path(node: Node | None, place: tuple[int, int], fields: Fields) -> KeyPath:
    key, value = _pair_at(node, place)
    field = next((field for field in fields if field.key == fold_key(key)), None)
    if field is None:
        return ()
    if field.widget == "named":
        name, entry = _pair_at(value, place)
        name = read_signature(name)[0] if field.key == "formulas" else name
        return (field.key, name, *_path(entry, place, field.fields)) if entry else (field.key,)
    if field.widget == "list" and value:
        items = value.value if isinstance(value, SequenceNode) else [value]
        begun = [item for item in items if item.value and _start(item) <= place]
        if begun:
            return (field.key, len(begun) - 1, *_path(begun[-1], place, field.fields))
    return (field.key,)


def _pair_at(node: Node | None, place: tuple[int, int]) -> tuple[str, Node | None]:
    pairs = node.value if isinstance(node, MappingNode) else []
    begun = [(str(key.value), value) for key, value in pairs if _start(key) <= place]
    return begun[-1] if begun else ("", None)


def _start(node: Node) -> tuple[int, int]:
    return node.start_mark.line, node.start_mark.column
