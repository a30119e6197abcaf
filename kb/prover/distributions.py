"""Independence and laws: proves such relations, and takes expectations under a named law."""

from contextlib import suppress
from functools import partial

from kb.kernel.algebra import normal
from kb.prover.citing import use
from kb.prover.draft import ALGEBRA, FAILURES, Draft, Stuck, first
from kb.prover.instances import instantiate
from kb.prover.polynomials import in_variable, listed, size
from kb.prover.reduction import as_in
from kb.prover.rewriting import simplified
from kb.terms.binding import bind, body_at
from kb.terms.chance import is_random
from kb.terms.term import ONE, TRUE, ZERO, Term, conjuncts, having, make, replaced, walk
from kb.terms.types import is_linear

_PARAMETERS = {
    "Normal": "up", "Uniform": "uv", "Exponential": "p", "Poisson": "p", "Binomial": "ku", "Bernoulli": "u",
}  # fmt: skip
"""As the lemmas name them."""


def draws(term: Term, outcome: Term) -> list[Term]:
    """The random symbols and members of sequences through which it depends on the outcome."""
    calls = (call for call in having(term, "apply") if is_random(call.args[0]) and not call.loose)
    return list(dict.fromkeys(call for call in calls if call.args[-1] == outcome))


def facts_about(draft: Draft, *heads: str) -> list[Term]:
    return [fact for fact in (*draft.facts, *draft.instances) if fact.head in heads]


def independent(draft: Draft, claim: Term) -> Term:
    instantiate(draft, claim)
    facts = [TRUE, *facts_about(draft, "independent", "iid")]
    return first(*(partial(draft.apply, "images", claim, fact) for fact in facts))


def same_law(draft: Draft, claim: Term) -> Term:
    instantiate(draft, claim)
    (one, other), outcome = claim.args, draft.variable("outcome")
    a, b = body_at(one, outcome), body_at(other, outcome)
    is_vector, own, its = is_linear(a.sort), draws(a, outcome), draws(b, outcome)
    if draft.knows(make("same_law", other, one)):
        return use(draft, "vector-copy-back" if is_vector else "copy-back", X=other, Y=one, V=other, W=one)
    if a == b:
        return draft.apply("copies", one, listed(one, one))
    if [a] != own or [b] != its:
        pairs = [
            listed(*(bind("lambda", outcome, each) for each in pair)) for pair in zip(own, its, strict=False)
        ]
        return draft.apply("copies", one, *pairs)
    if a.args[0] == b.args[0]:
        name = "iid-vector-copies" if is_vector else "iid-copies"
        return use(draft, name, S=a.args[0], T=a.args[0], m=a.args[1], n=b.args[1])
    return draft.apply("determined", law_of(draft, a, outcome), law_of(draft, b, outcome))


def has_law(draft: Draft, claim: Term) -> Term:
    """By the law that can be found, if its parameters are equal to these."""
    outcome = draft.variable("outcome")
    found = law_of(draft, body_at(claim.args[0], outcome), outcome)
    return draft.apply("restated", found, claim, effort=ALGEBRA)


def law_of(draft: Draft, term: Term, outcome: Term) -> Term:
    """The fact that gives a term's law: a known one, or that of a combination of normal variables."""
    function = partial(bind, "lambda", outcome)
    instantiate(draft, term)
    for fact in facts_about(draft, "law"):
        if fact.args[0] == function(term):
            return fact
    drawn = draws(term, outcome)
    if not drawn or drawn == [term] or is_linear(term.sort):
        raise Stuck
    t = draft.variable("real")
    rest, slope, *higher = [*in_variable(replaced(term, {drawn[0]: t}), t), ZERO]
    if higher[1:] or outcome in slope.free:
        raise Stuck
    law = law_of(draft, drawn[0], outcome)
    shift = ZERO if outcome in rest.free else rest
    found = conjuncts(
        use(draft, "normal-affine", X=law.args[0], u=law.args[1], p=law.args[-1], t=slope, v=shift)
    )[-1]
    if outcome in rest.free:
        (x, u, p), (y, v, q) = found.args, law_of(draft, rest, outcome).args
        found = conjuncts(use(draft, "normal-sum", X=x, Y=y, u=u, v=v, p=p, q=q))[-1]
    plain = [simplified(draft, each) for each in found.args[1:]]
    return draft.apply("restated", found, make("law", function(term), *plain, value="Normal"))


def by_normal_part(draft: Draft, node: Term, outcome: Term) -> Term:
    """Where the body depends on several normal variables only through one combination."""
    body, t = body_at(node, outcome), draft.variable("real")
    for part in sorted((p for p in walk(body) if p.head in ("+", "-") and not p.loose), key=size):
        if facts_about(draft, "law") and outcome not in replaced(body, {part: t}).free:
            return _under(draft, node, outcome, law_of(draft, part, outcome))
    raise Stuck


def evaluate(draft: Draft, node: Term, outcome: Term) -> Term:
    drawn = draws(body_at(node, outcome), outcome)
    if len(drawn) != 1:
        raise Stuck
    return _under(draft, node, outcome, law_of(draft, drawn[0], outcome))


def _under(draft: Draft, node: Term, outcome: Term, law: Term) -> Term:
    t = draft.variable("real")
    h = normal(replaced(body_at(node, outcome), {body_at(law.args[0], outcome): t}))
    given = {"X": law.args[0], **dict(zip(_PARAMETERS[law.value], law.args[1:], strict=True))}
    for name, more in _lemmas(law.value, h, t):
        with suppress(*FAILURES):
            return as_in(draft, node, use(draft, name, **given, **more))
    return draft.apply("density", node, law, effort=ALGEBRA + 1)


def _lemmas(law: str, h: Term, t: Term) -> list[tuple[str, dict[str, Term]]]:
    power = (
        ONE
        if h == t
        else h.args[1]
        if h.head == "**" and h.args[0] == t and h.args[1].sort == "integer"
        else None
    )
    if power:
        named = {("Normal", ONE): "normal-mean", ("Binomial", ONE): "binomial-law-mean"}
        name = named.get(
            (law, power), "binomial-law-square" if law == "Binomial" else f"{law.lower()}-moments"
        )
        return [(name, {"n": normal(power - int(law == "Normal"))})]
    if h.head == "exp":
        with suppress(*FAILURES):
            _, slope, curve, *_ = [*in_variable(h.args[0], t), ZERO]
            return [(f"{law.lower()}-generating", {"t": slope, "v": normal(-curve)})]
    if h.head in ("cos", "sin") and law == "Normal":
        with suppress(*FAILURES):
            return [(f"normal-{h.head}", {"t": normal(h.args[0] / t)})]
    if h.head == "if" and law == "Normal" and h.args[0].head == "<=" and h.args[0].args[0] == t:
        return [("normal-below", {"t": h.args[0].args[1]})]
    return []
