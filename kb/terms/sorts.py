"""The sort of an operation's value, from those of its arguments. None where they do not fit."""

from itertools import pairwise
from typing import TYPE_CHECKING, Any

from kb.terms.types import is_linear, matrix, shape_of, type_of
from kb.terms.vocabulary import CONSTANTS, GROWTH, LAWS, SCALAR_FUNCTIONS

if TYPE_CHECKING:
    from kb.terms.term import Term

NUMBERS = ("integer", "real", "complex")
"""Each lies within the next."""
REALS = NUMBERS[:2]
SIGNS = {"==": {0}, "!=": {-1, 1}, "<": {-1}, "<=": {-1, 0}, ">": {1}, ">=": {0, 1}}
"""The signs of left minus right that make each comparison true."""
CALCULUS = ("Sum", "Product", "Integral", "Limit", "Derivative")
"""(body, from, to), (body, point) and (body, point, order)."""
BINDERS = (*CALCULUS, "Expectation", "forall", "lambda")
SHAPED = ("table", "zero", "identity", "ones")
"""Their value is their sort."""
PREDICATES = ("smooth", "independent", "same_law", "iid", "law", *GROWTH)
"""Of functions. Each is true or false, whatever values those lack."""
COMPLEX = "complex"
"""The value of an operation that takes its principal value. Read as real, it has none off the real line."""
_WIDTHS = frozenset((*NUMBERS, "matrix"))
Args = tuple["Term", ...]


def sort_of(head: str, args: Args, value: Any) -> str | None:
    sorts = [arg.sort for arg in args]
    if head in ("+", "*") and len(sorts) > 1 and value is None:
        return _widest(sorts) or _of_linear(head, args, sorts)
    if head in BINDERS:
        return _of_binder(head, args, sorts, *value)
    if head == "apply":
        return _of_call(args[0], sorts[1:], value) if args and args[0].head == "symbol" else None
    if head in SHAPED:
        return value if _is_filled(head, sorts, value) else None
    if head in PREDICATES:
        return "relation" if _is_predicate(head, args, value) else None
    if value is not None and not (value == COMPLEX and is_branched(head)):
        return None
    match head, sorts:
        case "list", _:
            return "list"
        case ("and" | "or", _) | ("implies", [_, _]):
            return "relation" if set(sorts) <= {"relation"} else None
        case "not", [_]:
            return "relation" if args[0].head in ("forall", *PREDICATES) else None
        case "defined", [sort]:
            return "relation" if sort in (*NUMBERS, "relation", "outcome") or is_linear(sort) else None
    if any(map(is_linear, sorts)):
        return None if value else _of_linear(head, args, sorts)
    match head, sorts:
        case "if", ["relation", _, _]:
            return _widest(sorts[1:])
        case "Matrix" | "eye" | "transpose", _:
            return "matrix"
    widest = _widest(sorts)
    if head in SIGNS and len(sorts) == 2:
        return "relation" if widest and (widest != "complex" or head in ("==", "!=")) else None
    if head in ("det", "trace"):
        return "complex" if _mentions_complex(args[0]) else "real"
    return widest if widest in (None, "matrix") else _of_number(head, widest, args, value)


def _mentions_complex(term: "Term") -> bool:
    return term.sort == "complex" or any(map(_mentions_complex, term.args))


def _of_number(head: str, widest: str | None, args: Args, value: Any) -> str | None:
    fractional = "complex" if widest == "complex" or value else "real"
    match head, args:
        case ("-", [_, _]) | ("neg", [_]):
            return widest
        case "/", [_, _]:
            return fractional
        case "**", [_, exponent] if exponent.sort == "integer":
            return widest if exponent.head == "number" and exponent.value >= 0 else fractional
        case "**", [_, _]:
            return fractional if value or widest != "complex" else None
        case "real", [_]:
            return "real"
        case "entry", [_, _, _, _, *_]:
            return fractional
        case _, [] if head in (*CONSTANTS, "undefined"):
            return "complex" if head == "I" else "real"
    function = SCALAR_FUNCTIONS.get(head)
    if function is None or len(args) != function.arity:
        return None
    if widest == "complex" and (function.real_only or (function.branched and not value)):
        return None
    if function.gives == "integer" or (function.keeps_whole and widest == "integer"):
        return "integer"
    return "real" if function.gives == "real" else fractional


def _of_linear(head: str, args: Args, sorts: list[str]) -> str | None:
    """Vectors and matrices are real, and only a matrix has a transpose or a product."""
    first, shape = sorts[0], shape_of(sorts[0])
    alike, square = is_linear(first) and len(set(sorts)) == 1, len(set(shape)) == 1
    match head, sorts:
        case ("+", [_, _, *_]) | ("-", [_, _]) | ("neg", [_]) if alike:
            return first
        case "*", [_, _, *_]:
            factors = [sort for sort in sorts if sort not in REALS]
            shapes = list(map(shape_of, factors))
            if all(shapes) and all(a[1] == b[0] for a, b in pairwise(shapes)):
                return matrix(shapes[0][0], shapes[-1][1])
            return "vector" if factors == ["vector"] else None
        case "/", [_, "integer" | "real"]:
            return first
        case "**", [_, "integer"] if square:
            return first
        case "transpose", [_] if shape:
            return matrix(*shape[::-1])
        case "trace" | "det" | "mineig", [_] if square:
            return "real"
        case ("opnorm", [_]) | ("index", [_, "integer", "integer"]) if shape:
            return "real"
        case ("norm", [_]) | ("inner", [_, _]) if alike:
            return "real"
        case "==" | "!=", [_, _] if alike:
            return "relation"
        case "if", ["relation", one, other] if is_linear(one) and (
            one == other or args[2].head == "undefined"
        ):
            return one
    return None


def _is_filled(head: str, sorts: list[str], sort: str) -> bool:
    shape = shape_of(sort)
    if head == "table":
        is_constant = bool(shape) and all(map(str.isdecimal, shape))
        return (
            is_constant
            and is_linear(sort)
            and len(sorts) == int(shape[0]) * int(shape[1])
            and set(sorts) <= {*REALS}
        )
    fits = {"zero": True, "ones": bool(shape), "identity": len(set(shape)) == 1}[head]
    return fits and not sorts and is_linear(sort) and type_of(sort).sort == sort


def _of_call(function: "Term", sorts: list[str], orders: tuple[int, ...]) -> str | None:
    """A random symbol's arguments are whole, so that it is countably many variables."""
    kind = type_of(function.value[1])
    if kind.sort != "function" or len(orders) != len(sorts) or min(orders, default=-1) < 0:
        return None
    if function.value[1] == "function" and _widest(sorts) in (*REALS, "matrix"):
        return "real"
    if kind.random:
        fits = sorts[-1] == "outcome" and set(sorts[:-1]) == ({"integer"} if kind.called else set())
    else:
        fits = all(sort in REALS or is_linear(sort) for sort in sorts)
    return kind.gives if fits and not any(orders) else None


def _of_binder(head: str, args: Args, sorts: list[str], over: str, side: str) -> str | None:
    if side not in (("+", "-", "+-") if head == "Limit" else ("",)):
        return None
    if over not in (*NUMBERS, "outcome") and not (is_linear(over) and type_of(over).sort == over):
        return None
    match head, over, sorts:
        case ("forall", _, ["relation"]):
            return "relation"
        case "lambda", _, [_]:
            return "function"
        case "Expectation", "outcome", [body]:
            return "real" if body in REALS else body if is_linear(body) else None
        case "Sum", "integer", [body, _, _] if is_linear(body):
            return body if _widest(sorts[1:]) in REALS and not any(map(_is_infinite, args[1:])) else None
        case ("Sum" | "Product", "integer", [_, _, _]) | ("Integral", "real", [_, _, _]):
            return _widest([*sorts, "real"])
        case ("Limit", "integer" | "real" | "complex", [body, point]) | (
            "Derivative", "real" | "complex", [body, point, _]
        ):  # fmt: skip
            # Only a real variable at a finite point has sides, and a sequence has no finite point.
            can_approach = side == "+-" if _is_infinite(args[1]) or over == "complex" else over == "real"
            fits = (
                _widest(sorts) and (point != "complex" or over == point) and (head != "Limit" or can_approach)
            )
            return _widest([body, "real"]) if fits else None
    return None


def _is_infinite(term: "Term") -> bool:
    return (term.args[0] if term.head == "neg" else term).head == "oo"


def _is_predicate(head: str, args: Args, value: Any) -> bool:
    if head == "law":
        fits = value in LAWS and len(args) == LAWS[value].arity + 1 and _drawn(args[0]) == "real"
        return fits and all(arg.sort in REALS for arg in args[1:])
    if value is not None or not args or any(arg.sort != "function" for arg in args):
        return False
    match head, args:
        case "smooth", [function]:
            return function.head == "lambda" or function.value[1] == "function"
        case "independent", _:
            return all(_drawn(arg) or _is_sample(arg) for arg in args)
        case "same_law", [one, other]:
            return bool(_drawn(one)) and _drawn(one) == _drawn(other)
        case "iid", [sample]:
            return _is_sample(sample)
        case _, [f, g] if head in GROWTH and f.head == g.head == "lambda":
            return f.value == g.value and {f.value[0], f.args[0].sort, g.args[0].sort} <= {*REALS}
    return False


def _drawn(function: "Term") -> str:
    """The sort of a function of the outcome, which is a random variable. Empty for any other term."""
    if function.head != "lambda" or function.value[0] != "outcome":
        return ""
    sort = function.args[0].sort
    return "real" if sort in REALS else sort * is_linear(sort)


def _is_sample(function: "Term") -> bool:
    if function.head == "symbol":
        return type_of(function.value[1]).random and type_of(function.value[1]).called
    return function.value[0] == "integer" and bool(_drawn(function.args[0]))


def _widest(sorts: list[str]) -> str | None:
    if not _WIDTHS.issuperset(sorts):
        return None
    return next((sort for sort in ("matrix", "complex", "real") if sort in sorts), "integer")


def is_branched(head: str) -> bool:
    """Whether its real and complex readings differ."""
    return head == "**" or (head in SCALAR_FUNCTIONS and SCALAR_FUNCTIONS[head].branched)
