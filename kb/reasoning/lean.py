"""Which stored results of a Lean check still count, and whether its statement is the one in `kb.lock`."""

from collections.abc import Mapping, Sequence

from kb.model.lean import lean_key
from kb.model.records import Check
from kb.model.results import Result
from kb.reasoning.check_reports import CheckReport, combined
from kb.reasoning.facts import Facts
from kb.reasoning.fingerprints import mark_of

Pins = Mapping[str, str]
"""What each Lean check stated when it was accepted, by its mark."""


class Declarations:
    def __init__(self, facts: Facts) -> None:
        self.results = facts.results["checks"]
        self.files, self.setup = facts.surroundings.files, facts.surroundings.lean

    def report(self, check: Check, *, defines: bool = False) -> CheckReport:
        """`defines` says that its statement is a definition."""
        key = lean_key(check.lean)
        result = self.results.get(key)
        if not result or (cause := self._outdated(result)):
            cause = cause if result else "its Lean check has never run"
            return CheckReport(check, key, "pending", self.setup.obstacle or cause)
        report = combined(check, key, {key: result}, whole=True)
        if report.outcome != "passed" or result["declaration"]["is_proof"]:
            return report
        if check.complete or check.without or check.refutes:
            word = "complete" if check.complete else "without" if check.without else "refutes"
            message = f"{check.lean} is a definition, and proves nothing; name a theorem, or drop '{word}'"
            return report._replace(outcome="broken", message=message, method=None)
        return report._replace(idle=not defines)

    def _outdated(self, result: Result) -> str:
        if result.get("engine") != self.setup.engine or "toolchain" not in result:
            return "another version of kb ran it"
        if f"lean {self.setup.folder}" not in result["files"]:
            return "it ran in another Lean project"
        if not result["files"].items() <= self.files.items():
            return "a Lean source, the lakefile or the toolchain has changed since it ran"
        if self.setup.version and self.setup.version != (result["toolchain"] or self.setup.version):
            return f"it ran with Lean {result['toolchain']}, and {self.setup.version} is installed"
        return ""

    def stated(self, checks: Sequence[Check]) -> "Stated":
        return Stated([self.report(check) for check in checks if check.lean])


class Stated:
    """What one statement's Lean checks say now. One that does not pass is unknown, and keeps its pin."""

    def __init__(self, checks: Sequence[CheckReport]) -> None:
        self.names = {mark_of(c.check): c.check.lean for c in checks}
        self.known = {
            mark_of(c.check): c.declaration["meaning"]
            for c in checks
            if c.declaration and c.outcome == "passed"
        }
        self.is_known = self.known.keys() == self.names.keys()

    def changes(self, pins: Pins) -> dict[str, str]:
        """In words, by the mark of each check that is no longer as it was accepted."""
        found, left = {}, {said for mark, said in pins.items() if mark not in self.names}
        for mark, said in self.known.items():
            if pins.get(mark, said) != said:
                found[mark] = f"the Lean statement of {self.names[mark]}, or a definition in it, changed"
            elif mark not in pins and said not in left and left.difference(self.known.values()):
                # Otherwise renaming a theorem would accept whatever it has become.
                found[mark] = f"{self.names[mark]} took the place of another Lean statement"
        return found

    def additions(self, pins: Pins) -> dict[str, str]:
        """Likewise for those with no pin, as after a run that may not write `kb.lock`."""
        return {m: f"the Lean check {self.names[m]} was added" for m in self.known if m not in pins}

    def renewed(self, pins: Pins) -> dict[str, str]:
        """After an ordinary run, which accepts what is new or only renamed."""
        changed = self.changes(pins)
        new = {mark: said for mark, said in self.known.items() if mark not in changed}
        return {m: said for m, said in pins.items() if m in self.names or said not in new.values()} | new

    def confirmed(self, pins: Pins) -> dict[str, str]:
        """Nobody can accept a statement that they have not seen, so while one is unknown no pin goes."""
        return dict(self.known) if self.is_known else {**pins, **self.known}
