"""Whether two sympy expressions are the same function of their symbols, by the standards of `holds`."""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from itertools import combinations
from typing import Literal, NamedTuple

import sympy
from sympy.core.function import AppliedUndef

from kb.falsifier.search import Sample
from kb.falsifier.values import NOT_REAL, NOT_WHOLE
from kb.kernel.context import strict_parts
from kb.kernel.inference import defined, equal
from kb.relations import wording
from kb.relations.investigation import investigate
from kb.symbolic.budget import attempt
from kb.symbolic.conversion import Expr, build, commutes, from_sympy, kind_of
from kb.terms.domains import domain, is_exact
from kb.terms.errors import FormulaError
from kb.terms.goal import goal
from kb.terms.sorts import BINDERS
from kb.terms.term import TRUE, Term, make, symbol

SECONDS = 20
_CALCULUS = (sympy.Sum, sympy.Product, sympy.Integral, sympy.Limit, sympy.Derivative)
_ANALYTIC = (
    *(AppliedUndef, sympy.Add, sympy.Mul, sympy.Tuple, sympy.Subs, *_CALCULUS),
    *(sympy.exp, sympy.sin, sympy.cos, sympy.tan, sympy.sinh, sympy.cosh, sympy.tanh),
)
_FREE = [sympy.Function("f", **kind).default_assumptions for kind in ({}, {"real": True}, {"complex": True})]
"""The assumptions of a function that may take any real value."""
_TRAITS = {
    "negative": lambda x: make("<", x, 0),
    "nonpositive": lambda x: make("<=", x, 0),
    "nonzero": lambda x: make("!=", x, 0),
    "even": lambda x: equal(make("Mod", x, 2), 0),
    "odd": lambda x: equal(make("Mod", x, 2), 1),
    "imaginary": lambda x: equal(make("re", x), 0),
}


class Identity(NamedTuple):
    verdict: Literal["proved", "different", "undecided"]
    detail: str


def identical(a: Expr, b: Expr) -> Identity:
    """A point where a side has no value is passed over, since sympy has cancelled x/x. Divergence is not."""
    a, b = _plain(a), _plain(b)
    if any(side.has(sympy.nan, sympy.zoo) for side in (a, b)):
        return Identity("undecided", "a side is undefined")
    if not (isinstance(a, sympy.Expr) and isinstance(b, sympy.Expr)):
        return Identity("proved", "") if a == b else Identity("undecided", "a side is not an expression")
    if not (commutes(a) and commutes(b)):
        return _without_commuting(a, b)
    if not sympy.Tuple(a, b).has(*_CALCULUS) and (a == b or _is_rational_identity(a, b)):
        return Identity("proved", "the sides are the same rational function")
    if any(side.is_infinite for side in (a, b)) and not sympy.Tuple(a, b).has(*_CALCULUS):
        is_plain = a.is_finite or b.is_finite or {a, b} == {sympy.oo, -sympy.oo}
        return Identity("different", "") if is_plain else Identity("undecided", "a side is infinite")
    a, b = (b, a) if a.is_infinite else (a, b)
    translation = _Translation(sympy.Tuple(a, b))
    try:
        relation = equal(translation.term(a), translation.term(b))
    except FormulaError as error:
        return Identity("undecided", error.message)
    found = investigate(
        goal(relation, [*translation.conditions, *dict.fromkeys(_domains(relation))]), SECONDS
    )
    if found.kind in ("certified", "proved"):
        return Identity("proved", found.words)
    if found.sample and translation.is_real_point(found.sample, a - b):
        # Of two sides that both diverge nothing is known, and sympy has values where a formula has none.
        fault = found.sample.reading.fault
        is_moot = fault and ((a.has(*_CALCULUS) and b.has(*_CALCULUS)) or fault.how in (NOT_REAL, NOT_WHOLE))
        return Identity("undecided" if is_moot else "different", wording.failure(*found.sample))
    words = "the sides were not proved equal" if found.sample else found.words.removesuffix(".")
    return Identity("undecided", words[0].lower() + words[1:])


def _plain(expr: Expr) -> Expr:
    """With each float as the fraction that it is, and x[i] as a function of i."""
    expr = sympy.sympify(expr, strict=True)
    expr = expr.xreplace({number: sympy.Rational(number) for number in expr.atoms(sympy.Float)})
    expr = expr.replace(sympy.UnevaluatedExpr, lambda inner: inner)
    expr = expr.replace(sympy.Indexed, _as_call)
    return expr.replace(_is_formal_derivative, lambda part: part.doit(deep=False))


def _as_call(base: Expr, *indexes: Expr) -> Expr:
    """Under a name that no function has, and with the base's assumptions."""
    return sympy.Function(f"{base}[]", **base.label.assumptions0 | base.assumptions0)(*indexes)


def _is_formal_derivative(part: Expr) -> bool:
    """Of sums and products of arbitrary functions, which have no corner of their own."""
    if not isinstance(part, sympy.Derivative | sympy.Subs) or not part.has(AppliedUndef):
        return False
    calls = part.expr.atoms(AppliedUndef, sympy.Derivative)
    return bool(part.expr.xreplace({call: sympy.Dummy() for call in calls}).is_polynomial())


def _is_rational_identity(a: Expr, b: Expr) -> bool:
    plain = all(side.is_rational_function() and not side.atoms(sympy.Function) for side in (a, b))
    return plain and attempt(10, lambda: (a - b).as_numer_denom()[0].expand()) == 0


def _without_commuting(a: Expr, b: Expr) -> Identity:
    """Multiplying out keeps the order of factors, and distinct words in plain symbols are independent."""
    difference = attempt(10, lambda: sympy.expand((a - b).doit(deep=False)))
    if a == b or difference == 0 or getattr(difference, "is_ZeroMatrix", False):
        return Identity("proved", "the sides multiply out alike")
    doubt = Identity("undecided", "the symbols do not commute, and the sides do not multiply out alike")
    if not isinstance(difference, sympy.Expr) or difference.has(sympy.MatrixExpr):
        return doubt
    words: dict[Expr, Expr] = {}
    for term in sympy.Add.make_args(difference):
        coefficient, word = (sympy.Mul(*factors) for factors in term.args_cnc())
        words[word] = words.get(word, 0) + coefficient
    if not all(map(commutes, words.values())):
        return doubt
    verdicts = {identical(coefficient, sympy.S.Zero).verdict for coefficient in words.values()}
    if verdicts == {"proved"}:
        return Identity("proved", "the sides multiply out alike")
    letters = [each.as_base_exp() for word in words if word != 1 for each in sympy.Mul.make_args(word)]
    if "different" in verdicts and all(base.is_Symbol and n.is_Integer and n > 0 for base, n in letters):
        gap = wording.brief(str(difference))
        return Identity("different", f"the symbols do not commute, and the sides differ by {gap}")
    return doubt


def _counters(whole: Expr) -> set[Expr]:
    """The symbols that must be whole for a sum or product to have a value: n, in a range from 1 to n + 1."""
    found = set()
    for part in whole.atoms(sympy.Sum, sympy.Product):
        for _, *ends in part.limits:
            for end, other in (ends, ends[::-1]):
                if other.is_integer or other.is_infinite:
                    found |= {s for s in end.free_symbols if (end - s).is_integer or (end + s).is_integer}
    return found


def _keeps_analytic(part: Expr) -> bool:
    """An identity of such parts that holds for real values of a function holds for complex ones too."""
    if not isinstance(part, sympy.Basic) or not part.has(AppliedUndef):
        return True
    if isinstance(part, sympy.Pow):
        return bool(part.exp.is_integer or (part.base.is_number and part.base.is_positive))
    return isinstance(part, _ANALYTIC)


def _domains(term: Term) -> Iterator[Term]:
    for part in strict_parts(term):
        yield from _domains(part)
    if term.sort != "relation" and term.args and term.free and term.head not in (*BINDERS, "if", "real"):
        if (needed := domain(term)) != TRUE:
            yield needed if is_exact(term) else defined(term)


class _Translation:
    """Of sympy's expressions into terms. What a formula cannot say becomes an unknown."""

    def __init__(self, whole: Expr) -> None:
        counters = _counters(whole)
        self.symbols: dict[Expr, Term] = {}
        self.conditions: list[Term] = []
        self.unknowns: list[Expr] = []
        for each in sorted((s for s in whole.free_symbols if s.is_Symbol), key=sympy.default_sort_key):
            kind = kind_of(each)
            if each in counters and "integer" not in kind:
                kind = "positive integer" if each.is_positive else "integer"
            variable = self._symbol(each, each.name, kind)
            traits = [trait for trait in _TRAITS if getattr(each, f"is_{trait}") and not each.is_positive]
            self.conditions += [_TRAITS[trait](variable) for trait in traits]
            if kind == "integer" and each.is_nonnegative:
                self.conditions.append(make(">=", variable, 0))
        is_analytic = all(map(_keeps_analytic, sympy.preorder_traversal(whole)))
        for call in sorted(whole.atoms(AppliedUndef), key=sympy.default_sort_key):
            if call.func not in self.symbols and (call.is_real or is_analytic):
                self._symbol(call.func, call.func.__name__, "function")

    def _symbol(self, expr: Expr, name: str, kind: str) -> Term:
        name = name.removesuffix("[]") if name.removesuffix("[]").isidentifier() else "u"
        while any(other.name == name for other in self.symbols.values()):
            name += "_"
        self.symbols[expr] = symbol(name, kind)
        return self.symbols[expr]

    def term(self, expr: Expr) -> Term:
        expr = expr.replace(lambda part: isinstance(part, sympy.Sum | sympy.Product), _as_karr)
        for part in sympy.postorder_traversal(expr):
            if (
                isinstance(part, sympy.Expr)
                and part.args
                and part.free_symbols <= expr.free_symbols
                and part not in self.symbols
            ):
                try:
                    from_sympy(part, self.symbols, imaginary=True)
                except FormulaError:
                    if part.has(*_CALCULUS[:4]) or (
                        isinstance(part, sympy.Derivative) and not part.has(AppliedUndef)
                    ):
                        raise
                    self.unknowns.append(part)
                    self._symbol(part, type(part).__name__, "real" if part.is_real else "complex")
        return from_sympy(expr, self.symbols, imaginary=True)

    def is_real_point(self, sample: Sample, difference: Expr) -> bool:
        """Whether the counterexample meets sympy's assumptions too, and needs no unknown's freedom."""
        values = {
            expr: build(sample.point[v])
            for expr, v in self.symbols.items()
            if v in sample.point and v.sort != "function" and expr.is_Symbol
        }
        if not all(sympy.check_assumptions(value, **each.assumptions0) for each, value in values.items()):
            return False
        calls = difference.atoms(AppliedUndef)
        if any(call.func.default_assumptions not in _FREE for call in calls):
            return False
        if all(isinstance(part, AppliedUndef | sympy.Derivative) for part in self.unknowns):
            # As unknowns, f(u) and f(v) are free of each other only where u and v differ.
            pairs = combinations([call for call in calls if call in self.unknowns], 2)
            return all(one.func != other.func or _are_apart(one, other, values) for one, other in pairs)
        with suppress(TypeError):
            points = (
                values
                | {
                    s: sympy.Rational(n, 7)
                    for s in difference.free_symbols
                    if s.is_Symbol and sympy.check_assumptions(sympy.Rational(n, 7), **s.assumptions0)
                }
                for n in (3, 10)
            )
            gaps = (attempt(2, partial(lambda at: difference.subs(at).evalf(60), point)) for point in points)
            return any(abs(gap or 0) > 1e-25 for gap in gaps)
        return False


def _are_apart(one: Expr, other: Expr, values: dict[Expr, Expr]) -> bool:
    gaps = [(u - v).subs(values) for u, v in zip(one.args, other.args, strict=False)]
    return any(identical(gap, sympy.S.Zero).verdict == "different" for gap in gaps)


def _as_karr(node: Expr) -> Expr:
    """In sympy, a sum from 3 to 1 is minus the term at 2."""
    body = node.function
    for index, low, high in node.limits:
        forwards, back = (node.func(body, (index, *ends)) for ends in ((low, high), (high + 1, low - 1)))
        if low.is_infinite or high.is_infinite or (high - low + 1).is_nonnegative:
            body = forwards
        elif (high - low + 1).is_negative:
            body = -back if node.func == sympy.Sum else 1 / back
        else:
            body = sympy.Piecewise(
                (forwards, sympy.Le(low, high + 1, evaluate=False)),
                (-back if node.func == sympy.Sum else 1 / back, True),
                evaluate=False,
            )
    return body
