"""Finds what each proof proves. To give one to the wrong statement would support that without cause."""

import re
from collections.abc import Iterator

from kb.importers.readers.latex.marks import MARK, Block, Key, Marks, Ref, listed
from kb.importers.readers.latex.outline import Entry, Outline, Proof, Section

_OF = re.compile(
    r"\W*(?:[\w-]+\s+){0,3}?(?:proofs?|preuve|d[eé]mo\w+|beweis|dimostrazione|sketch)\s+(?:sketch\s+)?"
    r"(?:of|for|du|de|von|des|del|di)\s+(?:the\s+|la\s+)?(?P<what>.*)",
    re.IGNORECASE,
)
_ONE = rf"{MARK.pattern}|(?<![\w.])(?P<number>(?:[A-Z]\.?(?=\d)|[A-Z]\b)?(?:\d+(?:\.\d+)*)?)(?<=\w)(?!\w)"
_NAMED = re.compile(rf"(?:(?P<kind>[^\W\d]{{3,}})\.?\s*)?(?:{_ONE})")
_JOINED = re.compile(r"\s*(?:,\s*(?:and)?|and|&|–)\s*")


class Attribution:
    def __init__(self, outline: Outline, marks: Marks) -> None:
        self._outline, self._marks = outline, marks
        self._kept = list(filter(outline.is_kept, outline.entries.values()))
        self._by_number: dict[str, list[Entry]] = {}
        for entry in self._kept:
            self._by_number.setdefault(entry.number, []).append(entry)

    def settle(self) -> None:
        """Those that say what they prove come first, so that the others do not take it."""
        for entry in self._outline.entries.values():
            if not self._outline.is_kept(entry):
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
        self._sections_as_proofs(headed)

    def _give(self, proof: Proof, owners: list[Entry]) -> None:
        proof.owners = list(dict.fromkeys(owners))
        for owner in proof.owners:
            owner.proofs.append(proof)
        if not owners:
            message = "kb cannot tell what this proves, so it is kept as prose; add \\proves{label} to it"
            self._marks.warn(proof.block.place, "kept-aside", message)

    def _named(self, proof: Proof) -> list[Entry] | None:
        """None if it names nothing."""
        if keys := self._marks.keys(proof.block.body, "proves"):
            return [entry for key in keys for label in listed(key.raw) if (entry := self._entry(label))]
        title = re.sub("[\ue012-\ue01f]", "", proof.block.title).strip()
        of = _OF.match(title)
        what = of["what"] if of else re.sub(r"(?i)^\W*(?:proof\W*)?(?:of\s+)?", "", title)
        if found := self._listed(what):
            return found
        if not of:
            return None
        # "Proof of the lemma", "of the main theorem", "of Fermat's theorem".
        if titled := [e for e in self._kept if len(t := _words(e.block.title)) > 3 and t in _words(what)]:
            return titled[:1] if len(titled) == 1 else []
        if any(self._marks.within(what, Ref)) or (
            re.search(r"[^\W\d]{3}\.? [A-Z]?\.?\d", MARK.sub("", what)) and not _is_part(what)
        ):
            return [entry for entry in self._referred(what) if entry.group in ("results", "claims")][:1]
        kinds = [
            e
            for e in proof.follows[: proof.count]
            if e.theorem.name and _words(e.theorem.name) in _words(what)
        ]
        if "main" in _words(what) and len(kinds) > 1 and not proof.is_adjacent:
            return []
        return [kinds[-1].restates or kinds[-1]] if kinds else None

    def _listed(self, words: str) -> list[Entry]:
        """The statements that the words start by naming: "Theorems 1 and 2", but not "… assuming Lemma 3"."""
        found, at, kind = [], 0, ""
        while named := _NAMED.match(words, at):
            kind = named["kind"] or kind
            if named["number"]:
                start = kind.lower()[:3].replace("thm", "the")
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
        before = [e for e in proof.follows[max(proof.count - 50, 0) : proof.count] if e.restates or e.name]
        here = [entry for entry in before if entry.section is proof.section]
        if here and proof.is_adjacent and here[-1].group != "assumptions":
            return [here[-1].restates or here[-1]]
        provable = [
            entry.restates or entry
            for entry in here
            if entry.restates or entry.group in ("results", "claims")
        ]
        waiting = [entry for entry in provable if not entry.proofs]
        if waiting and waiting[-1] is provable[-1] and not _is_conjecture(waiting[-1]):
            return waiting[-1:]
        if headed:
            return headed
        if waiting and not _is_conjecture(guess := waiting[-1]):
            name = f"{guess.theorem.name} {guess.number}".strip()
            message = f"this proof is taken for that of {name}; \\proves{{label}} would say for certain"
            self._marks.warn(proof.block.place, "guessed", message)
            return [guess]
        return provable[-1:] if provable and provable[-1].proofs else []

    def _headed(self) -> dict[Section, list[Entry]]:
        """What each section is a proof of, by its own heading or by one above it."""
        found: dict[Section, list[Entry]] = {}
        above: list[tuple[int, list[Entry]]] = []
        for section in (each for chapter in self._outline.chapters for each in chapter.sections):
            if heading := section.heading:
                of = _OF.match(re.sub("[\ue012-\ue01f]", "", heading.title))
                above = [(level, entries) for level, entries in above if level < heading.level]
                above.append((heading.level, self._listed(of["what"]) if of else []))
            if entries := next((entries for _, entries in reversed(above) if entries), None):
                found[section] = entries
        return found

    def _sections_as_proofs(self, headed: dict[Section, list[Entry]]) -> None:
        """A section "Proof of Theorem 3" is that proof, unless the theorem has one in full."""
        made: dict[int, Proof] = {}
        for section, owners in headed.items():
            assert section.heading
            if proof := made.get(id(owners)):
                proof.block.body += self._marks.add(section.heading) + section.text
                section.heading, section.text = None, ""
            elif all(is_incomplete(each, self._marks) for owner in owners for each in owner.proofs):
                block = Block(section.heading.place, "", "proof", section.heading.title, section.text)
                # It ends after all that is in it.
                rank = 10**9 + len(made)
                proof = self._outline.proofs[block] = Proof(block, section, [], 0, False, rank)
                made[id(owners)], section.text = proof, self._marks.add(block)
                self._give(proof, owners)
            for target in self._outline.labels.values() if proof else ():
                if target.section is section and not target.holder and target.kind != "heading":
                    target.holder = proof


def is_incomplete(proof: Proof, marks: Marks) -> bool:
    return is_sketch(proof) or is_pointer(proof, marks)


def is_sketch(proof: Proof) -> bool:
    return bool(re.search(r"(?i)sketch|outline|\bidea|esquisse|skizze", proof.block.title))


def is_pointer(proof: Proof, marks: Marks) -> bool:
    """Such as "See the appendix."."""
    body = marks.replaced(proof.block.body, lambda mark: "" if isinstance(mark, Key) else mark.source)
    return len(body) < 250 and bool(
        re.search(r"(?i)appendi|supplement|defer|postpone|\bsec(?:tion)?\b|\bapp\b", body)
    )


def is_partial(proof: Proof) -> bool:
    return _is_part(proof.block.title)


def _is_part(words: str) -> bool:
    return bool(
        re.search(
            r"(?i)\((?:[ivx]+|[a-z]|\d+)\)|\b(?:part|case|step|item|bound|direction|continu\w+|cont|end|completion"
            r"|conclusion|necessity|sufficiency|existence|uniqueness)\b",
            words,
        )
    )


def _is_conjecture(entry: Entry) -> bool:
    return entry.theorem.name.lower().startswith("conj")


def _words(text: str) -> str:
    return " ".join(re.findall(r"[^\W\d]+", text.lower()))
