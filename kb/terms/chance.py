"""Reads expectations and the relations between random variables."""

from collections.abc import Sequence

from kb.terms.binding import bind, opened, whenever
from kb.terms.errors import FormulaError
from kb.terms.term import ONE, OUTCOME, TRUE, ZERO, Term, conjuncts, joined, make
from kb.terms.types import is_linear, type_of


def variable(term: Term) -> Term:
    """A term as a function of the outcome. A whole sequence stays as it is."""
    return term if term.sort == "function" else bind("lambda", OUTCOME, make("real", term))


def mean(term: Term) -> Term:
    return bind("Expectation", OUTCOME, make("real", term))


def operation(name: str, args: Sequence[Term]) -> Term:
    match name, args:
        case "Expectation", [x]:
            return mean(x)
        case "Probability", [event]:
            return mean(make("if", event, ONE, ZERO))
        case "Variance", [x]:
            return mean((make("norm", x - mean(x)) if is_linear(x.sort) else x - mean(x)) ** 2)
        case "Covariance", [x, y]:
            if is_linear(x.sort) != is_linear(y.sort):
                raise FormulaError("a covariance is of two numbers, or of two vectors")
            return mean(make("inner" if is_linear(x.sort) else "*", x - mean(x), y - mean(y)))
    return make(name, *map(variable, args))


def almost_surely(relation: Term) -> Term:
    """A relation between random symbols holds outside one event of probability 0.

    A proof has finitely many such hypotheses, so it may leave those events out and speak of every outcome.
    """
    if OUTCOME not in relation.free:
        return relation
    parts = [whenever(OUTCOME, TRUE, part) if OUTCOME in part.free else part for part in conjuncts(relation)]
    return joined("and", parts)


def support(law: Term) -> Term:
    """Where a variable with this law lies, almost surely."""
    (outcome, x), parameters = opened(law.args[0], law), law.args[1:]
    match law.value:
        case "Uniform":
            inside = make("and", make("<", parameters[0], x), make("<", x, parameters[1]))
        case "Bernoulli":
            inside = make("or", make("==", x, 0), make("==", x, 1))
        case "Binomial":
            inside = make("and", make(">=", x, 0), make("<=", x, parameters[0]))
        case "Poisson" | "Exponential":
            inside = make(">=" if law.value == "Poisson" else ">", x, 0)
        case _:
            return TRUE
    return whenever(outcome, TRUE, inside)


def is_random(symbol: Term) -> bool:
    return symbol.sort == "function" and type_of(symbol.value[1]).random
