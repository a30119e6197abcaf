"""Decides an inline check."""

import ast
import time
from typing import Literal, NamedTuple

from kb.formulas.errors import FormulaError
from kb.formulas.question import Question
from kb.formulas.scope import Scope
from kb.formulas.syntax import unparse
from kb.model.results import Evidence, Method, RunOutcome
from kb.relations import wording
from kb.relations.balls import Ball
from kb.relations.margins import descend
from kb.relations.matrices import OPPOSITE, scalar
from kb.relations.proof import prove
from kb.relations.search import CROSS_CHECK, GLANCE, THOROUGH, Sample, Search
from kb.relations.solver import refute
from kb.relations.terms import COMPARISONS, Term, divisors, free, having, read, switches, term

HINT_SECONDS = 8
"""After this much processor time, no further assumption is tried as a repair."""


class Verdict(NamedTuple):
    outcome: RunOutcome
    message: str
    evidence: list[Evidence]


class _Conclusion(NamedTuple):
    kind: Literal["proved", "tested", "false", "undefined", "undecided"]
    words: str
    finding: Sample | None = None


def decide(question: Question) -> Verdict:
    scope = Scope(question["symbols"], question["formulas"])
    try:
        relation = _relation(question["holds"], scope)
        conditions = [_relation(text, scope) for text in question["conditions"].values() if text]
    except FormulaError as error:
        return Verdict("broken", f"It cannot be read: {error.message}.", [])
    kind, words, finding = _investigate(relation, conditions)
    if kind == "undecided":
        return Verdict("broken", words, [])
    if finding is None:
        return _unrefuted(question, scope, words, proved=kind == "proved")
    evidence = [_counterexample(finding, wanted=question["goal"] != "hold")]
    if unchecked := [f"'{name}'" for name, text in question["conditions"].items() if not text]:
        advice = f"The point may not meet {' or '.join(unchecked)}, for want of a condition."
        return Verdict("broken", f"{words} {advice}", evidence)
    if question["goal"] == "hold":
        return Verdict("failed", words + _hint(question, scope, relation, conditions), evidence)
    if question["goal"] == "refute" and kind == "undefined":
        return Verdict("broken", f"{words} That does not show it false, and no counterexample was found.", [])
    return Verdict("passed", words, evidence)


def _relation(source: str, scope: Scope) -> Term:
    for fault in scope.faults(source, relation=True):
        raise fault
    return scalar(read(source, scope))


def _investigate(relation: Term, conditions: list[Term]) -> _Conclusion:
    """A quick search first, so that a false relation fails fast; then a proof, or else a thorough search."""
    domain = refute(None, conditions) if conditions else None
    if domain and domain.proved:
        return _Conclusion("undecided", "Nothing satisfies its conditions, so it would hold vacuously.")
    search = Search(relation, conditions)
    if domain and domain.point:
        search.suggest(domain.point)
    search.run(GLANCE)
    if search.found["false"]:
        return _conclusion(search)
    if search.found["undefined"]:
        # A point where it is plainly false says more.
        if point := refute(None, [*conditions, scalar(relation, negated=True)]).point:
            search.suggest(point)
        search.run(CROSS_CHECK._replace(points=600, least=0))
        return _conclusion(search)
    proof = prove(relation, conditions)
    for suspect in proof.suspects:
        search.suggest(suspect)
    if proof.by and proof.by != "z3":
        search.run(CROSS_CHECK)
    if proof.by or search.found["false"]:
        return _conclusion(search, proof.by)
    return _without_proof(search, proof.closed, conditions)


def _without_proof(search: Search, closed: Term | None, conditions: list[Term]) -> _Conclusion:
    search.look_closer()
    search.sampler.add_edges(switches(search.meter.relation))
    search.run(THOROUGH)
    search.look_further()
    doubt = "" if search.meter.limiting else _near_zero(search, conditions)
    doubt = doubt or (_by_closed_form(search, closed, conditions) if closed else "")
    conclusion = _conclusion(search)
    return (
        _Conclusion("undecided", f"Undecided: {doubt}.")
        if doubt and conclusion.kind == "tested"
        else conclusion
    )


def _near_zero(search: Search, conditions: list[Term]) -> str:
    """Words for a place, between the samples, where the sides meet or a divisor is zero."""
    relation = search.meter.relation
    if point := descend(search):
        return f"the sides seem to meet{wording.near(point)}" if not having(relation, "Or") else ""
    for divisor in divisors(relation) if not having(relation, "Or", "Piecewise") else []:
        nonzero = term("!=", divisor, 0)
        if (
            not search.found["false"]
            and free(divisor) <= free(relation)
            and not refute(nonzero, conditions).proved
        ):
            inner = Search(nonzero, conditions)
            inner.run(CROSS_CHECK)
            if point := descend(inner):
                return f"it seems to divide by zero{wording.near(point)}"
    return ""


def _by_closed_form(search: Search, closed: Term, conditions: list[Term]) -> str:
    """Closed forms reach where sums cannot, such as the billionth harmonic number."""
    guide = Search(closed, conditions)
    guide.run(THOROUGH._replace(points=400))
    guide.look_further()
    finding = guide.simplest("false")
    if finding and (reading := search.suggest(finding.point)) and reading.state == "unsure":
        return f"by sympy's closed form it fails{wording.at(finding.point)}, which could not be confirmed"
    return ""


def _conclusion(search: Search, prover: str = "") -> _Conclusion:
    if finding := search.simplest("false"):
        several = (
            finding.reading.comparison is not search.meter.relation and not finding.reading.comparison.place
        )
        part = f" to {wording.written(finding.reading.comparison)}" if several else ""
        return _Conclusion("false", f"Counterexample{part}: {wording.failure(*finding)}.", finding)
    if finding := search.simplest("undefined"):
        if search.found["false"]:
            return _conclusion(search)
        return _Conclusion("undefined", f"No value: {wording.failure(*finding)}.", finding)
    if not search.sampler.inside:
        return _Conclusion("undecided", "Undecided: no point was found that satisfies its conditions.")
    if prover == "z3":
        return _Conclusion("proved", "Proved by z3.")
    if not prover and (doubt := search.doubt()):
        return _Conclusion(
            "undecided", f"Undecided: the sides cannot be told apart{wording.at(doubt.point)}."
        )
    if not search.found["true"]:
        claim = "sympy finds it true, but" if prover else "no proof was found, and"
        return _Conclusion("undecided", f"Undecided: {claim} its sides could not be computed closely enough.")
    if prover:
        return _Conclusion("proved", f"Proved by {prover}, and cross-checked on {wording.tested(search)}.")
    return _Conclusion("tested", f"Tested on {wording.tested(search)}; not proved.")


def _unrefuted(question: Question, scope: Scope, words: str, *, proved: bool) -> Verdict:
    match scope.expand(question["holds"]):
        case ast.Compare(left=left, ops=[op], comparators=[right]):
            shown = unparse(left), COMPARISONS[type(op)], unparse(right)
        case tree:
            shown = unparse(tree), "is", "true"
    method: Method = "symbolic" if proved else "numeric"
    wanted = question["goal"] == "hold"
    evidence = Evidence(
        method=method, holds=wanted, left=shown[0], relation=shown[1], right=shown[2], detail=words
    )
    if wanted:
        return Verdict("passed", words, [evidence])
    if not proved:
        return Verdict("broken", f"No counterexample was found. {words}", [])
    if question["goal"] == "without":
        return Verdict(
            "failed", f"'{question['dropped']}' is not needed: it holds without. {words}", [evidence]
        )
    return Verdict("failed", f"It is true, so nothing refutes it. {words}", [evidence])


def _counterexample(finding: Sample, *, wanted: bool) -> Evidence:
    point, reading = finding
    comparison = reading.comparison
    if reading.fault:
        exact = not having(comparison, "Integral", "Limit", "Derivative") and reading.fault.how != "diverges"
        left, relation, right = wording.written(reading.fault.part), reading.fault.how, ""
    else:
        exact = reading.gap is not None and not isinstance(reading.gap, Ball)
        left, right = wording.sides(reading)
        # What is shown must be true: for a wanted counterexample, the opposite of the comparison.
        relation = OPPOSITE[comparison.head] if wanted else comparison.head
    detail = f"{wording.written(comparison, 'the relation')} fails{wording.at(point)}"
    method: Method = "exact" if exact else "numeric"
    return Evidence(method=method, holds=wanted, left=left, relation=relation, right=right, detail=detail)


def _hint(question: Question, scope: Scope, relation: Term, conditions: list[Term]) -> str:
    deadline = time.process_time() + HINT_SECONDS
    for name, text in question["spare"].items():
        if not text or time.process_time() > deadline or scope.faults(text, relation=True):
            continue
        try:
            kind = _investigate(relation, [*conditions, _relation(text, scope)]).kind
        except FormulaError:
            continue
        if kind in ("proved", "tested"):
            return f" Assuming '{name}' {'would repair' if kind == 'proved' else 'seems to repair'} it."
    return ""
