"""Searches for a proof, and says where the search stopped if it finds none."""

import time
from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from kb.kernel.algebra import normal
from kb.kernel.certificate import check_proof
from kb.kernel.context import is_finite_comparison
from kb.kernel.inference import both
from kb.kernel.ranges import is_finite
from kb.prover import samples
from kb.prover.draft import ALGEBRA, CALCULUS, FAILURES, Draft, OutOfTime, Stuck
from kb.prover.equations import reduced
from kb.prover.induction import by_induction
from kb.prover.instances import specialised
from kb.prover.rewriting import simplified
from kb.prover.strategy import attack, evaluate
from kb.terms.goal import Goal
from kb.terms.sorts import NUMBERS
from kb.terms.term import Term, conjuncts, having, make, walk, zero
from kb.terms.types import is_linear
from kb.terms.vocabulary import GROWTH


class Attempt(NamedTuple):
    proof: list[Any] | None
    unclosed: Term | None = None
    """The innermost claim that it needed and could not prove."""
    simplest: Term | None = None
    """What that comes down to."""
    unmet: Term | None = None
    """A condition of a given statement that it could not prove."""


def draft_of(hypotheses: Iterable[Term], about: Term, seconds: float, *, structured: bool = False) -> Draft:
    hypotheses = list(hypotheses)
    symbols = about.free.union(*(each.free for each in hypotheses))
    numbers = sorted((each for each in symbols if each.sort in NUMBERS), key=lambda each: each.name)
    points = samples.extended([{}], numbers, both(*hypotheses))
    draft = Draft(attack, evaluate, time.monotonic() + seconds, points, symbols, about=about)
    supposed = (each for each in hypotheses if each.head == "implies" and each.args[1].head == "defined")
    draft.structured = structured or _has_structure(both(about, *set(hypotheses).difference(supposed)))
    for hypothesis in hypotheses:
        draft.assume(hypothesis)
    for hypothesis in hypotheses:
        if hypothesis.head == "implies":
            with suppress(*FAILURES):
                said = specialised(draft, hypothesis, effort=CALCULUS)
                draft.facts += [each for each in conjuncts(said) if each.head != "defined"]
    return draft


def _has_structure(term: Term) -> bool:
    return any(
        is_linear(part.sort) or part.sort == "outcome" or part.head in ("forall", "Expectation", *GROWTH)
        for part in walk(term)
    ) or any(having(node, "apply") for node in having(term, "Sum") if is_finite(node))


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


def attempt_at(goal: Goal, known: Sequence[Term], seconds: float) -> Attempt:
    """At the goal's relation, from its hypotheses, its givens and some claims that came before."""
    hypotheses, unmet = [*goal.hypotheses, *goal.given, *known], None
    with suppress(Exception):
        draft = draft_of(hypotheses, goal.relation, seconds, structured=bool(goal.induction))
        needs = [need for each in goal.given for need in conjuncts(each.args[0])]
        unmet = next((need for need in needs if not draft.knows(need)), None)
        try:
            if goal.induction and not draft.can(goal.relation, ALGEBRA):
                by_induction(draft, goal.relation, goal.induction, goal.conditions, known)
            draft.prove(goal.relation, CALCULUS)
        except (Stuck, OutOfTime) as failure:
            inner, claim = failure.unclosed or (draft, goal.relation)
            return Attempt(None, claim, _comes_down_to(inner, claim), unmet)
        steps = draft.written([goal.relation])
        check_proof(steps, [goal.relation], hypotheses)
        return Attempt(steps)
    return Attempt(None, unmet=unmet)


def _comes_down_to(draft: Draft, claim: Term) -> Term | None:
    with suppress(Exception):
        if is_finite_comparison(claim):
            gap = reduced(draft, claim.args[0] - claim.args[1])
            return (
                make(claim.head, gap, zero(gap.sort))
                if gap != normal(claim.args[0] - claim.args[1])
                else None
            )
    return None


def holds(claim: Term, hypotheses: Iterable[Term] = (), seconds: float = 1, effort: int = ALGEBRA) -> bool:
    return steps_for([claim], hypotheses, seconds, effort) is not None


def simplest(term: Term, seconds: float) -> Term | None:
    """A term that the rules show to be equal to this one."""
    with suppress(Exception):
        return simplified(draft_of((), term, seconds), term)
    return None
