"""The record format as a JSON Schema, for text editors.

pydantic's own schema knows only the long forms, and an editor reads `3.10` as a number where kb reads text.
"""

from typing import Annotated, Any, Literal, get_args, get_origin

from kb.model.records import Record, Symbol
from kb.model.spellings import TYPE_EXAMPLES, Entry
from kb.model.status import STATUSES
from kb.terms.types import TYPES

Schema = dict[str, Any]
_SCALAR = ["string", "number", "boolean", "null"]
_FLAGS = ("true", "false", "yes", "no", "on", "off", "y", "n", "t", "f", "1", "0")


def json_schema() -> Schema:
    """In draft 7, which every editor reads."""
    definitions: Schema = {}
    root = _entry(Record, definitions)
    fields = root["properties"]
    fields["promote_when"]["type"] = ["object", "array", *_SCALAR]
    fields["macros"]["anyOf"].append({"type": "object", "additionalProperties": {"type": _SCALAR}})
    fields["status"]["examples"] = list(dict.fromkeys(word for words in STATUSES.values() for word in words))
    for kind, words in STATUSES.items():
        fields["status"]["description"] += f" {kind}: {', '.join(words)}."
    head = {"$schema": "http://json-schema.org/draft-07/schema#", "title": "A kb record"}
    return head | root | {"definitions": definitions}


def _entry(model: type[Entry], definitions: Schema) -> Schema:
    home = "#" if model is Record else f"#/definitions/{model.__name__}"
    fields = model.by_key()
    spellings = {name: name for name in fields}
    if model.bare:
        spellings.setdefault("text", model.bare)
    schema: Schema = {
        "description": model.__doc__,
        "type": ["object", *_SCALAR] if model.bare else "object",
        "properties": {
            name: {"description": field.description} | _value(field.annotation, definitions)
            for name, field in fields.items()
        },
        "patternProperties": {
            _any_case(spelling): {"$ref": f"{home}/properties/{name}"} for spelling, name in spellings.items()
        },
        "additionalProperties": False,
    }
    if model is Symbol:
        schema["properties"]["type"] = {"description": fields["type"].description} | _types()
    rules: list[Schema] = [
        {"anyOf": [{"required": [key]} for key in (name, name.title(), name.upper())]}
        for name, field in fields.items()
        if field.is_required()
    ]
    if model.bare and "anyOf" in schema["properties"][model.bare]:
        rules.append({"anyOf": [{"type": "object"}, *schema["properties"][model.bare]["anyOf"]]})
    return schema | ({"allOf": rules} if rules else {})


def _value(annotation: Any, definitions: Schema) -> Schema:
    origin, arguments = get_origin(annotation), get_args(annotation)
    if origin is Annotated or type(None) in arguments:
        return _value(arguments[0], definitions)
    if origin is tuple:
        item = _value(arguments[0], definitions)
        return {"anyOf": [{"type": "array", "items": item}, item]}
    if origin is dict:
        inner = _value(arguments[1], definitions)
        return {"type": ["object", "array", "null"], "maxItems": 0, "additionalProperties": inner}
    if origin is Literal:
        return {"anyOf": [{"enum": [*arguments, None]}, _words(arguments)]}
    if annotation is bool:
        return {"anyOf": [{"enum": [True, False, None, 0, 1]}, _words(_FLAGS)]}
    if isinstance(annotation, type) and issubclass(annotation, Entry):
        definitions[annotation.__name__] = _entry(annotation, definitions)
        return {"$ref": f"#/definitions/{annotation.__name__}"}
    return {} if annotation is Any else {"type": _SCALAR}


def _types() -> Schema:
    def loosely(kind: str) -> str:
        words = ("(-+>|=>|→|⟶)" if word == "->" else _any_case(word)[1:-1] for word in kind.split())
        return r"\s*".join(words)

    kinds = "|".join([*map(loosely, TYPES), rf"{loosely('matrix')}\s*\(\s*\S+\s*,\s*\S+\s*\)"])
    pattern = rf"^({kinds})?(\s*~.+)?$"
    return {"anyOf": [{"enum": [*TYPE_EXAMPLES, None]}, {"type": "string", "pattern": pattern}]}


def _words(words: tuple[str, ...]) -> Schema:
    return {"type": "string", "pattern": "|".join(map(_any_case, (*words, "")))}


def _any_case(word: str) -> str:
    """JSON Schema's patterns have no flag for this."""
    letters = ("[ _-]" if letter == "_" else f"[{letter}{letter.upper()}]" for letter in word)
    return f"^{''.join(letters)}$"
