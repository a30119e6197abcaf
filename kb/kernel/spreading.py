"""Multiplies finite sums and expectations out, so that equal terms come to have one form.

Every sum is first moved to the outside. Each monomial is then cut into factors that share no index, and each
factor is summed on its own, with its sums in one order. All this needs ranges that are not empty.
"""

from collections.abc import Iterator, Sequence
from itertools import permutations, product
from typing import NamedTuple

from kb.kernel.algebra import Algebra, Quotient, normal
from kb.kernel.inference import defined, require
from kb.kernel.ranges import ordered
from kb.kernel.words import spelled
from kb.terms.binding import bind, opened, substituted, whenever
from kb.terms.prefix import order
from kb.terms.term import ONE, Term, having, joined, make, number, with_args, zero
from kb.terms.types import is_linear

MAX_PIECES = 1000
MAX_INDICES = 5
"""That are tied together in one factor."""


class Span(NamedTuple):
    variable: Term
    low: Term
    high: Term


Piece = tuple[tuple[Span, ...], Term]
"""A term, summed over some ranges."""


class Spreading:
    def __init__(self, term: Term) -> None:
        self.premises: list[Term] = []
        self._taken = [term]

    def sums(self, term: Term) -> Term:
        """Where the term has a value, so has this, and the same."""
        parts = [
            self._grouped(spans, factors)
            for spans, part in self._pieces(normal(term))
            for factors in monomials_of(part)
        ]
        return normal(joined("+", parts)) if parts else zero(term.sort)

    def mean(self, node: Term) -> Term:
        """The same for an expectation whose body has values. Those of its monomials must be finite."""
        outcome, body = opened(node, *self._taken)
        self._taken.append(outcome)
        parts = []
        for spans, part in self._pieces(normal(body)):
            for factors in monomials_of(part):
                fixed = [factor for factor in factors if outcome not in factor.free]
                if moving := [factor for factor in factors if outcome in factor.free]:
                    inside, other = _pushed(outcome, moving) or (joined("*", moving), None)
                    mean = bind("Expectation", outcome, normal(inside))
                    fixed.append(make("inner", mean, other) if other else mean)
                    finite = defined(mean)
                    for k, low, high in reversed(spans):
                        finite = (
                            whenever(k, ordered("<=", low, k, high), finite) if k in finite.free else finite
                        )
                    self.premises.append(finite)
                parts.append(self._grouped(spans, fixed))
        return normal(joined("+", parts)) if parts else zero(node.sort)

    def _pieces(self, term: Term) -> list[Piece]:
        """Of a normal form."""
        if not having(term, "Sum"):
            return [((), term)]
        match term.head, term.args:
            case "Sum", [_, low, high] if low.sort == high.sort == "integer" and self._is_fixed(high - low):
                k, body = opened(term, *self._taken)
                self._taken.append(k)
                self.premises.append(make("<=", low, high))
                return [((Span(k, low, high), *spans), part) for spans, part in self._pieces(body)]
            case "+", args:
                return [piece for arg in args for piece in self._pieces(arg)]
            case "**", [base, Term("number", sort="integer", value=power)] if 1 < power <= MAX_INDICES:
                return self._pieces(make("*", *[base] * int(power)))
            case "*" | "inner" | "trace" | "transpose", args:
                choices = [self._pieces(arg) for arg in args]
            case "/" | "index", [first, *rest]:
                choices = [self._pieces(first), *map(self._whole, rest)]
            case _ if term.variable or term.head == "if":
                return [((), term)]
            case _, args:
                choices = list(map(self._whole, args))
        found = []
        for chosen in product(*choices):
            found.append(
                (sum((spans for spans, _ in chosen), ()), with_args(term, *(part for _, part in chosen)))
            )
            require(len(found) <= MAX_PIECES, "there are too many sums to multiply out")
        return found

    def _whole(self, argument: Term) -> list[Piece]:
        """No sum can be moved out of it."""
        return [((), self.sums(argument) if having(argument, "Sum") else argument)]

    def _is_fixed(self, length: Term) -> bool:
        return length.free.isdisjoint(self._taken[1:])

    def _grouped(self, spans: Sequence[Span], factors: list[Term]) -> Term:
        for span in spans:
            k, rest = span.variable, [other for other in spans if other is not span]
            moving = [factor for factor in factors if k in factor.free]
            fixed = [factor for factor in factors if k not in factor.free]
            # A delta leaves one term of a sum, if what it compares the index with is surely in the range.
            within = [span.low, span.high, *(other.variable for other in rest if other[1:] == span[1:])]
            for delta in (factor for factor in moving if factor.head == "KroneckerDelta"):
                if at := next((at for at in within if set(delta.args) == {k, at}), None):
                    left = [substituted(factor, {k: at}) for factor in factors if factor != delta]
                    return joined(
                        "+",
                        [self._grouped(rest, each) for each in monomials_of(joined("*", left))]
                        or [joined("*", left) * 0],
                    )
            if all(other.variable not in factor.free for other in rest for factor in moving):
                return self._grouped(rest, [*fixed, _summed(span, moving)])
            pushed = _pushed(k, moving)
            if pushed and all(other.variable not in pushed[0].free for other in rest):
                return self._grouped(rest, [*fixed, _summed(span, moving)])
        if not spans:
            return joined("*", factors)
        tied = {spans[0].variable}
        for _ in spans:
            tied |= {
                s.variable
                for s in spans
                for f in factors
                if s.variable in f.free and not tied.isdisjoint(f.free)
            }
        require(len(tied) <= MAX_INDICES, "too many indices are tied together")
        body = joined("*", [factor for factor in factors if not tied.isdisjoint(factor.free)])
        orders = permutations([span for span in spans if span.variable in tied])
        whole = min((normal(_nested(each, body)) for each in orders), key=order)
        others = [factor for factor in factors if tied.isdisjoint(factor.free)]
        return self._grouped([span for span in spans if span.variable not in tied], [*others, whole])


def _nested(spans: Sequence[Span], body: Term) -> Term:
    return bind("Sum", spans[0].variable, _nested(spans[1:], body), *spans[0][1:]) if spans else body


def _summed(span: Span, moving: list[Term]) -> Term:
    if not moving:
        return span.high - span.low + 1
    if pushed := _pushed(span.variable, moving):
        return make("inner", _nested([span], pushed[0]), pushed[1])
    return _nested([span], joined("*", moving))


def _pushed(variable: Term, moving: list[Term]) -> tuple[Term, Term] | None:
    """If these factors are the inner product of a vector that moves with one that does not, those two."""
    products = [factor for factor in moving if factor.head == "inner" or is_linear(factor.sort)]
    if len(products) != 1 or products[0].head != "inner":
        return None
    inside, other = sorted(products[0].args, key=lambda side: variable not in side.free)
    weights = [factor for factor in moving if factor is not products[0]]
    return None if variable in other.free else (joined("*", [*weights, inside]), other)


def monomials_of(term: Term) -> Iterator[list[Term]]:
    """The factors of each. All are numbers, but for one vector or matrix."""
    algebra = Algebra()
    if is_linear(term.sort):
        parts = [([spelled(word, term.sort)], c) for word, c in algebra.words.form(term).items()]
    else:
        parts = [([], algebra.form(term))]
    for word, (top, bottom) in parts:
        (scale, under), *more = algebra.monomials(bottom)
        divisors = (
            [ONE / algebra.term(Quotient(bottom))] if more else [ONE / scale, *(a**-n for a, n in under)]
        )
        for coefficient, powers in algebra.monomials(top):
            yield [number(coefficient), *(a for a, n in powers for _ in range(n)), *divisors, *word]
