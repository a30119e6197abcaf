"""What the body of a sum, integral or limit may do where no ordinary sample looks."""

from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache, partial
from itertools import islice, product
from typing import TYPE_CHECKING

from flint import acb, arb, fmpq

from kb.falsifier.edges import solutions, switches, unsolved
from kb.falsifier.roots import crossings
from kb.falsifier.values import NoValue, Unsure, Value, may_be_zero, size
from kb.prover.draft import FAILURES
from kb.prover.polynomials import coefficients, is_whole_power
from kb.terms.sorts import BINDERS, NUMBERS
from kb.terms.term import ZERO, Term, having, make, replaced, walk

if TYPE_CHECKING:
    from kb.falsifier.evaluation import Evaluation

SMOOTH_WAVES = ("sin", "cos", "tan", "cot", "sec", "csc", "sinc", "besselj", "bessely")
STEPPED_WAVES = ("Mod", "frac", "floor", "ceiling", "gcd", "lcm")
WAVES = SMOOTH_WAVES + STEPPED_WAVES
MAX_CROSSINGS = 4
"""What changes sign more often is a wave."""
_OUTWARD = [fmpq(3, 2) ** power for power in range(-12, 24)] + [fmpq(10**power) for power in range(5, 20)]
_SCAN = [-x for x in reversed(_OUTWARD)] + _OUTWARD


def landmarks(ev: "Evaluation", body: Term, t: Term) -> list[Value]:
    """The real places at which the body may change its form."""
    found = []
    for gap in switches(body):
        if t not in gap.free or having(gap, *BINDERS):
            continue
        for root in solutions(gap, t):
            with suppress(NoValue, Unsure):
                if acb(place := ev.value(root)).imag.is_zero():
                    found.append(place)
        for factor in unsolved(gap, t):
            places = crossings(partial(ev.at, factor, t), _SCAN, whole=t.sort == "integer")
            if len(few := list(islice(places, MAX_CROSSINGS + 1))) <= MAX_CROSSINGS:
                found += few
    return found


@lru_cache(maxsize=1024)
def oscillates(body: Term, t: Term) -> bool:
    """Other than by plainly alternating. Of complex terms, only a rational function is sure not to."""
    moving = [part for part in walk(body) if t in part.free and part.args]
    if body.sort == "complex":
        return not all(part.head in ("+", "-", "*", "/", "neg") or is_whole_power(part) for part in moving)
    signs = [part for part in moving if part.head == "**" and part.args[0].head == "number"]
    return any(part.head in WAVES for part in moving) or any(
        part.args[0].value < 0 and not _is_linear(part.args[1], t) for part in signs
    )


def steady_rates(ev: "Evaluation", body: Term, t: Term, start: Value, way: int) -> list[Value] | None:
    """How fast the phase of each smooth wave turns from there on, or None unless each does so steadily."""
    phases = [wave.args[-1] for wave in having(body, *SMOOTH_WAVES)]
    phases += [make("im", *wave.args) for wave in having(body, "exp") if wave.sort == "complex"]
    rates = []
    for phase in phases:
        if t in phase.free and not phase.loose:
            a, b, c, d = (ev.at(phase, t, start + way * step) for step in (1, 2, 7, 8))
            rates.append(abs(acb(b - a)))
            if not rates[-1].overlaps(abs(acb(d - c))):
                return None
    return [rate for rate in rates if rate > 0]


def has_slow_beat(rates: list[Value], unit: Value, *, period: Value = None) -> bool:
    """Whether the waves combine into one so slow that an estimate would take it for constant."""
    for counts in product((0, 1, -1, 2, -2), repeat=len(rates[:4])):
        beat = sum((n * rate for n, rate in zip(counts, rates, strict=False)), arb(0))
        beat = abs(beat if period is None else (beat / period).sin_pi() * period / arb.pi())
        if 1e-50 < beat < unit / 200:
            return True
    return False


def _is_linear(term: Term, t: Term) -> bool:
    with suppress(*FAILURES):
        return len(parts := coefficients(term, t)) <= 2 and not any(t in part.free for part in parts)
    return False


@lru_cache(maxsize=1024)
def hides_switch(body: Term, t: Term) -> bool:
    """Whether it has a jump whose place cannot be found, and that does not come round again and again."""
    for jump in having(body, "KroneckerDelta", "==", "!="):
        if not jump.loose and t in jump.free and not solutions(gap := jump.args[0] - jump.args[1], t):
            periodic = having(gap, "Mod", "frac", "gcd", *SMOOTH_WAVES)
            if t in replaced(gap, dict.fromkeys(periodic, ZERO)).free:
                return True
    return False


def constants(ev: "Evaluation", node: Term) -> Iterator[Value]:
    """The sizes of the parts that its variable does not move, which set the scale on which things happen."""
    for part in walk(node):
        if not part.loose and part is not node and part.sort in NUMBERS and not having(part, *BINDERS):
            with suppress(NoValue, Unsure):
                if not may_be_zero(found := ev.value(part)):
                    yield size(found)


def horizon(ev: "Evaluation", node: Term) -> int:
    """The length in bits of the largest or smallest constant part."""
    return int(max((min(10**6, abs(float(each.log())) / 0.69) for each in constants(ev, node)), default=0))
