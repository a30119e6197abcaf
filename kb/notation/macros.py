"""Expands macros, within limits."""

import re
from collections import ChainMap
from collections.abc import Iterable, Mapping
from contextlib import suppress

from kb.notation import definitions
from kb.notation.definitions import DEFINERS, DEFINES, FALSE, NO_VALUE, TRUE, Macro, Parameter
from kb.notation.tokens import LatexError, Stream, Tokens, is_command, tokenize, written

MAX_EXPANSIONS = 10_000
MAX_GROWTH = 200_000
"""The characters that macros may put into one formula, counting those that are replaced again."""

Macros = Mapping[str, Macro]
"""By name, with its backslash."""

COMMAND = re.compile(r"\\(?:@?[A-Za-z][A-Za-z@]*|.)", re.DOTALL)
_TESTS = {"Boolean": ([TRUE], True), "NoValue": ([NO_VALUE], True), "Value": ([NO_VALUE], False)}
CONDITIONALS = {
    rf"\If{test}{branches}": (*_TESTS[test], branches) for test in _TESTS for branches in ("TF", "T", "F")
} | {r"\@ifstar": ([TRUE], True, "TF")}


class Budget:
    """Raises `LatexError` once it is spent."""

    def __init__(self, expansions: int = MAX_EXPANSIONS, growth: int = MAX_GROWTH) -> None:
        self._limits, self._expansions, self._growth = (expansions, growth), 0, 0

    def spend(self, name: str, characters: int) -> None:
        self._expansions += 1
        self._growth += characters
        expansions, growth = self._limits
        if self._expansions > expansions:
            raise LatexError(
                f"it expands macros more than {expansions:,} times, which is the limit, at {name}"
            )
        if self._growth > growth:
            raise LatexError(f"its macros add more than {growth:,} characters, which is the limit, at {name}")


def expanded(tex: str, macros: Macros) -> str:
    """With its own definitions applied and taken out. Raises `LatexError`."""
    names = set(COMMAND.findall(tex))
    if names.isdisjoint(DEFINERS) and not any(name in macros for name in names):
        return tex
    return written(expand(tokenize(tex), macros))


def defined_in(tex: str, macros: Macros) -> dict[str, Macro]:
    """The macros that a formula defines, up to any fault in it."""
    own: dict[str, Macro] = {}
    if DEFINES.search(tex):
        with suppress(LatexError):
            expand(tokenize(tex), macros, own)
    return own


def expand(tokens: Tokens, macros: Macros, own: dict[str, Macro] | None = None) -> Tokens:
    """The definitions among the tokens are added to `own`."""
    stream, budget, out = Stream(tokens), Budget(), list[str]()
    own = {} if own is None else own
    known = ChainMap(own, macros)  # type: ignore[arg-type]
    while stream:
        token = stream.take()
        if token[0] != "\\":
            out.append(token)
        elif token in DEFINERS:
            macro = definitions.read(token, stream, known)
            if definitions.takes_effect(token, macro, known):
                own[macro.name] = macro
        elif found := own.get(token) or macros.get(token):
            if found.is_alias:
                out += found.body
            else:
                apply(found, stream, budget)
        elif token in CONDITIONALS:
            choose(token, stream, budget)
        else:
            out.append(token)
    return out


def apply(macro: Macro, stream: Stream, budget: Budget) -> None:
    """Take its arguments from the stream, and put its body there."""
    if is_command(macro.name) and r"\xspace" not in macro.body:
        stream.skip_spaces()
    try:
        values = {parameter.name: _value(parameter, stream) for parameter in macro.parameters}
    except LatexError as error:
        raise LatexError(f"after {macro.name}, {error}") from None
    sizes = {name: sum(map(len, value)) for name, value in values.items()}
    budget.spend(macro.name, sum(sizes.get(token, len(token)) for token in macro.body))
    stream.push([each for token in macro.body for each in values.get(token, (token,))])


def _value(parameter: Parameter, stream: Stream) -> Tokens:
    match parameter.kind:
        case "star":
            return [TRUE if stream.skip("*") else FALSE]
        case "optional":
            return list(parameter.tokens) if (given := stream.optional()) is None else given
        case "until":
            return stream.until(parameter.tokens[0])
        case "literal":
            if stream.argument() != list(parameter.tokens):
                raise LatexError(f"a '{parameter.tokens[0]}' is missing")
            return []
    return stream.argument()


def choose(conditional: str, stream: Stream, budget: Budget) -> None:
    """Put in the stream the branch that one of `CONDITIONALS` takes."""
    wanted, if_equal, kinds = CONDITIONALS[conditional]
    value = None if conditional == r"\@ifstar" else stream.argument()
    branches = {kind: stream.argument() for kind in kinds}
    holds = stream.skip("*") if value is None else (value == wanted) == if_equal
    stream.push(branch := branches.get("T" if holds else "F", []))
    budget.spend(conditional, sum(map(len, branch)))


def reached(names: Iterable[str], macros: Macros) -> dict[str, Macro]:
    """The macros among these names, and those that they use in turn."""
    found: dict[str, Macro] = {}
    waiting = list(names)
    while waiting:
        if (name := waiting.pop()) in macros and name not in found:
            macro = found[name] = macros[name]
            if not macro.is_alias:
                waiting += [*macro.body, *(token for each in macro.parameters for token in each.tokens)]
    return found
