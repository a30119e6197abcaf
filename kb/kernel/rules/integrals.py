"""Integrals. Integration by parts needs no rule: it is linearity and an antiderivative."""

from kb.kernel.inference import Inference, both, defined, ends_defined, equal, require
from kb.kernel.ranges import between, check_ends, is_finite, ordered
from kb.kernel.slopes import continuity, differentiated
from kb.terms.binding import bind, body_at, derivative, opened, whenever
from kb.terms.term import INFINITIES, INFINITY, Term, make, with_args


def antiderivative(_: str, node: Term, function: Term) -> Inference:
    """If F' = f and f is continuous from a to b, ends included, the integral is F(b) - F(a)."""
    low, high = check_ends(node, "Integral")
    require(is_finite(node), "the range is infinite")
    t, body = opened(node, function)
    each = both(equal(derivative(body_at(function, t), t), body), *continuity(body, t, inside=False))
    total = body_at(function, high) - body_at(function, low)
    premises = [*ends_defined(node), whenever(t, between("<=", low, t, high), each), defined(total)]
    return Inference(premises, equal(node, total))


def improper(_: str, node: Term, function: Term, at_low: Term, at_high: Term) -> Inference:
    """If F' = f and f is continuous strictly between a < b, the integral is F(b-) - F(a+)."""
    low, high = check_ends(node, "Integral")
    t, body = opened(node, function)
    primitive = body_at(function, t)
    each = both(equal(derivative(primitive, t), body), *continuity(body, t, inside=False))
    if at_low in INFINITIES:
        require(at_low != at_high, "the integral has no value")
        total = INFINITY if at_low != INFINITY else -INFINITY
    else:
        total = at_high if at_high in INFINITIES else at_high - at_low
    limits = _limits(t, primitive, low, high, at_low, at_high)
    return Inference(
        [*ends_defined(node), *limits, whenever(t, ordered("<", low, t, high), each)], equal(node, total)
    )


def reverse(_: str, node: Term) -> Inference:
    """An integral changes sign when its ends are exchanged."""
    require(node.head == "Integral", "this is not an integral")
    backwards = with_args(node, node.args[0], node.args[2], node.args[1])
    check_ends(backwards, "Integral")
    return Inference([defined(backwards)], equal(node, -backwards))


def substitution(way: str, node: Term, function: Term, low: Term, high: Term, value: Term) -> Inference:
    """If g is smooth with g' > 0 and takes (c, d) onto (a, b), then f over (a, b) and f(g) g' over (c, d)
    have the same integral. With the word `-`, g' < 0, and -g' takes its place.
    """
    ends = check_ends(node, "Integral")
    t, inner = opened(function, node, low, high)
    require(t.sort == "real", "the variable is not real")
    slope, conditions = differentiated(inner, t, nearby=True)
    slope = -slope if way == "-" else slope
    other = bind("Integral", t, body_at(node, inner) * slope, low, high)
    check_ends(other, "Integral")
    each = both(defined(inner), *conditions, make(">", slope, 0), *continuity(slope, t, inside=True))
    limits = _limits(t, inner, low, high, *(ends[::-1] if way == "-" else ends))
    premises = [
        *ends_defined(other),
        *limits,
        whenever(t, ordered("<", low, t, high), each),
        equal(other, value),
    ]
    return Inference(premises, equal(node, value))


def _limits(t: Term, term: Term, low: Term, high: Term, at_low: Term, at_high: Term) -> list[Term]:
    """That low < high, and that the term has these limits there, from inside."""
    return [
        ordered("<", low, high),
        equal(bind("Limit", t, term, low, side="+-" if low in INFINITIES else "+"), at_low),
        equal(bind("Limit", t, term, high, side="+-" if high in INFINITIES else "-"), at_high),
    ]
