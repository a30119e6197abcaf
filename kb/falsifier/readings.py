"""Whether a relation is true at one point."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from math import inf
from typing import Literal, NamedTuple, get_args

from flint import arb, ctx

from kb.falsifier.evaluation import Evaluation, Point, signs_of
from kb.falsifier.values import Diverges, NoValue, Unsure, Value, is_exact, may_be_zero, radius, size
from kb.terms.binding import substituted
from kb.terms.errors import FormulaError
from kb.terms.sorts import SIGNS
from kb.terms.term import INFINITIES, Term

State = Literal["false", "undefined", "tied", "unsure", "true"]
"""Worst first. `tied` is a strict comparison whose sides could not be told apart."""
PRECISION = 256
"""In bits."""
MARGIN = 100
"""How many times its error an estimated gap must be."""


class Reading(NamedTuple):
    state: State
    comparison: Term
    """The one that settles the relation."""
    left: Value = None
    right: Value = None
    gap: Value = None
    digits: float = inf
    """To how many the sides agree, when that is all that makes it true."""
    fault: NoValue | None = None
    estimated: bool = False
    witness: Mapping[Term, Value] | None = None
    """The values of the variables of `ForAll` at which it was read."""


def depth(term: Term) -> int:
    """How deeply integrals, limits and infinite sums are nested."""
    endless = term.head in ("Sum", "Product") and any(end in INFINITIES for end in term.args[1:])
    return (endless or term.head in ("Integral", "Limit")) + max(map(depth, term.args), default=0)


@dataclass
class Meter:
    """Reads one relation at many points, and counts the work."""

    relation: Term
    deadline: float
    steps: int = 0
    _filled: dict[tuple[Term, ...], Term] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.depth = depth(self.relation)
        self.functions = sorted(
            (each for each in self.relation.free if each.sort == "function"), key=lambda f: f.name
        )

    def read(self, point: Point) -> Reading:
        """Anything but a clear truth is read again with more care, and that reading stands."""
        reading = self.at(point, 1)
        if reading.state == "true" and (reading.digits >= 40 or reading.estimated):
            return reading
        if reading.state in ("false", "undefined") or not reading.estimated:
            again = (
                reading
                if reading.state == "false"
                else self.at(point, 1 if reading.estimated else 3, proofs=2)
            )
            reading = reading if (reading.state, again.state) == ("true", "unsure") else again
        if reading.estimated and reading.state in ("false", "undefined"):
            return (
                reading
                if agree(reading, self.at(point, 1, proofs=2, second=True))
                else reading._replace(state="unsure")
            )
        return reading

    def at(
        self,
        point: Point,
        times: int,
        *,
        proofs: int = 0,
        second: bool = False,
        balls: Mapping[Term, Value] | None = None,
    ) -> Reading:
        """One reading, at so many times the usual precision. `balls` stand in for some symbols' values."""
        with suppress(FormulaError), ctx.workprec(PRECISION * times):
            ev = self._evaluation(point, proofs, second)
            ev.bound.update(balls or {})
            reading = reading_of(self._with_functions(point), ev)
            self.steps += ev.steps + 5
            # An estimate that ran out of steps has not looked as far as it meant to.
            is_unsure = ev.doubtful if reading.state == "true" else ev.estimated and not ev.allowed
            state = "unsure" if is_unsure else reading.state
            return reading._replace(state=state, estimated=ev.estimated)
        return Reading("unsure", self.relation)

    def is_met(self, point: Point) -> bool:
        """Whether it is surely true, as a condition must be."""
        for times, proofs in ((1, 0), (3, 2)):
            with suppress(Unsure), ctx.workprec(PRECISION * times):
                ev = self._evaluation(point, proofs, second=False)
                try:
                    met = ev.truth(relation := self._with_functions(point)) and not ev.doubtful
                    return met and (
                        not ev.estimated or self._evaluation(point, proofs, second=True).truth(relation)
                    )
                except (NoValue, FormulaError):
                    return False
                finally:
                    self.steps += ev.steps + 1
        return False

    def _evaluation(self, point: Point, proofs: int, second: bool) -> Evaluation:
        allowed = (100_000, 400_000, 1_500_000)[min(self.depth, 2)]
        return Evaluation(
            point, allowed, self.deadline, proofs, second, digits=(32, 32, 10, 5)[min(self.depth, 3)]
        )

    def _with_functions(self, point: Point) -> Term:
        key = tuple(point[each] for each in self.functions)
        if key not in self._filled:
            self._filled[key] = substituted(self.relation, dict(zip(self.functions, key, strict=True)))
        return self._filled[key]


def agree(one: Reading, other: Reading) -> bool:
    """Whether two methods find the same fault."""
    if (one.state, one.comparison) != (other.state, other.comparison):
        return False
    if one.gap is None or other.gap is None:
        return one.gap is other.gap
    return bool(size(one.gap - other.gap) * MARGIN / 10 <= size(one.gap))


def reading_of(relation: Term, ev: Evaluation) -> Reading:
    if relation.head not in ("and", "or"):
        try:
            if relation.head not in SIGNS:
                return Reading("true" if ev.truth(relation) else "false", relation)
            return (
                _against_infinity(relation, ev) if relation.args[1] in INFINITIES else _compare(relation, ev)
            )
        except NoValue as fault:
            return Reading("undefined", relation, fault=fault)
        except Unsure:
            return Reading("unsure", relation)
    readings = []
    for part in relation.args:
        readings.append(reading_of(part, ev))
        if (
            readings[-1].state == ("false" if relation.head == "and" else "true")
            and readings[-1].digits == inf
        ):
            break
    # An implication fails by its conclusion, which is the last of its disjuncts.
    choose, ordered = (min, readings) if relation.head == "and" else (max, readings[::-1])
    return choose(
        ordered,
        key=lambda reading: (get_args(State).index(reading.state), reading.digits),
        default=Reading("true" if relation.head == "and" else "false", relation),
    )


def _compare(comparison: Term, ev: Evaluation) -> Reading:
    wanted = SIGNS[comparison.head]
    left, right = map(ev.value, comparison.args)
    gap = left - right
    if may_be_zero(gap) and not ev.estimated:
        gap = ev.sharpened(comparison.args[0] - comparison.args[1], gap)
    signs = signs_of(gap)
    if signs <= wanted:
        return Reading("true", comparison, left, right, gap)
    if not signs & wanted:
        clear = is_exact(gap) or not ev.estimated or size(gap) > MARGIN * radius(gap)
        return Reading("false" if clear else "unsure", comparison, left, right, gap)
    # Against zero, only the absolute error has a meaning.
    scale = arb(1) if may_be_zero(left) or may_be_zero(right) else size(left)
    digits = min(float((scale / size(gap)).log()) / 2.3026, ctx.dps)
    state: State = "unsure" if digits < 8 else "true" if 0 in wanted else "tied"
    return Reading(state, comparison, left, right, gap, digits)


def _against_infinity(comparison: Term, ev: Evaluation) -> Reading:
    """Only here does a sum, integral or limit that grows without bound have a value."""
    side, end = comparison.args
    try:
        return Reading("false", comparison, ev.value(side), INFINITIES[end] * inf)
    except Diverges as divergence:
        if (
            not divergence.direction
            or side.head not in ("Sum", "Product", "Integral", "Limit")
            or divergence.part not in (side, None)
        ):
            raise Unsure if divergence.direction else divergence from None
        state: State = "true" if divergence.direction == INFINITIES[end] else "false"
        return Reading(state, comparison, divergence.direction * inf, INFINITIES[end] * inf)
