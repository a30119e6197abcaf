"""The limit of a quotient of polynomials in atoms: by its dominant monomials, and by L'Hôpital's rule."""

from dataclasses import replace
from fractions import Fraction
from functools import partial
from math import lcm
from typing import TYPE_CHECKING

from flint import acb

from kb.kernel.algebra import normal
from kb.kernel.inference import equal
from kb.kernel.slopes import differentiated
from kb.kernel.values import enclosure
from kb.prover.draft import ALGEBRA, Stuck, first, stuck
from kb.prover.polynomials import atoms, factored, fraction, monomials, product, split_by
from kb.prover.rewriting import simplified
from kb.prover.signs import sign_of
from kb.terms.binding import bind, body_at, substituted
from kb.terms.sorts import SIGNS
from kb.terms.term import (
    INFINITIES,
    INFINITY,
    ONE,
    TRUE,
    ZERO,
    Term,
    having,
    joined,
    make,
    number,
    replaced,
    walk,
)

if TYPE_CHECKING:
    from kb.prover.limits import Approach

Powers = list[tuple[Term, int]]


def of_quotient(way: "Approach", body: Term) -> Term:
    top, bottom = fraction(body)
    limits = {atom: way.attempt(atom) for atom in atoms(body, deep=False) if way.t in atom.free}
    finite = all(limit is not None and limit not in INFINITIES for limit in limits.values())
    if finite and (way.t not in bottom.free or way.of(bottom) != ZERO):
        return way.directly(body, *(atom for atom in limits if atom != way.t))
    above, below = split_by(top, way.t), split_by(bottom, way.t)
    if len(above) == len(below) == 1:
        monomial = normal(above[0][1] / below[0][1])
        if monomial == body:
            return _of_monomial(way, body, limits)
        return _times(way, body, normal(above[0][0] / below[0][0]), monomial)
    if finite:
        return (
            _by_slopes(way, body, top, bottom)
            if way.of(top) == ZERO
            else _times(way, body, top, ONE / bottom, top)
        )
    return _by_dominant(way, body, above, below)


def _times(way: "Approach", body: Term, factor: Term, rest: Term, *parts: Term) -> Term:
    """Of a product whose first factor has a finite limit, given those of its parts."""
    found = (
        _pole(way, rest)
        if rest.head == "/" and rest.args[0] == ONE and parts and way.attempt(rest.args[1]) == ZERO
        else way.of(rest)
    )
    if found in INFINITIES:
        return way.scaled(body, rest)
    parts = (*parts, *[rest] * (way.t in rest.free and rest != way.t))
    return way.like_that_of(body, factor * rest, way.directly(factor * rest, *parts))


def _pole(way: "Approach", reciprocal: Term) -> Term:
    """Of 1/g, where g tends to zero."""
    small = reciprocal.args[1]
    ahead = way.near(reciprocal, signed=tuple(a for a, _ in factored(small).powers))[1]
    side = {">": "right", "<": "left"}.get(sign_of(ahead, small, ALGEBRA, strict=True).head) or stuck()
    found = way.through(f"limit-pole-{side}", [], small)
    way.draft.values[way.node(reciprocal)] = equal(way.node(reciprocal), found)
    return found


def _by_dominant(
    way: "Approach", body: Term, above: list[tuple[Term, Term]], below: list[tuple[Term, Term]]
) -> Term:
    largest = [
        max((function for _, function in terms), key=partial(_magnitude, way)) for terms in (above, below)
    ]
    scale = normal(largest[0] / largest[1])
    # A sum that does not grow needs no scale, and its terms may be small where they have no ratio.
    if len(below) == 1 and all(
        way.attempt(normal(f / below[0][1])) not in (None, *INFINITIES) for _, f in above
    ):
        largest[0], scale = largest[1], ONE
    sums, parts = [], []
    for terms, unit in zip((above, below), largest, strict=True):
        ratios = [(constant, normal(function / unit)) for constant, function in terms]
        parts += [ratio for _, ratio in ratios if way.t in ratio.free]
        sums.append(joined("+", [constant * ratio for constant, ratio in ratios]))
    ends = [way.directly(each, *(part for part in parts if part in walk(each))) for each in sums]
    if ends[1] == ZERO or (ends[0] == ZERO and way.of(scale) in INFINITIES):
        return _by_slopes(way, body, sums[0], normal(sums[1] / scale))
    return _times(way, body, sums[0] / sums[1], scale, *dict.fromkeys(parts))


def _magnitude(way: "Approach", term: Term) -> float:
    sample, sizes = way.draft.samples[0] if way.draft.samples else {}, []
    for far in (10**30 + 7, 10**31 + 3):
        if way.point in INFINITIES:
            at = acb(far * INFINITIES[way.point])
            ball = enclosure(term, {**sample, way.t: at}, 400)
        else:
            step = number(Fraction(-1 if way.like.value[1] == "-" else 1, far))
            ball = enclosure(substituted(term, {way.t: way.point + step}), sample, 400)
        sizes.append(float(abs(ball).mid().log()) if ball.is_finite() and not ball.contains(0) else -1e300)
    return max(sizes)


def _of_monomial(way: "Approach", body: Term, limits: dict[Term, Term | None]) -> Term:
    top, bottom = fraction(body)
    powers = [*monomials(top)[0].powers, *((a, -n) for a, n in monomials(bottom)[0].powers)]
    kinds: dict[str, Powers] = {"large": [], "small": [], "steady": [], "wild": []}
    for atom, power in powers:
        limit = limits.get(atom, ONE)
        extreme = "large" if (limit in INFINITIES) == (power > 0) else "small"
        kinds[
            "wild" if limit is None else extreme if limit == ZERO or limit in INFINITIES else "steady"
        ].append((atom, power))
    if kinds["wild"]:
        return _squeezed(way, body, product([p for p in powers if p not in kinds["wild"]]))
    if not kinds["large"]:
        return way.like_that_of(body, *_of_vanishing(way, powers, limits))
    if kinds["steady"]:
        steady = normal(product(kinds["steady"]))
        return _times(way, body, steady, normal(body / steady), *[steady] * (steady != way.t))
    if not kinds["small"]:
        reciprocal = ONE / normal(ONE / body)
        way.of(reciprocal.args[1])
        return way.like_that_of(body, reciprocal, _pole(way, reciprocal))
    return first(lambda: way.by_table(body), lambda: _of_conflict(way, body, kinds["large"], kinds["small"]))


def _of_vanishing(way: "Approach", powers: Powers, limits: dict[Term, Term | None]) -> tuple[Term, Term]:
    parts = []
    for atom, power in powers:
        if limits.get(atom) in INFINITIES:
            name = "limit-reciprocal" + "-left" * (limits[atom] != INFINITY)
            way.draft.values[way.node(ONE / atom)] = equal(way.node(ONE / atom), way.through(name, [], atom))
        parts.append((ONE / atom, -power) if limits.get(atom) in INFINITIES else (atom, power))
    whole = product(parts)
    if whole == parts[0][0]:
        return whole, way.of(whole)
    return whole, way.directly(whole, *(part for part, _ in parts if part != way.t and way.t in part.free))


def _squeezed(way: "Approach", body: Term, rest: Term) -> Term:
    bound = make("Abs", rest)
    if way.of(rest) != ZERO:
        raise Stuck
    way.directly(bound, rest), way.directly(-bound, rest)
    return way.draft.apply(
        "squeeze", way.node(body), way.function(-bound), way.function(bound), way.near(body)[0], ZERO
    ).args[1]


def _of_conflict(way: "Approach", body: Term, large: Powers, small: Powers) -> Term:
    powers = large + small

    def positive(term: Term) -> Term:
        ahead = way.near(body, signed=tuple(atom for atom, _ in powers))[1]
        return term if sign_of(ahead, term, ALGEBRA, strict=True).head == ">" else normal(-term)

    if any(atom.head == "exp" for atom, _ in powers):
        logs = [(a.args[0] if a.head == "exp" else make("log", positive(a))) * n for a, n in powers]
        size = make("exp", normal(joined("+", logs)))
    elif all(a == way.t or (a.head == "**" and a.args[1].head == "number") for a, _ in powers):
        order = lcm(*(a.args[1].value.denominator for a, _ in powers if a.args))
        radicands = [
            (a.args[0] ** int(a.args[1].value * order * n) if a.args else a ** (order * n)) for a, n in powers
        ]
        size = normal(joined("*", radicands)) ** Fraction(1, order)
    else:
        if len({n > 0 for _, n in small}) == len({n > 0 for _, n in large}) == 1 and (small[0][1] > 0) != (
            large[0][1] > 0
        ):
            below = [p for p in powers if p[1] < 0]
        else:
            below = [(a, n) for a, n in powers if a == way.t or a.head == "**"] or large
        above = [p for p in powers if p not in below]
        return _by_slopes(way, body, product(above), product([(a, -n) for a, n in below]))
    other = size if positive(body) == body else -size
    return way.like_that_of(body, other, way.of(other))


def _by_slopes(way: "Approach", body: Term, top: Term, bottom: Term) -> Term:
    if way.t.sort == "integer":
        x = way.draft.variable("real")
        outer = bind("Limit", x, substituted(body, {way.t: x}), way.point, side="+-")
        found = replace(way, like=outer, t=x).of(body_at(outer, x))
        way.of(way.t)
        whole = way.draft.apply("compose", outer, way.node(way.t), way.function(TRUE), found).args[0]
        return way.like_that_of(body, body_at(whole, way.t), found)
    (rise, above), (run, below) = differentiated(top, way.t), differentiated(bottom, way.t)
    way.of(top), way.of(bottom)
    ratio = normal(rise / run)
    if any(atom.head == "**" for atom in atoms(ratio, deep=False)):
        ratio = simplified(way.near(rise / run)[1], rise / run)
    found = replace(way, depth=way.depth + 1).of(ratio)
    smooth = tuple(c.args[0] - c.args[1] for each in (*above, *below) for c in having(each, *SIGNS))
    near = way.near(top, bottom, rise / run, ratio, signed=smooth)[0]
    way.draft.apply("hopital", way.node(top / bottom), way.function(ratio), near, found)
    return way.like_that_of(body, top / bottom, found)


def with_logs_gathered(way: "Approach", body: Term) -> Term:
    """log(t + 1) - log(t) has a limit that its terms have not."""
    logs = [
        atom
        for atom in atoms(body, deep=False)
        if atom.head == "log" and not atom.value and way.attempt(atom) in INFINITIES
    ]
    if len(logs) < 2:
        raise Stuck
    base = logs[0].args[0]
    changes = {}
    for atom in logs[1:]:
        for power in (1, 2, -1, 3, -2):
            if way.attempt(ratio := normal(atom.args[0] / base**power)) not in (None, ZERO, *INFINITIES):
                changes[atom] = logs[0] * power + make("log", ratio)
                break
    return normal(replaced(body, changes)) if changes else stuck()
