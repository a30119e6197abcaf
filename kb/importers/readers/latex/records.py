"""Each chapter of a paper as a record in its long form."""

from collections.abc import Iterable, Mapping
from typing import Any

from kb.importers.drafts import unused
from kb.importers.readers.latex import blocks, names
from kb.importers.readers.latex.marks import Block, Key, Mark, listed
from kb.importers.readers.latex.outline import Chapter, Entry, Outline
from kb.importers.readers.latex.rendering import Renderer
from kb.importers.readers.latex.routes import Data, Premise, Routes
from kb.importers.readers.latex.source import Source
from kb.importers.readers.latex.vocabulary import AND, LINE_BREAK, REFERENCE_KEYS, REMARKS
from kb.model.address import relative
from kb.model.shapes import Shape, record_shape
from kb.notation.macros import reached

_FROM_LATEX = ("title", "text", "uses")
r"""LaTeX has its own way to give these, so `\kbset` does not."""


class Records:
    def __init__(self, source: Source, outline: Outline, renderer: Renderer, routes: Routes) -> None:
        self._marks, self._definitions = source.marks, source.definitions
        self._outline, self._renderer, self._routes = outline, renderer, routes

    def data(self, title: str, stem: str) -> dict[Chapter, Data]:
        chapters = self._outline.chapters
        for chapter in chapters:
            self._name_sections(chapter)
        grounds = {entry: self._routes.of(entry) for chapter in chapters for entry in chapter.entries}
        names.name_stand_ins(self._routes.absent, self._marks)
        records = {chapter: self._record(chapter, title, stem, grounds) for chapter in chapters}
        self._add_macros(records)
        return {chapter: _without_blanks(record) for chapter, record in records.items()}

    def _name_sections(self, chapter: Chapter) -> None:
        """The highest headings in a chapter are the record's. Those below stay in the text."""
        top = min((s.heading.level for s in chapter.sections if s.heading and s.heading.level), default=1)
        taken: dict[str, Any] = {}
        key = ""
        for section in chapter.sections:
            if section.heading and section.heading.level == top:
                key = unused(
                    self._renderer.plain(section.heading.title, chapter) or "Untitled", taken, " ({})"
                )
                taken[key] = None
            self._renderer.links.headings[section] = key

    def _record(self, chapter: Chapter, title: str, stem: str, grounds: Mapping[Entry, Data]) -> Data:
        render, is_first = self._renderer, chapter is self._outline.chapters[0]
        front = [
            mark for mark in self._marks.every if isinstance(mark, Key) and not self._outline.is_exported
        ]
        people = [
            p.strip(LINE_BREAK + " ") for key in front if key.key == "author" for p in key.text.split(AND)
        ]
        abstract = [key.text for key in front if key.key == "abstract" and is_first]
        record: Data = {
            "title": render.line(chapter.title, chapter) or title or stem,
            "summary": render.block("\n\n".join([*abstract, chapter.summary]), chapter),
            "authors": [*filter(None, (render.plain(p.partition(LINE_BREAK)[0], chapter) for p in people))],
            "venue": title if self._outline.has_chapters and not self._outline.is_exported else "",
            "sections": self._sections(chapter),
        }
        for entry in chapter.entries:
            record.setdefault(entry.group, {})[entry.name] = self._entry(entry, grounds.get(entry, {}))
        remarks = [("address", person.partition(LINE_BREAK)[2]) for person in people]
        remarks += [(key.key, key.text) for key in front if key.key in (*REMARKS, "date")]
        for key, text in remarks if is_first else ():
            if words := render.plain(text.replace(LINE_BREAK, ", "), chapter):
                extra = record.setdefault("extra", {})
                extra[unused(key, extra, "_{}")] = words
        loose = " ".join(section.text for section in chapter.sections)
        return record | self._given(loose, record_shape(), chapter)

    def _sections(self, chapter: Chapter) -> dict[str, str]:
        parts: dict[str, list[str]] = {}
        for section in chapter.sections:
            key = self._renderer.links.headings[section]
            is_inner = section.heading and section.heading.level and (key in parts or not key)
            heading = (
                blocks.heading(section.heading.level, section.heading.title)
                if section.heading and is_inner
                else ""
            )
            parts.setdefault(key, []).append(heading + section.text)
        texts = {key: self._renderer.block("\n\n".join(each), chapter) for key, each in parts.items()}
        opening = texts.pop("", "")
        # A list of the record's own statements says nothing more than its page does.
        if self._renderer.block(self._marks.replaced("".join(parts.get("", ())), self._unless_kept), chapter):
            texts = {unused("Preamble", texts, " ({})"): opening} | texts
        return {key: text for key, text in texts.items() if text}

    def _unless_kept(self, mark: Mark) -> str:
        entry = self._outline.entries.get(mark) if isinstance(mark, Block) else None
        return "" if entry and entry.is_kept else self._marks.add(mark)

    def _entry(self, entry: Entry, grounds: Data) -> Data:
        chapter, shape = entry.chapter, record_shape().fields[entry.group].at("")
        title = self._renderer.line(entry.block.title, chapter)
        text = self._renderer.block(entry.block.body, chapter)
        if entry.group == "assumptions":
            data: Data = {
                "text": self._as_assumption(entry, f"**{title}.** {text}" if title else text, grounds)
            }
        else:
            if not text:
                self._marks.warn(entry.block.place, "missing-key", "this statement has no text")
            routes = [
                self._route(r, shape.fields["support"].at(0), chapter) for r in grounds.get("support", ())
            ]
            assumes = self._references(grounds.get("assumes", ()), chapter)
            data = grounds | {"text": text or title or "(No text.)", "title": title}
            data |= {"assumes": assumes, "support": routes}
        at = f"{entry.theorem.name} {entry.number}" if entry.number and not self._outline.is_exported else ""
        return data | {"at": at} | self._given(entry.block.body, shape, chapter)

    def _as_assumption(self, entry: Entry, text: str, grounds: Data) -> str:
        used = [f"[[{self._spelt(each)}]]" for each in self._routes.used(entry.words, entry)]
        quoted = [f"Uses {', '.join(used)}."] if used else []
        quoted += [route["text"] for route in grounds["support"]]
        quoted += [f"In Lean: `{check['lean']}`." for check in grounds["checks"]]
        if quoted:
            message = r"an assumption has no route or check, so kb only quotes its proof, \uses or \lean"
            self._marks.warn(entry.block.place, "kept-aside", message)
        return "\n\n".join([text, *quoted])

    def _route(self, route: Data, shape: Shape, chapter: Chapter) -> Data:
        spelt = {key: self._references(route.get(key, ()), chapter) for key in ("uses", "assumes")}
        given = self._given(route.pop("keys", ""), shape, chapter)
        return route | spelt | given

    def _spelt(self, premise: Premise) -> str:
        return premise.address if isinstance(premise, Entry) else premise

    def _references(self, premises: Iterable[Premise], chapter: Chapter) -> list[str]:
        return [relative(each, chapter.id) for each in dict.fromkeys(map(self._spelt, premises))]

    def _given(self, text: str, shape: Shape, chapter: Chapter) -> Data:
        r"""The keys that `\kbset` gives. One that the format lacks here is reported."""
        given: Data = {}
        for key in (mark for mark in self._marks.within(text, Key) if mark.source.startswith(r"\kbset")):
            field = shape.fields.get(key.key)
            if key.key == "name":
                continue
            if not field or key.key in _FROM_LATEX or field.kind == "named" or field.at(0).kind == "entry":
                self._marks.warn(key.place, "kept-aside", rf"\kbset cannot give '{key.key}' here")
            elif key.key in REFERENCE_KEYS:
                premises = [each for label in listed(key.raw) for each in self._labelled(label)]
                given.setdefault(key.key, []).extend(self._references(premises, chapter))
            elif field.kind == "list":
                given.setdefault(key.key, []).append(self._renderer.plain(key.text, chapter))
            else:
                is_prose = field.role and field.role.kind == "prose"
                given[key.key] = (self._renderer.line if is_prose else self._renderer.plain)(
                    key.text, chapter
                )
        return given

    def _labelled(self, label: str) -> list[Premise]:
        """What is no label is an address, which lint then checks."""
        if not (target := self._outline.labels.get(label)):
            return [label]
        return [*target.owners] or [target.section.chapter.id]

    def _add_macros(self, records: dict[Chapter, Data]) -> None:
        """Each record has those that it uses, and the first also those that none does."""
        macros = self._renderer.macros
        used = {chapter: reached(self._renderer.commands[chapter], macros) for chapter in records}
        spare = macros.keys() - {name for each in used.values() for name in each}
        used[self._outline.chapters[0]] |= reached(() if self._outline.is_exported else spare, macros)
        for chapter, record in records.items():
            record["macros"] = self._definitions.sources(used[chapter].values())


def _without_blanks(value: Any) -> Any:
    if isinstance(value, list):
        return [_without_blanks(item) for item in value]
    if not isinstance(value, dict):
        return value
    return {key: found for key, item in value.items() if (found := _without_blanks(item))}
