"""The value of a term in a sample: the scalar evaluation, with matrices, tables, chance and all points."""

from collections.abc import Hashable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

from flint import ctx, fmpq, fmpq_mat

from kb.falsifier.evaluation import Evaluation, Exhausted, signs_of
from kb.falsifier.structured import matrices, outcomes, rates, universals
from kb.falsifier.structured.degrees import squared
from kb.falsifier.structured.draws import RATIO
from kb.falsifier.structured.matrices import combined, entries, is_matrix, is_rational, term_of, whole
from kb.falsifier.structured.setting import Rule, arguments, by_name
from kb.falsifier.structured.world import Cell, World
from kb.falsifier.values import NoValue, Unsure, Value, is_exact, may_be_zero, sign
from kb.terms.binding import opened, substituted
from kb.terms.chance import is_random
from kb.terms.sorts import CALCULUS, SHAPED, SIGNS
from kb.terms.term import INFINITIES, OUTCOME, ZERO, Term, make, replaced
from kb.terms.types import is_linear
from kb.terms.vocabulary import GROWTH

MAX_TERMS = 3000
_opened = lru_cache(maxsize=4096)(opened)


@dataclass(kw_only=True)
class Valuation(Evaluation):
    world: World
    read: dict[Cell, Value] = field(default_factory=dict)
    """All that the values so far depend on."""
    seen: dict[tuple[Term, tuple[Value, ...]], None] = field(default_factory=dict)
    """The random variables among that, each with its index in a sequence."""
    sampled: bool = False
    """Whether something was taken to be true on evidence that a condition cannot rest on."""
    memory: dict[Hashable, Any] = field(default_factory=dict)

    @contextmanager
    def given(self, values: Mapping[Term, Value]) -> Iterator[None]:
        outer = self.bound
        self.bound = {**outer, **values}
        try:
            yield
        finally:
            self.bound = outer

    def opened(self, binder: Term) -> tuple[Term, Term]:
        return _opened(binder, *self.bound)

    def key(self, term: Term) -> Hashable | None:
        """What its value depends on, unless that is a matrix or a ball."""
        values = [value for each, value in self.bound.items() if each in term.free]
        is_plain = all(is_exact(value) or isinstance(value, str | outcomes.Outcome) for value in values)
        return (
            (term, ctx.prec, *(each for each in self.bound if each in term.free), *values)
            if is_plain
            else None
        )

    def cell(self, symbol: Term, key: tuple[Any, ...] = ()) -> Value:
        found = self.read[symbol, key] = self.world.cell(symbol, key)
        if symbol == RATIO and not found > 0:
            raise Unsure  # Its powers would not be a function.
        return found

    def value(self, term: Term) -> Value:
        is_kept = term.head in ("Expectation", "Sum") or (term.args and is_linear(term.sort))
        key = self.key(term) if is_kept else None
        if key in self.memory:
            return self.memory[key]
        if not term.args or not is_linear(term.sort):
            found = super().value(term)
        else:
            try:
                found = self._compound(term)
            except NoValue as fault:
                fault.part = fault.part or (term if term.written else None)
                raise
            self.steps += 1 + found.nrows() * found.ncols() // 8
            if self.steps > self.allowed:
                raise Exhausted
        if key:
            self.memory[key] = found
        return found

    def _leaf(self, leaf: Term) -> Value:
        if leaf.head in SHAPED:
            rows, columns = self.world.shape(leaf.sort)
            if leaf.head == "identity":
                return matrices.identity(rows, columns)
            return fmpq_mat(rows, columns, [int(leaf.head == "ones")] * (rows * columns))
        if leaf.head != "symbol":
            return super()._leaf(leaf)
        if leaf in self.bound:
            return self.bound[leaf]
        rule = self.world.rule(leaf)
        return self._by_rule(leaf, rule, []) if rule else self.cell(leaf)

    def _compound(self, term: Term) -> Value:
        head, args = term.head, term.args
        if head == "Expectation":
            return outcomes.expectation(self, term)
        if head == "Sum" and not any(end in INFINITIES for end in args[1:]):
            if is_linear(term.sort) or OUTCOME in term.free:
                return self._sum(term)
        if head == "apply" and not any(term.value):
            return self._applied(term)
        if head in (*CALCULUS, "apply"):
            is_finite = head in ("Sum", "Product") and not any(end in INFINITIES for end in args[1:])
            if not is_finite and head in CALCULUS and outcomes.runs_along(self, term):
                raise Unsure
            filled = term if is_finite else self.with_formulas(term)
            filled = outcomes.written_out(self, filled) if head == "Integral" else filled
            return super()._compound(term) if filled == term else self.value(filled)
        if head == "**" and args[0].head == "norm" and args[1].head == "number" and args[1].value % 2 == 0:
            if args[1].value > 0:
                return self.value(squared(args[0])) ** int(args[1].value // 2)
        if head == "table":
            return matrices.table(*self.world.shape(term.sort), [self.value(arg) for arg in args])
        if head != "if" and any(is_linear(arg.sort) for arg in args):
            values = [self.value(arg) for arg in args]
            if head in ("mineig", "opnorm", "det", "**", "inner", "norm") and is_matrix(values[0]):
                self.steps += (
                    values[0].nrows() * values[0].ncols() * (6 if head in ("mineig", "opnorm") else 1) // 2
                )
            return matrices.operation(head, values)
        return super()._compound(term)

    def _sum(self, node: Term) -> Value:
        t, body = self.opened(node)
        indexes = range(whole(self.value(node.args[1])), whole(self.value(node.args[2])) + 1)
        if indexes.stop - indexes.start > MAX_TERMS:
            raise Unsure
        if OUTCOME in node.free and (found := outcomes.merged_sum(self, node, indexes)) is not None:
            return found
        total = self.value(make("zero", value=node.sort) if is_linear(node.sort) else ZERO)
        for k in indexes:
            total = combined("+", total, self.at(body, t, fmpq(k)))
        return total

    def _applied(self, call: Term) -> Value:
        function, places = call.args[0], [self.value(arg) for arg in arguments(call)]
        if (rule := self.world.rule(function)) and (
            found := self._by_rule(function, rule, places)
        ) is not None:
            return found
        if is_random(function):
            return outcomes.drawn(self, function, places)
        if body := self.world.formula(function):
            if any(isinstance(place, str) for place in places):
                raise Unsure
            self.read[function, ("formula",)] = None
            values: dict[Term, Value] = {}
            for place in places:
                variable, body = _opened(body, *values)
                values[variable] = place
            with self.given(values):
                return self.value(body)
        return self.cell(function, tuple(self.world.place(function, place) for place in places))

    def _by_rule(self, symbol: Term, rule: Rule, places: list[Value]) -> Value:
        """None where the rule does not reach."""
        if len(places) != len(rule.variables) or not all(map(is_rational, places)):
            raise Unsure
        values = {v: x - k if k else x for v, x, k in zip(rule.variables, places, rule.offsets, strict=True)}
        key = (symbol, ctx.prec, *map(matrices.key_of, places), is_random(symbol) and self.bound[OUTCOME])
        if key not in self.memory:
            with self.given(values):
                is_whole = all(x.q == 1 for v, x in values.items() if v.sort == "integer")
                self.memory[key] = self.value(rule.body) if is_whole and self.truth(rule.guard) else None
            if rule.sign != "==" and self.world.style(symbol).turn and not is_random(symbol):
                self.memory[key] = self._slackened(symbol, rule.sign, places, self.memory[key])
            if not places and not is_random(symbol):
                self.read[symbol, ()] = self.memory[key]
        return self.memory[key]

    def _slackened(self, function: Term, head: str, places: list[Value], bound: Value) -> Value:
        """The value in its table, where that is within the bound."""
        key = tuple(self.world.place(function, place) for place in places)
        if is_exact(bound) and all(map(is_exact, key)):
            if sign(self.world.cell(function, key) - bound) in SIGNS[head] - {0}:
                return self.cell(function, key)
        return bound

    def with_formulas(self, term: Term) -> Term:
        """Calculus needs a formula for each function. A table, drawn as it is read, has no limits."""
        functions = [each for each in by_name(term.free) if each.sort == "function" and not is_random(each)]
        found = {each: self.world.formula(each) for each in functions}
        formulas = {each: formula for each, formula in found.items() if formula}
        if len(formulas) < len(found):
            raise Unsure
        self.read |= {(each, ("formula",)): None for each in formulas}
        return substituted(term, formulas)

    def constant(self, term: Term) -> Term | None:
        """The term with numbers and formulas for its symbols, if it has only such."""
        with suppress(Unsure):
            if not any(is_linear(each.sort) or is_random(each) or each == OUTCOME for each in term.free):
                term = self.with_formulas(term)
                return replaced(term, {each: term_of(self.value(each)) for each in by_name(term.free)})
        return None

    def truth(self, relation: Term) -> bool:
        match relation.head, relation.args:
            case "forall", _:
                return universals.truth(self, relation)
            case "not", [part] if part.head != "forall":
                if (is_true := self.truth(part)) and self.sampled:
                    raise Unsure
                return not is_true
            case "independent" | "same_law" | "iid" | "law", _:
                return outcomes.truth(self, relation)
            case "smooth", _:
                if not (constant := self.constant(relation)):
                    raise Unsure
                return super().truth(constant)
            case head, _ if head in GROWTH:
                if outcomes.runs_along(self, relation):
                    raise Unsure
                return rates.truth(self, relation)
            case "==" | "!=", [left, right] if is_linear(left.sort):
                gaps = entries(combined("-", self.value(left), self.value(right)))
                differs = not all(map(may_be_zero, gaps))
                if not differs and not all(signs_of(gap) == {0} for gap in gaps):
                    raise Unsure
                return differs == (relation.head == "!=")
            case ">=", [Term("mineig", [inner]), Term("number", value=0)] if is_rational(
                a := self.value(inner)
            ):
                return matrices.is_semidefinite(a + a.transpose())
        return super().truth(relation)

    def settled(self, relation: Term) -> bool:
        """Norms and roots that rounding cannot tell apart may have exact squares."""
        if relation.head in SIGNS and not any(side.sort == "complex" for side in relation.args):
            left, right = (sign(self.value(side)) for side in relation.args)
            gap = self.value(squared(relation.args[0]) - squared(relation.args[1]))
            if left == right != 0 and is_exact(gap):
                return sign(gap) * left in SIGNS[relation.head]
        raise Unsure
