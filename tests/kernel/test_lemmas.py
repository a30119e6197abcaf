"""The lemmas are axioms, so each is tried against mpmath, on its boundaries and its branch cuts too."""

from itertools import islice
from math import inf

import pytest

from kb.falsifier.search import Effort, Search
from kb.falsifier.trials import is_structured
from kb.kernel.table import entries, lemma_named, table
from kb.relations import wording
from kb.terms.binding import opened
from kb.terms.goal import Goal, relation
from kb.terms.scope import Scope
from kb.terms.sorts import CALCULUS
from kb.terms.term import INFINITIES, TRUE, walk
from kb.terms.vocabulary import SCALAR_FUNCTIONS

from oracle import in_domain, mp, points, truth, value


def is_scalar(lemma):
    has_function = any(each.sort == "function" for each in lemma.variables)
    return not has_function and not is_structured(Goal(lemma.relation, (lemma.condition,)))


SCALAR = [name for name in entries() if is_scalar(lemma_named(name))]
"""The rest are for test_structured_lemmas.py."""


def cases(condition, holds):
    """The points at which the kernel would let it be used."""
    for point in points(condition.free | holds.free, 600):
        if truth(condition, point) and in_domain(holds, point):
            yield point


def approaches(limit, goal, point):
    """Far out, it is nearer than it was before, and very near."""
    t, body = opened(limit, *point)
    at, way = limit.args[1], -1 if limit.value[1] == "-" else 1
    gaps = []
    with mp.workdps(120):
        for far in (mp.mpf(10) ** 8, mp.mpf(10) ** 16):
            x = INFINITIES[at] * far if at in INFINITIES else value(at, point) + way / far
            found = value(body, {**point, t: x}, snap=False)
            gaps.append(INFINITIES[goal] / found if goal in INFINITIES else abs(found - value(goal, point)))
    return 0 <= gaps[1] <= 0.6 * gaps[0] + 1e-45 and gaps[1] < 0.03


def counterexample(condition, holds):
    head = holds.args[0].head
    tried = list(islice(cases(condition, holds), 150))
    if head in CALCULUS:
        # mpmath's estimates need a decent rate of convergence.
        tried = [p for p in tried if all(x == 0 or 0.3 < abs(x) < 3.2 for x in p.values())][:6]
    assert tried, "no point meets its condition"
    for point in tried:
        if not (approaches(*holds.args, point) if head == "Limit" else truth(holds, point)):
            return {each.name: x for each, x in point.items()} or "as it stands"
    return None


@pytest.mark.parametrize("name", SCALAR)
def test_a_lemma_is_true(name):
    assert counterexample(*lemma_named(name)[1:]) is None


@pytest.mark.parametrize(
    "wrong",
    [
        "exp(u) > 1 + u",
        "log(z*w) == log(z) + log(w)",
        "conjugate(sqrt(z)) == sqrt(conjugate(z))",
        "asin(sin(u)) == u",
        "Sum(z**k, (k, 0, oo)) == z/(1 - z)",
        "Integral(exp(-p*t), (t, 0, oo)) == p",
        "Limit(atan(x), x, oo) == oo",
        "Limit((1 + 1/n)**n, n, oo) == 2.71828",
    ],
)
def test_a_false_lemma_would_be_caught(wrong):
    assert counterexample(TRUE, relation(wrong, Scope(table()["variables"], {}))) is not None


def test_no_name_is_used_twice():
    assert len(entries()) == sum(len(topic["lemmas"]) for topic in table()["topics"])


def is_partly_listed(lemma):
    """Whether it has a function with values outside its listed domain, which a condition can vouch for."""
    heads = {part.head for part in walk(lemma.relation)}
    return heads.isdisjoint(CALCULUS) and any(
        not f.exact and name in heads for name, f in SCALAR_FUNCTIONS.items()
    )


@pytest.mark.parametrize("name", [name for name in SCALAR if is_partly_listed(lemma_named(name))])
def test_a_lemma_is_true_outside_the_listed_domains_too(name):
    search = Search(Goal(lemma_named(name).relation, (lemma_named(name).condition,)), inf)
    search.run(Effort(points=120, steps=20_000, least=1))
    assert search.found["true"]
    assert [wording.failure(*sample) for sample in search.found["false"]] == []
