"""A typed term as a person would write it, for messages and for the proof on a page."""

from fractions import Fraction
from functools import reduce

from kb.terms.binding import body_at
from kb.terms.chance import is_random
from kb.terms.sorts import BINDERS, PREDICATES, SHAPED, SIGNS
from kb.terms.source import unparse
from kb.terms.term import INFINITIES, ONE, TRUE, ZERO, Term, make, number, size, symbol
from kb.terms.types import shape_of
from kb.terms.vocabulary import GROWTH, RANGED, SCALAR_FUNCTIONS


def source_of(term: Term) -> str:
    """As its author wrote it, if they did."""
    written = term.written.args[0] if term.written and term.written.head == "entry" else term.written
    return unparse(written if written and written.sort == "written" else as_written(term))


def _call(name: str, *args: Term) -> Term:
    return Term("call", args, name)


def _chain(head: str, parts: list[Term]) -> Term:
    return reduce(lambda left, right: Term(head, (left, right)), parts)


def as_written(term: Term) -> Term:
    """What has no syntax becomes a call: `defined(x)` or `implies(p, q)`. The outcome is left unsaid."""
    if term.head in BINDERS:
        return _binder(term)
    match term.head, term.args:
        case "symbol", _:
            return Term("name", (), term.name)
        case "number", _:
            top, bottom = (Term("number", (), abs(n)) for n in term.value.as_integer_ratio())
            size = top if term.sort == "integer" else Term("/", (top, bottom))
            return Term("neg", (size,)) if term.value < 0 else size
        case "real", [inner]:
            return as_written(inner)
        case "apply", [function, *at] if is_random(function):
            return _call(function.name, *map(as_written, at[:-1])) if at[1:] else as_written(function)
        case head, _ if head in (*SHAPED, *PREDICATES) and head != "smooth":
            return _shaped(term) if head in SHAPED else _predicate(term)
        case "transpose", [inner]:
            return Term(".T", (as_written(inner),))
        case "trace", [inner] if shape_of(inner.sort) == ("1", "1"):
            return as_written(inner)
        case "*", _:
            return _product(term)
        case "+", [first, *rest]:
            return reduce(_plus, map(as_written, rest), as_written(first))
        case "**", [base, Term("number", value=power)] if power == Fraction(1, 2):
            return _call("sqrt", as_written(base))
        case "if", _:
            return _call("Piecewise", *_pieces(term))
        case "apply", [function, *at] if len(at) == 1 or not any(term.value):
            return _call(function.name + "'" * sum(term.value), *map(as_written, at))
        case "apply", [function, *at]:
            places = "".join(str(place) * order for place, order in enumerate(term.value, 1))
            return _call(f"{function.name}_{places}", *map(as_written, at))
        case "and" | "or", []:
            return Term("word", (), term.head == "and")
        case head, []:
            return Term("name", (), head)
    args = tuple(map(as_written, term.args))
    if term.head in SIGNS:
        return Term("compare", args, (term.head,))
    if term.head in ("-", "/", "**", "neg", "and", "or", "not", "index"):
        return _plus(args[0], Term("neg", args[1:])) if term.head == "-" else Term(term.head, args)
    default = SCALAR_FUNCTIONS[term.head].default if term.head in SCALAR_FUNCTIONS else ""
    return _call(term.head, *(args[:-1] if default and term.args[-1] == number(Fraction(default)) else args))


def _shaped(term: Term) -> Term:
    sizes = [as_written(size(n)) for n in shape_of(term.sort)]
    if term.head == "table":
        entries, width = tuple(map(as_written, term.args)), sizes[1].value
        rows = (Term("list", entries[at : at + width]) for at in range(0, len(entries), width))
        return _call("Matrix", Term("list", tuple(rows)))
    if term.head == "zero":
        return Term("number", (), 0)
    return _call("eye", sizes[0]) if term.head == "identity" else _call("ones", *sizes)


def _predicate(term: Term) -> Term:
    if term.head in GROWTH:
        n = variable_of(
            make(
                "lambda",
                make("list", *(side.args[0] for side in term.args)),
                value=term.args[0].value,
                variable=term.args[0].variable,
            )
        )
        return _call(term.head, *(as_written(body_at(side, n)) for side in term.args), as_written(n))
    first, *rest = map(as_written, term.args)
    return (
        _call("has_law", first, _call(term.value, *rest))
        if term.head == "law"
        else _call(term.head, first, *rest)
    )


def _plus(left: Term, right: Term) -> Term:
    if right.head == "neg" and right.args[0].head == "neg":
        return _plus(left, right.args[0].args[0])
    return Term("-", (left, right.args[0])) if right.head == "neg" else Term("+", (left, right))


def _product(term: Term) -> Term:
    """With its numbers gathered, and its sign in front."""
    constant = reduce(Fraction.__mul__, (arg.value for arg in term.args if arg.head == "number"), Fraction(1))
    factors = [as_written(arg) for arg in term.args if arg.head != "number"]
    if abs(constant.numerator) != 1 or not factors:
        factors.insert(0, Term("number", (), abs(constant.numerator)))
    size = _chain("*", factors)
    size = Term("/", (size, Term("number", (), constant.denominator))) if constant.denominator > 1 else size
    return Term("neg", (size,)) if constant < 0 else size


def _pieces(term: Term) -> list[Term]:
    if term.head != "if":
        return [] if term.head == "undefined" else [Term("tuple", (as_written(term), Term("word", (), True)))]
    condition, first, second = term.args
    return [Term("tuple", (as_written(first), as_written(condition))), *_pieces(second)]


def variable_of(binder: Term) -> Term:
    """Under its own letter, with primes if that is in use."""
    name = binder.variable.name.rstrip("'") if binder.variable else "t"
    if (
        binder.head == "Derivative"
        and binder.args[1].head == "symbol"
        and binder.args[1] not in binder.args[0].free
    ):
        name = binder.args[1].name
    while name in {each.name for each in binder.args[0].free}:
        name += "'"
    return symbol(name, binder.value[0])


def _binder(term: Term) -> Term:
    variable = variable_of(term)
    body, name = as_written(body_at(term, variable)), as_written(variable)
    rest = [as_written(arg) for arg in term.args[1:]]
    if variable.sort == "outcome" and term.head != "forall":
        is_event = term.args[0].head == "if" and term.args[0].args[1:] == (ONE, ZERO)
        if term.head == "Expectation" and is_event:
            return _call("Probability", body.args[0].args[1])
        return body if term.head == "lambda" else _call("Expectation", body)
    if term.head == "forall" and term.args[0].head == "implies":
        condition, claim = body.args
        body = claim if term.args[0].args[0] == TRUE else _call("Implies", condition, claim)
        return body if variable.sort == "outcome" else _call("ForAll", body, name)
    if term.head in RANGED:
        return _call(term.head, body, Term("tuple", (name, *rest)))
    if term.head == "Limit":
        sided = term.value[1] != "+-" and term.args[1] not in INFINITIES
        return _call("Limit", body, name, *rest, *[Term("word", (), term.value[1])] * sided)
    if term.head == "Derivative":
        slope = _call("Derivative", body, name if term.args[2] == ONE else Term("tuple", (name, rest[1])))
        return slope if rest[0] == name else _call("at", slope, name, rest[0])
    return _call(term.head, body, name)
