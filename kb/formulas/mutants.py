"""Small wrong versions of a formula: the slips that a good check should notice."""

import ast
from collections.abc import Iterator
from decimal import Decimal
from itertools import chain, combinations, islice, zip_longest
from typing import NamedTuple

from kb.formulas.scope import Scope
from kb.formulas.source import POWER, SIGNS, binding
from kb.formulas.syntax import children, parse, rebuilt, unparse
from kb.formulas.vocabulary import CONSTANTS, RANGED

MAX_MUTANTS = 20

_OPERATORS: dict[type, tuple[str, ast.operator, str]] = {
    ast.Add: ("sign", ast.Sub(), "− for +"),
    ast.Sub: ("sign", ast.Add(), "+ for −"),
    ast.Mult: ("operator", ast.Div(), "÷ for ×"),
    ast.Div: ("operator", ast.Mult(), "× for ÷"),
    ast.Mod: ("operator", ast.Div(), "÷ for %"),
}
_RELATIONS: dict[type, list[ast.cmpop]] = {
    ast.Lt: [ast.Gt(), ast.LtE()], ast.LtE: [ast.GtE(), ast.Lt()],
    ast.Gt: [ast.Lt(), ast.GtE()], ast.GtE: [ast.LtE(), ast.Gt()],
    ast.Eq: [ast.NotEq()], ast.NotEq: [ast.Eq()],
}  # fmt: skip
_CONFUSED = [
    ("sin", "cos"), ("tan", "cot"), ("sinh", "cosh"), ("tanh", "coth"), ("asin", "acos"), ("erf", "erfc"),
    ("Min", "Max"), ("floor", "ceiling"), ("re", "im"), ("gcd", "lcm"), ("rf", "ff"), ("det", "trace"),
    ("Sum", "Product"), ("lowergamma", "uppergamma"), ("gamma", "factorial"),
]  # fmt: skip
_PARTNERS = dict(_CONFUSED) | {second: first for first, second in _CONFUSED}
_DROPPABLE = ("sqrt", "cbrt", "Abs", "conjugate", "transpose", "factorial", "log")


class Mutant(NamedTuple):
    source: str
    change: str
    """What was altered, in words."""


class _Edit(NamedTuple):
    kind: str
    old: ast.expr
    new: ast.expr
    words: str


def mutants(source: str, scope: Scope) -> list[Mutant]:
    """At most `MAX_MUTANTS`, taking each kind of slip in turn. Raises the source's first `FormulaError`.

    They differ from the source as text, but some may equal it as mathematics.
    """
    for fault in scope.faults(source, relation=None):
        raise fault
    tree = parse(source)
    kinds: dict[str, list[_Edit]] = {}
    for edit in _edits(tree, scope, is_relation=bool(scope.faults(source, relation=False))):
        kinds.setdefault(edit.kind, []).append(edit)
    in_turn = chain.from_iterable(zip_longest(*map(_spread, kinds.values())))
    return list(islice(_valid(tree, filter(None, in_turn), scope), MAX_MUTANTS))


def _valid(tree: ast.expr, edits: Iterator[_Edit], scope: Scope) -> Iterator[Mutant]:
    seen, changes = {unparse(tree)}, set()
    for edit in edits:
        source = unparse(_replaced(tree, edit))
        if source in seen or scope.faults(source, relation=None):
            continue
        seen.add(source)
        change = _described(tree, edit)
        if change in changes:
            change += f", giving `{source}`"
        changes.add(change)
        yield Mutant(source, change)


def _replaced(node: ast.expr, edit: _Edit) -> ast.expr:
    return edit.new if node is edit.old else rebuilt(node, lambda child: _replaced(child, edit))


def _described(tree: ast.expr, edit: _Edit) -> str:
    shown = edit.old
    if not children(shown):
        # A lone number or name does not say where the change is.
        shown = next((node for node in _nodes(tree) if edit.old in children(node)), shown)
    return f"`{unparse(shown)}` → `{unparse(_replaced(shown, edit))}` ({edit.words})"


def _spread(edits: list[_Edit]) -> list[_Edit]:
    """Reordered so that the first few come from all over the formula."""
    order = sorted(range(len(edits)), key=lambda at: at * 0.618034 % 1)
    return [edits[at] for at in order]


def _nodes(node: ast.expr) -> Iterator[ast.expr]:
    yield node
    for child in node.args if isinstance(node, ast.Call) else children(node):
        yield from _nodes(child)


def _edits(tree: ast.expr, scope: Scope, *, is_relation: bool) -> Iterator[_Edit]:
    nodes = list(_nodes(tree))
    for node in nodes:
        yield from _number_edits(node)
        yield from _operator_edits(node)
        yield from _function_edits(node, scope)
        yield from _relation_edits(node)
    yield from _symbol_edits(tree, nodes, scope)
    if is_relation and isinstance(tree, ast.Name):
        yield _Edit("relation", tree, ast.UnaryOp(ast.Not(), tree), "negated")
    sides = [side for node in nodes if isinstance(node, ast.Compare) for side in children(node)]
    for whole in sides if is_relation else [tree]:
        if not isinstance(whole, ast.Constant):
            yield _Edit("factor", whole, _times(2, whole), "doubled")
            yield _Edit("factor", whole, ast.BinOp(whole, ast.Div(), ast.Constant(2)), "halved")
            if not isinstance(whole, ast.UnaryOp):
                yield _Edit("sign", whole, ast.UnaryOp(ast.USub(), whole), "negated")


def _number_edits(node: ast.expr) -> Iterator[_Edit]:
    exponent = node.right if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Pow) else None
    match node:
        case ast.Constant(value=int(number)) if not isinstance(number, bool):
            yield _Edit("constant", node, ast.Constant(number + 1), f"{number + 1} for {number}")
            if number > 1:
                yield _Edit("constant", node, ast.Constant(number - 1), f"{number - 1} for {number}")
        case ast.Constant(value=Decimal() as number):
            wrong = parse(str(number * 2) if number else "1")
            yield _Edit("constant", node, wrong, f"{unparse(wrong)} for {unparse(node)}")
    if exponent is not None:
        for op, step, words in ((ast.Add(), 1, "exponent one more"), (ast.Sub(), -1, "exponent one less")):
            match exponent:
                case ast.Constant(value=int(number)):
                    wrong = parse(str(number + step))
                case _:
                    wrong = ast.BinOp(exponent, op, ast.Constant(1))
            yield _Edit("exponent", exponent, wrong, words)


def _operator_edits(node: ast.expr) -> Iterator[_Edit]:
    match node:
        case ast.UnaryOp(op=ast.USub(), operand=operand):
            yield _Edit("sign", node, operand, "sign dropped")
        case ast.Attribute(value=matrix):
            yield _Edit("function", node, matrix, "transpose dropped")
        case ast.BinOp(left=left, op=ast.MatMult() as op, right=right):
            yield _Edit("operator", node, ast.BinOp(right, op, left), "factors swapped")
        case ast.BinOp(left=left, op=op, right=right) if type(op) in _OPERATORS:
            kind, wrong, words = _OPERATORS[type(op)]
            yield _Edit(kind, node, ast.BinOp(left, wrong, right), words)
            part = "term" if kind == "sign" else "factor"
            yield _Edit(f"dropped {part}", node, left, f"{part} dropped")
            if not isinstance(op, ast.Div | ast.Mod):
                rest = ast.UnaryOp(ast.USub(), right) if isinstance(op, ast.Sub) else right
                yield _Edit(f"dropped {part}", node, rest, f"{part} dropped")


def _function_edits(node: ast.expr, scope: Scope) -> Iterator[_Edit]:
    match node:
        case ast.Call(func=ast.Name(id=name), args=arguments) if name not in scope.symbols:
            if name in _PARTNERS and _PARTNERS[name] not in scope.symbols:
                wrong = ast.Call(ast.Name(_PARTNERS[name]), arguments, [])
                yield _Edit("function", node, wrong, f"{_PARTNERS[name]} for {name}")
            if name in _DROPPABLE:
                yield _Edit("function", node, arguments[0], f"{name} dropped")
            for span in arguments[1:] if name in RANGED else []:
                end = children(span)[-1]
                if not isinstance(end, ast.Constant) and unparse(end) != "oo":
                    shorter = ast.BinOp(end, ast.Sub(), ast.Constant(1))
                    yield _Edit("range", end, shorter, "range one shorter")


def _relation_edits(node: ast.expr) -> Iterator[_Edit]:
    match node:
        case ast.Compare(left=left, ops=ops, comparators=others):
            for at, op in enumerate(ops):
                for wrong in _RELATIONS[type(op)]:
                    altered = ast.Compare(left, [*ops[:at], wrong, *ops[at + 1 :]], others)
                    yield _Edit("relation", node, altered, f"{SIGNS[type(wrong)]} for {SIGNS[type(op)]}")
        case ast.BoolOp(op=op, values=values):
            other = ast.Or() if isinstance(op, ast.And) else ast.And()
            words = f"'{SIGNS[type(other)]}' for '{SIGNS[type(op)]}'"
            yield _Edit("relation", node, ast.BoolOp(other, values), words)
        case ast.UnaryOp(op=ast.Not(), operand=operand):
            yield _Edit("relation", node, operand, "'not' dropped")


def _symbol_edits(tree: ast.expr, nodes: list[ast.expr], scope: Scope) -> Iterator[_Edit]:
    bound = {variable.id for node in nodes if isinstance(variable := _variable(node), ast.Name)}
    constants = set(CONSTANTS) - set(scope.symbols) - set(scope.formulas)
    names = [node for node in nodes if isinstance(node, ast.Name) and node.id not in constants]
    free = dict.fromkeys(name.id for name in names if name.id not in bound)
    for one, other in islice(combinations(free, 2), MAX_MUTANTS):
        yield _Edit("swap", tree, _swapped(tree, {one: other, other: one}), f"{one} and {other} swapped")
    powered = {part for node in nodes if binding(node) == POWER for part in children(node)}
    for name in names:
        if name not in powered:
            yield _Edit("exponent", name, ast.BinOp(name, ast.Pow(), ast.Constant(2)), f"{name.id} squared")


def _variable(node: ast.expr) -> ast.expr | None:
    """The variable that the node binds, if it is a range or a limit."""
    match node:
        case ast.Tuple(elts=[variable, _, _]) | ast.Call(func=ast.Name(id="Limit"), args=[_, variable, *_]):
            return variable
    return None


def _swapped(node: ast.expr, names: dict[str, str]) -> ast.expr:
    if isinstance(node, ast.Name):
        return ast.Name(names.get(node.id, node.id))
    return rebuilt(node, lambda child: _swapped(child, names))


def _times(factor: int, node: ast.expr) -> ast.expr:
    """The factor joins the front of a product, so that `x*y` doubled reads `2*x*y`."""
    if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Mult | ast.Div):
        return ast.BinOp(_times(factor, node.left), node.op, node.right)
    return ast.BinOp(ast.Constant(factor), ast.Mult(), node)
