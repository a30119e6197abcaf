"""Numbers that know their own error, so that rounding is never taken for a difference.

A value is an exact fraction for as long as it can be, and then a `Ball`, at mpmath's current precision.
"""

from fractions import Fraction
from typing import Any, TypeAlias

from mpmath import ldexp, mp, mpc, mpf

Value: TypeAlias = Any
"""A `Fraction` or a `Ball`."""
MAX_BITS = 20_000
"""Of an exact value."""


class Unsure(Exception):
    """The value could not be computed, which says nothing against the relation."""


class Undefined(Exception):
    """There is no value. `how` ends a sentence about `part`, the innermost term at fault."""

    def __init__(self, how: str = "is undefined") -> None:
        self.how = how
        self.part: Any = None


class Diverges(Undefined):
    def __init__(self, direction: int = 0) -> None:
        """`direction` is the sign of the infinity that it tends to, or 0."""
        super().__init__("diverges")
        self.direction = direction


class Ball:
    """A real or complex number within `radius` of `mid`."""

    __slots__ = ("mid", "radius")

    def __init__(self, mid: Any, radius: Any = 0, *, rounded: bool = True) -> None:
        self.mid = mid
        self.radius = ldexp(abs(mid), 3 - mp.prec) + radius if rounded else radius

    def __add__(self, other: Value) -> "Ball":
        other = ball(other)
        return Ball(self.mid + other.mid, self.radius + other.radius)

    def __mul__(self, other: Value) -> Value:
        if other == 0:
            return Fraction(0)
        other = ball(other)
        spread = self.radius * (abs(other.mid) + other.radius) + abs(self.mid) * other.radius
        return Ball(self.mid * other.mid, spread)

    __radd__, __rmul__ = __add__, __mul__

    def __neg__(self) -> "Ball":
        return Ball(-self.mid, self.radius)

    def __sub__(self, other: Value) -> Value:
        return self + -other

    def __rsub__(self, other: Value) -> Value:
        return -self + other

    def __abs__(self) -> "Ball":
        return Ball(abs(self.mid), self.radius)


def ball(value: Value) -> Ball:
    if isinstance(value, Ball):
        return value
    top, bottom = value.as_integer_ratio()
    if bottom == 1:
        return Ball(mpf(top), rounded=top.bit_length() > mp.prec)
    return Ball(mpf(top) / bottom)


def bounded(value: Value) -> Value:
    """The value, as a ball if it has grown too long to keep exact."""
    return ball(value) if not isinstance(value, Ball) and bits(value) > MAX_BITS else value


def bits(exact: Fraction) -> int:
    return max(exact.numerator.bit_length(), exact.denominator.bit_length())


def size(value: Value) -> Any:
    """An upper bound on the absolute value."""
    value = ball(value)
    return abs(value.mid) + value.radius


def maybe_zero(value: Value) -> bool:
    return bool(abs(value.mid) <= 2 * value.radius if isinstance(value, Ball) else value == 0)


def is_complex(value: Value) -> bool:
    return isinstance(value, Ball) and isinstance(value.mid, mpc)


def real(value: Value) -> Value:
    """The value without an imaginary part that is within its error."""
    if not is_complex(value):
        return value
    if abs(value.mid.imag) > 2 * value.radius:
        raise Undefined("is not real")
    return Ball(value.mid.real, value.radius)


def sign(value: Value) -> int:
    value = real(value)
    if not isinstance(value, Ball):
        return int(value > 0) - int(value < 0)
    if maybe_zero(value):
        raise Unsure
    return 1 if value.mid > 0 else -1


def whole(value: Value) -> int | None:
    """The value as an integer, or None if it is certainly not one."""
    if not isinstance(value, Ball):
        return int(value) if value.denominator == 1 else None
    if value.radius > 0.1 or maybe_zero(value - Ball(mp.nint(value.mid.real))):
        raise Unsure
    return None


def inverse(value: Value) -> Value:
    if value == 0:
        raise Undefined
    if not isinstance(value, Ball):
        return 1 / Fraction(value)
    if maybe_zero(value):
        raise Unsure
    return Ball(1 / value.mid, 2 * value.radius / abs(value.mid) ** 2)
