"""What is known of one check."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from kb.model.lean import Declaration
from kb.model.records import Check
from kb.model.results import PROVING, Method, Result, weakest
from kb.model.status import Outcome
from kb.reasoning.routes import OUTRIGHT, ResolvedRoute
from kb.terms.question import Question


class StepReport(NamedTuple):
    relation: str
    outcome: Outcome
    certified: bool
    message: str


class CheckReport(NamedTuple):
    check: Check
    key: str
    """What its results are filed under: the node ID, or a digest of the relation or the name."""
    outcome: Outcome
    message: str
    method: Method | None = None
    without: str | None = None
    """The address of the assumption that it drops."""
    results: Mapping[str, Result] = {}
    """Its current results, by node ID: one for each case."""
    reads: tuple[str, ...] = ()
    """The addresses of the formulas that it read."""
    question: Question | None = None
    runnable: bool = True
    """False when the record itself is at fault, so that running cannot help."""
    route: ResolvedRoute = OUTRIGHT
    """What it is as an argument: it uses its givens, and establishes their conditions."""
    uncertified: tuple[str, ...] = ()
    """Those of its givens that are not certified."""
    unproved: tuple[str, ...] = ()
    """Those that are not even proved."""
    alone: Outcome | None = None
    """The outcome that it had before a given changed it."""
    notes: tuple[str, ...] = ()
    """Sentences on what a reader should know, although the outcome stands. `message` ends with them."""
    due: bool = False
    """Whether running it again would bring its notes up to date."""
    idle: bool = False
    """Whether passing is no evidence, as when it names a Lean definition and its statement is a claim."""

    @property
    def bare_message(self) -> str:
        return self.message.removesuffix("\n".join(self.notes)).rstrip()

    @property
    def given(self) -> tuple[str, ...]:
        return self.route.uses

    @property
    def seeks_failure(self) -> bool:
        return bool(self.without or self.check.refutes)

    @property
    def own_outcome(self) -> Outcome:
        return self.alone or self.outcome

    @property
    def has_proof(self) -> bool:
        """Whether it passed by a certificate that the kernel accepted, which takes its givens on trust."""
        return self.outcome == "passed" and bool(self.question) and "proof" in self.results[self.key]

    @property
    def declaration(self) -> Declaration | None:
        """What Lean found, while that is current."""
        return self.results[self.key].get("declaration") if self.check.lean and self.results else None

    @property
    def lean_statement(self) -> str:
        if not (found := self.declaration):
            return ""
        return found["statement"] or f"{self.check.lean} : {found['term']}"

    @property
    def certified(self) -> bool:
        if self.declaration:
            return self.outcome == "passed" and self.declaration["is_proof"]
        return self.has_proof and not self.uncertified

    @property
    def proves(self) -> bool:
        """Whether it proves its whole statement, from its givens if it has any."""
        return self.outcome == "passed" and self.check.complete and self.method in PROVING

    @property
    def steps(self) -> list[StepReport]:
        """One for each line. A line that no run has reached is pending."""
        found = self.results[self.key].get("steps", []) if self.key in self.results else []
        decided = [
            StepReport(relation, step["outcome"], step["certified"] and not self.uncertified, step["message"])
            for relation, step in zip(self.check.steps, found, strict=False)
        ]
        return decided + [StepReport(text, "pending", False, "") for text in self.check.steps[len(decided) :]]

    @property
    def verdict(self) -> str:
        """Its outcome, except that passing by breaking a statement should not read as support for it."""
        return "counterexample" if self.seeks_failure and self.outcome == "passed" else self.outcome

    def as_json(self) -> dict[str, Any]:
        return {
            "outcome": self.outcome,
            "method": self.method,
            "certified": self.certified,
            "without": self.without,
            "message": self.message,
            "notes": list(self.notes),
            "run": self.check.run or None,
            "holds": self.check.holds or None,
            "lean": self.check.lean or None,
            "lean_statement": self.lean_statement or None,
            "scope": self.check.scope,
            "complete": self.check.complete,
            "refutes": self.check.refutes,
            "given": list(self.uncertified),
            "steps": [
                {"outcome": step.outcome, "certified": step.certified, "message": step.message}
                for step in self.steps
            ],
        }


def combined(check: Check, key: str, results: Mapping[str, Result], *, whole: bool) -> CheckReport:
    method = weakest(result["method"] for result in results.values())
    reads = tuple(sorted({address for result in results.values() for address in result["read"]}))
    report = CheckReport(check, key, "passed", "", method, results=dict(sorted(results.items())), reads=reads)
    for outcome in ("failed", "broken"):
        for case, result in report.results.items():
            if result["outcome"] == outcome:
                which = "" if case == key else f"{case.rpartition('::')[2]}: "
                return report._replace(outcome=outcome, message=which + result["message"])
    if not whole:
        return report._replace(outcome="pending", message="only some of its cases have run", method=None)
    return report._replace(message=results[key]["message"] if key in results else "")
