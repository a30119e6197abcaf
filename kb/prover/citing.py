"""Cites lemmas about vectors, matrices and random variables, and rules that give implications."""

from collections.abc import Callable
from contextlib import suppress

from kb.kernel.table import lemma_named
from kb.prover.draft import ALGEBRA, FAILURES, Draft
from kb.terms.term import SPACE, Term, conjuncts, make, number, size, zero
from kb.terms.types import is_linear, shape_of, type_of


def use(draft: Draft, name: str, **given: Term | int) -> Term:
    """The lemma's sizes, and the space of its vectors, are read off the values."""
    variables = lemma_named(name).variables
    values = {key: value if isinstance(value, Term) else number(value) for key, value in given.items()}
    for each in variables:
        if each.name in given:
            value = values[each.name]
            values |= dict(zip(shape_of(each.sort), map(size, shape_of(value.sort)), strict=False))
            while value.head == "lambda":
                value = value.args[0]
            sort = type_of(value.value[1]).gives if value.sort == "function" else value.sort
            if SPACE in variables and is_linear(sort):
                values[SPACE.name] = zero(sort)
    return draft.apply(f"lemma {name}", *(values[each.name] for each in variables), effort=ALGEBRA)


def note(draft: Draft, attempt: Callable[[], Term]) -> bool:
    """If the attempt gives a fact, z3 may be told of it."""
    with suppress(*FAILURES):
        draft.hints += [fact for fact in conjuncts(attempt()) if fact not in draft.hints]
        return True
    return False


def hint(draft: Draft, name: str, **given: Term | int) -> bool:
    return note(draft, lambda: use(draft, name, **given))


def function_of(binder: Term) -> Term:
    """Its body, as a function of its variable."""
    return make("lambda", binder.args[0], value=binder.value, variable=binder.variable)


def squared(term: Term) -> Term:
    return make("inner", term, term) if is_linear(term.sort) else term**2


def congruent(draft: Draft, one: Term, other: Term) -> Term:
    return draft.apply("specialise", draft.apply("congruence", one, other))
