"""The macros of a paper: which are written out on the way in, and which its records keep."""

from collections.abc import Collection, Iterable
from contextlib import suppress

from kb.importers.readers.latex.marks import RESERVED
from kb.importers.readers.latex.theorems import DECLARERS
from kb.importers.readers.latex.vocabulary import PROTECTED
from kb.notation import conditions
from kb.notation.definitions import DEFINERS, Macro
from kb.notation.equations import ENVIRONMENTS
from kb.notation.macros import Macros, expanded, reached
from kb.notation.mathml import LatexError, mathml

_STRUCTURE = {
    r"\[", r"\]", r"\label", r"\ref", r"\eqref", r"\cref", r"\Cref", r"\cite", r"\formula", r"\kbformula",
    r"\csname",
    *(name + star for name in ENVIRONMENTS for star in ("", "*")),
}  # fmt: skip
_DECLARING = {*DEFINERS, *DECLARERS, r"\input", r"\title", r"\author"}


class Definitions:
    def __init__(self) -> None:
        self.macros: dict[str, Macro] = {}
        """As they stand at this point of the paper."""
        self._groups: list[dict[str, Macro | None]] = []
        """For each open group, what its own definitions hide."""
        self._order: dict[int, Macro] = {}
        self._in_formulas: dict[str, Macro | None] = {}
        """What each command meant where a formula first had it."""
        self._reached: dict[str, set[str]] = {}

    def define(self, macro: Macro, *, is_global: bool) -> None:
        if self._groups and not is_global:
            self._groups[-1].setdefault(macro.name, self.macros.get(macro.name))
        self.macros[macro.name] = self._order[id(macro)] = macro
        self._reached.clear()

    def enter(self) -> None:
        self._groups.append({})

    def leave(self) -> None:
        for name, hidden in self._groups.pop().items():
            self._reached.clear()
            if hidden:
                self.macros[name] = hidden
            else:
                del self.macros[name]

    def declares(self, name: str) -> bool:
        """Whether a use of it in the preamble matters."""
        return not self._tokens(name).isdisjoint(_DECLARING)

    def is_opaque(self, name: str) -> bool:
        """Whether it rests on LaTeX's internals, so that to write it out would only give noise."""
        return any(
            t[0] == "\\" and "@" in t[1:] != "@" and t not in conditions.COMMANDS for t in self._unknown(name)
        )

    def can_stay(self, name: str) -> bool:
        """Whether a formula can keep this command. A record has one meaning for each name."""
        if name not in self.macros:
            self._in_formulas.setdefault(name, None)
            return True
        used = reached([name], self.macros)
        if not self._tokens(name).isdisjoint(_STRUCTURE) or not all(map(_is_whole, used.values())):
            return False
        if any(n in group for group in self._groups for n in used):
            return False
        if any(self._in_formulas.get(n, macro) != macro for n, macro in used.items()):
            return False
        self._in_formulas |= dict.fromkeys(self._unknown(name) - self._in_formulas.keys()) | used
        return True

    def kept(self) -> Macros:
        """Those that formulas use, and the others that they could."""
        spare = {
            n: m
            for n, m in self.macros.items()
            if n not in self._in_formulas and n not in PROTECTED and self.can_stay(n)
        }
        known = {name: macro for name, macro in self._in_formulas.items() if macro}
        # The library's own version is better than one that kb cannot typeset.
        return {
            name: macro
            for name, macro in known.items()
            if _typesets(name, known) or not (name in spare or _typesets(name, {}))
        }

    def sources(self, macros: Iterable[Macro]) -> list[str]:
        r"""In the order in which they were defined, and with whatever `\let` copied."""
        wanted: set[int] = set()
        for macro in macros:
            link: Macro | None = macro
            while link:
                wanted.add(id(link))
                link = link.copied
        return [macro.source for key, macro in self._order.items() if key in wanted]

    def _tokens(self, name: str) -> set[str]:
        if name not in self._reached:
            self._reached[name] = {t for macro in reached([name], self.macros).values() for t in macro.body}
        return self._reached[name]

    def _unknown(self, name: str) -> set[str]:
        return {token for token in self._tokens(name) if token[0] == "\\" and token not in self.macros}


def _is_whole(macro: Macro) -> bool:
    body: Collection[str] = macro.body
    return macro.body.count(r"\begin") == macro.body.count(r"\end") and not RESERVED.search("".join(body))


def _typesets(name: str, macros: Macros) -> bool:
    with suppress(LatexError):
        return bool(mathml(expanded(name + "{x}" * 9, macros)))
    return False
