"""Which tactics are tried on a claim, and in what order."""

from contextlib import suppress
from functools import partial

from kb.kernel.context import is_finite_comparison, strict_parts
from kb.kernel.inference import defined
from kb.kernel.rules.derivatives import derivative
from kb.kernel.words import MEASURES
from kb.prover import (
    distributions,
    finite_sums,
    growth,
    inequalities,
    integrability,
    integrals,
    limits,
    means,
    structures,
    sums,
)
from kb.prover.draft import ALGEBRA, FAILURES, QUICK, Draft, Stuck, first
from kb.prover.draft import CALCULUS as FULL_EFFORT
from kb.prover.instances import instantiate
from kb.prover.matching import about, cite
from kb.prover.polynomials import listed, summands
from kb.prover.rewriting import Style, Workspace, sides
from kb.prover.samples import may_hold
from kb.prover.signs import by_ball, by_signs
from kb.prover.smt import by_z3
from kb.terms.binding import body_at
from kb.terms.domains import domain
from kb.terms.sorts import CALCULUS, NUMBERS, PREDICATES, SIGNS
from kb.terms.term import INFINITIES, ZERO, Term, conjuncts, having, make, negated, walk
from kb.terms.types import is_linear
from kb.terms.vocabulary import GROWTH

_RELATIONS = {
    "independent": distributions.independent, "iid": distributions.independent,
    "same_law": distributions.same_law, "law": distributions.has_law,
}  # fmt: skip


def attack(draft: Draft, claim: Term, effort: int) -> None:
    match claim.head, claim.args:
        case "and", parts:
            for part in parts:
                draft.prove(part, effort)
        case "forall" | "implies", _:
            _general(draft, claim, effort)
        case "smooth", [function]:
            draft.apply("polynomial", function)
        case head, _ if head in _RELATIONS:
            _RELATIONS[head](draft, claim)
        case head, _ if head in GROWTH:
            growth.prove(draft, claim, effort)
        case "not", _:
            raise Stuck
        case _ if not draft.is_plausible(claim):
            raise Stuck
        case _ if draft.structured and (choice := _open_choice(draft, claim)):
            draft.apply("cases", claim, draft.apply("either", choice), effort=effort)
        case _:
            try:
                {"defined": _has_value, "or": _disjunction}.get(claim.head, _comparison)(draft, claim, effort)
            except FAILURES as failure:
                if effort <= ALGEBRA:
                    raise
                try:
                    _by_cases(draft, claim, effort)
                except FAILURES:
                    raise failure from None


def _open_choice(draft: Draft, claim: Term) -> Term | None:
    """The condition of a choice that could go either way."""
    instantiate(draft, claim)
    for condition in (node.args[0] for node in having(claim, "if") if not node.loose):
        if not (draft.can(condition) or draft.can(negated(condition))) and draft.can(
            defined(condition), ALGEBRA
        ):
            return condition
    return None


def _general(draft: Draft, claim: Term, effort: int) -> None:
    variable = draft.variable(claim.value[0], claim) if claim.head == "forall" else None
    assumed, shown = (body_at(claim, variable) if variable else claim).args
    inner = draft.inner(variable, assumed)
    try:
        inner.prove(shown, effort)
    except FAILURES:
        with suppress(*FAILURES):
            draft.close(inner, variable, assumed, _by_contradiction(inner, shown))
            return
        draft.doubts += [
            each for each in inner.doubts if each.free <= draft.symbols and each not in draft.doubts
        ]
        raise
    draft.close(inner, variable, assumed, shown)


def _by_contradiction(draft: Draft, claim: Term) -> Term:
    if draft.samples:
        raise Stuck
    absurd = make("or")
    by_z3(draft, absurd, Workspace(draft, []))
    return draft.apply("cases", claim, absurd)


def _has_value(draft: Draft, claim: Term, effort: int) -> None:
    (term,) = claim.args
    for part in term.args if term.head in (*SIGNS, "and", "or", "implies") else strict_parts(term):
        draft.prove(defined(part), effort)
    if draft.knows(claim):
        return
    if term.head == "forall" or (
        draft.structured and finite_sums.is_arbitrary(term) and not having(term, "Expectation")
    ):
        draft.apply("exists", term, effort=max(effort, ALGEBRA))
    elif term.head == "Expectation":
        first(lambda: evaluate(draft, term, effort), lambda: integrability.finite(draft, term))
    elif term.head in (*CALCULUS, "if"):
        first(
            lambda: evaluate(draft, term, effort),
            lambda: draft.apply("exists", term, effort=max(effort, ALGEBRA)),
        )
    elif is_linear(term.sort):
        draft.prove(domain(term), max(effort, ALGEBRA))
    elif term.sort in NUMBERS:
        # A condition that rules out poles is never met by signs alone.
        has_poles = having(domain(term), "floor") and any(having(fact, "floor") for fact in draft.facts)
        if not draft.can(domain(term), max(effort, ALGEBRA) if has_poles else effort):
            for condition in having(domain(term), *SIGNS)[:1] if effort else ():
                draft.doubt(condition)
            raise Stuck


def evaluate(draft: Draft, node: Term, effort: int = ALGEBRA) -> Term:
    """The fact that gives a sum, an integral, a limit, a derivative or a choice its value."""
    if node not in draft.values:
        # A node that has since been shown to exist is worth a second try.
        attempt = "value", node, draft.structured and draft.knows(defined(node))
        if attempt in draft.failed or node in draft.sought:
            raise Stuck
        draft.failed[attempt] = effort
        ways = {
            "if": _choice,
            "Derivative": _derivative,
            "Limit": limits.evaluate,
            "Integral": integrals.evaluate,
            "Expectation": means.evaluate,
            "Sum": _sum,
        }
        with draft.seeking(node):
            draft.values[node] = ways.get(node.head, sums.evaluate)(draft, node)
    return draft.values[node]


def _sum(draft: Draft, node: Term) -> Term:
    if draft.structured and finite_sums.is_arbitrary(node):
        return finite_sums.evaluate(draft, node)
    return sums.evaluate(draft, node)


def _choice(draft: Draft, node: Term) -> Term:
    for which, condition in (("first", node.args[0]), ("second", negated(node.args[0]))):
        if draft.can(condition, ALGEBRA):
            return draft.apply(f"branch {which}", node)
    draft.doubt(node.args[0])
    raise Stuck


def _derivative(draft: Draft, node: Term) -> Term:
    with suppress(*FAILURES):
        return draft.apply("derivative", node)
    for premise in derivative("", node).premises:
        if premise.head == "!=" and not draft.can(premise, ALGEBRA):
            if draft.can(negated(premise), ALGEBRA):
                return limits.by_quotients(draft, node)
            draft.doubt(premise)
    raise Stuck


def _disjuncts(claim: Term) -> list[Term]:
    return [each for part in claim.args for each in _disjuncts(part)] if claim.head == "or" else [claim]


def _implication(draft: Draft, claim: Term, effort: int) -> None:
    """Supposes each part of a disjunction but the last to be false."""
    if any(draft.can(part) for part in claim.args if part.head in SIGNS and not having(part, *MEASURES)):
        return
    *premises, conclusion = _disjuncts(claim)
    if premise := next((part for part in premises if not draft.knows(negated(part))), None):
        draft.apply("cases", claim, draft.apply("either", premise), effort=effort)
        return
    try:
        draft.prove(conclusion, effort)
    except Stuck as failure:
        with suppress(*FAILURES):
            by_z3(draft, claim, Workspace(draft, sides(claim)))
            return
        raise failure


def _disjunction(draft: Draft, claim: Term, effort: int) -> None:
    is_structured = any(is_linear(p.sort) or p.head in ("apply", "forall", *PREDICATES) for p in walk(claim))
    is_written_so = claim.written and claim.written.head == "call"
    if effort and claim.args and (is_written_so or (draft.structured and is_structured)):
        _implication(draft, claim, effort)
        return
    for level in dict.fromkeys((QUICK, min(effort, ALGEBRA), effort)):
        if any(draft.is_plausible(part) and draft.can(part, level) for part in claim.args):
            return
        if level <= ALGEBRA and not having(claim, "defined", "oo") and draft.can(defined(claim), level):
            with suppress(*FAILURES):
                by_z3(draft, claim, Workspace(draft, sides(claim)) if level else None)
                return
    if effort > ALGEBRA and draft.can(defined(claim), ALGEBRA):
        with suppress(*FAILURES):
            by_z3(draft, claim, Workspace(draft, sides(claim)))
            return
    if effort > ALGEBRA and having(claim, "Mod"):
        with suppress(*FAILURES):
            inequalities.by_residues(draft, claim)
            return
    for part in claim.args:
        for comparison in having(part, *SIGNS):
            draft.doubt(comparison)
    raise Stuck


def _comparison(draft: Draft, claim: Term, effort: int) -> None:
    left, right = claim.args
    if not is_finite_comparison(claim):
        if right not in INFINITIES or left.head not in CALCULUS:
            raise Stuck
        evaluate(draft, left)
        return
    # A split that only gave a limit or a sum its existence would lose its value.
    draft.prove(defined(claim), min(effort, ALGEBRA) if having(claim, *CALCULUS, "if") else effort)
    if draft.structured and effort and not draft.knows(claim) and _settles(draft, claim, effort):
        return
    if is_linear(left.sort):
        return
    # A sum that is only supposed or known to exist may still have a value that can be found.
    said = [
        fact
        for fact in draft.facts
        if fact.head not in ("defined", "implies") and (fact.free or not claim.free)
    ]
    for node in having(make("list", claim, *said), *CALCULUS, "if") if effort else ():
        if not node.loose and draft.knows(defined(node)):
            with suppress(*FAILURES):
                evaluate(draft, node)
    if draft.knows(claim):
        return
    is_plain = not any(node in draft.values for node in having(claim, *CALCULUS, "if"))
    attempts = [lambda: by_ball(draft, claim)] if not claim.free and claim.head != "==" else []
    attempts.append(lambda: by_signs(draft, claim))
    if effort:
        attempts.append(lambda: _by_rewriting(draft, claim, "full", with_z3=False))
    if is_plain and (claim.head != "==" or not effort):
        attempts.append(lambda: by_z3(draft, claim))
    if effort and claim.head != "==":
        attempts.append(lambda: _by_exponents(draft, claim))
    if effort and claim.head != "==" and any(part.sort == "complex" for part in walk(claim)):
        attempts.append(lambda: _by_rewriting(draft, claim, "light", with_z3=True))
    if effort:
        attempts.append(partial(draft.briefly, partial(_by_rewriting, draft, claim, "full", with_z3=True)))
        if any(about(part.head, "closed") for part in having(claim, "fibonacci", "lucas", "chebyshevt")):
            attempts.append(lambda: _by_rewriting(draft, claim, "closed", with_z3=True))
    if effort > ALGEBRA:
        attempts.append(lambda: inequalities.by_analysis(draft, claim, effort))
    first(*attempts)


def _settles(draft: Draft, claim: Term, effort: int) -> bool:
    """Tries the tactics for structures. False if those for numbers may yet do better."""
    is_numeric = not having(claim, "apply", "Expectation", *MEASURES) and not is_linear(claim.args[0].sort)
    at_once = [partial(by_z3, draft, claim)] * (is_numeric or structures.is_spoken_of(draft, claim))
    with suppress(*FAILURES):
        first(*at_once, partial(structures.compare, draft, claim, effort))
        return True
    if is_numeric or not structures.is_opaque(claim):
        return False
    is_sequence = any(call.loose or call.args[1].sort == "integer" for call in having(claim, "apply"))
    if is_sequence and effort == FULL_EFFORT and claim in conjuncts(draft.about):
        inequalities.by_induction(draft, claim, effort)
    return True


def _by_exponents(draft: Draft, claim: Term) -> Term:
    """By the sign of a long exponent as a whole, which splitting it would hide."""
    powers = [each for each in having(claim, "exp") if each.sort == "real" and not each.loose]
    if len(powers) != 1 or len(summands(exponent := powers[0].args[0])) < 2:
        raise Stuck
    draft.prove(make("<=", exponent, 0), QUICK)
    draft.hints.append(cite(draft, "exp-below-one", u=exponent))
    return by_z3(draft, claim)


def _by_rewriting(draft: Draft, claim: Term, style: Style, *, with_z3: bool) -> Term:
    (gap,) = sides(claim)
    workspace = Workspace(draft, [gap], style)
    simplest = workspace.simplest(gap)
    if claim.head == "==" and simplest != ZERO and simplest.sort == "complex":
        with suppress(*FAILURES):
            return draft.apply("arithmetic", claim, listed(*workspace.equations))
        workspace.add([make("re", gap), make("im", gap)])
        with suppress(*FAILURES):
            return draft.apply("arithmetic", claim, listed(*workspace.equations))
    if workspace.equations and (simplest == ZERO or (claim.head != "==" and not with_z3)):
        return by_signs(draft, claim, QUICK, workspace.cited([gap]), simplest)
    if not with_z3:
        raise Stuck
    return by_z3(draft, claim, workspace)


def _by_cases(draft: Draft, claim: Term, effort: int) -> None:
    """On a disjunction that is known, or on something that it would have helped to know."""
    known = [fact for fact in draft.facts if fact.head == "or" and not any(map(draft.knows, fact.args))]
    for doubt in [*known, *(each for each in draft.doubts if each.free and each.free <= draft.symbols)][:6]:
        outcomes = {may_hold(doubt, sample) for sample in draft.samples}
        if doubt not in known:
            if not draft.can(defined(doubt), ALGEBRA) or (
                len(outcomes) < 2 and (draft.can(doubt) or draft.can(negated(doubt)))
            ):
                continue
            doubt = draft.apply("either", doubt)
        draft.apply("cases", claim, doubt, effort=effort if len(draft.facts) < 12 else effort - 1)
        return
    raise Stuck
