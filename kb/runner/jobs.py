"""What to run, and the tally of what came back. Both ends of the pipe import this, so it stays light."""

import time
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any, NotRequired, TypedDict

from kb.model.results import Result, blank, covers, file_of, function_of
from kb.store.inputs import Inputs, installed
from kb.terms.question import Question


class Job(TypedDict):
    runs: list[str]
    """Node IDs, from the project's root."""
    inline: dict[str, Question]
    """By `ADDRESS::KEY`, which serves as the node ID."""
    certificates: NotRequired[dict[str, Any]]
    """The stored ones, to try first, by the same IDs."""
    timeout: NotRequired[float]
    """Present when a supervisor is watching: only then may a process be killed or a test be left out."""
    done: NotRequired[list[str]]
    """What an earlier process has finished."""
    altered: NotRequired[dict[str, str]]
    """Formulas to use in place of the record's, by address."""
    options: NotRequired[list[str]]
    """For pytest."""


def inline_key(node_id: str) -> str:
    return node_id.rpartition("::")[2]


def holders(node_id: str) -> set[str]:
    """Every `run` that covers a test: itself, its function, its classes and its file."""
    function = function_of(node_id)
    return {node_id, *(function.rsplit("::", cut)[0] for cut in range(function.count("::") + 1))}


class Tally:
    """Turns the events of one or more pytest sessions into results."""

    def __init__(self, job: Job, code: Mapping[str, str]) -> None:
        self.job, self.code = job, code
        self.results: dict[str, Result] = {}
        self.started: dict[str, float] = {}
        """What is running or being collected now."""
        self.wanted = {*job["runs"], *map(inline_key, job["inline"])}
        self.answered: set[str] = set()
        """Those of `wanted` that have at least one result."""
        self._installed = cache(installed)
        self._upkeep: set[str] = set()

    def hear(self, event: str, key: str = "", detail: Any = None) -> None:
        if event == "start":
            self.started[key] = time.monotonic()
        elif event == "collected":
            self.started.pop(key, None)
        elif event == "result":
            self.started.pop(key, None)
            # Without this key no result counts as Lean's, whatever a worker says.
            detail.pop("toolchain", None)
            detail["libraries"] = {name: self._installed(name) for name in detail.get("libraries", ())}
            self._add(key, detail)
        elif event == "upkeep":
            self._upkeep.update(detail)
        elif event == "lost":
            self.lose(key, "its worker died")
        elif event == "uncollected":
            self.give_up(
                [run for run in self.job["runs"] if covers(key, run) or run.startswith(f"{key}/")], *detail
            )

    def settle(self, root: Path) -> None:
        """Forget what the run's own upkeep changed after a check saw it: no run could be current for that."""
        inputs = Inputs(root)
        now = cache(lambda use: inputs.state(*use.split(" ", 1)))
        for result in self.results.values() if self._upkeep else ():
            seen = result["files"].items()
            result["files"] = {use: then for use, then in seen if use not in self._upkeep or now(use) == then}

    def lose(self, key: str, how: str) -> None:
        """A process ended while it was running this test, or importing this file."""
        seconds = time.monotonic() - self.started.pop(key, time.monotonic())
        limit = self.job.get("timeout")
        # The start is heard a little after the watchdog is set.
        late = limit is not None and seconds > limit - min(0.5, limit / 4)
        message = f"timed out after {limit:g} s" if late else f"crashed: {how}"
        if key.endswith(".py") and "::" not in key:
            self.hear("uncollected", key, [f"importing {key} {message}"])
        else:
            self._add(key, blank("broken", message, self.code.get(file_of(key), "")) | {"seconds": seconds})

    def give_up(self, keys: list[str], message: str, files: dict[str, str] | None = None) -> None:
        for key in keys:
            result = blank("broken", message, self.code.get(file_of(key), ""))
            self._add(key, result | {"cases": 0, "files": files or {}})

    def _add(self, key: str, result: Result) -> None:
        self.results[key] = result
        self.answered |= self.wanted & (holders(key) if result["cases"] else {key})
