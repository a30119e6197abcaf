"""The past versions of some records, from whichever repositories hold them."""

import glob
import heapq
import math
import os
from collections import ChainMap
from collections.abc import Callable, Collection, Iterator, Mapping
from functools import cache, partial
from pathlib import Path

from kb.model.address import ID
from kb.store import git
from kb.store.folders import real
from kb.store.records import id_of

_LOG = ("log", "--no-show-signature", "--no-follow", "--full-history")

_History = list[Callable[[], dict[str, bytes]]]
"""For each version, the newest first, a reader of its records by ID. Most are never read."""


def versions(
    root: Path, record_ids: Collection[str], files: Mapping[str, bytes], most: int
) -> Iterator[dict[str, bytes]]:
    """These records as files, as each commit that touched one of them left them. The newest comes first.

    `files` are theirs today. Where they lie in several repositories, the versions of each are combined.
    Those may never have stood together, so the caller must recognise what it seeks.
    """
    ids = [record_id for record_id in record_ids if ID.fullmatch(record_id)]
    logs: dict[Path | None, _Log] = {}

    def log_of(place: Path) -> _Log:
        top = next((folder for folder in place.parents if os.path.lexists(folder / ".git")), None)
        return logs.setdefault(top, _Log(top or Path(place.anchor), ids))

    own, linked = log_of(root / "records"), {}
    own.folders.add(root / "records")
    for path, content in files.items():
        own.files[root / path] = id_of(path)
        own.links.update(root / folder for folder in Path(path).parents if (root / folder).is_symlink())
        log = log_of(place := real(root / path))
        log.files[place] = id_of(path)
        log.folders.add(place.parent)
        if place != root / path:
            linked[id_of(path)] = content
    histories = [history for top, log in logs.items() if top and (history := log.history(most))]
    # What lies behind a link may be in no repository, and still be part of what the others say.
    if linked.keys() - {record_id for history in histories for record_id in history[0]()}:
        histories.append([linked.copy, dict])
    for ages in _youngest([len(history) for history in histories], most * len(histories)):
        records = ChainMap(*(history[age - 1]() for history, age in zip(histories, ages, strict=True)))
        yield {f"records/{record_id}.yaml": content for record_id, content in records.items()}


def _youngest(lengths: list[int], most: int) -> list[tuple[int, ...]]:
    """An age in each history, from 1. Ordering by product goes far back in one before it does so in two."""
    found: list[tuple[int, ...]] = [()]
    for length in lengths:
        longer = [(*ages, age) for ages in found for age in range(1, length + 1)]
        found = heapq.nsmallest(most, longer, key=math.prod)
    return found


class _Log:
    """Where in one repository to look for some records."""

    def __init__(self, top: Path, ids: list[str]) -> None:
        self.top, self.ids = top, ids
        self.folders: set[Path] = set()
        self.links: set[Path] = set()
        self.files: dict[Path, str] = {}
        """With the ID of each, which a link's target need not have as its name."""

    def history(self, most: int) -> _History:
        patterns = [f":(literal){self._name(place)}" for place in (*self.files, *self.links)]
        patterns += [
            f":(glob,icase){glob.escape(self._name(folder))}/**/{record_id}.y*ml"
            for folder in self.folders
            for record_id in self.ids
        ]
        commits = git.run(self.top, *_LOG, "--format=%H", f"-n{most}", "--", *patterns).decode().split()
        names = git.listed(self.top, *_LOG, "--format=", "--name-only", "--no-renames", "-z", "--", *patterns)
        places = [(self._name(place), record_id) for place, record_id in self.files.items()]
        places += [(name, id_of(name)) for name in sorted(set(names)) if id_of(name) in self.ids]
        return [cache(partial(self._read, commit, places)) for commit in commits]

    def _read(self, commit: str, places: list[tuple[str, str]]) -> dict[str, bytes]:
        found: dict[str, bytes] = {}
        with git.objects(self.top) as objects:
            for name, record_id in places:
                if record_id not in found and "\n" not in name and (text := objects.read(f"{commit}:{name}")):
                    found[record_id] = text
        return found

    def _name(self, place: Path) -> str:
        return place.relative_to(self.top).as_posix()
