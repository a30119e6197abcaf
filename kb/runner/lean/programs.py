"""Runs `lake` and `lean` under a time limit."""

import os
import signal
import subprocess
import tempfile
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from threading import Event
from typing import NamedTuple

_MOST_LINES = 8
_LEAST_TO_READ = 120


class Fault(Exception):
    """No verdict can be had, for a reason that the user should read."""


class Stopped(Exception):
    """The user has interrupted the run."""


class Finished(NamedTuple):
    ok: bool
    late: bool
    output: str
    errors: str

    @property
    def log(self) -> str:
        return f"{self.output}\n{self.errors}"


class Programs(NamedTuple):
    folder: Path
    seconds: float
    """For each program."""
    stop: Event

    @property
    def lateness(self) -> str:
        return f"timed out after {self.seconds:g} s; run `lake build` first, or raise [tool.kb] lean_timeout"

    def patient(self) -> "Programs":
        """For reading what was built, which a short limit on the build should not prevent."""
        return self._replace(seconds=max(self.seconds, _LEAST_TO_READ))

    def run(self, command: Sequence[str]) -> Finished:
        # A search path of the user's would bring in modules that Lake does not keep up to date.
        environment = {k: v for k, v in os.environ.items() if k not in ("LEAN_PATH", "LEAN_SRC_PATH")}
        with tempfile.TemporaryFile() as output, tempfile.TemporaryFile() as errors:
            try:
                # In its own session, so that the compilers that it starts end with it.
                child = subprocess.Popen(
                    command, stdin=subprocess.DEVNULL, stdout=output, stderr=errors,
                    cwd=self.folder, env=environment, start_new_session=True,
                )  # fmt: skip
            except OSError as error:
                raise Fault(f"{command[0]} cannot be run: {error.strerror}") from None
            status = self._wait(child)
            if self.stop.is_set():
                raise Stopped
            output.seek(0)
            errors.seek(0)
            texts = (file.read().decode(errors="replace").replace("\r\n", "\n") for file in (output, errors))
            return Finished(status == 0, status is None, *texts)

    def insist(self, command: Sequence[str], task: str) -> str:
        """Its output, if it succeeds."""
        done = self.run(command)
        if not done.ok:
            raise Fault(f"{task} {self.lateness}" if done.late else f"{task} failed:\n{excerpt(done.log)}")
        return done.output

    def _wait(self, child: "subprocess.Popen[bytes]") -> int | None:
        deadline = time.monotonic() + self.seconds
        try:
            while not self.stop.is_set() and time.monotonic() < deadline:
                with suppress(subprocess.TimeoutExpired):
                    return child.wait(0.1)
            return None
        finally:
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(child.pid, signal.SIGKILL) if os.name == "posix" else child.kill()
            child.wait()


def excerpt(log: str) -> str:
    """From its first error on."""
    lines = [line[:200] for line in log.split("\n") if line.strip() and not line.startswith("trace: ")]
    start = next((number for number, line in enumerate(lines) if "error:" in line), 0)
    return "\n".join(lines[start : start + _MOST_LINES])
