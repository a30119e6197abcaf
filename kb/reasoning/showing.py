"""What lets a statement, or any other entry, display itself in a notebook."""

import weakref
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from kb.reasoning.report import Report


@dataclass(frozen=True)
class Showing:
    """What only the whole report can say. The reference is weak, as a cycle would keep old reports alive."""

    alive: "weakref.ref[Report]" = field(compare=False)
    remake: "Callable[[], Report]" = field(compare=False)

    @cached_property
    def _again(self) -> "Report":
        return self.remake()

    def marks(self, address: str) -> list[str]:
        return (self.alive() or self._again).marks(address)

    def markdown(self, address: str) -> str:
        return (self.alive() or self._again).show(address).markdown


class Shown(NamedTuple):
    plain: str
    markdown: str

    def __repr__(self) -> str:
        return self.plain

    def _repr_markdown_(self) -> str:
        return self.markdown
