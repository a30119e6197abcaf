"""Gathers the equations under which terms about vectors, matrices, sums and expectations are simplest."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import permutations

from kb.kernel.algebra import normal
from kb.kernel.context import is_finite_comparison
from kb.kernel.inference import defined, equal
from kb.kernel.ranges import span
from kb.kernel.words import MEASURES
from kb.prover import matrices
from kb.prover.citing import function_of
from kb.prover.draft import FAILURES, Draft, Stuck, first
from kb.prover.equations import by_reducing, is_zero, orient, reduced, rewriter
from kb.prover.instances import instantiate
from kb.prover.polynomials import is_whole_power, size
from kb.prover.rewriting import Workspace
from kb.terms.binding import bind, body_at, with_body
from kb.terms.sorts import CALCULUS
from kb.terms.term import TRUE, Term, having, make, walk
from kb.terms.types import shape_of

MAX_EQUATIONS = 150
NODES = (*CALCULUS, "Expectation", "if")


def reduce(draft: Draft, *relations: Term) -> None:
    """Afterwards `reduced` gives the simplest forms that could be found for their parts."""
    is_outermost, draft.reducing = not draft.reducing, True
    try:
        while len(draft.equations) < MAX_EQUATIONS and any(_moves(draft, relations, is_outermost)):
            pass
    finally:
        draft.reducing = not is_outermost


def known(draft: Draft) -> list[Term]:
    return [
        fact for fact in (*draft.facts, *draft.instances) if is_finite_comparison(fact) or fact.head == "or"
    ]


def _moves(draft: Draft, relations: Sequence[Term], with_facts: bool) -> Iterator[bool]:
    """True for each new equation. What is asked on the way is reduced without looking at the facts again."""
    is_closed = not any(relation.free for relation in relations)
    facts = [fact for fact in known(draft) if with_facts and (fact.free or is_closed)]
    for power in (
        each for term in (*relations, *facts) for each in having(term, "**") if shape_of(each.sort)
    ):
        if power.args[1].free and not power.loose and ("power", power) not in draft.done:
            draft.done.add(("power", power))
            with suppress(*FAILURES):
                yield matrices.split_power(draft, power)
    equations = [fact for fact in facts if fact.head == "==" and ("orient", fact) not in draft.done]
    for fact in (fact for fact in equations if not having(fact, *NODES)):
        yield _oriented(draft, fact)
    yield from _values(draft, [*relations, *facts])
    for fact in equations:
        yield ("orient", fact) not in draft.done and _oriented(draft, fact)
    parts = present(draft, [*relations, *facts])
    for longer, shorter in permutations([part for part in parts if part.head == "Sum"], 2):
        if longer.args[:2] == shorter.args[:2] and (longer, shorter) not in draft.done:
            draft.done.add((longer, shorter))
            with suppress(*FAILURES):
                yield _cut(draft, longer, shorter.args[2])
    for part in parts:
        if part.head in ("**", *MEASURES) and ("law", part) not in draft.done:
            draft.done.add(("law", part))
            with suppress(*FAILURES):
                yield matrices.rewrite(draft, part, [*relations, *facts])


def _cut(draft: Draft, node: Term, end: Term) -> bool:
    """Takes the last few terms off a sum, so that it meets a shorter one."""
    extra = normal(node.args[2] - end)
    if extra.head != "number" or extra.value < 0:
        return False
    return rewriter(draft).add_equation(draft.apply("split", node, end))


def _oriented(draft: Draft, fact: Term) -> bool:
    draft.done.add(("orient", fact))
    return matrices.with_transpose(draft, fact) if fact.args[0].sort[0] == "m" else orient(draft, fact)


def sides_of(relation: Term) -> list[Term]:
    if relation.sort != "relation":
        return [relation]
    is_plain = relation.head in ("and", "or") or is_finite_comparison(relation)
    return [side for part in relation.args for side in sides_of(part)] if is_plain else []


def present(draft: Draft, relations: Sequence[Term]) -> list[Term]:
    """The parts of their normal forms that no binder holds, smallest first."""
    found: dict[Term, None] = {}

    def visit(term: Term) -> None:
        if term not in found:
            found[term] = None
            for arg in () if term.variable or term.head == "if" else term.args:
                visit(arg)

    for side in (side for relation in relations for side in sides_of(relation)):
        with suppress(*FAILURES):
            visit(reduced(draft, side))
    return sorted((part for part in found if part.args), key=size)


def _values(draft: Draft, relations: Sequence[Term]) -> Iterator[bool]:
    """Rewriting inside a sum or an expectation makes a new atom of it, which needs its value again."""
    waiting = [side for relation in relations for side in sides_of(relation)]
    waiting += [fact.args[1] for fact in draft.equations if fact.args[0].head in (*MEASURES, "Sum", "apply")]
    seen = set()
    for term in waiting:
        for node in reversed([part for part in walk(term) if part.head in NODES and not part.loose]):
            if node not in seen:
                seen.add(node)
                with suppress(*FAILURES):
                    if not draft.knows(defined(node)):
                        continue
                    fact = draft.evaluate(node)
                    waiting.append(fact.args[1])
                    atom = reduced(draft, node)
                    if atom.head == node.head and ("value", atom) not in draft.done:
                        if not is_zero(reduced(draft, node - fact.args[1])):
                            draft.done.add(("value", atom))
                            yield rewriter(draft).add_equation(fact)
    if any(having(term, *NODES) for term in waiting):
        for part in present(draft, relations):
            if part.head in NODES and part not in seen and ("node", part) not in draft.done:
                draft.done.add(("node", part))
                with suppress(*FAILURES):
                    if draft.knows(defined(part)):
                        yield rewriter(draft).add_equation(draft.evaluate(part))


def inside(draft: Draft, node: Term) -> tuple[Draft, Term, Term]:
    """A draft within a range, at one outcome or far out, with the variable and what is assumed of it."""
    t = draft.variable(node.value[0], node)
    within = span(node, t, _far(node, t))[0]
    inner = draft.inner(t, within)
    # A range says nothing of what lies outside it.
    inner.failed = {
        key: effort for key, effort in draft.failed.items() if isinstance(key, tuple) and key[0] == "value"
    }
    instantiate(inner, body_at(node, t))
    return inner, t, within


def has_powers_of_roots(term: Term) -> bool:
    """As in `Abs(x)**2`, which a lemma simplifies."""
    return any(is_whole_power(each) and each.args[0].head in ("Abs", "**") for each in having(term, "**"))


def under(draft: Draft, node: Term) -> Term:
    """The node's value, through the simplest form of its body."""
    inner, t, within = inside(draft, node)
    body = body_at(node, t)
    inner.prove(defined(body))
    reduce(inner, body)
    plain = reduced(inner, body)
    if has_powers_of_roots(plain):
        plain = Workspace(inner, [body]).simplest(body)
    if plain in (normal(body), reduced(draft, body)):
        raise Stuck
    same = equal(body, plain)
    draft.close(inner, t, within, first(lambda: by_reducing(inner, same), lambda: inner.prove(same)))
    other = with_body(node, t, plain)
    value = draft.evaluate(other).args[1] if node.head == "Limit" else other
    return draft.apply("alike", node, bind("lambda", t, plain), bind("lambda", t, _far(node, t)), value)


def _far(node: Term, t: Term) -> Term:
    return make(">", t, 2) if node.head == "Limit" else TRUE


def as_in(draft: Draft, node: Term, fact: Term) -> Term:
    """The node's value, from that of one whose body is equal to its own."""
    other, value = fact.args
    return draft.apply("alike", node, function_of(other), make("lambda", TRUE, value=other.value), value)
