"""A sample in words, and as terms."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from functools import reduce
from typing import Any

from flint import fmpq

from kb.falsifier.figures import number_words
from kb.falsifier.structured import laws, outcomes
from kb.falsifier.structured.matrices import entries, from_key, identity, is_matrix, is_rational, term_of
from kb.falsifier.structured.setting import DIMENSION, arguments, by_name
from kb.falsifier.structured.valuation import Valuation
from kb.falsifier.structured.world import ELSEWHERE, SLOTS
from kb.falsifier.values import NoValue, Unsure, Value
from kb.formulas.display import source_of, variable_of
from kb.terms.binding import bind, body_at, substituted
from kb.terms.chance import is_random
from kb.terms.errors import FormulaError
from kb.terms.sorts import REALS
from kb.terms.term import OUTCOME, SPACE, TRUE, Term, joined, make, symbol, zero
from kb.terms.types import is_linear, matrix, type_of


def shown(value: Value, *, flat: bool = False) -> str:
    """A vector is `flat`."""
    if not is_matrix(value):
        return number_words(value, 6)
    rows, columns, parts = value.nrows(), value.ncols(), [number_words(each, 6) for each in entries(value)]
    if len(parts) > 9 and is_rational(value):
        plain = {f"ones({rows}, {columns})": value.__class__(rows, columns, [1] * len(parts))}
        plain |= {f"eye({rows})": identity(rows, rows)} if rows == columns else {}
        for name, unit in plain.items():
            if value == unit * value[0, 0]:
                return {"0": "0", "1": name}.get(parts[0], f"{parts[0]}*{name}")
    if flat:
        return f"({', '.join(parts)})"
    return (
        "["
        + ", ".join(f"[{', '.join(parts[at : at + columns])}]" for at in range(0, len(parts), columns))
        + "]"
    )


def _of(each: Term, value: Value) -> str:
    return shown(value, flat="vector" in (each.sort, type_of(each.value[1]).gives))


def _tables(ev: Valuation, function: Term) -> dict[tuple[Any, ...], Value]:
    """The cells that were read, by their arguments. `ELSEWHERE` stands for any that is not listed."""
    places = {slot: key for key, slot in ev.world.slots.items()}
    cells = {key: value for (each, key), value in ev.read.items() if each == function}
    return {
        tuple(places.get(part, part) for part in key): value
        for key, value in cells.items()
        if all(part in places or part not in SLOTS for part in key)
    }


def _sort(ev: Valuation, sort: str) -> str:
    return matrix(*map(str, ev.world.shape(sort))) if is_linear(sort) else sort


def _concrete(ev: Valuation, body: Term) -> tuple[list[Term], Term]:
    """A function's variables and its body, with numbers for its coefficients and sizes."""
    names = {}
    while body.head == "lambda":
        variable = variable_of(body)
        names[variable], body = symbol(variable.name, _sort(ev, variable.sort)), body_at(body, variable)
    values = {each: term_of(ev.value(each)) for each in by_name(body.free - {SPACE, *names})}
    space = {SPACE: zero(_sort(ev, "vector"))} if SPACE in body.free else {}
    return list(names.values()), _tidied(substituted(body, values | space | names))


def _bound(variables: Sequence[Term], body: Term) -> Term:
    return reduce(lambda inner, variable: bind("lambda", variable, inner), reversed(variables), body)


def _function(ev: Valuation, function: Term) -> Iterator[str]:
    if body := ev.world.formula(function):
        names, body = _concrete(ev, body)
        text = source_of(body)
        yield f"{function.name}({', '.join(each.name for each in names)}) = {text}"
        return
    cells = _tables(ev, function)
    rest = next((value for key, value in cells.items() if set(key) == {ELSEWHERE}), None)
    listed = [key for key, value in cells.items() if rest is None or len(key) > 1 or value != rest]
    listed.sort(key=lambda key: [(0, part) if isinstance(part, fmpq) else (1, 0) for part in key])
    if len(listed) > 6 and all(cells[key] == cells[listed[0]] for key in listed) and rest is None:
        listed, rest = [], cells[listed[0]]
    for key in listed:
        places = [part if isinstance(part, str) else shown(from_key(part), flat=True) for part in key]
        yield f"{function.name}({', '.join(places)}) = {_of(function, cells[key])}"
    if rest is not None and len(next(iter(cells))) == 1:
        yield f"{function.name} = {_of(function, rest)} {'elsewhere' if listed else 'everywhere'}"
    if rule := ev.world.rule(function):
        yield "otherwise " * bool(cells) + source_of(_tidied(rule.equation)).replace("'", "").replace(
            "==", "="
        )


def _tidied(term: Term) -> Term:
    """Without the parts that a coefficient of 0 or 1 leaves idle."""
    if not term.args or term.head == "table" or term.variable:
        return term
    args = [_tidied(arg) for arg in term.args]
    nothing = [
        all(x.head == "number" and x.value == 0 for x in a.args or [a]) or a.head == "zero" for a in args
    ]
    if (term.head in ("*", "inner") and any(nothing)) or (term.head == "/" and nothing[0]):
        return zero(term.sort)
    if term.head == "-" and nothing[1]:
        return args[0]
    if term.head == "+":
        return joined("+", [a for a, idle in zip(args, nothing, strict=True) if not idle] or args[:1])
    if term.head == "*":
        return joined("*", [a for a in args if a.head != "number" or a.value != 1])
    return make(term.head, *args, value=term.value)


def _name(function: Term, places: tuple[Value, ...]) -> str:
    return function.name + (f"({', '.join(map(str, places))})" if places else "")


def _chance(ev: Valuation) -> tuple[list[str], str]:
    """Words for the variables with laws, and tables for the rest: one for each independent group."""
    world = ev.world
    ruled = [(each, ()) for each in world.setting.symbols if is_random(each) and world.rule(each)]
    groups: list[tuple[set[Any], list[tuple[Term, tuple[Value, ...]]]]] = []
    for function, places in sorted(ev.seen, key=lambda each: (each[0].name, each[1])):
        style = world.style(function)
        sources: set[Any] = {(each, places if style.apart else ()) for each in style.sources}
        if function in world.setting.laws:
            sources = {laws.written(ev, function, list(places))[0]}
        met = [group for group in groups if group[0] & sources]
        groups = [group for group in groups if group not in met]
        members = [*(each for group in met for each in group[1]), (function, places)]
        groups.append((sources.union(*(group[0] for group in met)), members))
    words = [source_of(_tidied(world.setting.rules[f].equation)).replace("==", "=") for f, _ in ruled]
    tables: dict[str, list[str]] = {}
    for _, members in groups:
        lawful = [each for each in members if each[0] in world.setting.laws]
        if len(lawful) > 1:
            values = [laws.written(ev, function, list(places)) for function, places in lawful]
            for (standard, value), each in zip(values, lawful, strict=True):
                name = symbol(f"standard_{standard.family.lower()}", standard.variable.sort)
                words.append(
                    f"{_name(*each)} = {source_of(_tidied(substituted(value, {standard.variable: name})))}"
                )
        if plain := [each for each in members if each not in lawful]:
            tables.setdefault(_table(ev, plain), []).append(", ".join(_name(*each) for each in plain))
    words += ["with the variables" + " otherwise" * bool(words) + " independent"] * (
        len(groups) > 1 and not tables
    )
    lines = []
    for table, names in tables.items():
        label = "; ".join(names if len(names) < 5 else [*names[:2], "...", names[-1]])
        lines.append(f"The law of {'each of ' * (len(names) > 1)}{label}:\n{table}")
    lines += ["These are independent."] * (len(groups) > 1 and bool(tables))
    return words, "".join(f"\n{line}" for line in lines)


def _table(ev: Valuation, members: list[tuple[Term, tuple[Value, ...]]]) -> str:
    law: dict[tuple[str, ...], Value] = {}
    for outcome in outcomes.every():
        with ev.given({OUTCOME: outcome}):
            row = tuple(_of(f, outcomes.drawn(ev, f, list(places))) for f, places in members)
        law[row] = law.get(row, 0) + outcome.weight
    names = [_name(*each) if len(members) > 1 else "value" for each in members]
    rows = [("probability", *names), *((str(p), *row) for row, p in law.items())]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join("  " + "  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)


def described(ev: Valuation, witness: Mapping[Term, Value]) -> tuple[str, str]:
    """Such as " at n = 2, u = (1, 0)", and the lines of any tables. `ev` has read the whole goal."""
    parts = []
    for each in ev.world.setting.symbols:
        if each.sort != "function" and each != DIMENSION:
            with suppress(NoValue, Unsure):
                parts.append(f"{each.name} = {_of(each, ev.value(each))}")
        elif each.sort == "function" and not is_random(each):
            parts += _function(ev, each)
    words, tables = _chance(ev)
    for variable, value in witness.items():
        if variable == OUTCOME:
            drawn = [f"{_name(*each)} = {_of(each[0], x)}" for each, x in value.shown.items()]
            words += [f"an outcome with {' and '.join(drawn)}"] * bool(drawn)
        else:
            words.append(f"ForAll's {variable.name.rstrip(chr(39))} = {_of(variable, value)}")
    text = ", ".join(parts + words)
    return (f" {'at ' * (not text.startswith('with '))}{text}" if text else ""), tables


def as_terms(ev: Valuation) -> dict[Term, Term] | None:
    """Closed terms for all but the random symbols, if there are such. `ev` has read the conditions."""
    point: dict[Term, Term] = {}
    with suppress(NoValue, Unsure, FormulaError):
        for each in ev.world.setting.symbols:
            if each == DIMENSION:
                point[SPACE] = zero(_sort(ev, "vector"))
            elif each.sort != "function":
                point[each] = term_of(ev.value(each))
            elif not is_random(each):
                formula = ev.world.formula(each)
                point[each] = _bound(*_concrete(ev, formula)) if formula else _piecewise(ev, each)
        return point
    return None


def _piecewise(ev: Valuation, function: Term) -> Term:
    call, cells = ev.world.setting.calls.get(function), _tables(ev, function)
    if rule := ev.world.rule(function):
        if cells or any(rule.offsets) or any(each.sort == "function" for each in rule.body.free):
            raise Unsure
        body = rule.body if rule.guard == TRUE else make("if", rule.guard, rule.body, zero(rule.body.sort))
        return _bound(*_concrete(ev, _bound(rule.variables, body)))
    if call is None:
        raise Unsure

    sorts = ["real" if arg.sort in REALS else _sort(ev, arg.sort) for arg in arguments(call)]
    variables = [symbol(f"x{at}'", sort) for at, sort in enumerate(sorts)]
    rest = cells.get((ELSEWHERE,) * len(variables), next(iter(cells.values()), None))
    body = zero(_sort(ev, call.sort)) if rest is None else term_of(rest)
    for key, value in cells.items():
        if value != rest:
            tests = [make("==", v, term_of(from_key(part))) for v, part in zip(variables, key, strict=True)]
            body = make("if", joined("and", tests), term_of(value), body)
    return _bound(variables, body)
