"""What the samples came to, in words."""

from collections.abc import Sequence
from math import inf
from typing import Literal, NamedTuple

from kb.falsifier.figures import brief, sides, written
from kb.falsifier.structured import portrait
from kb.falsifier.structured.matrices import is_matrix
from kb.falsifier.structured.trial import Trial
from kb.falsifier.values import is_exact
from kb.formulas.display import as_written, source_of
from kb.terms.chance import is_random
from kb.terms.source import unparse
from kb.terms.term import TRUE, Term, having

LEAST_POINTS = 5


class Finding(NamedTuple):
    kind: Literal["false", "undefined", "tested", "undecided"]
    words: str
    comparison: Term = TRUE
    """The part that fails."""
    left: str = ""
    right: str = ""
    where: str = ""
    exact: bool = False


def refuted(relation: Term, trial: Trial) -> Finding:
    ev, reading = trial
    ev.deadline, ev.allowed = inf, ev.steps + 100_000
    where, tables = portrait.described(ev, reading.witness or {})
    notes = " This is numerical: two methods of estimating it agree." * reading.estimated + tables
    comparison, exact = reading.comparison, not reading.estimated
    if reading.fault:
        words = f"No value: {written(reading.fault.part)} {reading.fault.how}{where}.{notes}"
        return Finding("undefined", words, reading.fault.part or comparison, "", "", where, exact)
    name = brief(source_of(comparison))
    if reading.left is None:
        return Finding(
            "false", f"Counterexample: {name} is false{where}.{notes}", comparison, "", "", where, exact
        )
    if is_matrix(reading.left):
        flat = comparison.args[0].sort == "vector"
        left, right = (portrait.shown(side, flat=flat) for side in (reading.left, reading.right))
    else:
        left, right = sides(reading)
    # The sides of `invertible(A)` mean nothing until it is spelled out.
    if comparison.written and comparison.written.head == "call":
        name = brief(unparse(as_written(comparison)))
    start = "Counterexample" + f" to {name}" * (name != brief(source_of(relation)))
    words = f"{start}:{where}{',' * bool(where)} the left side is {left} and the right is {right}.{notes}"
    return Finding("false", words, comparison, left, right, where, exact and is_exact(reading.gap))


def unrefuted(relation: Term, met: Sequence[Trial], drawn: int, doubt: str) -> Finding:
    """`met` are those among so many samples that met the conditions."""
    true = list({trial.identity: trial for trial in met if trial.reading.state == "true"}.values())
    is_rare = 4 * len(met) < drawn
    doubt = _uncomputed(met, len(true)) or doubt or _trivial(relation, true)
    if not doubt and is_rare and len(true) < LEAST_POINTS:
        doubt = f"only {len(met)} of {drawn:,} samples met its conditions"
    if doubt:
        return Finding("undecided", f"Undecided: {doubt}.")
    text = f"Tested on {len(true):,} point{'s' * (len(true) != 1)}"
    if sizes := [size for trial in true for size in trial.sizes]:
        text += f", in sizes up to {max(sizes)}"
    if is_rare:
        text += f" (few samples met its conditions: {len(met):,} of {drawn:,})"
    return Finding("tested", f"{text}; not proved.")


def _uncomputed(met: Sequence[Trial], true: int) -> str:
    if not met:
        return "no point was found that satisfies its conditions"
    # At a wide scale, a strict inequality may hold by less than rounding shows.
    if any(t.reading.state == "tied" and all(x.height_bits() < 3 for x in t.numbers) for t in met):
        return "the sides cannot be told apart at some simple points"
    if not true or (true < LEAST_POINTS and any(trial.reading.state == "unsure" for trial in met)):
        return "no proof was found, and its sides could not be computed closely enough"
    return ""


def _trivial(relation: Term, true: Sequence[Trial]) -> str:
    """Why the samples in which it is true are no test."""
    setting = true[0].world.setting
    families = {law.value for law in setting.laws.values()}
    if len(families) > 1 and families & {"Poisson", "Binomial"} and not having(setting.whole, "independent"):
        return "its variables could only be drawn as independent, which no condition says they are"
    wide = [trial for trial in true if min(trial.sizes, default=2) > 1]
    wide = wide or [trial for trial in true if max(trial.sizes) > 1]
    if not wide:
        return "its conditions were met only in size 1"
    for each in setting.symbols:
        if each in relation.free and not any(trial.varies(each) for trial in wide):
            return f"its conditions were met only where {each.name} is {'constant' if is_random(each) else 0}"
    return ""
