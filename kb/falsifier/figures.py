"""Writes values and parts of a relation for people."""

from flint import acb, ctx

from kb.falsifier.readings import PRECISION, Reading
from kb.falsifier.values import Value, is_exact, may_be_zero, radius, size
from kb.formulas.display import source_of
from kb.terms.term import Term

MAX_DIGITS = 45


def brief(text: str) -> str:
    return text if len(text) <= 120 else f"{text[:119]}…"


def written(term: Term | None, otherwise: str = "a side") -> str:
    return brief(source_of(term)) if term and term.written else otherwise


def sides(reading: Reading) -> tuple[str, str]:
    """Both values, with enough digits to show where they part."""
    with ctx.workprec(PRECISION):
        digits = 6
        if reading.gap is not None and not may_be_zero(reading.gap):
            shared = float(((size(reading.left) + size(reading.right)) / size(reading.gap)).log()) / 2.3026
            digits = int(min(max(digits, shared + 3), MAX_DIGITS))
        return number_words(reading.left, digits), number_words(reading.right, digits)


def number_words(value: Value, digits: int) -> str:
    if isinstance(value, float):
        return "oo" if value > 0 else "-oo"
    if is_exact(value) and value.height_bits() < (100 if value.q == 1 else 24):
        return str(value)
    ball = acb(value)
    if ball.contains(0) and radius(ball) < 1e-6:
        return "0"
    real, imaginary = (
        "0" if part.contains(0) else part.mid().str(digits, radius=False) for part in (ball.real, ball.imag)
    )
    text = real if imaginary == "0" else f"{real} + {imaginary}*I".replace("+ -", "- ")
    return brief(("about " if radius(ball) > size(ball) * 10**-digits else "") + text)
