"""How each kind of atom is rewritten. A law gives an equation, as a fact, or fails."""

import math
from collections.abc import Callable
from contextlib import suppress
from fractions import Fraction

from flint import fmpz

from kb.kernel.algebra import normal
from kb.kernel.inference import equal
from kb.kernel.values import whole_of
from kb.prover.draft import FAILURES, QUICK, Draft, Stuck, first, stuck
from kb.prover.matching import about, cite, left_matches, statement
from kb.prover.polynomials import (
    Monomial,
    atoms,
    factored,
    fraction,
    has_i,
    is_whole_power,
    monomials,
    product,
    scaled,
    summands,
)
from kb.prover.samples import value
from kb.prover.signs import sign_of
from kb.terms.sorts import COMPLEX
from kb.terms.term import ONE, PI, ZERO, I, Term, is_within, joined, make, number


def from_table(use: str, draft: Draft, atom: Term, wanted: Callable[[Term], bool] = lambda _: True) -> Term:
    for name in about(atom.head, use):
        for values in left_matches(name, atom):
            with suppress(*FAILURES):
                if wanted(right := statement(name, values)[1].args[1]):
                    if (
                        use == "rewrite"
                        and right.head == "/"
                        and right.args[1].head in ("symbol", "gcd", "Abs")
                    ):
                        draft.doubt(make("!=", right.args[1], 0))
                    return draft.apply(f"lemma {name}", *values, effort=QUICK)
    raise Stuck


def unfold(draft: Draft, atom: Term, _: list[Term]) -> Term:
    """By a definition or a special value."""
    if atom.value == COMPLEX and all(is_within(arg, "real") for arg in atom.args):
        with suppress(*FAILURES):
            return draft.apply("principal", make(atom.head, *atom.args), effort=QUICK)
    return first(
        lambda: from_table("rewrite", draft, atom),
        lambda: from_table("odd", draft, atom, lambda right: _has_fewer_minus_signs(atom, right)),
        lambda: _power_as_exp(draft, atom),
        lambda: _floor(draft, atom),
    )


def _is_negative(term: Term) -> bool:
    return term != ZERO and monomials(fraction(term)[0])[0].coefficient < 0


def _has_fewer_minus_signs(atom: Term, right: Term) -> bool:
    after = [other for other in atoms(normal(right)) if other.head == atom.head]
    return all(sum(map(_is_negative, other.args)) < sum(map(_is_negative, atom.args)) for other in after)


def _power_as_exp(draft: Draft, atom: Term) -> Term:
    if atom.head != "**" or atom.args[1].head == "number":
        raise Stuck
    base, exponent = atom.args
    if atom.value == COMPLEX:
        return cite(draft, "complex-power-exp", z=base, w=exponent)
    if is_within(base, "real") and not draft.can(make(">", base, 0)) and draft.can(make(">=", base, 0)):
        draft.doubt(make(">", base, 0))
    return cite(
        draft,
        "whole-power-exp" if exponent.sort == "integer" else "power-exp",
        p=base,
        k=exponent,
        u=exponent,
    )


def _floor(draft: Draft, atom: Term) -> Term:
    if atom.head != "floor":
        raise Stuck
    parts = [
        scaled(Fraction(math.floor(c)), term) for c, term in summands(atom.args[0]) if term.sort == "integer"
    ]
    if (whole := normal(joined("+", parts))) != ZERO:
        return cite(draft, "floor-shift", u=normal(atom.args[0] - whole), k=whole)
    seen = {whole_of(value(atom, sample)) for sample in draft.samples}
    if len(seen) != 1 or None in seen:
        raise Stuck
    return cite(draft, "floor-value", u=atom.args[0], k=number(seen.pop() or 0))


def separate(draft: Draft, atom: Term, _: list[Term]) -> Term:
    """By a functional equation."""
    laws = {"exp": _exp, "sin": _wave, "cos": _wave, "log": _log, "**": _power, "Abs": _modulus, "gcd": _gcd}
    if atom.head == "erf" and has_i(atom.args[0]):
        return cite(draft, "erf-imaginary", z=normal(atom.args[0] / I))
    if atom.head == "binomial" and atom.args[1].head == "number" and atom.args[1].value in range(1, 13):
        return cite(draft, "binomial-small", z=atom.args[0], n=atom.args[1])
    if atom.head not in laws:
        raise Stuck
    return laws[atom.head](draft, atom)


def only(parts: list[tuple[Fraction, Term]]) -> tuple[Fraction, Term]:
    if len(parts) != 1:
        raise Stuck
    return parts[0]


def _halves(term: Term) -> tuple[Term, Term] | None:
    parts = summands(term)
    return (scaled(*parts[0]), normal(term - scaled(*parts[0]))) if len(parts) > 1 else None


def _exp(draft: Draft, atom: Term) -> Term:
    if halves := _halves(atom.args[0]):
        return cite(draft, "exp-add", z=halves[0], w=halves[1])
    coefficient, term = only(summands(atom.args[0]))
    if term.head == "log":
        name = "complex-exp-log" if term.value else "exp-log"
        return cite(draft, name, u=number(coefficient), p=term.args[0], z=term.args[0])
    if has_i(term):
        return cite(draft, "euler", z=normal(atom.args[0] / I))
    raise Stuck


def _wave(draft: Draft, atom: Term) -> Term:
    (angle,) = atom.args
    if _is_negative(angle):
        return cite(draft, "sin-odd" if atom.head == "sin" else "cos-even", z=normal(-angle))
    if has_i(angle):
        return cite(draft, f"{atom.head}-imaginary", z=normal(angle / I))
    halves = _halves(angle)
    coefficient, term = summands(angle)[0]
    if not halves and term == PI and coefficient > Fraction(1, 2):
        turns = Fraction(math.floor(coefficient)) or Fraction(1, 2)
        halves = scaled(turns, PI), scaled(coefficient - turns, PI)
    if not halves and term == PI and coefficient.denominator == 12:
        halves = scaled(coefficient - Fraction(1, 4), PI), scaled(Fraction(1, 4), PI)
    if not halves and term.head in ("asin", "atan") and coefficient in range(2, 9):
        halves = term, scaled(coefficient - 1, term)
    if not halves:
        raise Stuck
    return cite(draft, f"{atom.head}-add", z=halves[0], w=halves[1])


def _primes(constant: Fraction) -> list[tuple[Term, int]]:
    if max(constant.numerator, constant.denominator) > 10**18:
        return [(number(constant), 1)]
    ends = ((constant.numerator, 1), (constant.denominator, -1))
    return [(number(int(prime)), sign * int(power)) for n, sign in ends for prime, power in fmpz(n).factor()]


def _positive_factors(draft: Draft, term: Term) -> list[tuple[Term, int]]:
    """Of a term that is not negative. Those whose signs are unknown stay together."""
    constant, powers = factored(term)
    found = _primes(abs(constant))
    rest: list[tuple[Term, int]] = []
    sign = Fraction(1 if constant > 0 else -1)
    for factor, power in powers:
        try:
            head = sign_of(draft, factor).head
        except FAILURES:
            head = "!="
        if head in ("<", "<="):
            factor, sign = normal(-factor), sign * (-1) ** power
        (rest if head == "!=" and power % 2 else found).append((factor, power))
    return found + ([(normal(scaled(sign, product(rest))), 1)] if rest else [])


def _log(draft: Draft, atom: Term) -> Term:
    (argument,) = atom.args
    if atom.value:
        raise Stuck
    if argument.head == "exp":
        return cite(draft, "log-exp", u=argument.args[0])
    if argument.head == "**" and not is_whole_power(argument):
        return cite(draft, "log-power", p=argument.args[0], u=argument.args[1])
    (base, power), *rest = _positive_factors(draft, argument)
    if rest:
        part = product([(base, abs(power))])
        if power > 0:
            return cite(draft, "log-product", p=part, q=product(rest))
        return cite(draft, "log-quotient", p=product(rest), q=part)
    if power == 1:
        raise Stuck
    return first(
        lambda: cite(draft, "log-whole-power", p=base, k=number(power)),
        lambda: cite(draft, "log-of-square", x=base ** (power // 2)) if power % 2 == 0 else stuck(),
    )


def _power(draft: Draft, atom: Term) -> Term:
    base, exponent = atom.args
    if exponent.sort == "integer":
        return _whole_power(draft, base, exponent)
    if exponent.head != "number":
        raise Stuck
    if exponent.value.numerator != 1:
        name, unit = (
            "complex-root-power" if atom.value else "root-power",
            Fraction(1, exponent.value.denominator),
        )
        return cite(draft, name, a=base, z=base, u=number(unit), k=number(exponent.value.numerator))
    if atom.value:
        scale = abs(factored(base).coefficient)
        return (
            cite(draft, "complex-root-scale", p=number(scale), z=normal(base / scale), u=exponent)
            if scale != 1
            else stuck()
        )
    if base.head == "exp":
        return cite(draft, "power-exp", p=base, u=exponent)
    if base.head == "**" and not is_whole_power(base):
        return cite(draft, "root-of-root", a=base.args[0], v=base.args[1], u=exponent)
    (factor, power), *rest = _positive_factors(draft, base)
    if rest:
        part = product([(factor, abs(power))])
        if power > 0:
            return cite(draft, "root-of-product", a=part, b=product(rest), u=exponent)
        return cite(draft, "root-of-quotient", a=product(rest), p=part, u=exponent)
    if power == 1:
        raise Stuck
    return first(
        lambda: cite(draft, "root-of-power", a=factor, k=number(power), u=exponent),
        lambda: (
            cite(draft, "root-of-square", x=factor ** (power // 2), u=exponent) if power % 2 == 0 else stuck()
        ),
    )


def _whole_power(draft: Draft, base: Term, exponent: Term) -> Term:
    if halves := _halves(exponent):
        with suppress(*FAILURES):
            return cite(draft, "power-add", z=base, j=halves[0], k=halves[1])
        raise Stuck
    coefficient, term = only(summands(exponent))
    if coefficient != 1:
        return cite(draft, "power-multiply", z=base, j=term, k=number(coefficient))
    constant, powers = factored(base)
    parts = [
        *[(number(-1), 1)] * (constant < 0),
        *[(number(abs(constant)), 1)] * (abs(constant) != 1),
        *powers,
    ]
    if len(parts) == 1 and parts[0][1] != 1:
        return _turned(draft, cite(draft, "power-multiply", z=parts[0][0], j=number(parts[0][1]), k=exponent))
    if len(parts) == 1 or (len(powers) == 1 and constant == -1 and len(monomials(fraction(base)[0])) > 1):
        raise Stuck
    return cite(draft, "power-of-product", z=product(parts[:1]), w=product(parts[1:]), k=exponent)


def _turned(draft: Draft, equation: Term) -> Term:
    return draft.prove(equal(*equation.args[::-1]), QUICK)


def _modulus(draft: Draft, atom: Term) -> Term:
    (argument,) = atom.args
    if argument.head == "**" and argument.args[1].sort == "integer":
        return cite(draft, "abs-of-power", z=argument.args[0], k=argument.args[1])
    top, bottom = fraction(argument)
    if bottom != ONE:
        return cite(draft, "abs-quotient", z=top, w=bottom)
    constant, powers = factored(argument)
    parts = [*[(number(constant), 1)] * (constant != 1), *powers]
    if len(parts) == 1:
        return (
            cite(draft, "abs-of-power", z=parts[0][0], k=number(parts[0][1])) if parts[0][1] > 1 else stuck()
        )
    return cite(draft, "abs-product", z=product(parts[:1]), w=product(parts[1:]))


def _gcd(draft: Draft, atom: Term) -> Term:
    """One step of Euclid's algorithm, on polynomials."""
    if any(arg.sort != "integer" for arg in atom.args):
        raise Stuck
    j, k = atom.args
    leads = [monomials(arg)[0] if arg != ZERO else Monomial(Fraction(0), ()) for arg in (j, k)]
    for each in monomials(j) if j != ZERO else ():
        ratio = normal(each.term / leads[1].term)
        if ratio.sort == "integer" or (ratio.head == "number" and abs(ratio.value) > 1):
            times = ratio if ratio.sort == "integer" else number(int(ratio.value))
            return cite(draft, "gcd-euclid", j=normal(j - times * k), k=k, l=times)
    common = set(factored(j).powers) & set(factored(k).powers)
    if common and all(normal(arg / product(list(common))).sort == "integer" for arg in (j, k)):
        l = product(sorted(common, key=str))
        return cite(draft, "gcd-scale", j=normal(j / l), k=normal(k / l), l=l)
    ranks = [(sum(n for _, n in lead.powers), abs(lead.coefficient), str(lead.powers)) for lead in leads]
    return cite(draft, "gcd-symmetric", j=j, k=k) if ranks[0] < ranks[1] else stuck()


def closed_form(draft: Draft, atom: Term, _: list[Term]) -> Term:
    return from_table("closed", draft, atom)
