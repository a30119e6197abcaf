"""Rewrites each kind of text that can name something, once that thing has a new address."""

import re
from dataclasses import dataclass

from kb.model.address import join, name_of, record_of
from kb.notation.spans import CODE, FORMULA, MENTION, longest_known
from kb.reasoning.report import Report

_PROSE = re.compile(
    rf"{CODE.pattern}"
    r"|[a-z][a-z+]{1,20}://[^\s)]+"
    r"|(?P<opening>\]\(<?|^ {0,3}\[[^\]\n]+\]: +)(?![a-z+]+:|//)(?P<link>[^\s()<>]+)"
    rf"|{FORMULA.pattern}|(?P<mention>{MENTION.pattern})",
    re.MULTILINE,
)
WORD = re.compile(r"(?<![\w.])[^\W\d]\w*")
"""A name in a formula. The T of `A.T` is not one."""


@dataclass(frozen=True)
class Move:
    report: Report
    old: str
    new: str

    def address(self, address: str) -> str:
        if address == self.old or record_of(address) == self.old:
            return self.new + address.removeprefix(self.old)
        return address

    def reference(self, reference: str, within: str = "") -> str:
        """One that left out the record's ID still does."""
        address = self.report.resolve(reference, within)
        if address is None or self.address(address) == address:
            return reference
        if "/" in address and "/" not in reference:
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

        return _PROSE.sub(follow, text)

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
        pieces = re.split(r"((?:\.md|\.ya?ml)?(?:[/#]+|\Z))", link)
        home = within if link.startswith("#") else ""
        for number in range(0, len(pieces), 2):
            word = pieces[number]
            if home and word:
                pieces[number] = self._name(home, word)
            if word and (found := self.report.resolve(word)):
                pieces[number], home = self.reference(word), found
        return "".join(pieces)
