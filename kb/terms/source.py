"""Writes a term, as it was written, back as source."""

from decimal import Decimal

from kb.terms.term import Term

OR, AND, NOT, COMPARISON, SUM, PRODUCT, SIGN, POWER, ATOM = range(9)
"""How tightly each construct binds."""

_BINDING = {
    "or": OR, "and": AND, "not": NOT, "compare": COMPARISON, "+": SUM, "-": SUM,
    "*": PRODUCT, "/": PRODUCT, "%": PRODUCT, "@": PRODUCT, "pos": SIGN, "neg": SIGN, "**": POWER,
}  # fmt: skip


def binding(term: Term) -> int:
    return _BINDING.get(term.head, ATOM)


def unparse(term: Term) -> str:
    """Source that parses to the same term."""
    level = binding(term)
    match term.head, term.args:
        case "name", _:
            return str(term.value)
        case "number", _ if isinstance(term.value, Decimal):
            text = str(term.value).lower().replace("e+", "e")
            return f"{text}.0" if text.isdecimal() else text
        case "number" | "word", _:
            return repr(term.value)
        case "**", [left, right]:
            return f"{_operand(left, ATOM)}**{_operand(right, SIGN)}"
        case "not", [operand]:
            return f"not {_operand(operand, NOT)}"
        case "neg" | "pos", [operand]:
            return ("-" if term.head == "neg" else "+") + _operand(operand, SIGN)
        case "and" | "or", parts:
            return f" {term.head} ".join([_operand(part, level + 1) for part in parts])
        case "compare", [left, *others]:
            links = [f"{sign} {_operand(other, SUM)}" for sign, other in zip(term.value, others, strict=True)]
            return " ".join([_operand(left, SUM), *links])
        case ".T", [matrix]:
            return (
                f"({unparse(matrix)}).T"
                if matrix.head in ("number", "word")
                else f"{_operand(matrix, ATOM)}.T"
            )
        case "call", arguments:
            return f"{term.value}({_listed(arguments)})"
        case "use", [_, *arguments]:
            return str(term.value.name) + (f"({_listed(tuple(arguments))})" if arguments else "")
        case "index", [matrix, *places]:
            return f"{_operand(matrix, ATOM)}[{_listed(tuple(places))}]"
        case "tuple", items:
            return f"({_listed(items)}{',' if len(items) == 1 else ''})"
        case "list", items:
            return f"[{_listed(items)}]"
    left, right = term.args
    return (
        _operand(left, level) + (f" {term.head} " if level == SUM else term.head) + _operand(right, level + 1)
    )


def _operand(term: Term, least: int) -> str:
    return unparse(term) if binding(term) >= least else f"({unparse(term)})"


def _listed(items: tuple[Term, ...]) -> str:
    return ", ".join([unparse(item) for item in items])
