r"""The environments that a paper defines with `\newenvironment`."""

import re

from kb.importers.readers.latex.theorems import Theorems
from kb.importers.readers.latex.vocabulary import SUMMARIES
from kb.notation.definitions import Macro, counted_parameters
from kb.notation.macros import Spend, apply
from kb.notation.tokens import Stream, tokenize, written

_PROOF = re.compile(r"proof|preuve|d.{1,3}monstration|beweis|^pf", re.IGNORECASE)
_KNOWN = ("proof", *SUMMARIES, "thebibliography", "itemize", "enumerate", "description", "figure", "table")


class Environments:
    def __init__(self, theorems: Theorems) -> None:
        self._theorems = theorems
        self._ends: dict[tuple[str, str], Macro] = {}

    def declare(self, stream: Stream) -> None:
        stream.skip("*")
        name, parameters = stream.word(), tuple(counted_parameters(stream))
        start, end = stream.argument(), stream.argument()
        inner = re.findall(r"\\begin\s*\{([^{}]*)\}", text := written(start))
        if name in _KNOWN:
            return
        if "proof" in inner or any(map(self._theorems.get, inner)):
            pass
        elif _PROOF.search(name) or re.search(r"(?<![\\a-z])Proof\b", text):
            # Of its layout, only what the title says matters.
            title = "Proof sketch" if "sketch" in (name + text).lower() else "Proof"
            title += " of" * bool(re.search(r"\bof\b", text)) + "".join(f" {p.name}" for p in parameters)
            start, end = tokenize(rf"\begin{{proof}}[{{{title}}}]"), tokenize(r"\end{proof}")
        elif self._theorems.get(name) or "@" in text:
            return
        else:
            start, end = ["{", *start], [*end, "}"]
        self._ends[r"\begin", name] = Macro(f"{{{name}}}", parameters, tuple(start))
        self._ends[r"\end", name] = Macro(f"{{{name}}}", (), tuple(end))

    def replace(self, command: str, name: str, stream: Stream, spend: Spend) -> bool:
        r"""Put in the stream what a `\begin` or `\end` stands for. Whether the paper defines it."""
        if macro := self._ends.get((command, name)):
            apply(macro, stream, spend)
        return bool(macro)
