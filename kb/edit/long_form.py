"""A record's data with every short form written out, and the way back into its file."""

from collections.abc import Mapping
from typing import Any

from kb.model.problems import KeyPath
from kb.model.records import with_parameters
from kb.model.shapes import Shape, record_shape
from kb.model.spellings import as_definitions, fold_word, read_signature, signature
from kb.model.status import STATUSES
from kb.store.yaml.emitter import as_read
from kb.store.yaml.item_matches import pair_items, pair_keys
from kb.store.yaml.splicer import read_data, rewrite

_FLAGS = dict.fromkeys(("true", "yes", "on", "y", "t", "1"), "true")
_FLAGS |= dict.fromkeys(("false", "no", "off", "n", "f", "0"), "false")


def long_form(data: Mapping[str, Any]) -> dict[str, Any]:
    """Keys and choices in their own spelling, every entry a dict and every list a list.

    A formula is under its bare name. Scalars stay text, so a flag is "true" or "false".
    What does not fit the format is left as it is.
    """
    long: dict[str, Any] = _expanded(as_read(data), record_shape())
    if "formulas" in long:
        long["formulas"] = with_parameters(long["formulas"])
    if any(fold_word(long.get("status")) in statuses for statuses in STATUSES.values()):
        long["status"] = fold_word(long["status"])
    return long


def read_long(content: bytes) -> dict[str, Any]:
    """A file's data in long form."""
    return long_form(read_data(content))


def edited(content: bytes, long: Mapping[str, Any]) -> bytes:
    """The file with this data, in which what was not edited keeps its spelling and its place.

    Names and headings take the order of `long`. A new key goes where the format lists it.
    """
    old = read_data(content)
    written = _expanded(old, record_shape()).get("formulas")
    before, after = (_signed(long_form(data), written) for data in (old, long))
    return rewrite(content, _carried(old, before, after, record_shape()), reorder=True)


def _signed(long: dict[str, Any], written: Any) -> dict[str, Any]:
    """With each formula's parameters in its key, unless the file lists them under `parameters`."""
    if not isinstance(long.get("formulas"), dict):
        return long
    written = written if isinstance(written, dict) else {}
    spelling = {signature(*read_signature(key)): key for key in written}
    formulas = {}
    for name, entry in long["formulas"].items():
        parameters = entry.get("parameters") if isinstance(entry, dict) and len(entry) > 1 else None
        is_listed = isinstance(written.get(name), dict) and "parameters" in written[name]
        if parameters and not is_listed and "(" not in name and all(isinstance(p, str) for p in parameters):
            key = signature(name, parameters)
            formulas[spelling.get(key, key)] = {k: value for k, value in entry.items() if k != "parameters"}
        else:
            formulas[name] = entry
    return long | {"formulas": formulas}


def put(long: Any, path: KeyPath, value: Any) -> None:
    """Change the value at a path, which leads through the long form as it does through a `Record`."""
    for step in path[:-1]:
        long = long[step]
    long[path[-1]] = value


def _expanded(value: Any, shape: Shape) -> Any:
    if shape.role and shape.role.kind == "macros" and shape.kind == "list":
        return as_definitions(value)
    if shape.kind == "list":
        return [_expanded(item, shape.at(0)) for item in (value if isinstance(value, list) else [value])]
    if isinstance(value, str):
        if shape.bare:
            return _expanded({shape.bare: value}, shape)
        if shape.kind == "flag":
            return _FLAGS.get(value.lower(), value)
        return fold_word(value) if shape.kind == "word" else value
    if not isinstance(value, dict) or shape.kind not in ("entry", "named"):
        return value
    long = {}
    for spelling, item in value.items():
        key = shape.key(spelling)
        # A second spelling of one key stays, to be reported.
        key = spelling if key in value or key in long else key
        long[key] = _expanded(item, shape.at(key))
    return long


def _carried(short: Any, old: Any, new: Any, shape: Shape) -> Any:
    """`new`, spelt as `short` spells `old`."""
    if isinstance(old, list) and isinstance(new, list):
        return _carried_list(short, old, new, shape)
    if isinstance(old, dict) and isinstance(new, dict):
        return _carried_mapping(short, old, new, shape)
    return short if old == new else _fresh(new, shape)


def _carried_list(short: Any, old: list[Any], new: list[Any], shape: Shape) -> Any:
    if isinstance(short, dict) and shape.role:  # Macros by name.
        return short if old == new else new
    shorts, inner = short if isinstance(short, list) else [short], shape.at(0)
    pairs = pair_items(old, new)
    items = [
        _carried(shorts[pairs[n]], old[pairs[n]], item, inner) if n in pairs else _fresh(item, inner)
        for n, item in enumerate(new)
    ]
    return items[0] if len(items) == 1 and not isinstance(short, list) else items


def _carried_mapping(short: Any, old: dict[str, Any], new: dict[str, Any], shape: Shape) -> Any:
    was_bare = isinstance(short, str)
    short = {shape.bare: short} if was_bare else short
    spelling = dict(zip(old, short, strict=True))
    is_entry = shape.kind == "entry"
    pairs = {key: key for key in old} if is_entry else pair_keys(old, new)
    data = {}
    for key in _placed(list(old), new, shape) if is_entry else new:
        if (was := pairs.get(key)) is None:
            data[key] = _fresh(new[key], shape.at(key))
        else:
            value = _carried(short[spelling[was]], old[was], new[key], shape.at(key))
            data[spelling[was] if was == key else key] = value
    if was_bare and list(data) == [shape.bare] and isinstance(only := next(iter(data.values())), str):
        return only
    return data


def _placed(old: list[str], new: dict[str, Any], shape: Shape) -> list[str]:
    """Old keys in their order, and each new one after the last of those that the format lists before it."""
    rank = {key: number for number, key in enumerate(shape.fields)}
    keys = [key for key in old if key in new]
    for key in (key for key in new if key not in old):
        earlier = [n for n, other in enumerate(keys) if rank.get(other, 0) <= rank.get(key, len(rank))]
        keys.insert(max(earlier, default=-1) + 1, key)
    return keys


def _fresh(value: Any, shape: Shape) -> Any:
    """New material is in long form, except symbols, formulas and givens, which read best as `x: real`."""
    if isinstance(value, list):
        return [_fresh(item, shape.at(0)) for item in value]
    if not isinstance(value, dict):
        return value
    if list(value) == [shape.bare] and shape.fields.keys() & {"tex", "loose", "with"}:
        return value[shape.bare]
    keys = _placed([], value, shape) if shape.kind == "entry" else value
    return {key: _fresh(value[key], shape.at(key)) for key in keys}
