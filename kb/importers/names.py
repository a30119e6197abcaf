"""What sources call one another by: a file's name, an alias, a title, or the label of something inside."""

import unicodedata
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from pathlib import PurePath
from typing import Any, Literal

from kb.importers.drafts import Draft
from kb.model.roles import STATEMENTS
from kb.project import Project

Sort = Literal["file", "alias", "title", "label"]
_Index = dict[tuple[Sort, str], dict[str, str]]
"""The records that have a name. For a label, each has the anchor that it stands for, if any."""


class Names:
    def __init__(self, project: Project, drafts: Mapping[str, Draft]) -> None:
        self._project, self._drafts = project, drafts

    def record(self, name: str) -> list[str]:
        """The records that a wiki link may mean: by a file's name, or else an alias, or else a title."""
        files = self.file(name.rpartition("/")[2])
        return files or list(self._look_up("alias", name) or self._look_up("title", name))

    def file(self, stem: str) -> list[str]:
        return list(self._look_up("file", stem))

    def label(self, label: str) -> Mapping[str, str]:
        return self._look_up("label", label)

    def _look_up(self, sort: Sort, name: str) -> Mapping[str, str]:
        key = sort, _folded(name)
        return self._arriving.get(key) or self._stored.get(key, {})

    @cached_property
    def _arriving(self) -> _Index:
        return _index(
            (
                draft.id,
                _names(PurePath(draft.file).stem, draft.data, draft.loose | draft.data.get("extra", {})),
            )
            for draft in self._drafts.values()
            if draft.format == "note"
        )

    @cached_property
    def _stored(self) -> _Index:
        """Those of earlier imports, so that one file can be imported again alone."""
        return _index(
            (key, _names(record.imported.get("file", ""), vars(record), record.extra))
            for key, file in self._project.by_id.items()
            if key not in self._drafts and (record := file.record) and not record.placeholder
        )


def _names(stem: str, data: Mapping[str, Any], extra: Mapping[str, Any]) -> Iterator[tuple[Sort, str, str]]:
    yield "file", stem, ""
    yield "title", data.get("title", ""), ""
    aliases = extra.get("aliases") or extra.get("alias") or []
    for alias in aliases if isinstance(aliases, list) else str(aliases).split(","):
        yield "alias", str(alias), ""
    for group in STATEMENTS:
        yield from (("label", name, name) for name in data.get(group, ()))
    if isinstance(labels := extra.get("labels"), dict):
        yield from (("label", label, str(anchor or "")) for label, anchor in labels.items())


def _index(records: Iterable[tuple[str, Iterable[tuple[Sort, str, str]]]]) -> _Index:
    index: _Index = {}
    for record_id, names in records:
        for sort, name, anchor in names:
            if name:
                index.setdefault((sort, _folded(name)), {})[record_id] = anchor
    return index


def _folded(name: str) -> str:
    return unicodedata.normalize("NFC", name.strip()).casefold()
