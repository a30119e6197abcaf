"""Antiderivatives and closed forms of sums. They are only guesses: the kernel checks each."""

import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from fractions import Fraction
from math import comb
from typing import Any

from flint import fmpq

from kb.kernel.algebra import normal
from kb.prover.draft import FAILURES, Draft, Stuck
from kb.prover.polynomials import atoms, factored, in_variable, split_by
from kb.prover.samples import seen_signs
from kb.terms.binding import bind, body_at, substituted
from kb.terms.sorts import COMPLEX
from kb.terms.term import PI, ZERO, Term, having, joined, make, number, rebuilt, walk

SECONDS = 1.5
"""For one question to sympy."""
_HYPERGEOMETRIC = ("**", "exp", "sin", "cos", "factorial", "gamma", "binomial", "rf", "ff")


def antiderivatives(draft: Draft, body: Term, t: Term) -> Iterator[Term]:
    """`draft` is where t lies in its range."""
    with suppress(*FAILURES):
        yield joined(
            "+", [constant * _elementary(draft, function, t) for constant, function in split_by(body, t)]
        )
    if body.head == "Derivative" and body.args[1] == t and t not in body.args[0].free:
        yield body_at(body, t)
    for manual in (True, None) if not having(body, "apply") else ():
        found = _ask(draft, body, lambda s, build, how=manual: s.integrate(build(body), build(t), manual=how))
        yield from (_with_real_logs(draft, each) for each in found)


def _elementary(draft: Draft, function: Term, t: Term) -> Term:
    """Of a power of t, or of a whole power times the exponential of a quadratic."""
    degree, exponent = ZERO, ZERO
    for factor, times in factored(function).powers:
        if factor == t or (factor.head == "**" and factor.args[0] == t and t not in factor.args[1].free):
            degree = normal(degree + (factor.args[1] if factor.args else number(1)) * times)
        elif factor.head == "exp":
            exponent = normal(exponent + factor.args[0] * times)
        else:
            raise Stuck
    if exponent == ZERO:
        return (
            _with_real_logs(draft, make("log", t))
            if degree == number(-1)
            else t ** normal(degree + 1) / (degree + 1)
        )
    if degree.head != "number" or degree.value not in range(13):
        raise Stuck
    constant, linear, *square = in_variable(exponent, t)
    wave = make("exp", exponent)
    if not square:
        moment = wave / linear
        for n in range(1, int(degree.value) + 1):
            moment = (t**n * wave - moment * n) / linear
        return normal(moment)
    if len(square) > 1:
        raise Stuck
    rate = normal(-square[0])
    root = rate ** Fraction(1, 2)
    height = PI ** Fraction(1, 2) / (root * 2) * make("exp", constant + linear**2 / (rate * 4))
    moments = [ZERO, height * make("erf", root * (t - linear / (rate * 2)))]
    for n in range(int(degree.value)):
        moments.append((linear * moments[-1] + moments[-2] * n - t**n * wave) / (rate * 2))
    return normal(moments[-1])


def _with_real_logs(draft: Draft, term: Term) -> Term:
    term = (
        rebuilt(term, lambda arg: _with_real_logs(draft, arg))
        if not term.loose and term.variable is None
        else term
    )
    if term.head == "log" and not term.value and seen_signs(term.args[0], draft.samples) == {-1}:
        return make("log", -term.args[0])
    return term


def partial_sums(draft: Draft, head: str, body: Term, k: Term, low: Term) -> Iterator[Term]:
    """Functions F of k for which the body may be F(k) - F(k - 1), or for a product F(k)/F(k - 1)."""
    if body.head == ("-" if head == "Sum" else "/"):
        yield body.args[0]
        yield (
            -substituted(body.args[1], {k: k + 1})
            if head == "Sum"
            else number(1) / substituted(body.args[1], {k: k + 1})
        )
    with suppress(*FAILURES):
        yield _of_polynomial(in_variable(body, k), k) if head == "Sum" else _of_constant(body, k)
        return
    # Any other sum has a closed form only in special functions, which hide more than they tell.
    moving = [atom for atom in atoms(normal(body), deep=False) if k in atom.free and atom != k]
    if all(
        atom.head in _HYPERGEOMETRIC and (atom.head != "**" or k not in atom.args[0].free) for atom in moving
    ):
        whole = bind(head, k, body, low, k)
        if head == "Sum" and not having(body, "sin", "cos"):
            from sympy.concrete.gosper import gosper_term

            for ratio in _ask(draft, body, lambda _, build: gosper_term(build(body), build(k))):
                yield normal((ratio + 1) * body)
        elif head == "Sum":
            yield from _of_wave(body, k)
        if head == "Product" or moving:
            closed = _ask(draft, whole, lambda s, build: s.simplify(build(whole).doit()))
            yield from (each for each in closed if not having(each, "harmonic", "lowergamma", "uppergamma"))


def _of_polynomial(coefficients: list[Term], k: Term) -> Term:
    """By Faulhaber's formula."""
    return joined("+", [
        coefficient * k ** (n + 1 - j)
        * (Fraction(str(fmpq.bernoulli(j))) * (-1) ** j * comb(n + 1, j) / (n + 1))
        for n, coefficient in enumerate(coefficients)
        for j in range(n + 1)
    ])  # fmt: skip


def _of_constant(body: Term, k: Term) -> Term:
    if k in body.free:
        raise Stuck
    return body**k


def _of_wave(body: Term, k: Term) -> Iterator[Term]:
    """A sine or cosine of an arithmetic progression telescopes, once it is multiplied by a sine."""
    with suppress(*FAILURES):
        parts = []
        for constant, wave in split_by(body, k):
            if wave.head not in ("sin", "cos"):
                raise Stuck
            half = in_variable(wave.args[0], k)[-1] / 2
            other = make("sin" if wave.head == "cos" else "cos", wave.args[0] + half)
            parts.append(constant * other / (make("sin", half) * (2 if wave.head == "cos" else -2)))
        yield joined("+", parts)


def _ask(draft: Draft, about: Term, question: Callable[..., Any]) -> Iterator[Term]:
    """Each branch of sympy's answer that a term can say."""
    import sympy

    # Most proofs never ask, and sympy takes longer to import than they do to find.
    from kb.symbolic.budget import attempt
    from kb.symbolic.conversion import build, from_sympy

    answer = attempt(
        min(SECONDS, draft.deadline - time.monotonic()), lambda: sympy.piecewise_fold(question(sympy, build))
    )
    if answer is None:
        return
    symbols = {build(each): each for each in draft.symbols | about.free}
    imaginary = any(part.sort == "complex" or part.value == COMPLEX for part in walk(about))
    for branch in [piece.expr for piece in answer.args] if answer.is_Piecewise else [answer]:
        with suppress(*FAILURES):
            if not branch.has(sympy.Integral, sympy.Sum, sympy.Product):
                yield from_sympy(branch, symbols, imaginary=imaginary or branch.has(sympy.I))
