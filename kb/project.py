"""A project as it is at one moment: its files, its `Report` and its problems."""

import sys
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import Any

from kb.formula_calls import call, open_ledgers
from kb.model.address import natural
from kb.model.outline import Filed, Shelf
from kb.model.problems import Finding, Problem
from kb.model.results import CodeFile, Results, Surroundings
from kb.reasoning.facts import Facts
from kb.reasoning.index import Index
from kb.reasoning.lint.record import inspect
from kb.reasoning.report import Report
from kb.store import journal
from kb.store.certificates import conflicts
from kb.store.checkcode import read_code
from kb.store.engine import engine_digest
from kb.store.inputs import read_surroundings
from kb.store.lockfile import Lock, parse_lock, read_lock
from kb.store.records import RecordFile, read_record, read_records
from kb.store.results import read_results
from kb.store.settings import Settings, find_root, read_settings
from kb.store.yaml.positions import locate


def load(path: str | PathLike[str] = ".", *, previous: "Project | None" = None) -> "Project":
    """Read the project at or above a path. Nothing of the project's runs, and only `build/` is written.

    Faults in records are in `problems`; `KbError` means that there is no usable project.
    Passing the `previous` load saves reading the unchanged records again.
    """
    root = find_root(Path(path))
    settings = read_settings(root)
    files = previous.files if previous and previous.settings == settings else {}
    # Read again if an edit overtook the reading, so as never to hold half of one.
    while True:
        moment, waiting = journal.moment(root), journal.waiting(root)
        files, lock = read_records(root, settings, inspect, files), read_lock(root)
        if journal.moment(root) == moment:
            project = Project(root, settings, files, read_code(root), lock, read_results(root))
            return project.with_changes(waiting) if waiting else project


@dataclass(frozen=True, eq=False, repr=False)
class Project:
    root: Path
    settings: Settings
    files: Mapping[str, RecordFile]
    """By path from the root."""
    code: Mapping[str, CodeFile]
    lock: Lock
    results: Results

    @cached_property
    def by_id(self) -> dict[str, RecordFile]:
        """In natural order. Of two files with one ID, the first."""
        found = {file.id: file for file in reversed(list(self.files.values()))}
        return {record_id: found[record_id] for record_id in sorted(found, key=natural)}

    @cached_property
    def surroundings(self) -> Surroundings:
        """Only the results say which files and libraries matter, so new results are compared afresh."""
        return read_surroundings(self.root, self.results["checks"].values(), self.settings.lean)

    @cached_property
    def report(self) -> Report:
        """What kb concludes from the records that loaded."""
        return self._reason(self._whole)

    @cached_property
    def index(self) -> Index:
        """Enough to find a formula, with no reasoning."""
        return Index(Shelf(self._whole), self.by_id.keys() - self._whole)

    def formula(self, address: str, /, **values: object) -> Any:
        """As `kb.formula`, from any folder."""
        __tracebackhide__ = True
        # In one of this project's checks, the read must be tracked, and must see a mutant.
        ledger = next((each for each in open_ledgers if each.root.resolve() == self.root), None)
        return call((ledger or self).index, address, values, sys._getframe(1), ledger)

    @cached_property
    def errors(self) -> list[Problem]:
        """Quicker than `problems`, when warnings are of no interest."""
        problems = self._located(self._linted.findings(with_warnings=False))
        problems += self._located(self.report.deduction_findings("error"))
        for file in self.files.values():
            problems += [problem for problem in file.problems if problem.severity == "error"]
            if (first := self.by_id[file.id]) is not file:
                message = (
                    f"{file.id} is also the ID of {first.path}; `kb rename {file.path} NEW-ID` parts them"
                )
                problems.append(Problem(file.path, 1, 1, "error", "duplicate-id", message))
        return sorted({*problems, *self.lock.problems})

    @cached_property
    def problems(self) -> list[Problem]:
        """Every error and warning, in file order."""
        findings = self._linted.findings(with_warnings=True) + self.report.deduction_findings("warning")
        problems = self._located(finding for finding in findings if finding.severity == "warning")
        problems += [problem for file in self.files.values() for problem in file.problems]
        problems += conflicts(self.root)
        # A record that could not be read may be the one that links a check.
        if all(file.filed for file in self.files.values()):
            problems += self._linted.unlinked_checks()
        return sorted({*problems, *self.errors})

    def with_changes(self, changes: Mapping[str, bytes | None]) -> "Project":
        """The project as it would be with these records or `kb.lock` rewritten. None deletes a file."""
        files, lock = dict(self.files), self.lock
        for path, content in changes.items():
            if path == "kb.lock":
                lock = parse_lock(content or b"")
            elif journal.CERTIFICATES.fullmatch(path):
                continue
            elif content is None:
                files.pop(path, None)
            else:
                files[path] = read_record(path, content, self.settings, inspect)
        return replace(self, files=dict(sorted(files.items())), lock=lock)

    @cached_property
    def _whole(self) -> dict[str, Filed]:
        return {key: file.filed for key, file in self.by_id.items() if file.filed and file.whole}

    @cached_property
    def _linted(self) -> Report:
        """Includes what was salvaged from faulty files, so that one pass finds their other faults too."""
        records = {key: file.filed for key, file in self.by_id.items() if file.filed}
        return self.report if len(records) == len(self.report.records) else self._reason(records)

    def _reason(self, records: dict[str, Filed]) -> Report:
        return Report(
            Facts(
                records=Shelf(records),
                statuses=self.settings.statuses(),
                macros=self.settings.macros,
                results=self.results,
                code=self.code,
                surroundings=self.surroundings,
                lock=self.lock.lines,
                engine=engine_digest(),
                mentions={key: self.by_id[key].mentions for key in records},
                unloaded=self.by_id.keys() - records,
            )
        )

    def _located(self, findings: Iterable[Finding]) -> list[Problem]:
        by_record: dict[str, list[Finding]] = {}
        for finding in findings:
            by_record.setdefault(finding.record, []).append(finding)
        files = self.by_id
        return [
            p for key, found in by_record.items() for p in locate(found, files[key].path, files[key].text)
        ]
