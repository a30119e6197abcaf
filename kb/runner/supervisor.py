"""Sees a job through, so that a check that hangs or kills its process costs only its own result."""

from collections.abc import Callable
from pathlib import Path
from threading import Event

from kb.model.problems import KbError
from kb.model.results import file_of
from kb.runner.jobs import Job, Tally, inline_key
from kb.runner.process import Process

SERIAL = ["-p", "xdist", "-n", "0"]
BRIEF = [*SERIAL, "-p", "no:unraisableexception"]
"""For one of many short jobs. That plugin ends each session by collecting garbage, which is slow."""


class Supervisor:
    """Keeps its process between jobs, as importing sympy costs more than most checks."""

    def __init__(self, root: Path, stop: Event, on_result: Callable[[], None] = lambda: None) -> None:
        self.root, self.stop, self.on_result = root, stop, on_result
        self._process: Process | None = None

    def close(self) -> None:
        if self._process:
            self._process.close()
            self._process = None

    def complete(self, job: Job, tally: Tally) -> None:
        """Give every check of the job a result, unless `stop` is set or `-x` has found its fault."""
        while not self.stop.is_set():
            before = len(tally.results)
            finished, cause = self._attempt(job | {"done": list(tally.results)}, tally)
            if self.stop.is_set() or ("-x" in job["options"] and _has_fault(tally)):
                return
            if finished:
                tally.give_up(_unanswered(job, tally), "missing: pytest found no such test")
                return
            if len(tally.results) == before:
                self._divide(job, tally, cause)
                return
            lost = {run for run in job["runs"] if run in tally.results}
            job = job | {"runs": [run for run in job["runs"] if run not in lost]}

    def _attempt(self, job: Job, tally: Tally) -> tuple[bool, str]:
        """Whether pytest got to its end, and otherwise what it said."""
        process = self._process = self._process or Process(self.root)
        status, ready = None, False
        for event in process.events(job, self.stop):
            tally.hear(*event)
            if event[0] == "result":
                self.on_result()
            elif event[0] == "ready":
                ready = True
            elif event[0] == "end":
                status = event[2]
        # pytest's "all passed", "some failed", "nothing to run" and "too many warnings".
        if status in (0, 1, 5, 6) and not tally.started:
            return True, ""
        fate, cause = process.fate, process.last_words
        self.close()
        if self.stop.is_set():
            return False, ""
        if "--tx" in job["options"] and not ready:
            raise KbError(f"no worker could be started; each needs kb installed. pytest said:\n{cause}")
        for key in list(tally.started):
            tally.lose(key, fate)
        return False, cause or fate

    def _divide(self, job: Job, tally: Tally, cause: str) -> None:
        """pytest stopped before any check, and blamed none. Try each file alone, so that the others run."""
        by_file: dict[str, list[str]] = {}
        for run in job["runs"]:
            by_file.setdefault(file_of(run), []).append(run)
        alone = job | {"options": SERIAL + ["-x"] * ("-x" in job["options"])}
        parts = [alone | {"runs": runs, "inline": {}} for runs in by_file.values()]
        parts += [alone | {"runs": []}] if job["inline"] else []
        if parts == [job]:
            tally.give_up(_unanswered(job, tally), f"pytest could not run it: {cause}")
        else:
            for part in parts:
                self.complete(part, tally)


def _unanswered(job: Job, tally: Tally) -> list[str]:
    return [key for key in (*job["runs"], *map(inline_key, job["inline"])) if key not in tally.answered]


def _has_fault(tally: Tally) -> bool:
    return any(result["outcome"] != "passed" for result in tally.results.values())
