"""Time and memory of a whole command."""

import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from statistics import median
from threading import Event, Thread
from typing import NamedTuple

import psutil

KB = (sys.executable, "-m", "kb")
# As on a user's machine, every program keeps its bytecode.
ENVIRONMENT = {**os.environ, "PYTHONDONTWRITEBYTECODE": "", "NO_MKDOCS_2_WARNING": "1"}


class Cost(NamedTuple):
    seconds: float
    megabytes: float


class Trial(NamedTuple):
    command: Sequence[str | Path]
    root: Path
    before: Callable[[], object] = lambda: None


def cold(command: Sequence[str | Path], root: Path) -> Trial:
    return Trial(command, root, lambda: shutil.rmtree(root / "build", ignore_errors=True))


def measure(*trials: Trial, runs: int = 7) -> list[Cost]:
    """Each one's median time, and the most memory that it held with its children.

    They take turns, so that a slow spell of the machine falls on all alike.
    """
    rounds = [[_once(*trial) for trial in trials] for _ in range(runs)]
    return [
        Cost(median(cost.seconds for cost in costs), max(cost.megabytes for cost in costs))
        for costs in zip(*rounds, strict=True)
    ]


def _once(command: Sequence[str | Path], root: Path, before: Callable[[], object]) -> Cost:
    before()
    samples, ended = [0], Event()

    def sample() -> None:
        while not ended.wait(1):
            with suppress(psutil.Error):
                # Forks share most of their memory, which this counts once.
                family = process.children(recursive=True)
                samples.append(sum(p.memory_full_info().pss for p in (process, *family)) if family else 0)

    with tempfile.TemporaryFile("w+") as output:
        start = time.perf_counter()
        process = psutil.Popen(command, cwd=root, env=ENVIRONMENT, stdout=output, stderr=subprocess.STDOUT)
        Thread(target=sample).start()
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        ended.set()
        if status:
            output.seek(0)
            raise SystemExit(f"{command} failed:\n{output.read()[-3000:]}")
    return Cost(seconds, max(*samples, usage.ru_maxrss * 1024) / 1e6)
