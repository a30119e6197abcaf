"""Whether a goal holds: a quick search, so that a false one fails fast; a proof; a thorough search."""

import time
from collections.abc import Sequence
from contextlib import suppress
from typing import Any, Literal, NamedTuple

from kb.falsifier.corners import doubtful_root
from kb.falsifier.margins import descend
from kb.falsifier.models import model
from kb.falsifier.search import CROSS_CHECK, GLANCE, THOROUGH, Sample, Search, weight
from kb.falsifier.trials import Finding, Trials, is_structured
from kb.falsifier.values import is_exact
from kb.kernel.certificate import check
from kb.kernel.inference import Refusal
from kb.prover.certificates import Witness, witness_among, witness_from
from kb.prover.draft import CALCULUS as FULL_EFFORT
from kb.prover.draft import FAILURES
from kb.prover.polynomials import atoms
from kb.prover.proofs import Attempt, attempt_at, holds
from kb.prover.rewriting import sides
from kb.relations import wording
from kb.relations.certification import certified_words, supposing
from kb.terms.binding import substituted
from kb.terms.domains import domain
from kb.terms.goal import Goal
from kb.terms.sorts import SIGNS
from kb.terms.term import FALSE, Term, conjuncts, having, negated, walk

FULL_TIME = 60
"""In seconds. With less, each stage gets less; with more, no more."""
LEAST_POINTS = 5
"""Fewer are no test, unless they are all that could be found."""


class Conclusion(NamedTuple):
    kind: Literal["certified", "proved", "tested", "false", "undefined", "undecided"]
    words: str
    example: Finding | None = None
    certificate: dict[str, Any] | None = None
    sample: Sample | None = None
    """The example's point and reading, for a relation between numbers."""


class Known(NamedTuple):
    """What the earlier lines of a derivation have shown."""

    claims: tuple[Term, ...] = ()
    worth: str = "certified"
    """The kind of the weakest."""
    witness: Witness | None = None


_VACUOUS = Conclusion("undecided", "Nothing satisfies its conditions, so it would hold vacuously.")


def investigate(goal: Goal, seconds: float = FULL_TIME, known: Known = Known()) -> Conclusion:  # noqa: B008
    """It takes well under `seconds`, as a search that runs out of time only gives way to the next."""
    unit = min(seconds, FULL_TIME) / FULL_TIME
    return (_of_structures if is_structured(goal) else _of_numbers)(goal, known, unit)


def _of_structures(goal: Goal, known: Known, unit: float) -> Conclusion:
    trials, attempt = Trials(goal), Attempt(None)
    found = trials.run(3 * unit, thorough=False)
    if found.kind not in ("false", "undefined"):
        attempt = attempt_at(goal, known.claims, 14 * unit)
        if attempt.proof is not None and known.worth == "certified":
            witness = known.witness or witness_from(goal, trials.inside[:4], 10 * unit)
            if certified := _certified(goal, attempt.proof, witness, known):
                return certified
        found = trials.run(14 * unit, thorough=True)
    if found.kind in ("false", "undefined"):
        return Conclusion(found.kind, found.words, found)
    if found.kind == "undecided" and not trials.inside and _contradict(goal.conditions, 2 * unit):
        return _VACUOUS
    if (
        attempt.proof is not None
        and known.worth != "tested"
        and (found.kind == "tested" or not goal.hypotheses)
    ):
        return _without_certificate(goal, known)
    return Conclusion(found.kind, found.words + supposing(goal) + _unclosed(attempt, known))


def _contradict(conditions: Sequence[Term], seconds: float) -> bool:
    parts = [part for condition in conditions for part in conjuncts(condition)]
    return any(
        holds(negated(part), parts[:at] + parts[at + 1 :], seconds / len(parts))
        for at, part in enumerate(parts)
        if part.head in SIGNS
    )


def _of_numbers(goal: Goal, known: Known, unit: float) -> Conclusion:
    search = Search(goal, time.monotonic() + 4 * unit)
    if goal.conditions:
        search.ask_z3(refuting=False)
    search.run(GLANCE)
    if not search.sampler.inside and goal.conditions and holds(FALSE, goal.conditions, 2 * unit):
        return _VACUOUS
    if not search.is_over and goal.relation.free:
        search.ask_z3(refuting=True)
        search.run(GLANCE, search.sampler.on_edges())
    attempt = Attempt(None)
    if not search.found["false"] and not search.found["undefined"]:
        attempt = attempt_at(goal, known.claims, 8 * unit)
    search.allow(time.monotonic() + 14 * unit)
    if attempt.proof is not None and known.worth != "tested":
        if found := _with_point(search, attempt.proof, known, unit):
            return found
    if search.found["undefined"]:
        # A point where it is plainly false says more.
        search.run(CROSS_CHECK._replace(points=600, least=0))
    doubt = _thoroughly(search, unit) if not search.found["false"] and not search.found["undefined"] else ""
    was_cut_short = search.is_over
    search.allow(time.monotonic() + 4 * unit)
    found = _fault(search, unit) or _unrefuted(search, doubt, unit, may_prove=known.worth != "tested")
    if (
        found.kind == "tested"
        and was_cut_short
        and goal.relation.free
        and len(search.found["true"]) < LEAST_POINTS
    ):
        return Conclusion("undecided", f"Undecided: time ran out after {wording.tested(search)}.")
    return found._replace(words=found.words + _unclosed(attempt, known)) if found.kind == "tested" else found


def _unclosed(attempt: Attempt, known: Known) -> str:
    """Where the search for a proof stopped, so that the author knows which step to add."""
    words = " It follows from the lines before it." if attempt.proof is not None and known.claims else ""
    if attempt.unclosed:
        words = f" The prover could not close {wording.claim(attempt.unclosed)}"
        words += f", which comes down to {wording.claim(attempt.simplest)}." if attempt.simplest else "."
    if attempt.unmet:
        words += f" A given statement was not used, for want of a proof of {wording.claim(attempt.unmet)}."
    return words


def _certified(goal: Goal, proof: list[Any], witness: Witness | None, known: Known) -> Conclusion | None:
    if witness:
        with suppress(Refusal):
            certificate = {**witness, "proof": proof}
            lines = check(goal._replace(given=(*goal.given, *known.claims)), certificate)
            return Conclusion("certified", certified_words(goal, lines), None, certificate)
    return None


def _without_certificate(goal: Goal, known: Known) -> Conclusion:
    why = (
        "no point was shown to meet its conditions"
        if known.worth == "certified"
        else "an earlier line is not"
    )
    return Conclusion("proved", f"Proved by the kernel's rules, but not certified: {why}.{supposing(goal)}")


def _with_point(search: Search, proof: list[Any], known: Known, unit: float) -> Conclusion | None:
    """A proof counts once some point is known to meet the conditions."""
    goal = search.goal
    if not search.sampler.inside and goal.hypotheses:
        search.run(CROSS_CHECK)
    points = sorted(search.sampler.inside, key=weight)[:12] if goal.hypotheses else [{}]
    if known.worth == "certified" and (witness := known.witness or witness_among(goal, points, 3 * unit)):
        return _certified(goal, proof, witness, known)
    algebraic = not goal.supposed and all(
        not a.args and a.free for gap in sides(*goal.conditions) for a in atoms(gap)
    )
    if points or (algebraic and model(list(goal.conditions), time.monotonic() + unit)):
        return _without_certificate(goal, known)
    return None


def _thoroughly(search: Search, unit: float) -> str:
    """Words for a doubt that no sample settles, if there is one."""
    search.look_closer()
    search.run(CROSS_CHECK, search.sampler.on_edges())
    search.look_further()
    search.run(THOROUGH)
    search.settle(4 * unit)
    if doubt := _thin_margin(search):
        return doubt
    point = doubtful_root(search)
    return f"it could not be seen to hold where a part of it vanishes,{wording.near(point)}" if point else ""


def _thin_margin(search: Search) -> str:
    relation = search.goal.relation
    if search.is_over or search.meter.depth or having(relation, "or"):
        return ""
    if point := descend(search):
        return f"the sides seem to meet{wording.near(point)}"
    needs = [
        domain(part) for part in walk(relation) if part.sort != "relation" and part.args and not part.loose
    ]
    for nonzero in [
        need for need in dict.fromkeys(needs) if need.head == "!=" and need.args[0].args and need.free
    ][:8]:
        if (
            not search.is_over
            and not having(relation, "if")
            and not holds(nonzero, search.goal.hypotheses, 0.3)
        ):
            inner = Search(search.goal._replace(relation=nonzero), search.meter.deadline)
            inner.run(CROSS_CHECK)
            if point := descend(inner):
                return f"it seems to divide by zero{wording.near(point)}"
    return ""


def _fault(search: Search, unit: float) -> Conclusion | None:
    sample = search.simplest("false") or search.simplest("undefined")
    if sample is None:
        return None
    sample = search.simplest("false") if sample.reading.fault and search.found["false"] else sample
    assert sample
    point, reading = sample
    notes = wording.how_read(search.goal, reading)
    with suppress(*FAILURES):
        if reading.estimated and (
            reading.fault
            or not holds(negated(substituted(reading.comparison, point)), (), 2 * unit, FULL_EFFORT)
        ):
            notes += " This is numerical: two methods of estimating it agree."
    if reading.fault:
        return Conclusion(
            "undefined", f"No value: {wording.failure(*sample)}.{notes}", _example(sample), sample=sample
        )
    origin = reading.comparison.written
    whole = search.goal.relation.written
    is_part = origin and origin.head != "entry" and origin != whole
    part = f" to {wording.written(reading.comparison)}" if is_part else ""
    return Conclusion(
        "false", f"Counterexample{part}: {wording.failure(*sample)}.{notes}", _example(sample), sample=sample
    )


def _example(sample: Sample) -> Finding:
    point, reading = sample
    if reading.left is None:
        part, how = (
            (reading.fault.part, reading.fault.how) if reading.fault else (reading.comparison, "is false")
        )
        shown, exact = (f"{wording.written(part)} {how}", ""), not reading.estimated
    else:
        shown, exact = wording.sides(reading), is_exact(reading.gap) and not reading.estimated
    return Finding("false", "", reading.comparison, *shown, wording.at(point), exact)


def _unrefuted(search: Search, doubt: str, unit: float, *, may_prove: bool) -> Conclusion:
    goal, agreed, unsure = search.goal, len(search.found["true"]), len(search.found["unsure"])
    if not search.sampler.inside and goal.hypotheses:
        doubt = "no point was found that satisfies its conditions"
    elif not agreed or (agreed < LEAST_POINTS and unsure > agreed):
        doubt = "no proof was found, and its sides could not be computed closely enough"
    elif search.meter.depth and (plain := search.plain_doubts()):
        doubt = f"its sides could not be computed{wording.at(plain[0].point)}, nor at many points like it"
    elif tie := search.tie():
        doubt = f"the sides cannot be told apart{wording.at(tie.point)}"
    elif search.unsettled and having(goal.relation, "Limit", "Derivative"):
        doubt = f"a limit or derivative was not seen to exist{wording.at(search.unsettled[0].point)}"
    if doubt:
        return Conclusion("undecided", f"Undecided: {doubt}.")
    from kb.relations.guarded import is_proved  # Only now is sympy worth the time that it takes to import.

    if may_prove and is_proved(goal, 7 * unit):
        return Conclusion(
            "proved",
            f"Proved outside the kernel, and cross-checked on {wording.tested(search)}.{supposing(goal)}",
        )
    return Conclusion("tested", f"Tested on {wording.tested(search)}; not proved.{supposing(goal)}")
