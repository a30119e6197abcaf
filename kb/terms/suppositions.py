"""The hypotheses that kb adds: that derivatives, integrals and expectations of what is arbitrary exist."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

from kb.terms.binding import bind, body_at, opened, substituted, whenever
from kb.terms.chance import is_random
from kb.terms.domains import domain
from kb.terms.sorts import BINDERS, CALCULUS, NUMBERS, REALS
from kb.terms.term import (
    INFINITIES,
    INFINITY,
    ONE,
    TRUE,
    ZERO,
    Term,
    conjuncts,
    having,
    joined,
    make,
    negated,
    walk,
)
from kb.terms.types import is_linear


def suppositions(term: Term) -> Iterator[Term]:
    """That an integral exists, or a first derivative at its point. Failing that, the function is smooth."""
    if term.head in ("Expectation", "forall", "lambda") or (
        having(term, "Expectation") and term.head in BINDERS
    ):
        return
    if term.head not in BINDERS:
        for arg in term.args:
            yield from suppositions(arg)
        return
    calls, integrals = _calls(term), [each for each in having(term, "Integral") if _calls(each)]
    integrated = {call for each in integrals for call in _calls(each)}
    # A sum, limit or derivative of integrals that move with its variable is supposed whole.
    if term in integrals or (any(each.loose for each in integrals) and integrated.issuperset(calls)):
        yield _provided(_needs(term), make("defined", term))
        return
    yield from (each for part in integrals if not part.loose for each in suppositions(part))
    is_first = term.head == "Derivative" and term.args[2] == ONE and not having(term.args[0], *BINDERS)
    if is_first and all(len(call.args) == 2 and _is_total(call.args[1]) for call in calls):
        for call in calls:
            at_point = body_at(make("lambda", call, value=term.value), term.args[1])
            yield _provided(_needs(term.args[1]), make("defined", make("apply", *at_point.args, value=(1,))))
        return
    for node in having(term, "Derivative"):
        yield from (make("smooth", call.args[0]) for call in _calls(node) if call not in integrated)


def _provided(needs: Iterable[Term], claim: Term) -> Term:
    parts = list(dict.fromkeys(needs))
    return make("implies", joined("and", parts), claim) if parts else claim


def _needs(term: Term, *moved: Term) -> Iterator[Term]:
    """What it needs for a value however its functions vary, and which is therefore not to be supposed."""
    if not _varies(term, moved):
        if (_is_value(term) or term.sort == "relation") and term not in INFINITIES and not _is_total(term):
            yield make("defined", term)
    elif term.head in CALCULUS:
        yield from _needs_of_body(term, moved)
        yield from (need for end in term.args[1:] for need in _needs(end, *moved))
    elif term.head == "if":
        condition, *branches = term.args
        yield from _needs(condition, *moved)
        for case, branch in zip((condition, negated(condition)), branches, strict=True):
            yield from (make("implies", case, need) for need in _needs(branch, *moved))
    else:
        yield from (need for arg in term.args for need in _needs(arg, *moved))
        if _is_value(term) and term.head != "apply":
            parts = (part for each in conjuncts(domain(term)) for part in _by_factor(each))
            yield from (each for each in parts if each.free and not _varies(each, moved))


def _varies(term: Term, moved: Sequence[Term]) -> bool:
    """Whether it calls an arbitrary function at something that a binder moves."""
    return any(call.loose or not call.free.isdisjoint(moved) for call in having(term, "apply"))


def _by_factor(need: Term) -> list[Term]:
    """A product is not zero only if no factor is."""
    if need.head != "!=" or need.args[1] != ZERO:
        return [need]
    match need.args[0].head, need.args[0].args:
        case "*" | "/" | "neg", factors if all(each.sort in NUMBERS for each in factors):
            return [part for each in factors for part in _by_factor(make("!=", each, 0))]
        case "**", [base, Term("number", value=power)] if power:
            return _by_factor(make("!=", base, 0))
    return [need]


def _needs_of_body(node: Term, moved: Sequence[Term]) -> Iterator[Term]:
    """At each value that its variable takes. A need with no parameter in it shuts out no point."""
    t, body = opened(node, *moved)
    needs = list(_needs(body, *moved, t))
    if node.head == "Derivative":
        parts = [part for part in _fixed_parts(body) if t in part.free and part.args and not part.loose]
        needs += [make("defined", bind("Derivative", t, part, t, node.args[2])) for part in parts]
        yield from (substituted(need, {t: node.args[1]}) for need in needs)
        return
    for need in needs:
        need = bind("forall", t, make("implies", _within(node, t), need)) if t in need.free else need
        if need.free:
            yield need


def _within(node: Term, t: Term) -> Term:
    """Where a sum, product, integral or limit reads its body."""

    def ordered(sign: str, *points: Term) -> Term:
        pairs = [(a, b) for a, b in pairwise(points) if a not in INFINITIES and b not in INFINITIES]
        return joined("and", [make(sign, *pair) for pair in pairs])

    if node.head == "Limit":
        return ordered({"+": ">", "-": "<", "+-": "!="}[node.value[1]], t, node.args[1])
    low, high = (end if end in INFINITIES else make("real", end) for end in node.args[1:])
    if node.head != "Integral":
        return ordered("<=", low, t, high)
    if low in INFINITIES or high in INFINITIES:
        return ordered(">" if low == INFINITY or high == -INFINITY else "<", low, t, high)
    return make("or", ordered("<", low, t, high), ordered(">", low, t, high))


def _fixed_parts(term: Term) -> list[Term]:
    """The largest numbers in it that no arbitrary function enters."""
    if having(term, "apply"):
        return [part for arg in term.args for part in _fixed_parts(arg)]
    return [term] if _is_value(term) else []


def _is_value(term: Term) -> bool:
    return term.sort in NUMBERS or is_linear(term.sort)


def _calls(binder: Term) -> list[Term]:
    """Of arbitrary functions, at something that a binder moves."""
    return [call for call in having(binder.args[0], "apply") if call.loose]


def _is_total(term: Term) -> bool:
    """Whether none of its operations can lack a value."""
    operations = [
        part for part in walk(term) if part.head == "undefined" or (part.args and part.sort != "relation")
    ]
    return all(domain(part) == TRUE or (part.head == "/" and _is_unit(part.args[1])) for part in operations)


def _is_unit(term: Term) -> bool:
    return term.head == "number" and term.value != 0


def finite_means(term: Term, lawful: frozenset[Term], *outer: Term) -> Iterator[Term]:
    """That each expectation of a symbol with no law is finite, if its body has values. Inner ones first."""
    if not having(term, "Expectation"):
        return
    if term.head == "implies":
        condition, claim = term.args
        yield from finite_means(condition, lawful, *outer)
        yield from (whenever(None, condition, each) for each in finite_means(claim, lawful, *outer))
    elif not term.variable:
        for at, arg in enumerate(term.args):
            for each in finite_means(arg, lawful, *outer):
                # Else it would be supposed at values of a bound variable at which nothing reads it.
                yield whenever(None, _read_when(term, at), each) if _is_moved(each, outer) else each
    else:
        t, body = opened(term, *outer)
        for each in finite_means(body, lawful, *outer, t):
            is_guarded = term.head == "forall" and body.args[0] == each.args[0]
            guard, said = each.args if is_guarded else (_read_at(term, t), each)
            # A range that may be empty also limits the outer variables in its ends.
            if t in said.free or (t in guard.free and _is_moved(guard, outer) and _is_moved(said, outer)):
                yield whenever(t, guard, said)
            else:
                yield said if t in guard.free else each
        yield from (each for end in term.args[1:] for each in finite_means(end, lawful, *outer))
        if term.head == "Expectation" and not (body.head == "if" and body.args[1:] == (ONE, ZERO)):
            drawn = {call.args[0] for call in having(body, "apply") if call.args[-1] == t}
            if any(map(is_random, drawn - lawful)):
                yield whenever(None, whenever(t, TRUE, make("defined", body)), make("defined", term))


def _is_moved(term: Term, outer: Sequence[Term]) -> bool:
    return any(t in term.free and t.sort != "outcome" for t in outer)


def _read_at(binder: Term, t: Term) -> Term:
    """The values of its variable for which an expectation in its body is supposed finite."""
    if binder.head in ("Sum", "Product"):
        ends = zip((">=", "<="), binder.args[1:], strict=True)
        return joined("and", [make(sign, t, end) for sign, end in ends if end not in INFINITIES])
    if binder.head == "Limit" and binder.args[1] in INFINITIES and t.sort in REALS:
        return make(">" if binder.args[1] == INFINITY else "<", t, 0)
    if binder.head == "lambda" and t.sort in REALS:
        return make(">", t, 0)
    return _within(binder, t) if binder.head in ("Integral", "Limit") else TRUE


def _read_when(term: Term, at: int) -> Term:
    """Where the value of one of its arguments matters."""
    if term.head == "if":
        return (TRUE, term.args[0], negated(term.args[0]))[at]
    plain = [each for each in term.args if not having(each, "Expectation")]
    if term.head == "or":
        return joined("and", [negated(each) for each in dict.fromkeys((*term.args[:at], *plain))])
    return joined("and", plain) if term.head == "and" else TRUE
