"""One run of checks at a time, in the background."""

import secrets
import threading
from typing import TypedDict

from kb.model.problems import KbError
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
        self.stop = threading.Event()
        self._busy = threading.Lock()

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
            verify(self.workspace.reload(), addresses, progress=advance, stop=self.stop)
            report = self.workspace.reload().report
            chosen = report.select(addresses) if addresses else report.statements.values()
            summary, html = views.verdicts(report, chosen, stopped=self.stop.is_set())
        except KbError as error:
            html = views.refusal(error)
        finally:
            self._busy.release()
            progress.update({"summary": summary, "html": html})
