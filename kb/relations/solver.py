"""Asks z3 for a point that meets the conditions and at which a relation is false or undefined.

z3 knows polynomials. Any other function becomes an unknown bound by `facts`, and whatever is not known to be
defined may be undefined. So "no such point" is a proof, while a point is only a suggestion to be tried.
"""

import operator
from collections.abc import Sequence
from functools import cache, reduce
from typing import Any, NamedTuple

import sympy
import z3

from kb.formulas.scope import Scope
from kb.relations import facts
from kb.relations.evaluation import Point
from kb.relations.terms import (
    CALCULUS,
    INFINITIES,
    SIGNS,
    Expr,
    Node,
    Term,
    having,
    imaginary,
    minus,
    read,
    replaced,
    term,
)

RESOURCES = 400_000
"""z3's own count of its work, which unlike time is repeatable."""
MILLISECONDS = 3000
"""For the rare step that z3 does not count."""
MAX_DEGREE = 64
_COMPARE = {
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
_ROUGH = ("Abs", "sign", "floor", "ceiling", "frac", "Mod", "Min", "Max", "Piecewise", "Heaviside")
_POLYNOMIALS = ("legendre", "hermite", "chebyshevt", "chebyshevu", "laguerre")


class Answer(NamedTuple):
    proved: bool
    point: Point | None = None


def refute(relation: Term | None, conditions: Sequence[Term]) -> Answer:
    """With no relation, `proved` says that nothing meets the conditions."""
    if relation is not None and imaginary(relation):
        return Answer(False)
    suggestion = None
    # Over the reals z3 is complete, and what holds there holds for integers.
    for integers in (False, True):
        query = _Query(integers)
        claims = [query.holds(condition) for condition in conditions if not imaginary(condition)]
        claims += [] if relation is None else [z3.Not(query.holds(relation))]
        answer = query.solve(claims)
        if answer.proved:
            return answer
        suggestion = answer.point or suggestion
        if not query.has_integers:
            break
    return Answer(False, suggestion)


@cache
def _template(source: str) -> Node:
    return read(source, Scope(dict.fromkeys("uvwyz", "real"), {}))


def _filled(source: str, **parts: Node) -> Node:
    def fill(node: Node) -> Node:
        if isinstance(node, Term):
            return Term(node.head, tuple(map(fill, node.args)))
        return parts[node.name] if isinstance(node, sympy.Symbol) else node

    return fill(_template(source))


class _Query:
    def __init__(self, integers: bool) -> None:
        self.integers, self.has_integers = integers, False
        self.context = z3.Context()  # A shared one would let earlier queries change the answer.
        self.known: list[Any] = []
        self.symbols: dict[Expr, Any] = {}
        self._parts: dict[Node, tuple[Any, Any]] = {}
        self._calls: dict[object, list[tuple[list[Any], Any, Term]]] = {}
        self._yes = z3.BoolVal(True, self.context)

    def solve(self, claims: list[Any]) -> Answer:
        nonlinear = z3.Tactic("qfnra-nlsat", self.context).solver
        for make in (lambda: z3.SimpleSolver(ctx=self.context), *[nonlinear] * (not self.integers))[::-1]:
            solver = make()
            solver.set(rlimit=RESOURCES, timeout=MILLISECONDS)
            solver.add(*self.known, *claims)
            result = solver.check()
            if result == z3.sat:
                model = solver.model()
                return Answer(False, {s: _number(model.eval(v, True)) for s, v in self.symbols.items()})
            if result == z3.unsat:
                return Answer(True)
        return Answer(False)

    def holds(self, relation: Node, *, negated: bool = False) -> Any:
        """That the relation (or its negation) is defined and true."""
        if not isinstance(relation, Term):
            return z3.BoolVal(bool(relation) != negated, self.context) if relation.is_Atom else self._maybe()
        if relation.head == "Not":
            return self.holds(relation.args[0], negated=not negated)
        if relation.head not in SIGNS:
            join = z3.And if (relation.head == "And") != negated else z3.Or
            return join([self.holds(part, negated=negated) for part in relation.args])
        (left, right), defined = self._all(relation.args)
        truth = _COMPARE[relation.head](left, right)
        return z3.And(defined, z3.Not(truth) if negated else truth)

    def _maybe(self) -> Any:
        return z3.FreshBool(ctx=self.context)

    def _unknown(self, *, integer: bool = False) -> Any:
        self.has_integers |= integer
        return (
            z3.ToReal(z3.FreshInt(ctx=self.context))
            if integer and self.integers
            else z3.FreshReal(ctx=self.context)
        )

    def _all(self, nodes: Sequence[Node]) -> tuple[list[Any], Any]:
        parts = [self._part(node) for node in nodes]
        return [value for value, _ in parts], z3.And([self._yes, *(defined for _, defined in parts)])

    def _part(self, node: Node) -> tuple[Any, Any]:
        """The node's value, and that it is defined."""
        if node not in self._parts:
            self._parts[node] = self._term(node) if isinstance(node, Term) else self._leaf(node)
        return self._parts[node]

    def _leaf(self, leaf: Expr) -> tuple[Any, Any]:
        if leaf.is_Rational:
            return z3.RealVal(str(leaf), self.context), self._yes
        value = self._unknown(integer=bool(leaf.is_Symbol and leaf.is_integer))
        if leaf.is_NumberSymbol:
            below = int(leaf.evalf(30) * 10**12)
            self.known += [value * 10**12 > below, value * 10**12 < below + 1]
        elif not (leaf.is_Symbol and leaf.is_real):
            return value, self._maybe()
        else:
            self.symbols[leaf] = value
            if leaf.is_positive:
                self.known.append(value >= 1 if leaf.is_integer else value > 0)
            elif leaf.is_nonnegative:
                self.known.append(value >= 0)
        return value, self._yes

    def _term(self, node: Term) -> tuple[Any, Any]:
        match node.head, node.args:
            case "Add" | "Mul" as head, args:
                values, defined = self._all(args)
                return reduce(getattr(operator, head.lower()), values), defined
            case "Pow", (base, exponent):
                return self._power(node, base, exponent)
            case head, (u,) if head in facts.REWRITES:
                return self._part(_filled(facts.REWRITES[head], u=u))
            case head, (u, w, *rest) if head in facts.REWRITES_OF_TWO:
                first = _filled(facts.REWRITES_OF_TWO[head], u=u, w=w)
                return self._part(Term(head, (first, *rest)) if rest else first)
            case "Piecewise", pieces:
                value, defined = self._unknown(), z3.Not(self._yes)
                for branch, condition in (piece.args for piece in reversed(pieces)):
                    taken, passed = self.holds(condition), self.holds(condition, negated=True)
                    value = z3.If(taken, self._part(branch)[0], value)
                    defined = z3.Or(z3.And(taken, self._part(branch)[1]), z3.And(passed, defined))
                return value, defined
            case "same", (form, *originals):
                return self._part(form)[0], self._all([form, *originals])[1]
            case "closed", (form, original):
                return self._part(form)[0], z3.And(self._part(form)[1], self._sound(original, closed=True))
            case head, _ if head in CALCULUS:
                return self._unknown(), z3.Or(self._sound(node, closed=False), self._maybe())
        return self._call(node)

    def _power(self, node: Term, base: Node, exponent: Node) -> tuple[Any, Any]:
        if base == sympy.E:
            return self._part(term("exp", exponent))
        (b, e), defined = self._all([base, exponent])
        if isinstance(exponent, sympy.Rational) and max(abs(exponent.p), 8 * exponent.q) <= MAX_DEGREE:
            root = b
            if exponent.q > 1:
                root, new = self._shared(("root", exponent.q), [b], node)
                self.known += [
                    z3.Implies(b >= 0, z3.And(root >= 0, z3.Product([root] * exponent.q) == b))
                ] * new
                defined = z3.And(defined, b >= 0)
            value = z3.Product([z3.RealVal(1, self.context), *[root] * abs(exponent.p)])
            return (1 / value, z3.And(defined, b != 0)) if exponent < 0 else (value, defined)
        safe = z3.Or(b > 0, z3.And(b == 0, e >= 0), z3.And(b < 0, _is_whole(exponent) or self._maybe()))
        return self._call(node)[0], z3.And(defined, safe)

    def _shared(self, name: object, args: list[Any], node: Term) -> tuple[Any, bool]:
        """The unknown for a function at these arguments, and whether it is new."""
        args = [z3.simplify(arg, som=True, sort_sums=True) for arg in args]
        calls = self._calls.setdefault((name, len(args)), [])
        for others, value, _ in calls:
            if all(a.eq(b) for a, b in zip(args, others, strict=True)):
                return value, False
        value = self._unknown(integer=name == "floor")
        for others, other, _ in calls[:6] if not isinstance(name, tuple) else []:
            self.known.append(
                z3.Implies(z3.And([a == b for a, b in zip(args, others, strict=True)]), value == other)
            )
        calls.append((args, value, node))
        return value, True

    def _call(self, node: Term) -> tuple[Any, Any]:
        name, args = (node.args[0], node.args[1:]) if node.head == "apply" else (node.head, node.args)
        values, defined = self._all(args)
        value, new = self._shared(name, values, node)
        if node.head == "apply":
            return value, defined
        whole = [_is_whole(arg) for arg in args]
        if (name in ("gcd", "lcm") and all(whole)) or (name in ("binomial", "rf", "ff") and whole[1]):
            return value, z3.And(defined, z3.Or(values[1] >= 0, name not in ("rf", "ff"), self._maybe()))
        if name in (*_POLYNOMIALS, "entry") and whole[0]:
            return value, z3.And(defined, z3.Or(values[0] >= 0, self._maybe()))
        if len(args) != facts.ARITY.get(name, 1):
            return value, self._maybe()
        given = dict(zip("uw", args, strict=False))
        self._parts[node] = value, self._yes  # The facts speak of its value, and guard themselves.
        if new:
            self._learn(node, given)
        if name in facts.DOMAINS:
            defined = z3.And(defined, self.holds(_filled(facts.DOMAINS[name], **given)))
        elif name not in facts.TOTAL:
            safe = name in facts.SAFE and self.holds(_filled(facts.SAFE[name], **given))
            defined = z3.And(defined, z3.Or(safe, self._maybe()))
        return value, defined

    def _learn(self, node: Term, given: dict[str, Node]) -> None:
        # Facts are about values alone, whether or not the arguments are defined.
        given = {name: self._standing_for(arg) for name, arg in given.items()}
        y = self._standing_for(node)
        self.known += [self.holds(_filled(fact, y=y, **given)) for fact in facts.FACTS.get(node.head, [])]
        for _, _, other in self._calls[node.head, len(given)][:-1][:4]:
            v, z = self._standing_for(other.args[0]), self._standing_for(other)
            self.known += [
                self.holds(_filled(f, y=y, v=v, z=z, **given)) for f in facts.PAIRS.get(node.head, [])
            ]
        if node.head in ("sin", "cos"):
            sine, cosine = (self._part(term(head, *node.args))[0] for head in ("sin", "cos"))
            self.known.append(sine * sine + cosine * cosine == 1)

    def _standing_for(self, node: Node) -> Expr:
        name = sympy.Dummy(real=True)
        self._parts[name] = self._part(node)[0], self._yes
        return name

    def _sound(self, node: Term, *, closed: bool) -> Any:
        """That a sum, integral, limit or derivative exists, given (if `closed`) that sympy found it finite.

        The bound variable becomes a new unknown, so the body has to be defined for every value in its range.
        """
        body, variable, *rest = node.args
        if node.head == "Derivative":
            smooth = not having(body, *_ROUGH) and (closed or _entire(body))
            return z3.And(self._part(body)[1], smooth, self.holds(term(">=", *rest, 0)), _is_whole(*rest))
        if node.head == "Limit":
            return z3.BoolVal(closed and not having(body, "apply"), self.context)
        ends = [end for end in rest if end not in INFINITIES]
        counted = node.head != "Integral"
        if (len(ends) < 2 and not closed) or (counted and not all(map(_is_whole, ends))):
            return z3.Not(self._yes)
        t = sympy.Dummy(integer=True) if counted else sympy.Dummy(real=True)
        # An integral with a finite closed form may be improper at its ends.
        below = "<" if closed and not counted else "<="

        def between(low: Node, high: Node) -> Any:
            if low == sympy.oo or high == -sympy.oo:
                return z3.Not(self._yes)
            links = [
                term(below, *pair) for pair in ((low, t), (t, high)) if not INFINITIES.keys() & set(pair)
            ]
            return z3.And([self._yes, *map(self.holds, links)])

        inside = between(*rest) if counted else z3.Or(between(*rest), between(*rest[::-1]))
        # sympy's formulas for a sum do not give 0 when it runs backwards.
        forwards = self.holds(term("<=", minus(*ends), 1)) if counted and len(ends) == 2 else self._yes
        return z3.And(
            self._all(ends)[1], forwards, z3.Implies(inside, self._part(replaced(body, variable, t))[1])
        )


def _entire(node: Node) -> bool:
    """Whether it is smooth wherever it is defined."""
    return all(
        power.args[1].is_Integer for power in having(node, "Pow") if not isinstance(power.args[1], Term)
    ) and not having(node, "asin", "acos", "acosh")


def _is_whole(node: Node) -> bool:
    if not isinstance(node, Term):
        return bool(node.is_integer)
    if node.head == "Pow":
        return _is_whole(node.args[0]) and isinstance(node.args[1], sympy.Integer) and bool(node.args[1] >= 0)
    closed = ("Add", "Mul", "Min", "Max", "Abs", "Mod", "gcd", "lcm")
    return node.head in ("floor", "ceiling") or (node.head in closed and all(map(_is_whole, node.args)))


def _number(value: Any) -> Expr:
    if not z3.is_algebraic_value(value):
        return sympy.Rational(value.as_fraction())
    near = sympy.Rational(value.approx(40).as_fraction())
    coefficients = [_number(each) for each in value.poly()][::-1]
    roots = sympy.Poly(coefficients, sympy.Dummy()).real_roots() if len(coefficients) <= 5 else []
    return next((r for r in roots if not r.has(sympy.CRootOf) and abs(r - near) < 1e-30), near)
