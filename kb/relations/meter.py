"""Whether a relation is true at one point."""

from dataclasses import dataclass, replace
from functools import lru_cache
from math import inf
from typing import Literal, NamedTuple, get_args

import sympy
from mpmath import mp

from kb.relations.balls import (
    Ball,
    Diverges,
    Undefined,
    Unsure,
    Value,
    maybe_zero,
    real,
    sign,
    size,
)
from kb.relations.budget import attempt
from kb.relations.evaluation import Evaluation, Exhausted, Point
from kb.relations.symbolic import build
from kb.relations.terms import (
    CALCULUS,
    INFINITIES,
    SIGNS,
    Node,
    Term,
    depth,
    from_sympy,
    having,
    imaginary,
    minus,
)

State = Literal["false", "undefined", "tied", "unsure", "true"]
"""Worst first. `tied` is a strict comparison whose sides could not be told apart."""
PRECISION = 256
"""In bits."""


class Reading(NamedTuple):
    state: State
    comparison: Term
    """The one that settles the relation."""
    left: Value = None
    right: Value = None
    gap: Value = None
    digits: float = inf
    """To how many the sides agree, when that is all that makes it true."""
    fault: Undefined | None = None


@dataclass
class Meter:
    """Reads one relation at many points, and counts the work."""

    relation: Term
    as_sympy: bool = False
    """Whether to follow sympy in allowing complex values and sums that run backwards."""
    steps: int = 0

    def __post_init__(self) -> None:
        self.depth = depth(self.relation)
        self.limiting = bool(self.depth or having(self.relation, "Limit"))
        self._start = Evaluation(
            {},
            imaginary=self.as_sympy or imaginary(self.relation),
            backwards=self.as_sympy,
            digits=(32, 32, 9, 5)[min(self.depth, 3)],
            allowed=(50_000, 200_000, 1_500_000)[min(self.depth, 2)],
        )

    def read(self, point: Point) -> Reading:
        """Anything but a clear truth is read again with more precision, and that reading stands."""
        reading = self.at(point, 1)
        if self.limiting:
            return self.at(point, 2) if reading.state in ("false", "undefined") else reading
        if reading.state == "true" and reading.digits >= 40:
            return reading
        again = self.at(point, 3)
        return reading if (reading.state, again.state) == ("true", "unsure") else again

    def at(self, point: Point, times: int) -> Reading:
        """One reading, at so many times the usual precision."""
        digits = self._start.digits * (5 if times > 1 else 4) // 4
        evaluation = replace(self._start, point=point, digits=digits, exact_tries=2 * (times > 1), _leaves={})
        with mp.workprec(PRECISION * times):
            reading = attempt(
                (0.5, 5, 25)[min(self.depth + self.limiting, 2)], lambda: _read(self.relation, evaluation)
            )
        self.steps += evaluation.steps + (5 if reading else 10_000)
        return reading or Reading("unsure", self.relation)


def _read(relation: Term, evaluation: Evaluation) -> Reading:
    if relation.head in SIGNS:
        try:
            return _compare(relation, evaluation)
        except Undefined as fault:
            return Reading("undefined", relation, fault=fault)
        except (Unsure, Exhausted):
            return Reading("unsure", relation)
    readings = []
    for part in relation.args:
        readings.append(_read(part, evaluation))
        if (
            readings[-1].state == ("false" if relation.head == "And" else "true")
            and readings[-1].digits == inf
        ):
            break
    choose = min if relation.head == "And" else max
    return choose(readings, key=lambda reading: (get_args(State).index(reading.state), reading.digits))


def _compare(comparison: Term, evaluation: Evaluation) -> Reading:
    signs, ordered = SIGNS[comparison.head], comparison.head not in ("==", "!=")
    if any(side in INFINITIES for side in comparison.args):
        return _against_infinity(comparison, evaluation)
    left, right = (evaluation.value(side, {}) for side in comparison.args)
    if ordered:
        left, right = real(left), real(right)
    gap = _gap(comparison, left - right, evaluation)
    if not (isinstance(gap, Ball) and maybe_zero(gap)):
        holds = sign(gap if ordered else abs(gap)) in signs
        return Reading("true" if holds else "false", comparison, left, right, gap)
    # Against zero, only the absolute error has a meaning.
    scale = 1 if maybe_zero(left) or maybe_zero(right) else size(left)
    digits = float(min(mp.log10(scale / size(gap)), mp.dps)) if size(gap) else mp.dps
    state: State = "unsure" if digits < 6 else "true" if 0 in signs else "tied"
    return Reading(state, comparison, left, right, gap, digits)


def _gap(comparison: Term, gap: Value, evaluation: Evaluation) -> Value:
    """Left minus right. On a second reading, what rounding hides is sought with sympy's help."""
    if not (isinstance(gap, Ball) and maybe_zero(gap) and evaluation.exact_tries):
        return gap
    cancelled = _cancelled(comparison)
    other = attempt(0.3, lambda: evaluation.value(cancelled, {})) if cancelled is not None else None
    if other is not None and (other == 0 or not maybe_zero(other)) and size(other) <= 4 * size(gap):
        return other
    return gap if 0 in SIGNS[comparison.head] else evaluation.sharpened(minus(*comparison.args), gap, {})


@lru_cache(maxsize=64)
def _cancelled(comparison: Term) -> Node:
    """The difference of the sides without the large parts that they share: exp(-x) for 1 + exp(-x) > 1."""

    def work() -> Node:
        gap = build(minus(*comparison.args)).rewrite(
            sympy.sinh, sympy.cosh, sympy.tanh, sympy.coth, sympy.exp
        )
        top, bottom = gap.rewrite(sympy.erf, sympy.erfc).as_numer_denom()
        return from_sympy(top.expand() / bottom)

    return None if having(comparison, *CALCULUS, "entry", "gcd", "lcm") else attempt(0.3, work)


def _against_infinity(comparison: Term, evaluation: Evaluation) -> Reading:
    """Only here does a sum, integral or limit that grows without bound have a value."""
    sides = []
    for side in comparison.args:
        try:
            sides.append(INFINITIES[side] * inf if side in INFINITIES else real(evaluation.value(side, {})))
        except Diverges as divergence:
            if not divergence.direction or divergence.part is not side:
                raise
            sides.append(divergence.direction * inf)
    left, right = (side if isinstance(side, float) else 0 for side in sides)
    holds = (left > right) - (left < right) in SIGNS[comparison.head]
    return Reading("true" if holds else "false", comparison, sides[0], sides[1])
