"""A LaTeX paper to drafts: one for each chapter, and one for each work in its bibliography."""

import re
from pathlib import Path
from typing import NamedTuple

from kb.importers.drafts import Draft, bad_file
from kb.importers.readers.latex import literature, names
from kb.importers.readers.latex.earlier import Earlier
from kb.importers.readers.latex.files import MAX_BYTES, File
from kb.importers.readers.latex.marks import Key, Marks, Place
from kb.importers.readers.latex.outline import Outline
from kb.importers.readers.latex.proofs import Attribution
from kb.importers.readers.latex.prose import Prose
from kb.importers.readers.latex.records import Records
from kb.importers.readers.latex.rendering import Renderer
from kb.importers.readers.latex.routes import Routes
from kb.importers.readers.latex.source import Source
from kb.importers.text_files import read_text
from kb.model.problems import KbError, Problem

_CLASS = re.compile(
    r"^[^%\n]*\\document(?:class|style)\s*(?:\[[^\]]*\]\s*)?\{(?!subfiles|standalone)", re.MULTILINE
)


class Paper(NamedTuple):
    id: str
    drafts: list[Draft]
    problems: list[Problem]
    files: set[Path]
    """The real path of each that was read."""


def is_whole(file: Path) -> bool:
    """Whether it is a document, and not a part of one."""
    if not _CLASS.search(text := _text_of(file)):
        return False
    # A listing may only quote the command.
    return not {r"\documentclass", r"\documentstyle"}.isdisjoint(File(file, text, Marks()).rest)


def read(file: Path, earlier: Earlier, *, has_preamble: bool) -> Paper:
    """Raises `KbError`."""
    source = Source(file)
    if not has_preamble and (whole := _including(file)):
        source.borrow_preamble(whole)
    marks, text = source.marks, source.text(file, has_preamble=has_preamble)
    if not text.strip():
        raise bad_file(str(file), 1, "empty", "the document is empty")
    text = Prose(source).of(text + _typeset_bibliography(source, file, text))
    outline = Outline(text, marks, source.theorems, Place(str(file), 1))
    Attribution(outline, marks).settle()

    cited: dict[str, str] = {}
    renderer = Renderer(source, outline, cited)
    first = outline.chapters[0]
    title = next(
        (renderer.line(key.text, first) for key in marks.within(text, Key) if key.key == "title"), ""
    )
    texts = [marks.restored(entry.block.body) for chapter in outline.chapters for entry in chapter.entries]
    paper = names.paper_id(file, lambda each: earlier.is_another_paper(each, title, texts))
    names.name_chapters(outline, marks, paper, lambda chapter: marks.restored(chapter.title))
    names.name_entries(outline, marks, paper, earlier)

    works = list(literature.bibtex_drafts(source))
    works += [
        literature.item_draft(item, lambda words: renderer.line(words, first), paper, earlier)
        for item in outline.bibliography
    ]
    cited |= {literature.key_of(work): work.id for work in reversed(works)}

    routes = Routes(outline, marks, renderer, cited, earlier.resolve)
    records = Records(source, outline, renderer, routes).data(title, file.stem)
    drafts = [Draft(str(file), "", 1, "latex", chapter.id, data) for chapter, data in records.items()]
    ids = {draft.id for draft in drafts}
    for draft in drafts:
        if draft.id not in earlier.records(paper) and (old := earlier.former_chapter(paper, ids, draft.data)):
            draft.data["formerly"] = [old]
            ids.add(old)
    for old in earlier.left_behind(paper, title, ids):
        message = f"the paper no longer gives {old}; move what you added to it, and delete it"
        marks.warn(Place(str(file), 1), "left-behind", message)
    return Paper(paper, drafts + works, marks.problems, source.folder.read)


def _including(file: Path) -> Path | None:
    """The document beside a part that reads it, and so has its macros."""
    reads = re.compile(rf"^[^%\n]*\\(?:input|include)\s*\{{{re.escape(file.stem)}(?:\.tex)?\}}", re.MULTILINE)
    beside = sorted(file.parent.glob("*.tex"))[:100]
    return next((each for each in beside if reads.search(_text_of(each)) and is_whole(each)), None)


def _text_of(file: Path) -> str:
    try:
        return read_text(file, MAX_BYTES)
    except KbError:
        return ""


def _typeset_bibliography(source: Source, file: Path, text: str) -> str:
    """arXiv keeps the `.bbl` that BibTeX wrote, and not the `.bib`."""
    named = re.search(r"\\bibliography\s*\{([^{},]*)", text)
    if not named or source.folder.find(named[1].strip(), [".bib", ""]):
        return ""
    typeset = source.folder.find(file.stem, [".bbl"])
    return source.text(typeset)[len(text) :] if typeset else ""
