"""Decides an inline check: a plain call, from a question to a verdict."""

import time
from collections.abc import Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from kb.falsifier.trials import Finding
from kb.kernel.inference import Refusal
from kb.model.results import Evidence, Method, RunOutcome, StepResult, weakest
from kb.relations import wording
from kb.relations.certification import certified, relation_shown, sound_goal
from kb.relations.derivation import Derivation, derive
from kb.relations.investigation import FULL_TIME, Conclusion, investigate
from kb.terms.errors import FormulaError
from kb.terms.goal import Goal
from kb.terms.question import Question
from kb.terms.term import OPPOSITE, having


class Verdict(NamedTuple):
    outcome: RunOutcome
    message: str
    evidence: list[Evidence]
    certificate: dict[str, Any] | None = None
    """One that the kernel has accepted in this process."""
    steps: Sequence[StepResult] = ()
    partial: dict[str, Any] | None = None
    """A certificate of its first steps, when the whole has none."""

    @property
    def method(self) -> Method | None:
        return None if self.outcome == "broken" else weakest(item["method"] for item in self.evidence)

    @property
    def word(self) -> str:
        """Its outcome, or for a pass how strong that is."""
        if self.outcome != "passed":
            return self.outcome
        if self.certificate is not None:
            return "certified"
        return "proved" if self.method == "symbolic" else "tested"


def decide(question: Question, *, stored: Any = None, seconds: float = FULL_TIME) -> Verdict:
    """A `stored` certificate is tried first. One that the kernel refuses is only a miss."""
    if stored is not None:
        with suppress(Refusal):
            result = certified(question, stored)
            return Verdict("passed", result["message"], result["evidence"], stored, result.get("steps", ()))
    try:
        goal = sound_goal(question)
    except FormulaError as error:
        return Verdict("broken", f"It cannot be read: {error.message}.", [])
    try:
        derivation = derive(goal, seconds)
    except Exception as error:
        return Verdict("broken", f"Undecided: kb's own search failed, with {wording.brief(repr(error))}.", [])
    verdict = _verdict(question, goal, derivation, seconds)
    return verdict._replace(steps=derivation.steps, partial=derivation.partial)


def _verdict(question: Question, goal: Goal, derivation: Derivation, seconds: float) -> Verdict:
    kind, words, example, *_ = found = derivation.conclusion
    if kind == "undecided":
        return Verdict("broken", words, [])
    if example is None:
        return _unrefuted(question, found)
    is_wanted = question["goal"] != "hold" and derivation.is_about_relation
    evidence = [_counterexample(example, wanted=is_wanted)]
    if unchecked := [f"'{name}'" for name, text in question["conditions"].items() if not text]:
        advice = f"The point may not meet {' or '.join(unchecked)}, for want of a condition."
        advice += " If it says nothing of the symbols, give it `condition: True`."
        return Verdict("broken", f"{words} {advice}", evidence)
    if not is_wanted:
        advice = _pointwise(goal)
        if derivation.is_about_relation:
            advice += _hint(question, min(seconds, FULL_TIME) / 6)
        return Verdict("failed", words + advice, evidence)
    if not derivation.is_allowed:
        return Verdict("broken", f"{words} But the values under 'where' were not proved to be allowed.", [])
    if question["goal"] == "refute" and kind == "undefined":
        return Verdict("broken", f"{words} That does not show it false, and no counterexample was found.", [])
    return Verdict("passed", words, evidence)


def _unrefuted(question: Question, found: Conclusion) -> Verdict:
    evidence = [relation_shown(question, "numeric" if found.kind == "tested" else "symbolic", found.words)]
    if question["goal"] == "hold":
        return Verdict("passed", found.words, evidence, found.certificate)
    if found.kind == "tested":
        return Verdict("broken", f"No counterexample was found. {found.words}", [])
    if question["goal"] == "without":
        return Verdict(
            "failed", f"'{question['dropped']}' is not needed: it holds without. {found.words}", evidence
        )
    return Verdict("failed", f"It is true, so nothing refutes it. {found.words}", evidence)


def _counterexample(found: Finding, *, wanted: bool) -> Evidence:
    head = found.comparison.head
    # What is shown must be true: for a wanted counterexample, the opposite of the comparison.
    relation = "" if not found.right else OPPOSITE.get(head, head) if wanted else head
    return Evidence(
        method="exact" if found.exact else "numeric",
        holds=wanted,
        left=found.left or wording.written(found.comparison, "the relation"),
        relation=relation,
        right=found.right,
        detail=f"{wording.written(found.comparison, 'the relation')} fails{found.where}",
    )


def _pointwise(goal: Goal) -> str:
    """A condition on f(x) is easily taken to speak of every x."""
    for condition in goal.conditions:
        for call in having(condition, "apply"):
            moved = {each for arg in call.args[1:] for each in arg.free if not each.name.endswith("'")}
            if names := ", ".join(sorted(each.name for each in moved if each.sort != "function")):
                return (
                    f" A condition on {wording.written(call, call.args[0].name)} speaks of that one point."
                    f" If it should hold for every {names}, write ForAll(..., {names})."
                )
    return ""


def _hint(question: Question, seconds: float) -> str:
    """Which of the record's other assumptions would repair it."""
    deadline = time.monotonic() + seconds
    for name, text in question["spare"].items():
        with suppress(FormulaError):
            if text and (left := deadline - time.monotonic()) > 0:
                kind = investigate(
                    sound_goal(question | {"conditions": question["conditions"] | {name: text}, "steps": []}),
                    left,
                ).kind
                if kind in ("certified", "proved", "tested"):
                    return (
                        f" Assuming '{name}' {'seems to repair' if kind == 'tested' else 'would repair'} it."
                    )
    return ""
