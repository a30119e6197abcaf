"""Knows an import that would change nothing, and what it would report, without parsing a note or a record."""

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict
from pathlib import Path

from kb.importers.sources import Sources
from kb.importers.summary import ImportSummary
from kb.importers.vaults import Vaults
from kb.model.digests import digest, digest_bytes
from kb.model.problems import Problem
from kb.project import Project
from kb.store import journal
from kb.store.cache import Memo
from kb.store.folders import read_file
from kb.store.records import MAX_BYTES, record_paths
from kb.store.settings import read_settings


class Repeat:
    def __init__(self, root: Path, paths: Sequence[Path], options: object, sources: Sources) -> None:
        self._root, self._paths, self._settings = root, paths, read_settings(root)
        self._memo = Memo(root, "imports", self._settings)
        self._command = [str(root), [str(path.absolute()) for path in paths], options]
        self._sources = digest_bytes(repr(sources).encode(errors="backslashreplace"))

    def outcome(self) -> ImportSummary | None:
        """None unless the sources, the records and every other file that was looked for are as they were."""
        kept = self._memo.get(self._command)
        if not kept or kept["sources"] != self._sources or (self._root / journal.FOLDER).exists():
            return None
        try:
            records = {path: read_file(self._root / path, MAX_BYTES + 1) for path in record_paths(self._root)}
        except OSError:
            return None
        if (
            kept["records"] == _digest(records)
            and all(os.path.lexists(self._root / path) for path in kept["images"])
            and Vaults(self._paths).would_see(kept["seen"])
        ):
            problems = [Problem(**problem) for problem in kept["outcome"].pop("problems")]
            return ImportSummary(**kept["outcome"], problems=problems)
        return None

    def keep(self, outcome: ImportSummary, project: Project, vaults: Vaults, images: Iterable[str]) -> None:
        """`outcome` is that of importing into this project, which has these copies of images."""
        kept = {
            "sources": self._sources,
            "records": _digest({path: file.content for path, file in project.files.items()}),
            "images": list(images),
            "seen": list(vaults.seen),
            "outcome": asdict(outcome),
        }
        if project.settings == self._settings:
            self._memo.put(self._command, kept)


def _digest(records: Mapping[str, bytes]) -> str:
    return digest({path: digest_bytes(content) for path, content in records.items()})
