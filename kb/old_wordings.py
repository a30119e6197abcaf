"""What a premise said when a route was accepted. `kb.lock` has only a digest, so git is searched for it."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from kb.model.address import record_of
from kb.model.problems import KbError
from kb.project import Project
from kb.reasoning.report import Report
from kb.reasoning.statements import StatementReport
from kb.store.lockfile import Lock
from kb.store.versions import versions

MOST_COMMITS = 100
"""Of those that touch a premise's records."""
MOST_PREMISES = 200


class Passage(NamedTuple):
    """An entry that is part of what a premise says, as some version of the records has it."""

    report: Report
    address: str

    @property
    def text(self) -> str:
        return str(self.report.entry(self.address).text)

    @property
    def condition(self) -> str:
        return self.report.formula_source(self.address)

    @property
    def facts(self) -> str:
        """Its `states`, as plain text."""
        return "; ".join(map(str, self.report.deductions.stated.get(self.address, ())))


Rewording = tuple[Passage | None, Passage | None]
"""Then and now. None for what was added or removed, or is not in git."""


class OldWordings:
    def __init__(self, project: Project, users: Iterable[StatementReport]) -> None:
        """It answers for these statements, and alike in whichever order it is asked."""
        self.project = project
        self._premises = set(sorted({premise for user in users for premise in user.suspect})[:MOST_PREMISES])
        self._found: dict[tuple[str, ...], list[Rewording]] = {}

    def of(self, user: str, premise: str) -> list[Rewording]:
        """Whichever of the premise, its parts, its assumptions and its definitions read otherwise now."""
        key = (premise, *self.project.report.agreements.heard(user).get(premise, ()))
        if key not in self._found and premise in self._premises:
            self._found[key] = []
            with suppress(KbError):
                self._found[key] = self._search(*key)
        return self._found.get(key) or [(None, Passage(self.project.report, premise))]

    def _search(self, premise: str, *heard: str) -> list[Rewording]:
        now = self.project.report
        passages = now.passages(premise)
        shown = (
            address for each in passages if each in now.statements for address in now.shown_digests(each)
        )
        records = set(map(record_of, (*passages, *(a for each in shown for a in now.formulas_behind(each)))))
        names = list(now.agreements.lineage.former(premise))
        ids = sorted(records.union(map(record_of, names), *(now.entry(each).formerly for each in records)))
        blank = replace(self.project, files={}, lock=Lock({}, []))
        today = {file.path: file.content for file in map(self.project.by_id.__getitem__, records)}
        for files in versions(self.project.root, ids, today, MOST_COMMITS):
            then = blank.with_changes(files).report
            for old in (address for address in names if then.agreements.said(address) in heard):
                return _compared(then, old, now, premise)
        return []


def _compared(then: Report, old: str, now: Report, new: str) -> list[Rewording]:
    before, after = then.passages(old), now.passages(new)
    come = {a: Passage(now, a) for a, wording in after.items() if wording not in before.values()}
    found: list[Rewording] = [
        (Passage(then, a), come.pop(new if a == old else now.resolve(a) or "", None))
        for a, wording in before.items()
        if wording not in after.values()
    ]
    return found + [(None, passage) for passage in come.values()]
