"""One run of checks at a time, in the background."""

import secrets
import threading
from typing import TypedDict

from kb.model.problems import KbError
from kb.project import Project
from kb.runner.run import verify
from kb.server import views
from kb.server.workspace import Workspace


class Progress(TypedDict):
    id: str
    done: int
    total: int
    summary: str
    html: str
    """The verdicts. Empty while it runs."""


class Runner:
    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace
        self.progress: Progress | None = None
        self._judged: Project | None = None
        self.stop = threading.Event()
        self._busy = threading.Lock()

    @property
    def state(self) -> dict[str, object] | None:
        """Verdicts are outdated once the project is no longer the one that they are about."""
        if self.progress is None:
            return None
        now = self.progress.copy()
        return {**now, "outdated": bool(now["html"]) and self._judged is not self.workspace.project}

    def start(self, address: str) -> str:
        """Verify a record or a statement, or with no address everything. Returns the run's ID."""
        addresses = [address] if address else []
        self.workspace.project.report.select(addresses)
        if not self._busy.acquire(blocking=False):
            raise KbError("checks are already running; try again when they have finished")
        self.stop.clear()
        self.progress = Progress(id=secrets.token_hex(8), done=0, total=0, summary="", html="")
        threading.Thread(target=self._run, args=(addresses, self.progress), name="verify").start()
        return self.progress["id"]

    def _run(self, addresses: list[str], progress: Progress) -> None:
        def advance(done: int, total: int) -> None:
            progress.update({"done": done, "total": total})

        summary, html = "Could not verify", views.refusal("The terminal says what went wrong.")
        try:
            self._judged = self.workspace.reload()
            verify(self._judged, addresses, progress=advance, stop=self.stop)
            self._judged = self.workspace.reload()
            report = self._judged.report
            chosen = report.select(addresses) if addresses else report.statements.values()
            summary, html = views.verdicts(report, chosen, stopped=self.stop.is_set())
        except KbError as error:
            html, self._judged = views.refusal(error), self.workspace.reload()
        finally:
            self._busy.release()
            progress.update({"summary": summary, "html": html})
