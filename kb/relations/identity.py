"""Whether two sympy expressions are the same function of their symbols."""

from typing import Literal, NamedTuple

import sympy

from kb.relations import wording
from kb.relations.algebra import closed, vanishes
from kb.relations.budget import attempt
from kb.relations.search import CROSS_CHECK, GLANCE, Search
from kb.relations.terms import Expr, Term, from_sympy


class Identity(NamedTuple):
    verdict: Literal["proved", "different", "undecided"]
    detail: str


def identical(a: Expr, b: Expr) -> Identity:
    """Proved only if sympy reduces the difference to zero, and values computed without it agree.

    A point where a side has no value is passed over, as sympy has by now cancelled x/x; divergence is not.
    """
    a, b = _plain(a), _plain(b)
    if any(side.has(sympy.nan, sympy.zoo) for side in (a, b)):
        return Identity("undecided", "a side is undefined")
    search = Search(Term("==", (from_sympy(a), from_sympy(b))), as_sympy=True)
    search.run(GLANCE)
    proved = not search.found["false"] and not search.found["undefined"] and _reduces(a, b)
    if not proved and not search.found["false"]:
        search.look_closer()
        search.run(CROSS_CHECK)
    if finding := search.simplest("false"):
        return Identity("different", wording.failure(*finding))
    if finding := search.simplest("undefined"):
        both = all(_diverges(side, finding.point) for side in (a, b))
        return Identity("undecided" if both else "different", wording.failure(*finding))
    if not search.found["true"]:
        return Identity("undecided", "the sides could not be computed at any point, to check sympy against")
    if proved:
        return Identity("proved", f"reduced to zero, and cross-checked on {wording.tested(search)}")
    return Identity(
        "undecided", f"sympy cannot reduce the difference to zero; they agree on {wording.tested(search)}"
    )


def _plain(expr: Expr) -> Expr:
    """With each float as the fraction that it is, and x[i] as a function of i."""
    expr = sympy.sympify(expr, strict=True)
    expr = expr.xreplace({number: sympy.Rational(number) for number in expr.atoms(sympy.Float)})
    expr = expr.replace(lambda part: isinstance(part, sympy.Subs), lambda part: part.doit(deep=False))
    return expr.replace(sympy.Indexed, lambda base, *indexes: sympy.Function(f"{base}_")(*indexes))


def _reduces(a: Expr, b: Expr) -> bool:
    if a == b:
        return True
    left, right = closed(a), closed(b)
    if left is None or right is None:
        return vanishes(a - b)
    return bool(left == right or attempt(3, lambda: vanishes(left - right)))


def _diverges(side: Expr, point: Expr) -> bool:
    search = Search(Term("==", (from_sympy(side), sympy.S.Zero)), as_sympy=True)
    return search.meter.read(point).state == "undefined"
