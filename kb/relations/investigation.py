"""Whether a goal holds: a quick search, so that a false one fails fast; a proof; a thorough search."""

import time
from contextlib import suppress
from typing import Any, Literal, NamedTuple

from kb.falsifier.corners import doubtful_root
from kb.falsifier.margins import descend
from kb.falsifier.models import model
from kb.falsifier.search import CROSS_CHECK, GLANCE, THOROUGH, Sample, Search, weight
from kb.kernel.certificate import check
from kb.kernel.inference import Refusal
from kb.prover.certificates import certificate_for, holds, steps_for
from kb.prover.draft import CALCULUS as FULL_EFFORT
from kb.prover.draft import FAILURES
from kb.prover.polynomials import atoms
from kb.prover.rewriting import sides
from kb.relations import wording
from kb.relations.certification import certified_words, supposing
from kb.terms.binding import substituted
from kb.terms.domains import domain
from kb.terms.goal import Goal
from kb.terms.term import FALSE, having, negated, walk

FULL_TIME = 60
"""In seconds. With less, each stage gets less; with more, no more."""
LEAST_POINTS = 5
"""Fewer are no test, unless they are all that could be found."""


class Conclusion(NamedTuple):
    kind: Literal["certified", "proved", "tested", "false", "undefined", "undecided"]
    words: str
    sample: Sample | None = None
    certificate: dict[str, Any] | None = None


def investigate(goal: Goal, seconds: float = FULL_TIME) -> Conclusion:
    """It takes well under `seconds`, as a search that runs out of time only gives way to the next."""
    unit = min(seconds, FULL_TIME) / FULL_TIME
    search = Search(goal, time.monotonic() + 4 * unit)
    if goal.conditions:
        search.ask_z3(refuting=False)
    search.run(GLANCE)
    if not search.sampler.inside and goal.conditions and holds(FALSE, goal.conditions, 2 * unit):
        return Conclusion("undecided", "Nothing satisfies its conditions, so it would hold vacuously.")
    if not search.is_over and goal.relation.free:
        search.ask_z3(refuting=True)
        search.run(GLANCE, search.sampler.on_edges())
    proof = None
    if not search.found["false"] and not search.found["undefined"]:
        proof = steps_for([goal.relation], goal.hypotheses, 8 * unit)
    search.allow(time.monotonic() + 14 * unit)
    if proof is not None and (found := _with_point(search, proof, unit)):
        return found
    if search.found["undefined"]:
        # A point where it is plainly false says more.
        search.run(CROSS_CHECK._replace(points=600, least=0))
    doubt = _thoroughly(search, unit) if not search.found["false"] and not search.found["undefined"] else ""
    search.allow(time.monotonic() + 4 * unit)
    return _fault(search, unit) or _unrefuted(search, doubt, unit)


def _with_point(search: Search, proof: list[Any], unit: float) -> Conclusion | None:
    """A proof counts once some point is known to meet the conditions."""
    goal = search.goal
    if not search.sampler.inside and goal.hypotheses:
        search.run(CROSS_CHECK)
    points = sorted(search.sampler.inside, key=weight)[:12] if goal.hypotheses else [{}]
    if certificate := certificate_for(goal, proof, points, 3 * unit):
        with suppress(Refusal):
            return Conclusion("certified", certified_words(goal, check(goal, certificate)), None, certificate)
        return None
    algebraic = not goal.supposed and all(
        not a.args and a.free for gap in sides(*goal.conditions) for a in atoms(gap)
    )
    if points or (algebraic and model(list(goal.conditions), time.monotonic() + unit)):
        words = "Proved by the kernel's rules, but not certified: no point was shown to meet its conditions."
        return Conclusion("proved", words + supposing(goal))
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
        return Conclusion("undefined", f"No value: {wording.failure(*sample)}.{notes}", sample)
    origin = reading.comparison.written
    whole = search.goal.relation.written
    is_part = origin and origin.head != "entry" and origin != whole
    part = f" to {wording.written(reading.comparison)}" if is_part else ""
    return Conclusion("false", f"Counterexample{part}: {wording.failure(*sample)}.{notes}", sample)


def _unrefuted(search: Search, doubt: str, unit: float) -> Conclusion:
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

    if is_proved(goal, 7 * unit):
        return Conclusion(
            "proved",
            f"Proved outside the kernel, and cross-checked on {wording.tested(search)}.{supposing(goal)}",
        )
    return Conclusion("tested", f"Tested on {wording.tested(search)}; not proved.{supposing(goal)}")
