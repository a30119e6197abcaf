"""The one way to write records: plan on a fresh load, preview, then write all or nothing."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from contextlib import nullcontext
from dataclasses import dataclass, replace
from difflib import unified_diff
from functools import cached_property
from io import StringIO
from pathlib import Path
from typing import NamedTuple

from kb.model.problems import KbError, Problem
from kb.project import Project, load
from kb.reasoning.report import Report
from kb.store import journal
from kb.store.atomic import writing
from kb.store.records import id_of
from kb.store.transaction import write_all

Changes = Mapping[str, bytes | None]
"""New content by path from the root. None deletes the file."""


class StatusChange(NamedTuple):
    address: str
    field: str
    """Standing, verification, confirmation, premises, status, promotion, ready to promote, or correction."""
    before: str
    after: str
    """Empty where the statement or record does not exist."""


@dataclass(frozen=True)
class Preview:
    before: Project
    after: Project
    changes: Changes
    """Only the files that really change."""
    originals: Changes

    @cached_property
    def diff(self) -> str:
        moves = self._moves
        return "".join(
            _diff(moves.get(path, path), self.originals[moves.get(path, path)], path, content)
            for path, content in self.changes.items()
            if path not in moves.values()
        )

    @cached_property
    def errors(self) -> list[Problem]:
        """Those that the edit adds."""
        if not self.after.errors:
            return []
        known = Counter(_identity(problem.file, problem) for problem in self.before.errors)
        # Mending one contradiction can uncover others, and that must not stop the mending.
        was_contradictory = any(problem.code == "contradiction" for problem in self.before.errors)
        added = []
        for problem in self.after.errors:
            identity = _identity(self._moves.get(problem.file, problem.file), problem)
            known[identity] -= 1
            if known[identity] < 0 and not (was_contradictory and problem.code == "contradiction"):
                added.append(problem)
        return added

    @cached_property
    def statuses(self) -> list[StatusChange]:
        """What is new or gone is listed too. What is only renamed is compared with its former self."""
        report = self.after.report
        after = dict(_statuses(report))
        before = {
            (report.resolve(address) or address, field): value
            for (address, field), value in _statuses(self.before.report)
        }
        changes = [StatusChange(*key, before.get(key, ""), after.get(key, "")) for key in {**after, **before}]
        return [
            change
            for change in changes
            if change.before != change.after and ((change.before and change.after) or _is_news(change))
        ]

    @property
    def warnings(self) -> list[str]:
        """For each theory that the edit makes active, though `kb promote` would refuse: why it would."""
        activated = [c.address for c in self.statuses if (c.field, c.after) == ("status", "active")]
        warnings = []
        for key in activated:
            # The same edit may have changed its conditions.
            was = self.before.report.records.get(key)
            record = replace(self.after.report.records[key], status=was.status if was else "proposed")
            if record.kind == "THEORY" and (obstacles := "; ".join(record.obstacles)):
                warnings.append(f"{key} is made active by hand; `kb promote` would refuse: {obstacles}")
        return warnings

    @cached_property
    def _moves(self) -> dict[str, str]:
        """The old path of each record that has a new one."""
        deleted = {
            id_of(path): path
            for path, content in self.changes.items()
            if content is None and path in self.before.files
        }
        moves = {}
        for path, content in self.changes.items():
            file = self.after.files.get(path)
            if content is not None and self.originals[path] is None and file:
                for record_id in (file.id, *(file.record.formerly if file.record else ())):
                    if record_id in deleted:
                        moves[path] = deleted.pop(record_id)
                        break
        return moves


def preview(project: Project, changes: Changes) -> Preview:
    """What the changes would do. Nothing is written."""
    for path in changes:
        journal.target(project.root, path)
    originals = {path: content_of(project, path) for path in changes}
    real = {path: content for path, content in changes.items() if content != originals[path]}
    return Preview(project, project.with_changes(real), real, originals)


def commit(
    root: Path, plan: Callable[[Project], Changes], *, dry_run: bool = False, previous: Project | None = None
) -> Preview:
    """Make the edit that `plan` gives for the project as it is now, or raise `KbError` and change nothing."""
    with nullcontext() if dry_run else writing(root):
        project = load(root, previous=previous)
        lock = content_of(project, "kb.lock")
        planned = preview(project, plan(project))
        if planned.errors:
            count = "an error" if len(planned.errors) == 1 else f"{len(planned.errors)} errors"
            raise KbError(
                f"the edit would add {count}, so nothing was written", status=1, problems=planned.errors
            )
        if planned.changes and not dry_run:
            write_all(project.root, planned.changes, {**planned.originals, "kb.lock": lock})
    return planned


def content_of(project: Project, path: str) -> bytes | None:
    """A record, `kb.lock` or a file of certificates as the project has it. None if there is no such file."""
    if path == "kb.lock" or journal.CERTIFICATES.fullmatch(path):
        return journal.waiting(project.root).get(path) or journal.on_disk(project.root / path)
    return project.files[path].content if path in project.files else None


def _identity(file: str, problem: Problem) -> tuple[str, str, str]:
    """What stays the same when an error moves, or when another name becomes the nearest match."""
    message = problem.message.partition("; did you mean")[0].partition(", on line ")[0]
    return file, problem.code, message


def _statuses(report: Report) -> Iterator[tuple[tuple[str, str], str]]:
    for key, record in report.records.items():
        yield (key, "status"), record.status
        if record.kind == "THEORY":
            yield (key, "promotion"), f"{record.met} of {len(record.conditions)}"
            yield (key, "ready to promote"), "no" if record.obstacles else "yes"
        for bearing in record.bearings:
            if bearing.correction:
                yield (bearing.address, "correction"), bearing.correction
        for statement in record.statements:
            yield (statement.address, "standing"), statement.standing
            yield (statement.address, "verification"), statement.verification
            # `pending` hides `stale`, and running the checks will not clear that.
            if statement.checks:
                yield (statement.address, "confirmation"), "stale" if statement.changed else "current"
            if report.premises(statement.address):
                yield (statement.address, "premises"), "suspect" if statement.suspect else "current"


def _is_news(change: StatusChange) -> bool:
    """Whether it is worth saying of something that comes or goes."""
    return change.field in ("status", "standing", "verification", "correction") or change.after == "yes"


def _diff(old_path: str, old: bytes | None, new_path: str, new: bytes | None) -> str:
    before, after = (list(StringIO((content or b"").decode(errors="replace"))) for content in (old, new))
    names = ("/dev/null" if old is None else f"a/{old_path}", "/dev/null" if new is None else f"b/{new_path}")
    lines = unified_diff(before, after, *names)
    return "".join(
        line if line.endswith("\n") else f"{line}\n\\ No newline at end of file\n" for line in lines
    )
