"""The names that a formula may use without declaring them. They are sympy's; a declared name hides them."""

_MANY = 1000


def _taking(least: int, most: int, names: str) -> dict[str, range]:
    return dict.fromkeys(names.split(), range(least, most + 1))


FUNCTIONS: dict[str, range] = {
    **_taking(1, 1, "exp sqrt cbrt Abs sign floor ceiling frac re im arg conjugate"),
    **_taking(1, 1, "sin cos tan cot sec csc sinc asin acos atan acot asec acsc"),
    **_taking(1, 1, "sinh cosh tanh coth sech csch asinh acosh atanh acoth asech acsch"),
    **_taking(1, 1, "gamma loggamma digamma erf erfc erfi erfinv Ei Si Ci"),
    **_taking(1, 1, "factorial factorial2 fibonacci lucas catalan"),
    **_taking(1, 1, "Matrix det trace transpose eye"),
    **_taking(1, 2, "log zeta LambertW harmonic bernoulli Heaviside"),
    **_taking(2, 2, "root atan2 Rational Mod gcd lcm binomial rf ff KroneckerDelta"),
    **_taking(2, 2, "beta polygamma lowergamma uppergamma polylog besselj bessely besseli besselk"),
    **_taking(2, 2, "legendre hermite chebyshevt chebyshevu laguerre"),
    **_taking(3, 4, "Limit"),
    **_taking(1, _MANY, "Piecewise"),
    **_taking(2, _MANY, "Min Max Sum Product Integral Derivative"),
}
"""How many arguments each function takes: `len(call.args) in FUNCTIONS[name]`."""

CONSTANTS = ("pi", "oo", "E", "I", "EulerGamma", "GoldenRatio", "Catalan")

RANGED = ("Sum", "Product", "Integral")
"""The functions written `Sum(term, (i, low, high), ...)`, with the innermost range first."""

RESPELLINGS = {
    "ln": "log", "log2": "log(x, 2)", "log10": "log(x, 10)", "log1p": "log(1 + x)", "expm1": "exp(x) - 1",
    "abs": "Abs", "max": "Max", "min": "Min", "pow": "x**y", "mod": "Mod", "ceil": "ceiling", "sgn": "sign",
    "arcsin": "asin", "arccos": "acos", "arctan": "atan", "arcsinh": "asinh", "arccosh": "acosh",
    "arctanh": "atanh", "Gamma": "gamma", "lgamma": "loggamma", "comb": "binomial", "choose": "binomial",
    "conj": "conjugate", "tr": "trace", "inv": "A**-1", "sum": "Sum", "summation": "Sum", "prod": "Product",
    "product": "Product", "int": "Integral", "integrate": "Integral", "diff": "Derivative", "lim": "Limit",
    "limit": "Limit", "Eq": "a == b", "Ne": "a != b", "And": "a and b", "Or": "a or b", "Not": "not a",
    "inf": "oo", "infinity": "oo", "π": "pi", "e": "E", "i": "I",
}  # fmt: skip
"""What people write out of habit, and what to write here."""
