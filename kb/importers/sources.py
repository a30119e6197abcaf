"""Finds the files that an import names, and hands each to its reader."""

import io
import os
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from kb.importers.drafts import Draft, bad_file
from kb.importers.readers import markdown, plaintext
from kb.model.problems import KbError, Problem
from kb.store.conflicts import ADVICE, first_marker
from kb.store.folders import read_file
from kb.store.records import MAX_BYTES

_READERS = {**dict.fromkeys((".md", ".markdown", ".qmd"), markdown.read), ".txt": plaintext.read}
_SUFFIXES = (*_READERS, ".bib")
_MAX_BIBTEX_BYTES = 100_000_000


class Sources(NamedTuple):
    drafts: list[Draft]
    problems: list[Problem]
    """Of the files and entries that gave no draft."""


def read_sources(paths: Sequence[Path], advance: Callable[[int, int], None]) -> Sources:
    sources = Sources([], [])
    files = list({os.path.realpath(file): file for path in paths for file in _files(path, sources)}.values())
    if not files:
        raise KbError(f"no {', '.join(_SUFFIXES)} file in {', '.join(map(str, paths))}")
    for done, file in enumerate(files, 1):
        try:
            for draft in _read(file):
                if any(problem.severity == "error" for problem in draft.problems):
                    sources.problems.extend(draft.problems)
                else:
                    sources.drafts.append(draft)
        except KbError as error:
            sources.problems.extend(error.problems)
        advance(done, len(files))
    return sources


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
            if file.stem.lower() in ("readme", "index", "_index", "template", "_template"):
                message = "left out, since it is seldom a record; to import it, name the file itself"
                sources.problems.append(Problem(str(file), 1, 1, "warning", "skipped", message))
            else:
                yield file


def _read(file: Path) -> list[Draft]:
    suffix = file.suffix.lower()
    if suffix == ".bib":
        from kb.importers.readers import bibtex

        return bibtex.read(file, _text(file, _MAX_BIBTEX_BYTES))
    if suffix not in _READERS:
        raise bad_file(str(file), 1, "format", f"kb imports files that end in {', '.join(_SUFFIXES)}")
    return [_READERS[suffix](file, _text(file, MAX_BYTES))]


def _text(file: Path, limit: int) -> str:
    try:
        if file.stat().st_size > limit:
            raise bad_file(
                str(file), 1, "limit", f"larger than {limit // 10**6} MB, which is the limit; split it"
            )
        text = io.TextIOWrapper(io.BytesIO(read_file(file)), "utf-8-sig").read()
    except OSError as error:
        raise bad_file(str(file), 1, "unreadable", f"cannot be read: {error.strerror}") from None
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise bad_file(
            str(file), line, "encoding", "this is not UTF-8 text; save the file as UTF-8"
        ) from None
    if "\0" in text:
        line = text.count("\n", 0, text.index("\0")) + 1
        raise bad_file(str(file), line, "encoding", "a NUL character is not text; save the file as UTF-8")
    if marked := first_marker(text):
        raise bad_file(str(file), marked, "merge", ADVICE)
    # Text copied from a web page has no-break spaces where Markdown and YAML need plain ones.
    return text.replace("\xa0", " ")
