"""The process in which checks run: one job a line on standard input, one event a line on standard output."""

import gc
import glob
import io
import json
import os
import shlex
import sys
from collections.abc import Callable
from pathlib import Path, PurePath
from typing import Any

import pytest

from kb.model.results import file_of
from kb.runner import pytest_settings, remote_copy
from kb.runner.jobs import Job
from kb.runner.listener import Listener
from kb.runner.places import Places
from kb.runner.pytest_plugin import JOB
from kb.runner.watchdog import IMPORT_SECONDS, Watchdog

_USUAL = "test_*.py"


class Driver:
    def __init__(self, job: Job, emit: Callable[..., None]) -> None:
        self.job, self.emit = job, emit
        self.collected: set[str] = set()

    @pytest.hookimpl(wrapper=True)
    def pytest_load_initial_conftests(self) -> Any:
        Watchdog().allow(max(self.job["timeout"], IMPORT_SECONDS))
        try:
            return (yield)
        finally:
            Watchdog().rest()

    @pytest.hookimpl(tryfirst=True)
    def pytest_configure(self, config: pytest.Config) -> None:
        config.stash[JOB], self.settings_file = self.job, config.inipath
        config.pluginmanager.register(Listener(config, self.emit), "kb-listener")

    @pytest.hookimpl(optionalhook=True)
    def pytest_xdist_newgateway(self, gateway: Any) -> None:
        if not gateway.spec.popen or gateway.spec.chdir:
            remote_copy.send_project(gateway, Path.cwd(), self.settings_file)

    @pytest.hookimpl(optionalhook=True)
    def pytest_testnodeready(self) -> None:
        self.emit("ready")

    @pytest.hookimpl(optionalhook=True)
    def pytest_xdist_node_collection_finished(self, node: Any) -> None:
        self.collected.add(node.gateway.id)

    @pytest.hookimpl(optionalhook=True)
    def pytest_testnodedown(self, node: Any, error: object) -> None:
        # If importing kills every worker, xdist would restart them for ever.
        if error and not self.collected:
            pytest.exit("a worker died while importing the checks")


def _testpaths(job: Job) -> str:
    """pytest lists a folder again for each file named in it, so name the folder when that finds them all."""
    files = sorted({file_of(run) for run in job["runs"]})
    usual = files and all(PurePath(file).match(_USUAL) for file in files)
    return "checks" if usual else shlex.join(map(glob.escape, files))


def run(job: Job, emit: Callable[..., None]) -> int:
    try:
        options = pytest_settings.overrides(Path.cwd())
    except (pytest.UsageError, pytest.fail.Exception) as error:
        print(error, file=sys.stderr)
        return pytest.ExitCode.USAGE_ERROR
    options += ["-p", "kb", "-p", "no:cacheprovider", "--rootdir=.", "--tb=no", "-qq"]
    # Given as testpaths rather than as arguments, which xdist would rewrite for remote workers.
    options += ["-o", f"testpaths={_testpaths(job)}", "-o", f"python_files={_USUAL}"]
    options += ["--continue-on-collection-errors"]
    # pytest's own use of faulthandler would cancel the watchdog after a failure.
    options += ["-p", "no:faulthandler"]
    status = pytest.main([*options, *job.get("options", ())], plugins=[Driver(job, emit)])
    Watchdog().rest()
    # The next job must import the project afresh: it may have read a formula or a file on the way in.
    places = Places(Path.cwd())
    for name in [name for name, module in list(sys.modules.items()) if places.holds(module)]:
        del sys.modules[name]
    return int(status)


def main() -> None:
    # Checks may print and read, so the two ends of the conversation move out of their way.
    jobs, events = os.fdopen(os.dup(0), encoding="utf-8"), os.fdopen(os.dup(1), "w", encoding="utf-8")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    for stream in (sys.stdout, sys.stderr):
        assert isinstance(stream, io.TextIOWrapper)
        stream.reconfigure(encoding="utf-8", errors="backslashreplace")

    def emit(*event: object) -> None:
        print(json.dumps(event), file=events, flush=True)

    # Collecting checks makes many objects and little garbage.
    gc.set_threshold(50_000)
    for line in jobs:
        emit("end", "", run(json.loads(line), emit))


if __name__ == "__main__":
    main()
