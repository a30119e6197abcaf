"""Instances of the lemma table."""

from kb.kernel.inference import Inference, defined, require
from kb.kernel.table import lemma_named
from kb.terms.binding import substituted, total
from kb.terms.domains import fits, type_fact
from kb.terms.sorts import CALCULUS
from kb.terms.term import INFINITIES, Term


def lemma(name: str, *values: Term) -> Inference:
    """A lemma holds for values that have its variables' types and meet its condition.

    Its sides must have values, but one that evaluates a sum, an expectation or the like says that it exists.
    """
    variables, condition, holds = lemma_named(name)
    given = dict(zip(variables, values, strict=True))
    require(all(fits(each, value) for each, value in given.items()), "a value is of the wrong sort")
    claim = substituted(holds, given)
    evaluates = holds.head == "==" and holds.args[0].head in (*CALCULUS, "Expectation")
    sides = [side for side in claim.args[1:] if side not in INFINITIES] if evaluates else [claim]
    types = [type_fact(each, value) for each, value in given.items()]
    return Inference(
        [*map(total, values), *types, substituted(condition, given), *map(defined, sides)], claim
    )
