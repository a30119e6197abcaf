"""Dotted keys such as `claims.C1.checks.0.scope`, and the values that people type for them."""

from typing import Any

from kb.model.problems import KbError, nearest
from kb.model.shapes import Shape, record_shape
from kb.model.spellings import read_signature
from kb.store.yaml.parser import parse


def assigned(old: Any, shape: Shape, steps: list[str], value: Any) -> Any:
    """Data in long form, with the value at the end of the steps replaced. None stands for absent."""
    if not steps:
        return _understood(value, old, shape) if isinstance(value, str) else value
    if shape.kind == "list" or isinstance(old, list):
        items = list(old or ())
        place = _position(steps[0], len(items))
        items += [None] * (place == len(items))
        items[place] = assigned(items[place], shape.at(0), steps[1:], value)
        return [item for item in items if item is not None]
    if shape.kind in ("text", "word", "flag") or isinstance(old, str):
        raise KbError(f"there is no '{steps[0]}' inside a value that is text")
    data = dict(old or {})
    key, rest = (_field if shape.kind == "entry" else _name)(steps, data, shape)
    key, parameters = read_signature(key) if "parameters" in shape.at(key).fields else (key, [])
    data[key] = assigned(data.get(key), shape.at(key), rest, value)
    if data[key] is None:
        del data[key]
    elif parameters:
        entry = data[key] if isinstance(data[key], dict) else {"text": data[key]}
        data[key] = entry | {"parameters": parameters}
    return data or None


def _position(step: str, count: int) -> int:
    if step == "+":
        return count
    if step.isdecimal() and len(step) < 9 and int(step) <= count:
        return int(step)
    raise KbError(f"'{step}' is no place in a list of {count}: count from 0, or write + to add an item")


def _field(steps: list[str], data: dict[str, Any], shape: Shape) -> tuple[str, list[str]]:
    key = shape.key(steps[0])
    if key not in shape.fields and key not in data:
        hint = nearest(key, shape.fields) or f"; the keys here are {', '.join(shape.fields)}"
        raise KbError(f"unknown key '{key}'{hint}", status=1)
    return key, steps[1:]


def _name(steps: list[str], data: dict[str, Any], shape: Shape) -> tuple[str, list[str]]:
    """A name or a heading may hold dots itself."""
    inner = shape.at(0)
    cuts = [len(steps)] if inner.kind == "text" else range(len(steps), 0, -1)
    for cut in cuts:
        if (name := ".".join(steps[:cut])) in data:
            return name, steps[cut:]
    if inner.kind == "entry":
        cut = next((n for n in range(1, len(steps)) if inner.key(steps[n]) in inner.fields), len(steps))
        # `Lemma3.1` is a name, but `C1.txet` is a slip.
        cut = cut if all(step[:1].isdecimal() for step in steps[1:cut]) else 1
    else:
        cut = len(steps) if inner.kind == "text" else 1
    if not (name := ".".join(steps[:cut])):
        raise KbError("the key has nothing after a dot")
    return name, steps[cut:]


def _understood(text: str, old: Any, shape: Shape) -> Any:
    """Where text is expected, it is taken as typed. Elsewhere, brackets hold YAML."""
    if not (words := text.strip()):
        return None
    if shape.kind in ("list", "entry", "named") and words[0] + words[-1] in ("[]", "{}"):
        data, faults = parse(words)
        if faults:
            raise KbError(f"the value is in brackets, so it is read as YAML: {faults[0].message}")
        return data or None
    has_commas = shape is record_shape().at("authors") or (shape.role and shape.role.kind == "relation")
    if shape.kind == "list" and shape.at(0).kind == "text" and not has_commas:
        return [item.strip() for item in text.split(",")]
    if shape.kind == "entry" and shape.bare and isinstance(old, dict):
        return old | {shape.bare: text}
    return text
