r"""Reads the commands that define a macro: `\newcommand`, `\def` and their relatives."""

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from kb.notation.tokens import LatexError, Stream, Tokens, tokenize, written

TRUE, FALSE, NO_VALUE = r"\BooleanTrue", r"\BooleanFalse", r"\NoValue"


class Parameter(NamedTuple):
    name: str
    """As the body has it: `#1`."""
    kind: Literal["needed", "optional", "star", "until", "literal"]
    tokens: tuple[str, ...] = ()
    """An optional one's default, or the text that must come."""


@dataclass(frozen=True)
class Macro:
    name: str
    parameters: tuple[Parameter, ...]
    body: tuple[str, ...]
    is_alias: bool = False
    r"""Made by `\let` from what was no macro. Its body is never expanded, even if that is defined later."""
    source: str = field(default="", compare=False)
    copied: "Macro | None" = field(default=None, compare=False)
    r"""What `\let` made it from."""


_Parts = tuple[list[Parameter], Tokens]


def read(command: str, stream: Stream, known: Mapping[str, Macro]) -> Macro:
    """The definition that follows one of `DEFINERS`. Raises `LatexError`."""
    is_starred = stream.skip("*")
    name = stream.word()
    if name[:1] != "\\" or tokenize(name) != [name]:
        raise LatexError(f"{command} needs a command's name, and has '{name[:40]}'")
    if command == r"\let":
        stream.skip("=")
        stream.skip_spaces()
        source = written([command, name, original := stream.single()])
        if old := known.get(original):
            return Macro(name, old.parameters, old.body, old.is_alias, source, old)
        return Macro(name, (), (original,), True, source)
    noted = _Noted(stream)
    parameters, body = _READERS[command](noted, is_starred)
    if unknown := {t for t in body if t[0] == "#" and t[1:].isdecimal()} - {p.name for p in parameters}:
        raise LatexError(f"{name} uses {min(unknown)}, and has no such argument")
    head = [command, name] if command.endswith("def") else [command, "*" * is_starred, "{", name, "}"]
    source = " ".join(written([*head, *noted.tokens]).split())
    return Macro(name, tuple(parameters), tuple(" " if t.isspace() else t for t in body), False, source)


def read_all(tex: str, known: dict[str, Macro]) -> Iterator[Macro]:
    """Each definition in a text that holds nothing else. It is also added to `known`."""
    stream = Stream(tokenize(tex))
    while stream:
        if (token := stream.take()) in DEFINERS:
            macro = read(token, stream, known)
            if takes_effect(token, macro, known):
                known[macro.name] = macro
                yield macro
        elif token.strip() not in ("", "$", r"\makeatletter", r"\makeatother"):
            raise LatexError(f"'{token}' starts no definition, as \\newcommand or \\def does")


def takes_effect(command: str, macro: Macro, known: Mapping[str, Macro]) -> bool:
    return not (command.lower().startswith(r"\provide") and macro.name in known)


class _Noted(Stream):
    """Keeps what is taken from another stream."""

    def __init__(self, stream: Stream) -> None:
        self.rest, self.tokens, self._stream = stream.rest, list[str](), stream

    def take(self) -> str:
        self.tokens.append(self._stream.take())
        return self.tokens[-1]


def counted_parameters(stream: Stream) -> list[Parameter]:
    """Those of `[2][default]`."""
    count = written(stream.optional() or "0").strip()
    if len(count) != 1 or count not in "0123456789":
        raise LatexError(f"'{count[:40]}' is not a number of arguments")
    parameters = [Parameter(f"#{n}", "needed") for n in range(1, int(count) + 1)]
    if parameters and (default := stream.optional()) is not None:
        parameters[0] = Parameter("#1", "optional", tuple(default))
    return parameters


def _command(stream: Stream, is_starred: bool) -> _Parts:
    return counted_parameters(stream), stream.argument()


def _def(stream: Stream, is_starred: bool) -> _Parts:
    parameters: list[Parameter] = []
    stream.skip_spaces()
    while (token := stream.single()) != "{":
        if len(parameters) > 50:
            raise LatexError(r"a \def has no body")
        if token[0] == "#":
            parameters.append(Parameter(token, "needed"))
        elif parameters and parameters[-1].kind == "needed":
            parameters[-1] = Parameter(parameters[-1].name, "until", (token,))
        elif not token.isspace():
            parameters.append(Parameter("", "literal", (token,)))
    return parameters, stream.until("}")


def _document_command(stream: Stream, is_starred: bool) -> _Parts:
    kinds, body = Stream([t for t in stream.argument() if t.strip(" \n+!")]), stream.argument()
    parameters: list[Parameter] = []
    while kinds:
        name, kind = f"#{len(parameters) + 1}", kinds.single()
        if kind in ("m", "s"):
            parameters.append(Parameter(name, "needed" if kind == "m" else "star"))
        elif kind in ("o", "O"):
            parameters.append(
                Parameter(name, "optional", (NO_VALUE,) if kind == "o" else (*kinds.argument(),))
            )
        else:
            raise LatexError(f"an argument of kind '{kind}' is not supported; m, o, O and s are")
    return parameters, body


def _operator(stream: Stream, is_starred: bool) -> _Parts:
    return [], [r"\operatorname", *"*" * is_starred, "{", *stream.argument(), "}"]


def _delimited(parameters: list[Parameter], left: Tokens, inner: Tokens, right: Tokens) -> _Parts:
    """With a star the delimiters grow, and an optional argument gives their size."""
    left, right = left or ["."], right or ["."]
    grown = [r"\left", *left, *inner, r"\right", *right]
    plain = [t for t in left if t != "."] + inner + [t for t in right if t != "."]
    sized = [r"\IfNoValueTF", "{", "#[", "}", "{", *plain, "}", "{", "#[", *left, *inner, "#[", *right, "}"]
    before = [Parameter("#*", "star"), Parameter("#[", "optional", (NO_VALUE,))]
    return before + parameters, [r"\IfBooleanTF", "#*", "{", *grown, "}", "{", *sized, "}"]


def _pair(stream: Stream, is_starred: bool) -> _Parts:
    return _delimited([Parameter("#1", "needed")], stream.argument(), ["#1"], stream.argument())


def _pair_with_body(stream: Stream, is_starred: bool) -> _Parts:
    parameters, left, right = counted_parameters(stream), stream.argument(), stream.argument()
    return _delimited(parameters, left, stream.argument(), right)


def _pair_with_ends(stream: Stream, is_starred: bool) -> _Parts:
    parameters = counted_parameters(stream)
    before, left, right, after, inner = (stream.argument() for _ in range(5))
    parameters, body = _delimited(parameters, left, inner, right)
    return parameters, before + body + after


def _alphabet(stream: Stream, is_starred: bool) -> _Parts:
    """Only the font's weight and shape can be followed."""
    _, family, weight, shape = (stream.word() for _ in range(4))
    fonts = {"pzc": r"\mathcal", "bbold": r"\mathbb", "bbm": r"\mathbb", "dsrom": r"\mathbb"}
    font = fonts.get(family) or (
        r"\mathbf" if weight[:1] == "b" else r"\mathrm" if shape == "n" else r"\mathit"
    )
    return [], [r"\mathsf" if "ss" in family or "sf" in family else font]


_READERS: dict[str, Callable[[Stream, bool], _Parts]] = {
    **dict.fromkeys(
        (r"\newcommand", r"\renewcommand", r"\providecommand", r"\DeclareRobustCommand", r"\newrobustcmd"),
        _command,
    ),
    **dict.fromkeys((r"\def", r"\gdef"), _def),
    **{rf"\{verb}DocumentCommand": _document_command for verb in ("New", "Renew", "Provide", "Declare")},
    r"\DeclareMathOperator": _operator,
    r"\DeclarePairedDelimiter": _pair,
    r"\DeclarePairedDelimiterX": _pair_with_body,
    r"\DeclarePairedDelimiterXPP": _pair_with_ends,
    r"\DeclareMathAlphabet": _alphabet,
}
DEFINERS = frozenset({*_READERS, r"\let"})
DEFINES = re.compile(rf"\\(?:{'|'.join(sorted(name[1:] for name in DEFINERS))})(?![A-Za-z])")
