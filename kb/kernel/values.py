"""The value of each function: exact where that is rational, and else as an Arb ball that encloses it.

A finite ball never shows that a value exists. That is for `terms.domains` to say.
"""

import math
from collections.abc import Callable, Mapping, Sequence
from functools import reduce
from typing import Any

from flint import acb, arb, ctx, fmpq, fmpz

from kb.terms.term import Term

MAX_EXACT = 5000
"""The largest argument at which a counting function is worked out exactly."""
MAX_BITS = 200_000
"""Of an exact value."""
MAX_ORDER = 2000
"""Of a special function."""
NAN = acb(arb.nan(), arb.nan())


def rational(term: Term) -> Any:
    return fmpq(term.value.numerator, term.value.denominator)


def _counts(*args: Any) -> bool:
    return all(arg.q == 1 and 0 <= arg <= MAX_EXACT for arg in args)


def _rising(x: Any, k: Any) -> Any:
    fits = _counts(k) and k * x.height_bits() <= MAX_BITS
    return math.prod((x + j for j in range(int(k))), start=fmpq(1)) if fits else None


def _power(base: Any, exponent: Any) -> Any:
    if base == 0 or (base < 0 and exponent.q != 1):
        return fmpq(int(exponent == 0)) if base == 0 and exponent >= 0 else None
    if abs(base) == 1:
        return base ** int(exponent.p % 2)
    if base.height_bits() * abs(exponent) > MAX_BITS or exponent.q > 1000:
        return None
    root = fmpq(abs(base.p).root(int(exponent.q)), base.q.root(int(exponent.q))) * (1 if base > 0 else -1)
    return root ** int(exponent.p) if root ** int(exponent.q) == base else None


def _binomial(n: Any, k: Any) -> Any:
    if k.q == 1 and (k < 0 or (n.q == 1 and 0 <= n < k)):
        return 0
    k = min(k, n - k) if n.q == 1 and n >= 0 else k
    return None if (top := _rising(n - k + 1, k)) is None else top / fmpz.fac_ui(int(k))


def _recurrence(n: Any, first: Any, step: Callable[[int, Any, Any], Any]) -> Any:
    """The polynomial of degree n, from those of degree 0 and 1."""
    if not _counts(n * 10):
        return None
    values = fmpq(1), first
    for k in range(1, int(n) + 1):
        values = values[1], step(k, *values)
    return values[0] if n.q == 1 else None


# fmt: off
_EXACT: dict[str, Callable[..., Any]] = {
    "**": _power, "Abs": abs, "Min": min, "Max": max,
    "re": lambda x: x, "real": lambda x: x, "conjugate": lambda x: x, "im": lambda x: 0,
    "sign": lambda x: (x > 0) - (x < 0),
    "floor": fmpq.floor, "ceiling": fmpq.ceil, "frac": lambda x: x - x.floor(),
    "Mod": lambda a, b: a - b * (a / b).floor() if b else None,
    "Heaviside": lambda x, middle: middle if x == 0 else int(x > 0),
    "KroneckerDelta": lambda a, b: int(a == b),
    "gcd": lambda a, b: fmpq((a.p * b.q).gcd(b.p * a.q), a.q * b.q),
    "lcm": lambda a, b: fmpq((a.p * b.q).lcm(b.p * a.q), a.q * b.q),
    "factorial": lambda n: fmpz.fac_ui(int(n)) if _counts(n) else None,
    "gamma": lambda n: fmpz.fac_ui(int(n - 1)) if _counts(n - 1) else None,
    "factorial2": lambda n: math.prod(range(int(n), 0, -2)) if _counts(n + 1) else None,
    "binomial": _binomial,
    "rf": _rising, "ff": lambda x, k: _rising(x - k + 1, k),
    "catalan": lambda n: _binomial(2 * n, n) / (n + 1) if _counts(n) else None,
    "fibonacci": lambda n: fmpz.fib_ui(int(n)) if _counts(n) else None,
    "lucas": lambda n: 2 * fmpz.fib_ui(int(n + 1)) - fmpz.fib_ui(int(n)) if _counts(n) else None,
    "harmonic": lambda n, m: fmpq.harmonic(int(n)) if m == 1 and _counts(n) else (
        sum(fmpq(1, k) ** int(m) for k in range(1, int(n) + 1)) if _counts(10 * n, n, m, 100 * m) else None),
    "bernoulli": lambda n, x: sum(
        _binomial(n, fmpq(k)) * fmpq.bernoulli(k) * x ** (int(n) - k) for k in range(int(n) + 1)
    ) if _counts(n, 10 * n) else None,
    "zeta": lambda s, a: -_EXACT["bernoulli"](1 - s, a) / (1 - s) if _counts(-s, 10 - 10 * s) else None,
    "legendre": lambda n, x: _recurrence(n, x, lambda k, a, b: ((2 * k + 1) * x * b - k * a) / (k + 1)),
    "laguerre": lambda n, x: _recurrence(n, 1 - x, lambda k, a, b: ((2 * k + 1 - x) * b - k * a) / (k + 1)),
    "hermite": lambda n, x: _recurrence(n, 2 * x, lambda k, a, b: 2 * x * b - 2 * k * a),
    "chebyshevt": lambda n, x: _recurrence(n, x, lambda k, a, b: 2 * x * b - a),
    "chebyshevu": lambda n, x: _recurrence(n, 2 * x, lambda k, a, b: 2 * x * b - a),
}
_POLYNOMIALS = ("bernoulli", "zeta", "legendre", "laguerre", "hermite", "chebyshevt", "chebyshevu")
"""In their second argument, with the first for a degree."""
# fmt: on


def exact(head: str, args: Sequence[Any]) -> Any:
    """The value at rational arguments, if it is known to be rational. Else None."""
    if head in _EXACT:
        if head in _POLYNOMIALS and abs(args[0]) * args[1].height_bits() > MAX_BITS:
            return None
        found = _EXACT[head](*args)
        return None if found is None else fmpq(found)
    if head in BALLS and args and all(arg in (-1, 0, 1, 2) for arg in args):
        # Such as exp(0) and log(1), for which Arb's ball is a point.
        with ctx.workprec(64):
            ball = BALLS[head](*map(acb, args))
        if (whole := whole_of(ball)) is not None:
            return fmpq(whole)
    return None


def whole_of(z: Any) -> int | None:
    """The integer that a ball is. FLINT ends the process if asked to write out a vast one."""
    whole = z.unique_fmpz() if z.is_exact() and abs(z) < arb(2) ** MAX_BITS else None
    return None if whole is None else int(whole)


def _ball_power(u: Any, v: Any) -> Any:
    if (n := whole_of(v)) is None or not u.imag.is_zero():
        return u.sqrt() if v == 0.5 else acb(0) if u.is_zero() and v.real > 0 else u**v
    # Through its ends, since Arb's power of a wide ball can change sign.
    x = u.real
    if n < 0 or x.is_exact() or not x.is_finite():
        return u**n if n >= 0 else 1 / _ball_power(u, -v)
    ends = (x.lower() ** n).union(x.upper() ** n)
    return acb(ends.union(0) if n and x.contains(0) else ends)


def _step(x: Any, middle: Any) -> Any:
    if x.is_zero():
        return middle
    return acb(1) if x.real > 0 else acb(0) if x.real < 0 else middle.union(acb(0)).union(acb(1))


def _fibonacci(n: Any, sign: int) -> Any:
    power = CONSTANTS["GoldenRatio"]() ** n
    return power + sign * n.cos_pi() / power


def _ball_binomial(n: Any, k: Any) -> Any:
    if (whole := whole_of(k)) is not None:
        return acb(0) if whole < 0 else (n - k + 1).rising(k) * (k + 1).rgamma()
    return (n + 1).gamma() * (k + 1).rgamma() * (n - k + 1).rgamma()


def _of_whole(function: Callable[..., Any], *args: Any) -> Any:
    wholes = [whole_of(arg) for arg in args]
    found = None if None in wholes else function(*map(fmpq, wholes))
    return NAN if found is None else acb(found)


# fmt: off
CONSTANTS: dict[str, Callable[[], Any]] = {
    "pi": acb.pi, "E": lambda: acb(1).exp(), "I": lambda: acb(0, 1),
    "EulerGamma": lambda: acb(arb.const_euler()), "Catalan": lambda: acb(arb.const_catalan()),
    "GoldenRatio": lambda: (1 + acb(5).sqrt()) / 2,
}
_SAME_NAME = """exp log sin cos tan cot sec csc sinc sinh cosh tanh coth sech csch asin acos atan asinh acosh
    atanh erf erfc erfi gamma digamma conjugate"""
BALLS: dict[str, Callable[..., Any]] = {
    **{name: getattr(acb, name) for name in _SAME_NAME.split()},
    "+": lambda *args: sum(args[1:], args[0]), "*": lambda *args: reduce(acb.__mul__, args),
    "-": acb.__sub__, "/": acb.__truediv__, "neg": acb.__neg__, "**": _ball_power,
    "acot": lambda z: acb.pi() / 2 if z.is_zero() else (1 / z).atan(),
    "acoth": lambda z: acb(0, 1) * acb.pi() / 2 if z.is_zero() else (1 / z).atanh(),
    "asec": lambda z: (1 / z).acos(), "acsc": lambda z: (1 / z).asin(),
    "asech": lambda z: (1 / z).acosh(), "acsch": lambda z: (1 / z).asinh(),
    "atan2": lambda y, x: acb(arb.atan2(y.real, x.real)),
    "Abs": lambda z: acb(abs(z)), "sign": acb.sgn, "arg": lambda z: acb(z.arg()),
    "re": lambda z: acb(z.real), "real": lambda z: acb(z.real), "im": lambda z: acb(z.imag),
    "floor": lambda x: acb(x.real.floor()), "ceiling": lambda x: acb(x.real.ceil()),
    "frac": lambda x: x - x.real.floor(), "Mod": lambda a, b: a - b * (a / b).real.floor(),
    "Min": lambda a, b: acb(a.real.min(b.real)), "Max": lambda a, b: acb(a.real.max(b.real)),
    "Heaviside": _step,
    "KroneckerDelta": lambda a, b: acb(1) if a == b else acb(arb(0.5, 0.5)) if a.overlaps(b) else acb(0),
    "gcd": lambda a, b: _of_whole(_EXACT["gcd"], a, b), "lcm": lambda a, b: _of_whole(_EXACT["lcm"], a, b),
    "factorial": lambda z: (z + 1).gamma(), "factorial2": lambda n: _of_whole(_EXACT["factorial2"], n),
    "loggamma": acb.lgamma,
    "polygamma": lambda n, z: z.polygamma(n) if (whole_of(n) or 0) > 0 or n.is_zero() else NAN,
    "beta": lambda a, b: a.gamma() * b.gamma() * (a + b).rgamma(),
    "binomial": _ball_binomial, "rf": acb.rising, "ff": lambda x, k: (x - k + 1).rising(k),
    "catalan": lambda n: (2 * n + 1).gamma() * (n + 1).rgamma() * (n + 2).rgamma(),
    "fibonacci": lambda n: _fibonacci(n, -1) / acb(5).sqrt(), "lucas": lambda n: _fibonacci(n, 1),
    "harmonic": lambda n, m: (n + 1).digamma() - acb(1).digamma() if m == 1 else m.zeta() - m.zeta(n + 1),
    "bernoulli": lambda n, x: acb(1) if n.is_zero() else -n * (1 - n).zeta(x),
    "zeta": lambda s, a: s.zeta() if a == 1 else s.zeta(a),
    "lowergamma": lambda s, z: z.gamma_lower(s), "uppergamma": lambda s, z: z.gamma_upper(s),
    "erfinv": lambda x: acb(x.real.erfinv()), "Ei": acb.ei, "Si": acb.si, "Ci": acb.ci,
    "LambertW": lambda z, k: NAN if (branch := whole_of(k)) is None else z.lambertw(branch),
    "polylog": lambda s, z: s.zeta() if z == 1 and s.real > 1 else z.polylog(s),
    "besselj": lambda n, z: z.bessel_j(n), "bessely": lambda n, z: z.bessel_y(n),
    "besseli": lambda n, z: z.bessel_i(n), "besselk": lambda n, z: z.bessel_k(n),
    "legendre": lambda n, z: z.legendre_p(n), "laguerre": lambda n, z: z.laguerre_l(n),
    "hermite": lambda n, z: z.hermite_h(n),
    "chebyshevt": lambda n, z: z.chebyshev_t(n), "chebyshevu": lambda n, z: z.chebyshev_u(n),
}
_SLOW = (*_POLYNOMIALS, "harmonic", "polylog", "polygamma", "lowergamma", "uppergamma",
         "besselj", "bessely", "besseli", "besselk")
"""Arb's work grows with their order, and with how far to the left their other argument lies."""
# fmt: on


def ball_of(head: str, *args: Any) -> Any:
    """NAN where Arb would take too long, or would end the process."""
    if head not in BALLS or not all(arg.is_finite() for arg in args):
        return NAN
    if head in _SLOW:
        order, other = args[::-1] if head == "harmonic" else args
        if not (abs(order) < MAX_ORDER and other.real > -MAX_ORDER):
            return NAN
    return BALLS[head](*args)


def enclosure(term: Term, given: Mapping[Term, Any], bits: int) -> Any:
    """A ball that holds the term's value, if it has one, while each given part lies in its ball."""
    known = dict(given)

    def of(part: Term) -> Any:
        if part not in known:
            if part.head == "number":
                ball = acb(rational(part))
            elif part.head in CONSTANTS:
                ball = CONSTANTS[part.head]()
            else:
                ball = ball_of(part.head, *map(of, part.args))
            known[part] = ball if part.sort == "complex" else acb(ball.real)
        return known[part]

    with ctx.workprec(bits):
        return of(term)


def possible_signs(ball: Any) -> set[int]:
    """Of a real ball. Of a complex one, only whether it may be zero means anything."""
    if not ball.is_finite():
        return {-1, 0, 1}
    if not ball.imag.is_zero():
        return {-1, 1} | ({0} if ball.contains(0) else set())
    x = ball.real
    return {sign for sign, ruled_out in ((-1, x >= 0), (0, x > 0 or x < 0), (1, x <= 0)) if not ruled_out}
