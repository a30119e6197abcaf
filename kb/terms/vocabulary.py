"""The names that a formula may use without declaring them, and where each function has a value.

The names and their meanings are sympy's. A declared name hides them.
"""

from typing import Literal, NamedTuple

CONSTANTS = ("pi", "oo", "E", "I", "EulerGamma", "GoldenRatio", "Catalan")


class Function(NamedTuple):
    """Its domains are relations in its arguments, `u` and `v`. An empty one always holds."""

    arity: int = 1
    domain: str = ""
    """Where it has a value."""
    on_reals: str | None = None
    """Where it has a real value, for real arguments. None if that is the same."""
    branched: bool = False
    """Whether it leaves the real line, so that it has a real and a complex reading."""
    exact: bool = True
    """False if it also has values outside these domains. Its lemmas and its slope must hold there too."""
    real_only: bool = False
    gives: Literal["integer", "real", ""] = ""
    """Whatever its arguments are."""
    keeps_whole: bool = False
    """Whether it gives an integer for integers."""
    default: str = ""
    """Its last argument, when that is left out."""


def _no_pole(u: str, *, real: bool = False) -> str:
    """Not 0, -1, -2 and so on."""
    return (
        f"({u} > 0 or floor({u}) != {u})" if real else f"(im({u}) != 0 or {_no_pole(f're({u})', real=True)})"
    )


def _like_gamma(u: str, arity: int = 1, *, exact: bool = True) -> Function:
    return Function(arity, _no_pole(u), _no_pole(u, real=True), exact=exact)


def _cut(on_reals: str, domain: str = "", arity: int = 1, *, exact: bool = True) -> Function:
    return Function(arity, domain, on_reals, branched=True, exact=exact)


def _whole(u: str) -> str:
    return f"(im({u}) == 0 and floor(re({u})) == re({u}))"


def _natural(u: str) -> str:
    return f"({_whole(u)} and re({u}) >= 0)"


ENTIRE = ("exp", "sin", "cos", "sinc", "sinh", "cosh", "erf", "erfc", "erfi", "Si")
_BESSEL_J = _cut(
    "v > 0 or floor(u) == u or (v == 0 and u > 0)", f"v != 0 or re(u) > 0 or {_whole('u')}", 2, exact=False
)
_BESSEL_Y = _cut("v > 0", "v != 0", 2, exact=False)
_POLYNOMIAL = Function(2, _natural("u"), "floor(u) == u and u >= 0", exact=False)

# fmt: off
SCALAR_FUNCTIONS: dict[str, Function] = {
    **dict.fromkeys(ENTIRE, Function()),
    **dict.fromkeys(("fibonacci", "lucas"), Function(keeps_whole=True)),
    "log": _cut("u > 0", "u != 0"),
    **dict.fromkeys(("tan", "sec"), Function(domain="cos(u) != 0")),
    **dict.fromkeys(("cot", "csc"), Function(domain="sin(u) != 0")),
    **dict.fromkeys(("tanh", "sech"), Function(domain="cosh(u) != 0", on_reals="")),
    **dict.fromkeys(("coth", "csch"), Function(domain="sinh(u) != 0", on_reals="u != 0")),
    **dict.fromkeys(("asin", "acos"), _cut("-1 <= u <= 1")),
    **dict.fromkeys(("atan", "acot"), Function(domain="u**2 != -1", on_reals="")),
    **dict.fromkeys(("asec", "acsc"), _cut("u**2 >= 1", "u != 0")),
    "asinh": Function(),
    "acosh": _cut("u >= 1"),
    "atanh": _cut("-1 < u < 1", "u**2 != 1"),
    "acoth": _cut("u**2 > 1", "u**2 != 1"),
    "asech": _cut("0 < u <= 1", "u != 0"),
    "acsch": Function(domain="u != 0"),
    "atan2": Function(2, "u != 0 or v != 0", real_only=True),

    "Abs": Function(gives="real", keeps_whole=True),
    **dict.fromkeys(("re", "im"), Function(gives="real")),
    "arg": Function(domain="u != 0", gives="real"),
    "conjugate": Function(),
    "sign": Function(keeps_whole=True),
    **dict.fromkeys(("floor", "ceiling"), Function(real_only=True, gives="integer")),
    "frac": Function(real_only=True),
    **dict.fromkeys(("Min", "Max"), Function(2, real_only=True, keeps_whole=True)),
    "Heaviside": Function(2, real_only=True, default="1/2"),
    "KroneckerDelta": Function(2, gives="integer"),
    "Mod": Function(2, "v != 0", real_only=True, keeps_whole=True),
    **dict.fromkeys(("gcd", "lcm"), Function(
        2, "floor(u) == u and floor(v) == v", exact=False, real_only=True, keeps_whole=True)),

    **dict.fromkeys(("gamma", "digamma"), _like_gamma("u")),
    "factorial": _like_gamma("u + 1"),
    "factorial2": Function(domain="floor(u) == u and u >= -1", exact=False, real_only=True),
    "loggamma": _cut("u > 0", _no_pole("u")),
    "polygamma": Function(2, f"{_natural('u')} and {_no_pole('v')}", exact=False),
    "beta": Function(2, f"{_no_pole('u')} and {_no_pole('v')}",
                     f"{_no_pole('u', real=True)} and {_no_pole('v', real=True)}", exact=False),
    "binomial": Function(2, f"{_whole('v')} or {_no_pole('u + 1')}",
                         f"floor(v) == v or {_no_pole('u + 1', real=True)}"),
    "rf": Function(2, f"{_natural('v')} or {_no_pole('u + v')}", exact=False),
    "ff": Function(2, f"{_natural('v')} or {_no_pole('u + 1')}", exact=False),
    "catalan": _like_gamma("2*u + 1", exact=False),
    "harmonic": Function(2, "re(u) > -1", "u > -1", exact=False, default="1"),
    "bernoulli": _POLYNOMIAL._replace(default="1"),
    "zeta": Function(2, "u != 1 and re(v) > 0", "u != 1 and v > 0", True, exact=False, default="1"),

    "lowergamma": _cut("u > 0 and v >= 0", "re(u) > 0", 2, exact=False),
    "uppergamma": _cut("v > 0 or (v == 0 and u > 0)", "v != 0 or re(u) > 0", 2, exact=False),
    "erfinv": Function(domain="-1 < u < 1", real_only=True),
    "Ei": Function(domain="u != 0"),
    "Ci": _cut("u > 0", "u != 0"),
    "LambertW": _cut("(v == 0 and u >= -1/E) or (v == -1 and -1/E <= u < 0)",
                     f"v == 0 or (u != 0 and {_whole('v')})", 2)._replace(default="0"),
    "polylog": _cut("v < 1 or (v == 1 and u > 1)", "v != 1 or re(u) > 1", 2, exact=False),
    **dict.fromkeys(("besselj", "besseli"), _BESSEL_J),
    **dict.fromkeys(("bessely", "besselk"), _BESSEL_Y),
    **dict.fromkeys(("legendre", "laguerre", "hermite"), _POLYNOMIAL),
    **dict.fromkeys(("chebyshevt", "chebyshevu"), Function(2, _whole("u"), "floor(u) == u", exact=False)),
}
# fmt: on

_MANY = 1000


def _taking(least: int, most: int, names: str) -> dict[str, range]:
    return dict.fromkeys(names.split(), range(least, most + 1))


LAWS: dict[str, Function] = {
    "Normal": Function(2, "v > 0"),
    "Uniform": Function(2, "u < v"),
    "Bernoulli": Function(1, "0 <= u <= 1"),
    "Binomial": Function(2, "floor(u) == u and u >= 0 and 0 <= v <= 1"),
    "Poisson": Function(1, "u > 0"),
    "Exponential": Function(1, "u > 0"),
}
"""Each with the parameters of `sympy.stats`, and the domain on which they make a law."""
OF_VECTORS = {
    **_taking(1, 1, "norm opnorm mineig symmetric psd pd invertible"),
    **_taking(2, 2, "inner ones"),
}
OF_CHANCE = {
    **_taking(1, 1, "Expectation Variance Probability iid"),
    **_taking(2, 2, "Covariance same_law has_law"),
    **_taking(2, _MANY, "independent"),
}
GROWTH = ("BigO", "LittleO", "Asymptotic")
RELATIONS = (
    *("smooth", "symmetric", "psd", "pd", "invertible", "independent", "same_law", "iid", "has_law"),
    *("ForAll", "Implies", "Equivalent", *GROWTH),
)
"""The calls that are true or false."""

FUNCTIONS: dict[str, range] = {
    **{name: range(f.arity - bool(f.default), f.arity + 1) for name, f in SCALAR_FUNCTIONS.items()},
    **_taking(1, 1, "sqrt cbrt Matrix det trace transpose eye smooth"),
    **_taking(1, 2, "log"),
    **_taking(2, 2, "root Rational"),
    **_taking(3, 4, "Limit"),
    **_taking(1, _MANY, "Piecewise"),
    **_taking(2, _MANY, "Min Max Sum Product Integral Derivative ForAll"),
    **_taking(2, 2, "Implies Equivalent"),
    **dict.fromkeys(GROWTH, range(3, 4)),
    **OF_VECTORS,
    **OF_CHANCE,
}
"""All that may be called, with how many arguments each takes. The reader writes some with others."""

RANGED = ("Sum", "Product", "Integral")
"""The functions written `Sum(term, (i, low, high), ...)`, with the innermost range first."""
