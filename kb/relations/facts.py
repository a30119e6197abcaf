"""What z3 is told about functions that it does not know. All of it is for real arguments.

In each formula, `y` is the function's value at `u` (or at `u, w`), and `z` is its value at `v`. A fact says
nothing outside the function's domain. The tests try every line on many points.
"""

_BELOW_PI = "(-pi/2 < y < pi/2)"
_SIGN = "(u > 0 and y > 0) or (u < 0 and y < 0) or (u == 0 and y == 0)"

TOTAL = {
    *("exp", "sin", "cos", "sinc", "atan", "acot", "asinh", "erf", "erfc", "erfi", "Si"),
    *("floor", "KroneckerDelta", "apply"),
}
"""Defined and real everywhere."""

DOMAINS = {
    "log": "u > 0",
    "asin": "-1 <= u <= 1",
    "acos": "-1 <= u <= 1",
    "atanh": "-1 < u < 1",
    "acosh": "u >= 1",
    "atan2": "u != 0 or w != 0",
}
"""Exactly where each is defined and real."""

SAFE = {
    **dict.fromkeys(("gamma", "loggamma", "digamma", "Ci"), "u > 0"),
    **dict.fromkeys(("factorial", "harmonic", "catalan", "fibonacci", "lucas", "binomial"), "u > -1/2"),
    **dict.fromkeys(("beta", "lowergamma", "uppergamma", "rf"), "u > 0 and w > 0"),
    **dict.fromkeys(("besselj", "bessely", "besseli", "besselk"), "w > 0"),
    "zeta": "u != 1",
    "Ei": "u != 0",
    "LambertW": "u > -1/3",
    "erfinv": "-1 < u < 1",
    "polylog": "-1 < w < 1",
}
"""Part of where each is defined and real, when it has as many arguments as `ARITY` says."""
ARITY = dict.fromkeys(
    ("beta", "lowergamma", "uppergamma", "rf", "binomial", "polylog", "atan2", "Pow", "KroneckerDelta"), 2
) | dict.fromkeys(("besselj", "bessely", "besseli", "besselk"), 2)

FACTS = {
    "exp": [
        "y > 0",
        "(u == 0 and y == 1) or (u != 0 and y > 1 + u and y*(1 - u) < 1)",
        "u == 0 or y > 1 + u + u**2/2 + u**3/6",
        "u >= 0 or y < 1 + u + u**2/2",
    ],
    "log": [
        "u <= 0 or (u == 1 and y == 0) or (u != 1 and y < u - 1 and u*y > u - 1)",
        "u <= 1 or (y*(u + 1) > 2*(u - 1) and 2*u*y < u**2 - 1)",
        "u <= 0 or u >= 1 or (y*(u + 1) < 2*(u - 1) and 2*u*y > u**2 - 1)",
    ],
    "sin": [
        "-1 <= y <= 1",
        "u != 0 or y == 0",
        "u <= 0 or (u - u**3/6 < y < u and y > -u)",
        "u >= 0 or (u < y < u - u**3/6 and y < -u)",
        "u <= 0 or u >= pi or y > 0",
        "u >= 0 or u <= -pi or y < 0",
        "u < 0 or u > pi/2 or pi*y >= 2*u",
    ],
    "cos": [
        "-1 <= y <= 1",
        "(u == 0 and y == 1) or (u != 0 and 1 - u**2/2 < y < 1 - u**2/2 + u**4/24)",
        "u <= -pi/2 or u >= pi/2 or y > 0",
    ],
    "atan": [_BELOW_PI, _SIGN, "u <= 0 or u/(1 + u**2) < y < u", "u >= 0 or u < y < u/(1 + u**2)"],
    "asin": ["u < -1 or u > 1 or (-pi/2 <= y <= pi/2 and u*y >= u**2)"],
    "acos": ["u < -1 or u > 1 or 0 <= y <= pi"],
    "asinh": [_SIGN, "y**2 <= u**2"],
    "erf": ["-1 < y < 1", _SIGN],
    "erfc": ["0 < y < 2"],
    "gamma": ["u <= 0 or y > 7/8"],
    "factorial": ["u < 0 or (y > 7/8 and (1 < u < 2 or y >= u))"],
    "floor": ["y <= u < y + 1"],
    "Pow": [
        "u <= 0 or y > 0",
        "u != 0 or w <= 0 or y == 0",
        "u <= 0 or 0 < w < 1 or y >= 1 + w*(u - 1)",
        "u <= 0 or w < 0 or w > 1 or y <= 1 + w*(u - 1)",
        "u <= 0 or (w*(u - 1) > 0 and y > 1) or (w*(u - 1) < 0 and y < 1) or (w*(u - 1) == 0 and y == 1)",
    ],
}

_RISES = "(u < v and y < z) or (u > v and y > z) or u == v"
_GENTLE = "Abs(y - z) <= Abs(u - v)"
PAIRS = {
    "exp": [_RISES, "y >= z*(1 + u - v)", "z >= y*(1 + v - u)"],
    "log": [f"u <= 0 or v <= 0 or (({_RISES}) and v*(y - z) <= u - v and u*(z - y) <= v - u)"],
    "sin": [_GENTLE],
    "cos": [_GENTLE],
    "atan": [_RISES, _GENTLE],
    "erf": [_RISES],
    "asinh": [_RISES],
}
"""About two values of one function."""

# Functions that are written with others.
REWRITES = {
    "tan": "sin(u)/cos(u)", "cot": "cos(u)/sin(u)", "sec": "1/cos(u)", "csc": "1/sin(u)",
    "sinh": "(exp(u) - 1/exp(u))/2", "cosh": "(exp(u) + 1/exp(u))/2",
    "sech": "1/cosh(u)", "csch": "1/sinh(u)",
    "tanh": "(exp(u)**2 - 1)/(exp(u)**2 + 1)", "coth": "1/tanh(u)",
    "ceiling": "-floor(-u)", "frac": "u - floor(u)",
    "Abs": "Piecewise((u, u >= 0), (-u, True))", "sign": "Piecewise((1, u > 0), (-1, u < 0), (0, True))",
    "re": "u", "conjugate": "u", "im": "0*u",
}  # fmt: skip
REWRITES_OF_TWO = {
    "Mod": "u - w*floor(u/w)",
    "Max": "Piecewise((u, u >= w), (w, True))",
    "Min": "Piecewise((u, u <= w), (w, True))",
    "KroneckerDelta": "Piecewise((1, u == w), (0, True))",
}
