"""Text as LaTeX, and the signs that pdflatex has for characters outside ASCII."""

import html
import re
import tomllib
import unicodedata
from contextlib import suppress
from functools import cache
from importlib.resources import files

from pylatexenc.latexencode import get_builtin_uni2latex_dict  # type: ignore[import-untyped]

from kb.notation.mathml import LatexError, mathml
from kb.notation.tokens import tokenize


def resource(name: str) -> str:
    return (files(__package__) / name).read_text("utf-8")


VOCABULARY = {
    kind: dict.fromkeys(f"\\{word}" for word in words.split()).keys()
    for kind, words in tomllib.loads(resource("vocabulary.toml")).items()
}
SIGNS = [*VOCABULARY["delimiters"], *VOCABULARY["operators"], *VOCABULARY["signs"]]
_IN_A_SIGN = {*SIGNS, r"\not", r"\sqrt", *(rf"\math{font}" for font in ("bb", "bf", "cal", "frak", "scr"))}
_OTHER_SIGNS = {
    "µ": r"\mu", "°": r"{}^\circ", "·": r"\cdot", "…": r"\ldots", "′": "'", "″": "''", "√": r"\surd",
    "≔": r"\mathrel{:=}", "≕": r"\mathrel{=:}", "⟦": r"[\![", "⟧": r"]\!]",
    "⫫": r"\mathrel{\perp\!\!\!\perp}", "⊥": r"\perp", "∅": r"\emptyset", "\xa0": "~",
    "𝟙": r"\mathbf{1}", "𝕜": r"\Bbbk",
}  # fmt: skip
_ACCENTS = dict(
    zip("\u0300\u0301\u0302\u0303\u0304\u0305\u0306\u0307\u0308\u030c", "`'^~==u.\"v", strict=True)
)
_ESCAPES = {sign: f"\\{sign}" for sign in "#$%&_{}"} | {
    "\\": r"\textbackslash{}",
    "^": r"\textasciicircum{}",
    "~": r"\textasciitilde{}",
    "`": r"\textasciigrave{}",
}
_SPECIAL = re.compile(r"[\\^~`#$%&_{}]|([-,<>'])(?=\1)|[\0-\x1f\x7f-\x9f\ud800-\udfff]")


def escaped(text: str) -> str:
    """For one paragraph. Other characters than ASCII stay, and need their `declarations`."""

    def replaced(match: re.Match[str]) -> str:
        if match[1]:
            return match[1] + "{}"  # The font would join the two.
        return _ESCAPES.get(match[0]) or (" " if match[0].isspace() else _code_point(match[0]))

    return _SPECIAL.sub(replaced, unicodedata.normalize("NFC", text))


def code(text: str) -> str:
    return r"\texttt{" + re.sub("^ |(?<= ) ", "~", escaped(text)) + "}"


def folded(latex: str) -> str:
    """With no line too long for TeX to read."""
    piece = re.compile(r"(?:\\[A-Za-z]++|\\.|[^\\]){5000}\s*+(?=\S)")
    return "\n".join(
        piece.sub("\\g<0>%\n", line) if len(line) > 20_000 else line for line in latex.split("\n")
    )


def declarations(latex: str) -> str:
    """What to print for each character of a document, if LaTeX has nothing of its own."""
    return "\n".join(
        rf"\kbcharacter{{{character}}}{{{ord(character):04X}}}{{{_printed(character)}}}"
        for character in sorted(set(latex))
        if not character.isascii()
    )


def _printed(character: str) -> str:
    if found := sign(character):
        return rf"\ensuremath{{{found}}}"
    if character in _ACCENTS:
        return rf"\llap{{\{_ACCENTS[character]}{{}}}}"
    if character.isspace():
        return r"\ "
    return "" if character in "\u200b\u200d\u2060\u2061\ufe0e\ufe0f" else _code_point(character)


def _code_point(character: str) -> str:
    return f"{{[U+{ord(character):04X}]}}"


@cache
def sign(character: str) -> str:
    """Its TeX in mathematics, or nothing."""
    if character in _OTHER_SIGNS:
        return _OTHER_SIGNS[character]
    style, _, base = unicodedata.decomposition(character).partition(" ")
    if style in ("<super>", "<sub>") and " " not in base:
        plain = chr(int(base, 16))
        inner = plain if plain.isascii() else sign(plain)
        return inner and f"{'^' if style == '<super>' else '_'}{{{inner}}}"
    # The library draws on many packages, and on letters that these fonts do not have.
    listed: str = get_builtin_uni2latex_dict().get(ord(character), "")
    listed = re.sub(r"^\\ensuremath\{(.*)\}$", r"\1", listed)
    is_known = all(token in _IN_A_SIGN for token in tokenize(listed) if token[0] == "\\")
    if listed and is_known and not re.search(r"[\"'`~]|\\math(?:bb|cal|scr)\{[^A-Z]", listed):
        return listed
    return _commands().get(character, "")


def shown_as(command: str) -> str:
    """The characters that kb's typesetter prints for it."""
    with suppress(LatexError):
        return html.unescape(re.sub("<[^>]*>|[\ufe00\ufe01]", "", mathml(command)))
    return ""


@cache
def _commands() -> dict[str, str]:
    return {shown_as(command): command for command in reversed(SIGNS)}
