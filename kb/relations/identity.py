"""Whether two sympy expressions are the same function of their symbols, by the standards of `holds`."""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from typing import Literal, NamedTuple

import sympy
from sympy.core.function import AppliedUndef

from kb.falsifier.search import Sample
from kb.kernel.context import strict_parts
from kb.kernel.inference import defined, equal
from kb.relations import wording
from kb.relations.investigation import investigate
from kb.symbolic.budget import attempt
from kb.symbolic.conversion import Expr, build, commutes, from_sympy, kind_of
from kb.terms.domains import domain, is_exact
from kb.terms.errors import FormulaError
from kb.terms.goal import goal
from kb.terms.term import BINDERS, TRUE, Term, make, symbol

SECONDS = 20
_CALCULUS = (sympy.Sum, sympy.Product, sympy.Integral, sympy.Limit, sympy.Derivative)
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
    if not (commutes(a) and commutes(b)):
        return _without_commuting(a, b)
    if not sympy.Tuple(a, b).has(*_CALCULUS) and (a == b or _is_rational_identity(a, b)):
        return Identity("proved", "the sides are the same rational function")
    if any(side.is_infinite for side in (a, b)) and not sympy.Tuple(a, b).has(*_CALCULUS):
        return Identity("different", "")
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
        # Of two sides that both diverge, nothing is known.
        both = found.kind == "undefined" and a.has(*_CALCULUS) and b.has(*_CALCULUS)
        return Identity("undecided" if both else "different", wording.failure(*found.sample))
    words = "the sides were not proved equal" if found.sample else found.words.removesuffix(".")
    return Identity("undecided", words[0].lower() + words[1:])


def _plain(expr: Expr) -> Expr:
    """With each float as the fraction that it is, x[i] as a function of i, and ranges that run forwards."""
    expr = sympy.sympify(expr, strict=True)
    expr = expr.xreplace({number: sympy.Rational(number) for number in expr.atoms(sympy.Float)})
    expr = expr.replace(sympy.Indexed, lambda base, *indexes: sympy.Function(f"{base}_")(*indexes))
    return expr.replace(_is_formal_derivative, lambda part: part.doit(deep=False))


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
    """Multiplying out keeps the order of factors, and distinct words in the symbols are independent."""
    difference = attempt(10, lambda: sympy.expand(a - b))
    if difference == 0:
        return Identity("proved", "the sides multiply out alike")
    powers = difference.atoms(sympy.Pow) if difference is not None else ()
    if (
        difference is None
        or difference.atoms(sympy.Function, *_CALCULUS)
        or not all(p.exp.is_Integer and p.exp > 0 for p in powers)
    ):
        return Identity("undecided", "the symbols do not commute, and the sides do not multiply out alike")
    return Identity(
        "different", f"the symbols do not commute, and the sides differ by {wording.brief(str(difference))}"
    )


def _domains(term: Term) -> Iterator[Term]:
    for part in strict_parts(term):
        yield from _domains(part)
    if term.sort != "relation" and term.args and term.free and term.head not in (*BINDERS, "if"):
        if (needed := domain(term)) != TRUE:
            yield needed if is_exact(term) else defined(term)


class _Translation:
    """Of sympy's expressions into terms. What a formula cannot say becomes an unknown."""

    def __init__(self, whole: Expr) -> None:
        ends = sympy.Tuple(
            *(
                end
                for part in whole.atoms(sympy.Sum, sympy.Product)
                for _, *both in part.limits
                for end in both
            )
        )
        self.symbols: dict[Expr, Term] = {}
        self.conditions: list[Term] = []
        self.unknowns: list[Expr] = []
        for each in sorted((s for s in whole.free_symbols if s.is_Symbol), key=sympy.default_sort_key):
            kind = kind_of(each)
            if ends.has(each) and "integer" not in kind:
                kind = "positive integer" if each.is_positive else "integer"
            variable = self._symbol(each, each.name, kind)
            traits = [trait for trait in _TRAITS if getattr(each, f"is_{trait}") and not each.is_positive]
            self.conditions += [_TRAITS[trait](variable) for trait in traits]
            if kind == "integer" and each.is_nonnegative:
                self.conditions.append(make(">=", variable, 0))
        # An arbitrary function may be taken for real only where nothing could tell.
        tells = whole.has(
            sympy.Abs, sympy.re, sympy.im, sympy.conjugate, sympy.arg, sympy.sign, sympy.log
        ) or any(not power.exp.is_integer and power.has(AppliedUndef) for power in whole.atoms(sympy.Pow))
        for call in sorted(whole.atoms(AppliedUndef), key=sympy.default_sort_key):
            if call.func not in self.symbols and (call.is_real or not tells):
                self._symbol(call.func, call.func.__name__, "function")

    def _symbol(self, expr: Expr, name: str, kind: str) -> Term:
        name = name if name.isidentifier() else "u"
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
        if all(
            isinstance(part, AppliedUndef | sympy.Derivative) or part.is_Symbol or hasattr(part, "indices")
            for part in self.unknowns
        ):
            return True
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


def _as_karr(node: Expr) -> Expr:
    """In sympy, a sum from 3 to 1 is minus the term at 2."""
    *inner, (index, low, high) = node.limits
    if low.is_infinite or high.is_infinite or (high - low + 1).is_nonnegative or inner:
        return node
    back = node.func(node.function, (index, high + 1, low - 1))
    return sympy.Piecewise(
        (node, sympy.Le(low, high + 1, evaluate=False)),
        (-back if node.func == sympy.Sum else 1 / back, True),
        evaluate=False,
    )
