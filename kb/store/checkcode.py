"""What can be known about the code under `checks/` without running it."""

import ast
import os
import re
import warnings
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from kb.model.digests import digest, digest_bytes
from kb.model.results import CodeFile

_CACHES = {"__pycache__", ".pytest_cache", ".hypothesis", ".mypy_cache", ".ruff_cache", ".ipynb_checkpoints"}
_LITTER = re.compile(r"\.DS_Store|\..*\.sw.|.*~|\.#.*|#.*#")
_TEST_FILE = re.compile(r"(?:.*/)?(test_[^/]*|[^/]*_test)\.py")
_ADDRESS = re.compile(rb"""["']([A-Za-z][A-Za-z0-9]*-[\w.-]+/[^\s"']+)["']""")
_IMPORT = re.compile(rb"^.*\bimport(?:_module)?\b.*$", re.MULTILINE)


def is_test_file(path: str) -> bool:
    return bool(_TEST_FILE.fullmatch(path))


def read_check_files(root: Path) -> dict[str, bytes]:
    """By path from the root. The root's own `conftest.py` also shapes every check."""
    files = [root / "conftest.py"]
    for folder, folders, names in os.walk(root / "checks", followlinks=True):
        folders[:] = [name for name in folders if name not in _CACHES]
        files += [Path(folder, name) for name in names if not _LITTER.fullmatch(name)]
    contents = {}
    for file in sorted(files):
        with suppress(OSError):
            contents[file.relative_to(root).as_posix()] = file.read_bytes()
    return contents


def visible_files(contents: dict[str, bytes]) -> dict[str, set[str]]:
    """For each Python file, the files that can shape its results: itself, every helper, what those import."""
    helpers = [path for path in contents if not is_test_file(path)]
    modules: dict[bytes, list[str]] = {}
    for path in filter(is_test_file, contents):
        modules.setdefault(os.fsencode(Path(path).stem), []).append(path)
    imports = {
        path: [
            other
            for word in re.findall(rb"\w+", b" ".join(_IMPORT.findall(content)))
            for other in modules.get(word, ())
        ]
        for path, content in contents.items()
        if path.endswith(".py")
    }
    visible = {}
    for path in imports:
        seen, stack = set(), [path, *helpers]
        while stack:
            if (file := stack.pop()) not in seen:
                seen.add(file)
                stack += imports.get(file, ())
        visible[path] = seen
    return visible


def code_digests(contents: dict[str, bytes]) -> dict[str, str]:
    own = {path: digest_bytes(content) for path, content in contents.items()}
    return {
        path: digest({file: own[file] for file in files}) for path, files in visible_files(contents).items()
    }


def read_code(root: Path) -> dict[str, CodeFile]:
    contents = read_check_files(root)
    return {
        path: CodeFile(
            digest=code,
            tests=_tests(path, contents[path]) if is_test_file(path) else None,
            addresses=frozenset(found.decode(errors="replace") for found in _ADDRESS.findall(contents[path])),
        )
        for path, code in code_digests(contents).items()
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
