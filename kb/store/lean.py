"""What can be known about a Lake project without running Lean."""

import re
import shutil
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from kb.model.lean import LeanSetup
from kb.store.engine import lean_digest
from kb.store.folders import is_shown, read_file, real, walk

LAKEFILES = ("lakefile.toml", "lakefile.lean")
MANIFEST = "lake-manifest.json"
_TOOLCHAIN = "lean-toolchain"
_NOT_SOURCES = ("build", "lake-packages", "node_modules", "site-packages", "__pycache__")


def read_setup(root: Path, folder: str) -> LeanSetup:
    if not folder:
        return LeanSetup(
            obstacle='no Lean project is set: put lean = "FOLDER" under [tool.kb] in pyproject.toml'
        )
    lake, obstacle = shutil.which("lake"), ""
    if not _has_lakefile(root / folder):
        obstacle = f"[tool.kb] lean names '{folder}', which has no {' or '.join(LAKEFILES)}"
    elif not lake:
        obstacle = "Lean is not installed: there is no `lake` on the PATH"
    return LeanSetup(folder, obstacle, _version_beside(lake) if lake else "", lean_digest())


def _has_lakefile(folder: Path) -> bool:
    with suppress(OSError):
        return any((folder / name).is_file() for name in LAKEFILES)
    return False


def _version_beside(lake: str) -> str:
    """elan's `lake` has none, and there `lean-toolchain` says it."""
    with suppress(OSError):
        header = read_file(real(Path(lake)).parent.parent / "include/lean/version.h")
        if found := re.search(rb'LEAN_VERSION_STRING "([\w.+-]+)"', header):
            return found[1].decode()
    return ""


def source_folders(top: Path) -> Iterator[tuple[Path, list[str]]]:
    """Each folder with the names of its sources. `.lake` is hidden, and so is never entered."""
    for folder, names in walk(top, lambda name: is_shown(name) and name not in _NOT_SOURCES):
        yield folder, [name for name in names if name.endswith(".lean")]


def build_inputs(top: Path) -> list[Path]:
    """The files that decide what Lake builds there, whether or not they exist."""
    files = [folder / name for folder, names in source_folders(top) for name in names]
    # elan looks upwards for the toolchain.
    toolchains = [folder / _TOOLCHAIN for folder in (real(top), *real(top).parents)]
    return [*files, *(top / name for name in (*LAKEFILES, MANIFEST)), *toolchains]
