"""Reads TeX just far enough to tell what stands beside what on the page."""

import re
from contextlib import suppress
from enum import Enum, auto
from typing import NamedTuple

from kb.notation.letters import GREEK
from kb.notation.spans import FORMULA


class Kind(Enum):
    OPEN = auto()
    CLOSE = auto()
    SEPARATOR = auto()
    BREAK = auto()
    """Between two lines, or where they are aligned, which may be the middle of a product."""
    CELL = auto()
    """The same in a matrix or among cases."""
    ARROW = auto()
    CONNECTIVE = auto()
    RELATION = auto()
    PLUS = auto()
    MINUS = auto()
    TIMES = auto()
    SLASH = auto()
    BIG = auto()
    """An operator that takes the whole product after it."""
    FUNCTION = auto()
    OPERAND = auto()
    SCRIPT = auto()
    UNKNOWN = auto()


class Mark(NamedTuple):
    kind: Kind
    text: str = ""


class Place(NamedTuple):
    row: list[Mark]
    position: int
    is_argument: bool
    """Of a command or a script, with no braces around it."""


def _names(words: str) -> list[str]:
    return [f"\\{word}" if word.isalpha() and word.isascii() else word for word in words.split()]


_SIGNS = {
    Kind.OPEN: r"( [ \{ lbrace lbrack langle lvert lVert lfloor lceil ⟨ ⌊ ⌈",
    Kind.CLOSE: r") ] \} rbrace rbrack rangle rvert rVert rfloor rceil ⟩ ⌋ ⌉",
    Kind.SEPARATOR: ", ; : colon mid forall exists tag pmod",
    Kind.ARROW: "implies impliedby iff Rightarrow Leftarrow Leftrightarrow Longrightarrow Longleftarrow "
    "Longleftrightarrow ⇒ ⇐ ⇔ ⟹ ⟺",
    Kind.CONNECTIVE: "land lor",
    Kind.RELATION: "= < > lt gt le leq leqslant ge geq geqslant ne neq not nleq ngeq approx sim simeq equiv "
    "cong propto asymp ll gg lesssim gtrsim prec succ preceq succeq coloneqq eqqcolon triangleq doteq in "
    "notin ni subset subseteq supset supseteq to gets mapsto longmapsto rightarrow leftarrow longrightarrow "
    "uparrow downarrow nearrow searrow xrightarrow xleftarrow mathrel ≤ ≥ ≠ ≈ ≡ ∼ ∝ ≪ ≫ ≔ ∈ → ↦",
    Kind.PLUS: "+",
    Kind.MINUS: "- − pm mp ± ∓",
    Kind.TIMES: "* cdot times · ⋅ ×",
    Kind.SLASH: "/ div ÷",
    Kind.BIG: "sum prod int iint iiint oint lim limsup liminf sup inf max min ∑ ∏ ∫",
    Kind.FUNCTION: "log ln lg exp sin cos tan cot sec csc sinh cosh tanh coth arcsin arccos arctan arg det "
    "dim deg gcd ker Pr Re Im nabla partial operatorname mathop ∇ ∂",
    Kind.OPERAND: "infty frac dfrac tfrac cfrac binom dbinom tbinom sqrt overline underline boxed hat bar "
    "tilde vec dot ddot check widehat widetilde ∞ " + " ".join(GREEK),
    Kind.SCRIPT: "^ _ ' ! ′",
}
_KINDS = {name: kind for kind, words in _SIGNS.items() for name in _names(words)}

# A letter for each argument. It is `e`nclosed in a row of its own, stands in the `s`ame row as if the command
# were not there, or is `u`nclear: the command may do anything to it.
_COMMANDS = {
    "ee": "frac dfrac tfrac cfrac binom dbinom tbinom",
    "e": "^ _ sqrt overline underline boxed xrightarrow xleftarrow mathrel tag pmod "
    "color hspace mspace phantom hphantom vphantom label",
    "es": "textcolor overset underset stackrel",
    "s": "mathrm mathit mathbf mathsf mathtt mathcal mathscr mathfrak mathbb mathnormal boldsymbol bm "
    "mathord smash underbrace overbrace",
    "u": "hat bar tilde vec dot ddot check widehat widetilde operatorname mathop",
    "": r"\, \: \; \! \> ~ quad qquad enspace thinspace medspace thickspace limits nolimits displaystyle "
    "textstyle scriptstyle scriptscriptstyle bf rm it cal nonumber notag middle left right "
    + " ".join(size + side for size in ("big", "Big", "bigg", "Bigg") for side in ("", "l", "r", "m")),
}
"""Those that have no `Kind` leave no mark."""
_ARGUMENTS = {name: roles for roles, words in _COMMANDS.items() for name in _names(words)}

_OPERATES = (
    r"[^{}]*\b(?:times|minus|less|over|per|divided|multiplied|squared|cubed)\b"
    r"|(?!(?:if|where|when|for|and|or|with|then|so|since|let)\b)[a-z]\w*\s+\}"
)
"""Words that act on what is beside them: arithmetic, or one that may name a function, as `diam ` does."""
_TABLE = re.compile("matrix|cases|array")
_TOKEN = re.compile(
    r"(?P<blank>\s+|\\\s|%[^\n]*|\\(?:left|right)\s*\.|\\(?:m?kern|[hm]skip)\s*-?[\d.]+\s*[a-z]{2}"
    r"|\\text\w*\s*\{\s*\}|\\(?:begin|end)\s*\{(?:aligned|gathered|split|matrix)\})"
    rf"|{FORMULA.pattern}"
    r"|(?P<OPEN>\\begin\s*\{[^{}]*\}(?:\{[lcr| ]+\})?|\\left\s*(?:\\[A-Za-z]+|\\?[^A-Za-z\s]))"
    r"|(?P<CLOSE>\\end\s*\{[^{}]*\}|\\right\s*(?:\\[A-Za-z]+|\\?[^A-Za-z\s]))"
    r"|(?P<BREAK>&|\\\\(?:\[[^\[\]]*\])?)"
    # Words are set off by spaces. Without any, they are the name of a function or a unit.
    r"|(?P<SEPARATOR>\\q?quad\s*\\text\w*\s*\{[^{}]*\}|\.(?!\d)"
    rf"|\\text\w*\s*\{{(?=[^{{}}]*\s)(?!{_OPERATES})[^{{}}]*\}})"
    r"|(?P<FUNCTION>\\(?:text(?:rm|it|bf|sf|tt)?\s*\{[^{}]*|math[a-z]{2}\s*\{[A-Za-z]{2,})\}"
    r"|\\operatorname\*?\s*\{[^{}]*\})"
    r"|\\[A-Za-z]+|\\?.",
    re.DOTALL,
)
_BARS = {"|": "|", r"\vert": "|", r"\|": "‖", r"\Vert": "‖", "‖": "‖"}
_UNCLEAR = Mark(Kind.UNKNOWN)


class Rows:
    """A row is what stands on one line: a script or a numerator has its own, and a mere group does not."""

    def __init__(self, tex: str) -> None:
        self.main: list[Mark] = []
        self.places: dict[int, Place] = {}
        """Of each `\\formula`, by where it starts. One that is nested too deeply has none."""
        self._waiting = [token for token in _TOKEN.finditer(tex) if not token["blank"]][::-1]
        self._bars: list[list[str]] = [[]]
        """For each open bracket, the bars inside it that are still open."""
        self._tables = 0
        with suppress(RecursionError):
            while self._waiting:
                self._read(self.main)

    def _next(self) -> str:
        return self._waiting[-1][0] if self._waiting else ""

    def _read(self, row: list[Mark], *, is_argument: bool = False) -> None:
        token = self._waiting.pop()
        text = token[0]
        if token["name"]:
            self.places[token.start()] = Place(row, len(row), is_argument)
            row.append(Mark(Kind.OPERAND, text))
        elif text == "{":
            self._read_until("}", row)
        elif text in _ARGUMENTS:
            self._command(text, row)
        else:
            row.append(Mark(self._kind(token, row), text))
            while row[-1].kind is Kind.UNKNOWN and self._next() == "{":
                self._argument("u", row)

    def _read_until(self, closing: str, row: list[Mark]) -> None:
        while self._next() not in (closing, ""):
            self._read(row)
        del self._waiting[-1:]

    def _command(self, name: str, row: list[Mark]) -> None:
        if name in _KINDS:
            row.append(Mark(_KINDS[name], name))
        if name in (r"\sqrt", r"\xrightarrow", r"\xleftarrow") and self._next() == "[":
            self._waiting.pop()
            self._read_until("]", [])
        for role in _ARGUMENTS[name]:
            self._argument(role, row)
        if name.endswith("brace") and self._next() in ("^", "_"):
            self._read([])  # A label, and no script.

    def _argument(self, role: str, row: list[Mark]) -> None:
        if self._next() in ("}", ""):
            return
        if role == "s":
            return self._read(row, is_argument=True)
        inside = [_UNCLEAR] * (role == "u")
        self._bars.append([])
        self._read(inside, is_argument=True)
        self._leave()
        inside += [_UNCLEAR] * (role == "u")

    def _kind(self, token: re.Match[str], row: list[Mark]) -> Kind:
        text = token[0]
        if bar := _BARS.get(text):
            after_operand = bool(row) and row[-1].kind in (Kind.OPERAND, Kind.SCRIPT, Kind.CLOSE)
            if after_operand and self._bars[-1][-1:] == [bar]:
                self._bars[-1].pop()
                return Kind.CLOSE
            self._bars[-1].append(bar)
            return Kind.OPEN
        is_operand = text.isalpha() or text.isdecimal() or text == "."
        usual = _KINDS.get(text, Kind.OPERAND if is_operand else Kind.UNKNOWN)
        kind = Kind[token.lastgroup] if token.lastgroup else usual
        if kind is Kind.OPEN:
            self._bars.append([])
            self._tables += bool(_TABLE.search(text))
        elif kind is Kind.CLOSE:
            self._leave()
            self._tables -= bool(_TABLE.search(text))
        return Kind.CELL if kind is Kind.BREAK and self._tables > 0 else kind

    def _leave(self) -> None:
        self._bars = self._bars[:-1] or [[]]
