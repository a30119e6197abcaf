"""Which tactics are tried on a comparison of vectors, matrices, expectations or arbitrary sums."""

from contextlib import suppress
from functools import partial

from kb.kernel.words import MEASURES
from kb.prover import averages, determinants, geometry, matrices
from kb.prover.citing import hint, note, use
from kb.prover.draft import ALGEBRA, FAILURES, Draft, Stuck, first
from kb.prover.equations import by_reducing, reduced, rewriter
from kb.prover.instances import instantiate
from kb.prover.reduction import known, present, reduce
from kb.prover.rewriting import Workspace, sides
from kb.prover.signs import by_signs
from kb.prover.smt import by_z3
from kb.terms.term import ZERO, Term, having, make
from kb.terms.types import is_linear, shape_of

_TURNED = {"<": ">", "<=": ">=", ">": "<", ">=": "<="}


def compare(draft: Draft, claim: Term, effort: int) -> Term:
    """Its sides have values. What is not closed here is left to the tactics for numbers."""
    if any(node.loose for node in having(claim, "index")):
        draft.done.add("entries")
    reduce(draft, claim)
    left, right = claim.args
    gap = left - right
    instantiate(draft, reduced(draft, gap))
    reduce(draft, claim)
    if right == ZERO and left.head in ("Sum", "Expectation") and claim.head in (">", ">=", "!="):
        if claim.head == ">=":
            note(draft, partial(averages.at_least_zero, draft, left))
            reduce(draft, *draft.hints[-1:])
        elif left.head == "Expectation":
            hint(draft, "mean-positive", X=make("lambda", *left.args, value=left.value))
    if claim.head == "==":
        with suppress(*FAILURES):
            return (
                matrices.by_equations(draft, claim, effort)
                if is_linear(left.sort)
                else by_reducing(draft, claim)
            )
    if claim.head == "!=" and left.head == "det" and right == ZERO:
        with suppress(*FAILURES):
            return determinants.invertible(draft, claim)
    with suppress(*FAILURES):
        return _extreme(draft, claim, effort)
    if not is_linear(left.sort):
        with suppress(*FAILURES):
            return by_signs(draft, claim, 0, rewriter(draft).cited(gap), reduced(draft, gap))
    return first(*(partial(_with_hints, draft, claim, level) for level in range(ALGEBRA, min(effort, 3) + 1)))


def _extreme(draft: Draft, claim: Term, effort: int) -> Term:
    """A bound on `mineig` or `opnorm`, by what they are the extremes of."""
    node, bound = claim.args
    if (node.head, claim.head) not in (("mineig", ">"), ("mineig", ">="), ("opnorm", "<=")):
        raise Stuck
    a = node.args[0]
    if node.head == "opnorm" and having(bound, "opnorm", "norm", "trace"):
        raise Stuck
    with suppress(*FAILURES):
        if bound == ZERO and a in matrices.inverses(a):
            return use(draft, "inverse-definite", A=a.args[0])
    with suppress(*FAILURES):
        return draft.apply(f"extremal {claim.head}", node, bound, effort=min(effort, ALGEBRA + 1))
    if bound == ZERO and claim.head == ">" and any(having(fact, "det") for fact in draft.facts):
        return use(draft, "det-singular", A=a)
    if a.head == "-" and all(side in matrices.inverses(side) for side in a.args):
        return use(draft, "inverse-antitone", B=a.args[0].args[0], A=a.args[1].args[0])
    raise Stuck


def _with_hints(draft: Draft, claim: Term, level: int) -> Term:
    """Each level looks for more facts, and asks z3 whether they suffice."""
    parts, before = present(draft, [claim, *known(draft)]), (len(draft.hints), len(draft.equations))
    heads = {part.head for part in parts}
    if level == 2 and not heads.isdisjoint(("Sum", "Expectation")):
        averages.hints(draft, claim)
    if level == 2:
        matrices.complete(draft, 8)
    if level == 3 and not heads.isdisjoint(("Sum", "Expectation")) and claim.head != "!=":
        with suppress(*FAILURES):
            averages.by_terms(draft, claim, ALGEBRA)
    if level == 3 and any(n.isdecimal() and n != "1" for part in parts for n in shape_of(part.args[0].sort)):
        draft.done = {each for each in draft.done if each[0] != "law"} | {"entrywise"}
    if "det" in {part.head for part in present(draft, [claim])} and level < 3:
        for atom in (
            part for part in present(draft, [claim, *known(draft), *draft.hints]) if part.head == "det"
        ):
            with suppress(*FAILURES):
                determinants.hints(draft, atom, parts, is_ordered=claim.head not in ("==", "!="))
    reduce(draft, claim, *draft.hints[before[0] :])
    if level < 3 and (not heads.isdisjoint(MEASURES) or is_linear(claim.args[0].sort)):
        with suppress(*FAILURES):
            geometry.hints(draft, claim, thorough=level > ALGEBRA)
    if level > ALGEBRA and before == (len(draft.hints), len(draft.equations)):
        raise Stuck
    return first(
        partial(by_reducing, draft, claim), lambda: by_z3(draft, claim, Workspace(draft, sides(claim)))
    )
