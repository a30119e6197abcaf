"""Growth at infinity. `BigO(f, g)` says that |f| <= C |g| from some point on, and `LittleO` says it of every
C > 0. `Asymptotic(f, g)` says that f - g is little o of g.
"""

from kb.kernel.inference import Inference, defined, equal, require
from kb.kernel.ranges import span
from kb.terms.binding import bind, body_at, opened, whenever
from kb.terms.term import INFINITY, Term, joined, make
from kb.terms.vocabulary import GROWTH


def ratio(_: str, claim: Term) -> Inference:
    """If f/g has a limit, f is big O of g. If that is 0 it is little o, and if 1 they are asymptotic."""
    require(claim.head in GROWTH, "this is not about growth")
    n, f = opened(claim.args[0], claim)
    limit = bind("Limit", n, f / body_at(claim.args[1], n), INFINITY, side="+-")
    return Inference(
        [defined(limit) if claim.head == "BigO" else equal(limit, int(claim.head != "LittleO"))], claim
    )


def bounded(_: str, claim: Term, near: Term, constant: Term, *facts: Term) -> Inference:
    """What is in the end at most a multiple of g, and of functions that are big O of g, is big O of g.

    So too for little o, without g itself.
    """
    require(claim.head in ("BigO", "LittleO"), "this is not a bound")
    require(all(_says(fact, claim.head) and fact.args[1] == claim.args[1] for fact in facts), "another scale")
    n, f = opened(claim.args[0], claim, near, constant, *facts)
    within, premises = span(bind("Limit", n, f, INFINITY, side="+-"), n, body_at(near, n))
    g, *others = (
        make("Abs", body_at(each, n)) for each in (claim.args[1], *(fact.args[0] for fact in facts))
    )
    scale = joined("+", [g * int(claim.head == "BigO"), *others])
    each = whenever(n, within, make("<=", make("Abs", f), constant * scale))
    return Inference([*premises, *facts, each], claim)


def chain(_: str, one: Term, other: Term) -> Inference:
    """Big O is transitive. If either link is little o, so is the whole."""
    require(_says(one, "BigO") and _says(other, "BigO") and one.args[1] == other.args[0], "these do not link")
    head = "LittleO" if "LittleO" in (one.head, other.head) else "BigO"
    return Inference([one, other], make(head, one.args[0], other.args[1]))


def _says(fact: Term, head: str) -> bool:
    return fact.head in (GROWTH if head == "BigO" else (head,))
