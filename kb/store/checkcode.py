"""What can be known about the code under `checks/` without running it."""

import ast
import os
import re
import warnings
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from kb.model.digests import digest
from kb.model.results import CodeFile
from kb.store.folders import read_file, walk
from kb.store.inputs import Inputs, is_litter

_TEST_FILE = re.compile(r"(?:.*/)?(test_[^/]*|[^/]*_test)\.py")
_ADDRESS = re.compile(rb"""["']([A-Za-z][A-Za-z0-9]*-[\w.-]+/[^\s"']+)["']""")


def is_test_file(path: str) -> bool:
    return bool(_TEST_FILE.fullmatch(path))


def _check_paths(root: Path) -> list[str]:
    """From the root. The root's own `conftest.py` also shapes every check."""
    paths = ["conftest.py"]
    for folder, names in walk(root / "checks", lambda name: not is_litter(name)):
        prefix = folder.relative_to(root).as_posix()
        paths += [f"{prefix}/{name}" for name in names]
    return sorted(path for path in paths if os.path.isfile(root / path))  # noqa: PTH113 - it never raises


def read_check_files(root: Path, paths: Iterable[str] | None = None) -> dict[str, bytes]:
    contents = {}
    for path in _check_paths(root) if paths is None else paths:
        with suppress(OSError):
            contents[path] = read_file(root / path)
    return contents


def code_digests(root: Path) -> dict[str, str]:
    """For each Python file, of itself and of every file that is not a test file."""
    inputs = Inputs(root)
    own = {path: inputs.state("read", path) for path in _check_paths(root)}
    inputs.save()
    helpers = digest({path: state for path, state in own.items() if not is_test_file(path)})
    return {path: digest(state, helpers) for path, state in own.items() if path.endswith(".py")}


def read_code(root: Path) -> dict[str, CodeFile]:
    digests = code_digests(root)
    return {
        path: CodeFile(
            digest=digests[path],
            tests=_tests(path, content) if is_test_file(path) else None,
            addresses=frozenset(found.decode(errors="replace") for found in _ADDRESS.findall(content)),
        )
        for path, content in read_check_files(root, digests).items()
    }


def _tests(path: str, content: bytes) -> dict[str, int] | None:
    try:
        with warnings.catch_warnings(action="ignore"):
            return dict(_defined(ast.parse(content).body, path))
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None


def _defined(body: list[ast.stmt], prefix: str) -> Iterator[tuple[str, int]]:
    for node in body:
        if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef) and node.name.startswith("test"):
            if not any("fixture" in ast.unparse(decorator) for decorator in node.decorator_list):
                yield f"{prefix}::{node.name}", node.lineno
        elif isinstance(node, ast.ClassDef) and (node.name.startswith("Test") or node.bases):
            yield from _defined(node.body, f"{prefix}::{node.name}")
