"""What all the mathematics of one record shares: its macros and its equations' numbers."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import cached_property, lru_cache
from typing import NamedTuple

from kb.model.digests import digest
from kb.model.problems import KeyPath
from kb.model.shapes import Filled
from kb.notation import equations
from kb.notation.definitions import DEFINES, Macro, read_all
from kb.notation.macros import COMMAND, Macros, defined_in, expanded, reached, shared_budget
from kb.notation.mathml import allow_size, as_it_stands, mathml
from kb.notation.scanning import mathematics
from kb.notation.spans import EQREF, FORMULA, Span
from kb.notation.tokens import LatexError, LimitError


class Equation(NamedTuple):
    tag: str
    """Its number, or the text of its `\\tag`."""
    path: KeyPath
    """Of the prose that holds it."""
    tex: str
    """Of its whole display, as it was typed."""


@lru_cache(maxsize=64)
def declared(definitions: tuple[str, ...]) -> tuple[Macros, str]:
    """The macros of a `macros` key, as far as they can be read, and what stopped that."""
    known: dict[str, Macro] = {}
    try:
        for macro in read_all("\n".join(definitions), known):
            if r"\formula" in macro.body:
                del known[macro.name]
                raise LatexError(rf"{macro.name} holds a \formula, which only prose can show")
    except LatexError as error:
        return known, str(error)
    return known, ""


class Expander:
    """Writes out the macros of many formulas, each once, within a limit for them all."""

    def __init__(self, macros: Macros) -> None:
        self._macros, self._budget = macros, shared_budget()
        self._done: dict[str, str | LatexError] = {}

    def written_out(self, tex: str) -> str:
        """Raises `LatexError`, and `LimitError` only for what is past a limit as it was typed."""
        allow_size(tex)
        if "\\" not in tex:
            return tex
        if tex not in self._done:
            try:
                allow_size(found := expanded(tex, self._macros, self._budget))
                self._done[tex] = found
            except LimitError as error:
                self._done[tex] = LatexError(f"with its macros written out, {error}")
            except LatexError as error:
                self._done[tex] = error
        if isinstance(done := self._done[tex], LatexError):
            raise LatexError(str(done))
        return done

    def check(self, tex: str) -> None:
        """Raises `LatexError` if it cannot be typeset, whatever its formulas and references stand for."""
        if not self._macros and as_it_stands(tex, True):
            return
        tex = equations.numbered(self.written_out(tex), 0).tex
        mathml(EQREF.sub("{x}", FORMULA.sub("{x}", tex)) if "\\" in tex else tex, display=True)


class Conventions:
    def __init__(self, keys: Sequence[Filled], shared: tuple[str, ...] = ()) -> None:
        """`keys` are the record's, and `shared` the project's definitions."""
        self._prose = [
            (path, text.strip()) for path, role, text in keys if role.kind == "prose" and "\\" in text
        ]
        self._own: tuple[str, ...] = next((texts for _, role, texts in keys if role.kind == "macros"), ())
        self._shared = shared

    @cached_property
    def macros(self) -> Macros:
        """The record's `macros` hide those that its prose defines, which hide the project's."""
        known = declared((*self._shared, *self._own))[0]
        own = declared(self._own)[0]
        in_prose, budget = dict[str, Macro](), shared_budget()
        for _, text in self._prose:
            for span in mathematics(text) if DEFINES.search(text) else ():
                in_prose = defined_in(span.tex, known, budget) | in_prose
        usable = {k: macro for k, macro in in_prose.items() if k not in own and r"\formula" not in macro.body}
        return {**known, **usable} if usable else known

    @cached_property
    def expander(self) -> Expander:
        return Expander(self.macros)

    def expanded(self, tex: str) -> str:
        return self.expander.written_out(tex)

    def prepared(self, text: str, span: Span) -> equations.Numbered:
        """A span of one of the record's texts, expanded and numbered. Raises `LatexError`."""
        tex = self.expanded(span.tex)
        if not equations.MAY_NUMBER.search(tex) or not (span.display or r"\begin" in tex):
            return equations.Numbered(tex, {}, 0)
        return equations.numbered(tex, self._numbering[0].get((text, span.start), 0))

    @property
    def labels(self) -> dict[str, Equation]:
        return self._numbering[1]

    @cached_property
    def _numbering(self) -> tuple[dict[tuple[str, int], int], dict[str, Equation]]:
        starts: dict[tuple[str, int], int] = {}
        labels: dict[str, Equation] = {}
        last = 0
        for path, text in self._prose:
            for span in mathematics(text):
                # The same words look the same wherever they stand.
                if (text, span.start) not in starts:
                    starts[text, span.start] = last
                    with suppress(LatexError):
                        _, tags, last = equations.numbered(self.expanded(span.tex), last)
                        labels |= {
                            name: Equation(tag, path, span.tex)
                            for name, tag in tags.items()
                            if name not in labels
                        }
        return starts, labels

    def digests(self, formulas: Iterable[str]) -> dict[str, str]:
        """Of each macro that these use and do not define themselves. `kb.lock` holds them."""
        names: set[str] = set()
        budget = shared_budget()
        for tex in formulas if self.macros else ():
            names |= set(COMMAND.findall(tex)) - defined_in(tex, self.macros, budget).keys()
        return {
            name: digest(macro.parameters, "".join(macro.body).strip(), macro.is_alias)
            for name, macro in reached(names, self.macros).items()
        }
