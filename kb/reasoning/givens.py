"""What a given passes on to the checks that list it. It is worked out on each load, and never stored."""

from collections.abc import Collection, Mapping

from kb.model.status import Outcome
from kb.reasoning.check_reports import CheckReport
from kb.reasoning.flow import ordered
from kb.reasoning.graph import Graph
from kb.reasoning.verification import Checked, verification_of

_PASSED_ON: dict[str, Outcome] = {
    "out": "broken", "failing": "broken", "broken": "broken", "pending": "pending", "stale": "stale",
}  # fmt: skip
"""Worst first."""


def with_givens(graph: Graph, checked: Mapping[str, Checked], out: Collection[str]) -> dict[str, Checked]:
    """The statements that have givens, each judged after those. `out` need not hold the refuted."""
    settled: dict[str, Checked] = {}
    circular: set[str] = set()

    def judged(holder: str, check: CheckReport) -> CheckReport:
        if not check.given or not check.runnable:
            return check
        for address in check.given:
            if address in circular or (address in graph.givens and address not in settled):
                circular.add(holder)
                message = f"it rests on a circle of givens, through {address}"
                return check._replace(outcome="broken", message=message, runnable=False, alone=check.outcome)
        return _inherit(check, {a: settled.get(a) or checked[a] for a in check.given}, out)

    for holder in filter(checked.__contains__, ordered(graph.givens)[0]):
        checks = tuple(judged(holder, check) for check in checked[holder].checks)
        settled[holder] = Checked(*verification_of(checks), checks, checked[holder].changed)
    return settled


def _is_proved(given: Checked) -> bool:
    """Its relation, which is what it passes on. A pytest check may prove a statement that says less."""
    return any(c.check.holds and c.proves and not c.unproved for c in given.checks)


def _is_certified(given: Checked) -> bool:
    """Its relation again, of which a proof in Lean says nothing."""
    return given.certified and any(c.check.holds and c.check.complete and c.certified for c in given.checks)


def _inherit(check: CheckReport, givens: Mapping[str, Checked], out: Collection[str]) -> CheckReport:
    states = {
        address: "out" if address in out or found.verification == "refuted" else found.verification
        for address, found in givens.items()
    }
    check = check._replace(
        uncertified=tuple(a for a, found in givens.items() if a in out or not _is_certified(found)),
        unproved=tuple(
            address
            for address, state in states.items()
            if state != "proved" or not _is_proved(givens[address])
        ),
    )
    address, state = next(((a, s) for s in _PASSED_ON for a in states if states[a] == s), ("", ""))
    outcome = _PASSED_ON.get(state, check.outcome)
    if outcome == "passed" and check.unproved and check.check.where and check.seeks_failure:
        # A counterexample counts only at values that are proved to be allowed.
        message = f"its values under 'where' rest on {check.unproved[0]}, which is not proved"
        return check._replace(outcome="broken", message=message, alone=check.outcome)
    if outcome == "passed" and check.has_proof and check.uncertified:
        words = f"It follows from {' and '.join(check.uncertified)}, which kb has not certified."
        return check._replace(message=f"{words} From there, {check.message.removeprefix('Certified: ')}")
    # A check that fails by itself says more than that its given has yet to run.
    if outcome == check.outcome or (outcome != "broken" and check.outcome not in ("passed", "stale")):
        return check
    return check._replace(outcome=outcome, message=f"its given {address} is {state}", alone=check.outcome)
