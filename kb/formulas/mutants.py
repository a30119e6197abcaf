"""Small wrong versions of a formula: the slips that a good check should notice."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from decimal import Decimal
from itertools import chain, combinations, islice, product, zip_longest
from typing import NamedTuple

from kb.formulas.outline import shape, variables
from kb.formulas.shapes import has_shapes, shape_fault
from kb.formulas.usage import faults, require_sound
from kb.terms.parser import parse
from kb.terms.scope import Scope
from kb.terms.source import unparse
from kb.terms.term import Term, rebuilt, walk
from kb.terms.types import shape_of
from kb.terms.vocabulary import CONSTANTS, GROWTH, RANGED

MAX_MUTANTS = 20

_OPERATORS = {
    "+": ("sign", "-", "− for +"),
    "-": ("sign", "+", "+ for −"),
    "*": ("operator", "/", "÷ for ×"),
    "/": ("operator", "*", "× for ÷"),
    "%": ("operator", "/", "÷ for %"),
}
_RELATIONS = {
    "<": [">", "<="],
    "<=": [">=", "<"],
    ">": ["<", ">="],
    ">=": ["<=", ">"],
    "==": ["!="],
    "!=": ["=="],
}
_CONFUSED = [
    ("sin", "cos"), ("tan", "cot"), ("sinh", "cosh"), ("tanh", "coth"), ("asin", "acos"), ("erf", "erfc"),
    ("Min", "Max"), ("floor", "ceiling"), ("re", "im"), ("gcd", "lcm"), ("rf", "ff"), ("det", "trace"),
    ("Sum", "Product"), ("lowergamma", "uppergamma"), ("gamma", "factorial"), ("norm", "opnorm"),
    ("Variance", "Expectation"), ("psd", "pd"), ("BigO", "LittleO"), ("Implies", "Equivalent"),
    ("independent", "same_law"),
]  # fmt: skip
_PARTNERS = {
    **dict(_CONFUSED),
    **{second: first for first, second in _CONFUSED},
    **{"mineig": "opnorm", "symmetric": "psd", "invertible": "pd", "Asymptotic": "LittleO"},
}
_DROPPABLE = ("sqrt", "cbrt", "Abs", "conjugate", "transpose", "factorial", "log", "Expectation")
_MAX_GUESSES = 64
"""At the types of a formula's parameters."""


class Mutant(NamedTuple):
    source: str
    change: str
    """What was altered, in words."""


class _Edit(NamedTuple):
    kind: str
    old: Term
    new: Term
    words: str


def mutants(source: str, scope: Scope, parameters: Sequence[str] = ()) -> list[Mutant]:
    """At most `MAX_MUTANTS`, taking each kind of slip in turn. Raises the source's first `FormulaError`.

    They differ from the source as text, but some may equal it as mathematics.
    """
    require_sound(source, scope, parameters=parameters)
    scope = with_parameters(source, scope, parameters)
    tree = parse(source)
    kinds: dict[str, list[_Edit]] = {}
    is_relation = bool(faults(source, scope, relation=False, parameters=parameters))
    for edit in _edits(tree, scope, is_relation=is_relation):
        kinds.setdefault(edit.kind, []).append(edit)
    in_turn = chain.from_iterable(zip_longest(*map(_spread, kinds.values())))
    return list(islice(_valid(tree, filter(None, in_turn), scope, parameters), MAX_MUTANTS))


def with_parameters(source: str, scope: Scope, parameters: Sequence[str]) -> Scope:
    """Parameters have no types, so they get the first that fit, which allow the fewest mutants."""

    def typed(kinds: Sequence[str]) -> Scope:
        return replace(scope, symbols={**scope.symbols, **dict(zip(parameters, kinds, strict=True))})

    plain = typed(["real"] * len(parameters))
    if not parameters or not has_shapes(source, plain):
        return plain
    kinds = ["vector", *dict.fromkeys(filter(shape_of, scope.symbols.values())), "real", "integer"]
    guesses = map(typed, islice(product(kinds, repeat=len(parameters)), _MAX_GUESSES))
    fitting = (guess for guess in guesses if not shape_fault(source, guess))
    return next(fitting, plain)


def _valid(tree: Term, edits: Iterator[_Edit], scope: Scope, parameters: Sequence[str]) -> Iterator[Mutant]:
    seen, changes = {unparse(tree)}, set()
    # A formula may fit only where it is used, as inside a sum.
    fits = not shape_fault(unparse(tree), scope)
    for edit in edits:
        source = unparse(_replaced(tree, edit))
        if source in seen or faults(source, scope, relation=None, parameters=parameters):
            continue
        if fits and shape_fault(source, scope):
            continue
        seen.add(source)
        change = _described(tree, edit)
        if change in changes:
            change += f", giving `{source}`"
        changes.add(change)
        yield Mutant(source, change)


def _replaced(node: Term, edit: _Edit) -> Term:
    return edit.new if node is edit.old else rebuilt(node, lambda child: _replaced(child, edit))


def _described(tree: Term, edit: _Edit) -> str:
    shown = edit.old
    if not shown.args:
        # A lone number or name does not say where the change is.
        shown = next((node for node in walk(tree) if any(arg is edit.old for arg in node.args)), shown)
    return f"`{unparse(shown)}` → `{unparse(_replaced(shown, edit))}` ({edit.words})"


def _spread(edits: list[_Edit]) -> list[_Edit]:
    """Reordered so that the first few come from all over the formula."""
    order = sorted(range(len(edits)), key=lambda at: at * 0.618034 % 1)
    return [edits[at] for at in order]


def _node(head: str, *args: Term | int) -> Term:
    return Term(head, tuple(arg if isinstance(arg, Term) else Term("number", (), arg) for arg in args))


def _edits(tree: Term, scope: Scope, *, is_relation: bool) -> Iterator[_Edit]:
    nodes = list(walk(tree))
    for node in nodes:
        yield from _number_edits(node)
        yield from _operator_edits(node)
        yield from _function_edits(node, scope)
        yield from _relation_edits(node)
        yield from _matrix_edits(node, scope)
    yield from _symbol_edits(tree, nodes, scope)
    if is_relation and tree.head in ("name", "call"):
        yield _Edit("relation", tree, _node("not", tree), "negated")
    sides = [side for node in nodes if node.head == "compare" for side in node.args]
    for whole in sides if is_relation else [tree]:
        if whole.head != "number":
            yield _Edit("factor", whole, _doubled(whole), "doubled")
            yield _Edit("factor", whole, _node("/", whole, 2), "halved")
            if whole.head not in ("neg", "pos"):
                yield _Edit("sign", whole, _node("neg", whole), "negated")


def _number_edits(node: Term) -> Iterator[_Edit]:
    match node:
        case Term("number", value=int(number)):
            for other in (number + 1, number - 1) if number > 1 else (number + 1,):
                yield _Edit("constant", node, Term("number", (), other), f"{other} for {number}")
        case Term("number", value=Decimal() as number):
            wrong = parse(str(number * 2) if number else "1")
            yield _Edit("constant", node, wrong, f"{unparse(wrong)} for {unparse(node)}")
        case Term("**", [_, exponent]):
            for sign, step, words in (("+", 1, "exponent one more"), ("-", -1, "exponent one less")):
                whole = exponent.head == "number" and isinstance(exponent.value, int)
                wrong = parse(str(exponent.value + step)) if whole else _node(sign, exponent, 1)
                yield _Edit("exponent", exponent, wrong, words)


def _operator_edits(node: Term) -> Iterator[_Edit]:
    match node.head, node.args:
        case "neg", [operand]:
            yield _Edit("sign", node, operand, "sign dropped")
        case ".T", [matrix]:
            yield _Edit("function", node, matrix, "transpose dropped")
        case "@", [left, right]:
            yield _Edit("operator", node, _node("@", right, left), "factors swapped")
        case head, [left, right] if head in _OPERATORS:
            kind, wrong, words = _OPERATORS[head]
            yield _Edit(kind, node, _node(wrong, left, right), words)
            part = "term" if kind == "sign" else "factor"
            yield _Edit(f"dropped {part}", node, left, f"{part} dropped")
            if head not in ("/", "%"):
                rest = _node("neg", right) if head == "-" else right
                yield _Edit(f"dropped {part}", node, rest, f"{part} dropped")


def _function_edits(node: Term, scope: Scope) -> Iterator[_Edit]:
    if node.head != "call" or _is_declared(name := node.value, scope):
        return
    # The two norms of a row or a column are equal.
    same = name in ("norm", "opnorm") and "1" in shape(node.args[0], scope.symbols)
    if name in _PARTNERS and not _is_declared(_PARTNERS[name], scope) and not same:
        yield _Edit(
            "function", node, Term("call", node.args, _PARTNERS[name]), f"{_PARTNERS[name]} for {name}"
        )
    if name in ("inner", "Covariance"):
        for kept in node.args:
            yield _Edit("argument", node, Term("call", (kept, kept), name), "one argument twice")
    if name == "inner":
        norms = [Term("call", (each,), "norm") for each in node.args]
        yield _Edit("function", node, _node("*", *norms), "norms for the inner product")
    if name in ("Implies", *GROWTH[:2]):
        turned = Term("call", (node.args[1], node.args[0], *node.args[2:]), name)
        yield _Edit("argument", node, turned, "sides swapped")
    if name in _DROPPABLE:
        yield _Edit("function", node, node.args[0], f"{name} dropped")
    for span in node.args[1:] if name in (*RANGED, "ForAll") else ():
        if span.args and (end := span.args[-1]).head != "number" and unparse(end) != "oo":
            yield _Edit("range", end, _node("-", end, 1), "range one shorter")


def _is_declared(name: str, scope: Scope) -> bool:
    return name in scope.symbols or scope.is_formula(name)


def _matrix_edits(node: Term, scope: Scope) -> Iterator[_Edit]:
    match node.head, node.args:
        case "*", [left, right] if shape(left, scope.symbols) and shape(right, scope.symbols):
            yield _Edit("matrix", node, _node("*", right, left), "factors swapped")
        case "index", [matrix, row, column]:
            yield _Edit("matrix", node, _node("index", matrix, column, row), "indices swapped")
    for factor in node.args if node.head in ("*", "@") else ():
        if factor.head == "name" and shape(factor, scope.symbols):
            yield _Edit("transpose", factor, _node(".T", factor), f"{factor.value} transposed")


def _relation_edits(node: Term) -> Iterator[_Edit]:
    match node.head:
        case "compare":
            for at, sign in enumerate(node.value):
                for wrong in _RELATIONS[sign]:
                    altered = Term("compare", node.args, (*node.value[:at], wrong, *node.value[at + 1 :]))
                    yield _Edit("relation", node, altered, f"{wrong} for {sign}")
        case "and" | "or":
            other = "or" if node.head == "and" else "and"
            yield _Edit("relation", node, Term(other, node.args), f"'{other}' for '{node.head}'")
        case "not":
            yield _Edit("relation", node, node.args[0], "'not' dropped")


def _symbol_edits(tree: Term, nodes: list[Term], scope: Scope) -> Iterator[_Edit]:
    bound = variables(tree)
    constants = {name for name in CONSTANTS if not _is_declared(name, scope)}
    names = [node for node in nodes if node.head == "name" and node.value not in constants]
    free = dict.fromkeys(name.value for name in names if name.value not in bound)
    for one, other in islice(combinations(free, 2), MAX_MUTANTS):
        yield _Edit("swap", tree, _swapped(tree, {one: other, other: one}), f"{one} and {other} swapped")
    powered = {id(part) for node in nodes if node.head == "**" for part in node.args}
    for name in names:
        if id(name) not in powered:
            yield _Edit("exponent", name, _node("**", name, 2), f"{name.value} squared")


def _swapped(node: Term, names: dict[str, str]) -> Term:
    if node.head == "name":
        return Term("name", (), names.get(node.value, node.value))
    return rebuilt(node, lambda child: _swapped(child, names))


def _doubled(node: Term) -> Term:
    """The factor joins the front of a product, so that `x*y` doubled reads `2*x*y`."""
    if node.head in ("*", "/"):
        return _node(node.head, _doubled(node.args[0]), node.args[1])
    return _node("*", 2, node)
