"""A BibTeX field's LaTeX to a record's text, and back."""

import re
from contextlib import suppress
from functools import cache

from pylatexenc import latex2text, latexencode  # type: ignore[import-untyped]

from kb.model.digests import unwrapped
from kb.notation.mathml import LatexError, mathml
from kb.notation.spans import MATH

_SPECIALS = {
    **{character: "\\" + character for character in "#$%&_"},
    "\\": r"\textbackslash{}",
    # BibTeX counts braces even after a backslash.
    "{": r"\textbraceleft{}",
    "}": r"\textbraceright{}",
    "^": r"\textasciicircum{}",
    "~": r"\textasciitilde{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "`": r"\textasciigrave{}",
}
_MACROS = {tex[1:-2]: character for character, tex in _SPECIALS.items() if tex.endswith("{}")}
_MACROS |= {"$": r"\$", "url": "%s", "LaTeX": "LaTeX", "TeX": "TeX", "BibTeX": "BibTeX"}
_IS_PLAIN = re.compile(r"[^\\{}$~`]*")


@cache
def _decoder() -> latex2text.LatexNodes2Text:
    context = latex2text.get_default_latex_context_db()
    macros = [latex2text.MacroTextSpec(name, simplify_repl=text) for name, text in _MACROS.items()]
    context.add_context_category("kb", prepend=True, macros=macros)
    return latex2text.LatexNodes2Text(latex_context=context, math_mode="verbatim")


def decode(tex: str) -> str:
    """Accents become letters, and mathematics stays TeX."""
    if not _IS_PLAIN.fullmatch(tex) or "--" in tex or "''" in tex:
        # pylatexenc trips on a macro that lacks its arguments; the source is then the best text.
        with suppress(ValueError, LookupError, TypeError, AttributeError, RecursionError):
            # In a .bib file, people mean these as themselves.
            tex = _decoder().latex_to_text(re.sub(r"(?<!\\)([%&])", r"\\\1", tex))
    return unwrapped(tex)


def encode(text: str) -> str:
    """Only mathematics that kb can typeset goes out as TeX. All else is escaped."""
    pieces, end = [], 0
    for match in re.finditer(rf"\\\$|{MATH.pattern}", text := unwrapped(text)):
        if match[0] == r"\$" or _is_safe(match["inline"] or match["display"]):
            pieces += [_escaped(text[end : match.start()]), match[0]]
            end = match.end()
    return "".join(pieces) + _escaped(text[end:])


def is_balanced(tex: str) -> bool:
    depth = 0
    for brace in re.findall("[{}]", tex):
        depth += 1 if brace == "{" else -1
        if depth < 0:
            return False
    return depth == 0 and not tex.endswith("\\")


def _is_safe(tex: str) -> bool:
    try:
        mathml(tex)
    except LatexError:
        return False
    return is_balanced(tex) and not re.search(r"(?<!\\)%", tex)


def _escaped(text: str) -> str:
    # LaTeX would join `--` into a dash.
    return re.sub(r"([-'])(?=\1)", r"\1{}", "".join(map(_character, text)))


@cache
def _character(character: str) -> str:
    if character.isascii():
        return _SPECIALS.get(character, character)
    tex = "{" + latexencode.unicode_to_latex(character, unknown_char_warning=False) + "}"
    # What LaTeX has no faithful spelling for stays UTF-8.
    return tex if not tex.startswith("{" + character) and decode(tex) == character else character
