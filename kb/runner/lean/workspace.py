"""Where a Lake project keeps its sources and its libraries, as Lake itself says."""

import json
import os
from pathlib import Path
from typing import NamedTuple

from kb.runner.lean.programs import Fault, Programs
from kb.store.folders import read_file, real
from kb.store.lean import MANIFEST, source_folders

Module = tuple[str, ...]


class Workspace(NamedTuple):
    lean: str
    """The program, from the project's own toolchain."""
    libraries: list[Path]
    """The compiled modules of the toolchain and then of the pinned packages, which are believed."""
    outputs: list[Path]
    """Those of the project, and of the packages that it requires by path."""
    sources: list[Path]
    """Their source folders."""
    packages: list[Path]
    """The folders of the packages that it requires by path."""

    def modules(self) -> dict[Module, Path]:
        """Each source under the name that it would have. Some may be in no library."""
        return {
            (*folder.relative_to(top).parts, name.removesuffix(".lean")): folder / name
            for top in reversed(self.sources)
            for folder, names in source_folders(top)
            for name in names
            if name != "lakefile.lean"
        }


def read_workspace(programs: Programs) -> Workspace:
    lines = programs.insist(["lake", "env"], "reading the lakefile").split("\n")
    found = dict(line.split("=", 1) for line in lines if "=" in line)
    try:
        manifest = json.loads(read_file(programs.folder / MANIFEST))
        by_path = [package["dir"] for package in manifest["packages"] if package["type"] == "path"]
        pinned = real(programs.folder / (manifest.get("packagesDir") or ".lake/packages"))
        toolchain, lean = real(Path(found["LEAN_SYSROOT"])), found["LEAN"]
        outputs, sources = (
            [real(programs.folder / path) for path in found[key].split(os.pathsep) if path]
            for key in ("LEAN_PATH", "LEAN_SRC_PATH")
        )
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise Fault(f"kb cannot read what this Lake says of the project ({error!r}); upgrade Lean") from None

    def is_own(path: Path) -> bool:
        # The toolchain may be installed in a folder above the project, such as /usr/local.
        return not any(map(path.is_relative_to, (pinned, toolchain / "lib/lean", toolchain / "src/lean")))

    return Workspace(
        lean=lean,
        libraries=[toolchain / "lib/lean", *(path for path in outputs if not is_own(path))],
        outputs=list(filter(is_own, outputs)),
        sources=list(filter(is_own, sources)),
        packages=[real(programs.folder / path) for path in by_path],
    )
