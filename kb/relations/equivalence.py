"""Whether an altered formula still means what the original did."""

import time
from itertools import islice

from kb.falsifier.points import Sampler
from kb.falsifier.readings import Meter
from kb.falsifier.trials import Trials, is_structured
from kb.kernel.inference import equal
from kb.prover.proofs import holds
from kb.terms.binding import body_at, opened, whenever
from kb.terms.chance import almost_surely
from kb.terms.errors import FormulaError
from kb.terms.goal import Goal
from kb.terms.matrices import scalar
from kb.terms.reader import expression, read
from kb.terms.scope import Scope
from kb.terms.sorts import BINDERS, SIGNS
from kb.terms.term import OUTCOME, Term, make

POINTS = 150
STEPS = 40_000
SECONDS = 10


def equivalent(one: str, other: str, scope: Scope) -> bool:
    """Whether they agree wherever they were tried. In doubt it says no, so that the version is still run."""
    try:
        first, second = (expression(source, scope) for source in (one, other))
        if is_new := is_structured(Goal(make("list", first, second))):
            first, second = (almost_surely(t) if t.sort == "relation" else t for t in (first, second))
        else:
            # As sympy reads them, which is how a Python check meets them.
            first, second = (read(source, scope, imaginary=True) for source in (one, other))
        if first == second or (first.sort == "relation") != (second.sort == "relation"):
            return first == second
        if first.sort != "relation":
            return _same_value(first, second)
        return _same_truth(*((first, second) if is_new else (scalar(read(s, scope)) for s in (one, other))))
    except FormulaError:
        return False


def _same_value(first: Term, second: Term) -> bool:
    if is_structured(Goal(make("list", first, second))):
        # Where either has a value, both have the same.
        parts = [whenever(None, make("defined", each), equal(first, second)) for each in (first, second)]
        trials = Trials(Goal(almost_surely(make("and", *parts))))
        return all(trials.run(SECONDS / 5, thorough=far).kind == "tested" for far in (False, True))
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
    if first.head in BINDERS and (first.head, first.value) == (second.head, second.value):
        variable = OUTCOME if first.value[0] == "outcome" else opened(first, second)[0]
        if _same_part(body_at(first, variable), body_at(second, variable)):
            return True
    elif first.head in SIGNS and second.head in SIGNS:
        for way, (left, right) in ((1, second.args), (-1, second.args[::-1])):
            if SIGNS[first.head] == {way * s for s in SIGNS[second.head]}:
                if _same_value(first.args[0] - first.args[1], left - right):
                    return True
    elif (first.head, first.value, len(first.args)) == (second.head, second.value, len(second.args)):
        if first.args and all(map(_same_part, first.args, second.args)):
            return True
    return first.sort == "relation" and holds(first, [second]) and holds(second, [first])


def _same_part(first: Term, second: Term) -> bool:
    is_value = first.sort not in ("relation", "function")
    return first == second or (_same_value if is_value else _same_truth)(first, second)
