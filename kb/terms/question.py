"""An inline check with everything that it depends on, as plain JSON."""

from typing import Literal, NotRequired, TypedDict

from kb.terms.scope import Scope


class Names(TypedDict):
    symbols: dict[str, str]
    """The type of each symbol that is reached."""
    formulas: dict[str, str]
    """The text of each formula that is reached."""
    parameters: NotRequired[dict[str, list[str]]]
    """Of the formulas that have any."""
    imports: NotRequired[dict[str, "Import"]]
    """The formulas that are another record's."""


class Import(Names):
    name: str
    """What the formula is called among these names."""


class Question(Names):
    holds: str
    goal: Literal["hold", "refute", "without"]
    """`refute` and `without` pass by finding a counterexample."""
    dropped: str
    """The name of the assumption that `without` drops."""
    conditions: dict[str, str]
    """The assumptions in force, by name. The condition is empty for one that has none."""
    spare: dict[str, str]
    """The conditions of the record's other assumptions, one of which may repair a failing relation."""
    foreign: NotRequired[dict[str, Names]]
    """What the names mean in each condition that comes from another record."""
    steps: NotRequired[list[str]]
    induction: NotRequired[str]
    where: NotRequired[dict[str, str]]
    given: NotRequired[list["Given"]]


class Given(TypedDict):
    statement: str
    """Its address, for messages."""
    question: Question
    """Of its one complete check, with no `steps`, `induction`, `given` or `spare` of its own."""
    values: dict[str, str]
    """For some of its symbols, a formula in the names of the check that uses it."""


def scope_of(question: Question, assumption: str = "") -> Scope:
    """What the names mean in an assumption's condition, or else in the relation."""
    return _scope(question.get("foreign", {}).get(assumption, question))


def _scope(names: Names) -> Scope:
    imports = {name: (theirs["name"], _scope(theirs)) for name, theirs in names.get("imports", {}).items()}
    return Scope(names["symbols"], names["formulas"], {}, names.get("parameters", {}), imports)


def names_of(scope: Scope) -> Names:
    names = Names(symbols=dict(scope.symbols), formulas=dict(scope.formulas))
    if scope.parameters:
        names["parameters"] = {name: list(each) for name, each in scope.parameters.items()}
    if scope.imports:
        names["imports"] = {
            name: {**names_of(theirs), "name": there} for name, (there, theirs) in scope.imports.items()
        }
    return names
