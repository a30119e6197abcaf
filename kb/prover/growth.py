"""Growth at infinity: by the limit of a ratio, by a bound, or through known rates."""

from functools import partial
from itertools import permutations

from kb.prover.draft import ALGEBRA, Draft, first
from kb.terms.binding import bind
from kb.terms.term import ONE, Term, is_within, joined, make
from kb.terms.vocabulary import GROWTH


def prove(draft: Draft, claim: Term, effort: int) -> Term:
    n = draft.variable(claim.args[0].value[0], claim.args[0])
    known = [fact for fact in (*draft.facts, *draft.instances) if fact.head in GROWTH]
    for one, other in permutations(known, 2):
        if one.args[1] == other.args[0]:
            known.append(draft.apply("chain", one, other))
    usable = [f for f in known if f.args[1] == claim.args[1] and claim.head in ("BigO", f.head)]
    symbols = sorted((each for each in draft.symbols if is_within(each, "real")), key=lambda each: each.name)
    large = joined("+", [ONE, *(make("Abs", each) for each in symbols if each in claim.free)])
    attempts = [partial(draft.prove, claim, 0)] * draft.knows(claim) + [
        partial(draft.apply, "ratio", claim, effort=effort)
    ]
    for constant in dict.fromkeys((ONE, large * 10)):
        near = bind("lambda", n, make(">", n, 2))
        attempts.append(
            partial(draft.apply, "bounded", claim, near, constant, *usable, effort=min(effort, ALGEBRA + 1))
        )
    return first(*(partial(draft.briefly, attempt) for attempt in attempts))
