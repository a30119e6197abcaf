"""Finite sums of arbitrary terms, and the bounds that they share with expectations."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import combinations

from kb.kernel.algebra import normal
from kb.kernel.inference import defined
from kb.kernel.ranges import is_finite
from kb.kernel.rules import RULES
from kb.prover.citing import hint, note
from kb.prover.draft import ALGEBRA, FAILURES, Draft, Stuck, first, stuck
from kb.prover.equations import reduced
from kb.prover.polynomials import atoms, coefficients, size
from kb.prover.reduction import inside, known, present, reduce, under
from kb.terms.binding import bind, body_at, with_body
from kb.terms.sorts import SIGNS
from kb.terms.term import ONE, TRUE, ZERO, Term, having, joined, make
from kb.terms.types import is_linear

_JENSEN = {"Abs": "jensen-abs", "norm": "jensen-norm", "exp": "jensen-exp", "log": "jensen-log"}


def is_arbitrary(node: Term) -> bool:
    """Whether it is a finite sum for which no formula is to be expected."""
    heads = ("apply", "index", "Expectation", "KroneckerDelta", "inner", "trace")
    return (
        node.head == "Sum"
        and is_finite(node)
        and (is_linear(node.sort) or bool(having(node.args[0], *heads)))
    )


def evaluate(draft: Draft, node: Term) -> Term:
    general = [fact for fact in draft.facts if fact.head == "forall" and having(fact, "==")]
    products = [each for each in having(node, "index") if each.args[0].head != "symbol"]
    if (
        products
        or having(node, "Expectation")
        or any(not fact.free.isdisjoint(node.args[0].free) for fact in general)
    ):
        with suppress(*FAILURES):
            return under(draft, node)
    if not draft.knows(defined(node)):
        draft.apply("exists", node)
    return draft.apply("spread", node) if RULES["spread"]("", node).conclusion.args[1] != node else stuck()


def hints(draft: Draft, claim: Term) -> None:
    """Signs of sums and expectations, and the inequalities of Cauchy and Schwarz, Jensen and Markov."""
    facts = [fact for fact in known(draft) if having(fact, "Sum", "Expectation")]
    written = [
        node for each in (claim, *facts) for node in having(each, "Sum", "Expectation") if not node.loose
    ]
    plain = [part for part in present(draft, [claim, *facts]) if part.head in ("Sum", "Expectation")]
    nodes = [node for node in dict.fromkeys([*written, *plain]) if node.head != "Sum" or is_finite(node)]
    before = len(draft.hints)
    for kind in {(node.head, node.args[1:]): node for node in nodes}.values():
        alike = [node for node in nodes if (node.head, node.args[1:]) == (kind.head, kind.args[1:])]
        inner, t, _ = inside(draft, joined("+", [kind]))
        bodies = [body_at(node, t) for node in alike]
        for body in dict.fromkeys(_nonnegative(inner, t, bodies)):
            note(draft, partial(at_least_zero, draft, with_body(kind, t, body)))
        (_of_means if kind.head == "Expectation" else _of_sums)(draft, inner, kind, t, bodies)
    for part in present(draft, [claim]):
        if part.head == "Abs" and (node := part.args[0]).head == "Sum":
            summand = make("lambda", node.args[0], value=node.value, variable=node.variable)
            hint(draft, "abs-sum", f=summand, j=node.args[1], k=node.args[2])
    reduce(draft, *draft.hints[before:])


def at_least_zero(draft: Draft, node: Term, effort: int = ALGEBRA) -> Term:
    """As its body is."""
    constant = partial(make, "lambda", value=node.value)
    inner, t, within = inside(draft, node)
    body = body_at(node, t)
    if body.head == "Sum":
        inner.prove(defined(body))
        note(inner, partial(at_least_zero, inner, body, effort))
        reduce(inner, *inner.hints[-1:])
    draft.close(inner, t, within, inner.prove(make(">=", body, ZERO), effort))
    return draft.apply("compare >=", node, constant(ZERO), constant(TRUE))


def _nonnegative(inner: Draft, t: Term, bodies: Sequence[Term]) -> Iterator[Term]:
    """Terms that may be nonnegative throughout: the bodies, and what the facts give."""
    from kb.prover.instances import instantiate

    instantiate(inner, *bodies)
    for body in (body for body in bodies if not is_linear(body.sort)):
        if having(body, "**", "Abs", "norm", "inner", "if", "exp", "Max") or any(
            t in f.free for f in inner.instances
        ):
            yield body
        if body.head == "if":
            yield ONE - body
    gaps = []
    for fact in inner.instances:
        if t in fact.free and fact.head in ("<", "<=", ">", ">=") and having(fact, "apply"):
            gaps.append(normal((fact.args[0] - fact.args[1]) * max(SIGNS[fact.head], key=abs)))
    yield from gaps[:4]
    yield from (one * other for one, other in combinations(gaps[:4], 2))


def _roots(bodies: Sequence[Term], t: Term) -> Iterator[tuple[Term, Term]]:
    """Each weight and root such that a body is the weight times the root's square."""
    for body in (body for body in bodies if not is_linear(body.sort)):
        factors = [each for each in (body.args if body.head == "*" else [body]) if t in each.free]
        for square in factors:
            weight = joined("*", [each for each in factors if each is not square])
            if square.head == "inner" and square.args[0] == square.args[1]:
                yield weight, square.args[0]
            elif square.head == "**" and square.args[1].head == "number" and square.args[1].value % 2 == 0:
                base, half = square.args[0], square.args[1].value / 2
                yield (
                    weight,
                    base.args[0]
                    if base.head == "norm" and half == 1
                    else normal(base**half)
                    if half != 1
                    else base,
                )
        for root in (each for each in factors if each.head == "**" and each.args[1].value == 0.5):
            yield joined("*", [each for each in factors if each is not root]), root
        if body.head in ("Abs", "norm"):
            yield ONE, body


def _of_means(draft: Draft, inner: Draft, kind: Term, t: Term, bodies: Sequence[Term]) -> None:
    function = partial(bind, "lambda", t)
    roots = [root for weight, root in dict.fromkeys(_roots(bodies, t)) if weight == ONE][:4]
    for root in roots:
        centred = root - with_body(kind, t, root)
        note(draft, partial(at_least_zero, draft, with_body(kind, t, _squared(centred))))
    for one, other in combinations(roots, 2):
        if is_linear(one.sort) == is_linear(other.sort) and not one.free & other.free & {t} - {t}:
            name = "mean-inner-cauchy-schwarz" if is_linear(one.sort) else "mean-cauchy-schwarz"
            hint(draft, name, X=function(one), Y=function(other), V=function(one), W=function(other))
    for body in bodies:
        if body.head in _JENSEN:
            hint(draft, _JENSEN[body.head], X=function(body.args[0]), V=function(body.args[0]))
        elif body.head == "/" and body.args[0] == ONE:
            hint(draft, "jensen-reciprocal", X=function(body.args[1]))
        elif (
            body.head == "if" and body.args[0].head in ("<", "<=", ">", ">=") and body.args[1:] == (ONE, ZERO)
        ):
            size_, level = sorted(body.args[0].args, key=lambda side: t not in side.free)
            event = body if (body.args[0].head[0] == ">") == (body.args[0].args[0] is size_) else ONE - body
            if t not in level.free and size_.head in ("Abs", "norm"):
                markov = _squared(size_.args[0]) - level**2 * event
                note(draft, partial(at_least_zero, draft, with_body(kind, t, markov)))


def _squared(term: Term) -> Term:
    return make("inner", term, term) if is_linear(term.sort) else term**2


def _of_sums(draft: Draft, inner: Draft, kind: Term, t: Term, bodies: Sequence[Term]) -> None:
    """Cauchy and Schwarz, by Lagrange's identity."""
    s = inner.variable("integer")
    roots = list(dict.fromkeys((normal(weight), root) for weight, root in _roots(bodies, t)))[:4]
    pairs = [(w, f, g) for (w, f), (v, g) in combinations(roots, 2) if w == v] + [
        (w, f, ONE) for w, f in roots
    ]
    for weight, f, g in pairs:
        with suppress(*FAILURES):
            w2, f2, g2 = (body_at(bind("lambda", t, each), s) for each in (weight, f, g))
            double = with_body(kind, t, with_body(kind, s, weight * w2 * _squared(f * g2 - f2 * g)))
            note(draft, partial(at_least_zero, draft, double))


def by_terms(draft: Draft, claim: Term, effort: int) -> Term:
    """A comparison that is linear in some sums over one range, or in expectations, as one between bodies."""
    gap = (claim.args[0] - claim.args[1]) * (1 if claim.head[0] in ">=" else -1)
    attempts = []
    for form in dict.fromkeys((normal(gap), reduced(draft, gap))):
        nodes = [atom for atom in atoms(form, deep=False) if atom.head in ("Sum", "Expectation")]
        for kind in {(node.head, node.args[1:]): node for node in nodes}.values():
            for way in (1, -1)[: 1 + (claim.head == "==")]:
                attempts.append(partial(_termwise, draft, form * way, kind, nodes, effort))
    before = len(draft.hints)
    for attempt in attempts:
        note(draft, attempt)
    if len(draft.hints) == before:
        raise Stuck
    reduce(draft, *draft.hints[before:])
    return claim


def _termwise(draft: Draft, form: Term, kind: Term, nodes: Sequence[Term], effort: int) -> Term:
    t, parts = draft.variable(kind.value[0], kind), []
    for node in sorted(nodes, key=size, reverse=True):
        if (node.head, node.args[1:]) == (kind.head, kind.args[1:]) and node in atoms(
            normal(form), deep=False
        ):
            rest, weight, *higher = coefficients(form, node)
            if not higher:
                form = rest
                parts.append(weight * body_at(node, t))
    shares = [ONE]
    if kind.head == "Sum":
        # What is left is shared out evenly, or by weights that sum to 1.
        ones = [fact.args[0] for fact in known(draft) if fact.head == "==" and fact.args[1] == ONE]
        shares = [body_at(each, t) for each in ones if each.head == "Sum" and each.args[1:] == kind.args[1:]]
        shares += [ONE / (kind.args[2] - kind.args[1] + 1), ZERO]
    wholes = (with_body(kind, t, joined("+", [*parts, form * share])) for share in shares)
    return first(*(partial(at_least_zero, draft, whole, effort) for whole in wholes))
