"""Moves a sample until it meets the conditions: by drawing again, by scaling and by solving."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from fractions import Fraction

from flint import fmpq, fmpq_mat

from kb.falsifier.structured.matrices import combined, entries, is_matrix, like, middle, root
from kb.falsifier.structured.setting import by_name
from kb.falsifier.structured.valuation import Valuation
from kb.falsifier.structured.verdicts import Miss, miss
from kb.falsifier.structured.world import Cell, World
from kb.falsifier.values import NoValue, Unsure, Value, is_exact
from kb.terms.sorts import SIGNS
from kb.terms.term import SPACE, Term

Valuer = Callable[[World], Valuation]
MAX_UNKNOWNS = 40
MAX_MOVES = 100


def first_miss(valuer: Valuer, world: World, conditions: Sequence[Term]) -> tuple[int, Miss | None]:
    ev = valuer(world)
    for at, condition in enumerate(conditions):
        if found := miss(ev, condition):
            return at, found
    return len(conditions), None


def mended(valuer: Valuer, world: World, conditions: Sequence[Term], patience: int) -> tuple[int, World]:
    """How many of the conditions it was brought to meet, in order, and where."""
    at, found = first_miss(valuer, world, conditions)
    failures = 0.0
    for _ in range(MAX_MOVES):
        if found is None or failures >= patience:
            break
        failures += 1
        with suppress(NoValue, Unsure):
            for moved in _moves(valuer, world, found, conditions[:at]):
                with (ev := valuer(moved)).given(found.bound):
                    is_mended = found.part.head not in SIGNS or not miss(ev, found.part)
                if is_mended and (then := first_miss(valuer, moved, conditions))[0] >= at:
                    # Mending one case of many is progress, unless the cases are only samples.
                    is_finite = all(each.sort in ("integer", "outcome") for each in found.bound)
                    failures = (
                        0 if then[0] > at else failures - 0.9 * (is_finite and found.part.head in SIGNS)
                    )
                    world, (at, found) = moved, then
                    break
    return at, world


def _moves(valuer: Valuer, world: World, found: Miss, earlier: Sequence[Term]) -> Iterator[World]:
    rng, ev = world.rng, valuer(world)
    with suppress(NoValue, Unsure), ev.given(found.bound):
        ev.truth(found.part) if found.part.head in SIGNS else None
    named = [each for each in by_name(found.part.free) if each not in (SPACE, *found.bound)]
    symbols = list(dict.fromkeys([*(cell[0] for cell in ev.read), *named]))
    # A size is the last thing to change, since every matrix goes with it.
    symbols = [each for each in symbols if each not in world.setting.sizes or rng.random() < 0.1] or symbols
    if any(map(is_matrix, found.bound.values())):
        symbols = [each for each in symbols if each not in world.setting.sizes]
    if not symbols:
        return
    symbol = rng.choice(symbols)
    cells = [cell for cell, value in ev.read.items() if cell[0] == symbol and cell in world.cells]
    if found.part.head in SIGNS and cells and symbol.sort != "complex" and rng.random() < 0.75:
        if rng.random() < 0.35 and symbol.sort != "integer":
            yield from _scaled(valuer, world, found, symbol)
        else:
            kept = [
                Miss(c, {}) for c in earlier if c.head == "==" and symbol in c.free and rng.random() < 0.8
            ]
            yield from _solved(valuer, world, [found, *kept], cells)
        return
    for _ in range(3):
        moved = world.copy()
        moved.forget(symbol)
        yield moved


def _gaps(valuer: Valuer, world: World, misses: Sequence[Miss]) -> list[Value]:
    """Each left side less its right. Rounding can only cost a move, which is checked afterwards."""
    ev, found = valuer(world), []
    for part, bound in misses:
        with ev.given(bound):
            found += entries(combined("-", *map(ev.value, part.args)))
    return [middle(gap) for gap in found]


def _slack(world: World, head: str) -> Value:
    """What to aim for. A condition that holds with equality is the likeliest to show a bound false."""
    return fmpq(world.rng.choice([*SIGNS[head], *[0] * (0 in SIGNS[head])]), world.rng.choice((1, 2, 8)))


def _rounded(value: Value, head: str) -> list[Value]:
    if head == "==" or value.height_bits() < 24:
        return [value]
    near = Fraction(int(value.p), int(value.q)).limit_denominator(1000 if 10 * abs(value) < 1 else 10)
    return [fmpq(near.numerator, near.denominator) * share for share in (1, fmpq(9, 10), fmpq(11, 10))]


def _solved(valuer: Valuer, world: World, misses: Sequence[Miss], cells: list[Cell]) -> Iterator[World]:
    """As if the sides were affine in these cells."""
    head = misses[0].part.head
    unknowns = [(cell, at) for cell in cells for at in range(len(entries(world.cells[cell])))]
    before = _gaps(valuer, world, misses)
    world.rng.shuffle(unknowns)
    unknowns = unknowns[: 2 + 2 * len(before) if len(before) < 3 else MAX_UNKNOWNS]
    if len(before) > 2 * MAX_UNKNOWNS:
        return

    def shifted(steps: dict[tuple[Cell, int], Value]) -> World:
        moved = world.copy()
        for (cell, at), step in steps.items():
            flat = entries(moved.cells[cell])
            flat[at] += step
            if cell[0].sort == "integer" and flat[at].q != 1:
                raise Unsure
            moved.set(cell, like(world.cells[cell], flat))
        return moved

    columns = [_gaps(valuer, shifted({each: 1}), misses) for each in unknowns]
    if any(len(column) != len(before) for column in columns):
        return
    rows = [[*(column[i] - gap for column in columns), -gap] for i, gap in enumerate(before)]
    rows[0][-1] += _slack(world, head)
    reduced, rank = fmpq_mat(rows).rref()
    pivots = {next(at for at, x in enumerate(row) if x != 0): row[-1] for row in reduced.tolist()[:rank]}
    if len(unknowns) not in pivots and pivots:
        first, *_ = pivots
        for step in _rounded(pivots[first], head):
            yield shifted({unknowns[at]: x for at, x in (pivots | {first: step}).items()})


def _scaled(valuer: Valuer, world: World, found: Miss, symbol: Term) -> Iterator[World]:
    """As if the sides were quadratic in a factor, which keeps signs, symmetry and a mean of zero."""

    def times(factor: Value) -> World:
        moved = world.copy()
        moved.cells |= {cell: value * factor for cell, value in world.cells.items() if cell[0] == symbol}
        return moved

    one, two, three = (max(_gaps(valuer, times(k), [found]), key=abs) for k in (1, 2, 3))
    a = (three - 2 * two + one) / 2
    b, c = two - one - 3 * a, 2 * one - two + 2 * a - _slack(world, found.part.head)
    factors = [-c / b] if b != 0 and abs(a) < abs(b) / 10**20 else []
    if not factors and a != 0 and b * b >= 4 * a * c:
        factors = [(way * root(b * b - 4 * a * c) - b) / (2 * a) for way in (1, -1)]
    for factor in factors:
        if is_exact(factor) or found.part.head != "==":
            yield from (
                times(each) for each in _rounded(middle(factor), found.part.head) if each.height_bits() < 60
            )
    if found.part.head != "==":
        yield times(world.rng.choice((fmpq(-1), fmpq(1, 2), fmpq(1, 10), fmpq(1, 100), fmpq(10))))
