"""Collects what the running check shows."""

from dataclasses import dataclass, field
from threading import Thread, current_thread
from weakref import WeakKeyDictionary

from kb.model.results import Evidence, Figure, StepResult, Table


class Undecided(Exception):
    """A comparison could not be made, so the check is `broken` rather than `failed`."""


@dataclass
class Sheet:
    evidence: list[Evidence] = field(default_factory=list)
    figures: list[Figure] = field(default_factory=list)
    tables: list[Table] = field(default_factory=list)
    remark: str = ""
    """An inline check's verdict in words."""
    certificate: object = None
    steps: list[StepResult] = field(default_factory=list)
    partial: object = None
    """A certificate for its first steps."""


# `expect` is called with no handle on the test, so the plugin leaves one here while a test body runs.
open_sheets: list[Sheet] = []
employers: WeakKeyDictionary[Thread, Sheet] = WeakKeyDictionary()
"""The sheet of the check that set each thread to work."""


def sheet() -> Sheet:
    """The running check's sheet. Outside a check, or in a thread left by another, one that nobody reads."""
    for running in open_sheets[-1:]:
        if employers.get(current_thread(), running) is running:
            return running
    return Sheet()
