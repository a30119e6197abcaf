"""Writes the static site: what has changed goes into a draft, and only then into place."""

import os
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from filelock import FileLock

from kb.model.problems import KbError
from kb.project import Project
from kb.site.publishing import Last, Progress, Publisher, setting
from kb.site.receipts import read_receipt, stamps_in, write_receipt
from kb.site.scaffold import scaffold


class Built(NamedTuple):
    folder: Path
    pages: int
    warnings: list[str]
    """About `mkdocs.yml` and the hand-written pages. Those about records are in `Project.problems`."""


def build(
    project: Project, progress: Progress | None = None, *, strict: bool = False, workers: int = 1
) -> Built:
    """Renew `build/site`. On any `KbError` the previous site stays; with `strict`, a warning is one."""
    refuse_errors(project)
    if strict and project.problems:
        raise KbError("there are warnings, so the site was not built", status=1, problems=project.problems)
    folder, kept = project.root / "build/site", project.root / "build/cache/site.json"
    try:
        folder.parent.mkdir(exist_ok=True)
        with (
            FileLock(folder.parent / "site.lock"),
            TemporaryDirectory(prefix="site-", dir=folder.parent) as scratch,
        ):
            draft = Path(scratch, "new")
            frame, warnings = scaffold(project, draft)
            if strict and warnings:
                raise KbError(
                    "\n".join(["there are warnings, so the site was not built:", *warnings]), status=1
                )
            basis, theirs = setting(project, frame), stamps_in(draft) or {}
            before = read_receipt(kept, basis) if folder.is_dir() and not folder.is_symlink() else None
            last = Last(folder, before, stamps) if before and (stamps := stamps_in(folder)) else None
            receipt = Publisher(project, frame, draft, last).publish(workers, progress)
            ours = {path: stamp for made in receipt.portions.values() for path, stamp in made.files.items()}
            if last:
                new = [path for path, stamp in ours.items() if last.stamps.get(path) != stamp]
                _merge(
                    draft,
                    folder,
                    [*new, *theirs.keys() - ours],
                    last.stamps.keys() - ours.keys() - theirs.keys(),
                )
            else:
                if os.path.lexists(folder):
                    folder.rename(Path(scratch, "old"))
                draft.rename(folder)
            write_receipt(kept, basis, receipt)
    except OSError as error:
        raise KbError(f"cannot write {error.filename or folder}: {error.strerror or error}") from None
    pages = sum(path.rpartition("/")[2] == "index.html" for path in ours)
    return Built(folder, pages + len(frame.entries), warnings + frame.notices)


def refuse_errors(project: Project) -> None:
    if project.errors:
        raise KbError("the records have errors, so the site was not built", status=1, problems=project.errors)


def _merge(draft: Path, folder: Path, new: Collection[str], gone: Collection[str]) -> None:
    """If this is cut short, the stamps tell the next build what is left to do."""
    for path in gone:
        (folder / path).unlink()
        with suppress(OSError):
            os.removedirs((folder / path).parent)
    for path in new:
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (draft / path).replace(folder / path)
