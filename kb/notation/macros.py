"""Expands macros, within limits."""

import re
from collections import ChainMap
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass

from kb.notation import definitions
from kb.notation.conditions import Conditions
from kb.notation.definitions import DEFINERS, DEFINES, FALSE, TRUE, Macro, Parameter
from kb.notation.tokens import LatexError, Stream, Tokens, is_command, tokenize, written

MAX_EXPANSIONS = 10_000
MAX_GROWTH = 200_000
"""The characters that macros may put into one formula, counting those that are replaced again."""

Macros = Mapping[str, Macro]
"""By name, with its backslash."""
Spend = Callable[[str, int], None]

COMMAND = re.compile(r"\\(?:@?[A-Za-z][A-Za-z@]*|.)", re.DOTALL)


class OverBudgetError(LatexError):
    """Macros went on past a limit."""


@dataclass
class Budget:
    expansions: int = MAX_EXPANSIONS
    growth: int = MAX_GROWTH
    within: "Budget | None" = None
    """A larger one, which pays too."""
    _expanded: int = 0
    _grown: int = 0

    @property
    def is_spent(self) -> bool:
        return self._expanded > self.expansions or self._grown > self.growth

    def spend(self, name: str, characters: int) -> None:
        if self.within:
            self.within.spend(name, characters)
        self._expanded += 1
        self._grown += characters
        if self._expanded > self.expansions:
            raise OverBudgetError(
                f"{name} expands macros more than {self.expansions:,} times, which is the limit"
            )
        if self._grown > self.growth:
            raise OverBudgetError(
                f"at {name}, macros add more than {self.growth:,} characters, which is the limit"
            )


def shared_budget() -> Budget:
    """For all the formulas of one record."""
    return Budget(200_000, 2_000_000)


def expanded(tex: str, macros: Macros, shared: Budget | None = None) -> str:
    """With its own definitions applied and taken out. Raises `LatexError`."""
    names = set(COMMAND.findall(tex))
    if names.isdisjoint(DEFINERS) and not any(name in macros for name in names):
        return tex
    return written(expand(tokenize(tex), macros, budget=Budget(within=shared)))


def defined_in(tex: str, macros: Macros, shared: Budget | None = None) -> dict[str, Macro]:
    """The macros that a formula defines, up to any fault in it."""
    own: dict[str, Macro] = {}
    if DEFINES.search(tex):
        with suppress(LatexError):
            expand(tokenize(tex), macros, own, Budget(within=shared))
    return own


def expand(
    tokens: Tokens, macros: Macros, own: dict[str, Macro] | None = None, budget: Budget | None = None
) -> Tokens:
    """The definitions among the tokens are added to `own`."""
    stream, spend, out = Stream(tokens), (budget or Budget()).spend, list[str]()
    own = {} if own is None else own
    known = ChainMap(own, macros)  # type: ignore[arg-type]
    conditions = Conditions(known, in_mathematics=True)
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
                apply(found, stream, spend)
        elif token == r"\mathpalette":
            command, argument = stream.argument(), stream.argument()
            stream.push([*command, r"\textstyle", "{", *argument, "}"])
            spend(token, len(command) + len(argument))
        elif (cost := conditions.follow(token, stream)) is not None:
            spend(token, cost)
        else:
            out.append(token)
    return out


def apply(macro: Macro, stream: Stream, spend: Spend) -> None:
    """Take its arguments from the stream, and put its body there."""
    if is_command(macro.name):
        stream.skip_spaces()
    try:
        values = {parameter.name: _value(parameter, stream) for parameter in macro.parameters}
    except LatexError as error:
        raise LatexError(f"after {macro.name}, {error}") from None
    sizes = {name: sum(map(len, value)) for name, value in values.items()}
    spend(macro.name, sum(sizes.get(token, len(token)) for token in macro.body))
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
