"""Decides relations as they are typed, in a process that can be ended at any moment."""

import json
import os
import subprocess
import sys
import threading
import time
from contextlib import suppress
from queue import Empty, SimpleQueue
from typing import IO, Any

from kb.model.problems import KbError
from kb.terms.question import Question

SECONDS = 10
"""The most that one relation gets. The search plans to take well under it."""
_PATIENCE = 1.5
"""Starting a process takes about this long, so a search gets as much before it gives way to a newer one."""
_STARTING = 120
_TICK = 0.05


class Decider:
    """One relation at a time. The newest matters most, and those that it overtakes are refused."""

    def __init__(self, closing: threading.Event, seconds: float = SECONDS) -> None:
        self.closing, self.seconds = closing, seconds
        self._turn = threading.Lock()
        self._newest: tuple[Question] | None = None
        """A new tuple for each call: `is` tells a later call, and `==` whether it asks the same."""
        self._child: _Child | None = None

    def __call__(self, question: Question) -> dict[str, Any]:
        """The verdict's `word`, `message` and `steps`."""
        self._newest = mine = (question,)
        while not self._turn.acquire(timeout=_TICK):
            if self._newest is not mine:
                raise _overtaken()
        try:
            if self._child is None or not self._child.is_alive:
                self.close()
                self._child = _Child(self.seconds)
                self._hear(_STARTING, mine, patience=_STARTING)
            if self._newest != mine:
                raise _overtaken()
            self._child.ask(question)
            return self._hear(self.seconds, mine, patience=_PATIENCE)
        except TimeoutError:
            message = f"Undecided: the search was stopped, as it gets {self.seconds:g} seconds here."
            return {"word": "broken", "message": message, "steps": []}
        finally:
            self._turn.release()

    def close(self) -> None:
        child, self._child = self._child, None
        if child:
            child.close()

    def _hear(self, seconds: float, mine: tuple[Question], patience: float) -> dict[str, Any]:
        assert self._child
        lines, start = self._child.lines, time.monotonic()
        failure: Exception = TimeoutError()
        while (spent := time.monotonic() - start) < seconds:
            if self.closing.is_set() or (spent > patience and self._newest != mine):
                failure = _overtaken()
                break
            with suppress(Empty):
                if line := lines.get(timeout=_TICK):
                    return dict(json.loads(line))
                failure = KbError("the search ended without an answer, as when it runs out of memory")
                break
        self.close()
        raise failure


def _overtaken() -> KbError:
    return KbError("another relation was asked about in the meantime", status=1)


class _Child:
    def __init__(self, seconds: float) -> None:
        # -P keeps the project's modules off its path, and its own session keeps Ctrl-C from it.
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", "kb.server.deciding", str(seconds)],
            stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL,
            env={"PYTHONHASHSEED": "0", **os.environ}, start_new_session=True,
        )  # fmt: skip
        self.lines: SimpleQueue[bytes] = SimpleQueue()
        """An empty one is its last."""
        threading.Thread(target=self._read, args=(self._process.stdout,), daemon=True).start()

    @property
    def is_alive(self) -> bool:
        return self._process.poll() is None

    def ask(self, question: Question) -> None:
        assert self._process.stdin
        with suppress(OSError):
            self._process.stdin.write(json.dumps(question).encode() + b"\n")
            self._process.stdin.flush()

    def close(self) -> None:
        assert self._process.stdin
        self._process.kill()
        self._process.wait()
        with suppress(OSError):
            self._process.stdin.close()

    def _read(self, stream: IO[bytes]) -> None:
        with stream:
            for line in stream:
                self.lines.put(line if line.endswith(b"\n") else b"")
        self.lines.put(b"")
