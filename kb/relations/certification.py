"""The one way in which a check becomes certified: the kernel accepts a certificate for its goal. No sympy."""

import json
from contextlib import suppress
from typing import Any

from kb.formulas.display import as_written, source_of, variable_of
from kb.formulas.usage import require_sound
from kb.kernel.certificate import Line, check
from kb.kernel.inference import Refusal
from kb.model.results import Evidence, Method, Proof, ProofLine, Result, StepResult, blank
from kb.notation.plurals import counted
from kb.terms.binding import body_at
from kb.terms.errors import FormulaError
from kb.terms.goal import Goal, goal_of
from kb.terms.prefix import prefix
from kb.terms.question import Question, scope_of
from kb.terms.reader import read
from kb.terms.scope import Scope
from kb.terms.source import unparse
from kb.terms.term import Term, conjuncts, having


def sound_goal(question: Question) -> Goal:
    """Raises the first `FormulaError` that lint would find."""
    for text in (question["holds"], *question.get("steps", ())):
        require_sound(text, scope_of(question), relation=True)
    for values in (question.get("where", {}), *(given["values"] for given in question.get("given", ()))):
        for text in values.values():
            require_sound(text, scope_of(question), function=True)
    for given in question.get("given", ()):
        sound_goal(given["question"])
    for name, text in question["conditions"].items():
        if text:
            require_sound(text, scope_of(question, name), relation=True)
    return goal_of(question)


def certified(question: Question, certificate: Any) -> Result:
    """The result of a check that this certificate proves. Raises `Refusal` if it does not."""
    goal = _readable(question)
    if question["goal"] != "hold":
        raise Refusal("the check looks for a counterexample")
    lines = check(goal, certificate)
    words = certified_words(goal, lines)
    proof = Proof(
        certificate={key: certificate[key] for key in ("point", "meets", "proof")},
        symbols=dict(
            each.value for term in (*goal.claims, *goal.hypotheses, *goal.given) for each in term.free
        ),
        lines=[_line(line._replace(rule="supposed") if _is_supposed(line, goal) else line) for line in lines],
    )
    evidence = [relation_shown(question, "symbolic", words)]
    result = blank("passed", words) | {"method": "symbolic", "evidence": evidence, "proof": json.dumps(proof)}
    if goal.steps:
        result["steps"] = [
            StepResult(outcome="passed", certified=True, message="Certified.") for _ in goal.steps
        ]
    return result


def certified_steps(question: Question, partial: Any) -> int:
    """How many of the first steps this certificate proves. Raises `Refusal`."""
    goal = _readable(question)
    count = partial.get("steps") if isinstance(partial, dict) else None
    if not isinstance(count, int) or not 0 < count <= len(goal.steps):
        raise Refusal("it does not say how many steps it proves")
    check(goal._replace(steps=goal.steps[: count - 1], relation=goal.steps[count - 1]), partial)
    return count


def _readable(question: Question) -> Goal:
    try:
        return sound_goal(question)
    except FormulaError as error:
        raise Refusal(f"the check cannot be read: {error.message}") from None


def _is_supposed(line: Line, goal: Goal) -> bool:
    return line.rule == "condition" and line.fact in goal.supposed


def _line(line: Line) -> ProofLine:
    variable = list(line.variable.value) if line.variable else []
    return ProofLine(
        depth=line.depth, rule=line.rule, fact=prefix(line.fact), uses=sorted(line.uses), let=variable
    )


def certified_words(goal: Goal, lines: list[Line]) -> str:
    steps = sum(line.rule not in ("condition", "given", "assume", "show") for line in lines)
    on_trust = sum(line.rule.startswith("z3") for line in lines)
    size = f"a proof of {counted(steps, 'step')}" if steps else "it outright"
    by_z3 = f", {'by' if steps == 1 else f'{on_trust} of them by'} z3" if on_trust else ""
    return f"Certified: the kernel accepted {size}{by_z3}.{supposing(goal)}"


def supposing(goal: Goal) -> str:
    """A sentence on the hypotheses that kb added, if there are any."""
    clauses, means = [], dict[str, dict[str, None]]()
    for fact in goal.supposed:
        moved, guards = [], []
        while fact.head in ("implies", "forall"):
            if fact.head == "implies":
                guards += conjuncts(fact.args[0])
            else:
                moved += [variable_of(fact)] * (fact.value[0] != "outcome")
            fact = fact.args[1] if fact.head == "implies" else body_at(fact, variable_of(fact))
        if fact.args[0].head == "Expectation":
            means.setdefault(_for_every(moved, guards), {})[_faithful(fact.args[0])] = None
        else:
            clauses.append(f"{_faithful(fact.args[0])} {'is smooth' if fact.head == 'smooth' else 'exists'}")
    for where, names in means.items():
        clauses.append(f"{', '.join(names)} {'are' if len(names) > 1 else 'is'} finite{where}")
    return f" It is supposed that {' and that '.join(clauses)}." if clauses else ""


def _faithful(term: Term) -> str:
    """Its author's words, unless a value or an argument has since been put into them."""
    with suppress(FormulaError):
        if read(words := source_of(term), Scope(dict(each.value for each in term.free), {})) == term:
            return words
    return unparse(as_written(term))


def _for_every(moved: list[Term], guards: list[Term]) -> str:
    if not moved:
        return ""
    names = ", ".join(each.name for each in moved)
    limits = " and ".join(_faithful(each) for each in guards if not _asks_for_a_value(each))
    return f" for every {names}" + f" with {limits}" * bool(limits)


def _asks_for_a_value(guard: Term) -> bool:
    return bool(having(guard, "defined")) or (guard.head == "==" and guard.args[0] == guard.args[1])


def relation_shown(question: Question, method: Method, words: str) -> Evidence:
    """The relation itself, as the evidence of a check that found no counterexample."""
    tree = scope_of(question).expand(question["holds"])
    if tree.head == "compare" and len(tree.args) == 2:
        left, relation, right = unparse(tree.args[0]), tree.value[0], unparse(tree.args[1])
    else:
        left, relation, right = unparse(tree), "is", "true"
    return Evidence(
        method=method,
        holds=question["goal"] == "hold",
        left=left,
        relation=relation,
        right=right,
        detail=words,
    )
