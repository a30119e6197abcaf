"""What earlier imports left in the project, so that a paper finds its own records and no other's."""

from collections.abc import Collection, Iterable, Mapping
from functools import cached_property
from typing import Any

from rapidfuzz import fuzz, process

from kb.importers.merge import hashes, item_hash
from kb.model.records import Record
from kb.project import Project

_ALIKE = 70
"""Percent."""


class Earlier:
    def __init__(self, project: Project) -> None:
        self._project = project
        self.resolve = project.report.resolve

    def records(self, paper_id: str) -> dict[str, Record]:
        """Those of a paper or of its chapters, by the ID that their source gave them."""
        start = f"{paper_id}-".lower()
        return {
            key: record for key, record in self._from_latex.items() if f"{key}-".lower().startswith(start)
        }

    @cached_property
    def _from_latex(self) -> dict[str, Record]:
        # Looking inside every record would take longer than the import.
        records = (file.record for file in self._project.by_id.values() if b"latex" in file.content)
        return {r.imported.get("id", ""): r for r in records if r and r.imported.get("format") == "latex"}

    def is_another_paper(self, paper_id: str, title: str, texts: Iterable[str]) -> bool:
        """Most papers are called `main.tex`. Two are different if their titles are, and no text is alike."""
        records = self.records(paper_id).values()
        titles = {record.imported.get(key) for record in records for key in ("title", "venue")}
        if not records or not title or item_hash(title) in titles:
            return False
        old = [statement.text for record in records for _, _, statement in record.statements()]
        return not any(process.extractOne(text, old, scorer=fuzz.ratio, score_cutoff=90) for text in texts)

    def former_chapter(self, paper_id: str, ids: Collection[str], data: Mapping[str, Any]) -> str | None:
        """The record that a chapter had under another title or label: it has most of what that had."""
        given = {value for path, value in hashes(dict(data)).items() if _is_text(path)}
        for old_id, record in self.records(paper_id).items():
            had = {value for path, value in record.imported.items() if _is_text(path)}
            if old_id not in ids and 2 * len(had & given) > len(had):
                return old_id
        return None

    def left_behind(self, paper_id: str, title: str, ids: Collection[str]) -> list[str]:
        """Its records that it gives no more. Only their title tells its chapters from `main-2.tex`."""
        return [
            old_id
            for old_id, record in self.records(paper_id).items()
            if old_id not in ids
            and (old_id == paper_id or record.imported.get("venue") == ((title and item_hash(title)) or None))
        ]

    def unlabelled(self, paper_id: str, made_up: Mapping[str, str]) -> dict[str, str]:
        """For each name made from a text, the one that the entry had before its text was edited."""
        old = {
            name: entry.text
            for record in self.records(paper_id).values()
            for group in ("definitions", "results", "claims", "assumptions")
            for name, entry in getattr(record, group).items()
            if f"{group}/{name}/text" in record.imported and is_made_up(name)
        }
        gone = {name: text for name, text in old.items() if name not in made_up}
        found = {}
        for name, text in made_up.items():
            if name not in old and (
                best := process.extractOne(text, gone, scorer=fuzz.ratio, score_cutoff=_ALIKE)
            ):
                found[name] = best[2]
                del gone[best[2]]
        return found

    def is_another_work(self, record_id: str, title: str) -> bool:
        r"""Papers give their `\bibitem`s short keys, such as `1`."""
        file = self._project.by_id.get(self.resolve(record_id) or "")
        record = file.record if file else None
        return bool(record and not record.placeholder and fuzz.partial_ratio(record.title, title) < _ALIKE)


def is_made_up(name: str) -> bool:
    digits = name.rpartition("-")[2]
    return len(digits) == 6 and set(digits) <= set("0123456789abcdef")


def _is_text(path: str) -> bool:
    return path.startswith("sections/") or (path.endswith("/text") and path.count("/") == 2)
