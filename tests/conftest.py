import os
import shutil

import pytest
from hypothesis import settings

from sandbox import Sandbox

pytest_plugins = ["formula_fixtures"]

settings.register_profile("seeded", derandomize=True, database=None, deadline=None)
settings.load_profile("seeded")


@pytest.fixture
def box(tmp_path):
    """An empty project."""
    return Sandbox(tmp_path / "project")


@pytest.fixture(scope="session")
def lake():
    """Lean's build tool, from the PATH. Without it the test is skipped, except in CI."""
    if not (program := shutil.which("lake")):
        message = "no Lean found: put `lake` on the PATH to run the Lean tests"
        (pytest.fail if os.environ.get("CI") else pytest.skip)(message)
    return program


@pytest.fixture(scope="module")
def browser():
    """Chromium, from KB_CHROMIUM or the PATH. Without one the test is skipped, except in CI."""
    names = (os.environ.get("KB_CHROMIUM", ""), "chromium", "chromium-browser", "google-chrome")
    program = next(filter(None, map(shutil.which, names)), None)
    if program is None:
        message = "no browser found: install Chromium, or set KB_CHROMIUM, to run the browser tests"
        (pytest.fail if os.environ.get("CI") else pytest.skip)(message)
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        quiet = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
        yield playwright.chromium.launch(executable_path=program, args=quiet)
