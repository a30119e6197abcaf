"""Checks that each part of one formula is used as what it is: a number, a relation, a function or a range."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from kb.formulas.habits import ABSENT, RESPELLINGS
from kb.model.problems import nearest
from kb.terms.errors import FormulaError
from kb.terms.scope import Scope
from kb.terms.sorts import NUMBERS
from kb.terms.source import SUM, binding, unparse
from kb.terms.term import Term, having
from kb.terms.types import LAW, TYPES, Type, is_linear, type_of
from kb.terms.vocabulary import CONSTANTS, FUNCTIONS, GROWTH, LAWS, RANGED, RELATIONS

Bound = frozenset[str]
"""The parameters, and the variables of the ranges and limits that enclose a node."""
_NONE = Type("")
"""The type of a name that is not a symbol."""
_BRACKETED = ("E", "Var", "Cov", "P", "Pr")
"""What mathematicians follow with square brackets."""


@dataclass
class Usage:
    scope: Scope
    relations: Mapping[str, bool]
    """Whether each formula is a relation, where that is known."""
    faults: list[FormulaError] = field(default_factory=list)

    def is_relation(self, node: Term) -> bool | None:
        if node.head in ("name", "call") and self.scope.is_formula(node.value):
            return self.relations.get(node.value)
        return binding(node) < SUM or (
            node.head == "call" and node.value in RELATIONS and not self._declares(node.value)
        )

    def is_called(self, name: str) -> bool:
        """Whether it is a declared name that is written with arguments."""
        return self._type(name).called or bool(self.scope.parameters_of(name))

    def bind_parameters(self, parameters: Sequence[str]) -> Bound:
        for at, name in enumerate(parameters):
            if self.scope.is_formula(name):
                self._fault(f"'{name}' is a formula, so it cannot be a parameter", name)
            elif name in parameters[:at]:
                self._fault(f"the parameter '{name}' is given twice", name)
        return frozenset(parameters)

    def check(self, node: Term, bound: Bound = frozenset(), *, relation: bool | None = False) -> None:
        """Adds the node's faults. `relation` is what it has to be, or None for either."""
        before = len(self.faults)
        match node:
            case Term("name", value=name):
                self._name(name, bound)
            case Term("call", arguments, name):
                self._call(name, arguments, bound)
            case Term("index"):
                self._index(node, bound)
            case Term("tuple" | "list"):
                advice = "group with round brackets, join relations with 'and', and write Matrix([[1, 2]])"
                self._fault(f"the list '{_brief(node)}' cannot stand here: {advice}", unparse(node))
            case Term("word"):
                self._fault(f"{unparse(node)} cannot stand here", unparse(node))
            case _:
                logical = binding(node) < SUM and node.head != "compare"
                self._each(node.args, bound, relation=logical)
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
        return name in self.scope.symbols or self.scope.is_formula(name)

    def _type(self, name: str, bound: Bound = frozenset()) -> Type:
        return (
            type_of(self.scope.symbols[name]) if name in self.scope.symbols and name not in bound else _NONE
        )

    def _name(self, name: str, bound: Bound) -> None:
        if name in bound:
            return
        if parameters := self.scope.parameters_of(name):
            self._fault(f"'{name}' has parameters, so write {name}({', '.join(parameters)})", name)
        elif self._type(name).called:
            self._fault(f"'{name}' is a function, so it needs an argument, as in {name}(x)", name)
        elif not self._declares(name) and name not in CONSTANTS:
            self._fault(f"'{name}' is not declared under 'symbols'{self._hint(name, bound)}", name)

    def _hint(self, name: str, bound: Bound) -> str:
        known = [*self.scope.symbols, *self.scope.formulas, *self.scope.imports, *sorted(bound)]
        if name in FUNCTIONS:
            return f"; declare it, or call the function, as in {name}(x)"
        if RESPELLINGS.get(name) in CONSTANTS:
            return f"; declare it, or write '{RESPELLINGS[name]}' for the constant"
        if len(name) > 1 and all(letter in known for letter in name):
            return f"; did you mean '{'*'.join(name)}'?"
        return nearest(name, [*known, *CONSTANTS])

    def _index(self, node: Term, bound: Bound) -> None:
        whole, *places = node.args
        name, near = whole.value if whole.head == "name" else "", unparse(node)
        kind = self._type(name, bound)
        if name in _BRACKETED and not self._declares(name) and name not in bound:
            return self._fault(f"'{_brief(node)}' is an index: write '{RESPELLINGS[name]}'", name)
        if kind.called:
            return self._fault(f"'{name}' is a function: write {name}(i), with round brackets", near)
        if kind.sort == "vector":
            self._fault(f"the vector '{name}' has no coordinates: for those, make it a matrix(n, 1)", near)
        elif kind.sort and not is_linear(kind.sort):
            advice = f"write {name}_1 for a symbol, or {name}(i) for a sequence of the type function"
            self._fault(f"'{name}' is not a matrix, so it has no entries: {advice}", near)
        elif len(places) > 2:
            self._fault("write A[i, j] for an entry of a matrix, or x[i] for one of a column", near)
        self._each(node.args, bound)

    def _each(self, nodes: Sequence[Term], bound: Bound, *, relation: bool = False) -> None:
        for node in nodes:
            self.check(node, bound, relation=relation)

    def _call(self, name: str, arguments: Sequence[Term], bound: Bound) -> None:
        if parameters := self.scope.parameters_of(name):
            self._has_arguments(name, arguments, range(len(parameters), len(parameters) + 1))
        elif self._type(name, bound).called:
            if not arguments:
                self._fault(f"'{name}' needs an argument", name)
        elif self._declares(name) or name in bound or name in CONSTANTS:
            self._fault(self._not_a_function(name, bound), name)
        elif name in LAWS:
            advice = f"write has_law(X, {name}(...)), or give it as a random symbol's 'law'"
            self._fault(f"'{name}' is a law, not a value: {advice}", name)
        elif name not in FUNCTIONS:
            functions = [*filter(self.is_called, [*self.scope.symbols, *self.scope.parameters]), *FUNCTIONS]
            hint = f": write '{RESPELLINGS[name]}'" if name in RESPELLINGS else nearest(name, functions)
            hint = f": {ABSENT[name]}" if name in ABSENT else hint
            self._fault(
                f"'{name}' is not a known function{hint or '; declare it with the type function'}", name
            )
            if any(argument.head in ("tuple", "list") or binding(argument) < SUM for argument in arguments):
                return  # What these should be depends on the function that was meant.
        else:
            if self._has_arguments(name, arguments, FUNCTIONS[name]):
                self._builtin(name, arguments, bound)
            return
        self._each(arguments, bound)

    def _has_arguments(self, name: str, arguments: Sequence[Term], allowed: range) -> bool:
        if len(arguments) not in allowed:
            self._fault(f"'{name}' takes {_count(allowed)}, not {len(arguments)}", name)
        return len(arguments) in allowed

    def _not_a_function(self, name: str, bound: Bound) -> str:
        message = f"'{name}' is not a function: write '{name}*(...)' for a product"
        if name in FUNCTIONS:
            return f"{message}, or rename your '{name}', which hides the function"
        if self.scope.is_formula(name):
            return f"{message}; a formula takes no arguments unless it has parameters, as in '{name}(x): ...'"
        if is_linear((kind := self._type(name, bound)).sort) and kind.sort != "vector":
            return f"{message}, or {name}[i, j] for an entry"
        if kind.sort:
            wanted = f"function -> {self.scope.symbols[name].partition(LAW)[0]}"
            return f"{message}, or give it the type '{wanted if wanted in TYPES else 'function'}'"
        return (
            f"{message}, or '{RESPELLINGS[name]}'" if name in RESPELLINGS and name not in bound else message
        )

    def _builtin(self, name: str, arguments: Sequence[Term], bound: Bound) -> None:
        first = arguments[0]
        match name:
            case _ if name in RANGED:
                self._ranged(name, arguments, bound)
            case _ if name in GROWTH:
                self._growth(name, arguments, bound)
            case "ForAll":
                self._for_all(arguments, bound)
            case "Implies" | "Equivalent" | "Probability":
                self._each(arguments, bound, relation=True)
            case "Limit":
                self._limit(arguments, bound)
            case "Derivative":
                self._derivative(arguments, bound)
            case "Piecewise":
                self._piecewise(arguments, bound)
            case "Matrix":
                self._matrix(first, bound)
            case "smooth":
                if first.head != "name" or self._type(first.value, bound) != TYPES["function"]:
                    self._fault("write smooth(f), where f has the type function", name)
            case "iid":
                if not self._is_sample(first, bound):
                    self._fault(
                        "write iid(X), where X has the type 'function -> random', or its vector", name
                    )
            case "independent":
                self._each([each for each in arguments if not self._is_sample(each, bound)], bound)
            case "has_law":
                self.check(first, bound)
                self.law(arguments[1], bound)
            case _:
                self._each(arguments, bound)

    def _is_sample(self, node: Term, bound: Bound) -> bool:
        kind = self._type(node.value, bound) if node.head == "name" else _NONE
        return kind.called and kind.random

    def law(self, node: Term, bound: Bound) -> None:
        name = node.value if node.head in ("call", "name") else ""
        if node.head != "call" or name not in LAWS:
            meant = RESPELLINGS.get(name, name)
            hint = f"; did you mean '{meant}'?" if meant in LAWS and meant != name else ""
            message = f"'{_brief(node)}' is not a law: call one of {', '.join(LAWS)}, as in Normal(0, 1)"
            return self._fault(message + hint, name or unparse(node))
        if self._declares(name) or name in bound:
            return self._fault(f"rename your '{name}', which hides the law", name)
        self._has_arguments(name, node.args, range(LAWS[name].arity, LAWS[name].arity + 1))
        self._each(node.args, bound)
        for part in (part for argument in node.args for part in having(argument, "name", "call")):
            reached = self.scope.reach(part.value).symbols if part.value not in bound else {}
            if any(self._type(each, bound).random for each in reached):
                self._fault(f"'{part.value}' is random, so it cannot be a parameter of a law", part.value)

    def _bind(self, name: str, bound: Bound) -> Bound:
        constant = name in CONSTANTS and name not in self.scope.symbols and name not in bound
        if constant or self.scope.is_formula(name) or self._type(name, bound).sort not in ("", *NUMBERS):
            self._fault(f"'{name}' already has a meaning, so it cannot be a variable here", name)
        return bound | {name}

    def _for_all(self, arguments: Sequence[Term], bound: Bound) -> None:
        for span in arguments[1:]:
            match span:
                case Term("tuple", [Term("name", value=variable), low, high]):
                    self._each([low, high], bound)
                    bound = self._bind(variable, bound)
                case Term("name", value=variable):
                    if self._type(variable).sort in ("", "function"):
                        advice = f"declare it as a number, vector or matrix, or write ({variable}, from, to)"
                        self._fault(f"ForAll cannot range over '{variable}': {advice}", variable)
                    # The symbol keeps its type, so only a faulty one counts as bound.
                    bound = bound | {variable} if not self._declares(variable) else bound - {variable}
                case _:
                    advice = "write ForAll(relation, (variable, from, to)), or ForAll(relation, x, y)"
                    return self._fault(advice, "ForAll")
        self.check(arguments[0], bound, relation=True)

    def _growth(self, name: str, arguments: Sequence[Term], bound: Bound) -> None:
        *sides, variable = arguments
        if variable.head != "name" or self._type(variable.value).sort not in ("integer", "real"):
            advice = f"write {name}(f, g, n), where n is a declared integer or real symbol"
            return self._fault(advice, unparse(variable))
        self._each(sides, bound)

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
            self._each(row.args, bound)


def _brief(node: Term) -> str:
    text = unparse(node)
    return text if len(text) <= 60 else f"{text[:59]}…"


def _count(allowed: range) -> str:
    if len(allowed) > 2:
        return f"{allowed[0]} or more arguments"
    return " or ".join(map(str, allowed)) + (" argument" if allowed[-1] == 1 else " arguments")
