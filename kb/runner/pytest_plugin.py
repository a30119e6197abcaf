"""The pytest plugin that watches checks run, and puts each one's result on its last report."""

import functools
import importlib.util
import inspect
import json
import linecache
import os
import shutil
import sys
import textwrap
from collections import Counter
from collections.abc import Generator
from contextlib import nullcontext, suppress
from pathlib import Path
from tokenize import TokenError
from typing import Any

import pytest

from kb.expect.evidence import Sheet, Undecided, open_sheets, sheet
from kb.model.results import Evidence, Result, blank, file_of, function_of, weakest
from kb.runner import libraries
from kb.runner.faults import NO_EVIDENCE, fault_of
from kb.runner.jobs import Job, holders, inline_key
from kb.runner.ledger import Ledger, open_ledgers
from kb.runner.pytest_settings import blind_spot
from kb.runner.taps import tap
from kb.runner.threads import Threads
from kb.runner.tracker import Tracker
from kb.runner.watchdog import IMPORT_SECONDS, Watchdog
from kb.store.checkcode import code_digests
from kb.store.engine import engine_digest
from kb.store.folders import walk

JOB = pytest.StashKey[Job]()
_MOST_ASSERTS = 20


def attend(config: pytest.Config, root: Path) -> None:
    """Called before any of the project's code is imported."""
    watcher = CheckWatcher(config, root)
    # pytest's cached bytecode may lack the hook for passing asserts.
    for folder in {Path(importlib.util.cache_from_source(root / path)).parent for path in watcher.code}:
        shutil.rmtree(folder, ignore_errors=True)
    config._inicache["enable_assertion_pass_hook"] = True
    sys.path += [path for path in (str(root / "checks"), str(root)) if path not in sys.path]
    open_ledgers.append(watcher.ledger)
    config.add_cleanup(open_ledgers.clear)
    config.add_cleanup(watcher.tracker.places.inputs.save)
    config.add_cleanup(watcher.tracker.forks.close)
    config.add_cleanup((patch := pytest.MonkeyPatch()).undo)
    tap(watcher.tracker, patch)
    config.pluginmanager.register(watcher, "kb-watcher")


class CheckWatcher:
    def __init__(self, config: pytest.Config, root: Path) -> None:
        self.config, self.root = config, root
        self.code, self.tracker = code_digests(root), Tracker(root)
        self.ledger = Ledger(root, self.tracker)
        self.fixtures: dict[str, set[pytest.FixtureDef[Any]]] = {}
        """By name, those that serve several checks."""
        self._used: dict[pytest.FixtureDef[Any], object] = {}
        self.cases: Counter[str] = Counter()
        self.result: Result | None = None
        self.sheet = Sheet()
        self._paths: dict[str, str] = {}

    @pytest.hookimpl(trylast=True)
    def pytest_configure(self, config: pytest.Config) -> None:
        if hasattr(config, "workerinput"):
            config.stash[JOB] = json.loads(config.workerinput.get("kb", '{"runs": [], "inline": {}}'))
        elif JOB not in config.stash:
            from kb.runner.recorder import stand_by

            config.stash[JOB] = stand_by(config, self.root)
        self.job = config.stash[JOB]
        self.runs = set(self.job["runs"])
        files = {self.root / file_of(run) for run in self.runs}
        self._wanted = files.union(*(file.parents for file in files))
        self.limit, self.watchdog = self.job.get("timeout"), Watchdog()
        self.ledger.altered = self.job.get("altered", {})
        config.add_cleanup((patch := pytest.MonkeyPatch()).undo)
        self.threads = Threads(patch)

    @pytest.hookimpl(optionalhook=True)
    def pytest_configure_node(self, node: Any) -> None:
        node.workerinput["kb"] = json.dumps(self.job)

    def key(self, node_id: str) -> str:
        """What a node's result is filed under, wherever pytest has put its own root."""
        if node_id in self.job["inline"]:
            return inline_key(node_id)
        file, colons, rest = node_id.partition("::")
        if file not in self._paths:
            self._paths[file] = Path(
                os.path.relpath(self.config.rootpath.resolve() / file, self.root)
            ).as_posix()
        return self._paths[file] + colons + rest

    @pytest.hookimpl(tryfirst=True)
    def pytest_ignore_collect(self, collection_path: Path) -> bool | None:
        if self.limit:
            return collection_path not in self._wanted
        # pytest would follow a loop of links.
        if collection_path.is_relative_to(self.root / "checks") and collection_path.is_symlink():
            return (collection_path.is_dir() and collection_path not in self._folders) or None
        return None

    @functools.cached_property
    def _folders(self) -> set[Path]:
        return {folder for folder, _ in walk(self.root / "checks")}

    @pytest.hookimpl(wrapper=True)
    def pytest_make_collect_report(
        self, collector: pytest.Collector
    ) -> Generator[None, pytest.CollectReport, pytest.CollectReport]:
        if self.limit:
            self.watchdog.allow(max(self.limit, IMPORT_SECONDS))
        file = file_of(self.key(collector.nodeid))
        with (
            self.tracker.within(file)
            if isinstance(collector, pytest.Module | pytest.Class)
            else nullcontext()
        ):
            report = yield
        if not report.passed:
            report.kb_files = self.tracker.seen(file, {}).files  # type: ignore[attr-defined]
        # Counted before any selection, so that a partial run is known to be partial.
        found = Counter(function_of(self.key(n.nodeid)) for n in report.result if isinstance(n, pytest.Item))
        self.cases |= found
        return report

    @pytest.hookimpl(tryfirst=True)
    def pytest_collection_modifyitems(self, session: pytest.Session, items: list[pytest.Item]) -> None:
        if self.job["inline"]:
            from kb.runner.inline_item import InlineCheck

            for node_id, question in self.job["inline"].items():
                name = f"{file_of(node_id)}: {question['holds']}"
                given = {"question": question, "stored": self.job.get("certificates", {}).get(node_id)}
                items.append(
                    InlineCheck.from_parent(session, name=name, nodeid=node_id, seconds=self.limit, **given)
                )
        if self.limit:
            # A conftest.py or a plugin must not leave a linked check out.
            self.config.option.keyword = self.config.option.markexpr = ""
            done = set(self.job.get("done", ()))
            items[:] = [item for item in items if self._is_linked(item) and self.key(item.nodeid) not in done]

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_protocol(self, item: pytest.Item) -> Generator[None, object, object]:
        key = self.key(item.nodeid)
        self.result, self.sheet, self.ledger.by_body = None, Sheet(), {}
        if file_of(key) in self.code or item.nodeid in self.job["inline"]:
            self.result = blank("passed", "", self.code.get(file_of(key), ""))
            self.result["source"] = _source(getattr(item, "function", None))
            self.result["cases"] = self.cases[function_of(key)] or 1
            self.ledger.check = key
            self.threads.begin(self.sheet)
        self.tracker.begin(key, getattr(item, "function", None))
        if self.limit:
            self.watchdog.allow(self.limit)
        done = yield
        self.ledger.check = ""
        self.threads.begin(None)
        self._pause()
        return done

    @pytest.hookimpl(wrapper=True)
    def pytest_fixture_setup(
        self, fixturedef: pytest.FixtureDef[Any], request: pytest.FixtureRequest
    ) -> Generator[None, object, object]:
        __tracebackhide__ = True
        self.tracker.enter(fixturedef.func)
        if request.scope == "function":
            return (yield)
        # What it reads and starts is not this check's alone.
        self.fixtures.setdefault(fixturedef.argname, set()).add(fixturedef)
        self.ledger.given.pop(fixturedef, None)
        running, self.threads.running = self.threads.running, None
        try:
            with self.tracker.within(fixturedef):
                return (yield)
        finally:
            self.threads.running = running

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_teardown(self, item: pytest.Item) -> Generator[None, None, None]:
        __tracebackhide__ = True
        # The request also knows the fixtures that were asked for by name at run time.
        names = getattr(getattr(item, "_request", None), "fixturenames", ())
        shared = (fixture for name in names for fixture in self.fixtures.get(name, ()))
        self._used = {fixture: fixture.cached_result[0] for fixture in shared if fixture.cached_result}
        yield
        if self.result and self.result["outcome"] == "passed":
            self.threads.raise_uncaught()

    def pytest_collection_finish(self) -> None:
        self._pause()

    def _pause(self) -> None:
        """A worker may wait long for its next check."""
        if self.limit and hasattr(self.config, "workerinput"):
            self.watchdog.rest()

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_call(self, item: pytest.Item) -> Generator[None, None, None]:
        __tracebackhide__ = True
        open_sheets.append(self.sheet)
        self.ledger.body = self.result["source"] if self.result else None
        try:
            yield
        finally:
            open_sheets.clear()
            self.ledger.body = None
        self.threads.raise_uncaught()
        # pytest should not show green for a linked check that kb will not.
        if self._is_linked(item) and not self._shown() and not self.sheet.remark:
            if not blind_spot(item.session):
                raise Undecided(NO_EVIDENCE)

    @pytest.hookimpl(wrapper=True)
    def pytest_pyfunc_call(self, pyfuncitem: pytest.Function) -> Generator[None, object, object]:
        __tracebackhide__ = True
        test = pyfuncitem.obj

        @functools.wraps(test)
        def watched(**arguments: object) -> None:
            __tracebackhide__ = True
            if (value := test(**arguments)) is not None:
                raise Undecided(
                    f"returned {repr(value)[:60]}, which pytest ignores; use `expect` or `assert`"
                )

        pyfuncitem.obj = watched if self.result else test
        try:
            return (yield)
        finally:
            pyfuncitem.obj = test

    def pytest_assertion_pass(self, item: pytest.Item, lineno: int, orig: str, expl: str) -> None:
        frame = sys._getframe()
        while frame.f_back and frame.f_code.co_name != "_call_assertion_pass":
            frame = frame.f_back
        in_test_file = frame.f_back and frame.f_back.f_code.co_filename == str(item.path)
        if (
            sheet() is self.sheet
            and in_test_file
            and sum(e["method"] == "asserted" for e in self._shown()) < _MOST_ASSERTS
        ):
            values = expl.partition("\n")[0][:300]
            self.sheet.evidence.append(
                Evidence(
                    method="asserted", holds=True, left=values, relation="", right="", label=f"assert {orig}"
                )
            )

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_runtest_makereport(
        self, item: pytest.Item, call: pytest.CallInfo[Any]
    ) -> Generator[None, pytest.TestReport, pytest.TestReport]:
        report = yield
        if result := self.result:
            result["seconds"] += report.duration
            if result["outcome"] == "passed" and (fault := fault_of(report, call)):
                result["outcome"], result["message"] = fault
            if report.when == "teardown":
                key = self.key(item.nodeid)
                report.kb = json.dumps([key, self._finished(key, result)])  # type: ignore[attr-defined]
                report.kb_upkeep = self.tracker.upkeep()  # type: ignore[attr-defined]
        return report

    def _finished(self, key: str, result: Result) -> Result:
        evidence = self.sheet.evidence
        if result["outcome"] == "passed":
            # A comparison that failed and was caught shows nothing, but a counterexample is the point.
            evidence = evidence if self.sheet.remark else self._shown()
            result["message"] = self.sheet.remark
            if not evidence:
                result["outcome"], result["message"] = "broken", NO_EVIDENCE
        if result["outcome"] != "broken":
            result["method"] = weakest(item["method"] for item in evidence)
        result["evidence"], result["figures"], result["tables"] = (
            evidence,
            self.sheet.figures,
            self.sheet.tables,
        )
        result["engine"] = engine_digest()
        if self.sheet.certificate:
            result["certificate"] = self.sheet.certificate
        if self.sheet.steps:
            result["steps"], result["partial"] = self.sheet.steps, self.sheet.partial
        self._add_inputs(file_of(key), result)
        return result

    def _add_inputs(self, file: str, result: Result) -> None:
        seen, used = self.tracker.seen(file, self._used), {"python"}
        if file in self.code:
            result["files"] = seen.files
            self.ledger.close(result, seen.holders)
            used.update(libraries.behind(seen.modules), libraries.FOR_FORMULAS if result["read"] else ())
        if file not in self.code or any(item["method"] == "symbolic" for item in result["evidence"]):
            used.update(libraries.FOR_RELATIONS)
        result["libraries"] = {name: libraries.version(name) for name in sorted(used)}
        result["versions"] = {n: libraries.version(n) for n in libraries.ALWAYS_LISTED} | result["libraries"]

    def _shown(self) -> list[Evidence]:
        return [item for item in self.sheet.evidence if item["holds"]]

    def _is_linked(self, item: pytest.Item) -> bool:
        return item.nodeid in self.job["inline"] or not self.runs.isdisjoint(holders(self.key(item.nodeid)))


def _source(function: Any) -> str:
    """`inspect.getsource` would look at the file again for each test."""
    with suppress(AttributeError, IndexError, TokenError):
        code = inspect.unwrap(function).__code__
        lines = linecache.getlines(code.co_filename)[code.co_firstlineno - 1 :]
        return textwrap.dedent("".join(inspect.getblock(lines)))
    return ""
