"""Decides a check's claims in turn: what its chosen values must meet, its steps, and its relation."""

import time
from typing import Any, NamedTuple

from kb.kernel.certificate import check
from kb.model.results import StepResult
from kb.relations.certification import certified_words
from kb.relations.investigation import Conclusion, Known, investigate
from kb.terms.goal import Goal
from kb.terms.prefix import prefix
from kb.terms.term import TRUE, Term, make

_GREEN = ("certified", "proved", "tested")


class Derivation(NamedTuple):
    conclusion: Conclusion
    steps: list[StepResult]
    is_about_relation: bool = True
    """False if it is a step or a chosen value that fails."""
    partial: dict[str, Any] | None = None
    """A certificate of the first steps, when there is none of the whole."""
    is_allowed: bool = True
    """Whether the chosen values are proved to meet their obligations, as a wanted counterexample must."""


def derive(goal: Goal, seconds: float) -> Derivation:
    if len(goal.claims) == 1:
        return Derivation(investigate(goal, seconds), [])
    deadline, first = time.monotonic() + 0.85 * seconds, len(goal.obligations)
    found: list[Conclusion] = []
    known, proof, partial = Known(), list[Any](), None
    for at, claim in enumerate(goal.claims):
        is_last = at == len(goal.claims) - 1
        own = _alone(goal, at)
        if ready := [fact for fact, count in goal.deferred if count == at]:
            proof += [["specialise", prefix(each)] for each in goal.usable(ready)]
            known = known._replace(witness=None)
        # A search seldom takes half of what it is allowed.
        left = deadline - time.monotonic()
        found.append(each := investigate(own, max(left / (1 if is_last else 2), seconds / 20), known))
        if each.certificate:
            proof += each.certificate["proof"] if is_last else _closed(each.certificate["proof"], claim)
            known = known._replace(witness={key: each.certificate[key] for key in ("point", "meets")})
            if first <= at < len(goal.claims) - 1:
                partial = {**each.certificate, "proof": list(proof), "steps": at + 1 - first}
        if each.kind in _GREEN:
            known = known._replace(claims=(*known.claims, claim))
        known = known._replace(
            worth=max(known.worth, each.kind if each.kind in _GREEN else "tested", key=_GREEN.index)
        )
    steps = [_step(each) for each in found[first:-1]]
    if found[-1].certificate:
        certificate = {**found[-1].certificate, "proof": proof}
        words = certified_words(goal, check(goal, certificate))
        return Derivation(Conclusion("certified", words, None, certificate), steps)
    leads = [f"{words[0].upper()}{words[1:]}. " for words, _ in goal.obligations]
    leads += [*(f"Line {number} " for number in range(1, len(steps) + 1)), ""]
    for kinds, verb in ((("false", "undefined"), "is wrong"), (("undecided",), "could not be decided")):
        for at, each in enumerate(found):
            if each.kind in kinds:
                lead = leads[at] + (f"{verb}. " if first <= at < len(found) - 1 else "")
                is_allowed = all(other.kind in _GREEN[:2] for other in found[:first])
                conclusion = each._replace(words=lead + each.words)
                return Derivation(conclusion, steps, at == len(found) - 1, partial, is_allowed)
    weak = next(at for at, each in enumerate(found) if each.kind != "certified")
    if weak < len(found) - 1:
        lead = leads[weak] + ("That is not certified" if weak < first else "is not certified")
        found[-1] = found[-1]._replace(words=f"{found[-1].words} {lead}: {found[weak].words}")
    return Derivation(found[-1], steps, partial=partial)


def _alone(goal: Goal, at: int) -> Goal:
    """One of its claims, with what may be used by then."""
    waiting = [fact for fact, count in goal.deferred if count > at]
    conditions, given = (
        tuple(f for f in facts if f not in waiting) for facts in (goal.conditions, goal.given)
    )
    induction = goal.induction if at == len(goal.claims) - 1 else None
    return Goal(goal.claims[at], conditions, goal.supposed, given=given, induction=induction)


def _closed(proof: list[Any], claim: Term) -> list[Any]:
    """So that later steps know the claim just as they would a condition."""
    within = {"assume": prefix(TRUE), "proof": proof, "show": prefix(claim)}
    return [within, ["specialise", prefix(make("implies", TRUE, claim))]]


def _step(found: Conclusion) -> StepResult:
    if found.kind in _GREEN:
        return StepResult(outcome="passed", certified=found.kind == "certified", message=found.words)
    return StepResult(
        outcome="broken" if found.kind == "undecided" else "failed", certified=False, message=found.words
    )
