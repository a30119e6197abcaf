"""Bounds a computation that may stall, as sympy's and mpmath's do."""

import signal
import threading
import time
from collections.abc import Callable
from typing import TypeVar

import mpmath

T = TypeVar("T")


class _OutOfTime(BaseException):
    """Not an `Exception`, which libraries catch."""


def attempt(seconds: float, work: Callable[[], T]) -> T | None:
    """What the work returns, or None if it raises or uses more processor time than that.

    Processor time does not depend on the machine's load. Where there is no such timer (on Windows, or off the
    main thread), only the check's own time limit applies. Attempts may nest.
    """
    if seconds <= 0:
        return None
    timed = hasattr(signal, "setitimer") and threading.current_thread() is threading.main_thread()
    if timed and not 0 < signal.getitimer(signal.ITIMER_VIRTUAL)[0] <= seconds:
        return _interruptible(seconds, work)
    return _quietly(work)


def _quietly(work: Callable[[], T]) -> T | None:
    try:
        return work()
    except Exception:  # sympy gives up with errors of every type.
        return None


def _interruptible(seconds: float, work: Callable[[], T]) -> T | None:
    running = True

    def interrupt(*_: object) -> None:
        if running:
            raise _OutOfTime

    precision, start = mpmath.mp.prec, time.process_time()
    handler = signal.signal(signal.SIGVTALRM, interrupt)
    # It repeats, in case one interruption is swallowed.
    outer, repeat = signal.setitimer(signal.ITIMER_VIRTUAL, seconds, 0.1)
    try:
        return _quietly(work)
    except _OutOfTime:
        return None
    finally:
        running = False
        left = max(outer - (time.process_time() - start), 0.001) if outer else 0
        signal.setitimer(signal.ITIMER_VIRTUAL, left, repeat)
        signal.signal(signal.SIGVTALRM, handler)
        mpmath.mp.prec = precision
