r"""What each statement rests on: its routes, assumptions and checks, from its proofs, `\uses` and `\ref`s."""

import re
from collections.abc import Callable, Iterator, Mapping
from itertools import pairwise
from typing import Any

from kb.importers.drafts import NO_ARGUMENT
from kb.importers.readers.latex.marks import MARK, Block, Cite, Code, Key, Mark, Marks, Maths, Ref, listed
from kb.importers.readers.latex.outline import Entry, Outline, Proof
from kb.importers.readers.latex.proofs import is_incomplete, is_partial, is_pointer, is_sketch
from kb.importers.readers.latex.rendering import IN_FORMULAS, Renderer, address, owners
from kb.importers.readers.latex.theorems import Theorem
from kb.reasoning.flow import reachable

Data = dict[str, Any]
Premise = Entry | str
"""A statement of the paper, or the address of one that is in the project."""

_ONLY_CITES = re.compile(
    r"(?i)(?:\W|\b(?:see|e\.?g|cf|for|a|the|this|it|is|was|can|be|found|proof|proved|proven|shown|given|in|by"
    r"|we|refer|reader|to|instance|example|also|and|or|of|result|standard|well|known|details|omitted)\b"
    r"|\b(?:theorem|lemma|proposition|corollary|section|chapter|thm|prop|page|p)\b|\d)*"
)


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
        self.is_exported = any(isinstance(mark, Key) and mark.key == "kbrecord" for mark in marks.every)
        """Then the document says everything, and nothing is inferred."""
        self._entries = [entry for chapter in outline.chapters for entry in chapter.entries]
        self._absent: dict[str, Entry] = {}
        self._inferred = {} if outline.has_uses or self.is_exported else self._infer()

    def of(self, entry: Entry) -> Data:
        """Its `assumes`, `support` and `checks`. Premises are not yet spelt."""
        stated = self.used(entry.words, entry)
        assumes = [*filter(_is_assumption, stated)]
        if not self.is_exported:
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
            pair = (*groups[-1][-1:], proof) if groups and not self.is_exported else ()
            if any(is_partial(each) or is_pointer(each, self._marks) for each in pair):
                groups[-1].append(proof)
            else:
                groups.append([proof])
        return groups

    def _route(
        self, entry: Entry, proofs: list[Proof], stated: list[Premise], assumed: list[Premise]
    ) -> Data:
        # A sketch rests on whatever the argument that it sketches does.
        is_outline = not self.is_exported and all(is_incomplete(proof, self._marks) for proof in proofs)
        sources = entry.proofs if is_outline else proofs
        named = [premise for proof in sources for premise in self.used(proof.block.body, entry)]
        referred = [premise for proof in sources for premise in self._referred(proof.block.body)]
        inferred = [premise for proof in sources for premise in self._inferred.get((entry, proof), ())]
        assumes = filter(_is_assumption, (*named, *(() if self.is_exported else referred)))
        body = "\n\n".join(self._titled(proof) for proof in proofs)
        route: Data = {
            "by": "sketch" if any(map(is_sketch, proofs)) and is_outline else "proof",
            "uses": [premise for premise in (*stated, *named, *inferred) if not _is_assumption(premise)],
            "inferred": "true" * bool(inferred),
            "assumes": [premise for premise in assumes if premise not in assumed],
            "text": self._renderer.block(body, entry.chapter),
            "keys": body,
        }
        if self.is_exported:
            return route
        cites = list(self._marks.within(body, Cite))
        words = self._marks.replaced(body, lambda mark: "x" if isinstance(mark, Maths | Ref) else " ")
        if NO_ARGUMENT.fullmatch(words) and not cites:
            return route | {"by": "plan"}
        return route | self._cited(cites, entry) if cites and _ONLY_CITES.fullmatch(words) else route

    def _titled(self, proof: Proof) -> str:
        """A title that says more than what is proved stays."""
        title = proof.block.title.strip(" .")
        rest = re.sub(
            r"(?i)\b(?:proofs?|sketch|of|the|and|theorems?|lemmas?|propositions?|corollary)\b|[\W\d_]|\b[A-Z]\b",
            "",
            MARK.sub(lambda m: "xx" * isinstance(self._marks.at(m), Maths | Cite), title),
        )
        return f"\ue012{title}.\ue01b {proof.block.body.lstrip(' ')}" if rest else proof.block.body

    def _without_a_proof(self, entry: Entry, uses: list[Premise]) -> list[Data]:
        if entry.group == "assumptions":
            return []
        if entry.group == "definitions":
            return [{"by": "inference", "uses": uses}] if uses else []
        if cites := self._attributions(entry):
            return [self._cited(cites, entry) | {"uses": uses}]
        return [{"by": "plan", "uses": uses}] if uses else []

    def _attributions(self, entry: Entry) -> list[Cite]:
        """In its title, or at either end of its text. One in the middle may be what the theorem is about."""
        if self.is_exported or entry.theorem.name.lower().startswith(("conj", "verm", "cong")):
            return []
        body = MARK.sub(lambda m: m[0] * isinstance(self._marks.at(m), Cite | Maths | Ref), entry.block.body)
        lead = re.match(r"\W*?(?:(?:[Ss]ee|cf|e\.g|[Bb]y|[Ff]rom)\W*?)*(?:\ue010\d+\ue011[\s,;]*)+", body)
        tail = re.search(r"(?:[.,;(]|\b(?:see|cf|in)\b)\W*?(?:\ue010\d+\ue011[\s,;]*)+\W*$", body[-200:])
        ends = [entry.block.title, lead[0] if lead else "", tail[0] if tail else ""]
        return list(dict.fromkeys(cite for text in ends for cite in self._marks.within(text, Cite)))

    def _cited(self, cites: list[Cite], entry: Entry) -> Data:
        keys = [key for cite in cites for key in cite.keys]
        places = [key for key in keys if key.lower() not in self._literature]
        places += [self._renderer.plain(cite.after, entry.chapter) for cite in cites]
        found = [self._literature[key.lower()] for key in keys if key.lower() in self._literature]
        return {"by": "citation", "cites": list(dict.fromkeys(found)), "at": ", ".join(filter(None, places))}

    def _premises(self, label: str, mark: Mark, user: Entry) -> list[Premise]:
        if target := self._outline.labels.get(label):
            if not (found := owners(target)):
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

    def _referred(self, text: str) -> Iterator[Entry]:
        """A range, as in "Assumptions 1–3", takes in those between."""
        found = list(MARK.finditer(text))
        for match, following in pairwise([*found, None]):
            assert match
            mark, labels = self._marks.at(match), list[str]()
            if isinstance(mark, Ref):
                labels = mark.labels
                after = following and self._marks.at(following)
                if (
                    following
                    and isinstance(after, Ref)
                    and re.fullmatch(r"\W*(?:-|–|—|to|through)\W*", text[match.end() : following.start()])
                ):
                    yield from self._between(*labels[-1:], *after.labels[:1])
                elif "range" in mark.command:
                    yield from self._between(*labels)
            elif isinstance(mark, Maths):
                labels = [
                    x
                    for f in IN_FORMULAS.finditer(mark.tex)
                    if "ref" in f["command"]
                    for x in listed(f["labels"])
                ]
            elif isinstance(mark, Block) and (inner := self._outline.entries.get(mark)) and inner.name:
                yield inner
            elif isinstance(mark, Block) and not getattr(self._outline.proofs.get(mark), "owners", None):
                yield from self._referred(mark.body)
            for target in filter(None, map(self._outline.labels.get, labels)):
                yield from owners(target)

    def _between(self, *labels: str) -> list[Entry]:
        ends = [owner for t in filter(None, map(self._outline.labels.get, labels)) for owner in owners(t)[:1]]
        if len(ends) != 2 or ends[0].theorem != ends[1].theorem:
            return []
        return [
            e for e in self._entries if e.theorem == ends[0].theorem and ends[0].rank < e.rank < ends[1].rank
        ]

    def _infer(self) -> dict[tuple[Entry, Proof], list[Entry]]:
        """A reference forwards is left out if it would close a circle: it only says what the lemma is for."""

        def settled(entry: Entry) -> int:
            return max((each.rank for each in entry.proofs), default=entry.rank)

        wanted = [
            (entry, proof, premise)
            for entry in self._entries
            for proof in entry.proofs
            for premise in dict.fromkeys(self._referred(proof.block.body))
            if premise not in proof.owners and premise.group != "assumptions"
        ]
        edges: dict[str, list[str]] = {}
        left_out = set()
        for entry, proof, premise in sorted(wanted, key=lambda edge: settled(edge[2]) >= settled(edge[0])):
            is_forward = settled(premise) >= settled(entry)
            if is_forward and address(entry) in reachable([address(premise)], edges.get):
                left_out.add((entry, proof, premise))
                message = f"this proof refers to {address(premise)}, which rests on it and so is no premise"
                self._marks.warn(proof.block.place, "guessed", message)
            else:
                edges.setdefault(address(entry), []).append(address(premise))
        found: dict[tuple[Entry, Proof], list[Entry]] = {}
        for entry, proof, premise in (edge for edge in wanted if edge not in left_out):
            found.setdefault((entry, proof), []).append(premise)
        return found


def _is_assumption(premise: Premise) -> bool:
    return isinstance(premise, Entry) and premise.group == "assumptions"
