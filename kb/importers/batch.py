"""An import: read the sources, merge each with its record, and write all of it as one edit."""

from collections.abc import Callable, Iterator, Sequence
from copy import deepcopy
from dataclasses import dataclass, field
from functools import cached_property, partial
from pathlib import Path

from kb.edit import lock_lines
from kb.edit.changes import Changes, commit
from kb.edit.long_form import edited, long_form, read_long
from kb.importers import earlier_claims, structure
from kb.importers.destinations import Home, find_homes, source_id
from kb.importers.drafts import Draft
from kb.importers.images import Images
from kb.importers.keyed import Data
from kb.importers.merge import Side, hashes
from kb.importers.references import References
from kb.importers.reverse_links import Relations
from kb.importers.sources import read_sources
from kb.importers.updater import Updater
from kb.importers.vaults import Vaults
from kb.model.address import join, kind_of, natural, split, usual_folder
from kb.model.problems import KbError, Problem
from kb.project import Project, load
from kb.store.records import RecordFile

Advance = Callable[[int, int], None]

_PLACEHOLDER = {"title": "Not imported yet", "placeholder": "true"}


@dataclass
class ImportSummary:
    """IDs of records, and what there is to say about the sources."""

    created: list[str] = field(default_factory=list)
    updated: list[str] = field(default_factory=list)
    unchanged: list[str] = field(default_factory=list)
    placeholders: list[str] = field(default_factory=list)
    images: list[str] = field(default_factory=list)
    """The paths of the copies, from the project's root."""
    problems: list[Problem] = field(default_factory=list)


def import_paths(
    root: Path,
    paths: Sequence[Path],
    *,
    dry_run: bool = False,
    prefer: Side | None = None,
    structured: bool | None = None,
    advance: Advance = lambda done, total: None,
) -> ImportSummary:
    """A source that cannot be read, or that would add an error to the project, is reported and left out.

    With `structured` None, each note is read as its last import read it.
    """
    # Reading is about a quarter of the work, and merging half.
    drafts, problems = read_sources(paths, lambda done, total: advance(done // 4, total), lambda: load(root))
    plans: list[_Plan] = []
    images = Images(root, Vaults(paths))

    def plan(project: Project) -> Changes:
        plans.append(_Plan(project, drafts, images, prefer, structured))
        return plans[-1].changes(lambda done, total: advance((total + 2 * done) // 4, total))

    while True:
        try:
            commit(root, plan, dry_run=dry_run)
        except KbError as error:
            if not plans or not (blamed := plans[-1].blame(error.problems)):
                raise
            problems += [problem for _, problem in blamed]
            left_out = {(draft.file, draft.line, draft.id) for draft, _ in blamed}
            drafts = [draft for draft in drafts if (draft.file, draft.line, draft.id) not in left_out]
        else:
            outcome = plans[-1].outcome
            if copies := images.new(plans[-1].contents):
                outcome.images = list(copies)
                if not dry_run:
                    problems += images.copy(copies)
            outcome.problems = sorted({*problems, *outcome.problems})
            return outcome


class _Plan:
    def __init__(
        self,
        project: Project,
        drafts: list[Draft],
        images: Images,
        prefer: Side | None,
        structured: bool | None,
    ) -> None:
        self.project, self.prefer = project, prefer
        self.outcome = ImportSummary()
        self.homes = find_homes(project, drafts, self.outcome.problems)
        self.references = References(project, {key: home.draft for key, home in self.homes.items()}, images)
        self._marks: dict[str, dict[str, str]] = {}
        """What each record's `imported` says of how its source was read."""
        for record_id, home in self.homes.items():
            if home.draft.format == "note":
                self._prepare(record_id, home, structured)
        self._wanted: set[str] = set()
        self._unwritable: list[Problem] = []
        self._origins: dict[str, Draft] = {}
        self._moves: dict[str, str] = {}
        self._changes: dict[str, bytes | None] = {}

    def _prepare(self, record_id: str, home: Home, structured: bool | None) -> None:
        record = home.file and home.file.record
        marks = self._marks[record_id] = {}
        if not (record and earlier_claims.is_earlier(record)):
            marks["file"] = Path(home.draft.file).stem
        elif self.prefer != "source":
            self.references.earlier[home.draft.id] = record
        if structured or (structured is None and record and "structure" in record.imported):
            marks["structure"] = "true"
            # A plan is made again when a source is left out.
            draft = deepcopy(home.draft)
            structure.apply(draft, partial(self.references.leading, draft=draft))
            self.references.expect(record_id, draft)
            self.homes[record_id] = home._replace(draft=draft)

    @property
    def contents(self) -> Iterator[bytes]:
        return filter(None, self._changes.values())

    def changes(self, advance: Advance) -> Changes:
        updater = Updater(self.project, self.references, self.prefer)
        merged = updater.updated(self.homes, lambda done: advance(done, 2 * len(self.homes)))
        for record_id, marks in self._marks.items():
            merged[record_id]["imported"] |= marks
        self.outcome.problems += updater.problems + self.references.problems
        self._wanted |= updater.wanted
        relations = Relations(self.project, merged, self.references)
        for done, (record_id, data) in enumerate(merged.items(), len(merged) + 1):
            relations.drop_reverses(record_id, data)
            self._write(record_id, data, self.homes[record_id])
            advance(done, 2 * len(merged))
        if self._unwritable:
            raise KbError("some records cannot be written", status=1, problems=self._unwritable)
        for file in self._bystanders():
            self._adjust(file, relations)
        for record_id in sorted({key.lower(): key for key in self._wanted}.values(), key=natural):
            marked = _PLACEHOLDER | {"imported": {"id": record_id} | hashes(_PLACEHOLDER)}
            self._changes[self._path(record_id)] = edited(b"", marked)
            self.outcome.placeholders.append(record_id)
        return {**self._changes, **(lock_lines.readdressed(self.project, self._moved) if self._moves else {})}

    def blame(self, errors: Sequence[Problem]) -> list[tuple[Draft, Problem]]:
        """The drafts whose records would have these errors."""
        return [
            (draft, Problem(draft.file, draft.line, 1, "error", e.code, f"left out of {e.file}: {e.message}"))
            for e in errors
            if (draft := self._origins.get(e.file))
        ]

    def _write(self, record_id: str, data: Data, home: Home) -> None:
        file = home.file
        path = self._path(record_id, file)
        self._origins[path] = home.draft
        try:
            content = file.content if file else b""
            if long_form(data) != read_long(content):
                content = edited(content, data)
        except KbError as error:
            self._unwritable.append(Problem(path, 1, 1, "error", "syntax", str(error)))
        self._changes[path] = content
        if file and file.path != path:
            self._changes[file.path] = None
            self._moves[file.id] = record_id
        if file is None or (file.record and file.record.placeholder):
            self.outcome.created.append(record_id)
        else:
            same = (path, content) == (file.path, file.content)
            (self.outcome.unchanged if same else self.outcome.updated).append(record_id)

    def _moved(self, address: str) -> str:
        record_id, name = split(address)
        return join(self._moves.get(record_id, record_id), name)

    def _bystanders(self) -> Iterator[RecordFile]:
        """The records of earlier imports that this one has no source for."""
        at_home = {home.file.path for home in self.homes.values() if home.file}
        return (f for f in self.project.by_id.values() if f.whole and source_id(f) and f.path not in at_home)

    def _adjust(self, file: RecordFile, relations: Relations) -> None:
        assert file.record
        if file.record.placeholder and self.references.resolve(file.id) != file.id:
            # It stood for a former ID of a record that has now arrived.
            if read_long(file.content).keys() <= {*_PLACEHOLDER, "imported"}:
                self._changes[file.path] = None
            return
        new_kinds = self.references.kinds - self.references.old_kinds
        mentions = (words for _, words, _ in file.mentions if kind_of(words) in new_kinds)
        self._wanted.update(filter(None, map(self.references.missing, mentions)))
        if any(relation.endswith("_by") for relation in file.record.links):
            data = read_long(file.content)
            if relations.drop_reverses(file.id, data):
                self._changes[file.path] = edited(file.content, data)
                self.outcome.updated.append(file.id)

    def _path(self, record_id: str, file: RecordFile | None = None) -> str:
        if file and file.id.lower() == record_id.lower():
            return file.path
        kind = kind_of(record_id)
        folder = self._folders.get(kind, usual_folder(kind))
        return f"{file.path.rpartition('/')[0] if file else folder}/{record_id}.yaml"

    @cached_property
    def _folders(self) -> dict[str, str]:
        return {kind_of(key): file.path.rpartition("/")[0] for key, file in self.project.by_id.items()}
