"""Finds the mathematics, references and mentions in one text of a record, for any medium to print."""

import re
from abc import ABC, abstractmethod

from kb.notation.scanning import running_text
from kb.notation.spans import CODE_OR_MATH, EQREF, FORMULA, MENTION, WIKI, Span, longest_known, span_of
from kb.reasoning.pieces import Text
from kb.reasoning.report import Report
from kb.site.cross_references import Target, equation_target, wiki_target

# Mathematics is set aside before Markdown can read its `*`, `_` and `|`. A numbered mark keeps its place.
_MARK = re.compile("\ue000(\\d+)\ue001")
_SET_ASIDE = re.compile(
    rf"(?:{CODE_OR_MATH.pattern}|{FORMULA.pattern}|{EQREF.pattern}|{WIKI.pattern})(?P<tail>[.,;:]?)|\ue000",
    re.DOTALL,
)
_MARK_OR_MENTION = re.compile(f"{_MARK.pattern}|{MENTION.pattern}")


class Passage(Text, ABC):
    def __init__(self, report: Report, source: str, record_id: str) -> None:
        super().__init__(report, source, record_id)
        self._matches: list[re.Match[str]] = []

    @abstractmethod
    def escaped(self, text: str) -> str: ...

    @abstractmethod
    def mention(self, address: str, words: str) -> str: ...

    @abstractmethod
    def reference(self, match: re.Match[str], target: Target, links: bool) -> str:
        r"""A `[[link]]` or an `\eqref`."""

    @abstractmethod
    def mathematics(self, match: re.Match[str], span: Span, source: str) -> str:
        """With the punctuation after it, which is the match's `tail`."""

    def marked(self) -> str:
        """What Markdown may read."""
        pieces, end = [], 0
        for match in _SET_ASIDE.finditer(running_text(self.source)):
            if span_of(match) or match["name"] or self._target(match) or "\ue000" in match[0]:
                pieces += [self.source[end : match.start()], f"\ue000{len(self._matches)}\ue001"]
                self._matches.append(match)
                end = match.end()
        return "".join(pieces) + self.source[end:]

    def restored(self, text: str) -> str:
        """Marked text as it was typed."""
        return _MARK.sub(lambda mark: self._aside(mark)[0], text)

    def text(self, text: str, *, links: bool) -> str:
        """Marked text that has no Markdown left in it, in the medium."""
        pieces, end = list[str](), 0
        for match in _MARK_OR_MENTION.finditer(text):
            before = text[end : match.start()]
            if match[1]:
                pieces += [self.escaped(before), self._set_aside(self._aside(match), links)]
                end = match.end()
            elif known := links and longest_known(match[0], self.report.resolve):
                pieces += [self.escaped(before), self.mention(known[1], known[0])]
                end = match.start() + len(known[0])
        return "".join([*pieces, self.escaped(text[end:])])

    def _target(self, match: re.Match[str]) -> Target | None:
        if match["target"]:
            return wiki_target(self.report, match, self.record_id)
        return equation_target(self.report, match["label"], self.record_id) if match["label"] else None

    def _aside(self, mark: re.Match[str]) -> re.Match[str]:
        """A mark that was spelt with character references stands for itself."""
        number = int(mark[1][:9])
        return self._matches[number] if number < len(self._matches) else mark

    def _set_aside(self, match: re.Match[str], links: bool) -> str:
        if match.groupdict().get("tail") is None:
            return self.escaped(match[0])
        span = span_of(match)
        # A reference is often put between dollar signs.
        alone = span and _SET_ASIDE.fullmatch(span.tex.strip())
        reference = alone if alone and alone["label"] and not alone["tail"] else match
        if target := self._target(reference):
            return self.reference(reference, target, links) + match["tail"]
        if not span and match["name"]:
            span = Span(match.start(), match.start("tail"), f"\\formula{{{match['name']}}}", False)
        if not span:
            return self.escaped(match[0])
        source = match.string[span.start : span.end] if not match["name"] else f"${span.tex}$"
        return self.mathematics(match, span, source)
