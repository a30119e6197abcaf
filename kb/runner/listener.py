"""The pytest plugin that turns reports, from this process or from workers, into events for a `Tally`."""

import json
from collections.abc import Callable
from typing import Any

import pytest

from kb.runner.faults import skip_reason


class Listener:
    def __init__(self, config: pytest.Config, emit: Callable[..., None]) -> None:
        self.emit = emit
        watcher: Any = config.pluginmanager.get_plugin("kb-watcher")
        self.key, self.tracker = watcher.key, watcher.tracker

    def pytest_collectstart(self, collector: pytest.Collector) -> None:
        if isinstance(collector, pytest.Module):
            self.emit("start", self.key(collector.nodeid))

    def pytest_collectreport(self, report: pytest.CollectReport) -> None:
        key = self.key(report.nodeid)
        self.emit("collected", key)
        files = getattr(report, "kb_files", None)
        if report.skipped:
            self.emit("uncollected", key, [skip_reason(report), files])
        elif report.failed:
            lines = report.longreprtext.splitlines()
            cause = "\n".join(line[1:].strip() for line in lines if line.startswith("E ")) or lines[0]
            self.emit("uncollected", key, [f"{key} could not be imported: {cause[:1000]}", files])

    def pytest_runtest_logstart(self, nodeid: str) -> None:
        self.emit("start", self.key(nodeid))

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        if hasattr(report, "kb"):
            self.emit("result", *json.loads(report.kb))
        if uses := getattr(report, "kb_upkeep", None):
            self.emit("upkeep", "", uses)

    @pytest.hookimpl(trylast=True)
    def pytest_sessionfinish(self) -> None:
        self.emit("upkeep", "", self.tracker.upkeep())

    @pytest.hookimpl(optionalhook=True)
    def pytest_handlecrashitem(self, crashitem: str) -> None:
        self.emit("lost", self.key(crashitem))
