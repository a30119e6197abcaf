"""Values for symbols, as `where` and `with` choose them, and the laws that symbols are declared with."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from kb.terms import chance
from kb.terms.binding import bind, substituted, total, whenever
from kb.terms.domains import type_fact
from kb.terms.errors import FormulaError
from kb.terms.reader import expression, read
from kb.terms.scope import Scope
from kb.terms.sorts import NUMBERS, REALS
from kb.terms.term import OUTCOME, TRUE, Term, having, is_within, make, symbol, walk
from kb.terms.types import LAW, is_linear, law_of, type_of


def declared(name: str, scope: Scope) -> Term:
    if name not in scope.symbols:
        raise FormulaError(f"'{name}' is not declared under 'symbols'", name)
    return symbol(name, scope.symbols[name].partition(LAW)[0])


def laws(scope: Scope) -> Iterator[tuple[Term, Term]]:
    """Each symbol that has a law, with `and(the parameters are valid, it has the law)`."""
    for name, kind in scope.symbols.items():
        if law := law_of(kind):
            if (reached := scope.reach(law)).formulas or reached.imports:
                raise FormulaError(
                    f"the law of '{name}' is part of its type, so it cannot use a formula", name
                )
            index, i = symbol(f"i{'_' * max(map(len, scope.symbols))}", "integer"), symbol("i'", "integer")
            member = f"{name}({index.name})" if type_of(kind).called else name
            valid, has = read(
                f"has_law({member}, {law})", Scope({**scope.symbols, index.name: "integer"}, {})
            ).args
            said = substituted(make("and", has, chance.support(has)), {index: i})
            yield (
                declared(name, scope),
                make("and", valid, whenever(i, TRUE, said) if i in said.free else said),
            )


def value_of(variable: Term, text: str, scope: Scope, uses: Sequence[Term]) -> tuple[Term, Term]:
    """A symbol's value, and the claim that this exists and has the symbol's type."""
    kind = type_of(variable.value[1])
    if kind.called and scope.symbols.get(text.strip(), "").partition(LAW)[0] == variable.value[1]:
        return declared(text.strip(), scope), TRUE
    arguments: list[Term] = []
    if kind.called:
        calls = [call for term in uses for call in having(term, "apply") if call.args[0] == variable]
        sorts = [arg.sort for arg in calls[0].args[1:] if arg.sort != "outcome"] if calls else ["integer"]
        sorts = ["real" if sort in REALS and not kind.random else sort for sort in sorts]
        arguments = [symbol(f"argument_{at}_", sort) for at, sort in enumerate(sorts)]
        scope = replace(scope, symbols={**scope.symbols, **dict(each.value for each in arguments)})
        text = f"{text}({', '.join(each.name for each in arguments)})"
    sort = kind.gives or kind.sort
    value = read(text, scope, shaped=True) if is_linear(sort) else expression(text, scope)
    value = make("real", value) if sort in REALS else value
    fits = value.sort in NUMBERS if sort in NUMBERS else is_linear(value.sort)
    if not fits or (OUTCOME in value.free and not kind.random):
        raise FormulaError(f"'{text}' cannot be the value of '{variable.name}', a {variable.value[1]}", text)
    for argument in reversed([*arguments, *[OUTCOME] * kind.random]):
        value = bind("lambda", argument, value)
    if kind.sort == "function":
        return value, total(value)
    whole = value if is_within(value, sort) or is_linear(sort) else make("floor", value)
    return whole, make("and", make("==", whole, value), type_fact(variable, value))


def put_in(term: Term, values: Mapping[Term, Term]) -> Term:
    """Refuses a value that mentions n where n is bound, since a reader would take the two for one."""
    for binder in (part for part in walk(term) if part.variable and part.variable.sort != "outcome"):
        name = binder.variable.name.rstrip("'") if binder.variable else ""
        if binder.head == "lambda" and any(each.name == name and values[each] != each for each in values):
            raise FormulaError(f"'{name}' grows here, so it cannot be given a value", name)
        for each in binder.args[0].free & values.keys():
            if values[each] != each and any(other.name == name for other in values[each].free):
                advice = "write the value out in the relation, or rename one"
                raise FormulaError(
                    f"the value of '{each.name}' mentions '{name}', which is bound there: {advice}"
                )
    return substituted(term, values)
