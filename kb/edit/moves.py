"""Rewrites each kind of text that can name something, once that thing has a new address."""

import re
from dataclasses import dataclass, replace

from kb.model.address import join, name_of, record_of, relative, split
from kb.notation.spans import EQREF, FORMULA, MENTION, WIKI, longest_known, rewritten_outside_code
from kb.reasoning.report import Report

_PROSE = re.compile(
    r"[a-z][a-z+]{1,20}://[^\s)]+"
    r"|(?P<opening>\]\(<?|^ {0,3}\[[^\]\n]+\]: +)(?![a-z+]+:|//)(?P<link>[^\s()<>]+)"
    rf"|{FORMULA.pattern}|(?P<mention>{MENTION.pattern})",
    re.MULTILINE,
)
_CROSS_REFERENCE = re.compile(rf"{WIKI.pattern}|{EQREF.pattern}")
_LINK_JOINT = re.compile(r"((?:\.md|\.ya?ml)?(?:[/#]+|\Z))")
WORD = re.compile(r"(?<![\w.])[^\W\d]\w*")
"""A name in a formula. The T of `A.T` is not one."""


@dataclass(frozen=True)
class Move:
    report: Report
    old: str
    new: str

    def at(self, holder: str) -> "Move":
        """As it bears on the texts of one entry."""
        return self

    def address(self, address: str) -> str:
        if address == self.old or record_of(address) == self.old:
            return self.new + address.removeprefix(self.old)
        return address

    def reference(self, reference: str, within: str = "") -> str:
        """One that left out the record's ID still does."""
        address = self.report.resolve(reference, within)
        if address is None or self.address(address) == address:
            return reference
        if "/" in address and "/" not in reference and record_of(address) == within:
            return name_of(self.new) or reference
        return self.address(address)

    def prose(self, text: str, within: str) -> str:
        """Code and the addresses of other sites stay as they are."""

        def follow(match: re.Match[str]) -> str:
            if match["link"]:
                return match["opening"] + self._link(match["link"], within)
            if match["name"]:
                head, _, tail = match[0].rpartition(match["name"])
                return head + self.reference(match["name"], within) + tail
            return self._mention(match[0]) if match["mention"] else match[0]

        return rewritten_outside_code(text, _PROSE, follow)

    def formula(self, source: str, within: str) -> str:
        if self.report.groups[self.old] not in ("symbols", "formulas"):
            return source
        return WORD.sub(lambda word: self._name(within, word[0]), source)

    def _name(self, record_id: str, name: str) -> str:
        return name_of(self.new) if join(record_id, name) == self.old else name

    def _mention(self, words: str) -> str:
        # `NOTE-1/NOTE-2` is a list of two.
        parts = re.split(r"/(?=[A-Z][A-Z0-9]*-\w)", words) if not self.report.resolve(words) else [words]
        for number, part in enumerate(parts):
            if known := longest_known(part, self.report.resolve):
                parts[number] = self.reference(known[0]) + part.removeprefix(known[0])
        return "/".join(parts)

    def _link(self, link: str, within: str) -> str:
        """As in `../NOTE-1/#C1`, `NOTE-1/C1/`, `NOTE-1.md` and `#C1`."""
        pieces = _LINK_JOINT.split(link)
        home = within if link.startswith("#") else ""
        for number in range(0, len(pieces), 2):
            word = pieces[number]
            if home and word:
                pieces[number] = self._name(home, word)
            if word and (found := self.report.resolve(word)):
                pieces[number], home = self.reference(word), found
        return "".join(pieces)


@dataclass(frozen=True)
class Transfer(Move):
    """Of a statement to another record. Its own texts were written in one record, and are read in another."""

    labels: frozenset[str]
    """Of the equations that go with it."""
    is_own: bool = False

    def at(self, holder: str) -> "Transfer":
        return self if self.is_own == (holder == self.old) else replace(self, is_own=not self.is_own)

    def reference(self, reference: str, within: str = "") -> str:
        address = self.report.resolve(reference, within)
        if address is None:
            # A mistyped name must not come to mean something in the other record.
            return join(within, reference) if self.is_own and within and "/" not in reference else reference
        is_local = self.is_own and within and name_of(address)
        if address == self.old or (is_local and ("/" not in reference or record_of(address) == self._to)):
            return relative(self.address(address), within and self._read_in(within))
        return reference

    def prose(self, text: str, within: str) -> str:
        def follow(match: re.Match[str]) -> str:
            key = "label" if match["label"] else "target"
            words = (self._label if key == "label" else self._wiki)(match[key], within)
            return (
                match.string[match.start() : match.start(key)]
                + words
                + match.string[match.end(key) : match.end()]
            )

        return rewritten_outside_code(super().prose(text, within), _CROSS_REFERENCE, follow)

    @property
    def _to(self) -> str:
        return record_of(self.new)

    def _read_in(self, within: str) -> str:
        return self._to if self.is_own else within

    def _label(self, label: str, within: str) -> str:
        """As in `\\eqref{sum}` and `\\eqref{NOTE-1#sum}`."""
        if not (found := self.report.equation(label, within)):
            return label
        home, name, _ = found
        if home == record_of(self.old) and name in self.labels:
            home = self._to
        elif not self.is_own:
            return label
        return name if home == self._read_in(within) else f"{home}#{name}"

    def _wiki(self, target: str, within: str) -> str:
        """As in `[[#C1]]` and `[[NOTE-1#C1]]`."""
        record, mark, part = (each.strip() for each in target.partition("#"))
        if mark and self.report.resolve(join(record or within, part)) == self.old:
            is_local = not record and self._read_in(within) == self._to
            return f"{'' if is_local else self._to}#{name_of(self.new)}"
        return within + target.strip() if self.is_own and not record else target

    def _link(self, link: str, within: str) -> str:
        if link.startswith("#"):
            if self.report.resolve(link[1:], within) == self.old:
                return f"{'' if self.is_own else self._to + '/'}#{name_of(self.new)}"
            return join(within, link) if self.is_own else link
        pieces = _LINK_JOINT.split(link)
        for at in range(0, len(pieces) - 2, 2):
            if self.report.resolve(join(pieces[at], pieces[at + 2])) == self.old:
                pieces[at], pieces[at + 2] = split(self.new)
        return "".join(pieces)
