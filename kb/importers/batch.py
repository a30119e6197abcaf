"""An import: read the sources, merge each with its record, and write all of it as one edit."""

import os
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import suppress
from copy import deepcopy
from dataclasses import replace
from functools import cached_property, partial
from itertools import chain
from pathlib import Path

from kb.edit import lock_lines
from kb.edit.changes import Changes, commit, content_of
from kb.edit.long_form import edited, long_form, read_long
from kb.importers import earlier_claims, structure
from kb.importers.destinations import Home, find_homes, source_id
from kb.importers.drafts import Draft
from kb.importers.images import Images
from kb.importers.keyed import Data
from kb.importers.merge import Side, hashes
from kb.importers.references import References
from kb.importers.repeats import Repeat
from kb.importers.reverse_links import Relations
from kb.importers.sources import find_sources, parsed
from kb.importers.summary import ImportSummary
from kb.importers.updater import Updater
from kb.importers.vaults import Vaults
from kb.model.address import join, kind_of, natural, split, usual_folder
from kb.model.problems import KbError, Problem
from kb.project import Project, load
from kb.store.records import RecordFile

Advance = Callable[[int, int], None]

_PLACEHOLDER = {"title": "Not imported yet", "placeholder": "true"}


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
    sources = find_sources(paths, lambda: load(root))
    repeat = Repeat(root, paths, [prefer, structured], sources)
    if known := repeat.outcome():
        return known
    # Reading is about a quarter of the work, and merging half.
    drafts, problems = parsed(sources, lambda done, total: advance(done // 4, total))
    plans: list[_Plan] = []
    images = Images(root, Vaults(paths))

    def plan(project: Project) -> Changes:
        plans.append(_Plan(project, drafts, images, prefer, structured))
        return plans[-1].changes(lambda done, total: advance((total + 2 * done) // 4, total))

    while True:
        try:
            after = commit(root, plan, dry_run=dry_run).after
        except KbError as error:
            if not plans or not (blamed := plans[-1].blame(error.problems)):
                raise
            problems += [problem for _, problem in blamed]
            left_out = {(draft.file, draft.line, draft.id) for draft, _ in blamed}
            drafts = [draft for draft in drafts if (draft.file, draft.line, draft.id) not in left_out]
        else:
            break
    outcome, shown = plans[-1].outcome, images.shown(plans[-1].contents)
    copies = {path: file for path, file in shown.items() if not os.path.lexists(root / path)}
    failures = images.copy(copies) if copies and not dry_run else []
    # Whether a source would add an error can turn on much else, such as the results of checks.
    if len(plans) == 1 and not (dry_run or failures):
        # What would stop the next import is for that one to say.
        with suppress(KbError):
            if again := plans[0].repeated(after, partial(_Plan, after, drafts, images, prefer, structured)):
                again = replace(again, problems=sorted({*problems, *again.problems}))
                repeat.keep(again, after, images.vaults, shown)
    return replace(outcome, images=list(copies), problems=sorted({*problems, *failures, *outcome.problems}))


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
        self._updater = Updater(project, self.references, prefer)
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

    def changes(self, advance: Advance, settled: Collection[str] = ()) -> Changes:
        """The records that are `settled` are known to stay as they are."""
        homes = {record_id: home for record_id, home in self.homes.items() if record_id not in settled}
        merged = self._updater.updated(homes, lambda done: advance(done, 2 * len(homes)))
        for record_id in merged.keys() & self._marks:
            merged[record_id]["imported"] |= self._marks[record_id]
        self.outcome.problems += chain.from_iterable(self._updater.problems.values())
        self._wanted |= self._updater.wanted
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

    def repeated(self, after: Project, plan_again: Callable[[], "_Plan"]) -> ImportSummary | None:
        """What the same import would say of the project that this one leaves, unless it would change more."""
        if after.files == self.project.files:
            return self.outcome
        # A record that has gone or moved may have lent its name to a link.
        if None in self._changes.values():
            return None
        again = plan_again()
        if again._batch != self._batch:
            return None
        # The record's hashes are now its source's, so it stays as it is if that is read as it was.
        simple = {key for key, home in self.homes.items() if not home.file}.union(self.outcome.unchanged)
        settled = {
            key
            for key in simple - self._updater.entangled
            if again.homes[key].draft == (draft := self.homes[key].draft)
            and again.references.agrees_with(self.references.linkings[draft.id])
        }
        changes = again.changes(lambda done, total: None, settled)
        if any(new != content_of(after, path) for path, new in changes.items()):
            return None
        settled_or_same = settled.union(again.outcome.unchanged)
        unchanged = [key for key in self.homes if key in settled_or_same]
        problems = [problem for key in settled for problem in self._updater.problems[key]]
        return replace(again.outcome, unchanged=unchanged, problems=again.outcome.problems + problems)

    @property
    def _batch(self) -> object:
        """What the reading of each draft takes from the others, besides what references mean."""
        return self.references.kinds, [
            (key, draft.file, draft.line) for key, (draft, _) in self.homes.items()
        ]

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
