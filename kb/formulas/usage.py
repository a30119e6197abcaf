"""What is wrong with a formula as it is written, and with the formulas that it uses."""

from collections.abc import Sequence

from kb.formulas.addresses import address_faults
from kb.formulas.outline import variables
from kb.formulas.syntax import Usage
from kb.terms.errors import FormulaError
from kb.terms.parser import parse
from kb.terms.scope import Scope, inherited
from kb.terms.types import shape_of


def faults(
    source: str,
    scope: Scope,
    *,
    relation: bool | None,
    parameters: Sequence[str] = (),
    function: bool = False,
) -> list[FormulaError]:
    """Everything wrong with the source. `relation` is what it has to be, or None for either.

    With `parameters`, it is the body of a formula that has them. With `function`, it may also be the bare
    name of a function or of such a formula.

    A fault inside a formula that it uses is given too, with `within` set, so a source with no faults
    can always be expanded.
    """
    try:
        tree = parse(source)
    except FormulaError as error:
        return address_faults(source, scope, parameters) or [error]
    relations: dict[str, bool] = {}
    found = []
    try:
        _check_formulas(source, scope, relations)
        scope.expand(source)
    except FormulaError as error:
        found.append(error)
    usage = Usage(scope, relations)
    if not (function and tree.head == "name" and usage.is_called(tree.value)):
        usage.check(tree, usage.bind_parameters(parameters), relation=relation)
    if usage.faults and (addresses := address_faults(source, scope, (*parameters, *variables(tree)))):
        return addresses
    return list({fault.message: fault for fault in usage.faults + found}.values())


def require_sound(
    source: str,
    scope: Scope,
    *,
    relation: bool | None = None,
    parameters: Sequence[str] = (),
    function: bool = False,
) -> None:
    """Raises the source's first fault."""
    for fault in faults(source, scope, relation=relation, parameters=parameters, function=function):
        raise fault


def law_faults(source: str, scope: Scope) -> list[FormulaError]:
    """Everything wrong with a symbol's `law`."""
    try:
        tree = parse(source)
        scope.expand(source)
    except FormulaError as error:
        return address_faults(source, scope) or [error]
    usage = Usage(scope, {})
    usage.law(tree, frozenset())
    return usage.faults and (address_faults(source, scope, (*variables(tree),)) or usage.faults)


def size_faults(kind: str, scope: Scope) -> list[FormulaError]:
    """Everything wrong with the sizes in a symbol's type."""
    return [
        FormulaError(f"the size '{size}' must be a number, or a symbol of the type 'positive integer'", size)
        for size in dict.fromkeys(shape_of(kind))
        if not size.isdecimal() and scope.symbols.get(size) != "positive integer"
    ]


def _check_formulas(source: str, scope: Scope, relations: dict[str, bool]) -> None:
    """Raises the first fault of a formula that the source reaches, and notes which are relations."""
    names = scope.in_order(source)
    for name in scope.reach(source).imports if scope.imports else ():
        there, home = scope.origin(name)
        theirs: dict[str, bool] = {}
        try:
            _check_formulas(there, home, theirs)
        except FormulaError as error:
            raise inherited(error, name) from None
        relations[name] = theirs.get(there, False)
    for name in names:
        usage, formula = Usage(scope, relations), scope.parsed(name)
        usage.check(formula, usage.bind_parameters(scope.parameters_of(name)), relation=None)
        if usage.faults:
            raise inherited(usage.faults[0], name)
        relations[name] = bool(usage.is_relation(formula))
