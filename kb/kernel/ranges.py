"""The values that a sum, an integral or a limit looks at.

An integral is Riemann's, improper at its ends and at finitely many points between. A series is the limit of
its partial sums, and one over all the integers needs both halves. A limit from one side, at infinity or in
the plane needs values at all points near enough.
"""

from itertools import pairwise

from kb.kernel.inference import both, ends_defined, equal, require
from kb.terms.binding import with_body
from kb.terms.term import INFINITIES, INFINITY, TRUE, Term, conjuncts, is_within, make


def check_ends(node: Term, *heads: str) -> tuple[Term, Term]:
    """A sum's ends are integers and an integral's are real, or infinite the right way round."""
    require(node.head in heads, f"this is not a {' or '.join(heads)}")
    sort = "real" if node.head == "Integral" else "integer"
    low, high = node.args[1:]
    fits = (is_within(low, sort) and low not in INFINITIES) or low == -INFINITY
    require(
        fits and ((is_within(high, sort) and high not in INFINITIES) or high == INFINITY),
        "the ends do not fit",
    )
    return low, high


def is_finite(node: Term) -> bool:
    return not any(end in INFINITIES for end in node.args[1:])


def ordered(sign: str, *points: Term) -> Term:
    """That each is below the next, which an infinite end always is."""
    return both(*(make(sign, a, b) for a, b in pairwise(points) if a != -INFINITY and b != INFINITY))


def between(sign: str, low: Term, t: Term, high: Term) -> Term:
    """Whichever way round finite ends are."""
    if low in INFINITIES or high in INFINITIES:
        return ordered(sign, low, t, high)
    return make("or", ordered(sign, low, t, high), ordered(sign, high, t, low))


def check_limit(node: Term) -> None:
    """A real limit from both sides may ignore one, and a complex one at infinity has no rule."""
    require(node.head == "Limit", "this is not a limit")
    over, side = node.value
    if node.args[1] in INFINITIES:
        require(over != "complex", "this limit has no rule")
    else:
        require(over == "complex" or side != "+-", "a limit from both sides is taken one side at a time")


def span(node: Term, t: Term, near: Term = TRUE) -> tuple[Term, list[Term]]:
    """A condition on t that all the values which matter meet, and the premises on which they do.

    For a limit, `near` is some comparisons `a > b`. Each holds near the point if a - b has a positive limit.
    """
    if node.head == "Expectation":
        return TRUE, []
    if node.head != "Limit":
        low, high = check_ends(node, "Sum", "Product", "Integral")
        return between("<", low, t, high) if node.head == "Integral" else ordered(
            "<=", low, t, high
        ), ends_defined(node)
    check_limit(node)
    point, premises = node.args[1], ends_defined(node)
    for each in conjuncts(near):
        require(each.head == ">", "a neighbourhood is given by strict lower bounds")
        gap = with_body(node, t, each.args[0] - each.args[1])
        premises.append(make("or", make(">", gap, 0), equal(gap, INFINITY)))
    if point in INFINITIES:
        return near, premises
    return both(make({"+": ">", "-": "<", "+-": "!="}[node.value[1]], t, point), near), premises
