"""What the record format expects at each place, read from its models, and the one walk over a record."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from keyword import iskeyword
from typing import Annotated, Any, Literal, get_args, get_origin

from pydantic.fields import FieldInfo

from kb.model.problems import KeyPath
from kb.model.records import Record
from kb.model.roles import Role
from kb.model.spellings import Entry, fold_key


@dataclass(frozen=True)
class Shape:
    kind: Literal["entry", "named", "list", "text", "word", "flag", "anything"]
    """An `entry` has fixed keys, and `named` has the author's own. A `word` is one of a few choices."""
    inner: "Shape | None" = None
    fields: "dict[str, Shape]" = field(default_factory=dict)
    bare: str | None = None
    """The key that a bare string stands for."""
    role: Role | None = None
    """Of a text, or of each text in a list."""
    choices: tuple[str, ...] = ()
    default: str = ""
    description: str = ""

    def key(self, spelling: str) -> str:
        """The format's own spelling of a key."""
        folded = fold_key(spelling)
        if folded in self.fields:
            return folded
        return self.bare if self.kind == "entry" and self.bare and folded == "text" else spelling

    def at(self, key: str | int) -> "Shape":
        return self.inner or self.fields.get(str(key), ANYTHING)

    @cached_property
    def telling(self) -> "tuple[tuple[str, str, Shape], ...]":
        """The key, attribute and shape of each field that has a role, or holds something that has."""
        return tuple(
            (key, key + "_" * iskeyword(key), shape) for key, shape in self.fields.items() if shape.tells
        )

    @property
    def tells(self) -> bool:
        return bool(self.role or self.telling or (self.inner and self.inner.tells))


ANYTHING = Shape("anything")


@cache
def record_shape() -> Shape:
    shape = _shape(Record)
    shape.fields["promote_when"] = replace(shape.fields["promote_when"], bare="condition")
    return shape


Filled = tuple[KeyPath, Role, Any]
"""A key's path, its role, and its text or tuple of texts."""


def filled(record: Record) -> list[Filled]:
    """Each key that has a role and is not empty, in the format's order."""
    found: list[Filled] = []
    _visit(record, record_shape(), (), found)
    return found


def texts(record: Record) -> Iterator[tuple[KeyPath, Role, str]]:
    """The same, with each item of a list apart."""
    for path, role, value in filled(record):
        if isinstance(value, str):
            yield path, role, value
        else:
            yield from (((*path, number), role, text) for number, text in enumerate(value))


def _visit(value: Any, shape: Shape, path: KeyPath, found: list[Filled]) -> None:
    if shape.inner:
        for key, item in value.items() if shape.kind == "named" else enumerate(value):
            if not shape.inner.role:
                _visit(item, shape.inner, (*path, key), found)
            elif item:
                found.append(((*path, key), shape.inner.role, item))
        return
    values = value.__dict__
    for key, attribute, inner in shape.telling:
        if item := values[attribute]:
            if inner.role:
                found.append(((*path, key), inner.role, item))
            else:
                _visit(item, inner, (*path, key), found)


def _shape(annotation: Any) -> Shape:
    origin, arguments = get_origin(annotation), get_args(annotation)
    if origin is tuple:
        inner = _shape(arguments[0])
        return Shape("list", inner, role=inner.role)
    if origin is dict:
        return Shape("named", _shape(arguments[1]))
    if origin is Literal:
        return Shape("word", choices=arguments)
    if origin is Annotated or type(None) in arguments:
        return _with_role(_shape(arguments[0]), arguments[1:])
    if isinstance(annotation, type) and issubclass(annotation, Entry):
        fields = {name: _field(info) for name, info in annotation.by_key().items()}
        return Shape("entry", fields=fields, bare=annotation.bare)
    return ANYTHING if annotation is Any else Shape("flag" if annotation is bool else "text")


def _field(info: FieldInfo) -> Shape:
    shape = _with_role(_shape(info.annotation), info.metadata)
    default = info.default if isinstance(info.default, str) else ""
    return replace(shape, default=default, description=info.description or "")


def _with_role(shape: Shape, metadata: Iterable[object]) -> Shape:
    return replace(shape, role=next((item for item in metadata if isinstance(item, Role)), shape.role))
