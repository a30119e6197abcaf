"""Refuses a new name for a symbol or a formula that would change what some formula says."""

from collections.abc import Iterator

from kb.edit.moves import WORD, Move
from kb.model.address import name_of, record_of, split
from kb.model.problems import KbError
from kb.model.records import Record
from kb.model.shapes import texts
from kb.reasoning.questions import symbols_in
from kb.reasoning.report import Report


def formula_texts(record: Record) -> Iterator[str]:
    return (text for _, role, text in texts(record) if role.kind in ("formula", "relation", "law", "symbol"))


def check_name(report: Report, old: str, word: str) -> None:
    home, name = split(old)
    record = report.entry(home)
    if not WORD.fullmatch(word):
        raise KbError(f"'{word}' cannot be a name in a formula: start with a letter, and use no - or .")
    for text in formula_texts(record):
        if word in WORD.findall(text):
            raise KbError(f"'{word}' already has a meaning in the formula {text}", status=1)
    for other, formula in record.formulas.items():
        if word in formula.parameters:
            raise KbError(f"'{word}' is a parameter of the formula '{other}'", status=1)
    if shared := {name, word} & _brought(report, home):
        raise _shared(name, f"'{min(shared)}' comes with a formula that {home} takes from another record")
    # An inline check joins its symbols by name with those of the conditions of other records.
    for address, statement in report.statements.items():
        if not any(check.check.holds for check in statement.checks):
            continue
        for assumption in sorted(statement.assumes):
            owner, condition = record_of(assumption), report.formula_source(assumption)
            if condition and owner != statement.record and home in (owner, statement.record):
                theirs = report.scope(owner).reach(condition)
                if {name, word} & {*theirs.symbols, *theirs.formulas, *theirs.imports}:
                    raise _shared(name, f"{address} shares it by name with the condition of {assumption}")


def importers(move: Move, after: Report) -> set[str]:
    """The other records in which a symbol takes its new name, because a `from` brings it.

    Symbols that `from` and `given` join by name must be joined in the same way afterwards.
    """
    before, name, word = move.report, name_of(move.old), name_of(move.new)
    if before.groups[move.old] != "symbols" or record_of(move.old) not in after.records:
        return set()
    changed = {record_of(move.old)}
    for record_id in dict.fromkeys(map(record_of, before.references.get("from", ()))):
        if (then := _brought(before, record_id)) != (now := _brought(after, record_id)):
            record = before.entry(record_id)
            used = {*record.symbols, *record.formulas, *WORD.findall(" ".join(formula_texts(record)))}
            if name in now or word in then or {name, word} & used:
                raise _shared(name, f"{record_id} shares it by name, through a formula with 'from'")
            changed.add(record_id)
    for address, statement in before.statements.items():
        for check in statement.checks:
            for given in check.question.get("given", ()) if check.question else ():
                here, there = statement.record in changed, record_of(given["statement"]) in changed
                theirs = symbols_in(given["question"]) - given["values"].keys()
                ours = {name, word}.intersection(before.scope(statement.record).symbols)
                if here != there and ((name in theirs and ours) or (here and word in theirs)):
                    cause = f"{address} shares it by name with its given {given['statement']}"
                    raise _shared(name, f"{cause}; give it a value under 'with' first")
    return changed - {record_of(move.old)}


def _brought(report: Report, record_id: str) -> set[str]:
    """The symbols that a record's imports reach."""
    return {name for _, theirs in report.scope(record_id).imports.values() for name in theirs.symbols}


def _shared(name: str, cause: str) -> KbError:
    return KbError(f"'{name}' cannot be renamed in one record alone: {cause}", status=1)
