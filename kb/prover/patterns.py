"""Recognises a sum, an integral or a limit as a constant multiple of one in the lemma table."""

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from itertools import product as combinations_of

from flint import acb, ctx

from kb.kernel.algebra import normal
from kb.kernel.inference import defined
from kb.kernel.values import enclosure
from kb.prover.draft import ALGEBRA, FAILURES, Draft, Stuck
from kb.prover.matching import about, pattern_of, statement
from kb.prover.polynomials import in_variable, listed
from kb.prover.rewriting import Workspace
from kb.prover.samples import BITS, fits, value
from kb.terms.binding import bind, body_at
from kb.terms.term import INFINITIES, ONE, TRUE, ZERO, Term, is_within, joined, make, number, walk

MOST_CANDIDATES = 14


def by_lemma(draft: Draft, node: Term, near: Term | None = None) -> Term:
    """The fact that the node is a multiple of a lemma's, whose value is noted in the draft."""
    t = draft.variable(node.value[0], node)
    body, near = body_at(node, t), near or bind("lambda", t, TRUE)
    pool = _candidates(body, t)
    points = _points(node)
    for name in about(node.head, "") if draft.samples else ():
        variables, relation = pattern_of(name)
        pattern = relation.args[0]
        if (
            pattern.value != node.value
            or relation.args[1] in INFINITIES
            or (given := _by_ends(pattern, node)) is None
        ):
            continue
        unknown = [each for each in variables if each not in given]
        sample = draft.samples[0]
        balls = {each: value(each, sample) for each in (*pool, *given.values())}
        targets = [value(body, {**sample, t: value(point, sample)}) for point in points]
        shape = body_at(pattern, t)
        options = [[c for c in pool if is_within(c, each.sort) and fits(each, balls[c])] for each in unknown]
        for guess in combinations_of(*options):
            values = {**given, **dict(zip(unknown, guess, strict=True))}
            at = {each: balls[term] for each, term in values.items()}
            if _is_multiple(targets, (enclosure(shape, {**at, t: value(p, sample)}, BITS) for p in points)):
                with suppress(*FAILURES):
                    return _conclude(draft, node, t, near, name, [values[each] for each in variables])
    raise Stuck


def _conclude(draft: Draft, node: Term, t: Term, near: Term, name: str, values: list[Term]) -> Term:
    theirs = statement(name, values)[1].args[0]
    draft.values[theirs] = fact = draft.apply(f"lemma {name}", *values)
    if theirs == node:
        return fact
    # At the first index, a power with a base that may be zero is still 1.
    for point in sorted(_points(node)[:2], key=lambda point: point != node.args[1]):
        ours, its = body_at(node, point), body_at(theirs, point)
        if not value(its, draft.samples[0]).contains(0) and draft.can(defined(ours + its), ALGEBRA):
            multiple = listed(
                Workspace(draft, [ours / its]).simplest(ours / its), bind("lambda", t, body_at(theirs, t))
            )
            return draft.apply("linear", node, near, multiple, effort=ALGEBRA + 1)
    raise Stuck


def _points(node: Term) -> list[Term]:
    if node.head == "Integral":
        return [number(Fraction(1, 2)), number(Fraction(1, 5)), number(Fraction(6, 7))]
    start = node.args[1] if node.head == "Sum" and node.args[1] not in INFINITIES else ZERO
    return [normal(start + step) for step in ((1, 0, 2, 3) if node.head == "Sum" else (3, 5, 8))]


def _by_ends(pattern: Term, node: Term) -> dict[Term, Term] | None:
    given = {}
    for theirs, ours in zip(pattern.args[1:], node.args[1:], strict=True):
        if theirs.head == "symbol" and ours not in INFINITIES and is_within(ours, theirs.sort):
            given[theirs] = ours
        elif theirs != ours:
            return None
    return given


def _is_multiple(targets: list[acb], found: Iterator[acb]) -> bool:
    first = next(found)
    if not first.is_finite() or first.contains(0) or not targets[0].is_finite():
        return False
    with ctx.workprec(BITS):
        pairs = zip(targets[1:], found, strict=True)
        return all(
            other.is_finite() and (target * first).overlaps(targets[0] * other) for target, other in pairs
        )


def _candidates(body: Term, t: Term) -> list[Term]:
    """What a lemma's variables may stand for: ratios, rates, exponents, and constants of the body."""
    ratios, rates, totals = [], [], dict[Term, Term]()
    for base, exponent in _factors(body, ONE, t):
        with suppress(*FAILURES):
            if t not in exponent.free:
                totals[base] = normal(totals.get(base, ZERO) + exponent)
            elif base.head == "E":
                rates.append(exponent)
            else:
                ratios.append(
                    make(
                        "**",
                        base,
                        in_variable(exponent, t)[1],
                        value="complex" if base.sort == "complex" else None,
                    )
                )
    found = []
    with suppress(*FAILURES):
        slopes = in_variable(joined("+", rates), t)[1:]
        found += [*slopes, *(-slope for slope in slopes)]
        ratios += [make("exp", slope) for slope in slopes[:1]]
    found += [joined("*", ratios), -joined("*", ratios)] if ratios else []
    found += [ONE, *(each for total in totals.values() for each in (total + 1, -total, total, total / 2))]
    found += [
        part
        for whole in walk(body)
        if t in whole.free
        for part in whole.args
        if t not in part.free and not part.loose
    ]
    forms: dict[Term, None] = {}
    for each in (*found, ZERO):
        with suppress(*FAILURES):
            forms[normal(each)] = None
    return list(forms)[:MOST_CANDIDATES]


def _factors(term: Term, exponent: Term, t: Term) -> Iterator[tuple[Term, Term]]:
    """The bases that move, or whose exponents do, each with its exponent."""
    if t not in term.free | exponent.free:
        return
    match term.head, term.args:
        case "*" | "neg", args if t not in exponent.free:
            for arg in args:
                yield from _factors(arg, exponent, t)
        case "/", [top, bottom] if t not in exponent.free:
            yield from _factors(top, exponent, t)
            yield from _factors(bottom, -exponent, t)
        case "**", [base, power]:
            yield from _factors(base, exponent * power, t)
        case "exp", [power]:
            yield make("E"), exponent * power
        case _:
            yield term, exponent
