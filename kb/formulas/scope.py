"""What the names in a record's formulas mean."""

import ast
import hashlib
import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from decimal import Decimal
from fractions import Fraction
from graphlib import CycleError, TopologicalSorter
from itertools import islice
from typing import Self

from kb.formulas.magnitude import check_magnitude
from kb.formulas.source import SIGNS
from kb.formulas.syntax import MAX_DEPTH, TOO_DEEP, FormulaError, children, parse, rebuilt
from kb.formulas.usage import Usage
from kb.model.records import Record

MAX_FORMULAS = 200
"""How many other formulas one formula may reach."""
MAX_PARTS = 5000
"""How many names, numbers and operations it may have once they are written out."""


@dataclass(frozen=True)
class Scope:
    symbols: Mapping[str, str]
    """Each symbol's type."""
    formulas: Mapping[str, str]
    """Each formula's text."""
    tex: Mapping[str, str] = field(default_factory=dict)
    """The TeX of the symbols that give their own."""

    @classmethod
    def of(cls, record: Record) -> Self:
        return cls(
            {name: symbol.type for name, symbol in record.symbols.items()},
            {name: formula.text for name, formula in record.formulas.items()},
            {name: symbol.tex for name, symbol in record.symbols.items() if symbol.tex},
        )

    def faults(self, source: str, *, relation: bool | None) -> list[FormulaError]:
        """Everything wrong with the source. `relation` is what it has to be, or None for either.

        A fault inside a formula that it uses is given too, with `within` set, so a source with no faults
        can always be expanded.
        """
        try:
            tree = parse(source)
        except FormulaError as error:
            return [error]
        relations: dict[str, bool] = {}
        faults = []
        try:
            for name in self._in_order(source):
                relations[name] = self._is_relation(name, relations)
            self.expand(source)
        except FormulaError as error:
            faults.append(error)
        usage = Usage(self.symbols, self.formulas, relations)
        usage.check(tree, relation=relation)
        return list({fault.message: fault for fault in usage.faults + faults}.values())

    def reach(self, *sources: str) -> "Scope":
        """Only the symbols and formulas that the sources use, directly or through other formulas."""
        names = sorted(self._reached(*sources))
        return Scope(
            {name: self.symbols[name] for name in names if name in self.symbols},
            {name: self.formulas[name] for name in names if name in self.formulas},
            {name: self.tex[name] for name in names if name in self.tex},
        )

    def digest(self, source: str) -> str:
        """A fingerprint of what the source means. `kb.lock` stores it, so its recipe must not change."""
        reached = self.reach(source)
        formulas = {name: _canonical(text) for name, text in reached.formulas.items()}
        meaning = json.dumps([_canonical(source), formulas, reached.symbols], sort_keys=True)
        return hashlib.sha256(meaning.encode()).hexdigest()[:12]

    def expand(self, source: str) -> ast.expr:
        """A new tree, with each formula written out in place of its name. Raises `FormulaError`."""
        tree = parse(source)
        self._in_order(source)
        parts = 0

        def written_out(node: ast.expr, level: int) -> ast.expr:
            nonlocal parts
            while isinstance(node, ast.Name) and node.id in self.formulas:
                node = self._parsed(node.id)
            parts += 1
            if parts > MAX_PARTS:
                raise FormulaError(
                    f"with its formulas written out, it passes the limit of {MAX_PARTS:,} parts"
                )
            if level > MAX_DEPTH:
                raise FormulaError(f"with its formulas written out, it {TOO_DEEP}")
            return rebuilt(node, lambda child: written_out(child, level + 1))

        expanded = written_out(tree, 1)
        check_magnitude(expanded)
        return expanded

    def _reached(self, *sources: str) -> Iterator[str]:
        seen: set[str] = set()
        waiting = list(sources)
        while waiting:
            for name in _names(waiting.pop()):
                if name not in seen:
                    seen.add(name)
                    yield name
                    if name in self.formulas:
                        waiting.append(self.formulas[name])

    def _in_order(self, source: str) -> list[str]:
        """The formulas that the source reaches, each after those that it uses."""
        reached = list(islice(filter(self.formulas.__contains__, self._reached(source)), MAX_FORMULAS + 1))
        if len(reached) > MAX_FORMULAS:
            raise FormulaError(f"it rests on more than {MAX_FORMULAS} other formulas, which is the limit")
        uses = {name: [n for n in _names(self.formulas[name]) if n in self.formulas] for name in reached}
        try:
            return list(TopologicalSorter(uses).static_order())
        except CycleError as error:
            cycle = error.args[1][:0:-1]
            first = cycle.index(min(cycle))
            path = " → ".join([*cycle[first:], *cycle[: first + 1]])
            inside = any(self.formulas[name] == source for name in cycle)
            near = next((name for name in _names(source) if name in cycle), "")
            message = f"formulas define one another in a cycle: {path}"
            raise FormulaError(message, near, within="" if inside else cycle[first]) from None

    def _parsed(self, name: str) -> ast.expr:
        try:
            return parse(self.formulas[name])
        except FormulaError as error:
            raise _inherited(error, name) from None

    def _is_relation(self, name: str, relations: Mapping[str, bool]) -> bool:
        """Whether the formula is a relation. Raises its first fault."""
        tree = self._parsed(name)
        usage = Usage(self.symbols, self.formulas, relations)
        usage.check(tree, relation=None)
        if usage.faults:
            raise _inherited(usage.faults[0], name)
        return bool(usage.is_relation(tree))


def _inherited(error: FormulaError, name: str) -> FormulaError:
    return FormulaError(f"in the formula '{name}', {error.message}", name, within=name)


def _names(source: str) -> list[str]:
    try:
        return sorted({node.id for node in ast.walk(parse(source)) if isinstance(node, ast.Name)})
    except FormulaError:
        return []


def _canonical(source: str) -> object:
    try:
        return _prefix_form(parse(source))
    except FormulaError:
        return ["unparsed", " ".join(source.split())]


def _prefix_form(node: ast.expr) -> object:
    """The tree as nested lists, in terms that do not depend on the version of Python."""
    match node:
        case ast.Name(id=name):
            return name
        case ast.Constant(value=bool() | str() as word):
            return ["word", word]
        case ast.Constant(value=int() | Decimal() as number):
            return ["number", *map(hex, Fraction(number).as_integer_ratio())]
        case ast.BinOp(op=op) | ast.UnaryOp(op=op) | ast.BoolOp(op=op):
            head = SIGNS[type(op)]
        case ast.Compare(ops=ops):
            head = " ".join(SIGNS[type(op)] for op in ops)
        case _:
            head = {ast.Call: "call", ast.Attribute: ".T", ast.Tuple: "()", ast.List: "[]"}[type(node)]
    return [head, *[_prefix_form(child) for child in children(node)]]
