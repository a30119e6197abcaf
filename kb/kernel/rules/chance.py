"""Expectations, independence and laws. An expectation also has the rules of `termwise`.

A random variable is a `lambda` of the outcome. An expectation has a value if it is finite, absolutely.
"""

from collections.abc import Collection, Iterator
from itertools import combinations

from kb.kernel.inference import Inference, both, defined, equal, require
from kb.terms.binding import bind, body_at, fresh, opened, total, whenever, with_body
from kb.terms.reader import read
from kb.terms.scope import Scope
from kb.terms.term import INFINITY, TRUE, Term, make, replaced, symbol
from kb.terms.types import is_linear

_LAWS = {
    "Normal": ("exp(-(t - u)**2/(2*v**2))/(v*sqrt(2*pi))", "Integral", "-oo", "oo"),
    "Uniform": ("1/(v - u)", "Integral", "u", "v"),
    "Exponential": ("u*exp(-u*t)", "Integral", "0", "oo"),
    "Bernoulli": ("t*u + (1 - t)*(1 - u)", "Sum", "0", "1"),
    "Binomial": ("binomial(u, t)*v**t*(1 - v)**(u - t)", "Sum", "0", "u"),
    "Poisson": ("exp(-u)*u**t/factorial(t)", "Sum", "0", "oo"),
}
"""The density at t, and its range."""


def dominated(word: str, node: Term, function: Term) -> Inference:
    """What is no larger than a variable with a finite expectation has one too.

    With the word `size`, the bound is that variable's absolute value or norm.
    """
    require(node.head == "Expectation", "this is not an expectation")
    outcome, body = opened(node, function)
    bound = body_at(function, outcome)
    sizes = [make("norm", body)] if is_linear(body.sort) else [body, -body]
    most = make("norm" if is_linear(bound.sort) else "Abs", bound) if word == "size" else bound
    small = whenever(outcome, TRUE, both(*(make("<=", size, most) for size in sizes)))
    return Inference([small, defined(with_body(node, outcome, bound))], defined(node))


def _drawn(term: Term, outcome: Term, parts: Collection[Term]) -> Iterator[Term]:
    """Through which parts the term depends on the outcome, as it must in no other way.

    A part may be the symbol of a sequence, whose members at indices that are not random then count.
    """
    if term in parts and term.sort != "function":
        yield term
    elif outcome in term.free:
        require(term != outcome, "this depends on the outcome in another way")
        if term.head == "apply" and term.args[0] in parts and term.args[-1] == outcome:
            require(all(outcome not in index.free for index in term.args[1:-1]), "an index is random")
            yield term
        else:
            yield from (part for arg in term.args for part in _drawn(arg, outcome, parts))


def images(_: str, claim: Term, fact: Term) -> Inference:
    """Functions of separate groups of independent variables are independent. So are those of separate members
    of an iid sequence, and one function of each member makes an iid sequence. A constant needs no fact.
    """
    require(fact == TRUE or fact.head in ("independent", "iid"), "this says nothing of independence")
    require(
        claim.head == "independent" or claim.head == (fact.head if fact.args else "iid"),
        "this does not follow",
    )
    outcome, index = fresh("outcome", claim, fact), fresh("integer", claim, fact)
    parts = [
        each if each.head == "symbol" else body_at(each, outcome) for each in fact.args if _is_plain(each)
    ]
    premises, groups = [fact, *map(total, claim.args)], []
    for each in claim.args:
        if each.head == "symbol":
            each = bind(
                "lambda", index, bind("lambda", outcome, make("apply", each, index, outcome, value=(0, 0)))
            )
        is_sample = each.value[0] == "integer"
        body = body_at(body_at(each, index) if is_sample else each, outcome)
        groups.append(drawn := set(_drawn(body, outcome, parts)))
        if claim.head == "iid":
            require(all(member.args[1:] == (index, outcome) for member in drawn), "this is another member")
            require(
                index not in replaced(body, dict.fromkeys(drawn, _stand_in(drawn))).free, "the function moves"
            )
        elif fact.head == "iid":
            require(not is_sample and not any(m.loose or len(m.args) != 3 for m in drawn), "an index moves")
            premises += [make(">=", member.args[1], 1) for member in drawn]
    for one, other in combinations(groups, 2):
        if fact.head == "iid":
            premises += [make("!=", a.args[1], b.args[1]) for a in one for b in other]
        else:
            own, its = ({m if m in parts else m.args[0] for m in group} for group in (one, other))
            require(own.isdisjoint(its), "two of these share a variable")
    return Inference(premises, claim)


def _is_plain(variable: Term) -> bool:
    return variable.head == "symbol" or variable.value[0] == "outcome"


def _stand_in(members: Collection[Term]) -> Term:
    return symbol("member''", next((member.sort for member in members), "real"))


def copies(_: str, variable: Term, *pairs: Term) -> Inference:
    """A function of independent variables keeps its law when each is replaced by a copy, if those are
    independent too. Each of `pairs` lists a variable and its copy.
    """
    require(variable.head == "lambda" and variable.value[0] == "outcome", "this is not a random variable")
    require(all(pair.head == "list" and len(pair.args) == 2 for pair in pairs), "these are not pairs")
    outcome, body = opened(variable, *pairs)
    changes = {body_at(old, outcome): body_at(new, outcome) for old, new in (pair.args for pair in pairs)}
    list(_drawn(body, outcome, changes))
    copy = bind("lambda", outcome, replaced(body, changes))
    premises = [make("same_law", *pair.args) for pair in pairs if pair.args[0] != pair.args[1]]
    premises += [make("independent", *(pair.args[at] for pair in pairs)) for at in (0, 1) if pairs[1:]]
    return Inference([*premises, total(variable), total(copy)], make("same_law", variable, copy))


def restated(_: str, fact: Term, claim: Term) -> Inference:
    """Equal variables have the same law, and so do equal parameters."""
    require(fact.head == claim.head == "law" and fact.value == claim.value, "these are not of one family")
    outcome, body = opened(fact.args[0], fact, claim)
    same = whenever(outcome, TRUE, equal(body, body_at(claim.args[0], outcome)))
    return Inference([fact, same, *map(equal, fact.args[1:], claim.args[1:])], claim)


def determined(_: str, one: Term, other: Term) -> Inference:
    """A name and its parameters determine a law."""
    require(one.head == other.head == "law" and one.value == other.value, "these are not of one family")
    same = map(equal, one.args[1:], other.args[1:])
    return Inference([one, other, *same], make("same_law", one.args[0], other.args[0]))


def density(_: str, node: Term, law: Term) -> Inference:
    """E h(X) is the integral or sum of h against X's density, if that converges absolutely."""
    require(node.head == "Expectation" and node.sort == "real" and law.head == "law", "this has no density")
    outcome, body = opened(node, law)
    x, (weight, head, *ends) = body_at(law.args[0], outcome), _LAWS[law.value]
    t = fresh("integer" if head == "Sum" else "real", node, law, outcome)
    values = {symbol(name, each.sort): each for name, each in zip("tuv", (t, *law.args[1:]), strict=False)}
    scope = Scope(dict(each.value for each in values), {})
    weight_at, low, high = (replaced(read(text, scope), values) for text in (weight, *ends))
    h = replaced(body, {x: t})
    require(outcome not in h.free, "this depends on the outcome in another way")
    value, absolute = (bind(head, t, each * weight_at, low, high) for each in (h, make("Abs", h)))
    premises = [law, defined(value)]
    if head == "Integral" or high == INFINITY:
        within = TRUE if law.value == "Normal" else make(">" if head == "Integral" else ">=", t, low)
        within = both(within, make("<", t, high)) if high != INFINITY else within
        premises.append(make("or", whenever(t, within, make(">=", h, 0)), defined(absolute)))
    return Inference(premises, equal(node, value))
