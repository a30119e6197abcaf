"""Renames that are made in the course of rewriting a record, planned as `kb rename` plans them."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager

from kb.edit import lock_lines
from kb.edit.changes import Changes
from kb.edit.following import followed
from kb.edit.long_form import edited, read_long
from kb.edit.moves import Move
from kb.edit.rename import keeps_former_names, planned_move, rename, with_former
from kb.model.address import join
from kb.model.problems import KbError
from kb.project import Project

Renames = Mapping[str, str]
"""The new name for each old one, within a record."""


class RenameRefused(KbError):
    """`path` leads to the name at fault."""

    def __init__(self, cause: KbError, group: str, name: str) -> None:
        super().__init__(str(cause), status=1, problems=cause.problems)
        self.path = (group, name, "name")


@contextmanager
def _blaming(group: str, name: str) -> Iterator[None]:
    try:
        yield
    except KbError as error:
        raise RenameRefused(error, group, name) from None


def followed_within(project: Project, path: str, content: bytes, renames: Renames) -> bytes | None:
    """A draft, with what refers to the old names referring to the new. Its entries keep the old ones.

    None if the draft has too many errors to tell what refers to what.
    """
    draft = project.with_changes({path: content})
    file, report = draft.files[path], draft.report
    if not file.whole:
        return None
    for old, new in renames.items():
        if (group := report.groups.get(address := join(file.id, old))) is None:
            continue
        file = draft.with_changes({path: content}).files[path] if content != file.content else file
        if not file.whole:
            return None
        long = followed(file, Move(report, address, join(file.id, new)))
        # A name that nothing uses may become any other, such as one that a relation is waiting for.
        if long != read_long(content):
            with _blaming(group, new):
                planned_move(draft, address, new)
            content = edited(content, long)
    return content


def with_renames(project: Project, path: str, content: bytes, renames: Renames) -> Changes:
    """A record's new content, which has the new names, and all that must change with it elsewhere."""
    changes: dict[str, bytes | None] = {path: content}
    if renames and path in project.files and (file := project.with_changes(changes).files[path]).whole:
        groups, long = project.report.groups, read_long(content)
        for old, new in renames.items():
            group = groups.get(join(file.id, old), "")
            # Since it was renamed, it may have been removed or rewritten.
            if old == new or new not in long.get(group, ()):
                continue
            with _blaming(group, new):
                changes |= (step := rename(project, join(file.id, old), new, changes))
            project = project.with_changes(step)
            if keeps_former_names(group) and old not in long[group]:
                long[group][new] = with_former(long[group][new], old, new)
        changes[path] = content = edited(content, long)
    return {**changes, **lock_lines.inherited(project, {path: content})}
