"""Writes a formula's tree back as source."""

import ast
from decimal import Decimal

OR, AND, NOT, COMPARISON, SUM, PRODUCT, SIGN, POWER, ATOM = range(9)
"""How tightly each construct binds."""

SIGNS: dict[type, str] = {
    ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/", ast.Mod: "%", ast.MatMult: "@", ast.Pow: "**",
    ast.UAdd: "+", ast.USub: "-", ast.Not: "not", ast.And: "and", ast.Or: "or",
    ast.Eq: "==", ast.NotEq: "!=", ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">=",
}  # fmt: skip
_BINDING: dict[type, int] = {
    ast.Or: OR, ast.And: AND, ast.Not: NOT, ast.Add: SUM, ast.Sub: SUM,
    ast.UAdd: SIGN, ast.USub: SIGN, ast.Pow: POWER,
}  # fmt: skip


def binding(node: ast.expr) -> int:
    if isinstance(node, ast.BinOp | ast.UnaryOp | ast.BoolOp):
        return _BINDING.get(type(node.op), PRODUCT)
    return COMPARISON if isinstance(node, ast.Compare) else ATOM


def unparse(tree: ast.expr) -> str:
    """Source that parses to the same tree."""
    match tree:
        case ast.Name(id=name):
            return name
        case ast.Constant(value=Decimal() as number):
            text = str(number).lower().replace("e+", "e")
            return f"{text}.0" if text.isdecimal() else text
        case ast.Constant(value=value):
            return repr(value)
        case ast.BinOp(left=left, op=ast.Pow(), right=right):
            return f"{_operand(left, ATOM)}**{_operand(right, SIGN)}"
        case ast.BinOp(left=left, op=op, right=right):
            level = binding(tree)
            sign = f" {SIGNS[type(op)]} " if level == SUM else SIGNS[type(op)]
            return _operand(left, level) + sign + _operand(right, level + 1)
        case ast.UnaryOp(op=ast.Not(), operand=operand):
            return f"not {_operand(operand, NOT)}"
        case ast.UnaryOp(op=op, operand=operand):
            return SIGNS[type(op)] + _operand(operand, SIGN)
        case ast.BoolOp(op=op, values=values):
            return f" {SIGNS[type(op)]} ".join([_operand(value, binding(tree) + 1) for value in values])
        case ast.Compare(left=left, ops=ops, comparators=others):
            links = [
                f"{SIGNS[type(op)]} {_operand(other, SUM)}" for op, other in zip(ops, others, strict=True)
            ]
            return " ".join([_operand(left, SUM), *links])
        case ast.Attribute(value=ast.Constant() as value):
            return f"({unparse(value)}).T"
        case ast.Attribute(value=value):
            return f"{_operand(value, ATOM)}.T"
        case ast.Call(func=function, args=arguments):
            return f"{unparse(function)}({_listed(arguments)})"
        case ast.Tuple(elts=items):
            return f"({_listed(items)}{',' if len(items) == 1 else ''})"
        case ast.List(elts=items):
            return f"[{_listed(items)}]"
    raise TypeError(f"{type(tree).__name__} is not part of a formula")


def _operand(node: ast.expr, least: int) -> str:
    return unparse(node) if binding(node) >= least else f"({unparse(node)})"


def _listed(items: list[ast.expr]) -> str:
    return ", ".join([unparse(item) for item in items])
