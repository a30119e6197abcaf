"""Starts and stops the server."""

import errno
import gc
import os
import socket
import threading
from collections.abc import Callable
from contextlib import closing, suppress
from pathlib import Path
from types import FrameType

import uvicorn

from kb.model.problems import KbError
from kb.server.app import application
from kb.server.decider import Decider
from kb.server.runs import Runner
from kb.server.workspace import Workspace


def serve(root: Path, port: int, ready: Callable[[str], None]) -> None:
    """Serve until interrupted. `ready` gets the address once pages can be asked for."""
    with (
        _listen(port) as listener,
        suppress(KeyboardInterrupt),
        closing(Workspace(root)) as workspace,
        closing(Decider(workspace.closing)) as decider,
    ):
        workspace.open()
        # Each edit leaves a report as garbage, so a server must collect; what just loaded is spared.
        gc.freeze()
        gc.set_threshold(1_000_000, 0, 0)
        runner = Runner(workspace)
        config = uvicorn.Config(
            application(workspace, runner, decider),
            log_level="warning",
            lifespan="off",
            ws="none",
            proxy_headers=False,
            timeout_graceful_shutdown=3,
        )
        ready(f"http://127.0.0.1:{listener.getsockname()[1]}/")
        _Server(config, workspace.closing, runner.stop).run([listener])


def _listen(port: int) -> socket.socket:
    try:
        return socket.create_server(("127.0.0.1", port))
    except OSError as error:
        busy = error.errno == errno.EADDRINUSE
        cause = "is already in use" if busy else f"cannot be used ({os.strerror(error.errno or 0)})"
        raise KbError(
            f"port {port} {cause}; choose another with --port N, or any free one with --port 0"
        ) from None


class _Server(uvicorn.Server):
    """uvicorn waits for responses to end, so event streams and checks must hear of a signal first."""

    def __init__(self, config: uvicorn.Config, *stops: threading.Event) -> None:
        super().__init__(config)
        self.stops = stops

    def handle_exit(self, sig: int, frame: FrameType | None) -> None:
        for stop in self.stops:
            stop.set()
        super().handle_exit(sig, frame)
