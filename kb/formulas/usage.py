"""Checks that each part of one formula is used as what it is: a number, a relation, a function or a range."""

import ast
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field

from kb.formulas.source import SUM, binding
from kb.formulas.syntax import FormulaError, children, unparse
from kb.formulas.vocabulary import CONSTANTS, FUNCTIONS, RANGED, RESPELLINGS
from kb.model.problems import nearest

Bound = frozenset[str]
"""The variables of the sums, integrals and limits that enclose a node."""


@dataclass
class Usage:
    symbols: Mapping[str, str]
    formulas: Collection[str]
    relations: Mapping[str, bool]
    """Whether each formula is a relation, where that is known."""
    faults: list[FormulaError] = field(default_factory=list)

    def is_relation(self, node: ast.expr) -> bool | None:
        if isinstance(node, ast.Name) and node.id in self.formulas:
            return self.relations.get(node.id)
        return binding(node) < SUM

    def check(self, node: ast.expr, bound: Bound = frozenset(), *, relation: bool | None = False) -> None:
        """Adds the node's faults. `relation` is what it has to be, or None for either."""
        before = len(self.faults)
        match node:
            case ast.Name(id=name):
                self._name(name, bound)
            case ast.Call(func=ast.Name(id=name), args=arguments):
                self._call(name, arguments, bound)
            case ast.Tuple() | ast.List():
                advice = "group with round brackets, join relations with 'and', and write Matrix([[1, 2]])"
                self._fault(f"the list '{_brief(node)}' cannot stand here: {advice}", unparse(node))
            case ast.Constant(value=bool() | str()):
                self._fault(f"{unparse(node)} cannot stand here", unparse(node))
            case _:
                logical = binding(node) < SUM and not isinstance(node, ast.Compare)
                for child in children(node):
                    self.check(child, bound, relation=logical)
        unknown = len(self.faults) > before and not isinstance(node, ast.BinOp | ast.Compare)
        if relation is not None and self.is_relation(node) is (not relation) and not unknown:
            if relation:
                message = f"'{_brief(node)}' is not a relation: compare it, using == != < <= > or >="
            else:
                message = f"'{_brief(node)}' is a relation, but a number is needed here"
            self._fault(message, unparse(node))

    def _fault(self, message: str, near: str) -> None:
        self.faults.append(FormulaError(message, near))

    def _declares(self, name: str) -> bool:
        return name in self.symbols or name in self.formulas

    def _name(self, name: str, bound: Bound) -> None:
        if name in bound or name in self.formulas:
            return
        if self.symbols.get(name) == "function":
            self._fault(f"'{name}' is a function, so it needs an argument, as in {name}(x)", name)
        elif name not in self.symbols and name not in CONSTANTS:
            self._fault(f"'{name}' is not declared under 'symbols'{self._hint(name, bound)}", name)

    def _hint(self, name: str, bound: Bound) -> str:
        known = [*self.symbols, *self.formulas, *sorted(bound)]
        if name in FUNCTIONS:
            return f"; declare it, or call the function, as in {name}(x)"
        if RESPELLINGS.get(name) in CONSTANTS:
            return f"; declare it, or write '{RESPELLINGS[name]}' for the constant"
        if len(name) > 1 and all(letter in known for letter in name):
            return f"; did you mean '{'*'.join(name)}'?"
        return nearest(name, [*known, *CONSTANTS])

    def _call(self, name: str, arguments: list[ast.expr], bound: Bound) -> None:
        if self.symbols.get(name) == "function" and name not in bound:
            if not arguments:
                self._fault(f"'{name}' needs an argument", name)
        elif self._declares(name) or name in bound or name in CONSTANTS:
            self._fault(self._not_a_function(name), name)
        elif name not in FUNCTIONS:
            functions = [*(symbol for symbol, kind in self.symbols.items() if kind == "function"), *FUNCTIONS]
            hint = f": write '{RESPELLINGS[name]}'" if name in RESPELLINGS else nearest(name, functions)
            self._fault(
                f"'{name}' is not a known function{hint or '; declare it with the type function'}", name
            )
            if any(
                isinstance(argument, ast.Tuple | ast.List) or binding(argument) < SUM
                for argument in arguments
            ):
                return  # What these should be depends on the function that was meant.
        elif len(arguments) not in FUNCTIONS[name]:
            return self._fault(f"'{name}' takes {_count(FUNCTIONS[name])}, not {len(arguments)}", name)
        else:
            return self._builtin(name, arguments, bound)
        for argument in arguments:
            self.check(argument, bound)

    def _not_a_function(self, name: str) -> str:
        message = f"'{name}' is not a function: write '{name}*(...)' for a product"
        if name in FUNCTIONS:
            return f"{message}, or rename your '{name}', which hides the function"
        if name in self.formulas:
            return f"{message}; a formula takes no arguments"
        return f"{message}, or give it the type 'function'" if name in self.symbols else message

    def _builtin(self, name: str, arguments: list[ast.expr], bound: Bound) -> None:
        if name in RANGED:
            self._ranged(name, arguments, bound)
        elif name == "Limit":
            self._limit(arguments, bound)
        elif name == "Derivative":
            self._derivative(arguments, bound)
        elif name == "Piecewise":
            self._piecewise(arguments, bound)
        elif name == "Matrix":
            self._matrix(arguments[0], bound)
        else:
            for argument in arguments:
                self.check(argument, bound)

    def _bind(self, name: str, bound: Bound) -> Bound:
        constant = name in CONSTANTS and name not in self.symbols
        if constant or name in self.formulas or self.symbols.get(name) == "function":
            self._fault(f"'{name}' already has a meaning, so it cannot be a variable here", name)
        return bound | {name}

    def _ranged(self, name: str, arguments: list[ast.expr], bound: Bound) -> None:
        for span in reversed(arguments[1:]):
            match span:
                case ast.Tuple(elts=[ast.Name(id=variable), low, high]):
                    self.check(low, bound)
                    self.check(high, bound)
                    bound = self._bind(variable, bound)
                case _:
                    return self._fault(f"write {name}(expression, (variable, from, to))", name)
        self.check(arguments[0], bound)

    def _limit(self, arguments: list[ast.expr], bound: Bound) -> None:
        match arguments:
            case [body, ast.Name(id=variable), point] | [
                body,
                ast.Name(id=variable),
                point,
                ast.Constant(str()),
            ]:
                self.check(body, self._bind(variable, bound))
                self.check(point, bound)
            case _:
                self._fault("write Limit(expression, variable, point), then '+' or '-' for one side", "Limit")

    def _derivative(self, arguments: list[ast.expr], bound: Bound) -> None:
        self.check(arguments[0], bound)
        for before, argument in zip([None, *arguments[1:]], arguments[1:], strict=False):
            match argument:
                case ast.Name(id=variable):
                    self._name(variable, bound)
                    self._bind(variable, bound)
                case ast.Tuple(elts=[ast.Name(id=variable), order]):
                    self._name(variable, bound)
                    self._bind(variable, bound)
                    self.check(order, bound)
                case ast.Constant(value=order) if type(order) is int and isinstance(before, ast.Name):
                    pass
                case _:
                    self._fault(
                        "write Derivative(expression, x), or Derivative(expression, x, 2)", "Derivative"
                    )

    def _piecewise(self, pieces: list[ast.expr], bound: Bound) -> None:
        for piece in pieces:
            match piece:
                case ast.Tuple(elts=[value, ast.Constant(value=True)]):
                    self.check(value, bound)
                case ast.Tuple(elts=[value, condition]):
                    self.check(value, bound)
                    self.check(condition, bound, relation=True)
                case _:
                    self._fault("write Piecewise((value, condition), ..., (value, True))", "Piecewise")

    def _matrix(self, table: ast.expr, bound: Bound) -> None:
        rows = table.elts if isinstance(table, ast.List) else []
        widths = {len(row.elts) if isinstance(row, ast.List) else 0 for row in rows}
        if len(widths) != 1 or 0 in widths:
            return self._fault("write Matrix([[a, b], [c, d]]), with rows of one length", "Matrix")
        for row in rows:
            for entry in children(row):
                self.check(entry, bound)


def _brief(node: ast.expr) -> str:
    text = unparse(node)
    return text if len(text) <= 60 else f"{text[:59]}…"


def _count(allowed: range) -> str:
    if len(allowed) > 2:
        return f"{allowed[0]} or more arguments"
    return " or ".join(map(str, allowed)) + (" argument" if allowed[-1] == 1 else " arguments")
