"""Ends the process when a check's time is up. faulthandler's thread needs no GIL, so it stops C code too."""

import faulthandler
import time

IMPORT_SECONDS = 10
"""Importing libraries is slow however quick the checks are, so it always gets this long."""
_SLACK = 0.05


class Watchdog:
    def __init__(self) -> None:
        self._deadline = 0.0

    def allow(self, seconds: float) -> None:
        """From now. Setting it costs more than a quick check does, so a deadline within the slack stays."""
        if not 0 <= self._deadline - (time.monotonic() + seconds) <= _SLACK:
            self._deadline = time.monotonic() + seconds + _SLACK
            faulthandler.dump_traceback_later(seconds + _SLACK, exit=True, file=2)

    def rest(self) -> None:
        self._deadline = 0.0
        faulthandler.cancel_dump_traceback_later()
