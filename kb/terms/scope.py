"""What the names in a record's formulas mean."""

import hashlib
import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from graphlib import CycleError, TopologicalSorter
from itertools import islice

from kb.terms.errors import FormulaError
from kb.terms.magnitude import check_magnitude
from kb.terms.parser import MAX_DEPTH, TOO_DEEP, parse
from kb.terms.term import Term, having, rebuilt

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

    def expand(self, source: str) -> Term:
        """A new term, with each formula written out in place of its name. Raises `FormulaError`."""
        tree = parse(source)
        self.in_order(source)
        parts = 0

        def written_out(node: Term, level: int) -> Term:
            nonlocal parts
            while node.head == "name" and node.value in self.formulas:
                node = self.parsed(node.value)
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
