"""Whether an altered formula still means what the original did."""

import time
from itertools import islice

from kb.falsifier.points import Sampler
from kb.falsifier.readings import Meter
from kb.kernel.inference import equal
from kb.prover.proofs import holds
from kb.terms.errors import FormulaError
from kb.terms.matrices import scalar
from kb.terms.reader import read
from kb.terms.scope import Scope
from kb.terms.term import SIGNS, Term

POINTS = 150
STEPS = 40_000
SECONDS = 10


def equivalent(one: str, other: str, scope: Scope) -> bool:
    """Whether they agree wherever they were tried. In doubt it says no, so that the version is still run."""
    try:
        # As sympy reads them, which is how a Python check meets them.
        first, second = (read(source, scope, imaginary=True) for source in (one, other))
        if first == second or (first.sort == "relation") != (second.sort == "relation"):
            return first == second
        if first.sort != "relation":
            return _same_value(first, second)
        return _same_truth(*(scalar(read(source, scope)) for source in (one, other)))
    except FormulaError:
        return False


def _same_value(first: Term, second: Term) -> bool:
    deadline = time.monotonic() + SECONDS
    both, *each = (
        Meter(scalar(equal(*pair)), deadline) for pair in ((first, second), (first, first), (second, second))
    )
    agreed = 0
    for point in islice(Sampler(both.relation, [], moderate=bool(both.depth)).points(), POINTS):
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
        for way, (left, right) in ((1, second.args), (-1, second.args[::-1])):
            if SIGNS[first.head] == {way * s for s in SIGNS[second.head]}:
                if _same_value(first.args[0] - first.args[1], left - right):
                    return True
    elif first.head == second.head and len(first.args) == len(second.args):
        if all(a == b or _same_truth(a, b) for a, b in zip(first.args, second.args, strict=True)):
            return True
    return holds(first, [second]) and holds(second, [first])
