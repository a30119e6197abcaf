"""The project as the server knows it: kept up with the disk, with the last good version of a broken file."""

import secrets
import threading
from collections.abc import Callable, Collection
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

from kb.edit.changes import Changes, Preview, commit
from kb.model.digests import digest
from kb.model.problems import KbError
from kb.model.results import Results
from kb.model.status import STATUSES
from kb.project import Project, load
from kb.site.catalogue import kinds_among
from kb.site.live import LiveSite
from kb.store.lockfile import Lock
from kb.store.settings import Settings
from kb.store.watcher import changes

_MOST_ERRORS = 20


class Workspace:
    site: LiveSite
    state: dict[str, Any]
    """What open pages follow."""

    def __init__(self, root: Path) -> None:
        self.root = root
        self.project = Project(root, Settings(), {}, {}, Lock({}, []), Results(checks={}, mutations={}))
        self.shown = self.project
        """The same, except that a file that cannot be read is as it was when it last could be."""
        self.closing = threading.Event()
        self._fault = ""
        self._theme = 0
        self._changing = threading.Lock()
        self._batches = changes(root, self.closing)
        self._watcher = threading.Thread(target=self._watch, name="watch", daemon=True)

    def open(self) -> None:
        """Load the project, and watch it until `close`."""
        next(self._batches)
        self.project = self.shown = self._load()
        try:
            self.site = LiveSite(self.project)
        except KbError:
            # A folder with no settings or pages gives the plain frame, in which to show the fault.
            self.site = LiveSite(replace(self.project, root=self.root / "build" / self.root.name))
        self._show(self.project)
        self._watcher.start()

    def close(self) -> None:
        self.closing.set()
        if self._watcher.is_alive():
            self._watcher.join()

    def reload(self, paths: Collection[str] = ()) -> Project:
        """Catch up with the disk. Nothing is worked out again if the project is as it was."""
        with self._changing:
            pages = [path for path in paths if path.partition("/")[0] in ("site", "docs", "mkdocs.yml")]
            self._theme += any(not path.endswith(".md") for path in pages)
            fault, project = self._fault, self._load()
            if _parts(project) != _parts(self.project):
                self._show(project)
            elif pages or fault != self._fault:
                self._show(self.project)
            return self.project

    def commit(self, plan: Callable[[Project], Changes], *, dry_run: bool = False) -> Preview:
        with self._changing:
            done = commit(self.root, plan, dry_run=dry_run, previous=self.project)
            if not dry_run:
                self._show(done.after)
            return done

    def _watch(self) -> None:
        for paths in self._batches:
            try:
                if not self.closing.is_set():
                    self.reload(paths)
            except Exception as error:  # Whatever it is, the next save may mend it.
                with self._changing:
                    self._fault = f"The last change is not shown: {type(error).__name__}: {error}"
                    self._publish(self.project, self.shown)

    def _load(self) -> Project:
        try:
            project, self._fault = load(self.root, previous=self.project), ""
        except (KbError, OSError) as error:
            project, self._fault = self.project, str(error)
        return project

    def _show(self, project: Project) -> None:
        before = self.shown.files
        stand_ins = {
            path: before[path]
            for path, file in project.files.items()
            if not file.whole and path in before and before[path].whole
        }
        shown = replace(project, files={**project.files, **stand_ins}) if stand_ins else project
        self.site.update(shown)
        self._publish(project, shown)

    def _publish(self, project: Project, shown: Project) -> None:
        faults = [{"message": fault} for fault in (self._fault, self.site.fault) if fault]
        errors = [
            {**asdict(error), "record": project.files[error.file].id if error.file in project.files else None}
            for error in project.errors[:_MOST_ERRORS]
        ]
        self.project, self.shown = project, shown
        self.state = {
            "project": digest(str(self.root)),
            "version": secrets.token_hex(8),
            "theme": self._theme,
            "errors": faults + errors,
            "error_count": len(faults) + len(project.errors),
            "kinds": kinds_among([*STATUSES, "LIT", *project.settings.statuses(), *shown.report.records]),
        }


def _parts(project: Project) -> tuple[object, ...]:
    return project.settings, project.files, project.code, project.lock, project.results, project.surroundings
