"""What sympy can show: closed forms, and that a difference is zero. Every attempt is bounded."""

from collections.abc import Callable
from itertools import product

import sympy

from kb.relations.budget import attempt
from kb.relations.terms import Expr

UNEVALUATED = (sympy.Sum, sympy.Product, sympy.Integral, sympy.Limit)


def closed(expr: Expr) -> Expr | None:
    """The expression with its sums, integrals, limits and derivatives worked out as far as sympy can."""
    return attempt(3, expr.doit)


def _by_residues(remainder: Expr) -> Expr:
    """The remainder of a polynomial in integers, if it is the same for every residue."""
    dividend, modulus = remainder.args
    symbols = list(dividend.free_symbols)
    if not (modulus.is_Integer and modulus > 0 and all(symbol.is_integer for symbol in symbols)):
        return remainder
    polynomial = dividend.as_poly(*symbols)
    if polynomial is None or not polynomial.domain.is_ZZ or modulus ** len(symbols) > 5000:
        return remainder
    values = {polynomial(*residues) % modulus for residues in product(range(modulus), repeat=len(symbols))}
    return values.pop() if len(values) == 1 else remainder


_ROUTES: tuple[Callable[[Expr], Expr], ...] = (
    lambda e: e.replace(lambda part: isinstance(part, sympy.Mod), _by_residues),
    lambda e: e.as_numer_denom()[0].expand(),
    lambda e: e.rewrite(sympy.exp).as_numer_denom()[0].expand(),
    lambda e: sympy.simplify(e, doit=False),
    lambda e: sympy.gammasimp(sympy.expand_func(e.rewrite(sympy.gamma))).expand(),
    lambda e: sympy.simplify(sympy.expand_func(e).expand(trig=True), doit=False),
    lambda e: sympy.simplify(e.rewrite(sympy.log).rewrite(sympy.sqrt).expand(), doit=False),
    lambda e: sympy.simplify(
        sympy.sqrtdenest(sympy.expand_log(e.factor(deep=True), factor=True)), doit=False
    ),
)


def vanishes(difference: Expr, *, hard: bool = True) -> bool:
    """Whether some route reduces it to zero. Unless it tries `hard`, only the quick ones are taken."""
    routes = _ROUTES if hard else _ROUTES[:3]
    difference = difference.as_dummy() if difference.has(*UNEVALUATED) else difference
    found = attempt(2.5, lambda: any(attempt(1, lambda: route(difference)) == 0 for route in routes))  # noqa: B023
    return difference == 0 or bool(found)
