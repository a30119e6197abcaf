"""What `kb.formula` and `Project.formula` do: find a formula, vet its values, and work it out."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from types import FrameType
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol

from kb.model.address import record_of, split
from kb.model.problems import KbError
from kb.model.results import ONLY_WITHOUT
from kb.terms.errors import FormulaError
from kb.terms.reader import is_shaped
from kb.terms.sorts import NUMBERS
from kb.terms.types import type_of

if TYPE_CHECKING:
    from kb.reasoning.index import Index
    from kb.symbolic.side_conditions import Values
    from kb.terms.scope import Scope

__tracebackhide__ = True


class Given(NamedTuple):
    """The values of one call."""

    records: set[str]
    """Those whose symbols they are. Empty if it read a condition, which may well be meant to be false."""
    values: "Values"
    outside: list[str]


class Witness(Protocol):
    """Hears of each call while checks run."""

    root: Path
    altered: dict[str, str]

    @property
    def index(self) -> "Index": ...

    def note(self, reference: str, digests: dict[str, str], caller: FrameType) -> None: ...

    def admit(self, given: Given, caller: FrameType) -> bool: ...


# A formula is asked for with no handle on the session, so the plugin leaves its ledger here while it runs.
open_ledgers: list[Witness] = []


def call(
    index: "Index", address: str, values: Mapping[str, object], caller: FrameType, ledger: Witness | None
) -> Any:
    from kb.symbolic.conversion import to_sympy
    from kb.symbolic.side_conditions import outside_types

    found = index.resolve(address)
    if found is None or not index.formula_source(found):
        if ledger:
            # Its absence was read, so that adding it makes the check pending.
            ledger.note(address, {address: ""}, caller)
        hint = index.suggestion(address, wanted=("formulas",))
        if record_of(address) in index.unloaded:
            hint = f": {record_of(address)} has errors and did not load; see `kb lint`"
        raise KbError(f"there is no formula '{address}'{hint}")
    if ledger:
        reached = index.formulas_behind(found)
        ledger.note(address, {other: index.formula_digest(other) or "" for other in reached}, caller)

    altered = ledger.altered if ledger else {}
    record_id, name = split(origin := index.origin(found))
    scope = index.altered(record_id, index.scope(record_id), altered)
    # Its parameters are left free, for keywords to fill.
    free = dict.fromkeys(scope.parameters.get(name, ()), "real")
    scope = replace(scope, symbols={**free, **scope.symbols})

    def vet(given: "Values") -> None:
        # A parameter has no type, and hides the symbol of its name.
        typed = {symbol: value for symbol, value in given.items() if symbol.name not in free}
        outside = [f"{found}: {words}" for words in outside_types(typed)]
        records = {record_id, record_of(found)} if index.groups[found] == "formulas" else set()
        # A Python function would be called after the check has ended.
        fixed = {
            s: value for s, value in typed.items() if hasattr(value, "free_symbols") or not callable(value)
        }
        if typed and not (ledger.admit(Given(records, fixed, outside), caller) if ledger else not outside):
            raise KbError(f"{outside[0]}; {ONLY_WITHOUT}")

    try:
        source = altered.get(origin, index.formula_source(found))
        arrays = [name for name, value in values.items() if _is_array(name, value, scope)]
        # Beside vectors or matrices, a parameter takes the shape of its value.
        if arrays and is_shaped(scope.expand(source), scope):
            arrays = [name for name in arrays if name not in free]
        if not arrays:
            return to_sympy(source, scope, values, vet)
        from kb.symbolic.arrays import at_arrays

        return at_arrays(source, scope, values, arrays, vet)
    except FormulaError as error:
        raise KbError(f"{found}: {error.message}") from None


def _is_array(name: str, value: object, scope: "Scope") -> bool:
    """Whether it is many values for a symbol that stands for one number."""
    is_many = isinstance(value, list | tuple | range) or bool(getattr(value, "shape", ()))
    is_number = name in scope.symbols and type_of(scope.symbols[name]).sort in NUMBERS
    return is_many and is_number and not hasattr(value, "free_symbols")
