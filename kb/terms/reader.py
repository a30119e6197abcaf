"""Resolves a formula in its own record, and gives each part its sort."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cache, reduce
from itertools import pairwise

from kb.terms import chance, linear
from kb.terms.binding import bind, whenever
from kb.terms.errors import FormulaError
from kb.terms.matrices import scalar
from kb.terms.scope import Scope
from kb.terms.sorts import COMPLEX, is_branched
from kb.terms.source import unparse
from kb.terms.term import (
    INFINITIES,
    INFINITY,
    ONE,
    OUTCOME,
    TRUE,
    ZERO,
    Term,
    having,
    joined,
    make,
    negated,
    number,
    replaced,
    symbol,
    walk,
)
from kb.terms.types import LAW, is_linear, law_of, shape_of, type_of
from kb.terms.vocabulary import (
    CONSTANTS,
    FUNCTIONS,
    GROWTH,
    LAWS,
    OF_CHANCE,
    OF_VECTORS,
    RANGED,
    SCALAR_FUNCTIONS,
)

MAX_ORDER = 12
"""A derivative of constant order up to this is read as one derivative inside another."""


def read(source: str, scope: Scope, *, imaginary: bool | None = None, shaped: bool = False) -> Term:
    """The typed term that a formula writes. Raises `FormulaError`.

    Its roots, logarithms and the like are complex if it mentions `I` or a complex symbol, and else real.
    Matrices of numbers alone have no shape, unless `shaped`.
    """
    written = scope.expand(source)
    if imaginary is None:
        imaginary = _is_complex(written, scope.symbols)
    return _Reader(scope.symbols, {}, imaginary, shaped or is_shaped(written, scope)).read(written)


def expression(source: str, scope: Scope, *, written_out: bool = False) -> Term:
    """A term whose shapes fit. Matrices of numbers alone are written out, if the result is not a matrix."""
    if is_shaped(scope.expand(source), scope):
        return read(source, scope)
    try:
        term = read(source, scope)
        if term.sort == "matrix" and not written_out:
            scalar(make("==", term, term))
            return term
        return scalar(term)
    except FormulaError as error:
        try:
            return read(source, scope, shaped=True)  # As for eye(n), or a matrix that serves as a number.
        except FormulaError:
            raise error from None


def _is_complex(node: Term, kinds: Mapping[str, str]) -> bool:
    if node.head == "name":
        return kinds.get(node.value, "complex" * (node.value == "I")) == "complex"
    if node.head == "use":
        inner = {**_kinds_of(node, kinds), **dict.fromkeys(node.value.parameters, "")}
        return _is_complex(node.args[0], inner) or any(_is_complex(arg, kinds) for arg in node.args[1:])
    return any(_is_complex(arg, kinds) for arg in node.args)


def _kinds_of(use: Term, kinds: Mapping[str, str]) -> Mapping[str, str]:
    return kinds if use.value.symbols is None else dict(use.value.symbols)


def is_shaped(written: Term, scope: Scope) -> bool:
    """Whether it speaks of vectors, or of matrices that are more than tables of numbers."""
    for part in having(written, "name", "call", "index"):
        if part.value in scope.symbols:
            kind = type_of(scope.symbols[part.value])
            if is_linear(kind.gives or kind.sort):
                return True
        elif part.head == "index" or (part.head == "call" and part.value in OF_VECTORS):
            return True
    return False


@cache
def pattern(source: str, *sorts: str, imaginary: bool = False) -> Term:
    """A formula from one of kb's own tables, whose `u` and `v` have these sorts. An empty one is true."""
    scope = Scope(dict(zip("uv", sorts, strict=False)), {})
    return read(source, scope, imaginary=imaginary) if source else TRUE


@dataclass(frozen=True)
class _Reader:
    kinds: Mapping[str, str]
    bound: Mapping[str, Term]
    imaginary: bool
    shaped: bool = False
    depth: int = 0
    fixed: Mapping[str, str] = field(default_factory=dict)
    """The symbols that cannot be used, each with the bound name that its type mentions."""

    def read(self, node: Term) -> Term:
        try:
            return replace(self._read(node), written=node)
        except FormulaError as error:
            if error.near:
                raise
            text = unparse(node)
            raise FormulaError(f"in '{text[:80]}', {error.message}", text) from None

    def _read(self, node: Term) -> Term:
        match node.head, node.args:
            case "name", _:
                return self._name(node.value)
            case "number", _:
                return number(Fraction(node.value))
            case "call", arguments:
                return self._call(node.value, arguments)
            case "use", [body, *arguments]:
                kinds = _kinds_of(node, self.kinds)
                seen = {
                    name: term for name, term in self.bound.items() if kinds is self.kinds or name in kinds
                }
                given = dict(zip(node.value.parameters, map(self.read, arguments), strict=True))
                return replace(self, kinds=kinds, bound=seen | given, fixed=self._fixing(*given)).read(body)
            case "compare", sides:
                links = zip(node.value, pairwise(sides), strict=True)
                return joined("and", [self._comparison(sign, pair) for sign, pair in links])
        args = [self.read(arg) for arg in node.args]
        match node.head, args:
            case "pos", [operand]:
                return operand
            case "neg", [operand]:
                return -operand
            case "not", [operand]:
                return negated(operand)
            case "/", [Term("number", value=top), Term("number", value=bottom)] if bottom:
                return number(top / bottom)
        return self._make({"%": "Mod", "@": "*", ".T": "transpose"}.get(node.head, node.head), *args)

    def _name(self, name: str) -> Term:
        if name in self.fixed:
            raise FormulaError(
                f"the type of '{name}' mentions '{self.fixed[name]}', which therefore cannot vary"
            )
        if name in self.bound:
            return self.bound[name]
        if name in self.kinds:
            declared = symbol(name, self.kinds[name].partition(LAW)[0])
            kind = type_of(self.kinds[name])
            if kind.random and not kind.called:
                return make("apply", declared, OUTCOME, value=(0,))
            return linear.as_number(declared)
        if name not in CONSTANTS:
            raise FormulaError(f"'{name}' is not declared under 'symbols'", name)
        return make(name)

    def _comparison(self, sign: str, sides: tuple[Term, Term]) -> Term:
        args = [self.read(side) if sign in ("==", "!=") else make("real", self.read(side)) for side in sides]
        return replace(self._make(sign, *args), written=Term("compare", sides, (sign,)))

    def _make(self, head: str, *args: Term) -> Term:
        if self.shaped and (found := linear.operation(head, args)):
            return found
        if head in SCALAR_FUNCTIONS and SCALAR_FUNCTIONS[head].real_only:
            args = tuple(make("real", arg) for arg in args)
        return make(head, *args, value=COMPLEX if self.imaginary and is_branched(head) else None)

    def _call(self, name: str, arguments: tuple[Term, ...]) -> Term:
        if name in self.kinds or name in self.bound:
            args = [make("real", self.read(argument)) for argument in arguments]
            if name not in self.bound and type_of(self.kinds[name]).random:
                if any(arg.sort != "integer" or OUTCOME in arg.free for arg in args):
                    raise FormulaError(f"the arguments of '{name}' must be integers that are not random")
                args.append(OUTCOME)
            return make("apply", self._name(name), *args, value=(0,) * len(args))
        if len(arguments) not in FUNCTIONS.get(name, ()):
            raise FormulaError(f"'{name}' cannot be called so", name)
        if name in RANGED:
            return self._ranged(name, arguments[0], arguments[1:])
        if name == "ForAll":
            return self._for_all(arguments[0], arguments[1:])
        if name in GROWTH:
            variable, inner = self._binding(
                arguments[2].value, ["real", "integer", "positive integer", "nonnegative integer"]
            )
            sides = (make("real", inner.read(side)) for side in arguments[:2])
            return make(name, *(bind("lambda", variable, side) for side in sides))
        if name == "has_law":
            return self._law(*arguments)
        if name == "Limit":
            return self._limit(*arguments)
        if name == "Derivative":
            return self._derivative(arguments[0], arguments[1:])
        if name == "Piecewise":
            return reduce(self._piece, reversed(arguments), make("undefined"))
        return self._function(name, [self.read(argument) for argument in arguments])

    def _function(self, name: str, args: list[Term]) -> Term:
        match name, args:
            case "Implies", [premise, conclusion]:
                return make("or", negated(premise), conclusion)
            case "Equivalent", [one, other]:
                return make("and", make("or", negated(one), other), make("or", negated(other), one))
            case _ if name in OF_CHANCE:
                return chance.operation(name, args)
            case "sqrt" | "cbrt", [x]:
                return self._make("**", x, number(Fraction(1, 2 if name == "sqrt" else 3)))
            case "root", [x, n]:
                return self._make("**", x, self._function("Rational", [ONE, n]))
            case "Rational", [top, bottom]:
                plain = top.head == bottom.head == "number" and bottom != ZERO
                return number(top.value / bottom.value) if plain else top / bottom
            case "log", [x, base]:
                return self._make("log", x) / self._make("log", base)
            case "Min" | "Max", _:
                return reduce(lambda a, b: self._make(name, a, b), args)
            case _, [x] if name in SCALAR_FUNCTIONS and SCALAR_FUNCTIONS[name].default:
                return self._make(name, x, number(Fraction(SCALAR_FUNCTIONS[name].default)))
        return self._make(name, *args)

    def _piece(self, rest: Term, piece: Term) -> Term:
        value, condition = piece.args
        return (
            self.read(value)
            if condition.value is True
            else self._make("if", self.read(condition), self.read(value), rest)
        )

    def _binding(self, name: str, kinds: list[str]) -> tuple[Term, "_Reader"]:
        """A bound variable keeps its declared type only if that is one of the kinds that fit its range."""
        kind = self.kinds[name] if self.kinds.get(name) in kinds else kinds[0]
        # Its primes keep it apart from the declared symbol, and from an outer variable of its name.
        variable = symbol(name + "'" * (self.depth + 1), kind)
        if is_linear(variable.sort):
            self._name(name)  # Its own size must not be bound.
        inner = replace(self, bound={**self.bound, name: variable}, fixed=self._fixing(name))
        return variable, replace(inner, depth=self.depth + 1)

    def _fixing(self, *names: str) -> dict[str, str]:
        """What cannot be used where these names are bound, since its type mentions one."""
        fixed = {each: name for each, name in self.fixed.items() if each not in names}
        for _ in range(2):  # A law may mention a matrix, which mentions a size.
            for each, kind in self.kinds.items():
                for name in _depends_on(kind) if each not in names else ():
                    if name in names or name in fixed:
                        fixed[each] = fixed.get(name, name)
        return fixed

    def _for_all(self, body: Term, spans: tuple[Term, ...]) -> Term:
        """A range is of integers, unless its variable is declared real."""
        if not spans:
            return self.read(body)
        name, *ends = spans[0].args if spans[0].head == "tuple" else (spans[0],)
        kind = self.kinds.get(name.value, "integer")
        if ends:
            kind = "real" if type_of(kind).sort == "real" else "integer"
        elif name.value not in self.kinds or type_of(kind).sort == "function":
            raise FormulaError(f"'{unparse(name)}' must be declared as a number, a vector or a matrix")
        variable, inner = self._binding(name.value, [kind])
        limits = [make("real", self.read(end)) for end in ends]
        if any(OUTCOME in end.free for end in limits):
            raise FormulaError("a range cannot be random")
        if name.value not in self.kinds and any(
            end.sort != "integer" and end not in INFINITIES for end in limits
        ):
            raise FormulaError(
                f"an end is not an integer, so declare '{name.value}' as real or as an integer"
            )
        within = [
            make(sign, variable, end)
            for sign, end, endless in zip((">=", "<="), limits, (-INFINITY, INFINITY), strict=False)
            if end != endless
        ]
        if not ends and (sign := type_of(kind).sign):
            within = [make(sign, variable, 0)]
        claim = whenever(variable, joined("and", within), inner._for_all(body, spans[1:]))
        # An end with no value would leave nothing in the range.
        valued = [make("==", end, end) for end in limits if end not in INFINITIES and _may_lack_value(end)]
        return joined("and", [*valued, claim])

    def _law(self, variable: Term, law: Term) -> Term:
        if law.head != "call" or law.value not in LAWS or len(law.args) != LAWS[law.value].arity:
            raise FormulaError(f"'{unparse(law)}' is not one of the laws {', '.join(LAWS)}")
        parameters = [make("real", self.read(each)) for each in law.args]
        return has_law(chance.variable(self.read(variable)), law.value, parameters)

    def _ranged(self, head: str, body: Term, spans: tuple[Term, ...]) -> Term:
        if not spans:
            return self.read(body)
        name, *ends = spans[-1].args
        low, high = (make("real", self.read(end)) if head != "Integral" else self.read(end) for end in ends)
        if head == "Integral":
            kinds = ["real", *["positive", "nonnegative"] * (_sign(low) != "" and _sign(high) != "")]
        else:
            kinds = ["integer", *["positive integer"] * (_sign(low) == ">")]
        variable, inner = self._binding(name.value, kinds)
        return bind(head, variable, inner._ranged(head, body, spans[:-1]), low, high)

    def _limit(self, body: Term, name: Term, towards: Term, written_side: Term | None = None) -> Term:
        point, side = self.read(towards), written_side.value if written_side else "+-"
        kinds = ["complex"] if point.sort == "complex" else ["real"]
        if point in INFINITIES or side == "+-":
            kinds += [
                "complex",
                *["integer", "positive integer", "nonnegative integer"] * (point in INFINITIES),
            ]
        if point == ZERO and not written_side and self.kinds.get(name.value) in ("positive", "nonnegative"):
            side = "+"
        if point.sort == "complex" and side != "+-":
            # One side of a complex point is the side of a real step from it.
            step, inner = self._binding(name.value, ["real"])
            moved = replace(inner, bound={**inner.bound, name.value: point + step})
            return bind("Limit", step, moved.read(body), ZERO, side=side)
        if point.sort != "complex" and (_sign(point) == ">" or (point == ZERO and side == "+")):
            kinds += ["positive", "nonnegative"]
        variable, inner = self._binding(name.value, kinds)
        return bind("Limit", variable, inner.read(body), point, side="+-" if point in INFINITIES else side)

    def _derivative(self, body: Term, steps: tuple[Term, ...]) -> Term:
        match steps:
            case []:
                return self.read(body)
            case [*earlier, Term("name") as name, Term("number") as times] | [
                *earlier,
                Term("tuple", [name, times]),
            ]:
                order = self.read(times)
            case [*earlier, Term("name") as name]:
                order = ONE
            case _:
                raise FormulaError(f"'{unparse(steps[-1])}' cannot stand here")
        point = self._name(name.value)
        variable, inner = self._binding(
            name.value, ["complex"] if point.sort == "complex" else ["real", "positive"]
        )
        term = inner._derivative(body, tuple(earlier))
        if order.head == "number" and order.value in range(1, MAX_ORDER + 1):
            for _ in range(int(order.value) - 1):
                term = bind("Derivative", variable, term, variable, ONE)
            order = ONE
        return bind("Derivative", variable, term, point, order)


def has_law(variable: Term, name: str, parameters: Sequence[Term]) -> Term:
    """That the parameters make a law, and that a random variable has it."""
    if any(OUTCOME in each.free for each in parameters):
        raise FormulaError("the parameters of a law cannot be random")
    values = {symbol(letter, each.sort): each for letter, each in zip("uv", parameters, strict=False)}
    valid = replaced(pattern(LAWS[name].domain, *(each.sort for each in parameters)), values)
    return make("and", valid, make("law", variable, *parameters, value=name))


@cache
def _depends_on(kind: str) -> list[str]:
    return [*shape_of(kind), *re.findall(r"\w+", law_of(kind))]


def _may_lack_value(end: Term) -> bool:
    return any(part.head not in ("number", "symbol", "bound", "+", "-", "*", "neg") for part in walk(end))


def _sign(term: Term) -> str:
    """How a plain number or symbol compares with zero: ">", ">=", or nothing."""
    if term.head == "number":
        return ">" if term.value > 0 else ">=" * (term.value == 0)
    return type_of(term.value[1]).sign if term.head == "symbol" else ">" * (term.head in ("oo", "pi", "E"))
