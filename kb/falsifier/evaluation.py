"""The value of a term at a point: exact where it can be, and else a ball."""

import time
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from fractions import Fraction
from functools import lru_cache, reduce
from math import isqrt
from operator import add, mul

from flint import acb, acb_mat, arb, ctx, fmpq, fmpq_mat

from kb.falsifier import calculus
from kb.falsifier.values import MAX_BITS, NOT_REAL, NoValue, Unsure, Value, is_exact, radius, size
from kb.kernel.values import CONSTANTS, ball_of, exact, possible_signs, rational, whole_of
from kb.prover.proofs import holds, simplest
from kb.terms import domains
from kb.terms.binding import substituted
from kb.terms.sorts import CALCULUS, SIGNS
from kb.terms.term import TRUE, Term, having, negated, number, symbol, walk, with_args

Point = Mapping[Term, Term]
"""A term with no symbol for each symbol."""
_STEPPED = ("floor", "ceiling", "frac", "Mod", "sign", "Heaviside", "KroneckerDelta")
_SMOOTH = ("lambda", "bound", "number", "+", "-", "*", "/", "neg", "exp", "sin", "atan")
"""All that a smooth sample of a function is made of, besides whole powers."""


class Exhausted(Unsure):
    """The point has used up its steps. Unlike doubt, nothing recovers from this."""


@dataclass
class Evaluation:
    point: Point
    allowed: int
    """How many steps it may take."""
    deadline: float
    proofs: int = 0
    """How often the prover may be asked in vain about what rounding hides."""
    second: bool = False
    """Whether to estimate by the second method."""
    digits: int = 32
    """What an estimate of an integral aims for."""
    steps: int = 0
    estimated: bool = False
    """Whether an error was estimated rather than bounded."""
    doubtful: bool = False
    """Whether a limit was taken that may not exist. That can show a relation false, but never true."""
    bound: dict[Term, Value] = field(default_factory=dict)
    loosened: set[Term] = field(default_factory=set)
    """Waves whose value stands for every phase."""
    _known: dict[tuple[Term, int], Value] = field(default_factory=dict)

    def value(self, term: Term) -> Value:
        """Raises `NoValue` or `Unsure`."""
        if not term.args:
            return self._leaf(term)
        fixed = not self.bound or term.free.isdisjoint(self.bound)
        if fixed and (term, ctx.prec) in self._known:
            return self._known[term, ctx.prec]
        self.steps += ctx.prec >> 8
        if self.steps > self.allowed or time.monotonic() > self.deadline:
            self.allowed = 0
            raise Exhausted
        try:
            result = self._compound(term)
        except NoValue as fault:
            fault.part = fault.part or (term if term.written else None)
            raise
        if is_exact(result):
            result = acb(result) if result.height_bits() > MAX_BITS else result
        elif not result.is_finite():
            raise Unsure
        elif term.sort != "complex":
            result = acb(result.real)
        if fixed:
            self._known[term, ctx.prec] = result
        return result

    def at(self, term: Term, variable: Term, value: Value) -> Value:
        outer = self.bound.get(variable)
        self.bound[variable] = value
        try:
            return self.value(term)
        finally:
            self.bound.pop(variable) if outer is None else self.bound.update({variable: outer})

    def _leaf(self, leaf: Term) -> Value:
        if leaf.head == "symbol":
            return self.bound[leaf] if leaf in self.bound else self.value(self.point[leaf])
        if leaf.head == "number":
            return _rational(leaf)
        if leaf.head in CONSTANTS:
            return CONSTANTS[leaf.head]()
        raise NoValue if leaf.head == "undefined" else Unsure

    def _compound(self, term: Term) -> Value:
        if term.head in CALCULUS:
            return calculus.value(self, term)
        if term.head == "if":
            return self.value(term.args[1 if self.truth(term.args[0]) else 2])
        args = [self.value(arg) for arg in term.args]
        match term.head:
            case "+" | "*":
                return reduce(add if term.head == "+" else mul, args)
            case "-":
                return args[0] - args[1]
            case "neg":
                return -args[0]
            case "entry":
                return _entry_of_power(*args)
            case "apply":
                raise Unsure
        if self.loosened and term in self.loosened:
            return _at_any_phase(term.head, args)
        if self.proofs:
            args = [self.sharpened(*pair) for pair in zip(term.args, args, strict=True)]
        return self._call(term, args)

    def _call(self, term: Term, args: list[Value]) -> Value:
        inside = self._is_in_domain(term, args)
        if not inside and domains.is_exact(term):
            raise NoValue(NOT_REAL if _has_complex_value(term, args) else "is undefined")
        if term.head == "/":
            return args[0] / args[1]
        if all(map(is_exact, args)) and (found := exact(term.head, args)) is not None:
            return found
        self.steps += 2
        result = ball_of(term.head, *map(acb, args))
        if not inside and term.sort != "complex" and result.is_finite() and not result.imag.is_zero():
            raise Unsure if result.imag.contains(0) else NoValue(NOT_REAL)
        if term.head in _STEPPED and (whole := whole_of(result)) is not None:
            return fmpq(whole)
        return result

    def _is_in_domain(self, term: Term, args: list[Value]) -> bool:
        names, condition = _domain(term)
        if condition is TRUE or condition == TRUE:
            return True
        try:
            return self.is_true_of(condition, dict(zip(names, args, strict=True)))
        except Unsure:
            return self.settled(domains.domain(term))

    def is_true_of(self, condition: Term, values: dict[Term, Value]) -> bool:
        """Of a condition in names for numbers, which has nothing to do with the point."""
        return Evaluation({}, 1000, self.deadline, bound=values).truth(condition)

    def truth(self, relation: Term) -> bool:
        """Strong Kleene, and certain unless the evaluation is `estimated`. Raises `NoValue` or `Unsure`."""
        match relation.head, relation.args:
            case "and" | "or", parts:
                doubt: Exception | None = None
                for part in parts:
                    try:
                        if self.truth(part) == (relation.head == "or"):
                            return relation.head == "or"
                    except (NoValue, Unsure) as fault:
                        doubt = doubt if isinstance(doubt, Unsure) else fault
                if doubt:
                    raise doubt
                return relation.head == "and"
            case "implies", [condition, claim]:
                return self._implication(condition, claim)
            case "not", [part]:
                return not self.truth(part)
            case "forall", _:
                return calculus.universal(self, relation)
            case "defined", [part]:
                with suppress(NoValue):
                    for side in (
                        [s for c in having(part, *SIGNS) for s in c.args]
                        if part.sort == "relation"
                        else [part]
                    ):
                        self.value(side)
                    return True
                return False
            case "smooth", [function]:
                if all(
                    part.head in _SMOOTH or (part.head == "**" and part.args[1].sort == "integer")
                    for part in walk(function)
                ):
                    return True
                if _is_cornered(function):
                    return False
            case head, [left, right] if head in SIGNS:
                signs = signs_of(self.value(left) - self.value(right))
                return (
                    signs <= SIGNS[head]
                    if signs <= SIGNS[head] or not signs & SIGNS[head]
                    else self.settled(relation)
                )
        raise Unsure

    def _implication(self, condition: Term, claim: Term) -> bool:
        """A condition with no value is not met."""
        try:
            is_met = self.truth(condition)
        except NoValue:
            return True
        except Unsure:
            if self.truth(claim):
                return True
            raise
        return not is_met or self.truth(claim)

    def settled(self, relation: Term) -> bool:
        """What rounding hides, by a proof."""
        if self.proofs and (constant := self.constant(relation)):
            self.steps += 500
            for truth, claim in ((True, constant), (False, negated(constant))):
                if holds(claim, (), self._seconds()):
                    return truth
            self.proofs -= 1
        raise Unsure

    def sharpened(self, term: Term, value: Value) -> Value:
        """If a ball is next to a whole number, the value of the term's simplest form."""
        if is_exact(value) or not (self.proofs and radius(value) < 1e-9 and value.contains_integer()):
            return value
        self.steps += 200
        if (
            (constant := self.constant(term))
            and (plain := simplest(constant, self._seconds()))
            and plain != constant
        ):
            with suppress(NoValue, Unsure):
                better = Evaluation({}, 5000, self.deadline).value(plain)
                if is_exact(better) or radius(better) < radius(value) / 1000:
                    return better
        self.proofs -= 1
        return value

    def _seconds(self) -> float:
        return min(0.5, self.deadline - time.monotonic())

    def constant(self, term: Term) -> Term | None:
        """The term at the point, unless a variable in it has only a ball for its value."""
        moving = {each: value for each, value in self.bound.items() if each in term.free}
        if not all(is_exact(value) and value.height_bits() < 500 for value in moving.values()):
            return None
        return substituted(
            term, {**self.point, **{v: number(Fraction(int(x.p), int(x.q))) for v, x in moving.items()}}
        )


_rational = lru_cache(maxsize=4096)(rational)


def _is_cornered(function: Term) -> bool:
    """Whether it is surely not smooth, as `Abs` of its own variable is not, though `Abs(t**2)` is."""
    body = function.args[0] if function.head == "lambda" else function
    return body.head in ("Abs", "sign") and body.args[0].head == "bound"


def signs_of(value: Value) -> set[int]:
    return {(value > 0) - (value < 0)} if is_exact(value) else possible_signs(value)


@lru_cache(maxsize=4096)
def _domain(term: Term) -> tuple[list[Term], Term]:
    """In names for its arguments, so that those are not computed again."""
    names = [symbol(f"#{at}", arg.sort) for at, arg in enumerate(term.args)]
    return names, domains.domain(
        with_args(
            term, *(arg if arg.head == "number" else name for arg, name in zip(term.args, names, strict=True))
        )
    )


def _at_any_phase(head: str, args: list[Value]) -> Value:
    share = acb(arb(0).union(arb(1)))
    if head in ("frac", "Mod"):
        return share * args[1] if head == "Mod" else share
    if head in ("floor", "ceiling"):
        return args[0] + (share if head == "ceiling" else -share)
    if head == "gcd":
        return 1 + share * (min(map(size, args)) - 1)
    return ball_of(head, *map(acb, args[:-1]), args[-1] + 7 * share)


def _has_complex_value(term: Term, args: list[Value]) -> bool:
    return term.head == "real" or (
        term.head != "/"
        and not (value := ball_of(term.head, *map(acb, args))).imag.contains(0)
        and value.is_finite()
    )


def _entry_of_power(exponent: Value, row: Value, column: Value, *flat: Value) -> Value:
    if not is_exact(exponent) or exponent.q != 1 or not 0 <= exponent <= 1000:
        raise Unsure
    order = isqrt(len(flat))
    matrix = fmpq_mat(order, order, flat) if all(map(is_exact, flat)) else acb_mat(order, order, flat)
    return (matrix ** int(exponent))[int(row), int(column)]
