"""The condition on which an operation has a value, given that its arguments have."""

from functools import lru_cache

from kb.terms.reader import pattern
from kb.terms.sorts import COMPLEX, NUMBERS, PREDICATES, SHAPED
from kb.terms.term import FALSE, TRUE, Term, is_within, make, replaced, size, symbol
from kb.terms.types import is_linear, shape_of, type_of
from kb.terms.vocabulary import SCALAR_FUNCTIONS

_TOTAL = (*SHAPED, *PREDICATES, "not", "transpose", "trace", "det", "inner", "norm", "opnorm", "mineig")


def instance(source: str, call: Term, *, imaginary: bool = False) -> Term:
    """A formula in `u` and `v`, at a call's arguments."""
    sorts = [arg.sort for arg in call.args]
    values = {symbol(name, arg.sort): arg for name, arg in zip("uv", call.args, strict=False)}
    return replaced(pattern(source, *sorts, imaginary=imaginary), values)


def is_real_call(call: Term) -> bool:
    return call.value != COMPLEX and all(arg.sort in NUMBERS[:2] for arg in call.args)


@lru_cache(maxsize=8192)
def domain(term: Term) -> Term:
    """False for what needs a proof of its own to have a value: a binder, a choice, and `oo`."""
    match term.head, term.args:
        case "+" | "-" | "*" | "neg" | "number" | "symbol", _:
            return TRUE
        case head, _ if head in _TOTAL:
            return TRUE
        case "index", [matrix, *at]:
            ends = zip(at, shape_of(matrix.sort), strict=True)
            return make("and", *(make("<=", *pair) for i, n in ends for pair in ((1, i), (i, size(n)))))
        case "**", [base, exponent] if is_linear(base.sort):
            invertible, natural = make("!=", make("det", base), 0), make(">=", exponent, 0)
            if exponent.head == "number":
                return invertible if exponent.value < 0 else TRUE
            return make("or", natural, invertible)
        case "/", [_, divisor]:
            return make("!=", divisor, 0)
        case "real", _:
            return instance("im(u) == 0", term)
        case "**", [_, exponent]:
            return instance(_of_power(exponent, real=term.value != COMPLEX), term)
        case "apply", [function, *_]:
            return make("smooth", function) if any(term.value) else TRUE
        case head, _ if head in SCALAR_FUNCTIONS:
            entry = SCALAR_FUNCTIONS[head]
            return instance(
                entry.on_reals if entry.on_reals is not None and is_real_call(term) else entry.domain, term
            )
    return TRUE if term.head in ("pi", "E", "I", "EulerGamma", "GoldenRatio", "Catalan") else FALSE


def is_exact(term: Term) -> bool:
    """Whether it has no value outside its `domain`."""
    return term.head in ("/", "real", "**", "index") or (
        term.head in SCALAR_FUNCTIONS and SCALAR_FUNCTIONS[term.head].exact
    )


def _of_power(exponent: Term, *, real: bool) -> str:
    """0**0 is 1."""
    if exponent.head == "number":
        if exponent.sort == "integer" or not real:
            return "u != 0" if exponent.value < 0 else ""
        return "u > 0" if exponent.value < 0 else "u >= 0"
    if exponent.sort == "integer":
        return "u != 0 or v >= 0"
    if real:
        return "u > 0 or (u >= 0 and v >= 0) or (u != 0 and floor(v) == v)"
    return "u != 0 or v == 0 or re(v) > 0"


def type_fact(variable: Term, value: Term) -> Term:
    """What a symbol's type says of its value, beyond its sort."""
    sign = type_of(variable.value[1]).sign
    return make(sign, value, 0) if sign else TRUE


def fits(variable: Term, value: Term) -> bool:
    """Whether a value is of a symbol's sort. Shapes and arguments are checked as it is put in."""
    if variable.sort == "function" and value.head == "symbol":
        return bool(variable.value[1] == value.value[1])
    return is_linear(value.sort) if is_linear(variable.sort) else is_within(value, variable.sort)
