"""The one tree that stands for a formula, from its text to its proof. Nothing simplifies it: x/x stays x/x.

The parser gives a term *as written*, whose sort is "written". The reader resolves that into a typed term,
which only `make` builds. Its heads are:

- `number` (a `Fraction`), `symbol` (a name and a type), `bound` (how many binders lie between), a constant;
- `+` and `*` of any length, `-`, `/`, `neg`, `**`, and the functions of the vocabulary;
- `apply`, of a function symbol. Its value says how often that is differentiated in each argument;
- `if` (a condition and two branches), `undefined`, and `real`, a complex term where a real one is needed;
- the `BINDERS`, whose first argument is their body and whose value is their variable's sort and a side;
- the comparisons, `and`, `or`, `implies`, `defined` and `smooth`. There is no `not`: see `negated`.
"""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import lru_cache
from typing import Any, Literal, TypeAlias

from kb.terms.errors import FormulaError
from kb.terms.types import TYPES
from kb.terms.vocabulary import CONSTANTS, SCALAR_FUNCTIONS

Sort = Literal["written", "integer", "real", "complex", "function", "matrix", "relation", "list"]
Operand: TypeAlias = "Term | int | Fraction"

NUMBERS = ("integer", "real", "complex")
"""Each lies within the next."""
SIGNS = {"==": {0}, "!=": {-1, 1}, "<": {-1}, "<=": {-1, 0}, ">": {1}, ">=": {0, 1}}
"""The signs of left minus right that make each comparison true."""
OPPOSITE = {"==": "!=", "!=": "==", "<": ">=", "<=": ">", ">": "<=", ">=": "<", "and": "or", "or": "and"}
CALCULUS = ("Sum", "Product", "Integral", "Limit", "Derivative")
"""(body, from, to), (body, point) and (body, point, order)."""
BINDERS = (*CALCULUS, "forall", "lambda")
COMPLEX = "complex"
"""The value of an operation that takes its principal value. Read as real, it has none off the real line."""
_NO_SYMBOLS: frozenset["Term"] = frozenset()
_WIDTHS = frozenset((*NUMBERS, "matrix"))


@dataclass(frozen=True, eq=False, init=False)
class Term:
    head: str
    args: tuple["Term", ...] = ()
    value: Any = None
    sort: Sort = "written"
    variable: "Term | None" = field(default=None, repr=False)
    """The symbol that a binder was written with. Like `written`, it is for display and is not compared."""
    written: "Term | None" = field(default=None, repr=False)

    free: frozenset["Term"] = field(init=False, repr=False)
    """Its symbols, functions among them."""
    loose: int = field(init=False, repr=False)
    """How many enclosing binders it refers to."""
    _key: tuple[object, ...] = field(init=False, repr=False)

    def __init__(
        self, head: str, args: tuple["Term", ...] = (), value: Any = None, sort: Sort = "written",
        variable: "Term | None" = None, written: "Term | None" = None,
    ) -> None:  # fmt: skip
        # By hand, as a proof makes terms by the hundred thousand.
        free, loose, inside = _NO_SYMBOLS, value + 1 if head == "bound" else 0, head in BINDERS
        for arg in args:
            free = arg.free if not free else free if arg.free <= free else free | arg.free
            loose, inside = max(loose, arg.loose - inside), False
        key = (head, value.as_integer_ratio() if head == "number" else value, sort, args)
        self.__dict__.update(
            head=head, args=args, value=value, sort=sort, variable=variable, written=written,
            free=free, loose=loose, _key=(hash(key), key),
        )  # fmt: skip
        if head == "symbol":
            self.__dict__["free"] = frozenset([self])

    def __eq__(self, other: object) -> bool:
        return self is other or (isinstance(other, Term) and self._key == other._key)

    def __hash__(self) -> int:
        return self._key[0]  # type: ignore[return-value]

    @property
    def name(self) -> str:
        return str(self.value[0])

    def __add__(self, other: Operand) -> "Term":
        return make("+", self, other)

    def __sub__(self, other: Operand) -> "Term":
        return make("-", self, other)

    def __mul__(self, other: Operand) -> "Term":
        return make("*", self, other)

    def __truediv__(self, other: Operand) -> "Term":
        return make("/", self, other)

    def __pow__(self, other: Operand) -> "Term":
        return make("**", self, other)

    def __neg__(self) -> "Term":
        return number(-self.value) if self.head == "number" else make("neg", self)


@lru_cache(maxsize=4096)
def number(value: int | Fraction) -> Term:
    return Term("number", (), Fraction(value), "integer" if value.denominator == 1 else "real")


def symbol(name: str, kind: str) -> Term:
    return Term("symbol", (), (name, kind), TYPES[kind][0])


def make(head: str, *operands: Operand, value: Any = None, variable: Term | None = None) -> Term:
    """A typed term. Raises `FormulaError` if the sorts do not fit."""
    args = tuple([arg if isinstance(arg, Term) else number(arg) for arg in operands])
    if head == "real" and len(args) == 1 and args[0].sort != "complex":
        return args[0]
    if head == "**" and args and args[-1].sort == "integer":
        value = None  # A whole power means the same in both readings.
    sort = _sort(head, [arg.sort for arg in args], args, value)
    if sort is None:
        raise FormulaError(
            f"'{head}' cannot be applied to {', '.join(arg.sort for arg in args) or 'nothing'}"
        )
    return Term(head, args, value, sort, variable)


def _sort(head: str, sorts: list[Sort], args: tuple[Term, ...], value: Any) -> Sort | None:
    if head in ("+", "*") and len(sorts) > 1 and value is None:
        return _widest(sorts)
    if head == "Limit" and not _can_approach(args[-1], *value):
        return None
    if head in BINDERS:
        return _sort_of_binder(head, sorts, *value)
    if head == "apply":
        fits = sorts[:1] == ["function"] and len(value) == len(sorts) - 1 and min(value, default=-1) >= 0
        return "real" if fits and _widest(sorts[1:]) in ("integer", "real", "matrix") else None
    if value is not None and not (value == COMPLEX and is_branched(head)):
        return None
    match head, sorts:
        case "list", _:
            return "list"
        case ("and" | "or", _) | ("implies", [_, _]):
            return "relation" if set(sorts) <= {"relation"} else None
        case ("defined", ["relation" | "integer" | "real" | "complex"]) | ("smooth", ["function"]):
            return "relation"
        case "if", ["relation", _, _]:
            return _widest(sorts[1:])
        case "Matrix" | "eye" | "transpose", _:
            return "matrix"
    widest = _widest(sorts)
    if head in SIGNS and len(sorts) == 2:
        return "relation" if widest and (widest != "complex" or head in ("==", "!=")) else None
    if head in ("det", "trace"):
        return "complex" if any(part.sort == "complex" for part in walk(args[0])) else "real"
    return widest if widest in (None, "matrix") else _sort_of_number(head, widest, args, value)


def _sort_of_number(head: str, widest: Sort | None, args: tuple[Term, ...], value: Any) -> Sort | None:
    fractional: Sort = "complex" if widest == "complex" or value else "real"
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


def _sort_of_binder(head: str, sorts: list[Sort], over: str, side: str) -> Sort | None:
    if over not in NUMBERS or side not in (("+", "-", "+-") if head == "Limit" else ("",)):
        return None
    match head, over, sorts:
        case ("forall", _, ["relation"]):
            return "relation"
        case "lambda", _, [_]:
            return "function"
        case ("Sum" | "Product", "integer", [_, _, _]) | ("Integral", "real", [_, _, _]):
            return _widest([*sorts, "real"])
        case ("Limit", _, [body, point]) | ("Derivative", "real" | "complex", [body, point, _]):
            return (
                _widest([body, "real"]) if _widest(sorts) and (point != "complex" or over == point) else None
            )
    return None


def _can_approach(point: Term, over: str, side: str) -> bool:
    """Only a real variable at a finite point has sides, and a sequence has no finite point."""
    return side == "+-" if point in INFINITIES or over == "complex" else over == "real"


def _widest(sorts: list[Sort]) -> Sort | None:
    if not _WIDTHS.issuperset(sorts):
        return None
    return (
        "matrix"
        if "matrix" in sorts
        else "complex"
        if "complex" in sorts
        else "real"
        if "real" in sorts
        else "integer"
    )


def is_branched(head: str) -> bool:
    """Whether its real and complex readings differ."""
    return head == "**" or (head in SCALAR_FUNCTIONS and SCALAR_FUNCTIONS[head].branched)


def is_within(term: Term, sort: str) -> bool:
    return term.sort in NUMBERS[: NUMBERS.index(sort) + 1]


ZERO, ONE, PI, I, INFINITY = number(0), number(1), make("pi"), make("I"), make("oo")
INFINITIES = {INFINITY: 1, -INFINITY: -1}
TRUE, FALSE = make("and"), make("or")


def joined(head: str, parts: "list[Term] | tuple[Term, ...]") -> Term:
    """A sum, product, `and` or `or` of any number of parts."""
    if len(parts) == 1:
        return parts[0]
    return make(head, *parts) if parts or head in OPPOSITE else ZERO if head == "+" else ONE


def negated(relation: Term) -> Term:
    """True exactly where the relation is false. Where that has no value, neither has this."""
    if relation.head not in OPPOSITE:
        raise FormulaError(f"'{relation.head}' cannot be negated")
    args = relation.args if relation.head in SIGNS else map(negated, relation.args)
    return make(OPPOSITE[relation.head], *args)


def conjuncts(relation: Term) -> list[Term]:
    return [c for part in relation.args for c in conjuncts(part)] if relation.head == "and" else [relation]


def walk(term: Term) -> Iterator[Term]:
    """Each distinct part once, a part before its own parts."""
    seen, waiting = set(), [term]
    while waiting:
        if id(part := waiting.pop()) not in seen:
            seen.add(id(part))
            yield part
            waiting += reversed(part.args)


def having(term: Term, *heads: str) -> list[Term]:
    return [part for part in walk(term) if part.head in heads]


def with_args(term: Term, *args: Term) -> Term:
    """The same operation on other arguments."""
    if term.sort == "written":
        return Term(term.head, args, term.value)
    if all(new is old for new, old in zip(args, term.args, strict=True)):
        return term
    new = make(term.head, *args, value=term.value, variable=term.variable)
    return replace(new, written=term.written) if term.written else new


def rebuilt(term: Term, change: Callable[[Term], Term]) -> Term:
    return with_args(term, *map(change, term.args))


def replaced(term: Term, changes: Mapping[Term, Term]) -> Term:
    """With some parts put in place of others, all at once. Bound variables have no names to capture."""
    if term in changes:
        return changes[term]
    return rebuilt(term, lambda arg: replaced(arg, changes)) if term.args else term
