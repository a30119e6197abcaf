r"""What each statement rests on: its routes, assumptions and checks, from its proofs, `\uses` and `\ref`s."""

from collections.abc import Callable, Mapping
from typing import Any

from kb.importers.readers.latex import blocks, phrases
from kb.importers.readers.latex.marks import Block, Cite, Code, Mark, Marks, listed
from kb.importers.readers.latex.outline import Entry, Outline, Proof
from kb.importers.readers.latex.proofs import is_incomplete
from kb.importers.readers.latex.references import References
from kb.importers.readers.latex.rendering import Renderer
from kb.importers.readers.latex.theorems import Theorem
from kb.importers.readers.latex.vocabulary import ITALIC

Data = dict[str, Any]
Premise = Entry | str
"""A statement of the paper, or the address of one that is in the project."""


class Routes:
    def __init__(
        self,
        outline: Outline,
        marks: Marks,
        renderer: Renderer,
        literature: Mapping[str, str],
        in_project: Callable[[str], str | None],
    ) -> None:
        self._outline, self._marks, self._renderer = outline, marks, renderer
        self._literature, self._in_project = literature, in_project
        references = References(outline, marks)
        self._referred = references.within
        self._absent: dict[str, Entry] = {}
        self._inferred = {} if outline.has_uses or outline.is_exported else references.premises()

    def of(self, entry: Entry) -> Data:
        """Its `assumes`, `support` and `checks`. Premises are not yet spelt."""
        stated = self.used(entry.words, entry)
        assumes = [*filter(_is_assumption, stated)]
        if not self._outline.is_exported:
            assumes += filter(_is_assumption, self._referred(entry.words))
        names = [
            name
            for text in self._texts(entry)
            for key in self._marks.keys(text, "lean")
            for name in listed(key.raw)
        ]
        routes = [self._route(entry, group, stated, assumes) for group in self._grouped(entry)]
        return {
            "assumes": assumes,
            "support": routes or self._without_a_proof(entry, [p for p in stated if not _is_assumption(p)]),
            "checks": [{"lean": name.replace("\\_", "_")} for name in dict.fromkeys(names)],
        }

    def used(self, text: str, user: Entry) -> list[Premise]:
        """Its own equation is no premise. Its own label is, and so makes a circle."""
        return [
            premise
            for mark in self._marks.keys(text, "uses")
            for label in listed(mark.raw)
            for premise in self._premises(label, mark, user)
            if premise is not user or label == user.label
        ]

    def _texts(self, entry: Entry) -> list[str]:
        return [entry.words, *(proof.block.body for proof in entry.proofs)]

    def _grouped(self, entry: Entry) -> list[list[Proof]]:
        """Two proofs are two routes, unless each is only a part of one."""
        groups: list[list[Proof]] = []
        for proof in entry.proofs:
            pair = (*groups[-1][-1:], proof) if groups and not self._outline.is_exported else ()
            if any(
                phrases.is_partial(each, self._marks) or phrases.is_pointer(each, self._marks)
                for each in pair
            ):
                groups[-1].append(proof)
            else:
                groups.append([proof])
        return groups

    def _route(
        self, entry: Entry, proofs: list[Proof], stated: list[Premise], assumed: list[Premise]
    ) -> Data:
        # A sketch rests on whatever the argument that it sketches does.
        is_outline = not self._outline.is_exported and all(
            is_incomplete(proof, self._marks) for proof in proofs
        )
        sources = entry.proofs if is_outline else proofs
        named = [premise for proof in sources for premise in self.used(proof.block.body, entry)]
        referred = [
            premise
            for proof in sources
            for premise in self._referred(f"{proof.block.title} {proof.block.body}")
        ]
        inferred = [premise for proof in sources for premise in self._inferred.get((entry, proof), ())]
        assumes = filter(_is_assumption, (*named, *(() if self._outline.is_exported else referred)))
        body = "\n\n".join(map(self._titled, proofs))
        route: Data = {
            "by": "proof",
            "uses": [premise for premise in (*stated, *named, *inferred) if not _is_assumption(premise)],
            "inferred": "true" * bool(inferred),
            "assumes": [premise for premise in assumes if premise not in assumed],
            "text": self._renderer.block(body, entry.chapter),
            "keys": body,
        }
        if self._outline.is_exported:
            return route
        if phrases.only_cites(body, self._marks):
            return route | self._cited(list(self._marks.within(body, Cite)), entry)
        kind = self._kind(proofs)
        return route | {"by": "inference" if (kind, entry.group) == ("plan", "definitions") else kind}

    def _kind(self, proofs: list[Proof]) -> str:
        marks = self._marks
        arguments = [p for p in proofs if not (phrases.is_promise(p, marks) or phrases.is_pointer(p, marks))]
        if len(arguments) == 1 and phrases.is_surely_partial(arguments[0], marks):
            marks.warn(
                arguments[0].block.place, "guessed", "this proves only a part, so it is taken for a plan"
            )
            return "plan"
        if not arguments and any(phrases.is_pointer(proof, marks) for proof in proofs):
            marks.warn(proofs[0].block.place, "guessed", "the proof that this points to is not found")
        if not arguments or any(phrases.is_promise(proof, marks) for proof in proofs):
            return "plan"
        return "sketch" if any(phrases.is_sketch(proof, marks) for proof in arguments) else "proof"

    def _titled(self, proof: Proof) -> str:
        title, body = proof.block.title.strip(" ."), proof.block.body
        is_kept = phrases.says_more(title, self._marks) or phrases.is_partial(proof, self._marks)
        return f"{blocks.emphasised(f'{title}.', ITALIC)} {body.lstrip(' ')}" if is_kept else body

    def _without_a_proof(self, entry: Entry, uses: list[Premise]) -> list[Data]:
        if entry.group == "assumptions":
            return []
        if entry.group == "definitions":
            return [{"by": "inference", "uses": uses}] if uses else []
        may_cite = not (self._outline.is_exported or phrases.is_conjecture(entry))
        if may_cite and (cites := phrases.attributions(entry, self._marks)):
            return [self._cited(cites, entry) | {"uses": uses}]
        return [{"by": "plan", "uses": uses}] if uses else []

    def _cited(self, cites: list[Cite], entry: Entry) -> Data:
        keys = [key for cite in cites for key in cite.keys]
        places = [key for key in keys if key.lower() not in self._literature]
        places += [self._renderer.plain(cite.after, entry.chapter) for cite in cites]
        found = [self._literature[key.lower()] for key in keys if key.lower() in self._literature]
        return {"by": "citation", "cites": list(dict.fromkeys(found)), "at": ", ".join(filter(None, places))}

    def _premises(self, label: str, mark: Mark, user: Entry) -> list[Premise]:
        if target := self._outline.labels.get(label):
            if not (found := target.owners):
                self._marks.warn(mark.place, "kept-aside", f"'{label}' is no statement, so it gives no edge")
            return list(found)
        if known := self._in_project(label):
            return [known]
        # To drop a premise would flatter the statement.
        if label not in self._absent:
            words = (
                f"The source uses {self._marks.add(Code(mark.place, label, label))} and does not state it."
            )
            block = Block(mark.place, label, "", "", words)
            self._absent[label] = Entry(block, Theorem("", "results", ""), user.section, "", label=label)
        message = f"nothing has the label '{label}', so an open statement stands in for it"
        self._marks.warn(mark.place, "unknown-reference", message)
        return [self._absent[label]]

    @property
    def absent(self) -> list[Entry]:
        """What stands in for the labels that are used and not there."""
        return list(self._absent.values())


def _is_assumption(premise: Premise) -> bool:
    return isinstance(premise, Entry) and premise.group == "assumptions"
