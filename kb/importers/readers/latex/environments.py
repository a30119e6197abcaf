r"""The environments that a paper defines, other than its theorems."""

import re
from collections.abc import Sequence

from kb.importers.readers.latex.theorems import Theorems
from kb.importers.readers.latex.vocabulary import SUMMARIES
from kb.notation.definitions import Macro, Parameter, counted_parameters
from kb.notation.macros import Spend, apply
from kb.notation.tokens import Stream, Tokens, tokenize, written

DECLARERS = (r"\newenvironment", r"\renewenvironment", r"\NewEnviron", r"\excludecomment", r"\newtcbtheorem")
_PROOF = re.compile(r"proof|preuve|d.{1,3}monstration|beweis|^pf", re.IGNORECASE)
_KNOWN = ("proof", *SUMMARIES, "thebibliography", "itemize", "enumerate", "description", "figure", "table")


class Environments:
    def __init__(self, theorems: Theorems) -> None:
        self._theorems = theorems
        self._ends: dict[tuple[str, str], Macro] = {}
        self._hidden: set[str] = set()

    def declare(self, command: str, stream: Stream) -> None:
        """Read what follows one of `DECLARERS`."""
        stream.skip("*")
        if command == r"\newtcbtheorem":
            return self._declare_boxed(stream)
        name, parameters = stream.word(), counted_parameters(stream)
        if command in (r"\excludecomment", r"\NewEnviron"):
            if command == r"\excludecomment" or r"\BODY" not in stream.argument():
                self._hidden.add(name)
            return None
        start, end = stream.argument(), stream.argument()
        if name not in _KNOWN and (ends := self._meaning(name, parameters, start, end)):
            self._define(name, parameters, *ends)
        return None

    def _meaning(
        self, name: str, parameters: Sequence[Parameter], start: Tokens, end: Tokens
    ) -> tuple[Tokens, Tokens] | None:
        text, given = written(start), "".join(f" {each.name}" for each in parameters)
        inner = re.findall(r"\\begin\s*\{([^{}]*)\}", text)
        inner += [token[1:] for token in start if rf"\end{token[1:]}" in end]
        theorem = next(filter(self._theorems.get, inner), None)
        if theorem and parameters and re.search(rf"\\the{re.escape(theorem)}\b", text):
            # A theorem that is given the number of another.
            return _around(theorem, given)
        if theorem or "proof" in inner:
            return ["{", *start], [*end, "}"]
        if _PROOF.search(name) or re.search(r"(?<![\\a-z])Proof\b", text):
            # Of its layout, only what the title says matters.
            title = "Proof sketch" if "sketch" in (name + text).lower() else "Proof"
            return _around("proof", title + " of" * bool(re.search(r"\bof\b", text)) + given)
        if self._theorems.get(name) or "@" in text:
            return None
        return ["{", *start], [*end, "}"]

    def _declare_boxed(self, stream: Stream) -> None:
        r"""tcolorbox's are used as `\begin{name}{title}{label}`."""
        stream.optional()
        name, printed, _, prefix = (stream.word() for _ in range(4))
        self._theorems.declare(r"\newtheorem", Stream(tokenize(f"{{boxed {name}}}{{{printed}}}")))
        start, end = _around(f"boxed {name}", "#2")
        label = tokenize(rf"\ifblank{{#3}}{{}}{{\label{{{prefix}:#3}}}}")
        parameters = [Parameter("#1", "optional"), Parameter("#2", "needed"), Parameter("#3", "needed")]
        self._define(name, parameters, start + label, end)

    def _define(self, name: str, parameters: Sequence[Parameter], start: Tokens, end: Tokens) -> None:
        self._ends[r"\begin", name] = Macro(f"{{{name}}}", tuple(parameters), tuple(start))
        self._ends[r"\end", name] = Macro(f"{{{name}}}", (), tuple(end))

    def replace(self, command: str, name: str, stream: Stream, spend: Spend) -> bool:
        r"""Put in the stream what a `\begin` or `\end` stands for. Whether the paper defines it."""
        if name in self._hidden and command == r"\begin":
            while not (stream.single() == r"\end" and stream.word() == name):
                pass
            return True
        if macro := self._ends.get((command, name)):
            apply(macro, stream, spend)
        return bool(macro)


def _around(environment: str, title: str) -> tuple[Tokens, Tokens]:
    return tokenize(rf"\begin{{{environment}}}[{{{title}}}]"), tokenize(rf"\end{{{environment}}}")
