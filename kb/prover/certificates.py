"""From a goal's proof to its certificate, which adds a point that meets the hypotheses."""

import time
from collections.abc import Iterable, Mapping
from contextlib import suppress
from itertools import islice
from typing import Any

from kb.kernel.certificate import point_claims, source_facts
from kb.prover.draft import FAILURES
from kb.prover.proofs import steps_for
from kb.prover.witnesses import Finder
from kb.terms.goal import Goal
from kb.terms.prefix import prefix
from kb.terms.term import Term

Point = Mapping[Term, Term]
Witness = dict[str, Any]
"""The `point` and `meets` of a certificate."""


def witness_among(goal: Goal, points: Iterable[Point], seconds: float) -> Witness | None:
    """`points` are thought to meet the hypotheses. The first that provably does is taken."""
    deadline = time.monotonic() + seconds
    tried = (_witness(goal, point, {}, min(seconds / 3, deadline - time.monotonic())) for point in points)
    return next(filter(None, tried), None)


def witness_from(goal: Goal, starts: Iterable[Point], seconds: float) -> Witness | None:
    """Builds a point of plain values, and failing that, fills in one of these."""
    deadline = time.monotonic() + seconds
    for start in ({}, *starts):
        finder = Finder(goal.hypotheses, deadline - (deadline - time.monotonic()) / 2)
        with suppress(*FAILURES):
            for point in islice(finder.points(start), 3):
                used = {
                    each: law
                    for each, law in finder.laws.items()
                    if any(each in v.free for v in point.values())
                }
                if found := _witness(goal, point, used, deadline - time.monotonic()):
                    return found
    return None


def _witness(goal: Goal, point: Point, laws: Mapping[Term, str], seconds: float) -> Witness | None:
    needed = sorted(frozenset().union(*(each.free for each in goal.hypotheses)), key=lambda each: each.name)
    with suppress(*FAILURES):
        if (meets := steps_for(point_claims(goal, point), source_facts(laws), seconds)) is not None:
            values = {each.name: prefix(point[each]) for each in needed}
            return {"point": values | {each.name: law for each, law in laws.items()}, "meets": meets}
    return None
