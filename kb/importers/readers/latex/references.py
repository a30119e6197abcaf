r"""The statements that a text refers to, and the premises that a paper with no `\uses` is taken to have."""

import re
from collections.abc import Iterator
from itertools import pairwise

from kb.importers.readers.latex.links import IN_FORMULAS
from kb.importers.readers.latex.marks import MARK, Block, Footnote, Marks, Maths, Ref, listed
from kb.importers.readers.latex.outline import Entry, Outline, Proof
from kb.reasoning.flow import reachable

_RANGE = re.compile(r"\W*(?:-|–|—|to|through)\W*")


class References:
    def __init__(self, outline: Outline, marks: Marks) -> None:
        self._outline, self._marks = outline, marks
        self._entries = [entry for chapter in outline.chapters for entry in chapter.entries]

    def within(self, text: str) -> Iterator[Entry]:
        """With the statements that stand in it. A range, as in "Assumptions 1–3", takes in those between."""
        for match, following in pairwise([*MARK.finditer(text), None]):
            assert match
            match mark := self._marks.at(match):
                case Ref():
                    after = following and self._marks.at(following)
                    if (
                        following
                        and isinstance(after, Ref)
                        and _RANGE.fullmatch(text, match.end(), following.start())
                    ):
                        yield from self._between([*mark.labels[-1:], *after.labels[:1]])
                    yield from self._between(mark.labels) if "range" in mark.command else ()
                    yield from self._owners(mark.labels)
                case Maths():
                    for found in IN_FORMULAS.finditer(mark.tex):
                        yield from self._owners(listed(found["labels"]) if "ref" in found["command"] else [])
                case Block() if (inner := self._outline.entries.get(mark)) and inner.is_kept:
                    yield inner
                case Block() if (proof := self._outline.proofs.get(mark)) and proof.owners:
                    pass
                case Block() | Footnote():
                    yield from self.within(mark.body)

    def _owners(self, labels: list[str]) -> list[Entry]:
        return [
            owner for target in map(self._outline.labels.get, labels) if target for owner in target.owners
        ]

    def _between(self, labels: list[str]) -> list[Entry]:
        if len(ends := self._owners(labels)) != 2 or ends[0].theorem != ends[1].theorem:
            return []
        first, last = ends
        return [
            each
            for each in self._entries
            if each.theorem == first.theorem and first.rank < each.rank < last.rank
        ]

    def premises(self) -> dict[tuple[Entry, Proof], list[Entry]]:
        """A reference forwards is left out if it would close a circle: it only says what the lemma is for."""

        def is_forward(entry: Entry, premise: Entry) -> bool:
            first, second = (
                max((p.rank for p in each.proofs), default=each.rank) for each in (entry, premise)
            )
            return second >= first

        found = {
            (entry, proof): [
                premise
                for premise in dict.fromkeys(self.within(f"{proof.block.title} {proof.block.body}"))
                if premise not in proof.owners and premise.group != "assumptions"
            ]
            for entry in self._entries
            for proof in entry.proofs
        }
        wanted = [
            (entry, proof, premise) for (entry, proof), premises in found.items() for premise in premises
        ]
        edges: dict[str, list[str]] = {}
        for entry, proof, premise in sorted(wanted, key=lambda edge: is_forward(edge[0], edge[2])):
            if is_forward(entry, premise) and entry.address in reachable([premise.address], edges.get):
                found[entry, proof].remove(premise)
                message = f"this proof refers to {premise.address}, which rests on it and so is no premise"
                self._marks.warn(proof.block.place, "guessed", message)
            else:
                edges.setdefault(entry.address, []).append(premise.address)
        return found
