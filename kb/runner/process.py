"""One child process that runs jobs, seen from outside."""

import json
import os
import signal
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from queue import Empty, SimpleQueue
from threading import Event, Thread
from typing import Any

from kb.runner.jobs import Job


class Process:
    def __init__(self, root: Path) -> None:
        self._log = tempfile.TemporaryFile()  # noqa: SIM115 - closed in close()
        self._lines: SimpleQueue[bytes] = SimpleQueue()
        # A fixed hash seed gives sets one order, so that every worker collects and computes alike.
        # PYTHONOPTIMIZE would remove the asserts of a check's helpers.
        environment = {"PYTHONHASHSEED": "0", **os.environ, "PYTEST_ADDOPTS": "", "PYTHONOPTIMIZE": ""}
        # In its own session, so that Ctrl-C reaches only us, and whatever a check spawns ends with it.
        self._child = subprocess.Popen(
            [sys.executable, "-P", "-m", "kb.runner.worker"],
            stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=self._log,
            cwd=root, env=environment, start_new_session=True,
        )  # fmt: skip
        Thread(target=self._read, daemon=True).start()

    def events(self, job: Job, stop: Event) -> Iterator[list[Any]]:
        """Until the job's `end`, the process's death or `stop`."""
        assert self._child.stdin
        self._log.truncate(0)
        self._log.seek(0)
        with suppress(OSError):
            self._child.stdin.write(json.dumps(job).encode() + b"\n")
            self._child.stdin.flush()
        ended = False
        while not stop.is_set():
            try:
                event = json.loads(self._lines.get(timeout=0.1))
            except Empty:
                # One more wait after its death lets its last words through.
                if ended:
                    return
                ended = self._child.poll() is not None
                continue
            yield event
            if event[0] == "end":
                return

    @property
    def fate(self) -> str:
        status = self._child.poll()
        if status is None:
            return "it ended the pytest session"
        return (
            f"its process was ended by signal {-status}"
            if status < 0
            else f"its process exited with {status}"
        )

    @property
    def last_words(self) -> str:
        self._log.seek(0)
        return "\n".join(self._log.read().decode(errors="replace").strip().splitlines()[-6:])

    def close(self) -> None:
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(self._child.pid, signal.SIGKILL) if os.name == "posix" else self._child.kill()
        self._child.wait()
        with suppress(OSError):
            assert self._child.stdin
            self._child.stdin.close()
        self._log.close()

    def _read(self) -> None:
        assert self._child.stdout
        with self._child.stdout as stream:
            for line in stream:
                if line.endswith(b"\n"):
                    self._lines.put(line)
