"""Proves a relation under conditions: sympy finds closed forms and identities, and z3 does the rest."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import sympy

from kb.relations.algebra import UNEVALUATED, closed, vanishes
from kb.relations.budget import attempt
from kb.relations.evaluation import Point
from kb.relations.solver import refute
from kb.relations.symbolic import build
from kb.relations.terms import (
    CALCULUS,
    INFINITIES,
    SIGNS,
    Expr,
    Node,
    Term,
    free,
    from_sympy,
    having,
    imaginary,
    minus,
    replaced,
    term,
    walk,
)

MAX_WRITTEN_OUT = 12
_ENTIRE = {
    *("Add", "Mul", "Pow", "exp", "sin", "cos", "sinh", "cosh", "log", "arg", "Abs", "re", "im", "conjugate"),
    *("apply", *SIGNS),
}


class Proof(NamedTuple):
    by: str
    """The tools that proved it, or nothing."""
    suspects: list[Point]
    """Points at which z3 could not rule out a failure."""
    closed: Term | None = None
    """The relation with sympy's closed forms, if it has any."""


def prove(relation: Term, conditions: Sequence[Term]) -> Proof:
    relation, conditions = _written_out(relation), [_written_out(condition) for condition in conditions]
    first = refute(relation, conditions)
    if first.proved:
        return Proof("z3", [])
    suspects = [first.point] if first.point else []
    if first.point and _algebraic(Term("And", (relation, *conditions))):
        return Proof("", suspects)
    if imaginary(relation):
        real = attempt(6, lambda: _in_real_parts(relation, conditions))
        return Proof("sympy and z3" if real and refute(*real).proved else "", [])
    rewriter = _Rewriter(relation, conditions)
    solved = rewriter.closed(relation)
    second = refute(reduced := rewriter.reduced(solved), conditions)
    if second.proved:
        identities = all(part.args[0] == 0 for part in having(reduced, "same"))
        return Proof("sympy" if identities else "sympy and z3", [])
    suspects += [second.point] if second.point else []
    return Proof("", suspects, _forms(solved) if having(solved, "closed") else None)


def _algebraic(relation: Term) -> bool:
    """Whether z3 sees all there is to see, so that its point is a real counterexample."""
    heads = {part.head for part in walk(relation) if isinstance(part, Term)}
    fractions = all(
        isinstance(part.args[1], sympy.Rational) and abs(part.args[1]) <= 8
        for part in having(relation, "Pow")
    )
    constants = any(isinstance(part, sympy.NumberSymbol) for part in walk(relation))
    whole = any(symbol.is_integer for symbol in free(relation))
    return heads <= {"Add", "Mul", "Pow", "And", "Or", *SIGNS} and fractions and not constants and not whole


def _written_out(node: Node) -> Node:
    """With short sums and products as their terms."""
    if not isinstance(node, Term):
        return node
    match node.head, node.args:
        case "Sum" | "Product", (body, index, sympy.Integer() as low, sympy.Integer() as high):
            if 0 <= high - low < MAX_WRITTEN_OUT and not having(body, "Derivative"):
                terms = [_written_out(replaced(body, index, sympy.Integer(k))) for k in range(low, high + 1)]
                return term("Add" if node.head == "Sum" else "Mul", *terms)
    return term(node.head, *map(_written_out, node.args))


def _forms(node: Node) -> Node:
    if not isinstance(node, Term):
        return node
    return (
        node.args[0]
        if node.head == "closed"
        else Term(node.head, tuple(map(_forms, node.args)), node.written)
    )


class _Rewriter:
    """Puts sympy's results beside the terms that they are for, which z3 still has to show are defined."""

    def __init__(self, relation: Term, conditions: Sequence[Term]) -> None:
        self.symbols = sorted((s for s in free(relation) if isinstance(s, sympy.Symbol)), key=str)
        self.conditions = conditions

    def _implied(self, relation: Node) -> bool:
        return refute(relation, self.conditions).proved

    @cached_property
    def _signed(self) -> dict[Expr, Expr]:
        """Symbols that carry the signs which the conditions give them, as sympy knows no other conditions."""
        signed = {}
        constrained = set().union(*map(free, self.conditions))
        for symbol in self.symbols:
            for trait, head in (("positive", ">"), ("negative", "<"), ("nonnegative", ">=")):
                if symbol in constrained and self._implied(term(head, symbol, 0)):
                    signed[symbol] = sympy.Dummy(symbol.name, **{"integer": symbol.is_integer, trait: True})
                    break
        return signed

    def _term(self, expr: Expr) -> Node:
        node = from_sympy(expr)
        for symbol, signed in self._signed.items():
            node = replaced(node, signed, symbol)
        return node

    def _settled(self, expr: Expr) -> Expr:
        """With each case distinction that the conditions decide replaced by its case."""

        def case(*pieces: Expr) -> Expr:
            for at, (value, condition) in enumerate(pieces):
                if condition == sympy.true or self._implied(self._term(condition)):
                    return value
                if not self._implied(term("Not", self._term(condition))):
                    return sympy.Piecewise(*pieces[at:])
            return sympy.nan

        def magnitude(x: Expr) -> Expr:
            return next(
                (way * x for way in (1, -1) if self._implied(term(">=", self._term(way * x), 0))), abs(x)
            )

        return expr.replace(sympy.Piecewise, case).replace(sympy.Abs, magnitude)

    def closed(self, node: Node) -> Node:
        if not isinstance(node, Term):
            return node
        node = Term(node.head, tuple(map(self.closed, node.args)), node.written)
        if node.head not in CALCULUS:
            return node
        signed = self._signed
        form = attempt(4, lambda: self._settled(closed(build(node, signed))))
        if form is None or form.has(*UNEVALUATED, sympy.Subs):
            return node
        return term("closed", self._term(form), node)

    def reduced(self, relation: Term) -> Term:
        """With each comparison as that of a simpler difference with zero."""
        if relation.head not in SIGNS:
            return Term(relation.head, tuple(map(self.reduced, relation.args)))
        forms = [_forms(side) for side in relation.args]
        if any(form in INFINITIES for form in forms):
            left, right = (INFINITIES.get(form, 0) for form in forms)
            # What is infinite need only be well formed.
            sides = [
                term("closed", 0, side.args[1]) if form in INFINITIES else side
                for side, form in zip(relation.args, forms, strict=True)
                if side not in INFINITIES
            ]
            return Term(relation.head, (term("same", left - right, *sides), sympy.S.Zero))
        signed = self._signed
        gap: Expr = attempt(1, lambda: self._settled(build(minus(*relation.args), signed)))
        if gap is None:
            return relation
        if 0 in SIGNS[relation.head] and vanishes(gap, hard=relation.head == "=="):
            gap = sympy.S.Zero
        elif way := attempt(0.3, lambda: bool(gap.is_positive) - bool(gap.is_negative)):
            gap = sympy.Integer(way)
        else:
            gap = attempt(0.5, lambda: sympy.expand(gap, trig=True, multinomial=False, mul=False)) or gap
        return Term(relation.head, (term("same", self._term(gap), *relation.args), sympy.S.Zero))


def _in_real_parts(relation: Term, conditions: Sequence[Term]) -> tuple[Term, list[Term]] | None:
    """A relation between real numbers that implies the complex one, and the conditions to go with it."""
    everything = Term("And", (relation, *conditions))
    symbols = [
        symbol for symbol in free(everything) if isinstance(symbol, sympy.Symbol) and not symbol.is_real
    ]
    parts = {z: sympy.Dummy(real=True) + sympy.I * sympy.Dummy(real=True) for z in sorted(symbols, key=str)}

    def split(node: Node) -> list[Node]:
        return [from_sympy(part) for part in build(node, parts).as_real_imag()]

    def converted(node: Term, *, goal: bool) -> Term:
        if node.head not in SIGNS:
            return Term(node.head, tuple(converted(part, goal=goal) for part in node.args))
        if goal and node.head == "==" and vanishes(build(minus(*node.args))):
            gap = [sympy.S.Zero] * 2
        else:
            gap = split(minus(*node.args))
            gap = [sympy.S.Zero if node.head == "==" and vanishes(build(part)) else part for part in gap]
        if node.head == "!=":
            claims = [term("Or", *(term("!=", part, 0) for part in gap))]
        else:
            claims = [term(node.head, gap[0], 0), term("==", gap[1], 0)]
            claims += [term("==", split(node.args[0])[1], 0)] * (node.head != "==")
        for part in having(node, "Pow", "log", "arg") if goal else []:
            if part.head != "Pow" or not getattr(part.args[1], "is_nonnegative", False):
                claims.append(term("Or", *(term("!=", half, 0) for half in split(part.args[0]))))
        return Term("And", tuple(claims))

    if any(isinstance(part, Term) and part.head not in (*_ENTIRE, "And", "Or") for part in walk(relation)):
        return None
    usable = [converted(c, goal=False) if imaginary(c) else c for c in conditions]
    return converted(relation, goal=True), usable
