"""A record being edited in a browser: opening it, previewing it and saving it.

The browser holds the draft, so the server can stop at any moment and lose nothing.
"""

import re
from dataclasses import asdict
from typing import Any

from pydantic import BaseModel, Field

from kb.edit.changes import Changes, Preview, preview
from kb.edit.draft_renames import RenameRefused, Renames, with_renames
from kb.edit.leftovers import mentions_in_checks
from kb.edit.operations import with_history
from kb.model.address import ID, canonical, join, kind_of
from kb.model.problems import KbError, Problem
from kb.project import Project
from kb.server import names, views
from kb.server.form import record_fields
from kb.server.formdata import Data, Fields, FormError, paths_at, to_form
from kb.server.lines import MARKERS, as_stored, as_typed, marked, merged
from kb.server.names import Written
from kb.store.records import MAX_BYTES

_UNDECLARED = re.compile(r"'(\w+)' is not declared under 'symbols'")
_MOST_PROBLEMS = 100


class OpenRecord(BaseModel):
    id: str = Field(pattern=f"^{ID.pattern}$", max_length=200)
    base: str | None = None
    """The file, byte for byte, when the editing began. None if there was none."""
    text: str | None = None
    """As typed in the YAML tab. None until something is."""
    form: Data | None = None
    """While the form is in use, its data, which is laid over the text."""
    note: str = ""
    renamed: Renames = {}
    """The new name of each entry that was renamed in the form, while the form is not there to say so."""

    def fields(self, project: Project) -> Fields:
        return record_fields(kind_of(self.id), project.settings.statuses())

    def path(self, project: Project) -> str:
        file = project.by_id.get(canonical(self.id))
        return file.path if file else f"records/{canonical(self.id)}.yaml"

    def on_disk(self, project: Project) -> str | None:
        file = project.files.get(self.path(project))
        if file is None:
            return None
        if any(problem.code in ("encoding", "unreadable") for problem in file.problems) or (
            len(file.content) > MAX_BYTES
        ):
            raise KbError("this file cannot be edited in the browser", status=1, problems=file.problems)
        return file.content.decode()

    def written(self, project: Project) -> Written:
        """The file as this draft would have it."""
        base = self.base or ""
        text = base if self.text is None else as_stored(as_typed(self.text), base)
        if self.form is None:
            return Written(text, self.renamed, [])
        return names.written(project, self.path(project), text, self.form, self.fields(project))


class SaveConflict(Exception):
    def __init__(self, draft: OpenRecord, disk: str | None, written: Written) -> None:
        base = draft.base or ""
        self.versions = {
            "base": disk,
            "disk": None if disk is None else marked(base, disk),
            "mine": marked(base, written.text),
            "merged": None if disk is None else merged(base, disk, written.text),
            "renamed": written.renamed,
        }


def opened(project: Project, draft: OpenRecord) -> dict[str, Any]:
    fields = [asdict(field) for field in draft.fields(project)]
    return {"base": draft.on_disk(project), "path": draft.path(project), "fields": fields}


def converted(project: Project, draft: OpenRecord) -> dict[str, Any]:
    """The draft for either tab."""
    written = draft.written(project)
    text = as_typed(written.text)
    form = to_form(text, draft.fields(project))
    return {"text": text, "form": form and names.noted(form, written.renamed), "renamed": written.renamed}


def plan(project: Project, draft: OpenRecord) -> Changes:
    return _planned(project, draft, draft.written(project))


def _planned(project: Project, draft: OpenRecord, written: Written) -> Changes:
    disk = draft.on_disk(project)
    # A save whose answer was lost has already made the two the same.
    if disk not in (draft.base, written.text):
        raise SaveConflict(draft, disk, written)
    content = written.text.encode()
    if draft.note.strip():
        content = with_history(content, draft.note.strip())
    return with_renames(project, draft.path(project), content, written.renamed)


def previewed(project: Project, draft: OpenRecord) -> dict[str, Any]:
    try:
        written = draft.written(project)
        changes = _planned(project, draft, written)
    except (FormError, RenameRefused) as error:
        problem = {"severity": "error", "message": str(error), "path": error.path}
        return {"problems": [problem], "refused": True, "changed": True}
    path = draft.path(project)
    text = (changes[path] or b"").decode("utf-8-sig")
    planned = preview(project, changes)
    unmerged = _unmerged(path, text)
    problems = unmerged or _problems(planned, path)
    own = [problem for problem in problems if problem.file == path]
    paths = paths_at(text, [(problem.line, problem.column) for problem in own], draft.fields(project))
    places = dict(zip(own, paths, strict=True))
    record = planned.after.report.records.get(canonical(draft.id))
    refused = bool(planned.errors or unmerged)
    warnings = [] if refused else [*planned.warnings, *_left_in_checks(project, draft, written.renamed)]
    listed = [{**asdict(p), "path": places.get(p), "undeclared": _undeclared(p)} for p in problems]
    if draft.form is not None:
        listed += [{"severity": "warning", "message": each, "path": ["status"]} for each in planned.warnings]
    return {
        "problems": listed,
        "rewrites": written.rewrites,
        "refused": refused,
        "changed": bool(planned.changes),
        "checkable": any(s.checks for s in record.statements) if record else False,
        "preview": views.typeset(planned.after.report, canonical(draft.id)),
        "review": views.review(planned, warnings, with_statuses=not refused),
    }


def _left_in_checks(project: Project, draft: OpenRecord, renamed: Renames) -> list[str]:
    addresses = sorted(project.report.groups.keys() & {join(canonical(draft.id), old) for old in renamed})
    lines = [line for address in addresses for line in mentions_in_checks(project, address)]
    return (
        ["\n".join(["kb does not edit check code. These lines have the old name:", *lines])] if lines else []
    )


def _problems(planned: Preview, path: str) -> list[Problem]:
    """The record's own, and the errors that the edit would cause elsewhere."""
    own = [problem for problem in planned.after.errors if problem.file == path]
    found = {*own, *planned.errors, *planned.after.files[path].problems}
    return sorted(found, key=lambda p: (p.severity, p.file != path, p))[:_MOST_PROBLEMS]


def _unmerged(path: str, text: str) -> list[Problem]:
    message = "both versions changed these lines; keep what you want, and delete the three marker lines"
    lines = enumerate(as_typed(text).split("\n"), 1)
    return [
        Problem(path, at, 1, "error", "merge", message) for at, line in lines if f"{line}\n" == MARKERS[0]
    ]


def _undeclared(problem: Problem) -> str | None:
    match = _UNDECLARED.match(problem.message)
    return match[1] if match else None
