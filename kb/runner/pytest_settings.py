"""Which of a project's pytest settings reach its checks: those that say how a test runs, not which tests do.

It is also a plugin, named on the command line so that xdist's workers load it. PYTEST_DONT_REWRITE
"""

import argparse
import glob
import shlex
import sys
from collections.abc import Generator
from functools import cache
from pathlib import Path
from typing import Any, NoReturn

import pytest
from _pytest.config import default_plugins, get_config
from _pytest.config.findpaths import locate_config

_HEEDED = {
    "plugins", "disable_plugin_autoload", "override_ini", "importmode", "confcutdir", "pythonwarnings",
    "strict", "strict_markers", "log_level", "log_format", "log_date_format", "logger_disable",
}  # fmt: skip
"""Of pytest's and xdist's options, by `dest`. Those of other plugins are all heeded."""


def overrides(root: Path) -> list[str]:
    """The options that make the project's settings fit for a run that kb leads."""
    _, file, settings, _ = locate_config(root, [root])
    written = settings["addopts"].value if "addopts" in settings else []
    try:
        addopts = _heeded(list(map(str, written)) if isinstance(written, list) else shlex.split(str(written)))
    except ValueError as error:
        raise pytest.UsageError(f"{file}: addopts: {error}") from None
    options = ["-o", f"addopts={shlex.join(addopts)}"]
    # A key may belong to a plugin that is off here, or to the conftest.py of other tests.
    options += ["-o", "strict_config=false", "-W", "ignore::pytest.PytestConfigWarning"]
    # A process that serves several jobs has imported the plugins already.
    options += ["-W", "ignore:Module already imported:pytest.PytestAssertRewriteWarning"]
    return [*options, "-p", __name__]


def _heeded(addopts: list[str]) -> list[str]:
    if not addopts:
        return []
    found, others = _parser().parse_known_args([w for w in addopts if w != "--"], argparse.Namespace(kept=[]))
    return [*others, *found.kept]


class _Sift(argparse.Action):
    def __call__(self, parser: Any, namespace: Any, value: Any, option: str | None = None) -> None:
        if self.dest == "plugins":
            name = value.strip().removeprefix("no:").partition(".")[0]
            if name in (*default_plugins, "kb", "xdist"):
                return
        if self.dest in _HEEDED:
            namespace.kept += [option, value] if isinstance(value, str) else [option]


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise ValueError(message)


@cache
def _parser() -> _Parser:
    """Knows how many words each of pytest's and xdist's options takes, and leaves the rest in order."""
    config, parser = get_config(), _Parser(add_help=False, allow_abbrev=False, fromfile_prefix_chars="@")
    for plugin in ("xdist.plugin", "xdist.looponfail"):
        config.pluginmanager.import_plugin(plugin)
    for action in config._parser.optparser._actions:
        if action.option_strings:
            parser.add_argument(*action.option_strings, dest=action.dest, nargs=action.nargs, action=_Sift)
    return parser


@pytest.hookimpl(wrapper=True)
def pytest_load_initial_conftests(
    early_config: pytest.Config, parser: pytest.Parser, args: list[str]
) -> Generator[None, None, None]:
    # Paths in addopts would take the place of testpaths. With neither, pytest would load tests/conftest.py.
    early_config.known_args_namespace.file_or_dir = _targets(early_config) or ["records"]
    yield
    # What is still unknown belongs to the conftest.py of other tests, or to a plugin that is not installed.
    unknown = parser.parse_known_and_unknown_args(args)[1]
    args[:] = [word for word in args if word not in unknown]


@pytest.hookimpl(tryfirst=True)
def pytest_cmdline_main(config: pytest.Config) -> None:
    config.args = _targets(config) or [str(config.rootpath)]
    config.addinivalue_line("python_functions", "test")
    config.addinivalue_line("python_classes", "Test")


def _targets(config: pytest.Config) -> list[str]:
    return [path for pattern in config.getini("testpaths") for path in glob.glob(pattern)]  # noqa: PTH207


def blind_spot(session: pytest.Session) -> str:
    """What could hide a failure or a passing `assert`, in a run that kb does not lead."""
    config = session.config
    is_off = config.pluginmanager.is_blocked
    marks = (item.get_closest_marker("filterwarnings") for item in session.items)
    spots = {
        "--assert=plain": config.getoption("assertmode", "") == "plain",
        "--runxfail": config.getoption("runxfail", False),
        "--noconftest": config.option.noconftest,
        "python -O": sys.flags.optimize,
        **{f"-p no:{name}": is_off(name) for name in ("assertion", "skipping", "unittest")},
        # xdist's leading process has no items to look at.
        "-p no:warnings": is_off("warnings")
        and (config.getini("filterwarnings") or not session.items or any(marks)),
    }
    return next((spot for spot, present in spots.items() if present), "")
