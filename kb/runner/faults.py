"""What one phase of a test means for its check."""

from typing import Any

import pytest

from kb.expect.evidence import Undecided
from kb.model.results import RunOutcome

NO_EVIDENCE = (
    "asserted nothing: no `expect` comparison and no `assert` in the test file was executed. Nothing else "
    "counts, numpy.testing included; use expect.identical, expect.exact, expect.close or expect.mean"
)
ELSEWHERE = "It was raised in another thread or task, and nothing caught it."


def fault_of(report: pytest.TestReport, call: pytest.CallInfo[Any]) -> tuple[RunOutcome, str] | None:
    if hasattr(report, "wasxfail"):
        return "broken", "marked xfail, and an expected failure shows nothing"
    if report.skipped:
        return "broken", skip_reason(report)
    if report.passed:
        return None
    if call.excinfo is None:
        return "broken", str(report.longrepr)[:500]
    error = call.excinfo.value
    words = str(error).strip()[:2000]
    if isinstance(error, Undecided):
        return "broken", words
    elsewhere = ELSEWHERE in getattr(error, "__notes__", ())
    if isinstance(error, AssertionError | pytest.fail.Exception) and (report.when == "call" or elsewhere):
        return "failed", "in another thread or task: " * elsewhere + (words or "an assertion failed")
    place = " in another thread or task" if elsewhere else f" during {report.when}" * (report.when != "call")
    return "broken", f"raised {type(error).__name__}{place}{_line(call)}: {words}".removesuffix(": ")


def skip_reason(report: pytest.TestReport | pytest.CollectReport) -> str:
    reason = report.longrepr[2] if isinstance(report.longrepr, tuple) else str(report.longrepr)
    return f"skipped: {reason.removeprefix('Skipped: ')}"


def _line(call: pytest.CallInfo[Any]) -> str:
    assert call.excinfo
    ours = [entry for entry in call.excinfo.traceback if "checks" in getattr(entry.path, "parts", ())]
    return f" at {getattr(ours[-1].path, 'name', '')}:{ours[-1].lineno + 1}" if ours else ""
