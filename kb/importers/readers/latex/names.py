"""IDs for a paper's records and names for its entries, which outlast edits elsewhere in it."""

import re
from collections.abc import Callable, Iterable
from itertools import count
from pathlib import Path

from kb.importers.drafts import slug
from kb.importers.readers.latex.earlier import Earlier
from kb.importers.readers.latex.marks import Label, Marks
from kb.importers.readers.latex.outline import Chapter, Entry, Outline
from kb.model.address import ID, NAME, canonical
from kb.model.digests import digest, text_digest

_BLUEPRINT = ("web", "print", "content")
"""leanblueprint's files, which are three ways into one document."""


def paper_id(main: Path, is_taken: Callable[[str], bool]) -> str:
    stem = "blueprint" if main.stem in _BLUEPRINT else slug(main.stem) or digest(main.stem)
    folder = slug(main.absolute().parent.name)
    wanted = (f"PAPER-{stem}", f"PAPER-{folder}-{stem}".replace("--", "-"))
    return next(each for each in _numbered(*wanted, start="PAPER-{}-" + stem) if not is_taken(each))


def _numbered(*first: str, start: str) -> Iterable[str]:
    yield from first
    yield from map(start.format, count(2))


def name_chapters(outline: Outline, marks: Marks, paper: str, words: Callable[[Chapter], str]) -> None:
    taken: set[str] = set()
    for chapter in outline.chapters:
        opening = next((s.text for s in chapter.sections if s.heading and s.heading.level == 0), "")
        given = [key.raw for key in marks.keys(opening or chapter.sections[0].text, "kbrecord")]
        label = re.match(r"\s*\ue010\d+\ue011", opening)
        labels = [mark.name for mark in marks.within(label[0], Label)] if label else []
        if given and ID.fullmatch(given[0]):
            wanted = canonical(given[0])
        elif outline.has_chapters:
            own = slug(
                re.sub(r"(?i)^(?:ch|chap|chapter|sec)[:_-]", "", labels[0])
                if labels
                else words(chapter).lower()
            )
            wanted = f"{paper}-{own[:60].strip('-') or 'chapter'}"
        else:
            wanted = paper
        chapter.id = _free(wanted, taken)


def name_entries(outline: Outline, marks: Marks, paper: str, earlier: Earlier) -> None:
    entries = [entry for chapter in outline.chapters for entry in chapter.entries]
    made_up = {entry: _from_its_text(entry) for entry in entries if not _from_its_label(entry, marks)}
    before = earlier.unlabelled(
        paper, {name: marks.restored(entry.block.body) for entry, name in made_up.items()}
    )
    for chapter in outline.chapters:
        taken: set[str] = set()
        # A label that is a name as it stands keeps it.
        for entry in sorted(chapter.entries, key=lambda each: not NAME.fullmatch(each.label)):
            wanted = (
                before.get(made_up[entry], made_up[entry])
                if entry in made_up
                else _from_its_label(entry, marks)
            )
            entry.name = _free(wanted, taken)


def name_stand_ins(entries: Iterable[Entry], marks: Marks) -> None:
    for entry in entries:
        taken = {each.name.lower() for each in entry.chapter.entries}
        entry.name = _free(_from_its_label(entry, marks) or _from_its_text(entry), taken)
        entry.chapter.entries.append(entry)


def _from_its_label(entry: Entry, marks: Marks) -> str:
    given = [re.sub(r"\\(.)", r"\1", key.text) for key in marks.keys(entry.block.body, "name")]
    label = given[0] if given else entry.label.removeprefix(f"{entry.chapter.id}/")
    name = re.sub(r"[^\w.-]", "-", label)[:120].strip(".-")
    return name if NAME.fullmatch(name) else ""


def _from_its_text(entry: Entry) -> str:
    return f"{slug(entry.theorem.name.lower()) or 'result'}-{text_digest(entry.block.source)[:6]}"


def _free(wanted: str, taken: set[str]) -> str:
    """Names become folders of the site, and some disks ignore letter case."""
    name = next(each for each in _numbered(wanted, start=wanted + "-{}") if each.lower() not in taken)
    taken.add(name.lower())
    return name
