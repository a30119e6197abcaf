"""The chapters, sections and statements of a paper, with their numbers and labels."""

import re
from dataclasses import dataclass, field

from kb.importers.readers.latex.marks import (
    MARK,
    Block,
    Heading,
    Key,
    Label,
    Mark,
    Marks,
    Maths,
    Place,
    Ref,
    listed,
)
from kb.importers.readers.latex.theorems import LEVELS, PROSE, Counters, Theorem, Theorems
from kb.importers.readers.latex.vocabulary import SUMMARIES
from kb.model.address import join
from kb.model.digests import unwrapped
from kb.notation.equations import labels_in


@dataclass(eq=False)
class Chapter:
    place: Place
    title: str
    sections: "list[Section]" = field(default_factory=list)
    entries: "list[Entry]" = field(default_factory=list)
    summary: str = ""
    id: str = ""


@dataclass(eq=False)
class Section:
    """The text from one heading to the next of any level."""

    chapter: Chapter
    heading: Heading | None
    number: str = ""
    text: str = ""


@dataclass(eq=False)
class Proof:
    block: Block
    section: Section
    follows: "list[Entry]"
    """The statements before it at its own depth, as far as `count`."""
    count: int
    lead: str
    """The text since the last of them, or since the last proof."""
    rank: int
    """Of its end, among the ends of all blocks."""
    owners: "list[Entry]" = field(default_factory=list)
    is_adjacent: bool = False
    """Whether next to no words stand between it and the last statement."""


@dataclass(eq=False)
class Entry:
    block: Block
    theorem: Theorem
    section: Section
    number: str
    rank: int = 0
    label: str = ""
    name: str = ""
    proofs: list[Proof] = field(default_factory=list)
    is_kept: bool = False
    """Whether it becomes an entry of a record."""
    is_restated: bool = False
    restates: "Entry | None" = None

    @property
    def group(self) -> str:
        return "results" if self.theorem.group == PROSE else self.theorem.group

    @property
    def chapter(self) -> Chapter:
        return self.section.chapter

    @property
    def address(self) -> str:
        return join(self.chapter.id, self.name)

    @property
    def words(self) -> str:
        return f"{self.block.title} {self.block.body}"


@dataclass(eq=False)
class Target:
    """What a label stands for."""

    section: Section
    holder: Entry | Proof | None
    kind: str
    """`entry`, `equation`, `heading`, or a word such as Figure."""
    shown: str = ""

    @property
    def owners(self) -> list[Entry]:
        """The statements in whose text or proof the label stands."""
        return self.holder.owners if isinstance(self.holder, Proof) else list(filter(None, [self.holder]))


_RESTATED = re.compile(r"restat|repeat|recall|^\W*(?:[^\W\d]+\.?\s*)?\ue010\d+\ue011\W*$", re.IGNORECASE)
_NEXT_MARK = re.compile(rf"\s*{MARK.pattern}")
_OF_A_STATEMENT = ("uses", "lean")
_PROOF_BY_HAND = re.compile("[\ue012\ue013]Proof[.:]?[\ue01b\ue01c]")


class Outline:
    def __init__(self, text: str, marks: Marks, theorems: Theorems, start: Place) -> None:
        self._marks, self._theorems = marks, theorems
        headings = list(marks.within(text, Heading))
        self.has_chapters = any(heading.level == 0 for heading in headings)
        self.chapters = [Chapter(start, "")]
        self.entries: dict[Block, Entry] = {}
        """Also the remarks and examples, which stay prose."""
        self.proofs: dict[Block, Proof] = {}
        self.labels: dict[str, Target] = {}
        self.bibliography: list[Block] = []
        uses = [mark for mark in marks.every if isinstance(mark, Key) and mark.key == "uses"]
        self.has_uses, self._used = bool(uses), {label for key in uses for label in listed(key.raw)}
        self.is_exported = any(isinstance(mark, Key) and mark.key == "kbrecord" for mark in marks.every)
        """Then kb wrote the document, which says everything, and nothing is guessed."""
        self._counters = Counters(theorems, "chapter" if self.has_chapters else "section")
        self._rank, self._moved, self._by_words = 0, set[Key](), dict[str, Entry]()
        self._read(text)

    def _read(self, text: str) -> None:
        section, start, earlier = Section(self.chapters[0], None), 0, list[Entry]()
        for match in (*MARK.finditer(text), None):
            heading = match and self._marks.at(match)
            if match and not (isinstance(heading, Heading) and heading.level <= 3):
                continue
            section.text = text[start : match.start() if match else None]
            section.chapter.sections.append(section)
            title = section.heading.title if section.heading else ""
            self._walk(title + section.text, section, None, earlier)
            if match and isinstance(heading, Heading):
                section, start = self._section(heading), match.end()

    def _section(self, heading: Heading) -> Section:
        if heading.level == 0 and self.chapters[-1].title:
            self.chapters.append(Chapter(heading.place, heading.title))
        elif heading.level == 0:
            self.chapters[0].place, self.chapters[0].title = heading.place, heading.title or "Untitled"
        number = self._counters.step(LEVELS[heading.level]) if heading.is_numbered else ""
        return Section(self.chapters[-1], heading, number)

    def _walk(self, text: str, section: Section, holder: Entry | Proof | None, earlier: list[Entry]) -> None:
        entry_end, lead_start = -len(text) - 100, 0
        for match in MARK.finditer(text):
            mark = self._marks.at(match)
            if isinstance(mark, Block) and mark.environment == "proof":
                proof = self._walk_proof(mark, section, earlier, text[lead_start : match.start()])
                follows_a_proof = lead_start > entry_end and proof.lead.strip()
                proof.is_adjacent = match.start() - entry_end < 100 and not follows_a_proof
                lead_start = match.end()
            elif isinstance(mark, Block) and mark.environment in (*SUMMARIES, "bibitem"):
                self._set_aside(mark, section)
            elif isinstance(mark, Block):
                mark.body += self._trailing_keys(text, match.end())
                entry = self._walk_entry(mark, section, holder)
                if entry.is_kept or entry.is_restated:
                    earlier.append(entry)
                    entry_end = lead_start = match.end()
            else:
                self._note(mark, section, holder)
        for found in () if self.is_exported else _PROOF_BY_HAND.finditer(text):
            if earlier and (before := text.rfind("\ue010", 0, found.start())) >= 0:
                place = self._marks.at(next(MARK.finditer(text, before))).place
                self._marks.warn(
                    place, "kept-aside", "a proof after this is in no environment, and stays prose"
                )

    def _trailing_keys(self, text: str, start: int) -> str:
        r"""A `\uses` or `\lean` just after a statement's end is still that statement's."""
        found = ""
        while (match := _NEXT_MARK.match(text, start)) and isinstance(key := self._marks.at(match), Key):
            if key.key in _OF_A_STATEMENT:
                found += match[0].strip()
                self._moved.add(key)
            start = match.end()
        return found

    def _set_aside(self, block: Block, section: Section) -> None:
        if block.environment == "bibitem":
            self.bibliography.append(block)
        else:
            section.chapter.summary += f"\n\n{block.body}"
            self._walk(block.body, section, None, [])

    def _walk_proof(self, block: Block, section: Section, earlier: list[Entry], lead: str) -> Proof:
        proof = self.proofs[block] = Proof(block, section, earlier, len(earlier), lead, 0)
        self._walk(block.body, section, proof, [])
        proof.rank = self._rank = self._rank + 1
        return proof

    def _walk_entry(self, block: Block, section: Section, holder: Entry | Proof | None) -> Entry:
        theorem = self._theorems.get(block.environment) or Theorem("", PROSE, "")
        number = self._counters.step(theorem.counter) if theorem.counter else ""
        entry = self.entries[block] = Entry(block, theorem, section, number)
        labels = [label.name for label in self._marks.within(entry.words, Label) if not label.kind]
        entry.label = next(iter(labels), "")
        words = self._marks.replaced(block.body, lambda mark: "" if isinstance(mark, Label) else mark.source)
        if labels:
            self._by_words |= {unwrapped(words): entry} if theorem.group != PROSE else {}
        else:
            entry.restates = self._by_words.get(unwrapped(words)) if len(words) > 40 else None
            names_another = _RESTATED.search(block.title) and any(self._marks.within(block.title, Ref))
            entry.is_restated = bool(entry.restates or names_another)
        is_premise = self._used.intersection(labels) or any(
            self._marks.keys(entry.words, k) for k in _OF_A_STATEMENT
        )
        entry.is_kept = not entry.is_restated and bool(theorem.group != PROSE or is_premise)
        section.chapter.entries += [entry] * entry.is_kept
        self._walk(entry.words, section, entry if entry.is_kept else holder, [])
        for target in (self.labels[name] for name in labels if not entry.is_kept):
            target.kind, target.shown = theorem.name, number
        entry.rank = self._rank = self._rank + 1
        return entry

    def _note(self, mark: Mark, section: Section, holder: Entry | Proof | None) -> None:
        if isinstance(mark, Label):
            kind = mark.kind or ("entry" if holder else "heading")
            self._label(mark.name, mark, Target(section, holder, kind, mark.shown))
        elif isinstance(mark, Maths):
            for name in labels_in(mark.tex):
                self._label(name, mark, Target(section, holder, "equation"))
        elif isinstance(mark, Key) and mark.key in _OF_A_STATEMENT and not holder and mark not in self._moved:
            self._marks.warn(
                mark.place, "kept-aside", f"{unwrapped(mark.source)} is in no statement or proof"
            )
        elif isinstance(mark, Key) and mark.key == "appendix" and not self._counters.in_appendix:
            self._counters.start_appendix()
        elif isinstance(mark, Key) and mark.key == "setcounter" and re.fullmatch(r"-?\d{1,9}", mark.text):
            self._counters.values[self._theorems.counter(mark.raw)] = int(mark.text)

    def _label(self, name: str, mark: Mark, target: Target) -> None:
        if self.labels.setdefault(name, target) is not target:
            self._marks.warn(
                mark.place, "duplicate-name", f"the label '{name}' is taken; it means its first use"
            )
