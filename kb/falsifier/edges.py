"""Where a term may change its form: corners, jumps, poles, peaks, and parameters at which a part vanishes."""

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from functools import lru_cache
from itertools import combinations

from kb.kernel.algebra import normal
from kb.prover.draft import FAILURES
from kb.prover.polynomials import atoms, coefficients, factored, size
from kb.terms.binding import opened, substituted
from kb.terms.domains import domain
from kb.terms.sorts import BINDERS, COMPLEX, SIGNS
from kb.terms.term import INFINITIES, ONE, PI, ZERO, I, Term, having, make

_INVERSES = {
    "exp": "log",
    "log": "exp",
    "atan": "tan",
    "asin": "sin",
    "acos": "cos",
    "sinh": "asinh",
    "tanh": "atanh",
    "erf": "erfinv",
}


@lru_cache(maxsize=1024)
def switches(term: Term) -> tuple[Term, ...]:
    """Terms at whose zeros it may have a corner, jump, pole or peak. None holds a variable that it binds."""
    found: list[Term] = []
    if term.head in BINDERS:
        found += _of_binder(term)
    elif term.head in (*SIGNS, "Max", "Min", "KroneckerDelta") and not any(
        arg in INFINITIES for arg in term.args
    ):
        found.append(term.args[0] - term.args[1])
    elif term.head in ("floor", "ceiling", "frac", "Mod"):
        found += [
            term.args[0],
            make("sin", PI * (term.args[0] / term.args[1] if term.head == "Mod" else term.args[0])),
        ]
    elif term.args and term.sort != "relation" and term.head not in ("+", "-", "*", "/", "neg", "if"):
        found += [arg for arg in term.args if arg.sort != "function"]
        found += [make(wave, *term.args) for wave in ("sin", "cos") if term.head in ("sin", "cos")]
        found += [arg**2 - 1 for arg in term.args if term.head in ("asin", "acos", "acosh")]
    if term.sort != "relation" and term.args:
        with suppress(*FAILURES):
            found += [each.args[0] - each.args[1] for each in having(domain(term), *SIGNS)]
    found += [each for arg in term.args[term.head in BINDERS :] for each in switches(arg)]
    return tuple(each for each in dict.fromkeys(found) if each.free)


def _of_binder(node: Term) -> Iterator[Term]:
    t, body = opened(node)
    inner = switches(body)
    yield from (each for each in inner if t not in each.free)
    for end in node.args[1:2] if node.head in ("Limit", "Derivative") else node.args[1:]:
        if end not in INFINITIES:
            with suppress(*FAILURES):
                yield from (substituted(each, {t: end}) for each in inner if t in each.free)
    if node.head != "Derivative":
        # A rate that vanishes, two rates that meet, or a ratio that reaches 1.
        rates = [rate for each in (*inner, body) if t in each.free for rate in _rates(each, t)]
        rates = [rate for rate in dict.fromkeys(rates) if rate.free and t not in rate.free][:8]
        yield from (rate + offset for offset in (0, -1, 1) for rate in rates)
        yield from (one - other for one, other in combinations(rates, 2))
        yield from (each + offset for each in inner if t not in each.free for offset in (-1, 1))
    if len(node.args) == 3 and node.head != "Derivative" and not any(end in INFINITIES for end in node.args):
        yield node.args[2] - node.args[1]


def _rates(term: Term, t: Term) -> Iterator[Term]:
    with suppress(*FAILURES):
        for factor, _ in factored(term).powers:
            yield from [factor] if t not in factor.free else coefficients(factor, t)[1:]


@lru_cache(maxsize=2048)
def solutions(gap: Term, x: Term) -> tuple[Term, ...]:
    """Values of x at which the gap may be zero. Each is checked afterwards, so a wrong one is harmless."""
    found: list[Term] = []
    with suppress(*FAILURES):
        for factor, _ in factored(gap).powers if size(gap) < 300 else ():
            moving = [atom for atom in atoms(factor, deep=False) if x in atom.free]
            with suppress(*FAILURES):
                for target in _roots(coefficients(factor, moving[0]), x) if len(moving) == 1 else ():
                    found += _inverted(moving[0], target, x)
    return tuple(dict.fromkeys(found))


@lru_cache(maxsize=2048)
def unsolved(gap: Term, x: Term) -> tuple[Term, ...]:
    """The gap's factors that are sums, and whose zeros `solutions` does not give."""
    with suppress(*FAILURES):
        factors = [factor for factor, _ in factored(gap).powers] if size(gap) < 300 else []
        return tuple(f for f in factors if f.head in ("+", "-") and x in f.free and not solutions(f, x))
    return ()


def _roots(terms: list[Term], x: Term) -> list[Term]:
    reading = COMPLEX if x.sort == "complex" or any(term.sort == "complex" for term in terms) else None
    if len(terms) == 2:
        return [normal(-terms[0] / terms[1])]
    if len(terms) == 3:
        c, b, a = terms
        root = make("**", normal((b**2 - a * c * 4) / (a**2 * 4)), Fraction(1, 2), value=reading)
        return [normal(-b / (a * 2) + root * way) for way in (1, -1)]
    if all(term == ZERO for term in terms[1:-1]):
        power = Fraction(1, len(terms) - 1)
        return [
            make("**", normal(-terms[0] / terms[-1] * way), power, value=reading) * way for way in (1, -1)
        ]
    return []


def _inverted(atom: Term, target: Term, x: Term) -> Iterator[Term]:
    if atom == x:
        yield target
        return
    inner = []
    if atom.head in _INVERSES:
        inner = [make(_INVERSES[atom.head], target)]
    elif atom.head in ("sin", "cos"):
        known = {ZERO: ZERO, ONE: PI / 2, -ONE: -PI / 2}
        angle = known.get(target) or make("asin", target)
        inner = [a + (PI / 2 if atom.head == "cos" else ZERO) for a in (angle, PI - angle, -PI - angle)]
        inner = [PI - a for a in inner] if atom.head == "cos" else inner
    elif atom.head == "tan":
        inner = [make("atan", target)]
    elif atom.head in ("Abs", "cosh", "re", "im"):
        size_ = make("acosh", target) if atom.head == "cosh" else target
        inner = {"re": [size_, size_ + I], "im": [size_ * I, size_ * I - 2]}.get(atom.head, [size_, -size_])
    elif atom.head == "**" and x not in atom.args[1].free:
        inner = [target ** normal(ONE / atom.args[1])]
    elif atom.head == "**" and x not in atom.args[0].free:
        yield from solutions(atom.args[1] - make("log", target) / make("log", atom.args[0]), x)
    for value in inner:
        yield from solutions(atom.args[0] - value, x)
