"""Refuses to move a statement if anything would then say something else. It compares the two projects."""

from kb.edit.moves import Move
from kb.model.address import join, record_of
from kb.model.outline import place
from kb.model.problems import KbError
from kb.model.shapes import filled
from kb.notation.definitions import Macro
from kb.notation.macros import COMMAND, reached
from kb.reasoning.report import Report
from kb.terms.errors import FormulaError
from kb.terms.goal import goal_of
from kb.terms.question import Question


def refusal(old: str, cause: str) -> KbError:
    return KbError(f"{old} cannot be moved there: {cause}", status=1)


def check_meanings(move: Move, after: Report) -> None:
    """`kb.lock` is rewritten to match whatever the edit leaves, so this must come first."""
    before, other = move.report, record_of(move.new)
    for assumption in sorted(after.statements[move.new].assumes - before.statements[move.old].assumes):
        cause = f"all of {other} assumes {assumption}, and it does not"
        raise refusal(move.old, f"{cause}; have it assume that too, or list that under each statement there")
    _check_macros(move, after)
    checks = {join(holder.record, holder.name): holder.checks for holder in after.checked}
    for holder in before.checked:
        address = join(holder.record, holder.name)
        for then, now in zip(holder.checks, checks[move.address(address)], strict=True):
            if then.key != now.key and _asked(then.question) != _asked(now.question):
                cause = f"'{then.check.holds}' in {address} would ask something else"
                raise refusal(
                    move.old, f"{cause}, as {other} reads {_differing(then.question, now.question)}"
                )
    corrections = {b.address: b.correction for record in after.records.values() for b in record.bearings}
    for bearing in (bearing for record in before.records.values() for bearing in record.bearings):
        if (state := corrections[bearing.address]) != bearing.correction:
            cause = f"the correction {bearing.address} is {bearing.correction}, and would be {state}"
            raise refusal(move.old, f"{cause}; make its 'target' the statement that it corrects")


def check_agreements(move: Move, after: Report) -> None:
    """What was stale or suspect must stay so, and nothing else may become so."""
    for address, then in move.report.statements.items():
        now = after.statements[move.address(address)]
        if bool(then.changed) != bool(now.changed) or {*map(move.address, then.suspect)} != {*now.suspect}:
            cause = f"kb.lock could not keep what was accepted of {address}"
            raise refusal(move.old, f"{cause}; run `kb verify`, and `kb confirm` it if it has changed")


def _asked(question: Question | None) -> object:
    """All that a certificate is checked against."""
    try:
        goal = goal_of(question) if question else None
    except FormulaError:
        return None
    return goal and (goal.claims, goal.hypotheses, goal.given, goal.induction, goal.deferred)


def _differing(*questions: Question | None) -> str:
    """Words for the symbols and conditions on which two forms of a check disagree."""
    then, now = (
        {*q["symbols"].items(), *((name.rpartition("/")[2], c) for name, c in q["conditions"].items())}
        if q
        else set()
        for q in questions
    )
    names = sorted({name for name, _ in now - then})
    return (", ".join(f"'{name}'" for name in names) or "its names") + " in another way"


def _check_macros(move: Move, after: Report) -> None:
    before, ids = move.report, (record_of(move.old), record_of(move.new))
    now = {holder: macros for each in ids for holder, macros in _macros_used(after, each).items()}
    for holder, then in (item for each in ids for item in _macros_used(before, each).items()):
        later = now.get(move.address(holder), {})
        for name in sorted(name for name in {*then, *later} if then.get(name) != later.get(name)):
            advice = f"give it one meaning under the 'macros' of both {' and '.join(ids)}, or rename one"
            raise refusal(move.old, f"the macro {name} would mean something else in {holder}; {advice}")


def _macros_used(report: Report, record_id: str) -> dict[str, dict[str, Macro]]:
    """By the entry whose texts use them."""
    found: dict[str, dict[str, Macro]] = {}
    macros = report.conventions(record_id).macros
    for path, role, text in filled(report.entry(record_id)):
        if role.kind in ("prose", "tex"):
            found.setdefault(place(record_id, path)[1], {}).update(reached(COMMAND.findall(text), macros))
    return found
