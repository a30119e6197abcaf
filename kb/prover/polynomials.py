"""Views of a term's normal form: its atoms, monomials, factors and coefficients."""

from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

from kb.kernel.algebra import Algebra, Polynomial, Quotient, atoms_in, normal
from kb.prover.draft import Stuck
from kb.terms.sorts import BINDERS, NUMBERS
from kb.terms.term import ONE, ZERO, I, Term, joined, make, number, walk

_ARITHMETIC = ("+", "-", "*", "/", "neg", "number")


class Monomial(NamedTuple):
    coefficient: Fraction
    powers: tuple[tuple[Term, int], ...]

    @property
    def term(self) -> Term:
        return scaled(self.coefficient, product(self.powers))


def product(powers: "tuple[tuple[Term, int], ...] | list[tuple[Term, int]]") -> Term:
    top, bottom = ([a if abs(n) == 1 else a ** abs(n) for a, n in powers if n * sign > 0] for sign in (1, -1))
    return joined("*", top) / joined("*", bottom) if bottom else joined("*", top)


def scaled(coefficient: Fraction, term: Term) -> Term:
    return term if coefficient == 1 else number(coefficient) if term == ONE else number(coefficient) * term


def listed(*items: Term) -> Term:
    return make("list", *items)


def is_whole_power(term: Term) -> bool:
    return term.head == "**" and term.args[1].head == "number" and term.args[1].sort == "integer"


def is_atom(term: Term) -> bool:
    return term.sort in NUMBERS and term.head not in _ARITHMETIC and not is_whole_power(term)


@lru_cache(maxsize=8192)
def atoms(term: Term, *, deep: bool = True) -> tuple[Term, ...]:
    """Those with no loose variable, each after the ones inside it. Unless `deep`, only the outermost."""
    own = is_atom(term) and not term.loose and term.head not in ("oo", "I")
    parts = () if (own and not deep) or term.head in (*BINDERS, "if") else term.args
    return tuple(dict.fromkeys([*(atom for part in parts for atom in atoms(part, deep=deep)), *[term] * own]))


def size(term: Term) -> int:
    return sum(1 for _ in walk(term))


@lru_cache(maxsize=8192)
def fraction(term: Term) -> tuple[Term, Term]:
    form = normal(term)
    return (form.args[0], form.args[1]) if form.head == "/" else (form, ONE)


@lru_cache(maxsize=8192)
def monomials(polynomial: Term) -> tuple[Monomial, ...]:
    algebra = Algebra()
    top, bottom = algebra.form(polynomial)
    if not bottom.is_one():
        raise Stuck
    return tuple(Monomial(coefficient, tuple(powers)) for coefficient, powers in algebra.monomials(top))


@lru_cache(maxsize=8192)
def factored(term: Term) -> Monomial:
    """A constant and irreducible factors, with negative exponents for those of the denominator."""
    algebra = Algebra()
    constant, factors = Fraction(1), []
    for polynomial, sign in zip(algebra.form(term), (1, -1), strict=True):
        content, parts = _factors(polynomial)
        constant *= Fraction(int(content.p), int(content.q)) ** sign
        for part, power in parts:
            flip = algebra.monomials(part)[0][0] < 0
            constant *= (-1) ** (int(power) * flip)
            factors.append((algebra.term(Quotient(-part if flip else part)), int(power) * sign))
    return Monomial(constant, tuple(factors))


def _factors(polynomial: Polynomial) -> tuple[Polynomial, list[tuple[Polynomial, int]]]:
    if len(polynomial) > 400 or (len(polynomial) > 1 and polynomial.total_degree() > 60):
        return polynomial.leading_coefficient() / polynomial.leading_coefficient(), [(polynomial, 1)]
    content, parts = polynomial.factor()
    return content, [(part, power) for part, power in parts if atoms_in(part)]


def coefficients(polynomial: Term, atom: Term) -> list[Term]:
    """Of the powers of an atom, from the zeroth. A denominator must be free of it."""
    top, bottom = fraction(polynomial)
    if atom in atoms(bottom, deep=False):
        raise Stuck
    rows: dict[int, list[Term]] = {}
    for each in monomials(top):
        rest = tuple((other, n) for other, n in each.powers if other != atom)
        rows.setdefault(dict(each.powers).get(atom, 0), []).append(Monomial(each.coefficient, rest).term)
    return [normal(joined("+", rows.get(n, [])) / bottom) for n in range(max(rows, default=0) + 1)]


def in_variable(term: Term, variable: Term) -> list[Term]:
    """The same, where the variable may occur in no other way."""
    found = coefficients(term, variable)
    if any(variable in each.free for each in found):
        raise Stuck
    return found


def root_of_linear(term: Term, variable: Term) -> Term:
    found = in_variable(fraction(term)[0], variable)
    if len(found) != 2:
        raise Stuck
    return normal(-found[0] / found[1])


def summands(term: Term) -> list[tuple[Fraction, Term]]:
    """The normal form as rational multiples of terms, each in a form that does not depend on the others."""
    algebra = Algebra()
    top, bottom = algebra.form(term)
    whole, rest = divmod(top, bottom) if len(bottom) > 1 else (top * 0, top)
    found = []
    for polynomial, under in ((whole, ONE), (rest, algebra.term(Quotient(bottom)))):
        for coefficient, powers in algebra.monomials(polynomial):
            form = normal(product(powers) / under)
            lead = monomials(fraction(form)[0])[0].coefficient
            found.append((coefficient * lead, normal(form / lead)))
    return found


def split_by(term: Term, variable: Term) -> list[tuple[Term, Term]]:
    """The term as a sum of constants times functions of the variable."""
    top, bottom = fraction(term)
    under = factored(bottom)
    moving_under = [(factor, -n) for factor, n in under.powers if variable in factor.free]
    fixed_under = Monomial(
        under.coefficient, tuple(p for p in under.powers if variable not in p[0].free)
    ).term
    groups: dict[Term, list[Term]] = {}
    for each in monomials(top):
        moving = [(atom, n) for atom, n in each.powers if variable in atom.free]
        fixed = Monomial(each.coefficient, tuple(p for p in each.powers if p not in moving))
        groups.setdefault(product([*moving, *moving_under]), []).append(fixed.term)
    return [(normal(joined("+", parts) / fixed_under), function) for function, parts in groups.items()]


def has_i(term: Term) -> bool:
    return term != ZERO and all(I in dict(each.powers) for each in monomials(fraction(term)[0]))
