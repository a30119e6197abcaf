"""Recognises polynomials, which finitely many values determine."""

from collections.abc import Callable
from fractions import Fraction
from math import inf
from typing import TYPE_CHECKING

from kb.terms.binding import opened
from kb.terms.term import INFINITIES, Term, make, rebuilt

if TYPE_CHECKING:
    from kb.falsifier.structured.world import World


def degree(world: "World", term: Term, moving: Callable[[Term], float | None]) -> float:
    """A bound, or infinity. `moving` gives the degree of the parts that it knows."""
    if (known := moving(term)) is not None:
        return known
    base = term.args[0].args[0] if term.head == "**" and term.args[0].head == "norm" else None
    power = term.args[1].value if term.head == "**" and term.args[1].head == "number" else None
    if base and power is not None and power > 0 and power % 2 == 0:
        return degree(world, base, moving) * float(power)
    parts = [degree(world, arg, moving) for arg in term.args[term.head == "apply" :]]
    if not any(parts):
        return 0
    match term.head:
        case "+" | "-" | "neg" | "transpose" | "trace" | "table":
            return max(parts)
        case "*" | "inner":
            return sum(parts)
        case "/" | "index" | "Sum" if not any(parts[1:]) and not any(a in INFINITIES for a in term.args):
            return parts[0]
        case "if" if not parts[0]:
            return max(parts)
        case "**" if power is not None and power.denominator == 1 and power > 0:
            return parts[0] * float(power)
        case "apply" if not any(term.value) and (body := world.formula(term.args[0])):
            degrees: dict[Term, float] = {}
            for part in parts:
                variable, body = opened(body, *degrees)
                degrees[variable] = part
            return degree(world, body, degrees.get)
    return inf


def squared(term: Term) -> Term:
    """Its square where it has a value, with no root where that can be helped."""
    if term.head in ("*", "/"):
        return rebuilt(term, squared)
    if term.head in ("norm", "Abs") and term.args[0].sort != "complex":
        return make("inner" if term.head == "norm" else "*", *term.args * 2)
    if term.head == "**" and term.args[1].head == "number" and term.args[1].value == Fraction(1, 2):
        return term.args[0]
    return term * term
