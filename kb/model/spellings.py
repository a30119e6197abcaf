"""The spellings that people use where the meaning is plain, as pydantic building blocks."""

from datetime import date, datetime
from typing import Annotated, Any, ClassVar, TypeVar

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, model_validator

from kb.model.address import NAME
from kb.model.roles import Line

T = TypeVar("T")


def fold_key(key: str) -> str:
    """`Promote when` is `promote_when`."""
    return key.lower().replace(" ", "_").replace("-", "_")


def fold_word(value: Any) -> Any:
    return " ".join(value.lower().split()) if isinstance(value, str) else value


def _listed(value: Any) -> Any:
    return value if isinstance(value, list | tuple) else [value]


def _name(name: str) -> str:
    if not NAME.fullmatch(name):
        raise ValueError(f"'{name}' cannot be a name: use letters, digits and _, with - or . between them")
    return name


def _reason(text: str) -> str:
    # `withdrawn: no` must not withdraw a statement for the reason "no".
    return "" if text.lower() in ("false", "no", "null", "~") else text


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


Many = Annotated[tuple[T, ...], BeforeValidator(_listed)]
Word = Annotated[T, BeforeValidator(fold_word)]
Name = Annotated[str, AfterValidator(_name)]
Reason = Annotated[Line, AfterValidator(_reason)]
Date = Annotated[date, BeforeValidator(read_date)]


class Entry(BaseModel):
    """A mapping in a record. Its keys ignore case, and a bare string stands for `{bare: ...}`."""

    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)
    bare: ClassVar[str | None] = "text"

    @model_validator(mode="before")
    @classmethod
    def _forgive(cls, data: Any) -> Any:
        if isinstance(data, str) and cls.bare:
            return {cls.bare: data}
        fields = cls.__pydantic_fields__
        if not isinstance(data, dict) or data.keys() <= fields.keys():
            return data
        folded = {}
        for key, value in data.items():
            known = cls.bare if fold_key(key) == "text" and "text" not in fields else fold_key(key)
            # A second spelling of one key stays as typed, and so is reported.
            folded[known if known in fields and known not in data and known not in folded else key] = value
        return folded
