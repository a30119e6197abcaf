"""Which stored results of a pytest check still count."""

from collections.abc import Mapping
from functools import cache

from kb.model.problems import nearest
from kb.model.records import Check
from kb.model.results import ONLY_WITHOUT, PROVING, CodeFile, Result, covers, file_of, function_of
from kb.reasoning.check_reports import CheckReport, combined
from kb.reasoning.facts import Facts
from kb.reasoning.index import Index
from kb.reasoning.notes import with_conditions


def run_key(run: str) -> str:
    file, colons, rest = run.strip().partition("::")
    return file.replace("\\", "/").removeprefix("./") + colons + rest


class Runs:
    def __init__(self, index: Index, facts: Facts) -> None:
        self.code, self.engine = facts.code, facts.engine
        self.files, self.libraries = facts.surroundings.files, facts.surroundings.libraries
        self._digest = cache(index.formula_digest)
        self._by_function: dict[str, dict[str, Result]] = {}
        for key, result in facts.results["checks"].items():
            self._by_function.setdefault(function_of(key), {})[key] = result

    def missing(self, run: str) -> str:
        """Why a `run` names no test, as far as reading the code can tell. Empty if it may."""
        file = file_of(run)
        if file not in self.code:
            return f"missing: there is no Python file {file} under checks/{nearest(file, self.code)}"
        tests = self.code[file].tests
        if tests is None or function_of(run) in tests or any(covers(run, test) for test in tests):
            return ""
        # A test can be made at run time, out of sight of the reading.
        if any(r["code"] == self.code[file].digest and r["source"] for r in self._stored(run).values()):
            return ""
        return f"missing: there is no test {run}{nearest(run, tests)}"

    def report(self, check: Check, assumes: frozenset[str], shown: Mapping[str, str]) -> CheckReport:
        run = run_key(check.run)
        file = self.code.get(file_of(run))
        if file is None:
            return CheckReport(check, run, "broken", self.missing(run), runnable=False)
        stored = self._stored(run)
        outdated = {
            key: cause for key, result in stored.items() if (cause := self._outdated(result, file, shown))
        }
        current = {key: result for key, result in stored.items() if key not in outdated}
        if missing := self.missing(run):
            return CheckReport(check, run, "broken", missing)
        if not current:
            return CheckReport(check, run, "pending", next(iter(outdated.values()), "it has never run"))
        report = combined(check, run, current, whole=_is_whole(run, current, file))
        outside = [words for result in current.values() for words in result.get("outside", ())]
        if outside and not check.without:
            return report._replace(outcome="broken", message=f"{outside[0]}; {ONLY_WITHOUT}", method=None)
        return with_conditions(report, assumes, shown)

    def _stored(self, run: str) -> dict[str, Result]:
        function = function_of(run)
        tests = self.code[file_of(run)].tests or {}
        functions = [function] if function in tests else [f for f in self._by_function if covers(function, f)]
        return {
            key: result
            for function in functions
            for key, result in self._by_function.get(function, {}).items()
            if key == run or (covers(run, key) and result["cases"])
        }

    def _outdated(self, result: Result, file: CodeFile, shown: Mapping[str, str]) -> str:
        if "files" not in result:
            return "another version of kb ran it"
        if not result["files"].items() <= self.files.items():
            use, then = next(item for item in result["files"].items() if item not in self.files.items())
            return _change(use, then, self.files.get(use, ""))
        if result["code"] != file.digest:
            return "its test file or a helper has changed since it ran"
        if result.get("engine") != self.engine and any(e["method"] in PROVING for e in result["evidence"]):
            return "another version of kb compared its sides"
        for address, then in result["read"].items():
            if (self._digest(address) or "") != then:
                return f"{address}, which it read, has changed since it ran"
        for address, now in shown.items():
            if result["shown"].get(address, now) != now:
                return f"{address} has changed since it ran"
        return ""


def _change(use: str, then: str, now: str) -> str:
    how, _, path = use.encode(errors="replace").decode().partition(" ")
    if not then:
        return f"{path}, which it looked for, was not there when it ran"
    verb = {"read": "read", "list": "listed", "stat": "looked at"}[how]
    name = "the project's folder" if path == "." else path
    return f"{name}, which it {verb}, has {'changed' if now else 'gone'} since it ran"


def _is_whole(run: str, results: Mapping[str, Result], file: CodeFile) -> bool:
    if run != function_of(run):
        return True
    cases: dict[str, list[int]] = {}
    for key, result in results.items():
        cases.setdefault(function_of(key), []).append(result["cases"])
    expected = [run] if run in cases else [test for test in file.tests or () if covers(run, test)]
    return cases.keys() >= set(expected) and all(len(counts) >= max(counts) for counts in cases.values())
