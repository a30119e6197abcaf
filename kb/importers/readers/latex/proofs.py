"""Finds what each proof proves. To give one to the wrong statement would support that without cause."""

import re
from collections.abc import Iterator

from kb.importers.readers.latex import phrases
from kb.importers.readers.latex.marks import MARK, Block, Code, Marks, Ref, listed
from kb.importers.readers.latex.outline import Entry, Outline, Proof, Section

_NUMBER = r"(?<![\w.])(?P<number>(?:[A-Z]\.?(?=\d)|[A-Z]\b)?(?:\d+(?:\.\d+)*)?)(?<=\w)(?!\w)"
_NAMED = re.compile(rf"(?:(?P<kind>[^\W\d]{{3,}})\.?\s*)?(?:{MARK.pattern}|{_NUMBER})")
_JOINED = re.compile(r"\s*(?:,\s*(?:and)?|and|&|–)\s*")
_PROVABLE = ("results", "claims")


class Attribution:
    def __init__(self, outline: Outline, marks: Marks) -> None:
        self._outline, self._marks = outline, marks
        self._kept = [entry for entry in outline.entries.values() if entry.is_kept]
        self._sections = [section for chapter in outline.chapters for section in chapter.sections]
        self._kinds = {entry.theorem.name.lower()[:3] for entry in self._kept}
        self._by_number: dict[str, list[Entry]] = {}
        for entry in self._kept:
            self._by_number.setdefault(entry.number, []).append(entry)

    def settle(self) -> None:
        """Those that say what they prove come first, so that the others do not take it."""
        if self._outline.is_exported:
            for proof in self._outline.proofs.values():
                self._give(proof, proof.follows[proof.count - 1 : proof.count])
            return
        for entry in self._outline.entries.values():
            if entry.is_restated and not entry.restates:
                entry.restates = next(self._referred(entry.block.title), None)
        headed = self._headed()
        unnamed = []
        for proof in sorted(self._outline.proofs.values(), key=lambda each: each.rank):
            if (named := self._named(proof)) is None:
                unnamed.append(proof)
            else:
                self._give(proof, named)
        for proof in unnamed:
            self._give(proof, self._by_position(proof, headed.get(proof.section, [])))
        for entry in self._kept:
            entry.proofs.sort(key=lambda each: each.rank)
        # A blueprint says what is proved, and by what.
        if not self._outline.has_uses:
            self._sections_as_proofs(headed)

    def _give(self, proof: Proof, owners: list[Entry]) -> None:
        proof.owners = list(dict.fromkeys(owners))
        for owner in proof.owners:
            owner.proofs.append(proof)
        if not owners:
            message = "kb cannot tell what this proves, so it is kept as prose; add \\proves{label} to it"
            self._marks.warn(proof.block.place, "kept-aside", message)

    def _named(self, proof: Proof) -> list[Entry] | None:
        """By its title, its first words or those that lead up to it. None if these name nothing."""
        if keys := self._marks.keys(proof.block.body, "proves"):
            return [entry for key in keys for label in listed(key.raw) if (entry := self._entry(label))]
        title = phrases.words(proof.block.title, self._marks)
        if found := phrases.TITLE.match(title) or phrases.IMPLIES.search(title):
            if (named := self._meant(found["what"], proof, is_title=True)) is not None:
                return named
        elif named := self._listed(re.sub(r"(?i)^\W*(?:proof\W*)?(?:of\s+)?", "", title)):
            return named
        opening, lead = (phrases.words(t, self._marks) for t in (proof.block.body[:200], proof.lead[-400:]))
        found = phrases.OPENING.match(opening) or phrases.LEAD_IN.search(lead)
        return self._meant(found["what"].partition(". ")[0], proof) if found else None

    def _meant(self, what: str, proof: Proof, *, is_title: bool = False) -> list[Entry] | None:
        """What follows "Proof of": "Theorem 3", "Fermat's theorem", "the lemma"."""
        if found := self._listed(what):
            return found
        words = _letters(what)
        if titled := [e for e in self._kept if len(t := _letters(e.block.title)) > 3 and t in words]:
            return titled if len(titled) == 1 else []
        is_numbered = re.search(
            r"[^\W\d]{3}\.? [A-Z]?\.?\d", MARK.sub("", what)
        ) and not phrases.names_a_part(what)
        if is_title and any(self._marks.within(what, Ref)):
            return [entry for entry in self._referred(what) if entry.group in _PROVABLE][:1]
        if is_numbered:
            return []
        earlier = [entry.restates or entry for entry in proof.follows[: proof.count]]
        kinds = [
            entry for entry in earlier if entry.is_kept and _letters(entry.theorem.name) in words.split()
        ]
        return [] if "main" in words and len(kinds) > 1 and proof.lead.strip() else kinds[-1:] or None

    def _listed(self, words: str) -> list[Entry]:
        """The statements that the words start by naming: "Theorems 1 and 2", but not "… assuming Lemma 3"."""
        found, at, start = list[Entry](), 0, ""
        while named := _NAMED.match(words, at):
            start = (named["kind"] or start).lower()[:3].replace("thm", "the")
            if found and start and start not in self._kinds:
                break
            if named["number"]:
                same = self._by_number.get(named["number"], ())
                same = [entry for entry in same if start and entry.theorem.name.lower().startswith(start)]
                found += same * (len(same) == 1)
            else:
                found += self._referred(named[0])
            if not (joined := _JOINED.match(words, named.end())):
                break
            at = joined.end()
        return found

    def _referred(self, text: str) -> Iterator[Entry]:
        labels = (label for ref in self._marks.within(text, Ref) for label in ref.labels)
        return filter(None, map(self._entry, labels))

    def _entry(self, label: str) -> Entry | None:
        target = self._outline.labels.get(label)
        return target.holder if target and isinstance(target.holder, Entry) else None

    def _by_position(self, proof: Proof, headed: list[Entry]) -> list[Entry]:
        earlier = [
            e for e in proof.follows[max(proof.count - 50, 0) : proof.count] if e.section is proof.section
        ]
        between = self._between(proof)
        if between - {"remark"} or (earlier and earlier[-1].is_restated and not earlier[-1].restates):
            return []
        premises = set(() if self._outline.has_uses else self._rested_on(proof))
        here = [entry.restates or entry for entry in earlier if entry.restates or entry.is_kept]
        last = here[-1] if here and here[-1] not in premises else None
        if last and proof.is_adjacent and not between and last.group != "assumptions":
            return [last]
        provable = [entry for entry in here if entry.group in _PROVABLE and not phrases.is_conjecture(entry)]
        waiting = [entry for entry in provable if not entry.proofs and entry not in premises]
        if waiting and waiting[-1] is provable[-1] and not between:
            return waiting[-1:]
        if headed and not between:
            return headed
        if waiting:
            name = f"{waiting[-1].theorem.name} {waiting[-1].number}".strip()
            message = f"this proof is taken for that of {name}; \\proves{{label}} would say for certain"
            self._marks.warn(proof.block.place, "guessed", message)
            return waiting[-1:]
        return [last] if last and last.proofs and not between else []

    def _between(self, proof: Proof) -> set[str]:
        """The kinds of thing, since the last statement, that it might prove instead."""
        entries = map(self._outline.entries.get, self._marks.within(proof.lead, Block))
        found = {entry.theorem.name.lower() for entry in entries if entry}
        ends = [code for code in self._marks.within(proof.lead[-50:], Code) if code.text.startswith(r"\end{")]
        return found | {"another"} if ends or phrases.SET_BY_HAND.search(proof.lead) else found

    def _rested_on(self, proof: Proof) -> Iterator[Entry]:
        """A proof that says "by Lemma 2" is not that of Lemma 2."""
        body = proof.block.body
        for match in MARK.finditer(body):
            if isinstance(ref := self._marks.at(match), Ref):
                if phrases.RESTING_ON.search(body[max(match.start() - 30, 0) : match.start()]):
                    targets = filter(None, map(self._outline.labels.get, ref.labels))
                    yield from (
                        t.holder for t in targets if t.kind == "entry" and isinstance(t.holder, Entry)
                    )

    def _headed(self) -> dict[Section, list[Entry]]:
        """What each section is a proof of, by its own heading or by one above it."""
        found: dict[Section, list[Entry]] = {}
        above: list[tuple[int, list[Entry]]] = []
        pointing = self._pointing()
        for section in self._sections:
            if heading := section.heading:
                of = phrases.HEADING.match(phrases.words(heading.title, self._marks))
                alone = pointing.get(section, [])
                above = [(level, entries) for level, entries in above if level < heading.level]
                above.append((heading.level, self._listed(of["what"]) if of else alone * (len(alone) == 1)))
            if entries := next((entries for _, entries in reversed(above) if entries), None):
                found[section] = entries
        return found

    def _pointing(self) -> dict[Section, list[Entry]]:
        """The statements whose proofs only say "see Appendix B", by that section."""
        found: dict[Section, list[Entry]] = {}
        order = {section: number for number, section in enumerate(self._sections)}
        for proof in self._outline.proofs.values():
            if proof.is_adjacent and phrases.is_pointer(proof, self._marks):
                labels = (label for ref in self._marks.within(proof.block.body, Ref) for label in ref.labels)
                for target in filter(None, map(self._outline.labels.get, labels)):
                    if target.kind == "heading" and order[target.section] > order[proof.section]:
                        found.setdefault(target.section, []).append(proof.follows[proof.count - 1])
        return found

    def _sections_as_proofs(self, headed: dict[Section, list[Entry]]) -> None:
        """A section "Proof of Theorem 3" is that proof, unless the theorem has one in full."""
        made: dict[int, Proof] = {}
        moved: dict[Section, Proof] = {}
        for section, owners in headed.items():
            assert section.heading
            if proof := made.get(id(owners)):
                proof.block.body += self._marks.add(section.heading) + section.text
                section.heading, section.text, moved[section] = None, "", proof
            elif all(is_incomplete(each, self._marks) for owner in owners for each in owner.proofs):
                block = Block(section.heading.place, "", "proof", "", section.text)
                # It ends after all that is in it.
                proof = self._outline.proofs[block] = Proof(block, section, [], 0, "", 10**9 + len(made))
                made[id(owners)], moved[section], section.text = proof, proof, self._marks.add(block)
                self._give(proof, owners)
        for target in self._outline.labels.values():
            if not target.holder and target.kind != "heading":
                target.holder = moved.get(target.section)


def is_incomplete(proof: Proof, marks: Marks) -> bool:
    return phrases.is_sketch(proof, marks) or phrases.is_pointer(proof, marks)


def _letters(text: str) -> str:
    return " ".join(re.findall(r"[^\W\d]+", text.lower()))
