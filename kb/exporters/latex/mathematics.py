"""Rewrites the TeX that kb typesets as TeX that pdflatex does. Only what is understood is passed on."""

import re
import unicodedata
from collections.abc import Callable
from functools import cache
from itertools import accumulate

from kb.exporters.latex.characters import SIGNS, VOCABULARY, escaped, resource, shown_as, sign
from kb.notation import dialect
from kb.notation.definitions import read_all
from kb.notation.macros import Macros, expand
from kb.notation.mathml import mathml
from kb.notation.tokens import LatexError, Stream, Tokens, tokenize, written

_MAX_DEPTH = 30
_MAX_WIDTH = 1000
"""Tokens on one line. TeX cannot measure much more, or nest its groups much deeper."""

_BARE = {*SIGNS, *VOCABULARY["spacing"], *VOCABULARY["anywhere"], r"\not", "~", "\\ "}
_DELIMITERS = {*VOCABULARY["delimiters"], *"()[]|/."}
_SIZE = re.compile(r"\\[bB]igg?[lrm]?")
_INFIX = (r"\over", r"\atop", r"\choose", r"\brace", r"\brack")
_SWITCHES = {rf"\{font}": rf"\math{font}" for font in ("rm", "bf", "it", "sf", "tt", "cal")}
_CAPITALS_ONLY = (r"\mathbb", r"\mathcal", r"\mathscr")
_IN_TEXT = {*VOCABULARY["anywhere"], *VOCABULARY["in_text"], "~", "\\ "}
_LENGTH = re.compile(r"-?\d{0,2}\.?\d{1,6} ?(?:pt|em|ex|mm|mu)|-?\d?\.?\d{1,2} ?(?:cm|in)")
_DISPLAYS = {"equation": "gathered", "gather": "gathered", "multline": "gathered", "align": "aligned"}
"""Each with what stands for it inside other mathematics."""
_COLUMNS = {
    **dict.fromkeys(("equation", "gather", "multline", "gathered", "subarray"), 1),
    # The preamble and the package allow a matrix as many.
    **dict.fromkeys(("align", "aligned", "array", *(f"{fence}matrix" for fence in ("", *"pbBvV"))), 50),
    "cases": 2,
}
_ENDS = ("}", "&", "\\\\", r"\end", r"\right", r"\middle")


def inline(tex: str) -> str:
    """For use between dollar signs. Raises `LatexError`."""
    return _Writer(tex).whole()


def displayed(tex: str, label: Callable[[str], str]) -> str:
    r"""With its delimiters. `label` gives the `\label` for a tag, if any. Raises `LatexError`."""
    return _Writer(tex).displays(label)


@cache
def _macros() -> Macros:
    known = {name: macro for name, macro in dialect.packages().items() if name not in _BARE}
    list(read_all(resource("substitutes.tex"), known))
    return known


class _Writer:
    def __init__(self, tex: str) -> None:
        if max(accumulate((t == "{") - (t == "}") for t in tokenize(tex)), default=0) > _MAX_DEPTH:
            raise LatexError("it is too large for TeX")
        mathml(tex, display=True)
        respelling = dialect.Respelling(lambda _: True)
        respelt = respelling.of(expand(tokenize(unicodedata.normalize("NFC", tex)), _macros()))
        self._stream, self._tags = Stream(tokenize(respelt)), respelling.tags
        self._depth = self._width = 0

    def whole(self) -> str:
        found = self._row()
        if self._stream:
            raise LatexError(f"{self._stream.take()} is out of place")
        return re.sub(r"^ |(?<!\\) $", "", found)

    def displays(self, label: Callable[[str], str]) -> str:
        stream, found = self._stream, list[str]()
        while self._skip_to_a_token():
            if not re.match(rf"\\begin\{{(?:{'|'.join(_DISPLAYS)})\*?\}}", written(stream.rest[:-7:-1])):
                return "\n".join([*found, rf"\[ {self.whole()} \]"])
            stream.take()
            name = stream.word().rstrip("*")
            found.append(f"\\begin{{{name}*}}\n{self._table(name, _COLUMNS[name], label)}\n\\end{{{name}*}}")
        return "\n".join(found)

    def _skip_to_a_token(self) -> str:
        while self._stream and self._stream.rest[-1].isspace():
            self._stream.take()
        return self._stream.peek()

    def _row(self, *, in_table: bool = False, tags: Tokens | None = None) -> str:
        """Up to one of `_ENDS`, which is left in the stream."""
        self._depth += 1
        stream, out, scripts = self._stream, list[str](), ""
        while stream and (stream.rest[-1] not in _ENDS or (stream.rest[-1] == "\\\\" and not in_table)):
            token = stream.single()
            if token.isspace() or token == "\\\\":
                out += [" "] * (out[-1:] != [" "])
            elif token == r"\tag" and tags is not None:
                tags.append(self._tag())
            elif token in _INFIX and not in_table and not any(each in _INFIX for each in out):
                out.append(token)
            elif token in (r"\limits", r"\nolimits"):
                before = next((each for each in reversed(out) if each != " "), "")
                is_operator = before in VOCABULARY["operators"] or before.startswith(
                    (r"\operatorname", r"\mathop{")
                )
                out += [token] * is_operator
            else:
                atom = self._atom(token)
                script = "^" if atom[:1] == "'" else atom[:1] if atom[:1] in ("^", "_") else ""
                if script and script in scripts and not (out[-1][0] == "'" and script == "^"):
                    if not token.isascii() and out[-1].startswith(script + "{") and atom[0] == script:
                        atom = written([out.pop()[:-1], atom[2:]])  # x²³
                    else:
                        atom, scripts = "{}" + atom, ""
                scripts = scripts + script if script else ""
                out.append(atom)
        self._depth -= 1
        return _joined(out)

    def _atom(self, token: str) -> str:
        stream = self._stream
        self._width += 1
        if self._depth > _MAX_DEPTH or self._width > _MAX_WIDTH:
            raise LatexError("it is too large for TeX")
        match token:
            case "{":
                stream.push([token])
                return self._argument(is_group=True)
            case "^" | "_":
                return token + re.sub(r"^\{([A-Za-z0-9])\}$", r"\1", self._argument())
            case r"\dots" if stream.peek() in (r"\boldsymbol", r"\mathbf"):
                return r"\ldots"  # It would expand that, to see what follows.
            case r"\left":
                return self._fenced()
            case r"\begin":
                return self._environment(stream.word().rstrip("*"))
            case r"\tag":
                return r"\qquad" + inline(self._tag())
            case r"\hspace" | r"\mspace" | r"\kern" | r"\mkern" | r"\hskip" | r"\mskip":
                return self._space()
            case r"\sqrt" | r"\xrightarrow" | r"\xleftarrow" if (option := stream.optional()) is not None:
                stream.push(["{", *option, "}"])
                return f"{token}[{self._argument()}]{self._argument()}"
            case r"\operatorname" if stream.skip("*"):
                return f"{token}*{self._argument()}"
            case _ if token in _CAPITALS_ONLY:
                return _in_capitals(token, self._argument())
            case _ if token in VOCABULARY["one_argument"]:
                argument = self._argument()
                # LaTeX's bold alphabet has no small Greek letters.
                return (r"\boldsymbol" if token == r"\mathbf" and "\\" in argument else token) + argument
            case _ if token in VOCABULARY["two_arguments"]:
                return token + self._argument() + self._argument()
            case _ if token in _SWITCHES:
                font, rest = _SWITCHES[token], f"{{{self._row(in_table=True)}}}"
                return _in_capitals(font, rest) if font in _CAPITALS_ONLY else font + rest
            case _ if token in dialect.TEXT_FONTS:
                return _text(token, stream.argument())
            case _ if _SIZE.fullmatch(token):
                return written([token, self._delimiter()])
        return _sign(token)

    def _argument(self, *, is_group: bool = False) -> str:
        """In braces."""
        self._stream.push([*self._stream.argument(), "}"])
        found = self._row()
        self._expect("}")
        # A command such as \frac loses the outer braces, and \over would reach beyond them.
        return f"{{{{{found}}}}}" if not is_group and set(tokenize(found)) & {*_INFIX} else f"{{{found}}}"

    def _expect(self, token: str) -> None:
        if not self._stream.skip(token):
            raise LatexError(f"a {token} is missing")

    def _delimiter(self) -> str:
        found = _sign(self._stream.word())
        if found not in _DELIMITERS:
            raise LatexError(f"{found} cannot grow")
        return found

    def _fenced(self) -> str:
        out = [r"\left", self._delimiter(), self._row()]
        while self._stream.skip(r"\middle"):
            out += [r"\middle", self._delimiter(), self._row()]
        self._expect(r"\right")
        return _joined([*out, r"\right", self._delimiter()])

    def _space(self) -> str:
        stream = self._stream
        length = stream.word() if self._skip_to_a_token() == "{" else ""
        while stream and not length.endswith(("pt", "em", "ex", "mm", "mu", "cm", "in")) and len(length) < 20:
            length += stream.single().strip()
        if not _LENGTH.fullmatch(length):
            raise LatexError(f"{length} is no length")
        return rf"\mkern{length} " if length.endswith("mu") else rf"\hspace{{{length}}}"

    def _tag(self) -> str:
        r"""As `\text{(1)}`."""
        self._stream.skip("*")
        return self._tags[int(self._stream.word().removeprefix(dialect.TAG))]

    def _environment(self, name: str) -> str:
        name = _DISPLAYS.get(name) or {"dcases": "cases", "darray": "array"}.get(name, name)
        if name not in _COLUMNS:
            raise LatexError(f"LaTeX has no {name}")
        layout, columns = "", _COLUMNS[name]
        if name in ("array", "subarray"):
            letters = re.sub("[^lcr|]", "", self._stream.word())
            layout, columns = f"{{{letters}}}", len(letters.replace("|", ""))
        return rf"\begin{{{name}}}{layout} {self._table(name, columns)} \end{{{name}}}"

    def _table(self, name: str, columns: int, label: Callable[[str], str] | None = None) -> str:
        """Reads to the environment's end. Only a display has a `label`, and so can have tags."""
        stream, rows, start = self._stream, list[str](), self._width
        while not rows or stream.skip("\\\\"):
            self._width, rules, cells, tags = start, "", list[str](), list[str]()
            while self._skip_to_a_token() in (r"\hline", r"\hdashline"):
                stream.take()
                rules = r"\hline " * (name == "array")
            while not cells or stream.skip("&"):
                cells.append(self._row(in_table=name != "equation", tags=tags if label else None))
            if len(cells) > columns or len(tags) > 1:
                raise LatexError(f"this row does not fit in {name}")
            row = "&".join(cells) + "".join(_tagged(tag, label) for tag in tags if label)
            # Either would be taken for an option.
            rows.append(rules + "{}" * (row.startswith(("[", "*")) or not (row or rules)) + row)
        self._expect(r"\end")
        stream.argument()
        return ("\\\\\n" if label else r"\\ ").join(rows[:-1] if rows[1:] and rows[-1] == "{}" else rows)


def _joined(pieces: Tokens) -> str:
    """A command's name must not run on into a letter."""
    out = [""]
    for piece in filter(None, pieces):
        out += [" "] * bool(piece[0].isalpha() and re.search(r"\\[A-Za-z]+$", out[-1][-30:])) + [piece]
    return "".join(out)


def _sign(token: str) -> str:
    if token in _BARE or (len(token) == 1 and "!" <= token <= "~" and token not in "#$%&\\^_{}"):
        return token
    if token[:1] == "\\" and token[1:].isspace():
        return "\\ "
    # The typesetter knows more names than LaTeX does: \R, \isin, \erf.
    shown = shown_as(token) if token[:1] == "\\" else token
    if len(shown) > 1 and shown.isascii() and shown.isalpha():
        return rf"\operatorname{{{shown}}}"
    if len(shown) == 1:
        return _sign(shown) if shown.isascii() and shown != token else sign(shown) or _text(r"\text", [shown])
    raise LatexError(f"LaTeX has no {token}")


def _in_capitals(font: str, argument: str) -> str:
    """These fonts hold other signs where their small letters and digits would be."""
    if re.fullmatch(r"\{[A-Z ]*\}", argument):
        return font + argument
    if font == r"\mathbb" and re.fullmatch(r"\{[\w ]*\}", argument):
        return r"\Bbbk" if argument == "{k}" else r"\mathbf" + argument
    if re.search(r"\\|[a-z\d]", argument):
        raise LatexError(f"{font} has only capitals")
    return font + argument


def _text(font: str, tokens: Tokens) -> str:
    stream, out = Stream(tokens), list[str]()
    while stream:
        token = stream.single()
        if token in dialect.TEXT_FONTS or token in (r"\'", r"\`", r"\^", r"\"", r"\~", r"\c", r"\v", r"\H"):
            out.append(_text(token, stream.argument()))
        elif token in _IN_TEXT or token in "{}" or "À" <= token <= "ÿ" or token in "–—‘’“”":
            out.append(token)
        elif token[0] != "\\" and token.isascii():
            out.append(rf"\ensuremath{{{token}}}" if token in "<>|" else escaped(token[0]))
        elif len(token) == 1 and sign(token):
            out.append(rf"\ensuremath{{{sign(token)}}}")
        else:
            raise LatexError(f"LaTeX has no {token} in text")
    text = f"{font}{{{written(out)}}}"
    return rf"\text{{{text}}}" if font == r"\emph" else text


def _tagged(tag: str, label: Callable[[str], str]) -> str:
    words = tag.removeprefix(r"\text{").removesuffix("}")
    star, words = ("", words[1:-1]) if words[:1] + words[-1:] == "()" else ("*", words)
    shown = words if re.fullmatch(r"[A-Za-z0-9.*' -]+", words) else "$" + inline(rf"\text{{{words}}}") + "$"
    return rf" \tag{star}{{{shown}}}{label(words)}"
