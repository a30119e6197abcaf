"""What earlier runs of `kb mutate` found, and whether it still holds."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import cache
from typing import Any, TypeVar

from kb.model.results import Result, file_of
from kb.project import Project
from kb.runner.jobs import holders
from kb.store.cache import Memo
from kb.store.inputs import Inputs, installed
from kb.store.results import merged

T = TypeVar("T")

_CHECKS = "checks"
"""The key of the results on the true formulas, which `kb verify` and the statuses never see."""


def is_late(result: Result) -> bool:
    words = result["message"]
    return result["outcome"] == "broken" and (
        words.startswith("timed out") or "Undecided: time ran out" in words
    )


def is_verdict(result: Result) -> bool:
    """False after a timeout or a crash, which may be the machine's doing. Then no worker has set `engine`."""
    mishaps = ("Undecided: kb's own search failed", "raised MemoryError")
    is_mishap = result["outcome"] == "broken" and any(words in result["message"] for words in mishaps)
    return "engine" in result and not is_mishap and not is_late(result)


class EarlierTrials:
    def __init__(self, project: Project, *, ignored: bool) -> None:
        self._memo, self._ignored = Memo(project.root, "mutations", project.settings), ignored
        self._checks: dict[str, Result] = self._memo.get(_CHECKS) or {}
        inputs = Inputs(project.root)
        self._now: dict[str, Callable[[str], str]] = {
            "files": cache(lambda use: inputs.state(*use.split(" ", 1))),
            "read": cache(project.report.formula_digest),
            "libraries": cache(installed),
            "code": lambda path: project.code[path].digest if path in project.code else "",
        }

    def with_checks(self, project: Project) -> Project:
        """With what its pending checks last gave here. As ever, reasoning decides what is current."""
        pending = {
            c.key for each in project.report.checked for c in each.checks if c.own_outcome == "pending"
        }
        known = {key: result for key, result in self._checks.items() if holders(key) & pending}
        if self._ignored or not known:
            return project
        return replace(
            project, results=project.results | {"checks": merged(project.results["checks"], known)}
        )

    def keep_checks(self, project: Project, results: Mapping[str, Result]) -> None:
        linked = {check.key for each in project.report.checked for check in each.checks}
        self._checks = {
            key: result
            for key, result in merged(self._checks, dict(results)).items()
            if is_verdict(result) and holders(key) & linked
        }
        self._memo.put(_CHECKS, self._checks)

    def get(self, key: object) -> Any:
        """None unless all that the checks saw on the way to it is still the same."""
        value, seen = self._memo.get(key) or (None, ())
        is_current = all(self._now[kind](name) == then for kind, name, then in seen)
        return value if is_current and not self._ignored else None

    def put(self, key: object, value: object, results: Mapping[str, Result] = {}) -> None:
        """A wrong formula can lead a check to files and formulas that the true one does not."""
        seen: set[tuple[str, str, str]] = set()
        for node_id, result in results.items():
            seen.update(("files", *item) for item in result["files"].items())
            seen.update(("read", *item) for item in result["read"].items())
            seen.update(("libraries", *item) for item in result["libraries"].items())
            seen.add(("code", file_of(node_id), result["code"]))
        self._memo.put(key, [value, sorted(seen)])

    def once(self, key: object, work: Callable[[], T]) -> T:
        found: T | None = self.get(key)
        if found is None:
            self.put(key, found := work())
        return found

    def forget_unused(self) -> None:
        self._memo.forget_unused()
