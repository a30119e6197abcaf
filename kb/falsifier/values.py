"""A value is an exact fraction or an Arb ball. These are the few things that are asked of both."""

from collections.abc import Callable
from typing import Any, TypeAlias

from flint import acb, arb, fmpq

from kb.terms.term import Term

Value: TypeAlias = Any
Function = Callable[[Value], Value]
MAX_BITS = 20_000
"""A longer fraction becomes a ball."""
NOT_REAL, NOT_WHOLE = "is not real", "has a limit that is not a whole number"


class Unsure(Exception):
    """The value could not be computed."""


class NoValue(Exception):
    def __init__(self, how: str = "is undefined") -> None:
        self.how = how
        self.part: Term | None = None


class Diverges(NoValue):
    def __init__(self, direction: int = 0, how: str = "diverges") -> None:
        super().__init__(how)
        self.direction = direction
        """1 or -1 if it tends to that infinity."""


def is_exact(value: Value) -> bool:
    return isinstance(value, fmpq)


def size(value: Value) -> Any:
    """An upper bound, which compares exactly."""
    return acb(value).abs_upper()


def radius(value: Value) -> Any:
    return arb(0) if is_exact(value) else value.rad()


def may_be_zero(value: Value) -> bool:
    return bool(value == 0 if is_exact(value) else value.contains(0))


def sign(value: Value) -> int:
    """0 also if it is unknown, or if the value is not real."""
    value = acb(value)
    return 0 if not value.imag.contains(0) else int(value.real > 0) - int(value.real < 0)


def common_sign(values: "list[Value]") -> int:
    signs = set(map(sign, values))
    return signs.pop() if len(signs) == 1 else 0


def blurred(middle: Value, error: Any) -> Value:
    """A ball around an estimate, which stays on the real line if that is."""
    middle, spread = acb(middle), arb(0, size(error))
    if not (middle.is_finite() and spread.is_finite()):
        raise Unsure
    return acb(middle.real + spread, 0 if middle.imag.is_zero() else middle.imag + spread)
