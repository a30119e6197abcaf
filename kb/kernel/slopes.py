"""Where a term is continuous or differentiable in a variable, and its derivative there.

All is said of a point at which the term has a value. The conditions are open: where they hold, they hold
nearby, and so the term has values nearby too.
"""

from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

from kb.kernel.inference import Refusal, both, defined, require
from kb.terms.binding import body_at, opened, substituted, whenever, with_body
from kb.terms.domains import instance, is_real_call
from kb.terms.sorts import PREDICATES, SIGNS
from kb.terms.term import ONE, ZERO, Term, having, joined, make, negated, with_args
from kb.terms.types import is_linear

MAX_EXTENT = 10_000
"""The parts of a derivative, which multiply with each order."""


class Slope(NamedTuple):
    """Formulas in the arguments, `u` and `v`."""

    partials: tuple[str | None, ...]
    """None for an argument that must stay fixed."""
    on_reals: str = ""
    """Where it is smooth, for real arguments."""
    analytic: str | None = ""
    """Where it is analytic. None if nowhere."""


def _off_cut(u: str, least: int = 0) -> str:
    return f"im({u}) != 0 or re({u}) > {least}"


_INSIDE = "-1 < u < 1", "im(u) != 0 or -1 < re(u) < 1"
_OFF_POLES = "", "re(u) != 0 or -1 < im(u) < 1"
_POSITIVE = "v > 0", _off_cut("v")
_WHOLE = "floor(u) == u", "im(u) == 0 and floor(re(u)) == re(u)"
_NATURAL = f"{_WHOLE[0]} and u >= 0", f"{_WHOLE[1]} and re(u) >= 0"
_OR_WHOLE = f"{_POSITIVE[0]} or {_WHOLE[0]}", f"{_POSITIVE[1]} or {_WHOLE[1]}"

# fmt: off
SLOPES = {
    "exp": Slope(("exp(u)",)), "log": Slope(("1/u",), "", _off_cut("u")),
    "sin": Slope(("cos(u)",)), "cos": Slope(("-sin(u)",)),
    "tan": Slope(("1/cos(u)**2",)), "cot": Slope(("-1/sin(u)**2",)),
    "sec": Slope(("sin(u)/cos(u)**2",)), "csc": Slope(("-cos(u)/sin(u)**2",)),
    "sinc": Slope(("(cos(u) - sinc(u))/u",)),
    "sinh": Slope(("cosh(u)",)), "cosh": Slope(("sinh(u)",)),
    "tanh": Slope(("1/cosh(u)**2",)), "coth": Slope(("-1/sinh(u)**2",)),
    "sech": Slope(("-sinh(u)/cosh(u)**2",)), "csch": Slope(("-cosh(u)/sinh(u)**2",)),
    "asin": Slope(("1/sqrt(1 - u**2)",), *_INSIDE), "acos": Slope(("-1/sqrt(1 - u**2)",), *_INSIDE),
    "atan": Slope(("1/(1 + u**2)",), *_OFF_POLES), "asinh": Slope(("1/sqrt(1 + u**2)",), *_OFF_POLES),
    "acot": Slope(("-1/(1 + u**2)",), "u != 0", "re(u) != 0 or im(u)**2 > 1"),
    "asec": Slope(("1/(u**2*sqrt(1 - 1/u**2))",), "u**2 > 1", "im(u) != 0 or re(u)**2 > 1"),
    "acsc": Slope(("-1/(u**2*sqrt(1 - 1/u**2))",), "u**2 > 1", "im(u) != 0 or re(u)**2 > 1"),
    "acosh": Slope(("1/(sqrt(u - 1)*sqrt(u + 1))",), "u > 1", _off_cut("u", 1)),
    "atanh": Slope(("1/(1 - u**2)",), *_INSIDE),
    "acoth": Slope(("1/(1 - u**2)",), "", "im(u) != 0 or re(u)**2 > 1"),
    "asech": Slope(("-1/(u*sqrt(1 - u**2))",), "u < 1", None),
    "acsch": Slope(("-1/(u**2*sqrt(1 + 1/u**2))",), "", "re(u) != 0 or im(u)**2 > 1"),
    "atan2": Slope(("v/(u**2 + v**2)", "-u/(u**2 + v**2)"), "u != 0 or v > 0", None),
    "Abs": Slope(("sign(u)",), "u != 0", None), "sign": Slope(("0",), "u != 0", None),
    "re": Slope(("1",), "", None), "conjugate": Slope(("1",), "", None), "im": Slope(("0",), "", None),
    "floor": Slope(("0",), "floor(u) != u", None), "ceiling": Slope(("0",), "floor(u) != u", None),
    "frac": Slope(("1",), "floor(u) != u", None), "Heaviside": Slope(("0", None), "u != 0", None),
    "Mod": Slope(("1", None), "floor(u/v) != u/v", None),
    "Max": Slope(("(1 + sign(u - v))/2", "(1 - sign(u - v))/2"), "u != v", None),
    "Min": Slope(("(1 - sign(u - v))/2", "(1 + sign(u - v))/2"), "u != v", None),
    "gamma": Slope(("gamma(u)*digamma(u)",)), "factorial": Slope(("factorial(u)*digamma(u + 1)",)),
    "loggamma": Slope(("digamma(u)",), "", _off_cut("u")), "digamma": Slope(("polygamma(1, u)",)),
    "polygamma": Slope((None, "polygamma(u + 1, v)"), *_NATURAL),
    "erf": Slope(("2*exp(-u**2)/sqrt(pi)",)), "erfc": Slope(("-2*exp(-u**2)/sqrt(pi)",)),
    "erfi": Slope(("2*exp(u**2)/sqrt(pi)",)), "erfinv": Slope(("sqrt(pi)*exp(erfinv(u)**2)/2",), "", None),
    "Ei": Slope(("exp(u)/u",), "", _off_cut("u")), "Si": Slope(("sinc(u)",)),
    "Ci": Slope(("cos(u)/u",), "", _off_cut("u")),
    "lowergamma": Slope((None, "v**(u - 1)*exp(-v)"), *_POSITIVE),
    "uppergamma": Slope((None, "-v**(u - 1)*exp(-v)"), *_POSITIVE),
    "LambertW": Slope(("exp(-LambertW(u, v))/(1 + LambertW(u, v))", None), "u > -1/E",
                      f"{_off_cut('u')} or (v == 0 and re(u) > -1/E)"),
    "polylog": Slope((None, "polylog(u - 1, v)/v"), "v < 1", "im(v) != 0 or re(v) < 1"),
    "besselj": Slope((None, "(besselj(u - 1, v) - besselj(u + 1, v))/2"), *_OR_WHOLE),
    "bessely": Slope((None, "(bessely(u - 1, v) - bessely(u + 1, v))/2"), *_POSITIVE),
    "besseli": Slope((None, "(besseli(u - 1, v) + besseli(u + 1, v))/2"), *_OR_WHOLE),
    "besselk": Slope((None, "-(besselk(u - 1, v) + besselk(u + 1, v))/2"), *_POSITIVE),
    "chebyshevt": Slope((None, "u*chebyshevu(u - 1, v)"), *_WHOLE),
    "chebyshevu": Slope((None, "((u + 1)*chebyshevt(u + 1, v) - v*chebyshevu(u, v))/(v**2 - 1)"), *_WHOLE),
    "legendre": Slope((None, "(u + 1)*(legendre(u + 1, v) - v*legendre(u, v))/(v**2 - 1)"), *_NATURAL),
    "laguerre": Slope((None, "((u + 1)*laguerre(u + 1, v) - (u + 1 - v)*laguerre(u, v))/v"), *_NATURAL),
    "hermite": Slope((None, "2*v*hermite(u, v) - hermite(u + 1, v)"), *_NATURAL),
    "bernoulli": Slope((None, "u*bernoulli(u - 1, v)"), *_NATURAL),
}
# fmt: on
_POWER = Slope(("v*u**(v - 1)", "u**v*log(u)"), "u > 0", _off_cut("u"))
_WHOLE_POWER = Slope(("v*u**(v - 1)", None))
_UNBROKEN = (
    "Abs",
    "Max",
    "Min",
    "re",
    "im",
    "conjugate",
    "table",
    "transpose",
    "trace",
    "inner",
    "norm",
    "det",
)
"""Continuous everywhere, though not smooth."""
_CLOSED = ("asin", "acos", "acosh")
"""Read as real, they are continuous up to the ends of their domains, as a power with a fixed exponent is."""


def slope_of(call: Term) -> Slope | None:
    if call.head == "**":
        return _WHOLE_POWER if call.args[1].sort == "integer" else _POWER
    return SLOPES.get(call.head)


def _smoothness(call: Term, x: Term) -> tuple[Slope, Term]:
    """A function's entry, and where it is smooth in the arguments that move."""
    entry = slope_of(call)
    where = None if entry is None else entry.on_reals if is_real_call(call) else entry.analytic
    if entry is None or where is None:
        raise Refusal(f"'{call.head}' is not known to be smooth")
    require(
        all(p or x not in arg.free for p, arg in zip(entry.partials, call.args, strict=True)),
        "an order moves",
    )
    return entry, instance(where, call)


def continuity(term: Term, x: Term, *, inside: bool) -> list[Term]:
    """Conditions for continuity at x. Unless `inside`, only along the points at which the term has values."""
    if x not in term.free or term == x:
        return []
    if term.head in ("if", "Sum", "Product", "Integral", "Limit", "Derivative"):
        return differentiated(term, x, nearby=True)[1]
    parts = [c for arg in term.args for c in continuity(arg, x, inside=inside)]
    is_closed = term.head in _CLOSED or (term.head == "**" and x not in term.args[1].free)
    if term.head in ("+", "-", "*", "/", "neg", *_UNBROKEN) or (
        is_closed and is_real_call(term) and not inside
    ):
        return parts
    return [*parts, make("smooth", term.args[0]) if term.head == "apply" else _smoothness(term, x)[1]]


def differentiated(term: Term, x: Term, *, nearby: bool = False) -> tuple[Term, list[Term]]:
    """The derivative in x, and the conditions on which it is that. If `nearby`, it is that near x as well."""
    conditions: list[Term] = []

    def of(part: Term) -> Term:
        if x not in part.free or part == x:
            return ONE if part == x else ZERO
        match part.head, part.args:
            case "+", args:
                return _sum([of(arg) for arg in args])
            case "neg", [a]:
                return -of(a)
            case "-", [a, b]:
                return _sum([of(a), -of(b)])
            case "*", args:
                return _sum([_times(*args[:at], of(arg), *args[at + 1 :]) for at, arg in enumerate(args)])
            case "/", [a, b]:
                return of(a) / b if x not in b.free else _sum([_times(of(a), b), -_times(a, of(b))]) / b**2
            case "apply", [function, *args]:
                if nearby or part.value != (0,):
                    conditions.append(make("smooth", function))
                else:  # The slope will not ask for this if a zero factor erases it.
                    conditions.append(defined(make("apply", *part.args, value=(1,))))
                orders = [tuple(n + (i == at) for i, n in enumerate(part.value)) for at in range(len(args))]
                return _sum(
                    [
                        _times(make("apply", *part.args, value=o), of(a))
                        for o, a in zip(orders, args, strict=True)
                    ]
                )
            case "if" | "Derivative" | "Integral" | "Sum", _:
                slope, more = _of_compound(part, x, nearby)
                conditions.extend(more)
                return slope
        if (found := _of_matrices(part, of)) is not None:
            conditions.extend(found[1])
            return found[0]
        entry, where = _smoothness(part, x)
        slopes = [of(arg) for arg in part.args]
        conditions.append(where)
        imaginary = not is_real_call(part)
        pairs = zip(entry.partials, slopes, strict=True)
        return _sum([_times(instance(p, part, imaginary=imaginary), s) for p, s in pairs if p and s != ZERO])

    require(_extent(slope := of(term)) <= MAX_EXTENT, "the derivative is too long")
    return slope, conditions


def _of_matrices(term: Term, of: Callable[[Term], Term]) -> tuple[Term, list[Term]] | None:
    """The product rule keeps the order of factors. None if the term is not about vectors or matrices."""
    match term.head, term.args:
        case "table", entries:
            return with_args(term, *map(of, entries)), []
        case "transpose" | "trace" | "index" | "inner", args:
            require(
                term.head != "index" or not any(of(index) != ZERO for index in args[1:]), "an index moves"
            )
            slopes = [(at, of(arg)) for at, arg in enumerate(args)]
            return _sum(
                [with_args(term, *args[:at], s, *args[at + 1 :]) for at, s in slopes if s != ZERO]
            ), []
        case "**", [Term("norm", [u]), Term("number", value=2)]:
            return of(make("inner", u, u)), []
        case "norm", [u]:
            return of(make("inner", u, u)) / (term * 2), [make("!=", term, 0)]
        case "det", [a]:
            return term * make("trace", a**-1 * of(a)), [make("!=", term, 0)]
        case "**", [a, exponent] if is_linear(a.sort):
            require(
                exponent.head == "number" and exponent.value in (-1, *range(1, 13)), "no rule for this power"
            )
            return -(term * of(a) * term) if exponent.value < 0 else of(
                joined("*", [a] * int(exponent.value))
            ), []
    return None


@lru_cache(maxsize=4096)
def _extent(term: Term) -> int:
    return 1 + sum(map(_extent, term.args))


def _of_compound(term: Term, x: Term, nearby: bool) -> tuple[Term, list[Term]]:
    if term.head == "if":
        # While no comparison in its condition is at a tie, a choice stays on one branch.
        condition, first, second = term.args
        steady = []
        moving = (each for each in having(condition, "forall", "defined", *PREDICATES) if x in each.free)
        require(not any(moving), "a condition moves in another way")
        for left, right in (each.args for each in having(condition, *SIGNS) if x in each.free):
            steady += [make("!=", left, right), *continuity(left - right, x, inside=True)]
        (a, if_first), (b, if_second) = (differentiated(each, x, nearby=nearby) for each in (first, second))
        branches = [
            whenever(None, condition, both(*if_first)),
            whenever(None, negated(condition), both(*if_second)),
        ]
        return make("if", condition, a, b), [defined(condition), *steady, *branches]
    t, body = opened(term, x)
    if term.head == "Derivative":
        require(term.args[2] == ONE, "the order is not a number")
        inner, where = differentiated(body, t, nearby=True)
        inner, *where = (substituted(each, {t: term.args[1]}) for each in (inner, *where))
        at_point = body_at(term, term.args[1])
        slope, more = differentiated(inner, x, nearby=True)
        return slope, [
            *continuity(term.args[1], x, inside=True),
            defined(at_point),
            *where,
            *continuity(at_point, x, inside=True),
            defined(inner),
            *more,
        ]
    low, high = term.args[1:]
    if term.head == "Sum":
        require(low.sort == high.sort == "integer" and x not in low.free | high.free, "the range moves")
        slope, where = differentiated(body, x, nearby=nearby)
        within = both(make("<=", low, t), make("<=", t, high))
        return with_body(term, t, slope), [whenever(t, within, both(defined(body), *where))]
    # The fundamental theorem of calculus, at each end that moves.
    require(x not in body.free and low.sort != "complex" != high.sort, "the integrand moves")
    slopes, conditions = [], []
    for end, sign in ((high, 1), (low, -1)):
        if x in end.free:
            slope, where = differentiated(end, x, nearby=nearby)
            there = [substituted(c, {t: end}) for c in continuity(body, t, inside=True)]
            slopes.append(_times(body_at(term, end), slope * sign))
            conditions += [*where, defined(body_at(term, end)), *there]
    return _sum(slopes), conditions


def _sum(terms: list[Term]) -> Term:
    return joined("+", [term for term in terms if term != ZERO])


def _times(*factors: Term) -> Term:
    return ZERO if ZERO in factors else joined("*", [factor for factor in factors if factor != ONE])
