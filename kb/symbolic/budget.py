"""Bounds a computation that may stall, as sympy's and mpmath's do."""

import signal
import sys
import threading
import time
from collections.abc import Callable
from types import FrameType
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
    running, report = True, sys.unraisablehook

    def overlook(unraisable: "sys.UnraisableHookArgs") -> None:
        """Python swallows and reports what a finaliser raises, and pytest would fail the check for ours."""
        if unraisable.exc_type is not _OutOfTime:
            report(unraisable)

    def interrupt(_: int, frame: FrameType | None) -> None:
        while frame and frame.f_code is not _interruptible.__code__:
            # sympy loads parts of itself on first use, and a broken import would outlast this attempt.
            if frame.f_code is overlook.__code__ or frame.f_code.co_filename.startswith("<frozen importlib"):
                return
            frame = frame.f_back
        if running:
            raise _OutOfTime

    precision, start = mpmath.mp.prec, time.process_time()
    outer, repeat = signal.setitimer(signal.ITIMER_VIRTUAL, 0)
    handler = signal.signal(signal.SIGVTALRM, interrupt)
    sys.unraisablehook = overlook
    try:
        # It repeats, since an interruption may be put off or swallowed.
        signal.setitimer(signal.ITIMER_VIRTUAL, seconds, 0.1)
        return _quietly(work)
    except _OutOfTime:
        return None
    finally:
        running = False
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        mpmath.mp.prec, sys.unraisablehook = precision, report
        signal.signal(signal.SIGVTALRM, handler)
        if outer:
            signal.setitimer(signal.ITIMER_VIRTUAL, max(outer - (time.process_time() - start), 0.001), repeat)
