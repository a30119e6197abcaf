"""What a statement has from its record, and so needs in another: assumptions, symbols, formulas, macros."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from kb.edit.meaning import formula_texts
from kb.edit.moves import WORD
from kb.edit.preservation import refusal
from kb.model.address import join, record_of, split
from kb.model.outline import place
from kb.model.shapes import Filled, filled
from kb.notation.conventions import Conventions
from kb.notation.macros import COMMAND, reached
from kb.notation.spans import MENTION
from kb.reasoning.report import Report
from kb.terms.scope import Scope
from kb.terms.vocabulary import CONSTANTS, FUNCTIONS, LAWS

_BUILT_IN = {*CONSTANTS, *FUNCTIONS, *LAWS}


class Needs(NamedTuple):
    """As far as the other record lacks them."""

    assumes: list[str]
    symbols: dict[str, Any]
    formulas: dict[str, Any]
    macros: list[str]


def needed(report: Report, old: str, new: str, declared: dict[str, Any]) -> Needs:
    """`declared` are its record's symbols in long form. Raises `KbError` if a name is at odds there."""
    home, other = record_of(old), record_of(new)
    ours, theirs = report.scope(home), report.scope(other)
    sources = _sources(report, old)
    # With no texts, formulas are found where they are named and are not followed: `from` brings the rest.
    named = Scope(ours.symbols, dict.fromkeys((*ours.formulas, *ours.imports), "")).reach(*sources)
    for name, kind in _kinds(report, old, sources).items():
        if (there := "a formula" if theirs.is_formula(name) else theirs.symbols.get(name, kind)) != kind:
            raise refusal(old, f"its symbol '{name}' is {kind}, and in {other} that is {there}; rename one")
    for name in sorted(_BUILT_IN.intersection(WORD.findall(" ".join(sources)))):
        if _has(theirs, name) and not _has(ours, name):
            raise refusal(old, f"it uses kb's own '{name}', which {join(other, name)} hides; rename that")
    for name in named.formulas:
        if _has(theirs, name) and not (theirs.is_formula(name) and _said(ours, name) == _said(theirs, name)):
            raise refusal(old, f"its formula '{name}' means something else in {other}; rename one")
    for name in (*ours.reach(*sources).symbols, *named.formulas):
        if not _has(theirs, name):
            _check_free(report, old, new, name)

    # One that a `from` brings has no entry to copy.
    symbols = {
        name: declared.get(name) or {"type": kind} | ({"tex": ours.tex[name]} if name in ours.tex else {})
        for name, kind in named.symbols.items()
        if name not in theirs.symbols
    }
    formulas = {name: {"from": join(home, name)} for name in named.formulas if not theirs.is_formula(name)}
    letters = [symbol.get("tex", "") for symbol in symbols.values()]
    return Needs(_assumes(report, old, other), symbols, formulas, _macros(report, old, other, letters))


def gained(before: Report, after: Report, record_id: str) -> list[str]:
    """In words, what a record has been given for the sake of a statement."""
    then, now = before.entry(record_id), after.entry(record_id)
    return [
        *(f"symbol {name}: {each.kind}" for name, each in now.symbols.items() if name not in then.symbols),
        *(f"formula {name}: from {f.from_}" for name, f in now.formulas.items() if name not in then.formulas),
        *(f"macro {source}" for source in now.macros if source not in then.macros),
    ]


def cautions(report: Report, old: str, other: str) -> Iterator[str]:
    """What a reader may take otherwise in the other record, though kb does not."""
    if (home := record_of(old)) == other:
        return
    ours, theirs = report.scope(home), report.scope(other)
    for name in ours.reach(*_sources(report, old)).symbols:
        if name in theirs.symbols and ours.tex.get(name) != theirs.tex.get(name):
            yield f"'{name}' has another 'tex' in {other}, so it is typeset otherwise there"
    statement = report.entry(old)
    for at in dict.fromkeys([statement.at, *(route.at for route in statement.support if not route.cites)]):
        if at and not MENTION.search(at):
            yield f"'at: {at}' names no record; if it is a place in the source of {home}, say so"


def _has(scope: Scope, name: str) -> bool:
    return name in scope.symbols or scope.is_formula(name)


def _said(scope: Scope, formula: str) -> str:
    name, home = scope.origin(formula)
    return home.digest(name)


def _keys(report: Report, address: str) -> list[Filled]:
    home = record_of(address)
    return [each for each in filled(report.entry(home)) if place(home, each[0])[1] == address]


def _sources(report: Report, address: str) -> list[str]:
    """Its checks' formulas, and the symbols that they share with their givens by name."""
    found = []
    for each in report.statements[address].checks:
        check = each.check
        found += [check.holds, check.induction, *check.steps, *check.where, *check.where.values()]
        found += [value for given in check.given for value in given.with_.values()]
    symbols = report.scope(record_of(address)).symbols
    return [*filter(None, found), *filter(symbols.__contains__, _of_givens(report, address))]


def _of_givens(report: Report, address: str) -> dict[str, str]:
    """The type of each symbol of its givens that has no value under `with`."""
    return {
        name: kind
        for check in report.statements[address].checks
        for given in (check.question.get("given", ()) if check.question else ())
        for names in (*given["question"].get("foreign", {}).values(), given["question"])
        for name, kind in names["symbols"].items()
        if name not in given["values"]
    }


def _kinds(report: Report, address: str, sources: list[str]) -> dict[str, str]:
    """The type of each symbol that its checks would join by name with one of another record."""
    kinds = _of_givens(report, address)
    for assumption in sorted(report.statements[address].assumes) if sources else ():
        if condition := report.formula_source(assumption):
            kinds |= report.scope(record_of(assumption)).reach(condition).symbols
    scope = report.scope(record_of(address))
    return {name: scope.symbols.get(name, kind) for name, kind in kinds.items()} | {
        **scope.reach(*sources).symbols
    }


def _check_free(report: Report, old: str, new: str, name: str) -> None:
    other, word = split(new)
    if name == word or join(other, name) in report.groups:
        raise refusal(old, f"it needs '{name}', which would name two things in {other}; rename one")
    record = report.entry(other)
    hiding = {formula.text for formula in record.formulas.values() if name in formula.parameters}
    for text in formula_texts(record):
        if text not in hiding and name in WORD.findall(text):
            advice = "rename one" if name in _BUILT_IN else "declare it there alike, or rename one"
            raise refusal(old, f"it needs '{name}', which has a meaning in {other}, in {text}; {advice}")


def _assumes(report: Report, old: str, other: str) -> list[str]:
    """Those of its whole record that it must now state itself."""
    if report.groups[old] == "definitions":
        return []
    stated = report.references.get("assumes", {})
    covered = {old, *stated.get(old, ()), *stated.get(other, ())}
    return [each for each in dict.fromkeys(stated.get(record_of(old), ())) if each not in covered]


def _macros(report: Report, old: str, other: str, letters: list[str]) -> list[str]:
    keys = _keys(report, old)
    texts = [*letters, *(text for _, role, text in keys if role.kind == "prose")]
    macros = report.conventions(record_of(old)).macros
    used = reached(COMMAND.findall(" ".join(texts)), macros)
    has = {*report.conventions(other).macros, *Conventions(keys).macros}
    return [macro.source for name, macro in macros.items() if name in used and name not in has]
