"""What the names in a record's formulas mean."""

import hashlib
import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from graphlib import CycleError, TopologicalSorter
from itertools import islice
from typing import NamedTuple

from kb.terms.errors import FormulaError
from kb.terms.magnitude import check_magnitude
from kb.terms.parser import MAX_DEPTH, TOO_DEEP, parse
from kb.terms.term import Term, having, rebuilt
from kb.terms.types import LAW, law_of, shape_of

MAX_FORMULAS = 200
"""How many other formulas one formula may reach."""
MAX_PARTS = 5000
"""How many names, numbers and operations it may have once they are written out."""


class Use(NamedTuple):
    """The value of a `use` node, whose parts are a formula's body and then its arguments, if it is called."""

    name: str
    parameters: tuple[str, ...]
    symbols: tuple[tuple[str, str], ...] | None
    """The names and types that the body is read with, if it is another record's."""


@dataclass(frozen=True)
class Scope:
    symbols: Mapping[str, str]
    """Each symbol's type."""
    formulas: Mapping[str, str]
    """The text of each of the record's own formulas."""
    tex: Mapping[str, str] = field(default_factory=dict)
    """The TeX of the symbols that give their own."""
    parameters: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """Of the record's own formulas that have any."""
    imports: Mapping[str, tuple[str, "Scope"]] = field(default_factory=dict)
    """For each formula of another record: its name there, and what it reaches there."""

    def is_formula(self, name: str) -> bool:
        return name in self.formulas or name in self.imports

    def origin(self, name: str) -> tuple[str, "Scope"]:
        """A formula's name and scope in the record that writes it out."""
        scope = self
        while name in scope.imports:
            name, scope = scope.imports[name]
        return name, scope

    def parameters_of(self, name: str) -> tuple[str, ...]:
        name, scope = self.origin(name)
        return tuple(scope.parameters.get(name, ()))

    def reach(self, *sources: str) -> "Scope":
        """Only the symbols and formulas that the sources use, directly or through formulas and types."""
        names = sorted(self._reached(*sources))
        return Scope(
            {name: self.symbols[name] for name in names if name in self.symbols},
            {name: self.formulas[name] for name in names if name in self.formulas},
            {name: self.tex[name] for name in names if name in self.tex},
            {name: self.parameters[name] for name in names if self.parameters.get(name)},
            {name: self.imports[name] for name in names if name in self.imports},
        )

    def digest(self, source: str) -> str:
        """A fingerprint of what the source means. `kb.lock` stores it, so its recipe must not change."""
        reached = self.reach(source)
        formulas = {name: _canonical(text) for name, text in reached.formulas.items()}
        symbols = {name: _canonical_type(kind) for name, kind in reached.symbols.items()}
        meaning = [_canonical(source), formulas, symbols]
        if reached.parameters or reached.imports:
            imports = {name: theirs.digest(there) for name, (there, theirs) in reached.imports.items()}
            meaning += [{name: list(each) for name, each in reached.parameters.items()}, imports]
        return hashlib.sha256(json.dumps(meaning, sort_keys=True).encode()).hexdigest()[:12]

    def expand(self, source: str) -> Term:
        """A new term, with each formula written out in place of its name. Raises `FormulaError`.

        A formula that has parameters, or is another record's, is written out inside a `use` node.
        """
        tree = parse(source)
        self.in_order(source)
        parts, used = 0, False

        def written_out(node: Term, scope: Scope, level: int) -> Term:
            nonlocal parts, used
            while node.head == "name" and node.value in scope.formulas and not scope._is_used(node.value):
                node = scope.parsed(node.value)
            parts += 1
            _allow(parts, level)
            if node.head not in ("name", "call") or not scope._is_used(node.value):
                return rebuilt(node, lambda child: written_out(child, scope, level + 1))
            used = True
            body, home = scope._body(node.value)
            home._check_parameters(body, scope.parameters_of(node.value))
            symbols = None if home is scope else tuple(sorted(home.symbols.items()))
            args = [
                written_out(body, home, level + 1),
                *(written_out(a, scope, level + 1) for a in node.args),
            ]
            return Term("use", tuple(args), Use(node.value, scope.parameters_of(node.value), symbols))

        expanded = written_out(tree, self, 1)
        if used:
            _measure(expanded, {})
        check_magnitude(expanded)
        return expanded

    def _check_parameters(self, body: Term, parameters: Sequence[str]) -> None:
        """Another formula's x is the record's symbol, and would be mistaken for a parameter x."""
        for name in (part.value for part in having(body, "name", "call") if self.is_formula(part.value)):
            for hidden in set(parameters).intersection(self._reached(name)):
                advice = f"give '{name}' that parameter too, or rename it"
                raise FormulaError(
                    f"the parameter '{hidden}' hides a symbol that '{name}' uses: {advice}", name
                )

    def _is_used(self, name: str) -> bool:
        return name in self.imports or bool(self.parameters.get(name))

    def _body(self, name: str) -> tuple[Term, "Scope"]:
        there, home = self.origin(name)
        if home is self:
            return self.parsed(name), self
        try:
            if there not in home.formulas:
                raise FormulaError(f"there is no formula '{there}' in the record that it comes from")
            home.in_order(there)
            return parse(home.formulas[there]), home
        except FormulaError as error:
            raise inherited(error, name) from None

    def _reached(self, *sources: str) -> Iterator[str]:
        seen: set[str] = set()
        waiting = [_names(source) for source in sources]
        while waiting:
            for name in waiting.pop():
                if name not in seen:
                    seen.add(name)
                    yield name
                    waiting.append(self._mentioned(name))

    def _mentioned(self, name: str) -> list[str]:
        """The names in a formula's text, or in a symbol's type."""
        if name in self.formulas:
            return [each for each in _names(self.formulas[name]) if each not in self.parameters.get(name, ())]
        if name in self.imports:
            return [each for each in self.imports[name][1].symbols if each in self.symbols]
        kind = self.symbols.get(name, "")
        return _names(law_of(kind)) if LAW in kind else list(shape_of(kind))

    def in_order(self, source: str) -> list[str]:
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

    def parsed(self, name: str) -> Term:
        try:
            return parse(self.formulas[name])
        except FormulaError as error:
            raise inherited(error, name) from None


def inherited(error: FormulaError, name: str) -> FormulaError:
    return FormulaError(f"in the formula '{name}', {error.message}", name, within=name)


def _allow(parts: int, depth: int) -> None:
    if parts > MAX_PARTS:
        raise FormulaError(f"with its formulas written out, it passes the limit of {MAX_PARTS:,} parts")
    if depth > MAX_DEPTH:
        raise FormulaError(f"with its formulas written out, it {TOO_DEEP}")


def _measure(node: Term, arguments: Mapping[str, tuple[int, int]]) -> tuple[int, int]:
    """The parts and depth that a term has once each argument stands in for its parameter."""
    if node.head == "name":
        return arguments.get(node.value, (1, 1))
    if node.head == "use":
        sizes = [_measure(argument, arguments) for argument in node.args[1:]]
        return _measure(node.args[0], {**arguments, **dict(zip(node.value.parameters, sizes, strict=False))})
    sizes = [_measure(child, arguments) for child in node.args]
    parts, depth = 1 + sum(size[0] for size in sizes), 1 + max((size[1] for size in sizes), default=0)
    _allow(parts, depth)
    return parts, depth


def _names(source: str) -> list[str]:
    try:
        return sorted({node.value for node in having(parse(source), "name", "call")})
    except FormulaError:
        return []


def _canonical(source: str) -> object:
    try:
        return _prefix_form(parse(source))
    except FormulaError:
        return ["unparsed", " ".join(source.split())]


def _canonical_type(kind: str) -> object:
    return [kind.partition(LAW)[0], _canonical(law_of(kind))] if LAW in kind else kind


def _prefix_form(node: Term) -> object:
    """The term as nested lists."""
    parts = [_prefix_form(arg) for arg in node.args]
    match node.head:
        case "name":
            return node.value
        case "word":
            return ["word", node.value]
        case "number":
            return ["number", *map(hex, Fraction(node.value).as_integer_ratio())]
        case "call":
            return ["call", node.value, *parts]
        case "compare":
            return [" ".join(node.value), *parts]
    return [{"neg": "-", "pos": "+", "tuple": "()", "list": "[]"}.get(node.head, node.head), *parts]
