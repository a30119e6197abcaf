"""Rules that sums, products, integrals, limits and expectations share.

Each `function` is a `lambda` in the node's variable. `near` is one that says, for a limit, what "near" is.
A `value` may be `oo` or `-oo`.
"""

from kb.kernel.inference import Inference, both, defined, ends_defined, equal, require
from kb.kernel.ranges import between, check_ends, is_finite, ordered, span
from kb.kernel.slopes import continuity
from kb.kernel.spreading import Spreading
from kb.terms.binding import body_at, opened, total, whenever, with_body
from kb.terms.term import ONE, TRUE, Term, joined, make, number, zero


def alike(_: str, node: Term, function: Term, near: Term, value: Term) -> Inference:
    """Equal terms give equal sums, products, integrals and limits."""
    t, body = opened(node, function, near)
    within, premises = span(node, t, body_at(near, t))
    other = body_at(function, t)
    same = whenever(t, within, equal(body, other))
    return Inference([*premises, same, equal(with_body(node, t, other), value)], equal(node, value))


def compare(sign: str, node: Term, function: Term, near: Term) -> Inference:
    """Sums, integrals from left to right, and limits keep a weak inequality between their terms."""
    require(sign in ("<=", ">=") and node.head != "Product", "this order is not kept")
    t, body = opened(node, function, near)
    within, premises = span(node, t, body_at(near, t))
    if node.head == "Integral":
        premises.append(ordered("<=", *node.args[1:]))
    other = with_body(node, t, body_at(function, t))
    each = whenever(t, within, make(sign, body, body_at(function, t)))
    return Inference([*premises, each, defined(node), defined(other)], make(sign, node, other))


def linear(_: str, node: Term, near: Term, *pairs: Term) -> Inference:
    """Sums, integrals and limits are linear. Each of `pairs` lists a constant and a function."""
    require(node.head != "Product" and all(pair.head == "list" for pair in pairs), "this is not linear")
    t, body = opened(node, near, *pairs)
    within, premises = span(node, t, body_at(near, t))
    terms = [(constant, body_at(function, t)) for constant, function in (pair.args for pair in pairs)]
    same = whenever(t, within, equal(body, joined("+", [constant * term for constant, term in terms])))
    total = joined("+", [constant * with_body(node, t, term) for constant, term in terms])
    return Inference([*premises, same, defined(total)], equal(node, total))


def spread(_: str, term: Term) -> Inference:
    """Products distribute over finite sums, which may be taken in any order, and an expectation is linear."""
    spreading = Spreading(term)
    if term.head == "Expectation":
        has_values, value = (
            total(make("lambda", *term.args, value=term.value, variable=term.variable)),
            spreading.mean(term),
        )
    else:
        has_values, value = defined(term), spreading.sums(term)
    return Inference([has_values, *dict.fromkeys(spreading.premises)], equal(term, value))


def successor(index: Term) -> Term:
    if index.head == "number":
        return number(index.value + 1)
    return index.args[0] if index.head == "-" and index.args[1] == ONE else index + 1


def split(_: str, node: Term, middle: Term) -> Inference:
    """A range may be cut in two. The first part of a sum ends at the cut, and the second starts after it."""
    low, high = check_ends(node, "Sum", "Product", "Integral")
    after = middle if node.head == "Integral" else successor(middle)
    first, second = (
        make(node.head, node.args[0], *ends, value=node.value, variable=node.variable)
        for ends in ((low, middle), (after, high))
    )
    check_ends(first, node.head)
    whole = first * second if node.head == "Product" else first + second
    inside = [defined(middle), ordered("<=", low, after), ordered("<=", middle, high)]
    # A zero factor can make an infinite product converge though its tail does not.
    exist = defined(whole) if node.head == "Product" else make("or", defined(node), defined(whole))
    return Inference([*inside, exist], equal(node, whole))


def empty(_: str, node: Term) -> Inference:
    """A sum that runs backwards is 0, such a product is 1, and an integral from a point to itself is 0."""
    low, high = check_ends(node, "Sum", "Product", "Integral")
    require(is_finite(node), "an infinite range is not empty")
    value = ONE if node.head == "Product" else zero(node.sort)
    return Inference([make("==" if node.head == "Integral" else "<", high, low)], equal(node, value))


def exists(_: str, node: Term) -> Inference:
    """A finite sum or product, or a `forall`, has a value if its terms have. What is continuous has an
    integral.
    """
    if node.head == "forall":
        t, body = opened(node)
        require(body.head == "implies", "this is not a general fact")
        within, claim = body.args
        return Inference(
            [whenever(t, TRUE, defined(within)), whenever(t, within, defined(claim))], defined(node)
        )
    low, high = check_ends(node, "Sum", "Product", "Integral")
    require(is_finite(node), "the range is infinite")
    t, body = opened(node)
    if node.head == "Integral":
        each = whenever(
            t, between("<=", low, t, high), both(defined(body), *continuity(body, t, inside=False))
        )
    else:
        each = whenever(t, ordered("<=", low, t, high), defined(body))
    return Inference([*ends_defined(node), each], defined(node))
