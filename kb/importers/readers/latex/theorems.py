"""The theorem-like environments of a paper: what each is called, what it is to kb, and how it is numbered."""

import re
import string
from collections import Counter
from dataclasses import dataclass, field
from typing import NamedTuple

from kb.notation.bibtex_text import decode
from kb.notation.tokens import Stream, written

LEVELS = ("chapter", "section", "subsection", "subsubsection", "paragraph", "subparagraph")
PROSE = "prose"

_GROUPS = {
    "assumptions": r"assum\w*|ass|asm|assn|hypoth\w*|hyp|condition|axiom\w*|postulate|annahme|voraussetzung"
    r"|hipótesis|ipotesi",
    "definitions": r"d[eé]fini\w*|def|defn?i?|dfn|notation|convention|construction|setting|setup",
    "claims": r"conje\w*|open \w+|conj|claim|vermutung|congettura|behauptung",
    PROSE: r"remar\w*|rem|rmk|e[xj][ae]mpl\w*|ex|exercise|problem|question|note|comment|warning"
    r"|solution|case|step|algorithm|acknowledge?ments?|summary|conclusion"
    r"|bemerkung|beispiel|osservazione|esempio|observación",
}
_USUAL = {
    "Theorem": "theorem thm", "Lemma": "lemma lem", "Proposition": "proposition prop",
    "Conjecture": "conjecture conj", "Claim": "claim", "Fact": "fact", "Definition": "definition defn",
    "Assumption": "assumption", "Hypothesis": "hypothesis",
    "Corollary": "corollary cor", "Axiom": "axiom", "Remark": "remark", "Example": "example",
}  # fmt: skip
"""Many classes declare these themselves."""
DECLARERS = frozenset(
    rf"\{name}"
    for name in (
        "newtheorem",
        "renewtheorem",
        "spnewtheorem",
        "newmdtheoremenv",
        "declaretheorem",
        "newtheoremrep",
        "numberwithin",
        "counterwithin",
        "newaliascnt",
    )
)
_OPTION = re.compile(r"(\w+)\s*=\s*(?:\{([^{}]*)\}|([^,]*))")


class Theorem(NamedTuple):
    name: str
    """As it is printed."""
    group: str
    """The key of a record that takes it, or `PROSE`."""
    counter: str
    """Empty if it has no number."""


def _group(*names: str) -> str:
    """What is not known to be anything else is a result."""
    for word in (
        word for name in names for word in reversed(re.findall(r"open \w+|[^\W\d_]+", name.lower()))
    ):
        if word in ("theorem", "lemma", "proposition", "corollary"):
            break
        for group, pattern in _GROUPS.items():
            if re.fullmatch(pattern, word):
                return group
    return "results"


@dataclass
class Theorems:
    declared: dict[str, Theorem] = field(default_factory=dict)
    within: dict[str, str] = field(default_factory=dict)
    """The counter that restarts each counter."""
    aliases: dict[str, str] = field(default_factory=dict)

    def get(self, environment: str) -> Theorem | None:
        # apxproof's theoremrep is a theorem whose proof is moved.
        environment = environment if environment in self.declared else environment.removesuffix("rep")
        bare = environment.rstrip("*")
        if found := self.declared.get(environment):
            return found
        if found := self.declared.get(bare):
            return found._replace(counter="")
        name = next((name for name, usual in _USUAL.items() if bare.lower() in usual.split()), None)
        return Theorem(name, _group(name), bare * (bare == environment)) if name else None

    def environments(self) -> list[str]:
        usual = [word for each in _USUAL.values() for name in each.split() for word in (name, name.title())]
        return [name + star for name in (*usual, *self.declared) for star in ("", "*", "rep")]

    def declare(self, command: str, stream: Stream) -> None:
        """Read what follows one of `DECLARERS`."""

        def option() -> str:
            return written(stream.optional() or ()).strip()

        is_numbered = not stream.skip("*")
        if "theorem" not in command:
            name, other = stream.word(), stream.word()
            if command == r"\newaliascnt":
                self.aliases[name] = self.counter(other)
            else:
                self.within[self.counter(name)] = other
            return
        options, environments = option(), stream.word()
        if command == r"\declaretheorem":
            keys = {m[1]: (m[2] or m[3] or "").strip() for m in _OPTION.finditer(f"{options},{option()}")}
            name, shared, within = (
                next((keys[key] for key in names.split() if key in keys), "")
                for names in (
                    "name title heading",
                    "sibling numberlike sharenumber",
                    "parent numberwithin within",
                )
            )
            is_numbered = keys.get("numbered") != "no"
        else:
            shared, name, within = option(), stream.word(), option()
        if command == r"\spnewtheorem":
            stream.argument(), stream.argument()
        for environment in map(str.strip, environments.split(",")):
            counter = self.counter(shared) if shared else environment
            printed = _printed(name) or environment.rstrip("*").title()
            self.declared[environment] = Theorem(printed, _group(printed, environment), counter * is_numbered)
            self.within |= {counter: within} if within else {}

    def counter(self, name: str) -> str:
        name = self.aliases.get(name, name)
        return (self.declared[name].counter or name) if name in self.declared else name


def _printed(name: str) -> str:
    r"""`\textbf{Lemma}` and LyX's `\protect\lemmaname` are both Lemma."""
    named = re.search(r"\\([a-z]+)name\b", name)
    return named[1].title() if named else decode(name).strip(" .:")


@dataclass
class Counters:
    theorems: Theorems
    top: str
    """`chapter` or `section`."""
    values: Counter[str] = field(default_factory=Counter)
    in_appendix: bool = False

    def step(self, counter: str) -> str:
        """The next number, as it is printed."""
        self.values[counter] += 1
        for other in self.values:
            if counter in self._above(other):
                self.values[other] = 0
        numbers = [self.values[each] for each in (*reversed(self._above(counter)), counter)]
        first = [*self._above(counter)[-1:], counter][0]
        is_lettered = self.in_appendix and first == self.top and 0 < numbers[0] <= 26
        return ".".join(
            [
                string.ascii_uppercase[numbers[0] - 1] if is_lettered else str(numbers[0]),
                *map(str, numbers[1:]),
            ]
        )

    def start_appendix(self) -> None:
        self.in_appendix, self.values[self.top] = True, 0

    def _above(self, counter: str) -> list[str]:
        """Nearest first."""
        if within := self.theorems.within.get(counter):
            return [within, *(self._above(within) if within in LEVELS else ())]
        levels = LEVELS[LEVELS.index(self.top) :]
        return list(reversed(levels[: levels.index(counter)])) if counter in levels else []
