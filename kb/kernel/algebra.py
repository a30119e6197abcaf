"""The normal form of a term: a quotient of exact polynomials in *atoms*, the parts that are not arithmetic.

Wherever a term has a value, its normal form has the same one. So two terms with one normal form are equal
wherever both have values. The form says nothing of where that is: x/x becomes 1.
"""

import math
import re
from collections.abc import Iterable
from fractions import Fraction
from functools import cached_property, lru_cache, reduce
from typing import Any, NamedTuple

from flint import fmpq_mpoly_ctx

from kb.kernel.inference import require
from kb.kernel.values import exact, rational
from kb.kernel.words import MEASURES, Words
from kb.terms.prefix import order
from kb.terms.sorts import BINDERS, NUMBERS
from kb.terms.term import INFINITIES, I, Term, joined, make, number, with_args
from kb.terms.types import is_linear

MAX_ATOMS = 64
MAX_DEGREE = 2000
MAX_WORK = 4_000_000
"""Of one product: the numbers of terms in its factors and of words in a coefficient, multiplied."""
MAX_BITS = 100_000
"""Of a coefficient."""

_RING = fmpq_mpoly_ctx.get(("g", MAX_ATOMS), "lex")
_GENERATORS: Any = _RING.gens()
_ONE = _RING.constant(1)
Polynomial = Any


class Quotient(NamedTuple):
    top: Polynomial
    bottom: Polynomial = _ONE


def _times(a: Polynomial, b: Polynomial) -> Polynomial:
    if a is _ONE or b is _ONE:
        return b if a is _ONE else a
    bits = sum(max((c.height_bits() for c in each.coeffs()), default=0) for each in (a, b))
    require(bits <= MAX_BITS and len(a) * len(b) * (1 + bits // 64) <= MAX_WORK, "a polynomial is too large")
    require(a.total_degree() + b.total_degree() <= MAX_DEGREE, "a polynomial has too high a degree")
    return a * b


def atoms_in(polynomial: Polynomial) -> list[int]:
    """Their places. Reading them off the text is many times quicker than asking for 64 degrees."""
    return [] if polynomial.is_constant() else sorted(set(map(int, re.findall(r"g(\d+)", str(polynomial)))))


class Algebra:
    """Normal forms, under some equations that are facts."""

    def __init__(self, equations: Iterable[Term] = ()) -> None:
        self.atoms: list[Term] = [I]
        self.values: dict[Term, Term] = {}
        """What replaces an atom."""
        self.powers: dict[int, tuple[int, Term]] = {0: (2, number(-1))}
        """What replaces a power of an atom, by the atom's place."""
        self._places = {I: 0}
        self._forms: dict[Term, Quotient] = {}
        self._normal: dict[Term, Term] = {}
        self._rewrites = False
        for equation in equations:
            self.use(equation)

    @cached_property
    def words(self) -> Words:
        """For vectors and matrices."""
        return Words(self)

    def use(self, equation: Term) -> None:
        """From now on, put the right side for the left, which must be an atom, a power of one or a word."""
        require(equation.head == "==", "only an equation can be substituted")
        left, right = equation.args
        if is_linear(left.sort):
            self.words.use(left, right)
        else:
            self._use(left, right)
        self._forms, self._normal, self._rewrites = {}, {}, True
        self.words.forms = {}

    def _use(self, left: Term, right: Term) -> None:
        top, bottom = self.form(left)
        places = atoms_in(top)
        require(len(places) == 1 and bottom.is_one(), "the left side is not a power of one atom")
        degree = int(top.total_degree())
        require(top == _GENERATORS[places[0]] ** degree, "the left side is not a power of one atom")
        if degree == 1:
            self.values[self.atoms[places[0]]] = right
        else:
            self.powers[places[0]] = degree, right

    def form(self, term: Term) -> Quotient:
        if term not in self._forms:
            require(term.sort in NUMBERS and term not in INFINITIES, "only a number has a normal form")
            self._forms[term] = self._form(term)
        return self._forms[term]

    def normal(self, term: Term) -> Term:
        if term.head == "number":
            return term
        if term not in self._normal:
            self._normal[term] = (
                self.words.term(self.words.form(term), term.sort)
                if is_linear(term.sort)
                else self.term(self.form(term))
            )
        return self._normal[term]

    def plain(self, argument: Term) -> Term:
        """An argument as it stands inside an atom."""
        if argument.sort in ("function", "outcome") or argument in INFINITIES:
            return argument
        return self.normal(argument) if self._rewrites else normal(argument)

    def _form(self, term: Term) -> Quotient:
        match term.head, term.args:
            case "number", _:
                return Quotient(_RING.constant(rational(term)))
            case "+", args:
                return reduce(self.add, map(self.form, args))
            case "*", args:
                return reduce(self.multiply, map(self.form, args))
            case "neg", [a]:
                return self.form(a)._replace(top=-self.form(a).top)
            case "-", [a, b]:
                return self.add(self.form(a), self.form(b)._replace(top=-self.form(b).top))
            case "/", [a, b]:
                return self.multiply(self.form(a), self._power(self.form(b), -1))
            case "re" | "real" | "im" | "conjugate", [a]:
                real, imaginary, bottom = self.parts(self.form(a))
                tops = {"im": imaginary, "conjugate": real - _GENERATORS[0] * imaginary}
                return self._quotient(tops.get(term.head, real), bottom)
            case head, _ if head in MEASURES:
                return self.words.measure(term)
        # A two-sided limit ignores a side on which its body has no value, so that body must stay as it is.
        kept = term.head == "Limit" and term.value == ("real", "+-") and term.args[1] not in INFINITIES
        if term.head == "if" or kept:
            return self.atom(term)
        args = tuple(map(self.plain, term.args))
        if term.head not in BINDERS and all(arg.head == "number" for arg in args):
            if (value := exact(term.head, [rational(arg) for arg in args])) is not None:
                return Quotient(_RING.constant(value))
        if term.head == "**" and args[1].head == "number" and args[1].sort == "integer":
            return self._power(self.form(term.args[0]), int(args[1].value))
        return self.atom(with_args(term, *args))

    def atom(self, atom: Term, square: Term | None = None) -> Quotient:
        """`square` is what its square is by definition."""
        if atom in self.values:
            return self.form(self.values[atom])
        if atom not in self._places:
            require(len(self.atoms) < MAX_ATOMS, "a step has too many atoms")
            self._places[atom] = len(self.atoms)
            self.atoms.append(atom)
            if square:
                self.powers[self._places[atom]] = 2, square
        return Quotient(_GENERATORS[self._places[atom]])

    def add(self, a: Quotient, b: Quotient) -> Quotient:
        if a.bottom == b.bottom:
            return self._quotient(a.top + b.top, a.bottom)
        return self._quotient(_times(a.top, b.bottom) + _times(b.top, a.bottom), _times(a.bottom, b.bottom))

    def multiply(self, a: Quotient, b: Quotient) -> Quotient:
        return self._quotient(_times(a.top, b.top), _times(a.bottom, b.bottom))

    def _power(self, base: Quotient, exponent: int) -> Quotient:
        if exponent < 0:
            return self._power(self._quotient(base.bottom, base.top), -exponent)
        if exponent < 2:
            return base if exponent else Quotient(_ONE)
        half = self._power(self.multiply(base, base), exponent // 2)
        return self.multiply(half, base) if exponent % 2 else half

    def _quotient(self, top: Polynomial, bottom: Polynomial) -> Quotient:
        """In lowest terms, with no power left that an equation replaces."""
        require(not bottom.is_zero(), "this divides by zero")
        if not bottom.is_one():
            common = top.gcd(bottom)
            common *= (bottom / common).leading_coefficient()
            top, bottom = top / common, bottom / common
        elif top.total_degree() < 2:
            return Quotient(top)
        for place, (degree, value) in list(self.powers.items()):
            high, low = divmod(top, _GENERATORS[place] ** degree)
            if not high.is_zero():
                lowered = self.add(self.multiply(Quotient(high), self.form(value)), Quotient(low))
                return self.multiply(lowered, Quotient(_ONE, bottom))
            if not bottom.is_one() and bottom.degrees()[place] >= degree:
                return self.multiply(Quotient(top), self._power(self._quotient(bottom, _ONE), -1))
        places = atoms_in(bottom)
        if 0 in places and all(self.atoms[at].sort != "complex" for at in places[1:]):
            # The conjugate of a number that is not zero is not zero.
            conjugate = bottom - 2 * _GENERATORS[0] * (bottom // _GENERATORS[0])
            real = self._quotient(_times(bottom, conjugate), _ONE)
            return self.multiply(self._quotient(_times(top, conjugate), _ONE), self._power(real, -1))
        return Quotient(top, bottom)

    def parts(self, form: Quotient) -> tuple[Polynomial, Polynomial, Polynomial]:
        """Polynomials a, b and c in real atoms, such that the value is (a + b*I)/c."""
        places = [at for at in {*atoms_in(form.top), *atoms_in(form.bottom)} if at]
        if unsplit := sorted(at for at in places if self.atoms[at].sort == "complex"):
            generators = list(_GENERATORS)
            for at in unsplit:
                real, imaginary = (self.atom(make(part, self.atoms[at])) for part in ("re", "im"))
                require(
                    real.bottom.is_one() and imaginary.bottom.is_one(), "a part was replaced by a quotient"
                )
                generators[at] = real.top + _GENERATORS[0] * imaginary.top
            for each in form:
                splits = math.prod(1 + int(max(each.degrees()[at], 0)) for at in unsplit)
                require(len(each) * splits <= MAX_WORK // 10, "a polynomial is too large to split")
            return self.parts(self._quotient(form.top.compose(*generators), form.bottom.compose(*generators)))
        imaginary_part, real_part = divmod(form.top, _GENERATORS[0])
        return real_part, imaginary_part, form.bottom

    def term(self, form: Quotient) -> Term:
        """The same term for equal forms, in whichever order their atoms were met."""
        top = self.monomials(form.top)
        if form.bottom.is_one():
            return joined("+", [_monomial(*each) for each in top])
        bottom = self.monomials(form.bottom)
        sides = (
            joined("+", [_monomial(c / bottom[0][0], powers) for c, powers in side]) for side in (top, bottom)
        )
        return make("/", *sides)

    def monomials(self, polynomial: Polynomial) -> list[tuple[Fraction, list[tuple[Term, int]]]]:
        """Each coefficient with its atoms and their exponents, those of the highest degree first."""
        places = sorted(
            atoms_in(polynomial), key=lambda at: (self.atoms[at].head != "symbol", order(self.atoms[at]))
        )
        if not places:
            return [(_fraction(coefficient), []) for coefficient in polynomial.coeffs()]
        rows = [
            ([int(powers[at]) for at in places], coefficient) for powers, coefficient in polynomial.terms()
        ]
        rows.sort(key=lambda row: (sum(row[0]), row[0]), reverse=True)
        return [
            (_fraction(coefficient), [(self.atoms[at], n) for at, n in zip(places, powers, strict=True) if n])
            for powers, coefficient in rows
        ]


def _fraction(value: Any) -> Fraction:
    return Fraction(int(value.p), int(value.q))


def _monomial(coefficient: Fraction, factors: list[tuple[Term, int]]) -> Term:
    parts = [atom if power == 1 else atom**power for atom, power in factors]
    return joined("*", parts if coefficient == 1 and parts else [number(coefficient), *parts])


@lru_cache(maxsize=16384)
def normal(term: Term) -> Term:
    return Algebra().normal(term)
