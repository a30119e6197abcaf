"""Finds the files that an import names, and hands each to its reader."""

import os
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from kb.importers.drafts import Draft, bad_file
from kb.importers.readers import markdown, plaintext
from kb.importers.text_files import MAX_BIBTEX_BYTES, read_text
from kb.model.problems import KbError, Problem
from kb.project import Project
from kb.store.folders import real
from kb.store.records import MAX_BYTES

_READERS = {**dict.fromkeys((".md", ".markdown", ".qmd"), markdown.read), ".txt": plaintext.read}
_SUFFIXES = (*_READERS, ".tex", ".bib")


class Sources(NamedTuple):
    drafts: list[Draft]
    problems: list[Problem]
    """Of the files and entries that gave no draft."""
    texts: dict[Path, str]
    """Of the files that are still to be parsed."""


def find_sources(paths: Sequence[Path], project: Callable[[], Project]) -> Sources:
    """Only papers are drafts yet, since only reading one tells which files it has."""
    sources = Sources([], [], {})
    files = list({real(file): file for path in paths for file in _files(path, sources)}.values())
    if not files:
        raise KbError(f"no {', '.join(_SUFFIXES)} file in {', '.join(map(str, paths))}")
    if papers := [file for file in files if file.suffix.lower() == ".tex"]:
        _read_papers(papers, paths, project(), sources)
        files = [file for file in files if file.suffix.lower() != ".tex"]
    for file in files:
        try:
            sources.texts[file] = _text(file)
        except KbError as error:
            sources.problems.extend(error.problems)
    return sources


def parsed(sources: Sources, advance: Callable[[int, int], None]) -> tuple[list[Draft], list[Problem]]:
    drafts, problems = list(sources.drafts), list(sources.problems)
    for done, (file, text) in enumerate(sources.texts.items(), 1):
        try:
            for draft in _parse(file, text):
                if draft.has_errors:
                    problems += draft.problems
                else:
                    drafts.append(draft)
        except KbError as error:
            problems += error.problems
        advance(done, len(sources.texts))
    return drafts, problems


def _files(path: Path, sources: Sources) -> Iterator[Path]:
    if not path.exists():
        raise KbError(f"there is no file or folder {path}")
    if not path.is_dir():
        yield path
        return

    def unreadable(error: OSError) -> None:
        message = f"cannot be read: {error.strerror}"
        sources.problems.append(Problem(error.filename, 1, 1, "error", "unreadable", message))

    for folder, folders, names in os.walk(path, onerror=unreadable):
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        for file in (Path(folder, name) for name in sorted(names) if not name.startswith(".")):
            if file.suffix.lower() not in _SUFFIXES:
                continue
            # In Quarto and LaTeX, the index is often the document itself.
            is_note = file.suffix.lower() not in (".qmd", ".tex")
            if is_note and file.stem.lower() in ("readme", "index", "_index", "template", "_template"):
                message = "left out, since it is seldom a record; to import it, name the file itself"
                sources.problems.append(Problem(str(file), 1, 1, "warning", "skipped", message))
            else:
                yield file


def _text(file: Path) -> str:
    if (suffix := file.suffix.lower()) not in _SUFFIXES:
        raise bad_file(str(file), 1, "format", f"kb imports files that end in {', '.join(_SUFFIXES)}")
    return read_text(file, MAX_BIBTEX_BYTES if suffix == ".bib" else MAX_BYTES)


def _parse(file: Path, text: str) -> list[Draft]:
    if (suffix := file.suffix.lower()) == ".bib":
        from kb.importers.readers import bibtex

        return bibtex.read(file, text)
    return [_READERS[suffix](file, text)]


def _read_papers(files: list[Path], named: Sequence[Path], project: Project, sources: Sources) -> None:
    """A file that another reads is no paper of its own."""
    from kb.importers.readers.latex import paper
    from kb.importers.readers.latex.earlier import Earlier

    earlier, wholes = Earlier(project), list(filter(paper.is_whole, files))
    papers: dict[Path, paper.Paper] = {}
    read: set[Path] = set()
    for file in dict.fromkeys([*wholes, *files]):
        if real(file) in read:
            continue
        if wholes and file not in wholes and file not in named:
            message = "left out, since no document reads it; to import it, name the file itself"
            sources.problems.append(Problem(str(file), 1, 1, "warning", "skipped", message))
            continue
        try:
            papers[file] = paper.read(file, earlier, has_preamble=file in wholes)
            read |= papers[file].files
        except KbError as error:
            sources.problems.extend(error.problems)
    for file, found in list(papers.items()):
        others = [each for other, each in papers.items() if other != file]
        # A blueprint's web.tex and print.tex are one paper.
        if any(
            real(file) in each.files or (each.id == found.id and each.files & found.files) for each in others
        ):
            del papers[file]
        else:
            sources.drafts.extend(found.drafts)
            sources.problems.extend(found.problems)
