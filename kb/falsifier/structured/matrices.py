"""The values of vectors and matrices: exact where every entry is, and else balls. A vector is a column."""

from collections.abc import Hashable, Sequence
from fractions import Fraction
from functools import reduce

from flint import acb, acb_mat, arb, fmpq, fmpq_mat

from kb.falsifier.values import NoValue, Unsure, Value, blurred, is_exact, may_be_zero, size
from kb.kernel.values import exact
from kb.terms.term import Term, make, number
from kb.terms.types import matrix

MAX_BITS = 160
"""Of the entries whose eigenvalues are isolated. With more, that can take hours."""


def is_matrix(value: Value) -> bool:
    return isinstance(value, fmpq_mat | acb_mat)


def entries(value: Value) -> list[Value]:
    return list(value.entries()) if is_matrix(value) else [value]


def is_rational(value: Value) -> bool:
    return isinstance(value, fmpq | fmpq_mat)


def table(rows: int, columns: int, flat: Sequence[Value]) -> Value:
    has_ball = any(isinstance(each, acb) for each in flat)
    return (acb_mat if has_ball else fmpq_mat)(rows, columns, list(flat))


def like(value: Value, flat: Sequence[Value]) -> Value:
    """A number or matrix of the same shape, with these entries."""
    return table(value.nrows(), value.ncols(), flat) if is_matrix(value) else flat[0]


def identity(rows: int, columns: int) -> Value:
    return fmpq_mat(rows, columns, [int(i == j) for i in range(rows) for j in range(columns)])


def key_of(value: Value) -> Hashable:
    """Equal just for equal values, which balls cannot be seen to be."""
    if not is_rational(value):
        raise Unsure
    return (value.nrows(), value.ncols(), *value.entries()) if is_matrix(value) else value


def from_key(key: Value) -> Value:
    return table(key[0], key[1], key[2:]) if isinstance(key, tuple) else key


def term_of(value: Value) -> Term:
    if not is_rational(value):
        raise Unsure
    parts = [number(Fraction(int(each.p), int(each.q))) for each in entries(value)]
    if not is_matrix(value):
        return parts[0]
    return make("table", *parts, value=matrix(str(value.nrows()), str(value.ncols())))


def middle(value: Value) -> Value:
    if is_exact(value):
        return value
    mantissa, exponent = value.real.mid().man_exp()
    if abs(exponent) > 5000:
        raise Unsure
    return fmpq(mantissa) * fmpq(2) ** int(exponent)


def root(value: Value) -> Value:
    """Of what is known not to be negative."""
    found = exact("**", [value, fmpq(1, 2)]) if is_exact(value) else None
    return acb(acb(value).real.nonnegative_part().sqrt()) if found is None else found


def combined(head: str, a: Value, b: Value) -> Value:
    """A sum, difference or product, of numbers or matrices."""
    if not (is_rational(a) and is_rational(b)):
        a, b = (acb_mat(each) if is_matrix(each) else acb(each) for each in (a, b))
    return a + b if head == "+" else a - b if head == "-" else a * b


def operation(head: str, args: Sequence[Value]) -> Value:
    """Raises `NoValue` or `Unsure`."""
    a, b = args[0], args[-1]
    match head:
        case "+" | "-" | "*":
            return reduce(lambda x, y: combined(head, x, y), args)
        case "neg":
            return -a
        case "/":
            return combined("*", a, 1 / _nonzero(b))
        case "**":
            return _power(a, whole(b))
        case "transpose":
            return a.transpose()
        case "trace":
            return sum(a[i, i] for i in range(a.nrows()))
        case "det":
            return a.det()
        case "inner":
            return sum(x * y for x, y in zip(a.entries(), b.entries(), strict=True))
        case "norm":
            return root(operation("inner", [a, a]))
        case "opnorm":
            return root(-least_eigenvalue(-(a.transpose() * a)))
        case "mineig":
            return least_eigenvalue((a + a.transpose()) / 2)
        case "index":
            i, j = map(whole, args[1:])
            if not (1 <= i <= a.nrows() and 1 <= j <= a.ncols()):
                raise NoValue("is outside the matrix")
            return a[i - 1, j - 1]
    raise Unsure


def whole(value: Value) -> int:
    if not is_exact(value) or value.q != 1:
        raise Unsure
    return int(value)


def _nonzero(value: Value) -> Value:
    if may_be_zero(value):
        raise NoValue if is_exact(value) else Unsure
    return value


def _power(a: Value, exponent: int) -> Value:
    if abs(exponent) > 200:
        raise Unsure
    if exponent < 0:
        _nonzero(a.det())
        try:
            a = a.inv()
        except ZeroDivisionError:
            raise Unsure from None
    return a ** abs(exponent)


def least_eigenvalue(a: Value) -> Value:
    """Of a symmetric matrix. It is exact if it is rational, so a singular one has the right sign."""
    if not is_rational(a) or max(each.height_bits() for each in a.entries()) > 2 * MAX_BITS:
        # By Weyl's inequality, no eigenvalue moves further than the entries do.
        if not all(size(each) < 2 ** (MAX_BITS // 2) for each in a.entries()):
            raise Unsure
        grid = [
            fmpq((acb(each).real.mid() * 2**MAX_BITS).mid().floor().unique_fmpz(), 2**MAX_BITS)
            for each in a.entries()
        ]
        error = sum((size(each - near) for each, near in zip(a.entries(), grid, strict=True)), arb(0))
        centre = like(a, grid)
        return blurred(least_eigenvalue((centre + centre.transpose()) / 2), error)
    roots = [
        -factor[0] / factor[1] if factor.degree() == 1 else acb(each.real)
        for factor, _ in a.charpoly().factor()[1]
        for each, _ in factor.complex_roots()
    ]
    least = min(roots, key=middle)
    rivals = [acb(each) for each in roots if each is not least and acb(each).overlaps(acb(least))]
    return reduce(acb.union, rivals, acb(least)) if rivals else least


def is_semidefinite(a: Value) -> bool:
    """Of an exact symmetric matrix, by Descartes' rule of signs for its characteristic polynomial."""
    return all(c * (-1) ** at >= 0 for at, c in enumerate(reversed(a.charpoly().coeffs())))
