"""Whether one function grows no faster than another, from their ratio far out. This is an estimate."""

from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING

from flint import acb, ctx, fmpq

from kb.falsifier.growth import has_faded, keeps_up
from kb.falsifier.landmarks import WAVES, horizon
from kb.falsifier.limits import NEAR_HORIZON, extrapolated, scattered
from kb.falsifier.readings import MARGIN
from kb.falsifier.values import Diverges, NoValue, Unsure, Value, is_exact, may_be_zero, radius, size
from kb.terms.binding import bind, body_at, opened
from kb.terms.term import INFINITY, Term, having, make

if TYPE_CHECKING:
    from kb.falsifier.structured.valuation import Valuation


def truth(ev: "Valuation", claim: Term) -> bool:
    n, _ = opened(claim.args[0], claim, *ev.bound)
    f, g = (ev.with_formulas(body_at(side, n)) for side in claim.args)
    ev.estimated = True
    try:
        if having(f / g, "Expectation"):
            return _on_small_samples(ev, claim.head, n, f / g, (8, 16, 32))
        if _vanishes(ev, n, g):
            if _vanishes(ev, n, f):
                return True
            if not any(may_be_zero(ev.at(f, n, place)) for place in _far(n)):
                return False
        has_sum = any(n in part.free for part in having(f / g, "Sum", "Product"))
        with suppress(Unsure):
            return _by_limit(ev, claim.head, n, f / g, has_sum=has_sum)
        with suppress(Unsure):
            return _by_envelope(ev, claim.head, n, f / g - int(claim.head == "Asymptotic"))
        if has_sum:
            return _on_small_samples(ev, claim.head, n, f / g, (30, 300, 3000))
        raise Unsure
    except NoValue:
        raise Unsure from None


def _far(n: Term) -> list[Value]:
    return scattered(60, 2, whole=n.sort == "integer", seed=0)


def _vanishes(ev: "Valuation", n: Term, term: Term) -> bool:
    """Only of what has no steps or waves that could bring it back."""
    is_plain = not having(term, "Sum", "Product", "if", "Max", "Min", "Abs", "sign", "Heaviside", *WAVES)
    return is_plain and all(is_exact(x := ev.at(term, n, place)) and x == 0 for place in _far(n))


def _by_limit(ev: "Valuation", head: str, n: Term, ratio: Term, *, has_sum: bool) -> bool:
    limit = bind("Limit", n, ratio, INFINITY, side="+-")
    if has_sum and horizon(ev, limit) > NEAR_HORIZON:
        raise Unsure
    try:
        found = extrapolated(partial(ev.at, ratio, n), second=ev.second) if has_sum else ev.value(limit)
    except Diverges as divergence:
        if head == "BigO" and not divergence.direction:
            raise Unsure from None
        return False
    finally:
        is_doubtful, ev.doubtful = ev.doubtful, False
    if is_doubtful:
        raise Unsure
    gap = found - int(head == "Asymptotic")
    if head == "BigO" or (may_be_zero(gap) and radius(gap) < 1e-6):
        return True
    if size(gap) > MARGIN * radius(gap):
        return False
    raise Unsure


def _by_envelope(ev: "Valuation", head: str, n: Term, ratio: Term) -> bool:
    """For waves and long sums, whose sizes can be bounded though no limit is seen."""
    base = max(48, 3 * horizon(ev, bind("lambda", n, ratio))) + 8 * ev.second
    if base > 200:
        raise Unsure
    pairs, waves = 1 if having(ratio, "Sum", "Product") else 8, set(having(ratio, *WAVES))
    with ctx.workprec(ctx.prec + 16 * base * (pairs > 1)):
        groups = [scattered(base * k, pairs, whole=n.sort == "integer", seed=ev.second) for k in (1, 4, 16)]
        values = [[acb(ev.at(ratio, n, place)) for place in group] for group in groups]
        reached = [max(each.abs_lower() for each in group) for group in values]
        most = [max(map(size, group)) for group in values]
        if reached[2] > 1.5 * most[1] and reached[1] > 1.5 * most[0]:
            sizes = [(group[0], each) for group, each in zip(groups, most, strict=True)]
            if keeps_up(sizes, 0.1) and not has_faded(lambda x: ev.at(ratio, n, x), most[2]):
                return False
        if waves:  # A sample may miss the phase at which a wave is large.
            ev.loosened |= waves
            try:
                most = [size(ev.at(ratio, n, group[0])) for group in groups]
            finally:
                ev.loosened -= waves
    # A sum's enclosure widens with its length, so it is the least that it can be that must not grow.
    is_bounded = (most[2] if waves else reached[2]) <= 1.01 * most[1] and most[2] <= 4 * most[0]
    if not (is_bounded if head == "BigO" else most[2] <= most[1] / 2 <= most[0] / 4):
        raise Unsure
    ev.sampled = True
    return True


def _on_small_samples(ev: "Valuation", head: str, n: Term, ratio: Term, places: tuple[int, ...]) -> bool:
    """Some values can only be had for a small n, which can support a rate but not refute it."""
    ratio = make("Abs", ratio - int(head == "Asymptotic"))
    first, second, last = (acb(ev.at(ratio, n, fmpq(k))).real for k in places)
    ev.sampled = True
    is_levelling = last <= second or (last - second) < (second - first) * 0.6
    if is_levelling if head == "BigO" else last <= 0.8 * second <= 0.64 * first:
        return True
    raise Unsure
