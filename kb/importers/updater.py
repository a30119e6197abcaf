"""Gives one record the content of its source, around what the user has made of it in kb."""

from functools import cached_property
from typing import Any

from kb.edit.long_form import read_long
from kb.importers.destinations import Home, source_id
from kb.importers.drafts import Draft
from kb.importers.merge import Hashes, Merge, Side
from kb.importers.references import References
from kb.model.address import ID, join, kind_of
from kb.model.problems import Problem
from kb.model.spellings import fold_word
from kb.project import Project

Data = dict[str, Any]


class Updater:
    def __init__(self, project: Project, references: References, prefer: Side | None) -> None:
        self._project, self._references, self._prefer = project, references, prefer
        self._statuses = project.settings.statuses()
        self._source_ids = {
            key: old for key, file in project.by_id.items() if (old := source_id(file)) not in ("", key)
        }
        self.problems: list[Problem] = []
        self.wanted: set[str] = set()
        """The records that are referred to and absent."""

    def updated(self, record_id: str, home: Home) -> Data:
        """The record in its long form."""
        draft, wanted = home.draft, set[str]()
        self.problems += draft.problems
        theirs = self._references.linked(draft, wanted)
        self._settle_status(record_id, draft, theirs)
        ours = read_long(home.file.content) if home.file else {}
        # Former IDs are never dropped, since references may use them.
        former = [*ours.pop("formerly", ()), *theirs.pop("formerly", ()), draft.id, (home.file or draft).id]
        former = [old for old in dict.fromkeys(former) if old.lower() != record_id.lower()]
        data, hashes = self._merged(home, ours, theirs)
        if home.file and wanted:
            # What the user has deleted needs no placeholder.
            wanted = set(filter(repr(data).__contains__, wanted))
        self.wanted |= wanted
        return data | {"formerly": former, "imported": {"id": draft.id, "format": draft.format} | hashes}

    def _merged(self, home: Home, ours: Data, theirs: Data) -> tuple[Data, Hashes]:
        base = {path: old for path, old in ours.pop("imported", {}).items() if path not in ("id", "format")}
        in_kb = _names_in_kb(ours, theirs, base)
        _rename_claims(ours, {new: old for old, new in in_kb.items()})
        record_id = (home.file or home.draft).id
        pinned = [
            f"claims/{name}"
            for name in ours.get("claims", {}).keys() - theirs.get("claims", {}).keys()
            if f"claims/{name}/text" in base and join(record_id, in_kb.get(name, name)) in self._referred
        ]
        merge = Merge(base, self._prefer, pinned, self._as_source)
        data, hashes = merge.record(ours, theirs)
        _rename_claims(data, in_kb)
        for path, cause in merge.conflicts:
            remedy = "remove what refers to it" if path in pinned else "use --prefer kb or --prefer source"
            message = f"{record_id}: {path} {cause}, so kb's is kept; to settle it, {remedy}"
            self.problems.append(Problem(home.draft.file, home.draft.line, 1, "warning", "conflict", message))
        return data, hashes

    def _as_source(self, value: Any) -> Any:
        """The value with the source's ID for each record that has another in kb."""
        if isinstance(value, list):
            return list(map(self._as_source, value))
        if not (self._source_ids and isinstance(value, str)):
            return value
        return ID.sub(lambda match: self._source_ids.get(match[0], match[0]), value)

    def _settle_status(self, record_id: str, draft: Draft, theirs: Data) -> None:
        if "status" not in theirs:
            return
        allowed = self._statuses.get(kind_of(record_id))
        if not allowed or fold_word(theirs["status"]) in allowed:
            theirs["status"] = fold_word(theirs["status"])
            return
        status = theirs.setdefault("extra", {})["status"] = theirs.pop("status")
        message = f"'status' is kept under 'extra': '{status}' is not one of {', '.join(allowed)}"
        self.problems.append(Problem(draft.file, draft.line_of(status), 1, "warning", "kept-aside", message))

    @cached_property
    def _referred(self) -> set[str]:
        """Every address that something other than prose refers to."""
        keys = self._project.report.references.values()
        return {target for holders in keys for targets in holders.values() for target in targets}


def _names_in_kb(ours: Data, theirs: Data, base: Hashes) -> dict[str, str]:
    """The new name of each imported claim that was renamed in kb."""
    claims = ours.get("claims", {})
    return {
        old: name
        for name, claim in claims.items()
        for old in claim.get("formerly", ())
        if old not in claims and f"claims/{old}/text" in base and name not in theirs.get("claims", {})
    }


def _rename_claims(data: Data, names: dict[str, str]) -> None:
    if names and "claims" in data:
        data["claims"] = {names.get(name, name): claim for name, claim in data["claims"].items()}
