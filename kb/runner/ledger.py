"""`kb.formula`, and the ledger of which checks may have seen which formulas, at which values."""

import sys
from collections.abc import Hashable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from types import FrameType
from typing import TYPE_CHECKING, Any

from kb.formula_calls import Given, call, open_ledgers
from kb.model.address import record_of
from kb.model.results import Result
from kb.runner.jobs import holders
from kb.runner.tracker import Tracker
from kb.store.checkcode import is_test_file

if TYPE_CHECKING:
    from kb.project import Project
    from kb.reasoning.check_reports import CheckReport
    from kb.reasoning.index import Index
    from kb.reasoning.statements import StatementReport

__all__ = ["Ledger", "formula", "open_ledgers"]

Digests = dict[str, str]


@dataclass
class Ledger:
    root: Path
    tracker: Tracker | None = None
    altered: dict[str, str] = field(default_factory=dict)
    check: str = ""
    """The node ID of the check that is running."""
    body: str | None = None
    """The source of the test whose body is running."""
    by_body: Digests = field(default_factory=dict)
    by_file: dict[str, Digests] = field(default_factory=dict)
    """Reads in imports, fixtures and helpers, whose values can outlive the test that caused them."""
    by_reference: dict[str, Digests] = field(default_factory=dict)
    given: dict[Hashable, list[Given]] = field(default_factory=dict)
    """By the check, fixture or module that gave them."""

    @cached_property
    def project(self) -> "Project":
        from kb.project import load

        return load(self.root)

    @property
    def index(self) -> "Index":
        return self.project.index

    @cached_property
    def _links(self) -> dict[str, list[tuple["StatementReport", "CheckReport"]]]:
        links: dict[str, list[tuple[StatementReport, CheckReport]]] = {}
        for statement in self.project.report.statements.values():
            for check in statement.checks:
                links.setdefault(check.key, []).append((statement, check))
        return links

    def _linked(self) -> Iterator[tuple["StatementReport", "CheckReport"]]:
        for run in holders(self.check) if self.check else ():
            yield from self._links.get(run, ())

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

    def admit(self, given: Given, caller: FrameType) -> bool:
        if given.outside and not any(check.check.without for _, check in self._linked()):
            return False
        if self.tracker:
            self.given.setdefault(self.tracker.nearest(caller), []).append(given)
        return True

    def close(self, result: Result, visible: set[Hashable]) -> None:
        """Adds all that a test could have seen. Naming a formula counts, as a cache may have answered."""
        shared = [found for file, found in self.by_file.items() if not is_test_file(file) or file in visible]
        named = [
            found for reference, found in self.by_reference.items() if _names(result["source"], reference)
        ]
        for digests in (*shared, *named, self.by_body):
            result["read"] |= digests
        calls = [given for holder, found in self.given.items() if holder in visible for given in found]
        self.given.pop(self.check, None)
        if outside := list(dict.fromkeys(words for given in calls for words in given.outside)):
            result["outside"] = outside[:5]
        if calls and result["outcome"] == "passed" and not self.altered:
            result["breaks"] = self._breaks(calls)

    def _breaks(self, calls: list[Given]) -> dict[str, str]:
        from kb.symbolic.side_conditions import breaking

        homes: dict[str, set[str]] = {}
        for statement, _ in self._linked():
            for address in filter(self.index.formula_source, statement.assumes):
                homes.setdefault(address, {record_of(address)}).add(statement.record)
        found = {
            address: breaking(
                self.index.formula_source(address),
                self.index.scope(record_of(address)),
                (given.values for given in calls if given.records & records),
            )
            for address, records in sorted(homes.items())
        }
        return {address: values for address, values in found.items() if values}

    def _path(self, frame: FrameType) -> str:
        """Empty for code outside `checks/`."""
        file = Path(frame.f_code.co_filename)
        return file.relative_to(self.root).as_posix() if file.is_relative_to(self.root / "checks") else ""


def _names(source: str, reference: str) -> bool:
    return f'"{reference}"' in source or f"'{reference}'" in source


def formula(address: str, /, **values: object) -> Any:
    """A record's formula, or an assumption's condition, as sympy. Keywords give values to its symbols.

    If some are arrays, the result is a numpy array.
    """
    __tracebackhide__ = True
    ledger = open_ledgers[-1] if open_ledgers else None
    return call((ledger or Ledger(Path.cwd())).index, address, values, sys._getframe(1), ledger)
