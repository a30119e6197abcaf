"""What a term is worth according to mpmath, with none of kb's arithmetic. Only for moderate arguments."""

import math
import operator
import random
from fractions import Fraction

from mpmath import MPContext

from kb.terms.binding import opened
from kb.terms.domains import domain
from kb.terms.sorts import BINDERS, SIGNS
from kb.terms.term import INFINITIES, having, walk
from kb.terms.types import TYPES

mp = MPContext()
mp.dps = 90


class NoValue(Exception):
    pass


def _whole(x):
    if not mp.isint(x):
        raise NoValue
    return int(mp.re(x))


def _polynomial(first, step):
    """By its recurrence, which also runs backwards for Chebyshev's."""

    def at(n, z):
        values, way = (mp.one, first(z)), 1 if _whole(n) >= 0 else -1
        values = values if way > 0 else (mp.one, 2 * z - first(z))
        for k in range(1, abs(_whole(n)) + 1):
            values = values[1], step(k, z, *values)
        return values[0]

    return at


def _binomial(n, k):
    if mp.isint(k):
        return mp.fprod((n - j) / (j + 1) for j in range(_whole(k))) if mp.re(k) >= 0 else 0
    return mp.gamma(n + 1) * mp.rgamma(k + 1) * mp.rgamma(n - k + 1)


def _zeta(s, a):
    return mp.zeta(s, a) if a != 1 else mp.zeta(s)


def _polygamma(n, z):
    return mp.psi(_whole(n), z) if n != 0 else mp.digamma(z)


def _harmonic(n, m):
    if mp.isint(n) and abs(n) < 1000:
        return mp.fsum(mp.mpf(k) ** -m for k in range(1, _whole(n) + 1))
    return mp.harmonic(n) if m == 1 else mp.zeta(m) - mp.zeta(m, n + 1)


def _polylog(s, z):
    """mpmath's own takes seconds near the unit circle, unless the order is whole."""
    if mp.isint(s) or abs(z) < 0.6 or z == 1:
        return mp.polylog(s, z)
    turn = mp.log(z) / (2j * mp.pi)
    turn += 1 if mp.re(turn) < 0 or (mp.re(turn) == 0 and abs(z) > 1) else 0
    halves = mp.j ** (1 - s) * mp.zeta(1 - s, turn) + mp.j ** (s - 1) * mp.zeta(1 - s, 1 - turn)
    return mp.gamma(1 - s) / (2 * mp.pi) ** (1 - s) * halves


def _power(u, v):
    return (1 if v == 0 else 0 if mp.re(v) > 0 else mp.nan) if u == 0 else mp.power(u, v)


# fmt: off
_SAME_NAME = """exp log sin cos tan cot sec csc sinc sinh cosh tanh coth sech csch asin acos atan asec acsc
    asinh acosh atanh asech acsch atan2 erf erfc erfi erfinv gamma digamma loggamma factorial re im arg
    sign floor frac fibonacci rf ff besselj bessely besseli besselk"""
FUNCTIONS = {
    **{name: getattr(mp, name) for name in _SAME_NAME.split()},
    "+": lambda *args: mp.fsum(args), "*": lambda *args: mp.fprod(args), "-": operator.sub,
    "/": operator.truediv, "neg": operator.neg, "**": _power, "real": lambda z: z,
    "pi": lambda: +mp.pi, "E": lambda: +mp.e, "I": lambda: mp.j, "EulerGamma": lambda: +mp.euler,
    "GoldenRatio": lambda: +mp.phi, "Catalan": lambda: +mp.catalan,
    "acot": lambda z: mp.acot(z) if z else mp.pi / 2,
    "acoth": lambda z: mp.acoth(z) if z else mp.j * mp.pi / 2,
    "Abs": abs, "conjugate": mp.conj, "ceiling": mp.ceil, "Min": min, "Max": max,
    "Heaviside": lambda x, middle: middle if x == 0 else int(x > 0),
    "KroneckerDelta": lambda a, b: int(_snapped(a - b) == 0),
    "Mod": lambda a, b: a - b * mp.floor(_snapped(a / b)),
    "gcd": lambda a, b: math.gcd(_whole(a), _whole(b)), "lcm": lambda a, b: math.lcm(_whole(a), _whole(b)),
    "factorial2": mp.fac2, "polygamma": _polygamma, "binomial": _binomial, "harmonic": _harmonic,
    "zeta": _zeta,
    "beta": lambda a, b: mp.gamma(a) * mp.gamma(b) * mp.rgamma(a + b),
    "catalan": lambda n: _binomial(2 * n, n) / (n + 1),
    "lucas": lambda n: mp.fib(n + 1) + mp.fib(n - 1), "bernoulli": lambda n, z: mp.bernpoly(_whole(n), z),
    "lowergamma": lambda s, z: _power(z, s) / s * mp.hyp1f1(s, s + 1, -z),
    "uppergamma": lambda s, z: mp.gammainc(s, z),
    "polylog": _polylog, "Ei": mp.ei, "Si": mp.si, "Ci": mp.ci,
    "LambertW": lambda z, k: mp.lambertw(z, _whole(k)),
    "legendre": _polynomial(lambda z: z, lambda k, z, a, b: ((2 * k + 1) * z * b - k * a) / (k + 1)),
    "laguerre": _polynomial(lambda z: 1 - z, lambda k, z, a, b: ((2 * k + 1 - z) * b - k * a) / (k + 1)),
    "hermite": _polynomial(lambda z: 2 * z, lambda k, z, a, b: 2 * z * b - 2 * k * a),
    "chebyshevt": _polynomial(lambda z: z, lambda k, z, a, b: 2 * z * b - a),
    "chebyshevu": _polynomial(lambda z: 2 * z, lambda k, z, a, b: 2 * z * b - a),
}
# fmt: on


_QUOTIENTS = ("tan", "cot", "sec", "csc", "tanh", "coth", "sech", "csch")


def _snapped(z):
    """So that sin(pi) is 0, and a point on a boundary or a cut stays on it."""
    real, imaginary = (mp.nint(x) if abs(x - mp.nint(x)) < 1e-75 else x for x in (mp.re(z), mp.im(z)))
    return mp.mpc(real, imaginary) if imaginary else real


def value(term, point, *, snap=True):
    """Raises `NoValue`. What is read as real has none off the real line."""
    if term.head in ("symbol", "number"):
        return mp.mpmathify(point[term] if term.head == "symbol" else term.value)
    if term.head == "if":
        if (chosen := truth(term.args[0], point)) is None:
            raise NoValue
        return value(term.args[1 if chosen else 2], point, snap=snap)
    try:
        if term.head in BINDERS:
            found = _of_binder(term, point)
        else:
            found = FUNCTIONS[term.head](*(value(arg, point, snap=snap) for arg in term.args))
    except (ZeroDivisionError, ValueError, KeyError):
        raise NoValue from None
    is_pole = not mp.isfinite(found) or (snap and term.head in _QUOTIENTS and abs(found) > 1e70)
    if is_pole or (term.sort != "complex" and abs(mp.im(found)) > 1e-30 * (1 + abs(found))):
        raise NoValue
    found = mp.mpmathify(found if term.sort == "complex" else mp.re(found))
    return _snapped(found) if snap else found


def _of_binder(node, point):
    """It trusts that an infinite sum or integral converges, and that a limit exists."""
    t, body = opened(node, *point)
    ends = [INFINITIES[end] * mp.inf if end in INFINITIES else value(end, point) for end in node.args[1:]]

    def f(x):
        return value(body, {**point, t: x}, snap=False)

    match node.head, ends:
        case "Sum" | "Product", [low, high] if mp.isfinite(low) and mp.isfinite(high):
            return (mp.fsum if node.head == "Sum" else mp.fprod)(map(f, range(int(low), int(high) + 1)))
        case "Sum", _:
            with mp.workdps(30):
                start = int(ends[0]) + 3
                tail = mp.nsum(f, [start, mp.inf], method="levin", tol=1e-14) if f(start) else 0
                return mp.fsum(map(f, range(start - 3, start))) + tail
        case "Integral", [low, high]:
            waves = [wave.args[0] for wave in having(body, "sin", "cos")]
            phases = [max((abs(value(wave, {**point, t: x})) for wave in waves), default=0) for x in (1, 2)]
            with mp.workdps(20):
                return _integral(f, low, high, phases)
        case "Derivative", [at, order]:
            return mp.diff(f, at, int(order))
        case "Limit", [at]:
            way = -1 if node.value[1] == "-" else 1
            return f(mp.sign(at) * mp.mpf(10) ** 24 if mp.isinf(at) else at + way * mp.mpf(10) ** -24)
    raise NoValue


def _integral(f, low, high, phases):
    if low == -mp.inf:
        return _integral(lambda x: f(-x), 0, mp.inf, phases) + _integral(f, 0, high, phases)
    if high != mp.inf:
        with mp.workdps(40):
            return mp.quad(f, mp.linspace(low, high, 4), maxdegree=4)
    if phases[0]:  # At 1 and at 2, of a phase that is a power.
        degree = mp.log(phases[1] / phases[0], 2)
        return mp.quadosc(f, [low, high], zeros=lambda n: (n * mp.pi / phases[0]) ** (1 / degree))
    stretched = mp.workdps(60)(lambda s: f(low + mp.exp(s)) * mp.exp(s))
    return mp.quad(stretched, [-90, -8, -2, 0, 1, 2, 4, 8, 60, 400], method="gauss-legendre", maxdegree=4)


def truth(relation, point):
    """True, False, or None where it has no value."""
    if relation.head in ("and", "or"):
        parts, decisive = [truth(part, point) for part in relation.args], relation.head == "or"
        return decisive if decisive in parts else None if None in parts else not decisive
    try:
        if relation.head == "defined":
            inner = relation.args[0]
            return all(value(a, point) is not None for a in (inner.args if inner.head in SIGNS else [inner]))
        left, right = (value(side, point) for side in relation.args)
    except NoValue:
        return None
    is_estimate = any(part.head in BINDERS for part in walk(relation))
    if abs(left - right) <= (1e-9 if is_estimate else 1e-38) * (1 + abs(left)):
        return 0 in SIGNS[relation.head]
    return (1 if mp.im(left - right) or mp.re(left - right) > 0 else -1) in SIGNS[relation.head]


def in_domain(term, point):
    """Whether kb's table of domains gives each part a value, apart from the parts under a binder."""
    if term.head in BINDERS or term in INFINITIES:
        return True
    inner = all(in_domain(arg, point) for arg in term.args)
    return inner and (term.sort == "relation" or truth(domain(term), point) is True)


_WHOLE = [0, 1, -1, 2, -2, 3, -3, 4, 7, -6]
_REAL = [*_WHOLE, *(Fraction(n, 8) for n in (1, -1, 4, -4, 7, -7, 9, -9, 12, -12, 19, -29))]
_REAL += [mp.pi * n / 2 for n in (1, -1, 2, -2, 3, 4)] + [-1 / mp.e, mp.mpf(1) / 1000, mp.mpf(-1) / 1000]
_COMPLEX = [mp.mpc(0, y) for y in (1, -1, 0.5, -0.5, 2, -2, mp.pi, -mp.pi)]
_COMPLEX += [mp.mpc(x, y) for x in (-2.5, -1, -0.25, 0.5, 3) for y in (0.001, -0.001, 0.75, -4)]
POOLS = {"integer": _WHOLE, "real": _REAL, "complex": _REAL + _COMPLEX}
"""Boundaries, poles, and points on each cut and on either side of it."""


def points(symbols, count, seed=0):
    """Seeded, and each of its type."""
    chance = random.Random(seed)
    pools = {}
    for each in sorted(symbols, key=lambda each: each.name):
        sort, sign, *_ = TYPES[each.value[1]]
        pools[each] = [x for x in POOLS[sort] if not sign or x > 0 or (x == 0 and sign == ">=")]
    if len(pools) < 2:
        return [{each: x} for each, pool in pools.items() for x in pool] or [{}]
    return [{each: chance.choice(pool) for each, pool in pools.items()} for _ in range(count)]
