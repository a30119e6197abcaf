"""Comparisons that follow from known ones by an identity, which is checked exactly."""

from kb.kernel.algebra import Algebra
from kb.kernel.inference import Inference, defined, require
from kb.terms.sorts import SIGNS
from kb.terms.term import Term, is_within, joined
from kb.terms.types import is_linear

_ANY = {-1, 0, 1}


def arithmetic(_: str, claim: Term, equations: Term, *witness: Term) -> Inference:
    """If left minus right is identically a sum of products whose signs are known, it has their sign.

    The identity may substitute `equations`. The witness is a list for each product, after one for the
    divisor of them all. A factor is a fact, which stands for its own left minus right, or any term.
    With no witness, the sides are identical. Vectors and matrices have no signs, but can be equal.
    """
    require(claim.head in SIGNS, "arithmetic concludes a comparison")
    require(all(part.head == "list" for part in (equations, *witness)), "a witness is made of lists")
    divisor, *products = [part.args for part in witness] or [()]
    require(0 not in _signs(divisor), "the divisor may be zero")
    total = {0}
    for factors in products:
        total = {sign for a in total for b in _signs(factors) for sign in ([a or b] if a * b >= 0 else _ANY)}
    require(
        {a * b for a in total for b in _signs(divisor)} <= SIGNS[claim.head], "the signs do not give this"
    )

    gap = claim.args[0] - claim.args[1]
    algebra = Algebra(equations.args)
    factors = tuple(factor for part in witness for factor in part.args)
    unequal = [each for each in (claim, *factors) if each.head == "!="]
    require(not any(is_linear(each.args[0].sort) for each in unequal), "a product of matrices may be zero")
    rest = joined("+", [gap * _product(divisor), *(-_product(each) for each in products)])
    if is_linear(rest.sort):
        require(not algebra.words.form(rest), "the identity does not hold")
    else:
        form = algebra.form(rest)
        require(form.top.is_zero() or not any(algebra.parts(form)[:2]), "the identity does not hold")
    needs = [factor if factor.sort == "relation" else defined(factor) for factor in factors]
    return Inference([defined(claim), *equations.args, *needs], claim)


def _product(factors: tuple[Term, ...]) -> Term:
    return joined("*", [f.args[0] - f.args[1] if f.head in SIGNS else f for f in factors])


def _signs(factors: tuple[Term, ...]) -> set[int]:
    """For a complex factor, 1 and -1 come together and mean only that it is not zero."""
    signs = {1}
    for factor in factors:
        if factor.head in SIGNS:
            own = SIGNS[factor.head]
        elif factor.head == "number":
            own = {(factor.value > 0) - (factor.value < 0)}
        else:
            exponent = factor.args[1] if factor.head == "**" and is_within(factor, "real") else factor
            is_square = exponent is not factor and exponent.head == "number" and exponent.value % 2 == 0
            own = {0, 1} if is_square else _ANY
        signs = {a * b for a in signs for b in own}
    return signs
