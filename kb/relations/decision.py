"""Decides an inline check: a plain call, from a question to a verdict."""

import time
from contextlib import suppress
from typing import Any, NamedTuple

from kb.falsifier.search import Sample
from kb.falsifier.values import is_exact
from kb.kernel.inference import Refusal
from kb.model.results import Evidence, Method, RunOutcome, weakest
from kb.relations import wording
from kb.relations.certification import certified, relation_shown, sound_goal
from kb.relations.investigation import FULL_TIME, Conclusion, investigate
from kb.terms.errors import FormulaError
from kb.terms.question import Question
from kb.terms.term import OPPOSITE


class Verdict(NamedTuple):
    outcome: RunOutcome
    message: str
    evidence: list[Evidence]
    certificate: dict[str, Any] | None = None
    """One that the kernel has accepted in this process."""

    @property
    def method(self) -> Method | None:
        return None if self.outcome == "broken" else weakest(item["method"] for item in self.evidence)


def decide(question: Question, *, stored: Any = None, seconds: float = FULL_TIME) -> Verdict:
    """A `stored` certificate is tried first. One that the kernel refuses is only a miss."""
    if stored is not None:
        with suppress(Refusal):
            result = certified(question, stored)
            return Verdict("passed", result["message"], result["evidence"], stored)
    try:
        goal = sound_goal(question)
    except FormulaError as error:
        return Verdict("broken", f"It cannot be read: {error.message}.", [])
    try:
        kind, words, sample, _ = found = investigate(goal, seconds)
    except Exception as error:
        return Verdict("broken", f"Undecided: kb's own search failed, with {wording.brief(repr(error))}.", [])
    if kind == "undecided":
        return Verdict("broken", words, [])
    if sample is None:
        return _unrefuted(question, found)
    evidence = [_counterexample(sample, wanted=question["goal"] != "hold")]
    if unchecked := [f"'{name}'" for name, text in question["conditions"].items() if not text]:
        advice = f"The point may not meet {' or '.join(unchecked)}, for want of a condition."
        return Verdict("broken", f"{words} {advice}", evidence)
    if question["goal"] == "hold":
        return Verdict("failed", words + _hint(question, min(seconds, FULL_TIME) / 6), evidence)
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


def _counterexample(sample: Sample, *, wanted: bool) -> Evidence:
    point, reading = sample
    comparison = reading.comparison
    if reading.left is None:
        exact = not reading.estimated
        part, how = (reading.fault.part, reading.fault.how) if reading.fault else (comparison, "is false")
        left, relation, right = wording.written(part), how, ""
    else:
        exact = is_exact(reading.gap) and not reading.estimated
        left, right = wording.sides(reading)
        # What is shown must be true: for a wanted counterexample, the opposite of the comparison.
        relation = OPPOSITE[comparison.head] if wanted else comparison.head
    detail = f"{wording.written(comparison, 'the relation')} fails{wording.at(point)}"
    method: Method = "exact" if exact else "numeric"
    return Evidence(method=method, holds=wanted, left=left, relation=relation, right=right, detail=detail)


def _hint(question: Question, seconds: float) -> str:
    """Which of the record's other assumptions would repair it."""
    deadline = time.monotonic() + seconds
    for name, text in question["spare"].items():
        with suppress(FormulaError):
            if text and (left := deadline - time.monotonic()) > 0:
                kind = investigate(
                    sound_goal(question | {"conditions": question["conditions"] | {name: text}}), left
                ).kind
                if kind in ("certified", "proved", "tested"):
                    return (
                        f" Assuming '{name}' {'seems to repair' if kind == 'tested' else 'would repair'} it."
                    )
    return ""
