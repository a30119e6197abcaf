"""Derivatives, and what their signs say."""

from kb.kernel.inference import Inference, both, defined, equal, require
from kb.kernel.slopes import continuity, differentiated
from kb.terms.binding import bind, body_at, opened, substituted, whenever
from kb.terms.binding import derivative as derivative_of
from kb.terms.sorts import SIGNS
from kb.terms.term import ONE, Term, is_within, make


def derivative(_: str, node: Term) -> Inference:
    """The sum, product, quotient and chain rules give the derivative, where each part is differentiable."""
    require(node.head == "Derivative" and node.args[2] == ONE, "this is not a first derivative")
    x, body = opened(node)
    slope, conditions = differentiated(body, x)
    slope, *conditions = (substituted(each, {x: node.args[1]}) for each in (slope, *conditions))
    at_point = [defined(node.args[1]), defined(body_at(node, node.args[1]))]
    return Inference([*at_point, *conditions, defined(slope)], equal(node, slope))


def quotient(_: str, node: Term, value: Term) -> Inference:
    """The derivative is the limit of difference quotients, from both sides."""
    require(
        node.head == "Derivative" and node.args[2] == ONE and node.value[0] == "real", "not a real derivative"
    )
    (x, body), point = opened(node), node.args[1]
    ratio = (body - body_at(node, point)) / (x - point)
    limits = [equal(bind("Limit", x, ratio, point, side=side), value) for side in "+-"]
    return Inference([defined(value), *limits], equal(node, value))


def monotone(sign: str, function: Term, low: Term, high: Term) -> Inference:
    """A function that is continuous on [a, b] changes from a to b with the sign of its derivative inside."""
    require(function.head == "lambda" and function.value[0] == "real", "this is not a function of a real")
    require(sign in SIGNS and sign != "!=" and is_within(low - high, "real"), "this is not an order")
    t, body = opened(function, low, high)
    closed = both(make("<=", low, t), make("<=", t, high))
    inside = both(make("<", low, t), make("<", t, high))
    premises = [
        make("<=" if 0 in SIGNS[sign] else "<", low, high),
        whenever(t, closed, both(defined(body), *continuity(body, t, inside=False))),
        whenever(t, inside, make(sign, derivative_of(body, t), 0)),
    ]
    return Inference(premises, make(sign, body_at(function, high), body_at(function, low)))
