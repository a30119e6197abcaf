"""The lemmas about vectors, matrices and chance are axioms too, so each is searched for a counterexample."""

import pytest

from kb.falsifier.trials import Trials, is_structured
from kb.kernel.table import entries, lemma_named, table
from kb.terms.goal import Goal, relation
from kb.terms.scope import Scope
from kb.terms.sorts import SIGNS
from kb.terms.term import TRUE, conjuncts, having, make


def is_beyond_mpmath(lemma):
    has_function = any(each.sort == "function" for each in lemma.variables)
    return has_function or is_structured(Goal(lemma.relation, (lemma.condition,)))


NAMES = [name for name in entries() if is_beyond_mpmath(lemma_named(name))]


def finding(condition, holds):
    """A lemma speaks only of points at which its sides have values, but says that a law's expectation has."""
    sides = [side for part in conjuncts(holds) if part.head in SIGNS for side in part.args]
    is_promised = holds.head == "==" and holds.args[0].head == "Expectation" and having(condition, "law")
    valued = [make("defined", side) for side in sides[bool(is_promised) :]]
    # With time to spare, only the count of steps limits the search, on a slow machine too.
    return Trials(Goal(holds, (condition, *valued))).run(600, thorough=True)


@pytest.mark.parametrize("name", NAMES)
def test_a_lemma_is_tested_and_has_no_counterexample(name):
    found = finding(*lemma_named(name)[1:])
    assert found.kind == "tested", found.words


@pytest.mark.parametrize(
    ("wrong", "condition"),
    [
        ("norm(t*e) == t*norm(e)", ""),
        ("det(t*A) == t*det(A)", ""),
        ("opnorm(A) <= trace(A)", "mineig(A) >= 0"),
        ("psd(B**-1 - A**-1)", "invertible(B) and psd(A - B)"),
        ("norm(G)**2 <= 20*opnorm(G)**2", ""),
        ("Expectation(1/X) >= 1/Expectation(X)", ""),
        ("Expectation(X*Y) == Expectation(X)*Expectation(Y)", "same_law(X, Y)"),
        ("Expectation(X**2) == p", "has_law(X, Poisson(p))"),
        ("has_law(t*X, Normal(t*u, p))", "has_law(X, Normal(u, p)) and t != 0"),
        ("Expectation(exp(t*X)) == p/(p - t)", "has_law(X, Exponential(p))"),
    ],
)
def test_a_false_lemma_would_be_caught(wrong, condition):
    scope = Scope(table()["variables"], {})
    found = finding(relation(condition, scope) if condition else TRUE, relation(wrong, scope))
    assert found.kind in ("false", "undefined"), found.words
