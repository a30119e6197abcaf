"""Formulas as trees that nothing simplifies.

sympy turns x/x into 1 as it builds it, and forgets that x = 0 was a fault. A `Term` keeps what was written.
Its leaves are sympy objects, and its heads are sympy's names.
"""

import ast
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import reduce
from itertools import combinations, pairwise
from typing import Any, TypeAlias

import sympy
from sympy.core.function import AppliedUndef

from kb.formulas.scope import Scope
from kb.formulas.syntax import unparse
from kb.formulas.vocabulary import FUNCTIONS, RANGED

Expr: TypeAlias = Any
"""A sympy object."""
Node: TypeAlias = Any
"""A `Term`, or a sympy object as a leaf."""

COMPARISONS = {ast.Eq: "==", ast.NotEq: "!=", ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">="}
SIGNS = {"==": {0}, "!=": {-1, 1}, "<": {-1}, "<=": {-1, 0}, ">": {1}, ">=": {0, 1}}
"""The signs of left minus right that make each comparison true."""
BINDERS = (*RANGED, "Limit")
"""Their arguments are (body, variable, low, high), or (body, variable, point, direction)."""
CALCULUS = (*BINDERS, "Derivative")
INFINITIES = {sympy.oo: 1, -sympy.oo: -1}
_ASSUMPTIONS = {
    "positive integer": {"positive": True, "integer": True},
    **{kind: {kind: True} for kind in ("real", "positive", "nonnegative", "integer", "complex")},
}


@dataclass(frozen=True)
class Term:
    head: str
    args: tuple[Node, ...]
    written: ast.expr | None = field(default=None, compare=False, repr=False)
    place: str = field(default="", compare=False, repr=False)
    """Which entry of two matrices a comparison is about."""


def term(head: str, *args: Node) -> Node:
    """A new term. Arithmetic on plain fractions is done at once, so that -1/3 is a leaf."""
    args = tuple(sympy.Integer(arg) if isinstance(arg, int) else arg for arg in args)
    if all(isinstance(arg, sympy.Rational) for arg in args):
        if head in ("Add", "Mul"):
            return getattr(sympy, head)(*args)
        if head == "Pow" and args[0] != 0 and args[1] == -1:
            return 1 / args[0]
    return -sympy.oo if (head, args) == ("Mul", (-1, sympy.oo)) else Term(head, args)


def minus(left: Node, right: Node) -> Node:
    return term("Add", left, term("Mul", -1, right))


def over(top: Node, bottom: Node) -> Node:
    return term("Mul", top, term("Pow", bottom, -1))


def walk(node: Node) -> Iterator[Node]:
    yield node
    if isinstance(node, Term):
        for arg in node.args:
            yield from walk(arg)


def having(node: Node, *heads: str) -> list[Term]:
    return [part for part in walk(node) if isinstance(part, Term) and part.head in heads]


def free(node: Node) -> set[Expr]:
    """The symbols and function symbols that need a value."""
    if not isinstance(node, Term):
        return {node} if isinstance(node, sympy.FunctionClass) else set(getattr(node, "free_symbols", ()))
    if node.head in BINDERS:
        body, variable, *rest = node.args
        return (free(body) - {variable}).union(*map(free, rest))
    return set().union(*map(free, node.args))


def replaced(node: Node, old: Expr, new: Node) -> Node:
    if not isinstance(node, Term):
        return new if node == old else node
    kept = 2 if node.head in BINDERS and node.args[1] == old else 0
    return Term(node.head, (*node.args[:kept], *(replaced(arg, old, new) for arg in node.args[kept:])))


def symbol(name: str, kind: str) -> Expr:
    return sympy.Function(name, real=True) if kind == "function" else sympy.Symbol(name, **_ASSUMPTIONS[kind])


def read(source: str, scope: Scope) -> Node:
    """The term that a formula writes. Raises `FormulaError`."""
    for fault in scope.faults(source, relation=None):
        raise fault
    return _Reader(scope.symbols, {}).read(scope.expand(source))


@dataclass
class _Reader:
    kinds: Mapping[str, str]
    bound: Mapping[str, Expr]

    def read(self, node: ast.expr) -> Node:
        result = self._read(node)
        return Term(result.head, result.args, node) if isinstance(result, Term) else result

    def _read(self, node: ast.expr) -> Node:
        match node:
            case ast.Name(id=name) if name in self.bound:
                return self.bound[name]
            case ast.Name(id=name):
                return symbol(name, self.kinds[name]) if name in self.kinds else getattr(sympy, name)
            case ast.Constant(value=value):
                return sympy.true if value is True else sympy.Rational(*value.as_integer_ratio())  # type: ignore[union-attr]
            case ast.UnaryOp(op=ast.UAdd(), operand=operand):
                return self.read(operand)
            case ast.UnaryOp(op=op, operand=operand):
                inner = self.read(operand)
                return term("Not", inner) if isinstance(op, ast.Not) else term("Mul", -1, inner)
            case ast.BinOp(left=left, op=op, right=right):
                heads = {ast.Add: "Add", ast.Mult: "Mul", ast.MatMult: "Mul", ast.Pow: "Pow", ast.Mod: "Mod"}
                sides = self.read(left), self.read(right)
                if type(op) in heads:
                    return term(heads[type(op)], *sides)
                return minus(*sides) if isinstance(op, ast.Sub) else over(*sides)
            case ast.BoolOp(op=op, values=values):
                return term(type(op).__name__, *map(self.read, values))
            case ast.Compare(left=left, ops=ops, comparators=rest):
                links = [
                    Term(COMPARISONS[type(op)], (self.read(a), self.read(b)), ast.Compare(a, [op], [b]))
                    for op, (a, b) in zip(ops, pairwise([left, *rest]), strict=True)
                ]
                return links[0] if len(links) == 1 else term("And", *links)
            case ast.Attribute(value=matrix):
                return term("transpose", self.read(matrix))
            case ast.Tuple(elts=items) | ast.List(elts=items):
                return term("Tuple", *map(self.read, items))
            case ast.Call(func=ast.Name(id=name), args=arguments):
                return self._call(name, arguments)
        raise ValueError(unparse(node))

    def _call(self, name: str, arguments: list[Any]) -> Node:
        if name in self.kinds:
            return term("apply", symbol(name, "function"), *map(self.read, arguments))
        if name in RANGED:
            return self._ranged(name, arguments[0], arguments[1:])
        if name == "Limit":
            return self._limit(*arguments)
        match name, [self.read(argument) for argument in arguments]:
            case "Derivative", [body, *steps]:
                return reduce(_differentiated, steps, body)
            case "sqrt" | "cbrt", [x]:
                return term("Pow", x, sympy.Rational(1, 2 if name == "sqrt" else 3))
            case "root", [x, n]:
                return term("Pow", x, term("Pow", n, -1))
            case "Rational", [top, bottom]:
                return over(top, bottom)
            case "log", [x, base]:
                return over(term("log", x), term("log", base))
            case _, args:
                return term(name, *args)
        raise ValueError(name)

    def _ranged(self, head: str, body: ast.expr, spans: list[Any]) -> Node:
        if not spans:
            return self.read(body)
        name, low, high = spans[-1].elts[0].id, *map(self.read, spans[-1].elts[1:])
        if head == "Integral":
            inside = all(getattr(end, "is_extended_nonnegative", False) for end in (low, high))
            kinds = ["real", *["positive", "nonnegative"] * inside]
        else:
            kinds = ["integer", "real", *["nonnegative"] * bool(getattr(low, "is_nonnegative", False))]
            kinds += ["positive", "positive integer"] * bool(getattr(low, "is_positive", False))
        variable, inner = self._bind(name, kinds)
        return term(head, inner._ranged(head, body, spans[:-1]), variable, low, high)

    def _limit(self, body: ast.expr, name: ast.Name, towards: ast.expr, side: Any = None) -> Node:
        point, direction = self.read(towards), side.value if side else "+-"
        kinds = ["real", "complex"]
        if point == sympy.oo:
            kinds += ["integer", "positive integer"]
        if getattr(point, "is_extended_positive", False) or (point == 0 and direction != "-"):
            kinds += ["positive", "nonnegative"]
        variable, inner = self._bind(name.id, kinds)
        direction = "+" if point == 0 and variable.is_nonnegative else direction
        return term("Limit", inner.read(body), variable, point, direction)

    def _bind(self, name: str, kinds: list[str]) -> tuple[Expr, "_Reader"]:
        """A bound variable keeps its declared type only if that is one of the kinds that fit its range."""
        kind = self.kinds[name] if self.kinds.get(name) in kinds else kinds[0]
        variable = sympy.Dummy(name, dummy_index=0, **_ASSUMPTIONS[kind])
        return variable, _Reader(self.kinds, {**self.bound, name: variable})


def _differentiated(body: Node, step: Node) -> Node:
    if isinstance(step, sympy.Integer):  # The order of the variable before it.
        return term("Derivative", *body.args[:2], step)
    return term("Derivative", body, *(step.args if isinstance(step, Term) else (step, 1)))


def from_sympy(expr: Expr) -> Node:
    """The term for a sympy expression. What formulas cannot write stays a leaf."""
    head = type(expr).__name__
    if expr.is_Atom:
        return expr
    if isinstance(expr, sympy.Rel):
        return term(expr.rel_op, *map(from_sympy, expr.args))
    if isinstance(expr, AppliedUndef):
        return term("apply", expr.func, *map(from_sympy, expr.args))
    if head in RANGED and all(len(span) == 3 for span in expr.limits):
        spans = [[from_sympy(part) for part in span] for span in expr.limits]
        return reduce(lambda body, span: term(head, body, *span), spans, from_sympy(expr.function))
    if head == "Derivative" and all(variable.is_Symbol for variable, _ in expr.variable_count):
        steps = [term("Tuple", variable, from_sympy(order)) for variable, order in expr.variable_count]
        return reduce(_differentiated, steps, from_sympy(expr.expr))
    if head == "Limit":
        return term(head, *map(from_sympy, expr.args[:3]), str(expr.args[3]))
    if head == "ExprCondPair":
        return term("Tuple", *map(from_sympy, expr.args))
    if head in (*FUNCTIONS, "Add", "Mul", "Pow", "And", "Or", "Not") and head not in CALCULUS:
        return term(head, *map(from_sympy, expr.args))
    return expr


def imaginary(node: Node) -> bool:
    """Whether the term speaks of complex numbers. In any other, a value off the real line is a fault."""
    return any(
        part == sympy.I or (isinstance(part, sympy.Symbol) and not part.is_real) for part in walk(node)
    )


def depth(node: Node) -> int:
    """How deeply integrals and infinite sums are nested."""
    if not isinstance(node, Term):
        return 0
    endless = node.head in ("Sum", "Product") and any(end in INFINITIES for end in node.args[2:])
    return (endless or node.head == "Integral") + max(map(depth, node.args))


def switches(node: Node) -> list[Node]:
    """The terms at whose zeros the node may have a corner, a jump, a pole or a peak."""
    found: list[Node] = []
    for part in walk(node):
        match (part.head, part.args) if isinstance(part, Term) else None:
            case ("Pow" | "log" | "Abs" | "sign" | "Heaviside" | "apply", (*args,)):
                found.append(args[part.head == "apply"])
            case ("Min" | "Max" | "KroneckerDelta" | "==" | "!=" | "<" | "<=" | ">" | ">=", (*args,)):
                found += [minus(a, b) for a, b in combinations(args, 2)]
            case ("floor" | "ceiling" | "frac" | "Mod", (x, *modulus)):
                found.append(term("sin", term("Mul", sympy.pi, over(x, *modulus) if modulus else x)))
            case ("tan" | "sec" | "cot" | "csc" as head, (x,)):
                found.append(term("cos" if head in ("tan", "sec") else "sin", x))
    return list(dict.fromkeys(found))


def divisors(node: Node) -> list[Node]:
    found = [part.args[0] for part in having(node, "Pow") if getattr(part.args[1], "is_negative", False)]
    found += [switches(wave)[0] for wave in having(node, "tan", "sec", "cot", "csc")]
    return [part for part in dict.fromkeys(found) if isinstance(part, Term)][:8]
