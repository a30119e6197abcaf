"""A few points that meet what is assumed. They rule false goals out at once, and suggest signs."""

import random
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from flint import acb, ctx, fmpq

from kb.kernel.values import enclosure, possible_signs
from kb.terms.sorts import SIGNS
from kb.terms.term import Term, conjuncts, having
from kb.terms.types import type_of

Sample = Mapping[Term, Any]
COUNT = 14
BITS = 96
_SIZES = [fmpq(n, 64) for n in (1, 5, 13, 23, 29, 37, 45, 55, 61, 67, 83, 101, 151, 197, 331, 777)]


def value(term: Term, sample: Sample) -> Any:
    return enclosure(term, sample, BITS)


def may_hold(relation: Term, sample: Sample) -> bool:
    if relation.head in ("and", "or"):
        return (all if relation.head == "and" else any)(may_hold(part, sample) for part in relation.args)
    if relation.head not in SIGNS:
        return True
    gap = value(relation.args[0] - relation.args[1], sample)
    return bool(possible_signs(gap) & SIGNS[relation.head])


def seen_signs(term: Term, samples: Iterable[Sample]) -> set[int]:
    """With 0 for a value that is too small to tell, and nothing for one that cannot be computed."""
    balls = (value(term, sample) for sample in samples)
    return {(ball.real > 0) - (ball.real < 0) for ball in balls if ball.is_finite()}


def extended(samples: Sequence[Sample], variables: Sequence[Term], assumed: Term) -> list[Sample]:
    """The samples that can be given values for these variables, or moved, so as to meet an assumption."""
    rng, found = random.Random(0), list[Sample]()
    comparisons = having(assumed, *SIGNS)
    equations = [part for part in conjuncts(assumed) if part.head == "=="]
    for attempt in range(COUNT * 8 if variables or equations else len(samples)):
        if not samples or len(found) == COUNT:
            break
        sample = dict(samples[attempt % len(samples)])
        for variable in variables:
            sample[variable] = _draw(variable, rng)
        for variable in variables if attempt % 3 else ():
            ends = [end for each in comparisons if (end := _crossing(each, variable, sample)) is not None]
            if ends and variable.sort != "complex":
                one, other = rng.choice(ends), rng.choice(ends)
                step = _draw(variable, rng) * rng.choice((1, -1))
                moved = one + step if one.overlaps(other) else one + (other - one) * rng.choice(_SIZES[:9])
                sample[variable] = acb(
                    moved.real.mid().floor() if variable.sort == "integer" else moved.real.mid()
                )
        for equation in equations:
            for variable in sorted(equation.free, key=lambda each: (each.sort == "integer", each.name)):
                if (root := _crossing(equation, variable, sample)) is not None:
                    sample[variable] = root
                    break
        if (
            may_hold(assumed, sample)
            and not _is_blurred(assumed, sample)
            and all(fits(each, ball) for each, ball in sample.items())
        ):
            found.append(sample)
    return found


def _is_blurred(assumed: Term, sample: Sample) -> bool:
    """Whether it meets an inequality only for want of precision."""
    gaps = [
        value(p.args[0] - p.args[1], sample) for p in conjuncts(assumed) if p.head in SIGNS and p.head != "=="
    ]
    return any(gap.is_finite() and gap.contains(0) and not gap.is_zero() for gap in gaps)


def _draw(variable: Term, rng: random.Random) -> Any:
    sign = 1 if type_of(variable.value[1]).sign else rng.choice((1, -1))
    if variable.sort == "integer":
        return acb(sign * rng.choice((1, 2, 3, 4, 5, 7, 12)))
    return acb(sign * rng.choice(_SIZES), rng.choice(_SIZES) * (variable.sort == "complex"))


def fits(variable: Term, ball: Any) -> bool:
    sign = type_of(variable.value[1]).sign
    return (variable.sort != "integer" or ball.contains_integer()) and (
        not sign or bool(possible_signs(ball) & SIGNS[sign])
    )


def _crossing(comparison: Term, variable: Term, sample: Sample) -> Any:
    """Where the sides would meet if they were linear in the variable."""
    if variable not in comparison.free or variable.sort == "function":
        return None
    gap = comparison.args[0] - comparison.args[1]
    at_one, at_two = (value(gap, {**sample, variable: acb(n)}) for n in (1, 2))
    with ctx.workprec(BITS):
        root = 1 - at_one / (at_two - at_one)
    return root if root.is_finite() else None
