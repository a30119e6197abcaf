"""Tries a relation where a part of it vanishes and no formula says where, as at the root of cos(x) - x."""

from contextlib import suppress
from fractions import Fraction
from functools import partial
from itertools import islice

from flint import acb, ctx

from kb.falsifier.edges import switches, unsolved
from kb.falsifier.evaluation import Evaluation, Point
from kb.falsifier.readings import PRECISION
from kb.falsifier.roots import crossings
from kb.falsifier.search import Search, weight
from kb.falsifier.values import Value
from kb.kernel.values import rational
from kb.terms.errors import FormulaError
from kb.terms.sorts import BINDERS
from kb.terms.term import PI, Term, having, number

MAX_PARTS = 12
MAX_ROOTS = 2
"""Of each part."""


def doubtful_root(search: Search) -> Point | None:
    """A point next to a root at which the relation cannot be seen to hold, although it does close by."""
    if not (samples := sorted(search.found["true"], key=lambda sample: weight(sample.point))):
        return None
    base = samples[len(samples) // 8].point  # The very simplest is too often special itself.
    parts = [
        (x, part)
        for gap in switches(search.goal.relation)
        for x in search.sampler.numbers
        if x.sort == "real" and x in gap.free and not having(gap, *BINDERS, "apply")
        for part in (*unsolved(gap, x), *[gap] * (gap.head in ("sin", "cos")))
    ]
    for x, part in list(dict.fromkeys(parts))[:MAX_PARTS]:
        values = sorted({s.point[x].value for s in samples if s.point[x].head == "number"})
        grid = [rational(number(value)) for value in values[:: len(values) // 80 + 1] if abs(value) < 10**6]
        with suppress(FormulaError), ctx.workprec(PRECISION):
            ev = Evaluation(base, 20_000, search.meter.deadline)
            roots = list(islice(crossings(partial(ev.at, part, x), grid), MAX_ROOTS))
            for root in roots:
                if not search.is_over and (point := _tried(search, base, x, root)):
                    return point
    return None


def _tried(search: Search, base: Point, x: Term, root: Value) -> Point | None:
    turns = Fraction(float((root / acb.pi()).real)).limit_denominator(12)
    if root.overlaps(acb.pi() * rational(number(turns))):
        search.suggest({**base, x: PI * turns})
        return None
    if any(each.at(base, 1, balls={x: root}).state != "true" for each in search.conditions):
        return None
    if search.meter.at(base, 1, balls={x: root}).state == "true":
        return None
    beside = {**base, x: number(Fraction(float(root.real)) + Fraction(1, 10**12))}
    return beside if (reading := search.visit(beside)) and reading.state == "true" else None
