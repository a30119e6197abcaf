"""Finds a point that provably meets a goal's hypotheses, one hypothesis at a time."""

import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from fractions import Fraction

from kb.kernel.algebra import normal
from kb.kernel.certificate import source, source_facts
from kb.prover.draft import ALGEBRA, FAILURES
from kb.prover.proofs import holds
from kb.terms.binding import bind, resorted, substituted
from kb.terms.chance import is_random
from kb.terms.domains import fits, type_fact
from kb.terms.prefix import prefix
from kb.terms.term import (
    ONE,
    OUTCOME,
    SPACE,
    ZERO,
    Term,
    conjuncts,
    having,
    joined,
    make,
    number,
    size,
    symbol,
    zero,
)
from kb.terms.types import is_linear, shape_of, type_of

Point = dict[Term, Term]
_NUMBERS = [number(Fraction(text)) for text in ("1", "0", "1/2", "2", "-1", "1/4", "4", "3", "1/10", "10")]
_LAWS = ("Normal 0 1", "Bernoulli 1/2", "Uniform -1 1")
_SPACE = zero("matrix[4,1]")
"""Where half of `ones` is a unit vector."""


@dataclass
class Finder:
    hypotheses: Sequence[Term]
    deadline: float
    laws: dict[Term, str] = field(default_factory=dict)
    """Of the sources that the point has so far."""
    _verdicts: dict[object, bool] = field(default_factory=dict)

    def points(self, start: Mapping[Term, Term]) -> Iterator[Point]:
        parts = [part for each in self.hypotheses for part in conjuncts(each)]
        symbols = frozenset().union(*(part.free for part in parts))
        given = {each: start[each] for each in symbols if each in start}
        yield from self._extended({SPACE: start.get(SPACE, _SPACE), **given}, parts)

    def _extended(self, point: Point, parts: list[Term]) -> Iterator[Point]:
        waiting = sorted(parts, key=lambda part: (part.head == "implies", len(part.free - point.keys())))
        while waiting and waiting[0].free <= point.keys():
            if not self._is_met(waiting.pop(0), point):
                return
        if not waiting:
            yield point
            return
        variable = min(waiting[0].free - point.keys(), key=self._turn)
        if law := self._law_of(variable):
            variable = min(law.free - {variable} - point.keys(), key=self._turn, default=variable)
        for value in self._candidates(variable, point, waiting):
            if time.monotonic() > self.deadline:
                return
            if fits(variable, value) and self._is_met(type_fact(variable, value), {}):
                yield from self._extended({**point, variable: value}, waiting)

    def _turn(self, variable: Term) -> tuple[bool, bool, bool, str]:
        """Sizes first, and last the numbers, which an equation may then give."""
        is_size = variable.sort == "integer"
        is_defined = any(h.head == "==" and variable in h.args for h in self.hypotheses)
        return not is_size, is_defined, variable.sort in ("real", "complex"), variable.name

    def _is_met(self, part: Term, point: Point) -> bool:
        with suppress(*FAILURES):
            claim = substituted(part, point)
            laws = {each: law for each, law in self.laws.items() if each in claim.free}
            if (key := (claim, tuple(laws.items()))) not in self._verdicts:
                seconds = min(1.0, self.deadline - time.monotonic())
                self._verdicts[key] = holds(claim, source_facts(laws), seconds, ALGEBRA + 1)
            return self._verdicts[key]
        return False

    def _law_of(self, variable: Term) -> Term | None:
        laws = (law for each in self.hypotheses for law in having(each, "law"))
        return next((law for law in laws if law.args[0].free == {variable}), None)

    def _candidates(self, variable: Term, point: Point, parts: list[Term]) -> Iterator[Term]:
        for part in parts:
            if part.head == "==" and variable in part.args and part.free - point.keys() == {variable}:
                with suppress(*FAILURES):
                    yield normal(substituted(part.args[part.args[0] == variable], point))
        kind = type_of(variable.value[1])
        if kind.sort != "function":
            yield from _constants(resorted(kind.sort, point))
        elif is_random(variable):
            for value in self._variables(variable, point):
                value = value * _constants(resorted("vector", point))[0] if kind.gives == "vector" else value
                yield (
                    bind("lambda", _INDEX, bind("lambda", OUTCOME, value))
                    if kind.called
                    else bind("lambda", OUTCOME, substituted(value, {_INDEX: ONE}))
                )
        else:
            calls = [
                call for each in self.hypotheses for call in having(each, "apply") if call.args[0] == variable
            ]
            sorts = [resorted(arg.sort, point) for arg in calls[0].args[1:]] if calls else ["real"]
            yield from _functions(
                [sort if is_linear(sort) else "real" for sort in sorts], resorted(kind.gives, point)
            )

    def _variables(self, variable: Term, point: Point) -> Iterator[Term]:
        """Constants, and then draws from a source of its own."""
        own = source(f"S{sum(map(is_random, point))}'")
        laws: Sequence[str] = _LAWS
        if law := self._law_of(variable):
            laws = [
                " ".join([law.value, *(prefix(normal(substituted(each, point))) for each in law.args[1:])])
            ]
        else:
            yield from (ONE, ZERO)
        for text in laws:
            self.laws[own] = text
            yield make("apply", own, _INDEX, OUTCOME, value=(0, 0))
        self.laws.pop(own)


_INDEX = symbol("i'", "integer")


def _constants(sort: str) -> list[Term]:
    if not (shape := shape_of(sort)):
        return _NUMBERS
    ones = make("ones", value=sort)
    if shape[0] == shape[1]:
        unit = make("identity", value=sort)
        return [unit, zero(sort), unit * 2, unit / 2, -unit, *[ones] * (shape[0] != "1")]
    rows, columns = (int(size(n).value) for n in shape)
    tables = [
        make("table", *(int(i == j + shift) for i in range(rows) for j in range(columns)), value=sort)
        for shift in range(min(rows, 3) * (max(rows, columns) <= 6))
    ]
    return [ones / 2 if rows * columns == 4 else ones, zero(sort), *tables]


def _functions(sorts: list[str], gives: str) -> Iterator[Term]:
    xs = [symbol(f"x{at}'", sort) for at, sort in enumerate(sorts)]
    if is_linear(gives):
        bodies = [zero(gives), _constants(gives)[0], *(x for x in xs if x.sort == gives)]
    else:
        product = (
            make("inner", xs[0], xs[-1]) if is_linear(xs[0].sort) and xs[0].sort == xs[-1].sort else None
        )
        numbers = [x for x in xs if x.sort == "real"]
        bodies = [
            ONE,
            ZERO,
            number(Fraction(1, 2)),
            *numbers[:1],
            *([product / 2, product] if product else []),
        ]
        bodies += [joined("*", numbers * (3 - len(numbers))) / 2, -numbers[0]] if 0 < len(numbers) < 3 else []
        bodies += [make("inner", xs[0], _constants(xs[0].sort)[0])] if product else []
    for body in bodies:
        for x in reversed(xs):
            body = bind("lambda", x, body)
        yield body
