"""The one tree that stands for a formula, from its text to its proof. Nothing simplifies it: x/x stays x/x.

The parser gives a term *as written*, whose sort is "written". The reader resolves that into a typed term,
which only `make` builds. Its heads are:

- `number` (a `Fraction`), `symbol` (a name and a type), `bound` (how many binders lie between), a constant;
- `+` and `*` of any length, `-`, `/`, `neg`, `**`, and the functions of the vocabulary;
- `apply`, of a function symbol. Its value says how often that is differentiated in each argument;
- `if` (a condition and two branches), `undefined`, and `real`, a complex term where a real one is needed;
- the `BINDERS`, whose first argument is their body and whose value is their variable's sort and a side;
- the comparisons, `and`, `or`, `implies`, `defined`, the `PREDICATES`, and `not` of what has no opposite;
- of vectors and matrices: `table` (its entries, row by row), `zero`, `identity`, `ones`, `transpose`, and the
  numbers `inner`, `norm`, `trace`, `det`, `opnorm`, `mineig` and `index`. An inverse is a power.

A random symbol is a function of the outcome, which `Expectation` binds as an integral binds its variable.
So every term has one value at a time, and "almost surely" is a `forall` over the outcomes.
"""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import lru_cache
from typing import Any, TypeAlias

from kb.terms.errors import FormulaError
from kb.terms.sorts import BINDERS, NUMBERS, PREDICATES, SHAPED, SIGNS, sort_of
from kb.terms.types import shape_of, type_of

Operand: TypeAlias = "Term | int | Fraction"

OPPOSITE = {"==": "!=", "!=": "==", "<": ">=", "<=": ">", ">": "<=", ">=": "<", "and": "or", "or": "and"}
_NO_SYMBOLS: frozenset["Term"] = frozenset()
_SPACE = "space'"


@dataclass(frozen=True, eq=False, init=False)
class Term:
    head: str
    args: tuple["Term", ...] = ()
    value: Any = None
    sort: str = "written"
    variable: "Term | None" = field(default=None, repr=False)
    """The symbol that a binder was written with. Like `written`, it is for display and is not compared."""
    written: "Term | None" = field(default=None, repr=False)

    free: frozenset["Term"] = field(init=False, repr=False)
    """Its symbols, with functions, sizes and the `SPACE` among them."""
    loose: int = field(init=False, repr=False)
    """How many enclosing binders it refers to."""
    _key: tuple[object, ...] = field(init=False, repr=False)

    def __init__(
        self, head: str, args: tuple["Term", ...] = (), value: Any = None, sort: str = "written",
        variable: "Term | None" = None, written: "Term | None" = None,
    ) -> None:  # fmt: skip
        # By hand, as a proof makes terms by the hundred thousand.
        free, loose, inside = _NO_SYMBOLS, value + 1 if head == "bound" else 0, head in BINDERS
        for arg in args:
            free = arg.free if not free else free if arg.free <= free else free | arg.free
            loose, inside = max(loose, arg.loose - inside), False
        if sort[0] in "mv" and head in ("symbol", "bound", "apply", *SHAPED) and value != (_SPACE, "vector"):
            free |= _sizes(sort)
        key = (head, value.as_integer_ratio() if head == "number" else value, sort, args)
        self.__dict__.update(
            head=head, args=args, value=value, sort=sort, variable=variable, written=written,
            free=free, loose=loose, _key=(hash(key), key),
        )  # fmt: skip
        if head == "symbol":
            self.__dict__["free"] = free | {self}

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
    return Term("symbol", (), (name, kind), type_of(kind).sort)


def size(name: str) -> Term:
    """The rows or columns of a shape."""
    return number(int(name)) if name.isdecimal() else symbol(name, "positive integer")


@lru_cache(maxsize=256)
def _sizes(sort: str) -> frozenset[Term]:
    return SPACE.free if sort == "vector" else _NO_SYMBOLS.union(*(size(n).free for n in shape_of(sort)))


def make(head: str, *operands: Operand, value: Any = None, variable: Term | None = None) -> Term:
    """A typed term. Raises `FormulaError` if the sorts do not fit."""
    args = tuple([arg if isinstance(arg, Term) else number(arg) for arg in operands])
    if head == "real" and len(args) == 1 and args[0].sort != "complex":
        return args[0]
    if head == "**" and args and args[-1].sort == "integer":
        value = None  # A whole power means the same in both readings.
    sort = sort_of(head, args, value)
    if sort is None:
        raise FormulaError(
            f"'{head}' cannot be applied to {', '.join(arg.sort for arg in args) or 'nothing'}"
        )
    return Term(head, args, value, sort, variable)


def is_within(term: Term, sort: str) -> bool:
    return term.sort in NUMBERS[: NUMBERS.index(sort) + 1] if sort in NUMBERS else term.sort == sort


ZERO, ONE, PI, I, INFINITY = number(0), number(1), make("pi"), make("I"), make("oo")
INFINITIES = {INFINITY: 1, -INFINITY: -1}
TRUE, FALSE = make("and"), make("or")
SPACE = symbol(_SPACE, "vector")
"""Stands for the space of all vectors, as a size does for a matrix's. Its value is that space's zero."""
OUTCOME = symbol("outcome'", "outcome")


def zero(sort: str) -> Term:
    return ZERO if sort in NUMBERS else make("zero", value=sort)


def joined(head: str, parts: "list[Term] | tuple[Term, ...]") -> Term:
    """A sum, product, `and` or `or` of any number of parts."""
    if len(parts) == 1:
        return parts[0]
    return make(head, *parts) if parts or head in OPPOSITE else ZERO if head == "+" else ONE


def negated(relation: Term) -> Term:
    """True exactly where the relation is false. Where that has no value, neither has this."""
    if relation.head in ("not", "forall", *PREDICATES):
        return relation.args[0] if relation.head == "not" else make("not", relation)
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
