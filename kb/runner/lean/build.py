"""Has Lake build every module, and finds out which are up to date.

A failed build leaves old `.olean` files about. So one counts only if Lake names it in a run that succeeds,
and Lake's log serves only to guess which to ask for, and to explain.
"""

import json
import re
from collections.abc import Collection, Mapping
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from kb.model.lean import name_parts
from kb.reasoning.flow import reachable
from kb.runner.lean.programs import Fault, Finished, Programs, excerpt
from kb.runner.lean.workspace import Module, Workspace
from kb.store.folders import read_file

_UNKNOWN = re.compile(r"^error: unknown module [`'](.+)[`']$", re.MULTILINE)
_FAILED = re.compile(r"^- (.+?)(?::\w+)?$", re.MULTILINE)
_IMPORT = re.compile(r"^[ \t]*(?:(?:public|meta) +)*import +(?:all +)?((?:«[^»]*»|\S)+)", re.MULTILINE)


class Build:
    def __init__(self, programs: Programs, workspace: Workspace) -> None:
        self.programs, self.files = programs, workspace.modules()
        self.faults: dict[Module, str] = {}
        """Why each module that is in a library cannot be read."""
        _distrust_replaced(workspace.outputs)
        modules, done = self._build([module for module in self.files if "»" not in "".join(module)])
        self._blame(modules, done, programs.lateness if done.late else "")
        self.built = self._current([m for m in modules if m not in self.faults], done)
        """The `.olean` of each module that is up to date."""

    def why_missing(self, name: str) -> str:
        """What keeps a source that seems to declare this name from being read. Empty if there is none."""
        last = re.escape("".join(name_parts(name)[-1:]))
        kinds = "theorem|lemma|def|abbrev|instance|structure|class|inductive|opaque|axiom"
        declares = re.compile(rf"\b(?:{kinds})\s+(?:\S+\.)?«?{last}(?![\w'])")
        read = {self.files[module] for module in self.built}
        for module in sorted(self.files, key=lambda module: module not in self.faults):
            if self.files[module] not in read and declares.search(self._texts[module]):
                return f"{dotted(module)} {self.faults.get(module, 'is in no library of the lakefile')}"
        return ""

    def set_aside(self, leftovers: Mapping[Module, str]) -> None:
        for module, name in leftovers.items():
            self.built.pop(module, None)
            self.faults[module] = f"imports {name}, which is left over from an earlier build"

    def _build(self, modules: list[Module]) -> tuple[list[Module], Finished]:
        """Lake refuses a whole command for one file that is in no library, and names it."""
        while modules:
            done = self.programs.run(["lake", "build", "--no-ansi", *map(_target, modules)])
            unknown = {tuple(name_parts(name)) for name in _UNKNOWN.findall(done.errors)}
            if done.ok or unknown.isdisjoint(modules):
                return modules, done
            modules = [module for module in modules if module not in unknown]
        raise Fault("no library of the lakefile has a module")

    def _current(self, modules: list[Module], build: Finished) -> dict[Module, str]:
        if not modules:
            return {}
        targets = (f"{_target(module)}:olean" for module in modules)
        programs = self.programs.patient()
        done = programs.run(["lake", "query", "--no-build", "--no-ansi", "--json", *targets])
        if done.ok:
            with suppress(ValueError):
                files = map(json.loads, done.output.strip().split("\n")[-len(modules) :])
                return dict(zip(modules, files, strict=True))
        if done.ok or done.late or not _FAILED.search(done.log):
            cause = programs.lateness if done.late else f"failed:\n{excerpt(build.log + done.log)}"
            raise Fault(f"the build {cause}")
        cause = self.programs.lateness if build.late else f"does not build:\n{excerpt(build.log)}"
        self._blame(modules, done, cause)
        if (rest := [module for module in modules if module not in self.faults]) != modules:
            return self._current(rest, build)
        if len(modules) == 1:
            self.faults[modules[0]] = cause
            return {}
        half = len(modules) // 2
        return self._current(modules[:half], build) | self._current(modules[half:], build)

    def _blame(self, modules: Collection[Module], done: Finished, cause: str) -> None:
        """Set aside the modules that the log lists as failures, and all that import them."""
        failures = _FAILED.findall(done.log.rpartition("logged failures:")[2]) if not done.ok else ()
        for name in failures:
            failed = tuple(name_parts(name))
            fault = cause or f"does not build:\n{excerpt(_section(name, done.log))}"
            for module in set(modules).intersection(reachable([failed], self._importers.get)):
                self.faults.setdefault(module, f"imports {name}, which " * (module != failed) + fault)

    @cached_property
    def _importers(self) -> dict[Module, list[Module]]:
        found: dict[Module, list[Module]] = {}
        for module, text in self._texts.items():
            for name in _IMPORT.findall(re.sub(r"/-.*?-/", "", text, flags=re.DOTALL)):
                found.setdefault(tuple(name_parts(name)), []).append(module)
        return found

    @cached_property
    def _texts(self) -> dict[Module, str]:
        texts = dict.fromkeys(self.files, "")
        for module, file in self.files.items():
            with suppress(OSError):
                texts[module] = read_file(file).decode(errors="replace")
        return texts


def dotted(module: Module) -> str:
    return ".".join(module)


def _target(module: Module) -> str:
    return "+" + ".".join(f"«{part}»" for part in module)


def _section(module: str, log: str) -> str:
    parts = re.split(r"^(?=[✖✔⚠ℹ] |Some required )", log, flags=re.MULTILINE)
    return next((part for part in parts if re.match(rf"✖ \S+ \w+ {re.escape(module)}\s", part)), log)


def _distrust_replaced(outputs: list[Path]) -> None:
    """Lake writes a trace last, and then believes it. A later `.olean` is not its own, and is rebuilt."""
    for trace in (trace for folder in outputs for trace in folder.rglob("*.trace")):
        with suppress(OSError):
            if trace.with_suffix(".olean").stat().st_mtime_ns > trace.stat().st_mtime_ns:
                trace.unlink()
