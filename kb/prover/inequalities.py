"""What algebra cannot show: by monotonicity, logarithms, induction, and bounds on sums and integrals."""

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from functools import partial
from itertools import islice
from math import lcm

from kb.kernel.algebra import normal
from kb.kernel.inference import defined, equal
from kb.kernel.ranges import is_finite, span
from kb.kernel.rules.termwise import successor
from kb.kernel.slopes import differentiated
from kb.prover import hints
from kb.prover.draft import ALGEBRA, FAILURES, Draft, Stuck, first, stuck
from kb.prover.induction import least_value
from kb.prover.matching import cite
from kb.prover.polynomials import (
    atoms,
    coefficients,
    factored,
    fraction,
    listed,
    monomials,
    root_of_linear,
    size,
    summands,
)
from kb.prover.rewriting import Workspace, sides, simplified
from kb.prover.samples import seen_signs, value
from kb.prover.signs import by_signs, sign_of
from kb.prover.smt import by_z3, relevant
from kb.terms.binding import bind, body_at, substituted, whenever
from kb.terms.sorts import CALCULUS, SIGNS
from kb.terms.term import (
    INFINITIES,
    INFINITY,
    ONE,
    TRUE,
    ZERO,
    Term,
    having,
    is_within,
    make,
    number,
    with_args,
)

MAX_MODULUS = 60
_LANDMARKS = (number(2), number(4), number(Fraction(1, 2)), -ONE, make("E"), ONE / make("E"))
_MIRROR = {"<": ">", "<=": ">=", ">": "<", ">=": "<=", "==": "==", "!=": "!="}
_WEAK = {"<": "<=", ">": ">="}


def by_analysis(draft: Draft, claim: Term, effort: int) -> Term:
    (gap,) = sides(claim)
    light = Workspace(draft, [gap], "light").simplest(gap)
    if not any(atom.args and atom.free for atom in atoms(light)):
        raise Stuck
    if claim.head == "!=":
        return sign_of(draft, gap, effort, strict=True)
    is_discrete = bool(having(light, "Sum", "Product", "gamma", "fibonacci", "binomial", "harmonic"))
    is_elementary = is_within(gap, "real") and not having(light, *CALCULUS)
    tactics = [
        (bool(having(claim, "Mod", "floor")), lambda: by_residues(draft, claim)),
        (claim.head != "==" and not is_discrete, lambda: _by_factors(draft, claim, effort)),
        (is_elementary and not is_discrete, lambda: _by_monotony(draft, claim, light, effort)),
        (any(each.sort == "integer" for each in light.free), lambda: by_induction(draft, claim, effort)),
        (bool(having(claim, "Sum", "Integral")), lambda: _by_bounds(draft, claim, light, effort)),
        (claim.head != "==" and is_discrete, lambda: _by_factors(draft, claim, effort)),
        (is_elementary and is_discrete, lambda: _by_monotony(draft, claim, light, effort)),
        (is_elementary, lambda: _by_boxes(draft, claim, effort)),
    ]
    return first(*(partial(draft.briefly, tactic) for applies, tactic in tactics if applies))


def _conclude(draft: Draft, claim: Term, *facts: Term) -> Term:
    """The claim, from some new facts and algebra."""
    draft.facts += facts
    try:
        workspace = Workspace(draft, sides(claim))
        return by_z3(draft, claim, workspace)
    finally:
        del draft.facts[len(draft.facts) - len(facts) :]


def _by_factors(draft: Draft, claim: Term, effort: int) -> Term:
    """Each factor on its own, and one with two positive terms through their logarithms."""
    (gap,) = sides(claim)
    workspace = Workspace(draft, [gap])
    simplest = workspace.simplest(gap)
    powers = [p for p in factored(simplest).powers if not any(draft.can(make(h, p[0], 0)) for h in "<>")]
    if len(powers) > 1 or (powers and size(powers[0][0]) < size(simplest) - 3):
        with suppress(*FAILURES):
            return by_signs(draft, claim, effort - 1, workspace.cited([gap]), simplest)
    terms = monomials(fraction(simplest)[0])
    if len(terms) != 2 or not having(simplest, "exp", "**"):
        raise Stuck
    pair = [each._replace(coefficient=abs(each.coefficient)).term for each in terms]
    if seen_signs(pair[0] - pair[1], draft.samples) - {0} != {-1}:
        pair.reverse()
    logs = [make("log", each) for each in pair]
    draft.prove(defined(logs[1] - logs[0]))
    head = ">" if 0 not in SIGNS[claim.head] else ">="
    known = draft.prove(make(head, simplified(draft, logs[1] - logs[0]), 0), effort)
    draft.facts.append(known)
    try:
        rises = draft.inner(None, make("<", pair[1], pair[0]))
        lemma = cite(rises, "log-rises", p=pair[1], q=pair[0])
        return _conclude(draft, claim, draft.close(rises, None, make("<", pair[1], pair[0]), lemma))
    finally:
        draft.facts.remove(known)


def _by_monotony(draft: Draft, claim: Term, light: Term, effort: int) -> Term:
    """From a point at which it holds, and the sign of a derivative on the way from there."""
    head, gap = (
        (claim.head, light) if claim.head in (">", ">=", "==") else (_MIRROR[claim.head], normal(-light))
    )
    plans = []
    for x in sorted(gap.free, key=lambda each: each.name):
        for form in _forms(draft, gap, x) if x.sort in ("real", "integer") else ():
            with suppress(*FAILURES):
                t = draft.variable("real")
                function = bind("lambda", t, substituted(form, {x: t}))
                slope = normal(differentiated(body_at(function, t), t)[0])
                cost = sum(size(atom) for atom in atoms(fraction(slope)[0]) if atom.args and t in atom.free)
                for anchor in islice(_anchors(draft, function, x, t, slope, head), 2):
                    plans.append(((cost, anchor in INFINITIES, size(slope)), function, x, anchor))
    for _, function, x, anchor in sorted(plans, key=lambda plan: plan[0])[:3]:
        with suppress(*FAILURES):
            return _conclude(
                draft,
                claim,
                draft.briefly(partial(_from_anchor, draft, head, function, x, anchor, effort - 1)),
            )
    raise Stuck


def _forms(draft: Draft, gap: Term, x: Term) -> Iterator[Term]:
    """Positive multiples of the gap. One may lose its hardest atom when it is differentiated."""
    yield gap
    top, bottom = fraction(gap)
    divisors = [ONE / bottom] if x in bottom.free else []
    for atom in atoms(top, deep=False):
        if atom.args and x in atom.free:
            with suppress(*FAILURES):
                parts = coefficients(top, atom)
                divisors.append(atom / bottom if atom.head == "exp" else parts[-1] / bottom)
    for divisor in dict.fromkeys(map(normal, divisors)):
        with suppress(*FAILURES):
            if x in divisor.free and (sign := sign_of(draft, divisor, strict=True).head) != "!=":
                yield normal(gap / divisor * (1 if sign == ">" else -1))


def _anchors(draft: Draft, function: Term, x: Term, t: Term, slope: Term, head: str) -> Iterator[Term]:
    """Points from which the samples say that the function only rises, whichever way it is followed."""
    candidates = [ZERO, ONE, *(each for each in function.free if is_within(each, "real"))]
    for gap in (
        *sides(*(fact for fact in draft.facts if x in fact.free)),
        *(atom.args[0] for atom in atoms(body_at(function, x)) if len(atom.args) == 1),
    ):
        with suppress(*FAILURES):
            candidates.append(root_of_linear(gap, x))
    for factor, _ in factored(slope).powers if slope != ZERO else ():
        with suppress(*FAILURES):
            candidates.append(_root(factor, t))
    far = [number(2**40), number(-(2**40))]
    for anchor in dict.fromkeys([*candidates, *far, *_LANDMARKS]):
        there = seen_signs(body_at(function, anchor), draft.samples)
        if anchor in far:
            if not all(abs(value(body_at(function, anchor), s)) < 1e-3 for s in draft.samples):
                continue
        elif not there or not there <= SIGNS[head] | {0} or not is_within(anchor, "real"):
            continue
        shares = (
            [Fraction(1, 2**40), Fraction(1, 2**35)]
            if anchor in far
            else [Fraction(1, 9), Fraction(1, 2), Fraction(8, 9)]
        )
        rises = [substituted(slope, {t: x + (anchor - x) * share}) * (x - anchor) for share in shares]
        if all((seen := seen_signs(each, draft.samples)) and seen <= SIGNS[head] | {0} for each in rises):
            yield anchor if anchor not in far else INFINITY if anchor == far[0] else -INFINITY


def _root(factor: Term, t: Term) -> Term:
    """Where a factor that is linear in t, or in an exponential, logarithm or root of it, is zero."""
    moving, *others = [atom for atom in atoms(factor, deep=False) if t in atom.free] or stuck().args
    rest, slope, *higher = coefficients(factor, moving)
    target = normal(-rest / slope)
    if others or higher or moving.head not in ("symbol", "exp", "log", "**"):
        raise Stuck
    if moving.head == "**":
        target = target ** normal(ONE / moving.args[1])
    elif moving != t:
        target = make("log" if moving.head == "exp" else "exp", target)
    return root_of_linear((moving.args[0] if moving.args else t) - target, t)


def _from_anchor(draft: Draft, head: str, function: Term, x: Term, anchor: Term, effort: int) -> Term:
    claim = make(head, body_at(function, x), 0)
    if anchor in INFINITIES:
        return _from_infinity(draft, claim, function, x, anchor, effort)
    at_anchor = body_at(function, anchor)
    exactly = not draft.is_plausible(make(head, at_anchor, 0)) or 0 in seen_signs(at_anchor, draft.samples)
    weak = _WEAK.get(head, head)
    start = draft.prove(make(weak if exactly else head, at_anchor, 0), effort)
    strict = head if exactly else weak

    def on_side(inner: Draft, right: bool) -> Term:
        ends, sign = ((anchor, x), strict) if right else ((x, anchor), _MIRROR[strict])
        return _conclude(inner, claim, start, inner.apply(f"monotone {sign}", function, *ends, effort=effort))

    right = make(">=", x, anchor)
    for is_right, known in ((True, right), (False, make("<=", x, anchor))):
        if draft.can(known, ALGEBRA):
            return on_side(draft, is_right)
    split = draft.apply("either", right)
    for case in split.args:
        inner = draft.inner(None, case)
        draft.close(inner, None, case, on_side(inner, case == right))
    return draft.apply("cases", claim, split)


def _from_infinity(draft: Draft, claim: Term, function: Term, x: Term, end: Term, effort: int) -> Term:
    """What falls towards a limit is above it. A strict bound is first taken one step out."""
    t, way = draft.variable("real"), INFINITIES[end]
    start, facts = x, []
    if claim.head == ">":
        start = x + way
        facts.append(
            draft.apply(f"monotone {'<' if way > 0 else '>'}", function, *(x, start)[::way], effort=effort)
        )
    beyond = make(">", t * way, start * way)
    inner = draft.inner(t, beyond)
    fact = inner.apply(f"monotone {'<=' if way > 0 else '>='}", function, *(start, t)[::way], effort=effort)
    shown = make("<=", body_at(function, t), body_at(function, start))
    draft.close(inner, t, beyond, inner.prove(shown) if fact != shown else fact)
    node = bind("Limit", t, body_at(function, t), end, side="+-")
    facts.append(
        draft.apply(
            "compare <=", node, bind("lambda", t, body_at(function, start)), bind("lambda", t, beyond)
        )
    )
    return _conclude(draft, claim, *facts)


def _by_boxes(draft: Draft, claim: Term, effort: int) -> Term:
    """On a bounded range: by balls where there is room to spare, and else one half at a time."""
    box = []
    for x in sorted(claim.free, key=lambda each: each.name):
        cuts = [Fraction(0), *(Fraction(n) for n in (1, -1, 2, -2, 4, -4, 8, -8))]
        for gap in sides(*relevant(draft, claim)):
            with suppress(*FAILURES):
                cuts += [root.value] if (root := root_of_linear(gap, x)).head == "number" else []
        lows = [
            cut for cut in sorted(cuts, reverse=True) if x.sort == "real" and draft.can(make(">=", x, cut))
        ]
        highs = [cut for cut in sorted(cuts) if lows and draft.can(make("<=", x, cut))]
        if not highs:
            raise Stuck
        box.append((x, lows[0], highs[0]))
    with suppress(*FAILURES):
        strict = make({"<=": "<", ">=": ">"}.get(claim.head, claim.head), *claim.args)
        corners = [substituted(strict, {x: number(side[end]) for x, *side in box}) for end in (0, 1)]
        if all(0 not in seen_signs(sides(corner)[0], [{}]) for corner in corners):
            return draft.apply(
                "ball 64", strict, *(listed(x, number(low), number(high)) for x, low, high in box)
            )
    if len(box) != 1 or claim.head == "==":
        raise Stuck
    x, low, high = box[0]
    return draft.apply(
        "cases", claim, draft.apply("either", make("<=", x, (low + high) / 2)), effort=effort - 1
    )


def by_induction(draft: Draft, claim: Term, effort: int) -> Term:
    for n in sorted((each for each in claim.free if each.sort == "integer"), key=lambda each: each.name):
        with suppress(*FAILURES):
            if not any(n in atom.free for atom in atoms(sides(claim)[0]) if atom.args):
                continue
            function = bind("lambda", n, claim)
            # The step is not split again by induction, which would only put the same question off.
            return draft.apply("induction", function, least_value(draft, n), n, effort=min(effort - 1, 2))
    raise Stuck


def by_residues(draft: Draft, claim: Term) -> Term:
    """One case for each remainder of an integer, by the moduli that the claim and the facts mention."""
    whole = make("and", claim, *draft.facts)
    moduli = [part.args[1] for part in having(whole, "Mod")]
    moduli += [number(c.denominator) for part in having(whole, "floor") for c, _ in summands(part.args[0])]
    modulus = lcm(*(int(each.value) for each in moduli if each.head == "number" and each.sort == "integer"))
    n = min((each for each in claim.free if each.sort == "integer"), key=lambda each: each.name, default=None)
    if (
        n is None
        or not 1 < modulus <= MAX_MODULUS
        or any(fact.head == "==" and fact.args[0] == n for fact in draft.facts)
    ):
        raise Stuck
    q, quotient = draft.variable("integer"), make("floor", n / modulus)
    cases = make("or", *(equal(make("Mod", n, modulus), r) for r in range(modulus)))
    draft.apply("z3 integers", cases, listed(), cite(draft, "mod-range", u=n, p=number(modulus)))
    definition = cite(draft, "mod", u=n, v=number(modulus))
    for r, case in enumerate(cases.args):
        general = draft.prove(whenever(q, equal(n, q * modulus + r), claim))
        inner = draft.inner(None, case)
        inner.samples = []
        witness = listed(case), listed(-ONE, definition)
        inner.apply("arithmetic", equal(n, quotient * modulus + r), listed(), listed(), *witness)
        draft.close(inner, None, case, inner.apply("specialise", general, quotient))
    return draft.apply("cases", claim, cases)


def _by_bounds(draft: Draft, claim: Term, light: Term, effort: int) -> Term:
    """Compares the terms of a sum or an integral with zero, with another's, or with an integral's."""
    nodes = [node for node in having(claim, "Sum", "Integral") if not node.loose]
    nodes += [
        n
        for fact in draft.values.values()
        for n in having(fact.args[1], "Sum", "Integral")
        if normal(n) in atoms(light)
    ]
    facts = []
    for node in dict.fromkeys(nodes):
        t = draft.variable(node.value[0], node)
        inside, body = draft.inner(t, span(node, t)[0]), body_at(node, t)
        others = [
            body_at(other, t)
            for other in nodes
            if other != node and other.args[1:] == node.args[1:] and other.head == node.head
        ]
        ends = [body_at(node, end) for end in node.args[1:] if is_finite(node)]
        for bound in (*others, ZERO, ONE, *ends):
            for head in ("<=", ">="):
                with suppress(*FAILURES):
                    if inside.is_plausible(make(head, body, bound)) and inside.samples:
                        facts.append(
                            draft.apply(
                                f"compare {head}",
                                node,
                                bind("lambda", t, bound),
                                bind("lambda", t, TRUE),
                                effort=effort - 1 if bound in others else ALGEBRA,
                            )
                        )
        if node.head == "Sum" and is_finite(node):
            facts += _integral_test(draft, inside, node, t, effort)
    return _conclude(draft, claim, *facts) if facts else stuck()


def _integral_test(draft: Draft, inside: Draft, node: Term, k: Term, effort: int) -> list[Term]:
    """A monotone term lies between the integrals on either side of it."""
    x, facts = inside.variable("real"), []
    low, high = node.args[1:]
    with suppress(*FAILURES):
        facts.append(draft.apply("split", node, low))
        draft.prove(defined(with_args(node, node.args[0], low, low)))
        beyond, term = inside.inner(x, make(">", x, k)), substituted(body_at(node, k), {k: x})
        primitive = next(hints.antiderivatives(beyond, term, x), None) or stuck()
        for whole, at in (
            (node, k + 1),
            (node, k),
            (with_args(node, node.args[0], successor(low), high), k),
        ):
            for head in ("<=", ">="):
                with suppress(*FAILURES):
                    function = bind("lambda", k, substituted(primitive, {x: at}))
                    if inside.is_plausible(
                        make(head, body_at(node, k), body_at(function, k) - body_at(function, k - 1))
                    ):
                        facts.append(draft.apply(f"telescope {head}", whole, function, effort=effort - 1))
    return facts
