"""Matrices. Their algebra needs no rule of its own: it is in the normal form that `arithmetic` checks."""

from fractions import Fraction
from functools import reduce

from kb.kernel.inference import Inference, defined, equal, require
from kb.terms import matrices
from kb.terms.binding import fresh, whenever
from kb.terms.matrices import MAX_ORDER, Rows
from kb.terms.term import Term, joined, make, number
from kb.terms.types import is_linear, matrix, shape_of


def extremal(sign: str, node: Term, bound: Term) -> Inference:
    """mineig(A) is the least value of x.T A x, and opnorm(A) the greatest of |A x|, for |x| = 1."""
    require((node.head, sign) in (("mineig", ">="), ("mineig", ">"), ("opnorm", "<=")), "this is no extreme")
    (a,) = node.args
    x = fresh(matrix(shape_of(a.sort)[1], "1"), node, bound)
    square = make("inner", x, x)
    if node.head == "mineig":
        premises, each = [defined(bound)], make(sign, make("inner", x, a * x), bound * square)
    else:
        premises, each = [make(">=", bound, 0)], make(sign, make("inner", a * x, a * x), bound**2 * square)
    return Inference(
        [defined(node), *premises, whenever(x, make(">", square, 0), each)], make(sign, node, bound)
    )


def entrywise(_: str, term: Term) -> Inference:
    """A matrix of constant size is the table of its entries, by which its operations are defined."""
    if is_linear(term.sort):
        value = make("table", *(entry for row in _rows(term) for entry in row), value=term.sort)
    else:
        value = _number(term)
    return Inference([defined(term)], equal(term, value))


def _number(term: Term) -> Term:
    match term.head, term.args:
        case "trace", [a]:
            return joined("+", [row[at] for at, row in enumerate(_rows(a))])
        case "inner", [a, b]:
            return _number(make("trace", make("transpose", a) * b))
        case "norm" | "opnorm", [a] if term.head == "norm" or "1" in shape_of(a.sort):
            return _number(make("inner", a, a)) ** Fraction(1, 2)
        case "index", [a, Term("number", value=i), Term("number", value=j)] if min(i, j) > 0:
            return _rows(a)[int(i) - 1][int(j) - 1]
    require(term.head == "det", "this is not defined by entries")
    return matrices.determinant(_rows(term.args[0]))


def _rows(term: Term) -> Rows:
    shape = shape_of(term.sort)
    require(
        shape and all(n.isdecimal() and int(n) <= MAX_ORDER for n in shape), "the size is not a small number"
    )
    rows, columns = (range(int(n)) for n in shape)
    match term.head, term.args:
        case "table", entries:
            return [[entries[i * len(columns) + j] for j in columns] for i in rows]
        case "zero" | "identity" | "ones", _:
            beside, along = int(term.head == "ones"), int(term.head != "zero")
            return [[number(along if i == j else beside) for j in columns] for i in rows]
        case "+" | "-" | "neg", args:
            tables = list(map(_rows, args))
            return [[make(term.head, *(table[i][j] for table in tables)) for j in columns] for i in rows]
        case "*", args if all(n.isdecimal() for arg in args for n in shape_of(arg.sort)):
            scale = joined("*", [arg for arg in args if not is_linear(arg.sort)])
            table = reduce(matrices.times, [_rows(arg) for arg in args if is_linear(arg.sort)])
            return [[scale * entry for entry in row] for row in table]
        case "/", [top, bottom]:
            return [[entry / bottom for entry in row] for row in _rows(top)]
        case "transpose", [inner]:
            return [list(column) for column in zip(*_rows(inner), strict=True)]
        case "**", [base, Term("number", value=power) as exponent] if 0 < abs(power) <= 3:
            return matrices.power(_rows(base), exponent, term)
    return [[make("index", term, i + 1, j + 1) for j in columns] for i in rows]
