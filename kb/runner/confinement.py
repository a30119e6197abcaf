"""Calls a function in another process, so that a stranger's input can neither hang nor crash this one."""

import multiprocessing
import sys
from collections.abc import Callable
from contextlib import suppress
from typing import Any, Generic, TypeVar

T = TypeVar("T")
MAX_MEMORY = 4 * 2**30


class Overrun(Exception):
    """The call took too much time or memory."""


class Confined(Generic[T]):
    """One process serves every call until it is lost. What the function raises is raised here."""

    def __init__(self, function: Callable[..., T], seconds: float) -> None:
        self.function, self.seconds = function, seconds
        self.process: multiprocessing.Process | None = None

    def __call__(self, *arguments: object) -> T:
        if self.process is None:
            self.pipe, theirs = multiprocessing.Pipe()
            self.process = multiprocessing.Process(target=_serve, args=(self.function, theirs), daemon=True)
            self.process.start()
            theirs.close()
        with suppress(EOFError, OSError, RecursionError):
            self.pipe.send(arguments)
            if self.pipe.poll(self.seconds):
                answer: T | Exception = self.pipe.recv()
                if isinstance(answer, Exception):
                    raise answer
                return answer
        self.close()
        raise Overrun(f"checking it takes more than {self.seconds:g} seconds or {MAX_MEMORY >> 30} GB")

    def close(self) -> None:
        if self.process is not None:
            self.process.kill()
            self.process.join()
            self.process = None


def limit_memory() -> None:
    if sys.platform == "linux":
        import resource

        with suppress(ValueError):  # The limit is lower already.
            resource.setrlimit(resource.RLIMIT_DATA, (MAX_MEMORY, MAX_MEMORY))


def _serve(function: Callable[..., object], pipe: Any) -> None:
    limit_memory()
    parent = multiprocessing.parent_process()
    with suppress(KeyboardInterrupt, EOFError):
        while parent and parent.is_alive():
            if pipe.poll(1):
                arguments = pipe.recv()
                try:
                    pipe.send(function(*arguments))
                except Exception as error:
                    pipe.send(error)
