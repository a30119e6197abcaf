"""Finds the record that each draft belongs to, whichever of the two has been renamed since."""

from collections.abc import Iterable
from typing import NamedTuple

from kb.importers.drafts import Draft
from kb.model.problems import Problem, Severity
from kb.project import Project
from kb.store.records import RecordFile


class Home(NamedTuple):
    draft: Draft
    file: RecordFile | None
    """The record as it is now. Its ID differs from the new one when the source was renamed."""


def source_id(file: RecordFile) -> str:
    """The ID that an imported record had in its source. Empty for one written by hand."""
    return file.record.imported.get("id", "") if file.record else ""


def find_homes(project: Project, drafts: Iterable[Draft], problems: list[Problem]) -> dict[str, Home]:
    """By the ID that each record will have. A draft that cannot go in is reported in `problems`."""
    finder = _Finder(project)
    drafts = list(drafts)
    successors = {old.lower(): draft for draft in drafts for old in draft.formerly if old != draft.id}
    homes: dict[str, Home] = {}
    taken: dict[str, Draft] = {}
    for draft in drafts:
        file = finder.find(draft)
        # A name that the user gave in kb outlasts the source's.
        record_id = file.id if file and file.id != source_id(file) else draft.id
        claims = [record_id.lower(), *([file.path] if file else [])]
        refusal = _refusal(draft, file)
        if rival := next((taken[claim] for claim in claims if claim in taken), None):
            if (rival.data, rival.loose) == (draft.data, draft.loose):
                continue
            refusal = "error", "duplicate-id", f"{draft.id} is also given by {rival.file}:{rival.line}"
        elif newer := successors.get(draft.id.lower()):
            refusal = (
                "warning",
                "skipped",
                f"left out: {draft.id} is a former ID of {newer.id}, in {newer.file}",
            )
        if refusal:
            problems.append(Problem(draft.file, draft.line, 1, *refusal))
        else:
            homes[record_id] = Home(draft, file)
            taken |= dict.fromkeys(claims, draft)
    return homes


class _Finder:
    def __init__(self, project: Project) -> None:
        self._report = project.report
        self._by_id = {key.lower(): file for key, file in project.by_id.items()}
        self._by_source = {source_id(file).lower(): file for file in project.by_id.values()}

    def find(self, draft: Draft) -> RecordFile | None:
        names = [name.lower() for name in (draft.id, *draft.formerly)]
        found = [file for name in names if (file := self._by_id.get(name) or self._by_source.get(name))]
        if own := [file for file in found if not _is_placeholder(file)]:
            # The record under the former ID may have been written by hand, and so be another one.
            if own[0].id.lower() == names[0] or source_id(own[0]) or not own[0].whole:
                return own[0]
        if stand_ins := list(filter(_is_placeholder, found)):
            return stand_ins[0]
        return self._by_id.get((self._report.resolve(draft.id) or "").lower())


def _is_placeholder(file: RecordFile) -> bool:
    return bool(file.record and file.record.placeholder)


def _refusal(draft: Draft, file: RecordFile | None) -> tuple[Severity, str, str] | None:
    if file is None:
        return None
    if not (file.record and file.whole):
        return "error", "not-imported", f"left out: {file.path} has errors; mend them first (see `kb lint`)"
    if _is_placeholder(file):
        return None
    if "format" not in file.record.imported:
        message = f"left out: {file.path} was not made by an import, and is kept as it is"
        return "warning", "conflict", f"{message}; to import this file, move that one away"
    if file.record.imported["format"] != draft.format:
        return "warning", "conflict", f"left out: {file.path} comes from a source in another format"
    if source_id(file).lower() not in map(str.lower, (draft.id, *draft.formerly)):
        return "warning", "skipped", f"left out: {draft.id} now means {file.id}, which has another source"
    return None
