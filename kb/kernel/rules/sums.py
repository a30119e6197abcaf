"""Sums and products."""

from kb.kernel.inference import Inference, defined, ends_defined, equal, require
from kb.kernel.ranges import check_ends, is_finite, ordered
from kb.terms.binding import bind, body_at, fresh, opened, whenever
from kb.terms.term import INFINITIES, INFINITY, Term, make


def single(_: str, node: Term) -> Inference:
    """A sum or a product of one term is that term."""
    low, high = check_ends(node, "Sum", "Product")
    require(is_finite(node), "the range is infinite")
    return Inference([equal(low, high), defined(body_at(node, low))], equal(node, body_at(node, low)))


def telescope(sign: str, node: Term, function: Term) -> Inference:
    """If f(k) = F(k) - F(k - 1), the sum of f from a to b is F(b) - F(a - 1). So too with <= or >=.

    If F(k) = f(k) F(k - 1), the product is F(b)/F(a - 1).
    """
    low, high = check_ends(node, "Sum", "Product")
    require(
        is_finite(node) and sign in (("==", "<=", ">=") if node.head == "Sum" else ("==",)), "no such rule"
    )
    k, body = opened(node, function)
    now, before, last, first = (body_at(function, at) for at in (k, k - 1, high, low - 1))
    step, total = (now - before, last - first) if node.head == "Sum" else (now / before, last / first)
    each = whenever(k, ordered("<=", low, k, high), make(sign, body, step))
    return Inference([make("<=", low, high + 1), each, defined(total)], make(sign, node, total))


def shift(way: str, node: Term, offset: Term, value: Term) -> Inference:
    """The index k may be replaced by c + k, or with the word `-`, by c - k."""
    low, high = check_ends(node, "Sum", "Product")
    k = fresh("integer", node, offset, like=node)
    if way == "-":
        body = body_at(node, offset - k)
        ends = [
            -INFINITY if high == INFINITY else offset - high,
            INFINITY if low == -INFINITY else offset - low,
        ]
    else:
        body, ends = (
            body_at(node, offset + k),
            [end if end in INFINITIES else end - offset for end in (low, high)],
        )
    return Inference([defined(offset), equal(bind(node.head, k, body, *ends), value)], equal(node, value))


def swap(_: str, node: Term) -> Inference:
    """Two finite sums whose ranges are fixed may be taken in either order."""
    i, inner = opened(node)
    outer_ends, inner_ends = check_ends(node, "Sum"), check_ends(inner, "Sum")
    require(
        is_finite(node) and is_finite(inner) and all(i not in end.free for end in inner_ends), "a range moves"
    )
    j, body = opened(inner, i, node)
    swapped = bind("Sum", j, bind("Sum", i, body, *outer_ends), *inner_ends)
    return Inference([*ends_defined(node), defined(swapped)], equal(node, swapped))


def series(_: str, node: Term, value: Term) -> Inference:
    """A series is the limit of its partial sums, and an infinite product that of its partial products."""
    low, high = check_ends(node, "Sum", "Product")
    require(high == INFINITY and low not in INFINITIES, "this does not run from a number to infinity")
    n = fresh("integer", node)
    partial = make(node.head, node.args[0], low, n, value=node.value, variable=node.variable)
    return Inference(
        [defined(low), equal(bind("Limit", n, partial, INFINITY, side="+-"), value)], equal(node, value)
    )
