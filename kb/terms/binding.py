"""Binds variables and gives them values. A bound variable is only a count of binders, so none is captured."""

from collections.abc import Mapping
from dataclasses import replace

from kb.terms.errors import FormulaError
from kb.terms.sorts import BINDERS, CALCULUS, SHAPED
from kb.terms.term import (
    INFINITIES,
    ONE,
    SPACE,
    TRUE,
    Operand,
    Term,
    is_within,
    joined,
    make,
    number,
    rebuilt,
    size,
    symbol,
    with_args,
)
from kb.terms.types import is_linear, matrix, shape_of


def bind(head: str, variable: Term, body: Term, *rest: Operand, side: str = "") -> Term:
    """A binder over a symbol of the body. The rest, such as the ends of a range, lies outside it."""

    def closed(term: Term, depth: int) -> Term:
        if variable not in term.free:
            return term
        if variable == SPACE or variable in map(size, shape_of(term.sort)):
            raise FormulaError(f"'{variable.name}' is the size of a matrix here, so it cannot also vary")
        if term.head == "symbol":
            return Term("bound", (), depth, variable.sort)
        inside = term.head in BINDERS
        return with_args(
            term, *(closed(arg, depth + (inside and not at)) for at, arg in enumerate(term.args))
        )

    if is_linear(body.sort) and (
        head in CALCULUS if head != "Sum" else not INFINITIES.keys().isdisjoint(rest)
    ):
        raise FormulaError("this is done to numbers only: take an entry, a trace or an inner product")
    return make(head, closed(body, 0), *rest, value=(variable.sort, side), variable=variable)


def whenever(variable: Term | None, condition: Term, claim: Term) -> Term:
    """For every value of the variable at which the condition is a fact, so is the claim."""
    implication = make("implies", condition, claim)
    return bind("forall", variable, implication) if variable else implication


def total(function: Term) -> Term:
    """That a `lambda`, and each one inside it, has a value everywhere."""
    if function.head != "lambda":
        return TRUE if function.sort == "function" else make("defined", function)
    variable, body = opened(function)
    return whenever(variable, TRUE, total(body))


def body_at(binder: Term, value: Operand) -> Term:
    """The body, with a value of the right sort for its variable."""
    value = value if isinstance(value, Term) else number(value)
    if binder.head not in BINDERS or binder.loose or value.loose or not is_within(value, binder.value[0]):
        raise FormulaError("this value does not fit the variable")

    def filled(term: Term, depth: int) -> Term:
        if term.loose <= depth:
            return term
        if term.head == "bound":
            return value
        inside = term.head in BINDERS
        return with_args(
            term, *(filled(arg, depth + (inside and not at)) for at, arg in enumerate(term.args))
        )

    return filled(binder.args[0], 0)


def fresh(sort: str, *others: Term, like: Term | None = None) -> Term:
    """A symbol that is in none of these terms. No record can declare it, since its name ends in a prime."""
    taken = {each.name for other in others for each in other.free}
    plain = "k" if sort == "integer" else "x" if is_linear(sort) else "t"
    letter = like.variable.name.rstrip("'") if like and like.variable else plain
    return symbol(
        next(name for n in range(1, len(taken) + 2) if (name := letter + "'" * n) not in taken), sort
    )


def opened(binder: Term, *others: Term) -> tuple[Term, Term]:
    """A fresh variable, and the body in it."""
    if binder.head not in BINDERS:
        raise FormulaError(f"'{binder.head}' has no variable")
    variable = fresh(binder.value[0], binder, *others, like=binder)
    return variable, body_at(binder, variable)


def with_body(binder: Term, variable: Term, body: Term) -> Term:
    """The same sum, integral or limit of something else."""
    return bind(binder.head, variable, body, *binder.args[1:], side=binder.value[1])


def derivative(body: Term, variable: Term, point: Term | None = None) -> Term:
    return bind("Derivative", variable, body, point or variable, ONE)


def substituted(term: Term, values: Mapping[Term, Term]) -> Term:
    """With values for symbols. A function's is a `lambda` for each of its arguments, one inside the other."""
    if term.free.isdisjoint(values):
        return term
    if term.head == "symbol":
        if term not in values:
            raise FormulaError(f"the shape of '{term.name}' changes, so it needs a value too")
        if is_linear(term.sort) and values[term].sort != (sort := resorted(term.sort, values)):
            raise FormulaError(f"the value of '{term.name}' is not a {sort}")
        return values[term]
    if term.head in BINDERS:
        variable, body = opened(term, *values, *values.values())
        rest = [substituted(arg, values) for arg in term.args[1:]]
        new = symbol(variable.name, resorted(variable.sort, values))
        body = substituted(body, values if new == variable else {**values, variable: new})
        return _as(term, bind(term.head, new, body, *rest, side=term.value[1]))
    if term.head in SHAPED and not term.args:
        return make(term.head, value=resorted(term.value, values))
    if term.head == "apply" and values.get(term.args[0], term).head == "lambda":
        return _applied(term, [substituted(arg, values) for arg in term.args], resorted(term.sort, values))
    return rebuilt(term, lambda arg: substituted(arg, values))


def _as(old: Term, new: Term) -> Term:
    return replace(new, written=old.written) if old.written and old.head in ("forall", "Expectation") else new


def resorted(sort: str, values: Mapping[Term, Term]) -> str:
    """The sort once its sizes, or the space of vectors, have these values."""
    if sort == "vector" and SPACE in values:
        if not is_linear(values[SPACE].sort):
            raise FormulaError("a space holds vectors or matrices")
        return values[SPACE].sort
    return (
        matrix(*(size_name(values.get(size(n), size(n))) for n in shape))
        if (shape := shape_of(sort))
        else sort
    )


def size_name(value: Term) -> str:
    name = value.name if value.head == "symbol" else str(value.value) if value.head == "number" else ""
    if not shape_of(matrix(name, name)) or size(name) != value:
        raise FormulaError("a size is a number from 1 to 999, or a symbol of the type positive integer")
    return name


def _applied(call: Term, args: list[Term], sort: str) -> Term:
    body, *arguments = args
    values: dict[Term, Term] = {}
    for argument in arguments:
        if body.head != "lambda" or body.value[0] == "complex" or not is_within(argument, body.value[0]):
            raise FormulaError("this function takes other arguments")
        variable, body = opened(body, *args, *values)
        values[variable] = argument
    if not is_within(body, sort):
        raise FormulaError("this function takes other arguments, or has values of another sort")
    for variable, order in zip(values, call.value, strict=True):
        for _ in range(order):
            body = derivative(body, variable)
    # An argument that the function ignores must still have a value.
    ignored = [each for each, argument in values.items() if each not in body.free and argument.args]
    nothing = [(make("norm", each) if is_linear(each.sort) else each) * 0 for each in ignored]
    if nothing and is_linear(sort):
        return substituted(body * joined("+", [ONE, *nothing]), values)
    return substituted(joined("+", [body, *nothing]), values)
