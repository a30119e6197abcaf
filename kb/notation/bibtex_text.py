"""A BibTeX field's LaTeX to a record's text, and back."""

import re
import unicodedata
from functools import cache, lru_cache
from typing import Any

from pylatexenc import latex2text, latexencode, latexwalker, macrospec  # type: ignore[import-untyped]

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
_MACROS |= {
    "$": r"\$",
    **{logo: logo for logo in ("TeX", "LaTeX", "BibTeX", "XeTeX", "LuaTeX", "ConTeXt")},
    # MathSciNet's spellings of names.
    **{"cprime": "\u02b9", "cdprime": "\u02ba", "Dbar": "Đ", "dbar": "đ"},
    **{"slash": "/", "hyphen": "-", "newline": " ", "par": " ", "newblock": " ", "hspace": " "},
}
_STYLES = (
    "emph text textrm textit textbf textmd textsc textsf textsl texttt textup textnormal mbox hbox underline "
    "textsuperscript textsubscript NoCaseChange mkbibemph mkbibitalic mkbibbold"
)
_WITH_ARGUMENTS = {
    **dict.fromkeys(_STYLES.split(), "%(1)s"),
    **dict.fromkeys(("enquote", "mkbibquote"), "“%(1)s”"),
    **{"polhk": "%(1)s\u0328", "ocirc": "%(1)s\u030a", "udot": "%(1)s\u0323"},
    "textcommabelow": "%(1)s\u0326",
    "href": "%(2)s (%(1)s)",
    "texorpdfstring": "%(1)s",
}
_SILENT = re.compile(
    r"[-/!@]|em|it|bf|sc|tt|rm|sf|sl|(?:it|sc|sl|up)shape|(?:bf|md)series|(?:rm|sf|tt)family|normalfont"
    r"|relax|protect|xspace|unskip|ignorespaces|nobreak|allowbreak|noindent|noopsort"
)
"""What prints nothing."""
_LOSSY = re.compile(
    r"(?:[cC]ite|over|under|wide)[a-z]*|(?:eq|auto|[cC])?ref|in(?:put|clude\w*)|title|author|date"
)
"""pylatexenc would put a stand-in for these, or nothing."""
_SCRIPT = re.compile(r"\\text(?:(?P<up>super)|sub)script\s*\{(?P<digits>[-+\d]+)\}")
_IS_PLAIN = re.compile(r"[^\\{}$~`]*")
_ESCAPED_MATH = re.compile(r"\\\$(?!\s)((?:[^$\\]|\\[^$])++)(?<!\s)\\\$(?!\d)")


@cache
def _contexts() -> tuple[Any, Any]:
    """What arguments each macro takes, and what it prints."""
    syntax, texts = latexwalker.get_default_latex_context_db(), latex2text.get_default_latex_context_db()
    counts = dict.fromkeys([*_WITH_ARGUMENTS, "noopsort"], 1) | {"href": 2, "texorpdfstring": 2}
    specs = [macrospec.MacroSpec(name, "{" * count) for name, count in counts.items()]
    syntax.add_context_category("kb", prepend=True, macros=specs)
    specs = [latex2text.MacroTextSpec(name, text) for name, text in (_MACROS | _WITH_ARGUMENTS).items()]
    texts.add_context_category("kb", prepend=True, macros=specs)
    return syntax, texts


class _Decoder(latex2text.LatexNodes2Text):  # type: ignore[misc]
    """pylatexenc deletes what it does not know. This keeps the source, and lists the commands."""

    def __init__(self) -> None:
        super().__init__(latex_context=_contexts()[1], math_mode="verbatim")
        self.unknown: list[str] = []
        self._kept_to = -1

    def macro_node_to_text(self, node: Any) -> str:
        name = node.macroname
        if _SILENT.fullmatch(name):
            return ""
        if name in ("url", "ensuremath"):
            inside = str(node.nodeargd.argnlist[0].latex_verbatim()).removeprefix("{").removesuffix("}")
            return re.sub(r"\\(?=[_%&#])", "", inside) if name == "url" else f"${inside.strip()}$"
        spec = self.latex_context.get_macro_spec(name)
        if spec and spec.simplify_repl and (name in _WITH_ARGUMENTS or not _LOSSY.fullmatch(name)):
            return str(super().macro_node_to_text(node))
        self.unknown.append(f"\\{name}")
        return self._kept(node)

    def environment_node_to_text(self, node: Any) -> str:
        if not re.match(r"equation|align|gather|multline|eqnarray", node.environmentname):
            self.unknown.append(f"\\begin{{{node.environmentname}}}")
        return self._kept(node)

    def group_node_to_text(self, node: Any) -> str:
        """One that follows an unknown command may be its argument."""
        return self._kept(node) if node.pos == self._kept_to else str(super().group_node_to_text(node))

    def _kept(self, node: Any) -> str:
        self._kept_to = node.pos + node.len
        return str(node.latex_verbatim())


def decode(tex: str) -> str:
    """Accents become letters, mathematics stays TeX, and so does a command that is not known."""
    return _decoded(tex)[0]


def unknown_commands(tex: str) -> list[str]:
    return list(dict.fromkeys(_decoded(tex)[1]))


@lru_cache(maxsize=64)
def _decoded(tex: str) -> tuple[str, tuple[str, ...]]:
    if _IS_PLAIN.fullmatch(tex) and "--" not in tex and "''" not in tex:
        return unwrapped(tex), ()
    decoder = _Decoder()
    try:
        # In a .bib file, people mean these as themselves, except in mathematics.
        source = re.sub(rf"{MATH.pattern}|\\.|(?P<sign>[%&])", lambda m: "\\" * bool(m["sign"]) + m[0], tex)
        text = decoder.latex_to_text(_SCRIPT.sub(_raised, source), latex_context=_contexts()[0])
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        # pylatexenc trips on a macro that lacks its arguments; the source is then the best text.
        return unwrapped(tex), tuple(re.findall(r"\\[A-Za-z]+", tex))
    if re.search(r"\{\\text(?:backslash|asciicircum)\}|\\\$\{?[A-Za-z]\}?\\\$", tex):
        # Zotero writes the TeX in a title or an abstract as if it were text.
        text = _ESCAPED_MATH.sub(lambda match: f"${match[1]}$" if _is_safe(match[1]) else match[0], text)
    if re.search(r"\\(?:polhk|ocirc|udot|textcommabelow)", tex):
        text = unicodedata.normalize("NFC", text)
    return unwrapped(text), tuple(decoder.unknown)


def _raised(script: re.Match[str]) -> str:
    """10 to the 6 must not become 106."""
    return script["digits"].translate(
        str.maketrans("0123456789+-", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻" if script["up"] else "₀₁₂₃₄₅₆₇₈₉₊₋")
    )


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
