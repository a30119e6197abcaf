"""From a goal to its certificate."""

import time
from collections.abc import Iterable, Mapping
from contextlib import suppress
from typing import Any

from kb.kernel.certificate import check_proof, point_claims
from kb.kernel.inference import both
from kb.prover import samples
from kb.prover.draft import ALGEBRA, CALCULUS, FAILURES, Draft
from kb.prover.rewriting import simplified
from kb.prover.strategy import attack
from kb.terms.goal import Goal
from kb.terms.prefix import prefix
from kb.terms.term import Term

Point = Mapping[Term, Term]


def draft_of(hypotheses: Iterable[Term], about: Term, seconds: float) -> Draft:
    hypotheses = list(hypotheses)
    symbols = about.free.union(*(each.free for each in hypotheses))
    numbers = sorted((each for each in symbols if each.sort != "function"), key=lambda each: each.name)
    draft = Draft(
        attack, time.monotonic() + seconds, samples.extended([{}], numbers, both(*hypotheses)), symbols
    )
    for hypothesis in hypotheses:
        draft.assume(hypothesis)
    for hypothesis in hypotheses:
        if hypothesis.head == "implies":
            with suppress(*FAILURES):
                draft.apply("specialise", hypothesis, effort=CALCULUS)
    return draft


def steps_for(
    claims: list[Term], hypotheses: Iterable[Term], seconds: float, effort: int = CALCULUS
) -> list[Any] | None:
    """A proof of the claims that the kernel accepts, or None if none is found in time."""
    hypotheses = list(hypotheses)
    # Whatever goes wrong in a search, it is only a miss.
    with suppress(Exception):
        draft = draft_of(hypotheses, both(*claims), seconds)
        for claim in claims:
            draft.prove(claim, effort)
        steps = draft.written(claims)
        check_proof(steps, claims, hypotheses)
        return steps
    return None


def holds(claim: Term, hypotheses: Iterable[Term] = (), seconds: float = 1, effort: int = ALGEBRA) -> bool:
    return steps_for([claim], hypotheses, seconds, effort) is not None


def certificate_for(
    goal: Goal, proof: list[Any], points: Iterable[Point], seconds: float
) -> dict[str, Any] | None:
    """`points` are thought to meet the conditions. The first that provably does goes in beside the proof."""
    needed = sorted(frozenset().union(*(each.free for each in goal.hypotheses)), key=lambda each: each.name)
    deadline = time.monotonic() + seconds
    for point in points:
        with suppress(*FAILURES):
            left = min(seconds / 3, deadline - time.monotonic())
            if (meets := steps_for(point_claims(goal, point), (), left)) is not None:
                return {
                    "point": {each.name: prefix(point[each]) for each in needed},
                    "meets": meets,
                    "proof": proof,
                }
    return None


def simplest(term: Term, seconds: float) -> Term | None:
    """A term that the rules show to be equal to this one."""
    with suppress(Exception):
        return simplified(draft_of((), term, seconds), term)
    return None
