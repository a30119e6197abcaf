"""What a premise said when a route was accepted. `kb.lock` has only a digest, so git is searched for it."""

from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from kb.model.address import join, record_of, split
from kb.model.problems import KbError
from kb.project import Project
from kb.reasoning.report import Report
from kb.store import git
from kb.store.lockfile import Lock

MOST_COMMITS = 100
"""Of those that touch a premise's records."""
MOST_PREMISES = 200


class OldWording(NamedTuple):
    report: Report
    """Of a few records as they then were."""
    passages: list[str]
    """The premise, and those of its assumptions and definitions that read otherwise now."""


class OldWordings:
    def __init__(self, project: Project) -> None:
        self.project = project
        self._found: dict[tuple[str, ...], OldWording | None] = {}

    def of(self, user: str, premise: str) -> OldWording | None:
        """None if git does not have it."""
        key = (premise, *self.project.report.agreements.heard(user).get(premise, ()))
        if key not in self._found and len(self._found) < MOST_PREMISES:
            self._found[key] = None
            with suppress(KbError):
                self._found[key] = self._search(*key)
        return self._found.get(key)

    def _search(self, premise: str, *heard: str) -> OldWording | None:
        now, (record_id, name) = self.project.report, split(premise)
        passages = now.passages(premise)
        shown = (behind for address in now.shown_digests(premise) for behind in now.formulas_behind(address))
        records = set(map(record_of, (*passages, *shown)))
        ids = sorted(records.union(*(now.entry(each).formerly for each in records)))
        names = [
            join(old_id, old)
            for old_id in (record_id, *now.entry(record_id).formerly)
            for old in (name, *now.entry(premise).formerly)
        ]
        blank = replace(self.project, files={}, lock=Lock({}, []))
        for files in git.versions(self.project.root, ids, MOST_COMMITS):
            then = blank.with_changes(files).report
            for old in (address for address in names if then.agreements.said(address) in heard):
                gone = [a for a, wording in then.passages(old).items() if wording not in passages.values()]
                return OldWording(then, list(dict.fromkeys([old, *gone])))
        return None
