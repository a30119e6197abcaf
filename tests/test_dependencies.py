"""pyproject.toml declares what kb uses, and nothing else."""

import ast
import re
import runpy
import sys
import tomllib
from importlib.metadata import packages_distributions

from sandbox import REPOSITORY

REQUIREMENTS = tomllib.loads((REPOSITORY / "pyproject.toml").read_text("utf-8"))["project"]["dependencies"]
NAMED = {"mkdocs-material": ("site/look.yml", "name: material"), "pytest-xdist": ("runner/run.py", '"xdist"')}
"""Loaded by name, not imported: where, and with what words."""
EXTRAS = {"pagefind-bin": "pagefind"}


def imported():
    for file in (REPOSITORY / "kb").rglob("*.py"):
        for node in ast.walk(ast.parse(file.read_bytes())):
            if isinstance(node, ast.Import):
                yield from (alias.name for alias in node.names)
            elif isinstance(node, ast.ImportFrom) and not node.level:
                yield node.module


def test_every_dependency_is_used_and_every_import_is_declared():
    modules = {name.partition(".")[0] for name in imported()} - sys.stdlib_module_names - {"kb"}
    providers = packages_distributions()
    used = {providers[module][0].lower().replace("_", "-") for module in modules}
    used |= {
        name
        for name, (file, words) in NAMED.items()
        if words in (REPOSITORY / "kb" / file).read_text("utf-8")
    }
    assert {EXTRAS.get(name, name) for name in used} == {re.match(r"[\w-]+", r)[0] for r in REQUIREMENTS}


def test_every_dependency_has_a_lowest_version_for_ci_to_try():
    assert [requirement for requirement in REQUIREMENTS if ">=" not in requirement] == []


def test_a_command_that_ci_does_not_try_is_named():
    left_out = runpy.run_path(str(REPOSITORY / ".ci/every_command.py"))["left_out"]
    assert {"serve", "import", "deduce"} < set(left_out(set()))
    assert left_out(set(left_out(set())) - {"deduce"}) == ["deduce"]
