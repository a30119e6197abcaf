"""How mathematics is laid out: what binds how tightly, and the notation of each function."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from kb.notation.rows import Kind, Mark, Rows

QUANTIFIER, IMPLICATION, OR, AND, NOT, RELATION, MODULO, SUM, SLASH, PRODUCT, POWER, ATOM = range(12)
"""How tightly a piece holds together on the page. A stacked fraction needs brackets only as a base."""

_TALL = re.compile(r"\\(?:frac|sum|prod|int|lim|binom|begin|left)(?![A-Za-z])")
_FACTORS = (Kind.OPERAND, Kind.SCRIPT, Kind.TIMES, Kind.FUNCTION, Kind.OPEN)


class Piece(NamedTuple):
    tex: str
    binds: int = ATOM
    greedy: bool = False
    """It ends in an operator, such as a sum, that would take in a factor written after it."""

    @property
    def has_subscript(self) -> bool:
        return "_" in self.tex and not self.tex.endswith((")", "]"))

    def at(self, least: int) -> "Piece":
        """In brackets, unless it binds at least this tightly."""
        return self if self.binds >= least else self.bracketed()

    def following(self, least: int) -> "Piece":
        """The same after an operator, where a leading sign needs brackets too."""
        return self.bracketed() if self.tex.startswith(("-", "+")) else self.at(least)

    def bracketed(self) -> "Piece":
        return Piece(fenced("(", self.tex, ")"))


def fenced(opening: str, inside: str, closing: str) -> str:
    space = " " if opening[-1].isalpha() else ""
    if _TALL.search(inside):
        return rf"\left{opening}{space}{inside}\right{closing}"
    return f"{opening}{space}{inside}{closing}"


def applied(head: str, arguments: Sequence[Piece]) -> Piece:
    return Piece(head + fenced("(", _listed(arguments), ")"))


def subscripted(base: Piece, below: str) -> Piece:
    return Piece(f"{base.tex}_{{{below}}}")


def _listed(pieces: Sequence[Piece]) -> str:
    return ", ".join(piece.tex for piece in pieces)


def own(tex: str) -> Piece:
    """A symbol's own TeX, judged by what stands outside its brackets."""
    tex = re.sub(r"(?<!\\)%", r"\\%", tex.strip())  # A comment would hide the rest of the formula.
    outline, depth = [], 0
    for mark in Rows(tex).main:
        if not depth and mark.text != "_":
            outline.append(mark)
        depth += (mark.kind is Kind.OPEN) - (mark.kind is Kind.CLOSE)
    if re.search(r"\\(?:bf|rm|it|cal|color)\b", tex):
        tex = f"{{{tex}}}"  # These last until their group ends.
    match outline:
        case [Mark(Kind.OPERAND, name), *_] if name.endswith(("frac", "sqrt")):
            pass
        case [_] if not depth:
            return Piece(tex)
        case [Mark(Kind.OPERAND | Kind.FUNCTION, name), Mark(Kind.OPEN)] if not (depth or name.isdigit()):
            return Piece(tex)
    if depth or any(mark.kind not in _FACTORS for mark in outline):
        return Piece(tex, RELATION if any(mark.kind is Kind.RELATION for mark in outline) else SUM)
    return Piece(tex, PRODUCT, greedy=any(mark.kind is Kind.FUNCTION for mark in outline[:-1]))


POWER_ON_NAME = ("sin", "cos", "tan", "cot", "sec", "csc", "sinh", "cosh", "tanh", "coth", "log")
"""The functions whose square is written sin²(x)."""

_HEADS = {
    **{name: f"\\{name}" for name in (*POWER_ON_NAME, "exp", "arg", "det", "gcd", "zeta")},
    **{f"a{name}": rf"\arc{name}" for name in ("sin", "cos", "tan")},
    **{f"a{name}": rf"\operatorname{{arc{name}}}" for name in ("cot", "sec", "csc")},
    **{f"a{name}h": rf"\operatorname{{ar{name}h}}" for name in ("sin", "cos", "tan", "cot", "sec", "csc")},
    "gamma": r"\Gamma", "digamma": r"\psi", "beta": r"\mathrm{B}",
    "lowergamma": r"\gamma", "uppergamma": r"\Gamma", "LambertW": "W", "Heaviside": r"\Theta",
    "Min": r"\min", "Max": r"\max", "re": r"\operatorname{Re}", "im": r"\operatorname{Im}",
    "sign": r"\operatorname{sgn}", "trace": r"\operatorname{tr}", "erfinv": r"\operatorname{erf}^{-1}",
    "mineig": r"\lambda_{\min}", "Variance": r"\operatorname{Var}", "Covariance": r"\operatorname{Cov}",
    "Probability": r"\mathbb{P}", "Exponential": r"\operatorname{Exp}",
}  # fmt: skip
_FENCES = {
    "Abs": (r"\lvert", r"\rvert"),
    "norm": (r"\lVert", r"\rVert"),
    "inner": (r"\langle", r"\rangle"),
    "floor": (r"\lfloor", r"\rfloor"),
    "ceiling": (r"\lceil", r"\rceil"),
}
_INDEXED = {
    "besselj": "J", "bessely": "Y", "besseli": "I", "besselk": "K", "polylog": r"\operatorname{Li}",
    "legendre": "P", "hermite": "H", "chebyshevt": "T", "chebyshevu": "U", "laguerre": "L",
    "harmonic": "H", "fibonacci": "F", "lucas": "L", "catalan": "C", "bernoulli": "B", "eye": "I",
}  # fmt: skip
"""The functions whose first argument is a subscript."""
_PROPERTIES = {
    "smooth": r"\in C^{\infty}", "psd": r"\succeq 0", "pd": r"\succ 0",
    "symmetric": r"\text{ is symmetric}", "invertible": r"\text{ is invertible}",
}  # fmt: skip
_LINKS = {"same_law": r"\overset{\mathrm{d}}{=}", "has_law": r"\sim", "independent": r"\perp\!\!\!\perp"}


def function(name: str, arguments: Sequence[Piece]) -> Piece:
    """One of the built-in functions whose arguments are all plain expressions."""
    first, last = arguments[0], arguments[-1]
    match name, len(arguments):
        case "sqrt", _:
            return Piece(rf"\sqrt{{{first.tex}}}", POWER)
        case "cbrt", _:
            return Piece(rf"\sqrt[3]{{{first.tex}}}", POWER)
        case "root", _:
            return Piece(rf"\sqrt[{{{last.tex}}}]{{{first.tex}}}", POWER)
        case "opnorm", _:
            return subscripted(function("norm", arguments), r"\mathrm{op}")
        case "ones", _:
            return Piece(rf"\mathbf{{1}}_{{{first.at(PRODUCT).tex} \times {last.at(PRODUCT).tex}}}")
        case "Expectation", _:
            return Piece(r"\mathbb{E}" + fenced("[", first.tex, "]"))
        case "Normal", _:
            return applied(r"\mathcal{N}", [first, Piece(f"{last.at(ATOM).tex}^{{2}}")])
        case "iid", _:
            return Piece(rf"{first.tex}(1), {first.tex}(2), \dots \text{{ are i.i.d.}}", NOT)
        case "independent", count if count > 2:
            # A chain of signs would not say that they are mutually independent.
            return Piece(rf"{_listed(arguments)} \text{{ are independent}}", NOT)
        case "Implies" | "Equivalent", _:
            arrow = r"\Rightarrow" if name == "Implies" else r"\Leftrightarrow"
            return Piece(rf"{first.at(OR).tex} \;{arrow}\; {last.at(OR).tex}", IMPLICATION)
        case "BigO" | "LittleO" | "Asymptotic", _:
            order = applied("= O" if name == "BigO" else "= o", arguments[1:2]).tex
            growth = rf"\sim {arguments[1].tex}" if name == "Asymptotic" else order
            return Piece(rf"{first.tex} {growth} \text{{ as }} {last.tex} \to \infty", OR)
        case "conjugate", _:
            return Piece(rf"\overline{{{first.tex}}}")
        case "factorial" | "factorial2", _:
            return Piece(first.at(ATOM).tex + ("!" if name == "factorial" else "!!"), POWER)
        case "binomial", _:
            return Piece(rf"\binom{{{first.tex}}}{{{last.tex}}}")
        case "rf" | "ff", _:
            line = "overline" if name == "rf" else "underline"
            return Piece(rf"{first.at(ATOM).tex}^{{\{line}{{{last.tex}}}}}", POWER)
        case "Mod", _:
            return Piece(rf"{first.at(POWER).tex} \bmod {last.at(POWER).tex}", MODULO)
        case "KroneckerDelta", _:
            return Piece(rf"\delta_{{{first.tex},{last.tex}}}")
        case "loggamma", _:
            return Piece(applied(r"\log\Gamma", arguments).tex, PRODUCT, greedy=True)
        case "polygamma", _:
            return applied(rf"\psi^{{({first.tex})}}", [last])
        case "harmonic", 2:
            return Piece(f"H_{{{first.tex}}}^{{({last.tex})}}", POWER)
        case "log" | "LambertW", 2:
            return applied(f"{_HEADS[name]}_{{{last.tex}}}", [first])
    if name in _PROPERTIES:
        return Piece(f"{first.tex} {_PROPERTIES[name]}", RELATION)
    if name in _LINKS:
        return Piece(f"{first.tex} {_LINKS[name]} {last.tex}", RELATION)
    if name in _FENCES:
        return Piece(fenced(_FENCES[name][0], _listed(arguments), _FENCES[name][1]))
    if name in _INDEXED:
        head = f"{_INDEXED[name]}_{{{first.tex}}}"
        return applied(head, arguments[1:]) if arguments[1:] else Piece(head)
    return applied(_HEADS.get(name, rf"\operatorname{{{name}}}"), arguments)
