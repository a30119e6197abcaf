"""Whether what grows over the first hundreds of digits goes on growing. log(x)**100/x**(1/100) does not."""

from contextlib import suppress
from itertools import pairwise

from flint import acb, arb, ctx

from kb.falsifier.values import Function, NoValue, Unsure, Value, size

_LEAST_DEPTH, _DEPTH = 12, 1500


def outermost(f: Function, depth: int = _DEPTH) -> Value | None:
    """The value at 2**(2**1500), where even log(log(x)) is over a thousand, if it can be had."""
    with suppress(NoValue, Unsure), ctx.workprec(_DEPTH + 400):
        return acb(f(acb(arb(2) ** (2**depth))))
    return None


def has_faded(f: Function, earlier: Value) -> bool:
    """At the furthest place at which that can be told. exp(x**(1/100)) cannot be had at the outermost."""
    half, faded = size(earlier) / 2, False
    near, far, depth = _LEAST_DEPTH - 1, _DEPTH + 1, _DEPTH
    while far - near > 1:
        last = outermost(f, depth)
        if last is not None and (size(last) < half or last.abs_lower() > half):
            near, faded = depth, bool(size(last) < half)
        else:
            far = depth
        depth = (near + far) // 2
    return faded


def keeps_up(samples: list[tuple[Value, Value]], tolerance: float) -> bool:
    """Of three sizes at ever greater distances: they do not fall, and no small power is pulling them down.

    In the logarithm L of the distance, the logarithm of the size is fitted with a + b*log(L) + c*L.
    """
    lengths = [abs(arb(distance).log()) for distance, _ in samples]
    (b1, c1), (b2, c2) = (((far / near).log(), far - near) for near, far in pairwise(lengths))
    first, second = ((far / near).log() for (_, near), (_, far) in pairwise(samples))
    c = (b1 * second - b2 * first) / (b1 * c2 - b2 * c1)
    return bool(first > -tolerance and second > -tolerance and c * c2 > -tolerance * 10)
