"""The records and `kb.lock` as a checkout of some commit would have them, with its links and submodules."""

import os
import re
from collections import deque
from collections.abc import Collection
from contextlib import ExitStack
from pathlib import Path
from typing import NamedTuple

from kb.model.problems import KbError
from kb.store import git
from kb.store.folders import is_shown, real
from kb.store.records import is_record_name

_FOLDER, _LINK, _SUBMODULE = b"40000", b"120000", b"160000"
_MOST_LINKS = 40


class Checkout(NamedTuple):
    files: dict[str, bytes]
    """By path from the project's root."""
    unknown: dict[str, str]
    """The files and folders that git cannot give, each with the reason."""


def checkout(root: Path, ref: str, today: Collection[str]) -> Checkout:
    """`today` are the paths that the records have now."""
    top = git.top_of(root)
    with ExitStack() as stack:
        tree = _Tree(top, git.commit_of(root, ref), stack)
        found = _records(tree, root)
    new = {path for path in today if path not in found.files and not holder(path, found.unknown)}
    ignored = tree.ignored() if new else set()
    # Folders sort before what they hold.
    for path in sorted(new.union(f.as_posix() for each in new for f in Path(each).parents[:-1])):
        place = real(file := root / path)
        places = (real(file.parent) / file.name, place, *place.parents)
        if not (ignored.isdisjoint(places) or holder(path, found.unknown)):
            found.unknown[path] = "git ignores it"
    return found


def holder(path: str, places: Collection[str]) -> str:
    """The one of `places` that is this path or a folder above it, or nothing."""
    while path and path not in places:
        path = path.rpartition("/")[0]
    return path


class _Unknown(Exception):
    pass


class _Repository(NamedTuple):
    top: Path
    options: tuple[str, ...]
    commit: str
    objects: git.Objects


class _Entry(NamedTuple):
    mode: bytes
    name: str
    """Of its object."""
    repository: _Repository


class _Tree:
    """A commit laid over its working folder, so that places are absolute paths."""

    def __init__(self, top: Path, commit: str, stack: ExitStack) -> None:
        self.top, self._stack = top, stack
        self._repositories: list[_Repository] = []
        self._tops = {top: _Entry(_FOLDER, f"{commit}^{{tree}}", self._open(top, (), commit))}
        self._listings: dict[Path, dict[str, _Entry]] = {}

    def follow(self, folder: Path, path: str) -> Path | None:
        """Where a path leads from a folder that is no link. None if it leads nowhere."""
        place, left, links = folder, deque(Path(path).parts), 0
        while left:
            if (name := left.popleft()) == "..":
                place = place.parent
            elif name == self.top.anchor or not place.is_relative_to(self.top):
                # Outside the repository there is only today's disk, whose links may lead back in.
                place = real(place / name)
                if place.is_relative_to(self.top) and place != self.top:
                    left.extendleft(reversed(place.relative_to(self.top).parts))
                    place = self.top
            elif not (entry := self.listing(place).get(name)):
                return None
            elif entry.mode != _LINK:
                place /= name
            elif (links := links + 1) > _MOST_LINKS:
                return None
            else:
                left.extendleft(reversed(Path(os.fsdecode(self.read(place / name))).parts))
        return place

    def is_folder(self, place: Path) -> bool:
        if place.is_relative_to(self.top):
            return self._entry(place).mode in (_FOLDER, _SUBMODULE)
        return not os.path.isfile(place)  # noqa: PTH113 - it never raises

    def read(self, place: Path, kind: bytes = b"blob") -> bytes:
        _, name, repository = self._entry(place)
        if (content := repository.objects.read(name, kind)) is None:
            raise KbError(f"git cannot read {place} as it was at {repository.commit}")
        return content

    def listing(self, folder: Path) -> dict[str, _Entry]:
        if folder not in self._listings:
            mode, name, repository = self._entry(folder)
            if mode == _SUBMODULE:
                repository = self._submodule(folder, name, repository)
                self._tops[folder] = _Entry(_FOLDER, f"{name}^{{tree}}", repository)
            rows = self.read(folder, b"tree") if self.is_folder(folder) else b""
            row = rb"(?s)(\d+) ([^\0]+)\0(.{%d})" % (len(repository.commit) // 2)
            self._listings[folder] = {
                os.fsdecode(name): _Entry(mode, digest.hex(), repository)
                for mode, name, digest in re.findall(row, rows)
            }
        return self._listings[folder]

    def ignored(self) -> set[Path]:
        """What git ignores today, in the repositories that were read."""
        others = ("ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory")
        return {
            top / name
            for top, options, *_ in self._repositories
            if top.is_dir()
            for name in git.listed(top, *options, *others)
        }

    def _entry(self, place: Path) -> _Entry:
        if not place.is_relative_to(self.top):
            raise _Unknown("it links to a place outside the repository")
        return self._tops.get(place) or self.listing(place.parent)[place.name]

    def _open(self, top: Path, options: tuple[str, ...], commit: str) -> _Repository:
        objects = self._stack.enter_context(git.objects(self.top, *options))
        self._repositories.append(_Repository(top, options, commit, objects))
        return self._repositories[-1]

    def _submodule(self, place: Path, commit: str, parent: _Repository) -> _Repository:
        if place.is_dir() and not any(place.iterdir()):
            raise _Unknown("its submodule is not checked out; run `git submodule update --init --recursive`")
        for folder in (place / ".git", *self._kept(place, parent)):
            options = (f"--git-dir={folder}", "--work-tree=.")
            if git.run(self.top, *options, "cat-file", "-t", commit):
                return self._open(place, options, commit)
        raise _Unknown(f"its submodule was at commit {commit[:12]}, which is not here; fetch it")

    def _kept(self, place: Path, parent: _Repository) -> list[Path]:
        """Where git keeps a submodule, even one that has since been moved or removed."""
        found = git.run(self.top, *parent.options, "rev-parse", "--git-path", "modules").removesuffix(b"\n")
        modules = real(self.top / os.fsdecode(found))
        folders = []
        settings = ("config", "-z", "--list", "--blob", f"{parent.commit}:.gitmodules")
        for setting in git.listed(self.top, *parent.options, *settings):
            match = re.fullmatch(r"submodule\.(.+)\.path\n(.+)", setting)
            if match and parent.top / match[2] == place:
                folders.append(real(modules / match[1]))
        # A name with `..` could choose settings that a commit supplied, and those can run programs.
        return [folder for folder in folders if folder.is_relative_to(modules)]


def _records(tree: _Tree, root: Path) -> Checkout:
    """It keeps the rules of `folders.walk`: never upwards, and each folder once, by its own path first."""
    found, entered, top = Checkout({}, {}), set[Path](), None
    waiting, links = deque([("kb.lock", root), ("records", root)]), deque[tuple[str, Path]]()
    while waiting or links:
        path, parent = (waiting or links).popleft()
        name = path.rpartition("/")[2]
        try:
            place = tree.follow(tree.top, str(root / name)) if top is None else tree.follow(parent, name)
            if place is None or place in entered:
                continue
            if path == "kb.lock" or not tree.is_folder(place):
                if path == "kb.lock" or is_record_name(name):
                    found.files[path] = tree.read(place)
            elif top is None or not (parent.is_relative_to(place) or top.is_relative_to(place)):
                listing, top = tree.listing(place), top or place
                entered.add(place)
                for name in sorted(filter(is_shown, listing)):
                    (links if listing[name].mode == _LINK else waiting).append((f"{path}/{name}", place))
        except _Unknown as reason:
            found.unknown[path] = str(reason)
    return found
