"""The bounds that sums and expectations share: by their terms, by Cauchy and Schwarz, by Jensen, by Markov.

A `kind` is a sum or an expectation that stands for all those over the same range.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import partial
from itertools import combinations, permutations

from kb.kernel.algebra import normal
from kb.kernel.inference import defined
from kb.kernel.ranges import is_finite
from kb.prover.citing import function_of, hint, note, squared
from kb.prover.draft import ALGEBRA, FAILURES, QUICK, Draft, first
from kb.prover.equations import reduced
from kb.prover.instances import instantiate
from kb.prover.polynomials import atoms, coefficients, size
from kb.prover.reduction import inside, known, present, reduce
from kb.terms.binding import bind, body_at, substituted, with_body
from kb.terms.sorts import SIGNS
from kb.terms.term import ONE, TRUE, ZERO, Term, having, joined, make, with_args
from kb.terms.types import is_linear

_ORDERS = ("<", "<=", ">", ">=")
_NEVER_NEGATIVE = ("**", "Abs", "norm", "inner", "if", "exp")
"""Or often so."""


def _nodes(draft: Draft, claim: Term) -> list[Term]:
    relations = [claim, *(fact for fact in known(draft) if having(fact, "Sum", "Expectation"))]
    written = [node for each in relations for node in having(each, "Sum", "Expectation") if not node.loose]
    plain = [part for part in present(draft, relations) if part.head in ("Sum", "Expectation")]
    return [node for node in dict.fromkeys([*written, *plain]) if is_finite(node)]


def _kinds(nodes: Sequence[Term]) -> Iterator[list[Term]]:
    for key in dict.fromkeys((node.head, node.args[1:]) for node in nodes):
        yield [node for node in nodes if (node.head, node.args[1:]) == key]


def at_least_zero(draft: Draft, node: Term, effort: int = ALGEBRA) -> Term:
    """As its body is."""
    inner, t, within = inside(draft, node)
    body = body_at(node, t)
    if body.head == "Sum":
        inner.prove(defined(body))
        reduce(inner, at_least_zero(inner, body, effort))
        note(inner, partial(at_least_zero, inner, body, effort))
    draft.close(inner, t, within, inner.prove(make(">=", body, ZERO), effort))
    constant = partial(make, "lambda", value=node.value)
    return draft.apply("compare >=", node, constant(ZERO), constant(TRUE))


def plain_bounds(draft: Draft, claim: Term) -> None:
    """The bounds that are plain to see, and the sign of a node that the claim compares with zero."""
    node, other = claim.args
    for each in having(claim, "Sum", "Expectation"):
        if not each.loose and each.args[0].head in _NEVER_NEGATIVE and ("sign", each) not in draft.done:
            draft.done.add(("sign", each))
            note(draft, partial(at_least_zero, draft, each, QUICK))
    for each in having(claim, "Expectation"):
        if not each.loose and each.args[0].head in ("Abs", "norm", "exp", "log"):
            inner = function_of(with_args(each, each.args[0].args[0]))
            hint(draft, f"jensen-{each.args[0].head.lower()}", X=inner, V=inner)
    for product in (part for part in present(draft, [claim]) if part.head == "inner"):
        mean, fixed = sorted(product.args, key=lambda side: side.head != "Expectation")
        if mean.head == "Expectation" and having(mean, "inner"):
            hint(draft, "mean-inner", V=function_of(with_args(mean, fixed)), W=function_of(mean))
    if other != ZERO or node.head not in ("Sum", "Expectation") or claim.head not in (">", ">=", "!="):
        return
    if claim.head == ">=":
        note(draft, partial(at_least_zero, draft, node))
    elif node.head == "Expectation":
        hint(draft, "mean-positive", X=function_of(node))


def hints(draft: Draft, claim: Term) -> None:
    for nodes in _kinds(_nodes(draft, claim)):
        kind = nodes[0]
        inner, t, _ = inside(draft, kind)
        bodies = [body_at(node, t) for node in nodes]
        for body in dict.fromkeys(_nonnegative(inner, t, bodies)):
            if note(draft, partial(at_least_zero, draft, node := with_body(kind, t, body))):
                if node in nodes and node.head == "Sum" and _speaks_of_one_term(claim):
                    note(draft, partial(_first_term, draft, node))
        if kind.head == "Expectation":
            _of_means(draft, kind, t, bodies)
        else:
            _of_sums(draft, kind, t, inner.variable("integer"), bodies)
    for part in present(draft, [claim]):
        if part.head == "Abs" and (node := part.args[0]).head == "Sum":
            hint(draft, "abs-sum", f=function_of(node), j=node.args[1], k=node.args[2])


def _speaks_of_one_term(claim: Term) -> bool:
    return 0 not in SIGNS[claim.head] or any(not call.loose for call in having(claim, "apply"))


def _first_term(draft: Draft, node: Term) -> Term:
    low, high = node.args[1:]
    instantiate(draft, body_at(node, low))
    note(draft, partial(at_least_zero, draft, with_args(node, node.args[0], normal(low + 1), high)))
    return draft.apply("split", node, low)


def _nonnegative(inner: Draft, t: Term, bodies: Sequence[Term]) -> Iterator[Term]:
    """Terms that may be so throughout: the bodies, what they exceed, and what the facts give."""
    instantiate(inner, *bodies)
    facts = [
        fact for fact in inner.instances if t in fact.free and fact.head in _ORDERS and having(fact, "apply")
    ]
    for body in (body for body in bodies if not is_linear(body.sort)):
        if facts or having(body, *_NEVER_NEGATIVE):
            yield body
        if body.head == "if":
            yield ONE - body
        if body.head in ("Max", "Min"):
            yield from (body - arg if body.head == "Max" else arg - body for arg in body.args)
    gaps = [normal((fact.args[0] - fact.args[1]) * max(SIGNS[fact.head], key=abs)) for fact in facts[:4]]
    yield from gaps
    yield from (one * other for one, other in combinations(gaps, 2))


def _factors(body: Term, t: Term) -> Iterator[tuple[Term, Term]]:
    """Each factor that moves, after the product of the others."""
    moving = [each for each in (body.args if body.head == "*" else [body]) if t in each.free]
    for at, factor in enumerate(moving if not is_linear(body.sort) else ()):
        yield normal(joined("*", moving[:at] + moving[at + 1 :])), factor


def _roots(bodies: Sequence[Term], t: Term) -> list[tuple[Term, Term]]:
    """Weights and terms whose weighted squares bear on the bodies."""
    found = []
    for weight, factor in (pair for body in bodies for pair in _factors(body, t)):
        match factor.head, factor.args:
            case "inner", [one, other] if one == other:
                found.append((weight, one))
            case "**", [base, Term("number", value=2)]:
                found.append((weight, base.args[0] if base.head == "norm" else base))
            case "**", [base, Term("number", value=power)] if power % 2 == 0:
                found.append((weight, base ** (power / 2)))
            case "**", [_, Term("number", value=power)] if power == Fraction(1, 2):
                found.append((weight, factor))
            case "Abs" | "norm", [inner] if normal(squared(inner)) in [normal(b / weight) for b in bodies]:
                found.append((weight, factor))
    return list(dict.fromkeys(found))[:4]


def _of_means(draft: Draft, kind: Term, t: Term, bodies: Sequence[Term]) -> None:
    function, mean = partial(bind, "lambda", t), partial(with_body, kind, t)
    roots = [root for weight, root in _roots(bodies, t) if weight == ONE]
    for root in roots:
        note(draft, partial(at_least_zero, draft, mean(squared(root - mean(root))), QUICK))
    for one, other in (map(function, pair) for pair in combinations(roots, 2)):
        name = "mean-inner-cauchy-schwarz" if is_linear(one.args[0].sort) else "mean-cauchy-schwarz"
        hint(draft, name, X=one, Y=other, V=one, W=other)
    for one, other in (pair for pair in combinations(roots, 2) if not is_linear(pair[0].sort)):
        whole, *parts = (make("Abs", each) for each in (one * other, one, other))
        if normal(whole) in map(normal, bodies):
            hint(draft, "mean-cauchy-schwarz", X=function(parts[0]), Y=function(parts[1]))
            note(draft, partial(at_least_zero, draft, mean(joined("*", parts) - whole)))
    for body in bodies:
        match body.head, body.args:
            case "Abs" | "norm" | "exp" | "log", [inner]:
                hint(draft, f"jensen-{body.head.lower()}", X=function(inner), V=function(inner))
            case "/", [top, bottom] if top == ONE:
                hint(draft, "jensen-reciprocal", X=function(bottom))
            case "if", [Term(sign, [left, right]), *branches] if sign in _ORDERS and branches == [ONE, ZERO]:
                length, level = (left, right) if t in left.free else (right, left)
                if t not in level.free and length.head in ("Abs", "norm"):
                    beyond = body if (sign[0] == ">") == (length is left) else ONE - body
                    note(
                        draft,
                        partial(at_least_zero, draft, mean(squared(length.args[0]) - level**2 * beyond)),
                    )


def _of_sums(draft: Draft, kind: Term, t: Term, s: Term, bodies: Sequence[Term]) -> None:
    """Cauchy and Schwarz by Lagrange's identity, and Jensen."""
    roots = _roots(bodies, t)
    pairs = [(w, f, g) for (w, f), (v, g) in combinations(roots, 2) if w == v]
    for weight, f, g in (*pairs, *((w, f, ONE) for w, f in roots)):
        with suppress(*FAILURES):
            other = partial(substituted, values={t: s})
            body = weight * other(weight) * squared(f * other(g) - other(f) * g)
            note(draft, partial(at_least_zero, draft, with_body(kind, t, with_body(kind, s, body))))
    for weight, factor in (pair for body in bodies for pair in _factors(body, t)):
        if factor.head in ("exp", "log"):
            g, f = (bind("lambda", t, each) for each in (weight, factor.args[0]))
            hint(draft, f"weighted-jensen-{factor.head}", g=g, f=f, j=kind.args[1], k=kind.args[2])


def by_terms(draft: Draft, claim: Term, effort: int) -> None:
    """Notes what follows from reading the claim as one between the bodies of its sums or expectations."""
    gap = (claim.args[0] - claim.args[1]) * (-1 if claim.head[0] == "<" else 1)
    for way in (1, -1)[: 1 + (claim.head == "==")]:
        wholes = []
        for form in dict.fromkeys((normal(gap * way), reduced(draft, gap * way))):
            nodes = [atom for atom in atoms(form, deep=False) if atom.head in ("Sum", "Expectation")]
            wholes += [whole for alike in _kinds(nodes) for whole in _as_one(draft, form, alike)]
        note(draft, partial(first, *(partial(at_least_zero, draft, whole, effort) for whole in wholes)))


def _as_one(draft: Draft, form: Term, nodes: Sequence[Term]) -> Iterator[Term]:
    """The form as a single sum or expectation."""
    kind, parts = nodes[0], []
    t = draft.variable(kind.value[0], kind)
    for node in sorted(nodes, key=size, reverse=True):
        with suppress(*FAILURES, ValueError):
            form, weight = coefficients(form, node)
            parts.append(weight * body_at(node, t))
    if kind.head == "Expectation":
        yield with_body(kind, t, joined("+", [*parts, form]))
        return
    # What is left is shared out by weights that sum to 1, or evenly. Two such weights also sum to nothing.
    ones = [fact.args[0] for fact in known(draft) if fact.head == "==" and fact.args[1] == ONE]
    weights = [body_at(each, t) for each in ones if each.head == "Sum" and each.args[1:] == kind.args[1:]]
    shares = [form * each for each in (*weights, ONE / (kind.args[2] - kind.args[1] + 1))]
    for rest in [ZERO, *(a - b for a, b in permutations(weights, 2))] if form == ZERO else shares:
        yield with_body(kind, t, joined("+", [*parts, rest]))
