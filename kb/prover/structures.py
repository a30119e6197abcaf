"""Which tactics are tried on a comparison of vectors, matrices, expectations or arbitrary sums."""

from contextlib import suppress
from functools import partial

from kb.kernel.algebra import normal
from kb.kernel.words import MEASURES
from kb.prover import averages, determinants, matrices, norms, squares
from kb.prover.citing import use
from kb.prover.draft import ALGEBRA, FAILURES, QUICK, Draft, Stuck, first
from kb.prover.equations import by_reducing, reduced, rewriter
from kb.prover.finite_sums import is_arbitrary
from kb.prover.instances import instantiate
from kb.prover.polynomials import atoms
from kb.prover.reduction import known, present, reduce
from kb.prover.rewriting import Workspace, sides
from kb.prover.signs import by_signs
from kb.prover.smt import by_z3
from kb.terms.term import ZERO, Term, having
from kb.terms.types import is_linear, shape_of

_AVERAGES = {"Sum", "Expectation"}


def is_opaque(claim: Term) -> bool:
    """Whether the tactics for numbers would see nothing in it but unknowns."""
    heads = (*MEASURES, "symbol", "apply", "Expectation", "KroneckerDelta")
    return all(atom.head in heads or is_arbitrary(atom) for atom in atoms(claim.args[0] - claim.args[1]))


def is_spoken_of(draft: Draft, claim: Term) -> bool:
    """Whether the facts mention all of its atoms as they stand, so that it may follow with no rewriting."""
    with suppress(*FAILURES):
        said = {atom for gap in sides(*known(draft)) for atom in atoms(normal(gap), deep=False)}
        return all(not a.args or a in said for gap in sides(claim) for a in atoms(normal(gap), deep=False))
    return False


def compare(draft: Draft, claim: Term, effort: int) -> Term:
    """Its sides have values. Afterwards, even if it fails, the draft has the equations and hints for it."""
    left, right = claim.args
    if any(node.loose for node in having(claim, "index")):
        draft.done.add(matrices.AS_SUMS)
    if having(claim, "table"):
        matrices.write_out(draft)
    reduce(draft, claim)
    instantiate(draft, reduced(draft, left - right))
    reduce(draft, claim)
    attempts = []
    if claim.head == "==":
        attempts.append(
            partial(matrices.by_equations, effort=effort) if is_linear(left.sort) else by_reducing
        )
    if claim.head == "!=" and left.head == "det" and right == ZERO:
        attempts.append(determinants.invertible)
    if (left.head, claim.head) in (("mineig", ">"), ("mineig", ">="), ("opnorm", "<=")):
        attempts.append(partial(_extreme, effort=effort))
    attempts.append(_by_signs)
    attempts += [partial(_with_hints, level=level) for level in range(ALGEBRA, min(effort, 3) + 1)]
    return first(*(partial(attempt, draft, claim) for attempt in attempts))


def _by_signs(draft: Draft, claim: Term) -> Term:
    gap = claim.args[0] - claim.args[1]
    return by_signs(draft, claim, QUICK, rewriter(draft).cited(gap), reduced(draft, gap))


def _extreme(draft: Draft, claim: Term, effort: int) -> Term:
    """A bound on `mineig` or `opnorm`, by what they are the extremes of, or by a lemma."""
    (a,), bound = claim.args[0].args, claim.args[1]
    if any(part.head not in ("mineig", "opnorm") for part in having(bound, *MEASURES)):
        raise Stuck
    attempts = [partial(use, draft, "inverse-definite", A=a.args[0])] if a in matrices.inverses(a) else []
    attempts.append(
        partial(draft.apply, f"extremal {claim.head}", *claim.args, effort=min(effort, ALGEBRA + 1))
    )
    if claim.head == ">" and any(having(fact, "det") for fact in draft.facts):
        attempts.append(partial(use, draft, "det-singular", A=a))
    if a.head == "-" and all(side in matrices.inverses(side) for side in a.args):
        attempts.append(partial(use, draft, "inverse-antitone", B=a.args[0].args[0], A=a.args[1].args[0]))
    if a.head == "*":
        attempts.append(partial(use, draft, "commuting-product", A=a.args[0], B=a.args[-1]))
    for attempt in attempts:
        with suppress(*FAILURES):
            attempt()
        if draft.knows(claim):
            return claim
    raise Stuck


def _with_hints(draft: Draft, claim: Term, level: int) -> Term:
    """Each level looks for more facts, and asks z3 whether they suffice."""
    before = len(draft.hints), len(draft.equations)
    facts = [fact for fact in known(draft) if not fact.free.isdisjoint(claim.free)]
    parts = present(draft, [claim, *facts])
    heads = {part.head for part in parts} | {
        node.head for each in (claim, *facts) for node in having(each, *_AVERAGES)
    }
    if level == 2:
        matrices.complete(draft, 8)
    if level == 3 and any(n.isdecimal() and n != "1" for part in parts for n in shape_of(part.args[0].sort)):
        matrices.write_out(draft)
    if heads & _AVERAGES:
        with suppress(*FAILURES):
            (averages.plain_bounds, averages.hints, partial(averages.by_terms, effort=2))[level - 1](
                draft, claim
            )
    if level < 3 and any(part.head == "det" for part in present(draft, [claim])):
        determinants.hints(draft, claim, present(draft, [claim, *facts, *draft.hints]))
    reduce(draft, claim, *draft.hints[before[0] :])
    if level < 3 and (heads.intersection(MEASURES) or is_linear(claim.args[0].sort)):
        parts = list(dict.fromkeys([*present(draft, [claim]), *present(draft, facts)]))
        with suppress(*FAILURES):
            squares.hints(draft, claim, facts, parts, thorough=level > ALGEBRA)
        with suppress(*FAILURES):
            norms.hints(draft, parts)
    if level > ALGEBRA and before == (len(draft.hints), len(draft.equations)):
        raise Stuck
    return first(
        partial(by_reducing, draft, claim), lambda: by_z3(draft, claim, Workspace(draft, sides(claim)))
    )
