"""Typesets a formula as it was written: unsimplified, in its order, with only the brackets that it needs."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from decimal import Decimal

from kb.formulas.outline import shape
from kb.formulas.usage import law_faults, require_sound
from kb.notation import layout
from kb.notation.layout import AND, ATOM, NOT, OR, POWER, PRODUCT, RELATION, SLASH, SUM, Piece, applied
from kb.notation.letters import name_tex
from kb.terms.scope import Scope, Use
from kb.terms.term import Term, walk
from kb.terms.types import TYPES
from kb.terms.vocabulary import CONSTANTS, RANGED

_RELATIONS = {"==": "=", "!=": r"\ne", "<": "<", "<=": r"\le", ">": ">", ">=": r"\ge"}
_CONSTANTS = {
    "pi": r"\pi", "oo": r"\infty", "E": r"\mathrm{e}", "I": r"\mathrm{i}",
    "EulerGamma": r"\gamma_{\mathrm{E}}", "GoldenRatio": r"\varphi_{\mathrm{gold}}", "Catalan": r"\mathrm{G}",
}  # fmt: skip
_OPERATORS = {"Sum": r"\sum", "Product": r"\prod", "Integral": r"\int"}
_MAX_EXPONENT_DEPTH = 5
"""A deeper exponent reads better inside exp(...)."""


def tex(source: str, scope: Scope, parameters: Sequence[str] = ()) -> str:
    """The source as TeX, with other formulas written out in place. Raises its first `FormulaError`.

    A formula with parameters stays a call, but its bare name gives its body.
    """
    return piece(source, scope, parameters).tex


def piece(source: str, scope: Scope, parameters: Sequence[str] = ()) -> Piece:
    """The same, with how tightly it holds together."""
    require_sound(source, scope, parameters=parameters, function=True)
    return _Typesetter(scope).hiding(parameters).piece(scope.expand(source))


def aligned(source: str, scope: Scope) -> tuple[str, str]:
    """A comparison's left side, and the rest from its first sign. Any other relation is all on the right."""
    require_sound(source, scope)
    tree, typesetter = scope.expand(source), _Typesetter(scope)
    return typesetter.sides(tree) if tree.head == "compare" else ("", typesetter.piece(tree).tex)


def law_tex(source: str, scope: Scope) -> str:
    """A symbol's `law`. Raises its first `FormulaError`."""
    for fault in law_faults(source, scope):
        raise fault
    return term_tex(scope.expand(source), scope)


def term_tex(written: Term, scope: Scope) -> str:
    return _Typesetter(scope).piece(written).tex


@dataclass(frozen=True)
class _Typesetter:
    scope: Scope
    small: bool = False
    """In an exponent or a limit, where a fraction takes a slash."""

    def piece(self, node: Term) -> Piece:
        match node.head, node.args:
            case "name", _:
                return self._name(node.value)
            case "number", _:
                return _number(node.value)
            case "word", _:
                return Piece(rf"\text{{{str(node.value).lower()}}}")
            case "not", [operand]:
                return Piece(rf"\neg {self.piece(operand).bracketed().tex}", NOT)
            case "neg" | "pos", [operand]:
                return _signed("-" if node.head == "neg" else "+", self.piece(operand))
            case "and" | "or" as word, values:
                # Few readers would rely on `and` binding more tightly than `or`.
                parts = [self.piece(value).at(NOT).tex for value in values]
                return Piece(rf" \;\text{{ {word} }}\; ".join(parts), AND if word == "and" else OR)
            case "compare", _:
                return Piece(" ".join(self.sides(node)), RELATION)
            case "index", [matrix, *places]:
                return self._entry(matrix, places)
            case "use", [body, *given]:
                return self._use(node.value, body, given)
            case ".T", [matrix]:
                return self._builtin("transpose", [matrix])
            case "call", arguments if node.value.rstrip("'") in self.scope.symbols:
                return applied(
                    self._name(node.value).at(PRODUCT).tex, [self.piece(each) for each in arguments]
                )
            case "call", arguments:
                return self._builtin(node.value, arguments)
        return self._arithmetic(node.args[0], node.head, node.args[1])

    def sides(self, comparison: Term) -> tuple[str, str]:
        left, *others = (self.piece(side).at(layout.MODULO).tex for side in comparison.args)
        links = zip(comparison.value, others, strict=True)
        return left, " ".join(f"{_RELATIONS[sign]} {other}" for sign, other in links)

    def hiding(self, parameters: Sequence[str]) -> "_Typesetter":
        symbols = {**self.scope.symbols, **dict.fromkeys(parameters, "")}
        return replace(self, scope=replace(self.scope, symbols=symbols))

    def _use(self, use: Use, body: Term, arguments: Sequence[Term]) -> Piece:
        if arguments:
            return applied(name_tex(use.name), [self.piece(each) for each in arguments])
        home = self.scope.origin(use.name)[1]
        home = replace(home, tex={**home.tex, **self.scope.tex})
        return replace(self, scope=home).hiding(use.parameters).piece(body)

    def _entry(self, matrix: Term, places: Sequence[Term]) -> Piece:
        base, indices = self.piece(matrix).at(ATOM), [self._script(place) for place in places]
        if base.has_subscript:
            base = base.bracketed()
        return layout.subscripted(
            base, ("" if all(len(index) == 1 for index in indices) else ",").join(indices)
        )

    def _script(self, node: Term) -> str:
        return replace(self, small=True).piece(node).tex

    def _name(self, name: str) -> Piece:
        if name.endswith("'"):
            return Piece(self._name(name[:-1]).at(POWER).tex + "'", POWER)
        if self.scope.tex.get(name, "").strip():
            return layout.own(self.scope.tex[name])
        if name in CONSTANTS and name not in self.scope.symbols:
            return Piece(self._constant(name))
        return Piece(name_tex(name))

    def _constant(self, name: str) -> str:
        """Euler's constant and the golden ratio keep their subscript only where a symbol has their letter."""
        letter = _CONSTANTS[name].partition("_")[0]
        taken = any(self._name(symbol).tex == letter for symbol in self.scope.symbols)
        return _CONSTANTS[name] if taken else letter

    def _arithmetic(self, left: Term, op: str, right: Term) -> Piece:
        match op:
            case "+" | "-":
                second = self.piece(right).following(SUM if op == "+" else SLASH)
                return Piece(f"{self.piece(left).at(SUM).tex} {op} {second.tex}", SUM)
            case "/":
                return self._quotient(left, right)
            case "**":
                return self._power(left, right)
            case "%":
                return self._builtin("Mod", [left, right])
        return _product(self.piece(left), self.piece(right))

    def _quotient(self, top: Term, bottom: Term) -> Piece:
        if self.small:
            numerator = _closed(self.piece(top).at(PRODUCT))
            return Piece(f"{numerator.tex}/{self.piece(bottom).at(POWER).tex}", SLASH)
        unsigned = _without_minus(top)
        fraction = Piece(rf"\frac{{{self.piece(unsigned or top).tex}}}{{{self.piece(bottom).tex}}}", POWER)
        return _signed("-", fraction) if unsigned else fraction

    def _power(self, base: Term, exponent: Term) -> Piece:
        match base, exponent:
            case Term("call", [argument], name), Term("number", value=int(power)) if (
                name in layout.POWER_ON_NAME and name not in self.scope.symbols and power > 1
            ):
                return Piece(applied(rf"\{name}^{{{power}}}", [self.piece(argument)]).tex, POWER)
        return Piece(f"{self.piece(base).at(ATOM).tex}^{{{self._script(exponent)}}}", POWER)

    def _builtin(self, name: str, arguments: Sequence[Term]) -> Piece:
        first, *rest = arguments
        match name:
            case _ if name in RANGED:
                return self._ranged(name, first, rest)
            case "ForAll":
                spans = r",\; ".join(map(self._span, rest))
                return Piece(rf"\forall {spans} \colon\; {self.piece(first).tex}", layout.QUANTIFIER)
            case "norm" if len(sizes := shape(first, self.scope.symbols)) == 2 and "1" not in sizes:
                return layout.subscripted(layout.function(name, [self.piece(first)]), r"\mathrm{F}")
            case "Limit":
                return self._limit(*arguments)
            case "Derivative":
                return self._derivative(first, rest)
            case "Piecewise":
                return Piece(_grid("cases", [self._case(*case.args) for case in arguments]), SUM)
            case "Matrix":
                rows = [[self.piece(entry).tex for entry in row.args] for row in first.args]
                return Piece(_grid("pmatrix", rows))
            case "transpose":
                return Piece(rf"{self.piece(first).at(ATOM).tex}^{{\mathsf{{T}}}}", POWER)
            case "at":
                place = f"{self._script(rest[0])}={self._script(rest[1])}"
                return Piece(rf"\left. {self.piece(first).tex} \right|_{{{place}}}", SLASH)
            case "Rational":
                return self._quotient(first, rest[0])
            case "exp" if _depth(first) <= _MAX_EXPONENT_DEPTH and not self.small:
                return Piece(rf"{_CONSTANTS['E']}^{{{self._script(first)}}}", POWER)
        pieces = [self.piece(argument) for argument in arguments]
        if name == "det" and first.head == "call" and pieces[0].tex.startswith(r"\begin{pmatrix}"):
            return Piece(rf"\det {pieces[0].tex}", PRODUCT, greedy=True)
        return layout.function(name, pieces)

    def _span(self, span: Term) -> str:
        """What a variable of `ForAll` ranges over: the integers, unless it is declared real."""
        if span.head != "tuple":
            return self.piece(span).tex
        variable, low, high = (self.piece(part).tex for part in span.args)
        start, end = low == r"-\infty", high == r"\infty"
        kind = TYPES.get(self.scope.symbols.get(span.args[0].value, ""))
        if kind and kind.sort == "real":
            interval = layout.fenced("(" if start else "[", f"{low}, {high}", ")" if end else "]")
            return rf"{variable} \in {interval}"
        listed = ", ".join([low] * (not start) + [r"\dots"] + [high] * (not end))
        integers = r"\mathbb{Z}" if start and end else layout.fenced(r"\{", listed, r"\}")
        return rf"{variable} \in {integers}"

    def _case(self, value: Term, condition: Term) -> list[str]:
        always = condition.head == "word"
        when = r"\text{otherwise}" if always else rf"\text{{if }} {self.piece(condition).tex}"
        return [self.piece(value).tex, when]

    def _ranged(self, name: str, body: Term, spans: Sequence[Term]) -> Piece:
        written = self.piece(body).following(SLASH).tex
        for variable, low, high in (span.args for span in spans):
            letter, start = self.piece(variable).at(PRODUCT).tex, self._script(low)
            if name == "Integral":
                written = rf"{written} \, \mathrm{{d}}{letter}"
            else:
                start = f"{letter}={start}"
            written = f"{_OPERATORS[name]}_{{{start}}}^{{{self._script(high)}}} {written}"
        return Piece(written, PRODUCT, greedy=True)

    def _limit(self, body: Term, variable: Term, point: Term, side: Term | None = None) -> Piece:
        target = replace(self, small=True).piece(point)
        if side and side.value in ("+", "-"):
            target = Piece(f"{target.at(ATOM).tex}^{{{side.value!s}}}")
        return _operator(rf"\lim_{{{self.piece(variable).tex} \to {target.tex}}}", self.piece(body))

    def _derivative(self, body: Term, steps: Sequence[Term]) -> Piece:
        orders: list[tuple[Term, Term | None]] = []
        for step in steps:
            if step.head == "number":
                orders[-1] = (orders[-1][0], step)
            else:
                orders.append((step.args[0], step.args[1]) if step.head == "tuple" else (step, None))
        partial = len(orders) > 1 or any(map(self._has_several_arguments, walk(body)))
        d = r"\partial " if partial else r"\mathrm{d}"
        operator = ""
        for variable, order in orders:
            letter = self.piece(variable).at(ATOM if order else PRODUCT).tex
            power = f"^{{{self._script(order)}}}" if order else ""
            operator = rf"\frac{{{d.strip()}{power}}}{{{d}{letter}{power}}}{operator}"
        return _operator(operator, self.piece(body))

    def _has_several_arguments(self, node: Term) -> bool:
        if node.head == "use":
            return len(node.value.parameters) > 1
        return node.head == "call" and len(node.args) > 1 and node.value in self.scope.symbols


def _depth(node: Term) -> int:
    shown = node.args[1:] if node.head == "use" and node.args[1:] else node.args
    return 1 + max(map(_depth, shown), default=0)


def _number(number: int | Decimal) -> Piece:
    digits, _, exponent = str(number).partition("E")
    if not exponent:
        return Piece(digits)
    power = f"10^{{{int(exponent)}}}"
    return Piece(power, POWER) if digits == "1" else Piece(rf"{digits} \times {power}", PRODUCT)


def _signed(sign: str, operand: Piece) -> Piece:
    inner = operand.following(SLASH)
    return Piece(sign + inner.tex, min(inner.binds, PRODUCT), inner.greedy)


def _closed(piece: Piece) -> Piece:
    return piece.bracketed() if piece.greedy else piece


def _product(left: Piece, right: Piece) -> Piece:
    first, second = _closed(left.at(PRODUCT)), right.following(PRODUCT)
    mixed_number = first.tex[-1].isdigit() and second.tex.startswith(r"\frac")
    if second.tex[0].isdigit() or mixed_number:
        gap = r" \cdot "
    else:
        # Names of several letters would run together.
        gap = r" \, " if first.tex.endswith("!") or r"\mathit" in first.tex + second.tex else " "
    return Piece(first.tex + gap + second.tex, PRODUCT, second.greedy)


def _operator(operator: str, body: Piece) -> Piece:
    return Piece(f"{operator} {body.following(SLASH).tex}", PRODUCT, greedy=True)


def _without_minus(node: Term) -> Term | None:
    """The product without its leading minus, which then stands before the fraction."""
    match node:
        case Term("neg", [operand]):
            return operand
        case Term("*", [left, right]) if unsigned := _without_minus(left):
            return Term("*", (unsigned, right))
    return None


def _grid(environment: str, rows: list[list[str]]) -> str:
    body = r" \\ ".join(" & ".join(row) for row in rows)
    return rf"\begin{{{environment}}} {body} \end{{{environment}}}"
