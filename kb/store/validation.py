"""Plain data to a `Record`, with pydantic's complaints put in the author's terms."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any, get_args

from pydantic import ValidationError
from pydantic_core import ErrorDetails

from kb.model.problems import Finding, KeyPath, nearest
from kb.model.records import Record
from kb.model.spellings import Entry, fold_key, spells
from kb.store.yaml.pitfalls import HOW_TO_QUOTE


def validate(record_id: str, data: Any) -> tuple[Record | None, list[Finding]]:
    """With findings, the record is what remains of it: good for finding more faults, and for nothing else."""
    try:
        return Record.model_validate(data), []
    except ValidationError as error:
        faults = error.errors()
    findings = [Finding(record_id, _path(fault), "error", *_explain(fault)) for fault in faults]
    # Each round can expose the mapping that held a dropped value, and the schema is this deep.
    for _ in range(6):
        if not isinstance(data, dict):
            break
        for fault in reversed(faults):
            _drop(data, _path(fault), fill=fault["type"] == "missing")
        try:
            return Record.model_validate(data), findings
        except ValidationError as error:
            faults = error.errors()
    return None, findings


def _path(fault: ErrorDetails) -> KeyPath:
    return tuple(step for step in fault["loc"] if step != "[key]")


def _drop(data: Any, path: KeyPath, *, fill: bool) -> None:
    """Remove the value at a path; for a missing title or text, put in a stand-in."""
    holder, key = None, None
    for step in path:
        if isinstance(data, dict) and isinstance(step, str):
            spelt = next((key for key in (step, *data) if key in data and spells(key, step)), None)
            if spelt is None:
                if fill and step in ("title", "text"):
                    data[step] = "0"
                    return
                break
            holder, key, data = data, spelt, data[spelt]
        elif isinstance(data, list) and isinstance(step, int) and step < len(data):
            holder, key, data = data, step, data[step]  # type: ignore[assignment]
    if holder is not None:
        with suppress(LookupError):
            del holder[key]


def _explain(fault: ErrorDetails) -> tuple[str, str]:
    path, given = _path(fault), fault["input"]
    key = next((step for step in reversed(path) if isinstance(step, str)), "the file")
    match fault["type"]:
        case "extra_forbidden":
            known = _keys_at(path[:-1])
            if fold_key(key) in known:
                return "duplicate-key", f"duplicate key: '{key}' is another spelling of '{fold_key(key)}'"
            advice = f"; if this is text with ': ' in it, {HOW_TO_QUOTE}" if " " in key else ""
            hint = nearest(key, known) or advice or f"; the keys here are {', '.join(known)}"
            return "unknown-key", f"unknown key '{key}'{hint}"
        case "missing":
            return "missing-key", f"'{key}' is required"
        case "literal_error":
            choices = fault["ctx"]["expected"]
            hint = nearest(str(given), choices.split("'")[1::2])
            return "bad-value", f"'{key}' must be {choices}, not {given!r}{hint}"
        case "value_error":
            return "bad-name" if "[key]" in fault["loc"] else "bad-value", str(fault["ctx"]["error"])
        case "string_type":
            cause = (
                "an unquoted ': ' or '{' makes it a mapping" if isinstance(given, dict) else "it is a list"
            )
            return "quoting", f"'{key}' must be text, but {cause}; {HOW_TO_QUOTE}"
        case "dict_type" | "model_type":
            return (
                "bad-value",
                f"{key!r} must hold 'name: value' lines" if path else "a record holds 'key: value' lines",
            )
        case "bool_parsing" | "bool_type":
            return "bad-value", f"'{key}' must be true or false, not {given!r}"
    return "bad-value", f"'{key}': {fault['msg']}"


def _keys_at(path: KeyPath) -> list[str]:
    """The keys that the schema allows in the mapping at a path."""
    model: type[Entry] = Record
    steps = iter(path)
    for step in steps:
        model = next(_entries(model.by_key()[str(step)].annotation))
        next(steps, None)  # a name or an index
    return list(model.by_key())


def _entries(annotation: Any) -> Iterator[type[Entry]]:
    if isinstance(annotation, type) and issubclass(annotation, Entry):
        yield annotation
    for argument in get_args(annotation):
        yield from _entries(argument)
