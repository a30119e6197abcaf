"""A property or its absence, as in `compact` and `not compact`."""

import re
from typing import NamedTuple

_NOT = re.compile(r"\s*(?:not\s+|¬\s*)", re.IGNORECASE)


class Trait(NamedTuple):
    property: str
    value: bool

    def __str__(self) -> str:
        return self.property if self.value else f"not {self.property}"


def read_trait(text: str) -> Trait:
    """With the property as it was written."""
    denial = _NOT.match(text)
    return Trait(text[denial.end() if denial else 0 :].strip(), not denial)


def one_trait(text: str) -> str:
    """Raises `ValueError` for anything else."""
    name = read_trait(text).property
    if "," in name or " and " in name.lower():
        raise ValueError(f"'{text}' names several properties; list them in brackets, as in [a, not b]")
    if " or " in name.lower():
        raise ValueError(
            f"'{text}' has an 'or'; under 'if', state one implication for each case, "
            "and for 'a or b' under 'then', put 'not a' under 'if'"
        )
    if not name or _NOT.match(name):
        raise ValueError(f"'{text}' must be a property, or 'not' and a property")
    return text
