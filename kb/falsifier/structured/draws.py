"""Numbers, matrices, laws and functions of each kind that a condition may ask for or a claim may miss."""

from functools import cache
from random import Random

from flint import fmpq, fmpq_mat

from kb.falsifier.points import functions
from kb.falsifier.structured.matrices import identity
from kb.falsifier.structured.setting import DIMENSION
from kb.falsifier.values import Value
from kb.terms.binding import bind, body_at
from kb.terms.sorts import REALS
from kb.terms.term import Term, make, symbol, zero
from kb.terms.types import matrix, shape_of

ENTRIES = (*["mixed"] * 5, "positive", "positive", "nonnegative", "shares", "signs", "spiked", "ones", "zero")
COLUMNS = (*ENTRIES, "orthogonal", "orthogonal", "identity")
SYMMETRIC = ("symmetric", "gram", "gram", "definite", "definite", "rank one", "projection", "diagonal")
SQUARE = (*COLUMNS, *SYMMETRIC, "mixed", "mixed", "skew", "nilpotent", "stochastic")


CENTRE, HESSIAN = "o#", "Q#"
"""How the names of a quadratic's coefficients begin."""


RATIO = symbol("ratio#", "positive")


def entry(kind: str, rng: Random, spread: int) -> Value:
    """`spread` is the largest whole number in an ordinary one."""
    match kind:
        case "zero" | "ones" | "identity":
            return fmpq(int(kind != "zero"))
        case "positive" | "nonnegative":
            return fmpq(rng.randint(int(kind == "positive"), spread + 1))
        case "shares":
            return fmpq(rng.randint(0, 2 * spread), 2 * spread)
        case "signs":
            return fmpq(rng.choice((1, -1)))
        case "spiked":
            return fmpq(10) ** rng.randint(-2, 2) * rng.choice((0, 0, 1, 1, 1, -1))
    return fmpq(rng.randint(-spread, spread), rng.choice((1, 1, 2, 3)) if spread > 3 else 1)


def array(kind: str, rows: int, columns: int, rng: Random, spread: int) -> Value:
    def filled(height: int, width: int, how: str = "mixed") -> Value:
        return fmpq_mat(height, width, [entry(how, rng, spread) for _ in range(height * width)])

    def kept(full: Value, signs: tuple[int, ...]) -> Value:
        places = [(i, j) for i in range(rows) for j in range(columns)]
        return fmpq_mat(rows, columns, [full[i, j] * ((j > i) - (j < i) in signs) for i, j in places])

    match kind:
        case "identity":
            return identity(rows, columns)
        case "orthogonal":
            return kept(orthogonal(max(rows, columns), rng), (-1, 0, 1))
        case "gram" | "definite" | "rank one":
            factor = filled(1 if kind == "rank one" else rng.randint(max(1, rows - 1), rows), rows)
            return factor.transpose() * factor + identity(rows, rows) * int(kind == "definite")
        case "projection":
            basis = orthogonal(rows, rng) * identity(rows, rng.randint(1, max(1, rows - 1)))
            return basis * basis.transpose()
        case "diagonal":
            return kept(filled(rows, rows, rng.choice(ENTRIES)), (0,))
        case "symmetric" | "skew" | "nilpotent":
            upper = kept(full := filled(rows, rows), (1,))
            mirror = upper.transpose()
            return upper + {"symmetric": mirror + kept(full, (0,)), "skew": -mirror}.get(kind, mirror * 0)
        case "stochastic":
            lines = filled(rows, columns, "positive").tolist()
            return fmpq_mat([[each / sum(line) for each in line] for line in lines])
    return filled(rows, columns, kind)


def orthogonal(n: int, rng: Random) -> Value:
    """With rational entries: a permutation and up to two reflections."""
    found = fmpq_mat([[int(i == j) for j in range(n)] for i in rng.sample(range(n), n)])
    for _ in range(rng.randint(0, 2)):
        v = fmpq_mat(n, 1, [rng.choice((1, -1, 2, 0)) if at else 1 for at in range(n)])
        found -= v * (v.transpose() * found) * (2 / (v.transpose() * v)[0, 0])
    return found


def weights(rng: Random, spread: int) -> tuple[Value, ...]:
    """Of a few outcomes. Where two are in a square ratio, a standard deviation is rational."""
    shares = [(1, 1), (1, 1), (1, 1), (1, 1, 1), (1, 1, 1), (1, 2), (1, 4), (1, 2, 1)]
    if spread > 2:
        shares += [
            (1,),
            (1, 9),
            (1, 16),
            (1, 100),
            (1, 10_000),
            (1, 1, 1, 1),
            (1, 6, 1),
            (1, 2, 3),
            (1, 9, 40, 50),
        ]
    chosen = rng.choice(shares)
    return tuple(fmpq(each, sum(chosen)) for each in chosen)


@cache
def formulas(places: tuple[str, ...], gives: str) -> list[Term]:
    """Functions with a value everywhere, over coefficients that are drawn as any symbol is.

    Among the first five, a vector's formula is the gradient of the number's formula in the same place.
    """
    sorts = [matrix(DIMENSION.name, "1") if sort == "vector" else sort for sort in (*places, gives)]
    variables = [symbol("xyzw"[at % 4] + "'" * (1 + at // 4), sort) for at, sort in enumerate(sorts[:-1])]
    a, c = symbol("a#", "real"), symbol("c#", "real")
    x, y, out = variables[0], variables[-1], sorts[-1]
    if x.sort in REALS:
        bodies = [c, x * c, a * x**2 / 2 + x * c, a * x + c, a * RATIO**x, a * RATIO**x + c, a / (x**2 + 1)]
        if set(places) <= {*REALS}:
            for function in functions(len(places)):
                for variable in variables:
                    function = body_at(function, variable)
                bodies.append(function)
        if out not in REALS:
            b = symbol(f"b#{out}", out)
            bodies = [zero(out), *(b * body for body in bodies)]
    else:
        rows = shape_of(x.sort)[0]
        b, q, m = (
            symbol(f"b#{x.sort}", x.sort),
            *(symbol(s + rows, matrix(rows, rows)) for s in (HESSIAN, "M#")),
        )
        away = x - symbol(f"{CENTRE}{rows}", x.sort)
        if out in REALS:
            bodies = [c, make("inner", b, x), a * make("norm", away) ** 2 / 2]
            bodies += [make("inner", away, q * away) / 2, make("inner", x, m * x) + c]
            bodies += [make("norm", x), *([make("inner", x, y)] if x.sort == y.sort else [])]
        elif out == x.sort:
            bodies = [zero(out), b, a * away, q * away, m * x + b]
        else:
            bodies = [zero(out), symbol(f"b#{out}", out)]
    for variable in reversed(variables):
        bodies = [bind("lambda", variable, body) for body in bodies]
    return bodies
