"""Respells the TeX of real papers in the part of it that the typesetting library reads."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache
from importlib.resources import files

from kb.notation.definitions import Macro, read_all
from kb.notation.macros import Macros
from kb.notation.tokens import Stream, Tokens, is_command, tokenize, written

TAG = "KBTAG"
"""With a number, it stands for an equation's tag. The library takes only a few ASCII characters there."""

TEXT_FONTS = {rf"\text{font}" for font in ("", "rm", "it", "bf", "sf", "tt", "sc")} | {r"\emph"}
_SWITCHES = {rf"\{font}": rf"\text{font}" for font in ("rm", "it", "bf", "sf", "tt")}
_SIZE = re.compile(r"\\(?:left|right|middle|[bB]igg?[lrm]?)")
_ANGLES = {"<": r"\langle", ">": r"\rangle"}
_LENGTH = re.compile(r"\s*[-+]?[\d.]+\s*(?:pt|em|ex|cm|mm|in)\s*|[-\d.\s]*\\[a-z]*(?:skip|jot|amount)\s*")
_FENCES = {"p": "()", "b": "[]", "v": "||", "B": (r"\{", r"\}"), "V": (r"\|", r"\|")}


def _as(name: str) -> tuple[str, str]:
    return rf"\begin{{{name}}}", rf"\end{{{name}}}"


_ENVIRONMENTS = {
    **{
        old + star: _as(new + star)
        for new, olds in {
            "align": ("eqnarray", "IEEEeqnarray", "flalign", "alignat", "xalignat"),
            "equation": ("dmath",),
        }.items()
        for old in olds
        for star in ("", "*")
    },
    **{f"{kind}cases*": _as(f"{kind}cases") for kind in ("", "d", "r")},
    **dict.fromkeys(("split", "alignedat"), _as("aligned")),
    **dict.fromkeys(("multlined", "lgathered"), _as("gathered")),
    **dict.fromkeys(("math", "displaymath", "subequations"), ("", "")),
    **{f"{fence}matrix*": _as(f"{fence}matrix") for fence in ("", *_FENCES)},
    "smallmatrix": (r"{\scriptstyle\begin{matrix}", r"\end{matrix}}"),
    **{
        f"{fence}smallmatrix": (rf"\left{left}\scriptstyle\begin{{matrix}}", rf"\end{{matrix}}\right{right}")
        for fence, (left, right) in ((name, tuple(pair)) for name, pair in _FENCES.items())
    },
}
_WITH_A_LAYOUT = re.compile(r"(?:x?alignat|alignedat|IEEEeqnarray)\*?")
_WITH_A_POSITION = re.compile(r"aligned(?:at)?|l?gathered|multlined|array|.?matrix\*")


@cache
def packages() -> Macros:
    known: dict[str, Macro] = {}
    list(read_all((files(__package__) / "packages.tex").read_text("utf-8"), known))
    return known


@dataclass
class _Table:
    name: str
    cells: int = 0


@dataclass
class Respelling:
    """Of one formula, whose macros have been expanded. Raises `LatexError`."""

    accepts: Callable[[str], bool]
    """Asks the library about a few tokens."""
    tags: list[str] = field(default_factory=list)
    _out: Tokens = field(default_factory=list)
    _tables: list[_Table] = field(default_factory=lambda: [_Table("")])

    def of(self, tokens: Tokens) -> str:
        stream = Stream(tokens)
        while stream:
            self._out += self._step(stream.take(), stream)
        return written(self._out)

    def _step(self, token: str, stream: Stream) -> Tokens:
        """What is pushed back is read again, and what is returned is final."""
        table = self._tables[-1]
        match token:
            case "&":
                table.cells += 1
                if table.name.endswith("cases*"):
                    stream.push([r"\text", "{", *_cell(stream), "}"])
                return [] if table.cells == 2 and "eqnarray" in table.name else [token]
            case "\\\\":
                table.cells = 0
                _skip_option(stream, _LENGTH)
            case r"\begin":
                return self._begin(stream.word(), stream)
            case r"\end":
                self._tables = self._tables[:-1] or self._tables
                return [_ENVIRONMENTS.get(name := stream.word(), _as(name))[1]]
            case r"\tag":
                self.tags.append((r"\text{%s}" if stream.skip("*") else r"\text{(%s)}") % stream.word())
                return [rf"\tag*{{{TAG}{len(self.tags) - 1}}}"]
            case r"\ensuremath":
                stream.push(["{", *stream.argument(), "}"])
                return []
            case r"\operatorname" | r"\mathop":
                return _operator(token, stream)
            case r"\limits" | r"\nolimits":
                before = next((t for t in reversed(self._out) if not t.isspace()), "")
                return [token] if is_command(before) and self.accepts(f"{before[:40]}{token}_x") else []
            case r"\color" | r"\textcolor" if stream.peek() != "[":
                name = stream.word()
                is_known = name.isalnum() and self.accepts(rf"\color{{{name[:40]}}}x")
                return [token, "{", name, "}"] if is_known or name[:1] == "#" else []
            case r"\hspace":
                stream.skip("*")
                return [token, "{", width, "}"] if "\\" not in (width := stream.word()) else [r"\quad"]
            case r"\cfrac":
                stream.optional()
            case _ if token in TEXT_FONTS:
                return self._text(token, stream)
            case _ if _SIZE.fullmatch(token):
                delimiter = _ANGLES.get(word := stream.word(), word)
                if not token.startswith((r"\b", r"\B")) or self.accepts(f"{token} {delimiter[:20]}"):
                    return [token, delimiter]
                stream.push(tokenize(delimiter.strip(".")))
                return []
        return [token]

    def _begin(self, name: str, stream: Stream) -> Tokens:
        self._tables.append(_Table(name))
        if _WITH_A_POSITION.fullmatch(name):
            _skip_option(stream, re.compile("[tbclr]"))
        if _WITH_A_LAYOUT.fullmatch(name):
            stream.argument()
        columns = f"{{{_columns(stream.argument())}}}" if name == "array" else ""
        return [_ENVIRONMENTS.get(name, _as(name))[0], columns]

    def _text(self, font: str, stream: Stream) -> Tokens:
        """The library's text holds no mathematics, so it is closed before each piece and opened again."""
        inner, pieces, run = Stream(stream.argument()), list[str](), list[str]()

        def close() -> None:
            pieces.extend([f"{font}{{{_typographic(written(run))}}}"] if run else [])
            run.clear()

        while inner:
            token = inner.take()
            if token in ("$", r"\("):
                close()
                pieces += ["{", *inner.until("$" if token == "$" else r"\)"), "}"]
            elif token == "{" or token in TEXT_FONTS:
                group = inner.until("}") if token == "{" else inner.argument()
                if not any(each[0] in "$\\" for each in group):
                    run += [token] * (token != "{") + ["{", *group, "}"]
                else:
                    close()
                    pieces += [font if token == "{" else token, "{", *group, "}"]
            elif token in _SWITCHES:
                close()
                font = _SWITCHES[token]
                inner.skip_spaces()
            elif token in (r"\ensuremath", r"\hspace", r"\color", r"\textcolor", r"\;", r"\:", r"\!"):
                close()
                pieces += [token, "{", *inner.argument(), "}"] if is_command(token) else [token]
            else:
                run.append(token)
        if not pieces:
            return [f"{font}{{{_typographic(written(run))}}}"]
        close()
        stream.push(["{", *pieces, "}"])
        return []


def _cell(stream: Stream) -> Tokens:
    found, depth = [], 0
    while stream and (depth or stream.rest[-1] not in ("\\\\", r"\end")):
        found.append(token := stream.take())
        depth += (token == "{") - (token == "}")
    return found


def _typographic(text: str) -> str:
    return re.sub(r"(?<!\\)(?:``|''|---?)", lambda m: {"``": "“", "''": "”", "--": "–"}.get(m[0], "—"), text)


def _skip_option(stream: Stream, pattern: re.Pattern[str]) -> None:
    """Anything else in square brackets is mathematics."""
    stream.skip_spaces()
    if option := re.match(r"\[([^\]]*)\]", written(stream.rest[:-12:-1])):
        if pattern.fullmatch(option[1]):
            stream.optional()


def _operator(command: str, stream: Stream) -> Tokens:
    r"""The library's `\operatorname` takes only letters, and its `\mathop` takes no limits."""
    has_limits = stream.skip("*") or command == r"\mathop"
    name = stream.argument()
    bare = [t for t in name if t not in ("{", "}", r"\mathrm", r"\rm", r"\text", r"\textrm")]
    is_upright = command != r"\mathop" or not {r"\mathrm", r"\rm", r"\text", r"\textrm"}.isdisjoint(name)
    if is_upright and all(t[0] not in "\\^_$'" or t in (r"\,", r"\ ", r"\;") for t in bare):
        limits = [r"\limits"] if has_limits and stream.skip(r"\limits") else []
        return [r"\operatorname", "*" * has_limits, "{", *bare, "}", *limits]
    stream.push(["{", *([r"\mathrm", "{", *name, "}"] if command != r"\mathop" else name), "}"])
    return [r"\mathop"]


def _columns(tokens: Tokens) -> str:
    """Only their alignment and their rules."""
    stream, columns = Stream(tokens), ""
    while stream and len(columns) < 200:
        if (token := stream.single()) == "*":
            count = stream.word()
            columns += re.sub("[^lcr|]", "", stream.word()[:200]) * (
                int(count[:2]) if count.isdecimal() else 1
            )
        elif token in "@!<>pmb":
            columns += "l" * token.isalpha()
            stream.argument()
        else:
            columns += token.strip()
    return columns
