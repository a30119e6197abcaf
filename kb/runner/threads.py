"""Gives each check the failures that nobody caught in the threads, tasks and processes that it started."""

import asyncio
import functools
import sys
import threading
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from multiprocessing.pool import ApplyResult
from multiprocessing.process import BaseProcess
from typing import Any

import pytest

from kb.expect.evidence import Sheet, Undecided, employers
from kb.runner.faults import ELSEWHERE

__tracebackhide__ = True


class Threads:
    def __init__(self, patch: pytest.MonkeyPatch) -> None:
        self.running: Sheet | None = None
        """That of the check to which new work belongs."""
        self._errors: list[BaseException] = []
        self._unasked: dict[Any, None] = {}
        """Its futures, tasks and processes whose outcome nobody has asked for."""
        for owner, name, tap in (
            (threading, "excepthook", self._raised),
            (threading.Thread, "start", self._start),
            (ThreadPoolExecutor, "submit", self._submit),
            (Future, "__init__", self._begin),
            (Future, "result", self._ask),
            (Future, "exception", self._ask),
            (Future, "cancel", self._cancel),
            (Future, "add_done_callback", self._call_back),
            (ApplyResult, "__init__", self._begin),
            (ApplyResult, "get", self._fetch),
            (ApplyResult, "successful", self._fetch),
            (BaseProcess, "start", self._begin),
            (asyncio.BaseEventLoop, "create_task", self._schedule),
            (asyncio.BaseEventLoop, "run_in_executor", self._schedule),
        ):
            patch.setattr(owner, name, _tapped(getattr(owner, name), tap))
        self._exit_code = vars(BaseProcess)["exitcode"].fget
        patch.setattr(BaseProcess, "exitcode", property(_tapped(self._exit_code, self._ask_process)))

    def begin(self, sheet: Sheet | None) -> None:
        self.running, self._errors, self._unasked = sheet, [], {}

    def raise_uncaught(self) -> None:
        errors = [*self._errors, *filter(None, map(self._error_of, list(self._unasked)))]
        if errors:
            self._errors, self._unasked = [], {}
            error = next((error for error in errors if isinstance(error, AssertionError)), errors[0])
            error.add_note(ELSEWHERE)
            raise error

    def _error_of(self, work: Any) -> BaseException | None:
        if isinstance(work, BaseProcess):
            code = None if vars(work)["_closed"] else self._exit_code(work)
            return (
                Undecided(f"its child process failed, with exit code {code}") if code and code > 0 else None
            )
        if isinstance(work, ApplyResult):
            state = vars(work)
            return (
                state["_value"]
                if work.ready() and not (state["_success"] or state["_error_callback"])
                else None
            )
        # This is how asyncio itself knows that an exception was never retrieved.
        if not work.done() or work.cancelled() or not getattr(work, "_log_traceback", True):
            return None
        return work.exception()  # type: ignore[no-any-return]

    def _employer(self) -> Sheet | None:
        return employers.get(threading.current_thread(), self.running)

    def _is_current(self) -> bool:
        return self.running is not None and self._employer() is self.running

    def _raised(self, original: Any, args: threading.ExceptHookArgs) -> None:
        if self._employer() is None:
            original(args)
        elif not self._is_current():
            # pytest would blame the check that is running now.
            threading.__excepthook__(args)
        elif args.exc_value and not (isinstance(args.exc_value, SystemExit) and not args.exc_value.code):
            self._errors.append(args.exc_value)

    def _start(self, original: Any, thread: threading.Thread) -> None:
        _employ(thread, self._employer())
        original(thread)

    def _submit(self, original: Any, pool: Any, work: Any, /, *args: Any, **options: Any) -> Any:
        """A pool's threads may serve one check after another."""
        employer = self._employer()

        def employed(*args: Any, **options: Any) -> Any:
            _employ(threading.current_thread(), employer)
            return work(*args, **options)

        return original(pool, employed, *args, **options)

    def _call_back(self, original: Any, future: Future[Any], fn: Any) -> None:
        """A future only logs what its callback raises."""

        def watched(done: Future[Any]) -> None:
            try:
                fn(done)
            except Exception as error:
                if self._is_current():
                    self._errors.append(error)
                raise

        original(future, watched)

    def _begin(self, original: Any, work: Any, *args: Any, **options: Any) -> None:
        original(work, *args, **options)
        if self._is_current():
            self._unasked[work] = None

    def _schedule(self, original: Any, /, *args: Any, **options: Any) -> Any:
        task = original(*args, **options)
        if self._is_current():
            self._unasked[task] = None
        return task

    def _ask(self, original: Any, future: Future[Any], timeout: float | None = None) -> Any:
        try:
            return original(future, timeout)
        finally:
            # `wait` peeks at exceptions, and tells nobody.
            if future.done() and not (original.__name__ == "exception" and _is_from("concurrent.")):
                self._unasked.pop(future, None)

    def _cancel(self, original: Any, future: Future[Any]) -> Any:
        """`map` raises its first failure and cancels the rest, for which nobody can then ask."""
        if isinstance(sys.exception(), Exception) and _is_from("concurrent."):
            self._unasked.pop(future, None)
        return original(future)

    def _fetch(self, original: Any, work: Any, *args: Any, **options: Any) -> Any:
        try:
            return original(work, *args, **options)
        finally:
            if work.ready():
                self._unasked.pop(work, None)

    def _ask_process(self, original: Any, process: BaseProcess) -> Any:
        if (code := original(process)) is not None:
            self._unasked.pop(process, None)
        return code


def _employ(thread: threading.Thread, sheet: Sheet | None) -> None:
    if sheet:
        employers[thread] = sheet
    else:
        employers.pop(thread, None)


def _is_from(package: str) -> bool:
    """Of the call that a tap is answering."""
    return str(sys._getframe(3).f_globals.get("__name__")).startswith(package)


def _tapped(original: Any, tap: Callable[..., Any]) -> Callable[..., Any]:
    @functools.wraps(original)
    def tapped(*args: Any, **options: Any) -> Any:
        return tap(original, *args, **options)

    return tapped
