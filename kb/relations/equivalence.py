"""Whether an altered formula still means what the original did."""

from itertools import islice

from kb.formulas.errors import FormulaError
from kb.formulas.scope import Scope
from kb.relations.matrices import scalar
from kb.relations.meter import Meter
from kb.relations.sampler import Sampler
from kb.relations.terms import SIGNS, Node, Term, minus, read

POINTS = 150
STEPS = 20_000


def equivalent(one: str, other: str, scope: Scope) -> bool:
    """Whether they agree wherever they were tried. In doubt it says no, so that the version is still run."""
    try:
        first, second = read(one, scope), read(other, scope)
        if first == second:
            return True
        if _is_relation(first) and _is_relation(second):
            return _same_truth(scalar(first), scalar(second))
        return not _is_relation(first) and not _is_relation(second) and _same_value(first, second)
    except FormulaError:
        return False


def _is_relation(node: Node) -> bool:
    return isinstance(node, Term) and node.head in (*SIGNS, "And", "Or", "Not")


def _same_value(first: Node, second: Node) -> bool:
    both = Meter(scalar(Term("==", (first, second))), as_sympy=True)
    each = [Meter(scalar(Term("==", (side, side))), as_sympy=True) for side in (first, second)]
    agreed = 0
    for point in islice(Sampler(both.relation, [], moderate=both.limiting).points(), POINTS):
        state = both.read(point).state
        if state == "false" or (state == "undefined" and any(m.read(point).state == "true" for m in each)):
            return False
        agreed += state == "true"
        if both.steps > STEPS * (1 if agreed >= 3 else 10):
            break
    return agreed > 0


def _same_truth(first: Term, second: Term) -> bool:
    """Equations are false almost everywhere, so samples cannot tell them apart: their sides are compared."""
    if first.head in SIGNS and second.head in SIGNS:
        gap = minus(*first.args)
        for way, sides in ((1, second.args), (-1, second.args[::-1])):
            if SIGNS[first.head] == {way * s for s in SIGNS[second.head]} and _same_value(gap, minus(*sides)):
                return True
    elif first.head == second.head and len(first.args) == len(second.args):
        if all(a == b or _same_truth(a, b) for a, b in zip(first.args, second.args, strict=True)):
            return True
    from kb.relations.solver import refute

    return refute(first, [second]).proved and refute(second, [first]).proved
