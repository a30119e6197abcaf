"""Makes a question out of the arguments of `kb check`."""

from collections.abc import Sequence
from contextlib import suppress

from kb.formulas.addresses import addresses_in
from kb.formulas.outline import free_names
from kb.formulas.usage import law_faults, require_sound, size_faults
from kb.model.problems import KbError, nearest
from kb.model.spellings import read_type
from kb.relations.certification import sound_goal
from kb.terms.errors import FormulaError
from kb.terms.parser import parse
from kb.terms.question import Question, scope_of
from kb.terms.term import having
from kb.terms.types import law_of, shape_of, type_of
from kb.terms.vocabulary import CONSTANTS


def asked(
    relation: str,
    lets: Sequence[str],
    conditions: Sequence[str],
    steps: Sequence[str],
    induction: str,
    values: Sequence[str],
) -> Question:
    """Raises `KbError` for one that cannot be read."""
    declared, where = _declared(lets), _values(values)
    sources = [relation, *conditions, *steps, *where.values()]
    # Here a name needs no declaration, so an address would be read as a subtraction and a division.
    for found in (each for source in sources for each in addresses_in(source, declared) if each.is_plain):
        raise KbError(
            f"{found.address} is an address, and `kb check` reads no record: write the formula out, "
            f"or put the check in a record that has {found.entry} under 'formulas'"
        )
    symbols = _implied(sources, declared) | declared
    named = {f"condition {number}": text for number, text in enumerate(conditions, 1)}
    question = Question(
        holds=relation, goal="hold", dropped="", conditions=named, spare={}, symbols=symbols, formulas={}
    )
    if steps:
        question["steps"] = list(steps)
    if where:
        question["where"] = where
    if induction := induction.strip():
        question["induction"] = induction
    _check_texts(question)
    _check_names(question)
    try:
        sound_goal(question)
    except FormulaError as error:
        raise _unreadable("the relation", error) from None
    return question


def _declared(lets: Sequence[str]) -> dict[str, str]:
    declared: dict[str, str] = {}
    for let in lets:
        names, colon, kind = let.partition(":")
        if not colon or not all(name.strip().isidentifier() for name in names.split(",")):
            raise KbError(f"--let takes a name and a type, as in 'x: positive', not '{let}'")
        try:
            kind = read_type(kind.strip())
        except ValueError as error:
            raise KbError(f"in --let '{let}', {error}") from None
        for name in map(str.strip, names.split(",")):
            if declared.setdefault(name, kind) != kind:
                raise KbError(f"--let gives '{name}' two types: {declared[name]} and {kind}")
    return declared


def _values(values: Sequence[str]) -> dict[str, str]:
    where: dict[str, str] = {}
    for value in values:
        name, _, text = (part.strip() for part in value.partition(":"))
        if not text or not name.isidentifier():
            raise KbError(f"--where takes a name and a value, as in 'eta: 1/L', not '{value}'")
        if where.setdefault(name, text) != text:
            raise KbError(f"--where gives '{name}' two values: {where[name]} and {text}")
    return where


def _implied(sources: Sequence[str], declared: dict[str, str]) -> dict[str, str]:
    """The types of the names that need no declaration: a size is a positive integer, and any other real."""
    bare, called = set[str](), set[str]()
    sizes = {size for kind in declared.values() for size in shape_of(kind) if not size.isdecimal()}
    for source in [*sources, *filter(None, map(law_of, declared.values()))]:
        with suppress(FormulaError):
            bare |= free_names(parse(source))
            for call in having(parse(source), "call"):
                called.add(call.value)
                if call.value in ("eye", "ones") and call.value not in declared:
                    sizes |= {size.value for size in call.args if size.head == "name"}
    reals = dict.fromkeys(sorted(bare - called - set(CONSTANTS)), "real")
    return reals | dict.fromkeys(sorted(sizes), "positive integer")


def _check_texts(question: Question) -> None:
    scope = scope_of(question)
    for name, kind in scope.symbols.items():
        for fault in law_faults(law_of(kind), scope) if law_of(kind) else size_faults(kind, scope):
            raise _unreadable(f"the type of '{name}'", fault)
    relations = {"the relation": question["holds"], **question["conditions"]}
    relations |= {f"step {number}": text for number, text in enumerate(question.get("steps", ()), 1)}
    values = {f"the value of '{name}'": text for name, text in question.get("where", {}).items()}
    for what, text in (relations | values).items():
        try:
            require_sound(text, scope, relation=what in relations, function=what in values)
        except FormulaError as error:
            raise _unreadable(what, error) from None


def _check_names(question: Question) -> None:
    symbols, induction = question["symbols"], question.get("induction", "")
    for option, names in (("--where", question.get("where", {})), ("--induction", induction.split())):
        for name in names:
            if name not in symbols:
                raise KbError(f"{option} names '{name}', which is not a symbol here{nearest(name, symbols)}")
    if induction in symbols and type_of(symbols[induction]).sort != "integer":
        raise KbError(f"--induction needs an integer: add --let '{induction}: positive integer'")


def _unreadable(what: str, error: FormulaError) -> KbError:
    advice = error.message.removesuffix("; declare it with the type function")
    if "is not a known function" in advice:
        advice += f" (to declare it, add --let '{error.near}: function')"
    return KbError(f"{what} cannot be read: {advice}")
