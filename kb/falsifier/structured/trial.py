"""A sample that meets the conditions, with what the relation came to, and the samples next to it."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from math import inf, lcm
from typing import NamedTuple

from flint import fmpq

from kb.falsifier.readings import Reading
from kb.falsifier.structured.matrices import entries, is_rational, like
from kb.falsifier.structured.setting import DIMENSION
from kb.falsifier.structured.valuation import Valuation
from kb.falsifier.structured.world import Cell, World
from kb.falsifier.values import Value, is_exact, may_be_zero, size
from kb.terms.chance import is_random
from kb.terms.term import Term, having
from kb.terms.types import is_linear


class Trial(NamedTuple):
    ev: Valuation
    """It has read the conditions and the relation."""
    reading: Reading

    @property
    def world(self) -> World:
        return self.ev.world

    @property
    def cells(self) -> list[Cell]:
        """Those that matter."""
        return [cell for cell in self.ev.read if cell in self.world.cells]

    @property
    def numbers(self) -> list[Value]:
        return [x for cell in self.cells for x in entries(self.world.cells[cell]) if is_exact(x)]

    @property
    def weight(self) -> tuple[bool, bool, float]:
        """Low for what is easiest to check by hand. A plane is easier to picture than a line."""
        digits = sum(1 + (x != 0) * (x.height_bits() + 2 * (x.q != 1)) + (x < 0) / 3 for x in self.numbers)
        digits += sum(p.height_bits() for law in self.world.weights.values() for p in law) / 2
        is_line = self.world.cells.get((DIMENSION, ())) == 1
        return self.reading.state != "false", self.reading.estimated, digits + 20 * is_line

    @property
    def margin(self) -> float:
        """How far an inequality is from failing, unless it is an equality here, or too costly to follow."""
        _, comparison, left, right, gap, *_ = self.reading
        if comparison.head[0] not in "<>" or gap is None or may_be_zero(gap) or self.ev.steps > 3000:
            return inf
        return float(size(gap) / (size(left) + size(right)))

    @property
    def sizes(self) -> list[int]:
        """Of its matrices, its vectors and its sums."""
        setting, cells = self.world.setting, self.world.cells
        counted = setting.sizes.union(
            *(each.args[2].free for each in having(setting.whole, "Sum", "Product"))
        )
        return [int(cells[each, ()]) for each in counted if each.sort == "integer" and (each, ()) in cells]

    @property
    def identity(self) -> str:
        """The same for two samples that are the same point."""
        drawn = sorted(f"{each.name} {key} {value}" for (each, key), value in self.ev.read.items())
        drawn += [str(x) for x in (self.reading.witness or {}).values() if is_rational(x)]
        styles = [
            (s.formula, s.sources, s.apart, s.alike) for s in map(self.world.style, self.world.setting.calls)
        ]
        return repr((drawn, self.world.weights, styles))

    def varies(self, symbol: Term) -> bool:
        """Whether a vector, matrix or function is other than 0, and a random symbol other than constant."""
        world = self.world
        if not (is_linear(symbol.sort) or symbol.sort == "function") or symbol in world.setting.laws:
            return True
        if symbol not in world.styles or world.rule(symbol):
            return True
        owners = {world.setting.twins.get(symbol, symbol)}
        if symbol.sort == "function" and (formula := world.formula(symbol)):
            if not formula.free:
                return bool(having(formula, "bound"))
            owners = set(formula.free)
        values = [world.cells[cell] for cell in self.cells if cell[0] in owners]
        if is_random(symbol):
            return not values or any(value != values[0] for value in values)
        return any(x != 0 for value in values for x in entries(value))

    def nudged(self) -> World:
        world, rng = self.world.copy(), self.world.rng
        cells = [cell for cell in self.cells if cell[0].sort != "integer"]
        for cell in rng.sample(cells, min(len(cells), rng.randint(1, 2))):
            flat = entries(world.cells[cell])
            at = rng.randrange(len(flat))
            flat[at] += fmpq(rng.choice((1, -1)), rng.choice((1, 2, 4, 16))) * rng.choice((1, flat[at]))
            world.cells[cell] = like(world.cells[cell], flat)
        return world


def simpler(best: Callable[[], Trial]) -> Iterator[World]:
    """Even chances, whole numbers, and then one small entry at a time, each from the best sample by then."""
    setting = best().world.setting
    even = {source: (fmpq(1, len(law)),) * len(law) for source, law in best().world.weights.items()}
    yield replace(best().world.copy(), weights=even)
    for symbols in (setting.symbols, *([each] for each in setting.symbols)):
        world = best().world.copy()
        own = {cell: x for cell, x in world.cells.items() if cell[0] in symbols and cell[0].sort != "integer"}
        scale = lcm(*(int(x.q) for value in own.values() for x in entries(value) if is_exact(x)))
        world.cells |= {cell: value * scale for cell, value in own.items()}
        yield from [world] * (scale > 1)
    for cell in best().cells:
        old = best().world.cells[cell]
        count = len(entries(old)) if cell[0] not in setting.sizes and is_rational(old) else 0
        for at in range(count if count <= 36 else 0):
            for new in map(fmpq, (0, 1, -1, 2)):
                world = best().world.copy()
                flat = entries(world.cells[cell])
                if flat[at] == new:
                    break
                flat[at] = new
                if cell[0] in setting.symmetric:
                    flat[at % old.ncols() * old.ncols() + at // old.ncols()] = new
                world.cells[cell] = like(old, flat)
                yield world
