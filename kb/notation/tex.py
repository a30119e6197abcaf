"""Typesets a formula as it was written: unsimplified, in its order, with only the brackets that it needs."""

import ast
from dataclasses import dataclass, replace
from decimal import Decimal

from kb.formulas.scope import Scope
from kb.formulas.source import SIGNS
from kb.formulas.syntax import children, depth
from kb.formulas.vocabulary import CONSTANTS, RANGED
from kb.notation import layout
from kb.notation.layout import AND, ATOM, NOT, OR, POWER, PRODUCT, RELATION, SLASH, SUM, Piece, applied
from kb.notation.letters import name_tex

_RELATIONS = {ast.Eq: "=", ast.NotEq: r"\ne", ast.Lt: "<", ast.LtE: r"\le", ast.Gt: ">", ast.GtE: r"\ge"}
_CONSTANTS = {
    "pi": r"\pi", "oo": r"\infty", "E": r"\mathrm{e}", "I": r"\mathrm{i}",
    "EulerGamma": r"\gamma_{\mathrm{E}}", "GoldenRatio": r"\varphi_{\mathrm{gold}}", "Catalan": r"\mathrm{G}",
}  # fmt: skip
_OPERATORS = {"Sum": r"\sum", "Product": r"\prod", "Integral": r"\int"}
_MAX_EXPONENT_DEPTH = 5
"""A deeper exponent reads better inside exp(...)."""


def tex(source: str, scope: Scope) -> str:
    """The source as TeX, with other formulas written out in place. Raises its first `FormulaError`."""
    for fault in scope.faults(source, relation=None):
        raise fault
    return _Typesetter(scope).piece(scope.expand(source)).tex


@dataclass(frozen=True)
class _Typesetter:
    scope: Scope
    small: bool = False
    """In an exponent or a limit, where a fraction takes a slash."""

    def piece(self, node: ast.expr) -> Piece:
        match node:
            case ast.Name(id=name):
                return self._name(name)
            case ast.Constant(value=int() | Decimal() as number):
                return _number(number)
            case ast.BinOp(left=left, op=op, right=right):
                return self._arithmetic(left, op, right)
            case ast.UnaryOp(op=ast.Not(), operand=operand):
                return Piece(rf"\neg {self.piece(operand).bracketed().tex}", NOT)
            case ast.UnaryOp(op=op, operand=operand):
                return _signed(SIGNS[type(op)], self.piece(operand))
            case ast.BoolOp(op=op, values=values):
                # Few readers would rely on `and` binding more tightly than `or`.
                parts = [self.piece(value).at(NOT).tex for value in values]
                word = SIGNS[type(op)]
                return Piece(rf" \;\text{{ {word} }}\; ".join(parts), AND if word == "and" else OR)
            case ast.Compare(left=left, ops=ops, comparators=others):
                chain = self.piece(left).tex
                for link, other in zip(ops, others, strict=True):
                    chain += f" {_RELATIONS[type(link)]} {self.piece(other).tex}"
                return Piece(chain, RELATION)
            case ast.Attribute(value=matrix):
                return self._builtin("transpose", [matrix])
            case ast.Call(func=ast.Name(id=name), args=arguments) if name in self.scope.symbols:
                return applied(self._name(name).at(PRODUCT).tex, [self.piece(each) for each in arguments])
            case ast.Call(func=ast.Name(id=name), args=arguments):
                return self._builtin(name, arguments)
        raise TypeError(f"{type(node).__name__} is not part of a formula")

    def _script(self, node: ast.expr) -> str:
        return replace(self, small=True).piece(node).tex

    def _name(self, name: str) -> Piece:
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

    def _arithmetic(self, left: ast.expr, op: ast.operator, right: ast.expr) -> Piece:
        match op:
            case ast.Add() | ast.Sub():
                second = self.piece(right).following(SUM if isinstance(op, ast.Add) else SLASH)
                return Piece(f"{self.piece(left).at(SUM).tex} {SIGNS[type(op)]} {second.tex}", SUM)
            case ast.Div():
                return self._quotient(left, right)
            case ast.Pow():
                return self._power(left, right)
            case ast.Mod():
                return self._builtin("Mod", [left, right])
        return _product(self.piece(left), self.piece(right))

    def _quotient(self, top: ast.expr, bottom: ast.expr) -> Piece:
        if self.small:
            numerator = _closed(self.piece(top).at(PRODUCT))
            return Piece(f"{numerator.tex}/{self.piece(bottom).at(POWER).tex}", SLASH)
        unsigned = _without_minus(top)
        fraction = Piece(rf"\frac{{{self.piece(unsigned or top).tex}}}{{{self.piece(bottom).tex}}}", POWER)
        return _signed("-", fraction) if unsigned else fraction

    def _power(self, base: ast.expr, exponent: ast.expr) -> Piece:
        match base, exponent:
            case ast.Call(func=ast.Name(id=name), args=[argument]), ast.Constant(value=int(power)) if (
                name in layout.POWER_ON_NAME and name not in self.scope.symbols and power > 1
            ):
                return applied(rf"\{name}^{{{power}}}", [self.piece(argument)])
        return Piece(f"{self.piece(base).at(ATOM).tex}^{{{self._script(exponent)}}}", POWER)

    def _builtin(self, name: str, arguments: list[ast.expr]) -> Piece:
        first, *rest = arguments
        match name:
            case _ if name in RANGED:
                return self._ranged(name, first, rest)
            case "Limit":
                return self._limit(*arguments)
            case "Derivative":
                return self._derivative(first, rest)
            case "Piecewise":
                return Piece(_grid("cases", [self._case(*children(case)) for case in arguments]), SUM)
            case "Matrix":
                rows = [[self.piece(entry).tex for entry in children(row)] for row in children(first)]
                return Piece(_grid("pmatrix", rows))
            case "transpose":
                return Piece(rf"{self.piece(first).at(ATOM).tex}^{{\mathsf{{T}}}}", POWER)
            case "Rational":
                return self._quotient(first, rest[0])
            case "exp" if depth(first) <= _MAX_EXPONENT_DEPTH and not self.small:
                return Piece(rf"{_CONSTANTS['E']}^{{{self._script(first)}}}", POWER)
        pieces = [self.piece(argument) for argument in arguments]
        if name == "det" and isinstance(first, ast.Call) and pieces[0].tex.startswith(r"\begin{pmatrix}"):
            return Piece(rf"\det {pieces[0].tex}", PRODUCT, greedy=True)
        return layout.function(name, pieces)

    def _case(self, value: ast.expr, condition: ast.expr) -> list[str]:
        always = isinstance(condition, ast.Constant)
        when = r"\text{otherwise}" if always else rf"\text{{if }} {self.piece(condition).tex}"
        return [self.piece(value).tex, when]

    def _ranged(self, name: str, body: ast.expr, spans: list[ast.expr]) -> Piece:
        written = self.piece(body).following(SLASH).tex
        for variable, low, high in map(children, spans):
            letter, start = self.piece(variable).at(PRODUCT).tex, self._script(low)
            if name == "Integral":
                written = rf"{written} \, \mathrm{{d}}{letter}"
            else:
                start = f"{letter}={start}"
            written = f"{_OPERATORS[name]}_{{{start}}}^{{{self._script(high)}}} {written}"
        return Piece(written, PRODUCT, greedy=True)

    def _limit(
        self, body: ast.expr, variable: ast.expr, point: ast.expr, side: ast.expr | None = None
    ) -> Piece:
        target = replace(self, small=True).piece(point)
        if isinstance(side, ast.Constant) and side.value in ("+", "-"):
            target = Piece(f"{target.at(ATOM).tex}^{{{side.value!s}}}")
        return _operator(rf"\lim_{{{self.piece(variable).tex} \to {target.tex}}}", self.piece(body))

    def _derivative(self, body: ast.expr, steps: list[ast.expr]) -> Piece:
        orders: list[tuple[ast.expr, ast.expr | None]] = []
        for step in steps:
            if isinstance(step, ast.Constant):
                orders[-1] = (orders[-1][0], step)
            else:
                orders.append((step.elts[0], step.elts[1]) if isinstance(step, ast.Tuple) else (step, None))
        partial = len(orders) > 1 or any(map(self._has_several_arguments, ast.walk(body)))
        d = r"\partial " if partial else r"\mathrm{d}"
        operator = ""
        for variable, order in orders:
            letter = self.piece(variable).at(ATOM if order else PRODUCT).tex
            power = f"^{{{self._script(order)}}}" if order else ""
            operator = rf"\frac{{{d.strip()}{power}}}{{{d}{letter}{power}}}{operator}"
        return _operator(operator, self.piece(body))

    def _has_several_arguments(self, node: ast.AST) -> bool:
        match node:
            case ast.Call(func=ast.Name(id=name), args=[_, _, *_]):
                return name in self.scope.symbols
        return False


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


def _without_minus(node: ast.expr) -> ast.expr | None:
    """The product without its leading minus, which then stands before the fraction."""
    match node:
        case ast.UnaryOp(op=ast.USub(), operand=operand):
            return operand
        case ast.BinOp(left=left, op=ast.Mult() as op, right=right) if unsigned := _without_minus(left):
            return ast.BinOp(unsigned, op, right)
    return None


def _grid(environment: str, rows: list[list[str]]) -> str:
    body = r" \\ ".join(" & ".join(row) for row in rows)
    return rf"\begin{{{environment}}} {body} \end{{{environment}}}"
