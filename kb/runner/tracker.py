"""Works out which of the project's files, and which libraries, each check could have seen.

What is read may be kept: in a module, by a fixture, in a cache. So a read is charged to the check or fixture
that is running and to every module whose code took part, and a check sees all that it reaches from there.
"""

import dis
import os
import re
import sys
import threading
from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path, PurePosixPath
from time import time_ns
from types import CodeType, FrameType, ModuleType
from typing import Any, NamedTuple

from kb.expect.evidence import open_sheets
from kb.model.digests import digest
from kb.runner import libraries
from kb.runner.forks import Forks
from kb.runner.places import Places, namespace

_EVERY_CHECK = "every check"
_BYSTANDERS = ("kb.", "_pytest.", "inspect.", "importlib.metadata.")
"""What these read is for their own purposes, whoever called them."""
_FOR_ITS_FOLDER = re.compile(r"(.*/)?conftest\.py|checks/(.*/)?__init__\.py")
_STORES = {dis.opmap["STORE_GLOBAL"], dis.opmap["STORE_ATTR"]}
_CLOCK_TICK = 10**7
"""Nanoseconds by which a file's times may lag."""
_TAPS = ("kb.runner.taps", "kb.runner.threads")


class Use(NamedTuple):
    how: str
    path: str
    state: str


class Library(NamedTuple):
    module: str


class Seen(NamedTuple):
    holders: set[Hashable]
    """The paths of modules, the fixtures, and the check itself."""
    files: dict[str, str]
    modules: set[str]
    """The top-level modules of libraries."""


class Tracker:
    def __init__(self, root: Path) -> None:
        self.places, self.forks = Places(root), Forks()
        self._running: Hashable = _EVERY_CHECK
        """The file being collected, the fixture being made for several checks, or the check."""
        self._entries: set[CodeType | None] = set()
        self._check: Hashable = None
        self._main = threading.get_ident()
        self._holds: defaultdict[Hashable, set[Hashable]] = defaultdict(set)
        self._written: defaultdict[Hashable, set[str]] = defaultdict(set)
        self._upkeep: set[str] = set()
        self._spawned: int | None = None
        """When the running check first started another program."""
        self._unsettled: defaultdict[Use, set[Hashable]] = defaultdict(set)
        """The running check's, which are charged to others only if it does not go on to write the file."""
        self._updatable: list[tuple[Hashable, Use]] = []
        self._before_import: dict[str, str] = {}
        self._listings: dict[str, set[str]] = {}
        self._names: dict[str, set[str]] = {}
        self._modules: dict[str, ModuleType] = {}
        self._submodules: defaultdict[Hashable, dict[str, str]] = defaultdict(dict)
        for module in list(sys.modules.values()):
            if self.places.module(module):
                self._holds[_EVERY_CHECK].add(self._loaded(namespace(module)["__file__"]))

    def begin(self, check: str, test: Any) -> None:
        self._running = self._check = check
        self._spawned = None
        self._unsettled.clear()
        self.enter(test)

    def enter(self, function: Any) -> None:
        """pytest is about to call a test or a fixture."""
        self._entries.add(getattr(function, "__code__", None))

    @contextmanager
    def within(self, holder: Hashable) -> Iterator[None]:
        outer, self._running = self._running, holder
        if outer != _EVERY_CHECK:
            self._holds[outer].add(holder)
        try:
            yield
        finally:
            self._running = outer

    def nearest(self, frame: FrameType) -> Hashable:
        """The module that is being imported, or else what is running."""
        for each in _outwards(frame):
            if each.f_code.co_name == "<module>" and (path := self.places.source(each.f_code.co_filename)):
                return path
        return self._running

    def touched(self, frame: FrameType | None, how: str, file: Any) -> None:
        """`how` is `read`, `list`, `stat`, `write`, or `update` for a file that may be read and written."""
        if frame is None:
            return
        file = os.fsdecode(file)
        is_source, matters = how == "read" and file.endswith(".py"), not self._is_bystander(frame, file)
        if not (matters or is_source) or not (found := self.places.find(file)):
            return
        (inputs, path), nearest = found, self.nearest(frame)
        if how == "write":
            self._wrote(nearest, path, is_upkeep=not open_sheets and nearest in (self._check, _EVERY_CHECK))
            self.forks.tell(how, path, "")
            return
        if how == "read" and os.path.isdir(file):  # noqa: PTH112 - it never raises
            how = "stat"
        # The state is taken first, so that an edit during the run leaves it out of date.
        way = "read" if how == "update" else how
        use = Use(way, path, inputs.state(way, path))
        if is_source:
            self._before_import[path] = use.state
        if not matters:
            return
        self.forks.tell(*use._replace(how=how))
        if how == "list" and use.state:
            self._listings[use.state] = set(inputs.names(path))
        if self._is_programs_output(file):
            self._wrote(nearest, path)
        if how == "update":
            self._updatable.append((nearest, use))
        if nearest == self._check:
            self._unsettled[use] |= self._holders(frame)
        elif not self._is_own(use, self._written[nearest]):
            self._charge(frame, use)

    def spawning(self) -> None:
        self._spawned = self._spawned or time_ns() - _CLOCK_TICK

    def _is_programs_output(self, file: str) -> bool:
        if self._spawned is None or file.endswith(".py") or not Path(file).is_file():
            return False
        return Path(file).stat().st_ctime_ns >= self._spawned

    def _wrote(self, holder: Hashable, path: str, *, is_upkeep: bool = False) -> None:
        """What a test's body writes may be data for another check, which must then run again."""
        self._written[holder].add(path)
        self._upkeep.add(f"list {PurePosixPath(path).parent}")
        if is_upkeep and not path.endswith(".py"):
            self._upkeep |= {f"read {path}", f"stat {path}"}

    def upkeep(self) -> list[str]:
        """The uses that the run has itself outdated since it was last asked, as by saving its timings."""
        uses, self._upkeep = self._upkeep, set()
        return sorted(uses)

    def executed(self, frame: FrameType | None, code: Any) -> None:
        if getattr(code, "co_name", "") == "<module>" and self.places.source(code.co_filename):
            path = self._loaded(code.co_filename)
            self._names[path] = set(_names_in(code))
            self._charge_module(frame, path)

    def imported(self, frame: FrameType, name: str, parts: Iterable[str]) -> bool:
        """Returns whether the same import by the same module would tell nothing new."""
        top, caller = name.partition(".")[0], _name_of(frame).partition(".")[0]
        ours = self.places.module(sys.modules.get(top)) or self.places.holds(sys.modules.get(top))
        if not ours and (top in sys.stdlib_module_names or top in ("kb", "_pytest") or caller == "kb"):
            return True
        on_behalf = caller in sys.stdlib_module_names or caller == "_pytest"
        importer = self.places.source(frame.f_code.co_filename)
        if not (ours or on_behalf or importer):
            libraries.imports[caller].add(top)
            return True
        is_held = bool(importer) and frame.f_code not in self._entries
        if not ours and top in sys.modules:
            if any(self.places.source(each.f_code.co_filename) for each in _outwards(frame)):
                self._charge(frame, Library(top))
            return is_held
        known = namespace(sys.modules.get(name))
        words = name.split(".")
        for count, word in enumerate(words):
            self._imported_part(frame, ".".join(words[:count]), word)
        for part in known.get("__all__", ()) if "*" in parts else parts:
            if "__path__" in known and (f"{name}.{part}" in sys.modules or part not in known):
                self._imported_part(frame, name, part)
        return is_held

    def _imported_part(self, frame: FrameType, package: str, word: str) -> None:
        module, parent = sys.modules.get(f"{package}.{word}" if package else word), sys.modules.get(package)
        if path := self.places.module(module):
            if path not in self._holds:
                self._loaded(namespace(module)["__file__"])
            self._modules[path] = module  # type: ignore[assignment]
            if package:
                self._submodules[self.places.module(parent)][word] = path
            self._charge_module(frame, path)
        elif module is None:
            for folder in namespace(parent).get("__path__", ()) if package else sys.path:
                for name in (word, f"{word}.py"):
                    if found := self.places.find(str(Path(folder, name))):
                        self._charge(frame, Use("stat", found[1], found[0].state("stat", found[1])))

    def _loaded(self, file: str) -> str:
        found = self.places.find(file)
        assert found
        inputs, path = found
        self._holds[path].add(
            Use("read", path, self._before_import.pop(path, "") or inputs.state("read", path))
        )
        return path

    def _charge_module(self, frame: FrameType | None, path: str) -> None:
        holders = self._holders(frame)
        # A `conftest.py` that pytest loads, and its package, count only for the checks below it.
        if holders == {_EVERY_CHECK} and _FOR_ITS_FOLDER.fullmatch(path):
            return
        for holder in holders:
            self._holds[holder].add(path)

    def _charge(self, frame: FrameType, held: Hashable) -> None:
        for holder in self._holders(frame):
            self._holds[holder].add(held)

    def _is_bystander(self, frame: FrameType, file: str) -> bool:
        # Tracebacks and warnings quote source through `linecache`.
        bystanders = (*_BYSTANDERS, "linecache.") if file.endswith(".py") else _BYSTANDERS
        for each in _outwards(frame):
            code, name = each.f_code, _name_of(each)
            if self.places.source(code.co_filename):
                return False
            is_library_loading = code.co_name == "<module>" and not code.co_filename.startswith("<")
            if is_library_loading or (name not in _TAPS and f"{name}.".startswith(bystanders)):
                return True
        return False

    def _holders(self, frame: FrameType | None) -> set[Hashable]:
        holders: set[Hashable] = set()
        frames = list(_outwards(frame))
        if threading.get_ident() != self._main:
            # It works for whatever is waiting for it.
            frames += _outwards(sys._current_frames().get(self._main))
        for each in frames:
            if path := self.places.source(each.f_code.co_filename):
                if each.f_code.co_name == "<module>":
                    return {path, *holders}
                holders.update(self._keepers(each, path) if each.f_code in self._entries else [path])
        return {self._running, *holders}

    def _keepers(self, frame: FrameType, path: str) -> Iterator[str]:
        """The modules in which a test or a fixture can leave something, going by the names in its code."""
        names, spaces = frame.f_code.co_names, [frame.f_globals]
        if _STORES.intersection(frame.f_code.co_code[::2]) or frame.f_code.co_freevars:
            yield path
        for space in spaces:
            for value in [space[name] for name in names if name in space]:
                if isinstance(value, ModuleType):
                    if self.places.module(value) and not any(namespace(value) is s for s in spaces):
                        spaces.append(namespace(value))
                elif self._can_keep(value):
                    if space is frame.f_globals:
                        yield path
                    for other, module in list(self._modules.items()):
                        if any(each is value for each in list(namespace(module).values())):
                            yield other

    def _can_keep(self, value: object) -> bool:
        kind = type(value)
        is_ours = self.places.module(sys.modules.get(kind.__module__))
        return bool(issubclass(kind, dict | list | set) or hasattr(kind, "cache_info") or is_ours)

    def seen(self, file: str, fixtures: Mapping[Any, object]) -> Seen:
        """By a check that has just ended, given its shared fixtures' values, or by a failed import."""
        self._hear_forks()
        keepers = [fixture for fixture, value in fixtures.items() if self._can_keep(value)]
        reached = self._reached([self._check, _EVERY_CHECK, file, *_around(file), *fixtures])
        self._infer_writes()
        written = set[str]().union(*(self._written.get(holder, ()) for holder in reached))
        files: dict[str, str] = {}
        for use in {*self._unsettled, *(each for each in reached if isinstance(each, Use))}:
            if not self._is_own(use, written):
                settled = self._with_own_files(use, written)
                for holder in (*self._unsettled[use], *keepers) if use in self._unsettled else ():
                    self._holds[holder].add(settled)
                key = f"{use.how} {use.path}"
                files[key] = settled.state if files.get(key, settled.state) == settled.state else "unsteady"
        self._holds.pop(self._check, None)
        self._running, self._check = _EVERY_CHECK, None
        self._unsettled.clear()
        modules = {each.module for each in reached if isinstance(each, Library)}
        return Seen(reached, dict(sorted(files.items())), modules)

    def _infer_writes(self) -> None:
        """Of files that are open for update."""
        inputs = self.places.inputs
        changed = [(by, use) for by, use in self._updatable if inputs.state("read", use.path) != use.state]
        for holder, use in changed:
            self._wrote(holder, use.path, is_upkeep=holder != self._check)
        # What a module or a shared fixture opened stays open.
        self._updatable = [each for each in self._updatable if each[0] != self._check and each not in changed]

    def _hear_forks(self) -> None:
        for how, path, state in self.forks.told():
            if how == "write":
                self._wrote(self._check, path)
                continue
            use = Use("read" if how == "update" else how, path, state)
            self._unsettled[use].add(self._check)
            if how == "update":
                self._updatable.append((self._check, use))

    def _is_own(self, use: Use, written: set[str]) -> bool:
        """In a folder that it made, only a file that it looked for in vain can be someone else's."""
        if not written or use.path in written:
            return bool(written)
        is_inside = any(str(folder) in written for folder in PurePosixPath(use.path).parents)
        return is_inside and bool(use.state or self.places.inputs.state("stat", use.path))

    def _reached(self, waiting: list[Hashable]) -> set[Hashable]:
        reached: set[Hashable] = set()
        while waiting:
            while waiting:
                if (holder := waiting.pop()) not in reached:
                    reached.add(holder)
                    waiting += self._holds.get(holder, ())
            # `import a` is enough for `a.b.f()`, once anyone has imported `a.b`.
            inner = [
                item for p in reached.intersection(self._submodules) for item in self._submodules[p].items()
            ]
            waiting = [
                path
                for word, path in inner
                if path not in reached and any(word in self._names[p] for p in self._names.keys() & reached)
            ]
        return reached

    def _with_own_files(self, use: Use, written: set[str]) -> Use:
        """A listing is brought up to date if only the check itself has changed it."""
        if use.how == "list" and written and use.state in self._listings:
            with suppress(OSError):
                names = self.places.inputs.names(use.path)
                if all(
                    str(PurePosixPath(use.path, n)) in written for n in self._listings[use.state] ^ {*names}
                ):
                    self._listings[digest(names)] = set(names)
                    return use._replace(state=digest(names))
        return use


def _outwards(frame: FrameType | None) -> Iterator[FrameType]:
    """As far as pytest's session, which a script of the project's may have started."""
    while frame:
        yield frame
        frame = None if _name_of(frame) in ("_pytest.main", "_pytest.config") else frame.f_back


def _name_of(frame: FrameType) -> str:
    return str(frame.f_globals.get("__name__"))


@cache
def _around(file: str) -> list[str]:
    """What pytest loads on its way to a file or a folder."""
    folders = PurePosixPath(file, "_").parents
    return [str(folder / name) for folder in folders for name in ("conftest.py", "__init__.py")]


def _names_in(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for inner in code.co_consts:
        if isinstance(inner, CodeType):
            yield from _names_in(inner)
