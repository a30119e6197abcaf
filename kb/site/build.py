"""Writes the static site: scaffold, pages, files, search, and only then a swap into place."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from kb.model.problems import KbError
from kb.project import Project
from kb.site.content import Content
from kb.site.frame import Frame
from kb.site.scaffold import scaffold
from kb.store.atomic import writing

Progress = Callable[[int, int], None]


class Built(NamedTuple):
    folder: Path
    pages: int
    warnings: list[str]
    """About `mkdocs.yml` and the hand-written pages. Those about records are in `Project.problems`."""


def build(project: Project, progress: Progress | None = None, *, strict: bool = False) -> Built:
    """Replace `build/site`. On any `KbError` the previous site stays; with `strict`, a warning is one."""
    refuse_errors(project)
    if strict and project.problems:
        raise KbError("there are warnings, so the site was not built", status=1, problems=project.problems)
    folder = project.root / "build" / "site"
    try:
        folder.parent.mkdir(exist_ok=True)
        with TemporaryDirectory(prefix="site-", dir=folder.parent) as scratch:
            draft = Path(scratch, "new")
            frame, warnings = scaffold(project, draft)
            if strict and warnings:
                raise KbError(
                    "\n".join(["there are warnings, so the site was not built:", *warnings]), status=1
                )
            pages = publish(project, frame, draft, progress)
            with writing(project.root):
                if folder.exists():
                    folder.rename(Path(scratch, "old"))
                draft.rename(folder)
    except OSError as error:
        raise KbError(f"cannot write {error.filename or folder}: {error.strerror or error}") from None
    return Built(folder, pages, warnings + frame.notices)


def refuse_errors(project: Project) -> None:
    if project.errors:
        raise KbError("the records have errors, so the site was not built", status=1, problems=project.errors)


def publish(project: Project, frame: Frame, folder: Path, progress: Progress | None = None) -> int:
    """Add kb's pages to what MkDocs left in `folder`. Returns how many pages the site has."""
    content = Content(project, frame.name)
    total = len(content.urls())
    with ThreadPoolExecutor(max_workers=1) as beside:
        # Pagefind is a process of its own, and can use another core meanwhile.
        indexing = beside.submit(content.write_search_index, folder / "pagefind", frame.entries)
        for done, page in enumerate(content.pages(), 1):
            _write(folder / page.url / "index.html", frame.around(page).encode(errors="replace"))
            if progress:
                progress(done, total)
        for url, data in content.files():
            _write(folder / url, data)
        indexing.result()
    return total + len(frame.entries)


def _write(file: Path, content: bytes) -> None:
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_bytes(content)
