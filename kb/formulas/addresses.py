"""Recognises `THEORY-001/floor` in a formula, where it would read as a subtraction and a division."""

import re
from collections.abc import Collection, Iterator
from typing import NamedTuple

from kb.model.address import FOLDERS, kind_of
from kb.terms.errors import FormulaError
from kb.terms.scope import Scope
from kb.terms.vocabulary import CONSTANTS

_ADDRESS = re.compile(
    rf"(?<![\w.])(?P<kind>[A-Z][A-Z0-9]+|(?i:{'|'.join(FOLDERS)}))-\w+(?:[.-]\w+){{0,9}}/(?P<name>[^\W\d]\w*)"
)


class Written(NamedTuple):
    address: str
    kind: str
    name: str

    @property
    def is_plain(self) -> bool:
        """Whether nobody would mean it as arithmetic, as they might `MMD-1/n`."""
        return kind_of(self.address) in FOLDERS or bool(re.match(r"\w+-0\d", self.address))

    @property
    def entry(self) -> str:
        return f"'{self.name}: {{from: {self.address}}}'"


def addresses_in(source: str, declared: Collection[str]) -> Iterator[Written]:
    for match in _ADDRESS.finditer(source):
        if match["kind"] not in declared and match["kind"] not in CONSTANTS:
            yield Written(match[0], match["kind"], match["name"])


def address_faults(source: str, scope: Scope, bound: Collection[str] = ()) -> list[FormulaError]:
    """For a source that has faults. They would only be about the pieces of the address."""
    found = []
    for each in dict.fromkeys(
        addresses_in(source, {*scope.symbols, *scope.formulas, *scope.imports, *bound})
    ):
        advice = f"to use another record's formula, add {each.entry} under 'formulas', and write {each.name}"
        if scope.is_formula(each.name):
            advice = f"write {each.name} for this record's formula, and take another's with 'from'"
        if each.is_plain:
            message = f"the address {each.address} cannot stand in a formula: {advice}"
        else:
            message = (
                f"'{each.kind}' is not declared under 'symbols'; if {each.address} is an address: {advice}"
            )
        found.append(FormulaError(message, each.address))
    return found
