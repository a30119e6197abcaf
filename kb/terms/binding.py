"""Binds variables and gives them values. A bound variable is only a count of binders, so none is captured."""

from collections.abc import Mapping

from kb.terms.errors import FormulaError
from kb.terms.term import (
    BINDERS,
    ONE,
    Operand,
    Term,
    is_within,
    joined,
    make,
    number,
    rebuilt,
    symbol,
    with_args,
)


def bind(head: str, variable: Term, body: Term, *rest: Operand, side: str = "") -> Term:
    """A binder over a symbol of the body. The rest, such as the ends of a range, lies outside it."""

    def closed(term: Term, depth: int) -> Term:
        if variable not in term.free:
            return term
        if term.head == "symbol":
            return Term("bound", (), depth, variable.sort)
        inside = term.head in BINDERS
        return with_args(
            term, *(closed(arg, depth + (inside and not at)) for at, arg in enumerate(term.args))
        )

    return make(head, closed(body, 0), *rest, value=(variable.sort, side), variable=variable)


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
    letter = like.variable.name.rstrip("'") if like and like.variable else "k" if sort == "integer" else "t"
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
        return values[term]
    if term.head in BINDERS:
        variable, body = opened(term, *values, *values.values())
        rest = [substituted(arg, values) for arg in term.args[1:]]
        return bind(term.head, variable, substituted(body, values), *rest, side=term.value[1])
    term = rebuilt(term, lambda arg: substituted(arg, values))
    return _applied(term) if term.head == "apply" and term.args[0].head == "lambda" else term


def _applied(call: Term) -> Term:
    body = call.args[0]
    values: dict[Term, Term] = {}
    for argument in call.args[1:]:
        if body.head != "lambda" or body.value[0] != "real":
            raise FormulaError("this function takes other arguments")
        variable, body = opened(body, call, *values)
        values[variable] = argument
    if not is_within(body, "real"):
        raise FormulaError("this function takes other arguments")
    for variable, order in zip(values, call.value, strict=True):
        for _ in range(order):
            body = derivative(body, variable)
    # An argument that the function ignores must still have a value.
    ignored = [each * 0 for each, argument in values.items() if each not in body.free and argument.args]
    return substituted(joined("+", [body, *ignored]), values)
