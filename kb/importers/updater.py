"""Gives each record the content of its source, around what the user has made of it in kb."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from copy import deepcopy
from typing import Any, NamedTuple

from kb.edit.long_form import read_long
from kb.importers.destinations import Home, source_id
from kb.importers.drafts import Draft
from kb.importers.keyed import Data, as_lists, keyed_record, keyed_source
from kb.importers.merge import ENTRIES, Hashes, Merge, Side, item_hash
from kb.importers.references import References
from kb.model.address import join, kind_of, record_of, split
from kb.model.problems import Problem
from kb.model.records import Record
from kb.model.roles import STATEMENTS
from kb.model.shapes import texts
from kb.model.spellings import fold_word
from kb.notation.spans import MENTION
from kb.project import Project
from kb.store.validation import validate

_ABOUT_THE_IMPORT = ("id", "format", "file", "structure")
"""The keys of `imported` that are no hashes."""


class _Merged(NamedTuple):
    data: Data
    problems: list[Problem]
    deleted: set[str]
    """The addresses that it no longer has."""


class Updater:
    def __init__(self, project: Project, references: References, prefer: Side | None) -> None:
        self._project, self._references, self._prefer = project, references, prefer
        self._statuses = project.settings.statuses()
        self._pinned: set[str] = set()
        """What a source has deleted, and something still refers to."""
        self.problems: dict[str, list[Problem]] = {}
        self.entangled: set[str] = set()
        """The records whose merging turned on others: by a conflict, a reverse link or an absent record."""
        self.wanted: set[str] = set()
        """The records that are referred to and absent."""

    def updated(self, homes: Mapping[str, Home], advance: Callable[[int], None]) -> dict[str, Data]:
        """Each record in its long form."""
        sources, wanted, merged = {}, {key: set[str]() for key in homes}, {}
        for done, (record_id, home) in enumerate(homes.items()):
            sources[record_id] = self._references.linked(home.draft, wanted[record_id])
            self.problems[record_id] = home.draft.problems + self._references.linkings[home.draft.id].problems
            self._settle_status(record_id, home.draft, sources[record_id])
            merged[record_id] = self._merged(record_id, home, sources[record_id])
            advance(done)
        # What is kept for its referrers refers to more in turn.
        while pins := self._still_referred(homes, merged) - self._pinned:
            self._pinned |= pins
            for record_id in [key for key, each in merged.items() if each.deleted & pins]:
                merged[record_id] = self._merged(record_id, homes[record_id], sources[record_id])
        for record_id, (data, problems, _) in merged.items():
            self.problems[record_id] += problems
            has_reverse = any(relation.endswith("_by") for relation in sources[record_id].get("links", ()))
            if problems or has_reverse or wanted[record_id]:
                self.entangled.add(record_id)
            # What the user has deleted needs no placeholder.
            is_new = not homes[record_id].file or not wanted[record_id]
            self.wanted |= (
                wanted[record_id] if is_new else set(filter(repr(data).__contains__, wanted[record_id]))
            )
        return {record_id: each.data for record_id, each in merged.items()}

    def _merged(self, record_id: str, home: Home, source: Data) -> _Merged:
        draft, old_id = home.draft, (home.file or home.draft).id
        ours, theirs = read_long(home.file.content) if home.file else {}, keyed_source(deepcopy(source))
        # Former IDs are never dropped, since references may use them.
        former = [*ours.pop("formerly", ()), *theirs.pop("formerly", ()), draft.id, old_id]
        former = [old for old in dict.fromkeys(former) if old.lower() != record_id.lower()]
        base = {path: old for path, old in ours.pop("imported", {}).items() if path not in _ABOUT_THE_IMPORT}
        had, in_kb = _names(ours), _names_in_kb(ours, theirs, base)
        _rename(ours, {new: old for old, new in in_kb.items()})
        base = _followed(ours, theirs, base, by_text=draft.format == "latex")
        pinned = [
            f"{group}/{name}"
            for name, group in _names(ours).items()
            if join(old_id, in_kb.get(name, name)) in self._pinned
        ]
        merge = Merge(base, self._prefer, pinned, lambda value: self._as_source(value, old_id))
        data, hashes = merge.record(keyed_record(ours, theirs, base), theirs)
        _rename(data := as_lists(data), in_kb)
        problems = []
        for path, cause in merge.conflicts:
            remedy = "remove what refers to it" if path in pinned else "use --prefer kb or --prefer source"
            message = f"{record_id}: {path} {cause}, so kb's is kept; to settle it, {remedy}"
            problems.append(Problem(draft.file, draft.line, 1, "warning", "conflict", message))
        data |= {"formerly": former, "imported": {"id": draft.id, "format": draft.format} | hashes}
        renamed = {
            old for name, group in _names(data).items() for old in data[group][name].get("formerly", ())
        }
        return _Merged(
            data, problems, {join(old_id, name) for name in had.keys() - _names(data).keys() - renamed}
        )

    def _still_referred(self, homes: Mapping[str, Home], merged: Mapping[str, _Merged]) -> set[str]:
        """Of the deleted addresses, those that something other than prose will refer to."""
        if not (deleted := set[str]().union(*(each.deleted for each in merged.values()))):
            return set()
        report, found = self._project.report, set[str]()
        after = {home.file.id: merged[key].data for key, home in homes.items() if home.file}
        referrers = {
            (record_of(holder), target)
            for holders in report.references.values()
            for holder, targets in holders.items()
            for target in deleted.intersection(targets)
        }
        found.update(target for record_id, target in referrers if record_id not in after)
        for record_id in after.keys() & {record_id for record_id, _ in referrers}:
            references = _references_in(validate(record_id, after[record_id])[0])
            found.update(report.resolve(each, record_id) or "" for each in references)
        return found & deleted

    def _as_source(self, value: Any, within: str) -> Any:
        """The value with the source's address for each thing that has another in kb."""
        if isinstance(value, list):
            return [self._as_source(item, within) for item in value]
        if isinstance(value, dict):
            return {key: self._as_source(item, within) for key, item in value.items()}
        if not isinstance(value, str):
            return value
        if join(within, value) in self._project.report.groups:
            return split(self._source_address(join(within, value)))[1]
        return MENTION.sub(lambda match: self._source_address(match[0]), value)

    def _source_address(self, address: str) -> str:
        (record_id, name), report = split(address), self._project.report
        if not ((file := self._project.by_id.get(record_id)) and file.record and source_id(file)):
            return address
        if name and (group := report.groups.get(address)):
            former = getattr(report.entry(address), "formerly", ())
            name = next((old for old in former if f"{group}/{old}/text" in file.record.imported), name)
        return join(source_id(file), name) if name else source_id(file)

    def _settle_status(self, record_id: str, draft: Draft, theirs: Data) -> None:
        if "status" not in theirs:
            return
        allowed = self._statuses.get(kind_of(record_id))
        if not allowed or fold_word(theirs["status"]) in allowed:
            theirs["status"] = fold_word(theirs["status"])
            return
        status = theirs.setdefault("extra", {})["status"] = theirs.pop("status")
        message = f"'status' is kept under 'extra': '{status}' is not one of {', '.join(allowed)}"
        problem = Problem(draft.file, draft.line_of(status), 1, "warning", "kept-aside", message)
        self.problems[record_id].append(problem)


def _references_in(record: Record | None) -> Iterator[str]:
    return (text for _, role, text in (texts(record) if record else ()) if role.to)


def _names(data: Data) -> dict[str, str]:
    """The group of each entry."""
    return {name: group for group in ENTRIES for name in data.get(group, ())}


def _names_in_kb(ours: Data, theirs: Data, base: Hashes) -> dict[str, str]:
    """The new name of each imported entry that was renamed in kb."""
    names, given = _names(ours), _names(theirs)
    return {
        old: name
        for name, group in names.items()
        for old in ours[group][name].get("formerly", ())
        if old not in names and f"{group}/{old}/text" in base and name not in given
    }


def _rename(data: Data, names: dict[str, str]) -> None:
    for group in data.keys() & ENTRIES if names else ():
        data[group] = {names.get(name, name): entry for name, entry in data[group].items()}


def _followed(ours: Data, theirs: Data, base: Hashes, *, by_text: bool) -> Hashes:
    """What was added in kb follows a conjecture that becomes a theorem, and a lemma that gets a new label."""
    had, given = _names(ours), _names(theirs)
    new = [
        (item_hash(theirs[group][name].get("text")), name) for name, group in given.items() if name not in had
    ]
    counts = Counter(text for text, _ in new)
    by_hash = {text: name for text, name in new if by_text and counts[text] == 1}
    for old_name, old in had.items():
        if not (text := base.get(f"{old}/{old_name}/text")):
            continue
        name = old_name if old_name in given else by_hash.pop(text, old_name)
        group = given.get(name, old)
        if (group, name) == (old, old_name) or (group != old and not {old, group} <= {*STATEMENTS}):
            continue
        entry = ours.setdefault(group, {})[name] = ours[old].pop(old_name)
        if name != old_name:
            entry["formerly"] = [*(each for each in entry.get("formerly", ()) if each != name), old_name]
        if not ours[old]:
            del ours[old]
        start = f"{old}/{old_name}/"
        base = {
            (f"{group}/{name}/{p[len(start) :]}" if p.startswith(start) else p): v for p, v in base.items()
        }
    return base
