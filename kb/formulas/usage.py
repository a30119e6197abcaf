"""Checks that each part of one formula is used as what it is: a number, a relation, a function or a range."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field

from kb.model.problems import nearest
from kb.terms.errors import FormulaError
from kb.terms.parser import parse
from kb.terms.scope import Scope, inherited
from kb.terms.source import SUM, binding, unparse
from kb.terms.term import Term
from kb.terms.vocabulary import CONSTANTS, FUNCTIONS, RANGED

Bound = frozenset[str]
"""The variables of the sums, integrals and limits that enclose a node."""

RESPELLINGS = {
    "ln": "log", "log2": "log(x, 2)", "log10": "log(x, 10)", "log1p": "log(1 + x)", "expm1": "exp(x) - 1",
    "abs": "Abs", "max": "Max", "min": "Min", "pow": "x**y", "mod": "Mod", "ceil": "ceiling", "sgn": "sign",
    "arcsin": "asin", "arccos": "acos", "arctan": "atan", "arcsinh": "asinh", "arccosh": "acosh",
    "arctanh": "atanh", "Gamma": "gamma", "lgamma": "loggamma", "comb": "binomial", "choose": "binomial",
    "conj": "conjugate", "tr": "trace", "inv": "A**-1", "sum": "Sum", "summation": "Sum", "prod": "Product",
    "product": "Product", "int": "Integral", "integrate": "Integral", "diff": "Derivative", "lim": "Limit",
    "limit": "Limit", "Eq": "a == b", "Ne": "a != b", "And": "a and b", "Or": "a or b", "Not": "not a",
    "inf": "oo", "infinity": "oo", "π": "pi", "e": "E", "i": "I",
}  # fmt: skip
"""What people write out of habit, and what to write here."""


def faults(source: str, scope: Scope, *, relation: bool | None) -> list[FormulaError]:
    """Everything wrong with the source. `relation` is what it has to be, or None for either.

    A fault inside a formula that it uses is given too, with `within` set, so a source with no faults
    can always be expanded.
    """
    try:
        tree = parse(source)
    except FormulaError as error:
        return [error]
    relations: dict[str, bool] = {}
    found = []
    try:
        for name in scope.in_order(source):
            inner, formula = Usage(scope.symbols, scope.formulas, relations), scope.parsed(name)
            inner.check(formula, relation=None)
            if inner.faults:
                raise inherited(inner.faults[0], name)
            relations[name] = bool(inner.is_relation(formula))
        scope.expand(source)
    except FormulaError as error:
        found.append(error)
    usage = Usage(scope.symbols, scope.formulas, relations)
    usage.check(tree, relation=relation)
    return list({fault.message: fault for fault in usage.faults + found}.values())


def require_sound(source: str, scope: Scope, *, relation: bool | None = None) -> None:
    """Raises the source's first fault."""
    for fault in faults(source, scope, relation=relation):
        raise fault


@dataclass
class Usage:
    symbols: Mapping[str, str]
    formulas: Collection[str]
    relations: Mapping[str, bool]
    """Whether each formula is a relation, where that is known."""
    faults: list[FormulaError] = field(default_factory=list)

    def is_relation(self, node: Term) -> bool | None:
        if node.head == "name" and node.value in self.formulas:
            return self.relations.get(node.value)
        return binding(node) < SUM or (
            node.head == "call" and node.value == "smooth" and not self._declares("smooth")
        )

    def check(self, node: Term, bound: Bound = frozenset(), *, relation: bool | None = False) -> None:
        """Adds the node's faults. `relation` is what it has to be, or None for either."""
        before = len(self.faults)
        match node:
            case Term("name", value=name):
                self._name(name, bound)
            case Term("call", arguments, name):
                self._call(name, arguments, bound)
            case Term("tuple" | "list"):
                advice = "group with round brackets, join relations with 'and', and write Matrix([[1, 2]])"
                self._fault(f"the list '{_brief(node)}' cannot stand here: {advice}", unparse(node))
            case Term("word"):
                self._fault(f"{unparse(node)} cannot stand here", unparse(node))
            case _:
                logical = binding(node) < SUM and node.head != "compare"
                for child in node.args:
                    self.check(child, bound, relation=logical)
        unknown = len(self.faults) > before and node.head not in ("compare", "**", *"+-*/%@")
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

    def _call(self, name: str, arguments: Sequence[Term], bound: Bound) -> None:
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
            if any(argument.head in ("tuple", "list") or binding(argument) < SUM for argument in arguments):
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

    def _builtin(self, name: str, arguments: Sequence[Term], bound: Bound) -> None:
        if name in RANGED:
            self._ranged(name, arguments, bound)
        elif name == "Limit":
            self._limit(arguments, bound)
        elif name == "Derivative":
            self._derivative(arguments, bound)
        elif name == "Piecewise":
            self._piecewise(arguments, bound)
        elif name == "smooth":
            if arguments[0].head != "name" or self.symbols.get(arguments[0].value) != "function":
                self._fault("write smooth(f), where f has the type function", name)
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

    def _ranged(self, name: str, arguments: Sequence[Term], bound: Bound) -> None:
        for span in reversed(arguments[1:]):
            match span:
                case Term("tuple", [Term("name", value=variable), low, high]):
                    self.check(low, bound)
                    self.check(high, bound)
                    bound = self._bind(variable, bound)
                case _:
                    return self._fault(f"write {name}(expression, (variable, from, to))", name)
        self.check(arguments[0], bound)

    def _limit(self, arguments: Sequence[Term], bound: Bound) -> None:
        match arguments:
            case [body, Term("name", value=variable), point] | [
                body,
                Term("name", value=variable),
                point,
                Term("word", value=str()),
            ]:
                self.check(body, self._bind(variable, bound))
                self.check(point, bound)
            case _:
                self._fault("write Limit(expression, variable, point), then '+' or '-' for one side", "Limit")

    def _derivative(self, arguments: Sequence[Term], bound: Bound) -> None:
        self.check(arguments[0], bound)
        for before, argument in zip([None, *arguments[1:]], arguments[1:], strict=False):
            match argument:
                case Term("name", value=variable):
                    self._name(variable, bound)
                    self._bind(variable, bound)
                case Term("tuple", [Term("name", value=variable), order]):
                    self._name(variable, bound)
                    self._bind(variable, bound)
                    self.check(order, bound)
                case Term("number", value=int()) if before and before.head == "name":
                    pass
                case _:
                    self._fault(
                        "write Derivative(expression, x), or Derivative(expression, x, 2)", "Derivative"
                    )

    def _piecewise(self, pieces: Sequence[Term], bound: Bound) -> None:
        for piece in pieces:
            match piece:
                case Term("tuple", [value, Term("word", value=True)]):
                    self.check(value, bound)
                case Term("tuple", [value, condition]):
                    self.check(value, bound)
                    self.check(condition, bound, relation=True)
                case _:
                    self._fault("write Piecewise((value, condition), ..., (value, True))", "Piecewise")

    def _matrix(self, table: Term, bound: Bound) -> None:
        rows = table.args if table.head == "list" else ()
        widths = {len(row.args) if row.head == "list" else 0 for row in rows}
        if len(widths) != 1 or 0 in widths:
            return self._fault("write Matrix([[a, b], [c, d]]), with rows of one length", "Matrix")
        for row in rows:
            for entry in row.args:
                self.check(entry, bound)


def _brief(node: Term) -> str:
    text = unparse(node)
    return text if len(text) <= 60 else f"{text[:59]}…"


def _count(allowed: range) -> str:
    if len(allowed) > 2:
        return f"{allowed[0]} or more arguments"
    return " or ".join(map(str, allowed)) + (" argument" if allowed[-1] == 1 else " arguments")
