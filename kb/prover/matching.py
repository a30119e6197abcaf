"""Finds the values for which a lemma speaks of given atoms."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cache

from kb.kernel.algebra import normal
from kb.kernel.inference import both
from kb.kernel.table import entries, lemma_named
from kb.prover.draft import FAILURES, QUICK, Draft
from kb.prover.polynomials import atoms, root_of_linear
from kb.terms.binding import substituted
from kb.terms.domains import type_fact
from kb.terms.sorts import CALCULUS, SIGNS
from kb.terms.term import TRUE, Term, conjuncts, having, is_within, symbol
from kb.terms.vocabulary import FUNCTIONS

Values = Mapping[Term, Term]


@cache
def pattern_of(name: str) -> tuple[tuple[Term, ...], Term]:
    """A lemma's variables and relation, under names that no goal has."""
    lemma = lemma_named(name)
    apart = {each: symbol(f"?{each.name}", each.value[1]) for each in lemma.variables}
    return tuple(apart.values()), substituted(lemma.relation, apart)


@cache
def subject(name: str) -> str:
    """The function that a lemma is about: the one that it starts with, unless that is only a factor."""
    relation = pattern_of(name)[1]
    left = having(relation, *SIGNS)[0].args[0]
    if left.head in CALCULUS or entries()[name].get("use", "") not in ("", "relate"):
        return left.head
    heads = [
        atom.head
        for gap in having(relation, *SIGNS)
        for side in gap.args
        for atom in atoms(side, deep=False)
        if atom.args
    ]
    return min(heads, key=lambda head: _COMMON.index(head) + 1 if head in _COMMON else 0)


_COMMON = ("cot", "cos", "sin", "Abs", "floor", "**", "log", "exp")


@cache
def about(head: str, *uses: str) -> list[str]:
    """The lemmas about a function that have one of these uses."""
    # Reading the whole table would take longer than most proofs.
    spellings = (
        ("**", "sqrt")
        if head == "**"
        else (f"{head}(",)
        if head[0].islower() or head in FUNCTIONS
        else (head,)
    )
    likely = (
        n
        for n, entry in entries().items()
        if entry.get("use", "") in uses and any(s in entry["holds"] for s in spellings)
    )
    return [name for name in likely if subject(name) == head]


def matches(pattern: Term, atom: Term, values: Values) -> Iterator[Values]:
    """Guesses, argument by argument. What they give must still be compared with the atom."""
    same_reading = pattern.value == atom.value
    if pattern.head == atom.head and same_reading and len(pattern.args) == len(atom.args):
        yield from _all(list(zip(pattern.args, atom.args, strict=True)), values)


def _all(pairs: list[tuple[Term, Term]], values: Values) -> Iterator[Values]:
    if not pairs:
        yield values
        return
    pairs = sorted(pairs, key=lambda pair: len(pair[0].free - values.keys()))
    for more in _one(*pairs[0], values):
        yield from _all(pairs[1:], more)


def _one(pattern: Term, term: Term, values: Values) -> Iterator[Values]:
    unknown = sorted(pattern.free - values.keys(), key=lambda each: each.name)
    if not unknown:
        with suppress(*FAILURES):
            if normal(substituted(pattern, values)) == normal(term):
                yield values
        return
    if len(unknown) == 1:
        with suppress(*FAILURES):
            value = (
                term
                if pattern == unknown[0]
                else root_of_linear(substituted(pattern, values) - term, unknown[0])
            )
            if is_within(value, unknown[0].sort):
                yield {**values, unknown[0]: value}
            return
    # As for the u of `u*exp(u)`, through a function inside.
    for inner in (
        part for part in atoms(pattern, deep=False) if part.args and not part.free <= values.keys()
    ):
        for other in atoms(term):
            yield from matches(inner, other, values)
        return


def left_matches(name: str, atom: Term) -> Iterator[list[Term]]:
    """The values at which a lemma's left side is the atom."""
    variables, relation = pattern_of(name)
    left = conjuncts(relation)[0].args[0]
    for values in matches(left, atom, {}):
        with suppress(*FAILURES):
            if len(values) == len(variables) and normal(substituted(left, values)) == normal(atom):
                yield [values[each] for each in variables]


def instances(name: str, present: Sequence[Term]) -> Iterator[list[Term]]:
    """The values at which some of a lemma's atoms are among those present."""
    variables, relation = pattern_of(name)
    patterns = [
        a for c in having(relation, *SIGNS) for side in c.args for a in atoms(side) if a.args and a.free
    ]
    patterns = sorted(
        dict.fromkeys(patterns),
        key=lambda atom: (
            atom.head != subject(name),
            max(len(arg.free) for arg in atom.args),
            bool(having(atom, "conjugate")),
        ),
    )

    def extend(values: Values, rest: list[Term]) -> Iterator[Values]:
        if len(values) == len(variables):
            yield values
        elif rest:
            for atom in present if not rest[0].free <= values.keys() else ():
                for more in matches(rest[0], atom, values):
                    yield from extend(more, rest[1:])
            if values:
                yield from extend(values, rest[1:])

    found = dict.fromkeys(tuple(values[each] for each in variables) for values in extend({}, patterns))
    yield from map(list, found)


def statement(name: str, values: Sequence[Term]) -> tuple[Term, Term]:
    """What a lemma needs of these values, their types included, and what it then says."""
    lemma = lemma_named(name)
    given = dict(zip(lemma.variables, values, strict=True))
    needs = [*(type_fact(each, value) for each, value in given.items()), substituted(lemma.condition, given)]
    return both(*(need for need in needs if need != TRUE)), substituted(lemma.relation, given)


def cite(draft: Draft, name: str, effort: int = QUICK, **values: Term) -> Term:
    """A lemma at values for its variables, by their names."""
    return draft.apply(
        f"lemma {name}", *(values[each.name] for each in lemma_named(name).variables), effort=effort
    )
