"""One sample of all of a goal's symbols. Each value is drawn when it is first needed, and then kept."""

from collections.abc import Hashable
from dataclasses import dataclass, field, replace
from random import Random
from typing import Any, NamedTuple

from flint import acb, fmpq, fmpq_mat

from kb.falsifier.structured import draws
from kb.falsifier.structured.matrices import is_matrix, key_of
from kb.falsifier.structured.setting import DIMENSION, Rule, Setting, arguments
from kb.falsifier.values import Unsure, Value, is_exact
from kb.terms.chance import is_random
from kb.terms.sorts import REALS
from kb.terms.term import Term, having, size
from kb.terms.types import is_linear, shape_of, type_of

Cell = tuple[Term, tuple[Any, ...]]
"""A symbol, with a function's arguments and a random symbol's outcome."""
MAX_SIZE = 64
SLOTS = ("first", "second", "third", "fourth")
"""Stand for the first arguments, other than integers, at which a finite table is read."""
ELSEWHERE = "other"


class Style(NamedTuple):
    """How a symbol's values are drawn."""

    kind: str
    base: Term | None = None
    """Another symbol, whose value is added."""
    formula: int | None = None
    """A function with none is a table."""
    ruled: bool = False
    sources: tuple[int, ...] = (0,)
    """Independent draws of an outcome. A random symbol depends on their sum, modulo their range."""
    apart: bool = True
    """Whether each member of a random sequence has draws of its own."""
    alike: bool = True
    """Whether they are all the same function of their draws."""
    turn: int = 0
    """Added to that sum, so that variables with one law can differ. For a rule, whether it may be slack."""


@dataclass
class World:
    setting: Setting
    rng: Random
    counts: tuple[int, ...]
    """What its sizes and other integers are drawn from."""
    spread: int
    styles: dict[Term, Style] = field(default_factory=dict)
    cells: dict[Cell, Value] = field(default_factory=dict)
    weights: dict[int, tuple[Value, ...]] = field(default_factory=dict)
    """The probabilities of each source's outcomes."""
    slots: dict[Hashable, str] = field(default_factory=dict)
    theme: int = 0
    """Chooses what symbols must agree on: a frame, a family of formulas, whether they are independent."""
    reach: int = 3
    """A function under an endless condition is a finite table: from 0 to here, and one value elsewhere."""

    def copy(self) -> "World":
        return replace(self, styles={**self.styles}, cells={**self.cells}, slots={**self.slots})

    def count(self, name: str) -> int:
        found = int(name) if name.isdecimal() else self.cell(size(name))
        if not 0 < found <= MAX_SIZE:
            raise Unsure
        return int(found)

    def shape(self, sort: str) -> tuple[int, int]:
        rows, columns = shape_of(sort) or (DIMENSION.name, "1")
        return self.count(rows), self.count(columns)

    def style(self, symbol: Term) -> Style:
        if symbol not in self.styles:
            self.styles[symbol] = self._new_style(symbol)
        return self.styles[symbol]

    def rule(self, symbol: Term) -> Rule | None:
        return (
            self.setting.rules[symbol] if symbol in self.setting.rules and self.style(symbol).ruled else None
        )

    def formula(self, function: Term) -> Term | None:
        call, at = self.setting.calls.get(function), self.style(function).formula
        if at is None or self.rule(function):
            return None
        places = tuple("real" if a.sort in REALS else a.sort for a in call.args[1:]) if call else ("real",)
        options = draws.formulas(places, call.sort if call else "real")
        return options[at % len(options)]

    def law(self, source: int) -> tuple[Value, ...]:
        if source not in self.weights:
            is_own = not self.weights or (self.theme % 5 == 1 and not self.setting.twins)
            first = next(iter(self.weights.values()), ())
            self.weights[source] = draws.weights(self.rng, self.spread) if is_own else first
        return self.weights[source]

    def place(self, function: Term, value: Value) -> Hashable:
        """The part of a cell's key that an argument gives."""
        if isinstance(value, str):
            return value
        key = key_of(value)
        if function not in self.setting.quantified:
            return key
        if is_exact(value) and value.q == 1:
            return key if 0 <= value <= self.reach else ELSEWHERE
        if key not in self.slots and len(self.slots) < len(SLOTS):
            self.slots[key] = SLOTS[len(self.slots)]
        return self.slots.get(key, ELSEWHERE)

    def cell(self, symbol: Term, key: tuple[Any, ...] = (), *, alone: bool = False) -> Value:
        if (symbol, key) not in self.cells:
            style, kind = self.style(symbol), type_of(symbol.value[1])
            found = self.drawn(kind.gives or kind.sort, style.kind, symbol)
            if style.base and not alone:
                found += self.cell(style.base, key, alone=True) * self.rng.choice((1, 1, 1, 1, -1, 2))
            self.cells[symbol, key] = found
        return self.cells[symbol, key]

    def set(self, cell: Cell, value: Value) -> None:
        if cell[0] in self.setting.sizes:
            self.cells = {key: old for key, old in self.cells.items() if not is_matrix(old)}
        self.cells[cell] = value

    def forget(self, symbol: Term) -> None:
        """So that it is drawn again, in a new style."""
        self.set((symbol, ()), None)
        self.cells = {cell: value for cell, value in self.cells.items() if cell[0] != symbol}
        self.styles.pop(symbol, None)

    def drawn(self, sort: str, kind: str, symbol: Term) -> Value:
        if not is_linear(sort):
            is_number = symbol.sort != "function"
            return self._number(symbol, kind) if is_number else draws.entry(kind, self.rng, self.spread)
        rows, columns = self.shape(sort)
        if kind == "orthogonal" and columns == 1:
            # Columns of one matrix are unit vectors at right angles to each other.
            frame = draws.orthogonal(rows, Random(self.theme)).tolist()
            return fmpq_mat(rows, 1, self.rng.choice(frame))
        return draws.array(kind, rows, columns, self.rng, self.spread)

    def _number(self, symbol: Term, kind: str) -> Value:
        rng, sign = self.rng, type_of(symbol.value[1]).sign
        near = rng.choice(self.setting.constants or [1])
        constant = fmpq(near.numerator, near.denominator)
        if symbol.sort == "integer":
            found = fmpq(rng.choice(self.counts))
            if symbol == DIMENSION:
                return max(found, fmpq(2)) if self.spread < 4 else found
            if self.spread > 1 and rng.random() < 0.15:
                found = fmpq(constant.floor() + rng.randint(0, 1))
            elif sign != ">" and rng.random() < 0.3:
                found = rng.choice((fmpq(0), -found))
        elif kind == "spiked" and self.spread > 2:
            step = fmpq(10) ** rng.choice((-9, -4, -2, -1, 1, 2, 4, 9)) * rng.choice((1, -1))
            found = step + rng.choice((0, 0, constant))
        else:
            found = draws.entry(kind, rng, self.spread)
        if symbol.sort == "complex":
            return acb(rng.randint(-3, 3), rng.randint(-3, 3))
        return (abs(found) or fmpq(int(sign == ">"))) if sign else found

    def _new_style(self, symbol: Term) -> Style:
        rng, setting, kind = self.rng, self.setting, type_of(symbol.value[1])
        shape = shape_of(symbol.sort)
        kinds: tuple[str, ...] = draws.COLUMNS if is_linear(kind.gives or kind.sort) else draws.ENTRIES
        if symbol in setting.symmetric or symbol.name.startswith(draws.HESSIAN):
            kinds = (*draws.SYMMETRIC, "identity", "ones")
        elif len(set(shape)) == 1:
            kinds = draws.SQUARE
        elif symbol.sort == "real":
            kinds = (*kinds, "shares", "shares", "spiked")
        if max(self.counts) > 8 and symbol.sort != "real" and not kind.random and rng.random() < 0.5:
            kinds = ("ones", "identity")  # Bounds that depend on the size are mostly tight at these.
        style = Style(
            rng.choice(kinds),
            ruled=rng.random() < (0.25 if symbol in setting.borrowers else 0.7),
            turn=rng.choice((0, 0, 1)),
        )
        alike = [each for each in setting.symbols if each.value[1] == symbol.value[1] and each != symbol]
        if alike and symbol.sort not in ("integer", "complex") and rng.random() < 0.2:
            style = style._replace(base=rng.choice(alike), kind=rng.choice(("zero", style.kind)))
        if symbol.name.startswith(draws.CENTRE) and rng.random() < 0.7:
            # A condition often speaks of the point at which a function is least.
            sort = "vector" if shape[0] == DIMENSION.name else symbol.sort
            return Style("zero", rng.choice([None, *(each for each in setting.symbols if each.sort == sort)]))
        if is_random(symbol):
            return self._with_sources(symbol, style)
        needs_formula = symbol in setting.quantified or having(setting.whole, *_OF_FORMULAS)
        share = 1 if symbol in setting.formulaic else 0.65 if needs_formula else 0.15
        if symbol.sort == "function" and rng.random() < share:
            call = setting.calls.get(symbol)
            is_paired = rng.random() < (0.9 if call and is_linear(arguments(call)[0].sort) else 0.4)
            family = (2, 3, 2, 3, 1, 3, 2, 0, 4, 2, 3)[self.theme % 11]
            return style._replace(formula=family if is_paired else rng.randrange(1000))
        return style

    def _with_sources(self, symbol: Term, style: Style) -> Style:
        rng, whole = self.rng, self.setting.whole
        own = [each for each in self.setting.symbols if is_random(each)].index(symbol)
        is_apart = self.theme % 7 < (5 if having(whole, "independent") else 1)
        sources: tuple[int, ...] = (own,) if is_apart else (0,)
        if rng.random() < 0.25:
            # The sum of two fair draws is independent of each, but not of both.
            sources = (0, 1) if own > 1 and rng.random() < 0.7 else (rng.randint(0, own),)
        apart, alike = (rng.random() < (0.9 if having(whole, "iid") else 0.5) for _ in range(2))
        return style._replace(sources=sources, apart=apart, alike=alike)


_OF_FORMULAS = ("Integral", "Limit", "Derivative", "oo", "smooth", "BigO", "LittleO", "Asymptotic")
"""What no finite number of values settles."""
