"""Applies general facts to the terms at hand."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

from kb.kernel.algebra import normal
from kb.prover.draft import ALGEBRA, FAILURES, QUICK, Draft
from kb.prover.polynomials import listed, root_of_linear, size
from kb.terms.binding import opened
from kb.terms.sorts import NUMBERS, PREDICATES
from kb.terms.term import FALSE, Term, conjuncts, having, is_within, negated, walk

_CALLS = ("apply", "index")
MOST_VALUES = 5
"""For one variable of one fact."""


def instantiate(draft: Draft, *terms: Term) -> None:
    """What comes of it joins the draft's instances, which are not themselves searched for terms."""
    general = [fact for fact in (*draft.facts, *draft.instances) if fact.head in ("forall", "implies")]
    if not general:
        return
    about = [*terms, *(fact for fact in draft.facts if fact.head not in ("forall", "implies", "defined"))]
    calls = [call for term in about for call in having(term, *_CALLS)]
    for fact in general:
        for value in [None] if fact.head == "implies" else _values(draft, fact, calls, terms):
            if (fact, value) not in draft.failed and not _is_busy(draft, fact):
                draft.failed[fact, value] = QUICK
                with suppress(*FAILURES):
                    new = [
                        part
                        for part in conjuncts(specialised(draft, fact, value))
                        if part not in draft.instances
                    ]
                    draft.instances += [part for part in new if part not in draft.facts]
                    general += [part for part in new if part.head in ("forall", "implies")]
    for fact in [each for each in draft.instances if each.head == "or" and ("or", each) not in draft.failed]:
        draft.failed["or", fact] = QUICK
        with suppress(*FAILURES):
            if not draft.knows(fact.args[-1]):
                _resolve(draft, fact)


def _resolve(draft: Draft, fact: Term) -> None:
    """An implication that was written as one gives its conclusion, once its premises are seen to hold."""
    *premises, conclusion = fact.args
    if having(conclusion, *PREDICATES, "==", "forall") and all(draft.can(negated(each)) for each in premises):
        for premise in premises:
            inner = draft.inner(None, premise)
            inner.samples = []
            absurd = inner.apply("z3", FALSE, listed(), premise, negated(premise))
            draft.close(inner, None, premise, inner.apply("cases", conclusion, absurd))
        draft.close(draft.inner(None, conclusion), None, conclusion, conclusion)
        draft.instances += conjuncts(draft.apply("cases", conclusion, fact))


def _is_busy(draft: Draft, fact: Term) -> bool:
    """Proving one implication's condition does not set off the others, or each would wait on all."""
    implications = (each for each in draft.sought if isinstance(each, Term) and each.head == "implies")
    return fact in draft.sought or (fact.head == "implies" and any(implications))


def specialised(draft: Draft, fact: Term, value: Term | None = None, effort: int = ALGEBRA) -> Term:
    """While its condition is being proved, the fact is not tried again."""
    with draft.seeking(fact):
        return draft.apply("specialise", fact, *filter(None, [value]), effort=QUICK if value else effort)


def _values(draft: Draft, fact: Term, calls: Sequence[Term], terms: Sequence[Term]) -> list[Term]:
    sort = fact.value[0]
    if sort == "outcome":
        return sorted((each for each in draft.symbols if each.sort == sort), key=lambda each: each.name)
    t, body = opened(fact, *draft.symbols)
    triggers = [call for call in having(body, *_CALLS) if any(t in arg.free for arg in call.args[1:])]
    if triggers:
        found = [value for trigger in triggers for call in calls for value in _matches(trigger, call, t)]
        found += [arg for call in calls for arg in call.args[1:] if sort not in NUMBERS and not arg.loose]
    else:
        parts = (part for term in terms for part in walk(term) if not part.loose and part.free)
        found = sorted(
            (p for p in parts if p.head in ("symbol", "Abs", "norm") or sort not in NUMBERS), key=size
        )
    forms: dict[Term, Term] = {}
    for value in found:
        with suppress(*FAILURES):
            if is_within(value, sort):
                forms.setdefault(normal(value), value)
    return list(forms.values())[:MOST_VALUES]


def _matches(pattern: Term, term: Term, t: Term) -> Iterator[Term]:
    """Values of t that may make the pattern the term. A variable that is still bound matches anything."""
    if pattern == t:
        yield from [term] * (not term.loose)
    elif (
        t in pattern.free
        and pattern.sort in NUMBERS
        and not (pattern.loose or term.loose or having(pattern, *_CALLS))
    ):
        with suppress(*FAILURES):
            yield root_of_linear(pattern - term, t)
    elif (pattern.head, len(pattern.args)) == (term.head, len(term.args)) and t in pattern.free:
        if pattern.head not in _CALLS or pattern.args[0] == term.args[0]:
            yield from (
                value for pair in zip(pattern.args, term.args, strict=True) for value in _matches(*pair, t)
            )
