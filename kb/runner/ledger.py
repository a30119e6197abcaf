"""`kb.formula`, and the ledger of which checks may have seen which formulas."""

import sys
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from types import FrameType
from typing import TYPE_CHECKING, Any

from kb.model.address import split

if TYPE_CHECKING:
    from kb.reasoning.index import Index

Digests = dict[str, str]


@dataclass
class Ledger:
    root: Path
    altered: dict[str, str] = field(default_factory=dict)
    body: str | None = None
    """The source of the test whose body is running."""
    by_body: Digests = field(default_factory=dict)
    by_file: dict[str, Digests] = field(default_factory=dict)
    """Reads in imports, fixtures and helpers, whose values can outlive the test that caused them."""
    by_reference: dict[str, Digests] = field(default_factory=dict)

    @cached_property
    def index(self) -> "Index":
        from kb.model.outline import Shelf
        from kb.project import load
        from kb.reasoning.index import Index

        return Index(
            Shelf(
                {key: file.filed for key, file in load(self.root).by_id.items() if file.filed and file.whole}
            )
        )

    def note(self, reference: str, digests: Digests, caller: FrameType) -> None:
        self.by_reference[reference] = digests
        name = caller.f_code.co_name
        if self.body is not None and (_names(self.body, reference) or f"def {name}(" in self.body):
            self.by_body |= digests
            return
        frames = [caller]
        while frames[-1].f_back and frames[-1].f_code.co_name != "<module>":
            frames.append(frames[-1].f_back)
        importing = self._path(frames[-1]) if frames[-1].f_code.co_name == "<module>" else ""
        self.by_file.setdefault(importing or self._path(caller), {}).update(digests)

    def seen(self, source: str, visible: set[str]) -> Digests:
        """All that a finished test could have seen. Naming a formula counts, as a cache may have answered."""
        shared = [digests for file, digests in self.by_file.items() if not file or file in visible]
        named = [digests for reference, digests in self.by_reference.items() if _names(source, reference)]
        return {
            address: digest
            for digests in (*shared, *named, self.by_body)
            for address, digest in digests.items()
        }

    def _path(self, frame: FrameType) -> str:
        """Empty for code outside `checks/`."""
        file = Path(frame.f_code.co_filename)
        return file.relative_to(self.root).as_posix() if file.is_relative_to(self.root / "checks") else ""


def _names(source: str, reference: str) -> bool:
    return f'"{reference}"' in source or f"'{reference}'" in source


# `formula` is called with no handle on the session, so the plugin leaves one here while it runs.
open_ledgers: list[Ledger] = []


def formula(address: str, /, **values: object) -> Any:
    """A record's formula, or an assumption's condition, as sympy. Keywords give values to its symbols."""
    __tracebackhide__ = True
    from kb.model.problems import KbError
    from kb.symbolic.conversion import to_sympy
    from kb.terms.errors import FormulaError

    ledger = open_ledgers[-1] if open_ledgers else Ledger(Path.cwd())
    index = ledger.index
    found = index.resolve(address)
    if found is None or not index.formula_source(found):
        # Its absence was read, so that adding it makes the check pending.
        ledger.note(address, {address: ""}, sys._getframe(1))
        raise KbError(f"there is no formula '{address}'{index.suggestion(address, wanted=('formulas',))}")
    reached = index.formulas_behind(found)
    ledger.note(address, {other: index.formula_digest(other) or "" for other in reached}, sys._getframe(1))

    record_id, name = split(origin := index.origin(found))
    scope = index.altered(record_id, index.scope(record_id), ledger.altered)
    # Its parameters are left free, for keywords to fill.
    free = dict.fromkeys(scope.parameters.get(name, ()), "real")
    try:
        source = ledger.altered.get(origin, index.formula_source(found))
        return to_sympy(source, replace(scope, symbols={**free, **scope.symbols}), values)
    except FormulaError as error:
        raise KbError(f"{found}: {error.message}") from None
