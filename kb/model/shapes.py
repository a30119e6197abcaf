"""What the record format expects at each place, read from its models."""

from dataclasses import dataclass, field
from functools import cache
from typing import Annotated, Any, Literal, get_args, get_origin

from kb.model.records import Record
from kb.model.spellings import Entry, fold_key


@dataclass(frozen=True)
class Shape:
    kind: Literal["entry", "named", "list", "text", "word", "flag", "anything"]
    """An `entry` has fixed keys, and `named` has the author's own. A `word` is one of a few choices."""
    inner: "Shape | None" = None
    fields: "dict[str, Shape]" = field(default_factory=dict)
    bare: str | None = None
    """The key that a bare string stands for."""

    def key(self, spelling: str) -> str:
        """The format's own spelling of a key."""
        folded = fold_key(spelling)
        if folded in self.fields:
            return folded
        return self.bare if self.kind == "entry" and self.bare and folded == "text" else spelling

    def at(self, key: str | int) -> "Shape":
        return self.inner or self.fields.get(str(key), ANYTHING)


ANYTHING = Shape("anything")


@cache
def record_shape() -> Shape:
    shape = _shape(Record)
    shape.fields["promote_when"] = Shape("named", shape.fields["promote_when"].inner, bare="condition")
    return shape


def _shape(annotation: Any) -> Shape:
    origin, arguments = get_origin(annotation), get_args(annotation)
    if origin is tuple:
        return Shape("list", _shape(arguments[0]))
    if origin is dict:
        return Shape("named", _shape(arguments[1]))
    if origin is Literal:
        return Shape("word")
    if origin is Annotated or type(None) in arguments:
        return _shape(arguments[0])
    if isinstance(annotation, type) and issubclass(annotation, Entry):
        fields = {name: _shape(info.annotation) for name, info in annotation.model_fields.items()}
        return Shape("entry", fields=fields, bare=annotation.bare)
    return ANYTHING if annotation is Any else Shape("flag" if annotation is bool else "text")
