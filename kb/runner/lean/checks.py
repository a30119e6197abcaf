"""Runs Lean checks, all in one go."""

import os
import time
from collections.abc import Collection, Iterable
from pathlib import Path
from threading import Event

from kb.model.lean import lean_key
from kb.model.results import Result, blank
from kb.project import Project
from kb.runner.lean.build import Build
from kb.runner.lean.programs import Fault, Programs, Stopped
from kb.runner.lean.questions import ask
from kb.runner.lean.verdicts import result_of
from kb.runner.lean.workspace import Workspace, read_workspace
from kb.store.folders import real
from kb.store.inputs import Inputs
from kb.store.lean import source_folders


def run_lean(project: Project, names: Collection[str], seconds: float, stop: Event) -> dict[str, Result]:
    """By key. Stores nothing."""
    root, setup, start = project.root, project.surroundings.lean, time.monotonic()
    programs = Programs(root / setup.folder, seconds, stop)
    results: dict[str, Result] = {}
    folders = [setup.folder]
    before = _states(root, folders)
    try:
        workspace = read_workspace(programs)
        folders += _further(root, programs.folder, workspace)
        # Lake may just have written its manifest.
        before = _states(root, folders)
        build = Build(programs, workspace)
        for answer in ask(programs.patient(), workspace, build, sorted(names)):
            results[lean_key(answer.name)] = result_of(answer, build)
    except Fault as fault:
        results = {lean_key(name): blank("broken", str(fault)) for name in names} | results
    except Stopped:
        pass
    # After an edit during the run, nobody knows which version Lake saw.
    files = before if before == _states(root, folders) else dict.fromkeys(before, "unsettled")
    for result in results.values():
        result.update({"files": files, "engine": setup.engine, "toolchain": setup.version})
        result["seconds"] = time.monotonic() - start
    return results


def _further(root: Path, top: Path, workspace: Workspace) -> list[str]:
    """From the root, the folders that count besides the project's own."""
    walked = {real(folder) for folder, _ in source_folders(top)}
    apart = [*workspace.packages, *(folder for folder in workspace.sources if folder not in walked)]
    return [Path(os.path.relpath(folder, root)).as_posix() for folder in apart]


def _states(root: Path, folders: Iterable[str]) -> dict[str, str]:
    inputs = Inputs(root)
    return {f"lean {folder}": inputs.state("lean", folder) for folder in folders}
