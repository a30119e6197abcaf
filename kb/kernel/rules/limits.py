"""Limits. Their arguments are as in `termwise`."""

from kb.kernel.context import strict_parts
from kb.kernel.inference import Inference, both, defined, ends_defined, equal, require
from kb.kernel.ranges import check_limit, span
from kb.kernel.slopes import continuity
from kb.terms.binding import bind, body_at, derivative, fresh, opened, substituted, whenever, with_body
from kb.terms.domains import domain, is_exact
from kb.terms.sorts import BINDERS
from kb.terms.term import INFINITIES, INFINITY, Term, having, is_within, make, negated, replaced


def continuous(_: str, node: Term, *pairs: Term) -> Inference:
    """The limit of a continuous function of some parts is its value at their limits.

    Each of `pairs` lists a part, as a function, and its limit. The variable itself tends to the point.
    """
    require(node.head == "Limit" and all(pair.head == "list" for pair in pairs), "this is not a limit")
    if pairs:
        check_limit(node)
    t, outer = opened(node, *pairs)
    premises = ends_defined(node)
    limits: dict[Term, Term] = {}
    for function, value in (pair.args for pair in pairs):
        part = body_at(function, t)
        stand_in = fresh("complex" if part.sort == "complex" else "real", node, t, outer, *pairs, *limits)
        outer, limits[stand_in] = replaced(outer, {part: stand_in}), value
        premises += [defined(value), equal(with_body(node, t, part), value)]
    if t in outer.free:
        require(node.args[1] not in INFINITIES, "the variable has no finite limit")
        limits[t] = node.args[1]
    require(
        all(is_within(value, each.sort) for each, value in limits.items()), "a limit is of the wrong sort"
    )
    # Each function is continuous in all of its arguments at once, so the variables may be taken in turn.
    conditions = [c for each in limits for c in continuity(outer, each, inside=True)]
    require(len(limits) < 2 or not _is_compound(outer, list(limits)), "only functions are jointly continuous")
    value = substituted(outer, limits)
    return Inference(
        [*premises, defined(value), *(substituted(c, limits) for c in conditions)], equal(node, value)
    )


def _is_compound(term: Term, variables: list[Term]) -> bool:
    return any(not part.free.isdisjoint(variables) for part in having(term, "if", *BINDERS))


def compose(_: str, outer: Term, inner: Term, near: Term, value: Term) -> Inference:
    """If g tends to c from the side on which f has a limit at c, then f(g) has that limit."""
    check_limit(outer)
    t, body = opened(inner, outer, near)
    check_limit(inner)
    within, premises = span(inner, t, body_at(near, t))
    point = outer.args[1]
    if point not in INFINITIES:
        side = {"+": ">", "-": "<", "+-": "!="}[outer.value[1]]
        premises.append(whenever(t, within, make(side, body, point)))
    whole = with_body(inner, t, body_at(outer, body))
    return Inference([*premises, equal(inner, point), equal(outer, value)], equal(whole, value))


def squeeze(_: str, node: Term, lower: Term, upper: Term, near: Term, value: Term) -> Inference:
    """What lies between two functions with one limit has that limit. For `oo` or `-oo`, one bound will do."""
    check_limit(node)
    t, body = opened(node, lower, upper, near)
    within, premises = span(node, t, body_at(near, t))
    bounds = [(">=", lower)] * (value != -INFINITY) + [("<=", upper)] * (value != INFINITY)
    each = both(*(make(sign, body, body_at(bound, t)) for sign, bound in bounds))
    limits = [equal(with_body(node, t, body_at(bound, t)), value) for _, bound in bounds]
    return Inference([*premises, whenever(t, within, each), *limits], equal(node, value))


def unbounded(sign: str, node: Term, function: Term) -> Inference:
    """If g tends to infinity and f/g to a number that is not zero, f tends to infinity with that sign."""
    check_limit(node)
    t, body = opened(node, function)
    scale = body_at(function, t)
    require(sign in ("<", ">") and is_within(body * scale, "real"), "this has no sign")
    premises = [equal(with_body(node, t, scale), INFINITY), make(sign, with_body(node, t, body / scale), 0)]
    return Inference(premises, equal(node, INFINITY if sign == ">" else -INFINITY))


def hopital(_: str, node: Term, function: Term, near: Term, value: Term) -> Inference:
    """L'Hôpital: if f and g tend to 0, or g to infinity, then f/g has the limit of f'/g'."""
    check_limit(node)
    t, body = opened(node, function, near)
    require(body.head == "/" and t.sort == "real" and is_within(body, "real"), "this is not a real quotient")
    within, premises = span(node, t, body_at(near, t))
    top, bottom = (with_body(node, t, part) for part in body.args)
    form = make(
        "or", both(equal(top, 0), equal(bottom, 0)), equal(bottom, INFINITY), equal(bottom, -INFINITY)
    )
    ratio = body_at(function, t)
    each = whenever(t, within, equal(derivative(body.args[0], t) / derivative(body.args[1], t), ratio))
    return Inference([*premises, form, each, equal(with_body(node, t, ratio), value)], equal(node, value))


def sides(only: str, node: Term, value: Term, *lacking: Term) -> Inference:
    """A limit from both sides is the limit from each.

    With the word `+` or `-`, it is the limit from that side, if a part of its body has no value on the other.
    """
    require(
        node.head == "Limit" and node.value == ("real", "+-") and node.args[1] not in INFINITIES, "no sides"
    )
    t, body = opened(node, *lacking)
    one_sided = {side: bind("Limit", t, body, node.args[1], side=side) for side in "+-"}
    if not only:
        return Inference([equal(each, value) for each in one_sided.values()], equal(node, value))
    function, near = lacking
    part = body_at(function, t)
    require(is_exact(part) and _needs(body, part), "the body may have a value without this part")
    within, premises = span(one_sided["-" if only == "+" else "+"], t, body_at(near, t))
    absent = whenever(t, within, negated(domain(part)))
    return Inference([equal(one_sided[only], value), *premises, absent], equal(node, value))


def _needs(term: Term, part: Term) -> bool:
    return term == part or any(_needs(each, part) for each in strict_parts(term))
