"""The spellings that people use where the meaning is plain, as pydantic building blocks."""

import re
from collections.abc import Sequence
from datetime import date, datetime
from functools import cache
from typing import Annotated, Any, ClassVar, TypeVar

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, model_validator
from pydantic.fields import FieldInfo

from kb.model.address import NAME
from kb.model.problems import nearest
from kb.model.roles import Line, Role
from kb.terms.types import LAW, TYPES, shape_of

T = TypeVar("T")
TYPE_EXAMPLES = (*TYPES, "matrix(n, n)")
_LAWFUL = ("random", "function -> random")
_SIGNATURE = re.compile(r"([^\s(]+)\s*\((.*)\)")


def fold_key(key: str) -> str:
    """`Promote when` is `promote_when`."""
    return key.lower().replace(" ", "_").replace("-", "_")


def fold_word(value: Any) -> Any:
    return " ".join(value.lower().split()) if isinstance(value, str) else value


def _listed(value: Any) -> Any:
    return value if isinstance(value, list | tuple) else [value]


def _name(name: str) -> str:
    if "(" in name and NAME.fullmatch(name.partition("(")[0].strip()):
        raise ValueError(
            f"'{name}' cannot be a name: only a formula has parameters, as in k(x, y), and they are given "
            "once for each name; inside { }, quote the key"
        )
    if not NAME.fullmatch(name):
        raise ValueError(f"'{name}' cannot be a name: use letters, digits and _, with - or . between them")
    return name


def _reason(text: str) -> str:
    # `withdrawn: no` must not withdraw a statement for the reason "no".
    return "" if text.lower() in ("false", "no", "null", "~") else text


def read_type(text: str) -> str:
    """A symbol's type in its own spelling, with the law that may follow a `~`. Raises `ValueError`."""
    kind, tilde, law = (" ".join(part.split()) for part in text.partition("~"))
    if found := re.fullmatch(r"matrix ?\((.*)\)", kind, re.IGNORECASE):
        kind = f"matrix({', '.join(size.strip() for size in found[1].split(','))})"
    else:
        kind = re.sub(r" ?(?:-+>|=>|→|⟶) ?", " -> ", kind.lower())
    if kind.startswith("matrix") and (not found or not shape_of(kind)):
        raise ValueError(
            f"'{text}' is not a type: write matrix(rows, columns), where each size is a symbol or a number "
            "from 1 to 999, and quote it inside { }"
        )
    if kind not in TYPES and not found:
        choices = ", ".join(map(repr, TYPE_EXAMPLES))
        raise ValueError(f"'type' must be one of {choices}, not {text!r}{nearest(kind, TYPES)}")
    if tilde and not law:
        raise ValueError("a law must follow the '~', as in random ~ Normal(0, 1)")
    if law and kind not in _LAWFUL:
        raise ValueError(f"a law needs the type '{_LAWFUL[0]}' or '{_LAWFUL[1]}', not '{kind}'")
    return kind + LAW + law if law else kind


def read_signature(key: str) -> tuple[str, list[str]]:
    """The name and the parameters in a key such as `k(x, y)`. Any other key is only a name."""
    found = _SIGNATURE.fullmatch(key)
    return (found[1], [each.strip() for each in found[2].split(",")]) if found else (key, [])


def spells(key: str, step: str) -> bool:
    """Whether a key in a file is this step of a path."""
    return step in (key, fold_key(key), read_signature(key)[0])


def signature(name: str, parameters: Sequence[str]) -> str:
    return f"{name}({', '.join(parameters)})" if parameters else name


def read_date(value: Any) -> Any:
    """A date in any common spelling, unless it could be two different days."""
    if not isinstance(value, str):
        return value
    try:
        return date.fromisoformat(value)
    except ValueError:
        from dateutil import parser
    # Two readings that differ in every guess agree only when nothing was guessed.
    year_leads = value[:4].isdecimal()
    try:
        one = parser.parse(value, default=datetime(2000, 1, 1), ignoretz=True).date()
        other = parser.parse(value, default=datetime(2004, 3, 3), ignoretz=True, dayfirst=not year_leads)
    except (ValueError, OverflowError):
        raise ValueError(f"'{value}' is not a date; write it as YYYY-MM-DD") from None
    if one != other.date():
        raise ValueError(f"the date '{value}' is ambiguous ({one} or {other.date()}); write it as YYYY-MM-DD")
    return one


def as_definitions(macros: Any) -> Any:
    r"""`norm: \|#1\|` is `\newcommand{\norm}[1]{\|#1\|}`."""
    if not isinstance(macros, dict) or not all(isinstance(body, str) for body in macros.values()):
        return _listed(macros)
    definitions = []
    for name, body in macros.items():
        count = "".join(f"[{n}]" for n in sorted(re.findall(r"(?<![\\#])#(\d)", body))[-1:])
        definitions.append("\\newcommand{\\" + name.removeprefix("\\") + f"}}{count}{{{body}}}")
    return definitions


Many = Annotated[tuple[T, ...], BeforeValidator(_listed)]
Definitions = Annotated[tuple[Annotated[str, Role("macros")], ...], BeforeValidator(as_definitions)]
Word = Annotated[T, BeforeValidator(fold_word)]
Name = Annotated[str, AfterValidator(_name)]
Reason = Annotated[Line, AfterValidator(_reason)]
TypeText = Annotated[str, Role("type"), AfterValidator(read_type)]
Date = Annotated[date, BeforeValidator(read_date)]


class Entry(BaseModel):
    """A mapping in a record. Its keys ignore case, and a bare string stands for `{bare: ...}`."""

    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True, serialize_by_alias=True)
    bare: ClassVar[str | None] = "text"

    @classmethod
    @cache
    def by_key(cls) -> dict[str, FieldInfo]:
        """Its fields as a file spells them, where `from_` is `from`."""
        return {info.alias or name: info for name, info in cls.model_fields.items()}

    @model_validator(mode="before")
    @classmethod
    def _forgive(cls, data: Any) -> Any:
        if isinstance(data, str) and cls.bare:
            return {cls.bare: data}
        fields = cls.by_key()
        if not isinstance(data, dict) or data.keys() <= fields.keys():
            return data
        folded = {}
        for key, value in data.items():
            known = cls.bare if fold_key(key) == "text" and "text" not in fields else fold_key(key)
            # A second spelling of one key stays as typed, and so is reported.
            folded[known if known in fields and known not in data and known not in folded else key] = value
        return folded
