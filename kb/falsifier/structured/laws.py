"""The named laws, as functions of standard variables: exact for polynomials, and else as integrals."""

from collections.abc import Iterator
from fractions import Fraction
from functools import lru_cache
from math import comb, factorial, prod
from typing import TYPE_CHECKING, NamedTuple

from flint import acb, arb, fmpq, fmpq_mat

from kb.falsifier.structured.degrees import degree
from kb.falsifier.structured.matrices import key_of, term_of, whole
from kb.falsifier.structured.setting import arguments
from kb.falsifier.values import Unsure, Value, is_exact
from kb.terms.binding import bind, body_at, substituted
from kb.terms.reader import pattern
from kb.terms.term import (
    INFINITY,
    ONE,
    OUTCOME,
    ZERO,
    Term,
    joined,
    make,
    number,
    rebuilt,
    replaced,
    symbol,
    walk,
)

if TYPE_CHECKING:
    from kb.falsifier.structured.valuation import Valuation

Law = list[tuple[Value, Value]]
"""Values with their probabilities."""
FINITE = ("Bernoulli", "Binomial")
MAX_DEGREE = 12
ORDERS = (1, 2, 3, 4)
"""Of the moments by which laws are compared."""


class Standard(NamedTuple):
    """A source of chance. Two that differ in any field are independent."""

    source: int
    member: Value
    family: str
    parameters: tuple[Value, ...] = ()

    @property
    def variable(self) -> Term:
        return symbol("#" + " ".join(map(str, self)), "integer" if self.family == "Poisson" else "real")


def written(ev: "Valuation", function: Term, places: list[Value]) -> tuple[Standard, Term]:
    """The standard variable behind a symbol with a law, and the symbol's value in terms of it."""
    law, style = ev.world.setting.laws[function], ev.world.style(function)
    family = law.value
    index = key_of(places[0]) if places else None
    member = index if style.apart else None
    others = {each.value for each in ev.world.setting.laws.values()} - {family}
    # Variables with different laws can only be made to depend on each other through their quantiles.
    if others and ev.world.theme % 3 == 0 and family in ("Normal", "Exponential", "Bernoulli"):
        family = "Uniform"
    standard = Standard(style.sources[0], member, family, _parameters(ev, law, family))
    return standard, _in_terms_of(standard, law, style.turn)


@lru_cache(maxsize=1024)
def _in_terms_of(standard: Standard, law: Term, turn: int) -> Term:
    t, family, u, v = standard.variable, law.value, law.args[1], law.args[-1]
    if family == "Normal":
        t = pattern("sqrt(2)") * make("erfinv", t * 2 - 1) if standard.family == "Uniform" else t
        return u - v * t if turn else u + v * t
    if family != standard.family:
        return -make("log", t) / u if family == "Exponential" else make("if", make("<", t, u), 1, 0)
    return u + (v - u) * t if family == "Uniform" else t / u if family == "Exponential" else t


@lru_cache(maxsize=512)
def nodes(family: str, parameters: tuple[Value, ...], most: float | None) -> Law:
    """The law itself if it is finite. Else weights, some negative, with its moments up to the `most`th."""
    if family in FINITE:
        n, p = whole(parameters[0]) if family == "Binomial" else 1, parameters[-1]
        if not (0 <= n <= 200 and 0 <= p <= 1):
            raise Unsure
        law = [(fmpq(k), comb(n, k) * p**k * (1 - p) ** (n - k)) for k in range(n + 1)]
        return [pair for pair in law if pair[1] > 0]
    if most is None or most > MAX_DEGREE:
        raise Unsure
    orders = range(int(most) + 1)
    moments = fmpq_mat([[_moment(family, parameters, k)] for k in orders])
    weights = fmpq_mat([[x**k for x in orders] for k in orders]).solve(moments)
    return [(fmpq(x), weights[x, 0]) for x in orders]


def _moment(family: str, parameters: tuple[Value, ...], k: int) -> Value:
    if family == "Poisson":
        lower = (comb(k - 1, j) * _moment(family, parameters, j) for j in range(k))
        return parameters[0] * sum(lower) if k else 1
    return {"Normal": 0 if k % 2 else prod(range(1, k, 2)), "Uniform": fmpq(1, k + 1)}.get(
        family, factorial(k)
    )


def moments(ev: "Valuation", law: Term) -> list[Value]:
    standard = Standard(0, None, law.value, _parameters(ev, law, law.value))
    value = _in_terms_of(standard, law, 0)
    table = [(ev.at(value, standard.variable, x), p) for x, p in nodes(*standard[2:], ORDERS[-1])]
    return [sum(x**k * p for x, p in table) for k in ORDERS]


def _parameters(ev: "Valuation", law: Term, family: str) -> tuple[Value, ...]:
    """Those that no change of place or scale takes care of."""
    return tuple(key_of(ev.value(each)) for each in law.args[1:] if family in (*FINITE, "Poisson"))


def typical(family: str) -> Law:
    """Values with a positive probability. For a law with a density those are small intervals."""
    if family == "Poisson":
        return [(fmpq(k), fmpq(1)) for k in (0, 1, 2, 3, 20, 300)]
    near = fmpq(1, 10**6)
    by_family = {"Normal": (3, -4, 17, -30, 500, -600), "Uniform": (1, 3, 6, near, 7 - near)}
    sevenths = by_family.get(family, (1, 8, 50, near, 5000))
    return [(acb(arb(k / fmpq(7), 1e-12)), fmpq(1)) for k in sevenths]


def integral(ev: "Valuation", body: Term) -> Term:
    """The expectation over the standard variables that take infinitely many values."""
    found: dict[Term, Standard] = {}
    body = _spelled(ev, body, found)
    normal = [t for t, standard in found.items() if standard.family == "Normal"]
    for part, spread in _normal_sums(ev, body, normal) if len(normal) > 1 else ():
        centre = substituted(part, dict.fromkeys(normal, ZERO))
        if (rest := replaced(body, {part: ZERO})).free.isdisjoint(normal) and rest != body:
            body = replaced(body, {part: centre + spread * normal[0]})
            break
    moving = [t for t in found if t in body.free]
    if len(moving) > 2 or body.sort not in ("real", "integer"):
        raise Unsure
    for t in moving:
        family = found[t].family
        if family == "Poisson":
            p = found[t].parameters[0]
            mean = number(int(p.p)) / int(p.q)
            body = bind("Sum", t, body * make("exp", -mean) * mean**t / make("factorial", t), ZERO, INFINITY)
        elif family == "Normal":
            bell = make("exp", make("*", t, t, Fraction(-1, 2)))
            body = bind("Integral", t, body * bell, -INFINITY, INFINITY) / pattern("sqrt(2*pi)")
        else:
            density, end = (ONE, ONE) if family == "Uniform" else (make("exp", -t), INFINITY)
            body = bind("Integral", t, body * density, ZERO, end)
    return body


def _normal_sums(ev: "Valuation", body: Term, normal: list[Term]) -> Iterator[tuple[Term, Term]]:
    """The parts that are affine in these variables, and so normal, each with its standard deviation."""
    for part in walk(body):
        if part.sort == "real" and not part.loose and part.free.issuperset(normal):
            if OUTCOME not in part.free and all(t in normal or t.name[0] != "#" for t in part.free):
                if degree(ev.world, part, lambda each: 1 if each in normal else None) == 1:
                    at = [
                        substituted(part, {t: number(int(t == one)) for t in normal})
                        for one in (ZERO, *normal)
                    ]
                    variance = ev.value(joined("+", [(each - at[0]) ** 2 for each in at[1:]]))
                    if is_exact(variance):
                        yield part, term_of(variance) ** pattern("1/2")


def _spelled(ev: "Valuation", term: Term, found: dict[Term, Standard]) -> Term:
    """With its sums written out, and standard variables in place of symbols with laws."""
    world = ev.world
    if OUTCOME not in term.free:
        return term
    if term.head in ("Sum", "Product"):
        low, high = (whole(ev.value(end)) for end in term.args[1:])
        if high - low > 40:
            raise Unsure
        parts = [_spelled(ev, body_at(term, k), found) for k in range(low, high + 1)]
        return joined("+" if term.head == "Sum" else "*", parts)
    if term.head == "apply" and not term.loose:
        function = term.args[0]
        if (rule := world.rule(function)) and not rule.variables:
            return _spelled(ev, rule.body, found)
        if function in world.setting.laws:
            places = [ev.value(arg) for arg in arguments(term)]
            standard, value = written(ev, function, places)
            ev.seen[function, tuple(places)] = None
            if standard.family not in FINITE:
                found[standard.variable] = standard
                return value
    return rebuilt(term, lambda arg: _spelled(ev, arg, found))
