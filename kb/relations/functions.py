"""The value of each function that a formula may use, by sympy's conventions. Rational ones are exact."""

import math
from collections.abc import Callable
from fractions import Fraction
from functools import partial, reduce
from typing import Any

import mpmath
import sympy
from mpmath import mp

from kb.relations.balls import (
    MAX_BITS,
    Ball,
    Undefined,
    Unsure,
    Value,
    ball,
    bits,
    inverse,
    is_complex,
    real,
    sign,
    size,
    whole,
)

MAX_EXACT = 2000
"""The largest argument at which a counting function is worked out exactly."""
MAX_MAGNITUDE = 2000
"""In bits, of an argument. Past it, even the exponent of exp(x) is slow to find."""
MAX_SLOW = 500
"""Of an argument of the functions that have no fast method far out."""

_MONOTONE = {"exp", "log", "sqrt", "sinh", "tanh", "atan", "asinh", "erf", "erfc"}
_GENTLE = {"sin", "cos", "atan", "tanh", "asinh"}
"""Their slope is at most 1 on the real line."""
_HARMONIC = {"harmonic", "digamma"}
"""They rise like the logarithm, and near their zeros mpmath's error is absolute."""
_COUNTING = {
    *("factorial", "factorial2", "gamma", "fibonacci", "lucas", "catalan", "bernoulli", "harmonic"),
    *("binomial", "rf", "ff"),
}
_POLYNOMIALS = {"legendre", "hermite", "chebyshevt", "chebyshevu", "laguerre"}
_SLOW = {
    *("besselj", "bessely", "besseli", "besselk", "polylog", "lowergamma", "uppergamma", "zeta"),
    *("bernoulli", "factorial2", "lucas", *_POLYNOMIALS),
}
_MPMATH: dict[tuple[str, int], Callable[..., Any]] = {
    **{(name, 1): getattr(mpmath, name) for name in (*_MONOTONE, *_GENTLE, "cosh", "asin", "acos", "zeta")},
    **{
        (name, 1): getattr(mpmath, name)
        for name in ("gamma", "factorial", "harmonic", "digamma", "fibonacci")
    },
    **{(name, 2): getattr(mpmath, name) for name in ("binomial", "rf", "ff", "besselj", "besseli")},
    # sympy would write these out, and lose digits to cancellation.
    **{(name, 2): getattr(mpmath, name) for name in ("legendre", "hermite")},
    ("chebyshevt", 2): mpmath.chebyt,
    ("chebyshevu", 2): mpmath.chebyu,
    ("laguerre", 2): lambda n, x: mpmath.laguerre(n, 0, x),
    ("bernoulli", 2): mpmath.bernpoly,
    ("lowergamma", 2): lambda s, x: x**s / s * mpmath.hyp1f1(s, s + 1, -x),
    ("uppergamma", 2): mpmath.gammainc,
    ("lucas", 1): lambda n: mpmath.fibonacci(n - 1) + mpmath.fibonacci(n + 1),
    ("beta", 2): lambda a, b: mpmath.gamma(a) * mpmath.gamma(b) * mpmath.rgamma(a + b),
    ("catalan", 1): lambda n: mpmath.binomial(2 * n, n) / (n + 1),
}


def apply(head: str, *args: Value) -> Value:
    if head in _DIRECT:
        return _DIRECT[head](*args)
    if not any(isinstance(arg, Ball) for arg in args) and (exact := _exact(head, args)) is not None:
        return exact
    balls = [ball(arg) for arg in args]
    result = _enclosed(head, balls)
    # Such as exp(0) and log(1), which are exact.
    if args in ((0,), (1,)) and result.mid in (0, 1):
        return Fraction(int(result.mid.real))
    return result


def _exact(head: str, args: tuple[Fraction, ...]) -> Fraction | None:
    integers = [int(arg) for arg in args if arg.denominator == 1]
    if head == "binomial" and len(integers) == 2 and min(integers) >= 0:
        n, k = integers
        return Fraction(math.comb(n, k)) if min(k, n - k) <= MAX_EXACT else None
    order = args[-1] if head in ("binomial", "rf", "ff") else args[0]
    most = MAX_EXACT if head in _COUNTING else MAX_SLOW if head in _POLYNOMIALS else -1
    if order.denominator != 1 or abs(order) > most or (head == "harmonic" and abs(args[-1]) > most):
        return None
    if head in _POLYNOMIALS and order > 40:
        return None  # sympy would write the polynomial out.
    try:
        result = getattr(sympy, head)(*map(sympy.Rational, args))
    except ValueError:
        raise Undefined from None
    if result in (sympy.zoo, sympy.nan):
        raise Undefined
    return Fraction(result.p, result.q) if result.is_Rational else None


def _enclosed(head: str, args: list[Ball]) -> Ball:
    """The value at the middle, and how far it moves as each argument crosses its own ball."""
    if head not in ("log", *_HARMONIC) and any(mp.mag(size(arg)) > MAX_MAGNITUDE for arg in args):
        raise Unsure
    if head in _SLOW and any(size(arg) > MAX_SLOW for arg in args):
        raise Unsure
    function = _MPMATH.get((head, len(args))) or partial(_by_sympy, head)
    mids = [arg.mid for arg in args]
    on_line = not any(map(is_complex, args))
    if head in _GENTLE and on_line:
        return Ball(function(*mids), min(args[0].radius, 2))
    monotone = on_line and (head in _MONOTONE or (head in _HARMONIC and mids[0] > 2 * args[0].radius))
    if not monotone and any(arg.radius > 2**-10 for arg in args):
        raise Unsure
    value = _finite(function, mids)
    nearby = [
        _finite(function, [*mids[:at], arg.mid + step * arg.radius, *mids[at + 1 :]])
        for at, arg in enumerate(args)
        for step in ((1, -1, 1j, -1j) if is_complex(arg) else (1, -1))
        if arg.radius
    ]
    if value is None and not nearby:
        raise Undefined
    if value is None or any(
        other is None or (on_line and type(other) is not type(value)) for other in nearby
    ):
        raise Unsure
    rounding = mp.ldexp(abs(value) + (head in _HARMONIC), 8 - mp.prec)
    return Ball(value, 2 * sum(abs(other - value) for other in nearby) + rounding)


def _finite(function: Callable[..., Any], args: list[Any]) -> Any:
    """The function's value, or None at a pole."""
    try:
        value = function(*args)
    except ZeroDivisionError:
        return None
    except ValueError as error:
        if "pole" in str(error):
            return None
        raise Unsure from None
    return (value if value.imag else value.real) if mp.isfinite(value) else None


def _by_sympy(head: str, *args: Any) -> Any:
    # sympy caches calls by their arguments, and only its own floats say at what precision they were given.
    with mp.extraprec(64):
        given = [sympy.sympify(int(arg.real) if mp.isint(arg) and abs(arg) < 40 else arg) for arg in args]
    return approximately(getattr(sympy, head)(*given))


def approximately(number: Any) -> Any:
    """A sympy number as an mpmath one."""
    number = number.evalf(mp.dps + 5)
    if number.has(sympy.zoo, sympy.nan, sympy.oo, -sympy.oo):
        return mp.inf
    parts = number.as_real_imag()
    if not all(part == 0 or (part.is_Float and part._prec >= mp.prec) for part in parts):
        raise Unsure
    return mp.mpc(*parts) if parts[1] else mp.mpf(parts[0])


def power(base: Value, exponent: Value) -> Value:
    if base == 1:
        return base
    if base == 0 and exponent != 0:
        if sign(apply("re", exponent)) < 0:
            raise Undefined
        return base
    if not isinstance(exponent, Ball):
        if exponent.denominator == 1:
            return _whole_power(base, int(exponent))
        if not isinstance(base, Ball) and base > 0 and exponent.denominator <= 64:
            roots = [sympy.integer_nthroot(part, exponent.denominator) for part in base.as_integer_ratio()]
            if all(exact for _, exact in roots):
                return _whole_power(Fraction(roots[0][0], roots[1][0]), exponent.numerator)
        if exponent.denominator == 2:
            return _whole_power(apply("sqrt", base), exponent.numerator)
    elif not is_complex(base) and sign(base) < 0:
        whole(exponent)  # Whether the power is real depends on it.
    return apply("exp", exponent * apply("log", base))


def _whole_power(base: Value, n: int) -> Value:
    if n < 0:
        return _whole_power(inverse(base), -n)
    if n <= 1:
        return base if n else Fraction(1)
    if not isinstance(base, Ball) and (bits(base) - 1) * n <= MAX_BITS:
        return base**n
    if n <= 64:
        half = _whole_power(ball(base), n // 2)
        return half * half * base if n % 2 else half * half
    if is_complex(base):
        return apply("exp", n * apply("log", base))
    return sign(base) ** (n % 2) * apply("exp", n * apply("log", abs(base)))


def _floor(x: Value) -> Fraction:
    x = real(x)
    if isinstance(x, Ball):
        whole(x)
        return Fraction(int(mp.floor(x.mid)))
    return Fraction(math.floor(x))


def _larger(a: Value, b: Value) -> Value:
    try:
        return a if sign(real(a) - real(b)) > 0 else b
    except Unsure:
        return Ball(ball(real(a)).mid, ball(a).radius + size(a - b))


def _of_fractions(function: Callable[[int, int], int], a: Value, b: Value) -> Fraction:
    if isinstance(a, Ball) or isinstance(b, Ball):
        whole(a), whole(b)
        raise Undefined
    return Fraction(
        function(a.numerator * b.denominator, b.numerator * a.denominator), a.denominator * b.denominator
    )


def _part(function: Callable[[Any], Any], z: Value, if_real: Value) -> Value:
    return Ball(function(z.mid), z.radius) if is_complex(z) else if_real


_DIRECT: dict[str, Callable[..., Value]] = {
    "Pow": power,
    "Abs": abs,
    "sign": lambda x: x * inverse(abs(x)) if is_complex(x) else Fraction(sign(x)),
    "floor": _floor,
    "ceiling": lambda x: -_floor(-x),
    "frac": lambda x: x - _floor(x),
    "Mod": lambda a, b: a - b * _floor(a * inverse(b)),
    "Max": lambda *args: reduce(_larger, args),
    "Min": lambda *args: -reduce(_larger, [-arg for arg in args]),
    "Heaviside": lambda x, middle=Fraction(1, 2): (Fraction(0), middle, Fraction(1))[sign(x) + 1],
    "KroneckerDelta": lambda a, b: Fraction(sign(abs(a - b)) == 0),
    "gcd": partial(_of_fractions, math.gcd),
    "lcm": partial(_of_fractions, math.lcm),
    "re": lambda z: _part(mpmath.re, z, z),
    "im": lambda z: _part(mpmath.im, z, Fraction(0)),
    "conjugate": lambda z: _part(mpmath.conj, z, z),
    "arg": lambda z: apply("im", apply("log", z)),
    "tan": lambda x: apply("sin", x) * inverse(apply("cos", x)),
    "cot": lambda x: apply("cos", x) * inverse(apply("sin", x)),
    "sec": lambda x: inverse(apply("cos", x)),
    "csc": lambda x: inverse(apply("sin", x)),
    "sinc": lambda x: Fraction(1) if x == 0 else apply("sin", x) * inverse(x),
}
