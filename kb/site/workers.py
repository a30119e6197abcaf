"""Shares out calls of one object's methods between this process and forks of it, which share its memory."""

import gc
import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor, ThreadPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import ExitStack, contextmanager
from functools import partial
from queue import SimpleQueue
from typing import Any

from kb.model.problems import KbError

_inherited: list[object] = []


@contextmanager
def working(owner: object, count: int) -> Iterator[Callable[..., Future[Any]]]:
    """Yields `submit(method, *arguments)`. Where a process cannot fork, it works alone."""
    free = SimpleQueue[Callable[..., Any]]()
    free.put(partial(_call, owner))

    def run(name: str, *arguments: object) -> Any:
        worker = free.get()
        try:
            return worker(name, *arguments)
        finally:
            free.put(worker)

    with ExitStack() as stack:
        # A collection would otherwise look at the whole project, and make each fork copy it.
        gc.freeze()
        stack.callback(gc.unfreeze)
        try:
            if count > 1 and "fork" in multiprocessing.get_all_start_methods():
                pool = ProcessPoolExecutor(count - 1, multiprocessing.get_context("fork"), _begin, (owner,))
                # The first call makes every fork, which must happen before there are threads.
                stack.enter_context(pool).submit(int).result()
                for _ in range(count - 1):
                    free.put(lambda *call: pool.submit(_call_inherited, *call).result())
            threads = ThreadPoolExecutor(free.qsize())
            stack.callback(threads.shutdown, cancel_futures=True)
            yield lambda method, *arguments: threads.submit(run, method.__name__, *arguments)
        except BrokenProcessPool:
            raise KbError("a process of the build was killed, perhaps for lack of memory") from None


def _begin(owner: object) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent to handle.
    _inherited.append(owner)
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    """An orphan would wait for ever, holding the lock on the site."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _call(owner: object, name: str, *arguments: object) -> Any:
    result = getattr(owner, name)(*arguments)
    gc.collect()
    return result


def _call_inherited(name: str, *arguments: object) -> Any:
    return _call(_inherited[0], name, *arguments)
