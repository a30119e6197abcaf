"""Turns the marks in a text into Markdown, now that every label and address is known."""

import os
import re
from collections.abc import Mapping
from pathlib import Path
from urllib.parse import quote

from kb.importers.readers.latex import blocks
from kb.importers.readers.latex.links import Links
from kb.importers.readers.latex.marks import (
    MARK,
    Block,
    Cite,
    Code,
    Footnote,
    Heading,
    Key,
    Link,
    Mark,
    Maths,
    Picture,
    Ref,
)
from kb.importers.readers.latex.outline import Chapter, Outline
from kb.importers.readers.latex.source import Source
from kb.importers.readers.latex.vocabulary import BOLD, ITALIC
from kb.notation.conventions import Expander
from kb.notation.macros import COMMAND
from kb.notation.spans import CODE_OR_MATH, span_of
from kb.notation.tokens import LatexError

_PICTURES = (".png", ".jpg", ".jpeg", ".svg", ".gif", ".webp")


class Renderer:
    def __init__(self, source: Source, outline: Outline, literature: Mapping[str, str]) -> None:
        self._marks, self._folder = source.marks, source.folder
        self._outline, self.links = outline, Links(outline, source.marks, literature)
        self.macros = source.definitions.kept()
        self._expanders = {chapter: Expander(self.macros) for chapter in outline.chapters}
        self.commands: dict[Chapter, set[str]] = {chapter: set() for chapter in outline.chapters}
        """Those in each one's formulas."""
        paths = (key.raw for key in source.marks.every if isinstance(key, Key) and key.key == "graphicspath")
        self._pictures = [self._folder.path / each for raw in paths for each in re.findall(r"\{(.*?)\}", raw)]

    def block(self, text: str, chapter: Chapter) -> str:
        notes: list[str] = []
        text = self._with_blocks(text, chapter, notes)
        for number, note in enumerate(notes, 1):
            words = blocks.one_line(self._with_blocks(note, chapter, None))
            text += f"\n\n{self._marks.verbatim(f'[^{number}]:')} {words}"
        return self._written(blocks.finished(text), chapter)

    def line(self, text: str, chapter: Chapter) -> str:
        text = blocks.one_line(self._with_blocks(text, chapter, None))
        # What starts no line needs no escape.
        return " ".join(self._written(blocks.finished(f"x {text}"), chapter).split()[1:])

    def plain(self, text: str, chapter: Chapter) -> str:
        """For a key that is not Markdown."""
        line = self.line(re.sub("[\ue012\ue013\ue01b\ue01c]", "", text), chapter).replace("\u2060", "")
        return re.sub(rf"\\([\\*_`&^])|{CODE_OR_MATH.pattern}", lambda found: found[1] or found[0], line)

    def _with_blocks(self, text: str, chapter: Chapter, notes: list[str] | None) -> str:
        """With the marks that hold text written out, and those that show nothing taken out."""

        def opened(match: re.Match[str]) -> str:
            match mark := self._marks.at(match):
                case Footnote() if notes is not None:
                    notes.append(mark.body)
                    return self._marks.verbatim(f"[^{len(notes)}]")
                case Footnote():
                    words = f" ({mark.body})"
                case Heading():
                    words = f"\n\n{blocks.emphasised(blocks.one_line(mark.title), BOLD)} "
                case Block():
                    words = self._in_place_of(mark)
                case Cite():
                    words = self.links.citation(mark, match.string[match.end() :][:1])
                case Ref():
                    words = self.links.reference(mark, chapter)
                case Link():
                    url = self._marks.verbatim(f"]({quote(mark.url, safe='%/:=&?~#+!$,;@*')})")
                    words = f"[{mark.words or blocks.escaped(mark.url)}{url}"
                case Code(is_block=True) | Picture():
                    return _alone(match)
                case Code() | Maths():
                    return match[0]
                case _:
                    return match[0] if type(mark) is Mark else ""
            if isinstance(mark, Block) and words:
                words = _in_margin(match, words)
            return self._with_blocks(words, chapter, notes)

        return MARK.sub(opened, text)

    def _in_place_of(self, block: Block) -> str:
        if entry := self._outline.entries.get(block):
            title = f" ({block.title})" if block.title.strip() else ""
            if entry.is_kept:
                return f"\n\n{self._marks.verbatim(f'[[{entry.address}]]')}{title}\n\n"
            name = f"{entry.theorem.name} {'' if entry.restates else entry.number}".strip()
            lead = blocks.emphasised(f"{name}{title}." if name else f"{block.title}.", BOLD)
            return f"\n\n{lead} {block.body.lstrip(' ')}\n\n"
        if not (proof := self._outline.proofs.get(block)):
            return ""
        if not proof.owners:
            lead = blocks.emphasised((block.title.strip(" .") or "Proof") + ".", ITALIC)
            return f"\n\n{lead} {block.body}\n\n"
        if proof.is_adjacent and proof.owners == proof.follows[proof.count - 1 : proof.count]:
            return ""
        links = ", ".join(self._marks.verbatim(f"[[{owner.address}]]") for owner in proof.owners)
        return f"\n\nThe proof is with {links}.\n\n"

    def _written(self, markdown: str, chapter: Chapter) -> str:
        def written(match: re.Match[str]) -> str:
            mark = self._marks.at(match)
            line = match.string[match.string.rfind("\n", 0, match.start()) + 1 : match.start()]
            if isinstance(mark, Maths):
                text = self._mathematics(mark, chapter, match.string[match.end() : match.end() + 1])
            elif isinstance(mark, Code):
                # Two spans of code must not touch.
                text = _code(mark) + " " * bool(MARK.match(match.string, match.end()) and not mark.is_block)
                if mark.cause:
                    self._marks.kept(mark.place, mark.source, mark.cause)
            else:
                text = self._picture(mark) if isinstance(mark, Picture) else mark.source
            if "\n" not in text:
                return text.replace(" ", blocks.TIE)
            margin = blocks.margin_of(line)
            if line.startswith(("|", "#", "[^"), len(margin)):
                return blocks.TIE.join(text.split())
            text = text if line[len(margin) :].strip() else text.lstrip("\n")
            return text.replace(" ", blocks.TIE).replace("\n", f"\n{margin}{blocks.AFTER_A_BREAK}")

        return blocks.wrapped(MARK.sub(written, markdown))

    def _mathematics(self, mark: Maths, chapter: Chapter, following: str) -> str:
        tex = " ".join(self.links.in_formula(mark.tex, chapter).split())
        tex += " {}" * bool(re.search(r"(?<!\\)(?:\\\\)*\\$", tex))
        if not tex:
            return ""
        self.commands[chapter].update(COMMAND.findall(tex))
        try:
            self._expanders[chapter].check(tex)
        except LatexError as error:
            self._marks.warn(
                mark.place, "tex", f"this TeX cannot be typeset, and is shown as source: {error}"
            )
        if not mark.display:
            dollars = f"${tex}$"
            return dollars if _is_one_span(dollars) and not following.isdecimal() else rf"\({tex}{{}}\)"
        if r"\tag" not in tex and r"\label" not in tex:
            tex = tex.removeprefix(r"\begin{equation*}").removesuffix(r"\end{equation*}").strip() or "{}"
        tex = re.sub(r"(\\\\(?:\[[^\]]*\])?) ", r"\1\n", tex)
        return f"\n$${tex}$$\n" if _is_one_span(f"$${tex}$$") else f"\n\\[{tex}\\]\n"

    def _picture(self, picture: Picture) -> str:
        found = self._folder.find(picture.name, ("", *_PICTURES), self._pictures)
        if found and found.suffix.lower() in _PICTURES:
            return f"![]({quote(Path(os.path.relpath(found, self._folder.path)).as_posix())})"
        cause = f"the picture '{picture.name}' is not here as a {', '.join(_PICTURES)} file"
        self._marks.kept(picture.place, picture.source, cause)
        return _code(Code(picture.place, "", picture.source))


def _in_margin(match: re.Match[str], words: str) -> str:
    """Inside a list or a quotation, each new line keeps the margin of the one that it breaks."""
    margin = blocks.MARGIN.match(match.string, match.string.rfind("\n", 0, match.start()) + 1, match.start())
    assert margin
    words = words.lstrip("\n") if margin[0] and margin.end() == match.start() else words
    return words.replace("\n", "\n" + blocks.continued(margin[0]))


def _alone(match: re.Match[str]) -> str:
    return _in_margin(match, f"\n\n{match[0]}\n\n")


def _is_one_span(text: str) -> bool:
    found = CODE_OR_MATH.fullmatch(text)
    return bool(found and span_of(found))


def _code(code: Code) -> str:
    ticks = "`" * (max(map(len, re.findall("`+", code.text)), default=0) + 1)
    if code.is_block:
        return f"``{ticks}\n{code.text}\n``{ticks}"
    text = " ".join(code.text.split())
    return f"{ticks}{' ' * ('`' in text)}{text}{' ' * ('`' in text)}{ticks}" if text else ""
