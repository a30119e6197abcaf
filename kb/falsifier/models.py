"""Points that z3 suggests. It takes every function for an unknown, so each is checked before use."""

import time
from contextlib import suppress
from fractions import Fraction
from typing import Any

from kb.kernel.algebra import Algebra, normal
from kb.kernel.rules.solver import RLIMIT, Script
from kb.prover.draft import FAILURES
from kb.terms.binding import bind, substituted
from kb.terms.domains import type_fact
from kb.terms.term import ZERO, I, Term, having, joined, make, number, replaced, symbol

SECONDS = 0.4


def model(relations: list[Term], deadline: float) -> dict[Term, Term]:
    """Values for some of the symbols, at which the relations may all hold. Empty if none is found."""
    import z3

    symbols = sorted(frozenset().union(*(each.free for each in relations)), key=lambda each: each.name)
    facts = [*relations, *(type_fact(each, each) for each in symbols), *_meanings(relations)]
    script = Script(Algebra(), integers=any(each.sort == "integer" for each in symbols))
    formulas = []
    for fact in facts:
        with suppress(*FAILURES):
            formulas.append(script.formula(fact))
    solver = script.solver(formulas, RLIMIT)
    solver.set("timeout", max(1, int(1000 * min(SECONDS, deadline - time.monotonic()))))
    if solver.check() != z3.sat:
        return {}
    found = solver.model()
    values = {
        script.algebra.atoms[int(name.name()[1:])]: _term(found[name])
        for name in found
        if name.name()[0] == "g"
    }
    point = {}
    for each in symbols:
        if each.sort == "complex":
            point[each] = normal(values.get(make("re", each), ZERO) + values.get(make("im", each), ZERO) * I)
        elif each in values:
            point[each] = values[each]
    for function in (each for each in symbols if each.sort == "function"):
        with suppress(*FAILURES, ValueError):
            point[function] = _through(function, values)
    return point


def _meanings(relations: list[Term]) -> list[Term]:
    """Of the functions that z3 can be told all about."""
    facts = []
    for part in (
        part
        for each in relations
        for part in having(each, "Abs", "floor", "Max", "Min", "Mod", "**")
        if not part.loose
    ):
        u, v = part.args[0], part.args[-1]
        if u.sort == "complex":
            continue
        if part.head in ("Abs", "Max", "Min"):
            v, sign = -u if part.head == "Abs" else v, "<=" if part.head == "Min" else ">="
            facts += [
                make(sign, part, u),
                make(sign, part, v),
                make("or", make("==", part, u), make("==", part, v)),
            ]
        elif part.head in ("floor", "Mod"):
            whole = part if part.head == "floor" else make("floor", u / v)
            facts += [make("<=", whole, whole.args[0]), make("<", whole.args[0], whole + 1)]
            facts += [make("==", part, u - v * whole)] * (part.head == "Mod")
        elif v.head == "number" and v.value.denominator in (2, 3) and not part.value:
            facts += [make(">=", part, 0), make("==", part**v.value.denominator, u**v.value.numerator)]
    return facts


def _term(value: Any) -> Term:
    import z3

    if not z3.is_algebraic_value(value):
        return number(Fraction(value.as_long()) if z3.is_int_value(value) else value.as_fraction())
    return number(value.approx(40).as_fraction())


def _through(function: Term, values: dict[Term, Term]) -> Term:
    """A polynomial with the values that z3 chose, in a weighted sum of its arguments."""
    calls = [
        atom for atom in values if atom.head == "apply" and atom.args[0] == function and not any(atom.value)
    ]
    nodes = {}
    for call in calls:
        place = normal(joined("+", [replaced(arg, values) * 7**at for at, arg in enumerate(call.args[1:])]))
        nodes[normal(substituted(place, dict.fromkeys(place.free, ZERO)))] = values[call]
    arity = max(len(call.args) for call in calls) - 1
    variables = [symbol("tuvw"[at] if at < 4 else f"t{at}", "real") for at in range(arity)]
    x = joined("+", [each * 7**at for at, each in enumerate(variables)])
    parts = [
        joined("*", [y, *((x - other) / (node - other) for other in nodes if other != node)])
        for node, y in nodes.items()
    ]
    body = normal(joined("+", parts))
    for variable in reversed(variables):
        body = bind("lambda", variable, body)
    return body
