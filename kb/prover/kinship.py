"""Laws that write an atom in terms of its neighbours. Each gives an equation, as a fact, or fails."""

import math
from fractions import Fraction
from functools import reduce

from kb.kernel.algebra import normal
from kb.kernel.inference import defined
from kb.kernel.rules.termwise import successor
from kb.prover.draft import Draft, Stuck, first, stuck
from kb.prover.laws import from_table, only
from kb.prover.matching import cite
from kb.prover.polynomials import (
    atoms,
    scaled,
    summands,
)
from kb.terms.term import Term, having, is_within, make, number, with_args

MAX_MULTIPLE = 24
_WAVES = ("sin", "cos")


def are_kin(one: Term, other: Term) -> bool:
    return one.head == other.head or {one.head, other.head} <= set(_WAVES) or other.head in ("re", "im")


def align(draft: Draft, atom: Term, present: list[Term]) -> Term:
    """In terms of a neighbour: exp(2*x) by exp(x), and gamma(x + 1) by gamma(x)."""
    if atom.head in ("exp", *_WAVES):
        return first(lambda: _multiple(draft, atom, present), lambda: _by_parts(draft, atom, present))
    if atom.head == "**" and atom.args[1].head == "number":
        kin = [
            a.args[1].value
            for a in present
            if a.head == "**"
            and (a.args[0], a.value) == (atom.args[0], atom.value)
            and a.args[1].head == "number"
        ]
        unit, name = _common(kin), "complex-root-power" if atom.value else "root-power"
        times = atom.args[1].value / unit
        return (
            cite(draft, name, a=atom.args[0], z=atom.args[0], u=number(unit), k=number(times))
            if times != 1
            else stuck()
        )
    if atom.head in ("Sum", "Product"):
        return _last_term(draft, atom, present)

    def is_lower(right: Term) -> bool:
        lower = [other for other in atoms(normal(right)) if other.head == atom.head]
        plain = any(arg.head == "number" and 1 < arg.value < 40 for arg in atom.args)
        return all(_is_above(each, present) for each in lower) or (plain and _stays_natural(atom, lower))

    return first(lambda: from_table("shift", draft, atom, is_lower), lambda: _by_parts(draft, atom, present))


def _stays_natural(atom: Term, lower: list[Term]) -> bool:
    """Whether only a number is lowered, and not past the first values."""
    moved = [new for each in lower for old, new in zip(atom.args, each.args, strict=True) if old != new]
    return all(new.head == "number" and new.value > -1 + (len(lower) < 2) for new in moved)


def _is_above(atom: Term, present: list[Term]) -> bool:
    for other in present:
        if (other.head, other.value) == (atom.head, atom.value):
            steps = [normal(a - b) for a, b in zip(atom.args, other.args, strict=True)]
            if all(step.head == "number" and step.value in range(MAX_MULTIPLE) for step in steps):
                return True
    return False


def _common(values: list[Fraction]) -> Fraction:
    return reduce(
        lambda a, b: Fraction(math.gcd(a.numerator, b.numerator), math.lcm(a.denominator, b.denominator)),
        values,
        Fraction(0),
    )


def _multiple(draft: Draft, atom: Term, present: list[Term]) -> Term:
    coefficient, term = only(summands(atom.args[0]))
    kin = [summands(a.args[0]) for a in present if a.head == atom.head or {a.head, atom.head} <= set(_WAVES)]
    unit = _common([parts[0][0] for parts in kin if len(parts) == 1 and parts[0][1] == term])
    times = coefficient / unit
    if times == 1 or abs(times) > MAX_MULTIPLE:
        raise Stuck
    if atom.head == "exp":
        return cite(draft, "exp-multiple", z=scaled(unit, term), k=number(times))
    half = times // 2
    return cite(draft, f"{atom.head}-add", z=scaled(unit * half, term), w=scaled(unit * (times - half), term))


def _by_parts(draft: Draft, atom: Term, present: list[Term]) -> Term:
    if atom.sort != "complex" or not any(
        other.head in ("re", "im") and other.args[0] == atom for other in present
    ):
        raise Stuck
    return from_table("parts", draft, atom)


def _last_term(draft: Draft, atom: Term, present: list[Term]) -> Term:
    body, low, high = atom.args
    # One that a fact gives the value of has already been replaced by it.
    known = [normal(each) for fact in draft.facts for each in having(fact, atom.head) if not each.loose]
    for other in (*present, *known):
        if (
            other != atom
            and other.head == atom.head
            and other.args[0] == body
            and "oo" not in (high.head, other.args[2].head)
        ):
            fewer, later = normal(high - other.args[2]), normal(other.args[1] - low)
            if fewer.head == later.head == "number" and min(fewer.value, later.value) >= 0:
                cut = other.args[2] if fewer.value else normal(other.args[1] - 1)
                ends = (successor(cut), high) if fewer.value else (low, cut)
                draft.prove(defined(with_args(atom, body, *ends)))
                return draft.apply("split", atom, cut)
    raise Stuck


def relate(draft: Draft, atom: Term, present: list[Term]) -> Term:
    """An equation for a power of the atom."""
    match atom.head, atom.args:
        case "sin", [angle] if make("cos", angle) in present:
            return cite(draft, "pythagoras", z=angle)
        case "Abs", [argument]:
            if is_within(argument, "real"):
                draft.doubt(make(">=", argument, 0))
            return cite(draft, "abs-squared", z=argument)
        case "**", [base, Term("number", value=exponent)] if (
            exponent.numerator == 1 and exponent.denominator <= 64
        ):
            name = "complex-root-cancel" if atom.value else "root-cancel"
            return cite(draft, name, a=base, z=base, n=number(exponent.denominator))
        case "**", [Term("number", value=-1), exponent] if exponent.sort == "integer":
            return cite(draft, "sign-squared", k=exponent)
    raise Stuck
