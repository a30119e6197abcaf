"""What a written term shows of itself without being typed: its rough shape, and what it binds."""

from collections.abc import Mapping

from kb.terms.source import unparse
from kb.terms.term import Term, walk
from kb.terms.types import shape_of
from kb.terms.vocabulary import RANGED


def shape(node: Term, symbols: Mapping[str, str]) -> tuple[str, ...]:
    """The rows and columns of what looks like a matrix, and else nothing. It checks nothing."""
    name = node.value if node.head == "call" and node.value not in symbols else node.head
    match name, node.args:
        case "name", []:
            return shape_of(symbols.get(node.value, ""))
        case "eye" | "ones", [_, *_] as sizes:
            return unparse(sizes[0]), unparse(sizes[-1])
        case "Matrix", [Term("list", [row, *_] as rows)]:
            return str(len(rows)), str(len(row.args))
        case ".T" | "transpose", [matrix]:
            return shape(matrix, symbols)[::-1]
        case "*" | "@", [left, right]:
            first, second = shape(left, symbols), shape(right, symbols)
            if ("1", "1") in (first, second):
                return second if first == ("1", "1") else first
            return (first[0], second[1]) if first and second else first or second
        case "+" | "-", [left, right]:
            return shape(left, symbols) or shape(right, symbols)
        case "use", [body, *arguments]:
            shapes = [", ".join(shape(argument, symbols)) for argument in arguments]
            bound = {p: f"matrix({sizes})" for p, sizes in zip(node.value.parameters, shapes, strict=False)}
            return shape(body, {**dict(node.value.symbols or symbols), **bound})
        case "/" | "**" | "neg" | "pos" | "Sum" | "Expectation" | "Piecewise" | "tuple", [part, *_]:
            return shape(part, symbols)
    return ()


def variables(tree: Term) -> set[str]:
    """The names that some range or limit in it binds."""
    return {each.value for node in walk(tree) for each in _variables(node) if each.head == "name"}


def free_names(node: Term) -> set[str]:
    """The names that stand bare in it, outside every range or limit that binds them."""
    if node.head == "name":
        return {node.value}
    if not (own := _variables(node)):
        return {name for part in node.args for name in free_names(part)}
    body, *rest = node.args
    bound = {variable.value for variable in own}
    if node.value == "Limit":
        return free_names(body) - bound | {name for part in rest[1:] for name in free_names(part)}
    names = free_names(body)
    # ForAll's first range is the outermost, and a sum's the innermost.
    for span in rest[::-1] if node.value == "ForAll" else rest:
        variable, *ends = span.args if span.head == "tuple" and span.args else (span, span)
        names = names - {variable.value} | {name for end in ends for name in free_names(end)}
    return names


def _variables(node: Term) -> list[Term]:
    if node.head == "call" and node.value in (*RANGED, "ForAll"):
        return [span.args[0] for span in node.args[1:] if span.head == "tuple" and span.args]
    return list(node.args[1:2]) if node.head == "call" and node.value == "Limit" else []
