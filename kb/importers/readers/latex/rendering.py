"""Turns the marks in a text into Markdown, now that every label and address is known."""

import os
import re
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from urllib.parse import quote

from kb.importers.readers.latex import blocks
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
    listed,
)
from kb.importers.readers.latex.outline import Chapter, Entry, Outline, Proof, Section, Target
from kb.importers.readers.latex.source import Source
from kb.importers.readers.latex.vocabulary import BOLD, ITALIC
from kb.model.address import join
from kb.notation.conventions import Expander
from kb.notation.macros import COMMAND
from kb.notation.spans import CODE_OR_MATH, span_of
from kb.notation.tokens import LatexError

IN_FORMULAS = re.compile(
    r"\\(?P<command>(?:eq|auto|[cC])?ref|cite[tp]?)\*?\s*(?:\[(?P<at>[^\]]*)\])?\{(?P<labels>[^{}]*)\}"
)
_PICTURES = (".png", ".jpg", ".jpeg", ".svg", ".gif", ".webp")


def address(entry: Entry) -> str:
    return join(entry.chapter.id, entry.name)


class Renderer:
    def __init__(self, source: Source, outline: Outline, literature: Mapping[str, str]) -> None:
        """`literature` has a record's ID for each citation key, in small letters."""
        self._marks, self._folder = source.marks, source.folder
        self._outline, self._literature = outline, literature
        self.macros = source.definitions.kept()
        self._expanders = {chapter: Expander(self.macros) for chapter in outline.chapters}
        self.commands: dict[Chapter, set[str]] = {chapter: set() for chapter in outline.chapters}
        """Those in each one's formulas."""
        self.headings: dict[Section, str] = {}
        """The key in its record of each section, or of the one that holds it."""
        paths = (key.raw for key in source.marks.every if isinstance(key, Key) and key.key == "graphicspath")
        self._pictures = [self._folder.path / each for raw in paths for each in re.findall(r"\{(.*?)\}", raw)]

    def block(self, text: str, chapter: Chapter) -> str:
        notes: list[str] = []
        text = self._with_blocks(text, chapter, notes)
        for number, note in enumerate(notes, 1):
            words = blocks.one_line(self._with_blocks(note, chapter, None))
            text += f"\n\n{self._verbatim(f'[^{number}]:')} {words}"
        return self._written(blocks.finished(text), chapter)

    def line(self, text: str, chapter: Chapter) -> str:
        text = blocks.one_line(self._with_blocks(text, chapter, None))
        # What starts no line needs no escape.
        return " ".join(self._written(blocks.finished(f"x {text}"), chapter).split()[1:])

    def plain(self, text: str, chapter: Chapter) -> str:
        """For a key that is not Markdown."""
        line = self.line(re.sub("[\ue012\ue013\ue01b\ue01c]", "", text), chapter).replace("\u2060", "")
        return re.sub(rf"\\([\\*_`&^])|{CODE_OR_MATH.pattern}", lambda found: found[1] or found[0], line)

    def _verbatim(self, markdown: str) -> str:
        return self._marks.add(Mark(self._outline.chapters[0].place, markdown))

    def _with_blocks(self, text: str, chapter: Chapter, notes: list[str] | None) -> str:
        """With the marks that hold text written out, and those that show nothing taken out."""

        def opened(match: re.Match[str]) -> str:
            match mark := self._marks.at(match):
                case Footnote() if notes is not None:
                    notes.append(mark.body)
                    return self._verbatim(f"[^{len(notes)}]")
                case Footnote():
                    words = f" ({mark.body})"
                case Heading():
                    words = f"\n\n{blocks.emphasised(blocks.one_line(mark.title), BOLD)} "
                case Block():
                    words = self._in_place_of(mark, chapter)
                case Cite():
                    words = self._citation(mark, match.string[match.end() :][:1])
                case Ref():
                    words = self._reference(mark, chapter)
                case Link():
                    url = self._verbatim(f"]({quote(mark.url, safe='%/:=&?~#+!$,;@*')})")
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

    def _in_place_of(self, block: Block, chapter: Chapter) -> str:
        if entry := self._outline.entries.get(block):
            kept = entry if entry.is_kept else entry.restates
            title = f" ({block.title})" if block.title.strip() and not entry.restates else ""
            if kept and kept is entry:
                return f"\n\n{self._verbatim(f'[[{address(kept)}]]')}{title}\n\n"
            name = f"{entry.theorem.name} {'' if kept else entry.number}".strip()
            title = f" ({block.title})" if block.title.strip() else ""
            lead = f"{name}{title}." if name else f"{block.title}."
            return f"\n\n{blocks.emphasised(lead, BOLD)} {block.body.lstrip(' ')}\n\n"
        if not (proof := self._outline.proofs.get(block)):
            return ""
        if not proof.owners:
            lead = blocks.emphasised((block.title.strip(" .") or "Proof") + ".", ITALIC)
            return f"\n\n{lead} {block.body}\n\n"
        if proof.is_adjacent and proof.owners == proof.follows[proof.count - 1 : proof.count]:
            return ""
        links = ", ".join(self._verbatim(f"[[{address(owner)}]]") for owner in proof.owners)
        return f"\n\nThe proof is with {links}.\n\n"

    def _citation(self, cite: Cite, following: str) -> str:
        names = []
        for key in cite.keys:
            if not (found := self._literature.get(key.lower())):
                self._marks.warn(cite.place, "unknown-reference", f"no bibliography has the key '{key}'")
            names.append(self._verbatim(found) if found else blocks.escaped(key))
        words = ", ".join([*names, *filter(None, [cite.after.strip()])])
        words = f"{cite.before} {words}".strip()
        if cite.command.lower() in ("citet", "citealp", "citealt", "citeauthor", "textcite", "citeasnoun"):
            return words + " " * (following.isalnum() or following == "-")
        return f"[{words}]"

    def _reference(self, ref: Ref, chapter: Chapter) -> str:
        with_kind = ref.command not in ("ref", "eqref", "vref", "labelcref", "subref", "pageref")
        words = []
        for label in ref.labels:
            if not (target := self._outline.labels.get(label)):
                self._marks.warn(ref.place, "unknown-reference", f"nothing has the label '{label}'")
                words.append(self._marks.add(Code(ref.place, label, label)))
            elif target.kind == "equation":
                style = "ref" if ref.command == "ref" else "eqref"
                words.append(self._verbatim(rf"\{style}{{{_equation(label, target, chapter)}}}"))
            else:
                shown = self._named(target, with_kind)
                words.append(f"({shown})" if ref.command == "eqref" and "(" not in shown else shown)
        if "range" in ref.command or len(words) < 3:
            return (" to " if "range" in ref.command else " and ").join(words)
        return f"{', '.join(words[:-1])} and {words[-1]}"

    def _named(self, target: Target, with_kind: bool) -> str:
        if target.kind == "entry" and (owner := next(iter(owners(target)), None)):
            return self._verbatim(f"[[{address(owner)}]]")
        if target.kind not in ("entry", "heading"):
            return f"{target.kind} " * (with_kind or not target.shown) + target.shown
        section = target.section
        heading = self.headings.get(section, "")
        place = section.chapter.id + (
            "" if not heading or re.search(r"[\[\]|\\#$`]|.{100}", heading) else f"#{heading}"
        )
        kind = "Chapter" if section.heading and section.heading.level == 0 else "Section"
        kind = "Appendix" if section.number[:1].isalpha() else kind
        words = f"{kind} " * with_kind + section.number if section.number else ""
        return self._verbatim(f"[[{place}|{words}]]" if words else f"[[{place}]]")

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
        tex = " ".join(IN_FORMULAS.sub(lambda found: self._in_formula(found, chapter), mark.tex).split())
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

    def _in_formula(self, found: re.Match[str], chapter: Chapter) -> str:
        if found["command"].startswith("cite"):
            return rf"\text{{[{', '.join(filter(None, (found['labels'].replace('_', ' '), found['at'])))}]}}"
        pieces = []
        for label in (
            listed(found["labels"]) if "cref" in found["command"].lower() else [found["labels"].strip()]
        ):
            target = self._outline.labels.get(label)
            if target and target.kind == "equation":
                style = "ref" if found["command"] == "ref" else "eqref"
                pieces.append(rf"\{style}{{{_equation(label, target, chapter)}}}")
                continue
            words = re.sub(r"[\W_]+", " ", label)
            with suppress(StopIteration):
                if target and target.kind == "entry":
                    entry = next(iter(owners(target)))
                    words = (
                        f"{entry.theorem.name} " * (found["command"] not in ("ref", "eqref")) + entry.number
                    )
                elif target:
                    words = blocks.unescaped(MARK.sub("", target.shown)) or target.section.number
            pieces.append(rf"\text{{{words}}}")
        return ", ".join(pieces)

    def _picture(self, picture: Picture) -> str:
        found = self._folder.find(picture.name, ("", *_PICTURES), self._pictures)
        if found and found.suffix.lower() in _PICTURES:
            return f"![]({quote(Path(os.path.relpath(found, self._folder.path)).as_posix())})"
        cause = f"the picture '{picture.name}' is not here as a {', '.join(_PICTURES)} file"
        self._marks.kept(picture.place, picture.source, cause)
        return _code(Code(picture.place, "", picture.source))


def owners(target: Target) -> list[Entry]:
    """The statements in whose text or proof a label stands."""
    return target.holder.owners if isinstance(target.holder, Proof) else list(filter(None, [target.holder]))


def _equation(label: str, target: Target, chapter: Chapter) -> str:
    home = next((entry.chapter for entry in owners(target)), target.section.chapter)
    return label if home is chapter else f"{home.id}#{label}"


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
